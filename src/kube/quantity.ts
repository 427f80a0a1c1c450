/** A quantity as JSON has it. Configs and manifests may give a bare number. */
export type Quantity = string | number;

const SYNTAX = /^ *([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]))? *$/;
const DECIMAL_EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const BINARY_PREFIXES = 'KMGTPE';

export const NANOS_PER_UNIT = 10n ** 9n;
export const NANOS_PER_MILLI = 10n ** 6n;
const MAX_BINARY = (2n ** 63n - 1n) * NANOS_PER_UNIT;

// Bounds that keep `1e999999999` cheap. Both lie far beyond any real resource.
const MAX_LENGTH = 256;
const MAX_EXPONENT = 1024;

export function divideUp(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor + (dividend % divisor > 0n ? 1n : 0n);
}

function parse(text: string): bigint | undefined {
  const match = text.length > MAX_LENGTH || text.trim() === '' ? null : SYNTAX.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', binary, exponent, decimal] = match;

  const power = exponent ? Number(exponent) : (DECIMAL_EXPONENTS[decimal ?? ''] ?? 0);
  // The API server reads a suffix without digits as zero, but only on its parser's fast path.
  if (whole + fraction === '' && (power < -9 || binary === 'P' || binary === 'E')) return undefined;
  const scale = Math.max(-MAX_EXPONENT, Math.min(MAX_EXPONENT, power)) + 9 - fraction.length;
  let digits = BigInt(whole + fraction);
  if (binary) digits <<= BigInt(10 * (BINARY_PREFIXES.indexOf(binary) + 1));

  const factor = 10n ** BigInt(Math.abs(scale));
  let nanos = scale >= 0 ? digits * factor : divideUp(digits, factor);
  if (binary && nanos > MAX_BINARY) nanos = MAX_BINARY;
  return sign === '-' ? -nanos : nanos;
}

// A cluster uses the same few quantities over and over, and each pod's are read in every round of the chain.
const known = new Map<Quantity, bigint>();
const MAX_KNOWN = 1000;

/**
 * The exact value in billionths, rounded away from zero as the API server does, or undefined if it is no quantity.
 * Exponents beyond ±1024 count as that bound.
 */
export function parseQuantity(quantity: Quantity): bigint | undefined {
  let nanos = known.get(quantity);
  if (nanos === undefined && (nanos = parse(String(quantity))) !== undefined) {
    if (known.size === MAX_KNOWN) known.clear();
    known.set(quantity, nanos);
  }
  return nanos;
}

/** Whether both quantities are given, and the left is the greater. */
export function exceeds(left: Quantity | undefined, right: Quantity | undefined): boolean {
  if (left == null || right == null || left === right) return false;
  return (parseQuantity(left) ?? 0n) > (parseQuantity(right) ?? 0n);
}

const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_SUFFIXES = ['', ...[...BINARY_PREFIXES].map((prefix) => `${prefix}i`)];

function withLargestSuffix(count: bigint, step: bigint, suffixes: readonly string[]): string {
  let index = 0;
  for (; index < suffixes.length - 1 && count % step === 0n; index++) count /= step;
  return `${count}${suffixes[index]}`;
}

/** The canonical form: the largest suffix that leaves an integer. A fraction, or less than 1Ki, is never binary. */
export function formatQuantity(nanos: bigint, binary: boolean): string {
  if (nanos === 0n) return '0';
  const whole = nanos / NANOS_PER_UNIT;
  return binary && nanos % NANOS_PER_UNIT === 0n && (whole >= 1024n || whole <= -1024n)
    ? withLargestSuffix(whole, 1024n, BINARY_SUFFIXES)
    : withLargestSuffix(nanos, 1000n, DECIMAL_SUFFIXES);
}
