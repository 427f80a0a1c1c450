// The values of a running expression. An int is a bigint, and a double is a number.
import type { Path } from '../kube/json.ts';
import { quote } from '../kube/text.ts';
import type { WorkBudget } from '../kube/work-budget.ts';

export type Value = null | boolean | bigint | number | string | CelObject;

/** A CEL evaluation error. `||`, `&&`, `all` and `exists` absorb these, and no others. */
export class CelError extends Error {}

export class MissingKey extends CelError {
  /** @param path from a variable to the key, if all of it is written out */
  constructor(
    message: string,
    readonly path: Path | undefined,
  ) {
    super(message);
  }
}

export function fail(message: string): never {
  throw new CelError(message);
}

/** Quotes a string for an error message. The string is cut first, since an error has a fixed cost. */
export function quoteShort(text: string): string {
  return quote(text.slice(0, 128));
}

export abstract class CelObject {
  /** The name of its type. */
  abstract readonly kind: string;

  /** `other` is of the same kind. Returns undefined if the two cannot be compared. */
  equals?(other: this, budget: WorkBudget): boolean | undefined;

  /** `other` is of the same kind. Only the kinds that `<` accepts have this method. */
  compare?(other: this, budget: WorkBudget): number;

  /** Its JSON form in a step's options, for the kinds that have one. */
  toJson?(budget: WorkBudget): unknown;
}

export function kindOf(value: Value): string {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'object') return value === null ? 'null_type' : value.kind;
  if (typeof value === 'bigint') return 'int';
  return typeof value === 'number' ? 'double' : 'bool';
}

export function order<T extends bigint | number | string | boolean>(left: T, right: T): number {
  return left < right ? -1 : left > right ? 1 : 0;
}

export const MIN_INT = -(2n ** 63n);
export const MAX_INT = 2n ** 63n - 1n;
export const MAX_UINT = 2n ** 64n - 1n;

export function int(value: bigint): bigint {
  return value < MIN_INT || value > MAX_INT ? fail('integer overflow') : value;
}

export class Uint extends CelObject {
  readonly kind = 'uint';

  constructor(readonly value: bigint) {
    super();
    if (value < 0n || value > MAX_UINT) fail('unsigned integer overflow');
  }
}

/** The value of an int, a uint or a whole double, any of which can be an index or find a key. */
export function wholeNumber(value: Value): bigint | undefined {
  if (typeof value === 'bigint') return value;
  if (value instanceof Uint) return value.value;
  return typeof value === 'number' && Number.isInteger(value) && Math.abs(value) < 2 ** 64 ? BigInt(value) : undefined;
}

export class Bytes extends CelObject {
  readonly kind = 'bytes';

  constructor(readonly buffer: Buffer) {
    super();
  }
}

export class TypeValue extends CelObject {
  readonly kind = 'type';

  constructor(readonly name: string) {
    super();
  }

  override equals(other: this): boolean {
    return this.name === other.name;
  }
}

export class Optional extends CelObject {
  readonly kind = 'optional_type';

  constructor(readonly value: Value | undefined) {
    super();
  }
}

export const NONE = new Optional(undefined);

export class List extends CelObject {
  readonly kind = 'list';
  readonly size: number;

  constructor(private readonly items: readonly Value[]) {
    super();
    this.size = items.length;
  }

  /** The index must be in range. */
  at(index: number): Value {
    return this.items[index] as Value;
  }
}

export abstract class CelMap extends CelObject {
  readonly kind = 'map';
  abstract get(key: Value, budget: WorkBudget): Value | undefined;
  abstract size(budget: WorkBudget): number;
  /** Returns the keys sorted, so that a manifest and the API server's version of it give the same result. */
  abstract keys(budget: WorkBudget): readonly Value[];
}
