import { once } from 'node:events';
import { Agent } from 'node:https';
import { eventually } from '../../support/processes.ts';
import { IMAGE, pod } from '../../support/requests.ts';
import { logLine, rawConnection, reviewOf, sample } from '../../support/service.ts';
import { startWebhook } from '../../support/webhook.ts';

let webhook;
beforeAll(async () => {
  const env = [{ name: 'TEXT', value: '${{ object.metadata.annotations.text }}' }];
  webhook = await startWebhook([{ mutator: 'sidecar', options: { env } }]);
});
afterAll(() => webhook?.stop());

function reviewWith(containers, text = 'secret'.repeat(40_000)) {
  const spec = { containers: Array.from({ length: containers }, (_, index) => ({ name: `c${index}`, image: IMAGE })) };
  return reviewOf(pod(spec, { annotations: { text } }));
}

test.each([
  ['work', 500, 'work budget'],
  ['patch', 40, 'size limit'],
])('a review past the %s limit is denied, counted and logged', async (limit, containers, words) => {
  const review = reviewWith(containers);
  review.request.uid = limit;
  const { body } = await webhook.post('/mutate', review);
  expect(body.response).toMatchObject({ allowed: false, status: { message: expect.stringContaining(words) } });
  expect(await sample(webhook, `patchbay_limit_exceeded_total{limit="${limit}"}`)).toBe(1);
  const { steps } = await logLine(webhook, { uid: limit });
  expect(steps).toEqual([{ name: 'sidecar', outcome: 'failed', summary: expect.stringContaining(words) }]);
  expect(webhook.output()).not.toContain('secret');
});

test('an ordinary review overtakes the heavy ones that wait', async () => {
  const answered = [];
  const post = async (name, review) => answered.push((await webhook.post('/mutate', review), name));
  const heavy = Array.from({ length: 8 }, () => post('heavy', reviewWith(3000, 'x'.repeat(1000))));
  await Promise.race(heavy);
  await Promise.all([post('ordinary', reviewWith(1, 'x')), ...heavy]);
  expect(answered.at(-1)).toBe('heavy');
});

test("another namespace's heavy review overtakes them too", async () => {
  const answered = [];
  const post = async (namespace) => {
    const review = reviewWith(3000, 'x'.repeat(1000));
    const { status } = await webhook.post('/mutate', { ...review, request: { ...review.request, namespace } });
    answered.push(`${namespace} ${status}`);
  };
  const noisy = Array.from({ length: 12 }, () => post('noisy'));
  await Promise.race(noisy);
  await Promise.all([post('other'), ...noisy]);
  expect(answered.indexOf('other 200')).toBeLessThan(5);
  expect(answered.filter((answer) => answer === 'noisy 200')).toHaveLength(12);
});

test('the heavy reviews of clients that have left are dropped', async () => {
  const review = reviewWith(3000, 'x'.repeat(1000));
  const body = JSON.stringify({ ...review, request: { ...review.request, namespace: 'leaving' } });
  const clients = await Promise.all(Array.from({ length: 12 }, () => rawConnection(webhook)));
  for (const { socket } of clients)
    socket.write(`POST /mutate HTTP/1.1\r\nHost: patchbay\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  await Promise.race(clients.map(({ socket }) => once(socket, 'data')));
  for (const { socket } of clients) socket.destroy();
  const lines = () =>
    webhook
      .output()
      .split('\n')
      .filter((line) => line.includes('"namespace":"leaving"'));
  await eventually('a line for each', () => lines().length === 12);
  expect(lines().filter((line) => line.includes('the client left')).length).toBeGreaterThan(6);
});

test('a long answer ends its connection, which would keep a buffer of that size', async () => {
  const agent = new Agent({ keepAlive: true });
  const connectionAfter = async (review) => (await webhook.post('/mutate', review, { agent })).headers.connection;
  expect(await connectionAfter(reviewWith(1, 'x'))).toBe('keep-alive');
  expect(await connectionAfter(reviewWith(1, 'x'.repeat(100_000)))).toBe('close');
  agent.destroy();
});
