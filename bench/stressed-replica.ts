// A replica with the heap that the chart's memory limit gives it, and the bystanders that it must go on serving.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { MIB } from '../src/server/limits.ts';
import { ROOT } from '../test/support/processes.ts';
import { IMAGE, pod } from '../test/support/requests.ts';
import { reviewOf } from '../test/support/service.ts';
import { startWebhook } from '../test/support/webhook.ts';
import { residentMegabytes } from './measure.ts';

const MEMORY_LIMIT_MIB = 512;
/** The heap that Node allows itself in a container of that size: half of it. */
const SMALL_HEAP = { NODE_OPTIONS: `--max-old-space-size=${MEMORY_LIMIT_MIB / 2}` };

export const TARGETS = { peakMib: 400, waitCpuMs: 1000 };

/** Runs `body` on a fresh replica. A failure names `title`, and shows the end of the replica's log. */
export async function withStressedReplica(title, config, body, args = []) {
  const webhook = await startWebhook(config, { env: SMALL_HEAP, args });
  try {
    return await body(webhook);
  } catch (error) {
    throw new Error(`${title} failed; the log ends with:\n${webhook.output().slice(-2000)}`, { cause: error });
  } finally {
    await webhook.stop();
  }
}

export function peakResidentMib(webhook) {
  return (residentMegabytes(webhook.child.pid, 'VmHWM') * 1e6) / MIB;
}

/** Returns a function that ends the probe, and tells `sent`, `failed`, and the longest wait as `ms` and `cpuMs`. */
async function startProbe({ child }, settings) {
  const worker = new Worker(join(ROOT, 'bench/probe-thread.js'), { workerData: { pid: child.pid, ...settings } });
  assert((await once(worker, 'message'))[0], `${settings.url} fails without any load`);
  return async () => {
    worker.postMessage('end');
    return (await once(worker, 'message'))[0];
  };
}

export const startHealthProbe = (webhook) => startProbe(webhook, { url: `${webhook.metricsUrl}/healthz`, pauseMs: 20 });

function bystander(namespace, containers, variables, valueLength) {
  const env = Array.from({ length: variables }, (_, index) => ({ name: `V${index}`, value: 'x'.repeat(valueLength) }));
  const spec = {
    containers: Array.from({ length: containers }, (_, index) => ({ name: `c${index}`, image: IMAGE, env })),
  };
  return JSON.stringify(reviewOf(pod(spec, { namespace, annotations: { a: 'a' } })));
}

/** Pods of namespaces that cause no load. The largest is about as large as etcd stores. */
export const BYSTANDERS = {
  small: { body: bystander('small', 1, 5, 10), pauseMs: 20 },
  medium: { body: bystander('medium', 10, 50, 10), pauseMs: 100 },
  large: { body: bystander('large', 10, 500, 250), pauseMs: 500 },
};

export function startPodProbe(webhook, settings) {
  return startProbe(webhook, { url: `${webhook.url}/mutate`, ca: webhook.ca, ...settings });
}
