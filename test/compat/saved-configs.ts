// Configs as editors and people really save them. They are strings, so that no formatter or checkout tidies them.
// Only spellings that kubectl reads too belong here.
const HEAD = 'apiVersion: patchbay.k8s/v1\nkind: Config\n';
const annotating = (text) => `${HEAD}steps:\n  - mutator: labels\n    options:\n      annotations:${text}`;
const PLAIN = annotating('\n        a: |\n          one\n          two\n        b: "three\n          four"\n');
const AS_JSON = {
  apiVersion: 'patchbay.k8s/v1',
  kind: 'Config',
  steps: [{ mutator: 'labels', options: { annotations: { a: 'https://example.com/é' } } }],
};

export const SAVED_CONFIGS = {
  'a byte order mark': `\ufeff${PLAIN}`,
  'UTF-16': Buffer.from(`\ufeff${PLAIN}`, 'utf16le'),
  CRLF: `\ufeff---\n${PLAIN}`.replaceAll('\n', '\r\n'),
  CR: PLAIN.replaceAll('\n', '\r'),
  'no last line end': annotating('\n        a: |\n          one'),
  'separators and empty documents': `--- # first\n# nothing\n---   \n${PLAIN}...\n---\n`,
  'JSON with tabs and escapes': JSON.stringify(AS_JSON, null, '\t').replaceAll('/', '\\/').replace('é', '\\u00e9'),
  'JSON with a comment and a last comma': `# comment\n${JSON.stringify(AS_JSON, null, 2).replace(/\n}$/, ',\n}')}`,
  'wide and flush indentation': `${HEAD}steps:\n-   mutator: labels\n    options:\n            labels:\n                a: b\n`,
  'a closing brace under its key': annotating(' {\n        a: one,\n        b: two\n      }\n'),
  'braces that are not indented': annotating(' {\na: one,\n  b: two\n}\n'),
  'brackets that are not indented': `${HEAD}steps: [\n{mutator: labels, options: {fromNamespace: [\nteam\n]}}\n]\n`,
  'quotes that are not indented': annotating('\n        a: "one\ntwo"\n        b: \'three\n        four\'\n'),
  'an expression over lines that are not indented': annotating(
    "\n        a: \"${{ request.namespace == 'shop'\n        ? 'here'\n    : 'there' }}\"\n",
  ),
  escapes: annotating("\n        a: \"it\\'s \\x41\\u00e9\\U0001F600\"\n        b: 'it''s'\n        c: 5\u00a0km\n"),
  'comments without a space': annotating(
    '\n        a: "one"#comment\n        b: two#text\n      fromNamespace: [team]#comment\n',
  ),
  'block and folded scalars': annotating(
    '\n        a: >-\n          one\n          two\n\n          three\n        b: |+\n          # four\n\n        c: five\n          six\n',
  ),
  'tags, dates and keys that are not strings': annotating(
    ' { a: !!str 1, b: 2024-01-02, c: 12:30, d: !!binary aGk=, 1.50: e, yes: f, "g":h }\n',
  ),
  'anchors and merge keys': `${HEAD}steps:
  - &first
    mutator: labels
    name: first
    options:
      labels: &labels { a: one, b: &word two }
  - <<: *first
    name: second
    options:
      annotations:
        a: overridden by the merge
        <<: [*labels, { b: loses, c: *word }]
        d: four
`,
  'booleans, octals and empty values': `${HEAD}annotate: no
steps:
  - mutator: privileged
    options:
  - mutator: sidecar
    options:
      volumes:
        - { name: a, secret: { secretName: a, defaultMode: 0440, optional: on } }
        - { name: b, configMap: { name: b, defaultMode: 0o644 } }
      containers:
        - name: agent
          image: agent:1
          ports: [{ containerPort: 8_080 }, { containerPort: 0x50 }]
          resources: { limits: { cpu: .5, memory: 1e9 } }
          volumeMounts: [{ name: a, mountPath: /a, readOnly: Yes }, { name: b, mountPath: /b }]
`,
};
