// Optional values.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { equals } from '../compare.ts';
import { COST } from '../cost.ts';
import { overload } from '../overload.ts';
import { Bytes, CelMap, fail, List, NONE, Optional, type Value } from '../values.ts';
import { Duration, Timestamp } from './time.ts';

function isZero(value: Value, budget: WorkBudget): boolean {
  if (value instanceof List) return value.size === 0;
  if (value instanceof CelMap) return value.size(budget) === 0;
  if (value instanceof Bytes) return value.buffer.length === 0;
  if (value instanceof Duration) return value.nanos === 0n;
  if (value instanceof Timestamp) return value.isZero();
  return value === null || value === false || value === '' || equals(0n, value, budget) === true;
}

function unwrap(list: List, budget: WorkBudget): List {
  budget.spend(COST.entry + list.size * COST.item);
  const values: Value[] = [];
  for (let index = 0; index < list.size; index++) {
    const item = list.at(index);
    if (!(item instanceof Optional)) fail('only a list of optionals can be unwrapped');
    if (item.value !== undefined) values.push(item.value);
  }
  return new List(values);
}

export const optionals = [
  overload('@optional.none(): optional<T>', () => NONE),
  overload('@optional.of(T): optional<T>', (value: Value) => new Optional(value)),
  overload('@optional.ofNonZeroValue(T): optional<T>', (value: Value, budget: WorkBudget) =>
    isZero(value, budget) ? NONE : new Optional(value),
  ),
  overload('optional<T>.hasValue(): bool', ({ value }: Optional) => value !== undefined),
  overload('optional<T>.value(): T', ({ value }: Optional) =>
    value === undefined ? fail('the optional is empty') : value,
  ),
  overload('list<T>.first(): optional<T>', (list: List) => (list.size > 0 ? new Optional(list.at(0)) : NONE)),
  overload('list<T>.last(): optional<T>', (list: List) =>
    list.size > 0 ? new Optional(list.at(list.size - 1)) : NONE,
  ),
  overload('@optional.unwrap(list<optional<T>>): list<T>', unwrap),
  overload('list<optional<T>>.unwrapOpt(): list<T>', unwrap),
  // These two only declare the types. evaluate.ts runs them, since their argument is evaluated only if it is needed.
  overload('optional<T>.or(optional<T>): optional<T>', (_: Optional, fallback: Value) => fallback),
  overload('optional<T>.orValue(T): T', (_: Optional, fallback: Value) => fallback),
];
