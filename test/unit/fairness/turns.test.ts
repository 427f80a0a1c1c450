// The order of turns, on a clock that only the work itself moves.
import { jest } from '@jest/globals';
import { LIMITS, MIB } from '../../../src/server/limits.ts';
import { Capacity, Ticket } from '../../../src/server/ticket.ts';
import { fakeClient } from '../../support/calls.ts';

let capacity, order, workedMs;

beforeEach(() => {
  jest.useFakeTimers({ doNotFake: ['performance', 'nextTick'], now: 0 });
  jest.spyOn(performance, 'now').mockImplementation(() => Date.now() + workedMs);
  [capacity, order, workedMs] = [new Capacity(), [], 0];
});
afterEach(() => {
  jest.restoreAllMocks();
  jest.useRealTimers();
});

function ticketOf(namespace, { client = fakeClient(), isFeedback = false } = {}) {
  const ticket = new Ticket(capacity, client, isFeedback);
  ticket.belongsTo(namespace);
  return ticket;
}

/** A request of one turn. `order` gets its name, or the code of its refusal. */
async function request(namespace, ms, { name = namespace, before, during, ...settings } = {}) {
  const ticket = ticketOf(namespace, settings);
  try {
    await before?.(ticket);
    await ticket.takeTurn(ms >= 100 ? 'heavy' : 'light');
    order.push(name);
    during?.();
    workedMs += ms;
  } catch (error) {
    order.push(error.code);
  } finally {
    ticket.close();
  }
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("a namespace's light work waits for one turn of another's flood, however long that is", async () => {
  times(200, (index) => request('noisy', 20, { during: () => index === 3 && request('other', 1) }));
  await jest.runAllTimersAsync();
  expect([order.indexOf('other'), order.length]).toEqual([4, 201]);
});

test('and so does its heavy work', async () => {
  times(30, (index) => request('noisy', 500, { during: () => index === 3 && request('other', 200) }));
  await jest.runAllTimersAsync();
  expect(order.indexOf('other')).toBe(4);
});

test('light work passes the heavy work of any number of namespaces, its own too', async () => {
  const light = () => [request('other', 1), request('n5', 1, { name: 'own' })];
  times(20, (index) => request(`n${index}`, 500, { during: () => index === 1 && light() }));
  await jest.runAllTimersAsync();
  expect(order.slice(0, 4)).toEqual(['n0', 'n1', 'other', 'own']);
});

test('heavy work passes namespaces whose last heavy turns were longer', async () => {
  const other = (index) => index === 11 && request('other', 100);
  times(40, (index) => request(`n${index % 10}`, 500, { during: () => other(index) }));
  await jest.runAllTimersAsync();
  expect(order.indexOf('other')).toBe(12);
});

test("a newcomer does not go to the back because a flood's light work has run ahead", async () => {
  const light = () => request('n0', 1, { name: 'light', during: () => request('other', 100) });
  times(30, (index) => request(`n${index % 10}`, 500, { during: () => index === 11 && light() }));
  await jest.runAllTimersAsync();
  expect(order.indexOf('other')).toBe(order.indexOf('light') + 1);
});

test.each([
  ['go before the next turn', 5, 5],
  ['hold turns back for a while only', Infinity, 20],
])('connections in the backlog %s', async (_, backlog, expected) => {
  let accepted = 0;
  const accept = () => {
    workedMs += 10;
    capacity.turns.connected();
    if (++accepted < backlog && order.length < 2) setImmediate(accept);
  };
  let acceptedBefore;
  // The event loop accepts between one turn and the next.
  request('first', 1, { during: accept });
  request('second', 1, { during: () => (acceptedBefore = accepted) });
  await jest.runAllTimersAsync();
  expect(acceptedBefore).toBe(expected);
});

test.each([
  ['go before the next long turn', 10, 10, 10],
  ['hold it back for about four times its length', Infinity, 20, 24],
])('connections that are accepted slowly, between large uploads, %s', async (_, backlog, least, most) => {
  let accepted = 0;
  const accept = () => {
    capacity.turns.connected();
    workedMs += 100;
    if (++accepted < backlog && order.length < 2) setImmediate(accept);
  };
  let acceptedBefore;
  request('noisy', 500, { during: () => setImmediate(accept) });
  request('noisy', 500, { during: () => (acceptedBefore = accepted) });
  await jest.runAllTimersAsync();
  expect(acceptedBefore).toBeGreaterThanOrEqual(least);
  expect(acceptedBefore).toBeLessThanOrEqual(most);
});

test('namespaces get equal time, and not equal numbers of turns', async () => {
  times(10, () => request('a', 8));
  times(40, () => request('b', 2));
  await jest.runAllTimersAsync();
  expect(order.slice(0, 25).filter((name) => name === 'a')).toHaveLength(5);
});

test.each([
  ['goes on with light work', 1, 'light', ['a: parse', 'a', 'b: parse', 'b']],
  ['ends before heavy work', 1, 'heavy', ['a: parse', 'b: parse', 'a', 'b']],
  ['ends once it is long', 20, 'light', ['a: parse', 'b: parse', 'a', 'b']],
])('a turn %s', async (_, parseMs, weight, expected) => {
  for (const name of ['a', 'b']) {
    const before = async (ticket) => {
      await ticket.takeTurn('light');
      order.push(`${name}: parse`);
      workedMs += parseMs;
    };
    void request(name, weight === 'heavy' ? 100 : 1, { before });
  }
  await jest.runAllTimersAsync();
  expect(order).toEqual(expected);
});

test('a namespace that was idle has saved up nothing', async () => {
  await request('idle', 1);
  times(100, (index) => request('busy', 5, { during: () => index === 50 && times(20, () => request('idle', 5)) }));
  await jest.runAllTimersAsync();
  expect(order.slice(53, 63).filter((name) => name === 'busy')).toHaveLength(5);
});

test("admission goes before feedback that has waited longer, in the feedback's own namespace too", async () => {
  request('first', 1);
  times(3, () => request('shop', 1, { name: 'feedback', isFeedback: true }));
  request('shop', 1);
  request('other', 1);
  await jest.runAllTimersAsync();
  expect(order.slice(0, 3)).toEqual(['first', 'shop', 'other']);
});

test("the next long turn waits for another namespace's upload, but not for ever", async () => {
  const uploading = (ms) => (ticket) => ticket.waitFor(new Promise((resolve) => setTimeout(resolve, ms)));
  request('other', 1, { before: uploading(200) });
  request('stalled', 1, { before: uploading(9000) });
  times(3, () => request('noisy', 500));
  await jest.runAllTimersAsync();
  expect(order).toEqual(['noisy', 'other', 'noisy', 'noisy', 'stalled']);
});

test('a request whose client has gone gives up its turn and its room at once', async () => {
  const clients = times(3, fakeClient);
  request('first', 500);
  for (const client of clients) request('noisy', 500, { client, before: (ticket) => ticket.holdParsed(50 * MIB) });
  await jest.advanceTimersByTimeAsync(1);
  for (const client of clients) client.leave();
  await jest.advanceTimersByTimeAsync(0);
  expect([order, capacity.parsed(50 * MIB).used]).toEqual([['first', 408, 408, 408], 0]);
});

test("reviews that wait hold no room that another namespace's need", async () => {
  const holding = (ticket) => ticket.holdParsed(LIMITS.smallBytes);
  times(200, (index) =>
    request('noisy', 50, { before: holding, during: () => index === 3 && request('other', 1, { before: holding }) }),
  );
  await jest.runAllTimersAsync();
  expect([order.indexOf('other'), order.length]).toEqual([4, 201]);
});

test('feedback is shed while admission still finds room', async () => {
  const holding = (ticket) => ticket.holdParsed(LIMITS.smallBytes);
  for (const index of Array(8).keys()) ticketOf(`n${index}`).holdParsed(LIMITS.smallBytes);
  await request('shop', 1, { before: holding, isFeedback: true });
  await request('shop', 1, { before: holding });
  expect(order).toEqual([503, 'shop']);
});
