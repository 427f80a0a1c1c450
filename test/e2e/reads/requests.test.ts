// An injected container that has no requests, beside quotas and LimitRanges.
import { ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../../support/controller-manager.ts';
import { pathOf } from '../../support/objects.ts';
import { installWithOwnAccount } from '../../support/own-account.ts';
import { eventually } from '../../support/processes.ts';
import { IMAGE, pod } from '../../support/requests.ts';

const AGENT = { name: 'agent', image: IMAGE };
const sidecar = ['sidecar', { containers: [AGENT] }];
const CHAINS = {
  native: [sidecar],
  plain: [['sidecar', { containers: [AGENT], native: false }]],
  init: [['sidecar', { initContainers: [AGENT] }]],
  patch: [['patch', { addContainers: 'last', defaults: { spec: { containers: [AGENT] } } }]],
  limited: [['sidecar', { containers: [{ ...AGENT, resources: { limits: { memory: '8Mi' } } }] }]],
  defaulted: [sidecar, ['resources', { requests: { cpu: '5m' } }]],
};
const STEPS = Object.entries(CHAINS).flatMap(([label, chain]) =>
  chain.map(([mutator, options], index) => ({
    name: `${label}-${index}`,
    mutator,
    options,
    match: { objectSelector: { matchLabels: { chain: label } } },
  })),
);
const BOTH = { cpu: '100m', memory: '64Mi' };
const ZEROS = { cpu: '0', memory: '0' };
const limitRange = (limits) => ({
  apiVersion: 'v1',
  kind: 'LimitRange',
  metadata: { name: 'bounds' },
  spec: { limits: [{ type: 'Container', ...limits }] },
});

describeWithControllers("an injected container's requests", () => {
  let cluster, controllers, webhook, withQuota, bare;
  beforeAll(async () => {
    cluster = await startControlPlane([], { shared: false });
    controllers = startControllers(cluster, ['resourcequota']);
    [withQuota, bare] = [await cluster.namespace({ labels: ENFORCE }), await cluster.namespace({ labels: ENFORCE })];
    const spec = { hard: { 'requests.cpu': '4', 'requests.memory': '4Gi' } };
    await cluster.create({ apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'all' }, spec }, withQuota);
    await eventually('the quota', async () => /must specify/.test((await cluster.dryRun(pod(), withQuota)).text));
  });
  afterAll(async () => {
    await controllers?.stop();
    await cluster?.stop();
  });

  /** The agent's requests or the refusal, and then the warnings. */
  async function admitted(chain, namespace, ...requestsOfApps) {
    const containers = requestsOfApps.map((requests, at) => ({
      name: `app-${at}`,
      image: IMAGE,
      resources: { requests },
    }));
    const { body, warnings } = await cluster.dryRun(pod({ containers }, { labels: { chain } }), namespace);
    if (!body.spec) return [body.message];
    const agent = [...(body.spec.initContainers ?? []), ...body.spec.containers].find(({ name }) => name === 'agent');
    return [agent.resources.requests, ...warnings];
  }

  async function listsOfLimitRanges() {
    const { text } = await cluster.request('GET', '/metrics');
    const lines = text.match(/^apiserver_request_total\{.*resource="limitranges".*verb="LIST".*$/gm) ?? [];
    return lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  describe('with the right to watch LimitRanges', () => {
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS)));
    afterAll(() => webhook?.remove());

    test.each([
      ['native', ZEROS],
      ['plain', ZEROS],
      ['init', ZEROS],
      ['patch', ZEROS],
      ['limited', { cpu: '0', memory: '8Mi' }],
      ['defaulted', { cpu: '5m', memory: '0' }],
    ])('a pod that meets the quota still does under %s', async (chain, requests) => {
      expect(await admitted(chain, withQuota, BOTH)).toEqual([requests]);
    });

    test('it gets only those that every app container has', async () => {
      expect(await admitted('native', bare, BOTH, { cpu: '1' })).toEqual([{ cpu: '0' }]);
      expect(await admitted('native', bare, BOTH, {})).toEqual([undefined]);
    });

    test("a LimitRange's default is left to fill the gap, for as long as it exists", async () => {
      const namespace = await cluster.namespace({ labels: ENFORCE });
      const stored = await cluster.create(limitRange({ min: { cpu: '10m' } }), namespace);
      const gets = (cpu) => async () => (await admitted('native', namespace, BOTH))[0].cpu === cpu;
      await eventually('its default', gets('10m'));
      expect(await admitted('native', namespace, BOTH)).toEqual([{ cpu: '10m', memory: '0' }]);
      await cluster.must('DELETE', pathOf(stored));
      await eventually('the default to go', gets('0'));
    });

    test('pods cause no call to the API server', async () => {
      // LimitRanger lists a namespace that has none every 30 s, but one that has any it knows from its own watch.
      const namespace = await cluster.namespace({ labels: ENFORCE });
      await cluster.create(limitRange({ min: { cpu: '10m' } }), namespace);
      await eventually('its default', async () => (await admitted('native', namespace, BOTH))[0].cpu === '10m');
      const before = await listsOfLimitRanges();
      for (let pods = 0; pods < 5; pods++) await admitted('native', namespace, BOTH);
      expect([before > 0, await listsOfLimitRanges()]).toEqual([true, before]);
    });
  });

  describe('without that right', () => {
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS, ['limitranges'])));
    afterAll(() => webhook?.remove());

    test('it gets none, with a warning only where it would have', async () => {
      const warning = expect.stringMatching(/"agent" is left without a request.*cannot list resource "limitranges"/);
      expect(await admitted('native', bare, BOTH)).toEqual([undefined, warning]);
      expect(await admitted('native', bare, {})).toEqual([undefined]);
    });
  });
});
