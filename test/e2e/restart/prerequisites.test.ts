// What `patchbay restart` finds out before it takes a pod. The API server's own quota admission is the judge.
import { describeWithControllers } from '../../support/controller-manager.ts';
import { eventually } from '../../support/processes.ts';
import { configDocument, IMAGE } from '../../support/requests.ts';
import { configMap, pathIn, secret } from '../../support/sync.ts';
import { budget, deployment, outcomesOf, startFleet } from './fleet.ts';

const AS_TERMINAL = ['--import', 'data:text/javascript,Object.assign(process.stderr,{isTTY:true,columns:120})'];
const RBAC = 'rbac.authorization.k8s.io';
const mounting = (name) => ({
  name,
  mutator: 'sidecar',
  match: { objectSelector: { matchLabels: { app: name } } },
  options: { volumes: [{ name, secret: { secretName: name } }] },
});
const AGENT = { name: 'agent', image: 'example.com/agent:2', resources: { requests: { cpu: '100m' } } };
const CONFIG = configDocument(
  [
    { name: 'agent', mutator: 'sidecar', options: { containers: [AGENT] } },
    ...['present', 'absent', 'withheld'].map(mounting),
    { mutator: 'eviction-hold' },
  ],
  { objects: [{ name: 'withheld', match: { namespaces: ['elsewhere'] }, manifest: secret('withheld', {}) }] },
);

const sized = (name, fields = {}) =>
  deployment(name, {
    podSpec: { containers: [{ name: 'app', image: IMAGE, resources: { limits: { cpu: '200m' } } }] },
    ...fields,
  });
const quota = (hard, spec = {}, name = 'quota') => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name },
  spec: { hard, ...spec },
});

describeWithControllers('patchbay restart', () => {
  let fleet;
  beforeAll(async () => {
    fleet = await startFleet((cluster) => cluster.folder.write('patchbay.yaml', CONFIG), ['resourcequota']);
  });
  afterAll(() => fleet?.stop());

  const inNamespace = (title, objects, body) =>
    test.concurrent(title, () => fleet.withNamespace(objects, body), 170_000);
  async function addQuota(namespace, object) {
    await fleet.cluster.create(object, namespace.name);
    await eventually("the quota's status", async () => (await namespace.get(object)).status.used);
  }

  inNamespace('fills a quota to the last unit, and no further', [sized('a'), sized('b')], async (namespace) => {
    await addQuota(namespace, quota({ 'requests.cpu': '1', pods: '4' }));
    await addQuota(namespace, quota({ pods: '0' }, { scopes: ['BestEffort'] }, 'other-scope'));
    const { status, report } = await namespace.restart('--apply --parallel 2');
    expect([status, outcomesOf(report)]).toEqual([0, { a: 'restarted', b: 'quota' }]);
    expect(report.workloads[1].message).toMatch(/requests.cpu would come to 1100m of 1$/);
    expect(namespace.kubelet.ended).toHaveLength(2);
    expect((await namespace.restart()).report.workloads).toMatchObject([{ name: 'b', reason: 'quota' }]);
  });

  inNamespace(
    'knows that a quota needs a limit of the sidecar, and room for a surge',
    [sized('a'), sized('single', { replicas: 1 })],
    async (namespace) => {
      const limits = quota({ 'limits.cpu': '10' });
      await addQuota(namespace, limits);
      const { report } = await namespace.restart('--apply');
      expect(report.workloads[0]).toMatchObject({
        reason: 'quota',
        message: expect.stringMatching(/needs limits.cpu/),
      });
      const probe = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'probe' }, spec: sized('a').spec.template.spec };
      await eventually('the same refusal', async () =>
        (await fleet.cluster.dryRun(probe, namespace.name)).body.message.includes('must specify limits.cpu for: agent'),
      );

      await fleet.cluster.must('DELETE', pathIn(namespace.name, limits));
      await addQuota(namespace, quota({ pods: '3' }, {}, 'full'));
      expect(outcomesOf((await namespace.restart('--rollouts')).report)).toEqual({ a: 'pending', single: 'quota' });
      expect(namespace.kubelet.ended).toEqual([]);
    },
  );

  inNamespace(
    'passes over pods whose Secret or ConfigMap is missing, and names the Secrets that it may not look for',
    [
      secret('present', { password: 'hunter2' }),
      configMap('settings', { other: 'x' }),
      ...['present', 'absent', 'withheld'].map((name) => deployment(name)),
      deployment('own', {
        podSpec: { volumes: [{ name: 'own', configMap: { name: 'settings', items: [{ key: 'gone', path: 'a' }] } }] },
      }),
    ],
    async (namespace) => {
      const { report } = await namespace.restart();
      const known = { present: 'pending', withheld: 'missing-secret', own: 'missing-configmap' };
      expect([outcomesOf(report), report.notes]).toEqual([{ ...known, absent: 'missing-secret' }, []]);

      const { cluster } = fleet;
      const resources = [
        'namespaces',
        'pods',
        'replicationcontrollers',
        'configmaps',
        'resourcequotas',
        'limitranges',
        'nodes',
      ];
      const rules = [
        { apiGroups: [''], resources, verbs: ['get', 'list'] },
        {
          apiGroups: ['apps', 'batch', 'policy', 'admissionregistration.k8s.io'],
          resources: ['*'],
          verbs: ['get', 'list'],
        },
      ];
      const role = { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name: 'no-secrets' } };
      await cluster.create({ ...role, rules });
      await cluster.create({
        ...role,
        kind: 'ClusterRoleBinding',
        roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'no-secrets' },
        subjects: [{ kind: 'ServiceAccount', namespace: namespace.name, name: 'default' }],
      });
      const token = await cluster.must(
        'POST',
        `/api/v1/namespaces/${namespace.name}/serviceaccounts/default/token`,
        {},
      );
      const limited = (await namespace.restart('', { kubeconfig: cluster.kubeconfigFor(token.status.token) })).report;
      expect(outcomesOf(limited)).toEqual({ ...known, absent: 'pending' });
      expect(limited.notes).toEqual([expect.stringContaining(`${namespace.name}/absent, ${namespace.name}/present.`)]);
    },
  );

  inNamespace(
    '--rollouts waits for a hold though not for budgets, and soaks each workload before the next',
    [
      ...['a', 'b'].map((name) => deployment(name, { replicas: 1 })),
      ...['one', 'two'].map((name) => budget('a', { minAvailable: 1 }, name)),
    ],
    async (namespace) => {
      const [held] = await namespace.pods('a');
      const hold = (until) =>
        namespace.patch(
          { ...held, apiVersion: 'v1', kind: 'Pod' },
          { metadata: { annotations: { 'patchbay.k8s/hold-eviction-until': until } } },
        );
      await hold(new Date(Date.now() + 1_800_000).toISOString());
      const run = namespace.start('--apply --rollouts --soak 5m', AS_TERMINAL, {
        env: { TERM: 'xterm' },
      });
      await eventually('the wait', () => /waiting: its rollout is refused: .* is held until/.test(run.output()));
      const generations = () =>
        Promise.all(['a', 'b'].map(async (name) => (await namespace.get(deployment(name))).metadata.generation));
      expect(await generations()).toEqual([1, 1]);

      await hold(null);
      await eventually('the soak', () => run.output().includes('must stay ready'));
      expect([await run.stop('SIGINT'), await generations()]).toEqual([1, [2, 1]]);

      // A terminal gets one line that is rewritten in place, fits its width, and is cleared before any other output.
      const parts = run.output().split('\r\u001b[K').slice(1);
      const progress = parts.filter((part) => part.includes(' of 2 done. '));
      expect(progress[0]).toContain(`0 of 2 done. ${namespace.name}/Deployment/a: `);
      expect(progress.filter((line) => line.includes('\n') || line.length >= 120)).toEqual([]);
      expect(parts).toContain(`${namespace.name}/Deployment/a: started a rollout\n`);
    },
  );
});
