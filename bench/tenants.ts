// A cluster with 5,000 NamespaceConfigs, one in each of as many namespaces, against the same cluster with one.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { wantedConditionOf } from '../src/cluster/custom-resources/status.ts';
import { customKindOf } from '../src/custom-resources/index.ts';
import { loadConfig } from '../src/config/load.ts';
import { collectionPath, ENFORCE, startControlPlane } from '../test/support/control-plane.ts';
import { objectsIn } from '../test/support/corpus.ts';
import { installDefinitions } from '../test/support/custom-resources.ts';
import { eventually } from '../test/support/processes.ts';
import { sample } from '../test/support/service.ts';
import { labelling, namespaceConfig, stepException } from '../test/support/tenancy.ts';
import { startWebhook } from '../test/support/webhook.ts';
import { CONFIG } from './job.ts';
import { prepareLoad, requireWrk } from './load.ts';
import { inParallel, patchHas, reviewIn } from './namespaces.ts';
import { interleaved, milliseconds, residentMegabytes } from './measure.ts';

const TENANTS = 5000;
const MAX_MEGABYTES = 250;
const TENANCY = { tenants: { mutators: ['sidecar', 'labels', 'patch'] }, exceptions: { namespace: 'default' } };
const MERGE = { 'content-type': 'application/merge-patch+json' };

const NAMESPACES = Array.from({ length: TENANTS }, (_, index) => `tenant-${index}`);
const pathOf = (object, namespace) => `${collectionPath(object, namespace)}/${object.metadata.name}`;
const peakOf = ({ child }) => residentMegabytes(child.pid, 'VmHWM');

/** A sidecar and a computed label, both of the namespace's own. */
const configFor = (namespace) =>
  namespaceConfig('tracing', [
    {
      mutator: 'sidecar',
      options: {
        containers: [{ name: 'otel', image: 'registry.example.com/otel:1', args: [`--service=${namespace}`] }],
      },
    },
    ...labelling({ traced: `${namespace}-\${{ size(object.spec.volumes) > 0 ? 'disk' : 'bare' }}` }),
  ]);

async function populate(cluster, withConfig) {
  await installDefinitions(cluster);
  await inParallel(NAMESPACES, (name) =>
    cluster.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: ENFORCE } }),
  );
  await inParallel(withConfig, (namespace) => cluster.create(configFor(namespace), namespace));
}

/** The longest that any replica takes to follow a write, from the moment that it is sent. */
async function slowestEffect(cluster, replicas) {
  const [namespace, other] = NAMESPACES.slice(-2);
  const config = namespaceConfig('probe', labelling({ probe: 'first-value' }));
  const exception = stepException('probe', { steps: ['*'], match: { namespaces: [namespace] } });
  const changed = (object, where, spec) => () => cluster.must('PATCH', pathOf(object, where), { spec }, MERGE);
  const deleted = (object, where) => () => cluster.must('DELETE', pathOf(object, where));
  const writes = [
    [() => cluster.create(config, namespace), namespace, 'first-value', true],
    [changed(config, namespace, { steps: labelling({ probe: 'next-value' }) }), namespace, 'next-value', true],
    [deleted(config, namespace), namespace, 'next-value', false],
    [() => cluster.create(exception, 'default'), namespace, 'log-agent', false],
    [changed(exception, 'default', { match: { namespaces: [other] } }), other, 'log-agent', false],
    [deleted(exception, 'default'), other, 'log-agent', true],
  ];
  const times = [];
  for (const [write, where, text, wanted] of Array(5).fill(writes).flat()) {
    const follows = async (replica) => (await patchHas(replica, where, text)) === wanted;
    assert(!(await follows(replicas[0])), 'the write would change nothing');
    const effect = async () => {
      await write();
      await Promise.all(replicas.map((replica) => eventually('the effect', () => follows(replica))));
    };
    times.push(await milliseconds(effect));
  }
  return Math.max(...times) / 1000;
}

/** What the replicas would write in some minutes, so that CPU is measured in a cluster that has settled. */
async function writeStatuses(cluster, replica, config) {
  await inParallel(NAMESPACES, (namespace) => {
    const object = configFor(namespace);
    const { ready } = wantedConditionOf(
      customKindOf(object),
      { ...object, metadata: { ...object.metadata, namespace } },
      config,
    );
    const status = { observedGeneration: 1, conditions: [{ type: 'Ready', observedGeneration: 1, ...ready }] };
    return cluster.must('PATCH', `${pathOf(object, namespace)}/status`, { status }, MERGE);
  });
  const series = 'patchbay_custom_resources{kind="NamespaceConfig",ready="True"}';
  await eventually('every status', async () => (await sample(replica, series)) === TENANTS);
  // It still has to find each of them right.
  await sleep(30_000);
}

/** More than a replica's heap, in one page of the list. */
async function addOversized(cluster) {
  const steps = [{ mutator: 'patch', options: { defaults: { text: 'x'.repeat(1_200_000) } } }];
  for (let index = 0; index < 200; index++) await cluster.create(namespaceConfig(`large-${index}`, steps), 'default');
}

export default async function tenants() {
  requireWrk();
  const running = [];
  const started = (server) => (running.push(server), server);
  try {
    const [large, small] = [started(await startControlPlane()), started(await startControlPlane())];
    await populate(large, NAMESPACES);
    await populate(small, NAMESPACES.slice(0, 1));
    const configFile = large.folder.write('patchbay.yaml', { ...objectsIn(CONFIG)[0], ...TENANCY });
    const startReplica = async ({ kubeconfig }) =>
      started(await startWebhook(configFile, { args: ['--kubeconfig', kubeconfig] }));

    let many;
    const readyMs = await milliseconds(async () => (many = await startReplica(large)));
    assert(await patchHas(many, NAMESPACES.at(-1), '--service'), 'ready before it has every object');
    // Both are still busy with 5,000 statuses.
    const second = await startReplica(large);
    const effect = await slowestEffect(large, [many, second]);
    await second.stop();

    // Both replicas see a pod of every namespace, which has the first compile every object.
    const one = await startReplica(small);
    for (const namespace of NAMESPACES) {
      assert(await patchHas(many, namespace, `--service=${namespace}"`));
      assert.equal(await patchHas(one, namespace, '--service'), namespace === NAMESPACES[0]);
    }
    await writeStatuses(large, many, await loadConfig(configFile));
    const body = JSON.stringify(reviewIn(NAMESPACES[0]));
    const loads = { many: await prepareLoad(many, '/mutate', body), one: await prepareLoad(one, '/mutate', body) };
    assert.deepEqual(loads.many.response, loads.one.response);
    const turns = { many: loads.many.cpuPerRequest, one: loads.one.cpuPerRequest };
    await interleaved(3, turns);
    const cpu = await interleaved(11, turns);
    const peak = peakOf(many);

    await addOversized(large);
    const besideOversized = peakOf(await startReplica(large));
    return [
      { name: '5,000 NamespaceConfigs, ready', value: readyMs / 1000, unit: 's', limit: 10 },
      { name: 'Slowest of 30 writes to take effect on two replicas', value: effect, unit: 's', limit: 2 },
      { name: 'Peak resident, with all compiled and under load', value: peak, unit: 'MB', limit: MAX_MEGABYTES },
      { name: 'CPU a request with one NamespaceConfig', value: cpu.one, unit: 'µs' },
      { name: 'CPU a request with 5,000, over that', value: cpu.many / cpu.one, unit: '×', limit: 1.1 },
      {
        name: 'Peak resident at a start with 200 more of 1.2 MB each',
        value: besideOversized,
        unit: 'MB',
        limit: MAX_MEGABYTES,
      },
    ];
  } finally {
    for (const server of running.reverse()) await server.stop();
  }
}
