// Pods and claims that the API server would accept either way, judged by what its plugins and controllers do next.
import { pinnedNodeOf, requiredTermsOf } from '../../src/kube/node-affinity.ts';
import { ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { claim, pathOf, storageClass } from '../support/objects.ts';
import { withLaterWebhook } from '../support/other-webhook.ts';
import { eventually } from '../support/processes.ts';
import { IMAGE, nodeAffinity, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const OFF_GPU = { key: 'pool', operator: 'NotIn', values: ['gpu'] };
const zone = (name) => ({ key: 'zone', operator: 'In', values: [name] });
const requiring = (...matchExpressions) => nodeAffinity({ matchExpressions });
const running = (runtimeClassName) => ({ overrides: { spec: { runtimeClassName } } });

/** By namespace. */
const CHAINS = {
  overridden: [['patch', { overrides: { spec: requiring(OFF_GPU) } }]],
  removed: [['patch', { remove: ['/spec/affinity'] }]],
  named: [['patch', { overrides: { spec: { nodeName: 'plain' } } }]],
  narrowed: [['node-selector', { affinity: [OFF_GPU] }]],
  sandboxed: [['patch', running('sandbox')]],
  unboxed: [['patch', { remove: ['/spec/runtimeClassName'] }]],
  'there-and-back': [
    ['patch', running('sandbox')],
    ['patch', running('microvm')],
  ],
  mirrored: [['images', { rewrite: [{ from: 'docker.io', to: 'cache.example' }], allowed: ['cache.example'] }]],
  kept: [['storage-class', { default: 'fast', dataSources: 'keep' }]],
  replaced: [['storage-class', { default: 'fast' }]],
  guarded: [
    ['labels', { labels: { seen: 'true' } }],
    [
      'require',
      {
        operations: ['CREATE', 'UPDATE'],
        that: "${{ (object.spec.containers + object.spec.?ephemeralContainers.orValue([])).all(c, c.image.contains(':')) }}",
        message: 'give each image a tag',
      },
    ],
  ],
};

const STEPS = Object.entries(CHAINS).flatMap(([namespace, chain]) =>
  chain.map(([mutator, options], index) => ({
    mutator,
    name: `${namespace}-${index}`,
    match: { namespaces: [namespace] },
    options,
  })),
);

describeWithControllers('what follows admission', () => {
  const GATED = { schedulingGates: [{ name: 'wait' }] };
  const old = {};
  let cluster, webhook, controllers;

  const list = async (resource, namespace) =>
    (await cluster.must('GET', `/api/v1/namespaces/${namespace}/${resource}`)).items;
  const refusal = async (answer) => (await answer).body.message;

  beforeAll(async () => {
    cluster = await startControlPlane();
    for (const name of Object.keys(CHAINS)) await cluster.namespace({ name, labels: ENFORCE });
    for (const name of ['plain', 'gpu'])
      await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name, labels: { pool: name } } });
    for (const name of ['microvm', 'sandbox']) {
      const scheduling = { nodeSelector: { runtime: name }, tolerations: [{ key: name, operator: 'Exists' }] };
      const overhead = { podFixed: { memory: `${name.charCodeAt(0)}Mi` } };
      const runtimeClass = { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name }, handler: name };
      await cluster.create({ ...runtimeClass, scheduling, overhead });
    }
    await cluster.create(storageClass('standard', { isDefault: true }));
    old.gated = await cluster.create(pod(GATED, { name: 'old' }), 'narrowed');
    const untagged = { containers: [{ name: 'app', image: 'app' }] };
    old.untagged = await cluster.create(
      pod(untagged, { name: 'old', finalizers: ['a.example/a', 'a.example/b'] }),
      'guarded',
    );
    controllers = startControllers(cluster, ['daemonset', 'ephemeral-volume']);
    webhook = await installWebhook(cluster, STEPS);
  });
  afterAll(async () => {
    await Promise.all([controllers?.stop(), webhook?.stop()]);
    await cluster?.stop();
  });

  test.each([
    ['overridden', ['gpu', 'plain']],
    ['removed', ['gpu', 'plain']],
    ['named', ['gpu', 'plain']],
    ['narrowed', ['plain']],
  ])('a DaemonSet whose affinity is %s has one pod for each of %j', async (namespace, nodes) => {
    const labels = { app: 'agent' };
    const template = { metadata: { labels }, spec: pod({ tolerations: [{ operator: 'Exists' }] }).spec };
    const spec = { selector: { matchLabels: labels }, template };
    const stored = await cluster.create(
      { apiVersion: 'apps/v1', kind: 'DaemonSet', metadata: { name: 'agent' }, spec },
      namespace,
    );
    // The controller counts a pod only if it can tell its node.
    await eventually('the controller to count its pods', async () => {
      const { status } = await cluster.must('GET', pathOf(stored));
      return status.currentNumberScheduled === nodes.length && status.desiredNumberScheduled === nodes.length;
    });
    const pods = (await list('pods', namespace)).filter(({ metadata }) => metadata.ownerReferences);
    expect(pods.map(({ spec }) => pinnedNodeOf(spec)).sort()).toEqual(nodes);
    const expressions = ['overridden', 'narrowed'].includes(namespace) ? [OFF_GPU] : undefined;
    for (const { spec } of pods) expect(requiredTermsOf(spec)[0].matchExpressions).toEqual(expressions);
  });

  describe("node-selector's affinity", () => {
    test('joins every term that matches a node', async () => {
      const terms = [{ matchExpressions: [zone('a')] }, {}, { matchExpressions: [zone('b')] }];
      const { body } = await cluster.dryRun(pod(nodeAffinity(...terms)), 'narrowed');
      expect(requiredTermsOf(body.spec)).toEqual([
        { matchExpressions: [zone('a'), OFF_GPU] },
        {},
        { matchExpressions: [zone('b'), OFF_GPU] },
      ]);
    });

    test('reaches a term that a later webhook adds, and holds against one that has the last word', async () => {
      const term = { matchExpressions: [zone('c')] };
      const widen = ({ spec }) => requiredTermsOf(spec).push(term);
      const create = () => cluster.dryRun(pod(), 'narrowed');
      const { body } = await withLaterWebhook(cluster, widen, create);
      expect(requiredTermsOf(body.spec)[1]).toEqual({ matchExpressions: [zone('c'), OFF_GPU] });
      expect(await refusal(withLaterWebhook(cluster, widen, create, 'IfNeeded'))).toContain('lacks "pool!=gpu"');
    });

    test('denies a pod that no node can fit, unless one of its terms fits', async () => {
      const onGpu = { matchExpressions: [{ ...OFF_GPU, operator: 'In' }] };
      for (const spec of [{ nodeSelector: { pool: 'gpu' } }, nodeAffinity(onGpu)])
        expect(await refusal(cluster.dryRun(pod(spec), 'narrowed'))).toMatch(/"pool=gpu", .* with "pool!=gpu"/);
      const either = pod(nodeAffinity(onGpu, { matchExpressions: [zone('a')] }));
      expect((await cluster.dryRun(either, 'narrowed')).status).toBe(201);
    });

    test('cannot be shed behind a scheduling gate', async () => {
      const change = (stored, spec) => cluster.request('PATCH', `${pathOf(stored)}?dryRun=All`, { spec });
      const gated = await cluster.create(pod(GATED), 'narrowed');
      const emptyTerm = await cluster.create(pod({ ...GATED, ...nodeAffinity({}) }, { name: 'empty' }), 'narrowed');
      expect((await change(gated, requiring(OFF_GPU, zone('a')))).status).toBe(200);
      for (const stored of [gated, emptyTerm]) expect((await change(stored, requiring(zone('a')))).status).toBe(422);
      expect((await change(old.gated, requiring(zone('a')))).status).toBe(200);
      for (const spec of [{ nodeSelector: { pool: 'gpu' } }, requiring({ ...OFF_GPU, operator: 'In' })])
        expect(await refusal(change(old.gated, spec))).toContain('conflicts with "pool!=gpu"');
    });
  });

  test.each([
    ['sandboxed', 'sandbox'],
    ['unboxed', undefined],
    ['there-and-back', 'microvm'],
  ])('a pod that is %s is stored as if it had asked for %s', async (namespace, runtimeClassName) => {
    const placement = ({ body: { spec, message }, warnings }) => ({
      message,
      warnings,
      ...spec,
      containers: undefined,
      volumes: undefined,
      tolerations: spec?.tolerations.map(({ key }) => key).sort(),
    });
    const plain = await cluster.namespace();
    for (const own of [{}, { nodeSelector: { disk: 'ssd' }, tolerations: [{ key: 'spot', operator: 'Exists' }] }]) {
      expect(placement(await cluster.dryRun(pod({ ...own, runtimeClassName: 'microvm' }), namespace))).toEqual(
        placement(await cluster.dryRun(pod({ ...own, runtimeClassName }), plain)),
      );
    }
  });

  test('an injector finds its placeholder, and what it puts there is rewritten', async () => {
    const inject = ({ spec: { containers } }) =>
      containers[0].image === 'auto' && (containers[0].image = 'istio/proxyv2');
    const create = () => cluster.dryRun(pod({ containers: [{ name: 'istio-proxy', image: 'auto' }] }), 'mirrored');
    const { body } = await withLaterWebhook(cluster, inject, create);
    expect(body.spec.containers[0].image).toBe('cache.example/istio/proxyv2');
    expect(await refusal(create())).toContain('no injector has replaced');
  });

  describe('a copied claim', () => {
    const CLONE = { kind: 'PersistentVolumeClaim', name: 'source' };
    const SNAPSHOT = { apiGroup: 'snapshot.storage.k8s.io', kind: 'VolumeSnapshot', name: 'nightly' };

    test.each([{ dataSource: CLONE }, { dataSourceRef: CLONE }, { dataSource: SNAPSHOT }, { dataSourceRef: SNAPSHOT }])(
      'with %j keeps its class, or is warned',
      async (source) => {
        const create = (namespace) => cluster.dryRun(claim('copy', source), namespace);
        expect(await create('kept')).toMatchObject({ body: { spec: { storageClassName: 'standard' } }, warnings: [] });
        expect(await create('replaced')).toMatchObject({
          body: { spec: { storageClassName: 'fast' } },
          warnings: [expect.stringContaining("its source's driver")],
        });
      },
    );

    test('of a generic ephemeral volume keeps its class too', async () => {
      const volume = (name, source) => ({ name, ephemeral: { volumeClaimTemplate: { spec: claim('', source).spec } } });
      await cluster.create(pod({ volumes: [volume('copy', { dataSource: SNAPSHOT }), volume('fresh')] }), 'kept');
      const claims = await eventually('both claims', async () => {
        const items = await list('persistentvolumeclaims', 'kept');
        return items.length === 2 && items;
      });
      expect(claims.map(({ spec }) => spec.storageClassName)).toEqual(['standard', 'fast']);
    });
  });

  describe('require', () => {
    test('holds through a later webhook, set image and kubectl debug', async () => {
      const untagged = { name: 'app', image: 'app' };
      const stored = await cluster.create(pod(), 'guarded');
      const untag = ({ spec }) => (spec.containers[0].image = 'app');
      // Our putting the label back earns it a second call, after ours.
      const untagLast = ({ metadata, spec: { containers } }) => {
        delete metadata.labels;
        containers[0].image = containers[0].image === IMAGE ? 'app:2' : 'app';
      };
      const create = () => cluster.dryRun(pod({}, { name: 'new' }), 'guarded');
      expect(await refusal(withLaterWebhook(cluster, untagLast, create, 'IfNeeded'))).toMatch(/"validate.*a tag$/);
      for (const answer of [
        await withLaterWebhook(cluster, untag, create),
        await cluster.request('PATCH', pathOf(stored), { spec: { containers: [untagged] } }),
        await cluster.request('PATCH', `${pathOf(stored)}/ephemeralcontainers`, {
          spec: { ephemeralContainers: [{ ...untagged, name: 'debug' }] },
        }),
      ])
        expect(answer.body.message).toMatch(/step guarded-1: give each image a tag$/);
    });

    // This test comes last, since the others need the webhook.
    test('lets an old object go, even while the webhook is down, but not live on with a new spec', async () => {
      const path = pathOf(old.untagged);
      const change = (patch) =>
        cluster.request('PATCH', path, patch, { 'content-type': 'application/merge-patch+json' });
      expect((await change({ metadata: { labels: { a: 'b' } } })).status).toBe(403);
      expect((await change({ metadata: { finalizers: ['a.example/a'] } })).status).toBe(200);
      await cluster.must('DELETE', path);
      expect((await change({ spec: { activeDeadlineSeconds: 5 } })).status).toBe(403);
      await webhook.stop();
      expect((await change({ metadata: { labels: { a: 'b' }, finalizers: null } })).status).toBe(200);
      expect((await cluster.request('GET', path)).status).toBe(404);
    });
  });
});
