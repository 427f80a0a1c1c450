// Namespaces whose pods real controllers made before the namespace opted in, so that each lacks the sidecar.
import { collectionPath, ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { startControllers } from '../../support/controller-manager.ts';
import { createNode, startFakeKubelet } from '../../support/fake-kubelet.ts';
import { CLI, eventually, patchbay, start } from '../../support/processes.ts';
import { IMAGE, pod } from '../../support/requests.ts';
import { installWebhook } from '../../support/webhook.ts';

export const agentStep = (tag = 2, fields = {}) => ({
  name: 'agent',
  mutator: 'sidecar',
  options: { containers: [{ name: 'agent', image: `example.com/agent:${tag}` }] },
  ...fields,
});

export const hasAgent = ({ spec }) => !!spec.initContainers?.some(({ name }) => name === 'agent');

export function workload(kind, name, { labels, podSpec, metadata, ...spec } = {}) {
  const template = {
    metadata: { labels: { app: name, ...labels } },
    spec: { containers: [{ name: 'app', image: IMAGE }], ...podSpec },
  };
  const replicas = kind === 'DaemonSet' ? {} : { replicas: 2 };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, ...metadata },
    spec: { selector: { matchLabels: template.metadata.labels }, template, ...replicas, ...spec },
  };
}

export const deployment = (name, fields?) => workload('Deployment', name, fields);

export const budget = (app, spec, name = app) => ({
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name },
  spec: { selector: { matchLabels: { app } }, ...spec },
});

/** Each workload's name, with its outcome or the reason for which it was passed over. */
export const outcomesOf = ({ workloads }) =>
  Object.fromEntries(workloads.map(({ name, outcome, reason }) => [name, reason ?? outcome]));

const CONTROLLERS = ['deployment', 'replicaset', 'statefulset', 'daemonset', 'job', 'disruption'];

export async function startFleet(config, moreControllers = []) {
  const cluster = await startControlPlane();
  const controllers = startControllers(
    cluster,
    [...CONTROLLERS, ...moreControllers],
    ['--kube-api-qps=200', '--kube-api-burst=200'],
  );
  const stops: (() => Promise<unknown>)[] = [() => controllers.stop()];
  const stop = () => Promise.all(stops.map((one) => one())).finally(cluster.stop);
  let webhook;
  try {
    for (const name of ['a', 'b']) await createNode(cluster, name, { pool: 'general' });
    webhook = await installWebhook(cluster, await config(cluster));
    stops.push(() => webhook.stop());
  } catch (error) {
    await stop();
    throw error;
  }

  const argsOf = (line, { kubeconfig = cluster.kubeconfig, config = webhook.configFile } = {}) => [
    ...['restart', '-c', config, '--kubeconfig', kubeconfig, '--soak', '0s', '-o', 'json'],
    ...line.split(' ').filter(Boolean),
  ];
  /** With a soak of 0 and JSON output, unless the line says otherwise. */
  async function restart(line, settings?) {
    const result = await patchbay(argsOf(line, settings));
    return { ...result, report: result.stdout.startsWith('{') ? JSON.parse(result.stdout) : undefined };
  }

  async function namespace(objects, { labels = {}, kubelet: behaviour = {} } = {}) {
    const name = await cluster.namespace({ labels });
    const kubelet = Object.assign(startFakeKubelet(cluster, name, 'a'), behaviour);
    stops.push(kubelet.stop);
    const pathOf = (object) => `${collectionPath(object, name)}/${object.metadata.name}`;
    const get = (object) => cluster.must('GET', pathOf(object));
    const pods = async (app?) =>
      (await cluster.must('GET', `/api/v1/namespaces/${name}/pods${app ? `?labelSelector=app=${app}` : ''}`)).items;
    /** Waits until the object's status has these values, for its latest spec. */
    const until = (object, wanted) =>
      eventually(`${object.metadata.name} to have ${JSON.stringify(wanted)}`, async () => {
        const { metadata, status } = await get(object);
        const all = { ...wanted, ...(object.kind !== 'Job' && { observedGeneration: metadata.generation }) };
        return Object.entries(all).every(([key, value]) => (status[key] ?? 0) === value);
      });

    for (const object of objects) await cluster.create(object, name);
    for (const object of objects) {
      const { kind, spec } = object;
      if (kind === 'DaemonSet') await until(object, { numberAvailable: 2 });
      else if (kind === 'Job') await until(object, { ready: 1 });
      else if (spec?.replicas) await until(object, { availableReplicas: spec.replicas });
    }
    await cluster.must('PATCH', `/api/v1/namespaces/${name}`, { metadata: { labels: ENFORCE } });
    await eventually('the opt-in', async () => hasAgent((await cluster.dryRun(pod({}, { name: 'probe' }), name)).body));
    return {
      name,
      kubelet,
      get,
      pods,
      until,
      patch: (object, body) => cluster.must('PATCH', pathOf(object), body),
      restart: (line = '', settings?) => restart(`-n ${name} ${line}`, settings),
      /** Leaves it running. */
      start(line, nodeFlags = [], options?) {
        const process_ = start(process.execPath, [...nodeFlags, CLI, ...argsOf(`-n ${name} ${line}`)], options);
        stops.push(() => process_.stop());
        return process_;
      },
      /** Waits until the kubelet has seen this many pods go, and gives all that it has. */
      ended: (least = 0) => eventually('the evictions', () => kubelet.ended.length >= least && [...kubelet.ended]),
    };
  }

  /** Runs `body` in a namespace with these objects. */
  async function withNamespace(objects, body, settings?) {
    const made = await namespace(objects, settings);
    await body(made).finally(made.kubelet.stop);
  }

  return { cluster, webhook, restart, namespace, withNamespace, stop };
}
