// What is sent to an API server that throttles, fails or hangs, at moments that a real one cannot be made to keep.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { jest } from '@jest/globals';
import { pino } from 'pino';
import { ApiClient } from '../../../src/cluster/client.ts';
import { kubeConfigFromFile } from '../../../src/cluster/kubeconfig.ts';
import { LiveReads } from '../../../src/cluster/live-reads.ts';
import { Manager } from '../../../src/cluster/manager.ts';
import { ClusterReader } from '../../../src/cluster/reader.ts';
import { Namespaces } from '../../../src/cluster/namespaces.ts';
import { loopbackCertificate } from '../../support/certificate.ts';
import { kubeconfigOfServer } from '../../support/kubeconfig.ts';
import { eventually, scratchFolder } from '../../support/processes.ts';

const folder = scratchFolder();
const pair = await loopbackCertificate();
const server = createServer(pair, (request, response) => {
  const kind = request.url.includes('watch=true') ? 'watch' : request.url.includes('limit=') ? 'list' : 'get';
  received[kind]++;
  answers[kind](response, request.url.split('/').at(-1));
});
const namespaceOf = (name, tier) => ({ metadata: { name, resourceVersion: '1', labels: { tier } } });
const refuse = (status, seconds) => (response) =>
  response.writeHead(status, seconds === undefined ? {} : { 'retry-after': seconds }).end();
const give = (tier) => (response, name) => response.end(JSON.stringify(namespaceOf(name, tier)));
const hang = () => {};
const inTurn = (...turns) => {
  return (...args) => (turns.length > 1 ? turns.shift() : turns[0])(...args);
};
const realNow = performance.now.bind(performance);
let answers, received, client, live, manager, namespaces, lines, skippedMs;
const readerFor = (deadline, namespace = 'a') =>
  new ClusterReader(new Map([['namespaces', namespaces]]), live, { namespace, deadline });

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
beforeEach(async () => {
  const items = ['a', 'b'].map((name) => namespaceOf(name, 'listed'));
  const list = (response) => response.end(JSON.stringify({ metadata: { resourceVersion: '1' }, items }));
  answers = { list, watch: hang, get: give('read') };
  [received, lines, skippedMs] = [{ list: 0, watch: 0, get: 0 }, [], 0];
  jest.spyOn(performance, 'now').mockImplementation(() => realNow() + skippedMs);
  const file = folder.write('kubeconfig', kubeconfigOfServer(server, pair.cert));
  client = new ApiClient(await kubeConfigFromFile(file));
  const log = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  [live, manager] = [new LiveReads(client), new Manager(log)];
  namespaces = new Namespaces(client, live, log);
});
afterEach(() => {
  manager.stopAll();
  client.close();
  server.closeAllConnections();
  jest.restoreAllMocks();
});
afterAll(() => {
  server.close();
  folder.remove();
});

describe('Retry-After', () => {
  test.each([
    [429, '0', 11],
    [503, '0', 11],
    [429, undefined, 1],
    [429, '-1', 1],
    [429, 'Wed, 21 Oct 2015 07:28:00 GMT', 1],
    [429, '9'.repeat(400), 1],
    [403, '0', 1],
  ])('a %d with %.30s is sent %d times', async (status, seconds, times) => {
    answers.get = refuse(status, seconds);
    await expect(client.request('/api')).rejects.toMatchObject({ status });
    expect(received.get).toBe(times);
  });

  test('a write is sent again, and the wait is no part of its time limit', async () => {
    answers.get = inTurn(refuse(429, '3'), give('read'));
    const call = { method: 'PATCH', body: {}, timeoutMs: 2900 };
    expect(await client.request('/a', call)).toEqual(namespaceOf('a', 'read'));
  });

  test('closing the client ends the wait', async () => {
    answers.get = refuse(429, '50');
    const outcome = client.request('/api').catch(({ message }) => message);
    await eventually('the request', () => received.get);
    await client.request('/api?limit=1');
    client.close();
    expect(await outcome).toContain('has been closed');
  });

  test("an admission request's read is retried only within its deadline", async () => {
    const [app, unknown] = [
      { apiResource: 'pods', namespace: 'a', name: 'app' },
      { apiResource: 'namespaces', name: 'new' },
    ];
    answers.get = inTurn(refuse(429, '0'), give('read'), refuse(429, '2'), refuse(429, '4'), hang);
    expect(await readerFor(Infinity).get(app)).toEqual(namespaceOf('app', 'read'));
    await expect(readerFor(performance.now() + 1900).get(app)).rejects.toMatchObject({ status: 429 });
    await expect(readerFor(Infinity).get(unknown)).rejects.toMatchObject({ status: 429 });
    expect(received.get).toBe(4);
    await expect(readerFor(performance.now() + 50).get(unknown)).rejects.toThrow('did not answer in time');
  });

  test('a throttled watch waits as long as it is told, and resumes without a list', async () => {
    const status = { code: 429, message: 'busy', details: { retryAfterSeconds: 1 } };
    const event = (response) => response.end(`${JSON.stringify({ type: 'ERROR', object: status })}\n`);
    const answer = inTurn(refuse(429, '1'), event, hang);
    const times = [];
    answers.watch = (response) => times.push(performance.now()) && answer(response);
    manager.start(namespaces);
    await eventually('a third watch', () => received.watch === 3);
    expect(Math.min(times[1] - times[0], times[2] - times[1])).toBeGreaterThan(1000);
    expect(received.list).toBe(1);
  });

  test.each(['0', undefined])('a list outlasts a 429 with %s', async (seconds) => {
    answers.list = inTurn(refuse(429, seconds), answers.list);
    manager.start(namespaces);
    await eventually('the list', () => namespaces.informer.synced);
    expect([received.list, lines]).toEqual([2, []]);
  });
});

test("one namespace's reads leave room for another's", async () => {
  answers.get = (response, name) => name === 'other' && give('read')(response, name);
  const read = (namespace) => readerFor(Infinity, namespace).get({ apiResource: 'pods', namespace, name: namespace });
  const ended = [];
  const flood = Array.from({ length: 600 }, () => read('noisy').catch(() => ended.push('noisy')));
  ended.push((await read('other')).metadata.name);
  expect([ended, received.get <= 17]).toEqual([['other'], true]);
  await Promise.all(flood);
});

describe('an old namespace cache', () => {
  const tierOf = async (name) =>
    (await readerFor(Infinity).get({ apiResource: 'namespaces', name }))?.metadata.labels.tier;
  const tiersOfMany = async (name) => [...new Set(await Promise.all(Array.from({ length: 200 }, () => tierOf(name))))];
  const skip = (seconds) => (skippedMs += seconds * 1000);
  let watch;

  beforeEach(async () => {
    watch = undefined;
    answers.watch = inTurn((response) => (watch = response), hang);
    manager.start(namespaces);
    await eventually('the watch', () => watch);
  });

  test.each([
    ['a bookmark', () => watch.write(`${JSON.stringify({ type: 'BOOKMARK', object: namespaceOf() })}\n`)],
    ['the end of a watch in which nothing happened', () => watch.end()],
  ])('is confirmed by %s', async (_, confirm) => {
    skip(61);
    expect(await tierOf('a')).toBe('read');
    confirm();
    await eventually('a fresh cache', () => namespaces.informer.ageSeconds() < 60);
    skip(40);
    expect([await tierOf('a'), await tierOf('b'), received.get]).toEqual(['listed', 'listed', 1]);
  });

  test('costs one read for each namespace in ten seconds, new ones too', async () => {
    skip(61);
    for (const name of ['a', 'new', 'a', 'new']) expect(await tiersOfMany(name)).toEqual(['read']);
    expect(received.get).toBe(2);
    answers.get = give('later');
    skip(11);
    expect([await tiersOfMany('a'), received.get, lines]).toEqual([['later'], 3, []]);
  });

  test('falls back on the newest copy, and not on one of a namespace that has gone', async () => {
    answers.get = inTurn(give('read'), refuse(404), refuse(500));
    skip(61);
    expect([await tierOf('a'), await tierOf('b')]).toEqual(['read', undefined]);
    skip(11);
    expect(await tierOf('a')).toBe('read');
    await expect(tierOf('b')).rejects.toMatchObject({ status: 500 });
  });

  test('holds up no further pod once the API server has been found hanging', async () => {
    answers.get = hang;
    skip(61);
    expect(await tiersOfMany('a')).toEqual(['listed']);
    expect([await tiersOfMany('b'), received.get]).toEqual([['listed'], 1]);
    answers.get = give('read');
    skip(6);
    expect([await tierOf('b'), received.get]).toEqual(['read', 2]);
  });

  test('is logged once a minute, and asks once in five seconds, or as seldom as it is told', async () => {
    answers.get = inTurn(refuse(500), refuse(429, '30'), refuse(500));
    const reads = [];
    for (const seconds of [61, 6, 6, 55]) {
      skip(seconds);
      expect(await tiersOfMany('a')).toEqual(['listed']);
      reads.push(received.get);
    }
    expect(reads).toEqual([1, 2, 2, 3]);
    const line = { level: 40, namespace: 'a', reason: expect.any(String), ageSeconds: expect.any(Number) };
    expect(lines).toMatchObject([
      { ...line, requests: 1 },
      { ...line, requests: 600 },
    ]);
  });
});
