// JSON Pointers in options, where a list's entries can also be chosen by key (`/spec/volumes/cache`) or all at once (`*`).
import { isRecord, own } from '../../src/kube/json.ts';
import { recognizeAt } from '../../src/kube/model/embedded.ts';
import { rootTypeOf, typeAt, type Type } from '../../src/kube/model/types.ts';
import type { KubeObject } from '../../src/kube/objects.ts';
import { textThatIs } from '../../src/kube/schemas.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';

/** A `*` as part of a key, or in path of a key of a well-known map. */
const STRAY_WILDCARD =
  /[^/]\*|\*[^/]|(^(\/data|\/binaryData)?|\/(spec|metadata|labels|annotations|nodeSelector|securityContext))\/\*|\/resources\/(requests|limits)\/\*/;

export const pointerText = textThatIs(
  'a JSON Pointer: write it like /spec/replicas, with ~1 for a "/" inside a key and ~0 for a "~"',
  (text) => text.startsWith('/') && !/\/(\/|$)|~(?![01])/.test(text),
)
  // This typo would make a pointer that finds nothing.
  .refine((text) => !/\/(labels|annotations|nodeSelector)\/[^/]+\.[^/]+\/[^/]+$/.test(text), {
    error: 'a "/" inside a key is written ~1, as in /metadata/labels/example.com~1team',
  })
  // And so would this one: a step would remove or protect nothing.
  .refine((text) => !STRAY_WILDCARD.test(text), {
    error: '"*" stands only for every entry of a list; name the key in full, or point at the whole map',
  });

export function isIndex(segment: string): boolean {
  return /^\d+$/.test(segment);
}

/** Whether one pointer lies within the other. */
export function pointersOverlap(left: readonly string[], right: readonly string[]): boolean {
  return left.every((segment, index) => index >= right.length || segment === right[index]);
}

/** An entry goes by the string itself, by its first key if that is text, or else by its name. */
function chooses(segment: string, { mergeKeys }: Type, entry: unknown, index: number): boolean {
  if (segment === '*') return true;
  if (isIndex(segment)) return Number(segment) === index;
  if (!isRecord(entry)) return entry === segment;
  const key = entry[mergeKeys?.[0] ?? 'name'];
  return (typeof key === 'string' ? key : entry.name) === segment;
}

/** What tells a list's entry from its siblings: its keys, or else its name, or else its index. */
function identityOf(entry: unknown, index: number, { mergeKeys }: Type): unknown {
  const keys = isRecord(entry) ? (mergeKeys ?? ['name']).map((key) => own(entry, key)) : [];
  return keys.some((key) => key != null) ? keys : index;
}

interface Located {
  readonly value: unknown;
  /** The fields and the entries that lead to it. An entry that the pointer names is there by that name. */
  readonly path: readonly unknown[];
}

interface TypedValue extends Located {
  readonly type: Type;
}

/** In units of work: for an entry of a list that is looked at, and for a value that is followed. */
const COST = { entry: 2, value: 24 };

/** Unless the pointer gives an index, `containers` takes in the init containers. */
function follow(root: KubeObject, segments: readonly string[], budget: WorkBudget): TypedValue[] {
  let found: TypedValue[] = [{ value: root, path: [], type: rootTypeOf(root) }];
  for (const [depth, segment] of segments.entries()) {
    const next = segments[depth + 1];
    const fields = segment === 'containers' && next && !isIndex(next) ? ['initContainers', segment] : [segment];
    const namesEntry = segment !== '*' && !isIndex(segment);
    found = found.flatMap(({ value, path, type }): TypedValue[] => {
      budget.spend(COST.value);
      if (Array.isArray(value)) {
        budget.spend(value.length * (segment === '*' ? COST.value : COST.entry));
        return value.flatMap((entry: unknown, index) => {
          if (!chooses(segment, type, entry, index)) return [];
          const identity = namesEntry ? segment : identityOf(entry, index, type);
          return { value: entry, path: [...path, identity], type: typeAt(type, 0) };
        });
      }
      return fields.flatMap((field) => {
        const child = isRecord(value) ? own(value, field) : undefined;
        return child == null ? [] : { value: child, path: [...path, field], type: recognizeAt(type, field, child) };
      });
    });
  }
  return found;
}

/** The values that a pointer leads to, each with its path: the same value in another entry is another result. */
export function locate(root: KubeObject, segments: readonly string[], budget: WorkBudget): Located[] {
  return follow(root, segments, budget).map(({ value, path }) => ({ value, path }));
}

export function removeAt(root: KubeObject, segments: readonly string[], budget: WorkBudget): void {
  const last = segments.at(-1) ?? '';
  for (const { value: parent, type } of follow(root, segments.slice(0, -1), budget)) {
    if (isRecord(parent) && Object.hasOwn(parent, last)) delete parent[last];
    if (!Array.isArray(parent)) continue;
    budget.spend(COST.entry * parent.length);
    const kept: unknown[] = parent.filter((entry, index) => !chooses(last, type, entry, index));
    if (kept.length === parent.length) continue;
    kept.forEach((entry, index) => (parent[index] = entry));
    parent.length = kept.length;
  }
}
