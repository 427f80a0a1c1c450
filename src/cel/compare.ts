// Equality and order between values.
import type { WorkBudget } from '../kube/work-budget.ts';
import { compareStrings } from './code-points.ts';
import { COST, scanCost } from './cost.ts';
import { Bytes, CelMap, CelObject, kindOf, List, Optional, order, Uint, type Value } from './values.ts';

/** A value of these kinds is unequal to one of another kind. For Kubernetes' own kinds, comparing them is an error. */
const STANDARD_KINDS = /^(uint|bytes|type|list|map|optional_type|google\..*)$/;

function numberOf(value: Value): bigint | number | undefined {
  if (typeof value === 'bigint' || typeof value === 'number') return value;
  return value instanceof Uint ? value.value : undefined;
}

/** An integer that is compared with a double is rounded to a double first, as in Kubernetes. */
function compareNumbers(left: bigint | number, right: bigint | number): number | undefined {
  if (typeof left === 'bigint' && typeof right === 'bigint') return order(left, right);
  return Number.isNaN(left) || Number.isNaN(right) ? undefined : order(Number(left), Number(right));
}

/** Returns -1, 0 or 1, or undefined if the two values have no order. */
export function compare(left: Value, right: Value, budget: WorkBudget): number | undefined {
  if (typeof left === 'string' && typeof right === 'string') {
    budget.spend(2 * scanCost(Math.min(left.length, right.length)));
    return compareStrings(left, right);
  }
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) return compareNumbers(a, b);
  if (typeof left === 'boolean' && typeof right === 'boolean') return order(left, right);
  if (left instanceof Bytes && right instanceof Bytes) {
    budget.spend(COST.step + scanCost(left.buffer.length));
    return left.buffer.compare(right.buffer);
  }
  return left instanceof CelObject && left.kind === kindOf(right)
    ? left.compare?.(right as CelObject, budget)
    : undefined;
}

function listsEqual(left: List, right: List, budget: WorkBudget): boolean {
  if (left.size !== right.size) return false;
  for (let index = 0; index < left.size; index++) {
    budget.spend(COST.step);
    if (equals(left.at(index), right.at(index), budget) === false) return false;
  }
  return true;
}

function mapsEqual(left: CelMap, right: CelMap, budget: WorkBudget): boolean {
  if (left.size(budget) !== right.size(budget)) return false;
  return left.keys(budget).every((key) => {
    const other = right.get(key, budget);
    return other !== undefined && equals(left.get(key, budget) as Value, other, budget) !== false;
  });
}

function objectEquals(left: CelObject, right: Value, budget: WorkBudget): boolean | undefined {
  budget.spend(COST.step);
  if (left.kind !== kindOf(right)) return right === null || STANDARD_KINDS.test(left.kind) ? false : undefined;
  if (left instanceof List) return listsEqual(left, right as List, budget);
  if (left instanceof CelMap) return mapsEqual(left, right as CelMap, budget);
  if (left instanceof Optional) {
    const { value } = right as Optional;
    return left.value === undefined || value === undefined ? left.value === value : equals(left.value, value, budget);
  }
  return left.equals ? left.equals(right as CelObject, budget) : compare(left, right, budget) === 0;
}

/** Returns undefined if the two values cannot be compared. `==` fails on that; `!=` and `in` take it as unequal. */
export function equals(left: Value, right: Value, budget: WorkBudget): boolean | undefined {
  if (typeof left === 'string') {
    budget.spend(typeof right === 'string' && left.length === right.length ? 1 + (left.length >> 5) : 1);
    return left === right;
  }
  budget.spend(COST.step);
  if (typeof left === 'bigint' && typeof right !== 'number' && typeof right !== 'object') return left === right;
  if (numberOf(left) !== undefined) return compare(left, right, budget) === 0;
  return left instanceof CelObject ? objectEquals(left, right, budget) : left === right;
}

export function isIn(value: Value, list: List, budget: WorkBudget): boolean {
  for (let index = 0; index < list.size; index++) if (equals(value, list.at(index), budget)) return true;
  return false;
}
