import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import jsonPatch from 'fast-json-patch';
import { parseYaml } from '../../../src/yaml/read.ts';
import { projects } from '../../support/command.ts';
import { caseObjects } from '../../support/corpus.ts';
import { ROOT } from '../../support/processes.ts';
import { configDocument, nodeAffinity, pod } from '../../support/requests.ts';

const project = projects();

const WEB = `# The shop's front.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector:
    matchLabels: &labels {app: web}
  template:
    metadata:
      labels: *labels
    spec:
      terminationGracePeriodSeconds: 9007199254740993
      containers:
      - name: app
        image: nginx # pinned elsewhere
`;
const TEAM = { mutator: 'labels', options: { labels: { team: 'yes' } } };
const MIRROR = { mutator: 'images', options: { rewrite: [{ from: 'docker.io', to: 'cache.example' }] } };
const SIDECAR = { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: 'agent' }] } };
const DENY = { mutator: 'privileged', options: { onViolation: 'deny' } };
const PRIVILEGED = pod(
  { containers: [{ name: 'app', image: 'app', securityContext: { privileged: true } }] },
  { name: 'root' },
);

const entriesOf = ({ stdout }) => JSON.parse(stdout);
const valuesOf = ({ stdout }) => parseYaml(stdout, 'output').map(({ value }) => value);

describe('the diff', () => {
  test('names the step behind each change, also inside what another step added', async () => {
    expect(await project([MIRROR, SIDECAR], { 'web.yaml': WEB }).run('preview web.yaml')).toMatchObject({
      status: 0,
      stdout: `Deployment default/web  web.yaml:2
  spec:
    template:
      metadata:
+       annotations:
+         patchbay.k8s/applied: "images,sidecar"
      spec:
        containers:
          - name: app
-           image: nginx                        # images
+           image: cache.example/library/nginx
+       initContainers:                         # sidecar
+         - name: agent
+           image: cache.example/library/agent  # images
+           restartPolicy: Always               # sidecar

1 object: 1 changed, 0 denied, 0 unchanged
`,
    });
  });

  test('spells out a default that the changed value no longer gives', async () => {
    const limited = (memory) => ({ containers: [{ name: 'app', resources: { limits: { memory } } }] });
    const raise = { mutator: 'patch', options: { overrides: { spec: limited('2Gi') } } };
    const { stdout } = await project([raise], { 'pod.json': pod(limited('1Gi')) }).run('preview pod.json');
    expect(stdout).toMatch(/\+ +memory: 2Gi\n\+ +requests: +# \(defaulted from the old value\)\n\+ +memory: 1Gi\n\n/);
  });

  test('has colours only where they are wanted', async () => {
    const { run } = project([TEAM], { 'web.yaml': WEB });
    expect((await run('preview web.yaml', { env: { FORCE_COLOR: '1' } })).stdout).toContain('\u001b[32m+ ');
    expect((await run('preview web.yaml', { env: { FORCE_COLOR: '1', NO_COLOR: '1' } })).stdout).not.toContain(
      '\u001b',
    );
  });

  test("shows an audited step's change and a claim's beside the manifest, which keeps neither", async () => {
    const [set] = caseObjects(36);
    const { run } = project(
      [
        { ...TEAM, mode: 'audit' },
        { mutator: 'storage-class', options: { default: 'fast' } },
      ],
      { 'set.json': set },
    );
    const { stdout } = await run('preview set.json');
    expect(stdout).toMatch(
      /if labels were enforced:[^]*\+ +team: "yes"[^]*claim data-ledger-0[^]*\+ +storageClassName: fast/,
    );
    const [entry] = entriesOf(await run('preview set.json -o json'));
    expect(entry).toMatchObject({ object: set, patch: [], steps: [{ outcome: 'audited' }, { outcome: 'changed' }] });
  });

  test("users' text cannot steer the terminal", async () => {
    const evil = '\u001b]0;x\u0007\u009b2J\u202e\r';
    const steps = [{ mutator: 'labels', options: { annotations: { copy: '${{ object.metadata.name }}' } } }, DENY];
    const denied = pod({ containers: [{ name: evil, securityContext: { privileged: true } }] }, { namespace: evil });
    const files = {
      [`in/${evil}.json`]: pod({}, { name: evil }),
      'in/b.json': denied,
      [`in/${evil}.yaml`]: '[',
      'in/c.json': { apiVersion: 'v1', kind: evil },
    };
    for (const format of ['diff', 'json', 'yaml --partial']) {
      const { stdout, stderr } = await project(steps, files).run(`preview in --explain -o ${format}`);
      expect(stdout).toContain('\\u001b]0;x');
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    }
  });
});

describe('-o json', () => {
  test('has the documented fields, exact integers, and a patch from the manifest to the object', async () => {
    const output = await project([TEAM, DENY], { 'web.yaml': WEB }).run('preview web.yaml -n shop -o json');
    const [entry] = entriesOf(output);
    expect(entry).toEqual({
      kind: 'Deployment',
      name: 'web',
      namespace: 'shop',
      allowed: true,
      message: '',
      warnings: [],
      steps: [
        { name: 'labels', outcome: 'changed', reason: 'add /metadata/labels/team' },
        { name: 'privileged', outcome: 'unchanged', reason: 'nothing to change' },
      ],
      patch: expect.arrayContaining([{ op: 'add', path: '/spec/template/metadata/labels/team', value: 'yes' }]),
      object: jsonPatch.applyPatch(parseYaml(WEB, '')[0].value, entry.patch, true, false).newDocument,
    });
    expect(output.stdout).toContain('"terminationGracePeriodSeconds": 9007199254740993');
  });

  test('unpacks Lists, and takes a generated name and every kind of workload', async () => {
    const template = { spec: pod().spec };
    const workloads = [
      ...['ReplicaSet', 'DaemonSet', 'StatefulSet'].map((kind) => ({
        apiVersion: 'apps/v1',
        kind,
        spec: { template },
      })),
      { apiVersion: 'v1', kind: 'ReplicationController', spec: { template } },
      { apiVersion: 'batch/v1', kind: 'Job', spec: { template } },
      { apiVersion: 'batch/v1', kind: 'CronJob', spec: { jobTemplate: { spec: { template } } } },
      { apiVersion: 'example.com/v1', kind: 'Job', spec: { template } },
    ];
    const items = [...caseObjects(10), ...workloads];
    const input =
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) +
      JSON.stringify({ apiVersion: 'v1', kind: 'PodList', items: [template] });
    const entries = entriesOf(await project([TEAM]).run('preview - -o json', { input }));
    expect(entries[0]).toMatchObject({ name: 'worker-', namespace: 'default' });
    expect(entries.map(({ kind, patch }) => `${kind} ${patch[0]?.path}`)).toEqual([
      expect.stringMatching(/^Pod \/metadata\//),
      ...['ReplicaSet', 'DaemonSet', 'StatefulSet', 'ReplicationController', 'Job'].map(
        (kind) => `${kind} /spec/template/metadata`,
      ),
      'CronJob /spec/jobTemplate/spec/template/metadata',
      'Job undefined',
      'Pod /metadata',
    ]);
  });
});

describe('-o yaml', () => {
  test('changes only what the steps did, not the selector that shares an anchor, and is a fixed point', async () => {
    const { run } = project([TEAM, MIRROR], { 'web.yaml': WEB });
    const { stdout } = await run('preview web.yaml -o yaml');
    const labels =
      'labels:\n        app: web\n        team: "yes"\n      annotations:\n        patchbay.k8s/applied: "labels,images"';
    expect(stdout).toBe(WEB.replace('labels: *labels', labels).replace('nginx', 'cache.example/library/nginx'));
    expect((await run('preview - -o yaml', { input: stdout })).stdout).toBe(stdout);
  });

  test('warns of what the API server would supply only to the manifest as it was', async () => {
    const account = (name, ...secrets) => ({
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name },
      imagePullSecrets: secrets.map((secret) => ({ name: secret })),
    });
    const limited = { containers: [{ name: 'app', image: 'app', resources: { limits: { cpu: 1 } } }] };
    const steps = [
      { mutator: 'images', options: { pullSecrets: ['cache'] } },
      { mutator: 'resources', options: { requests: { cpu: '100m' } } },
      { mutator: 'tolerations', match: { when: "request.name == 'replaced'" }, options: { notReadySeconds: 60 } },
      {
        mutator: 'patch',
        match: { when: "request.name == 'stays'" },
        options: { overrides: { spec: { tolerations: [{ operator: 'Exists' }] } } },
      },
      SIDECAR,
    ];
    const objects = [
      account('shop', 'team'),
      account('same', 'cache'),
      pod({ ...limited, serviceAccountName: 'shop' }, { name: 'known' }),
      pod(limited, { name: 'unknown' }),
      pod({ ...limited, imagePullSecrets: [{ name: 'own' }] }, { name: 'replaced' }),
      pod({ ...limited, serviceAccountName: 'same' }, { name: 'stays' }),
      pod({ serviceAccountName: 'same' }, { name: 'bare' }),
    ];
    const input = objects.map((object) => JSON.stringify(object)).join('');
    const { status, stderr } = await project(steps).run('preview - -o yaml', { input });
    expect(status).toBe(0);
    expect(stderr.match(/^warning: once.*/gm)).toEqual([
      expect.stringMatching(/has to add the pull secrets.*: Pod default\/unknown$/),
      expect.stringMatching(/LimitRange.*: Pod default\/bare$/),
      expect.stringMatching(/300 s.*: Pod default\/stays$/),
    ]);
  });

  test.each([
    ['is denied', PRIVILEGED, 1, 'Pod default/root'],
    ['is denied in a List', { apiVersion: 'v1', kind: 'List', items: [pod(), PRIVILEGED] }, 1, 'Pod default/root'],
    ['is malformed', pod({ containers: {} }), 2, 'the input with errors'],
    ['is no object', { apiVersion: 'v1', kind: 'List', items: [pod(), 7] }, 2, 'the input with errors'],
    ['is in a broken file', '[', 2, 'the input with errors'],
  ])('prints nothing if one object %s', async (_, bad, status, named) => {
    const { run } = project([DENY], { 'in/a.yaml': WEB, 'in/b.yaml': bad, 'in/c.yaml': WEB });
    expect(await run('preview in -o yaml')).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining(`nothing is printed, since the output would lack ${named}; --partial`),
    });
    expect(await run('preview in -o yaml --partial')).toMatchObject({ status, stdout: expect.stringContaining(WEB) });
  });

  test('with --partial, leaves out what is denied, from a List too, and says so', async () => {
    const list = `apiVersion: v1\nkind: List\nitems:\n- ${JSON.stringify(PRIVILEGED)}\n- ${JSON.stringify(pod())} # stays\n`;
    const output = await project([DENY], {
      'a.json': PRIVILEGED,
      'b.yaml': `${JSON.stringify(PRIVILEGED)}\n---\n${list}`,
    }).run('preview . -o yaml --partial');
    expect(valuesOf(output)).toEqual([{ apiVersion: 'v1', kind: 'List', items: [pod()] }]);
    expect(output).toMatchObject({ status: 1, stdout: expect.stringContaining('# stays') });
    expect(output.stderr).toMatch(/denied: step privileged[^]*left out of the output: Pod default\/root/);
  });
});

describe("a DaemonSet's pin", () => {
  const [POOL, ZONE] = ['pool', 'zone'].map((key) => ({ key, operator: 'Exists' }));
  const requiring = (...matchExpressions) => nodeAffinity({ matchExpressions });
  const daemonSet = (spec) => ({
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name: 'agent' },
    spec: { template: { spec: pod(spec).spec } },
  });
  const patch = (options) => ({ mutator: 'patch', options });
  const overriding = patch({ overrides: { spec: requiring(POOL) } });
  const narrowing = (daemonSets) => ({ mutator: 'node-selector', options: { affinity: [POOL], daemonSets } });

  test.each([
    ['an override', overriding, {}, requiring(POOL)],
    ["an override beside the template's terms", overriding, requiring(ZONE), requiring(ZONE, POOL)],
    ['a default', patch({ defaults: { spec: requiring(POOL) } }), {}, {}],
    ['a removal', patch({ remove: ['/spec/affinity'] }), requiring(ZONE), requiring(ZONE)],
    ['affinity for pods', narrowing(false), requiring(ZONE), requiring(ZONE, POOL)],
    ['affinity for DaemonSets', narrowing(true), requiring(ZONE), requiring(ZONE, POOL)],
  ])('stays out of the template, which has the nodes that are left after %s', async (_, step, written, expected) => {
    const output = await project([step], { 'agent.json': daemonSet(written) }).run('preview agent.json -o yaml');
    expect(valuesOf(output)[0].spec.template.spec).toEqual(pod(expected).spec);
    expect(output.stderr).not.toContain('only a cluster knows');
  });

  test('is missed if a module takes it', async () => {
    const module = `import { defineMutator, podCreation, z } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
      export default defineMutator({
        name: 'unpin', handles: [podCreation], options: z.object({}), mutate({ spec }) { delete spec.affinity; },
      });`;
    const { run } = project([{ mutator: './unpin.mjs' }], { 'unpin.mjs': module, 'agent.json': daemonSet() });
    const output = await run('preview agent.json -o json');
    expect(output.status).toBe(1);
    expect(entriesOf(output)[0].warnings).toEqual([expect.stringContaining('unpin: the pod no longer names its node')]);
  });
});

describe('a made-up value', () => {
  const workload = (kind, apiVersion = 'apps/v1') => ({
    apiVersion,
    kind,
    metadata: { name: 'web' },
    spec: { template: { metadata: { labels: { app: 'web' } }, spec: pod().spec } },
  });
  const copying = (expression) => ({
    mutator: 'labels',
    name: 'copy',
    options: { annotations: { copy: `\${{ ${expression} }}` } },
  });
  const label = (key) => `object.metadata.labels['${key}']`;
  const TERMS = 'affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms';

  test.each([
    ['a hash', workload('Deployment'), copying(label('pod-template-hash'))],
    ['something computed from a hash', workload('Deployment'), copying(`${label('pod-template-hash')}.upperAscii()`)],
    ['a generated name', workload('Deployment'), copying('object.metadata.generateName')],
    ["a generated name's length", workload('Deployment'), copying('string(size(object.metadata.generateName))')],
    ["the user's length", pod(), copying('string(size(request.userInfo.username))')],
    ['a uid', workload('Job', 'batch/v1'), copying('object.metadata.ownerReferences[0].uid')],
    ['a generation', workload('DaemonSet'), copying(label('pod-template-generation'))],
    ["a DaemonSet's node", workload('DaemonSet'), copying(`object.spec.${TERMS}[0].matchFields[0].values[0]`)],
    ['an ordinal', workload('StatefulSet'), copying('object.spec.hostname')],
    [
      'a condition on an ordinal',
      workload('StatefulSet'),
      { ...copying("'primary'"), match: { when: `${label('apps.kubernetes.io/pod-index')} == '0'` } },
    ],
    ["the token volume's name", pod(), copying('object.spec.volumes[0].name')],
    ["the request's uid", pod(), copying('request.uid')],
    ['the user', pod(), copying('request.userInfo.username')],
  ])('such as %s stays out of the output, and the other edits stay in', async (_, input, step) => {
    const files = { 'input.json': input };
    const [output, without] = await Promise.all(
      [
        [TEAM, step, SIDECAR],
        [TEAM, SIDECAR],
      ].map((steps) => project(steps, files).run('preview input.json -o yaml')),
    );
    expect(without.stdout).toContain('labels,sidecar');
    expect(output).toEqual({
      status: 0,
      stdout: without.stdout,
      stderr: expect.stringContaining('warning: copy: its edit depends on a value that only a cluster knows'),
    });
  });

  test('takes the whole edit with it, while the diff and the JSON report show it', async () => {
    const labelSelector = { matchLabels: { 'pod-template-hash': `\${{ ${label('pod-template-hash')} }}` } };
    const constraint = { topologyKey: 'zone', maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway', labelSelector };
    const options = { lists: 'ifAbsent', defaults: { spec: { topologySpreadConstraints: [constraint] } } };
    const { run } = project([{ mutator: 'patch', options }], { 'web.yaml': WEB });
    expect((await run('preview web.yaml -o yaml')).stdout).toBe(WEB);
    expect(entriesOf(await run('preview web.yaml -o json'))).toMatchObject([
      { steps: [{ outcome: 'changed' }], warnings: [expect.stringContaining('only a cluster knows')] },
    ]);
    expect((await run('preview web.yaml -o json')).stdout).toContain('"pod-template-hash": "xxxxx"');
    expect((await run('preview web.yaml')).stdout).toContain('pod-template-hash: xxxxx');
  });

  test('does not reach a pod by way of its namespace', async () => {
    const labels = { owner: '${{ request.userInfo.username }}' };
    const steps = [
      { mutator: 'labels', name: 'owner', options: { apiResources: ['namespaces'], labels } },
      { mutator: 'labels', options: { fromNamespace: ['owner'] } },
    ];
    const objects = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default' } }, pod()];
    const input = objects.map((object) => JSON.stringify(object)).join('');
    expect(valuesOf(await project(steps).run('preview - -o yaml', { input }))).toEqual(objects);
  });

  test('is told from a value that the user gave, however alike they look', async () => {
    const step = copying("object.metadata.name + ' ' + request.userInfo.username");
    const { run } = project([step], { 'pod.json': pod({}, { name: 'xxxxx' }) });
    expect(await run('preview pod.json -o yaml --as preview')).toMatchObject({
      stdout: expect.stringContaining('copy: xxxxx preview'),
      stderr: '',
    });
  });
});

test("a step that breaks a workload's selector is named", async () => {
  const { run } = project([MIRROR, TEAM], {
    'web.yaml': WEB.replace('  template:', '    matchExpressions: [{key: team, operator: DoesNotExist}]\n$&'),
    'pod.json': pod(),
  });
  const output = await run('preview web.yaml -o json');
  expect(output.status).toBe(1);
  expect(entriesOf(output)[0].warnings).toContainEqual(
    expect.stringContaining("labels: the pod no longer matches the Deployment's selector (!team)"),
  );
  expect(await run('preview pod.json web.yaml -o yaml')).toMatchObject({ status: 1, stdout: '' });
});

test('namespaces come from the input, as the steps leave them, or from a file', async () => {
  const namespace = (labels) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels } });
  const steps = [
    { mutator: 'labels', name: 'tier', options: { apiResources: ['namespaces'], labels: { tier: 'gold' } } },
    { mutator: 'labels', options: { fromNamespace: ['tier', 'team'] } },
  ];
  const { run } = project(steps, {
    'pod.json': pod(),
    'own.json': namespace({}),
    'all.json': namespace({ team: 'a' }),
  });
  const labelsWith = async (more) =>
    entriesOf(await run(`preview -n shop -o json pod.json ${more}`))[0].object.metadata.labels;
  expect(await labelsWith('own.json')).toEqual({ tier: 'gold' });
  expect(await labelsWith('--namespace-file all.json')).toEqual({ team: 'a' });
  expect((await run('preview pod.json')).stderr).toContain('assumed no labels or annotations on namespace default');
  expect(await run('preview pod.json --namespace-file pod.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('only Namespaces'),
  });
});

test('every format tells of the denial that enforcing an audited step would bring', async () => {
  const { run } = project(
    [
      { mutator: 'images', options: { allowed: ['registry.example'] } },
      { ...SIDECAR, mode: 'audit' },
    ],
    {
      'pod.json': pod({ containers: [{ name: 'app', image: 'registry.example/app' }] }),
      'old.json': configDocument([TEAM]),
    },
  );
  const said = {};
  for (const format of ['diff', 'yaml', 'json', 'markdown --baseline old.json']) {
    const { status, stdout, stderr } = await run(`preview pod.json -o ${format}`);
    expect([status, stdout + stderr]).toEqual([0, expect.stringContaining('audit: images: would deny')]);
    said[format.split(' ')[0]] = stdout;
  }
  expect(said.diff).toContain('1 unchanged; 1 would be denied if the audited steps were enforced');
  expect(said.markdown).toContain('| different, denied once enforced |');
});

test("a step that replaces a pod's RuntimeClass takes out what the input's class had brought", async () => {
  const scheduling = { nodeSelector: { sandbox: 'a', kernel: 'b' } };
  const old = { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name: 'old' }, scheduling };
  const { run } = project([{ mutator: 'patch', options: { overrides: { spec: { runtimeClassName: 'new' } } } }], {
    'old.json': old,
    'pod.json': pod({ runtimeClassName: 'old', nodeSelector: { sandbox: 'a', pool: 'c' } }),
  });
  const [{ object, warnings }] = entriesOf(await run('preview pod.json old.json -o json'));
  expect([object.spec, warnings]).toEqual([pod({ runtimeClassName: 'new', nodeSelector: { pool: 'c' } }).spec, []]);
});

test('a claim whose class is null is warned of, if a step would give it one', async () => {
  const warningsBy = async (step) => {
    const input = caseObjects(33)
      .map((object) => JSON.stringify(object))
      .join('');
    return entriesOf(await project([step]).run('preview - -o json', { input })).map(({ warnings }) => warnings);
  };
  expect(await warningsBy({ mutator: 'storage-class', options: { default: 'fast' } })).toEqual([
    [],
    [expect.stringMatching(/storage-class: spec.storageClassName is null.*Helm 4/)],
    [],
  ]);
  expect(await warningsBy({ mutator: 'storage-class', options: { allowed: ['fast'] } })).toEqual([[], [], []]);
});

test('--explain, --now and --as', async () => {
  const except = [{ namespaces: ['default'], reason: 'migrating', until: '2027-03-01' }, { groups: ['admins'] }];
  const { run } = project([{ ...TEAM, except }], { 'pod.json': pod(), 'web.yaml': WEB });
  expect((await run('preview pod.json --explain --now 2027-02-28T23:59:59Z')).stdout).toMatch(
    /labels {2}exempt .*migrating/,
  );
  const entries = entriesOf(await run('preview pod.json web.yaml -o json --now 2027-03-01 --as ann --as-group admins'));
  expect(entries.map(({ steps }) => steps[0].outcome)).toEqual(['exempt', 'changed']);
  for (const time of ['2027-02-30', '2027-03-01T12:00', '01/02/2027'])
    expect((await run(`preview pod.json --now ${time}`)).status).toBe(2);
});

test('UTF-16 with a byte order mark is read from files, standard input and the config', async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const text = `${WEB}# \u00e9\u{1f600}\n`;
  const { run } = project([TEAM], {
    'plain.yaml': text,
    'big-endian.yaml': utf16(text).swap16(),
    'config.yaml': utf16(JSON.stringify(configDocument([TEAM]))),
    'cut.yaml': utf16(text).subarray(0, -1),
    'unpaired.yaml': utf16(`${text}# \ud83d\n`),
  });
  const { stdout } = await run('preview plain.yaml -o yaml');
  const all = 'preview -c config.yaml -o yaml --partial big-endian.yaml - cut.yaml unpaired.yaml';
  expect(await run(all, { input: utf16(text) })).toEqual({
    status: 2,
    stdout: `${stdout}---\n${stdout}`,
    stderr: expect.stringMatching(/^left out.*\ncut.yaml:\d+: is not UTF-8.*\nunpaired.yaml:\d+: is not UTF-8.*\n$/),
  });
});

describe('bad input', () => {
  test('each broken file is named with its line, and the rest is still processed', async () => {
    const files = {
      'in/a.yaml': WEB.replace('    spec:', '\tspec:'),
      'in/b.yaml': WEB.replace('- name: app', '  name: app'),
      'in/c.yaml': WEB.replace('{name: web}', '{name: web, labels: {version: 1.10}}'),
      'in/d.yaml': `replicas: 3\n---\n${WEB}`,
      'in/e.yaml': Buffer.from(`# caf\u00e9\n${WEB}`, 'latin1'),
      'in/f.yaml': Buffer.alloc(17 * 2 ** 20, '#'),
      'in/h.yaml': WEB.replace('- name: app', '- nam: app'),
      'in/g.yaml': WEB.replace('- name: app', '-\n      - name: app'),
    };
    const { status, stdout, stderr } = await project([TEAM], files).run('preview in absent.yaml -o yaml --partial');
    expect([status, valuesOf({ stdout }).length]).toEqual([2, 1]);
    expect(stderr.trim().split('\n').sort()).toEqual(
      [
        /^absent.yaml: no such file/,
        /^in\/a.yaml:11:1: Tabs/,
        /^in\/b.yaml:13:7: spec.template.spec.containers: must be a list, not a map/,
        /^in\/c.yaml:4:\d+: metadata.labels.version: .* put it in quotes/,
        /^in\/d.yaml:1:1: apiVersion: is missing/,
        /^in\/d.yaml:1:1: kind: is missing/,
        /^in\/e.yaml:1: is not UTF-8/,
        /^in\/f.yaml: is larger than the limit of 16 MiB/,
        /^in\/g.yaml:14:\d+: spec.template.spec.containers\[0\]: is empty/,
        /^in\/h.yaml:14:\d+: spec.template.spec.containers\[0\].name: is missing/,
        /^left out of the output: the input with errors$/,
      ].map((line) => expect.stringMatching(line)),
    );
  });

  test("a List's items that are no objects are named and left out, and the others are processed", async () => {
    const list = (...items) => `apiVersion: v1\nkind: List\nitems:\n${items.map((item) => `- ${item}\n`).join('')}`;
    const good = `${JSON.stringify(pod())} # stays`;
    const input = [list('null', good, '{kind: List, items: [7]}', '{metadata: {}}'), list('')].join('---\n');
    const output = await project([TEAM]).run('preview - -o yaml --partial', { input });
    expect(output).toMatchObject({ status: 2, stdout: expect.stringContaining('# stays') });
    expect(valuesOf(output)).toMatchObject([{ items: [{ metadata: { labels: { team: 'yes' } } }, { items: [] }] }]);
    expect(output.stderr).toMatch(/^<stdin>:4:3: items\[0\]: is not a Kubernetes object/m);
    expect(new Set(output.stderr.match(/(?<=^<stdin>:)\d+/gm))).toEqual(new Set(['4', '6', '7', '12']));
  });

  test('a malformed object that no step handles passes through, with a warning', async () => {
    const text = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: {version: 1}}\n';
    const output = await project([TEAM]).run('preview - -o yaml', { input: text });
    expect(output).toEqual({ status: 0, stdout: text, stderr: expect.stringMatching(/^warning: <stdin>:3:/) });
  });

  test.each([
    ['apps/v1', 'deployment', 'did you mean "Deployment"?'],
    ['apps/v1', 'Deploymnet', 'did you mean "Deployment"?'],
    ['extensions/v1beta1', 'Deployment', 'Deployment is in apps'],
    ['v1', 'deployment', 'Deployment is in apps'],
    ['networking.k8s.io/v1', 'ingress', 'did you mean "Ingress"?'],
    ['argoproj.io/v1alpha1', 'rollout', 'did you mean "Rollout"?'],
    ['patchbay.k8s/v1', 'NamespaceConfg', 'did you mean "NamespaceConfig"?'],
  ])('%s has no %s, which is an error', async (apiVersion, kind, remedy) => {
    const files = { 'in/web.yaml': WEB.replace('apps/v1', apiVersion).replace('Deployment', kind) };
    expect(await project([TEAM], files).run('preview in')).toEqual({
      status: 2,
      stdout: '',
      stderr: `in/web.yaml:3:1: kind: there is no "${kind}" in ${apiVersion}; ${remedy}\n`,
    });
  });

  test('a kind that is like none that is known passes through', async () => {
    const input = 'apiVersion: v1\nkind: Route\n---\napiVersion: argoproj.io/v1alpha1\nkind: Rollouts\n';
    expect(await project([TEAM]).run('preview - -o yaml', { input })).toMatchObject({ status: 0, stdout: input });
  });

  test('an empty pipe is no clean result', async () => {
    expect(await project([TEAM]).run('preview -')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no objects'),
    });
  });
});
