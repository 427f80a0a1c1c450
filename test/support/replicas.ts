// Replicas of the built `patchbay serve` that make their own certificates, with just the permissions of the chart.
import { once } from 'node:events';
import { connect as connectTls } from 'node:tls';
import { parseYaml } from '../../src/yaml/read.ts';
import { exchange } from './http.ts';
import { CLI, eventually, IMAGE_ENV, IMAGE_NODE_FLAGS, patchbay, start } from './processes.ts';
import { configDocument } from './requests.ts';
import { logLine } from './service.ts';

const RBAC = 'rbac.authorization.k8s.io';

/**
 * A namespace and a ServiceAccount for the replicas. The namespace, the Secret, the Service and both webhook
 * configurations all go by `name`.
 */
export async function prepareRelease(cluster, name, steps) {
  await cluster.namespace({ name });
  const byName = { resourceNames: [name], verbs: ['get', 'list', 'watch', 'patch'] };
  const grant = async (kind, namespace, rules) => {
    const object = { apiVersion: `${RBAC}/v1`, metadata: { name } };
    const subjects = [{ kind: 'ServiceAccount', name: 'default', namespace: name }];
    await cluster.create({ ...object, kind, rules }, namespace);
    await cluster.create({ ...object, kind: `${kind}Binding`, subjects, roleRef: { kind, name } }, namespace);
  };
  await grant('Role', name, [
    { ...byName, apiGroups: [''], resources: ['secrets'], verbs: [...byName.verbs, 'create'] },
  ]);
  await grant('ClusterRole', undefined, [
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get', 'list', 'watch'] },
    { apiGroups: [''], resources: ['pods'], verbs: ['get'] },
    {
      ...byName,
      apiGroups: ['admissionregistration.k8s.io'],
      resources: ['mutatingwebhookconfigurations', 'validatingwebhookconfigurations'],
    },
  ]);
  const account = `/api/v1/namespaces/${name}/serviceaccounts/default`;
  const { token } = (await cluster.must('POST', `${account}/token`, { spec: {} })).status;
  const asAccount = { authorization: `Bearer ${token}` };
  await eventually('the permissions', () => cluster.must('GET', '/api/v1/namespaces?limit=1', undefined, asAccount));
  const kubeconfig = cluster.kubeconfigFor(token);
  const configFile = cluster.folder.write(`${name}.yaml`, configDocument(steps));

  async function startReplica({ service = name, args = [], nodeArgs = [] } = {}) {
    const server = start(
      process.execPath,
      [
        ...[...IMAGE_NODE_FLAGS, ...nodeArgs, CLI, 'serve', '-c', configFile, '--kubeconfig', kubeconfig],
        ...['--host', '127.0.0.1', '--port', '0', '--metrics-port', '0'],
        ...['--tls-secret', `${name}/${name}`, '--service', `${name}/${service}`, '--webhook-configuration', name],
        ...args,
      ],
      { env: IMAGE_ENV },
    );
    const { url, metricsUrl } = await logLine(server, { msg: 'listening' }).catch(async (cause) => {
      await server.stop();
      throw new Error(`a replica did not start:\n${server.output()}`, { cause });
    });
    const port = Number(new URL(url).port);
    const readiness = () => exchange(`${metricsUrl}/readyz`);
    return {
      ...server,
      port,
      notReadyReason: async () => (await readiness()).text,
      ready: () =>
        eventually('readiness', async () => (await readiness()).status === 200).catch((cause) => {
          throw new Error(`a replica did not become ready:\n${server.output()}`, { cause });
        }),
      /** The certificate that a new connection is shown. */
      async certificate() {
        const socket = connectTls({ host: '127.0.0.1', port, rejectUnauthorized: false });
        await once(socket, 'secureConnect');
        const certificate = socket.getPeerX509Certificate();
        socket.end();
        return certificate;
      },
    };
  }

  /** The webhook configurations, without a caBundle, as the chart renders them. */
  async function configurations(address = `${name}/${name}`) {
    const { stdout, stderr } = await patchbay(['registration', '-c', configFile, '--name', name, '--service', address]);
    if (stderr) throw new Error(stderr);
    return parseYaml(stdout, 'registration').flatMap(({ value }) => (value.webhooks ? [value] : []));
  }

  return { name, configurations, secretPath: `/api/v1/namespaces/${name}/secrets/${name}`, startReplica };
}
