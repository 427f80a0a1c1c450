import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { pino } from 'pino';
import { ApiClient } from '../../src/cluster/client.ts';
import { Informer } from '../../src/cluster/informer.ts';
import { kubeConfigFromFile } from '../../src/cluster/kubeconfig.ts';
import { LiveReads } from '../../src/cluster/live-reads.ts';
import { ClusterReader } from '../../src/cluster/reader.ts';
import { Namespaces } from '../../src/cluster/namespaces.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { eventually } from '../support/processes.ts';
import { startTcpProxy } from '../support/tcp-proxy.ts';
import { withWebhook } from '../support/webhook.ts';

const log = pino({ level: 'silent' });
const PATH = '/api/v1/namespaces';
const POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'app' },
  spec: { containers: [{ name: 'app', image: 'app', securityContext: { privileged: true } }] },
};

describeWithCluster('namespaces and lookups', () => {
  let cluster;
  let proxy;
  let client;
  const label = (name, labels) => cluster.must('PATCH', `${PATH}/${name}`, { metadata: { labels } });

  beforeAll(async () => (cluster = await startControlPlane([], { shared: false })));
  afterAll(() => cluster?.stop());
  beforeEach(async () => {
    proxy = await startTcpProxy(() => new URL(cluster.url).port);
    const text = readFileSync(cluster.kubeconfig, 'utf8').replace(cluster.url, `https://127.0.0.1:${proxy.port}`);
    client = new ApiClient(await kubeConfigFromFile(cluster.folder.write('proxied', text)));
  });
  afterEach(async () => {
    jest.restoreAllMocks();
    client.close();
    await proxy.stop();
  });

  /** @param body gets a function that ends the watch */
  async function watching(informer, body) {
    const stopped = new AbortController();
    void informer.run(stopped.signal);
    try {
      await eventually('the first list', () => informer.synced);
      await body(informer, () => stopped.abort());
    } finally {
      stopped.abort();
    }
  }

  function newCache() {
    const live = new LiveReads(client);
    const namespaces = new Namespaces(client, live, log);
    const reader = new ClusterReader(new Map([['namespaces', namespaces]]), live, {
      namespace: '',
      deadline: Infinity,
    });
    return { informer: namespaces.informer, reader, find: (name) => reader.get({ apiResource: 'namespaces', name }) };
  }

  test('the cache holds every page, follows changes, and equals a live read', async () => {
    const create = (name) => cluster.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    for (let ten = 0; ten < 51; ten++)
      await Promise.all(Array.from({ length: 10 }, (_, one) => create(`many-${ten}${one}`)));
    const { informer, find } = newCache();
    await watching(informer, async (namespaces) => {
      expect(['default', 'many-00', 'many-99'].map((name) => namespaces.get(name)?.kind)).toEqual(
        Array(3).fill('Namespace'),
      );

      const annotations = { note: 'two\nlines\u2028ü😀'.repeat(8000) };
      await cluster.namespace({ name: 'constructor', annotations });
      const cached = await eventually('the new namespace', () => namespaces.get('constructor'));
      expect(cached).toMatchObject({ metadata: { annotations }, status: { phase: 'Active' } });
      expect(cached.metadata).not.toHaveProperty('managedFields');
      expect(await newCache().find('constructor')).toEqual(cached);

      await cluster.must('DELETE', `${PATH}/constructor`);
      await cluster.must('PUT', `${PATH}/constructor/finalize`, { metadata: { name: 'constructor' }, spec: {} });
      await eventually('the namespace to go', () => !namespaces.get('constructor'));
      expect(await find('constructor')).toBeUndefined();
    });
  });

  test('a watch that goes silent is replaced, and the cache answers meanwhile', async () => {
    const name = await cluster.namespace({ labels: { tier: 'old' } });
    await watching(new Informer(client, { path: PATH, name, watchSeconds: 1 }, log), async (informer) => {
      proxy.stall();
      await label(name, { tier: 'new' });
      await eventually('the cache to age', () => informer.ageSeconds() > 1);
      expect(informer.get(name).metadata.labels.tier).toBe('old');
      proxy.resume();
      await eventually('the change', () => informer.get(name).metadata.labels.tier === 'new');
      await eventually('a fresh cache', () => informer.ageSeconds() < 1);
    });
  });

  test('past a minute without a watch the API server is asked, and the old copy serves only if that fails', async () => {
    const name = await cluster.namespace({ labels: { tier: 'old' } });
    const now = performance.now.bind(performance);
    const skip = (seconds) => jest.spyOn(performance, 'now').mockImplementation(() => now() + seconds * 1000);
    const { informer, find } = newCache();
    await watching(informer, async (_, stop) => {
      const tier = async () => (await find(name)).metadata.labels.tier;
      stop();
      await label(name, { tier: 'new' });
      expect(await tier()).toBe('old');
      skip(61);
      await eventually('the new label', async () => (await tier()) === 'new');

      proxy.stall();
      await label(name, { tier: 'newest' });
      skip(120);
      expect(await tier()).toBe('new');
      proxy.resume();
      await eventually('the newest label', async () => (await tier()) === 'newest');
    });
  });

  test("a read that hangs is given up within the webhook's timeout, so that the step's onError decides", async () => {
    const steps = [{ mutator: 'privileged', match: { namespaceSelector: { matchLabels: { tier: 'strict' } } } }];
    const options = { args: ['--kubeconfig', `${cluster.folder.path}/proxied`], registrationArgs: ['--timeout', '3'] };
    const body = async () => {
      proxy.stall();
      const namespace = await cluster.namespace({ labels: ENFORCE });
      await eventually('an answer from the webhook', async () =>
        (await cluster.dryRun(POD, namespace)).text.includes('the API server did not answer in time'),
      );
    };
    await withWebhook(cluster, steps, body, options);
  });

  test('misses share one read, and a flood of them is bounded', async () => {
    const { find } = newCache();
    const same = await Promise.all(Array.from({ length: 100 }, () => find('default')));
    expect(new Set(same).size).toBe(1);
    expect(proxy.connections()).toBe(1);

    proxy.stall();
    const flood = Promise.allSettled(Array.from({ length: 5000 }, (_, index) => find(`unknown-${index}`)));
    await sleep(500);
    expect(proxy.connections()).toBeLessThanOrEqual(32);
    const reasons = (await flood).map(({ reason }) => reason.message);
    // Those at the end of the line were asked for later, and may still have had time to be sent.
    expect(reasons.filter((reason) => /too slow to answer earlier reads|did not answer/.test(reason))).toHaveLength(
      5000,
    );
    expect(reasons.slice(31, 33)).toEqual([
      expect.stringContaining('did not answer'),
      expect.stringContaining('too slow'),
    ]);

    proxy.resume();
    expect((await find('default')).metadata.name).toBe('default');
  });

  test('the parent is read live, and a review cannot point the read elsewhere', async () => {
    const namespace = await cluster.namespace();
    await cluster.create(POD, namespace);
    const budget = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'app' } };
    await cluster.create(budget, namespace);
    const { reader, find } = newCache();
    const request = { apiResource: 'pods', namespace, name: 'app' };

    expect(await reader.get(request)).toMatchObject(POD);
    expect(await reader.get({ ...request, apiResource: 'poddisruptionbudgets.policy' })).toMatchObject(budget);
    for (const name of ['gone', '', '.', '..', '../serviceaccounts/default', 'app?watch=true', '\ud800'])
      expect(await reader.get({ ...request, name })).toBeUndefined();
    for (const name of ['', '..', `${namespace}/pods/app`]) expect(await find(name)).toBeUndefined();
  });

  test('the service outlives the API server under load, and later changes take effect', async () => {
    const namespace = await cluster.namespace({ labels: { ...ENFORCE, tier: 'strict' } });
    const steps = [{ mutator: 'privileged', match: { namespaceSelector: { matchLabels: { tier: 'strict' } } } }];
    const review = JSON.parse(readFileSync('test/fixtures/reviews/pod-create-from-deployment.json', 'utf8'));
    Object.assign(review.request, { namespace, object: POD });
    const isMutated = async () => {
      const { body } = await cluster.dryRun(POD, namespace);
      return !body.spec.containers[0].securityContext.privileged;
    };

    await withWebhook(cluster, steps, async (webhook) => {
      expect(await isMutated()).toBe(true);
      const answers = [];
      let running = true;
      const load = (async () => {
        for (; running; await sleep(20)) {
          answers.push((await webhook.post('/mutate', review)).body.response.patchType);
          await isMutated().catch(() => {});
        }
      })();
      try {
        await cluster.killApiServer();
        await eventually('the loss in the log', () => webhook.output().includes('ECONNREFUSED'));
        const soFar = answers.length;
        await eventually('answers from the cache', () => answers.length > soFar + 10);
        await cluster.startApiServer();
      } finally {
        running = false;
        await load;
      }
      expect(new Set(answers)).toEqual(new Set(['JSONPatch']));

      await label(namespace, { tier: 'free' });
      await eventually('the new label to count', async () => !(await isMutated()));
      await label(namespace, { tier: 'strict' });
      await eventually('the old label to count again', isMutated);
    });
  });
});
