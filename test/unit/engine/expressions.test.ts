import * as z from 'zod';
import { admit } from '../../../src/engine/admit.ts';
import { compileExpression } from '../../../src/engine/expression.ts';
import { quantity } from '../../../src/kube/schemas.ts';
import { OverBudget, WorkBudget } from '../../../src/kube/work-budget.ts';
import { chainOf, marker, stepOf } from '../../support/custom-steps.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';

async function computed(options, object = pod(), fields = {}) {
  let seen;
  const step = stepOf('probe', { step: { options }, mutate: (_, parsed) => void (seen = parsed), ...fields });
  const lookup = { namespace: (name) => ({ metadata: { name, labels: { tier: 'gold' } } }) };
  const verdict = await admit(chainOf(step), requestFor(object), { lookup });
  return { options: seen, message: verdict.message, summary: verdict.steps[0].summary };
}

const annotated = (annotations) => pod({}, { annotations });

test.each([
  ['${{ 1 + 2 }}', 3],
  ['${{ object.spec.priority + 1 }}', 8],
  ['${{ true }}', true],
  ['${{ 30 + 30 }}\n', 60],
  ['${{ object.kind.contains(object.kind) && [object.kind].all(k, "a Pod".indexOf(k + "") == 2) }}', true],
  ['${{ [1, "a", {"b": {"c": 1.5}}] }}', [1, 'a', { b: { c: 1.5 } }]],
  ['${{ object.spec.containers[0] }}', { name: 'app', image: IMAGE }],
  ['${{ object.metadata.labels }}', {}],
  ['${{ size(namespaceObject.metadata.annotations) }}', 0],
  ['${{ namespaceObject.metadata.labels.tier }}-${{request.namespace}}', 'gold-shop'],
  ['${{ oldObject == null }}', true],
  ['${{ "}}" + \'${{\' }}', '}}${{'],
  ['$${{ kept }} ${{ 1 }}', '${{ kept }} 1'],
  ['${{ object.metadata.annotations[?"a"].orValue("3.1") }}', '3.1'],
  ['${{ "a:b:c".replace(":", "$&") + "a:b:c".replace(":", "-", 1) }}', 'a$&b$&ca-b:c'],
  ['${{ quantity("1Gi").isGreaterThan(quantity("1G")) && quantity("0.5") == quantity("500m") }}', true],
  ['${{ quantity("1Gi").add(quantity("512Mi")) }}', '1536Mi'],
  ['${{ quantity("2").sub(quantity("500m")) }}', '1500m'],
  ['${{ quantity("1Ki").asInteger() }}', 1024],
  ['${{ isQuantity("1Mb") }}', false],
  ['${{ object.spec.containers.map(container, container.name) }}', ['app']],
  ['${{ timestamp("2027-01-01T00:00:00Z") + duration("1h") }}', '2027-01-01T01:00:00Z'],
  ['${{ timestamp("2027-01-01T02:00:00.5+02:00") }}', '2027-01-01T00:00:00.500Z'],
  ['${{ {1: 2u, true: [?optional.none()]} }}', { 1: 2, true: [] }],
])('%s', async (value, expected) => {
  expect(await computed({ value }, pod({ priority: 7 }))).toMatchObject({ options: { value: expected } });
});

test('an empty optional leaves out its field or its list entry', async () => {
  const none = '${{ object.metadata.labels[?"absent"] }}';
  const { options } = await computed({ gone: none, list: ['a', none], inner: '${{ {"a": optional.none(), "b": 1} }}' });
  expect(options).toEqual({ list: ['a'], inner: { b: 1 } });
});

test('an empty optional inside a string fails, and names the remedy', async () => {
  expect((await computed({ value: 'tag:${{ object.metadata.labels[?"absent"] }}' })).message).toMatch(/orValue/);
});

test('a result is data, and is not evaluated again', async () => {
  const { options } = await computed(
    { value: '${{ object.metadata.annotations.a }}' },
    annotated({ a: '${{ 1 + 1 }}' }),
  );
  expect(options.value).toBe('${{ 1 + 1 }}');
});

test('constructor and __proto__ are ordinary keys', async () => {
  const annotations = JSON.parse('{"constructor": "a", "__proto__": "b"}');
  const source = '${{ object.metadata.annotations.map(k, k + "=" + object.metadata.annotations[k]) }}';
  expect((await computed({ value: source }, annotated(annotations))).options.value).toEqual([
    '__proto__=b',
    'constructor=a',
  ]);
  expect((await computed({ value: '${{ "toString" in object.metadata.labels }}' })).options.value).toBe(false);
});

test('a result is validated like a literal; only the client is told its value', async () => {
  const options = { memory: '${{ object.metadata.annotations.memory }}' };
  const { message, summary } = await computed(options, annotated({ memory: 'hunter2' }), {
    options: z.strictObject({ memory: quantity }),
  });
  expect(message).toMatch(
    /step probe failed: options.memory .*object.metadata.annotations.memory.*"hunter2".*not a quantity/,
  );
  expect(summary).toContain('object.metadata.annotations.memory');
  expect(summary).not.toContain('hunter2');
});

test('an integer that a double cannot hold is refused, not rounded', async () => {
  expect((await computed({ value: '${{ 9007199254740993 }}' })).message).toMatch(/too large to keep exact/);
});

test('container is set for each container under a "*" entry', async () => {
  const seen = [];
  const options = { containers: [{ name: '*', value: '${{ container.name }}' }] };
  const mutate = (draft, general, context) => seen.push(general, context.optionsFor(draft.spec.containers[0]));
  await computed(options, pod(), { mutate });
  expect(seen).toEqual([{ containers: [{ name: '*' }] }, { containers: [{ name: '*', value: 'app' }] }]);
});

describe("a tenant's annotation cannot make an expression run for long", () => {
  const note = 'object.metadata.annotations.note';

  function evaluate(source, value) {
    const object = annotated({ note: value });
    const attributes = { request: requestFor(object) };
    return compileExpression(source).evaluate({ object, attributes, budget: new WorkBudget(10_000_000) });
  }

  test.each([
    [`cel.bind(l, ${note}.split(","), l.all(a, l.all(b, a == b)))`, 'a,'.repeat(100_000) + 'a'],
    [`!${note}.contains(${note} + "b")`, 'a'.repeat(100_000)],
    [`${note}.replace("a", ${note}) != ""`, 'a'.repeat(100_000)],
  ])('%s', async (when, value) => {
    expect(() => evaluate(when, value)).toThrow(OverBudget);
    const config = chainOf(marker('guarded', { match: { when } }));
    expect((await admit(config, requestFor(annotated({ note: value })))).allowed).toBe(false);
    expect((await admit(config, requestFor(annotated({ note: 'a' })))).steps[0].outcome).toBe('changed');
  });

  test('a pattern that would backtrack for ever is simply answered', () => {
    expect(evaluate(`${note}.matches("^(a+)+$")`, `${'a'.repeat(100_000)}!`)).toBe(false);
  });
});

describe('an expression for each of thousands of containers', () => {
  async function patched(value, count, annotations) {
    const defaults = { spec: { containers: [{ name: '*', env: [{ name: 'X', value }] }] } };
    const containers = Array.from({ length: count }, (_, index) => ({ name: `c${index}`, image: IMAGE }));
    const config = await configOf([{ mutator: 'patch', options: { defaults } }]);
    return admit(config, requestFor(pod({ containers }, { annotations })));
  }

  test('may read the list of containers', async () => {
    const { object } = await patched('${{ object.spec.containers[0].name }}-${{ container.name }}', 5000);
    expect(object.spec.containers[4999].env).toEqual([{ name: 'X', value: 'c0-c4999' }]);
  });

  test('is evaluated once if it does not read container', async () => {
    const value = "${{ string(object.metadata.annotations.traced.split(',').size()) }}";
    const { object } = await patched(value, 2000, { traced: 'ab,'.repeat(80_000) });
    expect(object.spec.containers[1999].env).toEqual([{ name: 'X', value: '80001' }]);
  });

  test('may split a short annotation, but not a huge one', async () => {
    const value = "${{ container.name in object.metadata.annotations.traced.split(',') ? 'on' : 'off' }}";
    expect((await patched(value, 2000, { traced: 'c1,c2,c3' })).object.spec.containers[2].env[0].value).toBe('on');
    expect((await patched(value, 2000, { traced: 'ab,'.repeat(80_000) })).allowed).toBe(false);
  });
});

test.each([
  { 's-b': 'x', 's-a': 'x', 10: 'x', 9: 'x' },
  { 9: 'x', 10: 'x', 's-a': 'x', 's-b': 'x' },
])('a map is walked in key order, however it was written: %j', async (annotations) => {
  const value = "${{ object.metadata.annotations.map(k, k).join('.') }}";
  expect((await computed({ value }, annotated(annotations))).options.value).toBe('10.9.s-a.s-b');
});
