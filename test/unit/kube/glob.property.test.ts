import fc from 'fast-check';
import { entryForNamespace } from '../../../mutators/shared/by-namespace.ts';
import { holds } from '../../support/property.ts';

const textOf = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });

test('the index finds the entry that trying every key finds', () =>
  holds(
    fc.property(fc.array(textOf('a', 'b', '*'), { maxLength: 30 }), fc.array(textOf('a', 'b')), (keys, names) => {
      const map = Object.freeze(Object.fromEntries(keys.map((key) => [key, key])));
      const inOrder = keys.toSorted().sort((a, b) => b.length - a.length);
      for (const name of names) {
        const best = inOrder.find((key) => new RegExp(`^${key.replaceAll('*', '.*')}$`).test(name));
        expect(entryForNamespace(map, name)).toBe(keys.includes(name) ? name : best);
      }
    }),
  ));

test("a frozen map's keys are listed once", () => {
  const entries = Array.from({ length: 1000 }, (_, index) => [`team-${index}-*`, index]);
  let listings = 0;
  const ownKeys = (target) => (listings++, Reflect.ownKeys(target));
  const map = new Proxy(Object.freeze(Object.fromEntries(entries)), { ownKeys });
  expect(entryForNamespace(map, 'team-7-web')).toBe(7);
  const atFirst = listings;
  expect(['team-70-web', 'other'].map((name) => entryForNamespace(map, name))).toEqual([70, undefined]);
  expect(listings).toBe(atFirst);
});
