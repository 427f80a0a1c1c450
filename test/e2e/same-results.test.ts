// One table of cases through the webhook, `preview`, `test` and `scan`. What the real cluster does is the measure.
import { ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { installDefinitions } from '../support/custom-resources.ts';
import { eventually, patchbay } from '../support/processes.ts';
import { configDocument, IMAGE, pod } from '../support/requests.ts';
import { labelling, namespaceConfig, stepException } from '../support/tenancy.ts';
import { installWebhook } from '../support/webhook.ts';

const only = (app) => ({ objectSelector: { matchLabels: { app } } });
const labelled = (name, value, more) => ({ mutator: 'labels', name, options: { labels: { [name]: value } }, ...more });

const MODULE = `
  export default {
    name: 'account',
    handles: [{ resources: ['pods'], operations: ['CREATE'] }],
    reads: [{ apiResource: 'serviceaccounts', verb: 'get' }, { apiResource: 'resourcequotas', verb: 'list' }],
    options: { safeParse: () => ({ success: true, data: {} }) },
    mutate(pod, _, context) {
      if (context.get('serviceaccounts', pod.spec.subdomain)) context.deny('found an account that has no name');
      for (let port = 0; port < (pod.spec.containers[0].ports?.length ?? 0); port++) context.get('serviceaccounts', 'port-' + port);
      const role = context.get('serviceaccounts', pod.spec.serviceAccountName)?.metadata.annotations?.role;
      if (role) pod.metadata.labels.role = [role, ...context.list('resourcequotas').map(({ kind }) => kind)].join('.');
    },
  };`;

const STEPS = [
  {
    mutator: 'require',
    name: 'overhead',
    match: only('counted'),
    options: { that: '${{ has(object.spec.overhead) }}', message: 'name a RuntimeClass that has an overhead' },
  },
  {
    mutator: 'patch',
    name: 'downgrade',
    match: only('replaced'),
    options: { overrides: { spec: { runtimeClassName: 'plain' } } },
  },
  {
    mutator: 'require',
    name: 'off-sandbox-nodes',
    match: only('replaced'),
    options: { that: '${{ !has(object.spec.nodeSelector) }}', message: "the old class's selector is still there" },
  },
  labelled('runtime', '${{ object.spec.?nodeSelector.runtime }}'),
  labelled('tier', '${{ namespaceObject.metadata.labels.tier }}', { match: only('tiered') }),
  { mutator: 'privileged', options: { onViolation: 'deny' } },
  { mutator: './account.mjs', match: only('reader') },
];
const SETTINGS = { tenants: { mutators: ['labels'] }, exceptions: { namespace: 'default' } };

const runtimeClass = (name, more) => ({
  apiVersion: 'node.k8s.io/v1',
  kind: 'RuntimeClass',
  metadata: { name },
  handler: name,
  ...more,
});
const inShop = (kind, name, more, metadata) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace: 'shop', ...metadata },
  ...more,
});
const NAMESPACE = {
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'shop', labels: { ...ENFORCE, tier: 'gold' } },
};
const HELD = [
  runtimeClass('sandbox', {
    overhead: { podFixed: { cpu: '250m' } },
    scheduling: { nodeSelector: { runtime: 'kata' } },
  }),
  runtimeClass('plain'),
  inShop('ServiceAccount', 'backup', {}, { annotations: { role: 'archivist' } }),
  inShop('ResourceQuota', 'secrets', { spec: { hard: { secrets: '10' } } }),
  namespaceConfig('own', [{ ...labelling({ team: 'a' })[0], match: only('tenant') }], 'shop'),
  stepException(
    'debugging',
    { steps: ['privileged'], match: { namespaces: ['shop'], ...only('excepted') } },
    'default',
  ),
];

const PRIVILEGED = { containers: [{ name: 'app', image: IMAGE, securityContext: { privileged: true } }] };

const withPorts = (length) => ({
  containers: [
    { name: 'app', image: IMAGE, ports: Array.from({ length }, (_, index) => ({ containerPort: 80 + index })) },
  ],
});

/** A name, the label `app`, the pod's spec, and either the step that denies it or what changes. */
const CASES = [
  ['with-overhead', 'counted', { runtimeClassName: 'sandbox' }, { changed: ['runtime'], labels: { runtime: 'kata' } }],
  ['without-overhead', 'counted', { runtimeClassName: 'plain' }, { deniedBy: 'overhead' }],
  ['replaced-class', 'replaced', { runtimeClassName: 'sandbox' }, { changed: ['downgrade'], labels: {} }],
  ['namespace-label', 'tiered', {}, { changed: ['tier'], labels: { tier: 'gold' } }],
  ['tenant-step', 'tenant', {}, { changed: ['own/labels'], labels: { team: 'a' } }],
  ['privileged', 'debug', PRIVILEGED, { deniedBy: 'privileged' }],
  ['exception', 'excepted', PRIVILEGED, { changed: [], labels: {} }],
  [
    'declared-reads',
    'reader',
    { serviceAccountName: 'backup' },
    { changed: ['account'], labels: { role: 'archivist.ResourceQuota' } },
  ],
  ['most-reads', 'reader', withPorts(6), { changed: [], labels: {} }],
].map(([name, app, spec, expected]) => {
  const labels = { case: name, app };
  const workload = {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: { name, namespace: 'shop' },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod(spec).spec } },
  };
  return { name, workload, expected };
});

const listOf = (items) => ({ apiVersion: 'v1', kind: 'List', items });
const namesWith = (steps, wanted) => steps.filter(({ outcome }) => outcome === wanted).map(({ name }) => name);
const addedLabels = ({ labels }) =>
  Object.fromEntries(Object.entries(labels).filter(([key]) => !/^(case|app)$/.test(key)));

describeWithControllers('the same results everywhere', () => {
  let cluster, controllers, webhook, config, previewed, scanned;
  const jsonOf = async (...args) => JSON.parse((await patchbay([...args, '-c', config, '-o', 'json'])).stdout);

  beforeAll(async () => {
    cluster = await startControlPlane();
    await installDefinitions(cluster);
    await cluster.namespace(NAMESPACE.metadata);
    for (const object of HELD) await cluster.create(object, object.metadata.namespace);
    cluster.folder.write('account.mjs', MODULE);
    config = cluster.folder.write('patchbay.yaml', configDocument(STEPS, SETTINGS));
    webhook = await installWebhook(cluster, config);
    controllers = startControllers(cluster, ['replicaset']);
    for (const { workload } of CASES) await cluster.create(workload, 'shop');

    const input = listOf([...CASES.map(({ workload }) => workload), NAMESPACE, ...HELD]);
    previewed = await jsonOf('preview', cluster.folder.write('input.json', input));
    scanned = await jsonOf('scan', '--kubeconfig', cluster.kubeconfig, '-n', 'shop');
  });
  afterAll(async () => {
    await Promise.all([webhook?.remove(), controllers?.stop()]);
    await cluster?.stop();
  });

  describe.each(CASES)('$name', ({ name, workload, expected }) => {
    const { deniedBy, changed, labels } = expected;

    test('in the cluster', async () => {
      const seen = await eventually('a pod or a denial', async () => {
        const [created] = (await cluster.must('GET', `/api/v1/namespaces/shop/pods?labelSelector=case=${name}`)).items;
        const applied = created?.metadata.annotations['patchbay.k8s/applied'];
        if (created) return { changed: applied.split(',').filter(Boolean), labels: addedLabels(created.metadata) };
        const { status } = await cluster.must('GET', `/apis/apps/v1/namespaces/shop/replicasets/${name}`);
        return { deniedBy: /denied the request: step (\S+):/.exec(status.conditions[0].message)[1] };
      });
      expect(seen).toEqual(expected);
    });

    test('in preview', () => {
      const { allowed, steps, object } = previewed.find((result) => result.name === name);
      const made = { changed: namesWith(steps, 'changed'), labels: addedLabels(object.spec.template.metadata) };
      expect(allowed ? made : { deniedBy: namesWith(steps, 'denied').join() }).toEqual(expected);
    });

    test('in a test', async () => {
      const steps = Object.fromEntries((changed ?? [deniedBy]).map((step) => [step, deniedBy ? 'denied' : 'changed']));
      const contains = { spec: { template: { metadata: { labels } } } };
      const outcome = deniedBy ? { allowed: false } : changed.length > 0 ? { contains } : { unchanged: true };
      const written = { apiVersion: 'patchbay.k8s/v1', kind: 'Test', name, expect: { steps, ...outcome } };
      const file = cluster.folder.write(`${name}.test.yaml`, {
        ...written,
        input: listOf([workload, NAMESPACE, ...HELD]),
      });
      const { status, stdout, stderr } = await patchbay(['test', '-c', config, file]);
      expect([status, stdout + stderr]).toEqual([0, expect.stringContaining('1 passed')]);
    });

    test('in scan', () => {
      const { allowed = true, steps = [] } = scanned.recreated.find((entry) => entry.name === name) ?? {};
      expect([allowed, namesWith(steps, allowed ? 'changed' : 'denied')]).toEqual([!deniedBy, changed ?? [deniedBy]]);
    });
  });

  test('scan finds nothing wrong with the pods that the webhook has admitted', async () => {
    const { missed, outdated, notes } = await jsonOf(
      'scan',
      '--kubeconfig',
      cluster.kubeconfig,
      '-n',
      'shop',
      '--outdated',
    );
    expect({ missed, outdated, notes }).toEqual({ missed: [], outdated: [], notes: [] });
  });
});
