import type { WorkBudget } from '../kube/work-budget.ts';
import { compare } from './compare.ts';
import { COST, scanCost, sortCost } from './cost.ts';
import { CelMap, fail, kindOf, order, Uint, wholeNumber, type Value } from './values.ts';

/** V8 hashes a longer string by its length alone, so a lookup of such a key compares it with every other key. */
const LONGEST_HASHED = 16_383;
/** Keeps a uint key apart from the int of the same value. */
const UINT_OFFSET = 2n ** 64n;

export const KEY_KINDS = ['string', 'int', 'uint', 'bool', 'double'];

/** A map that an expression builds, as opposed to a view of JSON. */
export class BuiltMap extends CelMap {
  private readonly entries = new Map<unknown, readonly [key: Value, value: Value]>();

  private idOf(key: Value, budget: WorkBudget): unknown {
    if (typeof key !== 'string') return key instanceof Uint ? key.value + UINT_OFFSET : key;
    budget.spend(scanCost(key.length) * (key.length > LONGEST_HASHED ? 1 + (this.entries.size >> 3) : 1));
    return key;
  }

  set(key: Value, value: Value, budget: WorkBudget): void {
    if (!KEY_KINDS.includes(kindOf(key))) fail(`a ${kindOf(key)} cannot be a map's key`);
    budget.spend(COST.entry);
    this.entries.set(this.idOf(key, budget), [key, value]);
  }

  get(key: Value, budget: WorkBudget): Value | undefined {
    budget.spend(2 * COST.step);
    const exact = this.entries.get(this.idOf(key, budget));
    const whole = exact ? undefined : wholeNumber(key);
    if (whole === undefined) return exact?.[1];
    budget.spend(COST.item);
    const asInt = whole < 2n ** 63n ? this.entries.get(whole) : undefined;
    return (asInt ?? (whole >= 0n ? this.entries.get(whole + UINT_OFFSET) : undefined))?.[1];
  }

  size(): number {
    return this.entries.size;
  }

  keys(budget: WorkBudget): Value[] {
    budget.spend(COST.item + 2 * sortCost(this.entries.size));
    return Array.from(this.entries.values(), ([key]) => key).sort(
      (left, right) => compare(left, right, budget) ?? order(kindOf(left), kindOf(right)),
    );
  }
}
