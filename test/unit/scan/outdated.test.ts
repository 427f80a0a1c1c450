// What the end-to-end test's other injector does not do, and rarer changes of a config.
import { formatScan } from '../../../src/cli/scan/text.ts';
import { NO_PAINT } from '../../../src/cli/terminal/colors.ts';
import { admit } from '../../../src/engine/admit.ts';
import { withDefaults } from '../../../src/kube/model/stored-form.ts';
import { readModes } from '../../../src/scan/modes.ts';
import { Survey } from '../../../src/scan/survey.ts';
import { requestFor } from '../../../src/simulate/requests.ts';
import { clusterOf } from '../../support/calls.ts';
import { configOf, IMAGE, pod } from '../../support/requests.ts';

const agent = (options = {}, container = {}, step = {}) => ({
  mutator: 'sidecar',
  options: { containers: [{ name: 'agent', image: 'example.com/agent:1', ...container }], ...options },
  ...step,
});
const limits = (memory) => ({ mutator: 'resources', options: { limits: { memory } } });
const OWNER = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web', controller: true };
const SPEC = { initContainers: [{ name: 'setup', image: IMAGE }], containers: [{ name: 'app', image: IMAGE }] };

async function surveyOf(config) {
  const surroundings = { budgets: new Map(), limitRanges: new Map(), otherMutators: ['other.example.com'] };
  const survey = new Survey(config, {
    cluster: clusterOf(),
    modes: await readModes({ list: () => [] }),
    surroundings,
    outdated: true,
  });
  survey.addNamespace({ metadata: { name: 'shop', labels: { 'patchbay.k8s/mode': 'enforce' } } });
  const metadata = { name: 'web', namespace: 'shop', generation: 1 };
  await survey.addWorkload({ ...OWNER, metadata, spec: { template: { spec: SPEC } } });
  return survey;
}

/** What is outdated in a ReplicaSet's pod that `old` admitted, between an earlier webhook and a later one. */
async function outdated(old, now, { earlier, later, settings } = {}) {
  const object = pod(SPEC, { name: 'web-bcdfg', generateName: 'web-', ownerReferences: [OWNER] });
  const request = structuredClone(requestFor({ operation: 'CREATE', object, namespace: 'shop' }));
  earlier?.(request.object);
  const stored = withDefaults((await admit(await configOf(old, settings), request)).object);
  later?.(stored);
  const survey = await surveyOf(await configOf(now, settings));
  await survey.addPod(stored);
  const told = (owners, prefix) =>
    owners.flatMap(({ steps }) => steps.map((step) => `${prefix}${step.name}: ${step.reason}`));
  const report = survey.report('kubectl');
  return [...told(report.outdated, ''), ...told(report.unsure, 'unsure ')];
}

const everyContainer = ({ spec }) => [...spec.initContainers, ...spec.containers];
const PROBE = { livenessProbe: { tcpSocket: { port: 9000 } }, readinessProbe: { httpGet: { path: '/', port: 9000 } } };
const DATA = [{ volumes: [{ name: 'data', emptyDir: {} }] }, { volumeMounts: [{ name: 'data', mountPath: '/data' }] }];
const MESHED = { match: { objectSelector: { matchLabels: { mesh: 'on' } } } };

describe.each([
  [
    'the Vertical Pod Autoscaler',
    [{}, {}],
    {
      later({ metadata, spec }) {
        metadata.annotations.vpaUpdates = 'Pod resources updated';
        spec.containers[0].resources.limits.memory = '3Gi';
      },
    },
  ],
  [
    "Istio's probes",
    [{}, PROBE],
    {
      later({ spec }) {
        for (const probe of ['livenessProbe', 'readinessProbe']) {
          const container = spec.initContainers[1];
          const httpGet = { path: '/app-health/agent/livez', port: 15020 };
          container[probe] = { ...container[probe], tcpSocket: undefined, httpGet };
        }
      },
    },
  ],
  [
    'a mirror for every image',
    [{}, {}],
    {
      later: (stored) =>
        everyContainer(stored).forEach((container) => (container.image = `mirror.example/${container.image}`)),
    },
  ],
  [
    'an earlier default',
    [{}, {}],
    { earlier: ({ spec }) => (spec.containers[0].resources = { limits: { memory: '3Gi' } }) },
  ],
  [
    'an earlier volume of the same name',
    DATA,
    { earlier: ({ spec }) => spec.volumes.push({ name: 'data', hostPath: { path: '/a' } }) },
  ],
  [
    'an earlier label that the step matches',
    [{}, {}, MESHED],
    { earlier: ({ metadata }) => (metadata.labels = { mesh: 'on' }) },
  ],
  [
    'an earlier container that the sidecar follows',
    [{ position: { after: ['proxy'] } }, {}],
    { earlier: ({ spec }) => spec.initContainers.push({ name: 'proxy', image: IMAGE }) },
  ],
])('beside %s', (_what, [options, container, step], others) => {
  const steps = (image) => [agent(options, { ...container, image }, step), limits('256Mi')];
  const old = steps('example.com/agent:1');

  test('a fresh pod is not outdated', async () => {
    expect(await outdated(old, old, others)).toEqual([]);
  });

  test('an older image is', async () => {
    expect(await outdated(old, steps('example.com/agent:2'), others)).toEqual([
      expect.stringMatching(/^sidecar: .*replace \/spec\/initContainers\/agent\/image /),
    ]);
  });
});

const file = (text) => agent({ files: { '/etc/agent.conf': text } });
const pool = (name) => ({ mutator: 'node-selector', options: { default: `pool=${name}` } });
const team = (name) => ({ mutator: 'labels', options: { labels: { team: name } } });

test.each([
  ['is no longer native', agent(), agent({ native: false }), 'sidecar: add /spec/containers/agent'],
  ['starts at another point', agent(), agent({ position: 'first' }), 'sidecar: move /spec/initContainers/agent'],
  [
    'has another file',
    file('a'),
    file('b'),
    expect.stringContaining('sidecar: replace /metadata/annotations/agent.files'),
  ],
  ['has another node pool', pool('a'), pool('b'), 'node-selector: replace /spec/nodeSelector/pool'],
  ['has another label', team('a'), team('b'), 'labels: replace /metadata/labels/team'],
])('a pod is outdated once its step %s', async (_what, old, now, expected) => {
  expect(await outdated([old], [now])).toEqual([expected]);
});

test('a value that comes from the request is not outdated', async () => {
  const steps = [agent({}, { env: [{ name: 'BY', value: '${{ request.uid }}' }] })];
  const later = ({ spec }) => (spec.initContainers[1].env[0].value = 'the real uid');
  expect(await outdated(steps, steps, { later })).toEqual([]);
});

test('a pod without managedFields has no record that counts', async () => {
  const later = ({ metadata }) => delete metadata.managedFields;
  expect(await outdated([agent(), team('a')], [team('b')], { later })).toEqual([
    'unsure sidecar: no longer run: it is not in the config',
  ]);
});

test('with annotate: false, a pod beside other webhooks is only unsure', async () => {
  const settings = { annotate: false };
  expect(await outdated([team('a')], [team('a')], { settings })).toEqual([]);
  expect(await outdated([team('a')], [team('b')], { settings })).toEqual([
    'unsure labels: replace /metadata/labels/team',
  ]);
});

describe('the order and the names of steps', () => {
  const named = (name, labels) => ({ name, mutator: 'labels', options: { labels } });
  const [a, b] = [named('a', { team: 'a' }), named('b', { team: 'b' })];
  const later = ({ metadata }) => (metadata.labels.mesh = 'on');

  test.each([
    ['two steps change places', [a, b], [b, a], ['a: replace /metadata/labels/team']],
    ['two steps that do not meet change places', [a, limits('1Gi')], [limits('1Gi'), a], []],
    ['a step is renamed', [a], [{ ...a, name: 'c' }], []],
    ['a step is split', [named('c', { x: 'x', y: 'y' })], [named('x', { x: 'x' }), named('y', { y: 'y' })], []],
    ['a step that changed nothing is removed', [a, b], [a], []],
    ['a step that changes nothing is added', [a], [a, b], []],
    [
      'a step drops a label',
      [named('c', { x: 'x', y: 'y' })],
      [named('c', { x: 'x' })],
      ['c: no longer write something that it wrote'],
    ],
  ])('%s', async (_what, old, now, expected) => {
    expect(await outdated(old, now, { later })).toEqual(expected);
  });
});

test("another mirror for a sidecar's image is put down to the step that rewrites it", async () => {
  const steps = (to) => [agent(), { mutator: 'images', options: { rewrite: [{ from: 'example.com', to }] } }];
  expect(await outdated(steps('a.example'), steps('b.example'))).toEqual([expect.stringMatching(/^images: replace /)]);
});

test('a rotated password makes a pod outdated', async () => {
  const steps = (value) => [agent({}, { env: [{ name: 'PASSWORD', value }] })];
  expect(await outdated(steps('old-one'), steps('new-one'))).toEqual([
    'sidecar: replace /spec/initContainers/agent/env/PASSWORD/value',
  ]);
});

test('the denial that enforcing an audited step would bring is shown', async () => {
  const steps = [agent({}, {}, { mode: 'audit' }), { mutator: 'images', options: { allowed: ['registry.example'] } }];
  const found = (await surveyOf(await configOf(steps))).report('kubectl');
  expect(found.recreated).toMatchObject([{ allowed: true, steps: [{ outcome: 'audited', wouldDeny: true }] }]);
  const report = { ...found, missingReferences: [], neededSecrets: [], unread: [] };
  expect(formatScan(report, { stepNames: [], commands: {} }, NO_PAINT)).toMatch(
    /once audited steps are enforced:\nshop\/ReplicaSet\/web\n.*then step images would deny/,
  );
});
