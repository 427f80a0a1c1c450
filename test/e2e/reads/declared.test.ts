// The config's `reads` and the variable `serviceAccount`, under the rights that the chart grants and no others.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request as send } from 'node:https';
import { loopbackCertificate } from '../../support/certificate.ts';
import { render } from '../../support/chart.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { deployment } from '../../support/objects.ts';
import { definitionOf } from '../../support/policies.ts';
import { eventually, patchbay } from '../../support/processes.ts';
import { configDocument, pod } from '../../support/requests.ts';
import { installWebhook } from '../../support/webhook.ts';

const READS = {
  sizes: { apiResource: 'configmaps', namespace: 'platform', name: 'sizes' },
  settings: { apiResource: 'configmaps', name: 'settings' },
  packages: { apiResource: 'packages.example.com', selector: { matchLabels: { active: 'yes' } } },
  zone: { apiResource: 'zones.example.com', name: 'home', clusterScoped: true },
  misplaced: { apiResource: 'packages.example.com', clusterScoped: true },
  nodes: { apiResource: 'nodes' },
  platform: { apiResource: 'namespaces', name: 'platform' },
};
const EXPRESSIONS = {
  account: "serviceAccount.metadata.annotations[?'value']",
  sizes: 'reads.?sizes.data.value',
  settings: 'reads.?settings.data.value',
  packages: "reads.packages.map(one, one.kind + '/' + one.metadata.name).join(' ')",
  cluster: "reads.zone.kind + reads.nodes[0].kind + ' ' + reads.platform.spec.finalizers[0]",
  misplaced: 'string(size(reads.misplaced))',
};
const stepFor = ([name, source]) => ({
  name,
  mutator: 'patch',
  match: { objectSelector: { matchLabels: { step: name } } },
  options: { defaults: { metadata: { annotations: { seen: `\${{ ${source} }}` } } } },
});
const STEPS = Object.entries(EXPRESSIONS).map(stepFor);
const CONTROLLER = { 'impersonate-user': 'system:kube-controller-manager', 'impersonate-group': 'system:masters' };
const ROUNDS = Array.from({ length: 200 }, (_, index) => String(index));

const account = (name, value) => ({
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  metadata: { name, annotations: { value } },
});
const configMap = (name, value) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { value } });
const custom = (kind, name, labels) => ({ apiVersion: 'example.com/v1beta1', kind, metadata: { name, labels } });
const definition = (kind, plural, scope) => definitionOf(kind, plural, 'example.com', { scope, versions: ['v1beta1'] });

/** Between the webhook and the API server. It notes each call, and can hold the watches back, as a busy server does. */
async function startRelay(cluster) {
  const { cert, key } = await loopbackCertificate();
  const [ca, watches] = [readFileSync(cluster.caFile), new Map()];
  const relay = { calls: [], isLagging: false, refused: undefined };
  const server = createServer({ cert, key }, (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const isWatch = url.includes('watch=true');
    if (!isWatch && method === 'GET') relay.calls.push(url);
    if (!isWatch && relay.refused?.test(url)) return void outgoing.writeHead(500).end();
    const upstream = send(cluster.url + url, { method, headers, ca, servername: '' }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on('error', () => outgoing.destroy()).pipe(outgoing);
      if (isWatch && answer.statusCode === 200) watches.set(outgoing, url);
      if (isWatch && relay.isLagging) outgoing.cork();
    });
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
    outgoing.on('close', () => watches.delete(outgoing) && upstream.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(relay, {
    isWatching: (part) => [...watches.values()].some((url) => url.includes(part)),
    async lagging(body) {
      relay.isLagging = true;
      for (const outgoing of watches.keys()) outgoing.cork();
      try {
        return await body();
      } finally {
        relay.isLagging = false;
        for (const outgoing of watches.keys()) outgoing.uncork();
      }
    },
    kubeconfigFor: (token) =>
      cluster.folder.write('relayed', {
        ...JSON.parse(readFileSync(cluster.kubeconfigFor(token), 'utf8')),
        clusters: [
          {
            name: 'test',
            cluster: { server: `https://127.0.0.1:${server.address().port}`, 'certificate-authority-data': btoa(cert) },
          },
        ],
      }),
    stop: () => server.close().closeAllConnections(),
  });
}

describeWithCluster(
  'declared reads',
  () => {
    let cluster, relay, webhook, token, team, other;
    const writeConfig = (steps, reads) => JSON.stringify(configDocument(steps, { reads }));
    const asWebhook = (path) => cluster.request('GET', path, undefined, { authorization: `Bearer ${token}` });
    const replace = (object, namespace, plural) =>
      cluster.must('PUT', `/api/v1/namespaces/${namespace}/${plural}/${object.metadata.name}`, object);
    const podFor = (step, spec, name) => pod(spec, { labels: { step }, ...(name && { name }) });
    const newNamespace = () => cluster.namespace({ labels: ENFORCE });

    async function seen(step, namespace, { spec, headers } = {}) {
      const { body } = await cluster.dryRun(podFor(step, spec), namespace, headers);
      return body.message ?? body.metadata.annotations?.seen;
    }

    /** What a controller's pod sees, once it takes no call. */
    const fromWatch = (step, namespace, value, spec) =>
      eventually(`${step} to be ${value} from the watch`, async () => {
        relay.calls = [];
        const result = await seen(step, namespace, { spec, headers: CONTROLLER });
        return (
          result === value && !relay.calls.some((url) => /configmaps|serviceaccounts|packages|zones|nodes/.test(url))
        );
      });

    beforeAll(async () => {
      cluster = await startControlPlane();
      for (const name of ['platform', 'patchbay']) await cluster.namespace({ name });
      [team, other] = [await newNamespace(), await newNamespace()];
      await cluster.create(definition('Package', 'packages', 'Namespaced'));
      await cluster.create(definition('Zone', 'zones', 'Cluster'));
      await eventually('the definitions', () => cluster.create(custom('Zone', 'home')));
      await cluster.create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'first' } });
      await cluster.create(configMap('sizes', 'large'), 'platform');

      const chart = await render({ config: writeConfig(STEPS, READS) });
      for (const object of chart.filter(({ kind }) => /Role|ServiceAccount|Secret/.test(kind)))
        await cluster.create(object, object.metadata.namespace);
      ({ token } = (
        await cluster.must('POST', '/api/v1/namespaces/patchbay/serviceaccounts/patchbay/token', {})
      ).status);
      await eventually('the roles', async () => {
        const paths = ['/api/v1/nodes', '/api/v1/namespaces/platform/configmaps/sizes'];
        return (await Promise.all(paths.map(asWebhook))).every(({ status }) => status === 200);
      });
      relay = await startRelay(cluster);
      const file = cluster.folder.write('reads.yaml', writeConfig(STEPS, READS));
      webhook = await installWebhook(cluster, file, { args: ['--kubeconfig', relay.kubeconfigFor(token)] });
      await eventually('the watches', () =>
        ['serviceaccounts', 'settings', 'sizes', 'packages'].every(relay.isWatching),
      );
    });
    afterAll(async () => {
      await webhook?.remove();
      relay?.stop();
      await cluster?.stop();
    });

    test('a pod sees the ServiceAccount that was created just before it, 200 times of 200', async () => {
      const results = [];
      for (const round of ROUNDS) {
        const spec = { serviceAccountName: `account-${round}` };
        await cluster.create(account(spec.serviceAccountName, round), team);
        results.push(await seen('account', team, { spec, headers: round % 2 ? CONTROLLER : undefined }));
      }
      expect(results).toEqual(ROUNDS);
    });

    test('and the ConfigMap, 200 times of 200', async () => {
      const results = [];
      for (const round of ROUNDS) {
        const namespace = await newNamespace();
        await cluster.create(configMap('settings', round), namespace);
        results.push(await seen('settings', namespace, { headers: round % 2 ? CONTROLLER : undefined }));
      }
      expect(results).toEqual(ROUNDS);
    });

    test('and either one just updated, 200 times of 200', async () => {
      await cluster.create(account('updated', 'old'), team);
      await cluster.create(configMap('settings', 'old'), team);
      const results = [];
      for (const round of ROUNDS) {
        await replace(account('updated', round), team, 'serviceaccounts');
        const ofAccount = await seen('account', team, { spec: { serviceAccountName: 'updated' } });
        await replace(configMap('settings', round), team, 'configmaps');
        results.push([ofAccount, await seen('settings', team)]);
      }
      expect(results).toEqual(ROUNDS.map((round) => [round, round]));
    });

    test('however far the watches lag', async () => {
      const [known, fresh] = [await newNamespace(), await newNamespace()];
      const aPackage = (name) => custom('Package', name, { active: 'yes' });
      await cluster.create(configMap('settings', 'old'), known);
      await cluster.create(aPackage('b'), known);
      await fromWatch('settings', known, 'old');
      await fromWatch('packages', known, 'Package/b');
      await relay.lagging(async () => {
        await replace(configMap('settings', 'new'), known, 'configmaps');
        await cluster.create(aPackage('a'), known);
        expect(await seen('settings', known, { headers: CONTROLLER })).toBe('old');
        expect([await seen('settings', known), await seen('packages', known)]).toEqual(['new', 'Package/a Package/b']);

        await cluster.create(configMap('settings', 'first'), fresh);
        await cluster.create(aPackage('first'), fresh);
        await cluster.create(account('first', 'first'), fresh);
        const given = { spec: { serviceAccountName: 'first' }, headers: CONTROLLER };
        const results = await Promise.all(['settings', 'packages', 'account'].map((step) => seen(step, fresh, given)));
        expect(results).toEqual(['first', 'Package/first', 'first']);
      });
    });

    test("a controller's pods are served from the watches, which follow changes, selectors and deletions", async () => {
      const namespace = await newNamespace();
      await fromWatch('sizes', namespace, 'large');
      await fromWatch('cluster', namespace, 'ZoneNode kubernetes');
      await fromWatch('account', team, '7', { serviceAccountName: 'account-7' });
      for (const name of ['b', 'a']) await cluster.create(custom('Package', name, { active: 'yes' }), namespace);
      await cluster.create(custom('Package', 'idle'), namespace);
      await fromWatch('packages', namespace, 'Package/a Package/b');
      await cluster.must('DELETE', `/apis/example.com/v1beta1/namespaces/${namespace}/packages/a`);
      await fromWatch('packages', namespace, 'Package/b');
      await cluster.create(configMap('settings', 'gone soon'), namespace);
      await fromWatch('settings', namespace, 'gone soon');
      await cluster.must('DELETE', `/api/v1/namespaces/${namespace}/configmaps/settings`);
      await eventually('the deletion', async () => !(await seen('settings', namespace, { headers: CONTROLLER })));
    });

    test("no step reads outside the request's namespace and the named ones", async () => {
      await cluster.create(configMap('sizes', 'forged'), other);
      relay.calls = [];
      const results = [];
      for (const headers of [undefined, CONTROLLER])
        for (const step of Object.keys(EXPRESSIONS)) results.push(await seen(step, other, { headers }));
      const wrongScope = expect.stringContaining('packages.example.com are namespaced; remove clusterScoped');
      const once = [undefined, 'large', undefined, '', 'ZoneNode kubernetes', wrongScope];
      expect(results).toEqual([...once, ...once]);
      const paths = relay.calls
        .map((url) => url.split('?')[0])
        .filter((path) => !/^\/(version|apis\/example.com(\/v1beta1)?)$/.test(path));
      expect(new Set(paths)).toEqual(
        new Set([
          `/api/v1/namespaces/${other}/serviceaccounts/default`,
          `/api/v1/namespaces/${other}/configmaps/settings`,
          `/apis/example.com/v1beta1/namespaces/${other}/packages`,
          '/api/v1/namespaces/platform/configmaps/sizes',
          '/api/v1/namespaces/platform',
          '/apis/example.com/v1beta1/zones/home',
          '/api/v1/nodes',
        ]),
      );
      expect(webhook.output()).toMatch(/reads\.misplaced fails: packages\.example\.com are namespaced/);
    });

    test('the account can read no Secret but its own, and no ConfigMap but the named ones', async () => {
      const secret = (name) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name } });
      const places = ['patchbay', 'platform', team];
      for (const namespace of places)
        for (const name of ['sizes', 'settings']) await cluster.create(secret(name), namespace);
      await cluster.create(secret('patchbay-tls'), team);
      const forbidden = [
        ...['', ...places.map((name) => `/namespaces/${name}`)].flatMap((place) =>
          ['secrets', 'secrets?watch=true', 'secrets?fieldSelector=metadata.name=settings', 'configmaps'].map(
            (rest) => `${place}/${rest}`,
          ),
        ),
        ...places.flatMap((name) => ['sizes', 'settings'].map((one) => `/namespaces/${name}/secrets/${one}`)),
        `/namespaces/${team}/secrets/patchbay-tls`,
        `/namespaces/${other}/configmaps/sizes`,
        '/namespaces/platform/configmaps/another',
      ];
      for (const path of forbidden) expect([path, (await asWebhook(`/api/v1${path}`)).status]).toEqual([path, 403]);
      expect(
        (await asWebhook('/api/v1/namespaces/patchbay/secrets?fieldSelector=metadata.name=patchbay-tls')).status,
      ).toBe(200);
      expect(webhook.output()).not.toMatch(/RBAC rights are missing/);
    });

    test('where the API server fails, a copy serves, and without one the step fails', async () => {
      await fromWatch('settings', team, '199');
      relay.refused = /configmaps\/settings/;
      try {
        expect(await seen('settings', team)).toBe('199');
        expect(await seen('settings', other)).toMatch(/step settings failed: could not read the ConfigMap/);
      } finally {
        relay.refused = undefined;
      }
    });

    test("a tenant's objects past its share of the cache are asked for, and its list stays whole", async () => {
      const namespace = await newNamespace();
      const names = Array.from({ length: 12 }, (_, index) => `large-${index + 10}`);
      for (const name of names) {
        const large = custom('Package', name, { active: 'yes' });
        await cluster.create(
          { ...large, metadata: { ...large.metadata, annotations: { a: 'x'.repeat(250_000) } } },
          namespace,
        );
      }
      await cluster.create(custom('Package', 'marker', { active: 'yes' }), team);
      await fromWatch('packages', team, 'Package/marker');
      const whole = names.map((name) => `Package/${name}`).join(' ');
      expect(await seen('packages', namespace, { headers: CONTROLLER })).toBe(whole);
    });

    test('scan finds the pods that a changed object outdates, and none if it may not read the object', async () => {
      const namespace = await newNamespace();
      await cluster.create(configMap('settings', 'old'), namespace);
      await cluster.create(account('own', 'old'), namespace);
      for (const step of ['sizes', 'settings', 'account'])
        await cluster.create(podFor(step, { serviceAccountName: 'own' }, step), namespace);
      const config = cluster.folder.write('scanned.yaml', writeConfig(STEPS.slice(0, -1), READS));
      const scan = async (kubeconfig = cluster.kubeconfig) => {
        const args = ['scan', '--outdated', '-n', namespace, '-o', 'json', '-c', config];
        const { stdout, status } = await patchbay([...args, '--kubeconfig', kubeconfig]);
        const { outdated, unsure, recreated, unread } = JSON.parse(stdout);
        const others = [...unsure, ...recreated.filter(({ allowed }) => !allowed)];
        return {
          status,
          outdated: outdated.map(({ name }) => name),
          others,
          unread: unread.map((one) => one.resource),
        };
      };
      await cluster.must('PATCH', '/api/v1/namespaces/platform/configmaps/sizes', { data: { unread: 'new' } });
      expect(await scan()).toEqual({ status: 0, outdated: [], others: [], unread: [] });
      await replace(configMap('sizes', 'larger'), 'platform', 'configmaps');
      await replace(account('own', 'new'), namespace, 'serviceaccounts');
      expect(await scan()).toEqual({ status: 1, outdated: ['account', 'sizes'], others: [], unread: [] });

      const rules = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }];
      const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata: { name: 'scan' } };
      await cluster.create({ ...rbac, kind: 'Role', rules }, namespace);
      const subjects = [{ kind: 'ServiceAccount', name: 'own', namespace }];
      await cluster.create(
        { ...rbac, kind: 'RoleBinding', roleRef: { kind: 'Role', name: 'scan' }, subjects },
        namespace,
      );
      const { status } = await cluster.must('POST', `/api/v1/namespaces/${namespace}/serviceaccounts/own/token`, {});
      const limited = await scan(cluster.kubeconfigFor(status.token));
      expect(limited.unread).toContain('configmaps');
      expect([...limited.outdated, ...limited.others.map(({ name }) => name)]).toEqual(['account']);
    });

    test('a reload starts and stops watches, and serve names the rights that are missing', async () => {
      const reads = { more: { apiResource: 'configmaps', namespace: 'platform', name: 'more' } };
      await cluster.create(configMap('more', 'yes'), 'platform');
      writeFileSync(webhook.configFile, writeConfig([stepFor(['more', 'reads.more.data.value'])], reads));
      await eventually('the log', () =>
        webhook.output().includes('watch configmaps/more in namespace platform, for reads.more'),
      );
      await eventually(
        'the watches to stop',
        () => !['serviceaccounts', 'configmaps', 'packages'].some(relay.isWatching),
      );
      expect(await seen('more', team)).toMatch(/could not read the ConfigMap .*forbidden/);

      const registration = ['registration', '-c', webhook.configFile, '--url', webhook.url];
      const { stdout } = await patchbay([...registration, '--service-account', 'patchbay/patchbay']);
      const input = stdout.split('---\n').filter((text) => /^kind: Role/m.test(text));
      expect((await cluster.kubectl(['apply', '-f', '-'], { input: input.join('---\n') })).stderr).toBe('');
      await fromWatch('more', team, 'yes');
    });

    test('feedback denies a workload by what it reads, but not for an object that may be applied after it', async () => {
      const that = "${{ reads.?settings.data.value.orValue('') == 'good' }}";
      const steps = [{ mutator: 'require', options: { that, message: 'needs good settings' } }];
      const settings = { reads: { settings: READS.settings }, workloads: { feedback: 'deny' } };
      const file = cluster.folder.write('feedback.yaml', configDocument(steps, settings));
      const strict = await installWebhook(cluster, file, { registrationArgs: ['--name', 'strict'] });
      try {
        const namespace = await newNamespace();
        expect(await cluster.dryRun(deployment('web'), namespace)).toMatchObject({
          status: 201,
          warnings: [expect.stringContaining('configmaps/settings, which does not exist yet')],
        });
        await cluster.create(configMap('settings', 'bad'), namespace);
        expect((await cluster.dryRun(deployment('web'), namespace)).body.message).toMatch(/needs good settings/);
        await replace(configMap('settings', 'good'), namespace, 'configmaps');
        expect(await cluster.dryRun(deployment('web'), namespace)).toMatchObject({ status: 201, warnings: [] });
      } finally {
        await strict.remove();
      }
    });
  },
  ['etcd', 'kube-apiserver', 'kubectl', 'helm'],
);
