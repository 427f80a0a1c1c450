// CPU and memory for the reference review, posted straight at each webhook.
import assert from 'node:assert/strict';
import jsonPatch from 'fast-json-patch';
import { startControlPlane } from '../test/support/control-plane.ts';
import { startWebhook } from '../test/support/webhook.ts';
import { startBaseline, startPepr } from './peers.ts';
import { assertJobDone, assertSamePod, CONFIG, REVIEW } from './job.ts';
import { prepareLoad, requireWrk } from './load.ts';
import { interleaved, median, residentMegabytes } from './measure.ts';

const BODY = JSON.stringify(REVIEW);
const WARM_UP_TURNS = 3;
const TURNS = 11;
const MAX_MEGABYTES = 130;

const peakOf = ({ child }) => residentMegabytes(child.pid, 'VmHWM');

function podFrom({ response }) {
  const patch = JSON.parse(Buffer.from(response.patch, 'base64'));
  return jsonPatch.applyPatch(JSON.parse(BODY).request.object, patch).newDocument;
}

async function medianCpu(loads) {
  const turns = Object.fromEntries(Object.entries(loads).map(([name, load]) => [name, load.cpuPerRequest]));
  await interleaved(WARM_UP_TURNS, turns);
  return interleaved(TURNS, turns);
}

/** A section that has Patchbay as a replica runs: with the image's flags, the log, the metrics and a namespace watch. */
const withPatchbay = (measure) => async () => {
  requireWrk();
  const cluster = await startControlPlane();
  const running = [cluster];
  const started = (server) => (running.push(server), server);
  try {
    await cluster.namespace({ name: REVIEW.request.namespace });
    const patchbay = started(await startWebhook(CONFIG, { args: ['--kubeconfig', cluster.kubeconfig] }));
    const load = await prepareLoad(patchbay, '/mutate', BODY);
    assertJobDone(podFrom(load));
    return await measure({ patchbay, load, startPeer: async (start) => started(await start(cluster)) });
  } finally {
    for (const server of running.reverse()) await server.stop();
  }
};

export const direct = withPatchbay(async ({ patchbay, load, startPeer }) => {
  const baseline = await startPeer(startBaseline);
  const baselineLoad = await prepareLoad(baseline, '/allow', BODY);
  assert.deepEqual(baselineLoad.response, { uid: REVIEW.request.uid, allowed: true });
  const cpu = await medianCpu({ baseline: baselineLoad, patchbay: load });
  return [
    { name: 'The baseline, CPU a request', value: cpu.baseline, unit: 'µs' },
    { name: 'Patchbay, CPU a request', value: cpu.patchbay, unit: 'µs' },
    { name: 'Patchbay over the baseline', value: cpu.patchbay / cpu.baseline, unit: '×', limit: 3.5 },
    { name: 'The baseline, peak resident', value: peakOf(baseline), unit: 'MB' },
    { name: 'Patchbay, peak resident', value: peakOf(patchbay), unit: 'MB', limit: MAX_MEGABYTES },
  ];
});

/** One review every 10 ms. The caches are cold by then, and no wake-up or collection is shared with another review. */
export const alone = withPatchbay(async ({ patchbay, startPeer }) => {
  const oneAtATime = (server, path) => prepareLoad(server, path, BODY, 1, 10);
  const [baseline, load] = [
    await oneAtATime(await startPeer(startBaseline), '/allow'),
    await oneAtATime(patchbay, '/mutate'),
  ];
  // V8 compiles what a replica that has run for a while has compiled.
  for (const { turn } of [baseline, load]) await turn(0);
  const cpu = await medianCpu({ baseline, patchbay: load });
  return [
    { name: 'The baseline, CPU for a review that arrives alone', value: cpu.baseline, unit: 'µs' },
    { name: 'Patchbay, CPU for a review that arrives alone', value: cpu.patchbay, unit: 'µs' },
  ];
});

export const pepr = withPatchbay(async ({ load, startPeer }) => {
  const peer = await startPeer(startPepr);
  const peerLoad = await prepareLoad(peer, '/mutate/p', BODY);
  // Pepr leaves it to the API server to mount the token into the sidecar.
  const pod = podFrom(load);
  const sidecar = pod.spec.containers.at(-1);
  sidecar.volumeMounts = sidecar.volumeMounts.filter(({ name }) => !name.startsWith('kube-api-access-'));
  assertSamePod({ patchbay: pod, pepr: podFrom(peerLoad) });
  const cpu = await medianCpu({ patchbay: load, pepr: peerLoad });
  return [
    { name: 'Pepr, CPU a request', value: cpu.pepr, unit: 'µs' },
    { name: 'Patchbay over Pepr', value: cpu.patchbay / cpu.pepr, unit: '×', limit: 0.2 },
    { name: 'Pepr, peak resident', value: peakOf(peer), unit: 'MB' },
  ];
});

export const soak = withPatchbay(async ({ patchbay, load }) => {
  for (let turn = 0; turn < WARM_UP_TURNS; turn++) await load.turn();
  const sizes = [];
  for (let sent = 0; sent < 200_000; sizes.push(residentMegabytes(patchbay.child.pid)))
    sent += (await load.turn()).requests;
  const growth = median(sizes.slice(-5)) - median(sizes.slice(0, 5));
  return [
    { name: 'Patchbay, growth over 200,000 requests', value: growth, unit: 'MB', limit: 5 },
    { name: 'Patchbay, peak resident after them', value: peakOf(patchbay), unit: 'MB', limit: MAX_MEGABYTES },
  ];
});
