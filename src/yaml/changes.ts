// How one version of an object relates to another. Values may hold bigints.
import { isRecord, jsonEqual, own, setOwn, type JsonRecord } from '../kube/json.ts';
import { alignLists, keyOfEntry } from '../kube/list-alignment.ts';
import { flowText } from './write.ts';

function identityOf(item: unknown): string {
  if (!isRecord(item)) return flowText(item);
  const { kind, metadata } = item;
  if (isRecord(metadata) && metadata.name) return flowText([kind, metadata.namespace || '', metadata.name]);
  const key = keyOfEntry(item);
  return key === undefined ? flowText(item) : `=${key}`;
}

/**
 * For each entry of `after`, the index of the entry of `before` that it stems from, as the engine's patch sees it.
 * Whole objects, such as a List's items, go by their names.
 */
export function originsOf(before: readonly unknown[], after: readonly unknown[]): (number | undefined)[] {
  const origins: (number | undefined)[] = [];
  alignLists(before.map(identityOf), after.map(identityOf), (change, from) => {
    if (change !== 'remove') origins.push(change === 'keep' ? from : undefined);
  });
  return origins;
}

function carryList(written: unknown[], before: unknown[], after: unknown[]): unknown[] {
  const writtenAt = originsOf(written, before);
  return originsOf(before, after).flatMap((origin, index) => {
    if (origin === undefined) return [after[index]];
    const at = writtenAt[origin];
    if (at !== undefined) return [carry(written[at], before[origin], after[index])];
    // Only the whole entry can take the place of one that the cluster supplies.
    return jsonEqual(before[origin], after[index]) ? [] : [after[index]];
  });
}

function carryRecord(written: JsonRecord, before: JsonRecord, after: JsonRecord): JsonRecord {
  const result = { ...written };
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const value = carry(own(written, key), own(before, key), own(after, key));
    if (value === undefined) delete result[key];
    else setOwn(result, key, value);
  }
  return result;
}

/**
 * Makes the change from `before` to `after` in `written`, which is another spelling of `before`: one without the
 * cluster's defaults, or with exact integers. What did not change stays as it is written, or stays out.
 */
export function carry(written: unknown, before: unknown, after: unknown): unknown {
  if (jsonEqual(before, after)) return written;
  let result: object;
  if (Array.isArray(before) && Array.isArray(after)) {
    result = carryList(Array.isArray(written) ? written : [], before, after);
  } else if (isRecord(before) && isRecord(after)) {
    result = carryRecord(isRecord(written) ? written : {}, before, after);
  } else {
    return after;
  }
  return written == null && Object.keys(result).length === 0 ? written : result;
}
