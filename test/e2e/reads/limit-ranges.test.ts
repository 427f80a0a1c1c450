// `preview`, `test` and `scan` in a namespace with a LimitRange. What the real cluster does is the measure.
import { parseYaml } from '../../../src/yaml/read.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { deployment } from '../../support/objects.ts';
import { patchbay } from '../../support/processes.ts';
import { configDocument, IMAGE, pod } from '../../support/requests.ts';
import { installWebhook } from '../../support/webhook.ts';

const agent = ['sidecar', { containers: [{ name: 'agent', image: IMAGE }] }];
const limitsAre = (test) => [
  'require',
  { that: `\${{ object.spec.containers.all(c, ${test}) }}`, message: 'mind the memory limit' },
];
const OWN = { limits: { memory: '1Gi' } };
/** Each has its steps, the app's resources, and whether its pod is allowed. */
const CASES = {
  'too-high': [[['resources', { limits: { memory: '512Mi' }, max: { memory: '1Gi' } }]], undefined, false],
  'own-limit': [[['resources', { max: { memory: '1Gi' } }]], OWN, true],
  filled: [[limitsAre('has(c.resources.limits)'), ['labels', { labels: { seen: 'yes' } }]], undefined, true],
  'agent-too-high': [[agent, ['resources', { maxLimitRequestRatio: { memory: '2' } }]], OWN, false],
  'agent-in-ratio': [[agent, ['resources', { maxLimitRequestRatio: { memory: '8' } }]], OWN, true],
};
const STEPS = Object.entries(CASES).flatMap(([app, [chain]]) =>
  chain.map(([mutator, options], index) => ({
    name: `${app}-${index}`,
    mutator,
    options,
    match: { objectSelector: { matchLabels: { app } } },
  })),
);
const EXPECTED = Object.fromEntries(Object.entries(CASES).map(([name, [, , allowed]]) => [name, allowed]));
// The API server makes `max` the default limit.
const LIMIT_RANGE = {
  apiVersion: 'v1',
  kind: 'LimitRange',
  metadata: { name: 'memory' },
  spec: { limits: [{ type: 'Container', max: { memory: '4Gi' }, defaultRequest: { memory: '768Mi' } }] },
};
const WORKLOADS = Object.entries(CASES).map(([name, [, resources]]) => {
  const workload = deployment(name);
  workload.spec.template.spec.containers[0].resources = resources;
  return workload;
});
const PODS = WORKLOADS.map(({ metadata, spec }) => pod(spec.template.spec, metadata));
const verdictsIn = (entries, wanted) =>
  Object.fromEntries(entries.filter(({ kind }) => kind === wanted).map(({ name, allowed }) => [name, allowed]));

describeWithCluster("a LimitRange's defaults", () => {
  let cluster, namespace, webhook, config;
  beforeAll(async () => {
    cluster = await startControlPlane();
    namespace = await cluster.namespace({ labels: ENFORCE });
    for (const object of [LIMIT_RANGE, ...WORKLOADS, PODS[0]]) await cluster.create(object, namespace);
    config = cluster.folder.write('patchbay.yaml', configDocument(STEPS));
    webhook = await installWebhook(cluster, config);
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  const preview = async (format, ...objects) => {
    const input = objects.map((object) => JSON.stringify(object)).join('\n');
    return (await patchbay(['preview', '-c', config, '-o', format, '-'], { input })).stdout;
  };

  test('decide these pods in the cluster', async () => {
    for (const sent of PODS) {
      const { status } = await cluster.dryRun(sent, namespace);
      expect([sent.metadata.name, status]).toEqual([sent.metadata.name, EXPECTED[sent.metadata.name] ? 201 : 403]);
    }
  });

  test('decide them alike in preview, if it has the LimitRange of their namespace', async () => {
    const entries = JSON.parse(await preview('json', ...WORKLOADS, ...PODS, LIMIT_RANGE));
    expect([verdictsIn(entries, 'Deployment'), verdictsIn(entries, 'Pod')]).toEqual([EXPECTED, EXPECTED]);
    const elsewhere = { ...LIMIT_RANGE, metadata: { name: 'memory', namespace: 'other' } };
    expect(verdictsIn(JSON.parse(await preview('json', PODS[0], elsewhere)), 'Pod')).toEqual({ 'too-high': true });
  });

  test('stay out of -o yaml', async () => {
    const allowed = WORKLOADS.filter(({ metadata }) => EXPECTED[metadata.name]);
    const output = parseYaml(await preview('yaml', ...allowed, LIMIT_RANGE), 'stdout').slice(0, -1);
    const resourcesIn = ({ initContainers = [], containers }) =>
      [...initContainers, ...containers].map((one) => one.resources);
    expect(output.map(({ value }) => resourcesIn(value.spec.template.spec))).toEqual([
      [OWN],
      [undefined],
      [undefined, OWN],
    ]);
    expect(output[1].value.spec.template.metadata.labels.seen).toBe('yes');
  });

  test('decide them alike in a test', async () => {
    const input = cluster.folder.write('input.json', { apiVersion: 'v1', kind: 'List', items: [LIMIT_RANGE, PODS[0]] });
    const written = {
      apiVersion: 'patchbay.k8s/v1',
      kind: 'Test',
      name: 'too high',
      config,
      input,
      expect: { allowed: false },
    };
    expect(await patchbay(['test', cluster.folder.write('high.test.yaml', written)])).toMatchObject({
      status: 0,
      stderr: '',
    });
  });

  test('decide them alike in scan', async () => {
    const { stdout } = await patchbay([
      'scan',
      '-n',
      namespace,
      '-c',
      config,
      '--kubeconfig',
      cluster.kubeconfig,
      '-o',
      'json',
    ]);
    const { recreated } = JSON.parse(stdout);
    expect(verdictsIn(recreated, 'Pod')).toEqual({ 'too-high': false });
    // One that no step changes is not listed.
    expect({ 'own-limit': true, ...verdictsIn(recreated, 'Deployment') }).toEqual(EXPECTED);
  });
});
