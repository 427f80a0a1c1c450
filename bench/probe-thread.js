// Sends one request over and over, as the API server or the kubelet would, and reports the worst that happened to it.
// It is a thread of its own, or it would time the main one encrypting a gigabyte.
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';

const { url, ca, body, pid, pauseMs, mayBeDenied } = workerData;
const TIMEOUT_MS = 10_000;
const MAX_RETRIES = 10;

/** User and system time of all threads, which Linux counts in hundredths of a second. */
function cpuMs() {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

async function succeeds(agent) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  for (let retries = 0; ; retries++) {
    const answer = await new Promise((resolve, reject) => {
      const options = { method: body ? 'POST' : 'GET', ca, agent, signal };
      (body ? https : http).request(url, options, resolve).on('error', reject).end(body);
    });
    const said = await text(answer);
    if (answer.statusCode !== 429 || retries === MAX_RETRIES)
      return answer.statusCode === 200 && (!body || mayBeDenied || JSON.parse(said).response.allowed);
    await sleep(1000 * answer.headers['retry-after'], undefined, { signal });
  }
}

let isEnding = false;
parentPort.once('message', () => (isEnding = true));
// The first request warms the replica up, and does not count.
parentPort.postMessage(await succeeds());
const worst = { sent: 0, failed: 0, ms: 0, cpuMs: 0 };
while (!isEnding) {
  await sleep(pauseMs);
  const [started, cpuBefore] = [performance.now(), cpuMs()];
  // The kubelet always opens a new connection, and the API server does when its idle ones are in use.
  const agent = body && worst.sent % 2 ? undefined : false;
  if (!(await succeeds(agent).catch(() => false))) worst.failed++;
  worst.sent++;
  worst.ms = Math.max(worst.ms, performance.now() - started);
  worst.cpuMs = Math.max(worst.cpuMs, cpuMs() - cpuBefore);
}
parentPort.postMessage(worst);
