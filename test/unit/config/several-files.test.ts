import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadConfigFrom } from '../../../src/config/load.ts';
import { warningsOfConfig } from '../../../src/config/warnings.ts';
import { admit, loadConfig } from '../../../src/index.ts';
import { runTests } from '../../../src/testing/run.ts';
import { loopbackCertificate } from '../../support/certificate.ts';
import { projects } from '../../support/command.ts';
import { ROOT, scratchFolder } from '../../support/processes.ts';
import { configDocument, configOf, pod, requestFor } from '../../support/requests.ts';

const HEAD = 'apiVersion: patchbay.k8s/v1\nkind: Config\n';
const labelStep = (name, labels = { [name]: 'set' }, rest = {}) => ({
  mutator: 'labels',
  name,
  options: { labels },
  ...rest,
});
const withStep = (name) => configDocument([labelStep(name)]);
const namesIn = ({ steps }) => steps.map(({ name }) => name);
const labelsBy = async (config, object = pod()) => (await admit(config, requestFor(object))).object.metadata.labels;

let folder;
beforeEach(() => {
  folder = scratchFolder();
});
afterEach(() => folder.remove());

const at = (name) => join(folder.path, name);
const relative = (text) => text.replaceAll(`${folder.path}/`, '');

function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    folder.write(name, content);
  }
}

function load(files, ...values) {
  write(files);
  return loadConfigFrom({ config: folder.path, values: values.map(at) });
}

const problemsOf = (loading) => loading.then(namesIn, ({ message }) => relative(message).split('\n'));

describe('a folder', () => {
  test('is read in the byte order of its names, without hidden files, backups and subfolders', async () => {
    const ignored = ['.hidden.yaml', 'a.yaml~', '#a.yaml#', 'a.yaml.swp', 'sub/a.yaml', 'sub.yaml/a.yaml'];
    write(Object.fromEntries(ignored.map((name) => [name, '{'])));
    write({ 'a.yml': withStep('lower'), 'B.yaml': withStep('upper'), '9.yaml': withStep('nine') });
    write({ '..data/10.yaml': withStep('ten') });
    symlinkSync('..data/10.yaml', at('10.yaml'));
    symlinkSync('someone@host.1234', at('.#a.yml'));
    expect(namesIn(await loadConfig(folder.path))).toEqual(['ten', 'nine', 'upper', 'lower']);
  });

  test('has JSON files among its parts, but not those that are no config', async () => {
    write({ 'package.json': { type: 'module' }, 'data.json': [1], 'tsconfig.json': '{ /* strict */ }' });
    const files = { 'a.yaml': withStep('a'), 'b.json': withStep('b'), 'c.yaml': withStep('c') };
    expect(namesIn(await load(files))).toEqual(['a', 'b', 'c']);
    for (const broken of ['', '{"apiVersion": "patchbay.k8s/v1",', { steps: [] }])
      await expect(load({ 'b.json': broken })).rejects.toThrow('b.json');
  });

  test('of one file is that file', async () => {
    const { digest } = await load({ 'a.yaml': withStep('a') });
    expect(digest).toBe((await loadConfig(at('a.yaml'))).digest);
  });

  test('may have files with only settings, and modules beside them', async () => {
    const config = await load({
      'a.yaml': configDocument([{ mutator: './own.mjs', name: 'own' }]),
      'b.yaml': `${HEAD}annotate: false`,
      'own.mjs': `export { default } from ${JSON.stringify(join(ROOT, 'test/fixtures/server/scripted.js'))};`,
    });
    expect([namesIn(config), config.annotate]).toEqual([['own'], false]);
  });

  test('gives all problems at once, each with its file and line, and a clash with both', async () => {
    const loading = load({
      'a.yaml': `${HEAD}annotate: true\nsteps:\n- mutator: privileged\n`,
      'b.yaml': `${HEAD}steps:\n- { mutator: pod-security, mode: audti }\n- mutator: privileged\nannotate: true\n`,
      'c.yaml': `${HEAD}except:\n- when: nope\nvalues: { id: 9007199254740993 }\n`,
      'd.yaml': 'apiVersion: v1\nkind: Pod\n',
      'e.yaml': '# nothing\n',
    });
    expect(await problemsOf(loading)).toEqual([
      expect.stringMatching(/^d.yaml:1:1: this file is read as a part of the config/),
      'e.yaml: is empty; give it apiVersion and kind, or remove it',
      'b.yaml:4:28: steps[0].mode: "audti" is not allowed; did you mean "audit"?',
      'b.yaml:5:3: steps[1].name: steps[0] of a.yaml:5 is called "privileged" too; give each a name of its own',
      'b.yaml:6:1: annotate: is set in a.yaml:3 too; set it in one file only',
      expect.stringMatching(/^c.yaml:4:3: except\[0\].when: bad expression: Unknown variable: nope/),
      'c.yaml:5:11: values.id: is too large to keep exact; put it in quotes',
    ]);
  });

  test('is refused without files, without steps, and with a broken link', async () => {
    await expect(load({})).rejects.toThrow('has no *.yaml, *.yml or *.json config');
    await expect(load({ 'a.yaml': HEAD, 'b.yaml': HEAD })).rejects.toThrow('steps: is missing');
    symlinkSync('gone', at('c.yaml'));
    await expect(load({ 'a.yaml': withStep('a') })).rejects.toThrow('c.yaml: no such file');
  });
});

describe('values', () => {
  test('merge by key, with the later file and then --values winning', async () => {
    const values = { labels: { a: '1', b: '1', c: '1', d: '1' }, zones: ['x', 'y'], count: 1 };
    const files = {
      'a.yaml': configDocument(
        [
          labelStep('all', '${{ values.labels }}'),
          labelStep('rest', { zones: "${{ values.zones.join('.') }}", more: '${{ string(values.count + 1) }}' }),
        ],
        { values },
      ),
      'b.yaml': `${HEAD}values: { labels: { b: '2', c: '2', d: null }, zones: [z] }`,
      'cluster.yaml': "labels: { c: '3' }",
    };
    const config = await load(files, 'cluster.yaml');
    expect(await labelsBy(config)).toEqual({ a: '1', b: '2', c: '3', zones: 'z', more: '2' });
    expect((await load({ 'cluster.yaml': '{}' }, 'cluster.yaml')).digest).not.toBe(config.digest);
  });

  test.each([
    ["cel.bind(values, ['own'], values[0])", 'own'],
    ["['own'].map(values, values)[0]", 'own'],
    ["values.?zone.orValue('none')", 'none'],
    ["values.text.contains('{{ 1 }}') ? 'text' : 'run'", 'text'],
    ['string(size(values.metadata))', '1'],
  ])('%s gives %s', async (expression, expected) => {
    const values = { text: '${{ 1 }}', metadata: { a: 1 } };
    const config = await configOf([labelStep('a', { a: `\${{ ${expression} }}` })], { values });
    expect(await labelsBy(config)).toEqual({ a: expected });
    expect(JSON.stringify(warningsOfConfig(config, new Date()))).not.toContain('is not set');
  });

  test('check warns of one that is read but not set', async () => {
    const conditions = ['values.a.typo', 'has(values.b) && values.b.c', "'b' in values && values.b", 'values.a.on'];
    const match = conditions.map((when) => ({ when }));
    const config = await configOf([labelStep('a', undefined, { match })], { values: { a: { on: true } } });
    expect(warningsOfConfig(config, new Date()).map(({ message }) => message)).toEqual([
      'step a: values.a.typo is not set, so the expression fails, in: values.a.typo',
    ]);
  });

  test.each([
    ['', 'v: is empty; for no values, write {}'],
    ['- a', 'v:1:1: a values file is a plain map'],
    [`${HEAD}values: {}`, 'v:1:1: a values file is a plain map'],
    ['a: 1\n---\nb: 2', 'v:3:1: a values file is one document'],
    ['a:\n- 1e30', 'v:2:3: a[0]: is too large'],
  ])('the file %j is refused', async (text, message) => {
    await expect(load({ 'a.yaml': withStep('a'), v: text }, 'v')).rejects.toThrow(message);
  });

  test("a Test's own come after --values", async () => {
    const labels = { a: '${{ values.a }}', b: '${{ values.b }}' };
    const testOf = (values, b) => ({
      apiVersion: 'patchbay.k8s/v1',
      kind: 'Test',
      name: b,
      config: '../config',
      values,
      input: pod(),
      expect: { contains: { metadata: { labels: { a: 'flag', b } } } },
    });
    write({
      'config/a.yaml': configDocument([labelStep('a', labels)]),
      'flag.yaml': { a: 'flag', b: 'flag' },
      'tests/own.yaml': { b: 'file' },
      'tests/1.yaml': testOf(undefined, 'flag'),
      'tests/2.yaml': testOf({ b: 'inline' }, 'inline'),
      'tests/3.yaml': testOf('own.yaml', 'file'),
      'tests/4.yaml': testOf({ id: 2 ** 60 }, 'flag'),
    });
    const suites = await runTests([at('tests')], { config: 'unused', values: [at('flag.yaml')] });
    expect(suites.flatMap(({ cases }) => cases.map(({ status }) => status))).toEqual([
      'passed',
      'passed',
      'passed',
      'error',
    ]);
  });
});

describe('a top-level except', () => {
  const files = {
    'a.yaml': configDocument([labelStep('a'), { mutator: 'privileged', except: { namespaces: ['own'] } }], {
      except: { namespaces: ['legacy'], reason: 'old' },
    }),
    'b.yaml': configDocument([labelStep('b')], {
      values: { free: 'lab' },
      except: [
        { namespaces: ['shop'], until: '2020-01-01' },
        { when: 'request.namespace == values.free' },
        { namespaceSelector: { matchLabels: { free: 'yes' } } },
        { annotations: { free: '*' } },
      ],
    }),
  };

  test.each([
    ['legacy', 'except[0] of a.yaml holds by namespaces (legacy): old'],
    ['lab', 'except[1] of b.yaml holds by when'],
    ['labelled', 'except[2] of b.yaml holds by namespaceSelector'],
    ['shop', undefined],
  ])("holds for every file's steps, in %s", async (namespace, expected) => {
    const lookup = {
      namespace: (name) => ({ metadata: { name, labels: name === 'labelled' ? { free: 'yes' } : {} } }),
    };
    const { steps } = await admit(await load(files), requestFor(pod({}, { namespace })), { lookup });
    const reasons = steps.map(({ outcome, reason }) => (outcome === 'exempt' ? relative(reason) : undefined));
    expect(reasons).toEqual([expected, expected, expected]);
  });

  test('is warned of once, in its own file', async () => {
    expect(warningsOfConfig(await load(files), new Date())).toEqual([
      { file: at('b.yaml'), message: expect.stringMatching(/^except\[0\] ended on 2020-01-01/) },
      { file: at('b.yaml'), message: expect.stringMatching(/^except\[3\] depends on annotations alone/) },
    ]);
  });
});

describe('the command line', () => {
  const project = projects();

  const { run } = project([labelStep('default')], {
    'z.yaml': configDocument([{ mutator: 'privileged', options: { onViolation: 'deny' } }], { annotate: false }),
    'config/a.yaml': configDocument([labelStep('a', { region: '${{ values.region }}' })], { values: { region: 'us' } }),
    'eu.yaml': { region: 'eu-1' },
    'pod.yaml': pod(),
    'root.yaml': pod({ containers: [{ name: 'app', securityContext: { privileged: true } }] }),
    'test.yaml': {
      apiVersion: 'patchbay.k8s/v1',
      kind: 'Test',
      name: 't',
      input: 'root.yaml',
      expect: { allowed: false },
    },
  });
  const entryOf = async (line) => JSON.parse((await run(`preview -o json ${line}`)).stdout)[0];

  test('joins configs in the order given, each file once, and without the default', async () => {
    const entry = await entryOf('pod.yaml -c z.yaml -c config -c ./z.yaml -c config/a.yaml --values eu.yaml');
    expect(namesIn(entry)).toEqual(['privileged', 'a']);
    expect(entry.object.metadata).toEqual({ ...pod().metadata, labels: { region: 'eu-1' } });
  });

  test.each([
    ['preview root.yaml', 1, 'denied: step privileged'],
    ['preview root.yaml --baseline z.yaml --baseline config', 0, 'none differs'],
    ['check', 0, 'z.yaml, config: 2 steps, no errors'],
    ['test test.yaml', 0, '1 passed'],
    ['registration --service a/b', 0, 'kind: ValidatingWebhookConfiguration'],
  ])("%s keeps the first config's restriction", async (line, status, text) => {
    expect(await run(`${line} -c z.yaml -c config`)).toMatchObject({ status, stdout: expect.stringContaining(text) });
  });

  test('joins namespace files', async () => {
    const namespace = (name, team) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { team } } });
    const { run } = project([{ mutator: 'labels', options: { fromNamespace: ['team'] } }], {
      'a.yaml': namespace('default', 'first'),
      'b.yaml': namespace('other', 'second'),
      'pod.yaml': pod(),
    });
    const { stdout } = await run('preview pod.yaml --namespace-file a.yaml --namespace-file b.yaml');
    expect(stdout).toContain('team: first');
  });

  test('joins CA bundles', async () => {
    const { cert } = await loopbackCertificate();
    const { run } = project([labelStep('a')], { 'a.crt': cert, 'b.crt': cert });
    const { stdout } = await run('registration --service a/b --ca-bundle a.crt --ca-bundle b.crt');
    expect(atob(/caBundle: "?([\w+/=]+)/.exec(stdout)[1]).match(/^-----BEGIN CERTIFICATE-----$/gm)).toHaveLength(2);
  });

  test.each(['scan -n a -n b', 'scan --pod a --pod b', 'serve --client-ca a --client-ca b'])(
    'refuses %s',
    async (line) => {
      expect(await run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining('given twice') });
    },
  );
});
