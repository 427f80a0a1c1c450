// The part of CEL's math extension that is about numbers and not bits, and Kyverno's rounding to a precision.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { compare } from '../compare.ts';
import { COST } from '../cost.ts';
import { overload } from '../overload.ts';
import { fail, int, Uint, type List, type Value } from '../values.ts';
import { itemsOf } from './list-extensions.ts';

/** Go rounds a half away from zero, and JavaScript upwards. */
const round = (value: number): number => Math.sign(value) * Math.round(Math.abs(value));

/** @param better what `compare` returns for an item that beats the best so far */
function greatestOrLeast(better: 1 | -1, list: List, budget: WorkBudget): Value {
  const items = itemsOf(list, budget);
  const isNumber = (item: Value): boolean =>
    typeof item === 'bigint' || typeof item === 'number' || item instanceof Uint;
  if (items.length === 0 || !items.every(isNumber)) fail('math.greatest() and math.least() take one number or more');
  return items.reduce((best, item) => (compare(item, best, budget) === better ? item : best));
}

export const math = [
  // The parser makes a list of several arguments.
  overload('@math.greatest(list<T>): T', greatestOrLeast.bind(undefined, 1)),
  overload('@math.least(list<T>): T', greatestOrLeast.bind(undefined, -1)),
  ...Object.entries({
    ceil: Math.ceil,
    floor: Math.floor,
    trunc: Math.trunc,
    abs: Math.abs,
    sign: Math.sign,
    round,
  }).map(([name, run]) => overload(`@math.${name}(double): double`, run)),
  overload('@math.abs(int): int', (value: bigint) => int(value < 0n ? -value : value)),
  overload('@math.sign(int): int', (value: bigint) => BigInt(Math.sign(Number(value)))),
  overload('@math.round(double, int): double', (value: number, digits: bigint, budget: WorkBudget) => {
    budget.spend(COST.item);
    const shift = 10 ** Number(digits);
    return round(value * shift) / shift;
  }),
];
