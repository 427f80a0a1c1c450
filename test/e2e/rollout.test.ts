// Replicas beside ReplicaSets that the test writes, on a control plane without controllers. test/cluster has real ones.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { ApiClient } from '../../src/cluster/client.ts';
import { kubeConfigFromFile } from '../../src/cluster/kubeconfig.ts';
import { Manager } from '../../src/cluster/manager.ts';
import { Rollout } from '../../src/cluster/rollout.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { installDefinitions } from '../support/custom-resources.ts';
import { eventually } from '../support/processes.ts';
import { configDocument, configOf, pod } from '../support/requests.ts';
import { logLine, patchIn, privilegedPod, reviewOf, sample } from '../support/service.ts';
import { startTcpProxy } from '../support/tcp-proxy.ts';
import { labelling, namespaceConfig, stepException } from '../support/tenancy.ts';
import { register, registrationOf, startWebhook } from '../support/webhook.ts';

const stepsOf = (version) => [
  { mutator: 'sidecar', options: { required: true, containers: [{ name: 'agent', image: `agent:${version}` }] } },
  { mutator: 'node-selector', options: { default: { pool: version } } },
];
const [V1, V2] = [stepsOf('v1'), stepsOf('v2')];
const STRICT = [{ mutator: 'images', options: { allowed: ['elsewhere.example'] } }];
const READY = { replicas: 1, readyReplicas: 1 };
const digestsOf = (...configs) => Promise.all(configs.map(async (steps) => (await configOf(steps)).digest));

describeWithCluster('a rollout', () => {
  let cluster, namespace, owner, revision, cleanUps;
  const pathOf = (name = '') => `/apis/apps/v1/namespaces/${namespace}/replicasets/${name}`;

  beforeAll(async () => {
    cluster = await startControlPlane([], { shared: false });
    await installDefinitions(cluster);
  });
  afterAll(() => cluster?.stop());
  beforeEach(async () => {
    namespace = await cluster.namespace();
    owner = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'patchbay', uid: randomUUID(), controller: true };
    [revision, cleanUps] = [0, []];
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  const setStatus = (name, status) => cluster.must('PATCH', `${pathOf(name)}/status`, { status });

  async function addReplicaSet(name, steps, settings = {}) {
    const { replicas = 1, status, image = 'patchbay:1', args, annotations, owners = [owner] } = settings;
    const labels = { name };
    await cluster.must('POST', pathOf(), {
      metadata: {
        name,
        ownerReferences: owners,
        annotations: { 'deployment.kubernetes.io/revision': `${++revision}` },
      },
      spec: {
        replicas,
        selector: { matchLabels: labels },
        template: {
          metadata: {
            labels,
            annotations: { 'patchbay.k8s/config': JSON.stringify(configDocument(steps)), ...annotations },
          },
          spec: { containers: [{ name: 'patchbay', image, args }] },
        },
      },
    });
    if (status) await setStatus(name, status);
  }

  async function scaleToZero(name) {
    await cluster.must('PATCH', pathOf(name), { spec: { replicas: 0 } });
    await setStatus(name, { replicas: 0, readyReplicas: 0 });
  }

  describe('as the API server sees it', () => {
    async function startReplica(replicaSet, steps, kubeconfig = cluster.kubeconfig) {
      const args = ['--kubeconfig', kubeconfig, '--replica-set', `${namespace}/${replicaSet}`];
      const replica = await startWebhook(steps, { args });
      cleanUps.push(() => replica.stop());
      return replica;
    }
    const count = (replica, config) => sample(replica, `patchbay_other_replica_sets{config="${config}"}`);
    const isAllowed = async (replica, route, object) =>
      (await replica.post(route, reviewOf(object))).body.response.allowed;

    test('only the newest ReplicaSet with a ready pod writes status', async () => {
      const allowing = (mutator) =>
        cluster.folder.write(`${mutator}.yaml`, configDocument([], { tenants: { mutators: [mutator] } }));
      await addReplicaSet('v1', V1, { status: READY });
      await addReplicaSet('v2', V2);
      const [old, next] = await Promise.all([
        startReplica('v1', allowing('labels')),
        startReplica('v2', allowing('patch')),
      ]);
      const create = (name) => cluster.create(namespaceConfig(name, labelling({ team: 'a' })), namespace);
      const untilCount = (replica, ready, number) =>
        eventually(
          `${number} ${ready}`,
          async () =>
            (await sample(replica, `patchbay_custom_resources{kind="NamespaceConfig",ready="${ready}"}`)) === number,
        );
      const writes = (replica) => sample(replica, 'patchbay_status_writes_total{result="written"}');

      await create('first');
      await untilCount(next, 'True', 1);
      expect(await writes(next)).toBeUndefined();

      await setStatus('v2', READY);
      await untilCount(old, 'False', 1);
      await eventually('the old replica to yield', async () => old.output().includes('leaving status to other'));
      const before = await writes(old);
      await create('second');
      await untilCount(old, 'False', 2);
      expect(await writes(old)).toBe(before);
    });

    test("a replica without exceptions admits what another config's exception spares", async () => {
      await cluster.create(
        stepException('incident', { steps: ['images'], match: { namespaces: ['shop'] } }),
        namespace,
      );
      await addReplicaSet('v1', STRICT, { status: READY });
      const old = await startReplica('v1', STRICT);
      expect(await isAllowed(old, '/validate', pod())).toBe(false);
      const annotations = {
        'patchbay.k8s/config': JSON.stringify(configDocument(STRICT, { exceptions: { namespace } })),
      };
      await addReplicaSet('v2', STRICT, { annotations });
      await eventually('the exception to count', () => isAllowed(old, '/validate', pod()));
    });

    test('whichever replicas get the calls, the pod is wholly that of the first', async () => {
      await addReplicaSet('v1', V1, { status: READY });
      const replicas = { v1: await startReplica('v1', V1) };
      await addReplicaSet('v2', V2);
      replicas.v2 = await startReplica('v2', V2);
      expect([await count(replicas.v1, 'counting'), await count(replicas.v2, 'counting')]).toEqual([1, 1]);

      const shop = await cluster.namespace({ labels: ENFORCE });
      const registrations = { v1: await registrationOf(replicas.v1), v2: await registrationOf(replicas.v2) };
      for (const [first, second] of [
        ['v1', 'v2'],
        ['v2', 'v1'],
      ]) {
        // A second mutating call stands for the reinvocation, and both replicas validate.
        const [[mutating, validating], [mutatingAgain, validatingAgain]] = [
          registrations[first],
          registrations[second],
        ];
        const again = [mutatingAgain, validatingAgain].map((one) => ({ ...one, metadata: { name: 'patchbay-again' } }));
        const unregister = await register(cluster, [mutating, validating, ...again]);
        const { body } = await cluster.dryRun(pod(), shop).finally(unregister);
        expect(body).toMatchObject({
          spec: { initContainers: [{ image: `agent:${first}` }], nodeSelector: { pool: first } },
        });
      }

      const mixed = pod({ initContainers: [{ name: 'agent', image: 'agent:v1' }], nodeSelector: { pool: 'v2' } });
      for (const replica of Object.values(replicas)) expect(await isAllowed(replica, '/validate', mixed)).toBe(false);
    });

    test('a request is logged and counted once, as the config that answered', async () => {
      const fixing = [{ mutator: 'privileged', name: 'old-step' }];
      await addReplicaSet('old', fixing, { status: READY });
      await addReplicaSet('new', STRICT);
      const replica = await startReplica('new', STRICT);

      expect(patchIn(await replica.post('/mutate', reviewOf(privilegedPod())))).toContainEqual(
        expect.objectContaining({ value: false }),
      );
      expect(await logLine(replica, { msg: 'admission' })).toMatchObject({
        otherConfig: (await digestsOf(fixing))[0],
        steps: [{ name: 'old-step', outcome: 'changed' }],
      });
      expect(replica.output().match(/"msg":"admission"/g)).toHaveLength(1);
      expect((await replica.metrics()).match(/^patchbay_(admissions|step_results)_total.* [1-9]\d*$/gm).sort()).toEqual(
        [
          'patchbay_admissions_total{route="/mutate",result="patched"} 1',
          'patchbay_step_results_total{step="old-step",namespace="shop",outcome="changed"} 1',
        ],
      );
    });

    test("another config's module is never run, and the config counts only once a pod has loaded it", async () => {
      const trace = join(cluster.folder.path, 'imported');
      const module = cluster.folder.write(
        'theirs.mjs',
        `(await import('node:fs')).writeFileSync(${JSON.stringify(trace)}, '')`,
      );
      await addReplicaSet('old', STRICT, { status: READY });
      await addReplicaSet('new', [{ mutator: module }]);
      const replica = await startReplica('old', STRICT);
      expect([await count(replica, 'ignored'), await isAllowed(replica, '/validate', pod())]).toEqual([1, false]);

      await setStatus('new', READY);
      await eventually('the config to count', () => count(replica, 'counting'));
      expect([await isAllowed(replica, '/validate', pod()), existsSync(trace)]).toEqual([true, false]);
    });

    test('without the Role, a replica serves its own config, warns once, and notices a later grant', async () => {
      const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata: { name: namespace } };
      const subjects = [{ kind: 'ServiceAccount', name: 'default', namespace }];
      async function grant(kind, group, resource, scope) {
        await cluster.create(
          { ...rbac, kind, rules: [{ apiGroups: [group], resources: [resource], verbs: ['list', 'watch'] }] },
          scope,
        );
        await cluster.create({ ...rbac, kind: `${kind}Binding`, subjects, roleRef: { kind, name: namespace } }, scope);
      }
      await grant('ClusterRole', '', 'namespaces');
      const account = `/api/v1/namespaces/${namespace}/serviceaccounts/default`;
      const { token } = (await cluster.must('POST', `${account}/token`, { spec: {} })).status;
      await addReplicaSet('old', [], { status: READY });
      await addReplicaSet('new', STRICT);
      const replica = await startReplica('new', STRICT, cluster.kubeconfigFor(token));

      await eventually('several refusals', async () => {
        const { text } = await cluster.request('GET', '/metrics');
        return Number(/^authorization_attempts_total\{result="no-opinion"\} (\d+)/m.exec(text)[1]) >= 3;
      });
      expect([await count(replica, 'counting'), await isAllowed(replica, '/validate', pod())]).toEqual([
        undefined,
        false,
      ]);

      await grant('Role', 'apps', 'replicasets', namespace);
      await logLine(replica, { msg: 'other configs count' });
      expect(await isAllowed(replica, '/validate', pod())).toBe(true);
      expect(replica.output().match(/"level":"warn".*replicasets.*/g)).toEqual([
        expect.stringContaining('is forbidden'),
      ]);
    });
  });

  describe('which configs count', () => {
    const NEVER = 3_600_000;

    /** Resolves when a replica of this ReplicaSet would be ready. */
    async function follow(name, steps, timing = {}) {
      const proxy = await startTcpProxy(() => new URL(cluster.url).port);
      const text = readFileSync(cluster.kubeconfig, 'utf8').replace(cluster.url, `https://127.0.0.1:${proxy.port}`);
      const client = new ApiClient(await kubeConfigFromFile(cluster.folder.write('proxied', text)));
      const config = await configOf(steps);
      const warnings = [];
      const rollout = new Rollout(
        client,
        {
          replicaSet: { namespace, name },
          config: () => config,
          kubeVersion: () => '1.34',
          timing: { activeForMs: NEVER, mustAlsoPassForMs: 0, staleAfterMs: NEVER, ...timing },
          watchSeconds: 1,
        },
        pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line)) }),
      );
      const manager = new Manager(pino({ level: 'silent' }));
      cleanUps.push(
        () => proxy.stop(),
        () => client.close(),
        () => manager.stopAll(),
      );
      expect(rollout.notReadyReason()).toContain('waiting');
      manager.start(rollout);
      await eventually('readiness', () => !rollout.notReadyReason());
      const counting = () => rollout.otherConfigs?.active.map(({ digest }) => digest) ?? [];
      const until = async (...configs) => {
        const digests = await digestsOf(...configs);
        await eventually(`[${digests}] to count`, () => counting().join() === digests.join());
      };
      return { rollout, proxy, warnings, counting, until };
    }

    test('an upgrade, its end, a rollback, and a ReplicaSet that is deleted', async () => {
      await addReplicaSet('v1', V1, { status: READY });
      await addReplicaSet('v2', V2);
      const [patient, hasty] = [await follow('v2', V2), await follow('v2', V2, { activeForMs: 200 })];
      expect(hasty.counting()).toEqual(await digestsOf(V1));

      await scaleToZero('v1');
      await hasty.until();
      expect([hasty.rollout.otherConfigs, patient.counting()]).toEqual([undefined, await digestsOf(V1)]);
      expect((await follow('v2', V2)).counting()).toEqual(await digestsOf(V1));
      expect((await follow('v2', V2, { activeForMs: 200 })).counting()).toEqual([]);

      await cluster.must('PATCH', pathOf('v1'), { spec: { replicas: 1 } });
      await hasty.until(V1);
      await cluster.must('DELETE', pathOf('v1'));
      await hasty.until();
      expect(patient.counting()).toEqual(await digestsOf(V1));
    });

    test.each([
      ['nobody owns it', () => ({ owners: [] })],
      ['another Deployment of the same name owns it', () => ({ owners: [{ ...owner, uid: randomUUID() }] })],
      ['our Deployment does not control it', () => ({ owners: [{ ...owner, controller: false }] })],
      ['it never had a pod', () => ({ replicas: 0, status: undefined })],
      [
        'its pods read another file',
        () => ({ args: ['serve', '--config=/app/config/patchbay.yaml', '-c', '/own.yaml'] }),
      ],
      ['its pods read other values', () => ({ args: ['serve', '--config=/app/config', '--values=/own.yaml'] })],
      ['it has another image, and no pod has been ready', () => ({ image: 'patchbay:2', status: { replicas: 1 } })],
      [
        'it has other modules, and no pod has been ready',
        () => ({ annotations: { 'modules.patchbay.k8s/a.js': '{' }, status: { replicas: 1 } }),
      ],
    ])('not if %s', async (_, settings) => {
      await addReplicaSet('v1', V1);
      await addReplicaSet('v2', V2, { status: READY, ...settings() });
      expect((await follow('v1', V1)).rollout.otherConfigs).toBeUndefined();
    });

    test('one that is too new for the cluster, only once a pod of it has been ready', async () => {
      const tooNew = [{ mutator: 'tolerations', options: { add: [{ key: 'sla', operator: 'Gt', value: '900' }] } }];
      await addReplicaSet('v1', V1);
      await addReplicaSet('v2', tooNew, { status: { replicas: 1 } });
      const { counting, until } = await follow('v1', V1);
      expect(counting()).toEqual([]);
      await setStatus('v2', READY);
      await until(tooNew);
    });

    test('not our own again, nor one that this release cannot load, which is logged once', async () => {
      await addReplicaSet('v1', V1);
      await addReplicaSet('restarted', V1, { status: READY });
      await addReplicaSet('future', [{ mutator: 'not-invented-yet' }], { image: 'patchbay:2', status: READY });
      const { rollout, warnings, until } = await follow('v1', V1);
      expect([rollout.otherConfigs, rollout.replicaSetCounts]).toEqual([
        undefined,
        { same: 1, counting: 0, ignored: 1 },
      ]);
      await addReplicaSet('v2', V2);
      await until(V2);
      expect(warnings).toMatchObject([{ replicaSet: 'future', problems: [expect.stringContaining('not a mutator')] }]);
    });

    test('three at most: those with ready pods, then the newest', async () => {
      const configs = ['a', 'b', 'c', 'd', 'e'].map(stepsOf);
      for (const [index, steps] of configs.entries())
        await addReplicaSet(`r${index}`, steps, { status: index === 0 && READY });
      await addReplicaSet('v1', V1);
      expect((await follow('v1', V1)).counting()).toEqual(await digestsOf(configs[0], configs[4], configs[3]));
    });

    test("results must suit an older image's config while its pods are ready", async () => {
      await addReplicaSet('v1', V1, { status: READY });
      await addReplicaSet('v2', V2, { image: 'patchbay:2', status: READY });
      const [older, newer] = [await follow('v1', V1), await follow('v2', V2)];
      expect([older.counting(), older.rollout.otherConfigs.mustAlsoPass]).toEqual([await digestsOf(V2), undefined]);
      expect([newer.rollout.otherConfigs.mustAlsoPass.digest]).toEqual(await digestsOf(V1));
      await scaleToZero('v1');
      await eventually('the new config to stand alone', () => !newer.rollout.otherConfigs.mustAlsoPass);
      expect(newer.counting()).toEqual(await digestsOf(V1));
    });

    test('none while the watch is stale, and the replica stays ready', async () => {
      await addReplicaSet('v1', V1, { status: READY });
      await addReplicaSet('v2', V2);
      const { rollout, proxy, until } = await follow('v2', V2, { staleAfterMs: 3000 });
      await until(V1);
      proxy.stall();
      await until();
      expect([rollout.replicaSetCounts, rollout.notReadyReason()]).toEqual([undefined, undefined]);
      proxy.resume();
      await proxy.hangUp();
      await until(V1);
    });

    test('none for a replica whose ReplicaSet does not exist, which says so', async () => {
      await addReplicaSet('v1', V1, { status: READY });
      const { rollout, warnings } = await follow('missing', V2);
      expect(rollout.otherConfigs).toBeUndefined();
      expect(warnings).toMatchObject([{ reason: `no Deployment controls a ReplicaSet ${namespace}/missing` }]);
    });
  });
});
