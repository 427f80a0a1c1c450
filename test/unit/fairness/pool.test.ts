import fc from 'fast-check';
import { Pool } from '../../../src/fairness/pool.ts';
import { holds } from '../../support/property.ts';

function takeAll(pool, owner, amount = 1) {
  let taken = 0;
  while (pool.tryTake(owner, amount)) taken += amount;
  return taken;
}

test('an owner gets half of what is free, so there is always some for the next', () => {
  const pool = new Pool(64);
  expect([...'abcdef'].map((owner) => takeAll(pool, owner))).toEqual([32, 16, 8, 4, 2, 1]);
});

test('one that holds nothing may take all that fits, and anything from an empty pool', () => {
  const pool = new Pool(64);
  expect([pool.tryTake('a', 100), pool.tryTake('b', 1)]).toEqual([true, false]);
  pool.release('a', 100);
  expect([takeAll(pool, 'a'), pool.tryTake('b', 33), pool.tryTake('b', 32)]).toEqual([32, false, true]);
});

test('owners that wait take turns, however many each has in the line', () => {
  const [pool, served] = [new Pool(1), []];
  pool.tryTake('a', 1);
  for (const owner of 'aaabbc') pool.wait(owner, 1, () => served.push(owner));
  for (let holder = 'a'; served.length < 6; holder = served.at(-1)) pool.release(holder, 1);
  expect(served.join('')).toBe('abcaba');
});

test('smaller takers pass one that waits for space only into the room that it does not need', () => {
  const [pool, served] = [new Pool(10), []];
  pool.tryTake('a', 4);
  pool.wait('large', 8, () => served.push('large'));
  expect([...'bcd'].map((owner) => pool.tryTake(owner, 1))).toEqual([true, true, false]);
  pool.release('a', 4);
  expect([served, pool.used]).toEqual([['large'], 10]);
});

test('and take the rest once it has left', () => {
  const pool = new Pool(10);
  pool.tryTake('a', 4);
  const leave = pool.wait('large', 8, () => {});
  expect(pool.tryTake('b', 3)).toBe(false);
  leave();
  expect(pool.tryTake('b', 3)).toBe(true);
});

test('one that waits for its own share holds nobody else up', () => {
  const pool = new Pool(10);
  takeAll(pool, 'a');
  pool.wait('a', 1, () => {});
  expect(pool.tryTake('b', 5)).toBe(true);
});

test('whatever is asked, the pool is never overdrawn, and everybody is served in the end', () =>
  holds(
    fc.property(
      fc.array(fc.tuple(fc.constantFrom(...'abc'), fc.integer({ min: 1, max: 12 }), fc.boolean())),
      (asks) => {
        const [pool, holders] = [new Pool(10), []];
        let served = 0;
        for (const [owner, amount, thenRelease] of asks) {
          const hold = () => {
            served++;
            if (holders.push([owner, amount]) > 1) expect(pool.used).toBeLessThanOrEqual(10);
          };
          if (pool.tryTake(owner, amount)) hold();
          else pool.wait(owner, amount, hold);
          if (thenRelease) pool.release(...holders.shift());
        }
        while (holders.length > 0) pool.release(...holders.shift());
        expect([served, pool.used]).toEqual([asks.length, 0]);
      },
    ),
  ));
