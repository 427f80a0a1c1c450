// What tests do with a control plane: requests as its administrator, kubeconfigs, and kubectl.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { join } from 'node:path';
import { pluralOf } from '../../src/kube/kinds.ts';
import { exchange } from './http.ts';
import { binary, run, scratchFolder } from './processes.ts';

/** The URL path of an object's collection. Leave `namespace` out for a cluster-scoped kind. */
export function collectionPath({ apiVersion, kind }, namespace) {
  const root = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
  return `${root}${namespace ? `/namespaces/${namespace}` : ''}/${pluralOf(kind)}`;
}

function warningsOf(headers) {
  return [...(headers.warning ?? '').matchAll(/299 - "((?:[^"\\]|\\.)*)"/g)].map(([, text]) =>
    Buffer.from(text.replace(/\\(.)/g, '$1'), 'latin1').toString(),
  );
}

/**
 * @param server the running API server's `url`, `caFile` and administrator's `token`
 * @param namespacePrefix what the names of generated namespaces start with
 */
export function connectTo({ url, caFile, token }, namespacePrefix = 'ns') {
  const folder = scratchFolder();
  const agent = new Agent({ keepAlive: true, ca: readFileSync(caFile) });
  let namespaces = 0;

  const cluster = {
    url,
    caFile,
    folder,

    /** Writes a kubeconfig for this cluster, with a token of the caller's choice. */
    kubeconfigFor: (bearer) =>
      folder.write(`kubeconfig-${randomUUID()}`, {
        apiVersion: 'v1',
        kind: 'Config',
        'current-context': 'test',
        contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
        clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': caFile } }],
        users: [{ name: 'test', user: { token: bearer } }],
      }),

    /** Gives `{status, body, text, warnings}`. PATCH is a strategic merge unless `headers` says otherwise. */
    async request(method, path, body, headers = {}) {
      const type = method === 'PATCH' ? { 'content-type': 'application/strategic-merge-patch+json' } : {};
      const answer = await exchange(url + path, {
        method,
        body,
        agent,
        headers: { authorization: `Bearer ${token}`, ...type, ...headers },
      });
      return { ...answer, warnings: warningsOf(answer.headers) };
    },

    /** Like `request`, but gives the body, and throws unless the API server agrees. */
    async must(method, path, body, headers) {
      const answer = await cluster.request(method, path, body, headers);
      if (answer.status >= 300)
        throw new Error(`${method} ${path}: ${answer.status} ${answer.body?.message ?? answer.text}`);
      return answer.body;
    },

    create: (object, namespace) => cluster.must('POST', collectionPath(object, namespace), object),

    dryRun: (object, namespace, headers) =>
      cluster.request('POST', `${collectionPath(object, namespace)}?dryRun=All`, object, headers),

    /** Creates a namespace, with the default ServiceAccount that no controller is there to add. Gives its name. */
    async namespace({ name = `${namespacePrefix}-${++namespaces}`, labels = {}, annotations = {} } = {}) {
      await cluster.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels, annotations } });
      // A controller manager that the test has started may be quicker.
      await cluster.request('POST', `/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: 'default' } });
      return name;
    },

    kubectl: (args, options) =>
      run(
        binary('kubectl'),
        ['--kubeconfig', cluster.kubeconfig, '--cache-dir', join(folder.path, 'cache'), ...args],
        options,
      ),

    disconnect() {
      agent.destroy();
      folder.remove();
    },
  };
  cluster.kubeconfig = cluster.kubeconfigFor(token);
  return cluster;
}
