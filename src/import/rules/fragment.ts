// Edits as the `defaults` or the `overrides` of a `patch` step.
import { PATCH_DIRECTIVE, type Position } from '../../../mutators/patch/merge.ts';
import type { ContainerType } from '../../../mutators/shared/containers.ts';
import { typeAt, UNKNOWN_TYPE, type Type } from '../../kube/model/types.ts';
import { comprehension, field, isContainerList, mapped } from './access.ts';
import { childOf, isAddressable, keysOfList, type Edit, type Segment } from './edit.ts';
import { and, guarded, present } from './logic.ts';
import { rebuilt, union } from './rebuild.ts';
import {
  asDyn,
  cel,
  constant,
  formOf,
  isScalar,
  listOf,
  MAP,
  mapOf,
  operand,
  PRECEDENCE,
  TRUE,
  type Term,
} from './term.ts';
import { branchesOf, leafOf } from './tree.ts';
import { Untranslatable } from './untranslatable.ts';

const REPLACE = { [PATCH_DIRECTIVE]: constant('replace') };
const DELETE = { [PATCH_DIRECTIVE]: constant('delete') };

/** The other options that a fragment needs. */
export interface Needs {
  containerTypes?: ContainerType[];
  addContainers?: Position;
}

interface Walk {
  readonly needs: Needs;
  /** Whether `name: "*"` may be used: it has to be written out, and `containerTypes` holds for the whole step. */
  readonly allowsWildcard: boolean;
}

/** Marks a map or a list as one value, where `patch` would merge it. */
function asOneValue(value: Term, target: Type): Term {
  if (isScalar(value.type) || isScalar(target)) return value;
  const form = formOf(formOf(value.type) === 'unknown' ? target : value.type);
  if (form === 'unknown') throw new Untranslatable('it copies a value of a custom kind, which may be a map or a list');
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

function leafValue({ action, value }: Edit, target: Type): Term {
  if (!value) return mapOf(DELETE);
  const isOneValue = action === 'default' && target.isComplete;
  return action === 'merge' || isOneValue ? value : asOneValue(value, target);
}

function computedMap({ key, over }: Extract<Segment, { key: Term }>, value: Term): Term {
  const entry = cel(MAP)`{${key}: ${value}}`;
  if (!over) return guarded(entry, key.guard, value.guard);
  // CEL refuses a key that comes twice.
  if (!key.text.includes(`${over.variable.text}.name`))
    throw new Untranslatable('two turns of one of its loops may compute the same key');
  const filter = and(over.filter, key.guard, value.guard);
  return comprehension(MAP, over, 'transformMapEntry', ...(filter === TRUE ? [] : [filter]), entry);
}

function entriesFor(list: Term, segment: Segment, edits: Edit[], walk: Walk): Term {
  if (typeof segment === 'string' || 'key' in segment) throw new Untranslatable('it treats a list as a map');
  const loop = 'each' in segment ? segment.each : segment.over;
  const isWildcard = 'each' in segment && walk.allowsWildcard && isContainerList(list.type) && loop?.filter === TRUE;
  const inner = { ...walk, allowsWildcard: false };
  const { fields } = fragmentAt(childOf(list, segment), edits, inner);
  if (!fields) throw new Untranslatable('it computes a whole entry of a list');

  if (isWildcard && loop.variable.text === 'container') {
    const name = list.source?.place.at(-1);
    if (name !== 'initContainers') walk.needs.containerTypes = [name === 'containers' ? 'app' : 'ephemeral'];
    return listOf([mapOf({ name: constant('*'), ...fields })]);
  }
  if (list.type.item?.name === 'EphemeralContainer')
    throw new Untranslatable('it edits only some debug containers, and a step reaches all or none');
  if ('position' in segment && isContainerList(list.type) && fields.image) walk.needs.addContainers = segment.position;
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

function fragmentAt(current: Term, edits: readonly Edit[], walk: Walk): Term {
  const leaf = leafOf(edits);
  if (leaf) return leafValue(leaf, current.type);
  const branches = branchesOf(edits);
  const [first, inner] = branches[0]!;
  if (typeof first === 'object' && !('key' in first)) return listFragment(current, edits, walk);
  if (typeof first === 'object') {
    const target = { ...childOf(current, first), type: typeAt(current.type, '') };
    return computedMap(first, fragmentAt(target, inner, { ...walk, allowsWildcard: false }));
  }
  const fields = branches.map(([key, own]) => [key as string, fragmentAt(childOf(current, key), own, walk)] as const);
  return mapOf(Object.fromEntries(fields));
}

/** @param needs gains what the fragment needs */
export function fragmentOf(object: Term, edits: readonly Edit[], needs: Needs, allowsWildcard: boolean): Term {
  return fragmentAt(object, edits, { needs, allowsWildcard });
}
