// Where Kyverno does other than its documentation suggests. The expected values follow from its source.
import fc from 'fast-check';
import { admit } from '../../../src/engine/admit.ts';
import { imported } from '../../support/imports.ts';
import { container, isMarked, label, mutated, route, ROUTES, when, whole } from '../../support/kyverno.ts';
import { configMap } from '../../support/objects.ts';
import { clusterPolicy, kinds, looping, merging, patching } from '../../support/policies.ts';
import { admitKeepingPromises } from '../../support/promises.ts';
import { holds } from '../../support/property.ts';
import { pod, requestFor } from '../../support/requests.ts';

const add = (path, value) => ({ op: 'add', path, value });
const inContainers = (...containers) => ({ spec: { containers } });
const overContainers = (fields, list = 'containers') => ({
  list: `request.object.spec.${list}[]`,
  patchStrategicMerge: { spec: { [list]: [{ '(name)': '{{element.name}}', ...fields }] } },
});
const NOTE = '{{request.object.metadata.annotations.note}}';
const OTHER = '{{request.object.metadata.annotations.other}}';

/** A rule whose conditions can never hold is left out by name, and so marks nothing either. */
async function marks(rule, object) {
  const { failures } = await imported(clusterPolicy(merging(label('x'), rule)));
  if (failures.length === 0) return isMarked(rule, object);
  expect(failures).toEqual([expect.stringContaining('its conditions never hold')]);
  return false;
}

describe('an operator', () => {
  // The text of a key, the operator, its value, and the result.
  const OF_TEXT = [
    ['1.0', 'Equals', '1', true],
    ['1.0', 'NotEquals', '1', false],
    ['1Gi', 'Equals', '1024Mi', true],
    ['1h', 'Equals', '60m', true],
    ['abc', 'NotEquals', '1', true],
    ['4711', 'Equals', '?*', false],
    ['a711', 'Equals', '?*', true],
    ['4711', 'NotEquals', 'none', false],
    ['4711', 'NotEquals', '', true],
    ['web', 'NotEquals', 'w*', false],
    ['500m', 'GreaterThan', '1', false],
    ['90m', 'GreaterThan', '1h', true],
    ['100', 'GreaterThan', '90s', true],
    ['1.10.0', 'GreaterThan', '1.9.0', true],
    ['', 'LessThan', '1Gi', false],
    ['a', 'AnyIn', 'a', true],
    ['ab', 'AnyIn', 'a*', true],
    ['b', 'AnyIn', '["a", "b"]', true],
    ['ab', 'AnyIn', '["a*"]', false],
    ['c', 'AnyNotIn', '["a", "b"]', true],
    ['b', 'AnyNotIn', 'a', true],
    ['', 'AnyNotIn', 'true', false],
    ['true', 'AnyIn', 'true', true],
    ['b', 'AllNotIn', '5', false],
    ['b', 'NotIn', 'a', false],
    ['b', 'NotIn', '["a"]', true],
    ['*', 'AnyIn', 'a', false],
  ];

  test.each([
    ...OF_TEXT,
    ['5', 'Equals', 5, false],
    ['30s', 'Equals', 30, true],
    ['500m', 'GreaterThan', 1, true],
    ['1Gi', 'GreaterThan', 1, false],
    ['1.5', 'GreaterThan', 1, true],
    ['5', 'AnyIn', 5, false],
    ['3', 'AnyIn', '1-5', true],
    ['3', 'AnyNotIn', '1-2', true],
    ['*.example.com', 'AnyIn', ['a.example.com'], true],
    ['*.example.com', 'AllNotIn', ['aXexample.com'], true],
  ])('gives for %j %s %j: %s', async (note, operator, value, result) =>
    expect(await marks(when(NOTE, operator, value), pod({}, { annotations: { note } }))).toBe(result),
  );

  test.each(OF_TEXT)('gives for %j %s the computed %j: %s', async (note, operator, other, result) =>
    expect(await marks(when(NOTE, operator, OTHER), pod({}, { annotations: { note, other } }))).toBe(result),
  );

  test.each([
    ['In', ['nginx*'], false],
    ['In', ['nginx:1', 'db'], true],
    ['NotIn', ['nginx*'], true],
    ['AllIn', ['nginx*'], true],
    ['AnyIn', 'nginx*', true],
    ['AnyIn', '["nginx*"]', true],
    ['AnyNotIn', 'true', false],
    ['In', 'nginx*', false],
  ])('gives for a list of images %s %j: %s', async (operator, value, result) => {
    const object = pod({ containers: [container('app', { image: 'nginx:1' })] });
    expect(await marks(when('{{request.object.spec.containers[].image}}', operator, value), object)).toBe(result);
  });

  test('takes a list from parse_json, and "null" from to_string', async () => {
    const object = pod({}, { annotations: { note: '["a", "b*"]' } });
    expect(await marks(when('bc', 'AnyIn', NOTE.replace('}}', ' | parse_json(@)}}')), object)).toBe(true);
    expect(await marks(when('{{ to_string(request.object.spec.hostPID) }}', 'NotEquals', 'true'), object)).toBe(true);
  });
});

describe('an anchor', () => {
  const volumes = [{ name: 'v', hostPath: { path: '/x' } }];

  test.each([
    [{ spec: { volumes: [{ '(hostPath)': '*', $patch: 'delete' }] } }],
    [{ ...label('x'), spec: { '(affinity)': '*' } }],
    [{ ...label('x'), spec: { '(volumes)': '*' } }],
  ])('whose * stands for a map never holds: %j', async (patch) => {
    const { failures } = await imported(clusterPolicy(merging(patch)));
    expect(failures).toEqual([expect.stringContaining('its conditions never hold')]);
  });

  test.each([
    [{ a: 'b' }, false],
    [[{ a: 'b' }], false],
    [['a'], true],
    [5, true],
  ])("* holds for a custom kind's %j: %s", async (value, result) => {
    const { metadata } = await mutated(merging({ ...label('x'), spec: { '(value)': '*' } }, ROUTES), route({ value }));
    expect(metadata.labels?.mark === 'x').toBe(result);
  });

  test('finds no labels or annotations where the object has none', async () => {
    const rules = [merging({ metadata: { '(annotations)': { '+(a)': 'b' } } }), merging({ spec: { hostname: 'h' } })];
    expect((await mutated(rules, pod({ volumes }))).metadata.annotations.a).toBeUndefined();
    expect((await mutated(rules, pod({}, { annotations: { own: '1' } }))).metadata.annotations.a).toBe('b');
  });

  test.each([
    ['1', '1.0', true],
    ['1-5', '3', true],
    ['>1h', '90m', true],
    ['!1', '1000m', false],
    [OTHER, 'web', true],
    [`${OTHER}b`, 'db', true],
    [OTHER, 'api', false],
  ])('%j holds for %j: %s', async (pattern, note, result) => {
    const patch = { metadata: { labels: { mark: 'x' }, annotations: { '(note)': pattern } } };
    const { metadata } = await mutated(merging(patch), pod({}, { annotations: { note, other: 'w* | d' } }));
    expect(metadata.labels?.mark === 'x').toBe(result);
  });

  describe('+() in an entry', () => {
    const withCpu = (name, cpu) => container(name, cpu && { resources: { requests: { cpu } } });
    const cpusAfter = async (rule, ...cpus) => {
      const { spec } = await mutated(rule, pod({ containers: cpus.map((cpu, index) => withCpu(`c${index}`, cpu)) }));
      return spec.containers.map(({ resources }) => resources?.requests?.cpu);
    };
    const resources = { requests: { '+(cpu)': '1' } };

    test.each([
      [merging(inContainers({ '(name)': '*', resources }))],
      [merging(inContainers({ name: 'c1', resources }))],
      [looping({ ...overContainers({}), patchStrategicMerge: inContainers({ name: '{{element.name}}', resources }) })],
    ])('is decided by the first container: %j', async (rule) => {
      expect(await cpusAfter(rule, undefined, '2')).toEqual(['1', '1']);
      expect(await cpusAfter(rule, '2', undefined)).toEqual(['2', undefined]);
    });

    test("is decided for each below a loop's (name)", async () =>
      expect(await cpusAfter(looping(overContainers({ resources })), undefined, '2', undefined)).toEqual([
        '1',
        '2',
        '1',
      ]));

    test('inside a condition reaches one entry', async () => {
      const given = [volumes[0], { name: 'a', emptyDir: {} }, { name: 'b', emptyDir: {} }];
      const rule = merging({ spec: { volumes: [{ '(emptyDir)': { '+(sizeLimit)': '5Mi' } }] } });
      const { spec } = await mutated(rule, pod({ volumes: given }));
      expect(spec.volumes.map(({ emptyDir }) => emptyDir?.sizeLimit)).toEqual([undefined, '5Mi', undefined]);
    });
  });

  test('+() for a field that the API server fills in leaves the rest of the rule', async () => {
    const rule = merging({ spec: { '+(dnsPolicy)': 'Default', '+(hostname)': 'h' } });
    expect((await mutated(rule, pod({ dnsPolicy: 'ClusterFirst' }))).spec).toMatchObject({
      dnsPolicy: 'ClusterFirst',
      hostname: 'h',
    });
  });
});

describe('a missing value', () => {
  const rules = [
    merging({ ...label('x'), spec: { hostname: NOTE, volumes: [{ name: 'v', emptyDir: {} }] } }),
    merging(label('x'), when(NOTE, 'NotEquals', 'off')),
    patching([add('/metadata/labels/mark', 'x'), { op: 'replace', path: '/spec/hostname', value: 'h' }]),
  ];

  test.each(rules)('denies the object, or with Ignore undoes the rule: %j', async (rule) => {
    const verdictWith = async (spec) => admit(await whole(clusterPolicy(rule, spec)), requestFor(pod()));
    expect(await verdictWith({})).toMatchObject({ allowed: false });
    expect(await verdictWith({ failurePolicy: 'Ignore' })).toMatchObject({ allowed: true, patch: [] });
    const complete = pod({ hostname: 'own' }, { annotations: { note: 'on' } });
    expect((await mutated(rule, complete)).metadata.labels.mark).toBe('x');
  });

  test("for a loop's list undoes the rule with Ignore", async () => {
    const rule = looping([
      overContainers({ tty: true }),
      { ...overContainers({ tty: true }), list: 'request.object.spec.initContainers' },
    ]);
    const config = await whole(clusterPolicy(rule, { failurePolicy: 'Ignore' }));
    expect((await admit(config, requestFor(pod()))).patch).toEqual([]);
  });

  describe("for a loop's list", () => {
    const isAllowed = async (rules, object) =>
      (await admit(await whole(clusterPolicy(rules)), requestFor(object))).allowed;
    const overInit = (list, fields) => ({ ...overContainers({ tty: true }, 'initContainers'), list, ...fields });
    const LIST = 'request.object.spec.initContainers';
    const overVariables = {
      list: 'request.object.spec.containers',
      foreach: [
        {
          list: 'element.env',
          patchesJson6902:
            '- {op: add, path: "/spec/containers/{{elementIndex0}}/env/{{elementIndex1}}/value", value: x}',
        },
      ],
    };
    const withVariable = container('app', { env: [{ name: 'A' }] });

    test.each([
      [looping(overInit(LIST)), false],
      [looping({ list: LIST, patchStrategicMerge: label('x') }), false],
      [looping(overInit(LIST, when('{{request.namespace}}', 'Equals', 'other'))), false],
      [looping(overInit('it'), { context: [{ name: 'it', variable: { jmesPath: `${LIST}[?name != 'a']` } }] }), false],
      [looping(overInit(LIST), when('{{request.namespace}}', 'Equals', 'other')), true],
      [looping(overInit(`${LIST}[]`)), true],
      [looping(overInit(`${LIST} || \`[]\``)), true],
    ])('denies, unless the list is null or is not reached: %j', async (rule, result) => {
      expect(await isAllowed(rule, pod())).toBe(result);
      expect(await isAllowed(rule, pod({ initContainers: [container('init')] }))).toBe(true);
    });

    test('denies in any turn of an outer loop', async () => {
      expect(await isAllowed(looping(overVariables), pod({ containers: [withVariable] }))).toBe(true);
      expect(await isAllowed(looping(overVariables), pod({ containers: [withVariable, container('b')] }))).toBe(false);
    });

    test('is none for a list that an earlier loop makes, or for a container that a later rule adds', async () => {
      expect(await isAllowed(looping([overContainers({ env: [{ name: 'A' }] }), overVariables]), pod())).toBe(true);
      const adding = merging(inContainers(container('agent', { image: 'agent:1' })));
      expect(await isAllowed([looping(overVariables), adding], pod({ containers: [withVariable] }))).toBe(true);
    });

    test.each([
      [[looping(overInit(LIST)), merging({ spec: { initContainers: null } })], /goes on to remove/],
      [
        looping({
          ...overContainers({ tty: true }, 'ephemeralContainers'),
          list: 'request.object.spec.ephemeralContainers',
        }),
        /every new pod/,
      ],
    ])('leaves out a rule whose steps would deny other objects: %j', async (rules, reason) =>
      expect((await imported(clusterPolicy(rules))).failures).toEqual([expect.stringMatching(reason)]),
    );
  });

  describe('with Ignore', () => {
    const ignoring = (rules) => clusterPolicy(rules, { failurePolicy: 'Ignore' });
    const changes = async (rules, object) =>
      (await admitKeepingPromises(await whole(ignoring(rules)), requestFor(object))).patch.length > 0;
    const other = merging(label('x', 'other'));

    test.each(rules)("undoes the policy's other rules: %j", async (rule) => {
      for (const both of [
        [other, rule],
        [rule, other],
      ]) {
        expect(await changes(both, pod())).toBe(false);
        const complete = pod({ hostname: 'own' }, { annotations: { note: 'on' } });
        const { object } = await admit(await whole(ignoring(both)), requestFor(complete));
        expect(object.metadata.labels).toEqual({ mark: 'x', other: 'x' });
      }
    });

    describe("a function's error", () => {
      const calling = (name) => NOTE.replace(/[\w.]+/, (path) => `to_string(${name}(${path}))`);
      const noted = (note) => pod({}, { annotations: { note } });
      const inContext = { context: [{ name: 'it', variable: { jmesPath: calling('to_boolean').slice(2, -2) } }] };
      const isTrue = { key: calling('to_boolean'), operator: 'Equals', value: 'true' };
      const isNoted = { key: NOTE, operator: 'Equals', value: '*' };

      test.each([
        [merging(label(calling('parse_json'))), '1'],
        [merging(label(calling('base64_decode'))), 'YWJj'],
        [merging({ ...label('{{it}}'), spec: { '+(hostname)': 'h' } }, inContext), 'true'],
        [merging(label('x'), { preconditions: { any: [isTrue, isNoted] } }), 'true'],
        [
          looping([overContainers({ tty: true }), overContainers({ workingDir: calling('parse_json') }, 'containers')]),
          '1',
        ],
      ])('undoes the whole policy: %j', async (rule, valid) => {
        for (const rules of [[rule], [other, rule], [rule, other]]) {
          expect(await changes(rules, noted('no!'))).toBe(false);
          const { object } = await admit(await whole(ignoring(rules)), requestFor(noted(valid)));
          expect(object).not.toEqual(noted(valid));
          expect(object.metadata.labels?.other).toBe(rules.length > 1 ? 'x' : undefined);
        }
      });

      test('undoes nothing where the call is not reached', async () => {
        const rule = merging(label(calling('parse_json')), when('{{request.namespace}}', 'Equals', 'other'));
        expect(await changes([other, rule], noted('no!'))).toBe(true);
      });

      test.each([
        [
          merging(label(calling('parse_json')), { match: { resources: { kinds: ['Pod'], names: ['web'] } } }),
          /its own match/,
        ],
        [
          merging(label('{{it}}'), {
            context: [{ name: 'it', variable: { ...inContext.context[0].variable, default: 'x' } }],
          }),
          /cannot catch/,
        ],
      ])('leaves the rule out where no step could follow it: %j', async (rule, reason) =>
        expect((await imported(ignoring([other, rule]))).failures).toEqual([expect.stringMatching(reason)]),
      );
    });

    test("undoes the other rules for a loop's list, also if the loop removes entries", async () => {
      const rule = looping({
        list: 'request.object.spec.volumes',
        ...when('{{element.name}}', 'Equals', 'socket'),
        patchesJson6902: '- {op: remove, path: "/spec/volumes/{{elementIndex}}"}',
      });
      expect(await changes([rule, other], pod())).toBe(false);
      const object = pod({ volumes: [{ name: 'socket', emptyDir: {} }] });
      const { metadata, spec } = (await admit(await whole(ignoring([rule, other])), requestFor(object))).object;
      expect([metadata.labels, spec.volumes ?? []]).toEqual([{ other: 'x' }, []]);
    });

    test('undoes nothing where the rule does not get that far', async () => {
      const isWeb = { key: '{{request.object.metadata.name}}', operator: 'Equals', value: 'web' };
      const all = [isWeb, { key: NOTE, operator: 'Equals', value: 'on' }];
      for (const rule of [
        merging(label(NOTE), { match: { any: [{ resources: { kinds: ['Pod'], names: ['web'] } }] } }),
        merging(label(NOTE), { preconditions: [isWeb] }),
        merging(label('x'), { preconditions: { all } }),
      ]) {
        expect(await changes([other, rule], pod())).toBe(true);
        expect(await changes([other, rule], pod({}, { name: 'web' }))).toBe(false);
      }
    });

    test('in one turn of a loop undoes the other loops and rules', async () => {
      const copying = {
        ...overContainers({ terminationMessagePath: '{{element.workingDir}}' }),
        ...when('{{element.name}}', 'NotEquals', 'spared'),
      };
      const rules = [
        other,
        looping([{ list: 'request.object.spec.containers', patchStrategicMerge: label('x') }, copying]),
      ];
      const beside = (name) => pod({ containers: [container('app', { workingDir: '/a' }), container(name)] });
      expect([await changes(rules, beside('side')), await changes(rules, beside('spared'))]).toEqual([false, true]);
    });

    test('is none where an earlier rule always sets it, and leaves the rule out where it may', async () => {
      const noting = (rule) => merging({ metadata: { annotations: { '+(note)': 'on' } } }, rule);
      expect(await changes([noting(), merging(label(NOTE))], pod())).toBe(true);
      const sometimes = noting(when('{{request.namespace}}', 'Equals', 'shop'));
      const { failures } = await imported(ignoring([sometimes, merging(label(NOTE))]));
      expect(failures).toEqual([expect.stringMatching(/rule-2 .* undoes its policy's other rules/)]);
    });
  });

  test('is the name of a pod that has only a generateName', async () => {
    const config = await whole(clusterPolicy(merging(label('{{request.object.metadata.name}}'))));
    const { metadata } = (await admit(config, requestFor(pod()))).object;
    const nameless = await admit(config, requestFor(pod({}, { name: undefined, generateName: 'a-' })));
    expect([metadata.labels.mark, nameless.allowed]).toEqual(['app', false]);
  });

  test('is no failure where the rule has removed it', async () => {
    const rule = merging({ metadata: { annotations: { note: null } } }, when(NOTE, 'Equals', 'on'));
    expect((await mutated(rule, pod({}, { annotations: { note: 'on' } }))).metadata.annotations.note).toBeUndefined();
  });

  test('is null after ||, which removes a field and is written out in a text', async () => {
    const value = '{{request.object.spec.hostname || request.object.spec.subdomain}}';
    const rule = merging({ metadata: { labels: { mark: value, text: `is-${value}` } } });
    expect((await mutated(rule, pod({}, { labels: { mark: 'own' } }))).metadata.labels).toEqual({ text: 'is-null' });
  });
});

describe('a function', () => {
  const limiting = (resource, expression) =>
    looping(
      overContainers({
        resources: {
          limits: { [resource]: `{{ ${expression.replace('R', `element.resources.requests.${resource}`)} }}` },
        },
      }),
    );

  test.each([
    ['memory', '256Mi', 'multiply(R, `2`)', '512Mi'],
    ['memory', '1Gi', "multiply('{{R}}', `1.5`)", '1536Mi'],
    ['memory', '1G', 'multiply(`3`, R)', '3G'],
    ['cpu', '100m', 'multiply(R, `1.333`)', '134m'],
    ['memory', '1Gi', "add(R, '512Mi')", '1536Mi'],
    ['memory', '1Gi', "subtract(multiply(R, `2`), '1Mi')", '2047Mi'],
    ['memory', '1Gi', 'divide(R, `2`)', '512Mi'],
    ['cpu', '500m', 'divide(R, `3`)', '166m'],
    ['cpu', '3', 'divide(R, `2`)', '1'],
  ])('computes for %s of %s with %s: %s', async (resource, request, expression, limit) => {
    const object = pod({ containers: [container('app', { resources: { requests: { [resource]: request } } })] });
    const { spec } = await mutated(limiting(resource, expression), object);
    expect(spec.containers[0].resources.limits[resource]).toBe(limit);
  });

  const DOUBLED = '{{ multiply(request.object.spec.containers[0].resources.requests.cpu, `2`) }}';
  test.each([
    merging(label('x'), when(DOUBLED, 'Equals', NOTE)),
    merging(label('x'), when(DOUBLED, 'GreaterThan', '1')),
  ])('leaves out a computed quantity that is compared: %j', async (rule) =>
    expect((await imported(clusterPolicy(rule))).failures).toHaveLength(1),
  );

  test('writes a computed quantity into a text', async () => {
    const object = pod({ containers: [container('app', { resources: { requests: { cpu: '100m' } } })] });
    expect((await mutated(merging(label(`x${DOUBLED}`)), object)).metadata.labels.mark).toBe('x200m');
  });

  test.each([
    ['parse_json(N).team.name', '{"team": {"name": "a"}}', 'a'],
    ["parse_json(N).team || 'none'", '{}', 'none'],
    ['parse_json(N)[1]', '["a", "b"]', 'b'],
    ['base64_decode(N)', 'YWJj', 'abc'],
    ['base64_encode(N)', 'abc', 'YWJj'],
    ["join('.', split(N, '-')[1:])", 'a-b-c', 'b.c'],
    ["join('.', split(N, '-')[:-1])", 'a-b-c', 'a.b'],
    ["join('.', split(N, '-')[-5:1])", 'a-b-c', 'a'],
  ])('gives for %s of %s: %s', async (expression, note, mark) => {
    const rule = merging(label(NOTE.replace(/[\w.]+/, (path) => expression.replace('N', path))));
    expect((await mutated(rule, pod({}, { annotations: { note } }))).metadata.labels.mark).toBe(mark);
  });

  test('merges a map from parse_json', async () => {
    const rule = merging({ spec: { nodeSelector: NOTE.replace('}}', ' | parse_json(@)}}') } });
    const { spec } = await mutated(
      rule,
      pod({ nodeSelector: { own: 'a' } }, { annotations: { note: '{"pool": "b"}' } }),
    );
    expect(spec.nodeSelector).toEqual({ own: 'a', pool: 'b' });
  });
});

describe('applyRules: One', () => {
  const rule = (resources) =>
    merging(label('x'), { match: { any: [{ resources: { kinds: ['Pod'], ...resources } }] } });
  const tier = (value) => ({ selector: { matchLabels: { tier: value } } });

  test.each([
    [{}, { kinds: ['Service'] }, 0],
    [{ namespaces: ['a'] }, { namespaces: ['b'] }, 0],
    [tier('web'), tier('db'), 0],
    [tier('web'), { selector: { matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['web'] }] } }, 0],
    [{ namespaces: ['a'] }, { namespaces: ['a*'] }, 2],
    [tier('web'), {}, 2],
  ])('imports only if no object matches two rules: %j and %j', async (first, second, leftOut) => {
    const { failures } = await imported(clusterPolicy([rule(first), rule(second)], { applyRules: 'One' }));
    expect(failures).toEqual(Array(leftOut).fill(expect.stringContaining('applyRules: One')));
  });
});

describe('a new entry of a list with keys', () => {
  const variable = (name, value = '1') => ({ name, value });
  const setting = (...env) => merging(inContainers({ '(name)': '*', env }));
  const namesAfter = async (rules, ...env) => {
    const { spec } = await mutated(rules, pod({ containers: [container('app', { env })] }));
    return spec.containers[0].env.map(({ name }) => name);
  };

  test("goes first, and a later rule's before that", async () => {
    const rules = [setting(variable('A'), variable('B')), setting(variable('C'))];
    expect(await namesAfter(rules, variable('OWN'))).toEqual(['C', 'A', 'B', 'OWN']);
  });

  test('stays below an entry of its patch that the list had', async () => {
    const rule = setting(variable('HOST'), variable('URL', '\\$(HOST)'));
    expect(await namesAfter(rule, variable('OWN'), variable('HOST'))).toEqual(['HOST', 'URL', 'OWN']);
  });

  test('takes a changed variable to the front, where the others can refer to it', async () => {
    const own = [variable('URL', '$(HOST)'), variable('HOST', 'old')];
    expect(await namesAfter(setting(variable('HOST')), ...own)).toEqual(['HOST', 'URL']);
    expect(await namesAfter([setting(variable('HOST')), setting(variable('URL'))], ...own)).toEqual(['URL', 'HOST']);
  });

  const inInit = (...initContainers) => merging({ spec: { initContainers } });
  const overInit = (fields) => looping({ ...overContainers({ tty: true }, 'initContainers'), ...fields });
  test.each([
    [inInit({ name: 'c', tty: true }), 'c a b'],
    [inInit({ name: 'c', tty: true }, container('new')), 'c new a b'],
    [inInit({ '(name)': 'b | c', tty: true }), 'b c a'],
    [inInit({ '(name)': '*', tty: true }), 'a b c'],
    [overInit(when('{{element.name}}', 'NotEquals', 'a')), 'b c a'],
    [inInit(container('new'), { '(name)': '*', tty: true }), 'new a b c'],
    [inInit({ '(name)': 'c', tty: true }, container('new')), 'new c a b'],
    [looping(['b', 'c'].map((name) => overInit(when('{{element.name}}', 'Equals', name)).mutate.foreach[0])), 'c b a'],
    [overInit(), 'a b c'],
    [patching([add('/spec/initContainers/1/env/0', variable('A'))]), 'a b c'],
  ])('and the init containers that a merge changes run first: %j', async (rule, order) => {
    const { spec } = await mutated(rule, pod({ initContainers: ['a', 'b', 'c'].map((name) => container(name)) }));
    expect(spec.initContainers.map(({ name }) => name).join(' ')).toBe(order);
  });

  test('leaves out a loop that may reverse the init containers', async () =>
    expect((await imported(clusterPolicy(overInit({ order: 'Ascending' })))).failures).toEqual([
      expect.stringContaining('order: Ascending'),
    ]));

  test('goes to the end that a JSON patch names', async () => {
    const volume = (name) => ({ name, emptyDir: {} });
    const rule = patching([add('/spec/volumes/0', volume('new')), add('/spec/imagePullSecrets/-', { name: 'new' })]);
    const { spec } = await mutated(rule, pod({ volumes: [volume('own')], imagePullSecrets: [{ name: 'own' }] }));
    expect([...spec.volumes, ...spec.imagePullSecrets].map(({ name }) => name)).toEqual(['new', 'own', 'own', 'new']);
  });
});

describe('an appended entry', () => {
  test.each([
    ['hostAliases', { ip: '10.0.0.1', hostnames: ['a'] }, { ip: '10.0.0.1', hostnames: ['b'] }],
    [
      'tolerations',
      { key: 'a', effect: 'NoExecute', tolerationSeconds: 300 },
      { key: 'a', effect: 'NoExecute', tolerationSeconds: 5 },
    ],
  ])('stands beside one of %s with its key', async (list, own, value) =>
    expect((await mutated(patching([add(`/spec/${list}/-`, value)]), pod({ [list]: [own] }))).spec[list]).toEqual([
      own,
      value,
    ]),
  );

  test.each([
    ['a', 'own', 'own a'],
    ['a', 'own a', 'own a'],
    ['a', 'a own', 'a own a'],
    ['a b', 'own', 'own a b'],
    ['a b', 'a own', 'a own a b'],
  ])('of envFrom overrides the own sources: %s after %s', async (added, own, result) => {
    const sources = (names) => names.split(' ').map((name) => ({ configMapRef: { name } }));
    const rules = sources(added).map((source) => patching([add('/spec/containers/0/envFrom/-', source)]));
    const { spec } = await mutated(rules, pod({ containers: [container('app', { envFrom: sources(own) })] }));
    expect(spec.containers[0].envFrom).toEqual(sources(result));
  });

  test('is the variable that counts, beside a rule for another variable', async () => {
    const rules = [
      patching([add('/spec/containers/0/env/-', { name: 'A', value: 'new' })]),
      merging(inContainers({ '(name)': '*', env: [{ name: 'B', value: 'b' }] })),
    ];
    const { spec } = await mutated(
      rules,
      pod({ containers: [container('app', { env: [{ name: 'A', value: 'own' }] })] }),
    );
    expect(spec.containers[0].env.map(({ value }) => value)).toEqual(['b', 'own', 'new']);
  });

  test.each([
    [[['--debug=false']], '--debug=false --debug=true', '--debug=false --debug=true --debug=false'],
    [[['--level', '1']], '--level 2 --retries 1', '--level 2 --retries 1 --level 1'],
    [
      [
        ['-e', 'a'],
        ['-e', 'b'],
      ],
      'run',
      'run -e a -e b',
    ],
    [[['-v=1'], ['-v=2']], '-v=1 -q', '-v=1 -q -v=1 -v=2'],
  ])('of %j goes last among the arguments %s', async (runs, own, result) => {
    const policies = runs.map((run) =>
      clusterPolicy(patching(run.map((value) => add('/spec/containers/0/args/-', value)))),
    );
    const object = pod({ containers: [container('app', { args: own.split(' ') })] });
    const verdict = await admitKeepingPromises(await whole(...policies), requestFor(object));
    expect(verdict.object.spec.containers[0].args.join(' ')).toBe(result);
  });
});

describe('a loop', () => {
  test('does not reach a container that is added after it', async () => {
    const [looped, added] = [{ '(name)': '*', tty: true }, container('agent', { image: 'agent:1' })];
    for (const rules of [
      merging(inContainers(looped, added)),
      [merging(inContainers(looped)), merging(inContainers(added))],
    ]) {
      const { spec } = await mutated(rules, pod());
      expect(spec.containers.map(({ name, tty }) => [name, tty])).toEqual([
        ['agent', undefined],
        ['app', true],
      ]);
    }
  });

  test('takes `|| []`, which is null to Kyverno', async () => {
    const rule = looping({
      ...overContainers({ tty: true }, 'initContainers'),
      list: 'request.object.spec.initContainers || []',
    });
    expect((await mutated(rule, pod({ initContainers: [container('init')] }))).spec.initContainers[0].tty).toBe(true);
    expect(await mutated(rule, pod())).toEqual(pod());
  });

  test('over joined lists finds each entry in its own', async () => {
    const entry = { '(name)': '{{element.name}}', resources: { requests: { '+(cpu)': '1' } } };
    const rule = looping({
      list: 'request.object.spec.[ephemeralContainers, initContainers, containers][]',
      patchStrategicMerge: inContainers(entry),
    });
    const { spec } = await mutated(rule, pod({ initContainers: [container('init')] }));
    expect([spec.containers[0].resources, spec.initContainers[0].resources]).toEqual([
      { requests: { cpu: '1' } },
      undefined,
    ]);
  });

  test.each([
    [{ tty: true }, 1],
    [{ stdin: true }, 2],
  ])('over containers and one with %j over init containers are plain YAML', async (fields, count) => {
    const rule = looping([overContainers({ tty: true }), overContainers(fields, 'initContainers')]);
    const { text, steps } = await imported(clusterPolicy(rule));
    expect([text.includes('${{'), steps.length]).toEqual([false, count]);
    expect((await mutated(rule, pod({ initContainers: [container('init')] }))).spec).toMatchObject({
      containers: [container('app', { tty: true })],
      initContainers: [container('init', fields)],
    });
  });

  test('removes the one entry of a name, in any order', async () => {
    const rule = looping({
      list: 'request.object.spec.volumes[]',
      ...when('{{element.name}}', 'Equals', 'socket'),
      patchesJson6902: '- {op: remove, path: "/spec/volumes/{{elementIndex}}"}',
    });
    const volumes = ['socket', 'data'].map((name) => ({ name, emptyDir: {} }));
    expect((await mutated(rule, pod({ volumes }))).spec.volumes).toEqual([volumes[1]]);
  });
});

test('a rule that marks the object as done makes all of its edits first', async () => {
  const rule = patching(
    [add('/metadata/labels/mark', 'x'), add('/spec/containers/0/env/0', { name: 'A', value: 'a' })],
    when("{{request.object.metadata.labels.mark || ''}}", 'Equals', ''),
  );
  expect(await mutated(rule, pod())).toMatchObject({ ...label('x'), spec: { containers: [{ env: [{ name: 'A' }] }] } });
});

describe('a rule that asks what the object lacks may come before one that adds to that', () => {
  const lacking = (key) => when(key, 'AnyNotIn', '{{ request.object.spec.tolerations[].key || `[]` }}');
  const unlabelled = when("{{ request.object.metadata.labels.mark || '' }}", 'Equals', '');
  const each = (operation, fields) => ({
    list: 'request.object.spec.containers[]',
    patchesJson6902: JSON.stringify([operation]),
    ...fields,
  });
  const ENV = '/spec/containers/{{elementIndex}}/env';
  const own = { name: 'OWN', value: '1' };

  test.each([
    [
      ['a', 'b'].map((key) => patching([add('/spec/tolerations/-', { key })], lacking(key))),
      { spec: { tolerations: [{ key: 'a' }, { key: 'b' }] } },
    ],
    [['x', 'y'].map((value) => merging(label(value), unlabelled)), label('x')],
    [
      looping([
        each(add(ENV, []), when("{{ element.env || '' }}", 'Equals', '')),
        each(add(`${ENV}/-`, { name: 'A', value: 'a' })),
      ]),
      inContainers({ env: [{ name: 'A' }] }, { env: [own, { name: 'A' }] }),
    ],
  ])('%j', async (rules, result) =>
    expect(await mutated(rules, pod({ containers: [container('a'), container('b', { env: [own] })] }))).toMatchObject(
      result,
    ),
  );

  test('but not before one that takes it away', async () => {
    const rules = [merging({ spec: { hostname: 'h' } }, unlabelled), merging(label(null))];
    expect((await imported(clusterPolicy(rules))).failures).toEqual([
      expect.stringContaining('before rule rule-2 changes'),
    ]);
  });
});

test.each([
  ['{{ images.containers.*.registry }}', false],
  ['{{ images.initContainers.*.registry || `[]` }}', true],
  ['{{ images.*.*.registry[] }}', true],
])("%s has an init container's registry: %s", async (key, result) => {
  const object = pod({ initContainers: [container('init', { image: 'quay.io/a' })] });
  expect(await marks(when(key, 'AnyIn', ['quay.io']), object)).toBe(result);
});

test("a loop goes through a map's keys or items", async () => {
  const rule = looping([
    {
      list: "items(request.object.metadata.labels, 'key', 'value')",
      ...when('{{element.key}}', 'Equals', 'a.io/*'),
      patchStrategicMerge: { spec: { nodeSelector: { '{{element.key}}': '{{element.value}}' } } },
    },
    {
      list: 'keys(request.object.metadata.annotations)',
      ...when('{{element}}', 'Equals', 'a.io/*'),
      patchStrategicMerge: { metadata: { annotations: { '{{element}}': null } } },
    },
  ]);
  const pairs = { 'a.io/x': 'one', 'b.io/x': 'two' };
  const { metadata, spec } = await mutated(rule, pod({}, { labels: pairs, annotations: pairs }));
  expect([spec.nodeSelector, metadata.annotations['a.io/x'], metadata.annotations['b.io/x']]).toEqual([
    { 'a.io/x': 'one' },
    undefined,
    'two',
  ]);
});

describe('a custom kind', () => {
  test("[] flattens a field's lists", async () => {
    const rule = merging(
      { spec: { cells: '{{ length(request.object.spec.rows[]) }}', ids: '{{ request.object.spec.rows[].id }}' } },
      ROUTES,
    );
    expect((await mutated(rule, route({ rows: [[{ id: 1 }, { id: 2 }], { id: 3 }] }))).spec).toMatchObject({
      cells: 3,
      ids: [1, 2, 3],
    });
  });

  test.each([
    [{ a: 1 }, { b: 2 }, { a: 1, b: 2 }],
    [[{ name: 'a' }], [{ name: 'b' }], [{ name: 'a' }]],
    ['a', 'b', 'a'],
  ])('has %j merged into %j, or copied over it', async (from, to, merged) => {
    const rule = merging({ spec: { to: '{{request.object.spec.from}}' } }, ROUTES);
    expect((await mutated(rule, route({ from, to }))).spec.to).toEqual(merged);
    const copying = patching([{ op: 'copy', from: '/spec/from', path: '/spec/to' }], ROUTES);
    expect((await mutated(copying, route({ from, to }))).spec.to).toEqual(from);
  });
});

describe('a regular expression', () => {
  const replacing = (pattern, text, fresh) => `{{ regex_replace_all('${pattern}', ${text}, '${fresh}') }}`;

  test("replaces what JavaScript's does", async () => {
    const piece = fc.constantFrom('a', 'b', '/', '.', '[^/]+', '([^/]+)', '(a|bb)', '(?:a/)?', 'a*', '[ab]');
    const patterns = fc
      .tuple(
        fc.constantFrom('', '^'),
        fc.array(piece, { minLength: 1, maxLength: 3 }),
        fc.constantFrom('', '$', '(.*)', '(.*)$'),
      )
      .map((parts) => parts.flat().join(''));
    const texts = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '/'), maxLength: 6 }), {
      minLength: 6,
      maxLength: 6,
    });
    let compared = 0;
    await holds(
      fc.asyncProperty(patterns, fc.constantFrom('', 'x', 'x/$1', '$2-$1'), texts, async (pattern, fresh, notes) => {
        const value = replacing(pattern, 'request.object.metadata.annotations.note', fresh);
        const { failures, config } = await imported(
          clusterPolicy(merging({ metadata: { annotations: { result: value } } })),
        );
        for (const note of failures.length > 0 ? [] : notes) {
          const { object } = await admit(config, requestFor(pod({}, { annotations: { note } })));
          let end = -1;
          const wanted = note.replace(new RegExp(pattern, 'g'), (match, ...rest) => {
            // Go passes over an empty match right after another.
            const [offset, groups] = [rest.at(-2), rest.slice(0, -2)];
            if (match === '' && offset === end) return '';
            end = offset + match.length;
            return fresh.replace(/\$(\d)/g, (_, group) => groups[group - 1] ?? '');
          });
          expect([note, object.metadata.annotations.result]).toEqual([note, wanted]);
          compared++;
        }
      }),
      120,
    );
    expect(compared).toBeGreaterThan(300);
  });

  test.each([
    [
      replacing('^(localhost/|(?:[a-z0-9]+\\.)+[a-z0-9]+/)?(.*)$', "'{{element.image}}'", 'm.io/$2'),
      'm.io/a m.io/x/b m.io/c:1',
    ],
    [replacing('^(docker.io|quay.io)/(.*)', 'element.image', 'm.io/$1/$2'), 'm.io/docker.io/a m.io/quay.io/x/b c:1'],
    [replacing('quay.io', 'element.image', 'mirror.example'), 'docker.io/a mirror.example/x/b c:1'],
    [
      replacing('^docker.io/(.*)', 'image_normalize(element.image)', 'm.io/$1'),
      'm.io/a:latest quay.io/x/b:latest m.io/c:1',
    ],
  ])('moves images once: %s', async (image, images) => {
    const containers = ['docker.io/a', 'quay.io/x/b', 'c:1'].map((own, index) =>
      container(`c${index}`, { image: own }),
    );
    const { spec } = await mutated(looping(overContainers({ image })), pod({ containers }));
    expect(spec.containers.map((one) => one.image).join(' ')).toBe(images);
  });

  test('is not needed where a precondition asks for the start that is replaced', async () => {
    const loop = overContainers({ image: "{{ replace_all(element.image, 'docker.io/', 'm.io/docker.io/') }}" });
    const rule = looping({ ...loop, ...when('{{element.image}}', 'Equals', 'docker.io/*') });
    const { spec } = await mutated(rule, pod({ containers: [container('app', { image: 'docker.io/a' })] }));
    expect(spec.containers[0].image).toBe('m.io/docker.io/a');
    expect((await imported(clusterPolicy(looping(loop)))).failures).toEqual([expect.stringContaining('each round')]);
  });

  test.each([
    ['^([a-z]+[.][a-z.]+/)?(.*)$', 'm.io/hub/$2'],
    ['^[^/]+', 'm.io/hub'],
  ])('%s for any registry leaves an image that is under %s', async (pattern, fresh) => {
    const containers = ['quay.io/a', 'm.io/hub/b', 'm.io/hubble/c'].map((image) => container(image.at(-1), { image }));
    const { spec } = await mutated(
      looping(overContainers({ image: replacing(pattern, 'element.image', fresh) })),
      pod({ containers }),
    );
    expect(spec.containers.map(({ image }) => image)).toEqual(['m.io/hub/a', 'm.io/hub/b', 'm.io/hub/hubble/c']);
  });

  test("works on {{@}}, the field's own value", async () => {
    const rule = merging({ spec: { hostname: replacing('[^a-z]', "'{{@}}'", 'x') } });
    expect((await mutated(rule, pod({ hostname: 'a-1' }))).spec.hostname).toBe('axx');
  });
});

describe('what a rule is for', () => {
  const matching = (fields, kind = 'Pod') => ({ match: { any: [{ resources: { kinds: [kind], ...fields } }] } });
  const object = pod({}, { name: 'web-1', namespace: 'shop', labels: { 'a.io/tier': 'web' } });

  test.each([
    [matching({ selector: { matchLabels: { 'a.io/tier': 'w*' } } }), true],
    [matching({ selector: { matchLabels: { 'b.io/*': '*' } } }), false],
    [matching({ namespaces: ['sho?'], names: ['web-?'] }), true],
    [{ match: { all: [['web-*'], ['web-2']].map((names) => matching({ names }).match.any[0]) } }, false],
  ])('%j holds: %s', async (rule, result) => expect(await isMarked(rule, object)).toBe(result));

  test('a selector and an exclusion judge only the new object of an update', async () => {
    const selector = (key) => ({ selector: { matchLabels: { [key]: 'true' } } });
    const rule = { ...matching(selector('managed'), 'ConfigMap'), exclude: { resources: selector('skip') } };
    const config = await whole(clusterPolicy(merging({ data: { level: 'forced' } }, rule)));
    const version = (...keys) => configMap('c', { labels: Object.fromEntries(keys.map((key) => [key, 'true'])) });
    const isForced = async (oldObject, to) =>
      (await admit(config, requestFor(to, { operation: 'UPDATE', oldObject }))).patch.length > 0;
    expect([
      await isForced(version('managed'), version()),
      await isForced(version('managed'), version('managed', 'skip')),
      await isForced(version('managed', 'skip'), version('managed')),
    ]).toEqual([false, false, true]);
  });

  test("a policy's matchConditions and a PolicyException narrow it", async () => {
    const matchConditions = [{ name: 'own', expression: "request.namespace != 'tools' || has(object.spec.hostname)" }];
    const exception = {
      apiVersion: 'kyverno.io/v2',
      kind: 'PolicyException',
      spec: {
        exceptions: [{ policyName: 'policy', ruleNames: ['*-1'] }],
        ...matching({ namespaces: ['shop'] }),
        conditions: when('{{request.object.metadata.name}}', 'Equals', 'legacy').preconditions,
      },
    };
    const rules = [merging(label('x')), merging(label('x', 'other'))];
    const config = await whole(clusterPolicy(rules, { webhookConfiguration: { matchConditions } }), exception);
    const labelsOf = async (namespace, name) =>
      Object.keys((await admit(config, requestFor(pod({}, { namespace, name })))).object.metadata.labels ?? {});
    expect([await labelsOf('shop', 'web'), await labelsOf('shop', 'legacy'), await labelsOf('tools', 'web')]).toEqual([
      ['mark', 'other'],
      ['other'],
      [],
    ]);
  });

  const SELF = { name: '{{request.object.metadata.name}}', namespace: '{{request.namespace}}' };
  const targeting = (target, patch = label('x'), rule = kinds('ConfigMap')) => ({
    ...rule,
    mutate: { targets: [{ apiVersion: 'v1', kind: 'ConfigMap', ...target }], patchStrategicMerge: patch },
  });

  test.each([
    [targeting(SELF, label('{{target.metadata.name}}')), ['a', 'b']],
    [targeting({}), ['x', 'x']],
    [targeting({ name: 'a*', namespace: '{{request.namespace}}' }), ['x', undefined]],
    [targeting({ ...when('{{target.metadata.name}}', 'Equals', 'b') }), [undefined, 'x']],
  ])('targets among the objects that it matches point to sync: %j', async (rule, result) => {
    const markOf = async (name) => (await mutated(rule, configMap(name))).metadata.labels?.mark;
    expect([await markOf('a'), await markOf('b')]).toEqual(result);
    expect((await imported(clusterPolicy(rule))).text).toContain('patchbay sync');
  });

  test.each([
    [targeting({ name: SELF.name }), /other objects/],
    [targeting({}, label('x'), matching({ names: ['a'] }, 'ConfigMap')), /other objects/],
    [targeting({}, label(SELF.name)), /all objects of a kind/],
    [targeting({ ...SELF, kind: 'Pod' }, { spec: { hostname: 'h' } }, kinds('Pod')), /spec of a Pod that exists/],
  ])('other targets are left out: %j', async (rule, reason) =>
    expect((await imported(clusterPolicy(rule))).failures).toEqual([expect.stringMatching(reason)]),
  );
});
