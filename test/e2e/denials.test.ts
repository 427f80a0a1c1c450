// A denial names what the user wrote, says when admission set the value, and needs to be obeyed only once.
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { withLaterWebhook } from '../support/other-webhook.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const BOUNDS = { min: { cpu: '100m' }, max: { cpu: 2 } };
const RATIO = { maxLimitRequestRatio: { cpu: 4 } };
const resources = (...options) => options.map((one) => ({ mutator: 'resources', options: one }));
const agent = (container, options) => ({
  mutator: 'sidecar',
  options: { containers: [{ name: 'agent', image: IMAGE, ...container }], ...options },
});

const POLICIES = {
  max: resources({ max: BOUNDS.max }),
  min: resources({ min: BOUNDS.min }),
  bounds: resources(BOUNDS),
  'bounds-and-ratio': resources({ ...BOUNDS, ...RATIO }),
  'min-and-ratio': resources({ min: BOUNDS.min, ...RATIO }),
  defaults: resources({ ...BOUNDS, ...RATIO, requests: { cpu: '200m' }, limits: { cpu: '500m' } }),
  'defaults-of-another-step': resources({ requests: { cpu: '10m' }, limits: { cpu: 1 } }, { ...BOUNDS, ...RATIO }),
};

/** A restriction that denies a sidecar wherever it is added does not load. */
const withException = (step) => ({ ...step, except: { namespaces: ['exempt'] } });

/** The steps of each namespace. */
const CHAINS = {
  ...POLICIES,
  memory: resources({ requests: { memory: '128Mi' }, limits: { memory: '512Mi' }, max: { memory: '4Gi' } }),
  'greedy-agent': [agent({ resources: { limits: { cpu: 3 } } }), ...POLICIES.max.map(withException)],
  'foreign-agent': [
    agent({ image: 'other.example/agent' }),
    withException({ mutator: 'images', options: { allowed: [IMAGE.split('/')[0]] } }),
  ],
  'bad-rewrite': [
    { mutator: 'images', options: { rewrite: [{ from: '*', to: 'cache.example' }], allowed: ['ok.example'] } },
  ],
  'privileged-agent': [
    agent({ securityContext: { privileged: true } }),
    { mutator: 'privileged', options: { onViolation: 'deny' } },
  ],
  privileged: [{ mutator: 'privileged' }],
  required: [agent({}, { required: true })],
  selector: [{ mutator: 'node-selector', options: { default: 'pool=a', allowedByNamespace: { '*': 'pool=a' } } }],
  tolerations: [{ mutator: 'tolerations', options: { allowed: [{ key: 'spot' }] } }],
  classes: [{ mutator: 'storage-class', options: { namespaceAnnotation: true, allowed: ['fast'] } }],
};

const podWith = (container) => pod({ containers: [{ name: 'app', image: IMAGE, ...container }] });
const claim = (spec, metadata) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data', ...metadata },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...spec },
});

/** What someone would write next who does just what the message says. */
function obey(written, message) {
  const next = { ...written };
  const ratio = /\(raise the request to (\w+), or lower the limit\)/.exec(message);
  if (ratio) return { ...next, requests: ratio[1] };
  const demands = message.matchAll(/(requests|limits)\.cpu[^(]*\((?:lower|raise|set) .*?to \D*(\w+)([^)]*)\)/g);
  for (const [, field, amount, rest] of demands) {
    next[field] = amount;
    if (rest.includes('its request too') && written.requests) next.requests = amount;
  }
  return next;
}

describeWithCluster('a denial', () => {
  let cluster, webhook;
  beforeAll(async () => {
    cluster = await startControlPlane();
    const annotations = { 'patchbay.k8s/default-storage-class': 'archive' };
    for (const name of Object.keys(CHAINS)) await cluster.namespace({ name, labels: ENFORCE, annotations });
    const steps = Object.entries(CHAINS).flatMap(([name, chain]) =>
      chain.map((step, place) => ({ ...step, name: `${name}-${place}`, match: { namespaces: [name] } })),
    );
    webhook = await installWebhook(cluster, steps);
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  async function denialOf(namespace, object) {
    const { status, body } = await cluster.dryRun(object, namespace);
    if (status !== 201 && status !== 403) throw new Error(body.message);
    return body.message?.replace(/^.*?denied the request: step [\w-]+: /, '');
  }

  test.each(Object.keys(POLICIES))(
    'of resources under %s names what was written, and is obeyed once',
    async (policy) => {
      const AMOUNTS = ['0', '10m', '50m', '300m', '2', '3', '16'];
      const pairs = [undefined, ...AMOUNTS].flatMap((requests, index) =>
        [undefined, ...AMOUNTS.slice(Math.max(index - 1, 0))].map((limits) => ({ requests, limits })),
      );
      const send = ({ requests, limits }) =>
        denialOf(policy, podWith({ resources: { requests: { cpu: requests }, limits: { cpu: limits } } }));
      const faults = [];
      let denied = 0;
      for (const written of pairs) {
        const message = await send(written);
        if (!message) continue;
        denied++;
        for (const [, field, rest] of message.matchAll(/(?:has|and) (requests|limits)\.cpu \w+([^(]*)/g)) {
          if (!written[field] !== rest.startsWith(', set by admission')) faults.push({ written, message, field });
        }
        const again = await send(obey(written, message));
        if (again) faults.push({ written, message, again });
      }
      expect(faults).toEqual([]);
      expect(denied).toBeGreaterThan(5);
    },
  );

  test('names the limit, and not the request that was copied from it', async () => {
    expect(await denialOf('memory', podWith({ resources: { limits: { memory: '8Gi' } } }))).toBe(
      'container "app" has limits.memory 8Gi (lower it to the maximum, 4Gi, and its request too if you set one)',
    );
  });

  test.each([
    ['greedy-agent', pod(), /^container "agent", which admission added, has limits.cpu 3 \(it must be at most 2; ask/],
    ['foreign-agent', pod(), /\(container "agent", which admission added\) is not allowed; ask the cluster's/],
    ['bad-rewrite', pod(), /admission may have rewritten its image/],
    ['privileged-agent', pod(), /"agent" may not be privileged; admission set securityContext.privileged, so ask/],
    ['classes', claim(), /"archive", .*admission chose this one/],
  ])('says that admission set the value: %s', async (namespace, object, expected) => {
    expect(await denialOf(namespace, object)).toMatch(expected);
  });

  test('says so of what a later webhook has set, and not of what the user wrote', async () => {
    const edit = ({ metadata, spec }) => {
      const [app] = spec.containers;
      if (metadata.namespace === 'memory') app.resources.limits.memory = '5Gi';
      if (metadata.namespace === 'selector') spec.nodeSelector.disk = 'ssd';
      if (metadata.namespace === 'tolerations') spec.tolerations.push({ key: 'gpu' });
      if (metadata.namespace === 'required') spec.initContainers[0].image = 'pause';
    };
    await withLaterWebhook(cluster, edit, async () => {
      expect(await denialOf('memory', pod())).toBe(
        'container "app" has limits.memory 5Gi, set by admission ' +
          "(set your own to at most 4Gi, or ask the cluster's administrator)",
      );
      expect(await denialOf('selector', pod())).toMatch(/"disk=ssd".*; admission set it, so ask/);
      expect(await denialOf('tolerations', pod())).toMatch(/administrator \(admission .* added "gpu/);
      expect(await denialOf('required', pod())).toMatch(/not "pause"; admission set that image/);
    });
    for (const [namespace, object] of [
      ['selector', pod({ nodeSelector: { disk: 'ssd' } })],
      ['tolerations', pod({ tolerations: [{ key: 'gpu' }] })],
      ['required', podWith({ name: 'agent', image: 'pause' })],
      ['classes', claim({ storageClassName: 'slow' })],
      ['privileged-agent', podWith({ name: 'agent', securityContext: { privileged: true } })],
    ])
      expect(await denialOf(namespace, object)).not.toContain('admission');
  });

  test('names all that one step objects to', async () => {
    expect(await denialOf('selector', pod({ nodeSelector: { pool: 'b', disk: 'ssd' } }))).toMatch(
      /"pool=b", which conflicts .*; spec.nodeSelector has "disk=ssd", but/,
    );
    const annotations = { 'volume.beta.kubernetes.io/storage-class': 'slow' };
    expect(await denialOf('classes', claim({ storageClassName: 'slow' }, { annotations }))).toMatch(
      /^spec.storageClassName is "slow".*; the annotation \S+ is "slow"/,
    );
    const volumeMounts = ['a', 'b'].map((name) => ({ name, mountPath: `/${name}`, mountPropagation: 'Bidirectional' }));
    const containers = ['one', 'two'].map((name) => ({
      name,
      image: IMAGE,
      securityContext: { privileged: true },
      volumeMounts,
    }));
    expect(await denialOf('privileged', pod({ containers, volumes: [{ name: 'a' }, { name: 'b' }] }))).toMatch(
      /"one" .* mount "a", "b" .* "two" .* mount "a", "b"/,
    );
  });
});
