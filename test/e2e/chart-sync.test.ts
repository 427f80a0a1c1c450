// `sync --watch` as the chart runs it: with the pod's own arguments and config, under the chart's real RBAC.
import { parseYaml } from '../../src/yaml/read.ts';
import { collectionPath, describeWithCluster, AUDIT, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { render } from '../support/chart.ts';
import { eventually, patchbay, scratchFolder } from '../support/processes.ts';
import { configDocument, pod } from '../support/requests.ts';
import { configMap, MERGE, pathIn, secret, startSync, syncOnce, writeConfig } from '../support/sync.ts';
import { withWebhook } from '../support/webhook.ts';

const RBAC = 'rbac.authorization.k8s.io';
const APPLY = { 'content-type': 'application/apply-patch+yaml' };
const PASSWORD = 'hunter2-hunter2';

const CA = configMap('ca', { 'ca.crt': 'one' });
const PULL = secret('pull', { password: PASSWORD });
const ROLE = {
  apiVersion: `${RBAC}/v1`,
  kind: 'Role',
  metadata: { name: 'pod-reader' },
  rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }],
};
const BINDING = {
  apiVersion: `${RBAC}/v1`,
  kind: 'RoleBinding',
  metadata: { name: 'pod-reader' },
  roleRef: { apiGroup: RBAC, kind: 'Role', name: 'pod-reader' },
  subjects: [{ kind: 'Group', name: '${{ namespaceObject.metadata.name }}' }],
};
const POLICY = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: 'deny' },
  spec: { podSelector: {} },
};
const ALL = [CA, PULL, ROLE, BINDING, POLICY];
const OBJECTS = [
  { name: 'ca', copy: { apiResource: 'configmaps', namespace: 'platform', name: 'ca' } },
  {
    name: 'pull',
    match: { namespaces: ['team-*'] },
    copy: { apiResource: 'secrets', namespace: 'platform', name: 'registry', as: 'pull' },
  },
  ...[ROLE, BINDING, POLICY].map((manifest) => ({ name: manifest.kind, manifest })),
];
const VALUES = {
  config: { steps: [], objects: OBJECTS.slice(0, 2) },
  configs: { rest: { objects: OBJECTS.slice(2) } },
  sync: { enabled: true, prune: true },
};

const isOfSync = ({ metadata }) => metadata.labels['app.kubernetes.io/component'] === 'sync';
const podOf = (objects) => objects.filter(isOfSync).find(({ kind }) => kind === 'Deployment').spec.template;

describeWithCluster(
  "the chart's sync",
  () => {
    const everything = Object.fromEntries(
      ['networkPolicy', 'serviceMonitor', 'prometheusRule'].map((key) => [key, { enabled: true }]),
    );

    test('is off by default, changes no other object, and is selected by none', async () => {
      const [off, on] = await Promise.all([
        render({ ...VALUES, ...everything, sync: {} }),
        render({ ...VALUES, ...everything }),
      ]);
      expect(on.filter((object) => !isOfSync(object))).toEqual(off);
      const { labels } = podOf(on).metadata;
      for (const object of on) {
        const selector = object.spec?.podSelector ?? object.spec?.selector;
        if (!selector) continue;
        const selects = Object.entries(selector.matchLabels ?? selector).every(([key, value]) => labels[key] === value);
        expect([object.kind, selects]).toEqual([object.kind, isOfSync(object)]);
      }
    });

    test('may delete only with prune, and gets the config flags of extraArgs', async () => {
      const extraArgs = ['--values', '/a.yaml', '--client-name=x', '--config=/b'];
      const objects = await render({ ...VALUES, sync: { enabled: true }, extraArgs });
      expect(JSON.stringify(objects.filter(isOfSync))).not.toMatch(/delete|--prune/);
      expect(podOf(objects).spec.containers[0].args.slice(-4)).toEqual([
        '--log-level=info',
        '--values',
        '/a.yaml',
        '--config=/b',
      ]);
    });

    test.each([false, true])('has the rights that `patchbay registration` prints, with prune %s', async (prune) => {
      const flags = ['--service', 'patchbay/patchbay', '--sync-account', 'patchbay/patchbay-sync'];
      const folder = scratchFolder();
      const file = folder.write('patchbay.yaml', configDocument([], { objects: OBJECTS }));
      const { stdout } = await patchbay(['registration', '-c', file, ...flags, ...(prune ? ['--sync-prune'] : [])]);
      folder.remove();
      const grantsOf = (objects) =>
        objects
          .flatMap(({ kind, metadata: { name, namespace }, rules = [], subjects = [] }) =>
            [
              ...rules.flatMap((rule) =>
                rule.verbs.map((verb) => [verb, rule.apiGroups, rule.resources, rule.resourceNames]),
              ),
              ...subjects.map((subject) => [subject.namespace, subject.name]),
            ].map((grant) => [kind, namespace, name, ...grant].join(' ')),
          )
          .sort();
      const printed = grantsOf(parseYaml(stdout, 'stdout').map(({ value }) => value));
      expect(printed).toEqual(grantsOf((await render({ ...VALUES, sync: { enabled: true, prune } })).filter(isOfSync)));
      expect(printed.filter((grant) => grant.includes(' pods '))).toHaveLength(Number(prune));
    });

    test.each([
      'copy: {apiResource: secrets, namespace: a}',
      'copy: {apiResource: "*", namespace: a, name: a}',
      'manifest: {apiVersion: v1, kind: Secret}',
      'manifest: {apiVersion: v1, kind: Pod, metadata: {name: a}}',
    ])('grants nothing for %s', async (entry) => {
      const config = `steps: []\nobjects:\n  - name: a\n    ${entry}\n`;
      await expect(render({ config, sync: { enabled: true } })).rejects.toThrow(/config\.objects\[0\]/);
    });

    describe('installed', () => {
      let cluster, sync, args;
      const tokens = {};
      const read = async (where, object) => {
        const { status, body } = await cluster.request('GET', pathIn(where, object));
        return status === 404 ? undefined : body;
      };
      const edit = (where, object, patch) => cluster.must('PATCH', pathIn(where, object), patch, MERGE);
      const hasAll = (where) =>
        eventually(`the objects of ${where}`, async () =>
          (await Promise.all(ALL.map((object) => read(where, object)))).every(Boolean),
        );
      const hasCa = (where, text) =>
        eventually(`${where} to have ${text}`, async () => (await read(where, CA)).data['ca.crt'] === text);
      const counts = (state, number) =>
        eventually(
          `${number} ${state}`,
          async () => (await sync.metric(`patchbay_sync_objects{object="configmaps/ca",state="${state}"}`)) === number,
        );
      const as = (account) => ({ authorization: `Bearer ${tokens[account]}` });

      beforeAll(async () => {
        cluster = await startControlPlane();
        await Promise.all(['patchbay', 'platform'].map((name) => cluster.namespace({ name, labels: ENFORCE })));
        await cluster.namespace({ name: 'team-a', labels: ENFORCE });
        await cluster.create(CA, 'platform');
        await cluster.create(secret('registry', PULL.stringData), 'platform');
        const objects = await render(VALUES);
        for (const object of objects.filter(({ kind }) => kind !== 'Pod'))
          await cluster.create(object, object.metadata.namespace);
        for (const name of ['patchbay', 'patchbay-sync'])
          tokens[name] = (
            await cluster.must('POST', `/api/v1/namespaces/patchbay/serviceaccounts/${name}/token`, {})
          ).status.token;
        const { metadata, spec } = podOf(objects);
        expect(spec.serviceAccountName).toBe('patchbay-sync');
        const files = spec.volumes[0].downwardAPI.items.map(({ path, fieldRef }) =>
          cluster.folder.write(path, metadata.annotations[/'(.*)'/.exec(fieldRef.fieldPath)[1]]),
        );
        args = spec.containers[0].args.flatMap((arg) =>
          arg === '--config=/app/config' ? files.map((file) => `--config=${file}`) : arg,
        );
        sync = await startSync(args, cluster.kubeconfigFor(tokens['patchbay-sync']));
      });
      afterAll(async () => {
        await sync?.stop();
        await cluster?.stop();
      });

      test('old and new enforcing namespaces get their objects, and no other does', async () => {
        await cluster.namespace({ name: 'team-audited', labels: AUDIT });
        await cluster.namespace({ name: 'team-b', labels: ENFORCE });
        await Promise.all(['team-a', 'team-b'].map(hasAll));
        expect(atob((await read('team-b', PULL)).data.password)).toBe(PASSWORD);
        expect((await read('team-b', BINDING)).subjects[0].name).toBe('team-b');
        expect(await Promise.all([read('team-audited', CA), read('patchbay', CA), read('platform', PULL)])).toEqual([
          undefined,
          undefined,
          undefined,
        ]);
      });

      test('its account can read and write no other Secret or ConfigMap', async () => {
        for (const other of [secret('other', { a: 'b' }), configMap('other', { a: 'b' }), secret('registry', {})]) {
          const stored = await cluster.create(other, 'team-a');
          const [path, collection] = [pathIn('team-a', other), collectionPath(other, 'team-a')];
          const fresh = { ...other, metadata: { name: 'fresh' } };
          const attempts = [
            ['GET', path],
            ['GET', collection],
            ['GET', collectionPath(other)],
            ['GET', `${collectionPath(other)}?watch=true&timeoutSeconds=1`],
            ['GET', `${collectionPath(other)}?labelSelector=patchbay.k8s/synced-by`],
            ['GET', `${collectionPath(other)}?fieldSelector=metadata.name=${other.metadata.name}`],
            ['PUT', path, stored],
            ['PATCH', path, {}],
            ['DELETE', path],
            ['DELETE', collection],
            ['POST', collection, fresh],
            ['PATCH', `${pathIn('team-a', fresh)}?fieldManager=x`, fresh, APPLY],
          ];
          for (const [method, url, body, headers] of attempts) {
            const { status } = await cluster.request(method, url, body, { ...headers, ...as('patchbay-sync') });
            expect([method, url, status]).toEqual([method, url, 403]);
          }
        }
      });

      test("the webhook's account can read no Secret but its own, and write no copy", async () => {
        const statusOf = async (method, path, body) =>
          (await cluster.request(method, path, body, as('patchbay'))).status;
        expect(await statusOf('GET', '/api/v1/namespaces/patchbay/secrets/patchbay-tls')).toBe(200);
        await cluster.create(secret('other', {}), 'patchbay');
        const others = [
          'patchbay/secrets',
          'patchbay/secrets/other',
          'platform/secrets/registry',
          'team-a/secrets/pull',
        ];
        for (const path of ['/api/v1/secrets', ...others.map((end) => `/api/v1/namespaces/${end}`)])
          expect([path, await statusOf('GET', path)]).toEqual([path, 403]);
        expect(await statusOf('PATCH', pathIn('team-a', CA), {})).toBe(403);
      });

      test('a copy that is edited or deleted comes back', async () => {
        await edit('team-a', CA, { data: { 'ca.crt': 'edited' } });
        await cluster.must('DELETE', pathIn('team-b', PULL));
        await Promise.all([hasCa('team-a', 'one'), hasAll('team-b')]);
        await eventually(
          'the count',
          async () => (await sync.metric('patchbay_sync_writes_total{action="update"}')) === 1,
        );
        expect(await sync.metric('patchbay_sync_cache_age_seconds')).toBeGreaterThanOrEqual(0);
      });

      test('an object that is not ours is counted, and stays through a change of the source and of the mode', async () => {
        await cluster.namespace({ name: 'team-own' });
        const theirs = await cluster.create(configMap('ca', { own: 'x' }), 'team-own');
        const label = (labels) => cluster.must('PATCH', '/api/v1/namespaces/team-own', { metadata: { labels } });
        await label(ENFORCE);
        await Promise.all([hasAll('team-own'), counts('conflict', 1)]);
        await edit('platform', CA, { data: { 'ca.crt': 'two' } });
        await Promise.all(['team-a', 'team-b'].map((where) => hasCa(where, 'two')));
        await label(AUDIT);
        await Promise.all([eventually('pruning', async () => !(await read('team-own', PULL))), counts('conflict', 0)]);
        expect(await read('team-own', CA)).toEqual(theirs);
      });

      test('a copy that a pod mounts is pruned only once that pod has gone', async () => {
        const where = await cluster.namespace({ name: 'team-leaving', labels: ENFORCE });
        await hasAll(where);
        const user = await cluster.create(pod({ volumes: [{ name: 'ca', configMap: { name: 'ca' } }] }), where);
        await cluster.must('PATCH', `/api/v1/namespaces/${where}`, { metadata: { labels: AUDIT } });
        await Promise.all([eventually('pruning', async () => !(await read(where, PULL))), counts('leftover', 1)]);
        expect(await read(where, CA)).toBeDefined();
        await cluster.must('DELETE', pathIn(where, user));
        await eventually('pruning', async () => !(await read(where, CA)));
      });

      test('the copies outlast a deleted source, and follow the next', async () => {
        await cluster.must('DELETE', pathIn('platform', CA));
        await counts('failed', 2);
        await hasCa('team-a', 'two');
        await cluster.create(configMap('ca', { 'ca.crt': 'three' }), 'platform');
        await Promise.all([hasCa('team-a', 'three'), counts('current', 2)]);
      });

      test("a step's edit of a copy makes no loop, and a refused namespace is tried again", async () => {
        const options = { apiResources: ['configmaps'], operations: ['CREATE', 'UPDATE'] };
        const steps = [
          {
            mutator: 'patch',
            options: { ...options, overrides: { data: { by: '${{ request.uid }}' } } },
            match: { namespaces: ['team-a'] },
          },
          {
            mutator: 'require',
            options: { ...options, that: '${{ object.data["ca.crt"] != "four" }}', message: 'no' },
            match: { namespaces: ['team-b'] },
          },
        ];
        const body = async () => {
          await edit('platform', CA, { data: { 'ca.crt': 'four' } });
          await Promise.all([hasCa('team-a', 'four'), counts('failed', 1)]);
          const written = await read('team-a', CA);
          expect(written.data.by).toBeDefined();
          // By the time of this namespace's objects, sync has long heard of its own write.
          await cluster.namespace({ name: 'team-c', labels: ENFORCE });
          await hasAll('team-c');
          expect(await read('team-a', CA)).toEqual(written);
        };
        await withWebhook(cluster, steps, body, { registrationArgs: ['--name', 'second'] });
        expect(sync.output()).toMatch(/"namespace":"team-b","kind":"ConfigMap".*"result":"failed"/);
        await hasCa('team-b', 'four');
      });

      test('while its registration is deleted, an excluded namespace still gets nothing', async () => {
        const path = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';
        const { webhooks } = await cluster.must('GET', `${path}/patchbay`);
        await cluster.must('DELETE', `${path}/patchbay`);
        await cluster.must('DELETE', pathIn('team-a', POLICY));
        await hasAll('team-a');
        await counts('current', 3);
        expect(await read('patchbay', CA)).toBeUndefined();
        await cluster.must('POST', path, { metadata: { name: 'patchbay' }, webhooks });
      });

      test("it stops on SIGTERM, and has logged no Secret's data", async () => {
        expect(await sync.stop('SIGTERM')).toBe(0);
        for (const text of [PASSWORD, btoa(PASSWORD)]) expect(sync.output()).not.toContain(text);
      });

      test('rights by name reach neither a source that is not named nor what a removed entry made', async () => {
        const objects = [{ ...OBJECTS[1], copy: { ...OBJECTS[1].copy, name: 'unnamed' } }];
        const before = await read('team-a', PULL);
        const kubeconfig = cluster.kubeconfigFor(tokens['patchbay-sync']);
        const { status, lines, notes } = await syncOnce(
          cluster,
          writeConfig(cluster, { objects }),
          ['--apply', '--prune'],
          kubeconfig,
        );
        expect([status, lines]).toEqual([1, ['a', 'b', 'c'].map((team) => `team-${team}/pull update failed`)]);
        expect(notes).toEqual([expect.stringContaining('removed entries')]);
        expect(await read('team-a', PULL)).toEqual(before);
        await hasAll('team-a');
      });

      test('--prune refuses a config whose objects are not the installed ones', async () => {
        const { metadata, spec } = await cluster.must('GET', '/apis/apps/v1/namespaces/patchbay/deployments/patchbay');
        const ownerReferences = [
          { apiVersion: 'apps/v1', kind: 'Deployment', name: 'patchbay', uid: metadata.uid, controller: true },
        ];
        const { selector, template } = spec;
        await cluster.create(
          {
            apiVersion: 'apps/v1',
            kind: 'ReplicaSet',
            metadata: { name: 'patchbay-1', ownerReferences },
            spec: { selector, template },
          },
          'patchbay',
        );
        const run = (objects) => syncOnce(cluster, { objects }, ['--apply', '--prune']);
        expect(await run(OBJECTS.slice(0, 1))).toMatchObject({ status: 2, stderr: expect.stringContaining('objects') });
        expect(await run(OBJECTS)).toMatchObject({ status: 0, notes: [] });
        await hasAll('team-a');
      });
    });
  },
  ['etcd', 'kube-apiserver', 'helm'],
);
