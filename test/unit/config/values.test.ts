import { loadConfigFrom } from '../../../src/config/load.ts';
import { parseOtherConfig } from '../../../src/config/other-config.ts';
import { admit } from '../../../src/index.ts';
import { projects } from '../../support/command.ts';
import { scratchFolder } from '../../support/processes.ts';
import { configDocument, configOf, pod, requestFor } from '../../support/requests.ts';

const HEAD = 'apiVersion: patchbay.k8s/v1\nkind: Config\n';
const project = projects();
const folder = scratchFolder();
afterAll(() => folder.remove());

const agent = (fields) => ({
  mutator: 'sidecar',
  options: { containers: [{ name: 'agent', image: 'agent', ...fields }] },
});
const variable = (value) => agent({ env: [{ name: 'A', value }] });
const when = (condition) => ({ mutator: 'privileged', match: { when: condition } });
const labels = (map) => ({ mutator: 'labels', options: { labels: map } });

function load(step, ...texts) {
  const values = texts.map((text, index) => folder.write(`values-${index}.yaml`, text));
  return loadConfigFrom({ config: folder.write('config.yaml', configDocument([step])), values });
}
const specBy = async (loading) => (await admit(await loading, requestFor(pod()))).object.spec;

describe('a scalar that YAML respells', () => {
  test.each([
    ['1.10', '1.1'],
    ['012345670123', '1402433619'],
    ['NO', 'false'],
    ['1234e10', '12340000000000'],
    ['0x1F', '31'],
    ['1_000', '1000'],
    ['+49', '49'],
    ['True', 'true'],
  ])('%s is refused as text, and keeps its spelling in quotes', async (written, read) => {
    const step = variable('${{ values.a }}');
    await expect(load(step, `b: 1\na: ${written}`)).rejects.toThrow(
      `values-0.yaml:2:1: a: YAML reads ${written} as ${read}, and values.a uses it as text; put it in quotes`,
    );
    expect((await specBy(load(step, `a: '${written}'`))).initContainers[0].env[0].value).toBe(written);
  });

  const VALUES = 'a: 1.10\nmap: {a: 1.10}\nlist: [1.10]\nenv: [{name: A, value: 1.10}]';

  test.each([
    ['inside a string', agent({ image: 'agent:${{ values.a }}' })],
    ['as a label', labels({ a: '${{ values.a }}' })],
    ['in a map of labels', labels('${{ values.map }}')],
    ['in a list of variables', agent({ env: '${{ values.env }}' })],
    ['in a joined list', agent({ env: "${{ values.env + [{'name': 'B'}] }}" })],
    ['in a patch', { mutator: 'patch', options: { overrides: { spec: { nodeSelector: '${{ values.map }}' } } } }],
    ['by a loop over a list', agent({ env: "${{ values.list.map(v, {'name': 'A', 'value': v}) }}" })],
    ['by a loop over a map', agent({ env: "${{ values.map.transformList(k, v, {'name': k, 'value': v}) }}" })],
    ['by a loop over keys', agent({ env: "${{ values.map.map(k, {'name': k, 'value': values.map[k]}) }}" })],
    ...[
      'string(values.a)',
      "'%s'.format([values.a])",
      "values.?a.orValue('x')",
      'optional.of(values.a).value()',
      "object.metadata.labels[?'a'].orValue(values.a)",
      "request.dryRun ? 'x' : values.a",
      'values.map[request.namespace]',
      'values.list[0]',
      'cel.bind(m, values.map, m.a)',
      "// A comment.\n{'k': values.a}.k",
    ].map((expression) => [`by ${expression}`, variable(`\${{ ${expression} }}`)]),
    ...[
      "values.a == '1.10'",
      "object.metadata.labels['version'] != values.a",
      'request.namespace in values.list',
      "values.list.exists(v, v == '1.10')",
    ].map((condition) => [`in ${condition}`, when(condition)]),
  ])('is refused %s', async (_, step) => {
    await expect(load(step, VALUES)).rejects.toThrow(
      /^[^\n]*YAML reads 1.10 as 1.1, and [^\n]* put it in quotes[^\n]*$/,
    );
  });

  test.each([
    ['as a quantity', agent({ resources: { limits: { cpu: '${{ values.a }}' } } })],
    ['in arithmetic', variable('${{ values.a * 2.0 }}')],
    ['formatted as a number', variable("${{ '%.2f'.format([values.a]) }}")],
    ['in a condition that chooses a text', variable("x${{ values.a == 1.1 ? 'a' : 'b' }}")],
    ['where only its key is used', agent({ env: "${{ values.map.map(k, {'name': k, 'value': string(k)}) }}" })],
    ['beside the entry that is used', variable('x${{ values.env[0].name }}')],
    ['if it is only counted or asked for', variable('${{ size(values.list) }}${{ has(values.a) }}')],
    ['compared with a number', when('object.spec.priority == values.a')],
    ['if nothing reads it', variable('x')],
  ])('loads %s', async (_, step) => {
    await expect(load(step, VALUES)).resolves.toBeDefined();
  });

  test('works as a number and as a boolean, and one that keeps its spelling works as text', async () => {
    const volumes = [{ name: 'a', secret: { secretName: 'a${{ values.port }}', defaultMode: '${{ values.mode }}' } }];
    const step = { mutator: 'patch', match: { when: 'values.enabled' }, options: { overrides: { spec: { volumes } } } };
    const spec = await specBy(load(step, 'mode: 0644\nenabled: yes\nport: 80'));
    expect(spec.volumes[0].secret).toEqual({ secretName: 'a80', defaultMode: 0o644 });
  });

  test('counts only in the file whose value wins', async () => {
    const step = variable('${{ values.a }}');
    for (const later of ["a: '1.10'", 'a: 1.1']) await expect(load(step, 'a: 1.10', later)).resolves.toBeDefined();
    await expect(load(step, 'a: 1.1', 'a: 1.10')).rejects.toThrow(/^\S*values-1.yaml:1:1[^\n]*$/);
  });

  test.each([
    ['an alias', 'b: &b 1.10\na: *b'],
    ['a merge', 'b: &b {a: 1.10}\nc: &c {<<: *b}\n<<: [{d: 1}, *c]'],
    ['JSON', '{"a": 1.10}'],
  ])('is found through %s', async (_, text) => {
    await expect(load(variable('${{ values.a }}'), text)).rejects.toThrow('a: YAML reads 1.10 as 1.1');
  });

  test('is found in a long list', async () => {
    const items = `items:\n${'- name: A\n  value: text\n'.repeat(3000)}- name: A\n  value: 1.10\n`;
    await expect(load(agent({ env: '${{ values.items }}' }), items)).rejects.toThrow(':6003:3: items[3000].value');
  });

  test.each(['values.sizes[request.namespace]', 'values.sizes.no'])('is refused as a key for %s', async (read) => {
    await expect(load(variable(`\${{ ${read} }}`), 'sizes: {no: a}\nunread: {no: a}')).rejects.toThrow(
      /^[^\n]*sizes.false: YAML reads the key no as false; put it in quotes[^\n]*$/,
    );
  });

  test("is refused in the config's own values, but not in the config of another ReplicaSet", async () => {
    const text = `${HEAD}values: {tag: 1.10}
steps:
- {mutator: labels, options: {labels: {tag: '\${{ values.tag }}'}}}`;
    const { status, stderr } = await project([], { 'patchbay.yaml': text }).run('check');
    expect([status, ...stderr.trim().split('\n')]).toEqual([
      2,
      expect.stringMatching(/^patchbay.yaml:3:10: values.tag: YAML reads 1.10 as 1.1/),
    ]);
    const { config } = await parseOtherConfig([{ file: 'config', text }], await configOf([]));
    expect(config.steps).toHaveLength(1);
  });

  test("is warned of as a key of a step's options", async () => {
    const text = `${HEAD}steps:\n- {mutator: storage-class, options: {byNamespace: {007: fast}}}`;
    expect(await project([], { 'patchbay.yaml': text }).run('check')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^patchbay.yaml:4:\d+: warning: .*byNamespace.*: YAML reads the key 007 as 7/),
    });
  });

  test("is refused in a Test's values", async () => {
    const testWith = (tag) =>
      `apiVersion: patchbay.k8s/v1\nkind: Test\nname: t\nvalues: {a: ${tag}}\ninput: pod.json\nexpect: {allowed: true}\n`;
    const files = { 'test.yaml': ['1.1', '1.10'].map(testWith).join('---\n'), 'pod.json': pod() };
    expect(await project([variable('${{ values.a }}')], files).run('test test.yaml')).toMatchObject({
      stdout: expect.stringContaining('1 passed, 0 failed, 1 could not be run'),
      stderr: expect.stringMatching(/^test.yaml:11:10: values.a: YAML reads 1.10/),
    });
  });
});

describe('a values file', () => {
  test('may have only comments', async () => {
    expect((await load(variable('x'), '# tag: 1\n', '---\n# None yet.')).values).toEqual({});
  });

  const step = variable("${{ values.?agent.?tag.orValue('1') }}${{ size(values.all) }}");
  const { run } = project([step, when('values.enabled')], {
    'values.yaml': 'agent:\n  tga: a\n  tag: b\nall: {any: {key: 1}}\nenabled: true\nother: {a: 1, b: 2}',
    'pod.json': pod(),
    'test.json': {
      apiVersion: 'patchbay.k8s/v1',
      kind: 'Test',
      name: 't',
      input: 'pod.json',
      expect: { allowed: true },
    },
  });

  test.each(['check', 'preview pod.json', 'test test.json', 'registration --service a/b'])(
    'gets a warning from %s for each key that nothing reads',
    async (line) => {
      const { status, stderr } = await run(`${line} --values values.yaml`);
      expect([status, ...stderr.replaceAll('warning: ', '').match(/^values.yaml.*/gm)]).toEqual([
        0,
        'values.yaml:2:3: agent.tga: no expression of the config reads it; did you mean "tag"?',
        'values.yaml:6:1: other: no expression of the config reads it',
      ]);
    },
  );
});
