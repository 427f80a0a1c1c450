// Tenants' steps in the engine. test/e2e/tenant-power.test.ts holds them against a real API server.
import jsonPatch from 'fast-json-patch';
import { onlyAdditions } from '../../../src/custom-resources/namespace-config/additions.ts';
import { admit } from '../../../src/engine/admit.ts';
import { decide } from '../../../src/engine/verdict.ts';
import { withDefaults } from '../../../src/kube/model/stored-form.ts';
import { loggedSteps } from '../../../src/server/handlers/admission.ts';
import { admitCreation } from '../../../src/simulate/creation.ts';
import { ObjectReader } from '../../../src/simulate/object-reader.ts';
import { callOf, clusterOf, verdictOf } from '../../support/calls.ts';
import { configOf, IMAGE, nodeAffinity, pod, requestFor } from '../../support/requests.ts';
import {
  EXHAUSTS_BUDGET,
  FAILS,
  namespaceConfig,
  NEVER_SETTLES,
  TENANT_MUTATORS,
  withDefaultsOf,
} from '../../support/tenancy.ts';

const APPLIED = 'patchbay.k8s/applied';
const ACCOUNT = { username: 'system:serviceaccount:shop:ci' };
const container = (name, more) => ({ name, image: IMAGE, ...more });
const sidecar = (options, more) => ({ mutator: 'sidecar', options, ...more });
const labelled = (labels, more) => ({ mutator: 'labels', options: { labels }, ...more });
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A pod as a webhook gets it, of which the client sent the container `app` and its variable `OWN`. */
function live(spec, metadata) {
  const app = { 'k:{"name":"app"}': { '.': {}, 'f:env': { 'k:{"name":"OWN"}': { '.': {} } } } };
  const managedFields = [{ manager: 'client', fieldsV1: { 'f:spec': { 'f:containers': app } } }];
  return withDefaults(pod(spec, { managedFields, ...metadata }));
}

const tenantsOf = (more) => ({ mutators: TENANT_MUTATORS, ...more });

async function send(
  steps,
  { object = live(), platform = [], tenants, settings, objects, namespace, request, phase = 'mutate' } = {},
) {
  const config = await configOf(platform, { tenants: tenantsOf(tenants), ...settings });
  const held = new ObjectReader(objects ?? [namespaceConfig('own', steps, 'shop')]);
  const reader = { get: ({ name }) => namespace?.(name), list: (read) => held.list(read) };
  const verdict = await admit(config, requestFor(object, { userInfo: ACCOUNT, ...request }), { reader, phase });
  expect(jsonPatch.applyPatch(structuredClone(object), verdict.patch).newDocument).toEqual(verdict.object);
  return {
    ...verdict,
    spec: verdict.object.spec,
    metadata: verdict.object.metadata,
    said: verdict.warnings.join('\n'),
  };
}

test("objects run in the order of their names, and then the platform's steps", async () => {
  const objects = [
    namespaceConfig('b', [labelled({ first: 'b', second: 'b' })], 'shop'),
    namespaceConfig('a', [labelled({ first: 'a' })], 'shop'),
    namespaceConfig('a', [labelled({ stranger: 'x' })], 'other'),
  ];
  const { metadata, warnings } = await send([], { objects, platform: [labelled({ second: 'platform', third: 'x' })] });
  expect(metadata.labels).toEqual({ first: 'a', second: 'b', third: 'x' });
  expect(metadata.annotations[APPLIED]).toBe('a/labels,b/labels,labels');
  expect(warnings).toEqual([]);
});

test("the platform's restrictions judge the result", async () => {
  const steps = [sidecar({ containers: [container('agent', { securityContext: { privileged: true } })] })];
  const platform = [{ mutator: 'privileged', options: { onViolation: 'deny' } }];
  expect((await send(steps, { platform, phase: 'both' })).message).toMatch(/^step privileged: .*"agent"/);
});

test.each([
  [ACCOUNT, true],
  [{ username: 'system:serviceaccount:kube-system:job-controller' }, true],
  [{ username: 'system:kube-controller-manager' }, true],
  [{ username: 'ci-1' }, true],
  [{ username: 'ann', groups: ['developers'] }, true],
  [{ username: 'system:serviceaccount:shop-2:ci' }, false],
  [{ username: 'system:serviceaccount:kube-system:default' }, false],
  [{ username: 'admin', groups: ['system:masters', 'system:serviceaccounts:shop'] }, false],
  [{}, false],
])('the requester %j gets the steps: %s', async (userInfo, getsThem) => {
  const tenants = { users: ['ci-*'], groups: ['dev*'] };
  const { patch, said } = await send([labelled({ a: 'b' })], { tenants, request: { userInfo } });
  expect(patch.length > 0).toBe(getsThem);
  expect(said).toMatch(getsThem ? /^$/ : /own steps did not run: .* tenants\.users/);
});

test.each([
  ['no managedFields', { object: pod() }, /no managedFields/],
  ['managedFields of its own', { object: live({}, { managedFields: [{}, {}] }) }, /of its own/],
  ['a namespace that tenants.match leaves out', { tenants: { match: { namespaces: ['team-*'] } } }, /^$/],
  ['a tenants.match that fails', { tenants: { match: { when: 'object.a == 1' } } }, /tenants\.match failed/],
  [
    'a mutator that is no longer listed',
    { tenants: { mutators: ['patch'] } },
    /"own" is ignored: .*may not use labels/,
  ],
  ['an update', { request: { operation: 'UPDATE', oldObject: live() } }, /^$/],
  ['/validate', { phase: 'validate' }, /^$/],
  ['an audited namespace', { phase: 'audit' }, /^patchbay audit: own\/labels: would add/],
])('no step runs with %s', async (_, given, expected) => {
  const { allowed, metadata, said } = await send([labelled({ a: 'b' })], given);
  expect([allowed, metadata.labels]).toEqual([true, undefined]);
  expect(said).toMatch(expected);
});

test('a bad object, and those past the limit, are ignored with a warning', async () => {
  const objects = numbered(12, (n) =>
    namespaceConfig(`c${n + 10}`, [n ? labelled({ [`l${n}`]: 'x' }) : { mutator: 1 }], 'shop'),
  );
  const { metadata, warnings } = await send([], { objects });
  expect(Object.keys(metadata.labels)).toEqual(numbered(9, (n) => `l${n + 1}`));
  expect(warnings).toEqual([
    expect.stringMatching(/"c10" is ignored: spec\.steps/),
    expect.stringMatching(/"c20" .* first 10/),
  ]);
});

test('a manifest needs no managedFields, and a user only if one is given', async () => {
  const config = await configOf([], { tenants: tenantsOf() });
  const given = { namespace: 'shop', cluster: clusterOf([namespaceConfig('own', [labelled({ a: 'b' })], 'shop')]) };
  const labelsFor = async (user) =>
    (await admitCreation(config, pod(), { ...given, user }))[0].verdict.object.metadata.labels;
  expect([await labelsFor(undefined), await labelsFor({ name: 'ann' })]).toEqual([{ a: 'b' }, undefined]);
});

describe('beside what admission has added', () => {
  const term = (key) => ({ matchExpressions: [{ key, operator: 'Exists' }] });
  const object = live({
    initContainers: [container('firewall')],
    containers: [
      container('app', {
        env: [
          { name: 'OWN', value: 'a' },
          { name: 'PROXY', value: 'p' },
        ],
      }),
      container('mesh'),
    ],
    volumes: [{ name: 'certs', secret: { secretName: 'mesh' } }],
    tolerations: [
      { key: 'node.kubernetes.io/not-ready', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 },
    ],
    ...nodeAffinity(term('fence')),
  });

  test("a step enters the client's containers and the tenant's, and leaves the others as they are", async () => {
    const appendEnv = [
      { name: 'OWN', value: 'b' },
      { name: 'PROXY', value: 'b' },
    ];
    const volumes = [{ name: 'certs', secret: { optional: true } }];
    const steps = [
      sidecar({ containers: [container('agent')], appendEnv }),
      withDefaultsOf({ spec: { containers: [{ name: '*', command: ['sh'] }], volumes } }),
    ];
    const { spec, said } = await send(steps, { object });
    expect(said).toBe('');
    expect(spec.containers[0]).toMatchObject({ command: ['sh'], env: [{ value: 'a b' }, { value: 'p' }] });
    expect(spec.initContainers).toEqual([
      object.spec.initContainers[0],
      container('agent', { restartPolicy: 'Always', command: ['sh'] }),
    ]);
    expect([spec.containers[1], spec.volumes]).toEqual([object.spec.containers[1], object.spec.volumes]);
  });

  test("a step adds its volume to the pod's list of those that are safe to evict, and can only lengthen that", async () => {
    const key = 'cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes';
    const listing = { object: live({}, { annotations: { [key]: 'cache' } }) };
    const { metadata, said } = await send([sidecar({ volumes: [{ name: 'logs', emptyDir: {} }] })], listing);
    expect([metadata.annotations[key], said]).toEqual(['cache,logs', '']);
    const renamed = { ...listing.object, metadata: { ...listing.object.metadata, annotations: { [key]: 'cache2' } } };
    expect(() => onlyAdditions(listing.object, renamed, new Set())).toThrow(/only adds/);
  });

  const computed = (value) => withDefaultsOf(`\${{ ${JSON.stringify(value)} }}`);
  test.each([
    [sidecar({ containers: [container('agent')], position: 'first' }), /would run before "firewall"/],
    [sidecar({ containers: [container('vault')] }), /"vault", which is kept for the platform/],
    [sidecar({ volumes: [{ name: 'kube-api-access-x', emptyDir: {} }] }), /kept for the platform/],
    [{ mutator: 'tolerations', options: { notReadySeconds: 9 } }, /spec\.tolerations would change/],
    [computed({ spec: { serviceAccountName: 'root' } }), /serviceAccountName is not for a tenant/],
    [computed({ spec: { nodeName: 'control' } }), /nodeName is not for a tenant/],
    [computed({ metadata: { finalizers: ['a/b'] } }), /finalizers is not for a tenant/],
    [computed({ spec: { unchecked: { hostPID: 'yes' } } }), /hostPID is not of the type boolean/],
    [computed({ spec: { unchecked: { HostPID: true } } }), /HostPID is not a field/],
  ])('the edit of step %# is refused', async (step, expected) => {
    const platform = [sidecar({ containers: [container('vault')] }, { match: { annotations: { vault: 'yes' } } })];
    const { allowed, patch, said } = await send([step], { object, platform });
    expect(said).toMatch(expected);
    expect([allowed, patch]).toEqual([true, [{ op: 'add', path: '/metadata/annotations', value: { [APPLIED]: '' } }]]);
  });

  test("the platform's steps for other namespaces keep no name from a tenant, and cost it nothing", async () => {
    const image = '${{ object.spec.containers[0].image }}';
    const env = numbered(100, (n) => ({ name: `V${n}`, value: 'x' }));
    const platform = [
      ...numbered(100, (n) =>
        sidecar({ containers: [{ name: 'agent', image, env }] }, { name: `s${n}`, match: { namespaces: ['other'] } }),
      ),
      withDefaultsOf({ spec: { containers: [{ name: '*', workingDir: '/app' }] } }),
    ];
    platform[100].options.containerTypes = ['app'];
    const steps = [
      sidecar({ containers: [container('agent')], native: false }),
      ...numbered(9, (n) => labelled({ [`l${n}`]: 'x' }, { name: `l${n}` })),
    ];
    const { spec, said } = await send(steps, { platform });
    expect([said, spec.containers[1]]).toEqual(['', container('agent', { workingDir: '/app' })]);
  });

  test('a required node affinity gets no alternative', async () => {
    const { spec } = await send([withDefaultsOf({ spec: nodeAffinity(term('anywhere')) })], { object });
    expect(spec.affinity).toEqual(object.spec.affinity);
  });
});

describe("the platform's steps get the result as if the client had sent it", () => {
  const added = [sidecar({ containers: [container('agent', { resources: { limits: { cpu: '2' } } })], native: false })];

  test("a tenant's container does not pass for an injected one", async () => {
    const overrides = { spec: { containers: [{ name: '*', workingDir: '/app' }] } };
    const { spec } = await send(added, {
      platform: [{ mutator: 'patch', options: { containerTypes: ['app'], overrides } }],
    });
    expect(spec.containers[1]).toEqual(container('agent', { resources: { limits: { cpu: '2' } }, workingDir: '/app' }));
  });

  test('it has its defaults', async () => {
    const match = { when: 'object.spec.containers.all(c, c.imagePullPolicy != "Never")' };
    const { metadata } = await send(added, { platform: [labelled({ pulls: 'yes' }, { match, onError: 'skip' })] });
    expect(metadata.labels).toEqual({ pulls: 'yes' });
  });

  test('a default stays if the platform changes what it came from', async () => {
    const overrides = { spec: { containers: [{ name: 'agent', resources: { limits: { cpu: '3' } } }] } };
    const { spec } = await send(added, { platform: [{ mutator: 'patch', options: { overrides } }] });
    expect(spec.containers[1].resources).toEqual({ limits: { cpu: '3' }, requests: { cpu: '2' } });
  });
});

test.each([true, false])('no step runs in a second call, with annotate: %s', async (annotate) => {
  const steps = [
    withDefaultsOf({ spec: { shareProcessNamespace: true } }, { match: { when: 'size(object.spec.containers) > 1' } }),
  ];
  const first = await send(steps, { settings: { annotate } });
  const object = {
    ...first.object,
    spec: { ...first.spec, containers: [...first.spec.containers, container('later')] },
  };
  expect(await send(steps, { object, settings: { annotate } })).toMatchObject({ patch: [], warnings: [] });
});

test('nor does one run there on a pod that tenants.match left out in the first', async () => {
  const tenants = { match: { objectSelector: { matchLabels: { meshed: 'yes' } } } };
  const first = await send([labelled({ a: 'b' })], { tenants });
  const object = { ...first.object, metadata: { ...first.metadata, labels: { meshed: 'yes' } } };
  expect(await send([labelled({ a: 'b' })], { object, tenants })).toMatchObject({ patch: [], warnings: [] });
});

test.each([
  ['there was no NamespaceConfig yet', { objects: [] }],
  ['the annotations were full', { object: live({}, { annotations: { status: 'x'.repeat(256 * 1024 - 10) } }) }],
  ['the namespace could not be read', { namespace: () => Promise.reject(new Error('away')) }],
])('nor if in the first %s', async (_, given) => {
  const tenants = { match: { namespaceSelector: { matchExpressions: [{ key: 'off', operator: 'DoesNotExist' }] } } };
  const steps = [labelled({ a: 'b' }, { match: { annotations: { status: 'injected' } } })];
  const first = await send(steps, { tenants, ...given });
  const annotations = { ...first.metadata.annotations, status: 'injected' };
  const object = { ...first.object, metadata: { ...first.metadata, annotations } };
  expect(await send(steps, { tenants, object })).toMatchObject({ patch: [], warnings: [] });
});

test.each([
  ['a stranger', { request: { userInfo: { username: 'ann' } } }],
  ['a namespace that tenants.match leaves out', { tenants: { match: { namespaces: ['team-*'] } } }],
])('without a NamespaceConfig, %s gets neither a mark nor a warning', async (_, given) => {
  expect(await send([], { objects: [], ...given })).toMatchObject({ patch: [], warnings: [] });
});

test("a later call keeps the tenants' names in the record", async () => {
  const { object } = await send([labelled({ a: 'b' })]);
  const { metadata } = await send([labelled({ a: 'b' })], { object, platform: [labelled({ c: 'd' })] });
  expect(metadata.annotations[APPLIED]).toBe('own/labels,labels');
});

describe('a step that goes wrong', () => {
  const copies = {
    mutator: 'sidecar',
    name: 'copies',
    options: { env: numbered(9, (n) => ({ name: `V${n}`, value: '${{ object.metadata.annotations.text }}' })) },
  };
  const secret = { name: 'secret', secret: { secretName: 'a' } };
  const object = live({}, { annotations: { text: 'x'.repeat(40_000), 'kubernetes.io/config.mirror': 'a' } });

  test.each([
    [FAILS, /own\/broken: failed and was skipped: the expression/],
    [NEVER_SETTLES, /own\/restless: failed and was skipped: it never settles/],
    [EXHAUSTS_BUDGET, /own\/greedy: failed and was skipped: .* budget of 1 million/],
    [{ ...EXHAUSTS_BUDGET, mode: 'audit' }, /own\/greedy: failed and was skipped: .* budget of 1 million/],
    [copies, /own\/copies: failed and was skipped: .* more than 256 KiB/],
    [sidecar({ volumes: [secret] }), /own\/sidecar: failed and was skipped: .* cannot deny/],
  ])('leaves no edit, and the others theirs: step %#', async (step, expected) => {
    const steps = [labelled({ before: 'x' }, { name: 'before' }), step, labelled({ after: 'x' }, { name: 'after' })];
    const platform = [labelled({ platform: 'x' }, { onError: 'skip' })];
    const { allowed, spec, metadata, said } = await send(steps, { object, platform });
    expect(said).toMatch(expected);
    expect([allowed, spec, metadata.labels]).toEqual([true, object.spec, { before: 'x', after: 'x', platform: 'x' }]);
  });

  test.each([FAILS, NEVER_SETTLES, EXHAUSTS_BUDGET])(
    '$name, a hundred times over, waits for its turn at most once',
    async (step) => {
      const objects = numbered(10, (n) =>
        namespaceConfig(
          `c${n}`,
          numbered(10, (m) => ({ ...step, name: `s${m}` })),
          'shop',
        ),
      );
      const config = await configOf([labelled({ platform: 'x' }, { onError: 'skip' })], { tenants: tenantsOf() });
      let turns = 0;
      const request = requestFor(live(), { userInfo: ACCOUNT });
      const call = callOf(config, request, { reader: new ObjectReader(objects), onHeavyTurn: () => turns++ });
      const verdict = await call.compute((environment) => decide(config, request, 'mutate', environment));
      expect(verdict.steps.map(({ outcome }) => outcome)).toEqual(['changed', ...numbered(100, () => 'failed')]);
      expect([verdict.object.spec, verdict.object.metadata.labels]).toEqual([live().spec, { platform: 'x' }]);
      expect(turns).toBeLessThanOrEqual(1);
    },
  );
});

test("a tenant's failures do not make a long log line", async () => {
  const step = (name) => labelled({ a: `\${{ object.${'x'.repeat(380)} }}` }, { name });
  const objects = numbered(10, (n) => namespaceConfig(`c${n}`, numbered(10, String).map(step), 'shop'));
  const config = await configOf([], { tenants: tenantsOf() });
  const request = requestFor(live(), { userInfo: ACCOUNT });
  const line = JSON.stringify(loggedSteps(verdictOf(config, request, 'mutate', objects).steps, false));
  expect(line).toContain('"name":"c0/0","outcome":"failed"');
  expect(line.length).toBeLessThan(4096);
});

test("a variable is the client's also where managedFields escapes its name", async () => {
  const app = { 'k:{"name":"app"}': { '.': {}, 'f:env': { 'k:{"name":"A\\u0026B"}': { '.': {} } } } };
  const managedFields = [{ manager: 'client', fieldsV1: { 'f:spec': { 'f:containers': app } } }];
  const object = live({ containers: [container('app', { env: [{ name: 'A&B', value: 'own' }] })] }, { managedFields });
  const { spec } = await send([sidecar({ appendEnv: [{ name: 'A&B', value: 'more' }] })], { object });
  expect(spec.containers[0].env).toEqual([{ name: 'A&B', value: 'own more' }]);
});
