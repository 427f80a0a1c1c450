// Ways to write YAML and JSON that parsers disagree on. Each is the rest of a document that starts with HEAD.
export const HEAD = 'apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\n';
export const JSON_HEAD = '{"apiVersion": "example.com/v1", "kind": "Sample", "metadata": {"name": "a"}, "v": ';

/** kubectl reads these. */
export const READABLE = {
  'keys that are not strings':
    'v: {1: a, 1.50: b, yes: c, 0x10: d, 1e3: e, 2024-01-02: f, 010: g, 3.14159265358979: h, 1e7: j, 0.00001: k, 9007199254740993: m}\n',
  'keys of Object.prototype': 'v: {__proto__: {a: 1}, constructor: 2}\nw: {<<: {__proto__: 3}}\n',
  'repeated keys': 'v:\n  a: {x: 1}\n  b: 1\n  a: {z: 2}\n',
  'a merge overrides the keys above it': 'b: &b {a: 1, c: 2}\nv:\n  a: 0\n  <<: *b\n  c: 3\n',
  'several merges':
    'b: &b {a: 1}\nc: &c {a: 2, d: 1}\nv: {<<: [*b, *c]}\nw: {<<: *b, <<: *c}\nx: {"<<": *b}\nu: {!!merge <<: *b}\n',
  'an anchor that is set twice, and an alias as a key': 'a: &a 1\nb: &a k\nv: *a\n*a : 2\n',
  'anchors on lists, entries and keys':
    'v: &v\n- &first\n  name: a\n  list: &list [1, &two 2]\n- *first\n- <<: *first\n  name: b\nw: *v\n&k x: [*list, *two, *k]\n',
  tags: 'v: [!!str 1, !!int "1", !!float 1, !!bool "yes", !!null "", !foo 1, ! 1, !!binary aGk=, !!timestamp 2024-01-02, !!set {a, b}, !!omap [a: 1], !foo {a: 1}, !!str , !!float "0x10"]\n',
  'empty values': 'v:\nw: # nothing\nx:\n  -\n  - a:\n    b: ""\nz: {a, b: , c: {}, d: []}\n',
  'block scalars': 'v: |\n  a\n  # b\nw: >-\n  c\n  d\n\n  e\nx:\n- |+\n  f\n\n- |2\n    g\nz: |\n  no line end',
  'comments everywhere':
    'v: # one\n  # two\n  - # three\n    # - four\n    a: 1 # five\n    # six\n    b: [ # seven\n      1, # eight\n      2,\n    ]\n\n  # nine\n  - - x\n    - z # ten\n# end\n',
  'wide indentation': 'v:\n    a:\n        -   b: 1\n            c: 2\n        -   d\n',
  'strings over several lines': "v: a\n  b\n\n  c\nw: \"d\\\n  e\n  f\"\nx: 'g''\n  h'\n",
  'brackets and quotes that are not indented': 'v:\n  w: [\n1,\n  2\n]\n  x: {\na: "b\nc"\n}\n  z: \'d\ne\'\n',
  escapes: 'v: "\\x41\\u00e9\\U0001F600\\e\\0\\_\\N\\L\\\'\\\\\'"\n',
  'comments without a space before them': 'v: "a"#c\nw: [a]#c\nx: a#c\n',
  tabs: 'v:\t1\t# c\nw: [a,\tb]\nx: {\n\t"a": 1\n}\n',
  'tabs in brackets that are not indented': 'v:\n  w: [\n\t"a",\n\tb,\n\tc\n   \t]\n',
  'a comment right after the start of a block scalar': 'v: |#c\n  a\n',
  'colons in brackets': 'v: {a:1, "b":2, c: d:e}\n',
  'an explicit key': 'v:\n  ? a\n  : 1\n',
};

/** Whole files that kubectl reads. */
export const FILES = {
  separators: `---\n${HEAD}--- # c\n# only a comment\n---   \n---\nnull\n---\n${HEAD}v: |+\n  a\n\n---\n${HEAD}...\n---`,
  'byte order marks': `\ufeff${HEAD}---\n\ufeff${HEAD}---\n\ufeff---\n${HEAD}`,
  CRLF: `${HEAD}v: |\n  a\n  b\nw: "a\n  b"\n---\n${HEAD}`.replaceAll('\n', '\r\n'),
  CR: `${HEAD}v: 1\n`.replaceAll('\n', '\r'),
  JSON: `\ufeff${JSON_HEAD}\t["\\/\\ud83d\\ude00", "yes", 1.0, 1e3, 9007199254740993, {"<<": {"a": 1}, "b": 1, "b": "}"}]}`,
  'two JSON files, joined': `\ufeff${JSON_HEAD}1}\r\n\ufeff${JSON_HEAD}2}\r\n`,
  'a stream of JSON': `${JSON_HEAD}1}\n${JSON_HEAD}2}${JSON_HEAD}3}\n`,
  'JSON between separators': `${JSON_HEAD}1}\n---\n${JSON_HEAD}2}\n---\n${JSON_HEAD}3} # c\n`,
  'JSON after YAML': `${HEAD}---\n${JSON_HEAD}1}\n---\n${JSON_HEAD}[yes, 010,],}`,
};

/** kubectl refuses these. Each has the line and the words of our own message. */
const UNREADABLE = {
  'v: .inf': [4, 'quote it'],
  'v: {~: a}': [4, 'null'],
  'v: {{ .Values.image }}': [4, 'render it first'],
  'v: {<<: 1}': [4, 'merges a map'],
  'l: &l [{a: 1}]\nv: {<<: *l}': [5, 'merges a map'],
  'v: *.example.com': [4, 'quote it'],
  'v: &a [*a]': [4, 'inside its own anchor'],
  'a: &a 1\n---\nv: *a': [6, 'names no anchor'],
  'v: !!int a': [4, 'tag'],
  'v: !!binary "@"': [4, 'tag'],
  '--- {a: 1}': [4, 'only a comment'],
  'v: a\n-----BEGIN KEY-----': [5, 'only a comment'],
  'v:\n\ta: 1': [5, 'Tabs'],
  'v:\n  w: [\n\ta\n\t]': [7, 'indented with a tab'],
  'v: [a\n\tb]': [5, 'indented with a tab'],
  '\ufeff---\nv: 1': [4, 'byte order mark'],
  '\ufeff# a comment': [4, 'byte order mark'],
  'v: [a#c': [4, ']'],
  'v: "\\q"': [4, 'escape'],
  'v: a\u001b[2J': [4, 'control character'],
  '```': [4, 'Markdown'],
  'v:\u00a0a\nw: 1': [4, 'no-break space'],
  'v:a\nw: 1': [4, 'the space after it'],
  'v: a: b': [4, 'Nested mappings'],
  'v: [a\nw: 1': [5, ']'],
  'v: "a\nw: "b"': [4, 'quote'],
};

/** Whole files that kubectl refuses, with the line and the words of our own message. */
export const UNREADABLE_FILES = {
  [`${JSON_HEAD}1}\n${JSON_HEAD}2}\n---\n${HEAD}`]: [3, 'only valid JSON may follow'],
  [`${JSON_HEAD}1}\n${JSON_HEAD}2}\n${JSON_HEAD}3,}`]: [3, 'only valid JSON may follow'],
  ...Object.fromEntries(Object.entries(UNREADABLE).map(([text, problem]) => [HEAD + text, problem])),
};
