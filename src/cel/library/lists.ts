// Kubernetes' list library, and CEL's sets.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { compare, equals, isIn } from '../compare.ts';
import { COST } from '../cost.ts';
import { overload } from '../overload.ts';
import { fail, int, kindOf, Uint, type List, type Value } from '../values.ts';
import { ORDERED_TYPES } from './operators.ts';
import { Duration } from './time.ts';

const UNORDERED = /^(null_type|list|map|type|optional_type|kubernetes\..*|net\..*)$/;
const ZEROS = { int: 0n, uint: new Uint(0n), double: 0, duration: new Duration(0n) };

function orderedItem(list: List, index: number, budget: WorkBudget): Value {
  budget.spend(COST.item);
  const item = list.at(index);
  return UNORDERED.test(kindOf(item)) ? fail(`a value of type ${kindOf(item)} has no order`) : item;
}

/** As in Kubernetes, two items of different types are never out of order. */
function isSorted(list: List, budget: WorkBudget): boolean {
  for (let index = 1; index < list.size; index++)
    if (compare(list.at(index - 1), orderedItem(list, index, budget), budget) === 1) return false;
  return true;
}

/** @param worse what `compare` returns when the best item so far loses to the next: 1 for `min`, -1 for `max` */
function minOrMax(worse: 1 | -1, list: List, budget: WorkBudget): Value {
  let found = list.size > 0 ? list.at(0) : fail('an empty list has no min() or max()');
  for (let index = 1; index < list.size; index++) {
    const item = orderedItem(list, index, budget);
    if (compare(found, item, budget) === worse) found = item;
  }
  return found;
}

function add(total: Value, item: Value): Value {
  if (typeof total === 'bigint' && typeof item === 'bigint') return int(total + item);
  if (typeof total === 'number' && typeof item === 'number') return total + item;
  if (total instanceof Uint && item instanceof Uint) return new Uint(total.value + item.value);
  if (total instanceof Duration && item instanceof Duration) return new Duration(total.nanos + item.nanos);
  fail(`sum() cannot add a value of type ${kindOf(item)} to one of type ${kindOf(total)}`);
}

function sum(zero: Value, list: List, budget: WorkBudget): Value {
  budget.spend(list.size * COST.item);
  let total = zero;
  for (let index = 0; index < list.size; index++) total = add(total, list.at(index));
  return total;
}

function indexOf(step: 1 | -1, list: List, value: Value, budget: WorkBudget): bigint {
  for (let index = step > 0 ? 0 : list.size - 1; index >= 0 && index < list.size; index += step)
    if (equals(list.at(index), value, budget)) return BigInt(index);
  return -1n;
}

/** Whether some item of `items` is in `list`, or with `wanted` false, is not. */
function someItem(wanted: boolean, items: List, list: List, budget: WorkBudget): boolean {
  for (let index = 0; index < items.size; index++) {
    budget.spend(COST.step);
    if (isIn(items.at(index), list, budget) === wanted) return true;
  }
  return false;
}

function containsAll(list: List, items: List, budget: WorkBudget): boolean {
  return !someItem(false, items, list, budget);
}

export const lists = [
  ...ORDERED_TYPES.flatMap((type) => [
    overload(`list<${type}>.isSorted(): bool`, isSorted),
    overload(`list<${type}>.min(): ${type}`, minOrMax.bind(undefined, 1)),
    overload(`list<${type}>.max(): ${type}`, minOrMax.bind(undefined, -1)),
  ]),
  ...Object.entries(ZEROS).map(([type, zero]) => overload(`list<${type}>.sum(): ${type}`, sum.bind(undefined, zero))),
  overload('list<T>.indexOf(T): int', indexOf.bind(undefined, 1)),
  overload('list<T>.lastIndexOf(T): int', indexOf.bind(undefined, -1)),

  overload('@sets.contains(list<T>, list<T>): bool', containsAll),
  overload('@sets.intersects(list<T>, list<T>): bool', someItem.bind(undefined, true)),
  overload(
    '@sets.equivalent(list<T>, list<T>): bool',
    (left: List, right: List, budget: WorkBudget) =>
      containsAll(left, right, budget) && containsAll(right, left, budget),
  ),
];
