import {
  describeWithCluster,
  ENFORCE,
  serverIsAtLeast,
  startControlPlane,
  testFrom,
} from '../support/control-plane.ts';
import { caseObjects, podOf } from '../support/corpus.ts';
import { withLaterWebhook } from '../support/other-webhook.ts';
import { eventually } from '../support/processes.ts';
import { IMAGE, pod, requestFor } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

// The names are those that the cases ask for.
const SIDECAR = {
  name: 'sidecar',
  image: 'registry.example/platform/sidecar:1.0',
  ports: [{ name: 'metrics', containerPort: 9090 }],
  resources: { requests: { cpu: '60m', memory: '96Mi' }, limits: { cpu: '300m', memory: '192Mi' } },
  readinessProbe: { tcpSocket: { port: 'metrics' } },
  volumeMounts: [{ name: 'sidecar-data', mountPath: '/sidecar' }],
};
const USUAL = {
  containers: [SIDECAR],
  volumes: [{ name: 'sidecar-data', emptyDir: {} }],
  volumeMounts: [{ name: 'sidecar-data', mountPath: '/sidecar' }],
  needsToken: true,
};
const usualWith = (fields, options) => ({ ...USUAL, containers: [{ ...SIDECAR, ...fields }], ...options });

// One of each source that the API server fills in or respells.
const DEFAULTED_VOLUMES = [
  { emptyDir: { sizeLimit: '0.5Gi', medium: '' } },
  { configMap: { name: 'a', items: [{ key: 'k', path: 'p' }] } },
  { secret: { secretName: 'a', optional: false, items: [] } },
  { hostPath: { path: '/var/log' } },
  { persistentVolumeClaim: { claimName: 'a', readOnly: false } },
  { csi: { driver: 'csi.example.com', volumeAttributes: {} } },
  { nfs: { server: 'nfs.example', path: '/' } },
  {
    downwardAPI: {
      items: [
        { path: 'labels', fieldRef: { fieldPath: 'metadata.labels' } },
        { path: 'cpu', resourceFieldRef: { containerName: 'app', resource: 'limits.cpu' } },
      ],
    },
  },
  { projected: { sources: [{ serviceAccountToken: { path: 'token' } }, { configMap: { name: 'a' } }] } },
  {
    ephemeral: {
      volumeClaimTemplate: { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1024Mi' } } } },
    },
  },
].map((source, index) => ({ name: `v${index}`, ...source }));

const DEFAULTS = {
  mutator: 'resources',
  options: { requests: { cpu: '10m', memory: '16Mi' }, limits: { cpu: '500m', memory: '512Mi' } },
};
const sidecar = (options) => ({ mutator: 'sidecar', options });
const HALF_SIZED = sidecar(usualWith({ resources: { requests: { cpu: '60m' } } }));

/** The steps of each scenario apply in the namespaces whose names start with its own. */
const SCENARIOS = {
  usual: [sidecar(USUAL)],
  plain: [sidecar({ ...USUAL, native: false })],
  before: [DEFAULTS, HALF_SIZED],
  after: [HALF_SIZED, DEFAULTS],
  unsized: [sidecar(usualWith({ resources: undefined }))],
  paged: [
    sidecar(usualWith({ resources: { limits: { memory: '64Mi', 'hugepages-2Mi': '4Mi' } } })),
    { mutator: 'resources', options: { limits: { 'hugepages-2Mi': '2Mi', memory: '32Mi' } } },
  ],
  bare: [sidecar({ containers: [{ name: 'sidecar', image: SIDECAR.image }] })],
  mesh: [sidecar(usualWith({ securityContext: { capabilities: { add: ['NET_ADMIN'] } } }))],
  fussy: [
    sidecar(
      usualWith(
        {
          ports: [{ containerPort: 1, hostPort: 9090 }],
          readinessProbe: undefined,
          lifecycle: serverIsAtLeast('1.30') ? { preStop: { sleep: { seconds: 20 } } } : undefined,
          resizePolicy: [{ resourceName: 'memory', restartPolicy: 'RestartContainer' }],
        },
        { native: false },
      ),
    ),
    sidecar({
      containers: [
        { name: 'resized', image: IMAGE, resizePolicy: [{ resourceName: 'cpu', restartPolicy: 'RestartContainer' }] },
      ],
    }),
    sidecar({
      containers: [{ name: 'disk', image: IMAGE, volumeDevices: [{ name: 'disk', devicePath: '/dev/disk' }] }],
      volumes: [{ name: 'disk', persistentVolumeClaim: { claimName: 'disk' } }],
      onVolumeConflict: 'reuse',
    }),
  ],
  files: [
    sidecar({
      env: [{ name: 'SSL_CERT_DIR', value: '/v1' }],
      envFrom: [{ prefix: 'P_', configMapRef: { name: 'a' } }],
      volumes: DEFAULTED_VOLUMES,
      volumeMounts: [
        ...DEFAULTED_VOLUMES.map(({ name }) => ({ name, mountPath: `/${name}` })),
        { name: 'v1', mountPath: '/etc/one-file', subPath: 'p' },
      ],
    }),
  ],
  required: [
    sidecar({ ...USUAL, required: true }),
    { mutator: 'images', options: { rewrite: [{ from: 'registry.example', to: 'mirror.example' }] } },
  ],
};

const STEPS = Object.entries(SCENARIOS).flatMap(([scenario, steps]) =>
  steps.map((step, index) => ({ ...step, name: `${scenario}-${index}`, match: { namespaces: [`${scenario}-*`] } })),
);

const names = (list = []) => list.map(({ name }) => name);
const casePods = (number) => caseObjects(number).map(podOf);

describeWithCluster('sidecar', () => {
  let cluster;
  let webhook;
  let count = 0;
  beforeAll(async () => {
    cluster = await startControlPlane();
    webhook = await installWebhook(cluster, STEPS);
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  const namespaceFor = (scenario, labels) =>
    cluster.namespace({ name: `${scenario}-${++count}`, labels: { ...ENFORCE, ...labels } });

  /** What the API server would store, which a further pass must leave alone. */
  async function admitted(object, namespace) {
    const { status, body, warnings } = await cluster.dryRun(object, namespace);
    expect({ status, message: body.message }).toEqual({ status: 201 });
    const review = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request: requestFor(body) };
    const { allowed, patch = '' } = (await webhook.post('/mutate', review)).body.response;
    expect({ allowed, patch: atob(patch) }).toEqual({ allowed: true, patch: '' });
    const ours = [...(body.spec.initContainers ?? []), ...body.spec.containers].find(({ name }) => name === 'sidecar');
    return { ...body, ours, warnings: warnings.filter((line) => line.startsWith('patchbay')).join('\n') };
  }

  const through = async (scenario, object, labels) => admitted(object, await namespaceFor(scenario, labels));

  test('a run-to-completion pod gets a native sidecar, or none', async () => {
    for (const object of casePods('01')) {
      expect((await through('usual', object)).spec.initContainers).toMatchObject([{ restartPolicy: 'Always' }]);
      expect(await through('plain', object)).toMatchObject({
        ours: undefined,
        warnings: expect.stringMatching(/never finish/),
      });
    }
  });

  test.each(['usual', 'plain', 'before', 'after'])('a Guaranteed pod stays so: %s', async (scenario) => {
    const { status, ours, warnings } = await through(scenario, casePods('04')[0]);
    expect([status.qosClass, ours.name, warnings]).toEqual(['Guaranteed', 'sidecar', '']);
  });

  test('a Guaranteed pod stays so when a LimitRange sizes the sidecar, and is warned when nothing does', async () => {
    const namespace = await namespaceFor('unsized');
    expect((await admitted(casePods('04')[0], namespace)).warnings).toMatch(/loses its Guaranteed QoS class/);
    const { requests: defaultRequest, limits } = DEFAULTS.options;
    const spec = { limits: [{ type: 'Container', default: limits, defaultRequest }] };
    await cluster.create({ apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'defaults' }, spec }, namespace);
    await eventually('the LimitRange', async () => (await admitted(pod(), namespace)).ours.resources.limits);
    await eventually("the webhook's watch", async () => !(await admitted(casePods('04')[0], namespace)).warnings);
    const { status, warnings } = await admitted(casePods('04')[0], namespace);
    expect([status.qosClass, warnings]).toEqual(['Guaranteed', '']);
  });

  testFrom('1.34')("the sidecar shares a pod's own budget", async () => {
    expect((await through('usual', casePods('05')[0])).ours.resources).toEqual({});
  });

  const limitsIn = ({ spec }) => [...spec.initContainers, ...spec.containers].map(({ resources }) => resources.limits);

  testFrom('1.34').each([
    ['after', { requests: { cpu: '1' } }, [{ memory: '512Mi' }, { memory: '512Mi' }]],
    ['before', { limits: { cpu: '1' } }, [{ memory: '512Mi' }, { memory: '512Mi' }]],
    ['usual', { limits: { memory: '32Mi' } }, [{ cpu: '300m' }, undefined]],
    ['paged', { limits: { memory: '32Mi' } }, [undefined, undefined]],
    ...['requests', 'limits'].map((side) => [
      'paged',
      { [side]: { cpu: '1' } },
      [
        { memory: '64Mi', 'hugepages-2Mi': '4Mi' },
        { memory: '32Mi', 'hugepages-2Mi': '2Mi' },
      ],
    ]),
  ])('only what pod-level resources name is left out: %s, %j', async (scenario, resources, limits) => {
    expect(limitsIn(await through(scenario, pod({ resources })))).toEqual(limits);
  });

  testFrom('1.34')(
    "a pod-level request that follows from ours makes room for a later webhook's container",
    async () => {
      const later = { name: 'later', image: IMAGE, resources: { requests: { memory: '4Mi' } } };
      const create = (scenario) => through(scenario, pod({ resources: { limits: { cpu: '1' } } }));
      const pods = await withLaterWebhook(
        cluster,
        ({ spec }) => spec.containers.push(later),
        async () => [await create('usual'), await create('after')],
      );
      expect(pods.map(({ spec }) => spec.resources.requests.memory)).toEqual(['100Mi', '36Mi']);
    },
  );

  test('Windows and hostNetwork pods get no container, and are told why', async () => {
    for (const object of [...casePods('08'), ...casePods('09')]) {
      const { ours, warnings, spec } = await through('usual', object);
      expect([ours, names(spec.volumes).includes('sidecar-data')]).toEqual([undefined, false]);
      expect(warnings).toMatch(/nothing was added: the pod (runs on Windows|has hostNetwork)/);
    }
  });

  describe('beside a later webhook that drops restartPolicy', () => {
    const drop = ({ spec }) => spec.initContainers?.forEach((container) => delete container.restartPolicy);

    test('the sidecar gets it back', async () => {
      const { ours } = await withLaterWebhook(cluster, drop, () => through('bare', pod()));
      expect(ours.restartPolicy).toBe('Always');
    });

    test('the pod is refused if that webhook has the last word', async () => {
      const create = async () => cluster.dryRun(pod(), await namespaceFor('bare'));
      const { status, body } = await withLaterWebhook(cluster, drop, create, 'IfNeeded');
      expect([status, body.message]).toEqual([422, expect.stringMatching(/may not be set for init containers/)]);
    });
  });

  test('a restored pod is not injected again', async () => {
    const { spec } = await through('usual', casePods('15')[0]);
    expect([names(spec.initContainers), names(spec.containers)]).toEqual([[], ['app', 'sidecar']]);
    expect(names(spec.volumes)).toEqual(['sidecar-data', expect.stringMatching(/^kube-api-access/)]);
  });

  test("a container that has only the sidecar's name has the step skipped, with a warning", async () => {
    const { spec, warnings } = await through('usual', pod({ initContainers: [{ name: 'sidecar', image: 'busybox' }] }));
    expect(names(spec.volumes)).not.toContain('sidecar-data');
    expect(warnings).toMatch(/nothing was added: the pod has its own container "sidecar", which runs "busybox"/);
  });

  testFrom('1.33')('newer fields survive', async () => {
    const [object] = casePods('21');
    const { spec } = await through('usual', object);
    expect(names(spec.initContainers)).toEqual(['helper', 'sidecar']);
    expect({ ...spec, initContainers: spec.initContainers.slice(0, 1) }).toMatchObject({
      ...object.spec,
    });
  });

  test("our volume is renamed, and the app's mount stays", async () => {
    const { spec, ours, warnings } = await through('usual', casePods('22')[0]);
    expect(ours.volumeMounts[0]).toEqual({ name: 'sidecar-data-patchbay', mountPath: '/sidecar' });
    expect(spec.containers[0].volumeMounts[0]).toEqual({ name: 'sidecar-data', mountPath: '/sidecar' });
    expect(warnings).toMatch(/"app" does not get the mount at "\/sidecar"/);
  });

  test("a pod that uses the sidecar's port gets nothing, or is denied if the sidecar is required", async () => {
    const [object] = casePods('23');
    const { ours, warnings } = await through('usual', object);
    expect([ours, warnings]).toEqual([undefined, expect.stringMatching(/nothing was added: .* both use port 9090/)]);
    const { body } = await cluster.dryRun(object, await namespaceFor('required'));
    expect(body.message).toMatch(/required here, but .* both use port 9090/);
  });

  test('the token is mounted once, where the pod and its account allow it', async () => {
    const namespace = await namespaceFor('usual');
    const account = { metadata: { name: 'mute' }, automountServiceAccountToken: false };
    await cluster.create({ apiVersion: 'v1', kind: 'ServiceAccount', ...account }, namespace);
    const seen = [];
    for (const object of [...casePods('24'), pod({ serviceAccountName: 'mute' })]) {
      const { ours, warnings } = await admitted(object, namespace);
      seen.push([ours.volumeMounts.filter(({ mountPath }) => mountPath === TOKEN_PATH).length, /token/.test(warnings)]);
    }
    expect(seen).toEqual([
      [1, false],
      [0, true],
      [0, true],
    ]);
  });

  test("the app stays kubectl's default container", async () => {
    expect(names((await through('plain', casePods('25')[0])).spec.containers)).toEqual(['app', 'sidecar']);
  });

  test.each([
    [{ containers: [{ name: 'app', image: IMAGE, ports: [{ containerPort: 2, hostPort: 9090 }] }] }, 4],
    [{ terminationGracePeriodSeconds: 5 }, 4],
    [{ terminationGracePeriodSeconds: 0 }, 4],
    [{ restartPolicy: 'Never' }, 3],
    // An older API server drops the field after the step has heeded it.
    ...(serverIsAtLeast('1.33') ? [[{ hostUsers: false }, 3]] : []),
    [{ volumes: [{ name: 'disk', emptyDir: {} }] }, 4],
    [
      {
        containers: [{ name: 'app', image: IMAGE, volumeDevices: [{ name: 'raw', devicePath: '/sidecar' }] }],
        volumes: [{ name: 'raw', persistentVolumeClaim: { claimName: 'raw' } }],
      },
      4,
    ],
  ])('containers fit into a pod with %j', async (fields, containers) => {
    const { spec } = await through('fussy', pod(fields));
    expect([...spec.initContainers, ...spec.containers]).toHaveLength(containers);
  });

  test('Pod Security Admission accepts the sidecar, or the pod without it', async () => {
    const securityContext = {
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
      runAsNonRoot: true,
      seccompProfile: { type: 'RuntimeDefault' },
    };
    const object = pod({ containers: [{ name: 'app', image: IMAGE, securityContext }] });
    const level = (name) => ({ 'pod-security.kubernetes.io/enforce': name });
    expect((await through('usual', object, level('restricted'))).ours.securityContext).toEqual(securityContext);
    expect((await through('usual', object, level('baseline'))).ours.securityContext).toBeUndefined();
    expect((await through('mesh', object, level('baseline'))).warnings).toMatch(/baseline, which forbids .*NET_ADMIN/);
    expect((await through('mesh', object, level('privileged'))).ours.name).toBe('sidecar');
  });

  test('renamed volumes are recognised once the server has defaulted them, also for kubectl debug', async () => {
    const namespace = await namespaceFor('files');
    const object = pod({ volumes: DEFAULTED_VOLUMES.map(({ name }) => ({ name, secret: { secretName: 'theirs' } })) });
    const { spec, warnings } = await admitted(object, namespace);
    const renamed = names(DEFAULTED_VOLUMES).map((name) => `${name}-patchbay`);
    expect([names(spec.volumes).filter((name) => name.includes('patchbay')), warnings]).toEqual([renamed, '']);

    await cluster.create(object, namespace);
    for (const name of ['one', 'two']) {
      const debug = await cluster.kubectl(['debug', 'app', '-n', namespace, '--image=busybox', '-c', name]);
      expect(debug).toMatchObject({ status: 0, stderr: expect.stringMatching(/cannot mount a subPath/) });
    }
    const { ephemeralContainers } = (await cluster.must('GET', `/api/v1/namespaces/${namespace}/pods/app`)).spec;
    expect(ephemeralContainers.map(({ env, volumeMounts }) => [names(env), names(volumeMounts)])).toEqual(
      Array(2).fill([['SSL_CERT_DIR'], renamed]),
    );
  });

  test('a pod whose name leaves no room for a claim gets no ephemeral volume', async () => {
    expect((await through('files', pod({}, { name: 'a'.repeat(250) }))).warnings).toBe('');
    expect((await through('files', pod({}, { name: 'a'.repeat(251) }))).warnings).toMatch(/name is too long/);
  });

  test('a required sidecar cannot be dodged or swapped, though an images step moves it', async () => {
    const namespace = await namespaceFor('required');
    const standIn = pod({ initContainers: [{ name: 'sidecar', image: 'other.example/platform/sidecar:1.0' }] });
    expect((await cluster.dryRun(standIn, namespace)).body.message).toMatch(/must run "mirror.example\/platform/);
    expect((await cluster.dryRun(pod({ hostNetwork: true }), namespace)).body.message).toMatch(/required here/);

    const { spec } = await cluster.create(pod(), namespace);
    expect(spec.initContainers[0].image).toBe('mirror.example/platform/sidecar:1.0');
    const setImage = (change) => cluster.kubectl(['set', 'image', 'pod/app', change, '-n', namespace]);
    expect((await setImage('sidecar=pause')).stderr).toMatch(/must run .* not "pause"; leave its image as it is/);
    expect((await setImage(`sidecar=${SIDECAR.image}`)).status).toBe(0);
    expect((await setImage('app=registry.example/shop/app:2')).status).toBe(0);
  });
});
