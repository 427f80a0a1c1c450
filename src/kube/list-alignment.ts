// Lines up two versions of a list, so that an inserted or removed entry does not make all later ones look changed.
import { isRecord, jsonEqual } from './json.ts';

/** What tells a list's entry from the others, if it has a key. One volume can be mounted twice, so a mount goes by its path. */
export function keyOfEntry(item: unknown): string | undefined {
  const key = isRecord(item) ? (item.mountPath ?? item.name) : undefined;
  return typeof key === 'string' ? key : undefined;
}

/** What makes two entries of a list the same entry, before and after an edit. */
function identityOf(item: unknown): string {
  const key = keyOfEntry(item);
  return key === undefined ? JSON.stringify(item) : `=${key}`;
}

function isSameEntry(before: unknown, after: unknown): boolean {
  if (before === after) return true;
  const key = keyOfEntry(before);
  return key === undefined ? jsonEqual(before, after) : key === keyOfEntry(after);
}

/** Pairs of indexes, rising on both sides, of the entries that two lists have in common. */
function commonEntries(before: unknown[], after: unknown[]): [number, number][] {
  if (before.length === 0 || after.length === 0) return [];
  const positions = new Map<string, number[]>();
  for (let index = before.length - 1; index >= 0; index--) {
    const identity = identityOf(before[index]);
    const known = positions.get(identity);
    if (known) known.push(index);
    else positions.set(identity, [index]);
  }
  const pairs: [number, number][] = [];
  for (let index = 0, last = -1; index < after.length; index++) {
    const candidates = positions.get(identityOf(after[index]));
    let position = candidates?.pop();
    while (position !== undefined && position <= last) position = candidates?.pop();
    if (position !== undefined) pairs.push([(last = position), index]);
  }
  return pairs;
}

/**
 * Visits, in order, each entry that was added, removed or kept. A kept entry may have been edited, or replaced in place.
 * `from` is its index in `before`, and `to` its index once the additions and removals ahead of it are applied.
 */
export function alignLists(
  before: readonly unknown[],
  after: readonly unknown[],
  visit: (change: 'add' | 'remove' | 'keep', from: number, to: number) => void,
): void {
  let from = 0;
  let to = 0;
  const keep = (): void => visit('keep', from++, to++);
  const advanceTo = (beforeIndex: number, afterIndex: number): void => {
    while (from < beforeIndex && to < afterIndex) keep();
    while (from < beforeIndex) visit('remove', from++, to);
    while (to < afterIndex) visit('add', from, to++);
  };
  // Most edits leave both ends of a list in line, and only what lies between them has to be searched.
  const shorter = Math.min(before.length, after.length);
  while (from < shorter && isSameEntry(before[from], after[to])) keep();
  const head = from;
  let tail = 0;
  while (head + tail < shorter && isSameEntry(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [beforeEnd, afterEnd] = [before.length - tail, after.length - tail];
  for (const [beforeIndex, afterIndex] of commonEntries(before.slice(head, beforeEnd), after.slice(head, afterEnd))) {
    advanceTo(head + beforeIndex, head + afterIndex);
    keep();
  }
  advanceTo(beforeEnd, afterEnd);
  advanceTo(before.length, after.length);
}
