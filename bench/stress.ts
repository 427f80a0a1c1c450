// What one tenant's load does to a replica's memory, and to other namespaces' pods. Each load gets a fresh replica.
import { Agent, request } from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, MIB } from '../src/server/limits.ts';
import { HEAP_BYTES } from '../src/server/review.ts';
import { CHART } from '../test/support/chart.ts';
import { startControlPlane } from '../test/support/control-plane.ts';
import { objectsIn } from '../test/support/corpus.ts';
import { installDefinitions } from '../test/support/custom-resources.ts';
import { HEAVY_REQUESTS } from '../test/support/heavy-requests.ts';
import { PLATFORM_STEPS } from '../test/support/platform-steps.ts';
import { IMAGE, pod } from '../test/support/requests.ts';
import { reviewOf, sample, unfinishedUpload } from '../test/support/service.ts';
import { namespaceConfig } from '../test/support/tenancy.ts';
import { kubernetesWorkloads } from '../test/support/workloads.ts';
import { milliseconds } from './measure.ts';
import {
  BYSTANDERS,
  peakResidentMib,
  startHealthProbe,
  startPodProbe,
  TARGETS,
  withStressedReplica,
} from './stressed-replica.ts';

const LOAD_SECONDS = 15;
/** A liveness probe's default timeout. The chart's probes wait five times as long. */
const PROBE_TIMEOUT_MS = 1000;
const PIECE = 256 * 1024;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const NOISY = times(10, (index) => `noisy-${index}`);
const LARGE_CONFIG_MAPS = times(8, (index) => `large-${index}`);

/** Resolves to the answer's status and `Retry-After`, or to nothing if the client has hung up. */
function post({ url, ca }, path, bytes, agent, signal) {
  return new Promise((resolve, reject) => {
    const settings = { method: 'POST', ca, agent, signal, headers: { 'content-length': bytes.length } };
    const outgoing = request(url + path, settings, (answer) => {
      answer.resume().on('close', () => resolve([answer.statusCode, answer.headers['retry-after']]));
    });
    outgoing.on('error', (error) => (signal.aborted ? resolve([]) : reject(error)));
    // In pieces: encrypting fifty bodies in one go would stall this process past the server's patience.
    const write = (at) =>
      at < bytes.length
        ? outgoing.write(bytes.subarray(at, at + PIECE), (error) => error ?? write(at + PIECE))
        : outgoing.end();
    write(0);
  });
}

/**
 * Clients that each send a review again as soon as the last has ended. Like the API server they wait out a 429, and
 * hang up after `patienceMs`.
 *
 * @param bodyFor makes the review of one namespace
 */
function flood(clients, bodyFor, { path = '/mutate', namespaces = 1, patienceMs = 10_000, expected = 200 } = {}) {
  return async (webhook) => {
    const bodies = NOISY.slice(0, namespaces).map((namespace) => Buffer.from(bodyFor(namespace)));
    const agent = new Agent({ keepAlive: true });
    const end = performance.now() + LOAD_SECONDS * 1000;
    const keepSending = async (index) => {
      while (performance.now() < end) {
        const signal = AbortSignal.timeout(patienceMs);
        const [status = expected, retryAfter] = await post(webhook, path, bodies[index % namespaces], agent, signal);
        if (![expected, 429, 503].includes(status)) throw new Error(`expected ${expected}, got ${status}`);
        if (retryAfter) await sleep(1000 * retryAfter);
      }
    };
    await Promise.all(times(clients, keepSending)).finally(() => agent.destroy());
    return [];
  };
}

function together(...loads) {
  return async (webhook) => (await Promise.all(loads.map((load) => load(webhook)))).flat();
}

async function stalledUploads(webhook) {
  const uploads = [];
  while (uploads.length < LIMITS.connections - 48) uploads.push(await unfinishedUpload(webhook, MIB));
  await Promise.all(uploads.map(({ closed }) => closed));
  return [];
}

async function namespaceFlood(webhook) {
  webhook.child.stdout.pause();
  let sent = 0;
  const sendAll = async () => {
    while (sent < 15_000) {
      const { status } = await webhook.post('/mutate', reviewOf(pod({}, { namespace: `flood-${sent++}` })));
      if (status !== 200) throw new Error(`a pod got ${status}`);
    }
  };
  try {
    await Promise.all(times(8, sendAll));
    return [
      { name: 'a scrape', value: await milliseconds(webhook.metrics), unit: 'ms' },
      { name: 'log lines dropped', value: await sample(webhook, 'patchbay_log_lines_dropped_total'), unit: 'lines' },
    ];
  } finally {
    webhook.child.stdout.resume();
  }
}

const dryRunOf =
  (object, operation = 'CREATE') =>
  (namespace) => {
    const userInfo = { username: `system:serviceaccount:${namespace}:ci` };
    const metadata = {
      ...object.metadata,
      namespace,
      managedFields: [{ fieldsV1: { 'f:spec': { 'f:containers': { 'k:{"name":"app"}': {} } } } }],
    };
    return JSON.stringify(reviewOf({ ...object, metadata }, { operation, userInfo, dryRun: true }));
  };
const podWith = (json, operation) => (namespace) =>
  dryRunOf(pod({ extra: ['EXTRA'] }), operation)(namespace).replace('"EXTRA"', json);

/** Each load: its title, itself, and the replica's steps and settings if those are not the chart's default. */
function loads() {
  const spec = { containers: [{ name: 'app', image: IMAGE, args: Array(14_000).fill('') }] };
  const { StatefulSet } = kubernetesWorkloads('web', pod().spec);
  const claims = times(45, (index) => ({ metadata: { name: `data-${index}` }, spec: {} }));
  const withClaims = dryRunOf({ ...StatefulSet, spec: { ...StatefulSet.spec, volumeClaimTemplates: claims } });
  const feedback = { path: '/feedback', patienceMs: 5000 };
  // One character outside Latin-1 makes V8 hold the whole text at two bytes a character.
  const long = podWith(() => `"€${'\\u003c'.repeat(4_170_000)}"`);
  const dense = podWith(() => `[${'{},'.repeat(8_300_000)}{}]`);
  // Each new key makes a hidden class, so this is the most expensive way to fill the limit on values.
  const keys = Math.floor(LIMITS.valueBytes / (HEAP_BYTES.collection + HEAP_BYTES.key + HEAP_BYTES.entry)) - 100;
  const keyed = podWith(() => `[${times(keys, (index) => `{"k${index}":0}`).join()}]`, 'UPDATE');
  const crowded = dryRunOf(
    pod({ containers: times(LIMITS.containers, (index) => ({ name: `c${index}`, image: IMAGE })) }),
  );
  const { steps, object } = HEAVY_REQUESTS['a patch just within its limit'];
  const multiplied = dryRunOf(object());
  const envFrom = LARGE_CONFIG_MAPS.map((name) => ({ configMapRef: { name } }));
  const reading = dryRunOf(pod({ containers: [{ name: 'app', image: IMAGE, envFrom }] }));
  const addsVariable = { mutator: 'sidecar', options: { env: [{ name: 'REGION', value: 'a' }] } };
  const worst = (settings) => together(flood(50, keyed, settings), flood(50, multiplied, settings));
  return [
    ['Deployments with 14,000 args', flood(200, dryRunOf(kubernetesWorkloads('web', spec).Deployment), feedback)],
    ["tiny pods under 100 tenant's steps", flood(200, dryRunOf(pod())), { tenants: { mutators: ['sidecar'] } }],
    ['StatefulSets whose clients hang up', flood(30, withClaims, { ...feedback, patienceMs: 300 })],
    ['pods with 14,000 args', flood(200, dryRunOf(pod(spec)))],
    ['pods of 10,000 containers', flood(50, crowded), { steps: PLATFORM_STEPS }],
    ['the same from ten namespaces', flood(50, crowded, { namespaces: 10 }), { steps: PLATFORM_STEPS }],
    ['pods whose envFrom is 8 MB of ConfigMaps', flood(200, reading), { steps: [addsVariable] }],
    ['25 MB reviews', flood(50, long)],
    ['the same from three namespaces', flood(50, long, { namespaces: 3 })],
    ['25 MB of empty objects', flood(50, dense, { expected: 413 })],
    ['reviews of a million values', flood(50, keyed)],
    ['pods with a patch of 8 MiB', flood(50, multiplied), { steps }],
    ['the last two together', worst(), { steps }],
    ['the same from five namespaces', worst({ namespaces: 5 }), { steps }],
    ['2,000 stalled uploads', stalledUploads],
    ['15,000 namespaces and a stalled log', namespaceFlood],
  ];
}

async function populate(cluster) {
  await installDefinitions(cluster);
  for (const name of [...NOISY, ...Object.keys(BYSTANDERS)]) await cluster.namespace({ name });
  for (const name of LARGE_CONFIG_MAPS) {
    const data = { KEY: 'x'.repeat(1e6) };
    await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data }, NOISY[0]);
  }
  const appending = (config, step) => ({
    mutator: 'sidecar',
    name: `s${step}`,
    options: { appendEnv: [{ name: 'OPTIONS', value: `--option-${config}-${step}` }] },
  });
  for (const config of Array(10).keys())
    await cluster.create(
      namespaceConfig(
        `c${config}`,
        times(10, (step) => appending(config, step)),
      ),
      NOISY[0],
    );
}

async function measure(webhook, load) {
  const endHealth = await startHealthProbe(webhook);
  const probes = [];
  for (const [size, probe] of Object.entries(BYSTANDERS)) probes.push([size, await startPodProbe(webhook, probe)]);
  const rows = await load(webhook);
  const [health, ...pods] = await Promise.all([endHealth(), ...probes.map(([, end]) => end())]);
  const sum = (field) => pods.reduce((total, worst) => total + worst[field], 0);
  return [
    { name: `failed, of ${sum('sent')} other pods`, value: sum('failed'), unit: '', limit: 0 },
    ...pods.map(({ cpuMs }, index) => {
      return { name: `CPU while a ${probes[index][0]} pod waits`, value: cpuMs, unit: 'ms', limit: TARGETS.waitCpuMs };
    }),
    { name: 'slowest health check', value: health.ms, unit: 'ms', limit: PROBE_TIMEOUT_MS },
    { name: 'peak resident memory', value: peakResidentMib(webhook), unit: 'MiB', limit: TARGETS.peakMib },
    ...rows,
  ];
}

/** `STRESS_LOADS`, a regular expression, chooses some loads by their titles. */
export default async function stress() {
  const [{ config: chartDefault }] = objectsIn(join(CHART, 'values.yaml'));
  const chosen = loads().filter(([title]) => new RegExp(process.env.STRESS_LOADS ?? '').test(title));
  const cluster = await startControlPlane();
  const rows = [];
  try {
    await populate(cluster);
    for (const [title, load, settings] of chosen) {
      const config = cluster.folder.write('stressed.yaml', { ...chartDefault, ...settings });
      const args = ['--kubeconfig', cluster.kubeconfig];
      const measured = await withStressedReplica(title, config, (webhook) => measure(webhook, load), args);
      rows.push({ name: title }, ...measured.map((row) => ({ ...row, name: `  ${row.name}` })));
    }
  } finally {
    await cluster.stop();
  }
  return rows;
}
