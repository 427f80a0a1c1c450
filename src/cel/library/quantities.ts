// Kubernetes' quantity library.
import { formatQuantity, NANOS_PER_UNIT, parseQuantity } from '../../kube/quantity.ts';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST } from '../cost.ts';
import { comparisons, overload, type CallSite, type Overload } from '../overload.ts';
import { CelObject, fail, MAX_INT, order, quoteShort } from '../values.ts';

/** `parseQuantity` is exact up to these, which lie far beyond any real resource. */
const MAX_LENGTH = 256;
const MAX_EXPONENT = 1024;
const LONG_NUMBER = /^[+-]?[\d.]+(?:[eE][+-]?\d+|[a-zA-Z]{0,2})$/;

const ARITHMETIC_COST = 4 * COST.parse;
const HUGE = 10n ** 40n;

/** How Go's `resource.Quantity` holds a value. `isInteger` and the rounding of `asApproximateFloat` depend on it. */
interface Storage {
  /** The value is held as an integer times this power of ten. */
  readonly scale: number;
  /** Whether that integer is an int64, and not an arbitrary-precision `inf.Dec`. */
  readonly isInt64: boolean;
}

function unscaled(nanos: bigint, scale: number): bigint {
  return nanos / 10n ** BigInt(scale + 9);
}

function fitsInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

class Quantity extends CelObject {
  readonly kind = 'kubernetes.Quantity';

  /** @param written the text that it was parsed from; the result of `add` or `sub` has only a family of suffixes */
  constructor(
    readonly nanos: bigint,
    readonly storage: Storage,
    private readonly written: string | { binary: boolean },
  ) {
    super();
  }

  /** A factor on the cost of arithmetic, which is slower on huge numbers. */
  get weight(): number {
    return this.nanos > HUGE || -this.nanos > HUGE ? 20 : 1;
  }

  /** The result keeps this quantity's family of suffixes. */
  plus(nanos: bigint, other: Storage): Quantity {
    const binary = typeof this.written === 'string' ? this.written.endsWith('i') : this.written.binary;
    const own = this.storage;
    const sum = this.nanos + nanos;
    const scale = nanos === 0n ? own.scale : this.nanos === 0n ? other.scale : Math.min(own.scale, other.scale);
    const isInt64 =
      own.isInt64 && other.isInt64 && [this.nanos, nanos, sum].every((each) => fitsInt64(unscaled(each, scale)));
    return new Quantity(sum, { scale, isInt64 }, { binary });
  }

  /** In Kubernetes, the result of `add` or `sub` is a Go pointer, which `Equal` does not take for a quantity. */
  override equals(other: this): boolean | undefined {
    return typeof other.written === 'string' ? this.nanos === other.nanos : undefined;
  }

  override toJson(budget: WorkBudget): string {
    budget.spend(this.weight * ARITHMETIC_COST);
    return typeof this.written === 'string' ? this.written : formatQuantity(this.nanos, this.written.binary);
  }
}

/** Kubernetes' parser uses an int64 if the digits surely fit one, and otherwise an `inf.Dec` of billionths. */
function storageOf(text: string, nanos: bigint): Storage {
  const [, whole = '', fraction = '', suffix = ''] = /^[+-]?0*(\d*)\.?(\d*)(.*)$/.exec(text) ?? [];
  const digits = Math.max(whole.length, 1) + fraction.length;
  if (suffix.endsWith('i')) {
    const isInt64 = fraction === '' && digits + 3 * ('KMGTPE'.indexOf(suffix.charAt(0)) + 1) <= 14;
    const isCapped = nanos === MAX_INT * NANOS_PER_UNIT || nanos === -MAX_INT * NANOS_PER_UNIT;
    return { scale: isInt64 || isCapped ? 0 : -9, isInt64 };
  }
  const power = suffix.length > 1 ? Number(suffix.slice(1)) : suffix ? 3 * ('num kMGTPE'.indexOf(suffix) - 3) : 0;
  const scale = power - fraction.length;
  return digits <= 18 && scale >= -9 ? { scale, isInt64: true } : { scale: -9, isInt64: false };
}

function parseNanos(text: string, budget: WorkBudget): bigint | undefined {
  budget.spend(ARITHMETIC_COST + text.length * COST.step);
  if (text.length > MAX_LENGTH && LONG_NUMBER.test(text)) fail(`${quoteShort(text)} is too long for a quantity`);
  if (/e[+-]?\d\d/i.test(text)) budget.spend(COST.error);
  return text.includes(' ') ? undefined : parseQuantity(text);
}

function quantity(text: string, budget: WorkBudget): Quantity {
  const nanos = parseNanos(text, budget) ?? fail(`${quoteShort(text)} is not a quantity`);
  if (Number(/e(.+)/i.exec(text)?.[1]) > MAX_EXPONENT) fail(`${quoteShort(text)} is too large for a quantity`);
  return new Quantity(nanos, storageOf(text, nanos), text);
}

/** Kubernetes goes by how the value is held, so `1000m` and `1.5Gi` are not integers. */
function isInteger({ nanos, storage, weight }: Quantity, budget: WorkBudget): boolean {
  budget.spend(weight * COST.parse);
  return storage.isInt64 && storage.scale >= 0 && fitsInt64(nanos / NANOS_PER_UNIT);
}

function asInteger(value: Quantity, budget: WorkBudget): bigint {
  if (isInteger(value, budget)) return value.nanos / NANOS_PER_UNIT;
  fail(
    `Kubernetes does not hold ${quoteShort(value.toJson(budget))} as an int; to round it, write int(q.asApproximateFloat() + 0.5)`,
  );
}

function asApproximateFloat({ nanos, storage: { scale }, weight }: Quantity, budget: WorkBudget): number {
  budget.spend(weight * ARITHMETIC_COST);
  // Go's math.Pow10.
  const power = scale < 0 ? 1 / Number(`1e${-scale}`) : Number(`1e${scale - (scale % 32)}`) * Number(`1e${scale % 32}`);
  return Number(unscaled(nanos, scale)) * power;
}

/** Refuses `==`, `!=` or `in` with a sum on its right: Kubernetes never finds it equal, so it is surely a mistake. */
export function refuseSumOnRight({ args: [, right] }: CallSite): void {
  const operands = right?.kind === 'list' ? right.elements.map(({ value }) => value) : [right];
  if (operands.some((node) => node?.kind === 'call' && ['add', 'sub'].includes(node.name)))
    fail('the result of add() or sub() equals nothing on the right of ==, != or in; write a.compareTo(b.add(c)) == 0');
}

function arithmetic(name: string, factor: bigint): Overload[] {
  const run = (left: Quantity, right: Quantity | bigint, budget: WorkBudget): Quantity => {
    budget.spend((left.weight + (typeof right === 'bigint' ? 0 : right.weight)) * ARITHMETIC_COST);
    return typeof right === 'bigint'
      ? left.plus(factor * right * NANOS_PER_UNIT, { scale: 0, isInt64: true })
      : left.plus(factor * right.nanos, right.storage);
  };
  return ['Quantity', 'int'].map((type) => overload(`Quantity.${name}(${type}): Quantity`, run));
}

export const quantities = [
  overload('quantity(string): Quantity', quantity),
  overload('isQuantity(string): bool', (text: string, budget: WorkBudget) => parseNanos(text, budget) !== undefined),
  ...arithmetic('add', 1n),
  ...arithmetic('sub', -1n),
  ...comparisons<Quantity>('Quantity', (left, right) => order(left.nanos, right.nanos)),
  overload('sign(Quantity): int', ({ nanos }: Quantity) => BigInt(order(nanos, 0n))),
  overload('Quantity.isInteger(): bool', isInteger),
  overload('Quantity.asInteger(): int', asInteger),
  overload('Quantity.asApproximateFloat(): double', asApproximateFloat),
];
