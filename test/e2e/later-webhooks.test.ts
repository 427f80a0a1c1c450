// What the steps added to a pod stays right when a webhook after ours edits it.
import {
  describeWithCluster,
  ENFORCE,
  serverIsAtLeast,
  startControlPlane,
  testFrom,
} from '../support/control-plane.ts';
import { installOtherWebhook } from '../support/other-webhook.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const DEFAULTS = { requests: { memory: '128Mi' }, limits: { memory: '512Mi' } };
const memory = (request, limit) => ({ requests: { memory: request }, limits: { memory: limit } });
const SLEEP = { preStop: { sleep: { seconds: 5 } } };
const PROFILE = { appArmorProfile: { type: 'RuntimeDefault' } };

/** Each is for the namespace of its name. */
const STEPS = {
  resources: { mutator: 'resources', options: DEFAULTS },
  patch: { mutator: 'patch', options: { defaults: { spec: { containers: [{ name: '*', resources: DEFAULTS }] } } } },
  sidecar: { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: IMAGE, resources: DEFAULTS }] } },
  gpu: { mutator: 'resources', options: { limits: { 'example.com/gpu': 1 } } },
  pages: { mutator: 'resources', options: { limits: { cpu: 1, 'hugepages-2Mi': '2Mi' } } },
  bounded: { mutator: 'resources', options: { ...DEFAULTS, max: { memory: '1Gi' } } },
  hardened: { mutator: 'pod-security' },
  ...(serverIsAtLeast('1.30') && {
    newer: {
      mutator: 'sidecar',
      options: { containers: [{ name: 'agent', image: IMAGE, lifecycle: SLEEP, securityContext: PROFILE }] },
    },
  }),
};

/** The sidecar, or else the app. */
const subjectOf = ({ spec }) => spec.initContainers?.[0] ?? spec.containers[0];
const withResources = (resources) => pod({ containers: [{ name: 'app', image: IMAGE, resources }] });
const setting = (side, amounts) => (object) => {
  const { resources } = subjectOf(object);
  resources[side] = { ...resources[side], ...amounts };
};

describeWithCluster('beside a later webhook', () => {
  let cluster, webhook, removeOther, edit;
  beforeAll(async () => {
    cluster = await startControlPlane();
    for (const name of Object.keys(STEPS)) await cluster.namespace({ name, labels: ENFORCE });
    const steps = Object.entries(STEPS).map(([name, step]) => ({ ...step, name, match: { namespaces: [name] } }));
    webhook = await installWebhook(cluster, steps);
    removeOther = await installOtherWebhook(cluster, 'zz-rival', (object) => edit(object));
  });
  afterAll(async () => {
    await removeOther?.();
    await webhook?.remove();
    await cluster?.stop();
  });

  /** The stored pod, or the message of its refusal. */
  async function admitted(namespace, laterEdit, object = pod()) {
    edit = laterEdit;
    const { status, body } = await cluster.dryRun(object, namespace);
    return status === 201 ? body : body.message;
  }
  async function resourcesOf(...given) {
    const result = await admitted(...given);
    return result.spec ? subjectOf(result).resources : result;
  }

  describe.each(['resources', 'patch', 'sidecar'])('the amounts of %s', (step) => {
    test('rise to its request, and fall to its limit', async () => {
      expect(await resourcesOf(step, setting('requests', { memory: '1Gi' }))).toEqual(memory('1Gi', '1Gi'));
      expect(await resourcesOf(step, setting('limits', { memory: '64Mi' }))).toEqual(memory('64Mi', '64Mi'));
    });

    test('stay where they fit', async () => {
      expect(await resourcesOf(step, setting('requests', { memory: '256Mi' }))).toEqual(memory('256Mi', '512Mi'));
    });

    testFrom('1.34')('go where they exceed its pod-level resources', async () => {
      const stored = await admitted(step, ({ spec }) => (spec.resources = { limits: { memory: '100Mi' } }));
      expect(stored.spec ?? stored).toMatchObject({ resources: memory('100Mi', '100Mi') });
      expect(subjectOf(stored).resources).toEqual({});
    });
  });

  describe.each(['resources', 'patch'])('a default of %s', (step) => {
    test('gives way when the webhook replaces all amounts', async () => {
      const replace = (object) => (subjectOf(object).resources = { requests: { memory: '1Gi' } });
      expect(await resourcesOf(step, replace)).toEqual(memory('1Gi', '1Gi'));
    });

    test("gives way when the webhook overwrites the client's request", async () => {
      const sent = withResources({ requests: { memory: '600Mi' } });
      expect(await resourcesOf(step, setting('requests', { memory: '1Gi' }), sent)).toEqual(memory('1Gi', '1Gi'));
    });

    test("is told from the client's equal value, which never gives way", async () => {
      for (const later of [setting('requests', { memory: '1Gi' }), setting('limits', { memory: '64Mi' })])
        expect(await resourcesOf(step, later, withResources(DEFAULTS))).toContain('must be less than or equal to');
    });
  });

  test("an extended resource's request follows the new limit", async () => {
    const two = { 'example.com/gpu': '2' };
    expect(await resourcesOf('gpu', setting('limits', two))).toEqual({ requests: two, limits: two });
  });

  testFrom('1.34')('the huge pages that the pod got from our default are worked out again', async () => {
    const pages = { 'hugepages-2Mi': '8Mi' };
    const stored = await admitted('pages', setting('limits', pages), pod({ resources: { limits: { memory: '1Gi' } } }));
    expect(stored.spec?.resources ?? stored).toMatchObject({ requests: pages, limits: pages });
  });

  test('a bound does not give way', async () => {
    expect(await resourcesOf('bounded', setting('requests', { memory: '2Gi' }))).toContain('step bounded');
  });

  test('a container that it makes privileged loses our allowPrivilegeEscalation: false', async () => {
    const stored = await admitted('hardened', (object) => (subjectOf(object).securityContext.privileged = true));
    expect(stored.spec ? subjectOf(stored).securityContext : stored).toMatchObject({ privileged: true });
    expect(subjectOf(stored).securityContext.allowPrivilegeEscalation).toBeUndefined();
  });

  testFrom('1.30')('newer fields that it drops come back, unless it has put another in their place', async () => {
    const withHook = (preStop) => (object) =>
      Object.assign(subjectOf(object), { lifecycle: { preStop }, securityContext: {} });
    const restored = await admitted('newer', withHook({}));
    expect(restored.spec ? subjectOf(restored) : restored).toMatchObject({
      lifecycle: SLEEP,
      securityContext: PROFILE,
    });
    const preStop = { exec: { command: ['true'] } };
    expect(subjectOf(await admitted('newer', withHook(preStop))).lifecycle).toEqual({ preStop });
  });
});
