// resources, node-selector and tolerations behind a real API server.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseYaml } from '../../src/yaml/read.ts';
import { describeWithCluster, ENFORCE, startControlPlane, testFrom } from '../support/control-plane.ts';
import { caseObjects, CASES } from '../support/corpus.ts';
import { pathOf } from '../support/objects.ts';
import { eventually, freePort, patchbay, ROOT } from '../support/processes.ts';
import { configDocument, IMAGE, pod } from '../support/requests.ts';
import { installWebhook, register, withWebhook } from '../support/webhook.ts';

const DEFAULTS = { requests: { cpu: '100m', memory: '128Mi' }, limits: { cpu: '500m', memory: '512Mi' } };
const SPOT = { key: 'spot', operator: 'Exists' };
const OWN_NODES = { key: 'example.com/customer', value: 'acme' };
const STEPS = [
  { mutator: 'resources', options: { ...DEFAULTS, max: { cpu: '4' } } },
  {
    mutator: 'node-selector',
    options: { default: 'pool=apps', allowedByNamespace: { '*': 'pool=apps,disk=ssd', moving: {} } },
  },
  {
    mutator: 'tolerations',
    options: { add: [{ key: 'pool', value: 'apps' }], notReadySeconds: 30, allowed: [SPOT, OWN_NODES] },
  },
];

describeWithCluster('placing pods', () => {
  let cluster;
  let webhook;
  beforeAll(async () => {
    cluster = await startControlPlane(['--enable-admission-plugins=ExtendedResourceToleration']);
    webhook = await installWebhook(cluster, STEPS);
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  const enforced = () => cluster.namespace({ labels: ENFORCE });
  const admitted = async (object, namespace) => cluster.create(object, namespace ?? (await enforced()));

  /** Stores objects as they were before the install, and gives a kubectl for their namespace. */
  async function fromBefore(...objects) {
    const namespace = await cluster.namespace();
    for (const object of objects) await cluster.create(object, namespace);
    await cluster.must('PATCH', `/api/v1/namespaces/${namespace}`, { metadata: { labels: ENFORCE } });
    await eventually(
      'the label',
      async () => (await cluster.dryRun(pod({}, { name: 'probe' }), namespace)).body.spec.nodeSelector,
    );
    const kubectl = async (...args) => {
      const { status, stdout, stderr } = await cluster.kubectl(['-n', namespace, ...args]);
      return status === 0 ? JSON.parse(stdout) : stderr;
    };
    return (target, patch, ...flags) => kubectl('patch', target, '-o=json', '-p', JSON.stringify(patch), ...flags);
  }

  /** Runs `body` with steps in a second webhook, which the API server calls after ours. */
  const withLaterWebhook = (steps, body) =>
    withWebhook(cluster, steps, body, { registrationArgs: ['--name', 'zz-later'] });

  test('a default limit rises to the request', async () => {
    const { spec } = await admitted(caseObjects('02')[0]);
    expect(spec.containers.map(({ resources }) => resources.limits)).toEqual([
      { cpu: '2500m', memory: '3G' },
      { cpu: '1500m', memory: '2e9' },
    ]);
  });

  testFrom('1.34')('a pod with a budget gets no container defaults', async () => {
    expect((await admitted(caseObjects('05')[0])).spec.containers[0].resources).toEqual({});
  });

  test("a LimitRange's values stay", async () => {
    const [limitRange, capped] = caseObjects('07');
    const namespace = await enforced();
    await cluster.create(limitRange, namespace);
    expect((await admitted(capped, namespace)).spec.containers[0].resources).toEqual({
      requests: { cpu: '50m', memory: '128Mi' },
      limits: { cpu: '200m', memory: '512Mi' },
    });
  });

  test('a Guaranteed pod stays so when a later webhook adds a bare container', async () => {
    const injector = cluster.folder.write(
      'injector.mjs',
      `import { defineMutator, podCreation, z } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
      export default defineMutator({
        name: 'injector',
        handles: [podCreation],
        options: z.object({}),
        mutate({ spec }) { spec.initContainers ??= [{ name: 'agent', image: '${IMAGE}', restartPolicy: 'Always' }]; },
      });`,
    );
    await withLaterWebhook([{ mutator: injector }], async () => {
      const { spec, status } = await admitted(caseObjects('04')[0]);
      expect(spec.initContainers[0].resources).toEqual({ requests: DEFAULTS.limits, limits: DEFAULTS.limits });
      expect(status.qosClass).toBe('Guaranteed');
    });
  });

  testFrom('1.33')('a resize is judged on what it changes, and never patched', async () => {
    const patch = await fromBefore(caseObjects('06')[0]);
    const resize = (cpu) =>
      patch(
        'pod/resizable',
        { spec: { containers: [{ name: 'app', resources: { requests: { cpu } } }] } },
        '--subresource=resize',
      );
    expect((await resize('300m')).spec.containers[0].resources).toEqual({ requests: { cpu: '300m', memory: '128Mi' } });
    expect(await resize('5')).toContain('requests.cpu 5 (lower it to the maximum, 4)');
  });

  test('a later webhook cannot remove the selector', async () => {
    await withLaterWebhook([{ mutator: 'patch', options: { remove: ['/spec/nodeSelector'] } }], async () => {
      expect((await cluster.dryRun(pod(), await enforced())).body.message).toContain('lacks "pool=apps"');
    });
  });

  test('only a node can create a mirror pod that is left alone', async () => {
    const [mirror] = caseObjects('37');
    const namespace = await enforced();
    const asNode = {
      'impersonate-user': 'system:node:node-a',
      'impersonate-group': ['system:nodes', 'system:masters'],
    };
    const [real, forged] = [await cluster.dryRun(mirror, namespace, asNode), await cluster.dryRun(mirror, namespace)];
    expect([real.body.spec.nodeSelector, forged.body.spec.nodeSelector]).toEqual([undefined, { pool: 'apps' }]);
  });

  test('a gated pod may add only allowed selector keys', async () => {
    const patch = await fromBefore(pod({ schedulingGates: [{ name: 'wait' }], nodeSelector: { old: 'key' } }));
    expect(await patch('pod/app', { spec: { nodeSelector: { pool: 'gpu' } } })).toContain('conflicts with "pool=apps"');
    expect(await patch('pod/app', { spec: { nodeSelector: { disk: 'hdd' } } })).toContain('allows only');
    const { spec } = await patch('pod/app', { spec: { nodeSelector: { disk: 'ssd' }, schedulingGates: null } });
    expect(spec.nodeSelector).toEqual({ old: 'key', disk: 'ssd' });
  });

  test('a new DaemonSet is narrowed, and applying it again starts no rollout', async () => {
    const [daemonSet, daemonPod] = caseObjects('38');
    const namespace = await enforced();
    expect((await admitted(daemonSet, namespace)).spec.template.spec.nodeSelector).toEqual({ pool: 'apps' });
    const replaced = await cluster.must('PUT', `/apis/apps/v1/namespaces/${namespace}/daemonsets/agent`, daemonSet);
    expect(replaced.metadata.generation).toBe(1);
    expect((await cluster.dryRun(daemonPod, namespace)).warnings).toEqual([expect.stringContaining('stays Pending')]);
  });

  test("a DaemonSet follows its namespace's new pool with its next rollout", async () => {
    const [daemonSet] = caseObjects('38');
    const namespace = await cluster.namespace({ name: 'moving', labels: ENFORCE });
    const stored = await cluster.create(daemonSet, namespace);
    const annotations = { 'scheduler.alpha.kubernetes.io/node-selector': 'pool=other' };
    await cluster.must('PATCH', `/api/v1/namespaces/${namespace}`, { metadata: { annotations } });
    const restart = { spec: { template: { metadata: { annotations: { restarted: 'now' } } } } };
    const { body, warnings } = await eventually('the new pool', async () => {
      const answer = await cluster.request('PATCH', `${pathOf(stored)}?dryRun=All`, restart);
      return answer.body.spec.template.spec.nodeSelector.pool !== 'apps' && answer;
    });
    expect(body.spec.template.spec.nodeSelector).toEqual({ pool: 'other' });
    expect(warnings).toContainEqual(expect.stringContaining('its pods leave "pool=apps"'));
  });

  test('an old DaemonSet is narrowed only with its next rollout', async () => {
    const patch = await fromBefore(caseObjects('38')[0]);
    const tuned = await patch('ds/agent', { metadata: { labels: { team: 'a' } }, spec: { minReadySeconds: 5 } });
    expect(tuned.spec.template.spec.nodeSelector).toBeUndefined();
    const rolled = await patch('ds/agent', { spec: { template: { metadata: { annotations: { restarted: 'now' } } } } });
    expect(rolled.spec.template.spec.nodeSelector).toEqual({ pool: 'apps' });
  });

  test("the built-in 300 s is replaced, and the user's own is not", async () => {
    const own = {
      key: 'node.kubernetes.io/not-ready',
      operator: 'Exists',
      effect: 'NoExecute',
      tolerationSeconds: 300,
    };
    const namespace = await enforced();
    const secondsFor = async (tolerations) => {
      const { body } = await cluster.dryRun(pod({ tolerations }), namespace);
      return body.spec.tolerations.filter(({ key }) => key === own.key).map((entry) => entry.tolerationSeconds);
    };
    for (const others of [undefined, [SPOT]]) expect(await secondsFor(others)).toEqual([30]);
    for (const mine of [[own], [own, SPOT]]) expect(await secondsFor(mine)).toEqual([300]);
  });

  test("ExtendedResourceToleration's toleration passes, but opens no other customer's nodes", async () => {
    const namespace = await enforced();
    const requesting = async (key, amount, tolerations) => {
      const containers = [{ name: 'app', image: IMAGE, resources: { limits: { [key]: amount } } }];
      return (await cluster.dryRun(pod({ containers, tolerations }), namespace)).body;
    };
    const gpu = { key: 'example.com/gpu', operator: 'Exists', effect: 'NoSchedule' };
    for (const args of [['0'], ['1'], ['1', [SPOT]]])
      expect((await requesting(gpu.key, ...args)).spec.tolerations).toContainEqual(gpu);
    expect((await requesting(OWN_NODES.key, '0')).message).toContain('has "example.com/customer:NoSchedule"');
  });

  test('int64 seconds survive changes to the list', async () => {
    const defaults = '[{"key": "node.kubernetes.io/unreachable", "operator": "Exists"}]';
    const namespace = await cluster.namespace({
      labels: ENFORCE,
      annotations: {
        'scheduler.alpha.kubernetes.io/defaultTolerations': defaults,
        'scheduler.alpha.kubernetes.io/tolerationsWhitelist': '',
      },
    });
    const manifest = readFileSync(join(CASES, '41-big-integers.yaml'));
    const { text, body } = await cluster.request('POST', `/api/v1/namespaces/${namespace}/pods`, manifest, {
      'content-type': 'application/yaml',
    });
    expect(text).toContain('"tolerationSeconds":9223372036854775807');
    expect(body.spec.tolerations.slice(1).map((entry) => entry.tolerationSeconds)).toEqual([30, undefined]);
  });

  test('a toleration added later is judged, and an old pod can still be tidied', async () => {
    const patch = await fromBefore(pod({ tolerations: [{ key: 'gpu' }] }, { finalizers: ['example.com/hold'] }));
    const tolerate = (value) => patch('pod/app', [{ op: 'add', path: '/spec/tolerations/-', value }], '--type=json');
    expect(await tolerate({ operator: 'Exists' })).toContain('spec.tolerations has "*"');
    expect((await tolerate(SPOT)).spec.tolerations).toContainEqual(SPOT);
    const { metadata } = await patch('pod/app', { metadata: { labels: { team: 'a' }, finalizers: null } });
    expect([metadata.labels, metadata.finalizers]).toEqual([{ team: 'a' }, undefined]);
  });

  test('with the webhook down, requests that need no judging go through', async () => {
    const config = cluster.folder.write('down.yaml', configDocument([{ mutator: 'tolerations' }]));
    const url = `https://127.0.0.1:${await freePort()}`;
    const { stdout } = await patchbay(['registration', '-c', config, '--url', url, '--name', 'down']);
    const patch = await fromBefore(pod({ schedulingGates: [{ name: 'wait' }] }), caseObjects('38')[0]);
    const namespace = await cluster.namespace({
      labels: ENFORCE,
      annotations: { 'scheduler.alpha.kubernetes.io/defaultTolerations': '' },
    });
    const unregister = await register(cluster, [parseYaml(stdout, 'stdout')[1].value]);
    expect((await cluster.dryRun(pod(), namespace)).status).toBe(201);
    expect((await cluster.dryRun(pod({ tolerations: [SPOT] }), namespace)).body.message).toContain('failed calling');
    await unregister();

    // This test comes last, since the others need the webhook.
    await webhook.stop();
    expect((await patch('pod/app', { spec: { schedulingGates: null } })).kind).toBe('Pod');
    expect((await patch('ds/agent', { metadata: { labels: { team: 'a' } } })).kind).toBe('DaemonSet');
    expect(await patch('ds/agent', { spec: { template: { spec: { hostPID: true } } } })).toContain('failed calling');
  });
});
