import fc from 'fast-check';
import { parseDuration } from '../../src/kube/time.ts';
import { holds } from '../support/property.ts';

test.each([
  ['0', 0],
  ['-0', 0],
  ['90s', 90_000],
  ['1h30m', 5_400_000],
  ['+1.5h', 5_400_000],
  ['-.5s', -500],
  ['5.m', 300_000],
  ['1m1ms', 60_001],
  ['1000us1000µs1000μs', 3],
  ['2562047h', 2_562_047 * 3_600_000],
])('%s is %d ms', (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds));

test.each(['', '5', '00', '1d', '1H', 's', '.s', '1h30', '1 h', ' 1h', '1h\n', '1h-5m', '--1h', '1e3s', '2562048h'])(
  '%j is no duration',
  (text) => expect(parseDuration(text)).toBeUndefined(),
);

test('hours, minutes and seconds add up', () => {
  const amount = fc.nat(100_000);
  holds(
    fc.property(
      amount,
      amount,
      amount,
      (h, m, s) => parseDuration(`${h}h${m}m${s}s`) === ((h * 60 + m) * 60 + s) * 1000,
    ),
  );
});

test('any text gives a finite number or nothing', () => {
  const text = fc.string({ unit: fc.constantFrom(...'0159.+-hmsnuµe ', '9'.repeat(400)) });
  holds(fc.property(text, (input) => Number.isFinite(parseDuration(input) ?? 0)));
});
