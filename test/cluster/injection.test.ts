// What only a kubelet and a container runtime can tell: whether an injected pod starts, and what it then sees.
import { managedFieldsFor } from '../../src/kube/managed-fields.ts';
import { pod } from '../support/requests.ts';
import { created } from '../support/steps.ts';
import {
  create,
  createNamespaces,
  get,
  IMAGE,
  isReady,
  kubectl,
  PATIENCE,
  patiently,
  RELEASE,
  uninstall,
  upgrade,
} from './cluster.ts';

const [ENFORCED, PLAIN] = [`${RELEASE}-injected`, `${RELEASE}-plain`];
const TIMEOUT = 2 * PATIENCE * 1000;

const running = (name, script, fields) => ({
  name,
  image: IMAGE,
  imagePullPolicy: 'IfNotPresent',
  command: ['sh', '-c', script],
  ...fields,
});
const step = (name, mutator, options) => ({
  name,
  mutator,
  options,
  match: { objectSelector: { matchLabels: { case: name.split('-')[0] } } },
});

const FILE = 'a: "$(NOT_EXPANDED)"\nü: \\n\n';
const SETTINGS = { name: 'settings', configMap: { name: 'settings' } };
const AS_DIRECTORY = { name: 'settings', mountPath: '/outer/directory' };
const AS_FILE = { name: 'settings', mountPath: '/outer/file', subPath: 'options' };
const AROUND = { name: 'scratch', mountPath: '/around', readOnly: true };
const UNDER_VAR_RUN = { name: 'settings', mountPath: '/var/run/keys/ours' };
const OUR_VOLUMES = [SETTINGS, { name: 'scratch', emptyDir: {} }];
const OUR_MOUNTS = [AS_DIRECTORY, AS_FILE, AROUND, UNDER_VAR_RUN];
const OFF_GPU = { matchExpressions: [{ key: 'example.com/pool', operator: 'NotIn', values: ['gpu'] }] };

const PORT = 3128;
/** Answers on the loopback port. It counts as started once it listens. */
const PROXY = running('proxy', `exec node -e "http.createServer((_, out) => out.end('proxied')).listen(${PORT})"`, {
  ports: [{ containerPort: PORT }],
  startupProbe: { tcpSocket: { port: PORT }, periodSeconds: 1, failureThreshold: PATIENCE },
});

const TO_PROXY = [{ name: 'PROXY_URL', value: `http://127.0.0.1:${PORT}` }];

const STEPS = [
  step('append', 'sidecar', {
    env: [{ name: 'DIR', value: '/agent' }],
    appendEnv: [{ name: 'OPTIONS', value: '-agent=$(DIR)' }],
  }),
  step('append-again', 'sidecar', { appendEnv: [{ name: 'OPTIONS', value: '-second' }] }),
  step('append-patch', 'patch', {
    defaults: { spec: { containers: [{ name: '*', env: [{ name: 'LATE', value: 'late' }] }] } },
  }),
  step('files', 'sidecar', {
    containers: [
      running('reader', 'cat /etc/reader.yaml /new/empty; ls /etc/passwd; touch /tmp/read; exec sleep infinity', {
        startupProbe: { exec: { command: ['test', '-f', '/tmp/read'] }, periodSeconds: 1, failureThreshold: PATIENCE },
      }),
    ],
    files: { '/etc/reader.yaml': FILE, '/new/empty': '' },
  }),
  step('sidecar', 'sidecar', { volumes: OUR_VOLUMES, volumeMounts: OUR_MOUNTS }),
  step('patch', 'patch', {
    defaults: { spec: { volumes: OUR_VOLUMES, containers: [{ name: '*', volumeMounts: OUR_MOUNTS }] } },
  }),
  step('port', 'sidecar', { containers: [PROXY] }),
  step('proxy', 'sidecar', { containers: [PROXY], env: TO_PROXY }),
  step('daemon', 'patch', {
    overrides: {
      spec: {
        affinity: {
          nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [OFF_GPU] } },
        },
      },
    },
  }),
];

/** Runs a pod to its end. Gives each container's output, or the reason why it did not start. */
async function outputsOf(name, spec, namespace = ENFORCED) {
  const once = { restartPolicy: 'Never', terminationGracePeriodSeconds: 1, ...spec };
  await create(namespace, pod(once, { name, labels: { case: name } }));
  const statuses = await patiently(`pod ${name} to end`, async () => {
    const { status } = await get(`pod ${name} -n ${namespace}`);
    const all = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
    return all.length > 0 && all.every(({ state }) => state.terminated) && all;
  });
  const outputOf = ({ name: container, state: { terminated } }) =>
    terminated.reason === 'StartError' ? terminated.reason : kubectl(`logs ${name} -n ${namespace} -c ${container}`);
  return Object.fromEntries(await Promise.all(statuses.map(async (one) => [one.name, await outputOf(one)])));
}

const madeNamespaces = [];
beforeAll(async () => {
  await createNamespaces([ENFORCED, PLAIN], madeNamespaces);
  for (const name of madeNamespaces)
    await kubectl(`create configmap settings -n ${name} --from-literal=options=-from-a-key=$$(DIR)`);
  await upgrade({ replicaCount: 1, config: { steps: STEPS } });
  await kubectl(`label namespace ${ENFORCED} patchbay.k8s/mode=enforce`);
  await patiently('the first mutation', async () => {
    const probe = pod({}, { labels: { case: 'files' } });
    return JSON.parse(await kubectl(`create -n ${ENFORCED} --dry-run=server -f - -o json`, probe)).spec.initContainers;
  });
}, TIMEOUT);

afterAll(() => uninstall(madeNamespaces), TIMEOUT);

const slowTest = (name, body) => test(name, body, TIMEOUT);

slowTest("a container sees its own value and two steps' through appendEnv, also from a valueFrom", async () => {
  const printing = (name, ...env) => running(name, 'printenv OPTIONS || echo unset', { env });
  const fromKey = (key, optional) => ({
    name: 'OPTIONS',
    valueFrom: { configMapKeyRef: { name: 'settings', key, optional } },
  });
  const containers = [
    printing('none'),
    printing('own', { name: 'OPTIONS', value: '-own=$$(DIR) -patched=$(LATE)' }),
    printing('source', fromKey('options')),
    printing('optional', fromKey('missing', true)),
    printing('twice', { name: 'OPTIONS', value: '-second' }, { name: 'OPTIONS', value: '-own=$(' }),
  ];
  expect(await outputsOf('append', { containers })).toEqual({
    none: '-agent=/agent -second\n',
    own: '-own=$(DIR) -patched=late -agent=/agent -second\n',
    source: '-from-a-key=$$(DIR) -agent=/agent -second\n',
    optional: 'unset\n',
    twice: '-own=$( -agent=/agent -second\n',
  });
  // Two entries of one name must not stand in the way of later updates.
  await kubectl(`label pod append -n ${ENFORCED} updated=yes`);
});

slowTest('a sidecar reads its files, beside those of its image', async () => {
  const containers = [running('app', 'test -e /etc/reader.yaml || echo none')];
  expect(await outputsOf('files', { containers })).toEqual({ reader: `${FILE}/etc/passwd\n`, app: 'none\n' });
});

describe('a mount inside a read-only one', () => {
  const volumes = [
    { name: 'own-scratch', emptyDir: {} },
    { name: 'own-settings', configMap: { name: 'settings' } },
  ];
  const listing = (name, ...volumeMounts) =>
    running(name, 'ls -d /outer/directory/options /outer/file 2>/dev/null; echo started', { volumeMounts });
  const READ_ONLY = { name: 'own-scratch', mountPath: '/outer', readOnly: true };
  const CONFIG_MAP = { name: 'own-settings', mountPath: '/outer' };
  const UNDER_RUN = { ...READ_ONLY, mountPath: '/run/keys' };
  const INNER = { name: 'own-settings', mountPath: '/around/inner' };

  slowTest(
    'keeps a container from starting, unless it is a directory in a volume that the kubelet writes',
    async () => {
      const containers = [
        listing('in-empty-dir', READ_ONLY, AS_DIRECTORY),
        listing('around', AROUND, INNER),
        listing('through-link', UNDER_RUN, UNDER_VAR_RUN),
        listing('file-in-config-map', CONFIG_MAP, AS_FILE),
        listing('directory-in-config-map', { ...CONFIG_MAP, name: 'settings' }, AS_DIRECTORY),
      ];
      expect(await outputsOf('unmutated', { containers, volumes: [...volumes, ...OUR_VOLUMES] }, PLAIN)).toEqual({
        'in-empty-dir': 'StartError',
        around: 'StartError',
        'through-link': 'StartError',
        'file-in-config-map': 'StartError',
        'directory-in-config-map': '/outer/directory/options\nstarted\n',
      });
    },
  );

  for (const mutator of ['sidecar', 'patch']) {
    slowTest(`is left out by ${mutator}, and the pod starts`, async () => {
      const containers = [
        listing('empty-dir', READ_ONLY),
        listing('config-map', CONFIG_MAP),
        listing('around', INNER),
        listing('through-link', UNDER_RUN),
      ];
      expect(await outputsOf(mutator, { containers, volumes })).toEqual({
        'empty-dir': 'started\n',
        'config-map': '/outer/directory/options\nstarted\n',
        around: '/outer/directory/options\n/outer/file\nstarted\n',
        'through-link': '/outer/directory/options\n/outer/file\nstarted\n',
      });
    });
  }
});

/** The outputs of a pod, and of an unmutated one that has the `broken` fields, to show what the step avoids. */
const bothOutputsOf = (name, spec, broken) =>
  Promise.all([outputsOf(name, spec), outputsOf(name, { ...spec, ...broken }, PLAIN)]);

slowTest('an app can listen on its port, which a sidecar would have taken', async () => {
  const listen = `net.createServer().on('error', (e) => console.log(e.code)).listen(${PORT}, () => console.log('bound')).unref()`;
  const containers = [running('app', `node -e "${listen}"`, { ports: PROXY.ports })];
  const initContainers = [{ ...PROXY, restartPolicy: 'Always' }];
  expect(await bothOutputsOf('port', { containers }, { initContainers })).toEqual([
    { app: 'bound\n' },
    { app: 'EADDRINUSE\n', proxy: '' },
  ]);
});

slowTest('an init container reaches the sidecar that its variable leads to', async () => {
  const call = 'fetch(process.env.PROXY_URL).then((r) => r.text(), (e) => e.cause.code).then(console.log)';
  const migrate = running('migrate', `node -e "${call}"`);
  const spec = { initContainers: [migrate], containers: [running('app', 'true')] };
  const initContainers = [
    { ...migrate, env: TO_PROXY },
    { ...PROXY, restartPolicy: 'Always' },
  ];
  const outputs = await bothOutputsOf('proxy', spec, { initContainers });
  expect(outputs.map((output) => output.migrate)).toEqual(['proxied\n', 'ECONNREFUSED\n']);
});

slowTest('a sidecar without its restartPolicy holds the app up, until the step restores it', async () => {
  const sidecar = running('agent', 'exec sleep infinity');
  const spec = {
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: 1,
    containers: [running('app', 'echo started')],
  };
  const stripped = { ...spec, initContainers: [sidecar] };
  await create(PLAIN, pod(stripped, { name: 'stripped' }));
  // The cluster has no second webhook, so the engine is shown what a reinvocation would bring.
  const reinvoked = pod(stripped, { managedFields: managedFieldsFor(pod(spec), 'kubectl') });
  const { object } = await created('sidecar', { containers: [sidecar] }, reinvoked);
  expect(await outputsOf('restored', object.spec, PLAIN)).toEqual({ agent: '', app: 'started\n' });
  expect((await get(`pod stripped -n ${PLAIN}`)).status).toMatchObject({
    initContainerStatuses: [{ state: { running: {} } }],
    containerStatuses: [{ state: { waiting: { reason: 'PodInitializing' } } }],
  });
});

slowTest('a DaemonSet under a patch that overrides the affinity has one pod a node', async () => {
  const labels = { case: 'daemon' };
  const spec = {
    terminationGracePeriodSeconds: 1,
    tolerations: [{ operator: 'Exists' }],
    containers: [running('app', 'exec sleep infinity')],
  };
  await create(ENFORCED, {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name: 'daemon' },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  });
  await kubectl(`rollout status -n ${ENFORCED} daemonset/daemon --timeout=${PATIENCE}s`);

  const nodes = (await get('nodes')).items.map(({ metadata }) => metadata.name).sort();
  const pods = (await get(`pods -n ${ENFORCED} -l case=daemon`)).items;
  expect(pods.map((one) => isReady(one) && one.spec.nodeName).sort()).toEqual(nodes);
  for (const { spec } of pods) {
    expect(spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms).toEqual([
      { ...OFF_GPU, matchFields: [{ key: 'metadata.name', operator: 'In', values: [spec.nodeName] }] },
    ]);
  }
  const events = await get(`events -n ${ENFORCED} --field-selector involvedObject.kind=DaemonSet`);
  expect(events.items.map(({ reason, count }) => `${reason} ${count}`)).toEqual(nodes.map(() => 'SuccessfulCreate 1'));
});
