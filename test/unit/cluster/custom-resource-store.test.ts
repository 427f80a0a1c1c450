import fc from 'fast-check';
import { WorkQueue } from '../../../src/cluster/work-queue.ts';
import { CustomResourceStore } from '../../../src/cluster/custom-resources/store.ts';
import { holds } from '../../support/property.ts';

const ROOM = 200;
const isSmall = ({ specLength }) => specLength <= 20;
const objectOf = (namespace, name, generation, length) => ({
  metadata: { namespace, name, generation, uid: name },
  spec: 'x'.repeat(length),
});

const event = fc.record({
  namespace: fc.constantFrom('a', 'b', 'c'),
  name: fc.constantFrom(...'vwxyz'),
  length: fc.option(fc.nat(60), { freq: 3 }),
});

test('whatever comes and goes, only the first by name keep a spec, and never more than there is room for', () =>
  holds(
    fc.property(fc.array(event, { size: 'medium' }), (events) => {
      const store = new CustomResourceStore({ perNamespace: 2, isPreferred: isSmall }, () => {}, ROOM);
      const live = new Map();
      for (const [generation, { namespace, name, length }] of events.entries()) {
        if (length === null) {
          live.delete(`${namespace}/${name}`);
          store.delete(namespace, name);
        } else {
          live.set(`${namespace}/${name}`, objectOf(namespace, name, generation, length));
          store.set(live.get(`${namespace}/${name}`));
        }
      }
      const keyOf = ({ namespace, name }) => `${namespace}/${name}`;
      for (const stored of [...store.lackingSpec]) store.restoreSpec(stored, live.get(keyOf(stored)));

      expect([...'abc'].flatMap((namespace) => store.in(namespace).map(keyOf))).toEqual([...live.keys()].sort());
      const kept = store.all().filter(({ specBytes }) => specBytes);
      expect(kept.reduce((sum, { specBytes }) => sum + specBytes.length, 0)).toBeLessThanOrEqual(ROOM);
      for (const stored of store.all()) {
        const counts = store.in(stored.namespace).indexOf(stored) < 2;
        if (stored.specBytes)
          expect([counts, JSON.parse(Buffer.from(stored.specBytes))]).toEqual([true, live.get(keyOf(stored)).spec]);
        else expect(counts && store.hasRoomFor(stored)).toBe(false);
      }
    }),
  ));

test.each([
  ['small ones', isSmall],
  ["one namespace's", ({ namespace }) => namespace === 'modest'],
])('other specs leave room for %s, and give theirs back', (_, isPreferred) => {
  const store = new CustomResourceStore({ perNamespace: 10, isPreferred }, () => {}, ROOM);
  const large = [...'abc'].map((name) => objectOf('greedy', name, 1, 70));
  const stored = [...large, objectOf('modest', 'a', 1, 10)].map((object) => store.set(object));
  expect(stored.map(({ specBytes }) => !!specBytes)).toEqual([true, true, false, true]);
  for (const name of 'ab') store.delete('greedy', name);
  store.restoreSpec(stored[2], large[2]);
  expect(stored[2].specBytes).toBeDefined();
});

test('namespaces take turns in the queue, as do changes and the backlog, and an object waits there once', async () => {
  const [queue, stopped, taken] = [new WorkQueue(), new AbortController(), []];
  const keyOf = ([namespace, name]) => ({ namespace, name });
  queue.addBacklog(['x1', 'x2'].map(keyOf));
  for (const key of ['a1', 'a2', 'a1', 'a3', 'a4', 'b1', 'c1']) queue.add(keyOf(key));
  queue.delete(keyOf('a2'));
  for await (const { namespace, name } of queue.keys(stopped.signal))
    if (taken.push(namespace + name) === 7) stopped.abort();
  expect(taken).toEqual(['x1', 'a1', 'x2', 'b1', 'c1', 'a3', 'a4']);
});
