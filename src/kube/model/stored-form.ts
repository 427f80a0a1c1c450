// What the API server makes of the values that it is sent.
import { diff } from '../json-patch.ts';
import { isRecord, jsonEqual, setOwn, valueAt, type JsonRecord } from '../json.ts';
import type { KubeObject } from '../objects.ts';
import { divideUp, formatQuantity, NANOS_PER_MILLI, parseQuantity } from '../quantity.ts';
import { DEFAULT_KUBE_VERSION, isAtLeast } from '../version.ts';
import { LATE_POD_LEVEL_DEFAULTS } from './overlay/defaults.ts';
import { fieldsOf, rootTypeOf, structType, typeAt, UNKNOWN_TYPE, type Type } from './types.ts';

/** Whether an object is stored without a field that has this value. */
export function isDropped(value: unknown, type: Type): boolean {
  if (!type.item) return !!type.dropsZero && !value;
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

type QuantitySpelling = (text: string, nanos: bigint) => string;

/** `0.5` comes back as `500m`. An exponent stays. */
const asServerSpells: QuantitySpelling = (text, nanos) =>
  /\de/i.test(text) ? text : formatQuantity(nanos, text.endsWith('i'));

function decodeQuantity(value: unknown, isInMap: boolean, spell: QuantitySpelling): unknown {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '0';
  const nanos = parseQuantity(text);
  if (nanos === undefined) return value;
  // Lists of resources are rounded up to thousandths.
  return spell(text, isInMap && nanos > 0n ? divideUp(nanos, NANOS_PER_MILLI) * NANOS_PER_MILLI : nanos);
}

/** A copy, except of opaque parts such as `status`. A part that is not of its type is left as it is. */
function decode(value: unknown, type: Type, spell: QuantitySpelling, isInMap = false): unknown {
  if (type.name === 'opaque') return value;
  if (type.name === 'Quantity') return decodeQuantity(value, isInMap, spell);
  if (Array.isArray(value)) return value.map((entry, index) => decode(entry, typeAt(type, index), spell));
  if (!isRecord(value)) return isInMap ? (value ?? '') : value;

  const result: JsonRecord = {};
  const isMap = type.name === 'map';
  for (const key of Object.keys(value)) {
    const [field, fieldType] = [value[key], typeAt(type, key)];
    if (field === undefined || (!isMap && (field === null || isDropped(field, fieldType)))) continue;
    setOwn(result, key, decode(field, fieldType, spell, isMap));
  }
  if (!fieldsOf(type)) return result;
  for (const derive of type.derivations ?? []) derive(result as never);
  for (const [key, given] of type.defaults ?? []) {
    if (result[key] !== undefined) continue;
    const field = typeof given === 'function' ? given(result) : given;
    if (field !== undefined) result[key] = decode(field, typeAt(type, key), spell);
  }
  return result;
}

/**
 * A copy of the object as the API server has it once it is decoded, which is before any admission. Steps act on that: to
 * them a limit without a request has its request, and a field with a default is never unset.
 */
export function withDefaults<T extends KubeObject>(object: T, version = DEFAULT_KUBE_VERSION): T {
  const type = rootTypeOf(object);
  const spec = object.spec ?? (fieldsOf(type)?.has('spec') ? {} : undefined);
  const decoded = decode({ ...object, metadata: object.metadata ?? {}, spec }, type, asServerSpells) as T;
  const podLevel = type.name === 'Pod' && valueAt(spec, ['resources']);
  if (podLevel && isAtLeast(version, LATE_POD_LEVEL_DEFAULTS))
    (decoded.spec as JsonRecord).resources = decode(podLevel, structType('ResourceRequirements'), asServerSpells);
  if (type !== UNKNOWN_TYPE) return decoded;
  // A custom kind has Kubernetes' metadata too.
  return { ...decoded, metadata: decode(object.metadata ?? {}, structType('ObjectMeta'), asServerSpells) };
}

/** For comparing: equal for two values that mean the same once the API server has stored them. */
export function storedForm<T>(value: T, type: Type): T {
  return decode(value, type, (_text, nanos) => formatQuantity(nanos, false)) as T;
}

export function isSameOnceStored(left: unknown, right: unknown, type: Type): boolean {
  if (left === undefined || right === undefined || type === UNKNOWN_TYPE) return jsonEqual(left, right);
  return jsonEqual(left, right) || jsonEqual(storedForm(left, type), storedForm(right, type));
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** The same text for values that are equal once stored, whatever the order of their keys. */
export function storedText(value: unknown, type: Type): string {
  return JSON.stringify(storedForm(value, type), withSortedKeys);
}

/**
 * JSON Pointers to where two versions of an object differ once they are stored: `0.5` is `500m`, and a default may be
 * spelled out. They hold no values. An entry that is added to a list, or removed, does not make the later ones differ.
 */
export function differingPaths(before: KubeObject, after: KubeObject): string[] {
  if (before === after) return [];
  const type = rootTypeOf(after);
  return [...new Set(diff(storedForm(before, type), storedForm(after, type)).map(({ path }) => path))].sort();
}
