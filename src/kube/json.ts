export type JsonRecord = Record<string, unknown>;

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a key that a user chose: `constructor` is a legal label key, and a namespace's legal name. */
export function own<T>(map: Readonly<Record<string, T>> | null | undefined, key: string): T | undefined {
  return map != null && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Writes a key that a user chose: assigning to `__proto__` would swap the prototype instead. */
export function setOwn<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    Object.defineProperty(map, key, { value, writable: true, enumerable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

export function mapValues<T, U>(map: Record<string, T>, change: (value: T, key: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** A shallow copy. Not one with `delete`, after which V8 keeps an object as a hash table. */
export function withoutKey(map: JsonRecord, omitted: string): JsonRecord {
  const copy: JsonRecord = {};
  for (const key in map) if (key !== omitted) setOwn(copy, key, map[key]);
  return copy;
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The number of keys, without the array that `Object.keys` allocates. */
export function countKeys(map: object): number {
  let count = 0;
  for (const key in map) if (Object.prototype.hasOwnProperty.call(map, key)) count++;
  return count;
}

/** Equality by value. Key order does not count, and shared subtrees are not walked. */
export function jsonEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, i) => jsonEqual(item, right[i]));
  }
  if (!isRecord(left) || !isRecord(right)) return false;
  let size = 0;
  for (const key in left) {
    if (!jsonEqual(left[key], own(right, key))) return false;
    size++;
  }
  return size === countKeys(right);
}

/** The keys whose values differ, or that only one of the two maps has. */
export function differingKeys(left: JsonRecord | undefined, right: JsonRecord | undefined): string[] {
  return Object.keys({ ...left, ...right }).filter((key) => !jsonEqual(own(left, key), own(right, key)));
}

/** A deep, editable copy. Unlike `structuredClone`, it also takes a part of a draft. */
export function copyJson<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyJson) as T;
  if (!isRecord(value)) return value;
  const copy: JsonRecord = { ...value };
  for (const key of Object.keys(copy)) copy[key] = copyJson(copy[key]);
  return copy as T;
}

export function deepFreeze<T>(value: T): T {
  // A regular expression keeps state in `lastIndex`, and cannot run frozen.
  if (typeof value !== 'object' || value === null || Object.isFrozen(value) || value instanceof RegExp) return value;
  Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

export type Path = readonly PropertyKey[];

/** Whether `path` is `outer`, or leads into it. */
export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((key, index) => key === path[index]);
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) => (typeof value === 'object' ? own(value as JsonRecord, String(key)) : undefined),
    root,
  );
}

/** A copy of `root` that has `value` at a path, and shares the rest. */
export function withValueAt<T>(root: T, [key, ...rest]: Path, value: unknown): T {
  if (key === undefined) return value as T;
  if (Array.isArray(root)) return root.with(Number(key), withValueAt(root[Number(key)], rest, value)) as T;
  return { ...root, [key]: withValueAt(own(root as JsonRecord, String(key)), rest, value) };
}

/** The items of a list with their indexes, or the fields of a map. Any other value has none. */
export function partsOf(value: unknown): Iterable<[string | number, unknown]> {
  return Array.isArray(value) ? value.entries() : isRecord(value) ? Object.entries(value) : [];
}

/** A path as Kubernetes' own errors spell it: `spec.containers[0].name`. */
export function formatPath(path: Path): string {
  return path
    .map((key, index) => {
      if (typeof key === 'number') return `[${key}]`;
      if (!/^[\w-]+$/.test(String(key))) return `[${JSON.stringify(String(key))}]`;
      return index === 0 ? String(key) : `.${String(key)}`;
    })
    .join('');
}

export interface Pointer {
  readonly text: string;
  readonly segments: readonly string[];
}

export function parsePointer(text: string): Pointer {
  const segments = text.split('/').slice(1);
  return { text, segments: segments.map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~')) };
}

export function formatPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** Go's JSON encoder escapes these characters, and JavaScript's does not. */
export function withGoEscapes(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
