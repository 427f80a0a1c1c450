// NamespaceConfigs and StepExceptions as a cluster held them under each release, with the status that it wrote.
import { join } from 'node:path';
import { collectionPath, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { eventually } from '../support/processes.ts';
import { patchIn, reviewOf } from '../support/service.ts';
import { startWebhook } from '../support/webhook.ts';
import { documentsIn, userProject } from './project.ts';
import { expectAsReleased, toYaml } from './recording.ts';
import { metricsIn, patched, summariesOf, summaryOf } from './results.ts';
import { readStored, releasesWith, store, STORED } from './stored.ts';

const FILE = 'custom-resources.yaml';
const CONFIG = 'tenancy/config';

describeWithCluster('stored custom resources', () => {
  const project = userProject();
  let cluster, webhook;

  const pathOf = (object) => `${collectionPath(object, object.metadata.namespace)}/${object.metadata.name}`;

  /** Creates objects as a restore from a backup would, and gives them once the webhook has written their status. */
  async function restore(objects) {
    for (const object of objects) {
      const { name, namespace } = object.metadata;
      await cluster.request('DELETE', pathOf(object));
      await eventually(object.kind, () => cluster.create({ ...object, metadata: { name, namespace } }, namespace));
    }
    const withStatus = async (object) => {
      const stored = await cluster.must('GET', pathOf(object));
      return stored.status?.conditions && stored;
    };
    return Promise.all(objects.map((object) => eventually('a status', () => withStatus(object))));
  }

  beforeAll(async () => {
    cluster = await startControlPlane();
    for (const name of ['shop', 'agents', 'platform']) await cluster.namespace({ name, labels: ENFORCE });
    const { stdout } = await project.run(`registration -c ${CONFIG} --service tools/webhook`);
    for (const definition of documentsIn(stdout).filter(({ kind }) => kind === 'CustomResourceDefinition')) {
      await cluster.create(definition);
      const collection = collectionPath({ apiVersion: 'patchbay.k8s/v1', kind: definition.spec.names.kind });
      await eventually(collection, () => cluster.must('GET', collection));
    }
    webhook = await startWebhook(project.path(CONFIG), { args: ['--kubeconfig', cluster.kubeconfig] });
    await store(FILE, async () => {
      const items = await restore(documentsIn(project.read('tenancy/custom-resources.yaml')));
      // kubectl leaves managedFields out too.
      for (const { metadata } of items) delete metadata.managedFields;
      return toYaml({ apiVersion: 'v1', kind: 'List', items });
    });
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  describe.each(releasesWith(FILE))('of %s', (release) => {
    test('pass check, and give the same results in a preview', async () => {
      const file = join(STORED, release, FILE);
      expect(await project.run(['check', '-c', CONFIG, file])).toMatchObject({ status: 0 });
      const { status, entries } = await project.preview(CONFIG, file, 'manifests.yaml');
      // The custom resources' own digests would hold their uids.
      const others = entries.filter(({ object, allowed }) => !object.apiVersion.startsWith('patchbay') || !allowed);
      expectAsReleased(
        'custom-resources',
        `preview with those of ${release}`,
        summariesOf({ status, entries: others }),
      );
    });

    test('are allowed on apply, are kept whole, get the same status, and have the same effect', async () => {
      const [{ items }] = documentsIn(readStored(release, FILE));
      for (const item of items)
        expect((await webhook.post('/validate/custom-resources', reviewOf(item))).body.response.allowed).toBe(true);

      const lasting = ({ spec, status: { conditions } }) => {
        const { status, reason } = conditions.find(({ type }) => type === 'Ready');
        return { spec, status, reason };
      };
      expect((await restore(items)).map(lasting)).toEqual(items.map(lasting));

      const greedy = documentsIn(project.read('manifests.yaml')).find(({ metadata }) => metadata.name === 'greedy');
      const answer = await webhook.post('/mutate', reviewOf(greedy, { userInfo: { username: 'admin' } }));
      const result = { allowed: answer.body.response.allowed, object: patched(greedy, patchIn(answer)) };
      expectAsReleased('custom-resources', `a pod with those of ${release}`, summaryOf(result));
    });
  });

  test('have the same metrics', async () => {
    const { series } = metricsIn(await webhook.metrics());
    // Only the labels count here, since the values depend on when the watch saw each status.
    const names = Object.keys(series).map((name) => name.replaceAll(/=".*?"/g, ''));
    expectAsReleased('custom-resources', 'metrics', [...new Set(names)].sort());
  });
});
