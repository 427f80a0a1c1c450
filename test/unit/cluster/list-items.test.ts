import { Readable } from 'node:stream';
import fc from 'fast-check';
import { readItems } from '../../../src/cluster/list.ts';
import { holds } from '../../support/property.ts';

const text = fc.string({ unit: fc.constantFrom(...'"\\{}[],aé😀') });
const item = fc.dictionary(text, fc.oneof(text, fc.jsonValue()));

test('a list gives the same items as JSON.parse, wherever its chunks end', () =>
  holds(
    fc.asyncProperty(fc.array(item), text, fc.integer({ min: 1, max: 40 }), async (items, token, size) => {
      const body = Buffer.from(JSON.stringify({ kind: 'List', items, metadata: { continue: token } }));
      const chunks = Array.from({ length: Math.ceil(body.length / size) }, (_, at) =>
        body.subarray(at * size, (at + 1) * size),
      );
      const read = [];
      const list = await readItems(Readable.from(chunks), (one) => read.push(one));
      expect({ ...list, items: read }).toEqual(JSON.parse(body.toString()));
    }),
  ));

test.each(['', '{"items":[{}', '{"items":[{"a":', '<html>'])('%j is no list', (body) =>
  expect(readItems(Readable.from([Buffer.from(body)]), () => {})).rejects.toThrow('JSON'),
);
