// The digest of what a step wrote: a sum over its values and their paths, so that the order of the writes plays no part.
import { countKeys, isRecord } from '../../kube/json.ts';
import { alignLists, keyOfEntry } from '../../kube/list-alignment.ts';
import { structType, typeAt, type Type } from '../../kube/model/types.ts';
import { parseQuantity } from '../../kube/quantity.ts';
import type { Edit } from '../outcome.ts';
import { hashText, mix } from './hash.ts';

const POD = structType('Pod');
const INIT_CONTAINERS = typeAt(typeAt(POD, 'spec'), 'initContainers');

/** Few amounts occur, and parsing one costs more than all the rest of a digest. */
const canonicalAmounts = new Map<string, string>();

function canonicalAmount(text: string): string {
  let amount = canonicalAmounts.get(text);
  if (amount !== undefined) return amount;
  amount = String(parseQuantity(text) ?? text);
  if (canonicalAmounts.size < 1000 && text.length < 20) canonicalAmounts.set(text, amount);
  return amount;
}

export class EditDigest {
  hash = 0;
  /** The values that managedFields tells from the client's. */
  added = 0;
  /** The others: those that replace or remove a value, or join a list or map that its client owns whole. */
  replaced = 0;
  /** Whether it has edited a container of another webhook's. That is left out, since no scan can repeat it. */
  editsOthers = false;
  readonly texts: string[] = [];

  /** @param others the names of other webhooks' containers */
  constructor(private readonly others: ReadonlySet<string>) {}

  add({ before, after }: Edit): void {
    this.compare(before, after, POD, 0, false);
  }

  private compare(before: unknown, after: unknown, type: Type, path: number, isInAtomic: boolean): void {
    if (Array.isArray(after)) return this.compareLists(before, after, type, path, isInAtomic);
    if (isRecord(after)) return this.compareRecords(before, after, type, path, isInAtomic);
    // A number and a string may be the same amount.
    const text = after === undefined ? '' : `${after as string}`;
    if (text !== '') this.texts.push(text);
    const value = type.name === 'Quantity' ? canonicalAmount(text) : text;
    this.count(hashText(path, value), isInAtomic || before !== undefined);
  }

  private compareRecords(
    before: unknown,
    after: Record<string, unknown>,
    type: Type,
    path: number,
    isInAtomic: boolean,
  ): void {
    const old = isRecord(before) ? before : undefined;
    const isAtomic = isInAtomic || (!!old && !!type.isOwnedWhole);
    let keys = 0;
    let kept = 0;
    for (const key in after) {
      const previous = old?.[key];
      keys++;
      if (previous !== undefined) kept++;
      if (previous !== after[key]) this.compare(previous, after[key], typeAt(type, key), hashText(path, key), isAtomic);
    }
    if (old && countKeys(old) !== kept)
      for (const key in old) if (after[key] === undefined) this.count(hashText(path, key), true);
    // Such as `emptyDir: {}`.
    if (keys === 0 && !old) this.count(path, isInAtomic);
  }

  private compareLists(before: unknown, after: unknown[], type: Type, path: number, isInAtomic: boolean): void {
    const old: unknown[] = Array.isArray(before) ? before : [];
    const isAtomic = isInAtomic || (old.length > 0 && !type.listMapKeys);
    const item = typeAt(type, 0);
    const isOthers = (key: string | undefined): boolean => item.name === 'Container' && this.others.has(key ?? '');
    alignLists(old, after, (change, from, to) => {
      const previous = change === 'add' ? undefined : old[from];
      const entry = change === 'remove' ? undefined : after[to];
      if (previous === entry) return;
      const key = keyOfEntry(entry ?? previous);
      if (previous !== undefined && isOthers(key)) return void (this.editsOthers = true);
      let place = hashText(path, key ?? '');
      // The order matters for arguments, and for init containers.
      if (typeof entry === 'string') place = mix(place, to);
      else if (type === INIT_CONTAINERS && change === 'add')
        place = mix(place, after.slice(0, to).filter((other) => !isOthers(keyOfEntry(other))).length);
      this.compare(previous, entry, item, place, isAtomic);
    });
  }

  private count(hash: number, isReplacement: boolean): void {
    this.hash = (this.hash + hash) | 0;
    if (isReplacement) this.replaced++;
    else this.added++;
  }
}
