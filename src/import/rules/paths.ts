// Where a rule reads and writes, to tell whether the chain's later rounds could change its result.

/** The entry that a loop is at. */
export const EACH = Symbol('each');
/** An entry or a key of a collection that is read as a whole, or chosen by a request. */
export const ANY = Symbol('any');
/** An entry that may be new. */
export const NEW = Symbol('new');

/** From `object`, `values` or another variable. */
export type AccessPath = readonly (string | symbol)[];

export interface Read {
  readonly place: AccessPath;
  /** It sees the rule's edits of earlier phases, and no others. */
  readonly phase: number;
}

/** A loop reaches the entries that later steps add, as with every mutator, so a new entry does not disturb it. */
export function overlaps(read: AccessPath, written: AccessPath): boolean {
  return read.slice(0, written.length).every((part, index) => {
    return part === written[index] || part === ANY || written[index] === ANY;
  });
}

export function isSamePath(left: AccessPath, right: AccessPath): boolean {
  return left.length === right.length && overlaps(left, right);
}

export function formatAccessPath(place: AccessPath): string {
  return place
    .slice(1)
    .map((part, index) => (typeof part === 'symbol' ? '[*]' : `${index > 0 ? '.' : ''}${part}`))
    .join('');
}
