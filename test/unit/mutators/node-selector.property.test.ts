import fc from 'fast-check';
import { admit } from '../../../src/engine/admit.ts';
import { isLabelKey, isLabelValue } from '../../../src/kube/names.ts';
import { parseNodeSelector } from '../../../mutators/node-selector/options.ts';
import { holds } from '../../support/property.ts';
import { configOf, nodeAffinity, pod, requestFor } from '../../support/requests.ts';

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

test('a pod is denied exactly if no node can meet both it and the step', () => {
  const values = fc.subarray(['a', '1', '3'], { minLength: 1 });
  const bound = fc.constantFrom(['1'], ['2'], ['3']);
  const requirement = fc.oneof(
    fc.record({ key: fc.constant('k'), operator: fc.constantFrom('In', 'NotIn'), values }),
    fc.record({ key: fc.constant('k'), operator: fc.constantFrom('Gt', 'Lt'), values: bound }),
    fc.record({ key: fc.constant('k'), operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  const selector = fc.constantFrom({}, {}, { k: 'a' }, { k: '3' });
  const terms = fc.array(fc.array(requirement, { minLength: 1, maxLength: 2 }), { maxLength: 2 });
  // The scheduler's rules, on a node for each value that the requirements can tell apart.
  const LABELS = [undefined, 'a', 'other', '0', '1', '2', '3', '4', '01', '03'];
  const meets = (label, { operator, values: listed }) =>
    ({
      In: listed?.includes(label),
      NotIn: !listed?.includes(label),
      Exists: label !== undefined,
      DoesNotExist: label === undefined,
      Gt: Number(label) > Number(listed),
      Lt: Number(label) < Number(listed),
    })[operator];
  return holds(
    fc.asyncProperty(
      selector,
      fc.array(requirement, { maxLength: 1 }),
      selector,
      terms,
      async (ours, affinity, own, all) => {
        fc.pre(ours.k !== undefined || affinity.length > 0);
        const fits = LABELS.some(
          (label) =>
            [ours, own].every(({ k = label }) => k === label) &&
            (all.length > 0 ? all : [[]]).some((term) => [...term, ...affinity].every((one) => meets(label, one))),
        );
        const config = await configOf([{ mutator: 'node-selector', options: { default: ours, affinity } }]);
        const required = all.length > 0 && nodeAffinity(...all.map((matchExpressions) => ({ matchExpressions })));
        expect((await admit(config, requestFor(pod({ nodeSelector: own, ...required })))).allowed).toBe(fits);
      },
    ),
    1000,
  );
});
