// What the webhook's limits let be created, they let be updated.
import { LIMITS } from '../../src/server/limits.ts';
import { HEAP_BYTES } from '../../src/server/review.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { definitionOf } from '../support/policies.ts';
import { eventually } from '../support/processes.ts';
import { installWebhook } from '../support/webhook.ts';

const DEFINITION = definitionOf('Big', 'bigs', 'demo.example');

const big = (name, count, entry) => ({
  apiVersion: 'demo.example/v1',
  kind: 'Big',
  metadata: { name },
  spec: { v: Array(count).fill(entry) },
});
const MOST_MAPS = Math.floor(LIMITS.createdValueBytes / (HEAP_BYTES.collection + HEAP_BYTES.entry));

describeWithCluster('a large custom resource', () => {
  let cluster, namespace, webhook;
  beforeAll(async () => {
    cluster = await startControlPlane();
    await cluster.create(DEFINITION);
    namespace = await cluster.namespace({ labels: ENFORCE });
    await eventually('the definition', async () => (await cluster.dryRun(big('a', 0), namespace)).status === 201);
    const chosen = { apiResources: [DEFINITION.metadata.name], operations: ['CREATE', 'UPDATE'] };
    webhook = await installWebhook(cluster, [
      { mutator: 'labels', options: { ...chosen, labels: { team: 'shop' } } },
      { mutator: 'require', options: { ...chosen, that: '${{ has(object.spec) }}', message: 'has no spec' } },
    ]);
  });
  afterAll(async () => {
    await webhook?.remove();
    await cluster?.stop();
  });

  test.each([
    ['numbers', 700_000, 0],
    ['maps', MOST_MAPS - 200, {}],
  ])('of %s is created and then labelled', async (name, count, entry) => {
    await cluster.create(big(name, count, entry), namespace);
    const { stderr } = await cluster.kubectl(['label', '-n', namespace, 'big', name, 'a=b']);
    expect(stderr).toBe('');
    const { metadata } = await cluster.must('GET', `/apis/demo.example/v1/namespaces/${namespace}/bigs/${name}`);
    expect(metadata.labels).toEqual({ team: 'shop', a: 'b' });
  });

  test('that could not be updated is refused on creation, with the reason', async () => {
    const { body } = await cluster.dryRun(big('more', MOST_MAPS, {}), namespace);
    expect(body.message).toContain('the new object holds too many values');
  });
});
