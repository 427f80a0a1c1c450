// What expressions charge to the work budget. `npm run bench -- expressions` compares these costs with CPU time.
import type { WorkBudget } from '../kube/work-budget.ts';

export const COST = {
  /** A field, an operator, a comparison or a turn of a loop. */
  step: 2,
  /** A value that a list keeps alive. */
  item: 8,
  /** A new list or map, or an entry of a map. */
  entry: 24,
  /** Reading or printing a number or a short text. */
  parse: 24,
  /** An error that an operator absorbs. Its stack trace is what takes the time. */
  error: 400,
} as const;

/** The cost of one quick pass over a string. */
export function scanCost(length: number): number {
  return Math.ceil(length / 8);
}

/** The cost of allocating a string, at two bytes a character. */
export function textCost(length: number): number {
  return Math.ceil(length / 4);
}

/** V8 searches forward in linear time for a needle up to this long. A longer one may be compared at every offset. */
const LONGEST_QUICK_NEEDLE = 250;

export function searchCost(text: string, needle: string, forward = true): number {
  const compared = Math.min(needle.length, forward && needle.length <= LONGEST_QUICK_NEEDLE ? 6 : text.length);
  return Math.ceil((text.length * (4 + compared)) / 24);
}

export function sortCost(count: number): number {
  return count * (COST.item + Math.ceil(Math.log2(count + 1)));
}

/** Caches results for one request only, so that a request's cost never depends on an earlier request. */
export function memoizePerRequest<T>(make: (key: string, budget: WorkBudget) => T): typeof make {
  const byRequest = new WeakMap<WorkBudget, Map<string, T>>();
  return (key, budget) => {
    budget.spend(COST.step + scanCost(key.length));
    const known = byRequest.get(budget) ?? new Map<string, T>();
    byRequest.set(budget, known);
    if (!known.has(key)) known.set(key, make(key, budget));
    return known.get(key) as T;
  };
}
