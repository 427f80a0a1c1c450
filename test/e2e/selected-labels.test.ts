// A step changes a label that the pod came with, under real controllers and real RBAC.
import { ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { deployment, pathOf } from '../support/objects.ts';
import { eventually, patchbay, scratchFolder } from '../support/processes.ts';
import { installWithOwnAccount } from '../support/own-account.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { definitionFor, kubernetesWorkloads, specWith } from '../support/workloads.ts';

const MODULE = `export default {
  name: 'module',
  handles: [{ resources: ['pods'], operations: ['CREATE'] }],
  options: { safeParse: (data) => ({ success: true, data }) },
  mutate({ metadata }) { metadata.labels = { tier: 'fixed' }; },
};`;

const FIXED = { app: 'fixed', tier: 'fixed' };
const OVERWRITE = { labels: { team: 'a' }, overwrite: true, operations: ['CREATE', 'UPDATE'] };

function workload(kind, name, labels = { tier: 'own' }) {
  const object = structuredClone(kubernetesWorkloads(name, specWith(IMAGE))[kind]);
  object.spec.template.metadata = { labels: { app: name, ...labels } };
  return object;
}

function ownedBy({ apiVersion, kind, metadata: { name, uid } }, labels) {
  return pod({}, { name: 'owned', labels, ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] });
}

describeWithControllers('the labels that a controller selects on', () => {
  const folder = scratchFolder();
  const steps = Object.entries({
    patched: { mutator: 'patch', options: { overrides: { metadata: { labels: FIXED } } } },
    removed: { mutator: 'patch', options: { remove: ['/metadata/labels'] } },
    module: { mutator: folder.write('module.mjs', MODULE) },
    overwritten: { mutator: 'labels', options: OVERWRITE },
    sets: {
      mutator: 'patch',
      options: { apiResources: ['replicasets.apps'], overrides: { metadata: { labels: FIXED } } },
    },
    added: { mutator: 'labels', options: { labels: { legacy: 'true' } } },
  }).map(([name, step]) => ({ name, ...step, match: { namespaces: [name] } }));
  let cluster, controllers, webhook, older;

  async function list(path, namespace, app) {
    const { apiVersion, kind, items } = await cluster.must('GET', path.replace('*', `namespaces/${namespace}`));
    const named = items.filter(({ metadata }) => metadata.name.startsWith(app));
    return named.map((item) => ({ apiVersion, kind: kind.replace(/List$/, ''), ...item }));
  }
  const podsOf = (namespace, app) => list('/api/v1/*/pods', namespace, app);

  /** The pods, once the controller counts one as its own and, where it tracks revisions, as up to date. */
  async function settled(object, namespace) {
    const stored = await cluster.create(object, namespace);
    await eventually(`the ${object.kind} to count its pod`, async () => {
      const { status } = await cluster.must('GET', pathOf(stored));
      const isTracked = ['StatefulSet', 'Deployment'].includes(object.kind);
      return isTracked ? status.updatedReplicas : (status.updatedNumberScheduled ?? status.active ?? status.replicas);
    });
    return podsOf(namespace, object.metadata.name);
  }

  async function command(args, ...objects) {
    const input = objects.map((object) => JSON.stringify(object)).join('');
    const flags = ['-c', webhook.configFile, '-o', 'json'];
    return JSON.parse((await patchbay([...args, ...flags], { input })).stdout);
  }

  beforeAll(async () => {
    cluster = await startControlPlane();
    for (const { name } of steps) await cluster.namespace({ name, labels: ENFORCE });
    await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'node' } });
    await cluster.must('PATCH', '/api/v1/nodes/node', { spec: { taints: null } });
    const names = ['deployment', 'replicaset', 'statefulset', 'daemonset', 'job', 'replicationcontroller'];
    controllers = startControllers(cluster, names);
    [older] = await settled(deployment('older', { team: 'other' }), 'overwritten');
    webhook = await installWithOwnAccount(cluster, steps);
  });
  afterAll(async () => {
    await Promise.all([controllers?.stop(), webhook?.stop()]);
    await cluster?.stop();
    folder.remove();
  });

  describe.each(['patched', 'removed', 'module'])('%s', (namespace) => {
    test.each(['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicationController', 'Job'])(
      'a %s has one pod, whose other labels are edited',
      async (kind) => {
        const name = kind.toLowerCase();
        const pods = await settled(workload(kind, name), namespace);
        expect(pods).toHaveLength(1);
        const { app, tier } = pods[0].metadata.labels;
        // A Job selects on a label of its own.
        const ofJob = namespace === 'patched' ? 'fixed' : undefined;
        expect({ app, tier }).toEqual({
          app: kind === 'Job' ? ofJob : name,
          tier: namespace === 'removed' ? undefined : 'fixed',
        });
      },
    );
  });

  test('a Deployment keeps its one ReplicaSet', async () => {
    await settled(workload('Deployment', 'web'), 'sets');
    const sets = await list('/apis/apps/v1/*/replicasets', 'sets', 'web');
    expect(sets.map(({ metadata }) => metadata.labels)).toEqual([
      expect.objectContaining({ app: 'web', tier: 'fixed' }),
    ]);
  });

  test('feedback and preview say what stays', async () => {
    const told = workload('Deployment', 'told');
    const warning = expect.stringContaining('label app was left as it is, since the ReplicaSet selects on it');
    expect((await cluster.dryRun(told, 'patched')).warnings).toEqual([warning]);
    const [{ warnings, object }] = await command(['preview', '-', '-n', 'patched'], told);
    expect(warnings).toEqual([warning]);
    expect(object.spec.template.metadata.labels).toEqual({ app: 'told', tier: 'fixed' });
  });

  test('feedback tells of an added label that the selector rules out', async () => {
    const picky = workload('Deployment', 'picky');
    picky.spec.selector.matchExpressions = [{ key: 'legacy', operator: 'DoesNotExist' }];
    expect((await cluster.dryRun(picky, 'added')).warnings).toEqual([expect.stringContaining('selector (!legacy)')]);
  });

  describe('overwrite', () => {
    const DENIAL = 'label team cannot be overwritten, since the ReplicaSet selects on it';
    const teamOf = async (object) => (await cluster.dryRun(object, 'overwritten')).body.metadata.labels?.team;
    const selecting = async () => (await list('/apis/apps/v1/*/replicasets', 'overwritten', 'older'))[0];

    test("replaces a template's label that is in no selector, once it may", async () => {
      const pods = await settled(workload('Deployment', 'web', { team: 'other' }), 'overwritten');
      expect(pods.map(({ metadata }) => metadata.labels.team)).toEqual(['a']);
    });

    test('is not kept away by a made-up owner', async () => {
      const real = await selecting();
      for (const owner of [
        { ...real, metadata: { name: 'missing', uid: real.metadata.uid } },
        { ...real, metadata: { name: real.metadata.name, uid: 'other' } },
        { apiVersion: 'x/v1', kind: 'X', metadata: { name: 'x', uid: '1' } },
        { apiVersion: 'v1', kind: 'Node', metadata: { name: 'node', uid: '1' } },
      ])
        expect([owner.kind, await teamOf(ownedBy(owner, { team: 'other' }))]).toEqual([owner.kind, 'a']);
    });

    test('denies where the real owner selects on the key, as feedback, preview and scan foretell', async () => {
      const owner = await selecting();
      const owned = ownedBy(owner, older.metadata.labels);
      const denial = expect.stringContaining(DENIAL);
      expect((await cluster.dryRun(owned, 'overwritten')).body.message).toEqual(denial);
      const selected = deployment('selected', { team: 'other' });
      expect((await cluster.dryRun(selected, 'overwritten')).warnings).toEqual([denial]);
      const previews = await command(['preview', '-', '-n', 'overwritten'], selected, owned, owner);
      expect(previews.map(({ message }) => message)).toEqual([denial, denial, denial]);
      const { recreated } = await command(['scan', '-n', 'overwritten', '--kubeconfig', cluster.kubeconfig]);
      expect(recreated.filter(({ allowed }) => !allowed).map(({ name }) => name)).toEqual(['older']);
    });

    test('leaves an older pod editable, and with its controller', async () => {
      const { metadata } = await cluster.must('PATCH', pathOf(older), { metadata: { annotations: { note: 'a' } } });
      expect(metadata.labels.team).toBe('other');
    });

    test("reads a custom controller's selector", async () => {
      await cluster.create(definitionFor({ apiVersion: 'example.com/v2', kind: 'CloneSet' }));
      const owning = (name, matchLabels) =>
        eventually('the definition', () =>
          cluster.create(
            { apiVersion: 'example.com/v2', kind: 'CloneSet', metadata: { name }, spec: { selector: { matchLabels } } },
            'overwritten',
          ),
        );
      const labels = { app: 'web', team: 'other' };
      const byApp = ownedBy(await owning('by-app', { app: 'web' }), labels);
      expect((await cluster.dryRun(byApp, 'overwritten')).body.message).toContain('let Patchbay get the CloneSet');
      await cluster.kubectl('create clusterrole clones --verb=get --resource=clonesets.example.com'.split(' '));
      await cluster.kubectl(
        'create clusterrolebinding clones --clusterrole=clones --group=system:serviceaccounts'.split(' '),
      );
      expect(await eventually('the right', () => teamOf(byApp))).toBe('a');
      const { body } = await cluster.dryRun(ownedBy(await owning('by-team', labels), labels), 'overwritten');
      expect(body.message).toContain('the CloneSet selects on it');
    });
  });

  test('without the right, a patch leaves the labels, overwrite denies, and other pods notice nothing', async () => {
    await webhook.remove();
    webhook = await installWithOwnAccount(cluster, steps, ['replicasets']);
    const pods = await settled(workload('Deployment', 'blind'), 'patched');
    expect(pods.map(({ metadata }) => metadata.labels)).toEqual([
      expect.objectContaining({ app: 'blind', tier: 'own' }),
    ]);

    const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', metadata: { name: 'missing', uid: '1' } };
    const forged = await cluster.dryRun(ownedBy(owner, { team: 'other' }), 'overwritten');
    expect(forged.body.message).toMatch(/may select on it, and Patchbay could not read the ReplicaSet/);
    for (const labels of [{ app: 'web' }, { team: 'a' }]) {
      const { body, warnings } = await cluster.dryRun(ownedBy(owner, labels), 'overwritten');
      expect([body.metadata.labels.team, warnings]).toEqual(['a', []]);
    }
  });
});
