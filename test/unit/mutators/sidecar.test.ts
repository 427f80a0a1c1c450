import { schemaOf } from '../../../mutators/sidecar/schemas.ts';
import { admit } from '../../../src/engine/admit.ts';
import { managedFieldsFor } from '../../../src/kube/managed-fields.ts';
import { admitKeepingPromises } from '../../support/promises.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

const AGENT = { name: 'agent', image: 'registry.example/platform/agent:1' };
const load = (options, ...others) => configOf([{ mutator: 'sidecar', options }, ...others]);
const agentWith = (fields) => ({ containers: [{ ...AGENT, ...fields }], volumes: [{ name: 'logs', emptyDir: {} }] });
const LOGS = { name: 'logs', mountPath: '/logs' };
const probe = { tcpSocket: { port: 80 } };

test.each([
  [agentWith({ volumeMount: [] }), /volumeMount: unknown key; did you mean "volumeMounts"/],
  [agentWith({ securityContext: { runAsNonroot: true } }), /did you mean "runAsNonRoot"/],
  [agentWith({ volumeMounts: [{ name: 'log', mountPath: '/l' }] }), /"log" is not among this step's volumes \(logs\)/],
  [{ volumeMounts: [{ name: 'ca', mountPath: '/ca' }] }, /options.volumeMounts\[0\].name: "ca" is not among/],
  [agentWith({ volumeDevices: [{ name: 'logs', devicePath: '/dev/x' }] }), /a device needs a persistentVolumeClaim/],
  [agentWith({ resources: { limits: { memory: '1GB' } } }), /"1GB" is not a quantity/],
  [agentWith({ resources: { limits: { mem: '1Gi' } } }), /"mem" is not a/],
  [agentWith({ resources: { requests: { cpu: 2 }, limits: { cpu: '500m' } } }), /requests.cpu: is above its limit/],
  [agentWith({ resources: { requests: { 'example.com/gpu': 1 } } }), /needs an equal limit/],
  [agentWith({ env: [{ name: 'PORT', value: 80 }] }), /the number 80; put it in quotes/],
  [{ env: [{ name: 'A', valueFrom: { fieldRef: { fieldPath: 'spec.node' } } }] }, /"spec.node" is not one of/],
  [{ env: [{ name: 'A' }, { name: 'A' }] }, /env\[1\].name: "A" is in this list twice/],
  [agentWith({ image: 'Agent:1' }), /is not an image reference/],
  [agentWith({ livenessProbe: { httpGet: { port: '8080' } } }), /a number without quotes/],
  [agentWith({ livenessProbe: { periodSeconds: 5 } }), /needs one of exec, httpGet/],
  [{ initContainers: [{ ...AGENT, readinessProbe: probe }] }, /readinessProbe: cannot be set on a container that runs/],
  [{ containers: [AGENT, AGENT] }, /containers\[1\].name: "agent" is in this list twice/],
  [{ containers: [AGENT], initContainers: [AGENT] }, /is the name of one of containers too/],
  [{ ...agentWith({ restartPolicy: 'Always' }), native: false }, /native is false/],
  [{ volumes: [{ name: 'a' }] }, /needs one of emptyDir/],
  [{ volumes: [{ name: 'a', secret: { name: 'keys' } }] }, /secretName: is missing/],
  [{ volumes: [{ name: 'a', secret: { secretName: 'keys', defaultMode: 644 } }] }, /in octal with a leading zero/],
  [
    { ...agentWith({}), volumeMounts: [{ name: 'logs', mountPath: '/l', mountPropagation: 'Bidirectional' }] },
    /every unprivileged pod invalid/,
  ],
  [{ ...agentWith({}), targets: ['App'] }, /is not a container name or glob/],
  [{ appendEnv: [{ name: 'A', value: '$(A) b' }] }, /appendEnv\[0\].value: refers to the variable itself/],
  [{ appendEnv: [{ name: 'A', value: 'b', separator: '' }] }, /"" is not a separator/],
  [{ appendEnv: [{ name: 'A)', value: 'b' }] }, /no \$\(NAME\) could refer to it/],
  [{ appendEnv: [{ name: 'A', value: 'b' }], env: [{ name: 'A', value: '${{ "a" }}' }] }, /is in env too/],
  [{ ...agentWith({}), position: 'middle' }, /position: .*first/],
  [{ ...agentWith({}), position: {} }, /needs either after or before/],
  [{ ...agentWith({}), position: { after: ['a'], before: '${{ ["b"] }}' } }, /needs either after or before/],
  [{ ...agentWith({}), position: { after: ['!a'] } }, /"!a" is not a container name or glob/],
  [{ ...agentWith({}), targetTypes: [] }, /targetTypes: is an empty list/],
  [{ ...agentWith({}), targetTypes: ['native'] }, /targetTypes\[0\]: .*sidecar/],
  [{ ...agentWith({}), files: { 'etc/a': '' } }, /is not the absolute path of a file/],
  [{ ...agentWith({}), files: { '/etc/../a': '' } }, /is not the absolute path of a file/],
  [{ ...agentWith({}), files: { '/a': '', '/a/b': '${{ "b" }}' } }, /cannot be a file beside the mount at "\/a"/],
  [{ ...agentWith({}), files: { '/var/run': '' } }, /cannot be a file beside the mount at "\/var\/run\/secrets/],
  [{ ...agentWith({}), files: { '/run/secrets': '' } }, /cannot be a file beside the mount at "\/var\/run\/secrets/],
  [{ ...agentWith({}), files: { '/var': '' } }, /cannot be a file beside the mount at "\/var\/run\/secrets/],
  [
    {
      ...agentWith({ volumeMounts: [{ ...LOGS, mountPath: '/run/a', readOnly: true }] }),
      files: { '/var/run/a/b': '' },
    },
    /lies inside the read-only mount at "\/run\/a"/,
  ],
  [{ env: [{ name: 'A' }], files: { '/a': '' } }, /files: are for the step's own containers/],
  [{ ...agentWith({ volumeMounts: [LOGS] }), files: { '/logs': '' } }, /mounts a volume at "\/logs"/],
  [
    { ...agentWith({ volumeMounts: [{ ...LOGS, readOnly: true }] }), files: { '/logs/a': '' } },
    /lies inside the read-only mount at "\/logs"/,
  ],
])('%j is refused at load', async (options, message) => {
  await expect(load(options)).rejects.toThrow(message);
});

test('every mistake is reported at once', async () => {
  const options = agentWith({ arg: [], env: [{ name: 'A', value: true }], resources: { limits: { cpu: 'one' } } });
  await expect(load(options)).rejects.toMatchObject({ problems: { length: 3 } });
});

test('names, amounts and whole lists may be computed', async () => {
  const config = await load({
    containers: [
      {
        ...AGENT,
        ports: [{ containerPort: '${{ 9000 + 90 }}' }],
        resources: { requests: { memory: '64Mi' }, limits: { memory: "${{ '1' + 'Gi' }}" } },
        volumeMounts: [{ name: 'shop', mountPath: '/data' }],
      },
    ],
    volumes: [{ name: '${{ request.namespace }}', emptyDir: {} }],
    env: "${{ [{'name': 'A', 'value': object.metadata.name}] }}",
  });
  const { spec } = (await admitKeepingPromises(config, requestFor(pod()))).object;
  expect(spec.initContainers).toMatchObject([
    { ports: [{ containerPort: 9090 }], resources: { limits: { memory: '1Gi' } } },
  ]);
  expect(spec).toMatchObject({ volumes: [{ name: 'shop' }], containers: [{ env: [{ name: 'A', value: 'app' }] }] });
});

test('a computed number or boolean becomes text where Kubernetes wants text', async () => {
  const config = await load({
    containers: [
      { ...AGENT, args: ['${{ 1 + 1 }}'], command: '${{ ["sleep", 5] }}', env: [{ name: 'A', value: '${{ true }}' }] },
    ],
    env: "${{ [{'name': 'N', 'value': size(object.metadata.name)}] }}",
  });
  expect((await admitKeepingPromises(config, requestFor(pod()))).object.spec).toMatchObject({
    initContainers: [{ args: ['2'], command: ['sleep', '5'], env: [{ name: 'A', value: 'true' }] }],
    containers: [{ env: [{ name: 'N', value: '3' }] }],
  });
});

test.each([{ imagePullSecrets: ['${{ optional.none() }}'] }, { env: '${{ optional.none() }}' }])(
  '%j comes to nothing, which is no fault of the pod',
  async (options) => {
    expect(await admit(await load(options), requestFor(pod()))).toMatchObject({ allowed: true, patch: [] });
  },
);

test('a renamed volume keeps within 63 characters', async () => {
  const name = 'v'.repeat(63);
  const config = await load({ volumes: [{ name, emptyDir: {} }], volumeMounts: [{ name, mountPath: '/v' }] });
  const { object } = await admitKeepingPromises(config, requestFor(pod({ volumes: [{ name, secret: {} }] })));
  expect(object.spec.volumes[1].name).toBe(`${'v'.repeat(54)}-patchbay`);
});

test('an image volume is still ours after it has been rewritten', async () => {
  const config = await load(
    { volumes: [{ name: 'ca', image: { reference: 'team/ca:1' } }], volumeMounts: [{ name: 'ca', mountPath: '/ca' }] },
    { mutator: 'images', options: { rewrite: [{ from: '*', to: 'mirror.example' }] } },
  );
  const { object, warnings } = await admitKeepingPromises(config, requestFor(pod()));
  expect(object.spec.volumes).toEqual([{ name: 'ca', image: { reference: 'mirror.example/team/ca:1' } }]);
  expect(warnings).toEqual([]);
});

test('a computed number becomes text in appendEnv and files', async () => {
  const config = await load({
    containers: [AGENT],
    appendEnv: [{ name: 'PORTS', value: '${{ 80 }}', separator: ',' }],
    files: { '/port': '${{ 80 }}' },
  });
  const { metadata, spec } = (await admitKeepingPromises(config, requestFor(pod()))).object;
  expect(spec.containers[0].env).toEqual([{ name: 'PORTS', value: '80' }]);
  expect(Object.values(metadata.annotations)).toContain('80');
});

describe('in a pod whose annotations are nearly at their limit', () => {
  const full = requestFor(pod({}, { annotations: { a: 'x'.repeat(256 * 1024 - 50) } }));
  const withFile = (text, fields) => load({ containers: [AGENT], files: { '/a': text }, ...fields });

  test('files that fit are added', async () => {
    expect((await admitKeepingPromises(await withFile('ü'.repeat(6)), full)).warnings).toEqual([]);
  });

  test('one byte more, and the step adds nothing, or denies if it is required', async () => {
    expect(await admit(await withFile('ü'.repeat(6) + '!'), full)).toMatchObject({
      allowed: true,
      patch: [],
      warnings: [expect.stringMatching(/nothing was added: its files would take the pod's annotations past/)],
    });
    expect((await admit(await withFile('x'.repeat(13), { required: true }), full)).allowed).toBe(false);
  });

  test('safeToEvict gives way, and the rest is added', async () => {
    const { object, warnings } = await admitKeepingPromises(await load(agentWith({})), full);
    expect(object.spec.volumes).toHaveLength(1);
    expect(warnings).toEqual([expect.stringContaining('safe-to-evict-local-volumes was left as it is')]);
  });
});

test('a file cannot go into a read-only volume of the pod that stands in for ours', async () => {
  const options = { ...agentWith({ volumeMounts: [LOGS] }), files: { '/logs/a': '' }, onVolumeConflict: 'reuse' };
  const verdict = await admit(await load(options), requestFor(pod({ volumes: [{ name: 'logs', secret: {} }] })));
  expect(verdict).toMatchObject({ patch: [], warnings: [expect.stringContaining('cannot have the file "/logs/a"')] });
});

describe("a container that has a sidecar's name", () => {
  const options = { containers: [AGENT], env: [{ name: 'AGENT', value: 'on' }] };
  const having = (image, metadata) => pod({ initContainers: [{ name: 'agent', image }] }, metadata);

  test.each(['busybox', 'registry.example/platform/agent:0'])(
    'has the step skipped, with a warning, if it runs %s',
    async (image) => {
      expect(await admit(await load(options), requestFor(having(image)))).toMatchObject({
        allowed: true,
        patch: [],
        steps: [{ outcome: 'skipped' }],
        warnings: [
          expect.stringContaining(`nothing was added: the pod has its own container "agent", which runs "${image}"`),
        ],
      });
    },
  );

  test.each([
    ['with its image', having(AGENT.image)],
    ["with a mirror's copy", having('mirror.example/platform/agent:1')],
    ['on reinvocation, with any image', having('renamed', { managedFields: managedFieldsFor(pod(), 'kubectl') })],
  ])('is the sidecar %s', async (_, object) => {
    const { steps, warnings } = await admitKeepingPromises(await load(options), requestFor(object));
    expect([steps[0].outcome, warnings]).toEqual(['changed', []]);
  });

  test.each([
    ['busybox', 'skipped'],
    ['registry.example/platform/agent:0', 'changed'],
  ])('and runs %s leaves the step %s for a debug container', async (image, outcome) => {
    const oldObject = having(image);
    const object = {
      ...oldObject,
      spec: { ...oldObject.spec, ephemeralContainers: [{ name: 'debug', image: 'debug' }] },
    };
    const request = requestFor(object, { oldObject, subResource: 'ephemeralcontainers' });
    expect((await admit(await load(options), request)).steps[0].outcome).toBe(outcome);
  });
});

describe('a sidecar that arrives without its restartPolicy', () => {
  const managedFields = managedFieldsFor(pod(), 'kubectl');
  const RESTORED = { restartPolicy: 'Always', lifecycle: {} };

  test.each([
    ['gets it back', AGENT, { managedFields }, RESTORED],
    ['gets it back under another image', { ...AGENT, image: 'renamed' }, { managedFields }, RESTORED],
    [
      'needs no lifecycle beside a probe',
      { ...AGENT, startupProbe: probe },
      { managedFields },
      { restartPolicy: 'Always' },
    ],
    ["stays, if it is the client's", AGENT, {}, {}],
    ["stays, if it is another webhook's", { ...AGENT, image: 'busybox', command: ['true'] }, { managedFields }, {}],
  ])('%s', async (_, container, metadata, added) => {
    const request = requestFor(pod({ initContainers: [container] }, metadata));
    const { object } = await admitKeepingPromises(await load({ containers: [AGENT] }), request);
    expect(object.spec.initContainers).toEqual([{ ...container, ...added }]);
  });
});

describe('a port that the pod uses too', () => {
  const ports = [{ containerPort: 8080 }];
  const ours = [{ ...AGENT, ports }];
  const own = { name: 'own', image: 'own', ports };
  const [app, init, native] = [
    { containers: [own] },
    { initContainers: [own] },
    { initContainers: [{ ...own, restartPolicy: 'Always' }] },
  ];

  test.each([
    ['skipped', { containers: ours }, app],
    ['skipped', { containers: ours, native: false }, app],
    ['skipped', { containers: ours }, native],
    ['skipped', { containers: ours, position: 'first' }, init],
    ['skipped', { initContainers: ours }, native],
    ['skipped', { initContainers: [{ ...ours[0], restartPolicy: 'Always' }] }, app],
    ['denied', { containers: ours, required: true }, app],
    ['changed', { containers: ours }, init],
    ['changed', { containers: ours, native: false, position: 'first' }, init],
    ['changed', { initContainers: ours }, app],
    ['changed', { initContainers: ours, position: 'first' }, native],
    ['changed', { containers: ours }, { containers: [{ ...own, ports: [{ ...ports[0], protocol: 'UDP' }] }] }],
  ])('leaves the step %s: %j in %j', async (outcome, options, spec) => {
    const { steps, warnings } = await admitKeepingPromises(await load(options), requestFor(pod(spec)));
    expect([steps[0].outcome, warnings.length]).toEqual([outcome, outcome === 'skipped' ? 1 : 0]);
  });
});

describe('required, in the validating call', () => {
  const withAgent = (image, metadata) =>
    pod({ initContainers: [{ ...AGENT, image, restartPolicy: 'Always' }] }, metadata);
  const mirror = { mutator: 'images', options: { rewrite: [{ from: 'registry.example', to: 'mirror.example' }] } };
  const judge = async (object, oldObject, ...others) =>
    admit(
      await load({ containers: [AGENT], required: true }, ...others),
      requestFor(object, oldObject && { oldObject }),
      {
        phase: 'validate',
      },
    );

  test('refuses a pod that has lost the container', async () => {
    expect((await judge(pod())).message).toMatch(/"agent" is required, but another webhook removed it/);
  });

  test("accepts the image that the config's own steps give it, and no lookalike", async () => {
    const mirrored = withAgent('mirror.example/platform/agent:1');
    expect((await judge(mirrored, undefined, mirror)).allowed).toBe(true);
    expect((await judge(mirrored)).allowed).toBe(false);
    expect((await judge(mirrored, undefined, { ...mirror, match: { namespaces: ['other'] } })).allowed).toBe(false);
    expect((await judge(withAgent('other.example/platform/agent:1'), undefined, mirror)).allowed).toBe(false);
  });

  test('refuses a sidecar that has become a plain init container', async () => {
    expect((await judge(pod({ initContainers: [AGENT] }))).message).toMatch(/"agent" needs restartPolicy: Always/);
  });

  test('judges an update only if it changes that image', async () => {
    const old = withAgent('agent:0');
    expect((await judge(withAgent('agent:0', { labels: { a: 'b' } }), old)).allowed).toBe(true);
    expect((await judge(pod({ activeDeadlineSeconds: 5 }), pod())).allowed).toBe(true);
    expect((await judge(withAgent('mirror.example/platform/agent:1'), old, mirror)).allowed).toBe(true);
    expect((await judge(withAgent('pause'), old, mirror)).message).toMatch(/must run "mirror.example\/platform/);
  });
});

test.each([
  ['IntOrString', 80],
  ['IntOrString', 'http'],
  ['number', 0.5],
  ['Time', '2027-01-01T00:00:00Z'],
  ['opaque', { any: 'thing' }],
])('a field of the type %s that the model gains takes %j', (name, value) => {
  expect(schemaOf({ name }).parse(value)).toEqual(value);
});
