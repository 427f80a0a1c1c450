import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { versionProblems } from '../../../src/config/versions.ts';
import { admit } from '../../../src/engine/admit.ts';
import { GATES } from '../../../src/kube/model/overlay/gates.ts';
import { withDefaults } from '../../../src/kube/model/stored-form.ts';
import { fieldsOf, structType } from '../../../src/kube/model/types.ts';
import { withStoredPodResources } from '../../../src/kube/pod-level-resources.ts';
import { coversToleration } from '../../../src/kube/toleration.ts';
import { parseKubeVersion } from '../../../src/kube/version.ts';
import { patchbay, scratchFolder } from '../../support/processes.ts';
import { configDocument, configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';
import { logLine } from '../../support/service.ts';
import { problemsWith } from '../../support/steps.ts';
import { startWebhook } from '../../support/webhook.ts';

const folder = scratchFolder();
afterAll(() => folder.remove());

test.each([
  ...['1.33', 'v1.33', 'v1.33.2', '1.33+', '1.33.x', ' 1.33\n', 'v1.33.4-eks-3abbec1', 'v1.33.1+k3s1'].map((text) => [
    text,
    '1.33',
  ]),
  ['1.30', '1.30'],
  ...['', '1', '33', '2.0', '1.x', '1.033', '1.33x', 'latest', '.'].map((text) => [text, undefined]),
])('%j is the version %s', (text, version) => expect(parseKubeVersion(text)).toBe(version));

test('every gate stands at a field of the model', () => {
  const exists = ([struct, field]) => fieldsOf(structType(struct))?.has(field);
  expect(Object.keys(GATES).filter((place) => !exists(place.split('.')))).toEqual([]);
});

const volumes = [{ name: 'v', image: { reference: IMAGE } }];
const IMAGE_VOLUME = { mutator: 'sidecar', options: { volumes } };
const patching = (overrides, options) => ({ mutator: 'patch', options: { overrides, ...options } });
test('a field that is too new is reported in each file and each document that has it at the same path', async () => {
  const files = ['a', 'b'].map((name) => folder.write(`${name}.yaml`, configDocument([{ ...IMAGE_VOLUME, name }])));
  const inFiles = await patchbay(['check', '--kube-version', '1.29', ...files.flatMap((file) => ['-c', file])]);
  expect(inFiles.stderr.match(/[ab](?=\.yaml:.*needs Kubernetes)/g)).toEqual(['a', 'b']);

  const steps = [{ mutator: 'patch', options: { defaults: { spec: { resources: { limits: { cpu: '1' } } } } } }];
  const input = ['a', 'b']
    .map((name) => ({ apiVersion: 'patchbay.k8s/v1', kind: 'NamespaceConfig', metadata: { name }, spec: { steps } }))
    .map((object) => JSON.stringify(object))
    .join('\n');
  const inDocuments = await patchbay(['check', '--kube-version', '1.29', '-'], { cwd: folder.path, input });
  expect(inDocuments.stderr.match(/(?<=<stdin>:)\d(?=:.*needs Kubernetes)/g)).toEqual(['1', '2']);
});

const module = folder.write(
  'any.mjs',
  `export default { name: 'any', handles: [{ resources: ['pods'], operations: ['CREATE'] }], mutate() {},
    options: { safeParse: (data) => ({ success: true, data }) } }`,
);
const custom = { apiResources: ['trainers.example.com'] };

test.each([
  [
    IMAGE_VOLUME,
    '1.30',
    'errors',
    /volumes\[0\]\.image: needs Kubernetes 1.35, or 1.31 with the feature gate ImageVolume;/,
  ],
  [IMAGE_VOLUME, '1.34', 'warnings', /ImageVolume, which is off by default before Kubernetes 1.35/],
  [IMAGE_VOLUME, '1.35'],
  [
    { mutator: 'sidecar', options: { volumes: [{ name: 'v', unchecked: { image: {} } }] } },
    '1.29',
    'errors',
    /unchecked\.image/,
  ],
  [
    { mutator: 'sidecar', options: { env: [{ name: 'Logging:Level' }] } },
    '1.29',
    'errors',
    /env\[0\]\.name: a name that/,
  ],
  [{ mutator: 'sidecar', options: { env: [{ name: '${{ "A" }}' }] } }, '1.29'],
  [
    { mutator: 'tolerations', options: { add: [{ key: 'a', operator: 'Gt', value: '1' }] } },
    '1.34',
    'errors',
    /Gt or Lt needs Kubernetes 1.35 with/,
  ],
  [{ mutator: 'tolerations', options: { allowed: [{ key: 'a', operator: 'Gt', value: '1' }] } }, '1.34'],
  [patching({ spec: { hostnameOverride: '${{ "a" }}' } }), '1.33', 'errors', /hostnameOverride/],
  [
    patching({ spec: { securityContext: { appArmorProfile: { type: 'Unconfined' } } } }),
    '1.29',
    'errors',
    /needs Kubernetes 1.30;/,
  ],
  [patching({ metadata: { labels: { image: 'a', resources: 'b' } } }), '1.29'],
  [
    patching({ spec: { trafficDistribution: 'PreferSameNode' } }, { apiResources: ['services'] }),
    '1.32',
    'errors',
    /1.34/,
  ],
  [patching({ spec: { resources: { limits: { cpu: '1' } } } }, custom), '1.29'],
  [patching({ spec: { volumes } }, custom), '1.29', 'warnings', /volumes\[0\]\.image/],
  [{ mutator: module, options: { volumes } }, '1.29', 'warnings', /options\.volumes\[0\]\.image/],
])('%j on %s', async (step, version, severity = undefined, message = undefined) => {
  const found = severity && { [severity]: [expect.objectContaining({ message: expect.stringMatching(message) })] };
  expect(versionProblems(await configOf([step]), version)).toEqual({ errors: [], warnings: [], ...found });
});

describe('--kube-version', () => {
  const config = folder.write('image.yaml', configDocument([IMAGE_VOLUME]));
  const comparing = { mutator: 'tolerations', options: { add: [{ key: 'a', operator: 'Lt', value: '1' }] } };

  test.each([
    [config, ['--kube-version', 'v1.29.4'], 2, /image\.yaml:1:\d+: steps\[0\]/],
    [config, ['--kube-version', '1.33'], 0, /warning: .*ImageVolume/],
    [config, ['--kube-version', '1.35'], 0, /^$/],
    [config, ['--kube-version', '1.28'], 2, /from 1.29 on/],
    [folder.write('comparing.yaml', configDocument([comparing])), [], 0, /warning: .*needs Kubernetes 1.35/],
  ])('check of %s with %j', async (file, flags, status, stderr) => {
    expect(await patchbay(['check', '-c', file, ...flags])).toMatchObject({
      status,
      stderr: expect.stringMatching(stderr),
    });
  });

  const defaults = { mutator: 'resources', options: { requests: { cpu: '100m' } } };
  const budgeted = pod({ resources: { limits: { cpu: '1' } } });

  test('decides a Test', async () => {
    const file = folder.write('test.yaml', {
      apiVersion: 'patchbay.k8s/v1',
      kind: 'Test',
      name: 'defaults',
      config: folder.write('defaults.yaml', configDocument([defaults, IMAGE_VOLUME])),
      input: budgeted,
      expect: { steps: { resources: 'changed' } },
    });
    const stderr = expect.stringMatching(/^warning: .*ImageVolume/);
    expect(await patchbay(['test', file, '--kube-version', '1.33'])).toMatchObject({ status: 0, stderr });
    expect(await patchbay(['test', file])).toMatchObject({ status: 1 });
  });

  test('stands in for a cluster in serve, which warns of a feature gate', async () => {
    const webhook = await startWebhook([defaults, IMAGE_VOLUME], { args: ['--kube-version', '1.33'] });
    try {
      const review = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request: requestFor(budgeted) };
      const { body } = await webhook.post('/mutate', review);
      expect(atob(body.response.patch)).toContain('100m');
      await logLine(webhook, { kubeVersion: '1.33' });
      expect(webhook.output()).toMatch(/"warn".*volumes\[0\]\.image: needs the feature gate/);
    } finally {
      await webhook.stop();
    }
  });

  test('serve refuses a field that the version lacks, at its start and on a reload', async () => {
    const file = folder.write('served.yaml', configDocument([comparing]));
    expect(await patchbay(['serve', '-c', file, '--port', '0', '--metrics-port', '0'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/served\.yaml:1:\d+: .*needs Kubernetes 1.35/),
    });
    const webhook = await startWebhook(folder.write('served.yaml', configDocument([defaults])));
    try {
      folder.write('served.yaml', configDocument([comparing]));
      await logLine(webhook, { msg: 'reload failed; the last good version stays in use' });
      const review = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request: requestFor(pod()) };
      expect(atob((await webhook.post('/mutate', review)).body.response.patch)).toContain('100m');
    } finally {
      await webhook.stop();
    }
  });

  test('a step that is too new makes no edit, and still restricts', async () => {
    const config = await configOf([{ ...comparing, options: { ...comparing.options, allowed: [{ key: 'a' }] } }]);
    const on = (kubeVersion, spec) => admit(config, requestFor(pod(spec)), { kubeVersion });
    expect(await on('1.35')).toMatchObject({ steps: [{ outcome: 'changed' }], warnings: [] });
    expect(await on('1.34')).toMatchObject({
      steps: [{ outcome: 'skipped' }],
      patch: [],
      warnings: [expect.stringMatching(/add\[0\]\.operator needs Kubernetes 1.35/)],
    });
    expect(await on('1.34', { tolerations: [{ key: 'b', operator: 'Exists' }] })).toMatchObject({ allowed: false });
  });
});

// No API server of these versions is at hand; the rules are those of Kubernetes' pod-security-admission.
describe('Pod Security after 1.34', () => {
  const rootless = pod({
    hostUsers: false,
    securityContext: { sysctls: [{ name: 'net.ipv4.tcp_notsent_lowat', value: '1' }] },
  });
  const sidecarWith = (securityContext) => ({
    mutator: 'sidecar',
    options: { containers: [{ name: 's', image: IMAGE, securityContext }] },
  });

  async function judged(step, object, kubeVersion, level, pin) {
    const labels = {
      'pod-security.kubernetes.io/enforce': level,
      ...(pin && { 'pod-security.kubernetes.io/enforce-version': pin }),
    };
    const lookup = { namespace: (name) => ({ metadata: { name, labels } }) };
    return admit(await configOf([step]), requestFor(object), { kubeVersion, lookup });
  }

  test.each([
    ['1.34', undefined, rootless, false],
    ['1.34', 'v1.35', rootless, false],
    ['1.35', undefined, rootless, true],
    ['1.35', 'v1.34', rootless, false],
    ['1.35', undefined, pod(), false],
  ])('the user rules on %s, pinned to %s (%#)', async (version, pin, object, isWaived) => {
    const added = async (context, level) =>
      !!(await judged(sidecarWith(context), object, version, level, pin)).object.spec.initContainers;
    expect(await added({ runAsUser: 0 }, 'restricted')).toBe(isWaived);
    expect(await added({ procMount: 'Unmasked' }, 'baseline')).toBe(isWaived);
    expect(await added({ procMount: 'Unmasked' }, 'restricted')).toBe(false);
    const { spec } = (await judged({ mutator: 'pod-security' }, object, version, 'restricted', pin)).object;
    expect(spec.containers[0].securityContext.runAsNonRoot).toBe(isWaived ? undefined : true);
  });

  test.each([
    ['1.36', 1],
    ['1.37', 0],
  ])('tcp_notsent_lowat on %s', async (version, warnings) => {
    expect((await judged({ mutator: 'pod-security' }, rootless, version, 'restricted')).warnings).toHaveLength(
      warnings,
    );
  });

  test('a namespace that cannot be read waives nothing, and fails nothing', async () => {
    const lookup = { namespace: () => Promise.reject(new Error('down')) };
    const { object } = await admit(await configOf([{ mutator: 'pod-security' }]), requestFor(rootless), {
      kubeVersion: '1.35',
      lookup,
    });
    expect(object.spec.containers[0].securityContext.runAsNonRoot).toBe(true);
  });
});

describe('tolerations that compare', () => {
  const toleration = (operator, value) => ({ key: 'sla', operator, value });

  test('one covers another just if it tolerates every taint value that the other does', () => {
    const all = ['Gt', 'Lt', 'Equal'].flatMap((operator) =>
      ['-1', '0', '1', '2'].map((value) => toleration(operator, value)),
    );
    const tolerates = ({ operator, value }, taint) =>
      ({ Gt: taint > +value, Lt: taint < +value, Equal: taint === +value })[operator];
    for (const wide of all) {
      for (const narrow of all) {
        const expected = [-3, -2, -1, 0, 1, 2, 3, 4].every(
          (taint) => !tolerates(narrow, taint) || tolerates(wide, taint),
        );
        expect({ wide, narrow, covers: coversToleration(wide, narrow) }).toEqual({
          wide,
          narrow,
          covers: expected,
        });
      }
    }
    expect(coversToleration(toleration('Gt', '1'), toleration('Exists'))).toBe(false);
    expect(coversToleration(toleration('Gt', '1'), toleration('Equal', '02'))).toBe(false);
  });

  test.each([
    [toleration('Gt', '-5'), /none/],
    [toleration('Gt', '05'), /whole number/],
    [toleration('Lt', '9223372036854775808'), /whole number/],
    [toleration('Lt'), /whole number/],
    [toleration('Equal', '-5'), /negative/],
  ])('%j at load', async (entry, problem) => {
    expect(await problemsWith('tolerations', { add: [entry] })).toMatch(problem);
  });

  test.each([
    ['1.34', false],
    ['1.35', true],
  ])("in a namespace's defaults on %s", async (kubeVersion, allowed) => {
    const annotations = { 'scheduler.alpha.kubernetes.io/defaultTolerations': JSON.stringify([toleration('Gt', '1')]) };
    const lookup = { namespace: (name) => ({ metadata: { name, annotations } }) };
    expect(
      await admit(await configOf([{ mutator: 'tolerations' }]), requestFor(pod()), { kubeVersion, lookup }),
    ).toMatchObject({ allowed });
  });
});

describe('newer versions', () => {
  const sidecar = (fields, more) => ({
    mutator: 'sidecar',
    options: { containers: [{ name: 's', image: IMAGE, ...fields }], ...more },
  });
  const projected = (source) => sidecar({}, { volumes: [{ name: 'v', projected: { sources: [source] } }] });
  const podCertificate = { signerName: 'a.example/b', keyType: 'ED25519', credentialBundlePath: 'b.pem' };
  const restartPolicyRules = [{ action: 'RestartAllContainers', exitCodes: { operator: 'In', values: [88] } }];
  const ofKind = (apiResource, spec) => patching({ spec }, { apiResources: [apiResource] });

  test.each([
    [ofKind('statefulsets.apps', { updateStrategy: { rollingUpdate: { maxUnavailable: 2 } } }), 'warned warned works'],
    [ofKind('statefulsets.apps', { updateStrategy: { type: 'Recreate' } }), 'refused refused warned'],
    [ofKind('horizontalpodautoscalers.autoscaling', { minReplicas: 0 }), 'warned warned works'],
    [sidecar({ restartPolicyRules }), 'warned works works'],
    [
      projected({ podCertificate: { ...podCertificate, userAnnotations: { 'a.example/b': 'c' } } }),
      'warned warned works',
    ],
    [projected({ clusterTrustBundle: { name: 'ca', path: 'ca.pem' } }), 'warned warned works'],
    [sidecar({}, { volumes: [{ name: 'v', emptyDir: { mode: 0o1777 } }] }), 'refused refused warned'],
    [patching({ spec: { schedulingGroup: { podGroupName: 'g' } } }), 'refused warned warned'],
    [patching({ spec: { workloadRef: { name: 'w', podGroup: 'g' } } }), 'warned refused refused'],
    [ofKind('podgroups.scheduling.k8s.io', { priorityClassName: 'low' }), 'warned works works'],
  ])('step %# on 1.35, 1.36 and 1.37', async (step, expected) => {
    const config = await configOf([step]);
    const stateOn = (version) => {
      const { errors, warnings } = versionProblems(config, version);
      return errors.length > 0 ? 'refused' : warnings.length > 0 ? 'warned' : 'works';
    };
    expect(['1.35', '1.36', '1.37'].map(stateOn).join(' ')).toBe(expected);
  });

  async function previewOn(version, steps, object = pod()) {
    const config = folder.write('newer.yaml', configDocument(steps));
    const args = ['preview', '-', '-c', config, '--kube-version', version, '-o', 'json'];
    const { status, stdout, stderr } = await patchbay(args, { input: JSON.stringify(object) });
    return { status, stderr, patch: status === 2 ? undefined : JSON.parse(stdout)[0].patch };
  }

  test.each([
    ['a sidecar', sidecar({ securityContext: { future: '${{ request.namespace }}' } }), '"future":"default"'],
    ['a patch', patching({ spec: { future: { a: 1 } } }), '"path":"/spec/future","value":{"a":1}'],
    [
      'an expression',
      { ...patching({ spec: { hostname: 'h' } }), match: { when: 'object.spec.future' }, onError: 'skip' },
      '',
    ],
  ])('past the model, an unknown field in %s is named and passes', async (_, step, written) => {
    expect(await previewOn('1.37', [step])).toMatchObject({ status: 2, stderr: expect.stringContaining('future') });
    const { status, stderr, patch } = await previewOn('1.38', [step]);
    expect([status, JSON.stringify(patch)]).toEqual([0, expect.stringContaining(written)]);
    expect(stderr).toMatch(/knows Kubernetes up to 1\.37[^]*future.*it passes/);
  });

  test('unknown fields are named in options and in expressions at once, and only those', async () => {
    const reading = { ...patching({ spec: { hostname: 'h' } }), match: { when: 'object.spec.later' }, onError: 'skip' };
    const { status, stderr } = await previewOn('1.38', [sidecar({ future: 1 }), reading]);
    expect([status, stderr.match(/steps\S+(?=: .*it passes)/g)]).toEqual([
      0,
      ['steps[0].options.containers[0].future', 'steps[1].match.when'],
    ]);
  });

  describe('preview --against-cluster goes by the version that the cluster tells', () => {
    /** No API server of these versions is at hand. This one serves pods, and gives back what it is sent. */
    async function compareOn(minor, steps, object = pod()) {
      const answers = {
        '/version': { major: '1', minor, gitVersion: `v1.${minor}.0` },
        '/api/v1': { resources: [{ name: 'pods', kind: 'Pod', namespaced: true }] },
        '/apis/authentication.k8s.io/v1/selfsubjectreviews': { status: { userInfo: { username: 'dev' } } },
      };
      const server = createServer(async (request, response) => {
        const answer = answers[request.url.split('?')[0]];
        response.writeHead(answer || request.method === 'POST' ? 200 : 404, { 'content-type': 'application/json' });
        response.end(answer ? JSON.stringify(answer) : (await text(request)) || '{}');
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const cluster = { server: `http://127.0.0.1:${server.address().port}`, 'insecure-skip-tls-verify': true };
      const kubeconfig = folder.write('kubeconfig.yaml', {
        apiVersion: 'v1',
        kind: 'Config',
        'current-context': 'mock',
        clusters: [{ name: 'mock', cluster }],
        users: [{ name: 'mock', user: {} }],
        contexts: [{ name: 'mock', context: { cluster: 'mock', user: 'mock' } }],
      });
      const config = folder.write('newer.yaml', configDocument(steps));
      const args = ['preview', '-', '-c', config, '--against-cluster', '--kubeconfig', kubeconfig];
      return patchbay(args, { input: JSON.stringify(object) }).finally(() => server.close());
    }

    test('for unknown fields', async () => {
      const steps = [patching({ spec: { future: 1 } })];
      expect(await compareOn('37', steps)).toMatchObject({ status: 2, stderr: expect.stringContaining('future') });
      expect(await compareOn('38', steps)).toMatchObject({ status: 1, stdout: expect.stringContaining('future: 1') });
    });

    test('for fields that it lacks', async () => {
      expect((await compareOn('29', [IMAGE_VOLUME])).stderr).toMatch(/warning: .*1\.29 would drop it/);
      expect((await compareOn('35', [IMAGE_VOLUME])).stderr).not.toContain('warning');
    });

    test('for the defaults of pod-level resources', async () => {
      const containers = [{ name: 'app', image: IMAGE, resources: { limits: { cpu: '1', memory: '1Gi' } } }];
      const sent = pod({ containers, resources: { limits: { cpu: '2' } } });
      const steps = [sidecar({ resources: { limits: { memory: '64Mi' } } })];
      const hasOwnMemory = async (minor) => (await compareOn(minor, steps, sent)).stdout.includes('64Mi');
      expect([await hasOwnMemory('36'), await hasOwnMemory('37')]).toEqual([false, true]);
    });
  });

  test('a misspelt option is refused on any version', async () => {
    const { status, stderr } = await previewOn('1.99', [sidecar({ future: 1 }, { requierd: true })]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^[^\n]*requierd: unknown key[^\n]*\n$/)]);
  });

  test('from 1.37, steps see pod-level resources without their defaults, and restrictions with them', async () => {
    const containers = [{ name: 'app', image: IMAGE, resources: { limits: { cpu: '1', memory: '1Gi' } } }];
    const sent = pod({ containers, resources: { limits: { cpu: '2' } } });
    const step = sidecar({ resources: { limits: { memory: '64Mi' } } });
    const hasOwnMemory = async (version) =>
      JSON.stringify((await previewOn(version, [step], sent)).patch).includes('64Mi');
    expect([await hasOwnMemory('1.36'), await hasOwnMemory('1.37')]).toEqual([false, true]);

    expect(withStoredPodResources(withDefaults(sent, '1.37'), '1.37').spec.resources).toEqual({
      requests: { cpu: '1', memory: '1Gi' },
      limits: { cpu: '2', memory: '1Gi' },
    });
  });
});
