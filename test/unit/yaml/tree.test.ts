// A long document's items are parsed one at a time. A long comment makes any document such a one.
import { editYaml } from '../../../src/yaml/edit.ts';
import { parseYaml } from '../../../src/yaml/read.ts';

const PADDING = `#${'-'.repeat(50_000)}\n`;

function readAndEdit(text) {
  const [document] = parseYaml(text, 'input.yaml');
  const { exact } = document;
  const [, second, ...others] = exact.items;
  return {
    exact,
    places: exact.items.map((_, index) => document.problemAt(['items', index, 'name'], '')),
    edited: editYaml(document, { ...exact, items: [{ ...second, added: { list: [1] } }, ...others, { name: 'z' }] }),
  };
}

test.each([
  ['comments', 'items:\n- name: a\n# between\n- name: b # own\n  map:\n      wide: 1\n- name: c\nkind: List\n'],
  [
    'block scalars',
    'items:\n  - name: a\n  - name: b\n    text: |+\n      x\n\n  - name: c\n    text: |2\n       y\nk: v\n',
  ],
  ['brackets', 'items: [{name: a}, {name: b,\n  k: 1}, {name: c}\n# last\n ]\n'],
  ['JSON', '{"items": [{"name": "a"},\n{"name": "b", "big": 9007199254740993},\n{"name": "c"}]}\n'],
  ['anchors', 'items:\n- name: a\n- name: b\n  map: &map {k: 1}\n- name: c\n  map: *map\n- name: d\n'],
  ['what only kubectl accepts', 'items:\n- name: a\n- name: b\n  list: [\n1]\n- name: "c\\\'"\n- name: d\n'],
])('a long List reads and edits as a short one: %s', (_, text) => {
  expect(readAndEdit(PADDING + text)).toEqual({
    ...readAndEdit(`#\n${text}`),
    edited: PADDING + readAndEdit(`#\n${text}`).edited.slice(2),
  });
});

test.each([
  ['items:\n- a: 1\n- b: [\n- c: 1\n', /^input.yaml:5:1: Flow sequence/],
  ['items:\n- a: 1\n- b: *none\n- c: 1\n', /^input.yaml:4:6: .* names no anchor/],
  ['items:\n- a: 1\n- \tb: 1\n- c: 1\n', /^input.yaml:4:2: Tabs/],
  ['apiVersion: patchbay.k8s/v1\nsteps:\n- a: 1\n  a: 2\n- c: 1\n', /^input.yaml:5:3: .* given twice/],
])('an error in an item of a long List has its line: %j', (text, message) => {
  expect(() => parseYaml(PADDING + text, 'input.yaml')).toThrow(message);
});
