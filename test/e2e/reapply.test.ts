// The second apply and the replace of a manifest whose object a step has edited, with the real kubectl.
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { claim, configMap, deployment, job, pathOf, service } from '../support/objects.ts';
import { configDocument, IMAGE, nodeAffinity, pod } from '../support/requests.ts';
import { installWebhook, withWebhook } from '../support/webhook.ts';

const SPOT = { key: 'example.com/spot', operator: 'Exists' };
const DEDICATED = { key: 'example.com/dedicated', value: 'shop', effect: 'NoSchedule' };
const TOLERATIONS = { mutator: 'tolerations', options: { add: [DEDICATED], notReadySeconds: 60 } };
const PRIVILEGED = { containers: [{ name: 'app', image: IMAGE, securityContext: { privileged: true } }] };
const INTERNAL = { spec: { loadBalancerClass: 'example.com/internal' } };
const BALANCER = service('web', { type: 'LoadBalancer' });

const patch = (resource, options) => ({ mutator: 'patch', options: { apiResources: [resource], ...options } });
const inTemplate = (spec) => ({ spec: { template: { spec } } });
/** Kubernetes itself refuses to replace a pod that has the token's volume. */
const barePod = (spec, metadata) => pod({ automountServiceAccountToken: false, ...spec }, metadata);
const container = (fields) => ({ containers: [{ name: 'app', image: IMAGE, ...fields }] });

/** A step, and a manifest that it edits. */
const CASES = {
  tolerations: [TOLERATIONS, barePod({ tolerations: [SPOT] })],
  privileged: [{ mutator: 'privileged' }, barePod(PRIVILEGED)],
  'pod-security': [
    { mutator: 'pod-security' },
    barePod(container({ securityContext: { capabilities: { drop: ['NET_RAW'] } } })),
  ],
  'node-selector': [
    { mutator: 'node-selector', options: { default: 'pool=apps', affinity: [{ key: 'cores', operator: 'Exists' }] } },
    barePod({
      nodeSelector: { disk: 'ssd' },
      ...nodeAffinity({ matchExpressions: [{ key: 'zone', operator: 'Exists' }] }),
    }),
  ],
  resources: [
    { mutator: 'resources', options: { max: { cpu: 2 }, onViolation: 'fix' } },
    barePod(container({ resources: { limits: { cpu: '8' } } })),
  ],
  sidecar: [
    {
      mutator: 'sidecar',
      options: {
        position: 'first',
        containers: [{ name: 'agent', image: IMAGE }],
        appendEnv: [{ name: 'JAVA_TOOL_OPTIONS', value: '-javaagent:a.jar' }],
      },
    },
    barePod({
      initContainers: [{ name: 'setup', image: IMAGE }],
      ...container({ env: [{ name: 'JAVA_TOOL_OPTIONS', value: '-Xmx2g' }] }),
    }),
  ],
  labels: [
    { mutator: 'labels', options: { labels: { team: 'shop', tier: 'web' }, overwrite: true, operations: ['CREATE'] } },
    barePod({}, { labels: { team: 'other' } }),
  ],
  job: [
    patch('jobs.batch', { podTemplate: true, defaults: inTemplate({ tolerations: [DEDICATED] }) }),
    job('once', { tolerations: [SPOT] }),
  ],
  deployment: [
    patch('deployments.apps', { podTemplate: true, overrides: inTemplate(container({ image: 'mirror.example/a:1' })) }),
    deployment('web'),
  ],
  claim: [{ mutator: 'storage-class', options: { default: 'fast' } }, claim('data')],
  'claim-size': [
    patch('persistentvolumeclaims', { overrides: { spec: { resources: { requests: { storage: '5Gi' } } } } }),
    claim('data'),
  ],
  service: [patch('services', { defaults: INTERNAL }), BALANCER],
  'config-map': [patch('configmaps', { defaults: { data: { a: 'b' } } }), { ...configMap('a'), immutable: true }],
};

describeWithCluster('a manifest that is sent again', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startControlPlane();
  });
  afterAll(() => cluster?.stop());

  const kubectl = (command, manifest, namespace) =>
    cluster.kubectl([...command.split(' '), '--validate=false', '-n', namespace, '-o', 'json', '-f', '-'], {
      input: JSON.stringify(manifest),
    });

  async function send(command, manifest, namespace) {
    const { status, stdout, stderr } = await kubectl(command, manifest, namespace);
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  const contentOf = ({ metadata: { labels, annotations, generation }, spec, data }) => ({
    labels,
    annotations,
    generation,
    spec,
    data,
  });
  const enforcing = (name) => cluster.namespace({ name, labels: ENFORCE });

  describe('under one config', () => {
    let webhook;
    beforeAll(async () => {
      const steps = Object.entries(CASES).map(([name, [step]]) => ({
        ...step,
        name,
        match: { namespaces: [`${name}-0*`] },
      }));
      const needsTier = { that: '${{ object.metadata.?labels.?tier.hasValue() }}', message: 'has no tier' };
      webhook = await installWebhook(cluster, [
        ...steps,
        { mutator: 'require', match: { namespaces: ['labels-*'] }, options: needsTier },
      ]);
    });
    afterAll(() => webhook?.remove());

    test.each(Object.keys(CASES))('%s: is applied and replaced, and nothing changes', async (name) => {
      const [, manifest] = CASES[name];
      for (const [index, [first, second]] of [
        ['apply', 'apply'],
        ['apply --server-side', 'apply --server-side'],
        ['create', 'replace'],
      ].entries()) {
        const namespace = await enforcing(`${name}-0${index}`);
        const created = await send(first, manifest, namespace);
        expect(created.metadata.annotations['patchbay.k8s/applied']).toBe(name);
        const again = await send(second, manifest, namespace);
        expect({ second, ...contentOf(again) }).toEqual({ second, ...contentOf(created) });
      }
    });

    test.each(['apply', 'apply --server-side'])('%s makes the changes that the manifest has', async (command) => {
      const namespace = await enforcing(`tolerations-0-${command.length}`);
      await send(command, pod({ tolerations: [SPOT] }), namespace);
      const gpu = { key: 'gpu', operator: 'Exists' };
      const { spec } = await send(
        command,
        pod({ tolerations: [SPOT, gpu], ...container({ image: 'a:2' }) }),
        namespace,
      );
      expect(spec.tolerations).toEqual(expect.arrayContaining([SPOT, gpu, DEDICATED]));
      expect(spec.containers[0].image).toBe('a:2');
      expect((await kubectl(command, pod({ tolerations: [gpu] }), namespace)).stderr).toContain('spec.tolerations');
    });

    test("a change of the client's own immutable value is refused, and not passed over", async () => {
      const namespace = await enforcing('sidecar-0-own');
      const [, manifest] = CASES.sidecar;
      await send('apply', manifest, namespace);
      for (const env of [[{ name: 'JAVA_TOOL_OPTIONS', value: '-Xmx3g' }], []]) {
        const changed = { ...manifest, spec: { ...manifest.spec, ...container({ env }) } };
        expect((await kubectl('apply', changed, namespace)).stderr).toContain('pod updates may not change');
      }
    });

    test('an edit that is no apply means what it says', async () => {
      const namespace = await enforcing('labels-0-edit');
      const created = await send('apply', CASES.labels[1], namespace);
      await cluster.kubectl(['label', '-n', namespace, 'pod', 'app', '--overwrite', 'team=debug']);
      expect((await cluster.must('GET', pathOf(created))).metadata.labels.team).toBe('debug');
    });
  });

  test('a gate, a finalizer and a suspension that a step added can be taken away', async () => {
    const metadata = { finalizers: ['example.com/queue'] };
    const steps = [
      { name: 'gate', ...patch('pods', { defaults: { metadata, spec: { schedulingGates: [{ name: 'queue' }] } } }) },
      { name: 'suspend', ...patch('jobs.batch', { overrides: { spec: { suspend: true } } }) },
    ];
    await withWebhook(cluster, steps, async () => {
      const namespace = await enforcing();
      const [gated, suspended] = [await send('apply', pod(), namespace), await send('apply', job('a'), namespace)];
      const queue = (object, body) => cluster.must('PATCH', `${pathOf(object)}?fieldManager=queue`, body);
      const released = await queue(gated, { metadata: { finalizers: null }, spec: { schedulingGates: null } });
      expect([released.metadata.finalizers, released.spec.schedulingGates]).toEqual([undefined, undefined]);
      expect((await send('apply', job('a'), namespace)).spec.suspend).toBe(true);
      expect((await queue(suspended, { spec: { suspend: false } })).spec.suspend).toBe(false);
      expect((await send('apply', job('a'), namespace)).spec.suspend).toBe(false);
    });
  });

  test("a manifest's new value takes effect, where a step overrode the old one on creation", async () => {
    const overrides = {
      spec: { replicas: 2, minReadySeconds: 5, ...inTemplate(container({ workingDir: '/a' })).spec },
    };
    await withWebhook(cluster, [patch('deployments.apps', { podTemplate: true, overrides })], async () => {
      const manifest = (fields) => {
        const { spec, ...rest } = deployment('web');
        const template = { ...spec.template, spec: container({ workingDir: '/own' }) };
        return { ...rest, spec: { ...spec, template, ...fields } };
      };
      const sendChanged = async (command, fields) => {
        const namespace = await enforcing();
        await send(command, manifest(), namespace);
        const { stdout, stderr } = await kubectl(command, manifest(fields), namespace);
        const { replicas, minReadySeconds, template } = JSON.parse(stdout).spec;
        return { values: [replicas, minReadySeconds, template.spec.containers[0].workingDir], stderr };
      };
      expect(await sendChanged('apply', { replicas: 3 })).toEqual({ values: [3, 5, '/a'], stderr: '' });
      expect(await sendChanged('apply', { minReadySeconds: 9 })).toEqual({ values: [2, 9, '/a'], stderr: '' });
      expect(await sendChanged('apply --server-side', { replicas: 3, minReadySeconds: 9 })).toEqual({
        values: [2, 9, '/a'],
        stderr: expect.stringMatching(/"spec.replicas".* keeps the value that a step set on creation/),
      });
    });
  });

  test('overwrite holds on later writes, and an older object stays editable', async () => {
    const namespace = await enforcing();
    const older = await send('create', pod({}, { name: 'older', labels: { team: 'own' } }), namespace);
    const labels = { team: 'shop', owner: '${{ object.metadata.annotations.owner }}' };
    await withWebhook(cluster, [{ mutator: 'labels', options: { labels, overwrite: true } }], async () => {
      const created = await send('create', pod({}, { annotations: { owner: 'ann' } }), namespace);
      const relabel = (stored, changes) => cluster.request('PATCH', pathOf(stored), { metadata: { labels: changes } });
      const { body, warnings } = await relabel(created, { team: 'forged', owner: null, own: 'yes' });
      expect(body.metadata.labels).toEqual({ team: 'shop', owner: 'ann', own: 'yes' });
      expect(warnings).toEqual([expect.stringContaining('team stays "shop"'), expect.stringContaining('owner stays')]);
      expect((await relabel(older, { team: 'other' })).body.metadata.labels).toEqual({ team: 'other' });
    });
  });

  test('an older object does not gain an immutable field, and gains the others', async () => {
    const namespace = await enforcing();
    const older = await send('create', BALANCER, namespace);
    const defaults = { ...INTERNAL, metadata: { labels: { exposed: 'inside' } } };
    await withWebhook(cluster, [patch('services', { operations: ['CREATE', 'UPDATE'], defaults })], async () => {
      const labelled = await cluster.must('PATCH', pathOf(older), { metadata: { labels: { a: 'b' } } });
      expect(labelled.metadata.labels).toEqual({ a: 'b', exposed: 'inside' });
      expect(labelled.spec).toEqual(older.spec);
      expect((await send('replace', BALANCER, namespace)).spec).toEqual(older.spec);
    });
  });

  test('an object from under another config keeps what it has, and gains nothing', async () => {
    const namespace = await enforcing();
    const manifest = pod({ tolerations: [SPOT] });
    const sent = [
      ['apply', manifest, 'apply'],
      ['create', BALANCER, 'replace'],
    ];
    const sendAll = (index) => Promise.all(sent.map((row) => send(row[index], row[1], namespace)));
    const before = await withWebhook(
      cluster,
      [{ mutator: 'tolerations', options: { add: [DEDICATED] } }, patch('services', { defaults: INTERNAL })],
      () => sendAll(0),
    );
    const changed = [
      { mutator: 'tolerations', options: { add: [{ ...DEDICATED, value: 'other' }] } },
      { mutator: 'pod-security' },
      patch('services', { defaults: { spec: { loadBalancerClass: 'example.com/other' } } }),
    ];
    const after = await withWebhook(cluster, changed, () => sendAll(2));
    expect(after.map(contentOf)).toEqual(before.map(contentOf));
  });

  test('without the record, what Kubernetes would refuse is still restored', async () => {
    const config = configDocument([TOLERATIONS, patch('services', { defaults: INTERNAL })], { annotate: false });
    await withWebhook(cluster, cluster.folder.write('unrecorded.yaml', config), async () => {
      const namespace = await enforcing();
      const manifest = pod({ tolerations: [SPOT] });
      await send('apply --server-side', manifest, namespace);
      expect((await send('apply --server-side', manifest, namespace)).spec.tolerations).toContainEqual(DEDICATED);
      await send('create', BALANCER, namespace);
      expect((await send('replace', BALANCER, namespace)).spec).toMatchObject(INTERNAL.spec);
    });
  });

  test('no update depends on the webhook, and clean-up does not call it', async () => {
    await withWebhook(cluster, [{ mutator: 'privileged' }], async (webhook) => {
      const namespace = await enforcing();
      const metadata = { finalizers: ['example.com/hold'] };
      const [first, second] = await Promise.all(
        ['a', 'b'].map((name) => send('apply', pod(PRIVILEGED, { ...metadata, name }), namespace)),
      );
      const release = (stored) => cluster.must('PATCH', pathOf(stored), { metadata: { finalizers: null } });
      await release(first);
      await cluster.must('PATCH', pathOf(first), { metadata: { labels: { a: 'b' } } });
      expect(await webhook.metrics()).not.toMatch(/operation="UPDATE".*\} [1-9]/);
      await webhook.stop();
      await cluster.must('PATCH', pathOf(second), { spec: container({ image: 'a:2' }) });
      await cluster.must('DELETE', pathOf(second));
      await release(second);
    });
  });
});
