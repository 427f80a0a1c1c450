import { once } from 'node:events';
import { connect } from 'node:net';
import { LIMITS, MIB } from '../../../src/server/limits.ts';
import { HEAVY_REQUESTS } from '../../support/heavy-requests.ts';
import { exchange } from '../../support/http.ts';
import { eventually } from '../../support/processes.ts';
import { pod } from '../../support/requests.ts';
import {
  headOfReview,
  logLine,
  patchIn,
  privilegedPod,
  rawConnection,
  reviewOf,
  sample,
  unfinishedUpload,
} from '../../support/service.ts';
import { startWebhook } from '../../support/webhook.ts';

let webhook;
beforeAll(async () => {
  webhook = await startWebhook([{ mutator: 'privileged' }]);
});
afterAll(() => webhook?.stop());

const small = reviewOf(privilegedPod());
const withExtra = (json) => JSON.stringify(reviewOf(privilegedPod({ extra: 'EXTRA' }))).replace('"EXTRA"', json);
const ofSize = (bytes) => withExtra(`"${'x'.repeat(bytes - withExtra('""').length)}"`);

async function postInChunks(text) {
  const { socket, received } = await rawConnection(webhook);
  socket.write('POST /mutate HTTP/1.1\r\nHost: patchbay\r\nTransfer-Encoding: chunked\r\n\r\n');
  for (const chunk of [text.slice(0, 1), text.slice(1, 100), text.slice(100), ''])
    socket.write(`${chunk.length.toString(16)}\r\n${chunk}\r\n`);
  await eventually('an answer', () => received().endsWith('}'));
  socket.destroy();
  return received();
}

test('a body of exactly the limit is patched, and one byte more is refused', async () => {
  expect(patchIn(await webhook.post('/mutate', ofSize(LIMITS.bodyBytes)))).toHaveLength(2);
  const { status, body } = await webhook.post('/mutate', ofSize(LIMITS.bodyBytes + 1));
  expect([status, body]).toEqual([
    413,
    {
      apiVersion: 'v1',
      kind: 'Status',
      status: 'Failure',
      reason: 'RequestEntityTooLarge',
      message: 'the body is larger than the limit of 32 MiB',
      code: 413,
    },
  ]);
});

test('a length past the limit is refused before the body is sent', async () => {
  const { socket, received } = await unfinishedUpload(webhook, 10 ** 12, '');
  await eventually('the refusal', () => received().includes('HTTP/1.1 413'));
  socket.destroy();
});

test('a body of no declared length has the same limit', async () => {
  expect(await postInChunks(ofSize(3 * MIB))).toContain('"patchType":"JSONPatch"');
  expect(await postInChunks(ofSize(LIMITS.bodyBytes + 1))).toContain('HTTP/1.1 413');
});

test('nesting is answered up to the limit, and refused past it', async () => {
  // The review, its request, the pod, its spec, the containers and one of them.
  const nested = (depth) => withExtra('['.repeat(depth - 6) + ']'.repeat(depth - 6));
  expect(patchIn(await webhook.post('/mutate', nested(LIMITS.depth)))).toHaveLength(2);
  const { status, body } = await webhook.post('/mutate', nested(LIMITS.depth + 1));
  expect([status, body.message]).toEqual([400, 'the body is nested more than 500 levels deep']);
});

test('25 MB of empty objects are refused unparsed', async () => {
  const { status, body } = await webhook.post('/mutate', withExtra(`[${'{},'.repeat(8_000_000)}{}]`));
  expect([status, body.message]).toEqual([413, expect.stringContaining('values')]);
});

test('the largest review fits the pool for parsed ones', () => {
  expect(LIMITS.bodyBytes + LIMITS.valueBytes).toBeLessThanOrEqual(LIMITS.poolBytes.parsed.large);
});

test('a pod at the limits can be given a label and a debug container', async () => {
  const containers = Array.from({ length: LIMITS.containers }, (_, index) => ({ name: `c${index}` }));
  const labels = { ...Array(LIMITS.podFieldEntries).fill('') };
  const updated = pod({ containers, ephemeralContainers: [{ name: 'debug' }] }, { labels: { ...labels, a: 'b' } });
  const review = reviewOf(updated, { oldObject: pod({ containers }, { labels }) });
  expect((await webhook.post('/mutate', review)).status).toBe(200);
});

test('containers of all kinds count towards one limit', async () => {
  const containers = Array.from({ length: LIMITS.containers }, (_, index) => ({ name: `c${index}` }));
  expect((await webhook.post('/mutate', reviewOf(pod({ containers })))).status).toBe(200);
  const { status, body } = await webhook.post('/mutate', reviewOf(pod({ containers, initContainers: [{}] })));
  expect([status, body.message]).toEqual([413, 'the pod has more than the limit of 10000 containers']);
});

test("a pod's other lists and maps have a limit too, which other kinds do not", async () => {
  const tolerations = Array.from({ length: LIMITS.podFieldEntries + 1 }, () => ({}));
  const statusOf = async (object) => (await webhook.post('/mutate', reviewOf(object))).status;
  expect(await statusOf(pod({ tolerations: tolerations.slice(1) }))).toBe(200);
  expect(await statusOf(pod({ tolerations }))).toBe(413);
  expect(await statusOf(pod({}, { labels: { ...tolerations.map(() => '') } }))).toBe(413);
  expect(await statusOf({ apiVersion: 'example.com/v1', kind: 'Widget', spec: { tolerations } })).toBe(200);
});

/** Uploads that hold all the room for large bodies, as two namespaces can together. */
async function fillLargePool(replica) {
  const hogs = [];
  for (const namespace of ['hog-1', 'hog-2'])
    hogs.push(await unfinishedUpload(replica, LIMITS.bodyBytes, headOfReview(namespace)));
  // Their heads have been read by the time that a later request is answered.
  expect((await replica.post('/mutate', small)).status).toBe(200);
  return () => hogs.forEach(({ socket }) => socket.destroy());
}

describe('when large reviews fill their pool', () => {
  const large = ofSize(2 * MIB);

  test('a few of each namespace wait, the others get a 429, small ones pass, and leaving frees the room', async () => {
    const leave = await fillLargePool(webhook);
    const answered = [];
    // A client that closes after one request must get to send all of it too, or it would see only a reset.
    const posts = Array.from({ length: LIMITS.waitingUploads + 2 }, async (_, index) => {
      const headers = { connection: index % 2 ? 'close' : 'keep-alive' };
      answered.push(await webhook.post('/mutate', large, { headers }));
    });
    await eventually('two refusals', () => answered.length === 2);
    expect(answered).toMatchObject(Array(2).fill({ status: 429, headers: { 'retry-after': '1' } }));
    await logLine(webhook, { code: 429, namespace: 'shop' });
    expect((await webhook.post('/mutate', small)).status).toBe(200);
    expect((await exchange(`${webhook.metricsUrl}/healthz`)).status).toBe(200);

    leave();
    await Promise.all(posts);
    expect(answered.slice(2).map(({ status }) => status)).toEqual(Array(LIMITS.waitingUploads).fill(200));
  });

  test('feedback is shed, and not sent again', async () => {
    const leave = await fillLargePool(webhook);
    const { status, headers } = await webhook.post('/feedback', large);
    expect([status, headers['retry-after']]).toEqual([503, undefined]);
    leave();
  });
});

test("one namespace's large reviews leave room for another's largest", async () => {
  const hogs = await Promise.all(
    Array.from({ length: 5 }, () => unfinishedUpload(webhook, LIMITS.bodyBytes, headOfReview('hog'))),
  );
  expect((await webhook.post('/mutate', ofSize(LIMITS.bodyBytes))).status).toBe(200);
  expect(hogs.filter(({ received }) => received().includes('HTTP/1.1 4'))).toEqual([]);
  for (const { socket } of hogs) socket.destroy();
});

describe('a small review with a long answer', () => {
  const { steps, object } = HEAVY_REQUESTS['a patch just within its limit'];
  const longest = JSON.stringify(reviewOf(object()));
  let replica;
  beforeEach(async () => {
    replica = await startWebhook(steps);
  });
  afterEach(() => replica?.stop());

  async function postWithoutReading() {
    const { socket, received } = await rawConnection(replica);
    socket.write(
      `POST /mutate HTTP/1.1\r\nHost: patchbay\r\nContent-Length: ${Buffer.byteLength(longest)}\r\n\r\n${longest}`,
    );
    await once(socket, 'data');
    return { socket: socket.pause(), status: Number(received().split(' ', 2)[1]) };
  }

  test('is answered while large reviews fill their pool', async () => {
    const leave = await fillLargePool(replica);
    expect((await replica.post('/mutate', longest)).status).toBe(200);
    leave();
  });

  test('gets a 429 while its namespace has another unread, which keeps out no review, no short answer and no other namespace', async () => {
    const unread = [];
    while (unread.length < 2) unread.push(await postWithoutReading());
    expect(unread.map(({ status }) => status)).toEqual([200, 429]);
    for (const body of [small, ofSize(8 * MIB), JSON.stringify(reviewOf(object(), { namespace: 'other' }))])
      expect((await replica.post('/mutate', body)).status).toBe(200);

    for (const { socket } of unread) socket.destroy();
    await eventually('room', async () => (await replica.post('/mutate', longest)).status === 200);
  });
});

test('clients that stall or never speak are cut off, and hold nobody up meanwhile', async () => {
  const timeouts = () => sample(webhook, 'patchbay_refused_requests_total{code="408"}');
  const earlier = await timeouts();
  const silent = connect(Number(new URL(webhook.url).port), '127.0.0.1').resume();
  const silentClosed = once(silent, 'close');
  const stalled = await Promise.all(Array.from({ length: 100 }, () => unfinishedUpload(webhook, MIB)));
  const refused = await unfinishedUpload(webhook, 10 ** 12);
  expect((await webhook.post('/mutate', small)).status).toBe(200);

  await Promise.all([silentClosed, refused.closed, ...stalled.map(({ closed }) => closed)]);
  for (const { received } of stalled) expect(received()).toContain('HTTP/1.1 408');
  expect(await timeouts()).toBe(earlier + 100);
});

describe('the reader of the log', () => {
  const dropped = (server) => sample(server, 'patchbay_log_lines_dropped_total');

  test('may stall: lines are dropped and counted, reviews are answered, and SIGTERM still ends the process', async () => {
    // Every step is in the log at this level, so that a few hundred requests overflow the backlog.
    const steps = Array.from({ length: 50 }, (_, index) => ({
      mutator: 'privileged',
      name: `${index}`.padEnd(63, 'x'),
    }));
    const server = await startWebhook(steps, { args: ['--log-level', 'debug'] });
    try {
      server.child.stdout.pause();
      for (let batch = 0; batch < 100 && !(await dropped(server)); batch++) {
        for (let count = 0; count < 100; count++)
          expect((await server.post('/mutate', reviewOf(pod()))).status).toBe(200);
      }
      expect(await dropped(server)).toBeGreaterThan(0);
      server.child.kill('SIGTERM');
      expect(await once(server.child, 'exit')).toEqual([0, null]);
    } finally {
      server.child.stdout.resume();
      await server.stop();
    }
  });

  test('may leave', async () => {
    const server = await startWebhook([{ mutator: 'privileged' }]);
    try {
      server.child.stdout.destroy();
      await eventually(
        'dropped lines',
        async () => (await server.post('/mutate', small)) && (await dropped(server)) > 3,
      );
      expect((await server.post('/mutate', small)).status).toBe(200);
    } finally {
      await server.stop();
    }
  });
});
