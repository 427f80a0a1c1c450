import { admit } from '../../../src/engine/admit.ts';
import { admitKeepingPromises } from '../../support/promises.ts';
import { configOf, requestFor } from '../../support/requests.ts';

const merge = (expression) => ({ patchType: 'ApplyConfiguration', applyConfiguration: { expression } });
const patch = (...operations) => ({ patchType: 'JSONPatch', jsonPatch: { expression: `[${operations.join()}]` } });
const add = (path, value) => `JSONPatch{op: 'add', path: '${path}', value: ${value}}`;
const annotate = (value) => merge(`Object{metadata: Object.metadata{annotations: {'out': ${value}}}}`);
const setImages = (value) =>
  merge(
    `Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, image: ${value}})}}`,
  );
const step = (mutations, options, name) => ({ mutator: 'policy', name, options: { mutations, ...options } });
const when = (expression) => ({ matchConditions: [{ name: 'only', expression }] });
const pod = (container, spec, metadata) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'web', ...metadata },
  spec: { containers: [{ name: 'app', image: 'app:1', ...container }], ...spec },
});

async function admitted(steps, object, request) {
  const verdict = await admitKeepingPromises(await configOf(steps), requestFor(object, request));
  expect(verdict.message).toBeUndefined();
  return verdict;
}

describe('an insertion', () => {
  const ARGS = '/spec/containers/0/args';
  const appending = (name, ...args) => step([patch(...args.map((arg) => add(`${ARGS}/-`, `'${arg}'`)))], {}, name);

  test.each([
    ['of arguments that the list has only apart', [appending('a', '-v', '2')], '-v 1 -n 2', '-v 1 -n 2 -v 2'],
    ['of an argument that a later one overrides', [appending('a', '-x=1')], '-x=1 -x=2', '-x=1 -x=2 -x=1'],
    ['of what the list ends with', [appending('a', '-x=1')], 'run -x=1', 'run -x=1'],
    ['by two steps', [appending('a', '-a'), appending('b', '-b')], 'run', 'run -a -b'],
    ['at both ends', [step([patch(add(`${ARGS}/0`, "'time'"), add(`${ARGS}/-`, "'-q'"))])], 'run', 'time run -q'],
    ['by +', [step([patch(add(ARGS, "object.spec.containers[0].args + ['-q']"))])], 'run', 'run -q'],
  ])('%s', async (_, steps, args, expected) => {
    const { object } = await admitted(steps, pod({ args: args.split(' ') }));
    expect(object.spec.containers[0].args.join(' ')).toBe(expected);
  });

  test('of a variable wins over a later one of its name', async () => {
    const env = ['1', '2'].map((value) => ({ name: 'A', value }));
    const { object } = await admitted(
      [step([patch(add('/spec/containers/0/env/-', "{'name': 'A', 'value': '1'}"))])],
      pod({ env }),
    );
    expect(object.spec.containers[0].env.map(({ value }) => value)).toEqual(['1', '2', '1']);
  });

  test("of a container does not give way to the client's of that name", async () => {
    const config = await configOf([step([patch(add('/spec/containers/-', "{'name': 'app', 'image': 'agent:1'}"))])]);
    const { object } = await admit(config, requestFor(pod()));
    expect(object.spec.containers.map(({ image }) => image)).toEqual(['app:1', 'agent:1']);
  });
});

test('a step that fails only on what a later step has left is not undone', async () => {
  const removing = step([patch("JSONPatch{op: 'remove', path: '/metadata/labels/team'}")], {}, 'b');
  const config = await configOf([step([annotate('object.metadata.labels.team')], {}, 'a'), removing]);
  const { object } = await admit(config, requestFor(pod({}, {}, { labels: { team: 'x' } })));
  expect(object.metadata).toMatchObject({ labels: {}, annotations: { out: 'x' } });
});

test('a policy that changes its own result on a rare object runs once there', async () => {
  const { object, warnings } = await admitted(
    [step([setImages("size(c.name) == 3 ? 'm/' + c.image : c.image")])],
    pod(),
  );
  expect(object.spec.containers[0].image).toBe('m/app:1');
  expect(warnings).toEqual([expect.stringContaining('ran only once')]);
});

test('with ephemeralContainers, only the new ones are edited', async () => {
  const each = "object.spec.ephemeralContainers.map(c, Object.spec.ephemeralContainers{name: c.name, image: 'm:1'})";
  const mutation = merge(`Object{spec: Object.spec{hostname: 'a', ephemeralContainers: ${each}}}`);
  const debugged = (...names) => pod({}, { ephemeralContainers: names.map((name) => ({ name, image: 'sh' })) });
  const request = { oldObject: debugged('a'), subResource: 'ephemeralcontainers' };
  const verdict = await admitted([step([mutation], { ephemeralContainers: true })], debugged('a', 'b'), request);
  expect(verdict.patch).toEqual([{ op: 'replace', path: '/spec/ephemeralContainers/1/image', value: 'm:1' }]);
});

describe('at load', () => {
  const PREFIXING = setImages("'mirror.example/' + c.image");

  test.each([
    ['a prefix', step([PREFIXING]), /never settles: .*containers\[0\]\.image/],
    [
      'a prefix under a condition on something else',
      step([PREFIXING], when("object.metadata.labels.a == 'b'")),
      /never settles/,
    ],
    [
      'a suffix for one registry',
      step([setImages("c.image.startsWith('quay.io/') ? c.image + '-fips' : c.image")]),
      /never settles/,
    ],
    [
      'a record of what it then changes',
      step([annotate('object.spec.containers[0].image'), setImages("'m:1'")]),
      /never settles: .*annotations\.out/,
    ],
    ['a removal by position', step([patch("JSONPatch{op: 'remove', path: '/spec/tolerations/0'}")]), /never settles/],
    ['a misnamed type', step([merge('Object{spec: Object.metadata{}}')]), /write Object\.spec for Object\.metadata/],
    ['the other kind of result', step([merge('[]')]), /its type is list<dyn>, not Object/],
    ['a field that JSONPatch lacks', step([patch("JSONPatch{op: 'add', vaule: 1}")]), /has no field vaule/],
    [
      'an unknown variable',
      step([annotate('variables.tema')], { variables: [{ name: 'team', expression: "'a'" }] }),
      /did you mean "team"/,
    ],
    [
      'a variable that reads itself',
      step([annotate("''")], { variables: [{ name: 'a', expression: 'variables.a' }] }),
      /only those before it/,
    ],
    ['braces around an expression', step([merge('${{ Object{} }}')]), /it is CEL already/],
    ['a mutation without its field', step([{ patchType: 'JSONPatch' }]), /give it jsonPatch/],
    [
      'an Object outside a policy',
      { mutator: 'labels', options: { labels: '${{ Object{} }}' } },
      /only in a policy step/,
    ],
  ])('%s is refused', (_, written, message) => expect(configOf([written])).rejects.toThrow(message));

  test.each([
    [
      'in a condition',
      step([PREFIXING], when("!object.spec.containers.exists(c, c.image.startsWith('mirror.example/'))")),
    ],
    [
      'in match',
      { ...step([PREFIXING, annotate("'done'")]), match: { when: "!('out' in object.metadata.annotations)" } },
    ],
    ['in except', { ...step([PREFIXING, annotate("'done'")]), except: { annotations: { out: '*' } } }],
  ])('a prefix with its guard %s is not', async (_, written) => {
    expect((await admitted([written], pod())).object.spec.containers[0].image).toBe('mirror.example/app:1');
  });
});

test('a misspelt field is refused at load, but not one that a policy reads only for another kind', async () => {
  const variables = [{ name: 'template', expression: 'object.spec.template.metadata.name' }];
  await expect(configOf([step([annotate('variables.template')], { variables })])).rejects.toThrow(/is not a field/);
  const { object } = await admitted(
    [step([annotate("object.kind == 'Pod' ? 'a' : variables.template")], { variables })],
    pod(),
  );
  expect(object.metadata.annotations.out).toBe('a');
});

const DIGEST = `sha256:${'a'.repeat(64)}`;
const partsOf = (image) =>
  `cel.bind(i, image('${image}'), [i.registry(), i.repository(), i.tag(), i.identifier()].join('|'))`;

test.each([
  [partsOf('nginx'), 'index.docker.io|library/nginx|latest|latest'],
  [partsOf('docker.io/bitnami/redis:7'), 'index.docker.io|bitnami/redis|7|7'],
  [partsOf(`host:5000/a/b@${DIGEST}`), `host:5000|a/b||${DIGEST}`],
  ["string(isImage('A b'))", 'false'],
  ["jsonpatch.escapeKey('a/b~c')", 'a~1b~0c'],
  ["string(base64.decode(base64.encode(b'ab')))", 'ab'],
  [`json.marshal(json.unmarshal('{"b": [1, "<"], "a": null}'))`, '{"a":null,"b":[1,"\\u003c"]}'],
  ["string(type(json.unmarshal('1')) == double)", 'true'],
  ["hash.sha1('a').substring(0, 8) + md5('a').substring(0, 8)", '86f7e4370cc175b9'],
  [
    'string(math.greatest(1, 3, 2) + math.least([4, 5])) + string(math.round(-2.5)) + string(math.round(1.256, 2))',
    '7-31.26',
  ],
  ["parseServiceAccount('system:serviceaccount:a:b').Name", 'b'],
  ["listObjToMap([{'k': 'a'}], [{'v': 'b'}], 'k', 'v').a", 'b'],
  ["object.metadata.name.orValue('none').reverse()", 'bew'],
  ["[['b'], ['c', 'a', 'b']].flatten().distinct().sort().reverse().slice(0, 2).join()", 'cb'],
  ['lists.range(3).sortBy(n, -n).map(n, string(n)).join()', '210'],
])('%s', async (value, expected) => {
  expect((await admitted([step([annotate(value)])], pod())).object.metadata.annotations.out).toBe(expected);
});

test("a policy does not see Patchbay's own annotations", async () => {
  const labelled = merge(
    "Object{metadata: Object.metadata{labels: {'has': string(has(object.metadata.annotations))}}}",
  );
  const { object } = await admitted([step([labelled])], pod({}, {}, { annotations: { 'patchbay.k8s/applied': 'a' } }));
  expect(object.metadata.labels).toEqual({ has: 'false' });
});

test("Patchbay's own annotations are no change between oldObject and object", async () => {
  const changed = when('object.metadata.?annotations != oldObject.metadata.?annotations');
  const steps = [step([annotate("'changed'")], { ...changed, operations: ['UPDATE'] })];
  const recorded = (annotations) => pod({}, {}, { annotations: { 'patchbay.k8s/applied': 'other', ...annotations } });
  const update = { operation: 'UPDATE', oldObject: recorded() };
  const outOf = async (object) => (await admitted(steps, object, update)).object.metadata.annotations.out;
  expect([await outOf(recorded()), await outOf(recorded({ own: 'new' }))]).toEqual([undefined, 'changed']);
});
