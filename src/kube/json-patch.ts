import jsonPatch, { type Operation } from 'fast-json-patch';
import { isRecord, own, setOwn, type JsonRecord } from './json.ts';
import { alignLists } from './list-alignment.ts';

export type PatchOperation = Operation;

/** The two sides of a comparison, cut down to what differs. */
type Sides = [before: unknown, after: unknown];

function alignEntries(before: unknown[], after: unknown[], path: string, patch: PatchOperation[]): Sides {
  const [left, right]: [JsonRecord, JsonRecord] = [{}, {}];
  alignLists(before, after, (op, from, to) => {
    if (op === 'add') patch.push({ op, path: `${path}/${to}`, value: after[to] });
    else if (op === 'remove') patch.push({ op, path: `${path}/${to}` });
    else if (before[from] !== after[to]) [left[to], right[to]] = align(before[from], after[to], `${path}/${to}`, patch);
  });
  return [left, right];
}

/** Writes the lists' insertions and removals to `patch`, and returns what is left to compare. */
function align(before: unknown, after: unknown, path: string, patch: PatchOperation[]): Sides {
  if (Array.isArray(before) && Array.isArray(after)) return alignEntries(before, after, path, patch);
  if (!isRecord(before) || !isRecord(after)) return [before, after];
  const [left, right]: [JsonRecord, JsonRecord] = [{}, {}];
  for (const key in before) {
    const old = before[key];
    if (old === after[key]) continue;
    const now = own(after, key);
    const sides =
      typeof old === 'object' ? align(old, now, `${path}/${jsonPatch.escapePathComponent(key)}`, patch) : [old, now];
    setOwn(left, key, sides[0]);
    if (now !== undefined) setOwn(right, key, sides[1]);
  }
  for (const key in after) if (!Object.hasOwn(before, key)) setOwn(right, key, after[key]);
  return [left, right];
}

/**
 * The JSON Patch from one object to another. `compare` pairs list entries by index, so one insertion at the front
 * would make it resend every later entry, and round their int64s. Lists are therefore lined up first.
 */
export function diff(before: JsonRecord, after: JsonRecord): PatchOperation[] {
  if (before === after) return [];
  const patch: PatchOperation[] = [];
  const [left, right] = align(before, after, '', patch) as [JsonRecord, JsonRecord];
  return patch.concat(jsonPatch.compare(left, right));
}

/** `{"op":"replace","path":"","value":},` */
const OPERATION_BYTES = 36;

const NEEDS_ESCAPING = /[^ !#-[\]-~]/;

function textBytes(text: string): number {
  return NEEDS_ESCAPING.test(text) ? Buffer.byteLength(JSON.stringify(text)) : text.length + 2;
}

/** About the size of `diff`'s result as JSON, without making it. It stops counting past the limit. */
export function patchBytes(before: JsonRecord, after: JsonRecord, limit: number): number {
  let bytes = 0;
  const countValue = (value: unknown): void => {
    if (bytes > limit) return;
    bytes += typeof value === 'string' ? textBytes(value) + 1 : 3;
    if (Array.isArray(value)) value.forEach(countValue);
    else if (isRecord(value)) {
      for (const key in value) {
        countValue(key);
        countValue(value[key]);
      }
    }
  };
  const countChanges = (left: unknown, right: unknown, pathBytes: number): void => {
    if (left === right) return;
    if (Array.isArray(left) && Array.isArray(right)) {
      alignLists(left, right, (op, from, to) => {
        const old: unknown = op === 'add' ? undefined : left[from];
        const now: unknown = op === 'remove' ? undefined : right[to];
        if (old !== now) countChanges(old, now, pathBytes + 1 + `${to}`.length);
      });
    } else if (isRecord(left) && isRecord(right)) {
      for (const key in right) {
        if (left[key] !== right[key]) countChanges(own(left, key), right[key], pathBytes + 1 + key.length);
      }
      for (const key in left) if (!Object.hasOwn(right, key)) bytes += OPERATION_BYTES + pathBytes + key.length;
    } else {
      bytes += OPERATION_BYTES + pathBytes;
      countValue(right);
    }
  };
  countChanges(before, after, 0);
  return bytes;
}
