// Arithmetic, comparison, membership and size.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { compare, equals, isIn } from '../compare.ts';
import { COST, textCost } from '../cost.ts';
import { overload, type Overload } from '../overload.ts';
import { CelMap, fail, int, kindOf, List, MIN_INT, Uint, type Value } from '../values.ts';
import { refuseSumOnRight } from './quantities.ts';

export const ORDERED_TYPES = ['int', 'uint', 'double', 'bool', 'duration', 'timestamp', 'string', 'bytes'];
const NUMBER_TYPES = ['int', 'uint', 'double'];

const ON_INTEGERS: Record<string, (left: bigint, right: bigint) => bigint> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right === 0n ? fail('division by zero') : left / right),
  '%': (left, right) => {
    if (left === MIN_INT && right === -1n) fail('integer overflow');
    return right === 0n ? fail('modulus by zero') : left % right;
  },
};

const ORDERINGS: Record<string, (order: number) => boolean> = {
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

function orderings([symbol, holds]: [string, (order: number) => boolean]): Overload[] {
  const run = (left: Value, right: Value, budget: WorkBudget): boolean =>
    holds(compare(left, right, budget) ?? fail('NaN has no order'));
  return ORDERED_TYPES.flatMap((left) =>
    (NUMBER_TYPES.includes(left) ? NUMBER_TYPES : [left]).map((right) =>
      overload(`${symbol}(${left}, ${right}): bool`, run),
    ),
  );
}

function incomparableMessage(left: Value, right: Value): string {
  // Two quantities are of one kind, and still incomparable if the right one is a sum.
  const advice = kindOf(left) === kindOf(right) ? '; write a.compareTo(b) == 0' : '';
  return `a ${kindOf(left)} cannot be compared with a ${kindOf(right)}${advice}`;
}

function concatenate(left: List, right: List, budget: WorkBudget): List {
  budget.spend(COST.entry + (left.size + right.size) * (COST.item + 2 * COST.step));
  const items: Value[] = [];
  for (const list of [left, right]) for (let index = 0; index < list.size; index++) items.push(list.at(index));
  return new List(items);
}

export const operators = [
  overload('!(bool): bool', (value: boolean) => !value),
  overload('-(int): int', (value: bigint) => int(-value)),
  overload('-(double): double', (value: number) => -value),
  overload('+(string, string): string', (left: string, right: string, budget: WorkBudget) => {
    budget.spend(COST.step + textCost(left.length + right.length));
    return left + right;
  }),
  ...Object.entries(ON_INTEGERS).flatMap(([symbol, operate]) => [
    overload(`${symbol}(int, int): int`, (left: bigint, right: bigint) => int(operate(left, right))),
    overload(`${symbol}(uint, uint): uint`, (left: Uint, right: Uint, budget: WorkBudget) => {
      budget.spend(COST.item);
      return new Uint(operate(left.value, right.value));
    }),
  ]),
  overload('+(double, double): double', (left: number, right: number) => left + right),
  overload('-(double, double): double', (left: number, right: number) => left - right),
  overload('*(double, double): double', (left: number, right: number) => left * right),
  overload('/(double, double): double', (left: number, right: number) => left / right),
  overload('+(list<T>, list<T>): list<T>', concatenate),

  overload(
    '==(T, T): bool',
    (left: Value, right: Value, budget: WorkBudget) =>
      equals(left, right, budget) ?? fail(incomparableMessage(left, right)),
    refuseSumOnRight,
  ),
  overload(
    '!=(T, T): bool',
    (left: Value, right: Value, budget: WorkBudget) => !equals(left, right, budget),
    refuseSumOnRight,
  ),
  ...Object.entries(ORDERINGS).flatMap(orderings),

  overload('in(T, list<T>): bool', isIn, refuseSumOnRight),
  overload(
    'in(K, map<K, V>): bool',
    (key: Value, map: CelMap, budget: WorkBudget) => map.get(key, budget) !== undefined,
  ),

  ...['size(list<T>): int', 'list<T>.size(): int'].map((each) => overload(each, (list: List) => BigInt(list.size))),
  ...['size(map<K, V>): int', 'map<K, V>.size(): int'].map((each) =>
    overload(each, (map: CelMap, budget: WorkBudget) => BigInt(map.size(budget))),
  ),
];
