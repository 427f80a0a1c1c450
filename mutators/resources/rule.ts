// The arithmetic of defaults and bounds, for one resource of one container.
import { divideUp, formatQuantity, NANOS_PER_MILLI, parseQuantity, type Quantity } from '../../src/kube/quantity.ts';

/** A quantity with its spelling, so that a value passed on reads as its author wrote it. */
export interface Amount {
  readonly text: string;
  /** Thousandths, rounded up: the precision that a pod keeps. */
  readonly millis: bigint;
}

export interface Pair {
  readonly request?: Amount | undefined;
  readonly limit?: Amount | undefined;
}

export interface ResourceRule {
  readonly name: string;
  /** Huge pages and extended resources: the request must equal the limit, and no limit means none of it. */
  readonly exact: boolean;
  readonly defaults: Pair;
  readonly min: Amount | undefined;
  readonly max: Amount | undefined;
  readonly ratio: Amount | undefined;
}

export const MILLIS_PER_UNIT = 1000n;
export const MAX_MILLIS = (2n ** 63n - 1n) * MILLIS_PER_UNIT;

export function amountOf(quantity: Quantity | null | undefined): Amount | undefined {
  const nanos = quantity == null ? undefined : parseQuantity(quantity);
  return nanos === undefined ? undefined : { text: String(quantity).trim(), millis: divideUp(nanos, NANOS_PER_MILLI) };
}

/** An amount worked out from another, in the same family of units. */
function derived(millis: bigint, source: Amount): Amount {
  return { text: formatQuantity(millis * NANOS_PER_MILLI, source.text.endsWith('i')), millis };
}

export function times(amount: Amount, factor: number): Amount {
  return derived(amount.millis * BigInt(factor), amount);
}

const MEBIBYTE = 2n ** 20n * MILLIS_PER_UNIT;

/** What a derived amount is rounded to. The API server warns of a fraction of a byte, and nobody reads 349525334. */
function grainOf(name: string, source: Amount): bigint {
  if (name === 'cpu') return 1n;
  return source.millis >= 16n * MEBIBYTE && source.text.endsWith('i') ? MEBIBYTE : MILLIS_PER_UNIT;
}

export function highestLimit(name: string, request: Amount, ratio: Amount): Amount {
  const grain = grainOf(name, request);
  const millis = ((request.millis * ratio.millis) / (MILLIS_PER_UNIT * grain)) * grain;
  return millis <= request.millis || millis > MAX_MILLIS ? request : derived(millis, request);
}

export function lowestRequest(name: string, limit: Amount, ratio: Amount): Amount {
  const grain = grainOf(name, limit);
  const millis = divideUp(limit.millis * MILLIS_PER_UNIT, ratio.millis * grain) * grain;
  return millis >= limit.millis || millis > MAX_MILLIS ? limit : derived(millis, limit);
}

export function exceedsRatio(request: Amount, limit: Amount, ratio: Amount): boolean {
  return limit.millis * MILLIS_PER_UNIT > request.millis * ratio.millis;
}

/** The kubelet reads a limit of 0 as no limit. Of huge pages or an extended resource, it is none at all. */
export function isUnlimited({ exact }: ResourceRule, limit: Amount | undefined): boolean {
  return !exact && limit?.millis === 0n;
}

export function clamp(
  amount: Amount | undefined,
  min: Amount | undefined,
  max: Amount | undefined,
): Amount | undefined {
  if (amount && min && amount.millis < min.millis) return min;
  return amount && max && amount.millis > max.millis ? max : amount;
}

/**
 * Fills the gaps. A limit without a request stays so, since the API server copies it.
 *
 * @param pinned the result should have a request equal to its limit
 */
export function withRuleDefaults(
  { name, exact, defaults, min, ratio }: ResourceRule,
  pair: Pair,
  pinned: boolean,
): Pair {
  const { request, limit } = pair;
  if (limit || !(defaults.limit ?? defaults.request)) return pair;
  // A bare minimum would starve the container as its limit.
  if (pinned && (defaults.limit || defaults.request !== min)) {
    const both = clamp(defaults.limit ?? request ?? defaults.request, request, undefined);
    return { request: both, limit: both };
  }
  if (!request) return defaults;
  if (exact) return { request, limit: request };
  const ceiling = ratio && request.millis > 0n ? highestLimit(name, request, ratio) : undefined;
  return { request, limit: clamp(defaults.limit, request, ceiling) };
}

/** Raises the request and keeps the limit: a lower limit could get the container killed. */
export function withinRatio({ name, defaults, ratio, min }: ResourceRule, pair: Pair): Pair {
  if (!ratio) return pair;
  const positive = (amount: Amount | undefined): Amount | undefined =>
    amount && amount.millis > 0n ? amount : undefined;
  const limit = positive(pair.limit);
  if (limit) {
    // A later webhook may have lowered the limit since the request was raised.
    if (pair.request && pair.request.millis > limit.millis) return { request: limit, limit };
    const tooLow = pair.request && exceedsRatio(pair.request, limit, ratio);
    return tooLow ? { request: clamp(lowestRequest(name, limit, ratio), min, undefined), limit } : pair;
  }
  const request = positive(pair.request) ?? defaults.request ?? defaults.limit;
  const ceiling = request && highestLimit(name, request, ratio);
  return { request, limit: clamp(defaults.limit ?? ceiling, request, ceiling) };
}
