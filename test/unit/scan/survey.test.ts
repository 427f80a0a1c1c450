// What the end-to-end test's cluster does not hold: other registrations, and rarer owners.
import { readModes } from '../../../src/scan/modes.ts';
import { Survey } from '../../../src/scan/survey.ts';
import { webhookConfigurations } from '../../../src/registration/webhooks.ts';
import { clusterOf } from '../../support/calls.ts';
import { configOf, pod } from '../../support/requests.ts';
import { ephemeralVolume } from '../../support/workloads.ts';

const STEPS = [{ mutator: 'labels', options: { labels: { team: 'shop' } } }];
const namespace = (name, mode) => ({
  metadata: { name, labels: { 'kubernetes.io/metadata.name': name, ...(mode && { 'patchbay.k8s/mode': mode }) } },
});
const modesWith = (configurations) => readModes({ list: () => configurations });

describe("a namespace's mode", () => {
  const namespaces = [['a'], ['a', 'enforce'], ['a', 'audit'], ['a', 'disabled'], ['kube-system', 'enforce']];
  const modesOf = (modes) => namespaces.map(([name, label]) => modes.of(namespace(name, label)).mode);

  test('follows an opt-out registration', async () => {
    const settings = { name: 'any', address: { url: 'https://127.0.0.1' }, excludeNamespaces: [], optOut: true };
    const modes = await modesWith(webhookConfigurations(await configOf(STEPS), settings));
    expect(modesOf(modes)).toEqual(['enforce', 'enforce', 'audit', 'none', 'none']);
    expect(modes.caveat).toBeUndefined();
  });

  test("follows the label where only others' webhooks are registered, and says so", async () => {
    const modes = await modesWith([{ webhooks: [{ name: 'inject.example.com' }] }]);
    expect(modesOf(modes)).toEqual(['none', 'enforce', 'audit', 'none', 'none']);
    expect(modes.caveat).toContain('not registered');
  });
});

describe('the remedy', () => {
  const ownedBy = (kind, name, apiVersion = 'apps/v1') => ({
    ownerReferences: [{ apiVersion, kind, name, controller: true }],
  });
  const workload = (kind, name, spec = {}, metadata = {}) => ({
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace: 'shop', ...metadata },
    spec: { template: { spec: pod().spec }, ...spec },
  });

  async function report(workloads, metadata, steps = STEPS) {
    const survey = new Survey(await configOf(steps), {
      cluster: clusterOf(),
      modes: await modesWith([]),
      surroundings: { budgets: new Map() },
    });
    survey.addNamespace(namespace('shop', 'enforce'));
    for (const object of workloads) await survey.addWorkload(object);
    await survey.addPod(pod({}, { namespace: 'shop', ...metadata }));
    return survey.report('kubectl');
  }

  test('finds the Deployment of a ReplicaSet that was not listed', async () => {
    const metadata = { ...ownedBy('ReplicaSet', 'web-abc'), labels: { 'pod-template-hash': 'abc' } };
    const { missed } = await report([workload('Deployment', 'web')], metadata);
    expect(missed).toMatchObject([{ command: 'kubectl rollout restart deployment/web -n shop' }]);
  });

  test('is no restart where that would leave the pods as they are', async () => {
    const paused = [
      workload('Deployment', 'web', { paused: true }),
      workload('ReplicaSet', 'web-1', {}, ownedBy('Deployment', 'web')),
    ];
    expect((await report(paused, ownedBy('ReplicaSet', 'web-1'))).missed).toMatchObject([
      { name: 'web', command: 'kubectl delete pod app -n shop', remedy: expect.stringContaining('paused') },
    ]);
    const partitioned = workload('StatefulSet', 'db', { updateStrategy: { rollingUpdate: { partition: 2 } } });
    expect((await report([partitioned], ownedBy('StatefulSet', 'db'))).missed).toMatchObject([
      { command: 'kubectl delete pod app -n shop' },
    ]);
  });

  test("does not mistake another group's StatefulSet for the built-in one", async () => {
    const { missed } = await report(
      [workload('StatefulSet', 'db')],
      ownedBy('StatefulSet', 'db', 'apps.example.com/v1'),
    );
    expect(missed).toMatchObject([{ name: 'db', command: null }]);
  });

  test("counts only the live ReplicaSet of a custom controller's rollout", async () => {
    const rollout = ownedBy('Rollout', 'web', 'example.com/v1');
    const sets = [0, 1].map((replicas) => workload('ReplicaSet', `web-${replicas}`, { replicas }, rollout));
    expect((await report(sets, ownedBy('ReplicaSet', 'web-1'))).recreated).toMatchObject([{ name: 'web-1' }]);
  });

  test("is an eviction for a Knative Service's pods, whose Deployment is not the user's to restart", async () => {
    const service = { ...workload('Service', 'hello'), apiVersion: 'serving.knative.dev/v1' };
    const labels = { 'serving.knative.dev/service': 'hello' };
    const deployment = workload(
      'Deployment',
      'hello-1',
      {},
      { ...ownedBy('Revision', 'hello-1', service.apiVersion), labels },
    );
    const set = workload('ReplicaSet', 'hello-1-a', {}, ownedBy('Deployment', 'hello-1'));
    const steps = [...STEPS, { mutator: 'eviction-hold' }];
    const { missed, recreated } = await report([service, deployment, set], ownedBy('ReplicaSet', 'hello-1-a'), steps);
    expect(recreated).toMatchObject([{ kind: 'Service' }]);
    expect(missed).toMatchObject([{ kind: 'Service', command: expect.stringContaining('/eviction') }]);
  });

  test("replaces no pod of a paused Deployment whose ReplicaSet's template would be denied", async () => {
    const template = { spec: { containers: [{ name: 'app', image: 'old.example/app' }] } };
    const paused = [
      workload('Deployment', 'web', { paused: true }),
      workload('ReplicaSet', 'web-1', { template }, ownedBy('Deployment', 'web')),
    ];
    const steps = [...STEPS, { mutator: 'images', options: { allowed: ['registry.example'] } }];
    expect((await report(paused, ownedBy('ReplicaSet', 'web-1'), steps)).missed).toMatchObject([{ command: null }]);
  });

  test("restarts a StatefulSet whose new claims would be denied, but no workload whose pod's own claim would", async () => {
    const steps = [...STEPS, { mutator: 'storage-class', options: { allowed: ['fast'] } }];
    const volume = ephemeralVolume('data', 'gold');
    const volumeClaimTemplates = [{ metadata: { name: 'data' }, ...volume.ephemeral.volumeClaimTemplate }];
    const reportOn = (spec) => report([workload('StatefulSet', 'db', spec)], ownedBy('StatefulSet', 'db'), steps);
    expect(await reportOn({ volumeClaimTemplates })).toMatchObject({
      recreated: [{ allowed: false }],
      missed: [{ command: 'kubectl rollout restart statefulset/db -n shop' }],
    });
    const template = { spec: pod({ volumes: [volume] }).spec };
    expect((await reportOn({ template })).missed).toMatchObject([{ command: null }]);
  });

  test('does not advise deleting a pod that could not be created again', async () => {
    const steps = [{ mutator: 'images', options: { allowed: ['mirror.example'] } }];
    const { missed, recreated } = await report([], {}, steps);
    expect(missed).toMatchObject([
      { steps: [{ outcome: 'denied' }], remedy: expect.stringContaining('would be denied') },
    ]);
    expect(recreated).toMatchObject([{ kind: 'Pod', allowed: false }]);
  });
});
