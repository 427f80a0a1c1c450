import { readFileSync } from 'node:fs';
import { toYaml } from '../../../src/yaml/write.ts';
import { projects } from '../../support/command.ts';
import { CLI, run as runProgram, scratchFolder } from '../../support/processes.ts';
import { configDocument, pod } from '../../support/requests.ts';

const project = projects();

const STEPS = [
  { mutator: 'privileged', except: { users: ['root'] } },
  { mutator: 'labels', options: { fromNamespace: ['team'] } },
  { mutator: 'resources', match: { namespaces: ['limited'] }, options: { max: { cpu: 1 } } },
  { mutator: 'eviction-hold' },
  { mutator: 'protect', options: { apiResources: ['deployments.apps'], operations: ['DELETE'] } },
  {
    mutator: 'protect',
    name: 'replicas',
    options: { apiResources: ['statefulsets.apps'], operations: ['UPDATE'], fields: ['/spec/replicas'] },
  },
];
const withContainer = (fields) => pod({ containers: [{ name: 'app', image: 'app', ...fields }] });
const PRIVILEGED = withContainer({ securityContext: { privileged: true } });
const limited = (cpu) => withContainer({ resources: { limits: { cpu } } });
const workload = (kind, replicas) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name: 'web' },
  spec: { replicas, template: { spec: pod().spec } },
});
const HELD = pod({ nodeName: 'node' }, { annotations: { 'patchbay.k8s/hold-eviction-until': '2027-01-01T00:30:00Z' } });

const testFile = (tests) =>
  Object.entries(tests)
    .map(([name, fields]) => toYaml({ apiVersion: 'patchbay.k8s/v1', kind: 'Test', name, ...fields }))
    .join('---\n');
const inApp = (fields) => ({ spec: { containers: [{ name: 'app', ...fields }] } });

const PASSING = {
  'in part': {
    input: 'pod.json',
    expect: { contains: inApp({ securityContext: { privileged: false }, env: null }), warnings: ['privileged'] },
  },
  whole: {
    input: pod(),
    namespace: { labels: { team: 'a' } },
    expect: { object: pod({}, { labels: { team: 'a' }, annotations: { 'patchbay.k8s/applied': 'labels' } }) },
  },
  user: { input: PRIVILEGED, user: 'root', expect: { unchanged: true, warnings: [], steps: { privileged: 'exempt' } } },
  quantity: {
    input: pod(),
    namespace: 'limited',
    expect: { contains: inApp({ resources: { limits: { cpu: '1000m' } } }) },
  },
  resize: {
    input: limited(2),
    oldObject: limited(1),
    subresource: 'resize',
    namespace: 'limited',
    expect: { denial: 'step resources' },
  },
  held: { input: HELD, subresource: 'eviction', now: '2027-01-01', expect: { allowed: false } },
  released: { input: HELD, subresource: 'eviction', now: '2027-01-01T01:00:00Z', expect: { allowed: true } },
  deletion: { input: workload('Deployment', 1), operation: 'DELETE', expect: { denial: 'may not be deleted' } },
  scale: {
    input: workload('StatefulSet', 0),
    oldObject: workload('StatefulSet', 2),
    subresource: 'scale',
    expect: { denial: 'replicas' },
  },
  'own config': { config: 'none.json', input: PRIVILEGED, expect: { unchanged: true } },
};

const FAILING = {
  part: { input: PRIVILEGED, expect: { contains: inApp({ securityContext: { privileged: true } }) } },
  entry: { input: pod(), expect: { contains: { spec: { containers: [{ name: 'app' }, { name: 'agent' }] } } } },
  absence: { input: pod(), expect: { contains: inApp({ image: null }) } },
  whole: { input: PRIVILEGED, expect: { object: PRIVILEGED } },
  same: { input: PRIVILEGED, expect: { unchanged: true } },
  different: { input: pod(), expect: { unchanged: false } },
  quiet: { input: PRIVILEGED, expect: { warnings: [] } },
  loud: { input: pod(), expect: { warnings: ['careful'] } },
  outcome: { input: pod(), expect: { steps: { privileged: 'changed' } } },
  allowed: { input: pod(), expect: { denial: 'no' } },
  denied: { input: limited(2), namespace: 'limited', expect: { unchanged: true } },
  words: { input: limited(2), namespace: 'limited', expect: { denial: 'memory' } },
};

test('tests of each kind of request pass, with files found from their own folder', async () => {
  const none = { apiVersion: 'patchbay.k8s/v1', kind: 'Config', steps: [] };
  const output = await project(STEPS, {
    'tests/all.yaml': testFile(PASSING),
    'tests/pod.json': PRIVILEGED,
    'tests/none.json': none,
  }).run('test .');
  expect(output).toEqual({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(/^(ok .*\n)+10 tests: 10 passed, 0 failed\n$/),
  });
});

test('each kind of expectation can fail, and --update then makes it hold', async () => {
  const { run } = project(STEPS, { 'all.yaml': testFile(FAILING) });
  const { status, stdout } = await run('test all.yaml');
  expect(status).toBe(1);
  expect(stdout).toContain('12 tests: 0 passed, 12 failed');
  expect(stdout).toMatch(
    /\n +- +privileged: true\n +\+ +privileged: false\n {2}what the steps did\n +privileged +changed/,
  );
  expect(await run('test all.yaml --update')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('12 updated'),
  });
  expect(await run('test all.yaml')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('12 passed'),
  });
});

test('--update keeps comments and line ends, and fills in a new test exactly', async () => {
  const text = `# Why this matters.
apiVersion: patchbay.k8s/v1
kind: Test
name: team
namespace: {labels: {team: "no"}}
input: pod.yaml
expect:
  contains:
    metadata:
      labels: {team: old} # from the namespace
---
apiVersion: patchbay.k8s/v1
kind: Test
name: new
namespace: {labels: {team: a}}
input: pod.yaml
`.replaceAll('\n', '\r\n');
  const { run, read } = project(STEPS, {
    'a.yaml': text,
    'pod.yaml': toYaml(pod({ activeDeadlineSeconds: 2n ** 53n + 1n })),
  });
  expect(await run('test a.yaml')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^a.yaml:12:1: expect: is missing/),
  });
  await run('test a.yaml --update');
  expect(read('a.yaml').startsWith(`${text.replace('old', '"no"')}expect:\r\n  object:\r\n`)).toBe(true);
  expect(read('a.yaml')).toContain('activeDeadlineSeconds: 9007199254740993\r\n');
  expect((await run('test a.yaml')).status).toBe(0);
});

test('--update writes no made-up value, and a test that names one still passes', async () => {
  const hash = "${{ object.metadata.labels['pod-template-hash'] }}";
  const steps = [
    { mutator: 'labels', options: { labels: { team: 'a', revision: hash } } },
    { mutator: 'images', match: { namespaces: ['strict'] }, options: { allowed: [`${hash}.example`] } },
  ];
  const input = workload('Deployment', 1);
  const labelled = (labels) => ({ spec: { template: { metadata: { labels } } } });
  const { run, read } = project(steps, {
    'stale.yaml': testFile({
      new: { input },
      whole: { input, expect: { object: input } },
      part: { input, expect: { contains: labelled({ team: 'old', revision: 'old' }) } },
      denied: { input, namespace: 'strict' },
    }),
    'named.yaml': testFile({ named: { input, expect: { contains: labelled({ revision: 'xxxxx' }), warnings: [] } } }),
  });
  expect((await run('test . --update')).stdout.match(/warning: left out/g)).toHaveLength(4);
  expect(read('stale.yaml')).not.toContain('xxxxx');
  expect(read('stale.yaml').match(/team: a\n/g)).toHaveLength(3);
  expect((await run('test .')).stdout).toContain('5 passed');
});

test('a test that cannot be run is named with its line, and the others run', async () => {
  const expect_ = { allowed: true };
  const broken = {
    'did you mean "warnings"': { input: pod(), expect: { warning: ['a'] } },
    'did you mean "privileged"': { input: pod(), expect: { steps: { priviledged: 'changed' } } },
    'cannot hold for a request that is denied': { input: pod(), expect: { denial: 'a', unchanged: true } },
    'an UPDATE needs the object as it was': { input: pod(), operation: 'UPDATE', expect: expect_ },
    'there is no file "absent.yaml"': { input: 'absent.yaml', expect: expect_ },
    'has 2 objects': { input: { apiVersion: 'v1', kind: 'List', items: [pod(), pod()] }, expect: expect_ },
    'input.spec.containers: must be a list': { input: pod({ containers: {} }), expect: expect_ },
    'but the input is in "b"': { input: pod({}, { namespace: 'b' }), namespace: 'a', expect: expect_ },
    'give the Pod itself': { input: workload('Deployment', 1), subresource: 'eviction', expect: expect_ },
    'a time with its zone': { input: pod(), now: 'tomorrow', expect: expect_ },
    'did you mean "Test"': { kind: 'Tests', input: pod(), expect: expect_ },
  };
  const { run } = project(STEPS, { 'a.yaml': testFile({ ...broken, fine: PASSING.user }) });
  const { status, stdout, stderr } = await run('test a.yaml');
  expect([status, stdout]).toEqual([2, expect.stringContaining('12 tests: 1 passed, 0 failed, 11 could not be run')]);
  const lines = stderr.trim().split('\n');
  expect(lines).toEqual(Object.keys(broken).map((words) => expect.stringContaining(words)));
  for (const line of lines) expect(line).toMatch(/^a\.yaml:\d+:\d+: /);
  expect(await run('test patchbay.yaml')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no "kind: Test"'),
  });
});

test('a folder may hold files that do not parse, unless they may be tests or are named', async () => {
  const { run } = project(STEPS, {
    'a.yaml': testFile({ fine: PASSING.user }),
    'chart/templates/pod.yaml': 'kind: Pod\n{{- include "metadata" . }}\nspec: {}\n',
    'tsconfig.json': '{\n  // A comment.\n  "files": []\n  "a": 1\n}\n',
  });
  expect(await run('test .')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('1 test: 1 passed'),
  });
  expect((await run('test a.yaml chart/templates/pod.yaml')).status).toBe(2);
  const broken = project(STEPS, { 'a.json': '{"kind": "Test", ', 'b.yaml': 'name: [\nexpect:\n' });
  expect((await broken.run('test .')).stdout).toContain('2 could not be run');
});

test('the JUnit report is well-formed for any text', async () => {
  const odd = '<a b="c">&]]>\u0000\u001b\uffff\n';
  const files = {
    'a.yaml': testFile({ [odd]: { input: pod(), expect: { warnings: [odd] } }, fine: PASSING.user }),
    'b.yaml': 'kind: Test\nname: [',
  };
  const { run, read } = project(STEPS, files);
  expect((await run('test . --junit out/report.xml')).stdout).not.toContain('\u001b');
  const xml = read('out/report.xml');
  expect(xml).toContain('<testsuites name="patchbay" tests="3" failures="1" errors="1"');
  expect(xml).toContain('name="&#60;a b=&#34;c&#34;&#62;&#38;]]&#62;\\u0000\\u001b\ufffd\\u000a"');
  const tag = /<[/?]?(\w+)(?: \w+="[^"<]*")*[/?]?>/g;
  expect([...xml.matchAll(tag)].map(([, name]) => name).join(' ')).toBe(
    'xml testsuites testsuite testcase failure failure testcase testcase testsuite testsuite testcase error error testcase testsuite testsuites',
  );
  expect(xml.replace(tag, '').replace(/&#\d+;/g, '')).not.toMatch(/[<>&\uffff]|[^\P{Cc}\n]/u);
});

test('a reader that closes the pipe changes neither the exit status nor the report', async () => {
  const folder = scratchFolder();
  try {
    folder.write('patchbay.yaml', configDocument(STEPS));
    folder.write('a.yaml', testFile({ fine: PASSING.user }));
    folder.write('b.yaml', testFile({ wrong: { input: PRIVILEGED, expect: { unchanged: true } } }));
    const report = folder.write('report.xml', '');
    const script = ['-o', 'pipefail', '-c', '"$0" "$1" test . --junit report.xml | true', process.execPath, CLI];
    expect(await runProgram('bash', script, { cwd: folder.path })).toMatchObject({ status: 1, stderr: '' });
    expect(readFileSync(report, 'utf8')).toContain('tests="2" failures="1"');
  } finally {
    folder.remove();
  }
});
