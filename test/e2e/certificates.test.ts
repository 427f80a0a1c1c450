import { X509Certificate } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readCertificates } from '../../src/cluster/certificates/certificate.ts';
import { renew } from '../../src/cluster/certificates/secret.ts';
import { collectionPath, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { binary, eventually, freePort, run } from '../support/processes.ts';
import { prepareRelease } from '../support/replicas.ts';
import { startTcpProxy } from '../support/tcp-proxy.ts';

const PROGRAMS = ['etcd', 'kube-apiserver', 'helm'];
const HOUR = 3_600_000;
const MERGE = { 'content-type': 'application/merge-patch+json' };
const decode = (base64 = '') => Buffer.from(base64, 'base64').toString();

let cluster;

/** A Helm release of an empty Secret and both configurations, whose Service spreads connections over `replicas`. */
async function install(name) {
  const release = await prepareRelease(cluster, name, [
    { mutator: 'privileged', match: { namespaces: [`${name}-app`] } },
  ]);
  const namespace = await cluster.namespace({ name: `${name}-app`, labels: ENFORCE });
  const port = await freePort();
  const service = await cluster.create(
    { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { ports: [{ port }] } },
    name,
  );
  const replicas = [];
  let turn = 0;
  const proxy = await startTcpProxy(() => replicas[turn++ % replicas.length].port, {
    host: service.spec.clusterIP,
    port,
  });

  const configurations = await release.configurations(`${name}/${name}:${port}`);
  const own = { key: 'kubernetes.io/metadata.name', operator: 'In', values: [namespace] };
  for (const entry of configurations.flatMap(({ webhooks }) => webhooks))
    entry.namespaceSelector.matchExpressions.push(own);
  const paths = configurations.map((configuration) => `${collectionPath(configuration)}/${name}`);
  const chart = join(cluster.folder.path, name);
  mkdirSync(join(chart, 'templates'), { recursive: true });
  const helm = async (...args) => {
    const env = { HELM_CACHE_HOME: chart, HELM_CONFIG_HOME: chart, HELM_DATA_HOME: chart };
    const { status, stderr } = await run(binary('helm'), [...args, '-n', name, '--kubeconfig', cluster.kubeconfig], {
      env,
    });
    if (status !== 0) throw new Error(stderr);
  };
  const upgrade = (version) => {
    cluster.folder.write(`${name}/Chart.yaml`, { apiVersion: 'v2', name, version });
    const metadata = { name, labels: { 'helm.sh/chart': `${name}-${version}` } };
    for (const object of [{ apiVersion: 'v1', kind: 'Secret', type: 'Opaque' }, ...configurations])
      cluster.folder.write(`${name}/templates/${object.kind}.yaml`, JSON.stringify({ ...object, metadata }, null, 1));
    return helm('upgrade', '--install', name, chart);
  };
  await upgrade('1.0.0');

  const started = [];
  const secretData = async () => (await cluster.must('GET', release.secretPath)).data;
  const bundles = async () => {
    const live = await Promise.all(paths.map((path) => cluster.must('GET', path)));
    return live.flatMap(({ webhooks }) => webhooks.map(({ clientConfig }) => decode(clientConfig.caBundle)));
  };

  /** Creates a pod, over a new connection: one that is kept would hide a certificate that is no longer trusted. */
  async function admit() {
    await proxy.hangUp();
    const containers = [{ name: 'app', image: 'app', securityContext: { privileged: true } }];
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { generateName: 'app-' }, spec: { containers } };
    const created = await cluster.create(pod, namespace);
    if (created.spec.containers[0].securityContext.privileged) throw new Error('the pod was not mutated');
    return true;
  }

  return {
    ...release,
    paths,
    helm,
    upgrade,
    replicas,
    secretData,
    bundles,
    admit,
    async addReplicas(count, options) {
      const added = await Promise.all(Array.from({ length: count }, () => release.startReplica(options)));
      started.push(...added);
      await Promise.all(added.map(async (replica) => (await replica.ready()) && replicas.push(replica)));
      return added;
    },
    async removeReplica(replica) {
      replicas.splice(replicas.indexOf(replica), 1);
      await replica.stop();
    },
    /** Waits until every replica serves the Secret's leaf, which is not `old`, and every entry trusts it. Gives it. */
    agreement: (old) =>
      eventually('all replicas to serve a new leaf', async () => {
        const data = await secretData();
        const leaf = new X509Certificate(decode(data['tls.crt']));
        expect(leaf.serialNumber).not.toBe(old?.serialNumber);
        expect(Date.parse(leaf.validTo)).toBeGreaterThan(Date.now());
        for (const replica of replicas) expect((await replica.certificate()).serialNumber).toBe(leaf.serialNumber);
        for (const bundle of await bundles()) expect(bundle).toContain(decode(data['ca.crt']));
        return leaf;
      }),
    /** Runs `body` while pods are created one after another, and expects every one of them to be mutated. */
    async underLoad(body) {
      await eventually('a first admission', admit);
      const failures = [];
      let admitted = 0;
      let running = true;
      const load = (async () => {
        for (; running; await sleep(25))
          await admit().then(
            () => admitted++,
            ({ message }) => failures.push(message),
          );
      })();
      try {
        await body();
        const soFar = admitted + failures.length;
        await eventually('a call to every replica', () => admitted + failures.length > soFar + 2 * replicas.length);
      } finally {
        running = false;
        await load;
      }
      expect(failures).toEqual([]);
    },
    async stop() {
      await Promise.all([proxy.stop(), ...started.map((replica) => replica.stop())]);
    },
  };
}

async function withRelease(name, body) {
  const release = await install(name);
  try {
    await body(release);
  } finally {
    await release.stop();
  }
}

const logged = (replicas, text) =>
  replicas.flatMap((replica) => replica.output().split('\n')).filter((line) => line.includes(text));

async function expectIssued({ replicas }, times) {
  await eventually('the issue in the log', () => logged(replicas, 'issued a').length >= times);
  expect(logged(replicas, 'issued a')).toHaveLength(times);
}

describeWithCluster(
  'certificates',
  () => {
    beforeAll(async () => (cluster = await startControlPlane()));
    afterAll(() => cluster?.stop());

    // Most of the time is spent waiting for overlaps to pass, so each test has a release of its own.
    test.concurrent('replicas that start together agree, and heal the Secret with no failed admission', () =>
      withRelease('healing', async (release) => {
        await release.addReplicas(3);
        let leaf = await release.agreement();
        await expectIssued(release, 1);
        const data = await release.secretData();
        expect(Object.keys(data)).toEqual(['ca.crt', 'ca.key', 'tls.crt', 'tls.key']);
        expect(await release.bundles()).toEqual(Array(6).fill(decode(data['ca.crt'])));

        const hosts = leaf.subjectAltName.replaceAll('DNS:', '').split(', ');
        const expired = await renew({ hosts }, { certLifetime: 60_000, caLifetime: 60_000 }, Date.now() - 120_000);
        const overwrite = (data) => cluster.must('PATCH', release.secretPath, { data }, MERGE);
        await release.underLoad(async () => {
          await overwrite({ 'tls.key': Buffer.from('not a key').toString('base64') });
          leaf = await release.agreement(leaf);
          expect((await release.secretData())['ca.crt']).toBe(data['ca.crt']);

          await overwrite(null);
          // It has no memory of the old CA, and must not disturb those that have.
          await release.addReplicas(1);
          leaf = await release.agreement(leaf);

          await overwrite(expired);
          leaf = await release.agreement(leaf);
        });
        expect(logged(release.replicas, 'cannot')).toEqual([]);
      }),
    );

    test.concurrent('leaf and CA are renewed with no restart and no failed admission', () =>
      withRelease('renewal', async (release) => {
        await release.addReplicas(2, { args: ['--cert-lifetime', '30s', '--ca-lifetime', '50s'] });
        const first = await release.agreement();
        const [firstCa] = await release.bundles();
        await release.underLoad(async () => {
          const second = await release.agreement(first);
          expect(second.issuer).toBe(first.issuer);
          const third = await release.agreement(second);
          expect(third.issuer).not.toBe(first.issuer);
          await eventually('the old CA to go', async () =>
            (await release.bundles()).every((one) => !one.includes(firstCa)),
          );
        });
      }),
    );

    test.concurrent('a wiped caBundle and a deleted Secret come back, and Helm accepts both', () =>
      withRelease('helm', async (release) => {
        await release.addReplicas(2);
        let leaf = await release.agreement();
        const before = await release.bundles();
        for (const [index, path] of release.paths.entries()) {
          const value = ['', Buffer.from('not a certificate').toString('base64')][index];
          const patch = [{ op: 'replace', path: '/webhooks/0/clientConfig/caBundle', value }];
          await cluster.must('PATCH', path, patch, { 'content-type': 'application/json-patch+json' });
        }
        await eventually('the caBundle', async () => (await release.bundles()).join() === before.join());
        const { webhooks } = await cluster.must('GET', release.paths[0]);
        expect(webhooks.map(({ name }) => name)).toEqual([
          'mutate.patchbay.k8s',
          'audit.patchbay.k8s',
          'reapply.patchbay.k8s',
        ]);

        await release.underLoad(async () => {
          await cluster.must('DELETE', release.secretPath);
          leaf = await release.agreement(leaf);
          expect((await cluster.must('GET', release.secretPath)).metadata).toMatchObject({
            labels: { 'app.kubernetes.io/managed-by': 'Helm' },
            annotations: { 'meta.helm.sh/release-name': 'helm' },
          });
          await release.upgrade('1.0.1');
          await release.upgrade('1.0.2');
          expect((await release.agreement()).serialNumber).toBe(leaf.serialNumber);
        });

        await Promise.all([...release.replicas].map(release.removeReplica));
        await release.helm('uninstall', 'helm');
        for (const path of [release.secretPath, ...release.paths])
          expect((await cluster.request('GET', path)).status).toBe(404);
      }),
    );

    test.concurrent('replicas of two Service names share one leaf', () =>
      withRelease('renamed', async (release) => {
        await release.addReplicas(1);
        const first = await release.agreement();
        await release.underLoad(async () => {
          await release.addReplicas(1, { service: 'other' });
          const leaf = await release.agreement(first);
          for (const host of ['renamed.renamed.svc', 'other.renamed.svc']) expect(leaf.checkHost(host)).toBe(host);
        });
        await expectIssued(release, 2);
      }),
    );

    test.concurrent('replicas whose clocks are months off keep to the time of the API server', () =>
      withRelease('clocks', async (release) => {
        for (const days of [100, -100]) {
          const skew = `const { now } = Date; Date.now = () => now() + ${days} * 86_400_000;`;
          await release.addReplicas(1, { nodeArgs: ['--require', cluster.folder.write(`skew${days}.cjs`, skew)] });
        }
        await release.underLoad(release.agreement);
        await expectIssued(release, 1);
      }),
    );

    test.concurrent('a release that the configurations no longer call leaves the CA of the one that they do', () =>
      withRelease('replaced', async (release) => {
        const theirs = (await renew({ hosts: ['theirs'] }, { certLifetime: HOUR, caLifetime: HOUR }, Date.now()))[
          'ca.crt'
        ];
        for (const path of release.paths) {
          const { webhooks } = await cluster.must('GET', path);
          for (const { clientConfig } of webhooks) clientConfig.caBundle = theirs;
          await cluster.must('PATCH', path, { webhooks }, MERGE);
        }
        await release.addReplicas(1, { service: 'former', args: ['--cert-lifetime', '30s'] });
        // A renewal takes 20 s, and an old CA goes after 15.
        await release.agreement(await release.agreement());
        for (const bundle of await release.bundles()) expect(bundle).toContain(decode(theirs));
      }),
    );

    test.concurrent(
      'readiness waits for a caBundle that it cannot write, but not for a missing configuration',
      async () => {
        const release = await prepareRelease(cluster, 'early', [{ mutator: 'privileged' }]);
        const replicas = [await release.startReplica()];
        try {
          await replicas[0].ready();
          const [configuration] = await release.configurations();
          for (const entry of configuration.webhooks) entry.objectSelector = { matchLabels: { never: 'sent' } };
          const path = `${collectionPath(configuration)}/early`;
          const bundle = async () => decode((await cluster.must('GET', path)).webhooks[1].clientConfig.caBundle);
          await cluster.create(configuration);
          expect(readCertificates(await eventually('the caBundle', bundle))).toHaveLength(1);
          await replicas[0].stop();

          const role = '/apis/rbac.authorization.k8s.io/v1/clusterroles/early';
          const { rules } = await cluster.must('GET', role);
          const readOnly = rules.map((rule) => ({ ...rule, verbs: rule.verbs.filter((verb) => verb !== 'patch') }));
          await cluster.must('PATCH', role, { rules: readOnly }, MERGE);
          await cluster.must('PATCH', path, { webhooks: configuration.webhooks }, MERGE);
          replicas.push(await release.startReplica());
          await eventually('the refusal in the log', () => logged(replicas, 'cannot patch resource').length > 0);
          expect(await replicas[1].notReadyReason()).toContain('waiting for the caBundle');

          await cluster.must('PATCH', role, { rules }, MERGE);
          await replicas[1].ready();
          expect(readCertificates(await bundle())).toHaveLength(1);
        } finally {
          await Promise.all(replicas.map((replica) => replica.stop()));
        }
      },
    );
  },
  PROGRAMS,
);
