import { admit } from '../../../src/engine/admit.ts';
import { TOKEN_PATH } from '../../../src/kube/token-volume.ts';
import { imported } from '../../support/imports.ts';
import { configMap } from '../../support/objects.ts';
import { definitionOf, gatekeeper } from '../../support/policies.ts';
import { admitKeepingPromises } from '../../support/promises.ts';
import { IMAGE, pod, requestFor } from '../../support/requests.ts';

const assignImage = (parameters) => gatekeeper('AssignImage', 'spec.containers[name:*].image', parameters);
const container = (name, fields = {}) => ({ name, image: IMAGE, ...fields });
const assign = (location, value, pathTests, ...rest) =>
  gatekeeper('Assign', location, { assign: { value }, pathTests }, ...rest);
const mustExist = (subPath) => [{ subPath, condition: 'MustExist' }];
const mustNotExist = (subPath) => [{ subPath, condition: 'MustNotExist' }];

async function mutated(mutators, object) {
  const { failures, config } = await imported(...[mutators].flat());
  expect(failures).toEqual([]);
  const verdict = await admitKeepingPromises(config, requestFor(object));
  expect(verdict.message).toBeUndefined();
  return verdict.object;
}

test('an AssignMetadata for every kind imports only for groups of Kubernetes, whose kinds are all known', async () => {
  const owning = (match) =>
    gatekeeper('AssignMetadata', 'metadata.labels.owner', { assign: { value: 'a' } }, { match });
  const { steps } = await imported(owning({ kinds: [{ apiGroups: ['batch'], kinds: ['*'] }] }));
  expect(steps.flatMap(({ options }) => options.apiResources).sort()).toEqual(['cronjobs.batch', 'jobs.batch']);

  for (const match of [{ scope: 'Namespaced' }, { kinds: [{ apiGroups: ['example.com'] }] }]) {
    const result = await imported(owning(match), definitionOf('Widget', 'widgets', 'example.com'));
    expect(result).toMatchObject({ steps: [], failures: [expect.stringContaining('list them in match.kinds')] });
  }
});

test('Assign sets a value whole, in the list that it names and no other', async () => {
  const own = { resources: { limits: { cpu: '1' } } };
  const { spec } = await mutated(
    assign('spec.containers[name: *].resources.limits', { memory: '1Gi' }),
    pod({ containers: [container('app', own)], initContainers: [container('init', own)] }),
  );
  expect([spec.containers[0].resources, spec.initContainers[0].resources]).toEqual([
    { limits: { memory: '1Gi' } },
    own.resources,
  ]);
});

test('an entry is added or replaced, unless a test says otherwise', async () => {
  const [location, agent] = ['spec.containers[name: "agent"]', container('agent', { args: ['new'] })];
  const withOwn = pod({ containers: [container('agent', { tty: true }), container('app')] });
  expect((await mutated(assign(location, agent), pod())).spec.containers).toEqual([container('app'), agent]);
  expect((await mutated(assign(location, agent), withOwn)).spec.containers).toEqual([agent, container('app')]);
  expect(await mutated(assign(location, agent, mustNotExist(location)), withOwn)).toEqual(withOwn);
  expect(await mutated(assign(`${location}.image`, 'other', mustExist(location)), pod())).toEqual(pod());
});

test('a test of a parent is made for each entry', async () => {
  const parent = 'spec.containers[name:*].securityContext';
  const object = pod({ containers: [container('a', { securityContext: { privileged: false } }), container('b')] });
  const users = async (tests) =>
    (await mutated(assign(`${parent}.runAsUser`, 7, tests), object)).spec.containers.map(
      (one) => one.securityContext?.runAsUser,
    );
  expect([await users(mustExist(parent)), await users(mustNotExist(parent))]).toEqual([
    [7, undefined],
    [undefined, 7],
  ]);
});

test('entries are found by the key that the location names', async () => {
  const tolerations = [
    { key: 'a', operator: 'Exists', effect: 'NoExecute' },
    { key: 'b', operator: 'Exists' },
  ];
  const { spec } = await mutated(assign('spec.tolerations[key: a].tolerationSeconds', 5), pod({ tolerations }));
  expect(spec.tolerations).toEqual([{ ...tolerations[0], tolerationSeconds: 5 }, tolerations[1]]);
  const volumeMounts = [{ name: 'data', mountPath: '/old' }];
  const moved = await mutated(
    assign('spec.containers[name: *].volumeMounts[name: data].mountPath', '/new'),
    pod({ containers: [container('app', { volumeMounts })] }),
  );
  expect(moved.spec.containers[0].volumeMounts).toEqual([{ name: 'data', mountPath: '/new' }]);
});

test.each([
  [{ assignDomain: 'mirror.example' }, ['mirror.example/nginx', 'mirror.example/a/b:1']],
  [{ assignPath: 'x/y' }, ['x/y', 'localhost:5000/x/y:1']],
  [{ assignPath: '', assignTag: ':2' }, ['nginx:2', 'localhost:5000/a/b:2']],
  [{ assignDomain: 'mirror.example', assignTag: ':2' }, ['mirror.example/nginx:2', 'mirror.example/a/b:2']],
])('AssignImage with %j', async (parameters, images) => {
  const containers = [container('a', { image: 'nginx' }), container('b', { image: 'localhost:5000/a/b:1' })];
  const { spec } = await mutated(assignImage(parameters), pod({ containers }));
  expect(spec.containers.map(({ image }) => image)).toEqual(images);
});

test.each([
  [
    'merge',
    [
      ['-a', '-b', '-c'],
      ['-b', '-c'],
    ],
  ],
  ['prune', [['-a'], undefined]],
])('ModifySet can %s', async (operation, args) => {
  const mutator = gatekeeper('ModifySet', 'spec.containers[name:*].args', {
    operation,
    values: { fromList: ['-b', '-c'] },
  });
  const { spec } = await mutated(
    mutator,
    pod({ containers: [container('a', { args: ['-a', '-b'] }), container('b')] }),
  );
  expect(spec.containers.map((one) => one.args)).toEqual(args);
});

test('ModifySet adds a toleration without a key beside those that have one', async () => {
  const [own, any] = [{ key: 'gpu', operator: 'Exists' }, { operator: 'Exists' }];
  const mutator = gatekeeper('ModifySet', 'spec.tolerations', { values: { fromList: [own, any] } });
  expect((await mutated(mutator, pod({ tolerations: [own] }))).spec.tolerations).toEqual([own, any]);
});

test('of groups and kinds, only the pairs that exist count', async () => {
  const match = { kinds: [{ apiGroups: ['', 'apps', 'extensions'], kinds: ['Pod', 'Deployment'] }] };
  const { steps } = await imported(
    gatekeeper('AssignMetadata', 'metadata.labels.a', { assign: { value: 'b' } }, { match }),
  );
  expect(steps).toMatchObject([{ options: { apiResources: ['pods', 'deployments.apps'] } }]);
});

test('AssignMetadata only adds, and can read the metadata', async () => {
  const match = { match: { kinds: [{ apiGroups: ['*'], kinds: ['Pod'] }] } };
  const adding = (key, value) =>
    gatekeeper('AssignMetadata', `metadata.labels."${key}"`, { assign: value }, match, key.slice(-1));
  const { metadata } = await mutated(
    [adding('example.com/a', { value: 'new' }), adding('b', { fromMetadata: { field: 'namespace' } })],
    pod({}, { namespace: 'shop', labels: { 'example.com/a': 'own' } }),
  );
  expect(metadata.labels).toEqual({ 'example.com/a': 'own', b: 'shop' });
});

test.each([
  [{ namespaces: ['sh*'], excludedNamespaces: ['other'] }, true],
  [{ excludedNamespaces: ['*op'] }, false],
  [{ labelSelector: { matchLabels: { tier: 'db' } } }, false],
  [{ name: 'web-*' }, true],
  [{ name: '*-' }, false],
])('the match %j gives %s', async (match, holds) => {
  const object = pod({}, { name: undefined, generateName: 'web-', namespace: 'shop', labels: { tier: 'web' } });
  expect((await mutated(assign('spec.hostname', 'h', undefined, { match }), object)).spec.hostname === 'h').toBe(holds);
});

test("a selector sees only an update's new labels", async () => {
  const spec = {
    applyTo: [{ groups: [''], versions: ['v1'], kinds: ['ConfigMap'] }],
    match: { labelSelector: { matchLabels: { on: 'a' } } },
  };
  const { config } = await imported(assign('data.key', 'set', undefined, spec));
  const version = (on) => configMap('c', { labels: { on } });
  const update = async (from, to) =>
    (await admit(config, requestFor(version(to), { operation: 'UPDATE', oldObject: version(from) }))).object.data?.key;
  expect([await update('a', 'b'), await update('b', 'a')]).toEqual(['value', 'set']);
});

test('mutators run by kind and name, whatever the order of the files', async () => {
  const { spec } = await mutated(
    [assign('spec.hostname', 'later', undefined, {}, 'b'), assign('spec.hostname', 'earlier', undefined, {}, 'a')],
    pod(),
  );
  expect(spec.hostname).toBe('later');
});

test.each([
  [gatekeeper('Assign', 'spec.hostname', { assign: { externalData: { provider: 'p' } } }), /outside provider/],
  [gatekeeper('AssignMetadata', 'metadata.labels.a', { assign: { value: 'b' } }), /every kind/],
  [assignImage({ assignDomain: 'mirror' }), /its assignDomain/],
  [assignImage({ assignDomain: 'mirror.example/proxy' }), /its assignDomain/],
  [assignImage({ assignDomain: 'mirror.example', assignPath: 'app:1' }), /its assignPath/],
  [assignImage({ assignTag: 'latest' }), /its assignTag/],
  [assign('spec.containers[name *].tty', true), /is not a path/],
  [assign('spec.hostname', 'h', mustExist('spec.subdomain')), /not a start of its location/],
  [assign('spec.hostname', 'h', undefined, { match: { source: 'Generated' } }), /a client sends/],
])('%j is left out by name', async (mutator, reason) => {
  const { failures } = await imported(mutator);
  expect(failures).toEqual([expect.stringMatching(/^Left out: Assign\w* mutator \(/)]);
  expect(failures[0]).toMatch(reason);
});

const forPods = (fields) => ({ applyTo: [{ groups: [''], versions: ['v1'], kinds: ['Pod'], ...fields }] });
const merge = (location, fromList, ...rest) => gatekeeper('ModifySet', location, { values: { fromList } }, ...rest);

test.each([
  [assign('spec.hostname', 'h', undefined, forPods({ versions: ['*'] })), /a \* in applyTo/],
  [assign('spec.hostname', 'h', undefined, forPods({ groups: ['*'] })), /a \* in applyTo/],
  [assign('spec.hostname', 'h', undefined, forPods({ kinds: ['*'] })), /a \* in applyTo/],
  [assign('spec.hostname', 'h', undefined, forPods({ versions: [] })), /needs groups, versions and kinds/],
  [assign('spec.hostname', 'h', undefined, forPods({ versions: ['v2'] })), /matches no request/],
  [assign('spec.hostname', 'h', undefined, {}, 'n'.repeat(64)), /over 63 characters/],
  [assign('spec.containers[name: *].volumeMounts[mountPath: "/a"].mountPath', '/b'), /change the key/],
  [assign('spec.containers[name: *].ports[containerPort: 90]', { containerPort: 90 }), /key is a number/],
  [assign('spec.volumes[name: a]', { emptyDir: {} }), /lacks the key/],
  [gatekeeper('AssignMetadata', 'metadata.finalizers', { assign: { value: 'a' } }), /neither a label nor/],
  [gatekeeper('AssignMetadata', 'metadata.labels.a', { assign: { value: 1 } }), /not a string/],
  [assignImage({ assignDomain: 'mirror:5000' }), /its assignDomain/],
  [assignImage({ assignPath: 'Team/App' }), /its assignPath/],
  [{ ...assign('spec.hostname', 'h'), status: { byPod: [{ errors: [{ message: 'why' }] }] } }, /the error "why"/],
])('%j, which Gatekeeper never runs, has no step', async (mutator, reason) => {
  const { steps, failures } = await imported(mutator);
  expect([steps, failures]).toEqual([[], [expect.stringMatching(reason)]]);
});

test.each([
  [merge('spec.tolerations', [{ key: 'a' }], {}, 'other'), true],
  [assign('spec.tolerations[effect: *].value', 'v', undefined, { match: { name: 'none' } }, 'other'), true],
  [gatekeeper('Assign', 'spec.tolerations.a', { assign: { externalData: { provider: 'p' } } }, {}, 'other'), true],
  [assign('spec.tolerations[key: b].value', 'v', undefined, {}, 'other'), false],
  [assign('spec.tolerations', [], undefined, {}, 'other'), false],
  [merge('spec.tolerations', [{ key: 'a' }], forPods({ versions: ['v2'] }), 'other'), false],
  [assign('spec.tolerations[effect: *].effect', 'NoExecute', undefined, {}, 'other'), false],
])('beside %j, a mutator is suspended: %s', async (other, isSuspended) => {
  const { steps } = await imported(assign('spec.tolerations[key: a].operator', 'Exists'), other);
  expect(steps.some(({ name }) => name === 'mutator')).toBe(!isSuspended);
});

test('ModifySet adds an entry whose key is there with other content, in plain YAML', async () => {
  const [own, added] = ['old', 'new'].map((name) => ({ ip: '10.0.0.1', hostnames: [name] }));
  const mutator = merge('spec.hostAliases', [added]);
  expect((await mutated(mutator, pod({ hostAliases: [own] }))).spec.hostAliases).toEqual([own, added]);
  expect((await imported(mutator)).steps[0].options).toEqual({
    listKeys: { '/spec/hostAliases': [] },
    overrides: { spec: { hostAliases: [added] } },
  });
});

test("an added container is left as it is written, and a default variable hides envFrom's", async () => {
  const [agent, variable] = ['spec.containers[name: agent]', 'spec.containers[name: app].env[name: A]'];
  const app = container('app', { resources: { requests: { cpu: '1' } }, envFrom: [{ configMapRef: { name: 'a' } }] });
  const env = [{ name: 'A', value: 'a' }];
  const { spec } = await mutated(
    [assign(agent, container('agent')), assign(variable, env[0], mustNotExist(variable), {}, 'other')],
    pod({ containers: [app] }),
  );
  expect(spec.containers).toEqual([{ ...app, env }, container('agent')]);
});

test.each([
  ['spec.automountServiceAccountToken', false],
  ['spec.serviceAccountName', 'other'],
  ['spec.runtimeClassName', 'other'],
])('a new %s changes nothing else', async (location, value) => {
  const { config } = await imported(assign(location, value));
  const volumeMounts = [{ name: 'kube-api-access-abcde', mountPath: TOKEN_PATH, readOnly: true }];
  const object = pod({
    serviceAccountName: 'default',
    runtimeClassName: 'old',
    imagePullSecrets: [{ name: 'defaults' }],
    nodeSelector: { runtime: 'old' },
    volumes: [{ name: volumeMounts[0].name, projected: { sources: [{ serviceAccountToken: { path: 'token' } }] } }],
    containers: [container('app', { volumeMounts })],
  });
  const { object: result, warnings } = await admit(config, requestFor(object));
  expect([result.spec, warnings]).toEqual([{ ...object.spec, [location.slice(5)]: value }, []]);
});
