// What `check` and the validating entry say of NamespaceConfigs and StepExceptions.
import { warningsOfConfig } from '../../../src/config/warnings.ts';
import { customKindOf, findingsOf, whyIdle } from '../../../src/custom-resources/index.ts';
import { describeFindings } from '../../../src/custom-resources/kind.ts';
import { configOf, IMAGE } from '../../support/requests.ts';
import { namespaceConfig, stepException, TENANT_MUTATORS, withDefaultsOf } from '../../support/tenancy.ts';

let config;
beforeAll(async () => {
  config = await configOf([{ mutator: 'privileged' }], {
    values: { secret: 'x' },
    tenants: {
      mutators: [
        ...TENANT_MUTATORS.filter((name) => name !== 'pod-security'),
        'require',
        'privileged',
        'node-selector',
        'storage-class',
      ],
      match: { namespaces: ['shop'] },
    },
    exceptions: { namespace: 'patchbay' },
  });
});

const problems = (object) => describeFindings(findingsOf(customKindOf(object), object, config));
const idleness = (object, ...rest) => whyIdle(customKindOf(object), object, ...rest)?.message;
const label = (value, more) => ({ mutator: 'labels', options: { labels: { a: value } }, ...more });
const when = (condition) => label('b', { match: { when: condition } });
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const containers = [{ name: 'agent', image: IMAGE }];

/** Each variable's type holds the next one's four times. */
const explodingTypes = numbered(17, String).reduce(
  (body, n) => `cel.bind(k${n}, [][0], ${body})`,
  numbered(16, (n) => `k${n} == ${`{k${n + 1}: `.repeat(3)}k${n + 1}}}}`).join(' && '),
);

test.each([
  { mutator: 'sidecar', options: { containers, files: { '/etc/a': 'b' }, appendEnv: [{ name: 'A', value: 'b' }] } },
  { mutator: 'tolerations', options: { add: [{ key: 'spot', operator: 'Exists' }] } },
  { mutator: 'images', options: { pullSecrets: ['registry'] } },
  { mutator: 'labels', onError: 'skip', options: { annotations: { when: 'never (' }, overwrite: false } },
  label('${{ request.namespace }}', { mode: 'audit', enforceIn: { when: 'object.metadata.name.matches("^a.*")' } }),
  withDefaultsOf({ spec: { hostPID: true, nodeSelector: { a: 'b' } } }),
  label('b', { match: { objectSelector: { matchLabels: { when: '9am' } }, annotations: { when: '(' } } }),
  when(numbered(50, (n) => `object.spec.containers.exists(c, c.name + "${n}" in ["a", "b"])`).join(' || ')),
  { mutator: 'labels', options: { annotations: { a: `\${{ 1 }}${'\n'.repeat(30_000)}.` } } },
])('step %# is valid', (step) => {
  expect(problems(namespaceConfig('own', [step]))).toBe('');
});

test.each([
  [{ mutator: './own.js' }, /cannot be a module/],
  [{ mutator: 'policy', options: { mutations: [] } }, /cannot be a policy/],
  [{ mutator: 'sidcar' }, /did you mean "sidecar"/],
  [{ mutator: 'pod-security' }, /tenants may not use pod-security/],
  [{ mutator: 'patch', options: { remove: ['/spec/nodeSelector'] } }, /options\.remove: .* only adds/],
  [{ mutator: 'patch', options: { overrides: '${{ {} }}' } }, /options\.overrides: .* only adds/],
  [{ mutator: 'labels', options: { labels: { a: 'b' }, overwrite: '${{ true }}' } }, /overwrite: .* only adds/],
  [{ mutator: 'images', options: { rewrite: [{ from: 'a.example', to: 'b.example' }] } }, /rewrite: .* only adds/],
  [{ mutator: 'labels', options: { labels: { a: 'b' }, apiResources: ['pods', 'secrets'] } }, /only on new pods/],
  [{ mutator: 'labels', options: { labels: { a: 'b' }, operations: ['UPDATE'] } }, /only on new pods/],
  [{ mutator: 'storage-class', options: { default: 'fast' } }, /does not act on new pods/],
  [{ mutator: 'privileged' }, /is a restriction/],
  [{ mutator: 'require', options: { that: '${{ false }}', message: 'no' } }, /is a restriction/],
  [{ mutator: 'sidecar', options: { containers, required: true } }, /is a restriction/],
  [{ mutator: 'images', options: { allowed: ['a.example'] } }, /is a restriction/],
  [{ mutator: 'resources', options: { max: { cpu: 1 } } }, /is a restriction/],
  [{ mutator: 'tolerations', options: { allowed: [{ key: 'spot', operator: 'Exists' }] } }, /is a restriction/],
  [label('b', { onError: 'deny' }), /cannot deny/],
  [withDefaultsOf({ spec: { serviceAccountName: 'root' } }), /defaults\.spec\.serviceAccountName: is not for a tenant/],
  [withDefaultsOf({ spec: { runtimeClassName: 'exempt' } }), /runtimeClassName: is not for a tenant/],
  [withDefaultsOf({ metadata: { finalizers: ['a/b'] } }), /metadata\.finalizers: is not for a tenant/],
  [{ mutator: 'labels', options: { annotations: { 'patchbay.k8s/applied': 'x' } } }, /is not for a tenant/],
  [label('${{ values.secret }}'), /bad expression: .*values/],
  [when('values.secret == "x"'), /bad expression: .*values/],
  [label('${{ request.userInfo.username }}'), /cannot read request\.userInfo/],
  [label('${{ request["user" + "Info"].username }}'), /cannot read request\.userInfo/],
  [label('${{ [request][0].userInfo.username }}'), /cannot read request\.userInfo/],
  [when('request.?userInfo.hasValue()'), /cannot read request\.userInfo/],
  [when('request.exists(key, key == "a")'), /cannot read request\.userInfo/],
  [label('b', { except: { groups: ['admins'] } }), /leave out users and groups/],
  [when('"a".matches("(?=a)")'), /RE2/],
  [when('["(?=a)"].exists(p, "a".matches(p))'), /is computed/],
  [label('${{ "a".find("(a{1,900}){1}bcdefghijklmnopqrstuvwxyz") }}'), /too expensive/],
  [when(numbered(100, () => '"".matches("(a|b*c){999}")').join(' && ')), /too expensive/],
  [when(explodingTypes), /too expensive/],
  [label(`\${{ ${explodingTypes} }}`), /too expensive/],
  [label('b', { except: [{ when: explodingTypes }] }), /too expensive/],
  [when('1 + "a" == 2'), /no matching overload .* in: 1 \+/],
  [when(`${'true && '.repeat(500)}true`), /more than 4000 characters/],
  [when(`${'1 + '.repeat(24)}1 == 0`), /nested more than 24 deep/],
  [label('${{ 1 }}'.repeat(51)), /more than 50 expressions/],
  [{ mutator: 'labels', options: { annotations: { a: 'x'.repeat(70_000) } } }, /larger than 64 KiB/],
  [{ mutator: 'sidecar', options: { env: numbered(101, (n) => ({ name: `V${n}` })) } }, /more than 100 entries/],
  [withDefaultsOf({ spec: numbered(30, () => numbered(90, () => 1)) }), /more than 2000 values/],
  [withDefaultsOf(numbered(50_000, String).reduce((inner) => ({ a: inner }), {})), /nested more than 20 deep/],
])('step %# is refused', (step, expected) => {
  expect(problems(namespaceConfig('own', [step]))).toMatch(expected);
});

test('steps are few, and have names of their own', () => {
  expect(
    problems(
      namespaceConfig(
        'own',
        numbered(11, (n) => label('b', { name: `s${n}` })),
      ),
    ),
  ).toMatch(/more than 10 steps/);
  expect(problems(namespaceConfig('own', [label('a'), label('b')]))).toMatch(
    /steps\[1\]\.name: another step is called/,
  );
});

test.each([undefined, null, 'text', [], { steps: 1 }, { steps: [null, 1, { mutator: 1 }] }])(
  'the spec %j is a finding of either kind',
  (spec) => {
    expect(problems({ ...namespaceConfig('own', []), spec })).toMatch(/^spec/);
    expect(problems({ ...stepException('incident'), spec })).toMatch(/^spec/);
  },
);

test("a tenant's text stays on one line", () => {
  expect(problems(namespaceConfig('own', [{ mutator: 'labels', 'a\n\u001b[2J': 1 }]))).toMatch(
    /^[ -~]*unknown key[ -~]*$/,
  );
});

const exception = { steps: ['priv*'], match: { namespaces: ['shop'] }, until: '2099-03-01T18:00:00+01:00' };

test.each([
  [{}, /^$/],
  [{ until: undefined }, /spec\.until: is missing/],
  [{ until: '2099-03-01T18:00:00' }, /a time with its zone/],
  [{ match: undefined }, /spec\.match: is missing/],
  [{ match: [{ namespaces: ['shop'] }, { users: ['dev'] }] }, /match\[1\]\.namespaces: is missing/],
  [{ match: { namespaces: ['*'] } }, /^$/],
  [{ match: [{ namespaces: ['*'] }, { namespaces: ['shop'], names: ['web'] }] }, /^$/],
  [{ match: { namespaces: ['*'], objectSelector: { matchLabels: { a: 'b' } } } }, /no other clause/],
  [{ match: { namespaces: ['shop', '**'], percent: 0 } }, /no other clause/],
  [{ match: { namespaces: ['shop'], when: '1 +' } }, /spec\.match\.when: bad expression/],
  [{ match: [{ namespaces: ['shop'], when: explodingTypes }] }, /too expensive/],
  [{ steps: [] }, /empty list/],
])('exception %# is judged', (change, expected) => {
  expect(problems(stepException('incident', { ...exception, ...change }))).toMatch(expected);
});

test('a valid object without effect says why', async () => {
  expect(idleness(namespaceConfig('own', [], 'shop'), config)).toBeUndefined();
  expect(idleness(stepException('incident', exception, 'patchbay'), config)).toBeUndefined();
  expect(idleness(namespaceConfig('own', [], 'other'), config)).toMatch(/tenants\.match leaves out/);
  expect(idleness(namespaceConfig('own', [], 'shop'), await configOf([]))).toMatch(/has no tenants/);
  expect(idleness(stepException('own', exception, 'shop'), config)).toMatch(/only .* "patchbay" apply/);
  expect(idleness(stepException('incident', exception, 'patchbay'), config, new Date('2099-03-01T17:00:00Z'))).toMatch(
    /ended/,
  );
  expect(idleness(stepException('incident', { ...exception, steps: ['typo'] }, 'patchbay'), config)).toMatch(
    /no step called typo/,
  );
});

test.each([
  [{ users: ['ci-*'], groups: ['developers', 'system:serviceaccounts:ci'] }, /^$/],
  [{ users: ['*'] }, /^tenants\.users takes in /],
  [{ users: ['system:serviceaccount:*'] }, /^tenants\.users takes in /],
  [{ groups: ['system:authenticated'] }, /^tenants\.groups takes in system:authenticated/],
  [{ match: { when: 'values.open' } }, /^tenants\.match: values\.open is not set/],
])('check on the tenants %j', async (tenants, expected) => {
  const warnings = warningsOfConfig(await configOf([], { tenants: { mutators: ['labels'], ...tenants } }), new Date());
  expect(warnings.map(({ message }) => message).join()).toMatch(expected);
});
