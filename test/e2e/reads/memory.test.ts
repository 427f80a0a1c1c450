// A tenant decides how large the objects are that its pods make Patchbay read.
import { describeWithCluster, ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { IMAGE, pod } from '../../support/requests.ts';
import { patchIn, reviewOf } from '../../support/service.ts';
import { installWebhook } from '../../support/webhook.ts';

const [OWN, OTHER] = ['OWN', 'OTHER'].map((name) => ({ name, value: 'platform' }));
const NAMES = Array.from({ length: 16 }, (_, index) => `large-${index}`);
const reading = (names) =>
  pod({ containers: [{ name: 'app', image: IMAGE, envFrom: names.map((name) => ({ configMapRef: { name } })) }] });

describeWithCluster('reads of large objects', () => {
  let cluster, webhook, tenant, neighbour;
  const configMap = (name, data, namespace) =>
    cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data }, namespace);

  beforeAll(async () => {
    cluster = await startControlPlane();
    [tenant, neighbour] = [await cluster.namespace({ labels: ENFORCE }), await cluster.namespace({ labels: ENFORCE })];
    for (const name of NAMES) await configMap(name, { OWN: 'x'.repeat(1e6) }, tenant);
    // The API server writes each of these characters as six bytes.
    for (const name of NAMES.slice(0, 5)) await configMap(`${name}-escaped`, { KEY: '<'.repeat(1e6) }, tenant);
    await configMap('small', { OWN: 'app' }, neighbour);
    webhook = await installWebhook(cluster, [{ mutator: 'sidecar', options: { env: [OWN, OTHER] } }]);
  });
  afterAll(async () => {
    await webhook?.remove();
    await cluster?.stop();
  });

  const envOf = async (names, namespace) =>
    (await cluster.dryRun(reading(names), namespace)).body.spec.containers[0].env;

  test('reviews past their share are sent back, none is decided on a failed read, and the room is free afterwards', async () => {
    const review = reviewOf(reading(NAMES), { namespace: tenant });
    const burst = Promise.all(Array.from({ length: 8 }, () => webhook.post('/mutate', review)));
    expect(await envOf(['small'], neighbour)).toEqual([OTHER]);
    const answers = await burst;
    const admitted = answers.filter(({ status }) => status !== 429);
    expect(admitted.length).toBeLessThan(answers.length);
    for (const answer of admitted)
      expect(patchIn(answer)).toContainEqual({ op: 'add', path: '/spec/containers/0/env', value: [OTHER] });
    expect(await envOf(NAMES, tenant)).toEqual([OTHER]);
  });

  test('a review whose reads never fit goes without the edit', async () => {
    const names = NAMES.slice(0, 5).map((name) => `${name}-escaped`);
    const { body, warnings } = await cluster.dryRun(reading(names), tenant);
    expect(body.spec.containers[0].env).toBeUndefined();
    expect(warnings).toEqual([expect.stringContaining('over 24 MiB')]);
  });
});
