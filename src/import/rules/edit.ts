// What a rule does to an object, in terms that all policy languages share.
import type { Position } from '../../../mutators/patch/merge.ts';
import { valueAt } from '../../kube/json.ts';
import { typeAt, type Type } from '../../kube/model/types.ts';
import { entryAt, field, mapped, queryOver, type Loop } from './access.ts';
import { and, isSame, present } from './logic.ts';
import { ANY, NEW, type AccessPath } from './paths.ts';
import { mapOf, readsOf, type Term } from './term.ts';

/** `over` is the loop that a computed key or entry comes from. */
export type Segment = string | EachSegment | { readonly key: Term; readonly over?: Loop } | EntrySegment;

interface EachSegment {
  readonly each: Loop;
  /** Of two entries with one key, the loop may take just one, so the key cannot stand for it. */
  readonly mayRepeat?: boolean;
  /** The entries that the loop takes move to the front of a list whose order matters. False if it takes them all. */
  readonly movesFirst?: boolean;
}

/** The entry with these fields. */
interface EntrySegment {
  readonly entry: Readonly<Record<string, Term>>;
  /** The list's other merge keys count too: the entry is one that lacks them, or has their defaults. */
  readonly hasAllKeys?: boolean;
  /** Its one field finds it, even where `patch` goes by other keys in this list. */
  readonly hasOwnKey?: boolean;
  /** Where it is added if the list has none. Without a position, the list is known to have it. */
  readonly position?: Position;
  /** If the list has it, and its order matters, it moves to the front. */
  readonly movesFirst?: boolean;
  readonly over?: Loop;
  /** The place by which the rule chose it, from the end if negative. With an empty `entry`, that is all it has. */
  readonly index?: number;
}

/** The index of an entry that has no key to be found by. */
export function bareIndexOf(segment: Segment): number | undefined {
  const isBare = typeof segment === 'object' && 'entry' in segment && Object.keys(segment.entry).length === 0;
  return isBare ? segment.index : undefined;
}

/** A variable sees only those above it, and init containers run one after another. */
export function isOrderedList(name: Segment | undefined): boolean {
  return name === 'env' || name === 'initContainers';
}

/** Whether the edit changes the order of a list's own entries. */
export function reorders({ path, action }: Pick<Edit, 'path' | 'action'>): boolean {
  return path.some((segment, depth) => {
    const isRemoved = action === 'delete' && depth === path.length - 1;
    return isOrderedList(path[depth - 1]) && !isRemoved && valueAt(segment, ['movesFirst']) === true;
  });
}

export interface Edit {
  readonly path: readonly Segment[];
  /**
   * `set` and `default` take a map or a list as one value. `merge` leaves the object's other keys and entries.
   * `append` puts each entry of a list last, unless an equal one is there.
   */
  readonly action: 'set' | 'default' | 'merge' | 'append' | 'delete';
  readonly value?: Term;
  readonly when: readonly Term[];
  /** The loops that it stands in, from the outside in. */
  readonly loops: readonly Loop[];
  /** The edits of one phase do not see each other's results. */
  readonly phase: number;
}

/** Where in a rule an edit stands. */
export type Setting = Pick<Edit, 'when' | 'loops' | 'phase'> & { readonly object: Term };

export function editIn(
  { when, loops, phase }: Setting,
  path: Edit['path'],
  action: Edit['action'],
  value?: Term,
): Edit {
  return { path, action, value, when, loops, phase };
}

export function hasKeys(entry: Term, keys: Readonly<Record<string, Term>>): Term {
  return and(...Object.entries(keys).map(([key, wanted]) => isSame(field(entry, key), wanted)));
}

export function childOf(parent: Term, segment: Segment): Term {
  if (typeof segment === 'string') return field(parent, segment);
  if ('each' in segment) return segment.each.variable;
  if ('key' in segment) return field(parent, segment.key);
  if (segment.index !== undefined) return entryAt(parent, segment.index);
  const query = queryOver(parent);
  const found = mapped({ ...query, filter: hasKeys(query.variable, segment.entry) }, query.variable);
  // Finding an entry by its key depends on nothing else of it.
  const reads = [...parent.reads, ...Object.values(segment.entry).flatMap(readsOf)];
  return entryAt({ ...found, source: parent.source, reads }, 0);
}

/** What the object has at a path. */
export function termAt(object: Term, path: Edit['path']): Term {
  return path.reduce(childOf, object);
}

/** The type that each segment leads into, and then that of the whole path. */
export function typesAlong(root: Type, path: Edit['path']): Type[] {
  const types = [root];
  for (const segment of path) types.push(typeAt(types.at(-1)!, typeof segment === 'string' ? segment : ''));
  return types;
}

/** The fields by which `patch` tells this list's entries apart, if they tell them apart for sure. */
export function keysOfList({ listMapKeys, mergeKeys }: Type): readonly string[] | undefined {
  return listMapKeys && mergeKeys;
}

/** Whether the API server takes two entries that `patch` would hold to be one. */
export function mayRepeatKeys({ item, listMapKeys }: Type): boolean {
  return !listMapKeys || ['ContainerPort', 'EnvVar', 'HostAlias', 'PodDNSConfigOption'].includes(item?.name ?? '');
}

/** Whether a fragment can name the entries that this segment stands for. If not, the list is computed as a whole. */
export function isAddressable(list: Type, [segment, next]: Edit['path'], action: Edit['action']): boolean {
  if (segment === undefined || typeof segment === 'string' || 'key' in segment) return true;
  if ('entry' in segment && segment.hasOwnKey) return true;
  // An entry that is given another key would be added beside the old one.
  if (list.mergeKeys?.includes(next as string)) return false;
  if ('each' in segment) return !!keysOfList(list) && !segment.mayRepeat && (next !== undefined || action === 'delete');
  const [key] = Object.keys(segment.entry);
  return key === list.mergeKeys?.[0] && (list.mergeKeys?.length === 1 || !!segment.hasAllKeys);
}

/** How many segments lead to the first list that is computed as a whole, if there is one. */
export function depthOfRebuiltList(root: Type, { path, action }: Pick<Edit, 'path' | 'action'>): number | undefined {
  const types = typesAlong(root, path);
  const depth = path.findIndex((_, index) => !isAddressable(types[index]!, path.slice(index), action));
  return depth < 0 ? undefined : depth;
}

export function pathsWrittenBy({ path }: Edit): AccessPath[] {
  const place = ['object', ...path.map((segment) => (typeof segment === 'string' ? segment : ANY))];
  const added = path.flatMap((segment, index) =>
    typeof segment === 'object' && 'position' in segment ? [[...place.slice(0, index + 1), NEW]] : [],
  );
  return [place, ...added];
}

/** Whether `patch` would know these entries again. A toleration, for one, may have no key. */
export function canMerge({ mergeKeys }: Type, entries: readonly Term[]): boolean {
  const key = mergeKeys?.[0];
  return !!key && entries.every(({ fields }) => !!fields && key in fields);
}

/** The segment that finds this entry by its keys, and adds it if the list lacks it. For a list that `canMerge` it. */
export function segmentOf({ mergeKeys = [] }: Type, { fields = {} }: Term, position: Position): EntrySegment {
  const keys = mergeKeys.flatMap((key) => (fields[key] ? [[key, present(fields[key])] as const] : []));
  return { entry: Object.fromEntries(keys), hasAllKeys: true, position };
}

function idOfLoop(loop: Loop | undefined): string[] {
  return loop ? [loop.list.text, loop.variable.text, loop.filter.text] : [];
}

/** The same for segments that lead to the same places. */
export function idOf(segment: Segment): string {
  if (typeof segment === 'string') return JSON.stringify(segment);
  if ('each' in segment) return JSON.stringify(idOfLoop(segment.each));
  if (bareIndexOf(segment) !== undefined) return String(bareIndexOf(segment));
  return JSON.stringify([('key' in segment ? segment.key : mapOf(segment.entry)).text, ...idOfLoop(segment.over)]);
}

/** The edits by their first segment, each with the rest of its path. */
export function branchesOf(edits: readonly Edit[]): [Segment, Edit[]][] {
  const branches = new Map<string, [Segment, Edit[]]>();
  for (const { path, ...edit } of edits) {
    const [segment, ...rest] = path as [Segment, ...Segment[]];
    const branch = branches.get(idOf(segment)) ?? [segment, []];
    branch[1].push({ ...edit, path: rest });
    branches.set(idOf(segment), branch);
  }
  return [...branches.values()];
}

/** The edit that ends here. It is alone on its branch, since edits of one value go into separate steps. */
export function leafOf(edits: readonly Edit[]): Edit | undefined {
  return edits.find(({ path }) => path.length === 0);
}
