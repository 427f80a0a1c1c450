// The API server is the judge of `preview`: what it stores through the webhook must be what it stores, without the
// webhook, when it is given the preview's result.
import { join } from 'node:path';
import { parseYaml } from '../../src/yaml/read.ts';
import { toYaml } from '../../src/yaml/write.ts';
import { loadConfig } from '../../src/config/load.ts';
import { withDefaults } from '../../src/kube/model/stored-form.ts';
import { PLACEHOLDERS } from '../../src/simulate/placeholders.ts';
import { asReceived } from '../../src/simulate/requests.ts';
import { dependentsOf } from '../../src/simulate/workloads.ts';
import { ENFORCE, KUBE_VERSION, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import {
  CASES,
  CORPUS,
  createServiceAccounts,
  manifestFiles,
  objectsIn,
  podOf,
  podsAndClaims,
} from '../support/corpus.ts';
import { previewFiles } from '../support/imports.ts';
import { eventually, patchbay, ROOT } from '../support/processes.ts';
import { configDocument, IMAGE, nodeAffinity, pod } from '../support/requests.ts';
import { withoutRevision } from '../support/revision.ts';
import { installWebhook } from '../support/webhook.ts';

const CONFIG = join(ROOT, 'test/fixtures/every-mutator.yaml');
const FOLDERS = [CASES, ...(CORPUS ? [CORPUS] : [])];

const SAMPLES = [
  ...objectsIn(join(ROOT, 'test/fixtures/server-defaults.yaml')).map((object) => ({
    source: object.metadata.name,
    object,
  })),
  // A double cannot carry the big integers to the API server; kubectl does, below.
  ...FOLDERS.flatMap(podsAndClaims).filter(({ source }) => !source.includes('big-integers')),
];

const sorted = (list) => list?.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
const isToken = ({ name }) => name.startsWith('kube-api-access-');
const withoutRandomNames = (value) =>
  JSON.parse(JSON.stringify(value).replace(/kube-api-access-\w+/g, 'kube-api-access-'));

/** The API server appends its token and tolerations, so they come before a webhook's additions but after a manifest's. */
function stored(object) {
  const { metadata, spec } = withoutRevision(object);
  const { labels, annotations } = metadata;
  const tokenLast = (list) => list?.toSorted((a, b) => isToken(a) - isToken(b));
  const mounts = (list) =>
    list?.map((container) => ({ ...container, volumeMounts: tokenLast(container.volumeMounts) }));
  const { containers, initContainers, volumes, tolerations } = spec;
  const lists = { containers: mounts(containers), initContainers: mounts(initContainers), volumes: tokenLast(volumes) };
  return withoutRandomNames({ labels, annotations, spec: { ...spec, ...lists, tolerations: sorted(tolerations) } });
}

function workload(kind, apiVersion, spec, podSpec = {}) {
  const labels = { app: kind.toLowerCase() };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'app', image: IMAGE }], ...podSpec } };
  return {
    apiVersion,
    kind,
    metadata: { name: labels.app },
    spec: spec({ template, selector: { matchLabels: labels } }),
  };
}

const claim = {
  metadata: { name: 'data' },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
};
const NO_GPU = nodeAffinity({ matchExpressions: [{ key: 'gpu', operator: 'DoesNotExist' }] });
const WORKLOADS = [
  ...['Deployment', 'ReplicaSet', 'DaemonSet'].map((kind) => workload(kind, 'apps/v1', (spec) => spec, NO_GPU)),
  workload('StatefulSet', 'apps/v1', (spec) => ({ ...spec, serviceName: 'all', volumeClaimTemplates: [claim] })),
  workload('ReplicationController', 'v1', ({ template }) => ({ template })),
  workload('Job', 'batch/v1', ({ template }) => ({ template }), { restartPolicy: 'Never' }),
];

describeWithControllers('preview against the API server', () => {
  let cluster, webhook, enforced, plain, flags;

  beforeAll(async () => {
    cluster = await startControlPlane();
    enforced = await cluster.namespace({ labels: { ...ENFORCE, team: 'shop' } });
    plain = await cluster.namespace();
    for (const namespace of [enforced, plain]) await createServiceAccounts(cluster, SAMPLES, namespace);
    const { stdout } = await cluster.kubectl(['get', 'namespaces', '-o', 'yaml']);
    flags = ['-c', CONFIG, '-n', enforced, '--namespace-file', cluster.folder.write('namespaces.yaml', stdout)];
    webhook = await installWebhook(cluster, CONFIG);
  });

  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  async function preview(objects) {
    const input = objects.map((object) => JSON.stringify(object)).join('\n');
    return JSON.parse(
      (await patchbay(['preview', ...flags, '--kube-version', KUBE_VERSION, '-o', 'json', '-'], { input })).stdout,
    );
  }

  let valid;
  async function validSamples() {
    if (valid) return valid;
    valid = [];
    for (const sample of SAMPLES) {
      const { status, body } = await cluster.dryRun(sample.object, plain);
      if (status === 201) valid.push({ ...sample, unmutated: body });
    }
    expect(valid.length).toBeGreaterThan(SAMPLES.length * 0.85);
    return valid;
  }

  test("steps get each pod with the API server's own defaults", async () => {
    for (const { source, object, unmutated } of await validSamples()) {
      if (object.kind !== 'Pod' || object.spec.priorityClassName) continue;
      // Kubernetes drops the fields that it does not know, and only defaults the drivers that it has removed.
      const { volumes: ours = [], ...spec } = withoutRandomNames(asReceived(object, plain).spec);
      const { volumes: theirs = [], ...expected } = withoutRandomNames(unmutated.spec);
      expect({ source, spec }).toMatchObject({ source, spec: expected });
      expect(theirs.map(({ name }) => name)).toEqual(ours.map(({ name }) => name));
    }
  });

  test('each pod and claim is stored, or denied, as previewed', async () => {
    const samples = await validSamples();
    const entries = await preview(samples.map(({ object }) => object));
    expect(entries).toHaveLength(samples.length);
    for (const [index, { source, object }] of samples.entries()) {
      const { allowed, message, warnings, object: previewed } = entries[index];
      const real = await cluster.dryRun(object, enforced);
      expect({ source, allowed }).toEqual({ source, allowed: real.status === 201 });
      // Only a manifest shows that a class is null.
      const expected = object.spec.storageClassName === null ? [] : warnings;
      expect(real.warnings.filter((warning) => warning.startsWith('patchbay')).sort()).toEqual(expected.toSorted());
      if (!allowed) expect(real.body.message).toContain(message);
      else
        expect({ source, ...stored((await cluster.dryRun(previewed, plain)).body) }).toEqual({
          source,
          ...stored(real.body),
        });
    }
    expect(new Set(entries.map(({ allowed }) => allowed)).size).toBe(2);
  });

  test("each workload's template comes out as its pod is stored", async () => {
    // A DaemonSet's pods have their controller's tolerations, which `podOf` lacks; a real controller judges them below.
    const workloads = FOLDERS.flatMap(manifestFiles)
      .flatMap(objectsIn)
      .filter(
        (object) =>
          !['Pod', 'DaemonSet'].includes(object.kind) &&
          /^(apps\/|batch\/|)v1$/.test(object.apiVersion) &&
          podOf(object),
      )
      .map((object) => ({ ...object, metadata: { ...object.metadata, namespace: enforced } }));
    const usable = [];
    for (const object of workloads) if ((await cluster.dryRun(object, enforced)).status === 201) usable.push(object);
    const entries = await preview(usable);
    expect(entries.length).toBeGreaterThan(3);
    for (const [index, { name, allowed, object }] of entries.entries()) {
      const real = await cluster.dryRun(podOf(usable[index]), enforced);
      // Some templates make pods that the API server refuses by itself.
      expect({ name, allowed }).toEqual({ name, allowed: !real.text.includes('denied the request') });
      if (real.status !== 201) continue;
      expect((await cluster.dryRun(object, enforced)).status).toBe(201);
      const [previewed, expected] = [(await cluster.dryRun(podOf(object), plain)).body, real.body].map(stored);
      // A StatefulSet's controller sets the host name, so the step's default does not apply.
      if (object.kind === 'StatefulSet') delete expected.spec.hostname;
      expect({ name, ...previewed.spec }).toEqual({ name, ...expected.spec });
    }
  });

  test("steps get each workload with the API server's own defaults", async () => {
    const service = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'all' }, spec: { ports: [{ port: 80 }] } };
    for (const object of [...WORKLOADS, service]) {
      const { spec } = (await cluster.dryRun(object, plain)).body;
      const allocated = [
        'selector',
        'template',
        'volumeClaimTemplates',
        'clusterIP',
        'clusterIPs',
        'ipFamilies',
        'ipFamilyPolicy',
      ];
      const own = (fields) => Object.fromEntries(Object.entries(fields).filter(([key]) => !allocated.includes(key)));
      expect(own(withDefaults(object).spec)).toEqual(own(spec));
    }
  });

  test('kubectl creates the output of the hard cases with their exact values, and the webhook adds nothing', async () => {
    const files = manifestFiles(CASES).filter((file) => /\/(10|27|4[1235])-/.test(file));
    // Without the account, the pull secrets would be left to the webhook.
    const account = cluster.folder.write('account.json', {
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: 'default' },
    });
    const args = ['--kube-version', KUBE_VERSION, '-o', 'yaml', '--partial', ...files, account];
    const output = await patchbay(['preview', ...flags, ...args]);
    expect(output.status).toBe(1);
    const create = (namespace) =>
      cluster.kubectl(['create', '-n', namespace, '--dry-run=server', '-o', 'json', '-f', '-'], {
        // The account exists already.
        input: output.stdout.slice(0, output.stdout.lastIndexOf('---')),
      });
    const [once, twice] = [await create(plain), await create(enforced)];
    expect([once.status, twice.status]).toEqual([0, 0]);
    const pods = ({ stdout }) =>
      parseYaml(stdout, '')
        .map(({ value }) => value)
        .filter(({ kind }) => kind === 'Pod');
    expect(pods(twice).map(stored)).toEqual(pods(once).map(stored));

    const [generated, big, modes, words, kindless] = pods(once);
    expect([generated, big, kindless].map(({ metadata }) => metadata.name)).toEqual([
      expect.stringMatching(/^worker-/),
      'big',
      'kindless',
    ]);
    expect(once.stdout).toContain('"terminationGracePeriodSeconds": 9007199254740993');
    expect(once.stdout).toContain('"tolerationSeconds": 9223372036854775807');
    expect(modes.spec.volumes.flatMap(({ secret }) => secret?.defaultMode ?? [])).toEqual([0o400, 0o644, 0o440, 420]);
    expect(words.spec).toMatchObject({ hostNetwork: true, enableServiceLinks: false });
    expect(
      words.spec.containers[0].env
        .slice(0, 9)
        .map(({ value }) => value)
        .join(' '),
    ).toBe('no on Y 0755 1e3 1_000 0o17 2024-01-02 12:30');
    expect(kindless.spec.initContainers[0].name).toBe('log-agent');
  });

  test('kubectl apply --prune deletes nothing when an object is denied', async () => {
    const namespace = await cluster.namespace();
    const metadata = { name: 'data', labels: { app: 'pruned' } };
    const objects = [
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: { ...claim.spec, storageClassName: 'slow' } },
      { apiVersion: 'v1', kind: 'ConfigMap', metadata },
    ];
    const input = objects.map(toYaml).join('---\n');
    const apply = (input) =>
      cluster.kubectl(['apply', '-n', namespace, '--prune', '-l', 'app=pruned', '-f', '-'], { input });
    const steps = [{ mutator: 'storage-class', options: { allowed: ['fast'] } }];
    const config = cluster.folder.write('fast.json', configDocument(steps));
    const applyPreview = async (...args) =>
      apply((await patchbay(['preview', '-c', config, ...args, '-'], { input })).stdout);

    expect((await apply(input)).status).toBe(0);
    for (const format of ['yaml', 'json'])
      expect(await applyPreview('-o', format)).toMatchObject({ status: 1, stdout: '' });
    expect((await applyPreview('-o', 'yaml', '--partial')).stdout).toContain('persistentvolumeclaim/data pruned');
  });

  test('a RuntimeClass in the input reaches the steps as the API server merges it', async () => {
    const runtimeClass = {
      apiVersion: 'node.k8s.io/v1',
      kind: 'RuntimeClass',
      metadata: { name: 'sandbox' },
      handler: 'sandbox',
      overhead: { podFixed: { cpu: 0.25 } },
      scheduling: { nodeSelector: { sandbox: 'true' }, tolerations: ['own', 'sandbox'].map((key) => ({ key })) },
    };
    const fields = {
      runtimeClassName: 'sandbox',
      nodeSelector: { pool: 'a' },
      tolerations: [{ key: 'own', operator: 'Exists' }],
    };
    await cluster.create(runtimeClass);
    const { spec } = await eventually('the class to be known', async () => {
      const { status, body } = await cluster.dryRun(pod(fields), plain);
      return status === 201 && body;
    });
    const config = await loadConfig(CONFIG);
    const file = cluster.folder.write('sandbox.yaml', [pod(fields), runtimeClass].map(toYaml).join('---\n'));
    const [{ admissions }] = await previewFiles(config, [file], { namespace: plain });
    expect(withoutRandomNames(admissions[0].request.object.spec)).toEqual(withoutRandomNames(spec));
  });

  test('the pod that stands for a workload is the one that its controller sends', async () => {
    const namespace = await cluster.namespace();
    await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'node' } });
    await cluster.must('PATCH', '/api/v1/nodes/node', { spec: { taints: null } });
    for (const object of WORKLOADS) await cluster.create(object, namespace);
    const manager = startControllers(cluster, [
      'deployment',
      'replicaset',
      'daemonset',
      'statefulset',
      'replicationcontroller',
      'job',
    ]);
    try {
      const pods = await eventually('a pod of each workload', async () => {
        const { items } = await cluster.must('GET', `/api/v1/namespaces/${namespace}/pods`);
        return items.length === WORKLOADS.length && items;
      });
      const gist = ({ metadata, spec }) => ({
        labels: Object.keys(metadata.labels).sort(),
        owner: metadata.ownerReferences[0].kind,
        spec: withoutRandomNames(spec),
      });
      for (const object of WORKLOADS) {
        const real = pods.find(({ metadata }) => metadata.labels.app === object.metadata.name);
        const [pod] = dependentsOf(withDefaults(object), { ...PLACEHOLDERS, nodeName: 'node' });
        expect(gist(asReceived(pod.object, namespace))).toEqual(gist(real));
      }
    } finally {
      await manager.stop();
    }
  });
});
