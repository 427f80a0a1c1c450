// `protect`, when the namespace of a protected object is deleted.
import { AUDIT, ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../../support/controller-manager.ts';
import { claim, configMap, pathOf } from '../../support/objects.ts';
import { installWithOwnAccount } from '../../support/own-account.ts';
import { definitionOf } from '../../support/policies.ts';
import { eventually } from '../../support/processes.ts';

const KEEP = { keep: 'true' };
const ADMIN = { 'impersonate-user': 'root', 'impersonate-group': 'system:masters' };
const protecting = (name, apiResources, match) => ({
  name,
  mutator: 'protect',
  match,
  except: [{ users: ['root'] }, { annotations: { disposable: 'true' } }],
  options: { apiResources },
});
const STEPS = [
  protecting('labelled', ['persistentvolumeclaims', 'secrets', 'widgets.example.com'], {
    namespaceSelector: { matchExpressions: [{ key: 'free', operator: 'DoesNotExist' }] },
    objectSelector: { matchLabels: KEEP },
  }),
  protecting('all', ['configmaps', 'serviceaccounts', 'gadgets.example.com'], { namespaces: ['all-*'] }),
  protecting('by-spec', ['persistentvolumeclaims'], {
    namespaces: ['spec-*'],
    when: "object.spec.?storageClassName.orValue('') == 'gold'",
  }),
];
const WIDGETS = definitionOf('Widget', 'widgets', 'example.com', { versions: ['v2beta1'] });
const kept = (name) => claim(name, {}, { labels: KEEP });

describeWithControllers('deleting a namespace', () => {
  let cluster, controllers, webhook;
  beforeAll(async () => {
    cluster = await startControlPlane([], { shared: false });
    await cluster.create(WIDGETS);
    controllers = startControllers(cluster, ['namespace', 'pvc-protection', 'root-ca-cert-publisher']);
  });
  afterAll(async () => {
    await controllers?.stop();
    await cluster?.stop();
  });

  async function holding(objects, { name, labels } = {}) {
    const namespace = await cluster.namespace({ name, labels: { ...ENFORCE, ...labels } });
    for (const object of objects) await eventually('the object', () => cluster.create(object, namespace));
    return `/api/v1/namespaces/${namespace}`;
  }
  const exists = async (path) => (await cluster.request('GET', path)).status === 200;
  async function refusal(path, headers) {
    const { status, body } = await cluster.request('DELETE', path, undefined, headers);
    return status === 200 ? undefined : body.message;
  }

  describe('with the right to list', () => {
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS)));
    afterAll(() => webhook?.remove());

    test('is refused for the protected objects in it, until they have gone or an exempt user asks', async () => {
      const widget = { apiVersion: 'example.com/v2beta1', kind: 'Widget', metadata: { name: 'w', labels: KEEP } };
      const path = await holding([kept('data'), claim('scratch'), widget]);
      expect(await refusal(path)).toMatch(/deleted: persistentvolumeclaims "data", widgets.example.com "w"; ask/);
      expect((await cluster.must('GET', path)).status.phase).toBe('Active');
      expect(await exists(`${path}/persistentvolumeclaims/data`)).toBe(true);

      expect(await refusal(path, ADMIN)).toBeUndefined();
      await eventually('the namespace to go', async () => !(await exists(path)), 120);
    });

    test("goes by the step's match and except for each object", async () => {
      const disposable = claim('data', {}, { labels: KEEP, annotations: { disposable: 'true' } });
      const ofClass = (storageClassName) => [claim('data', { storageClassName })];
      expect(await refusal(await holding([claim('scratch'), disposable], { labels: KEEP }))).toBeUndefined();
      expect(await refusal(await holding([kept('data')], { labels: { free: 'true' } }))).toBeUndefined();
      expect(await refusal(await holding(ofClass('tin'), { name: 'spec-tin' }))).toBeUndefined();
      expect(await refusal(await holding(ofClass('gold'), { name: 'spec-gold' }))).toMatch(/by-spec: .*"data"/);
    });

    test('is not held up by what every namespace has, or by a kind that is not installed', async () => {
      const path = await holding([], { name: 'all-empty' });
      await eventually('its CA', () => exists(`${path}/configmaps/kube-root-ca.crt`));
      expect(await refusal(path)).toBeUndefined();
      expect(await refusal(await holding([configMap('a')], { name: 'all-used' }))).toMatch(/deleted: configmaps "a";/);
    });

    test('is only warned of in audit mode', async () => {
      const { status, warnings } = await cluster.request('DELETE', await holding([kept('data')], { labels: AUDIT }));
      expect([status, warnings]).toEqual([200, [expect.stringMatching(/would deny.*"data"/)]]);
    });

    test('leaves a protected Secret in place, until an exempt user deletes it', async () => {
      const path = await holding([]);
      const secret = await cluster.create(
        { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key', labels: KEEP } },
        path.split('/').at(-1),
      );
      expect(await refusal(path)).toBeUndefined();
      const hasTried = async () => /secrets \\"key\\" is protected/.test((await cluster.request('GET', path)).text);
      await eventually('the controller to be refused', hasTried, 120);
      expect(await refusal(pathOf(secret))).toMatch(/is protected/);

      expect(await refusal(pathOf(secret), ADMIN)).toBeUndefined();
      await eventually('the namespace to go', async () => !(await exists(path)), 120);
    });
  });

  describe('without that right', () => {
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS, ['persistentvolumeclaims'])));
    afterAll(() => webhook?.remove());

    test('is refused where the step could apply, and only there', async () => {
      const path = await holding([kept('data')]);
      expect(await refusal(path)).toMatch(/may hold protected objects.*cannot list resource "persistentvolumeclaims"/);
      expect(await refusal(path, ADMIN)).toBeUndefined();
      expect(await refusal(await holding([kept('data')], { labels: { free: 'true' } }))).toBeUndefined();
    });
  });
});
