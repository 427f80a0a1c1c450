// Feedback on apply, held against what real controllers then get from a real API server.
import { writeFileSync } from 'node:fs';
import { AUDIT, collectionPath, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { CORPUS, createServiceAccounts, manifestFiles, objectsIn, podOf } from '../support/corpus.ts';
import { pathOf, storageClass } from '../support/objects.ts';
import { PLATFORM_STEPS } from '../support/platform-steps.ts';
import { eventually, scratchFolder } from '../support/processes.ts';
import { configDocument, pod } from '../support/requests.ts';
import { sample } from '../support/service.ts';
import { installWebhook } from '../support/webhook.ts';
import {
  customWorkloads,
  definitionFor,
  ephemeralVolume,
  kubernetesWorkloads,
  specWith,
  TRAINER,
} from '../support/workloads.ts';

const STEPS = [
  {
    mutator: 'require',
    name: 'limits',
    match: { objectSelector: { matchLabels: { app: 'limited' } } },
    options: {
      that: '${{ (object.spec.containers + object.spec.?initContainers.orValue([])).all(c, c.resources.?limits[?"ephemeral-storage"].hasValue()) }}',
      message: 'limit the disk',
    },
  },
  // `node-selector` would narrow the DaemonSets to no node, and needs the webhook for them.
  ...PLATFORM_STEPS.filter(({ mutator }) => mutator !== 'storage-class' && mutator !== 'node-selector'),
  { mutator: 'storage-class', options: { allowed: ['fast'] } },
  { mutator: 'images', name: 'registries', options: { allowed: ['cache.example.com', 'good.example', 'ghcr.io'] } },
];

/** Its one template is at a position of a list. */
const LEADER = { apiResource: 'leaders.example.com', kind: 'Leader', templates: ['/spec/roles/0/template'] };
const leaderOf = (name, spec) => ({
  apiVersion: 'example.com/v1',
  kind: 'Leader',
  metadata: { name },
  spec: { roles: [{ replicas: 1, template: { spec } }] },
});

const [GOOD, BAD] = [specWith('good.example/app'), specWith('bad.example/app')];
const KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job'];
const everyKind = (name, spec) =>
  Object.values({ ...kubernetesWorkloads(name, spec), ...customWorkloads(name, spec), Leader: leaderOf(name, spec) });
const deploymentOf = (name, spec) => kubernetesWorkloads(name, spec).Deployment;

function withClaim(storageClassName) {
  const { StatefulSet } = kubernetesWorkloads('db', GOOD);
  const { spec } = ephemeralVolume('data', storageClassName).ephemeral.volumeClaimTemplate;
  return {
    ...StatefulSet,
    spec: { ...StatefulSet.spec, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] },
  };
}

const limitRange = (values) => ({
  apiVersion: 'v1',
  kind: 'LimitRange',
  metadata: { name: 'defaults' },
  spec: { limits: [{ type: 'Container', default: values }] },
});
const scratching = (name) => deploymentOf('web', { ...GOOD, volumes: [ephemeralVolume('scratch', name)] });
const scratchingPod = (name) => pod(scratching(name).spec.template.spec);

/** `denier` is the step that must deny. The cluster's default class is one that no step allows. */
const OWN_CASES = [
  ...KINDS.map((kind) => ({ object: kubernetesWorkloads('good', GOOD)[kind], denier: null })),
  ...KINDS.map((kind) => ({ object: kubernetesWorkloads('bad', BAD)[kind], denier: 'registries' })),
  { object: deploymentOf('host', { ...GOOD, hostNetwork: true }), denier: null },
  { object: withClaim('fast'), denier: null },
  { object: withClaim('gold'), denier: 'storage-class' },
  { object: withClaim(undefined), denier: 'storage-class' },
  { object: scratching('fast'), denier: null },
  { object: scratching('gold'), denier: 'storage-class' },
  { object: scratchingPod('fast'), denier: null },
  { object: scratchingPod('gold'), denier: 'storage-class' },
  { object: deploymentOf('limited', GOOD), denier: 'limits' },
  { object: deploymentOf('limited', GOOD), beside: limitRange({ 'ephemeral-storage': '1Gi' }), denier: null },
  { object: deploymentOf('web', GOOD), beside: limitRange({ memory: '9Gi' }), denier: 'resources' },
];

/** With one pod each, which for a DaemonSet takes the one node. */
function corpusCases() {
  const objects = CORPUS ? manifestFiles(CORPUS).flatMap(objectsIn) : [];
  return objects
    .filter((object) => KINDS.includes(object.kind) && podOf(object))
    .map(({ metadata: { name }, spec, apiVersion, kind }) => {
      const anyNode = { ...spec.template.spec, nodeSelector: undefined, affinity: undefined };
      const one =
        kind === 'DaemonSet'
          ? { template: { ...spec.template, spec: anyNode } }
          : kind === 'Job'
            ? {}
            : { replicas: 1 };
      return { object: { apiVersion, kind, metadata: { name }, spec: { ...spec, ...one } } };
    });
}

const deniersIn = (texts) => [
  ...new Set(
    texts.flatMap((text) => [...text.matchAll(/(?:denied|request|;):? step ([\w-]+)/g)].map(([, step]) => step)),
  ),
];
const ours = (warnings) => warnings.filter((warning) => warning.startsWith('patchbay'));

describeWithControllers('feedback on apply', () => {
  const folder = scratchFolder();
  const configWith = (feedback) => configDocument(STEPS, { workloads: { feedback, kinds: [TRAINER, LEADER] } });
  let cluster, webhook, manager;
  /** What the first test has applied, and the steps that then really denied. */
  const outcomes = [];

  const apply = (object, namespace) => cluster.request('POST', collectionPath(object, namespace), object);
  const listed = async (resource) => (await cluster.must('GET', `/api/v1/${resource}`)).items;
  /** It is counted before it is answered. */
  async function calls() {
    const counts = (await webhook.metrics()).matchAll(/^patchbay_feedback_total\S+ (\d+)/gm);
    return [...counts].reduce((total, [, count]) => total + Number(count), 0);
  }

  beforeAll(async () => {
    cluster = await startControlPlane();
    await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'node' } });
    await cluster.must('PATCH', '/api/v1/nodes/node', { spec: { taints: null } });
    await cluster.create(storageClass('standard', { isDefault: true }));
    for (const object of [...Object.values(customWorkloads('any', GOOD)), leaderOf('any', GOOD)])
      await cluster.create(definitionFor(object));
    webhook = await installWebhook(cluster, folder.write('patchbay.yaml', configWith('warn')));
    const controllers = [...KINDS.map((kind) => kind.toLowerCase()), 'ephemeral-volume'];
    manager = startControllers(cluster, controllers, ['--kube-api-qps=500', '--kube-api-burst=500']);
  });
  afterAll(async () => {
    await Promise.all([manager?.stop(), webhook?.stop()]);
    await cluster?.stop();
    folder.remove();
  });

  /** By namespace: the pod that was admitted with its claims, or the events that tell why there is none. */
  async function whatHappened(applied) {
    const [pods, claims, events] = [
      await listed('pods'),
      await listed('persistentvolumeclaims'),
      await listed('events'),
    ];
    const results = applied.map(({ namespace }) => {
      const isHere = ({ metadata }) => metadata.namespace === namespace;
      const pod = pods.find(isHere);
      const awaitsClaim = pod?.spec.volumes?.some(({ ephemeral }) => ephemeral) && !claims.some(isHere);
      if (pod && !awaitsClaim) return { pod, failures: [] };
      const failures = events.filter((event) => isHere(event) && /^Failed(Create|Binding)$/.test(event.reason));
      // The API server's cache of ServiceAccounts may lag, and the controller then tries again.
      const lasting = failures
        .map(({ message }) => message)
        .filter((text) => !/service ?account .*not found/.test(text));
      return lasting.length > 0 && { pod, failures: lasting };
    });
    return results.every(Boolean) && results;
  }

  test('foretells what happens to the pods, and is not called for what controllers create', async () => {
    const applied = [];
    for (const { object, beside, denier } of [...OWN_CASES, ...corpusCases()]) {
      const namespace = await cluster.namespace({ labels: ENFORCE });
      await createServiceAccounts(cluster, [{ object: podOf(object) }], namespace);
      if (beside) await cluster.create(beside, namespace);
      // LimitRanger has a cache too. This pod has no claim, so it causes no call.
      const hasDefaults = async () => (await cluster.dryRun(podOf(deploymentOf('a', GOOD)), namespace)).text;
      if (beside) await eventually('the LimitRange', async () => /limit-ranger|9Gi/.test(await hasDefaults()));
      const { status, warnings } = await apply(object, namespace);
      if (status === 201) applied.push({ object, namespace, denier, warnings: ours(warnings) });
      else expect({ denier, isInvalid: status !== 403 }).toEqual({ denier: undefined, isInvalid: true });
    }
    const results = await eventually('a pod or a failure of each workload', () => whatHappened(applied), 120);

    for (const [index, { object, namespace, denier, warnings }] of applied.entries()) {
      const { pod, failures } = results[index];
      const real = deniersIn(failures);
      if (denier !== undefined) expect({ object, real }).toEqual({ object, real: denier ? [denier] : [] });
      // The API server has refused the pod for reasons of its own, such as a PriorityClass that is missing.
      if (!pod && real.length === 0) continue;
      const title = `${namespace} ${object.kind}/${object.metadata.name}`;
      const foretold = deniersIn(warnings.filter((warning) => warning.includes(' would be denied: ')));
      // A denial by /mutate keeps a real pod from /validate, and a denied claim keeps its StatefulSet from making one.
      expect({ title, foretold }).toEqual({ title, foretold: real.length > 0 ? expect.arrayContaining(real) : [] });
      expect(warnings.filter((warning) => warning.includes(' may be denied'))).toEqual([]);
      if (pod) {
        const skips = warnings.some((warning) => warning.startsWith('patchbay: step sidecar would skip its pods: '));
        const hasSidecar = pod.spec.initContainers?.some(({ image }) => image.includes('platform/sidecar'));
        expect({ title, skips }).toEqual({ title, skips: !hasSidecar });
      }
      if (object.metadata.name === 'good') expect(warnings).toEqual([]);
      outcomes.push({ object, namespace, title, isDenied: real.length > 0 });
    }
    expect(outcomes.length).toBeGreaterThanOrEqual(OWN_CASES.length + (CORPUS ? 100 : 0));
    expect(await calls()).toBe(applied.length);
    await manager.stop();
  }, 300_000);

  test('reaches every kind on creation and on a change of its template, but not on scaling or other updates', async () => {
    const namespace = await cluster.namespace({ labels: ENFORCE });
    const DENIED = [expect.stringMatching(/^patchbay: its pods would be denied: step registries: image "bad.example/)];
    const rewrite = async (stored, edit) => {
      const changed = JSON.parse(edit(JSON.stringify(stored)));
      const { status, warnings } = await cluster.request('PUT', `${pathOf(stored)}?dryRun=All`, changed);
      return { kind: stored.kind, status, warnings: ours(warnings) };
    };
    const before = await calls();
    let expected = 0;
    for (const object of everyKind('web', BAD)) {
      const { kind } = object;
      // A second replica spec, since the API server walks a map in any order.
      if (kind === 'PyTorchJob') object.spec.pytorchReplicaSpecs.Master = { template: { spec: GOOD } };
      const { body: stored, warnings } = await apply(object, namespace);
      const heard = kind === 'PyTorchJob' ? [expect.stringContaining('Worker.template would be denied')] : DENIED;
      expect({ kind, warnings: ours(warnings) }).toEqual({ kind, warnings: heard });
      expected++;

      const scaled = (text) =>
        text
          .replace('"replicas":1', '"replicas":2')
          .replace('"metadata":{', '"metadata":{"finalizers":["example.com/a"],');
      for (let round = 0; round < (kind === 'PyTorchJob' ? 8 : 1); round++)
        expect(await rewrite(stored, scaled)).toEqual({ kind, status: 200, warnings: [] });
      if (stored.apiVersion === 'apps/v1' && kind !== 'DaemonSet')
        await cluster.must('PATCH', `${pathOf(stored)}/scale`, { spec: { replicas: 0 } });
      expect({ kind, calls: await calls() }).toEqual({ kind, calls: before + expected });

      // A Job's template cannot change.
      if (kind === 'Job') continue;
      const current = await cluster.must('GET', pathOf(stored));
      const renewed = await rewrite(current, (text) => text.replace('bad.example/app', 'bad.example/app:2'));
      expect(renewed).toEqual({ kind, status: 200, warnings: heard });
      expected++;
    }
    expect(await calls()).toBe(before + expected);
  });

  test('with deny, refuses the bad workloads only, and only where the namespace is enforcing', async () => {
    const [audited, unlabelled] = [await cluster.namespace({ labels: AUDIT }), await cluster.namespace()];
    const bad = deploymentOf('bad', BAD);
    writeFileSync(webhook.configFile, JSON.stringify(configWith('deny')));
    await eventually(
      'the new config',
      async () => (await cluster.dryRun({ ...bad, metadata: { name: 'again' } }, outcomes[0].namespace)).status === 403,
    );
    const series = 'patchbay_admissions_total{route="/validate",result="denied"}';
    const denials = await sample(webhook, series);

    for (const { object, namespace, title, isDenied } of outcomes) {
      const { status } = await cluster.dryRun({ ...object, metadata: { name: 'again' } }, namespace);
      expect({ title, status }).toEqual({ title, status: isDenied ? 403 : 201 });
    }
    expect(await cluster.dryRun(bad, audited)).toMatchObject({
      status: 201,
      warnings: [
        expect.stringMatching(/^patchbay audit: its pods would be denied if the namespace were enforced: step/),
      ],
    });
    expect(await cluster.dryRun(deploymentOf('good', GOOD), audited)).toMatchObject({ status: 201, warnings: [] });
    expect(await cluster.dryRun(bad, unlabelled)).toMatchObject({ status: 201, warnings: [] });
    expect(await sample(webhook, series)).toBe(denials);
  });

  test('with deny, a StatefulSet whose claim template can never be mended can still be updated', async () => {
    const { namespace } = outcomes.find(({ object, isDenied }) => isDenied && object.spec.volumeClaimTemplates);
    const change = { spec: { template: { spec: specWith('good.example/app:2') } } };
    expect(
      await cluster.request('PATCH', `/apis/apps/v1/namespaces/${namespace}/statefulsets/db`, change),
    ).toMatchObject({
      status: 200,
      warnings: [expect.stringContaining('may be denied, depending on whether a new replica needs one')],
    });
  });

  test('blocks no workload while Patchbay is down', async () => {
    const namespace = await cluster.namespace({ labels: ENFORCE });
    await webhook.stop();
    for (const object of everyKind('web', BAD)) expect((await apply(object, namespace)).status).toBe(201);
    expect((await cluster.dryRun(podOf(deploymentOf('web', GOOD)), namespace)).text).toContain(
      'failed calling webhook',
    );
  });
});
