// What needs no kubectl: messages and limits. test/e2e/kubectl-reading.test.ts compares values.
import { parseYaml } from '../../../src/yaml/read.ts';
import { HEAD, JSON_HEAD, UNREADABLE_FILES } from '../../support/yaml-forms.ts';

function problemOf(text) {
  try {
    parseYaml(text, 'input.yaml');
  } catch (error) {
    expect(error.problems).toHaveLength(1);
    return error.problems[0];
  }
}

test.each(Object.entries(UNREADABLE_FILES))('%j is refused with its line', (text, [line, words]) => {
  expect(problemOf(text)).toMatchObject({ file: 'input.yaml', line, message: expect.stringContaining(words) });
});

test('what kubectl would drop in silence is refused', () => {
  expect(problemOf(`${HEAD}...\n${HEAD}`)).toMatchObject({ line: 5, message: expect.stringContaining('ignores') });
  expect(problemOf(`# comment\n${JSON_HEAD}1}\n${JSON_HEAD}2}`)).toMatchObject({ line: 3 });
  expect(problemOf(`${HEAD}---\n${JSON_HEAD}1}\n${JSON_HEAD}2}`)).toMatchObject({
    line: 6,
    message: expect.stringContaining('ignores a second JSON object'),
  });
});

test('a byte order mark that kubectl would make part of a key is refused', () => {
  expect(problemOf(`---\n# Source: a.yaml\n\ufeff${HEAD}`)).toMatchObject({
    line: 3,
    message: expect.stringContaining('byte order mark'),
  });
});

test('YAML may follow JSON, as it may for a recent kubectl', () => {
  const documents = parseYaml(`${JSON_HEAD}1}\n---\n${HEAD}v: 2\n---\n${JSON_HEAD}[yes,],}`, 'input.yaml');
  expect(documents.map(({ value }) => value.v)).toEqual([1, 2, [true]]);
});

test.each([
  'apiVersion: patchbay.k8s/v1\nsteps: []\nsteps: []',
  '{"apiVersion": "patchbay.k8s/v1",\n"steps": [],\n"steps": []}',
])("a repeated key is refused in Patchbay's own files", (text) =>
  expect(problemOf(text)).toMatchObject({ line: 3, message: expect.stringContaining('"steps" is given twice') }),
);

test.each([
  ['lists', (previous) => `[${Array(9).fill(previous).join(', ')}]`],
  ['merges', (previous) => `{a: ${previous}, b: {<<: [${Array(9).fill(previous).join(', ')}]}}`],
])('an alias bomb of %s is refused', (_, level) => {
  const levels = Array.from({ length: 30 }, (_, index) => `l${index + 1}: &l${index + 1} ${level(`*l${index}`)}`);
  expect(problemOf(['l0: &l0 {a: 1}', ...levels].join('\n')).message).toContain('limit of 16 MiB');
});

test('the limit on aliases counts long strings, and holds for the whole file', () => {
  const document = `a: &a ${'x'.repeat(100_000)}\nb: [${Array(100).fill('*a').join()}]\n`;
  expect(problemOf(document)).toBeUndefined();
  expect(problemOf(`${document}---\n${document}`).message).toContain('limit of 16 MiB');
});

test.each([
  ['brackets', `a: ${'['.repeat(1e6)}`],
  ['JSON', '{"a":'.repeat(1e6)],
  ['dashes', '- '.repeat(1e6)],
  ['aliases', ['l0: &l0 []', ...Array.from({ length: 300 }, (_, n) => `l${n + 1}: &l${n + 1} [*l${n}]`)].join('\n')],
])('%s that nest too deep are refused', (_, text) => {
  expect(problemOf(text).message).toContain('limit of 200 levels');
});

test('a document of too many tokens is refused', () => {
  expect(problemOf('\n'.repeat(2_000_000) + 'a: 1').message).toContain('two million tokens');
});

test('lines that kubectl lets stand too far left are read, and keep their columns', () => {
  const [document] = parseYaml('a:\n  b: [\n{c: 1}\n]\n  "d": "e\\\'\nf"\n  g: |\n    h\n', 'f');
  expect(document.value).toEqual({ a: { b: [{ c: 1 }], d: "e' f", g: 'h\n' } });
  expect(document.problemAt(['a', 'b', 0, 'c'], 'm')).toMatchObject({ line: 3, column: 2 });
});

test('a tab on an empty line is read as the standard says, also beside brackets that are not indented', () => {
  expect(parseYaml('a: 1\n\t\nb: [\n2]\n', 'f')[0].value).toEqual({ a: 1, b: [2] });
});

test('a path leads to its line through documents, aliases and repeated keys', () => {
  const [, document, json] = parseYaml(
    'a: 1\r\n---\r\nx: &x\r\n  - b: 1\r\n    b: 2\r\nz: *x\r\n---\r\n{\r\n "k": 1}',
    'f',
  );
  expect(document.problemAt(['z', 0, 'b', 'absent'], 'm')).toEqual({ file: 'f', line: 5, column: 5, message: 'm' });
  expect(json.problemAt(['k'], 'm')).toMatchObject({ line: 9, column: 2 });
});

describe('a no-break space', () => {
  test.each([
    ['as indentation', 'spec:\n\u00a0\u00a0hostPID: true\n'],
    ['after a dash', 'env:\n-\u00a0name: A\n'],
    ['before a colon', 'spec:\n  hostPID\u00a0: true\n'],
    ['after a colon', 'kind: Pod\nspec:\u00a0{}\n'],
  ])('%s is named, with its line', (_, text) => {
    expect(() => parseYaml(text, 'a.yaml')).toThrow(/^a\.yaml:2:.*no-break space/);
  });

  test('is text in a value and in a quoted key', () => {
    expect(parseYaml('"a\u00a0b": 5\u00a0km\n', 'a.yaml')[0].value).toEqual({ 'a\u00a0b': '5\u00a0km' });
  });
});
