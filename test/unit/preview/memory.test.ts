// Under a small heap, input either works or is refused. bench/preview.ts has the full sizes.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toYaml } from '../../../src/yaml/write.ts';
import { projects } from '../../support/command.ts';
import { caseObjects } from '../../support/corpus.ts';
import { ROOT, run, scratchFolder } from '../../support/processes.ts';
import { configDocument, pod } from '../../support/requests.ts';

const project = projects();
const env = { NODE_OPTIONS: '--max-old-space-size=48' };
const REFUSAL = {
  status: 2,
  stdout: '',
  stderr: expect.stringMatching(/^patchbay: .* heap limit of 48 MB; .* NODE_OPTIONS=--max-old-space-size=\d+\n$/),
};

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const SIDECAR = { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: 'agent' }] } };
const [STATEFUL_SET] = caseObjects(36);
const POD = toYaml(pod());
const TINY_DOCUMENTS = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\n'.repeat(100_000);

describe('a List whose syntax tree and results would not fit all at once', () => {
  const items = times(800, (index) => ({ ...STATEFUL_SET, metadata: { name: `app-${index}` } }));
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default', labels: { team: 'last' } } };
  const list = toYaml({ apiVersion: 'v1', kind: 'List', items: [...items, namespace] });
  const steps = [{ mutator: 'labels', options: { fromNamespace: ['team'] } }];

  test.each([
    ['-o yaml', /team: last\n/g],
    ['-o json', /"outcome": "changed"/g],
    ['--explain', /^\+ +team: last/gm],
  ])('works with %s, and its objects see a Namespace that follows them', async (flags, sign) => {
    const { status, stdout } = await project(steps, { list }).run(`preview list ${flags}`, { env });
    expect(status).toBe(0);
    // The YAML has the Namespace's own label too.
    expect(stdout.match(sign)).toHaveLength(flags === '-o yaml' ? 801 : 800);
  });
});

describe('what does not fit is refused', () => {
  const nested = (value, depth) => (depth === 0 ? value : { a: nested(value, depth - 1) });
  const statefulSet = (spec) => ({ ...STATEFUL_SET, spec: { ...STATEFUL_SET.spec, ...spec } });

  test.each([
    ['tiny documents', TINY_DOCUMENTS],
    ['one large document', `${POD}x:\n${'- a\n'.repeat(200_000)}`],
    ['JSON', JSON.stringify({ ...pod(), x: times(1_000_000, () => ({})) })],
    ['a long quoted string', `${POD}x: "${'a'.repeat(3_000_000)}"`],
    ['a block of many lines', `${POD}x: |\n${' a\n'.repeat(500_000)}`],
    ['a syntax error in every character', POD + ']'.repeat(300_000)],
    ['deep nesting', { ...pod(), x: nested(Array(20_000).fill(0), 190) }],
    ['aliases', `${POD}a: &a [${'{},'.repeat(900)}]\nx: [${'*a,'.repeat(900)}]`],
    ['keys that V8 takes for indexes', `${POD}x:\n${'- 999: a\n'.repeat(5000)}`],
    [
      'claims that each get a large selector',
      statefulSet({
        selector: { matchLabels: Object.fromEntries(times(2000, (index) => [`k${index}`, ''])) },
        volumeClaimTemplates: times(1000, (index) => ({ metadata: { name: `v${index}` } })),
      }),
    ],
  ])('%s', async (_, input) => {
    expect(await project([SIDECAR], { input }).run('preview input -o json', { env })).toEqual(REFUSAL);
  });

  test('files that fit one by one', async () => {
    const file = { ...pod(), x: 'a'.repeat(1_000_000) };
    const { run } = project([], Object.fromEntries(times(50, (index) => [`in/${index}.json`, file])));
    expect((await run('preview in/0.json', { env })).status).toBe(0);
    expect(await run('preview in', { env })).toEqual(REFUSAL);
  });

  test.each(['yaml', 'json', 'diff'])('a large result, and no part of -o %s is printed', async (format) => {
    const large = { mutator: 'labels', options: { annotations: { large: 'a'.repeat(200_000) } } };
    const input = times(300, () => POD).join('---\n');
    expect(await project([large]).run(`preview - -o ${format}`, { env, input })).toEqual(REFUSAL);
  });

  test.each(['check input', 'check -c input', 'test input', 'import input', 'preview pod --namespace-file input'])(
    'by %s',
    async (line) => {
      const { run } = project([], { input: TINY_DOCUMENTS, pod: POD });
      expect(await run(line, { env })).toMatchObject({ status: 2, stderr: REFUSAL.stderr });
    },
  );
});

test('a process that reloads its config counts each load alone, also after a refusal', async () => {
  const folder = scratchFolder();
  const fits = folder.write('fits.yaml', configDocument([], { values: { text: 'a'.repeat(500_000) } }));
  const tooLarge = folder.write('large.yaml', `steps:\n${'- a\n'.repeat(200_000)}`);
  const script = `
    import { loadConfig } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
    const [, tooLarge, fits] = process.argv;
    await loadConfig(tooLarge).catch(({ message }) => console.log(message));
    for (let count = 0; count < 10; count++) await loadConfig(fits);`;
  const args = ['--input-type=module', '-e', script, tooLarge, fits];
  const result = await run(process.execPath, args, { env }).finally(folder.remove);
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('heap limit') });
});
