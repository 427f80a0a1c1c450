// What Kyverno's rules read from the cluster, and what they generate in it.
import { MAX_READS } from '../../../src/config/reads.ts';
import { imported, previewed } from '../../support/imports.ts';
import { container, label, when, whole } from '../../support/kyverno.ts';
import { configMap } from '../../support/objects.ts';
import { clusterPolicy, kinds, looping, merging } from '../../support/policies.ts';
import { pod } from '../../support/requests.ts';

const object = (apiVersion, kind, metadata, fields) => ({ apiVersion, kind, metadata, ...fields });
const settings = (data, namespace = 'platform') => ({ ...configMap('settings', { namespace }), data });
const SETTINGS = { configMap: { name: 'settings', namespace: 'platform' } };
const reading = (entry, value, rule) =>
  clusterPolicy(
    merging({ metadata: { annotations: { result: value } } }, { context: [{ name: 'it', ...entry }], ...rule }),
  );
const calling = (urlPath, jmesPath, fields) => reading({ apiCall: { urlPath, jmesPath, ...fields } }, '{{it}}');

/** What a pod of the namespace `shop` gets beside these objects, or the message of its denial. */
async function resultBeside(config, ...objects) {
  const [output] = await previewed(config, [
    pod({ serviceAccountName: 'web' }, { namespace: 'shop', labels: { app: 'web' } }),
    ...objects,
  ]);
  return typeof output === 'string' ? output : output.metadata.annotations?.result;
}

describe('a ConfigMap', () => {
  test('stays live, whether it is among the inputs or not', async () => {
    const policy = reading(SETTINGS, `{{ it.data."{{request.namespace}}" || 'none' }}`);
    for (const others of [[], [settings({ shop: 'old' })]]) {
      const { config, reads, leftOut } = await imported(policy, ...others);
      expect([reads, leftOut]).toEqual([{ settings: { apiResource: 'configmaps', ...SETTINGS.configMap } }, []]);
      expect(await resultBeside(config, settings({ shop: 'new' }))).toBe('new');
      expect(await resultBeside(config, settings({}))).toBe('none');
      expect(await resultBeside(config)).toMatch(/failed/);
    }
  });

  test("may be the request's namespace's, and have a computed name", async () => {
    const config = await whole(
      reading({ configMap: { name: "{{ 'settings' }}", namespace: '{{request.namespace}}' } }, '{{it.data.a}}'),
    );
    expect(await resultBeside(config, settings({ a: 'far' }), settings({ a: 'own' }, 'shop'))).toBe('own');
    const named = await whole(
      reading({ configMap: { name: '{{request.namespace}}-x', namespace: 'platform' } }, '{{it.data.a}}'),
    );
    const own = { ...configMap('shop-x', { namespace: 'platform' }), data: { a: 'own' } };
    expect(await resultBeside(named, settings({ a: 'far' }), own)).toBe('own');
  });

  test.each([
    ['s3://{{it.data.a}}', 's3://logs-shop'],
    ['{{it.data.b}}!', 'in logs-shop!'],
    ['{{it.data.a}}', 'logs-{{request.namespace}}'],
    ['s3://{{- it.data.a}}', 's3://logs-{{request.namespace}}'],
  ])('has its own variables filled in where it is part of a text: %s', async (value, result) => {
    const source = settings({ a: 'logs-{{request.namespace}}', b: 'in {{ it.data.a }}' });
    expect(await resultBeside(await whole(reading(SETTINGS, value), source), source)).toBe(result);
  });

  test.each([
    [SETTINGS, 'platform/settings'],
    [{ configMap: { name: '{{request.namespace}}-x', namespace: 'platform' } }, 'platform/*-x'],
  ])('that is part of a text must be among the inputs: %j', async (entry, name) => {
    const other = configMap('other', { namespace: 'platform' });
    const { failures } = await imported(reading(entry, 's3://{{it.data.a}}'), other);
    expect(failures).toEqual([expect.stringContaining(`ConfigMap ${name}; add that to the input`)]);
    expect(await resultBeside(await whole(reading(SETTINGS, 's3://{{- it.data.a}}')), settings({ a: 'b' }))).toBe(
      's3://b',
    );
  });

  test.each([
    ['/spec/tolerations', 1],
    ['/spec/tolerations/-', 1],
    ['/spec/hostPID', 1],
    ['/spec/hostname', 0],
  ])('without quotes in a JSON patch is YAML, and so left out unless %s takes a text', async (path, leftOut) => {
    const mutate = { patchesJson6902: `- op: add\n  path: ${path}\n  value: {{it.data.a}}` };
    const { failures } = await imported(
      clusterPolicy({ mutate, context: [{ name: 'it', ...SETTINGS }] }),
      settings({}),
    );
    expect(failures).toEqual(Array(leftOut).fill(expect.stringContaining('as YAML')));
  });

  test.each([
    ['["tools", "shop"]', 'x'],
    ['sh*', 'x'],
    ['["tools"]', undefined],
  ])('may hold a list or a wildcard: %s', async (a, result) => {
    const config = await whole(reading(SETTINGS, 'x', when('{{request.namespace}}', 'AnyIn', '{{it.data.a}}')));
    expect(await resultBeside(config, settings({ a }))).toBe(result);
  });
});

test("a ConfigMap's registry goes in front of an image once", async () => {
  const loop = {
    list: 'request.object.spec.containers[]',
    ...when('{{element.image}}', 'NotEquals', '{{it.data.registry}}/*'),
    patchStrategicMerge: {
      spec: { containers: [{ name: '{{element.name}}', image: '{{it.data.registry}}/{{element.image}}' }] },
    },
  };
  const config = await whole(clusterPolicy(looping(loop, { context: [{ name: 'it', ...SETTINGS }] })), settings({}));
  const containers = [container('a', { image: 'a' }), container('b', { image: 'm.io/b' })];
  const [{ spec }] = await previewed(config, [pod({ containers }), settings({ registry: 'm.io' })]);
  expect(spec.containers.map(({ image }) => image)).toEqual(['m.io/a', 'm.io/b']);
});

describe('an API call', () => {
  const service = (name, app) => object('v1', 'Service', { name, namespace: 'shop', labels: { app } });
  const CLUSTER = [
    object('v1', 'Namespace', { name: 'shop', labels: { team: 'retail' } }),
    object('v1', 'ServiceAccount', { name: 'web', namespace: 'shop', annotations: { role: 'reader' } }),
    object('example.com/v1', 'Site', { name: 'cluster' }, { spec: { domain: 'example.com' } }),
    service('db', 'db'),
    service('front', 'web'),
  ];
  const OWN = '/api/v1/namespaces/{{request.namespace}}';

  test.each([
    [calling(OWN, 'metadata.labels.team'), 'retail', 0],
    [
      calling(`${OWN}/serviceaccounts/{{request.object.spec.serviceAccountName}}`, 'metadata.annotations.role'),
      'reader',
      0,
    ],
    [calling('/apis/example.com/v1/sites/cluster', 'spec.domain'), 'example.com', 1],
    [calling(`${OWN}/services`, "join(',', items[].metadata.name)"), 'db,front', 1],
    [calling(`${OWN}/services?labelSelector=app%3Ddb`, 'items[0].metadata.name'), 'db', 1],
    [
      calling(`${OWN}/services?labelSelector=app={{request.object.metadata.labels.app}}`, 'items[0].metadata.name'),
      'front',
      1,
    ],
    [calling(`${OWN}/services/{{request.object.metadata.name}}`, 'metadata.name', { default: 'none' }), 'none', 1],
    [calling(`${OWN}/services/db`, 'metadata.name', { default: 'none' }), 'db', 1],
  ])('becomes a read or a variable: %j', async (policy, result, count) => {
    const { config, failures, reads } = await imported(policy);
    expect([failures, Object.keys(reads).length]).toEqual([[], count]);
    expect(await resultBeside(config, ...CLUSTER)).toBe(result);
  });

  test('may be that of a GlobalContextEntry', async () => {
    const entry = (name, spec) => object('kyverno.io/v2alpha1', 'GlobalContextEntry', { name }, { spec });
    const entries = [
      entry('site', { apiCall: { urlPath: '/apis/example.com/v1/sites/cluster', refreshInterval: '1m' } }),
      entry('services', {
        kubernetesResource: { version: 'v1', resource: 'services', namespace: 'shop' },
        projections: [{ name: 'names', jmesPath: '[].metadata.name' }],
      }),
    ];
    const resultOf = async (name, jmesPath) =>
      resultBeside(await whole(reading({ globalReference: { name, jmesPath } }, '{{it}}'), ...entries), ...CLUSTER);
    expect([await resultOf('site', 'spec.domain'), await resultOf('services.names', "join(',', @)")]).toEqual([
      'example.com',
      'db,front',
    ]);
  });

  test.each([
    [calling(`${OWN}/secrets/a`, 'data.a'), /Secrets/],
    [calling('/api/v1/services', 'length(items)'), /of all namespaces/],
    [calling('/apis/example.com/v1/sites', 'length(items)'), /add the CRD/],
    [calling('/api/v1/namespaces/x-{{request.namespace}}/services/a', 'kind'), /computes the namespace/],
    [calling(`${OWN}/pods?fieldSelector=a=b`, 'kind'), /"fieldSelector"/],
    [calling('/version', 'major'), /no object and no list/],
    [reading({ apiCall: { service: { url: 'http://example.com' } } }, '{{it}}'), /calls a service/],
    [reading({ globalReference: { name: 'gone' } }, '{{it}}'), /GlobalContextEntry "gone"/],
    [reading({ imageRegistry: { reference: 'a' } }, '{{it.resolvedImage}}'), /image registry/],
    [
      { ...reading(SETTINGS, '{{it.data.a}}'), kind: 'Policy', metadata: { name: 'p', namespace: 'shop' } },
      /outside its own namespace/,
    ],
  ])('is left out, and leaves no read: %j', async (policy, reason) => {
    const { failures, reads } = await imported(policy);
    expect([failures, reads]).toEqual([[expect.stringMatching(reason)], {}]);
  });
});

test('rules past the limit on reads are left out, and the config loads', async () => {
  const policies = Array.from({ length: MAX_READS + 1 }, (_, index) =>
    reading({ configMap: { name: `c${index}` } }, '{{it.data.a}}'),
  );
  const { failures, steps } = await imported(...policies);
  expect([failures.length, steps.length]).toEqual([1, MAX_READS]);
});

test('imageRegistry needs no registry for the parts of the reference', async () => {
  const rule = looping({
    list: 'request.object.spec.containers[]',
    context: [{ name: 'it', imageRegistry: { reference: '{{element.image}}' } }],
    ...when('{{it.registry}}', 'Equals', 'index.docker.io'),
    patchStrategicMerge: {
      spec: { containers: [{ name: '{{element.name}}', image: 'm.io/hub/{{it.repository}}:{{it.identifier}}' }] },
    },
  });
  const containers = ['nginx', 'docker.io/a/b:1', 'quay.io/c'].map((image, index) => container(`c${index}`, { image }));
  const [{ spec }] = await previewed(await whole(clusterPolicy(rule)), [pod({ containers })]);
  expect(spec.containers.map(({ image }) => image)).toEqual([
    'm.io/hub/library/nginx:latest',
    'm.io/hub/a/b:1',
    'quay.io/c',
  ]);
});

describe('generate', () => {
  const NAME = '{{request.object.metadata.name}}';
  const QUOTA = { apiVersion: 'v1', kind: 'ResourceQuota', name: 'default', namespace: NAME, synchronize: true };
  const data = { spec: { hard: { pods: '10' } } };
  const generating = (generate, rule, spec) =>
    clusterPolicy({ ...kinds('Namespace'), generate: { ...QUOTA, data, ...generate }, ...rule }, spec);
  const onCreate = { match: { any: [{ resources: { kinds: ['Namespace'], operations: ['CREATE'] } }] } };
  const entryOf = async (policy) => {
    const { objects, failures, leftOut } = await imported(policy);
    expect([objects.length, failures, leftOut]).toEqual([1, [], []]);
    const { origin, notes, engine, ...entry } = objects[0];
    expect(engine).toBe('kyverno');
    expect([origin, notes.join()]).toEqual([
      expect.stringContaining('rule-1'),
      expect.stringContaining('Kyverno has made'),
    ]);
    return entry;
  };

  test('data becomes a manifest, for the namespaces that the rule matches', async () => {
    const rule = {
      match: {
        any: [{ resources: { kinds: ['Namespace'], names: ['team-*'], selector: { matchLabels: { quota: 'on' } } } }],
      },
      exclude: { any: [{ resources: { namespaces: ['team-x'] } }] },
      ...when("{{request.object.metadata.labels.size || ''}}", 'Equals', 'small'),
    };
    expect(await entryOf(generating({ data: { metadata: { labels: { of: NAME } }, ...data } }, rule))).toEqual({
      name: 'rule-1',
      match: {
        namespaces: ['team-*'],
        namespaceSelector: { matchLabels: { quota: 'on' } },
        when: "namespaceObject.metadata.labels.?size.orValue('') == 'small'",
      },
      except: { namespaces: ['team-x'] },
      manifest: {
        apiVersion: 'v1',
        kind: 'ResourceQuota',
        metadata: { name: 'default', labels: { of: '${{ namespaceObject.metadata.name }}' } },
        ...data,
      },
    });
  });

  test('clone becomes a copy, which without synchronize is made once', async () => {
    const clone = {
      kind: 'Secret',
      name: 'pull',
      synchronize: false,
      data: null,
      clone: { namespace: 'platform', name: 'source' },
    };
    expect(await entryOf(generating(clone))).toEqual({
      name: 'rule-1',
      match: { namespaces: ['*'] },
      createOnly: true,
      copy: { apiResource: 'secrets', namespace: 'platform', name: 'source', as: 'pull' },
    });
  });

  test('a rule for CREATE spares the namespaces that are older than it, unless it has generateExisting', async () => {
    const metadata = { name: 'policy', creationTimestamp: '2024-05-01T00:00:00Z' };
    expect((await entryOf({ ...generating({}, onCreate), metadata })).match.when).toContain(
      ">= timestamp('2024-05-01T00:00:00Z')",
    );
    expect((await entryOf(generating({ generateExisting: true }, onCreate))).match).toBeUndefined();
    expect((await entryOf(generating({}, onCreate, { generateExisting: true }))).match).toBeUndefined();
  });

  test.each([
    [generating({}, onCreate), /only for new namespaces/],
    [generating({}, kinds('Service')), /another kind than Namespace/],
    [generating({ name: `${NAME}-quota` }), /computes the object's name/],
    [generating({ namespace: 'other' }), /not in the namespace that triggers/],
    [generating({ data: { spec: { hard: { pods: '{{request.userInfo.username}}' } } } }), /would be refused/],
    [generating({ data: null, cloneList: { kinds: ['v1/Secret'] } }), /list of objects/],
    [generating({ data: null, clone: { namespace: 'a', name: 'b' } }), /only ConfigMaps and Secrets/],
  ])('stays in Kyverno, by name: %j', async (policy, reason) => {
    policy.spec.rules.push({ ...clusterPolicy(merging(label('x'))).spec.rules[0], name: 'other' });
    const { objects, steps, leftOut } = await imported(policy);
    expect([objects, steps.length, leftOut]).toEqual([[], 1, [expect.stringMatching(reason)]]);
    expect(leftOut[0]).toMatch(/^Stays in Kyverno: rule rule-1 of ClusterPolicy policy/);
  });
});
