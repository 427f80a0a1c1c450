// The certificate Secrets that releases wrote are served as they are, and their CA goes on signing.
import { X509Certificate } from 'node:crypto';
import { parse } from 'yaml';
import { collectionPath, describeWithCluster, startControlPlane } from '../support/control-plane.ts';
import { eventually } from '../support/processes.ts';
import { prepareRelease } from '../support/replicas.ts';
import { toYaml } from './recording.ts';
import { readStored, releasesWith, store } from './stored.ts';

// The product goes by the API server's clock, which a test cannot set. So the recorded certificates last a century.
// Their keys guard nothing.
const LIFETIMES = ['--cert-lifetime', '876000h', '--ca-lifetime', '876000h'];
const MERGE = { 'content-type': 'application/merge-patch+json' };
const NAME = 'compat';
const LAYOUTS = ['first issue', 'renewed certificate', 'renamed Service', 'new CA beside the old'];

describeWithCluster('the certificate Secret', () => {
  let cluster, release, configurations;

  const pathOf = (configuration) => `${collectionPath(configuration)}/${NAME}`;
  const bundles = async () => {
    const stored = await Promise.all(configurations.map((one) => cluster.must('GET', pathOf(one))));
    return [...new Set(stored.flatMap(({ webhooks }) => webhooks.map(({ clientConfig }) => clientConfig.caBundle)))];
  };

  async function install({ secret, caBundle }) {
    for (const path of [release.secretPath, ...configurations.map(pathOf)]) await cluster.request('DELETE', path);
    await cluster.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name: NAME }, ...secret }, NAME);
    for (const configuration of configurations) {
      const webhooks = configuration.webhooks.map((entry) => ({
        ...entry,
        clientConfig: { ...entry.clientConfig, caBundle },
      }));
      await cluster.create({ ...configuration, webhooks });
    }
  }

  /** Lets a replica repair the Secret, and gives what it leaves. */
  async function leftByReplica(removedKeys, service = NAME) {
    const data = Object.fromEntries(removedKeys.map((key) => [key, null]));
    const before = await cluster.must('PATCH', release.secretPath, { data }, MERGE);
    const replica = await release.startReplica({ service, args: LIFETIMES });
    try {
      await eventually(
        'a new certificate',
        async () =>
          (await cluster.must('GET', release.secretPath)).metadata.resourceVersion !== before.metadata.resourceVersion,
      );
      await replica.ready();
      const { type, data } = await cluster.must('GET', release.secretPath);
      const [caBundle] = await eventually('the caBundle', async () => {
        const all = await bundles();
        return all.length === 1 && atob(all[0]).includes(atob(data['ca.crt']).trim()) && all;
      });
      return { secret: { type, data }, caBundle };
    } finally {
      await replica.stop();
    }
  }

  beforeAll(async () => {
    cluster = await startControlPlane();
    release = await prepareRelease(cluster, NAME, [{ mutator: 'privileged' }]);
    configurations = await release.configurations();
    await store('secrets.yaml', async () => {
      await install({ secret: { type: 'Opaque' } });
      return toYaml({
        'first issue': await leftByReplica([]),
        'renewed certificate': await leftByReplica(['tls.crt']),
        'renamed Service': await leftByReplica([], 'renamed'),
        'new CA beside the old': await leftByReplica(['ca.crt', 'ca.key']),
      });
    });
  });
  afterAll(() => cluster?.stop());

  describe.each(releasesWith('secrets.yaml'))('of %s', (commit) => {
    const storedAs = (layout) => parse(readStored(commit, 'secrets.yaml'))[layout];

    test.each(LAYOUTS)('is served and kept as the release left it: %s', async (layout) => {
      const { secret, caBundle } = storedAs(layout);
      await install({ secret, caBundle });
      const replica = await release.startReplica({ args: LIFETIMES });
      try {
        await replica.ready();
        const stored = new X509Certificate(atob(secret.data['tls.crt']));
        expect((await replica.certificate()).fingerprint256).toBe(stored.fingerprint256);

        // A replica is ready before it has replaced anything. Once it has restored a removed caBundle, its first pass is over.
        const [{ name }] = configurations[0].webhooks;
        await cluster.must('PATCH', pathOf(configurations[0]), {
          webhooks: [{ name, clientConfig: { caBundle: null } }],
        });
        await eventually('the caBundle', async () => (await bundles()).length === 1);
      } finally {
        await replica.stop();
      }
      expect((await cluster.must('GET', release.secretPath)).data).toMatchObject(secret.data);
      expect(await bundles()).toEqual([caBundle]);
    });

    test("has a CA that signs the next certificate, under the release's keys", async () => {
      const before = storedAs('first issue');
      await install(before);
      const { secret, caBundle } = await leftByReplica(['tls.crt', 'tls.key']);
      const { 'ca.crt': ca, 'ca.key': key } = before.secret.data;
      expect(secret.data).toMatchObject({ 'ca.crt': ca, 'ca.key': key, 'tls.key': expect.any(String) });
      expect(new X509Certificate(atob(secret.data['tls.crt'])).verify(new X509Certificate(atob(ca)).publicKey)).toBe(
        true,
      );
      expect(caBundle).toBe(before.caBundle);
    });
  });
});
