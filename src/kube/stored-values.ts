// Puts values of the stored object back into an update, field by field, where the caller says so.
import { countKeys, isRecord, jsonEqual, own, setOwn, type JsonRecord } from './json.ts';
import { entryKeysOf, fieldSetsAt, fieldSetsOf, hasNoParts, type FieldSet, type Segment } from './managed-fields.ts';
import { IMMUTABLE } from './model/overlay/immutable.ts';
import { isSameOnceStored } from './model/stored-form.ts';
import { fieldsOf, rootTypeOf, typeAt, type Type } from './model/types.ts';
import type { KubeObject } from './objects.ts';
import type { WorkBudget } from './work-budget.ts';

/** In units of work, for each field that is compared. */
const FIELD_COST = 5;

/** The field set of all that is inside an atomic value. */
const WHOLE: FieldSet = {};

/** An object as it is about to be written, as it is stored, and a third version to hold both against. */
export interface Versions<Value = KubeObject> {
  readonly updated: Value;
  readonly stored: Value;
  readonly reference: Value;
}

/** A field or a list's entry that the update changes. A value is undefined where its version lacks the field. */
export interface FieldChange extends Versions<unknown> {
  readonly type: Type;
  /** As `IMMUTABLE` spells it. */
  readonly path: string;
  readonly isImmutable: boolean;
  /** The values are the keys of a list's entries, whose order is all that differs. */
  readonly isOrder?: boolean;
  /** The positions in the stored object's `managedFields` of those who wrote the field. What admission adds has none. */
  readonly managers: readonly number[];
}

interface Place extends Pick<FieldChange, 'type' | 'path' | 'isImmutable'> {
  readonly owners: readonly (readonly [manager: number, fields: FieldSet])[];
}

/** Undefined if the entries cannot be told apart. */
function entriesByKey(list: unknown, { mergeKeys }: Type): Map<string, unknown> | undefined {
  if (list === undefined) return new Map();
  if (!mergeKeys || !Array.isArray(list)) return undefined;
  const keyOf = (entry: unknown): string =>
    JSON.stringify(mergeKeys.length > 0 && isRecord(entry) ? entryKeysOf(entry, mergeKeys) : entry);
  const entries = new Map<string, unknown>(list.map((entry) => [keyOf(entry), entry]));
  return entries.size === list.length ? entries : undefined;
}

/**
 * The updated object with the stored value wherever `takesStored` holds, or the updated object itself if nowhere. A value
 * that only one of the two has is asked about as a whole first, and then part by part.
 */
export function withStoredValues(
  apiResource: string,
  versions: Versions,
  takesStored: (change: FieldChange) => boolean,
  budget: WorkBudget,
): KubeObject {
  const rules = own(IMMUTABLE, apiResource)?.fields;

  /** @param segment undefined for an entry of a list that is owned as a whole */
  function enter({ type, path, isImmutable, owners }: Place, key: string, segment: Segment | undefined): Place {
    budget.spend(FIELD_COST + owners.length);
    const inner = path ? `${path}.${key}` : key;
    const rule = own(rules, inner) ?? isImmutable;
    // A struct without parts was sent empty. Anything else without parts is atomic.
    const mayBeAtomic = type.isOwnedWhole || !fieldsOf(type);
    return {
      type: typeAt(type, key),
      path: inner,
      isImmutable: typeof rule === 'function' ? rule(versions.stored, versions.updated) : rule,
      owners: owners.flatMap(([manager, fields]) => {
        const isWhole = fields === WHOLE || segment === undefined || (mayBeAtomic && isEmpty(fields));
        return (isWhole ? [WHOLE] : fieldSetsAt([fields], [segment])).map((part) => [manager, part] as const);
      }),
    };
  }

  // `hasNoParts` lists all keys, and is asked once for each key of a map.
  const emptiness = new Map<FieldSet, boolean>();
  function isEmpty(fields: FieldSet): boolean {
    if (!emptiness.has(fields)) emptiness.set(fields, hasNoParts(fields));
    return emptiness.get(fields)!;
  }

  function isTaken(values: Versions<unknown>, { type, path, isImmutable, owners }: Place): boolean {
    return takesStored({ ...values, type, path, isImmutable, managers: owners.map(([manager]) => manager) });
  }

  function mergeFields(updated: JsonRecord, stored: JsonRecord, reference: unknown, place: Place): JsonRecord {
    const result: JsonRecord = {};
    let isChanged = false;
    for (const key of new Set([...Object.keys(updated), ...Object.keys(stored)])) {
      const values = {
        updated: own(updated, key),
        stored: own(stored, key),
        reference: isRecord(reference) ? own(reference, key) : undefined,
      };
      const isServers = place.path === '' ? key === 'status' : place.path === 'metadata' && key === 'managedFields';
      const value = isServers ? values.updated : merge(values, enter(place, key, key));
      if (value !== undefined) setOwn<unknown>(result, key, value);
      isChanged ||= value !== values.updated;
    }
    return isChanged ? result : updated;
  }

  function mergeEntries({ updated, stored, reference }: Versions<Map<string, unknown>>, place: Place): unknown[] {
    const { listMapKeys } = place.type;
    const merged = new Map<string, unknown>();
    const written = new Set<string>();
    for (const key of new Set([...updated.keys(), ...stored.keys()])) {
      const values = { updated: updated.get(key), stored: stored.get(key), reference: reference.get(key) };
      const entry = values.stored ?? values.updated;
      const inner = enter(place, '*', listMapKeys && isRecord(entry) ? entryKeysOf(entry, listMapKeys) : undefined);
      const value = merge(values, inner);
      if (value !== undefined) merged.set(key, value);
      if (inner.owners.length > 0 && updated.has(key)) written.add(key);
    }
    // An apply moves the entries that admission added. The order of the client's own is the client's to change.
    const orderOf = (list: Map<string, unknown>): string => [...list.keys()].filter((key) => written.has(key)).join();
    const keys = [...stored.keys()];
    const keepsOrder =
      merged.size === stored.size &&
      keys.every((key) => merged.has(key)) &&
      ((written.size > 0 && orderOf(updated) === orderOf(stored)) || jsonEqual([...reference.keys()], keys));
    const order = { updated: [...merged.keys()], stored: keys, reference: keys, isOrder: true };
    if (keepsOrder && !jsonEqual(order.updated, keys) && isTaken(order, place))
      return keys.map((key) => merged.get(key));
    return [...merged.values()];
  }

  function merge(values: Versions<unknown>, place: Place): unknown {
    const { updated, stored, reference } = values;
    if (updated === stored) return updated;
    const isPartial = updated === undefined || stored === undefined;
    if (isPartial && isTaken(values, place)) return stored;
    const { updated: fields = {}, stored: storedFields = {} } = values;
    // A list's entry comes and goes whole, since a part of it may lack its key.
    if (isRecord(fields) && isRecord(storedFields) && !(isPartial && place.path.endsWith('*'))) {
      const merged = mergeFields(fields, storedFields, reference, place);
      if (merged === fields) return updated;
      return stored === undefined && countKeys(merged) === 0 ? undefined : merged;
    }
    const lists = place.type.mergeKeys
      ? [updated, stored, reference].map((list) => entriesByKey(list, place.type))
      : [];
    if (lists[0] && lists[1] && lists[2]) {
      const merged = mergeEntries({ updated: lists[0], stored: lists[1], reference: lists[2] }, place);
      const sent = (updated ?? []) as unknown[];
      if (merged.length === sent.length && merged.every((entry, index) => entry === sent[index])) return updated;
      return merged.length > 0 ? merged : undefined;
    }
    return !isPartial && !isSameOnceStored(updated, stored, place.type) && isTaken(values, place) ? stored : updated;
  }

  const owners = fieldSetsOf(versions.stored).flatMap((fields, manager) =>
    hasNoParts(fields) ? [] : [[manager, fields] as const],
  );
  return merge(versions, { type: rootTypeOf(versions.stored), path: '', isImmutable: false, owners }) as KubeObject;
}
