// Single runs of `patchbay sync`. Each test is an install of its own, with its own namespaces.
import { ApiClient } from '../../src/cluster/client.ts';
import { kubeConfigFromFile } from '../../src/cluster/kubeconfig.ts';
import { SyncRun } from '../../src/sync/once.ts';
import { AUDIT, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { eventually, patchbay } from '../support/processes.ts';
import { configOf, pod } from '../support/requests.ts';
import { configMap, MERGE, pathIn, secret, startSync, syncOnce, writeConfig } from '../support/sync.ts';
import { withWebhook } from '../support/webhook.ts';

const OWNER = 'patchbay.k8s/synced-by';
const REGISTRATIONS = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';

describeWithCluster('patchbay sync', () => {
  let cluster, id, home, a, b;
  let tests = 0;
  beforeAll(async () => {
    cluster = await startControlPlane();
  });
  afterAll(() => cluster?.stop());

  const namespace = (name, labels = ENFORCE) => cluster.namespace({ name: `${id}-${name}`, labels });
  beforeEach(async () => {
    id = `sync${++tests}`;
    [home, a, b] = await Promise.all(['home', 'a', 'b'].map((name) => namespace(name)));
  });

  const read = async (where, object) => {
    const { status, body } = await cluster.request('GET', pathIn(where, object));
    return status === 404 ? undefined : body;
  };
  const edit = (where, object, patch) => cluster.must('PATCH', pathIn(where, object), patch, MERGE);
  const label = (name, labels) => cluster.must('PATCH', `/api/v1/namespaces/${name}`, { metadata: { labels } });
  const copy = (name, apiResource = 'configmaps') => ({
    name,
    match: { namespaces: [`${id}-*`] },
    copy: { apiResource, namespace: home, name },
  });
  const made = (manifest, namespaces = [a]) => ({ name: manifest.metadata.name, match: { namespaces }, manifest });
  const inBoth = (text) => [`${a}/${text}`, `${b}/${text}`];

  /** In this process, which is quicker. `beforeWrite` runs between the reads and each write. */
  async function sync(objects, settings = {}, beforeWrite) {
    const client = new ApiClient(await kubeConfigFromFile(cluster.kubeconfig));
    const request = client.request.bind(client);
    client.request = async (path, call) => {
      if (call?.method) await beforeWrite?.(path, call);
      return request(path, call);
    };
    const config = await configOf(settings.withSteps ?? [], { objects, values: { pods: 7 } });
    const all = { name: id, apply: true, prune: false, rate: 1000, ...settings };
    const report = await new SyncRun(client, config, all, () => {}).run().finally(() => client.close());
    const lines = report.changes.map((one) => `${one.namespace}/${one.name} ${one.action} ${one.result}`);
    return { ...report, lines: lines.filter((line) => line.startsWith(`${id}-`)) };
  }
  const CA = configMap('ca', { 'ca.crt': 'one', old: 'x' });

  test('it prints a plan, applies it, and then has nothing to do', async () => {
    await Promise.all([namespace('audited', AUDIT), namespace('plain', {}), namespace('going')]);
    await cluster.must('DELETE', `/api/v1/namespaces/${id}-going`);
    const metadata = {
      labels: { 'app.kubernetes.io/instance': 'platform' },
      annotations: { 'argocd.argoproj.io/tracking-id': 'x', 'kubectl.kubernetes.io/last-applied-configuration': '{}' },
      ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'bundle', uid: 'x' }],
      finalizers: ['example.com/keep'],
    };
    const binaryData = { der: 'AAEC' };
    const source = await cluster.create({ ...configMap('ca', CA.data, metadata), binaryData, immutable: true }, home);
    const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'quota' } };
    const objects = [copy('ca'), made({ ...quota, spec: { hard: { pods: '${{ values.pods }}', cpu: 0.5 } } })];
    const file = writeConfig(cluster, { objects, values: { pods: 7 } });
    const run = (...args) => patchbay(['sync', '-c', file, '--kubeconfig', cluster.kubeconfig, '--name', id, ...args]);

    const plan = await run('-A');
    expect(plan).toMatchObject({ status: 1 });
    expect(plan.stdout).toBe(
      `To do (3)\n  create ConfigMap ca\n    ${a}, ${b}\n  create ResourceQuota quota\n    ${a}\n\n` +
        '3 enforcing namespaces: 3 to do, 0 up to date, 0 failed, 0 passed over. Add --apply to do it.\n',
    );
    expect(await read(a, CA)).toBeUndefined();
    expect((await run('-n', 'no-such')).status).toBe(2);
    expect((await run('-n', b, '--apply')).status).toBe(0);
    expect(await syncOnce(cluster, file, ['--name', id, '--apply'])).toMatchObject({
      status: 0,
      current: 1,
      lines: [`${a}/ca create done`, `${a}/quota create done`],
    });

    const { metadata: copied, ...body } = await read(a, CA);
    expect(body).toEqual({ apiVersion: 'v1', kind: 'ConfigMap', data: CA.data, binaryData });
    expect(copied.labels).toEqual({ [OWNER]: id });
    expect(Object.keys(copied).sort().join()).toBe(
      'creationTimestamp,labels,managedFields,name,namespace,resourceVersion,uid',
    );
    expect((await read(a, quota)).spec.hard).toEqual({ pods: '7', cpu: '500m' });
    expect(await read(home, CA)).toEqual(source);
    const writes = [];
    expect(await sync(objects, {}, (path) => writes.push(path))).toMatchObject({ current: 3, changes: [] });
    expect(writes).toEqual([]);
  });

  test('a copy follows its source, whatever someone has done to it', async () => {
    await cluster.create(CA, home);
    await sync([copy('ca')]);
    await edit(a, CA, { data: { old: 'edited', extra: 'y' }, metadata: { annotations: { note: 'kept' } } });
    await cluster.must('DELETE', pathIn(b, CA));
    await edit(home, CA, { data: { 'ca.crt': 'two', old: null } });
    const paths = ['/data/ca.crt', '/data/extra', '/data/old'];
    const expected = [{ action: 'update', paths }, { action: 'create' }];
    expect((await sync([copy('ca')], { apply: false })).changes).toMatchObject(expected);
    expect((await sync([copy('ca')])).changes).toMatchObject(expected);
    for (const where of [a, b]) expect((await read(where, CA)).data).toEqual({ 'ca.crt': 'two' });
    expect((await read(a, CA)).metadata.annotations).toEqual({ note: 'kept' });
  });

  test("a manifest's fields are put back or removed, and other fields stay", async () => {
    const policy = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata: { name: 'deny' } };
    const spec = { podSelector: {}, policyTypes: ['Ingress'] };
    const token = secret('token', { a: '1', b: '2' });
    await sync([made({ ...policy, metadata: { name: 'deny', labels: { old: 'x' } }, spec }), made(token)]);
    await edit(a, policy, { spec: { podSelector: { matchLabels: { a: 'b' } } }, metadata: { labels: { own: 'x' } } });
    await edit(a, token, { data: { own: 'eA==' } });
    const objects = [made({ ...policy, spec }), made(secret('token', { a: '1' }))];
    await sync(objects);
    const stored = await read(a, policy);
    expect([stored.spec, stored.metadata.labels]).toEqual([spec, { own: 'x', [OWNER]: id }]);
    expect((await read(a, token)).data).toEqual({ a: 'MQ==', own: 'eA==' });
    expect(await sync(objects, { apply: false })).toMatchObject({ current: 2, changes: [] });
  });

  test('createOnly makes what is missing, and leaves what is there', async () => {
    const theirs = await cluster.create(configMap('ca', { own: 'x' }), b);
    const objects = [{ ...made(CA, [a, b]), createOnly: true }];
    expect((await sync(objects)).lines).toEqual([`${a}/ca create done`]);
    const edited = await edit(a, CA, { data: { old: 'edited' } });
    expect((await sync(objects, { prune: true })).lines).toEqual([]);
    expect([await read(a, CA), await read(b, CA)]).toEqual([edited, theirs]);
  });

  describe('an object that is not ours', () => {
    test("stays as it is, another install's too, until it is handed over", async () => {
      await cluster.create(CA, home);
      await cluster.create(configMap('ca', { own: 'x' }), a);
      await sync([{ ...copy('ca'), match: { namespaces: [b] } }], { name: 'other' });
      const before = [await read(a, CA), await read(b, CA)];
      expect((await sync([copy('ca')], { prune: true })).lines).toEqual(inBoth('ca create conflict'));
      expect((await sync([], { prune: true })).lines).toEqual([]);
      expect([await read(a, CA), await read(b, CA)]).toEqual(before);

      await edit(a, CA, { metadata: { labels: { [OWNER]: id } } });
      expect((await sync([copy('ca')])).lines).toEqual([`${a}/ca update done`, `${b}/ca create conflict`]);
      expect((await read(a, CA)).data).toEqual(CA.data);
    });

    const recreate = async () => {
      await cluster.request('DELETE', pathIn(a, CA));
      return cluster.create(configMap('ca', { own: 'x' }), a);
    };
    const release = () => edit(a, CA, { metadata: { labels: { [OWNER]: null } } });
    const changed = configMap('ca', { new: 'x' });
    test.each([
      ['a creation', false, changed, recreate],
      ['an update', true, changed, recreate],
      ['an update', true, changed, release],
      ['a deletion', true, undefined, recreate],
      ['a deletion', true, undefined, release],
    ])('stays if it appears just before %s', async (_, exists, manifest, interfere) => {
      if (exists) await sync([made(CA)]);
      let theirs;
      const objects = [manifest ? made(manifest) : made(CA, ['none'])];
      const { lines } = await sync(objects, { prune: true }, async () => (theirs ??= await interfere()));
      expect(lines).toEqual(manifest ? [`${a}/ca create conflict`] : []);
      expect(await read(a, CA)).toEqual(theirs);
    });

    test('is not deleted for a label that it got from one of ours', async () => {
      await cluster.create(configMap('derived', {}, { labels: { [OWNER]: id } }), a);
      expect((await sync([], { prune: true })).lines).toEqual([]);
    });
  });

  test('a missing source costs the copies nothing, and a source that was a copy is not pruned', async () => {
    await cluster.create(CA, home);
    await sync([copy('ca')]);
    const before = [await read(a, CA), await read(b, CA)];
    await cluster.must('DELETE', pathIn(home, CA));
    const { lines, changes } = await sync([copy('ca')], { prune: true });
    expect(lines).toEqual(inBoth('ca update failed'));
    expect(changes[0].reason).toContain(`${home}/ca does not exist`);
    const moved = { ...copy('ca'), match: { namespaces: [b] }, copy: { ...copy('ca').copy, namespace: a } };
    expect((await sync([moved], { prune: true })).lines).toEqual([]);
    expect([await read(a, CA), await read(b, CA)]).toEqual(before);
  });

  test('only --prune deletes: where a namespace stops enforcing or matching, and what a removed entry made', async () => {
    const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata: { name: 'team:view' } };
    const c = await namespace('c');
    await sync([made(CA, [a, b, c, home]), { ...made(role), name: 'role' }]);
    await label(a, AUDIT);
    // Without a registration, this might be a namespace of an opt-out install.
    await label(c, { 'patchbay.k8s/mode': null });
    const objects = [made(CA, [a, c, home])];
    expect((await sync(objects)).lines).toEqual(inBoth('ca delete skipped'));
    const all = (result) => [`${a}/ca`, `${a}/team:view`, `${b}/ca`].map((name) => `${name} delete ${result}`);
    expect((await sync(objects, { prune: true, apply: false })).lines).toEqual(all('planned'));
    expect(await sync(objects, { prune: true })).toMatchObject({
      lines: all('done'),
      unread: [],
      notes: [expect.any(String)],
    });
    const left = await Promise.all([read(a, role), ...[a, b, c, home].map((where) => read(where, CA))]);
    expect(left.map(Boolean)).toEqual([false, false, false, true, true]);
  });

  test('--prune keeps what a pod refers to, until that pod has finished', async () => {
    const names = ['mounted', 'optional', 'unused'];
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'runner' } };
    const manifests = [...names.map((name) => configMap(name, {})), secret('pull', {}), secret('mounted', {}), account];
    await sync(
      manifests.map((manifest) => ({ ...made(manifest, [a, b]), name: manifest.kind + manifest.metadata.name })),
    );
    const spec = {
      serviceAccountName: 'runner',
      imagePullSecrets: [{ name: 'pull' }],
      volumes: [{ name: 'ca', projected: { sources: [{ configMap: { name: 'mounted' } }] } }],
      initContainers: [
        { name: 'setup', image: 'setup', envFrom: [{ configMapRef: { name: 'optional', optional: true } }] },
      ],
    };
    const user = await cluster.create(pod(spec, { name: 'user' }), a);

    const { changes } = await sync([], { prune: true });
    const kept = changes.filter(({ result }) => result !== 'done');
    expect(kept.map(({ namespace, kind, name, result }) => [namespace, kind, name, result])).toEqual([
      [a, 'ConfigMap', 'mounted', 'skipped'],
      [a, 'ConfigMap', 'optional', 'skipped'],
      [a, 'Secret', 'pull', 'skipped'],
      [a, 'ServiceAccount', 'runner', 'skipped'],
    ]);
    expect([changes.length, kept[0].reason]).toEqual([12, expect.stringContaining('the pod user uses it')]);
    await cluster.must('PATCH', `${pathIn(a, user)}/status`, { status: { phase: 'Succeeded' } });
    expect((await sync([], { prune: true })).lines).toEqual(kept.map(({ name }) => `${a}/${name} delete done`));
  });

  test('the registration tells which namespaces enforce, and names the install', async () => {
    const plain = await namespace('plain', {});
    const matchExpressions = [{ key: 'kubernetes.io/metadata.name', operator: 'In', values: [plain, a] }];
    const entry = {
      name: 'mutate.patchbay.k8s',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      clientConfig: { url: `${cluster.url}/never-called` },
      namespaceSelector: { matchExpressions },
    };
    const config = { objects: [made(CA, ['*'])] };
    try {
      await cluster.must('POST', REGISTRATIONS, { metadata: { name: id }, webhooks: [entry] });
      const lines = [`${a}/ca create planned`, `${plain}/ca create planned`];
      expect(await syncOnce(cluster, config)).toMatchObject({ name: id, lines, notes: [] });
      await cluster.must('POST', REGISTRATIONS, { metadata: { name: 'second' }, webhooks: [entry] });
      expect(await syncOnce(cluster, config)).toMatchObject({ status: 2, stderr: expect.stringContaining('--name') });
    } finally {
      for (const name of [id, 'second']) await cluster.request('DELETE', `${REGISTRATIONS}/${name}`);
    }
  });

  test('an immutable field takes --prune, and a replacement that is refused loses nothing', async () => {
    const PULL = secret('pull', { a: 'b' });
    await cluster.create(PULL, home);
    await sync([copy('pull', 'secrets'), made({ ...CA, immutable: true })]);
    await cluster.must('DELETE', pathIn(home, PULL));
    const type = 'kubernetes.io/dockerconfigjson';
    const source = await cluster.create(secret('pull', { '.dockerconfigjson': '{}' }, { type }), home);
    const objects = [copy('pull', 'secrets'), made(configMap('ca', { 'not a key': 'x' }))];
    const all = (result) => [`${a}/ca replace failed`, ...inBoth(`pull replace ${result}`)];
    expect((await sync(objects)).lines).toEqual(all('failed'));
    expect((await sync(objects, { prune: true })).lines).toEqual(all('done'));
    expect(await read(a, PULL)).toMatchObject({ type, data: source.data });
    expect(await read(a, CA)).toMatchObject({ data: CA.data, immutable: true });
  });

  test("a ServiceAccount's token is never copied", async () => {
    const metadata = { name: 'token', annotations: { 'kubernetes.io/service-account.name': 'default' } };
    await cluster.create(secret('token', {}, { metadata, type: 'kubernetes.io/service-account-token' }), home);
    expect((await sync([copy('token', 'secrets')])).lines).toEqual(inBoth('token create failed'));
  });

  test('a namespace that starts to terminate is no failure, and a kind that the cluster lacks costs the others nothing', async () => {
    const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'widget' } };
    let deleted;
    const terminate = () => (deleted ??= cluster.must('DELETE', `/api/v1/namespaces/${a}`));
    const { lines, unread } = await sync([made(widget), made(CA, [a, b])], {}, terminate);
    expect([lines, unread]).toMatchObject([[`${b}/ca create done`], [{ resource: 'widgets.example.com' }]]);
  });

  test('--watch takes up a kind once the cluster has it, and meanwhile serves the others', async () => {
    const mouse = { apiVersion: 'example.com/v1', kind: 'Mouse', metadata: { name: 'mouse' }, spec: { size: 1 } };
    const objects = [{ ...made(mouse), apiResource: 'mice.example.com' }, made(CA)];
    const args = ['sync', '-n', a, '--watch', '--apply', '--name', id, '-c', writeConfig(cluster, { objects })];
    const running = await startSync(args, cluster.kubeconfig);
    try {
      await eventually('the ConfigMap', () => read(a, CA));
      await eventually('the failure', () =>
        running.metric('patchbay_sync_objects{object="mice.example.com/mouse",state="failed"}'),
      );
      const properties = {
        spec: { type: 'object', properties: { size: { type: 'integer' }, tail: { type: 'integer', default: 2 } } },
      };
      await cluster.create({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: 'mice.example.com' },
        spec: {
          group: 'example.com',
          scope: 'Namespaced',
          names: { kind: 'Mouse', plural: 'mice' },
          versions: [
            { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object', properties } } },
          ],
        },
      });
      const stored = await eventually('the Mouse', () =>
        cluster.must('GET', `/apis/example.com/v1/namespaces/${a}/mice/mouse`),
      );
      expect(stored.spec).toEqual({ size: 1, tail: 2 });
    } finally {
      await running.stop();
    }
    expect(await sync(objects, { apply: false })).toMatchObject({ current: 2, changes: [] });
    expect((await sync([made(CA)], { prune: true })).lines).toEqual([`${a}/mouse delete done`]);
  });

  describe('beside the webhook', () => {
    const patch = (name, resource, overrides, operations = ['CREATE', 'UPDATE']) => ({
      mutator: 'patch',
      name,
      match: { namespaces: [`${id}-*`] },
      options: { apiResources: [resource], operations, overrides, podTemplate: !!overrides.spec?.template },
    });
    const withSteps = (steps, body) => withWebhook(cluster, steps, body, { registrationArgs: ['--name', id] });

    test("the steps' edits to our objects stay, and a refusal is named without the Secret's data", async () => {
      const password = 'hunter2-hunter2';
      await cluster.create(CA, home);
      await cluster.create(secret('pull', { password }), home);
      const steps = [
        patch('always', 'configmaps', { data: { old: 'overridden' } }),
        patch('at-first', 'configmaps', { data: { added: 'x' } }, ['CREATE']),
        {
          mutator: 'require',
          match: { namespaces: [a] },
          options: { apiResources: ['secrets'], that: '${{ false }}', message: '${{ object.data.password }}' },
        },
      ];
      await withSteps(steps, async () => {
        expect((await cluster.dryRun(secret('x', { password }), a)).text).toContain(btoa(password));
        const objects = [copy('ca'), copy('pull', 'secrets')];
        const { status, lines, stdout, stderr } = await syncOnce(cluster, { objects }, ['--apply']);
        expect([status, lines]).toEqual([
          1,
          [
            `${a}/ca create done`,
            `${a}/pull create failed`,
            ...['ca', 'pull'].map((name) => `${b}/${name} create done`),
          ],
        ]);
        for (const text of [password, btoa(password)]) expect(stdout + stderr).not.toContain(text);

        const before = await read(a, CA);
        expect(before.data).toEqual({ 'ca.crt': 'one', old: 'overridden', added: 'x' });
        for (const apply of [false, true]) expect((await sync([copy('ca')], { apply })).lines).toEqual([]);
        expect(await read(a, CA)).toEqual(before);
        await edit(home, CA, { data: { 'ca.crt': 'two' } });
        await sync([copy('ca')]);
        expect((await read(a, CA)).data).toEqual({ ...before.data, 'ca.crt': 'two' });
      });
    });

    test('an empty patch gets existing objects what they missed, but never a pod or a pod template', async () => {
      const audited = await namespace('audited', AUDIT);
      const labels = { app: 'web' };
      const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod().spec } };
      const web = await cluster.create(
        { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec },
        a,
      );
      const running = await cluster.create(pod(), a);
      const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } };
      const tier = { metadata: { labels: { tier: 'gold' } } };
      const steps = [
        patch('accounts', 'serviceaccounts', { automountServiceAccountToken: false }),
        patch('pods', 'pods', tier),
        patch('namespaces', 'namespaces', tier),
        patch('templates', 'deployments.apps', { spec: { template: tier } }),
      ];
      const accounts = (result) => [a, b, home].map((where) => `${where}/default patch ${result}`);
      const only = { withSteps: steps, steps: ['accounts'] };
      expect((await sync([], only)).lines).toEqual(accounts('failed'));

      await withSteps(steps, async () => {
        expect((await sync([], { ...only, apply: false })).lines).toEqual(accounts('planned'));
        expect((await sync([], { withSteps: steps })).lines.sort()).toEqual(
          [
            ...accounts('done'),
            ...[a, b, home].map((name) => `${name}/${name} patch done`),
            `${a}/web patch skipped`,
          ].sort(),
        );
        expect((await read(a, account)).automountServiceAccountToken).toBe(false);
        expect((await read(audited, account)).automountServiceAccountToken).toBeUndefined();
        expect((await sync([], { withSteps: steps })).lines).toEqual([`${a}/web patch skipped`]);
        // This config would leave the template alone, but the webhook's would not.
        const other = [patch('labels', 'deployments.apps', tier)];
        expect((await sync([], { withSteps: other })).lines).toEqual([`${a}/web patch skipped`]);
        expect([await read(a, web), await read(a, running)]).toEqual([web, running]);
      });
    });
  });
});
