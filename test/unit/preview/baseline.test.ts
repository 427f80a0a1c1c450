import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseYaml } from '../../../src/yaml/read.ts';
import { projects } from '../../support/command.ts';
import { caseObjects, CASES, CORPUS } from '../../support/corpus.ts';
import { ROOT } from '../../support/processes.ts';
import { configDocument, pod } from '../../support/requests.ts';

const project = projects();
const comparing = (old, steps, files) => {
  const { run } = project(steps, { 'old.json': configDocument(old), ...files });
  return (line, options) => run(`preview --baseline old.json ${line}`, options);
};

const agent = (image, more) => ({
  mutator: 'sidecar',
  options: { containers: [{ name: 'agent', image }] },
  ...more,
});
const forbidding = (name, message = 'no') => ({
  mutator: 'require',
  options: { that: `\${{ object.metadata.name != '${name}' }}`, message },
});
const [A, B, C] = ['a', 'b', 'c'].map((name) => pod({}, { name }));
const MAP = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'map' } };

test('the same config shows no difference, and another just what two separate runs differ in', async () => {
  const path = join(ROOT, 'test/fixtures/every-mutator.yaml');
  const old = parseYaml(readFileSync(path, 'utf8'), path)[0].value;
  const when = (remainder) => ({ when: `size(request.name) % 3 == ${remainder}` });
  const steps = [
    ...old.steps.filter(({ mutator }) => mutator !== 'privileged'),
    { mutator: 'labels', name: 'some', match: when(0), options: { labels: { some: 'one' } } },
    { ...forbidding('x'), name: 'few', match: when(1), options: { that: '${{ false }}', message: 'no' } },
  ];
  const { run } = project([], { 'old.json': old, 'new.json': { ...old, steps } });
  const preview = (flags) => run(`preview ${[CASES, CORPUS ?? []].flat().join(' ')} ${flags}`);
  const entries = async (flags) => JSON.parse((await preview(`-o json ${flags}`)).stdout);

  expect((await preview('-c old.json --baseline old.json')).stdout).toMatch(
    /^\d+ objects: none differs from the baseline\n$/,
  );
  const [before, after] = [await entries('-c old.json'), await entries('-c new.json')];
  const gist = ({ allowed, object }) => ({ allowed, object });
  const expected = after.map((entry, index) => {
    const baseline = gist(before[index]);
    return { ...entry, baseline, differs: !isDeepStrictEqual(baseline, gist(entry)) };
  });
  expect(await entries('-c new.json --baseline old.json')).toEqual(expected);
  const sorts = expected.map(({ differs, baseline, allowed }) => `${differs} ${baseline.allowed} ${allowed}`);
  expect(sorts).toEqual(expect.arrayContaining(['true true true', 'true true false', 'false true true']));
});

describe('a new image, one pod newly denied and one newly allowed', () => {
  const preview = comparing([agent('agent:1'), forbidding('c')], [agent('agent:2'), forbidding('b')]);
  const input = [A, B, C, MAP].map((object) => JSON.stringify(object)).join('\n');

  test('as a diff', async () => {
    expect(await preview('-', { input })).toEqual({
      status: 1,
      stderr: expect.stringMatching(/^note: assumed .*\n$/),
      stdout: `Pod default/a  <stdin>:1
  spec:
    initContainers:
      - name: agent
-       image: agent:1  # sidecar
+       image: agent:2

Pod default/b  <stdin>:2
  denied: step require: no

Pod default/c  <stdin>:3
  metadata:
+   annotations:
+     patchbay.k8s/applied: sidecar
  spec:
+   initContainers:  # sidecar
+     - name: agent
+       image: agent:2
+       restartPolicy: Always
  was denied: step require: no

4 objects: 1 different, 1 newly denied, 1 newly allowed, 1 as with the baseline
`,
    });
  });

  test('not as YAML that passes for the whole input', async () => {
    expect(await preview('- -o yaml', { input })).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('add --partial'),
    });
  });

  test('as YAML, explained', async () => {
    const { status, stdout, stderr } = await preview('- -o yaml --partial --explain', { input });
    const names = parseYaml(stdout, '').map(({ value }) => [value.metadata.name, value.spec.initContainers[0].image]);
    expect(names).toEqual([
      ['a', 'agent:2'],
      ['c', 'agent:2'],
    ]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/require +denied +no\n {2}with the baseline:\n {4}require +unchanged/);
    expect(stderr).toMatch(/left out of the output: Pod default\/b\n$/);
    expect(stderr).not.toContain('ConfigMap');
  });
});

test('a denial that both configs bring fails nothing, and a new wording of it is shown', async () => {
  const preview = comparing([forbidding('a', 'old')], [forbidding('a', 'new')], { 'a.json': A });
  expect(await preview('a.json')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/denied: step require: new\n {2}was denied: step require: old\n\n.*none differs/),
  });
});

test('another spelling is no difference', async () => {
  const limit = (cpu) => ({
    mutator: 'patch',
    options: { overrides: { spec: { containers: [{ name: 'app', resources: { limits: { cpu } } }] } } },
  });
  const { stdout } = await comparing([limit('0.5')], [limit('500m')], { 'a.json': A })('a.json');
  expect(stdout).toBe('1 object: none differs from the baseline\n');
});

test("a claim's change and an audited step's are shown, though the manifest has neither", async () => {
  const steps = (version) => [
    { mutator: 'storage-class', options: { default: `class-${version}` } },
    agent(`agent:${version}`, { mode: 'audit' }),
  ];
  const { stdout } = await comparing(steps(1), steps(2), { 'set.json': caseObjects(36)[0], 'a.json': A })(
    'set.json a.json',
  );
  expect(stdout).toMatch(/claim data-ledger-0.*\n.*\n- +storageClassName: class-1.*\n\+ +storageClassName: class-2\n/);
  expect(stdout).toMatch(/Pod default\/a.*\n {2}if sidecar were enforced:[^]*agent:1[^]*agent:2/);
  expect(stdout).toContain('2 objects: 1 different, 0 newly denied, 0 newly allowed, 1 as with the baseline');
});

describe('a kind with several templates', () => {
  const TRAINER = `apiVersion: example.com/v1
kind: Trainer
metadata: {name: big}
spec:
  workers:
    - template: &shared
        spec:
          containers: [{name: app, image: app}] # both
    - template: *shared
    - template:
        metadata: {labels: {role: chief}}
        spec:
          containers: [{name: app, image: app}]
`;
  const kinds = [{ apiResource: 'trainers.example.com', kind: 'Trainer', templates: ['/spec/workers/*/template'] }];
  const config = (image) => ({
    ...configDocument([agent(image, { match: { objectSelector: { matchLabels: { role: 'chief' } } } }), TEAM]),
    workloads: { kinds },
  });
  const TEAM = { mutator: 'labels', options: { labels: { team: 'a' } } };
  const files = { 'patchbay.yaml': config('agent:2'), 'old.json': config('agent:1'), 'trainer.yaml': TRAINER };
  const { run } = project([], files);

  test('differs in the one whose pod does, and that one is named', async () => {
    const { stdout } = await run('preview trainer.yaml --baseline old.json --explain');
    expect(stdout.match(/^[-+].*/gm)).toEqual([
      expect.stringMatching(/^- +image: agent:1 +# sidecar$/),
      expect.stringMatching(/^\+ +image: agent:2$/),
    ]);
    expect(stdout).toMatch(/workers:\n +- # \[2\]\n +template:/);
    expect(stdout).toMatch(/sidecar +changed +spec.workers\[2\].template: add/);
  });

  test('gets the edits of each in its YAML', async () => {
    const { stdout } = await run('preview trainer.yaml --baseline old.json -o yaml --partial');
    const templates = parseYaml(stdout, '')[0].value.spec.workers.map(({ template }) => template);
    expect(templates.map(({ metadata, spec }) => [metadata.labels.team, spec.initContainers?.[0].image])).toEqual([
      ['a', undefined],
      ['a', undefined],
      ['a', 'agent:2'],
    ]);
    expect(stdout).toContain('# both');
  });
});

test('a change to what the API server adds is shown', async () => {
  const removing = (...remove) => ({ mutator: 'patch', options: { remove: ['/spec/hostname', ...remove] } });
  const files = { 'a.json': pod({ hostname: 'a' }) };
  const { stdout } = await comparing([removing()], [removing('/spec/containers/app/volumeMounts')], files)('a.json');
  expect(stdout).toMatch(/with what the API server adds:[^]*- +volumeMounts:/);
});

test('both configs get --values, unless the baseline has its own', async () => {
  const config = { ...configDocument([agent('${{ values.image }}')]), values: { image: 'agent:0' } };
  const files = {
    'patchbay.yaml': config,
    'a.json': A,
    '1.json': { image: 'agent:1' },
    '2.json': { image: 'agent:2' },
  };
  const preview = (flags) => project([], files).run(`preview a.json --values 2.json ${flags}`);
  expect((await preview('--baseline patchbay.yaml')).stdout).toContain('none differs');
  expect((await preview('--baseline-values 1.json')).stdout).toMatch(/- +image: agent:1.*\n\+ +image: agent:2/);
});

test('a baseline that cannot be loaded is bad input', async () => {
  expect(await comparing([{ mutator: 'absent' }], [], { 'a.json': A })('a.json')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^old.json:/),
  });
});
