// The day after a config has changed. Real controllers make the pods, and the printed commands are run in a shell.
// The tests follow one cluster through time, so they depend on their order.
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ApiClient } from '../../src/cluster/client.ts';
import { findKubeConfig } from '../../src/cluster/kubeconfig.ts';
import { scanCluster } from '../../src/scan/cluster.ts';
import { differingPaths } from '../../src/kube/model/stored-form.ts';
import { ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { proseOf } from '../support/markdown.ts';
import { withLaterWebhook } from '../support/other-webhook.ts';
import { binary, eventually, patchbay, run, scratchFolder } from '../support/processes.ts';
import { configDocument, configOf, IMAGE, pod } from '../support/requests.ts';
import { withoutRevision } from '../support/revision.ts';
import { installWebhook } from '../support/webhook.ts';

const selecting = (label) => ({ objectSelector: { matchLabels: { [label]: 'yes' } } });

/** Each argument changes one thing. */
function stepsWith({ image = 'agent:1', memory = '256Mi', tier = true, mirror = 'old', seconds = 60, ...agent } = {}) {
  return [
    {
      name: 'agent',
      mutator: 'sidecar',
      match: selecting('logs'),
      options: {
        containers: [
          { name: 'agent', image: `example.com/${image}`, env: [{ name: 'LEVEL', value: 'info' }], ...agent },
        ],
        // An entry that has no key of its own, with its fields in another order than the API server's.
        envFrom: [{ configMapRef: { optional: true, name: 'logs' }, prefix: 'LOGS_' }],
        appendEnv: [{ name: 'JAVA_TOOL_OPTIONS', value: '-javaagent:/agent.jar' }],
      },
    },
    { mutator: 'resources', options: { limits: { memory } } },
    ...(tier
      ? [{ name: 'tier', mutator: 'labels', match: selecting('tiered'), options: { labels: { tier: 'a' } } }]
      : []),
    { mutator: 'images', options: { rewrite: [{ from: 'quay.io', to: `${mirror}.example.com` }] } },
    { mutator: 'tolerations', match: selecting('hasty'), options: { notReadySeconds: seconds } },
  ];
}

const OLD = stepsWith();
const NEW = stepsWith({ image: 'agent:2', memory: '512Mi', tier: false, mirror: 'new', seconds: 30 });

const app = (fields) => ({ name: 'app', image: IMAGE, ...fields });
const SIZED = app({ resources: { limits: { memory: '256Mi' } } });
const LOGS = { logs: 'yes' };

function workload(kind, name, { labels, podSpec, ...spec } = {}) {
  const template = { metadata: { labels: { app: name, ...labels } }, spec: { containers: [app()], ...podSpec } };
  if (kind === 'Job') return { apiVersion: 'batch/v1', kind, metadata: { name }, spec: { template } };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, template, ...spec },
  };
}

const ON_DELETE = { updateStrategy: { type: 'OnDelete' } };
const OBJECTS = [
  workload('Deployment', 'web', { labels: LOGS, replicas: 2 }),
  workload('Deployment', 'paused', { labels: LOGS }),
  workload('StatefulSet', 'db', { labels: LOGS }),
  workload('StatefulSet', 'manual', { labels: LOGS, replicas: 2, ...ON_DELETE }),
  workload('DaemonSet', 'daemon', { podSpec: { tolerations: [{ operator: 'Exists' }] } }),
  workload('DaemonSet', 'manual-daemon', { podSpec: { tolerations: [{ operator: 'Exists' }] }, ...ON_DELETE }),
  workload('ReplicaSet', 'plain', { labels: LOGS }),
  workload('Job', 'migrate', { labels: LOGS, podSpec: { restartPolicy: 'Never' } }),
  pod({ containers: [app()] }, { name: 'bare', labels: LOGS }),
  // These have written the very values that the old config would have given them.
  workload('Deployment', 'own', {
    labels: { ...LOGS, tier: 'a' },
    podSpec: {
      containers: [
        SIZED,
        { ...SIZED, name: 'agent', image: 'example.com/agent:1' },
        { ...SIZED, name: 'b', image: 'old.example.com/b' },
      ],
    },
  }),
  workload('StatefulSet', 'moved-on', { podSpec: { containers: [SIZED] }, ...ON_DELETE }),
  workload('Deployment', 'tiered', { labels: { tiered: 'yes' }, podSpec: { containers: [SIZED] } }),
  workload('Deployment', 'mirrored', { podSpec: { containers: [{ ...SIZED, image: 'quay.io/a/b:1' }] } }),
  workload('Deployment', 'hasty', {
    labels: { hasty: 'yes' },
    podSpec: { containers: [SIZED], tolerations: [{ key: 'own', operator: 'Exists' }] },
  }),
];
const PODS = OBJECTS.length + 2;
const WITH_AGENT = ['bare', 'db', 'manual', 'migrate', 'paused', 'plain', 'web'];
const UNSIZED = [...WITH_AGENT, 'daemon', 'manual-daemon'].sort();

/** A mesh's injector, an identity webhook and a tracing agent in one. It also overwrites values of ours. */
function otherInjector({ metadata, spec }) {
  if (metadata.namespace !== 'beside') return;
  Object.assign(metadata, {
    labels: { ...metadata.labels, mesh: 'on' },
    annotations: { ...metadata.annotations, mesh: '1' },
  });
  for (const container of [...(spec.initContainers ?? []), ...spec.containers]) {
    (container.env ??= []).unshift({ name: 'ROLE_ARN', value: 'role' });
    (container.volumeMounts ??= []).push({ name: 'mesh', mountPath: '/mesh' });
    const options = container.env.find(({ name }) => name === 'JAVA_TOOL_OPTIONS');
    if (options) options.value += ' -javaagent:/tracer.jar';
    container.image += `@sha256:${'a'.repeat(64)}`;
  }
  (spec.initContainers ??= []).unshift({ name: 'proxy', image: 'quay.io/mesh/proxy:1', restartPolicy: 'Always' });
  spec.volumes.unshift({ name: 'mesh', emptyDir: {} });
  spec.tolerations.push({ key: 'mesh', operator: 'Exists' });
}

describeWithControllers('scan, after a config has changed', () => {
  const auditFolder = scratchFolder();
  const auditLog = join(auditFolder.path, 'audit.log');
  let cluster, controllers, webhook, scanner, stopOtherInjector;

  const podsIn = async (namespace) => (await cluster.must('GET', `/api/v1/namespaces/${namespace}/pods`)).items;
  const namesOf = (entries) => entries.map(({ name }) => name).sort();

  /** What a kubelet would report, so that rollouts go on. */
  async function markReady(namespace) {
    const pods = await podsIn(namespace);
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    for (const { metadata } of pods.filter((one) => one.status.phase === 'Pending'))
      await cluster.request('PATCH', `/api/v1/namespaces/${namespace}/pods/${metadata.name}/status`, { status });
    return pods;
  }

  const settled = (namespace, count, isRight = () => true) =>
    eventually(`${count} ready pods in ${namespace}`, async () => {
      const pods = await markReady(namespace);
      return pods.length === count && pods.every((one) => one.status.phase === 'Running' && isRight(one));
    });

  async function scan(steps, namespace, { baseline, kubeconfig = scanner, top, ...settings } = {}) {
    const client = new ApiClient(await findKubeConfig({ kubeconfig }));
    const kubectl = `kubectl --kubeconfig ${cluster.kubeconfig} --cache-dir ${cluster.folder.path}/cache`;
    const given = { namespace, outdated: true, baseline: baseline && (await configOf(baseline)), kubectl, ...settings };
    return scanCluster(client, await configOf(steps, top), { ...given, onProgress() {} }).finally(() => client.close());
  }

  const shell = (command) =>
    run('sh', ['-c', command], { env: { PATH: dirname(binary('kubectl')) + delimiter + process.env.PATH } });

  async function accountWith(name, resources) {
    const apiVersion = 'rbac.authorization.k8s.io/v1';
    const metadata = { name };
    await cluster.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata }, 'default');
    await cluster.create({
      apiVersion,
      kind: 'ClusterRole',
      metadata,
      rules: [{ apiGroups: ['*'], resources, verbs: ['*'] }],
    });
    const subjects = [{ kind: 'ServiceAccount', name, namespace: 'default' }];
    await cluster.create({
      apiVersion,
      kind: 'ClusterRoleBinding',
      metadata,
      roleRef: { kind: 'ClusterRole', name },
      subjects,
    });
    const { status } = await cluster.must('POST', `/api/v1/namespaces/default/serviceaccounts/${name}/token`, {
      spec: {},
    });
    await eventually('the role', () =>
      cluster.must('GET', '/api/v1/pods', undefined, { authorization: `Bearer ${status.token}` }),
    );
    return cluster.kubeconfigFor(status.token);
  }

  async function populate(namespace) {
    await cluster.namespace({ name: namespace, labels: ENFORCE });
    for (const object of OBJECTS) await cluster.create(object, namespace);
    await settled(namespace, PODS);
    const apps = `/apis/apps/v1/namespaces/${namespace}`;
    await cluster.must('PATCH', `${apps}/deployments/paused`, { spec: { paused: true } });
    const changed = app({ image: 'quay.io/a/b:2', resources: { limits: { memory: '1Gi' } } });
    await cluster.must('PATCH', `${apps}/statefulsets/moved-on`, {
      spec: { template: { spec: { containers: [changed] } } },
    });
  }

  async function defineKind(group, kind, plural) {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const versions = [{ name: 'v1alpha1', served: true, storage: true, schema }];
    await cluster.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}`, annotations: {} },
      spec: { group, scope: 'Namespaced', names: { plural, kind }, versions },
    });
    await eventually('discovery', () => cluster.must('GET', `/apis/${group}/v1alpha1`));
  }

  const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => [
    { apiVersion, kind, name, uid, controller: true },
  ];
  const budget = (name, spec) => ({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, ...spec },
  });

  beforeAll(async () => {
    const rules = [{ level: 'Metadata', users: ['system:serviceaccount:default:scanner'] }];
    const policy = auditFolder.write('policy.json', { apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules });
    cluster = await startControlPlane([`--audit-policy-file=${policy}`, `--audit-log-path=${auditLog}`]);
    controllers = startControllers(cluster, [
      'deployment',
      'replicaset',
      'statefulset',
      'daemonset',
      'job',
      'disruption',
    ]);
    await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'node-1' } });
    [webhook, scanner] = await Promise.all([installWebhook(cluster, OLD), accountWith('scanner', ['*'])]);
    await Promise.all([
      defineKind('argoproj.io', 'Rollout', 'rollouts'),
      defineKind('example.com', 'Trainer', 'trainers'),
    ]);
    await populate('alone');
  });

  afterAll(async () => {
    await stopOtherInjector?.();
    await Promise.all([webhook?.stop(), controllers?.stop()]);
    await cluster?.stop();
    auditFolder.remove();
  });

  test('with no other webhook, what a sidecar no longer has is known to be ours', async () => {
    const { outdated } = await scan(stepsWith({ env: [] }), 'alone');
    expect(namesOf(outdated)).toEqual(WITH_AGENT);
    expect(outdated[0].steps).toEqual([
      { name: 'agent', outcome: 'changed', reason: 'remove /spec/initContainers/agent/env/LEVEL' },
    ]);
  });

  test('a step that only has a new name leaves nothing outdated', async () => {
    const renamed = OLD.map((step) => (step.name === 'agent' ? { ...step, name: 'logs' } : step));
    expect((await scan(renamed, 'alone')).outdated).toEqual([]);
  });

  describe.each(['alone', 'beside'])('in the namespace %s', (namespace) => {
    beforeAll(async () => {
      if (namespace === 'alone') return;
      await new Promise((started, failed) => {
        const body = () => new Promise((resolve) => started((stopOtherInjector = () => (resolve(), stopped))));
        const stopped = withLaterWebhook(cluster, otherInjector, body).catch(failed);
      });
      await populate(namespace);
    });

    test('nothing is outdated after a fresh rollout', async () => {
      const report = await scan(OLD, namespace, { baseline: OLD });
      expect(report).toMatchObject({
        outdated: [],
        unsure: [],
        missed: [],
        differences: [],
        unread: [],
        namespaces: [{ pods: PODS }],
      });
    });

    const changing = (name, change) => OLD.map((step) => (step.name === name ? { ...step, ...change } : step));
    const large = {
      name: 'large',
      mutator: 'resources',
      match: selecting('logs'),
      options: { limits: { memory: '1Gi' } },
    };
    test.each([
      // The agent that `own` brings is the old config's. The new step skips that pod, which loses the step's variables.
      ["a sidecar's image", stepsWith({ image: 'agent:2' }), 'agent', [...WITH_AGENT, 'own'].sort()],
      ["a sidecar's variable", stepsWith({ env: [{ name: 'LEVEL', value: 'debug' }] }), 'agent', WITH_AGENT],
      ["a sidecar's new argument", stepsWith({ args: ['--quiet'] }), 'agent', WITH_AGENT],
      ['a default', stepsWith({ memory: '512Mi' }), 'resources', UNSIZED],
      ['a default in another spelling', stepsWith({ memory: '268435456' }), '', []],
      ['a default that a new step takes over', [large, ...OLD], 'resources', WITH_AGENT],
      ['a mirror', stepsWith({ mirror: 'new' }), 'images', ['mirrored']],
      ["a toleration beside the user's", stepsWith({ seconds: 30 }), 'tolerations', ['hasty']],
      ['a step that is removed', stepsWith({ tier: false }), 'tier', ['tiered']],
      ['a step that is only audited', changing('tier', { mode: 'audit' }), 'tier', ['tiered']],
      ['a step that no longer matches', changing('tier', { match: selecting('other') }), 'tier', ['tiered']],
    ])('exactly the affected workloads are found after a change of %s', async (_what, steps, step, expected) => {
      const { outdated, unsure } = await scan(steps, namespace);
      if (namespace === 'alone') expect(unsure).toEqual([]);
      expect(namesOf(outdated)).toEqual(expected);
      expect(outdated.map((entry) => namesOf(entry.steps))).toEqual(expected.map(() => [step]));
    });
  });

  test("beside another webhook, a sidecar's surplus is found, and named with a baseline", async () => {
    const steps = stepsWith({ env: [] });
    expect(namesOf((await scan(steps, 'beside')).outdated)).toEqual(WITH_AGENT);
    const { outdated } = await scan(steps, 'beside', { baseline: OLD });
    expect(namesOf(outdated)).toEqual(WITH_AGENT);
    expect(outdated[0].steps[0].reason).toContain('remove /spec/initContainers/agent/env/LEVEL');
  });

  test("a LimitRange's default, and an edit to a running pod, are not ours", async () => {
    const namespace = await cluster.namespace({ labels: ENFORCE });
    const spec = { limits: [{ type: 'Container', defaultRequest: { memory: '1Gi' } }] };
    await cluster.create({ apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'range' }, spec }, namespace);
    const sent = pod({ containers: [app()] }, { labels: LOGS });
    await eventually('the LimitRange', async () => (await cluster.dryRun(sent, namespace)).text.includes('1Gi'));
    await cluster.create(sent, namespace);
    const edit = { spec: { initContainers: [{ name: 'agent', image: 'example.com/debug:1' }] } };
    await cluster.must('PATCH', `/api/v1/namespaces/${namespace}/pods/app?fieldManager=kubectl-set`, edit);
    expect((await scan(stepsWith({ image: 'agent:2' }), namespace)).outdated).toEqual([]);
    const [{ steps }] = (await scan(stepsWith({ memory: '512Mi' }), namespace)).outdated;
    expect(steps[0].reason).not.toContain('/containers/app');
  });

  test('what the API server adds to a selector for matchLabelKeys is no difference', async () => {
    const namespace = await cluster.namespace({ labels: ENFORCE });
    const term = { topologyKey: 'zone', labelSelector: { matchLabels: { a: 'b' } }, matchLabelKeys: ['app', 'absent'] };
    const others = {
      ...term,
      labelSelector: { matchExpressions: [{ key: 'a', operator: 'Exists' }] },
      mismatchLabelKeys: ['team'],
    };
    const spec = {
      affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [others] } },
      topologySpreadConstraints: [{ ...term, maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway' }],
    };
    await cluster.create(pod(spec, { labels: { app: 'web', team: 'shop' } }), namespace);
    const report = await scan([...OLD, { mutator: 'patch', options: { overrides: { spec } } }], namespace);
    expect(report).toMatchObject({ missed: [], outdated: [], namespaces: [{ pods: 1 }] });
  });

  let dryRunsUnderOld;
  const dryRuns = async () => {
    const admitted = {};
    for (const { metadata, spec } of OBJECTS.filter(({ kind }) => kind === 'Deployment')) {
      const { body } = await cluster.dryRun(pod(spec.template.spec, spec.template.metadata), 'alone');
      // The token's volume has a random name.
      const { labels, annotations } = withoutRevision(body).metadata;
      const text = JSON.stringify({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { labels, annotations },
        spec: body.spec,
      });
      admitted[metadata.name] = JSON.parse(text.replace(/kube-api-access-\w+/g, 'token'));
    }
    return admitted;
  };

  test('custom workloads and budgets are set up, and then the new config takes over', async () => {
    await cluster.namespace({ name: 'guarded', labels: ENFORCE });
    const set = workload('ReplicaSet', 'canary', { replicas: 3 });
    const rollout = await cluster.create({ ...set, apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' }, 'guarded');
    const spec = { workers: [{ template: set.spec.template }] };
    const trainer = await cluster.create(
      { apiVersion: 'example.com/v1alpha1', kind: 'Trainer', metadata: { name: 'llm' }, spec },
      'guarded',
    );
    for (const object of [
      { ...set, metadata: { name: 'canary-1', ownerReferences: ownedBy(rollout) } },
      pod({}, { name: 'llm-0', ownerReferences: ownedBy(trainer) }),
      workload('Deployment', 'abrupt', { replicas: 2, strategy: { type: 'Recreate' } }),
      workload('Deployment', 'gentle'),
      workload('ReplicaSet', 'unguarded', { replicas: 2 }),
      ...[
        budget('canary', { minAvailable: 2 }),
        budget('abrupt', { minAvailable: 1 }),
        budget('gentle', { minAvailable: 1 }),
      ],
    ]) {
      await cluster.create(object, 'guarded');
    }
    await settled('guarded', 9);
    dryRunsUnderOld = await dryRuns();
    await webhook.remove();
    webhook = await installWebhook(cluster, NEW);
    expect((await scan(OLD, 'guarded')).outdated).toEqual([]);
  });

  test('--baseline shows what the API server makes differently under the two configs', async () => {
    const underNew = await dryRuns();
    const expected = Object.keys(underNew)
      .sort()
      .map((name) => [
        name,
        differingPaths(dryRunsUnderOld[name], underNew[name]).map((path) => `/spec/template${path}`),
      ])
      .filter(([, paths]) => paths.length > 0);
    const { differences } = await scan(NEW, 'alone', { baseline: OLD });
    const deployments = differences.filter(({ kind }) => kind === 'Deployment');
    expect(deployments.map(({ name, paths }) => [name, paths])).toEqual(expected);
    // The agent that `own` brings is the old config's, so the new step skips it.
    expect(namesOf(deployments)).toEqual(['hasty', 'mirrored', 'own', 'paused', 'tiered', 'web']);
    expect(differences.find(({ name }) => name === 'bare').paths).toContain('/spec/initContainers/0/image');

    const strict = [
      ...OLD,
      { name: 'allowed', mutator: 'images', match: selecting('hasty'), options: { allowed: ['a.example'] } },
    ];
    expect((await scan(strict, 'alone', { baseline: OLD })).differences).toEqual([
      { namespace: 'alone', kind: 'Deployment', name: 'hasty', paths: [], allowed: false, baseline: { allowed: true } },
    ]);
  });

  test('the command prints it for people and for a pull request, and exits with 1', async () => {
    const old = cluster.folder.write('old.yaml', configDocument(OLD));
    const command = (...args) =>
      patchbay(['scan', '-c', webhook.configFile, '--kubeconfig', scanner, '-n', 'alone', ...args]);
    const text = await command('--outdated');
    expect(text.status).toBe(1);
    expect(text.stdout).toContain(
      'agent: would replace /spec/initContainers/agent/image ("example.com/agent:1" with "example.com/agent:2")',
    );
    expect(text.stdout).toContain('tier: would no longer run: it is not in the config');
    const markdown = await command('--baseline', old, '-o', 'markdown');
    expect(markdown).toMatchObject({ status: 0, stdout: expect.stringContaining('`alone/Deployment/mirrored`') });
    expect(await proseOf(markdown.stdout)).not.toMatch(/alone|mirrored|spec/);
  });

  test.each(['alone', 'beside'])(
    'nothing is outdated in %s once the remedies have been followed',
    async (namespace) => {
      const before = await scan(NEW, namespace);
      const byHand = before.outdated.filter(({ command }) => !command);
      expect(namesOf(byHand)).toEqual(['bare', 'migrate']);
      for (const { name, pods, remedy } of byHand) {
        expect(remedy).toContain('create it again');
        // No garbage collector runs.
        if (name === 'migrate')
          await cluster.must(
            'DELETE',
            `/apis/batch/v1/namespaces/${namespace}/jobs/${name}?propagationPolicy=Background`,
          );
        await cluster.must('DELETE', `/api/v1/namespaces/${namespace}/pods/${pods[0]}`);
        await cluster.create(
          OBJECTS.find(({ metadata }) => metadata.name === name),
          namespace,
        );
      }
      // Two ready pods that no budget covers are replaced one at a time.
      for (const staying of [1, 0]) {
        const { outdated } = await scan(NEW, namespace);
        const old = (await podsIn(namespace)).filter((one) =>
          outdated.some(({ pods }) => pods.includes(one.metadata.name)),
        );
        for (const { command } of outdated) expect(await shell(command)).toMatchObject({ status: 0 });
        const uids = old.map(({ metadata }) => metadata.uid);
        await eventually(
          'new pods',
          async () =>
            (await markReady(namespace)).filter(({ metadata }) => uids.includes(metadata.uid)).length === staying,
        );
        await settled(namespace, PODS);
      }
      expect(await scan(NEW, namespace)).toMatchObject({ outdated: [], missed: [] });
    },
  );

  test('no command takes more pods than a disruption budget allows', async () => {
    const allowances = async () => {
      const { items } = await cluster.must('GET', '/apis/policy/v1/namespaces/guarded/poddisruptionbudgets');
      return items.map(({ status }) => status.disruptionsAllowed).join();
    };
    await eventually("the budgets' status", async () => (await allowances()) === '1,1,0');
    const kinds = [{ apiResource: 'trainers.example.com', kind: 'Trainer', templates: ['/spec/workers/*/template'] }];
    const { outdated, recreated } = await scan(NEW, 'guarded', { top: { workloads: { kinds } } });
    const titles = ['Deployment/abrupt', 'Deployment/gentle', 'ReplicaSet/unguarded', 'Rollout/canary', 'Trainer/llm'];
    for (const list of [outdated, recreated]) expect(list.map(({ kind, name }) => `${kind}/${name}`)).toEqual(titles);
    const [abrupt, gentle, unguarded, canary, trainer] = outdated;
    expect(trainer.command).toBeNull();
    expect(gentle.command).toContain('rollout restart');

    for (const { command, pods } of [abrupt, canary, unguarded]) {
      const { status, stderr } = await shell(command);
      expect(status === 0 || stderr).toEqual(pods === unguarded.pods || expect.stringContaining('disruption budget'));
      const left = (await podsIn('guarded')).filter(({ metadata }) => pods.includes(metadata.name));
      expect(left).toHaveLength(pods.length - 1);
    }
    const one = await scan(NEW, 'guarded', { pod: canary.pods.at(-1) });
    expect(one.outdated).toMatchObject([{ kind: 'Rollout', name: 'canary' }]);
  });

  const NEEDY = [
    {
      mutator: 'sidecar',
      match: selecting('logs'),
      options: {
        containers: [
          {
            name: 'needy',
            image: IMAGE,
            env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'partial', key: 'absent' } } }],
            envFrom: [
              { configMapRef: { name: 'whole' } },
              { configMapRef: { name: 'spare', optional: true } },
              { secretRef: { name: 'key' } },
            ],
            volumeMounts: [{ name: 'settings', mountPath: '/settings' }],
          },
        ],
        volumes: [{ name: 'settings', projected: { sources: [{ configMap: { name: 'settings' } }] } }],
      },
    },
  ];

  test('names the ConfigMaps and keys that injected pods would wait for, and the Secrets that they need', async () => {
    for (const name of ['partial', 'whole'])
      await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { a: 'b' } }, 'alone');
    const { missingReferences, neededSecrets } = await scan(NEEDY, 'alone', { outdated: false });
    expect(missingReferences).toMatchObject([
      { namespace: 'alone', kind: 'ConfigMap', name: 'partial', missingKeys: ['absent'], steps: ['sidecar'] },
      { namespace: 'alone', kind: 'ConfigMap', name: 'settings' },
    ]);
    expect(namesOf(missingReferences[1].neededBy)).toEqual([...WITH_AGENT, 'own'].sort());
    expect(neededSecrets).toMatchObject([{ kind: 'Secret', name: 'key' }]);
  });

  test('a user with only the rights that a scan must have gets notes, and evictions', async () => {
    const workloads = [
      'deployments',
      'statefulsets',
      'daemonsets',
      'replicasets',
      'replicationcontrollers',
      'cronjobs',
      'jobs',
    ];
    const kubeconfig = await accountWith('modest', ['namespaces', 'pods', ...workloads]);
    const { unread, notes, missingReferences, missed } = await scan(NEEDY, 'alone', { kubeconfig });
    expect({ unread, missingReferences }).toEqual({ unread: [], missingReferences: [] });
    expect(notes.join('\n')).toMatch(
      /rollouts.argoproj.io[^]*right to get configmaps: alone\/partial, alone\/settings/,
    );
    expect(missed.find(({ name }) => name === 'db').command).toContain('/eviction');
  });

  test('all of these scans have only read, and no Secret', () => {
    const events = readFileSync(auditLog, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
    expect(new Set(events.map(({ verb }) => verb))).toEqual(new Set(['get', 'list']));
    expect(events.filter(({ objectRef }) => objectRef?.resource === 'secrets')).toEqual([]);
  });
});
