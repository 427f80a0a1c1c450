// A sidecar's upgrade by the chart's CronJob, while a client uses each Service. Each test starts where the last one ended.
import { start } from '../support/processes.ts';
import { pod } from '../support/requests.ts';
import {
  create,
  createNamespaces,
  get,
  IMAGE,
  isReady,
  kubectl,
  PATCHBAY_CLUSTER_KUBECONFIG,
  PATIENCE,
  patiently,
  RELEASE,
  settled,
  uninstall,
  upgrade,
} from './cluster.ts';

const NAMESPACE = `${RELEASE}-restart`;
const TIMEOUT = 3 * PATIENCE * 1000;
const WORKLOADS = { api: ['Deployment', 2], web: ['Deployment', 3], db: ['StatefulSet', 2] } as const;
const PODS = 7;
const PORT = 8080;

const container = (name, ...command) => ({ name, image: IMAGE, imagePullPolicy: 'IfNotPresent', command });

/** As any app must, it serves on for a while after SIGTERM, until the Service has dropped it. */
const SERVER = `
  http.createServer((_, response) => response.end('ok')).listen(${PORT});
  process.on('SIGTERM', () => setTimeout(process.exit, 10_000));`;

/** A new connection for each request, and no retry. It prints a line for each. */
const CLIENT = `
  for (const [name, host] of Object.entries(JSON.parse(process.argv[1]))) {
    const report = (result) => (console.log(name, result), setTimeout(ask, 200));
    const ask = () =>
      http
        .get({ host, port: ${PORT}, agent: false, signal: AbortSignal.timeout(30_000) }, (response) => report(response.resume().statusCode))
        .on('error', (error) => report(error.message));
    ask();
  }`;

function objectsOf(name, kind, replicas) {
  const [metadata, labels] = [{ name }, { app: name }];
  const readinessProbe = { tcpSocket: { port: PORT }, periodSeconds: 1, timeoutSeconds: 10, failureThreshold: 30 };
  const template = {
    metadata: { labels },
    spec: { containers: [{ ...container('app', 'node', '-e', SERVER), readinessProbe }] },
  };
  const selector = { matchLabels: labels };
  return [
    { apiVersion: 'apps/v1', kind, metadata, spec: { replicas, selector, template } },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ port: PORT }] } },
    { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata, spec: { selector, maxUnavailable: 1 } },
  ];
}

const versionOf = ({ spec }) => spec.initContainers?.[0].env[0].value;
const pods = async () => (await get(`pods -n ${NAMESPACE}`)).items;
const versions = async () => (await pods()).filter(isReady).map(versionOf);

async function install(version, { script = 'trap exit TERM; sleep infinity & wait', seconds = PATIENCE } = {}) {
  // The probe keeps the app from starting beside a sidecar that has ended.
  const startupProbe = { exec: { command: ['true'] }, initialDelaySeconds: 1, periodSeconds: 1, timeoutSeconds: 30 };
  const agent = { ...container('agent', 'sh', '-c', script), env: [{ name: 'VERSION', value: version }], startupProbe };
  await upgrade({
    replicaCount: 1,
    shutdownDelaySeconds: 1,
    config: { steps: [{ mutator: 'sidecar', options: { containers: [agent] } }] },
    // The test starts the Jobs, so the schedule is one that hardly ever comes.
    restart: {
      schedule: '0 0 29 2 *',
      extraArgs: ['--soak=2s', `--timeout=${seconds}s`, '--parallel=2', '--output=json'],
    },
  });
  await settled();
  await patiently(`version ${version}`, async () => {
    const made = await kubectl(`create -n ${NAMESPACE} --dry-run=server -f - -o json`, pod());
    return versionOf(JSON.parse(made)) === version;
  });
}

/** As `kubectl create job --from` does. */
async function startJob(name, edit = (text) => text) {
  const { spec } = (await get(`cronjob ${RELEASE}-restart -n ${RELEASE}`)).spec.jobTemplate;
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name }, spec };
  await create(RELEASE, JSON.parse(edit(JSON.stringify(job))));
}

async function runJob(name, edit?) {
  await startJob(name, edit);
  const { exitCode } = await patiently(`the Job ${name}`, async () => {
    const [{ status }] = (await get(`pods -n ${RELEASE} -l job-name=${name}`)).items;
    return status.containerStatuses[0].state.terminated;
  });
  const log = await kubectl(`logs -n ${RELEASE} job/${name}`);
  process.stderr.write(`${name}: status ${exitCode}\n${log.replace(/^\{$.*^\}$/ms, '')}`);
  const report = JSON.parse(/^\{$.*^\}$/ms.exec(log)[0].replace(/^[^ {}].*\n/gm, ''));
  return { status: exitCode, ...report };
}

let watch;

/** From every change of a pod since the workloads were whole: how many have gone, and the most of one workload down at once. */
function disruptions() {
  const states = new Map();
  const gone = new Set();
  let mostDown = 0;
  for (const line of watch.output().split('\n').slice(0, -1)) {
    const [app, uid, ready, deletion] = line.split('|');
    states.set(uid, { app, serves: ready === 'True' && !deletion });
    if (deletion) gone.add(uid);
    const serving = [...states.values()].filter((state) => state.app === app && state.serves).length;
    if (states.size >= PODS) mostDown = Math.max(mostDown, WORKLOADS[app][1] - serving);
  }
  return { gone: gone.size, mostDown };
}

async function expectNoFailedRequest() {
  const lines = (await kubectl(`logs -n ${RELEASE} client`)).trim().split('\n');
  process.stderr.write(`${lines.length} requests so far\n`);
  expect([...new Set(lines)].sort()).toEqual(['api 200', 'db 200', 'web 200']);
}

const madeNamespaces = [];
beforeAll(async () => {
  await createNamespaces([NAMESPACE], madeNamespaces);
  await kubectl(`label namespace ${NAMESPACE} patchbay.k8s/mode=enforce patchbay.k8s/restart=allowed`);
  await install('1');
  const items = Object.entries(WORKLOADS).flatMap(([name, [kind, replicas]]) => objectsOf(name, kind, replicas));
  await kubectl(`create -n ${NAMESPACE} -f -`, { apiVersion: 'v1', kind: 'List', items });
  await patiently('the workloads', async () => (await versions()).length === PODS);

  const fields = [
    'metadata.labels.app',
    'metadata.uid',
    'status.conditions[?(@.type=="Ready")].status',
    'metadata.deletionTimestamp',
  ];
  const format = `jsonpath=${fields.map((field) => `{.${field}}`).join('|')}{"\\n"}`;
  const env = { KUBECONFIG: PATCHBAY_CLUSTER_KUBECONFIG };
  watch = start('kubectl', ['get', 'pods', '-n', NAMESPACE, '--watch', '-o', format], { env });
  const services = (await get(`services -n ${NAMESPACE}`)).items;
  const hosts = JSON.stringify(
    Object.fromEntries(services.map(({ metadata, spec }) => [metadata.name, spec.clusterIP])),
  );
  const containers = [container('client', 'node', '-e', CLIENT, hosts)];
  await create(
    RELEASE,
    pod({ terminationGracePeriodSeconds: 1, restartPolicy: 'Never', containers }, { name: 'client' }),
  );
  await patiently('the client', () => kubectl(`logs -n ${RELEASE} client`));
}, TIMEOUT);

afterAll(async () => {
  await watch?.stop();
  await uninstall(madeNamespaces);
}, TIMEOUT);

test(
  'an upgrade reaches every pod with no failed request and no broken budget, though the first run is killed',
  async () => {
    await install('2');
    await startJob('killed');
    expect(await patiently('its first words', () => kubectl(`logs -n ${RELEASE} job/killed`))).toMatch(/: evicted /);
    await kubectl(`delete pod -n ${RELEASE} -l job-name=killed --grace-period=1`);
    expect(await runJob('again')).toMatchObject({ status: 0, stopped: null, unread: [], notes: [] });
    expect(await versions()).toEqual(Array(PODS).fill('2'));
    expect(disruptions()).toEqual({ gone: PODS, mostDown: 1 });
    await expectNoFailedRequest();
  },
  TIMEOUT,
);

test(
  'a config that the webhook does not serve costs no pod',
  async () => {
    const { status, stopped } = await runJob('other-config', (text) =>
      text.replace('value: \\"2\\"', 'value: \\"9\\"'),
    );
    expect([status, stopped?.message]).toEqual([1, expect.stringMatching(/is not the one that Deployment .* serves/)]);
    expect(disruptions().gone).toBe(PODS);
  },
  TIMEOUT,
);

test(
  'a sidecar that crashes costs one pod over three runs, and no request',
  async () => {
    await install('3', { script: 'exit 1', seconds: 20 });
    const first = await runJob('night-1');
    expect(first).toMatchObject({ status: 1, stopped: { workload: { name: 'api' }, held: true } });
    for (const name of ['night-2', 'night-3'])
      expect(await runJob(name)).toMatchObject({ status: 1, stopped: first.stopped });
    expect(await versions()).toEqual(Array(PODS - 1).fill('2'));
    expect(disruptions()).toEqual({ gone: PODS + 1, mostDown: 1 });
    await expectNoFailedRequest();
  },
  TIMEOUT,
);
