// protect, require, disruption-budget and eviction-hold, and what labels and storage-class do to controllers, with real ones.
import { collectionPath, ENFORCE, startControlPlane, testFrom } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { caseObjects } from '../support/corpus.ts';
import { claim, configMap, deployment, pathOf, storageClass } from '../support/objects.ts';
import { eventually } from '../support/processes.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const HOLD = 'patchbay.k8s/hold-eviction-until';
const KEEP = { keep: 'true' };
const QUORUM = { quorum: 'true' };
const MERGE = { 'content-type': 'application/merge-patch+json' };
const ADMIN = { 'impersonate-user': 'platform-admin', 'impersonate-group': 'system:masters' };

const protect = (name, matchLabels, options) => ({
  mutator: 'protect',
  name,
  match: { objectSelector: { matchLabels } },
  except: { users: ['platform-admin'] },
  options,
});

const service = (name, type) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { type, ports: [{ port: 80 }] },
});

const STEPS = [
  protect('keep', KEEP, {
    apiResources: ['configmaps', 'deployments.apps', 'persistentvolumeclaims', 'pods'],
    operations: ['DELETE', 'UPDATE'],
  }),
  protect('keep-namespace', KEEP, { apiResources: ['namespaces'] }),
  protect('quorum', QUORUM, { apiResources: ['deployments.apps'], operations: ['UPDATE'], fields: ['/spec/replicas'] }),
  protect(
    'contexts',
    { confined: 'true' },
    {
      apiResources: ['deployments.apps'],
      operations: ['UPDATE'],
      fields: ['/spec/template/spec/containers/*/securityContext'],
    },
  ),
  protect(
    'frozen',
    { frozen: 'true' },
    { apiResources: ['replicasets.apps', 'widgets.example.com'], operations: ['UPDATE'] },
  ),
  ...Object.entries({
    services: "object.spec.type != 'NodePort'",
    'deployments.apps': 'object.spec.replicas < 3',
    persistentvolumeclaims: '!has(object.spec.volumeName)',
  }).map(([resource, that], index) => ({
    mutator: 'require',
    name: `require-${index}`,
    match: { namespaces: ['required'] },
    options: { apiResources: [resource], that: `\${{ ${that} }}`, message: 'not here' },
  })),
  { mutator: 'disruption-budget' },
  { mutator: 'eviction-hold' },
  {
    mutator: 'storage-class',
    match: { namespaces: ['waiting'] },
    options: { default: 'fast', allowed: ['fast'] },
  },
];

describeWithControllers('steps beside real controllers', () => {
  let cluster;
  let controllers;
  let webhook;
  let waitingClaim;
  let oldNodePort;

  const enforced = (name, labels) => cluster.namespace({ name, labels: { ...ENFORCE, ...labels } });
  const read = (stored) => cluster.must('GET', pathOf(stored));
  const isGone = async (path) => (await cluster.request('GET', path)).status === 404;
  const change = (stored, patch, subresource = '') =>
    cluster.request('PATCH', pathOf(stored) + subresource, patch, MERGE);
  const evict = (stored) =>
    cluster.request('POST', `${pathOf(stored)}/eviction`, {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name: stored.metadata.name },
    });
  const expectProtected = ({ status, body }, what) =>
    expect([status, body.message]).toEqual([403, expect.stringMatching(new RegExp(`is protected, and .*${what}`))]);
  const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();

  /** There is no kubelet, so the test says how a pod is doing. Without a grace period, it goes when it is deleted. */
  async function runningPod(namespace, metadata, { ready = true, ...spec } = {}) {
    const created = await cluster.create(
      pod({ nodeName: 'other', terminationGracePeriodSeconds: 0, ...spec }, metadata),
      namespace,
    );
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }] };
    return cluster.must('PATCH', `${pathOf(created)}/status`, { status });
  }

  beforeAll(async () => {
    cluster = await startControlPlane();
    waitingClaim = await cluster.create(claim('waiting'), await enforced('waiting'));
    oldNodePort = await cluster.create(service('old', 'NodePort'), await enforced('required'));
    controllers = startControllers(
      cluster,
      'deployment replicaset disruption namespace garbagecollector persistentvolume-binder pvc-protection'.split(' '),
    );
    webhook = await installWebhook(cluster, STEPS);
  });
  afterAll(async () => {
    await Promise.all([webhook?.stop(), controllers?.stop()]);
    await cluster?.stop();
  });

  describe('protect', () => {
    test('refuses deletion, of a collection too, except to those who are exempt', async () => {
      const namespace = await enforced();
      const kept = await cluster.create(
        configMap('kept', { labels: KEEP, finalizers: ['example.com/hold'] }),
        namespace,
      );
      expectProtected(await cluster.request('DELETE', pathOf(kept)), 'deleted');
      const all = await cluster.request('DELETE', collectionPath(kept, namespace));
      expect(all.body.message).toContain('configmaps "kept" is protected');

      const running = await runningPod(namespace, { labels: KEEP }, { terminationGracePeriodSeconds: 30 });
      for (const query of ['', '?gracePeriodSeconds=0'])
        expectProtected(await cluster.request('DELETE', pathOf(running) + query), 'deleted');

      await cluster.must('DELETE', pathOf(kept), undefined, {
        'impersonate-user': 'platform-admin',
        'impersonate-group': 'system:masters',
      });
      expect((await change(kept, { metadata: { finalizers: null } })).status).toBe(200);
      expect(await isGone(pathOf(kept))).toBe(true);
    });

    test('lets an object be labelled as protected, but neither changed nor unlabelled after that', async () => {
      const stored = await cluster.create(configMap('settings'), await enforced());
      expect((await change(stored, { metadata: { labels: KEEP } })).status).toBe(200);
      expectProtected(await change(stored, { data: { key: 'other' } }), 'data');
      expectProtected(await change(stored, { data: null }), 'data');
      expectProtected(await change(stored, { immutable: true }), 'immutable');
      expectProtected(await change(stored, { metadata: { labels: null } }), 'label keep');
    });

    test('covers kubectl scale for the workloads that it matches by label', async () => {
      const namespace = await enforced();
      const quorum = await cluster.create(deployment('quorum', QUORUM), namespace);
      await cluster.create(deployment('free'), namespace);
      const scale = (name, replicas) =>
        cluster.kubectl(['scale', '-n', namespace, `deployment/${name}`, `--replicas=${replicas}`]);
      expect((await scale('quorum', 0)).stderr).toContain('deployments "quorum" is protected, and /spec/replicas');
      expect((await scale('free', 0)).status).toBe(0);
      expectProtected(await change(quorum, { spec: { replicas: 2 } }), '/spec/replicas');
      expectProtected(await change(quorum, { metadata: { labels: { quorum: null } } }), 'end its protection');
      expect((await change(quorum, { spec: { minReadySeconds: 5 } })).status).toBe(200);
    });

    test("covers a custom resource's scale, whatever it calls the count", async () => {
      const subresources = { scale: { specReplicasPath: '.spec.size', statusReplicasPath: '.status.size' } };
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      await cluster.create({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: 'widgets.example.com' },
        spec: {
          group: 'example.com',
          names: { kind: 'Widget', plural: 'widgets' },
          scope: 'Namespaced',
          versions: [{ name: 'v1', served: true, storage: true, schema, subresources }],
        },
      });
      const namespace = await enforced();
      const widget = (name, labels) =>
        eventually('the custom kind', () =>
          cluster.create(
            { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name, labels }, spec: { size: 3 } },
            namespace,
          ),
        );
      const [frozen, free] = [await widget('frozen', { frozen: 'true' }), await widget('free')];
      expectProtected(await change(frozen, { spec: { replicas: 0 } }, '/scale'), '/spec/replicas');
      expect((await change(free, { spec: { replicas: 0 } }, '/scale')).status).toBe(200);
      expect([(await read(frozen)).spec.size, (await read(free)).spec.size]).toEqual([3, 0]);
    });

    test('does not take a value in another container for the same value', async () => {
      const securityContext = { runAsNonRoot: true };
      const [app, confined] = [
        { name: 'app', image: IMAGE },
        { name: 'app', image: IMAGE, securityContext },
      ];
      const workload = deployment('confined', { confined: 'true' });
      workload.spec.template.spec.containers = [confined];
      const stored = await cluster.create(workload, await enforced());
      const withPod = (spec) => change(stored, { spec: { template: { spec } } });
      expectProtected(await withPod({ containers: [{ ...confined, name: 'decoy' }, app] }), 'securityContext');
      expect((await withPod({ containers: [{ ...app, name: 'new' }, confined] })).status).toBe(200);
    });

    test("keeps a tenant's Deployment from adopting a ReplicaSet and scaling it away", async () => {
      const namespace = await enforced();
      const orphan = (name, labels) => cluster.create({ ...deployment(name, labels), kind: 'ReplicaSet' }, namespace);
      const adopter = (name, labels) => {
        const workload = deployment(name, labels);
        return cluster.create({ ...workload, spec: { ...workload.spec, replicas: 0 } }, namespace);
      };
      const [frozen, free] = [await orphan('frozen', { frozen: 'true' }), await orphan('free', { app: 'free' })];
      const thief = await adopter('thief', { frozen: 'true' });
      const heir = await adopter('heir', { app: 'free' });
      await eventually('the free one to be scaled', async () => (await read(free)).spec.replicas === 0);
      await eventually('a refused adoption', () => webhook.output().includes('may not be adopted'));

      const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }, controller) => ({
        metadata: { ownerReferences: [{ apiVersion, kind, name, uid, controller }] },
      });
      expect((await change(frozen, ownedBy(thief, false))).status).toBe(200);
      for (const owner of [thief, heir]) expectProtected(await change(frozen, ownedBy(owner, true)), 'adopted');
      expect((await read(frozen)).spec.replicas).toBe(1);

      const asAdmin = { ...MERGE, 'impersonate-user': 'platform-admin', 'impersonate-group': 'system:masters' };
      await cluster.must('PATCH', pathOf(frozen), ownedBy(thief, true), asAdmin);
      await eventually('its owner to scale it', async () => (await read(frozen)).spec.replicas === 0);
    });

    testFrom('1.33')('covers a resize and a debug container, but lets the kubelet finish an eviction', async () => {
      const namespace = await enforced();
      const containers = [{ name: 'app', image: IMAGE, resources: { requests: { cpu: '1' } } }];
      const running = await runningPod(namespace, { labels: KEEP }, { containers, terminationGracePeriodSeconds: 30 });
      const debug = { spec: { ephemeralContainers: [{ name: 'debug', image: IMAGE }] } };
      expectProtected(await change(running, debug, '/ephemeralcontainers'), 'spec');
      await cluster.must('PATCH', `${pathOf(running)}/status`, { status: { phase: 'Pending' } });
      const resize = { spec: { containers: [{ name: 'app', resources: { requests: { cpu: '2' } } }] } };
      expectProtected(await cluster.request('PATCH', `${pathOf(running)}/resize`, resize), 'spec');

      expect((await evict(running)).status).toBe(201);
      await cluster.must('DELETE', `${pathOf(running)}?gracePeriodSeconds=0`);
      expect(await isGone(pathOf(running))).toBe(true);
    });

    test('lets controllers roll out and bind protected objects, and their namespace finish terminating', async () => {
      const namespace = await enforced();
      const workload = await cluster.create(deployment('kept', KEEP), namespace);
      const data = await cluster.create(claim('kept', { storageClassName: 'local' }, { labels: KEEP }), namespace);
      await cluster.create({
        apiVersion: 'v1',
        kind: 'PersistentVolume',
        metadata: { name: 'disk' },
        spec: {
          accessModes: ['ReadWriteOnce'],
          capacity: { storage: '1Gi' },
          hostPath: { path: '/disk' },
          storageClassName: 'local',
        },
      });
      await cluster.create(configMap('kept', { labels: KEEP }), namespace);
      await eventually('the rollout', async () => (await read(workload)).status.updatedReplicas === 1);
      await eventually('the binding', async () => (await read(data)).status.phase === 'Bound');
      expectProtected(await change(workload, { spec: { replicas: 2 } }, '/scale'), '/spec/replicas');

      await cluster.must('DELETE', `/api/v1/namespaces/${namespace}`, undefined, ADMIN);
      await eventually('the namespace to go', () => isGone(`/api/v1/namespaces/${namespace}`), 120);
    });

    test('keeps a protected namespace, and its opt-in label', async () => {
      const [kept, free] = [await enforced(undefined, KEEP), await enforced()];
      const label = (name, labels) => cluster.request('PATCH', `/api/v1/namespaces/${name}`, { metadata: { labels } });
      expectProtected(await cluster.request('DELETE', `/api/v1/namespaces/${kept}`), 'deleted');
      for (const labels of [{ 'patchbay.k8s/mode': null }, { 'patchbay.k8s/mode': 'audit' }, null]) {
        expectProtected(await label(kept, labels), 'patchbay.k8s/mode');
      }
      expect((await label(kept, { team: 'shop' })).status).toBe(200);
      expect((await label(free, { 'patchbay.k8s/mode': null })).status).toBe(200);
    });
  });

  describe('require, with no operations', () => {
    const expectDenied = ({ body }) => expect(body.message).toMatch(/step require-\d: not here$/);

    test('cannot be undone by an update, and leaves an older object editable', async () => {
      expectDenied(await cluster.dryRun(service('new', 'NodePort'), 'required'));
      const stored = await cluster.create(service('new', 'ClusterIP'), 'required');
      expectDenied(await change(stored, { spec: { type: 'NodePort' } }));
      for (const editable of [stored, oldNodePort])
        expect((await change(editable, { spec: { selector: { app: 'web' } } })).status).toBe(200);
    });

    test('cannot be undone by a scale', async () => {
      const stored = await cluster.create(deployment('web'), 'required');
      expectDenied(await change(stored, { spec: { replicas: 3 } }, '/scale'));
      expect((await change(stored, { spec: { replicas: 0 } }, '/scale')).status).toBe(200);
    });

    test('lets a claim be bound', async () => {
      const spec = { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, storageClassName: 'required' };
      await cluster.create({
        apiVersion: 'v1',
        kind: 'PersistentVolume',
        metadata: { name: 'required' },
        spec: { ...spec, hostPath: { path: '/disk' } },
      });
      const data = await cluster.create(claim('data', { storageClassName: 'required' }), 'required');
      await eventually('the binding', async () => (await read(data)).status.phase === 'Bound');
    });
  });

  describe('disruption-budget', () => {
    const budgetFor = async (namespace, app, spec) => {
      const selector = { matchLabels: { app } };
      const budget = {
        apiVersion: 'policy/v1',
        kind: 'PodDisruptionBudget',
        metadata: { name: app },
        spec: { ...spec, selector },
      };
      const { body, warnings } = await cluster.request('POST', collectionPath(budget, namespace), budget);
      await eventually(`the status of ${app}`, async () => (await read(body)).status.observedGeneration === 1);
      return { spec: body.spec, warnings };
    };

    test('lets an unready pod be evicted, unless its budget says IfHealthyBudget', async () => {
      const namespace = await enforced();
      const pods = [];
      for (const [name, app, ready] of [
        ['crashing', 'web', false],
        ['serving', 'web', true],
        ['syncing', 'db', false],
      ]) {
        pods.push(await runningPod(namespace, { name, labels: { app } }, { ready }));
      }
      await budgetFor(namespace, 'web', { minAvailable: 2 });
      await budgetFor(namespace, 'db', { minAvailable: 2, unhealthyPodEvictionPolicy: 'IfHealthyBudget' });
      const statuses = [];
      for (const running of pods) statuses.push((await evict(running)).status);
      expect(statuses).toEqual([201, 429, 429]);
    });

    test('keeps its policy through kubectl replace, unless the manifest names another', async () => {
      const namespace = await enforced();
      const write = async (verb, spec) => {
        const budget = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'web' }, spec };
        const file = cluster.folder.write('budget.yaml', budget);
        return JSON.parse((await cluster.kubectl([verb, '-n', namespace, '-f', file, '-o=json'])).stdout);
      };
      const spec = { maxUnavailable: 1 };
      await write('create', spec);
      expect(await write('replace', spec)).toMatchObject({
        metadata: { generation: 1 },
        spec: { unhealthyPodEvictionPolicy: 'AlwaysAllow' },
      });
      const strict = { ...spec, unhealthyPodEvictionPolicy: 'IfHealthyBudget' };
      expect((await write('replace', strict)).spec).toEqual(strict);
    });

    test('warns of exactly the budgets under which the controller allows no eviction', async () => {
      const namespace = await enforced();
      const budgets = [
        ...caseObjects(40).map(({ spec }) => spec),
        { minAvailable: '100%' },
        { maxUnavailable: '0%' },
        { maxUnavailable: '1%' },
      ];
      const results = await Promise.all(
        budgets.map(async (written, index) => {
          const app = `app-${index}`;
          const workload = deployment(app);
          await cluster.create({ ...workload, spec: { ...workload.spec, replicas: 2 } }, namespace);
          const pods = await eventually(`the pods of ${app}`, async () => {
            const { items } = await cluster.must(
              'GET',
              `/api/v1/namespaces/${namespace}/pods?labelSelector=app=${app}`,
            );
            return items.length === 2 && items;
          });
          for (const { metadata } of pods) {
            const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
            await cluster.must('PATCH', `/api/v1/namespaces/${namespace}/pods/${metadata.name}/status`, { status });
          }
          const { spec, warnings } = await budgetFor(namespace, app, written);
          expect(spec).toEqual({ ...written, selector: spec.selector, unhealthyPodEvictionPolicy: 'AlwaysAllow' });
          const status = await eventually(`the count of ${app}`, async () => {
            const { status } = await cluster.must(
              'GET',
              `/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets/${app}`,
            );
            return status.currentHealthy === 2 && status;
          });
          return { warned: warnings.length > 0, blocks: status.disruptionsAllowed === 0 };
        }),
      );
      expect(results).toEqual(
        [false, true, false, true, true, true, false].map((blocks) => ({ warned: blocks, blocks })),
      );
    });
  });

  test('kubectl drain waits for a held pod, and finishes when the hold ends', async () => {
    const namespace = await enforced();
    await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'worker' } });
    const onWorker = (name, until) =>
      runningPod(namespace, { name, annotations: { [HOLD]: until } }, { nodeName: 'worker' });
    const held = await onWorker('held', inMinutes(70));
    const others = [await onWorker('ended', inMinutes(-1)), await onWorker('malformed', 'tomorrow')];

    const drain = cluster.kubectl(['drain', 'worker', '--force', '--timeout=120s']);
    for (const other of others) await eventually(`${other.metadata.name} to go`, () => isGone(pathOf(other)));
    await eventually('a refused eviction', () => webhook.output().includes('is held until'));
    expect(await isGone(pathOf(held))).toBe(false);
    const end = new Date(Date.now() + 2000);
    await change(held, { metadata: { annotations: { [HOLD]: end.toISOString() } } });

    const { status, stdout, stderr } = await drain;
    expect(stderr).toMatch(/will retry after 5s.*pod "held" is held until/);
    expect([status, stdout]).toEqual([0, expect.stringContaining('node/worker drained')]);
    expect(await isGone(pathOf(held))).toBe(true);
  });

  test('a long hold lasts for maxDuration from when it was written', async () => {
    const stored = await runningPod(await enforced(), {});
    const annotate = ['annotate', '-n', stored.metadata.namespace, 'pod/app', `${HOLD}=${inMinutes(600)}`];
    expect((await cluster.kubectl(annotate)).status).toBe(0);
    const { time } = (await read(stored)).metadata.managedFields.find(({ manager }) => manager === 'kubectl-annotate');
    const end = new Date(Date.parse(time) + 3_600_000).toISOString().replace('.000', '');
    expect(await evict(stored)).toMatchObject({ status: 429, body: { message: expect.stringContaining(end) } });
  });

  test("a waiting claim gets its namespace's class when the cluster gains a default", async () => {
    await cluster.create(storageClass('standard', { isDefault: true }));
    expect(await eventually('a class', async () => (await read(waitingClaim)).spec.storageClassName)).toBe('fast');
  });

  test('with the webhook down, pods can be evicted, finalizers can go, and a namespace can finish terminating', async () => {
    const [namespace, leaving] = [await enforced(), await enforced()];
    const held = await runningPod(namespace, { annotations: { [HOLD]: inMinutes(30) } });
    const kept = await cluster.create(configMap('kept', { labels: KEEP, finalizers: ['example.com/hold'] }), namespace);
    await cluster.create(configMap('kept', { labels: KEEP }), leaving);
    // The controller waits five seconds before it begins.
    await cluster.must('DELETE', `/api/v1/namespaces/${leaving}`, undefined, ADMIN);
    await webhook.stop();

    expect((await evict(held)).status).toBe(201);
    expect((await change(kept, { metadata: { finalizers: null } })).status).toBe(200);
    expect((await cluster.request('DELETE', pathOf(kept))).body.message).toMatch(/failed calling/);
    await eventually('the namespace to go', () => isGone(`/api/v1/namespaces/${leaving}`), 120);
  });
});
