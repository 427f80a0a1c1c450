// labels, patch and storage-class, with the API server as the judge.
import { AUDIT, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { caseObjects } from '../support/corpus.ts';
import { claim, configMap, pathOf, storageClass } from '../support/objects.ts';
import { eventually } from '../support/processes.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const BETA = 'volume.beta.kubernetes.io/storage-class';
const MERGE = { 'content-type': 'application/merge-patch+json' };

const step = (mutator, name, namespace, options, match = {}) => ({
  mutator,
  name,
  match: { namespaces: [namespace], ...match },
  options,
});

const STEPS = [
  step('labels', 'labels', 'labels*', {
    apiResources: ['pods', 'jobs.batch', 'replicasets.apps', 'statefulsets.apps', 'configmaps', 'namespaces'],
    operations: ['CREATE', 'UPDATE'],
    fromNamespace: ['*'],
    labels: { 'example.com/team': 'shop', creator: '${{ request.userInfo.username }}' },
    annotations: { creator: '${{ request.userInfo.username }}' },
  }),
  step('storage-class', 'classes', 'claims*', {
    default: 'general',
    byNamespace: { 'claims-db': 'fast' },
    allowed: ['general', 'fast', 'standard'],
  }),
  step(
    'patch',
    'critical',
    'priority',
    { defaults: { spec: { priorityClassName: 'high' } } },
    { objectSelector: { matchLabels: { tier: 'critical' } } },
  ),
  step('patch', 'others', 'priority', { defaults: { spec: { priorityClassName: 'low' } } }),
  step('patch', 'forced', 'forced', {
    overrides: { spec: { priorityClassName: 'low', runtimeClassName: 'sandbox' } },
    defaults: { spec: { serviceAccountName: 'workloads' } },
  }),
  step('patch', 'no-token', 'tokens', { defaults: { spec: { automountServiceAccountToken: false } } }),
  step('patch', 'fields', 'fields', {
    operations: ['CREATE', 'UPDATE'],
    remove: ['/spec/containers/*/resources/limits/cpu'],
    defaults: {
      metadata: { labels: { patched: 'true' } },
      spec: {
        dnsConfig: { options: [{ name: 'ndots', value: '2' }] },
        containers: [{ name: '*', lifecycle: { preStop: { exec: { command: ['sleep', '5'] } } } }],
      },
    },
    overrides: {
      spec: {
        hostNetwork: false,
        volumes: [
          { name: 'cache', emptyDir: { sizeLimit: '1024Mi' } },
          { name: 'token', projected: { sources: [{ serviceAccountToken: { path: 'token' } }] } },
        ],
        containers: [
          {
            name: '*',
            env: [
              { name: 'NAME', value: '${{ container.name }}' },
              { name: 'NODE', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } },
            ],
            volumeMounts: [{ name: 'cache', mountPath: '/cache', readOnly: false }],
            resources: { requests: { memory: '0.5Gi' } },
          },
        ],
      },
    },
  }),
  step('patch', 'keys', 'fields', {
    apiResources: ['configmaps'],
    defaults: JSON.parse('{"data": {"__proto__": "a", "constructor": "b"}}'),
  }),
];

describeWithCluster('steps that edit objects', () => {
  let cluster;
  let webhook;
  const old = {};

  const enforced = (name, metadata = {}) =>
    cluster.namespace({ ...metadata, name, labels: { ...ENFORCE, ...metadata.labels } });
  const change = (stored, patch) => cluster.request('PATCH', pathOf(stored), patch, MERGE);
  const admitted = async (object, namespace, headers) => {
    const { status, body } = await cluster.dryRun(object, namespace, headers);
    expect({ status, message: body.message }).toEqual({ status: 201 });
    return body;
  };

  beforeAll(async () => {
    cluster = await startControlPlane();
    await cluster.create(storageClass('standard'));
    await cluster.create(storageClass('retired'));
    await enforced('labels', { labels: { 'cost-centre': '42' } });
    for (const name of ['claims', 'claims-db', 'priority', 'forced', 'fields', 'tokens']) await enforced(name);

    const finalizers = ['example.com/hold'];
    old.pod = await cluster.create(caseObjects(17)[0], 'labels');
    old.job = await cluster.create(caseObjects(18)[0], 'labels');
    old.statefulSet = await cluster.create(caseObjects(36)[0], 'labels');
    old.configMap = await cluster.create(configMap('old', { finalizers }), 'labels');
    old.unpatchedPod = await cluster.create(pod(), 'fields');
    old.classless = await cluster.create(claim('classless'), 'claims');
    old.claim = await cluster.create(claim('old', { storageClassName: 'retired' }, { finalizers }), 'claims');
    await cluster.must('PATCH', `${pathOf(old.claim)}/status`, { status: { phase: 'Bound' } });

    await cluster.must(
      'PATCH',
      '/apis/storage.k8s.io/v1/storageclasses/standard',
      storageClass('standard', { isDefault: true }),
    );
    await eventually(
      'the default class',
      async () => (await admitted(claim('probe'), 'default')).spec.storageClassName,
    );
    webhook = await installWebhook(cluster, STEPS);
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  describe('labels', () => {
    test('labels a pod that has no name yet, and keeps keys with slashes', async () => {
      const added = { 'example.com/team': 'shop', 'cost-centre': '42', creator: 'admin' };
      expect((await admitted(caseObjects(10)[0], 'labels')).metadata.labels).toEqual(added);
      const { metadata } = await admitted(caseObjects(11)[0], 'labels');
      expect(metadata.labels).toEqual({ ...added, 'app.kubernetes.io/name': 'slashes' });
      expect(metadata.annotations).toMatchObject({ 'example.com/note': 'keep' });
    });

    test.each([
      ['system:serviceaccount:shop:deployer', /^system-serviceaccount-shop-deployer$/],
      ['dev@example.com', /^dev-example\.com$/],
      [`https://issuer.example/${'x'.repeat(80)}#dev`, /^https-issuer\.example-x+-[\da-f]{10}$/],
    ])('makes a label of the user %s', async (user, label) => {
      const as = { 'impersonate-user': user, 'impersonate-group': 'system:masters' };
      const { metadata } = await admitted(caseObjects(13)[0], 'labels', as);
      expect(metadata.labels.creator).toMatch(label);
      expect(metadata.annotations.creator).toBe(user);
    });

    test('leaves selectors and templates as they are', async () => {
      const [replicaSet] = caseObjects(19);
      const labelled = await admitted(replicaSet, 'labels');
      expect(labelled.metadata.labels).toMatchObject({ 'example.com/team': 'shop' });
      expect(labelled.spec).toEqual((await admitted(replicaSet, 'default')).spec);

      const job = (await change(old.job, { metadata: { labels: { a: 'b' } } })).body;
      expect([job.metadata.labels['example.com/team'], job.spec]).toEqual(['shop', old.job.spec]);
      const scaled = (await change(old.statefulSet, { spec: { replicas: 3 } })).body;
      expect(scaled.spec).toEqual({ ...old.statefulSet.spec, replicas: 3 });
    });

    test('labels a namespace that is created opted in', async () => {
      const created = await admitted({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: 'labels-2', labels: ENFORCE },
      });
      expect(created.metadata.labels).toMatchObject({ creator: 'admin', ...ENFORCE });
    });

    test('does not push annotations over the limit', async () => {
      const annotations = { a: 'x'.repeat(256 * 1024 - 1) };
      const { body, warnings } = await cluster.dryRun(pod({}, { annotations }), 'labels');
      expect([Object.keys(body.metadata.annotations), body.metadata.labels.creator]).toEqual([['a'], 'admin']);
      expect(warnings).toEqual([expect.stringContaining('annotation creator was not set')]);
    });
  });

  describe('storage-class', () => {
    const classesOf = (claims, namespace) =>
      Promise.all(claims.map(async (object) => (await admitted(object, namespace)).spec.storageClassName));

    test("replaces the cluster's default, but no choice of the user's", async () => {
      expect(await classesOf(caseObjects(33), 'claims-db')).toEqual(['', 'fast', 'fast']);
      const choices = [
        claim('a', { storageClassName: 'standard' }),
        claim('b', {}, { annotations: { [BETA]: 'standard' } }),
      ];
      expect(await classesOf(choices, 'claims-db')).toEqual(['standard', undefined]);
      expect(await classesOf(caseObjects(35), 'claims-db')).toEqual(await classesOf(caseObjects(35), 'default'));
    });

    test("reads the namespace's annotation", async () => {
      await enforced('claims-own', { annotations: { 'patchbay.k8s/default-storage-class': 'fast' } });
      expect(await classesOf([claim('a')], 'claims-own')).toEqual(['fast']);
      expect(await classesOf([claim('a')], 'claims')).toEqual(['general']);
    });

    test.each([
      ['client', []],
      ['server', ['--server-side']],
    ])('holds for %s-side apply, and for applying again', async (side, flags) => {
      for (const labels of [{}, { applied: 'again' }]) {
        const items = [
          claim(`${side}-none`, {}, { labels }),
          claim(`${side}-named`, { storageClassName: 'standard' }, { labels }),
        ];
        const { stdout, stderr } = await cluster.kubectl(
          ['apply', ...flags, '-n', 'claims-db', '-f', '-', '-o', 'jsonpath={.items[*].spec.storageClassName}'],
          { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) },
        );
        expect({ stdout, stderr }).toEqual({ stdout: 'fast standard', stderr: '' });
      }
    });

    test("cannot tell a null class from the cluster's default under server-side apply", async () => {
      const applied = async (storageClassName, namespace, ...flags) => {
        const args = [
          'apply',
          ...flags,
          '--dry-run=server',
          '--show-managed-fields',
          '-n',
          namespace,
          '-o',
          'json',
          '-f',
          '-',
        ];
        const { stdout } = await cluster.kubectl(args, { input: JSON.stringify(claim('a', { storageClassName })) });
        return JSON.parse(stdout, (key, value) =>
          ['time', 'creationTimestamp', 'uid'].includes(key) ? undefined : value,
        );
      };
      expect(await applied(null, 'default', '--server-side')).toEqual(
        await applied('standard', 'default', '--server-side'),
      );
      expect((await applied(null, 'claims-db', '--server-side')).spec.storageClassName).toBe('standard');
      expect((await applied(null, 'claims-db')).spec.storageClassName).toBe('fast');
    });

    test('refuses a class that is not allowed, however it is asked for', async () => {
      const answers = [
        await cluster.dryRun(claim('a', { storageClassName: 'retired' }), 'claims'),
        await cluster.dryRun(
          claim('a', { storageClassName: 'fast' }, { annotations: { [BETA]: 'retired' } }),
          'claims',
        ),
        await change(old.classless, { spec: { storageClassName: 'retired' } }),
      ];
      for (const { body } of answers)
        expect(body.message).toMatch(/step classes: .* is "retired", which is not allowed/);
      expect((await change(old.classless, { spec: { storageClassName: 'fast' } })).body.spec.storageClassName).toBe(
        'fast',
      );
    });
  });

  describe('patch', () => {
    const priorityOf = async (object, namespace) => {
      const { priorityClassName, priority, preemptionPolicy } = (await admitted(object, namespace)).spec;
      return [priorityClassName, priority, preemptionPolicy];
    };
    const createClass = async (name, value, settings) => {
      await cluster.create({
        apiVersion: 'scheduling.k8s.io/v1',
        kind: 'PriorityClass',
        metadata: { name },
        value,
        ...settings,
      });
      await eventually(`class ${name}`, () => admitted(pod({ priorityClassName: name }), 'claims'));
    };

    test('sets a priority class, without and with a global default', async () => {
      await createClass('high', 1000);
      await createClass('low', 10, { preemptionPolicy: 'Never' });
      const [high, low] = [
        ['high', 1000, 'PreemptLowerPriority'],
        ['low', 10, 'Never'],
      ];
      const expectClasses = async () => {
        expect(await priorityOf(pod(), 'priority')).toEqual(low);
        expect(await priorityOf(pod({}, { labels: { tier: 'critical' } }), 'priority')).toEqual(high);
        expect(await priorityOf(pod({ priorityClassName: 'high' }), 'priority')).toEqual(high);
      };
      await expectClasses();
      await createClass('global', 100, { globalDefault: true });
      await expectClasses();
      expect((await priorityOf(pod({ priorityClassName: 'global' }), 'priority'))[0]).toBe('global');
    });

    test('has the API server derive again what goes with a class or an account', async () => {
      const runtimeClass = (name, cpu) => ({
        apiVersion: 'node.k8s.io/v1',
        kind: 'RuntimeClass',
        metadata: { name },
        handler: name,
        overhead: { podFixed: { cpu } },
      });
      await cluster.create(runtimeClass('plain', '10m'));
      await cluster.create(runtimeClass('sandbox', '250m'));
      await cluster.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'workloads' } }, 'forced');
      const { spec } = await admitted(pod({ priorityClassName: 'high', runtimeClassName: 'plain' }), 'forced');
      expect(spec).toMatchObject({ priority: 10, overhead: { cpu: '250m' }, serviceAccountName: 'workloads' });
      for (const field of ['serviceAccountName', 'serviceAccount']) {
        expect((await admitted(pod({ [field]: 'default' }), 'forced')).spec.serviceAccountName).toBe('default');
      }
    });

    test('takes back the token that the API server has mounted, unless the pod asks for it', async () => {
      const tokensIn = async (spec) => {
        const stored = await admitted(pod({ initContainers: [{ name: 'setup', image: IMAGE }], ...spec }), 'tokens');
        return JSON.stringify(stored.spec).split('kube-api-access-').length - 1;
      };
      expect(await tokensIn({})).toBe(0);
      expect(await tokensIn({ automountServiceAccountToken: true })).toBe(3);
    });

    test('gives a valid pod where fields exclude each other, and the stored pod needs no second patch', async () => {
      const app = {
        name: 'app',
        image: IMAGE,
        env: [
          { name: 'NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
          { name: 'NODE', value: 'a' },
        ],
        lifecycle: { preStop: { httpGet: { port: 80 } } },
        resources: { limits: { cpu: '1' } },
      };
      const volumes = [{ name: 'cache', hostPath: { path: '/tmp' } }];
      const stored = await admitted(
        pod({ containers: [app], initContainers: [{ name: 'setup', image: IMAGE }], volumes }, { name: 'merged' }),
        'fields',
      );
      expect(stored.spec.containers[0]).toMatchObject({
        lifecycle: app.lifecycle,
        resources: { requests: { memory: '512Mi' } },
      });
      expect(stored.spec.containers[0].resources.limits).toBeUndefined();
      expect(stored.spec.initContainers[0].env[0]).toEqual({ name: 'NAME', value: 'setup' });

      // In an audited namespace, any edit that a step still wants shows as a warning.
      await cluster.must('PATCH', '/api/v1/namespaces/fields', { metadata: { labels: AUDIT } });
      await eventually(
        'audit mode',
        async () => (await cluster.dryRun(pod({}, { name: 'new' }), 'fields')).warnings.length > 0,
      );
      const again = await cluster.dryRun(pod(stored.spec, { name: 'again', labels: stored.metadata.labels }), 'fields');
      expect([again.status, again.warnings]).toEqual([201, []]);
      await cluster.must('PATCH', '/api/v1/namespaces/fields', { metadata: { labels: ENFORCE } });
      await eventually('enforcement', async () => (await admitted(pod({}, { name: 'new' }), 'fields')).spec.dnsConfig);
    });

    test("touches only an existing pod's metadata", async () => {
      const { body } = await change(old.unpatchedPod, { metadata: { labels: { a: 'b' } } });
      expect([body.metadata.labels, body.spec]).toEqual([{ a: 'b', patched: 'true' }, old.unpatchedPod.spec]);
    });

    test('treats __proto__ and constructor as keys', async () => {
      const { data } = await admitted(configMap('keys'), 'fields');
      expect(Object.entries(data)).toEqual([
        ['__proto__', 'a'],
        ['constructor', 'b'],
        ['key', 'value'],
      ]);
    });
  });

  test('with the webhook down, finalizers can go, and an old claim can be relabelled and resized', async () => {
    await webhook.stop();
    expect((await change(old.configMap, { data: null, metadata: { finalizers: null } })).body.message).toMatch(
      /failed calling/,
    );
    await cluster.must('DELETE', pathOf(old.pod));
    const answers = [
      await change(old.claim, { metadata: { labels: { a: 'b' } } }),
      await change(old.claim, { spec: { resources: { requests: { storage: '2Gi' } } } }),
      ...(await Promise.all(
        [old.claim, old.pod, old.configMap].map((stored) => change(stored, { metadata: { finalizers: null } })),
      )),
    ];
    expect(answers.map(({ status, body }) => body.message ?? status)).toEqual([200, 200, 200, 200, 200]);
  });
});
