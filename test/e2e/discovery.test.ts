// Steps for custom resources that the API server never sends.
import { writeFileSync } from 'node:fs';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { definitionOf } from '../support/policies.ts';
import { eventually, patchbay } from '../support/processes.ts';
import { configDocument } from '../support/requests.ts';
import { logLine } from '../support/service.ts';
import { installWebhook } from '../support/webhook.ts';

const DEFINITIONS = [
  definitionOf('Zoo', 'zoos', 'example.com', { scope: 'Cluster' }),
  definitionOf('Goose', 'geese', 'example.com'),
];
const objectOf = (kind) => ({ apiVersion: 'example.com/v1', kind, metadata: { name: 'one' } });
const labelling = (name) => ({
  mutator: 'labels',
  name,
  options: { apiResources: [`${name}.example.com`], labels: { [name]: 'yes' } },
});
const PROBLEMS = [
  expect.stringMatching(/^step zoos is never called .* cluster-scoped/),
  expect.stringMatching(/^step gooses is never called .* not served.*geese/),
];

describeWithCluster('custom resources in apiResources', () => {
  let cluster, webhook;
  beforeAll(async () => {
    cluster = await startControlPlane();
    for (const one of DEFINITIONS) await cluster.create(one);
    await eventually(
      'discovery',
      async () => (await cluster.must('GET', '/apis/example.com/v1')).resources.length === 2,
    );
    webhook = await installWebhook(cluster, ['zoos', 'gooses', 'geese'].map(labelling));
  });
  afterAll(async () => {
    await webhook?.remove();
    await cluster?.stop();
  });

  test('preview gives what the cluster does, by the definitions in its input', async () => {
    const namespace = await cluster.namespace({ labels: ENFORCE });
    const create = async (path, kind) =>
      (await cluster.must('POST', `/apis/example.com/v1/${path}`, objectOf(kind))).metadata;
    const stored = [await create('zoos', 'Zoo'), await create(`namespaces/${namespace}/geese`, 'Goose')];
    expect(stored.map(({ labels }) => labels)).toEqual([undefined, { geese: 'yes' }]);

    const input = [objectOf('Zoo'), objectOf('Goose'), ...DEFINITIONS]
      .map((one) => JSON.stringify(one))
      .join('\n---\n');
    const { stdout } = await patchbay(['preview', '-', '-c', webhook.configFile, '-n', namespace, '-o', 'json'], {
      input,
    });
    const entries = JSON.parse(stdout).slice(0, 2);
    expect(entries.map(({ object }) => object.metadata.labels)).toEqual(stored.map(({ labels }) => labels));
    expect(entries).toMatchObject([
      { namespace: '', warnings: [expect.stringMatching(/zoos: is never called/)] },
      { namespace, warnings: [] },
    ]);
  });

  test('scan names the steps', async () => {
    const { stdout } = await patchbay([
      'scan',
      '-A',
      '-c',
      webhook.configFile,
      '--kubeconfig',
      cluster.kubeconfig,
      '-o',
      'json',
    ]);
    expect(JSON.parse(stdout).notes.filter((note) => note.includes('never called'))).toEqual(PROBLEMS);
  });

  test('serve logs them, until they are fixed', async () => {
    expect((await logLine(webhook, { msg: 'the API server never calls some steps' })).problems).toEqual(PROBLEMS);
    writeFileSync(webhook.configFile, JSON.stringify(configDocument([labelling('geese')])));
    await logLine(webhook, { msg: "the API server serves all of the steps' resources" });
  });
});
