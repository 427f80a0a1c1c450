import fc from 'fast-check';
import { isLabelKey, isLabelValue } from '../../../src/kube/names.ts';
import { parseNodeSelector } from '../../../mutators/node-selector/options.ts';
import { holds } from '../../support/property.ts';

test('pairs read back, whatever the blanks, and the last of a key wins', () => {
  const key = fc.constantFrom('a', 'constructor', 'example.com/pool', 'A_b.c');
  const value = fc.stringMatching(/^([a-z0-9]([\w.-]{0,20}[A-Z])?)?$/);
  const blank = fc.constantFrom('', ' ', '\t', '\n');
  holds(
    fc.property(fc.array(fc.tuple(key, value, blank)), (pairs) => {
      const text = pairs.map(([k, v, gap]) => `${gap}${k}${gap}=${gap}${v}${gap}`).join(',');
      expect(parseNodeSelector(text)).toEqual({ selector: Object.fromEntries(pairs) });
    }),
  );
});

test('any text gives valid labels, or a problem that quotes none of it', () => {
  const near = fc.string({ unit: fc.constantFrom(...'ab==,,!/ .-()', '__proto__', 'x'.repeat(62)), maxLength: 12 });
  holds(
    fc.property(fc.oneof(near, fc.string({ unit: 'binary' })), (text) => {
      const { selector, problem } = parseNodeSelector(text);
      if (selector) expect(Object.entries(selector).filter(([k, v]) => !isLabelKey(k) || !isLabelValue(v))).toEqual([]);
      else
        expect(problem).toMatch(/^entry \d+ (is not of the form key=value|has a \w+ that is not a valid label \w+)$/);
    }),
    2000,
  );
});

test.each(['a==b', 'a!=b', 'a in (b)', 'a', 'a=b,', ' ', '=b', 'a=b c'])('refuses %j', (text) => {
  expect(parseNodeSelector(text).problem).toBeDefined();
});
