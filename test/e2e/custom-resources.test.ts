// NamespaceConfigs and StepExceptions in a cluster: two replicas with the chart's rights, behind a proxy that can stall.
import { readFileSync, writeFileSync } from 'node:fs';
import { ofKind, render } from '../support/chart.ts';
import { collectionPath, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { eventually } from '../support/processes.ts';
import { configDocument, pod } from '../support/requests.ts';
import { patchIn, privilegedPod, reviewOf, sample } from '../support/service.ts';
import { startTcpProxy } from '../support/tcp-proxy.ts';
import { labelling, namespaceConfig, stepException } from '../support/tenancy.ts';
import { register, registrationOf, startWebhook } from '../support/webhook.ts';

const STEPS = [{ mutator: 'privileged' }];
const BOTH = { tenants: { mutators: ['labels', 'patch'] }, exceptions: { namespace: 'exceptions' } };
const MERGE = { 'content-type': 'application/merge-patch+json' };
const as = (user) => ({ 'impersonate-user': user });

function suite() {
  let cluster, controllers, proxy, chart, configFile;
  const replicas = [];

  beforeAll(async () => {
    [cluster, chart] = await Promise.all([startControlPlane(), render({ config: { ...BOTH, steps: STEPS } })]);
    controllers = startControllers(cluster, ['clusterrole-aggregation']);
    proxy = await startTcpProxy(() => Number(new URL(cluster.url).port));
    await cluster.namespace({ name: 'patchbay' });
    await cluster.create(ofKind(chart, 'ServiceAccount'), 'patchbay');
    // At first, with the rights of an install that has neither kind.
    const role = ofKind(chart, 'ClusterRole');
    await cluster.create({ ...role, rules: role.rules.filter(({ apiGroups }) => apiGroups[0] !== 'patchbay.k8s') });
    await cluster.create(ofKind(chart, 'ClusterRoleBinding'));

    const account = '/api/v1/namespaces/patchbay/serviceaccounts/patchbay';
    const { token } = (await cluster.must('POST', `${account}/token`, { spec: {} })).status;
    const direct = readFileSync(cluster.kubeconfigFor(token), 'utf8');
    const kubeconfig = cluster.folder.write('proxied', direct.replace(cluster.url, `https://127.0.0.1:${proxy.port}`));
    configFile = cluster.folder.write('patchbay.yaml', configDocument(STEPS, BOTH));
    const start = async () => replicas.push(await startWebhook(configFile, { args: ['--kubeconfig', kubeconfig] }));
    await Promise.all([start(), start()]);
  });
  afterAll(async () => {
    await Promise.all([...replicas, controllers].map((server) => server?.stop()));
    await proxy?.stop();
    await cluster?.stop();
  });

  const pathOf = (object, namespace) => `${collectionPath(object, namespace)}/${object.metadata.name}`;
  const change = (object, namespace, patch) => cluster.must('PATCH', pathOf(object, namespace), patch, MERGE);
  const remove = (object, namespace) => cluster.must('DELETE', pathOf(object, namespace));
  const onEveryReplica = (what, check) => eventually(what, async () => (await Promise.all(replicas.map(check)), true));
  const everyLogHas = (text) => onEveryReplica(text, async (replica) => expect(replica.output()).toContain(text));

  const expectReady = (object, namespace, condition) =>
    eventually(`the status of ${object.metadata.name}`, async () => {
      const { metadata, status } = await cluster.must('GET', pathOf(object, namespace));
      const observedGeneration = metadata.generation;
      expect(status).toMatchObject({
        observedGeneration,
        conditions: [{ type: 'Ready', observedGeneration, ...condition }],
      });
      return status;
    });

  async function patchFor(replica, object, namespace) {
    const fieldsV1 = { 'f:spec': { 'f:containers': { 'k:{"name":"app"}': { '.': {} } } } };
    const managedFields = [{ manager: 'kubectl', operation: 'Update', fieldsV1 }];
    const userInfo = { username: `system:serviceaccount:${namespace}:default` };
    const sent = { ...object, metadata: { ...object.metadata, labels: { app: 'app' }, managedFields } };
    const answer = await replica.post('/mutate', reviewOf(sent, { namespace, userInfo }));
    return patchIn(answer) ?? [];
  }

  /** Waits until every replica adds just these labels to a pod. */
  const expectLabels = (namespace, labels) =>
    onEveryReplica('the labels', async (replica) => {
      const added = (await patchFor(replica, pod(), namespace)).filter(({ path }) => path.includes('/labels/'));
      expect(Object.fromEntries(added.map(({ path, value }) => [path.split('/').at(-1), value]))).toEqual(labels);
    });

  const expectSpared = (namespace, spared) =>
    onEveryReplica(`${namespace} to be spared: ${spared}`, async (replica) => {
      const patch = await patchFor(replica, privilegedPod(), namespace);
      expect(patch.some(({ path }) => path.endsWith('/privileged'))).toBe(!spared);
    });
  const sparing = (name, namespace, spec) =>
    stepException(name, { steps: ['privileged'], match: { namespaces: [namespace] }, ...spec });

  describe('before the install is whole', () => {
    test("without the rights, replicas say so, are ready, and run the platform's steps", async () => {
      await everyLogHas('the right to list and watch is missing');
      await expectSpared('default', false);
    });

    test('they warn while anyone could create the namespace of the exceptions', async () => {
      await everyLogHas('the namespace of the exceptions does not exist');
      await cluster.namespace({ name: 'exceptions' });
    });

    test('without the CRDs they say so, and find them when they come', async () => {
      await cluster.must('PUT', pathOf(ofKind(chart, 'ClusterRole')), ofKind(chart, 'ClusterRole'));
      await everyLogHas('the CRD namespaceconfigs.patchbay.k8s is missing');
      await everyLogHas('the CRD stepexceptions.patchbay.k8s is missing');
      await expectSpared('default', false);

      const isAggregated = ({ metadata }) => Object.keys(metadata.labels).some((key) => key.includes('aggregate-to'));
      for (const object of chart)
        if (object.kind === 'CustomResourceDefinition' || isAggregated(object)) await cluster.create(object);
      await everyLogHas('can watch NamespaceConfigs again');
      await everyLogHas('can watch StepExceptions again');
    });
  });

  describe('status', () => {
    test('follows each generation, and kubectl shows it', async () => {
      const namespace = await cluster.namespace();
      const object = await cluster.create(namespaceConfig('team', labelling({ team: 'a' })), namespace);
      await expectReady(object, namespace, { status: 'True', reason: 'InEffect' });

      await change(object, namespace, { spec: { steps: [{ mutator: 'labels', optoins: {} }] } });
      const message = expect.stringContaining('spec.steps[0].optoins: unknown key');
      await expectReady(object, namespace, { status: 'False', reason: 'Invalid', message });
      const { stdout } = await cluster.kubectl(['get', 'namespaceconfigs', '-n', namespace]);
      expect(stdout).toMatch(/^NAME +READY +REASON +AGE\nteam +False +Invalid +\d/);
      await remove(object, namespace);
    });

    test('is put right when it is overwritten, but not for ever', async () => {
      const namespace = await cluster.namespace();
      const object = await cluster.create(namespaceConfig('contested', labelling({ team: 'a' })), namespace);
      const overwrite = () =>
        cluster.must('PATCH', `${pathOf(object, namespace)}/status`, { status: { conditions: [] } }, MERGE);
      await expectReady(object, namespace, { status: 'True' });
      await overwrite();
      await expectReady(object, namespace, { status: 'True' });
      await onEveryReplica('the replicas to give up', async (replica) => {
        await overwrite();
        expect(replica.output()).toContain('another writer keeps changing this status');
      });
    });

    test('tells of objects past the limits, and of one that has come to count', async () => {
      const namespace = await cluster.namespace();
      const objects = [...'abcdefghijk'].map((name) => namespaceConfig(name, labelling({ [name]: 'yes' })));
      for (const object of objects.toReversed()) await cluster.create(object, namespace);
      await expectReady(objects[10], namespace, { status: 'False', reason: 'TooMany' });

      await remove(objects[0], namespace);
      await expectReady(objects[10], namespace, { status: 'True' });
      await expectLabels(namespace, Object.fromEntries([...'bcdefghijk'].map((name) => [name, 'yes'])));

      const hostile = [
        [{ wide: Array(1000).fill({}) }, 'entries'],
        [JSON.parse(`${'{"a":'.repeat(100)}1${'}'.repeat(100)}`), 'nested'],
        [{ long: 'x'.repeat(100_000) }, 'larger than'],
      ];
      for (const [index, [options, words]] of hostile.entries()) {
        await change(objects[index + 1], namespace, { spec: { steps: [{ mutator: 'patch', options }] } });
        await expectReady(objects[index + 1], namespace, {
          reason: 'Invalid',
          message: expect.stringContaining(words),
        });
      }
      const invalid = 'patchbay_custom_resources{kind="NamespaceConfig",ready="False"}';
      await onEveryReplica('the metric', async (replica) => expect(await sample(replica, invalid)).toBe(3));
      await cluster.must('DELETE', collectionPath(objects[0], namespace));
    });
  });

  describe('on every replica', () => {
    test('a NamespaceConfig takes effect when it is created, changed and deleted', async () => {
      const [namespace, other] = [await cluster.namespace(), await cluster.namespace()];
      const object = await cluster.create(namespaceConfig('team', labelling({ team: 'a' })), namespace);
      await expectLabels(namespace, { team: 'a' });
      await expectLabels(other, {});
      await change(object, namespace, { spec: { steps: labelling({ team: 'b' }) } });
      await expectLabels(namespace, { team: 'b' });
      await remove(object, namespace);
      await expectLabels(namespace, {});
    });

    test('so does a StepException', async () => {
      const [first, second] = [await cluster.namespace(), await cluster.namespace()];
      const object = await cluster.create(sparing('incident', first), 'exceptions');
      await expectSpared(first, true);
      await expectSpared(second, false);
      await change(object, 'exceptions', { spec: { match: { namespaces: [second] } } });
      await expectSpared(second, true);
      await expectSpared(first, false);
      await remove(object, 'exceptions');
      await expectSpared(second, false);
    });

    test('an exception ends at its time', async () => {
      const namespace = await cluster.namespace();
      const object = await cluster.create(sparing('brief', namespace), 'exceptions');
      await expectSpared(namespace, true);
      const until = new Date(Date.now() + 1000).toISOString();
      await change(object, 'exceptions', { spec: { until } });
      await expectSpared(namespace, false);
      expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(until));
      await expectReady(object, 'exceptions', { status: 'False', reason: 'Expired' });
    });

    test('an exception in another namespace counts for nothing', async () => {
      const [namespace, witness] = [await cluster.namespace(), await cluster.namespace()];
      const object = await cluster.create(sparing('own', namespace), namespace);
      // One watch brings both, in order.
      await cluster.create(sparing('witness', witness), 'exceptions');
      await expectSpared(witness, true);
      await expectSpared(namespace, false);
      await expectReady(object, namespace, { status: 'False', reason: 'NoEffect' });
    });

    test("under a watch that has silently stalled, exceptions count for nothing, and tenants' steps go on", async () => {
      const namespace = await cluster.namespace();
      await cluster.create(sparing('stalled', namespace), 'exceptions');
      await cluster.create(namespaceConfig('team', labelling({ team: 'a' })), namespace);
      await expectSpared(namespace, true);
      await expectLabels(namespace, { team: 'a' });

      proxy.stall();
      await expectSpared(namespace, false);
      await expectLabels(namespace, { team: 'a' });
      await everyLogHas('the watch on StepExceptions is stale');
      proxy.resume();
      await proxy.hangUp();
      await expectSpared(namespace, true);
    });
  });

  describe('with the webhooks registered', () => {
    let registration;
    beforeAll(async () => {
      registration = await registrationOf(replicas[0], ['--exclude-namespace', 'patchbay']);
      await register(
        cluster,
        registration.filter(({ webhooks }) => webhooks),
      );
    });

    test('the chart gives the CRDs and roles that patchbay registration prints', () => {
      const printed = registration.filter(({ webhooks, metadata }) => !webhooks && !metadata.name.endsWith('-serve'));
      const rendered = printed.map((one) => chart.find(({ metadata }) => metadata.name === one.metadata.name));
      expect(printed).toHaveLength(4);
      expect(rendered).toMatchObject(printed);
    });

    test.each([
      ['a misspelt key', namespaceConfig('bad', [{ ...labelling({ a: 'b' })[0], macth: {} }]), 'macth: unknown key'],
      ['a misspelt option', namespaceConfig('bad', [{ mutator: 'labels', options: { lables: {} } }]), 'lables'],
      ['an empty match', namespaceConfig('bad', [{ ...labelling({ a: 'b' })[0], match: null }]), 'match: is empty'],
      ['a mutator that tenants lack', namespaceConfig('bad', [{ mutator: 'privileged' }]), 'may not use'],
      ['no end', sparing('bad', 'shop', { until: undefined }), 'spec.until'],
      ['a misspelt selector', sparing('bad', 'shop', { match: [{ namespaces: ['a'], objectSelectr: {} }] }), 'Selectr'],
    ])("%s is refused with check's message, even in Patchbay's namespace", async (_, object, words) => {
      const { status, body } = await cluster.dryRun(object, 'patchbay');
      expect([status, body.message]).toEqual([400, expect.stringContaining(words)]);
      expect(body.message).toContain('admission webhook "custom-resources.patchbay.k8s" denied the request: spec.');
    });

    test.each([false, true])(
      'kubectl applies an entry, and then a list of them; server-side: %s',
      async (isServerSide) => {
        const namespace = await cluster.namespace();
        const entry = { namespaces: [namespace], objectSelector: { matchLabels: { app: 'app' } } };
        for (const [team, match] of Object.entries({ a: entry, b: [{ namespaces: ['other'] }, entry] })) {
          const object = namespaceConfig('team', [{ ...labelling({ team })[0], match }]);
          const exception = sparing(namespace, namespace, { match });
          const items = [
            { ...object, metadata: { ...object.metadata, namespace } },
            { ...exception, metadata: { ...exception.metadata, namespace: 'exceptions' } },
          ];
          const file = cluster.folder.write('applied.json', { apiVersion: 'v1', kind: 'List', items });
          const { stderr } = await cluster.kubectl(['apply', `--server-side=${isServerSide}`, '-f', file]);
          expect(stderr).toBe('');
          await expectLabels(namespace, { team });
          await expectSpared(namespace, true);
        }
      },
    );

    test('one that has no effect is taken, with a warning', async () => {
      const { status, warnings } = await cluster.dryRun(sparing('idle', 'shop'), 'patchbay');
      expect([status, warnings]).toEqual([201, [expect.stringContaining('only the StepExceptions of the namespace')]]);
    });

    test('an admin can write a NamespaceConfig and no StepException, and an editor can only read', async () => {
      const namespace = await cluster.namespace({ labels: ENFORCE });
      for (const [role, where] of [
        ['admin', namespace],
        ['admin', 'exceptions'],
        ['edit', namespace],
        ['view', namespace],
      ]) {
        const binding = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'RoleBinding', metadata: { name: role } };
        const subjects = [{ kind: 'User', name: role }];
        await cluster.create({ ...binding, subjects, roleRef: { kind: 'ClusterRole', name: role } }, where);
      }
      const object = namespaceConfig('team', labelling({ team: 'a' }));
      const [path, status] = [pathOf(object, namespace), { status: { conditions: [] } }];
      await eventually('admin', () => cluster.must('POST', collectionPath(object, namespace), object, as('admin')));
      await eventually('edit', () => cluster.must('GET', path, undefined, as('edit')));
      const forbidden = await Promise.all([
        cluster.dryRun(sparing('own', namespace), namespace, as('admin')),
        cluster.dryRun(sparing('own', namespace), 'exceptions', as('admin')),
        cluster.request('PATCH', `${path}/status`, status, { ...MERGE, ...as('admin') }),
        cluster.request('DELETE', path, undefined, as('edit')),
        cluster.request('GET', path, undefined, as('view')),
        cluster.request('DELETE', path, undefined, as('system:serviceaccount:patchbay:patchbay')),
      ]);
      expect(forbidden.map((answer) => answer.status)).toEqual([403, 403, 403, 403, 403, 403]);
    });

    test('kubectl explains the fields', async () => {
      const explain = async (field) => (await cluster.kubectl(['explain', field])).stdout;
      await eventually('the schema', async () => (await explain('namespaceconfigs.spec.steps')).includes('built-in'));
      expect(await explain('stepexceptions.spec.match.namespaces')).toContain('Namespace names');
    });

    test('after a reload, an object that has turned bad says so, and all but its spec can still change', async () => {
      const namespace = await cluster.namespace();
      const object = await cluster.create(namespaceConfig('team', labelling({ team: 'a' })), namespace);
      await expectReady(object, namespace, { status: 'True' });
      writeFileSync(configFile, JSON.stringify(configDocument(STEPS, { tenants: { mutators: ['patch'] } })));
      await everyLogHas('config reloaded');
      await expectReady(object, namespace, { status: 'False', message: expect.stringContaining('may not use labels') });
      await change(object, namespace, { metadata: { labels: { owner: 'a' } } });
      await expect(change(object, namespace, { spec: { steps: labelling({ team: 'b' }) } })).rejects.toThrow('400');
    });

    test('a reload ends and starts a watch', async () => {
      const watchesExceptions = (wanted) =>
        onEveryReplica('the watch', async (replica) =>
          expect((await replica.metrics()).includes('patchbay_custom_resources{kind="StepException"')).toBe(wanted),
        );
      await watchesExceptions(false);
      const namespace = await cluster.namespace();
      const object = await cluster.create(sparing('later', namespace), 'exceptions');
      writeFileSync(configFile, JSON.stringify(configDocument(STEPS, BOTH)));
      await watchesExceptions(true);
      await expectReady(object, 'exceptions', { status: 'True' });
      await expectSpared(namespace, true);
    });
  });
}

describeWithControllers('custom resources', () => describeWithCluster('as the chart installs them', suite, ['helm']));
