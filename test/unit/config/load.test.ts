import { loadConfig, parseConfig } from '../../../src/config/load.ts';
import { admit } from '../../../src/engine/admit.ts';
import { scratchFolder } from '../../support/processes.ts';
import { configDocument, configOf, pod, requestFor } from '../../support/requests.ts';

const HEAD = 'apiVersion: patchbay.k8s/v1\nkind: Config\n';
const errorOf = (loading) =>
  loading.then(
    () => 'no error',
    ({ message }) => message,
  );

test('every mistake is told at once, in order, with its line and a remedy', async () => {
  const text = `${HEAD}anotate: false
steps:
  - mutator: privilegd
    match: {when: object.kind ==}
  - mutator: resources
    mode: audti
    options:
      request: {cpu: 1}
      limits: {memory: 1Mb}
  - mutator: resources
    options: {limits: {cpu: 1}}
    except:
      - reason: just because
      - namespaceSelector: {matchLabels: {logging: yes}}
`;
  expect((await errorOf(parseConfig(text, 'p.yaml'))).split('\n')).toEqual([
    'p.yaml:3:1: anotate: unknown key; did you mean "annotate"?',
    'p.yaml:5:5: steps[0].mutator: "privilegd" is not a mutator; did you mean "privileged"?',
    expect.stringMatching(/^p.yaml:6:13: steps\[0\].match.when: bad expression: .*in: object.kind ==$/),
    'p.yaml:8:5: steps[1].mode: "audti" is not allowed; did you mean "audit"?',
    'p.yaml:10:7: steps[1].options.request: unknown key; did you mean "requests"?',
    expect.stringMatching(/^p.yaml:11:16: steps\[1\].options.limits.memory: "1Mb" is not a quantity: write it like/),
    'p.yaml:12:5: steps[2].name: steps[1] is called "resources" too; give each a name of its own',
    expect.stringMatching(/^p.yaml:15:9: steps\[2\].except\[0\]: has no condition/),
    expect.stringMatching(/^p.yaml:16:43: .*logging: YAML reads this as the boolean true; put it in quotes$/),
  ]);
});

test.each([
  ['', /is empty/],
  ['- a', /must be a map, not a list/],
  ['kind: Config\nsteps: []', /apiVersion: is missing; give it patchbay.k8s\/v1/],
  [`${HEAD}steps: []\n---\n${HEAD}steps: []`, /:5:1: a config is one document/],
  [`${HEAD}steps:\n  mutator: privileged`, /steps: must be a list, not a map; start each entry with "- "/],
  [`${HEAD}steps:\n- mutator: privileged\n  match:\n`, /match: is empty/],
  [`${HEAD}steps: []\n__proto__: {}`, /__proto__: unknown key/],
  [`${HEAD}steps: []\n"a\\e[2J": 1`, /a\\u001b\[2J/],
])('%j', async (text, expected) => {
  expect(await errorOf(parseConfig(text, 'p.yaml'))).toMatch(expected);
});

test.each([
  [{ mutator: 'constructor' }, /"constructor" is not a mutator; use one of/],
  [{ mutator: 'step.js' }, /for a module, write ".\/step.js"/],
  [{ mutator: 'sidecar' }, /would do nothing; give it one of .*containers/],
  [{ mutator: 'images', options: {} }, /would do nothing; give it one of rewrite/],
  [{ name: 'a,b' }, /not a valid step name/],
  [{ match: [] }, /empty list/],
  [{ match: { namespaces: 'shop' } }, /namespaces: must be a list/],
  [{ match: { namespaces: ['Shop'] } }, /not a namespace name/],
  [{ match: { objectSelector: { app: 'web' } } }, /app: unknown key; use one of matchLabels, matchExpressions/],
  [{ match: { objectSelector: { matchLabels: { 'a b': 'c' } } } }, /"a b" is not a valid key/],
  [{ match: { objectSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } } }, /need values/],
  [{ match: { when: '"text"' } }, /its type is string, not bool/],
  [{ match: { when: 'pod.spec' } }, /Unknown variable: pod \(there are object,/],
  [{ match: { when: '${{ true }}' } }, /remove the \$\{\{ \}\}/],
  [{ match: { when: 'object.kind.matches("(")' } }, /error parsing regexp: missing closing \)/],
  [{ match: { users: ['${{ request.namespace }}'] } }, /use when/],
  [{ except: { objectSelector: {} } }, /has no condition/],
  [{ except: { namespaces: ['a'], until: '01/03/2027' } }, /such as 2027-03-01/],
  [{ except: { namespaces: ['a'], until: '2027-02-30' } }, /is not a day such as/],
  [{ except: { namespaces: ['a'], until: '2027-03-01T18:00:00' } }, /a time with its zone/],
  [{ enforceIn: { namespaces: ['a'] } }, /add mode: audit/],
  [{ options: { onViolation: '${{ object' } }, /no closing \}\}/],
  [{ options: { onViolation: '${{ container.name }}' } }, /only under an entry with name: "\*"/],
  [{ options: '${{ {} }}' }, /options: cannot be an expression/],
  [{ options: { onViolaton: '${{ "fix" }}' } }, /did you mean "onViolation"/],
  [{ mutator: 'labels', options: { labels: ['${{ "c" }}'] } }, /labels: must be a map, not a list/],
  [{ mutator: 'labels', options: { labels: { 'a b': '${{ "c" }}' } } }, /"a b" is not a valid key/],
  [{ mutator: 'labels', options: { labels: { a: 'b' }, apiResources: ['${{ "pods" }}'] } }, /cannot be an expression/],
  [
    { mutator: 'labels', options: { labels: { a: 'b' }, apiResources: ['Deployment'] } },
    /did you mean "deployments.apps"/,
  ],
  [{ mutator: 'labels', options: { labels: { a: 'b' }, apiResources: ['nodes'] } }, /cluster-scoped/],
])('the step %j is refused', async (step, expected) => {
  expect(await errorOf(configOf([{ mutator: 'privileged', ...step }]))).toMatch(expected);
});

describe('beside an expression', () => {
  const ANY = '${{ object.metadata.annotations.a }}';
  const agent = (fields) => ({ containers: [{ name: 'agent', image: `agent:${ANY}`, ...fields }] });

  test.each([
    [
      'sidecar',
      { ...agent(), volumeMounts: [{ name: 'lgos', mountPath: '/l' }], volumes: [{ name: 'logs', emptyDir: {} }] },
      /volumeMounts\[0\].name/,
    ],
    [
      'sidecar',
      agent({ ports: [{ containerPort: `80${ANY}` }] }),
      /containerPort: must be .*number, but this always gives the type string/,
    ],
    ['resources', { min: { cpu: 2 }, max: { cpu: 1 }, onViolation: ANY }, /options.m(in|ax).cpu/],
    [
      'images',
      {
        rewrite: [
          { from: 'a.io', to: 'b.io' },
          { from: 'b.io', to: 'a.io' },
          { from: 'c.io', to: ANY },
        ],
      },
      /cycle/,
    ],
    ['patch', { overrides: { spec: { nodeSelector: { [ANY]: 'x' } } } }, /a key cannot be an expression/],
    ['patch', { overrides: { metadata: { name: ANY } } }, /not for a webhook to change/],
    ['patch', { defaults: ANY, remove: ANY, overrides: { status: {} } }, /not for a webhook to change/],
    ['storage-class', { default: 'slow', allowed: ['fast'], namespaceAnnotation: ANY }, /is not in allowed/],
  ])('a mistake in %s is still found: %j', async (mutator, options, expected) => {
    expect(await errorOf(configOf([{ mutator, options }]))).toMatch(expected);
  });

  test.each([
    ['resources', { min: { memory: '1Gi' }, max: { memory: ANY }, requests: { memory: ANY } }],
    ['resources', { limits: { cpu: '100m' }, requests: { cpu: ANY }, maxLimitRequestRatio: ANY }],
    ['storage-class', { default: 'fast', allowed: ANY }],
    ['sidecar', { containers: ANY, native: ANY, position: ANY }],
    [
      'sidecar',
      {
        containers: [
          { name: ANY, image: ANY },
          { name: ANY, image: ANY, ports: [{ containerPort: ANY }] },
        ],
      },
    ],
    ['tolerations', { add: [{ key: 'a', operator: ANY, effect: ANY, tolerationSeconds: ANY }], allowed: [ANY] }],
    [
      'tolerations',
      { add: [{ key: 'spot', operator: 'Exists', tolerationSeconds: 30, effect: "${{ 'NoExecute' }}" }] },
    ],
    ['node-selector', { default: `pool=${ANY}`, byNamespace: ANY }],
    ['labels', { labels: { count: '${{ size(object.spec.containers) }}' } }],
    ['eviction-hold', { maxDuration: `${ANY}m` }],
    ['patch', { defaults: ANY, remove: [ANY] }],
  ])('what depends on it in %s is left for the request: %j', async (mutator, options) => {
    expect(await errorOf(configOf([{ mutator, options }]))).toBe('no error');
  });

  const sidecar = (fields) => ({ containers: [{ name: 'a', image: 'a', ...fields }] });
  const probe = { tcpSocket: { port: ANY } };
  test.each([
    ['tolerations', { add: [{ key: ANY, effect: 'NoSchedule', tolerationSeconds: 3 }] }, 'needs effect: NoExecute'],
    ['tolerations', { add: [{ key: ANY, operator: 'Exists', value: 'a' }] }, 'must be left out'],
    ['resources', { min: { cpu: 2 }, max: { cpu: 1, memory: ANY } }, 'is above max.cpu'],
    ['resources', { min: { cpu: 2 }, requests: ANY, max: { cpu: 1 } }, 'is above max.cpu'],
    ['resources', { limits: { cpu: ANY, memory: '512m' } }, 'thousandths of a byte'],
    ['sidecar', sidecar({ livenessProbe: { ...probe, successThreshold: 2 } }), 'must be 1'],
    ['sidecar', sidecar({ readinessProbe: { ...probe, terminationGracePeriodSeconds: 2 } }), 'cannot be set'],
    [
      'sidecar',
      sidecar({ securityContext: { runAsUser: ANY, privileged: true, allowPrivilegeEscalation: false } }),
      'cannot be false',
    ],
  ])('it hides no contradiction between the written values of %s: %j', async (mutator, options, message) => {
    expect(await errorOf(configOf([{ mutator, options }]))).toContain(message);
  });
});

test('an empty options key is no options', async () => {
  expect((await parseConfig(`${HEAD}steps:\n- mutator: privileged\n  options:\n`, 'p.yaml')).steps).toHaveLength(1);
});

describe('files', () => {
  const folder = scratchFolder();
  afterAll(folder.remove);

  test('a byte order mark and CRLF make no difference', async () => {
    const text = `${HEAD}steps:\n- mutator: privileged\n`;
    const windows = await loadConfig(folder.write('windows.yaml', `\ufeff${text.replaceAll('\n', '\r\n')}`));
    expect(windows.digest).toBe((await parseConfig(text, 'clean.yaml')).digest);
  });

  let modules = 0;
  const withModule = (source) => {
    const name = `step-${++modules}.mjs`;
    if (source) folder.write(name, source);
    return loadConfig(folder.write('config.yaml', configDocument([{ mutator: `./${name}` }])));
  };
  const moduleWith = (fields) =>
    `export default { name: 'mine', handles: [{ resources: ['pods'], operations: ['CREATE'] }],
       options: { safeParse: (data) => ({ success: true, data }) }, ${fields} };`;

  test.each([
    [undefined, /config.yaml:1:\d+: steps\[0\].mutator: the module ".\/step-\d+.mjs" failed to load/],
    ['throw new Error("no licence")', /failed to load: no licence/],
    ['export const mutator = {}', /exports no mutator; write export default defineMutator/],
    [moduleWith(''), /neither mutate nor validate/],
    [moduleWith('mutat() {}'), /mutat: unknown key; did you mean "mutate"/],
    [moduleWith('async mutate() {}'), /mutate: is async, but must be synchronous/],
    [
      moduleWith(`handles: [{ resources: ['pods'], operations: ['CONNECT'], subResource: 'exec' }], validate() {}`),
      /did you mean "subresource"/,
    ],
    [
      moduleWith('options: { safeParse() { throw new Error("oops"); } }, mutate() {}'),
      /steps\[0\].options: its schema threw: oops/,
    ],
    [moduleWith(`reads: [{ apiResource: 'secrets', verb: 'get' }], mutate() {}`), /no mutator may read Secrets/],
    [
      moduleWith(`reads: [{ apiResource: 'runtimeclasses', verb: 'get' }], mutate() {}`),
      /did you mean "runtimeclasses.node.k8s.io"/,
    ],
    [moduleWith('handles: [], mutate() {}'), /handles: is empty/],
  ])('the module %j is refused', async (source, expected) => {
    expect(await errorOf(withModule(source))).toMatch(expected);
  });

  test.each([
    ['mutate() { throw new Error("out of ideas"); }', 'step mine failed: out of ideas'],
    ['mutate: () => Promise.resolve()', expect.stringMatching(/step mine failed: it returned a promise/)],
    ['mutate: (pod) => ({ ...pod })', expect.stringMatching(/must edit the one that it is given/)],
    ['mutate(pod, options, context) { context.namespace; }', expect.stringMatching(/without declaring needs/)],
  ])('a module with %s', async (fields, message) => {
    expect(await admit(await withModule(moduleWith(fields)), requestFor(pod()))).toMatchObject({ message, patch: [] });
  });
});
