// `patchbay restart` against a real API server and real controllers. The kubelet is a stand-in; test/cluster has a real one.
import { setTimeout as sleep } from 'node:timers/promises';
import { describeWithControllers } from '../../support/controller-manager.ts';
import { createNode, runningStatus } from '../../support/fake-kubelet.ts';
import { eventually } from '../../support/processes.ts';
import { configDocument, IMAGE, pod } from '../../support/requests.ts';
import { agentStep, budget, deployment, hasAgent, outcomesOf, startFleet, workload } from './fleet.ts';

const labelled = (label) => ({ objectSelector: { matchLabels: { [label]: 'yes' } } });
const STEPS = [
  agentStep(),
  { name: 'tier', mutator: 'labels', match: labelled('tiered'), options: { labels: { tier: 'a' } } },
  {
    name: 'ca',
    mutator: 'sidecar',
    match: labelled('trusting'),
    options: { volumes: [{ name: 'ca', configMap: { name: 'ca-bundle' } }] },
  },
  { mutator: 'resources', match: labelled('greedy'), options: { max: { memory: '1Gi' } } },
];

const GENERAL = { podSpec: { nodeSelector: { pool: 'general' } } };
const crashingAgent = (one) => runningStatus(one, { crashing: hasAgent(one) ? 'agent' : undefined });
const ownedBy = (apiVersion, kind, name, controller = true) => ({
  ownerReferences: [{ apiVersion, kind, name, uid: `uid-of-${name}`, controller }],
});

describeWithControllers('patchbay restart', () => {
  let fleet;
  beforeAll(async () => void (fleet = await startFleet(() => STEPS)));
  afterAll(() => fleet?.stop());

  const inNamespace = (title, objects, body) =>
    test.concurrent(title, () => fleet.withNamespace(objects, body), 170_000);
  const stateOf = (namespace) => `--state ${namespace.name}/state`;
  const configWith = (name, steps) => ({ config: fleet.cluster.folder.write(name, configDocument(steps)) });

  inNamespace(
    'plans without --apply, and with it replaces every pod by eviction, one at a time',
    [
      deployment('web', { replicas: 3, minReadySeconds: 1 }),
      budget('web', { maxUnavailable: 1 }),
      deployment('paused'),
      workload('StatefulSet', 'db', { updateStrategy: { type: 'OnDelete' } }),
      workload('DaemonSet', 'logs', GENERAL),
      workload('ReplicaSet', 'canary', { metadata: ownedBy('argoproj.io/v1alpha1', 'Rollout', 'argo') }),
    ],
    async (namespace) => {
      await namespace.patch(deployment('paused'), { spec: { paused: true } });
      await namespace.until(deployment('paused'), {});
      const plan = await namespace.restart('-o table');
      expect(plan.stdout.replaceAll(namespace.name, 'shop')).toBe(
        [
          'Would restart:',
          '  agent: would add /spec/initContainers',
          '    shop/DaemonSet/logs: 2 pods',
          '    shop/Deployment/paused: 2 pods',
          '    shop/Deployment/web: 3 pods',
          '    shop/ReplicaSet/canary: 2 pods',
          '    shop/StatefulSet/db: 2 pods',
          '',
          '11 pods of 5 workloads to replace, 0 pods passed over. Add --apply to do it.\n',
        ].join('\n'),
      );
      expect([plan.status, namespace.kubelet.ended]).toEqual([1, []]);

      const before = await namespace.get(deployment('web'));
      const endedAtStart = [];
      namespace.kubelet.statusFor = (one) => (endedAtStart.push(namespace.kubelet.ended.length), runningStatus(one));
      const { status, report } = await namespace.restart('--apply');
      expect([status, report.stopped]).toEqual([0, null]);
      for (const { outcome, method, pods, replaced } of report.workloads)
        expect([outcome, method, replaced]).toEqual(['restarted', 'eviction', pods]);
      expect((await namespace.pods()).filter(hasAgent)).toHaveLength(11);
      // When a new pod starts, at most as many old ones have gone as there are new ones.
      expect(endedAtStart.filter((ended, index) => ended > index + 1)).toEqual([]);
      expect((await namespace.ended(11)).slice(-2)).toEqual(['db-1', 'db-0']);
      expect((await namespace.get(deployment('web'))).spec).toEqual(before.spec);
      expect(await namespace.restart('-o table')).toMatchObject({ status: 0, stdout: 'No pod is outdated.\n' });
    },
  );

  inNamespace(
    'passes over what it cannot replace safely, by name and with the reason',
    [
      deployment('single', { replicas: 1 }),
      deployment('sick'),
      deployment('rolling'),
      workload('StatefulSet', 'staged', { updateStrategy: { type: 'OnDelete' } }),
      deployment('greedy', {
        labels: { greedy: 'yes' },
        podSpec: { containers: [{ name: 'app', image: IMAGE, resources: { limits: { memory: '2Gi' } } }] },
      }),
      deployment('trusting', { labels: { trusting: 'yes' } }),
      deployment('strict'),
      budget('strict', { minAvailable: 2 }),
      deployment('twice'),
      ...['one', 'two'].map((name) => budget('twice', { maxUnavailable: 1 }, name)),
      deployment('pinned', { podSpec: { nodeName: 'cordoned' } }),
      ...['blue', 'green'].map((name) =>
        workload('ReplicaSet', name, { metadata: ownedBy('argoproj.io/v1alpha1', 'Rollout', 'argo') }),
      ),
      {
        apiVersion: 'batch/v1',
        kind: 'Job',
        metadata: { name: 'etl' },
        spec: { template: { spec: pod({ restartPolicy: 'Never' }).spec } },
      },
      pod({}, { name: 'bare' }),
      pod({}, { name: 'pg-1', ...ownedBy('postgresql.example.com/v1', 'Cluster', 'pg') }),
    ],
    async (namespace) => {
      await createNode(fleet.cluster, 'cordoned');
      await fleet.cluster.must('PATCH', '/api/v1/nodes/cordoned', { spec: { unschedulable: true } });
      namespace.kubelet.statusFor = () => undefined;
      const [sick] = await namespace.pods('sick');
      await namespace.kubelet.report(sick, runningStatus(sick, { crashing: 'app' }));
      const newTemplate = { spec: { template: { metadata: { annotations: { version: '2' } } } } };
      for (const object of [deployment('rolling'), workload('StatefulSet', 'staged')]) {
        await namespace.patch(object, newTemplate);
        await namespace.until(object, {});
      }
      await namespace.until(budget('strict', {}), { currentHealthy: 2 });

      const { status, report } = await namespace.restart('--apply');
      expect(outcomesOf(report)).toEqual({
        single: 'single-replica',
        sick: 'unhealthy',
        rolling: 'in-rollout',
        staged: 'in-rollout',
        greedy: 'denied',
        trusting: 'missing-configmap',
        strict: 'budget',
        twice: 'budget',
        pinned: 'node',
        blue: 'in-rollout',
        green: 'in-rollout',
        etl: 'job',
        bare: 'bare-pod',
        pg: 'other-controller',
      });
      expect([status, namespace.kubelet.ended]).toEqual([0, []]);
      const { stdout } = await namespace.restart('-o table');
      expect(stdout).toContain(`  nothing would recreate a bare pod\n    ${namespace.name}/Pod/bare\n`);
    },
  );

  inNamespace(
    '--pod, --step and --max narrow it',
    [deployment('a'), deployment('b', { labels: { tiered: 'yes' } }), deployment('c')],
    async (namespace) => {
      expect(outcomesOf((await namespace.restart('--step tier')).report)).toEqual({ b: 'pending' });
      expect(outcomesOf((await namespace.restart('--max 2')).report).c).toBe('postponed');
      const { status, report } = await namespace.restart('--max 1 --parallel 3 --apply');
      expect([status, outcomesOf(report)]).toEqual([0, { a: 'restarted', b: 'postponed', c: 'postponed' }]);
      const [{ metadata }] = await namespace.pods('c');
      await namespace.restart(`--pod ${metadata.name} --apply`);
      expect((await namespace.ended(3)).slice(2)).toEqual([metadata.name]);
    },
  );

  inNamespace(
    '--parallel begins once one workload has gone well',
    ['a', 'b', 'c', 'd'].map((name) => deployment(name)),
    async (namespace) => {
      const apps = () => namespace.kubelet.ended.map((name) => name[0]);
      const startsOnly =
        (...names) =>
        (one) =>
          names.includes(one.metadata.labels.app) ? runningStatus(one) : undefined;
      namespace.kubelet.statusFor = startsOnly('a');
      const run = namespace.start('--parallel 2 --apply');
      await namespace.ended(4);
      await sleep(1500);
      expect([apps().slice(0, 2), apps().slice(2).sort()]).toEqual([
        ['a', 'a'],
        ['b', 'c'],
      ]);
      namespace.kubelet.statusFor = (one) => runningStatus(one);
      expect([await run.exited, (await namespace.ended(8)).length]).toEqual([0, 8]);
    },
  );

  describe('a budget that is spent', () => {
    const shared = { labels: { group: 'x' } };
    const objects = [
      deployment('a', shared),
      deployment('other', shared),
      { ...budget('x', {}), spec: { selector: { matchLabels: shared.labels }, maxUnavailable: 1 } },
      deployment('z'),
    ];

    inNamespace(
      'is waited for; after the timeout its workload is named, and the others go on',
      objects,
      async (namespace) => {
        const [other] = await namespace.pods('other');
        await namespace.kubelet.report(other, runningStatus(other, { crashing: 'app' }));
        await namespace.until(objects[2], { currentHealthy: 3, disruptionsAllowed: 0 });
        const [{ metadata }] = await namespace.pods('a');
        const first = await namespace.restart(`--pod ${metadata.name} --apply --timeout 1s`);
        expect([first.status, first.report.stopped, namespace.kubelet.ended]).toEqual([1, null, []]);
        expect(first.report.workloads).toMatchObject([
          { outcome: 'failed', message: expect.stringMatching(/disruption budget/) },
        ]);

        const run = namespace.start(`--apply ${stateOf(namespace)}`);
        await eventually('the first try', () =>
          namespace.get({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'state' } }),
        );
        await sleep(1000);
        expect(namespace.kubelet.ended).toEqual([]);
        await namespace.kubelet.report(other, runningStatus(other));
        expect([await run.exited, (await namespace.ended(4)).map((name) => name[0])]).toEqual([
          0,
          ['a', 'a', 'z', 'z'],
        ]);
      },
    );
  });

  describe('a sidecar that crashes costs one pod', () => {
    const objects = [deployment('a'), workload('StatefulSet', 'b'), deployment('c')];

    inNamespace('over three runs without --state', objects, async (namespace) => {
      namespace.kubelet.statusFor = crashingAgent;
      for (let run = 0; run < 3; run++) {
        const { status, report } = await namespace.restart('--apply --parallel 3 --timeout 3s');
        expect([status, report.stopped]).toMatchObject([1, { workload: { name: 'a' }, held: false }]);
        await eventually(
          'the crash',
          async () => (await namespace.pods('a')).find(hasAgent).status.phase === 'Running',
        );
        if (run > 0) expect(report.stopped.message).toMatch(/container agent: CrashLoopBackOff/);
      }
      expect(namespace.kubelet.ended).toHaveLength(1);

      namespace.kubelet.statusFor = (one) => runningStatus(one);
      const { status, report } = await namespace.restart('--apply --force');
      expect([status, outcomesOf(report)]).toEqual([0, { a: 'unhealthy', b: 'restarted', c: 'restarted' }]);
    });

    inNamespace(
      'with --state, until --force or another config, though the pod recovers',
      objects,
      async (namespace) => {
        namespace.kubelet.statusFor = crashingAgent;
        const first = await namespace.restart(`--apply --timeout 3s ${stateOf(namespace)}`);
        expect([first.status, first.report.stopped]).toMatchObject([1, { workload: { name: 'a' }, held: true }]);
        const crashed = await eventually('the crash', async () =>
          (await namespace.pods('a')).find((one) => hasAgent(one) && one.status.phase === 'Running'),
        );
        namespace.kubelet.statusFor = (one) => runningStatus(one);
        await namespace.kubelet.report(crashed, runningStatus(crashed));
        await namespace.until(objects[0], { availableReplicas: 2 });
        for (const flags of ['--apply', '', '--force']) {
          const { status, report } = await namespace.restart(`${flags} ${stateOf(namespace)}`);
          expect([status, report.stopped]).toEqual([1, flags === '--force' ? null : first.report.stopped]);
        }
        expect(namespace.kubelet.ended).toHaveLength(1);

        const sorted = configWith(
          'sorted.yaml',
          STEPS.map((step) => Object.fromEntries(Object.entries(step).sort())),
        );
        expect((await namespace.restart(stateOf(namespace), sorted)).report.stopped).toEqual(first.report.stopped);
        const changed = configWith('changed.yaml', STEPS.slice(0, 2));
        expect((await namespace.restart(stateOf(namespace), changed)).report.stopped).toBeNull();
        expect((await namespace.restart(`--apply --force --max 1 ${stateOf(namespace)}`)).status).toBe(0);
        const last = await namespace.restart(`--apply ${stateOf(namespace)}`);
        expect([last.status, outcomesOf(last.report)]).toEqual([0, { b: 'restarted', c: 'restarted' }]);
      },
    );

    inNamespace(
      'of single replicas, whose old pod a rollout removes at once',
      ['a', 'b'].map((name) => deployment(name, { replicas: 1 })),
      async (namespace) => {
        const killed = namespace.start('--apply --rollouts --soak 5m');
        await namespace.ended(1);
        await killed.stop();
        const fresh = (await namespace.pods('a')).find(hasAgent);
        await namespace.kubelet.report(fresh, crashingAgent(fresh));
        const { status, report } = await namespace.restart('--apply --rollouts --timeout 1s');
        expect([status, report.stopped.workload.name, (await namespace.pods('b')).length]).toEqual([1, 'a', 1]);
      },
    );

    inNamespace('if it is ready now and then', objects, async (namespace) => {
      const run = namespace.start('--apply --soak 20s --timeout 22s');
      for (let restarts = 1; run.running(); await sleep(200)) {
        const fresh = (await namespace.pods('a')).find(hasAgent);
        if (fresh) await namespace.kubelet.report(fresh, runningStatus(fresh, { restarts: restarts++ }));
      }
      expect([await run.exited, (await namespace.ended(1)).length]).toEqual([1, 1]);
    });

    inNamespace('or, if it crashes only after the soak, the pods until then', objects, async (namespace) => {
      namespace.kubelet.statusFor = (one) => (one.metadata.labels.app === 'a' ? runningStatus(one) : undefined);
      const run = namespace.start('--apply');
      await namespace.ended(3);
      for (const one of await namespace.pods('a'))
        await namespace.kubelet.report(one, runningStatus(one, { restarts: 1 }));
      namespace.kubelet.statusFor = (one) => runningStatus(one);
      expect([await run.exited, namespace.kubelet.ended.length]).toEqual([1, 3]);
      expect(run.output()).toMatch(/has had 1 restart since its soak/);
    });
  });

  inNamespace(
    'a config that the webhook does not serve costs one pod',
    [deployment('a'), deployment('b')],
    async (namespace) => {
      const other = configWith('other.yaml', [agentStep(3)]);
      for (let run = 0; run < 2; run++) {
        const { status, report } = await namespace.restart(`--apply ${stateOf(namespace)}`, other);
        expect([status, report.stopped.message]).toEqual([
          1,
          expect.stringMatching(/is outdated too.*agent:2.*agent:3/),
        ]);
      }
      expect(await namespace.ended(1)).toHaveLength(1);
    },
  );

  inNamespace(
    'a new pod that the API server refuses costs no pod, and without the dry run one, also over two runs',
    [deployment('a'), deployment('b')],
    async (namespace) => {
      const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
      await fleet.cluster.must('PATCH', `/api/v1/namespaces/${namespace.name}`, { metadata: { labels } });
      await eventually('Pod Security', async () => (await fleet.cluster.dryRun(pod(), namespace.name)).status === 403);
      const foreseen = await namespace.restart('--apply');
      expect([outcomesOf(foreseen.report), namespace.kubelet.ended]).toEqual([{ a: 'dry-run', b: 'dry-run' }, []]);
      expect(foreseen.report.workloads[0].message).toMatch(/refused: .*PodSecurity/);
      expect((await namespace.restart('--apply --force --timeout 2s')).status).toBe(1);
      await eventually('the refusal', async () =>
        (await namespace.get(deployment('a'))).status.conditions.some(({ type }) => type === 'ReplicaFailure'),
      );
      const { report } = await namespace.restart('--apply --timeout 2s');
      expect([report.stopped.message, namespace.kubelet.ended.length]).toEqual([
        expect.stringMatching(/refused: .*PodSecurity/),
        1,
      ]);
    },
  );

  describe.each([
    ['with --state', stateOf],
    ['without --state', () => ''],
  ])('a run that is killed after an eviction, %s', (_, state) => {
    const objects = [deployment('a'), workload('StatefulSet', 'b'), workload('StatefulSet', 'c')];

    /** Once the sidecar has proved itself elsewhere, and while the old pod terminates: there is no new one to see. */
    async function killWhileTerminating(namespace) {
      expect((await namespace.restart(`--apply --max 1 ${state(namespace)}`)).status).toBe(0);
      await eventually('the old pods to go', async () => (await namespace.pods('a')).length === 2);
      namespace.kubelet.endsPods = false;
      const killed = namespace.start(`--apply ${state(namespace)}`);
      await namespace.ended(3);
      await killed.stop();
    }

    inNamespace('is finished by the next', objects, async (namespace) => {
      await killWhileTerminating(namespace);
      const run = namespace.start(`--apply ${state(namespace)}`);
      await eventually('the wait', () => run.output().includes('StatefulSet/b: waiting'));
      await sleep(1000);
      expect(namespace.kubelet.ended).toHaveLength(3);
      namespace.kubelet.endsPods = true;
      expect([await run.exited, (await namespace.ended(6)).slice(2)]).toEqual([0, ['b-1', 'b-0', 'c-1', 'c-0']]);
    });

    inNamespace('loses no second pod if the first replacement never starts', objects, async (namespace) => {
      await killWhileTerminating(namespace);
      Object.assign(namespace.kubelet, { endsPods: true, statusFor: () => undefined });
      const run = namespace.start(`--apply ${state(namespace)}`);
      await eventually('the wait', () => run.output().includes('StatefulSet/b: waiting'));
      await sleep(1000);
      expect([await run.stop('SIGINT'), namespace.kubelet.ended.length]).toEqual([1, 3]);
      expect(run.output()).toContain('"interrupted": true');
    });
  });

  inNamespace('of two runs with one state, only one goes on', [deployment('a'), deployment('b')], async (namespace) => {
    namespace.kubelet.statusFor = () => undefined;
    const first = namespace.start(`--apply ${stateOf(namespace)}`);
    await namespace.ended(1);
    const second = namespace.start(`--apply ${stateOf(namespace)}`);
    await eventually('the wait', () => second.output().includes('waiting'));
    namespace.kubelet.statusFor = (one) => runningStatus(one);
    expect((await Promise.all([first.exited, second.exited])).sort()).toEqual([0, 1]);
    expect(first.output() + second.output()).toContain('another run has changed it');
    expect(await namespace.ended(4)).toHaveLength(4);
  });

  inNamespace(
    'the plan is checked again before each eviction',
    [deployment('a', { replicas: 3 }), workload('StatefulSet', 'b'), deployment('c')],
    async (namespace) => {
      namespace.kubelet.statusFor = (one) => (one.metadata.labels.app === 'a' ? undefined : runningStatus(one));
      const run = namespace.start('--apply');
      await namespace.ended(1);
      // Someone else replaces b-1 and shrinks c. Then a shrinks too, so that its new pod is not needed.
      await fleet.cluster.must('DELETE', `/api/v1/namespaces/${namespace.name}/pods/b-1`);
      const fresh = await eventually('the new b-1', async () =>
        (await namespace.pods('b')).find((one) => hasAgent(one) && one.status.phase === 'Running'),
      );
      await namespace.until(workload('StatefulSet', 'b'), { availableReplicas: 2 });
      await namespace.patch(deployment('c'), { spec: { replicas: 1 } });
      await namespace.until(deployment('c'), { replicas: 1 });
      await namespace.patch(deployment('a'), { spec: { replicas: 2 } });
      await namespace.until(deployment('a'), { replicas: 2, availableReplicas: 2 });
      namespace.kubelet.statusFor = (one) => runningStatus(one);

      expect(await run.exited).toBe(0);
      expect(run.output()).toMatch(/Deployment\/c: passed over: it has a single replica/);
      expect((await namespace.pods('b')).map(({ metadata }) => metadata.uid)).toContain(fresh.metadata.uid);
      const live = (await namespace.pods()).filter(({ metadata }) => !metadata.deletionTimestamp);
      expect(live.filter((one) => !hasAgent(one)).map(({ metadata }) => metadata.labels.app)).toEqual(['c']);
    },
  );

  const single = (name, fields?) => deployment(name, { replicas: 1, ...fields });
  const FLUX = {
    labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps', 'kustomize.toolkit.fluxcd.io/namespace': 'flux' },
  };
  inNamespace(
    '--rollouts restarts a single replica where the old pod serves until the new one is ready',
    [
      single('plain'),
      budget('plain', { minAvailable: 1 }),
      single('flux', { metadata: FLUX }),
      single('olm', { metadata: ownedBy('operators.coreos.com/v1alpha1', 'ClusterServiceVersion', 'db.v1', false) }),
      single('recreate', { strategy: { type: 'Recreate' } }),
      single('claim', { podSpec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] } }),
      workload('StatefulSet', 'set', { replicas: 1 }),
    ],
    async (namespace) => {
      const endedAtStart = [];
      namespace.kubelet.statusFor = (one) => (endedAtStart.push(namespace.kubelet.ended.length), runningStatus(one));
      const { status, report } = await namespace.restart('--apply --rollouts');
      const passed = Object.fromEntries(['olm', 'recreate', 'claim', 'set'].map((name) => [name, 'single-replica']));
      expect([status, outcomesOf(report)]).toEqual([0, { plain: 'restarted', flux: 'restarted', ...passed }]);
      expect(endedAtStart.filter((ended, index) => ended > index)).toEqual([]);
      const managerIn = async (name) =>
        (await namespace.get(single(name))).metadata.managedFields.find(({ fieldsV1 }) =>
          JSON.stringify(fieldsV1).includes('restartedAt'),
        ).manager;
      expect([await managerIn('plain'), await managerIn('flux')]).toEqual(['patchbay', 'flux-client-side-apply']);
    },
  );

  test.concurrent.each([
    ['-n default --soak 10m', /--timeout must be longer than --soak/],
    ['-n default --soak 30', /Write it like 30s/],
    ['-n default --step agnet', /did you mean "agent"/],
    ['-n nowhere', /no namespace "nowhere"/],
    ['-A --namespace-selector a==b==c', /--namespace-selector: /],
  ])('%s is bad usage', async (line, message) => {
    expect(await fleet.restart(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});
