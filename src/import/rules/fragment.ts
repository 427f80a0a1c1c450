// Edits as the `defaults` or the `overrides` of a `patch` step.
import { PATCH_DIRECTIVE, type Position } from '../../../mutators/patch/merge.ts';
import type { ContainerType } from '../../../mutators/shared/containers.ts';
import { formatPointer, mapValues } from '../../kube/json.ts';
import { typeAt, UNKNOWN_TYPE, type Type } from '../../kube/model/types.ts';
import { comprehension, exists, field, isContainerList, mapped, queryOver } from './access.ts';
import {
  bareIndexOf,
  branchesOf,
  childOf,
  hasKeys,
  isAddressable,
  keysOfList,
  leafOf,
  type Edit,
  type Segment,
} from './edit.ts';
import { and, choose, guarded, not, orElse, present, relation } from './logic.ts';
import {
  asDyn,
  BOOLEAN,
  cel,
  constant,
  formOf,
  INTEGER,
  isScalar,
  listOf,
  listType,
  MAP,
  mapOf,
  operand,
  PRECEDENCE,
  TRUE,
  Untranslatable,
  type Term,
} from './term.ts';

/** CEL joins maps only if they share no key. */
export function union(...maps: Term[]): Term {
  return cel(MAP)`${listOf(maps)}.transformMapEntry(i, m, m)`;
}

export function without(map: Term, keys: readonly string[]): Term {
  if (map.fields) return mapOf(Object.fromEntries(Object.entries(map.fields).filter(([key]) => !keys.includes(key))));
  const isOther = keys.length === 1 ? `k != ${constant(keys[0]).text}` : `!(k in ${constant(keys).text})`;
  return cel(map.type)`${map}.transformMap(k, v, ${isOther}, v)`;
}

function isDeletion(edits: readonly Edit[]): boolean {
  return leafOf(edits)?.action === 'delete';
}

function rebuiltMap(current: Term, branches: [Segment, Edit[]][]): Term {
  if (branches.some(([key]) => typeof key !== 'string'))
    throw new Untranslatable('it computes a key inside a list whose entries have no names');
  const kept = branches.filter(([, edits]) => !isDeletion(edits));
  const fields = kept.map(([key, edits]) => [key as string, rebuilt(childOf(current, key), edits)] as const);
  const others = without(
    orElse(current, constant({})),
    branches.map(([key]) => key as string),
  );
  if (others.fields) return mapOf({ ...others.fields, ...Object.fromEntries(fields) });
  return fields.length > 0 ? union(others, mapOf(Object.fromEntries(fields))) : others;
}

/** @param isMade whether an empty list is given the entry */
function rebuiltAt(current: Term, index: number, isMade: boolean, edits: Edit[]): Term {
  const query = queryOver(current, edits[0]!.path.length + 1);
  const wanted = index < 0 ? cel(INTEGER)`size(${present(current)}) - ${constant(-index)}` : constant(index);
  const entry = choose(relation(cel(INTEGER)`index`, '==', wanted), rebuilt(query.variable, edits), query.variable);
  const changed = comprehension(current.type, { ...query, list: present(current) }, 'transformList', entry);
  if (!isMade) return { ...changed, guard: current.guard };
  return choose(exists(query), changed, asDyn(listOf([rebuilt(mapOf({}), edits)])));
}

function rebuiltList(current: Term, segment: Exclude<Segment, string | { key: Term }>, edits: Edit[]): Term {
  if ('over' in segment) throw new Untranslatable('a loop of it adds to a list whose entries have no names');
  const index = bareIndexOf(segment);
  if (index !== undefined) return rebuiltAt(current, index, 'position' in segment, edits);
  const query = queryOver(current, edits[0]!.path.length + 1);
  const loop = 'each' in segment ? segment.each : { ...query, filter: hasKeys(query.variable, segment.entry) };
  const { variable, filter } = loop;
  const all = { ...loop, list: current.guard && 'each' in segment ? present(current) : current, filter: TRUE };
  const changed = isDeletion(edits)
    ? mapped({ ...all, filter: not(filter) }, variable)
    : comprehension(current.type, all, 'map', choose(filter, rebuilt(variable, edits), variable));
  // A list that is not there stays away.
  if ('each' in segment || isDeletion(edits) || !segment.position) return { ...changed, guard: current.guard };

  const added = asDyn(listOf([rebuilt(mapOf(segment.entry), edits)]));
  const others = operand(orElse(current, constant([])), PRECEDENCE.sum);
  const [front, back] = segment.position === 'first' ? [added, others] : [others, added];
  return choose(exists(loop), changed, cel(current.type, PRECEDENCE.sum)`${front} + ${back}`);
}

/** The new value of a list whose entries a fragment cannot name, or of a part of one, as one expression. */
function rebuilt(current: Term, edits: readonly Edit[]): Term {
  const leaf = leafOf(edits);
  if (leaf?.value) {
    if (leaf.action === 'append') {
      const own = operand(orElse(current, constant([])));
      return cel(leaf.value.type, PRECEDENCE.sum)`${own} + ${leaf.value}.filter(m, !(m in ${own}))`;
    }
    if (leaf.action === 'set' || isScalar(leaf.value.type) || current.type.isComplete) return leaf.value;
    if (leaf.value.text === '{}') return orElse(current, leaf.value);
    throw new Untranslatable('it merges a computed value inside a list whose entries have no names');
  }
  const branches = branchesOf(edits);
  const [segment, inner] = branches[0]!;
  if (typeof segment === 'string' || 'key' in segment) return rebuiltMap(current, branches);
  return rebuiltList(current, segment, inner);
}

const COMPUTED_KEY = '';
const REPLACE = { [PATCH_DIRECTIVE]: constant('replace') };
const DELETE = { [PATCH_DIRECTIVE]: constant('delete') };

/** The other options that a fragment needs. */
export interface ExtraOptions {
  containerTypes?: ContainerType[];
  addContainers?: Position;
  addEntries?: 'first';
  listKeys?: Record<string, string[]>;
}

interface Walk {
  /** Gains what the fragment needs. */
  readonly extra: ExtraOptions;
  /** Whether `name: "*"` may be used: it has to be written out, and `containerTypes` holds for the whole step. */
  readonly allowsWildcard: boolean;
  /** How far the walk has come, as `listKeys` spells it. */
  readonly path: readonly string[];
}

function requireListKeys({ extra, path }: Walk, list: Type, keys: string[]): void {
  if (list.mergeKeys?.join() !== keys.join()) extra.listKeys = { ...extra.listKeys, [formatPointer(path)]: keys };
}

/** Marks a map or a list as one value, where `patch` would merge it. */
export function asOneValue(value: Term, target: Type): Term {
  if (isScalar(value.type) || isScalar(target)) return value;
  const form = formOf(formOf(value.type) === 'unknown' ? target : value.type);
  if (form === 'unknown') {
    // Of a custom kind, only a request shows the form.
    const as = (type: Type): Term => asDyn(asOneValue({ ...present(value), type }, target));
    const is = (name: string): Term => cel(BOOLEAN, PRECEDENCE.relation)`type(${value}) == ${name}`;
    const chosen = choose(is('map'), as(MAP), choose(is('list'), as(listType(UNKNOWN_TYPE)), value));
    return guarded({ ...chosen, type: value.type }, value.guard);
  }
  if (form === 'map')
    return value.fields
      ? mapOf({ ...REPLACE, ...value.fields })
      : guarded(union(mapOf(REPLACE), present(value)), value.guard);
  if (target.item && isScalar(target.item) && !target.mergeKeys) return value;
  if (value.items) return listOf([mapOf(REPLACE), ...value.items]);
  return guarded(
    cel(value.type, PRECEDENCE.sum)`[${asDyn(mapOf(REPLACE))}] + ${operand(value, PRECEDENCE.product)}`,
    value.guard,
  );
}

function leafValue({ action, value }: Edit, target: Type, walk: Walk): Term {
  if (!value) return mapOf(DELETE);
  if (action === 'append') {
    if (walk.path.includes(COMPUTED_KEY)) throw new Untranslatable('it adds to a list under a computed key');
    requireListKeys(walk, target, []);
    return value;
  }
  const isOneValue = action === 'default' && target.isComplete;
  return action === 'merge' || isOneValue ? value : asOneValue(value, target);
}

function computedMap({ key, over }: Extract<Segment, { key: Term }>, value: Term): Term {
  const entry = cel(MAP)`{${key}: ${value}}`;
  if (!over) return guarded(entry, key.guard, value.guard);
  // CEL refuses a key that comes twice.
  const unique = over.list.keysOf ? over.variable : field(over.variable, over.list.type.listMapKeys?.[0] ?? 'name');
  if (
    !(key.parts ?? [key]).some(({ text }) => text === unique.text) &&
    !key.text.includes(`${over.variable.text}.name`)
  )
    throw new Untranslatable('two turns of one of its loops may compute the same key');
  const filter = and(over.filter, key.guard, value.guard);
  return comprehension(MAP, over, 'transformMapEntry', ...(filter === TRUE ? [] : [filter]), entry);
}

function entriesFor(list: Term, segment: Segment, edits: Edit[], walk: Walk): Term {
  if (typeof segment === 'string' || 'key' in segment) throw new Untranslatable('it treats a list as a map');
  const loop = 'each' in segment ? segment.each : segment.over;
  const isEphemeral = list.type.item?.name === 'EphemeralContainer';
  const isForEveryContainer =
    'each' in segment && walk.allowsWildcard && isContainerList(list.type) && (loop?.filter === TRUE || isEphemeral);
  const inner = { ...walk, allowsWildcard: false, path: [...walk.path, '*'] };
  const { fields } = fragmentOf(childOf(list, segment), edits, inner);
  if (!fields) throw new Untranslatable('it computes a whole entry of a list');

  if (isForEveryContainer && loop?.variable.text === 'container') {
    const name = list.source?.place.at(-1);
    if (name !== 'initContainers') walk.extra.containerTypes = [name === 'containers' ? 'app' : 'ephemeral'];
    // Only `*` reaches a debug container, so each field has the loop's filter.
    const filtered = mapValues(fields, (one) =>
      loop.filter === TRUE ? one : guarded(present(one), loop.filter, one.guard),
    );
    if (PATCH_DIRECTIVE in fields && loop.filter !== TRUE) throw new Untranslatable('it removes debug containers');
    return listOf([mapOf({ name: constant('*'), ...filtered })]);
  }
  if (isEphemeral) throw new Untranslatable('it finds a debug container by its name, or in a nested loop');
  if ('position' in segment && isContainerList(list.type) && fields.image) walk.extra.addContainers = segment.position;
  if ('position' in segment && segment.position === 'first' && !isContainerList(list.type))
    walk.extra.addEntries = 'first';
  if ('entry' in segment && segment.hasOwnKey) requireListKeys(walk, list.type, Object.keys(segment.entry));
  const keys =
    'each' in segment
      ? Object.fromEntries(keysOfList(list.type)!.map((key) => [key, field(segment.each.variable, key)]))
      : segment.entry;
  const entry = mapOf({ ...keys, ...fields });
  return loop ? mapped(loop, entry) : listOf([entry]);
}

function listFragment(list: Term, edits: readonly Edit[], walk: Walk): Term {
  if (edits.some(({ path, action }) => !isAddressable(list.type, path, action))) {
    const type = list.type.item ? list.type : { name: 'list', item: UNKNOWN_TYPE };
    return asOneValue({ ...rebuilt(list, edits), type }, type);
  }
  const branches = branchesOf(edits);
  const allowsWildcard = walk.allowsWildcard && branches.length === 1;
  const lists = branches.map(([segment, inner]) => entriesFor(list, segment, inner, { ...walk, allowsWildcard }));
  if (lists.every(({ items }) => items)) return listOf(lists.flatMap(({ items }) => items!));
  return lists.reduce((front, back) => cel(front.type, PRECEDENCE.sum)`${front} + ${asDyn(back)}`);
}

export function fragmentOf(current: Term, edits: readonly Edit[], walk: Walk): Term {
  const leaf = leafOf(edits);
  if (leaf) return leafValue(leaf, current.type, walk);
  const branches = branchesOf(edits);
  const [first, inner] = branches[0]!;
  if (typeof first === 'object' && !('key' in first)) return listFragment(current, edits, walk);
  if (typeof first === 'object') {
    const target = { ...childOf(current, first), type: typeAt(current.type, '') };
    const path = [...walk.path, COMPUTED_KEY];
    return computedMap(first, fragmentOf(target, inner, { ...walk, allowsWildcard: false, path }));
  }
  const fields = branches.map(([key, own]) => {
    const path = [...walk.path, key as string];
    return [key as string, fragmentOf(childOf(current, key), own, { ...walk, path })] as const;
  });
  return mapOf(Object.fromEntries(fields));
}
