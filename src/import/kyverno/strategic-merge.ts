// `patchStrategicMerge` as edits, with its anchors and the patterns that their conditions hold.
import { PATCH_DIRECTIVE } from '../../../mutators/patch/merge.ts';
import { isRecord, withoutKey, type JsonRecord } from '../../kube/json.ts';
import type { Type } from '../../kube/model/types.ts';
import { quote } from '../../kube/text.ts';
import { entryAt, exists, field, isContainerList, isStored, loopOver, mapped, type Loop } from '../rules/access.ts';
import { editIn, isOrderedList, termAt, type Edit, type Segment } from '../rules/edit.ts';
import { and, choose, equal, guarded, isPresent, not, present } from '../rules/logic.ts';
import { asOneValue } from '../rules/fragment.ts';
import { isWrittenBy } from '../rules/order.ts';
import {
  constant,
  formOf,
  isScalar,
  listType,
  MISSING,
  readsOf,
  textOf,
  TRUE,
  Untranslatable,
  type Term,
} from '../rules/term.ts';
import { adding } from './adding.ts';
import { hasType } from './functions.ts';
import { matchesPattern, parseKey, type Anchor } from './patterns.ts';
import type { Scope } from './scope.ts';
import { scopeAt, termOfText, termOfValue } from './variables.ts';

interface Walk extends Scope {
  /** Whether it is inside an entry that only holds a global condition. */
  readonly isDropped?: boolean;
  /** The entry with anchors that it is inside. */
  readonly entry?: {
    readonly loop: Loop;
    /** The length of the path to it. */
    readonly depth: number;
    /** Whether its `(name)` stands for one name. */
    readonly isOne: boolean;
    /** The conditions that Kyverno has tested on its way here. */
    readonly passed: readonly Term[];
  };
}

/** The anchors that a pattern holds, however deep. */
function anchorsIn(pattern: unknown): Anchor[] {
  if (Array.isArray(pattern)) return pattern.flatMap(anchorsIn);
  return Object.entries(isRecord(pattern) ? pattern : {}).flatMap(([written, value]) => {
    const { anchor } = parseKey(written);
    return [...(anchor ? [anchor] : []), ...anchorsIn(value)];
  });
}

/** Edits, and what must hold for any of the patch, or of the list's entry, to apply. */
interface Part {
  readonly edits: readonly Edit[];
  readonly conditions: readonly Term[];
}

function only(...edits: Edit[]): Part {
  return { edits, conditions: [] };
}

function joined(parts: readonly Part[]): Part {
  return { edits: parts.flatMap(({ edits }) => edits), conditions: parts.flatMap(({ conditions }) => conditions) };
}

function conditioned({ edits, conditions }: Part): Edit[] {
  return edits.map((edit) => ({ ...edit, when: [...edit.when, ...conditions] }));
}

/** Kyverno merges by the schema of Kubernetes 1.21, to which later lists are as unknown as a custom kind's. */
function mergeKeysOf(list: Type): readonly string[] | undefined {
  return /^(PodSchedulingGate|PodResourceClaim|ResourceClaim)$/.test(list.item?.name ?? '')
    ? undefined
    : list.listMapKeys;
}

function wholeValue(pattern: unknown, scope: Scope): Term {
  if (anchorsIn(pattern).length > 0) throw new Untranslatable('it has an anchor inside a value that is set whole');
  return termOfValue(pattern, scope);
}

/** Inside a map that is only added where it is missing, every field is missing. */
function withoutAddAnchors(pattern: unknown): unknown {
  if (!isRecord(pattern)) return pattern;
  const fields = Object.entries(pattern).map(([written, value]) => {
    const { key, anchor } = parseKey(written);
    return [anchor === 'add' ? key : written, withoutAddAnchors(value)];
  });
  return Object.fromEntries(fields);
}

/** The `foreach` that is at the very entry which this name chooses. */
function loopAt(list: Term, key: string, name: unknown, scope: Scope): Loop | undefined {
  const { text } = termOfValue(name, scope);
  return scope.loops.find((loop) => loop.list.text === list.text && field(loop.variable, key).text === text);
}

/** Whether the name is that of a loop's entry in another list of containers. No two containers of a pod share one. */
function isOfOtherList(list: Term, name: unknown, scope: Scope): boolean {
  const isElsewhere = (other: Term): boolean =>
    !!other.source && other.text !== list.text && isContainerList(other.type) && !!loopAt(other, 'name', name, scope);
  return isContainerList(list.type) && scope.loops.some((loop) => isElsewhere(loop.list));
}

/** Kyverno's merge moves the entries that its patch names to the front, which changes nothing if it names them all. */
function mergedEntries(loop: Loop, conditions: readonly Term[]): Segment {
  const chooses = ({ variables, failsWithout }: Term): boolean =>
    !failsWithout && variables.includes(loop.variable.text);
  return { each: loop, movesFirst: conditions.some(chooses) };
}

/** An entry with anchors stands for each of the object's entries that meets its conditions. Its plain `name` is none. */
function anchoredEntry(pattern: JsonRecord, path: Segment[], list: Term, scope: Walk): Part {
  const anchors = anchorsIn(pattern);
  const isGlobal = anchors.includes('global');
  const name = isGlobal ? undefined : pattern['(name)'];
  const known = name === undefined ? undefined : loopAt(list, 'name', name, scope);
  if (name !== undefined && !known && isOfOtherList(list, name, scope)) return only();
  const loop = known ?? loopOver(list, scope.loops);
  const isOne = !!known || (typeof name === 'string' && /^[\w.-]+$/.test(name));
  const inner = {
    ...scope,
    loops: known ? scope.loops : [...scope.loops, loop],
    isDropped: isGlobal,
    entry: { loop, depth: path.length + 1, isOne, passed: [] },
  };
  const fields = withoutKey(known ? withoutKey(pattern, '(name)') : pattern, 'name');
  if ('name' in pattern && !isGlobal)
    scope.notes.add(`Kyverno ignores the name of an entry that has anchors, so this is for all of the list's entries.`);
  const part = walkMap(fields, [...path, { each: loop }], inner);
  if (isGlobal) {
    if (part.edits.length > 0 || anchors.some((anchor) => anchor !== 'global'))
      throw new Untranslatable('an entry of it has more than a global anchor, and Kyverno drops the rest');
    return { edits: [], conditions: [exists(loop, and(...part.conditions))] };
  }
  if (mergeKeysOf(list.type)?.join() !== 'name')
    throw new Untranslatable('it has anchors in a list that does not merge by name');
  if (scope.entry && !scope.entry.isOne && part.edits.some(({ action }) => action !== 'delete'))
    throw new Untranslatable('Kyverno carries what its inner anchors find in one entry over to the next; use foreach');
  const segment = mergedEntries(loop, [...scope.when, ...part.conditions]);
  return only(...conditioned(part).map((edit) => ({ ...edit, path: edit.path.with(path.length, segment) })));
}

function plainEntry(pattern: JsonRecord, path: Segment[], list: Term, scope: Walk): Part {
  const [key = '', ...otherKeys] = mergeKeysOf(list.type) ?? [];
  if (pattern[key] == null) throw new Untranslatable(`an entry of its ${quote(path.at(-1))} has no ${key}`);
  const loop = loopAt(list, key, pattern[key], scope);
  const keys = [key, ...otherKeys.filter((other) => other in pattern)];
  const entry = Object.fromEntries(keys.map((one) => [one, present(termOfValue(pattern[one], scope))]));
  const rest = keys.reduce(withoutKey, pattern);
  const segment = loop
    ? mergedEntries(loop, scope.when)
    : { entry, hasAllKeys: true, position: 'first' as const, movesFirst: true };
  const at = [...path, segment];
  if (loop && Object.keys(rest).length === 0) return only();
  return walkMap(rest, at, scope);
}

function walkList(pattern: unknown[], path: Segment[], scope: Walk): Part {
  const list = termAt(scope.object, path);
  const entries = pattern.filter(isRecord);
  // Each turn moves its entries to the front, which is why Kyverno goes through the list backwards by default.
  const isReversed = scope.foreach.some(
    ({ order, variable }) =>
      order === 'Ascending' &&
      entries.some((entry) => termOfValue(entry.name ?? entry['(name)'], scope).variables.includes(variable.text)),
  );
  if (isReversed && isOrderedList(path.at(-1)))
    throw new Untranslatable(`with order: Ascending, some versions of Kyverno reverse its ${quote(path.at(-1))}`);
  if (entries.some((entry) => Object.keys(entry).join() === PATCH_DIRECTIVE))
    throw new Untranslatable(`it has a ${PATCH_DIRECTIVE} for a whole list`);
  if (path.at(-1) === 'finalizers' && path.at(-2) === 'metadata')
    return only(...adding(scope, path, wholeValue(pattern, scope).items!, 'last'));
  const isMerged = !!mergeKeysOf(list.type);
  const plain = pattern.filter((entry) => anchorsIn(entry).length === 0);
  if (isMerged && entries.length < pattern.length) throw new Untranslatable('it computes a whole entry of a list');
  // Plain entries end up in front of those that anchors find, so their turn comes last.
  const inOrder = isOrderedList(path.at(-1))
    ? entries.toSorted((one, other) => Number(plain.includes(one)) - Number(plain.includes(other)))
    : entries;
  const parts = inOrder
    .filter((entry) => isMerged || !plain.includes(entry))
    .map((entry) =>
      (plain.includes(entry) ? plainEntry : anchoredEntry)(entry, path, list, scopeAt(scope, pattern.indexOf(entry))),
    );
  const isReplaced = !isMerged && (plain.length > 0 || pattern.length === 0);
  return joined(isReplaced ? [...parts, only(editIn(scope, path, 'set', wholeValue(plain, scope)))] : parts);
}

/** A value of a custom kind shows only in a request to be a map, which is merged, or a list, which is not. */
function ofUnknownForm(value: Term): Term {
  const list = asOneValue({ ...present(value), type: listType(value.type) }, value.type);
  return guarded({ ...choose(hasType(value, 'list'), list, value), type: value.type }, value.guard);
}

function walkLeaf(pattern: unknown, path: Segment[], scope: Scope): Part {
  const value = termOfValue(pattern, scope);
  const { type } = termAt(scope.object, path);
  const deletion = editIn(scope, path, 'delete');
  if (value === MISSING) return only(deletion);
  // A null removes the field. One that falls back on the field itself is null only where that is missing.
  const removes = value.mayBeNull && value.guard && !readsOf(value).some((read) => isWrittenBy(read, deletion));
  const ifNull = removes ? [{ ...deletion, when: [...deletion.when, not(isPresent(value))] }] : [];
  if ([value.type, type].every((one) => formOf(one) === 'unknown' && !isScalar(one)))
    return only(editIn(scope, path, 'merge', ofUnknownForm(value)), ...ifNull);
  if (formOf(value.type) !== 'map' && formOf(type) !== 'map' && !mergeKeysOf(type))
    return only(editIn(scope, path, 'set', value), ...ifNull);
  if (![type, value.type].some(({ name, item }) => name === 'map' && item && (isScalar(item) || type.name === 'map')))
    throw new Untranslatable('it merges a computed value that may hold lists');
  const deletions = (value.nullKeys ?? []).map((key) => editIn(scope, [...path, key], 'delete'));
  return only(editIn(scope, path, 'merge', value), ...deletions, ...ifNull);
}

function walkValue(pattern: unknown, path: Segment[], scope: Walk): Part {
  if (isRecord(pattern)) return walkMap(pattern, path, scope);
  return Array.isArray(pattern) ? walkList(pattern, path, scope) : walkLeaf(pattern, path, scope);
}

/** The first entry of the list that meets the conditions. */
function firstEntry({ loop, passed }: NonNullable<Walk['entry']>): Term {
  const filter = and(...passed);
  return entryAt(filter === TRUE ? loop.list : mapped({ ...loop, filter }, loop.variable), 0);
}

/** Kyverno settles a `+()` in a list's entry once, at the first entry for which it gets that far, and keeps to that. */
function walkAddition(pattern: unknown, path: Segment[], scope: Walk): Part {
  const { entry } = scope;
  const isAtTop = path.length === (entry?.depth ?? 0) + 1;
  if (!entry || (entry.isOne && !isAtTop)) {
    const value = wholeValue(withoutAddAnchors(pattern), scope);
    const { defaults = [] } = termAt(scope.object, path.slice(0, -1)).type;
    if (!defaults.some(([key, filled]) => key === path.at(-1) && !isRecord(filled)))
      return only(editIn(scope, path, 'default', value));
    // `patch` refuses a default for what the API server fills in, where Kyverno's just does nothing.
    const when = [...scope.when, { ...not(isPresent(termAt(scope.object, path))), reads: [] }];
    return only(editIn({ ...scope, when }, path, 'set', value));
  }
  if (scope.foreach.some(({ variable }) => variable === entry.loop.variable)) {
    throw new Untranslatable(
      `Kyverno tests a +() beside its (name) on whichever entry is first at the time, not on the loop's`,
    );
  }
  scope.notes.add(
    'As in Kyverno, the first entry of the list decides a +() for all. `defaults` would decide for each.',
  );
  // The test only stands for the default, so nothing depends on what it reads.
  const lacks = { ...not(isPresent(termAt(firstEntry(entry), path.slice(entry.depth)))), reads: [] };
  return walkValue(withoutAddAnchors(pattern), path, { ...scope, entry: undefined, when: [...scope.when, lacks] });
}

function isAdding(pattern: unknown): pattern is JsonRecord {
  return isRecord(pattern) && Object.keys(pattern).some((key) => parseKey(key).anchor === 'add');
}

/** A condition's map that holds a `+()` is no pattern: the field only has to be there. */
function walkAddingCondition(pattern: JsonRecord, path: Segment[], scope: Walk): Part {
  const { entry } = scope;
  const conditions = [isStored(termAt(scope.object, path))];
  // What Kyverno adds at the first such entry is from then on a pattern, which the others meet only if they have it.
  if (entry && !entry.isOne) {
    const first = firstEntry({ ...entry, passed: [...entry.passed, ...conditions] });
    conditions.push({ ...equal(field(entry.loop.variable, 'name'), present(field(first, 'name'))), reads: [] });
    scope.notes.add('As in Kyverno, only the first entry that meets the condition gets what its +() adds.');
  }
  return joined([{ edits: [], conditions }, walkMap(pattern, path, { ...scope, entry: undefined })]);
}

function walkField(written: string, pattern: unknown, parent: Segment[], outer: Walk): Part {
  const { key, anchor } = parseKey(written);
  const keyTerm = termOfText(key, outer);
  const path = [...parent, textOf(keyTerm) ?? { key: keyTerm }];
  if (!anchor)
    return walkValue(pattern, path, keyTerm.constant ? scopeAt(outer, key) : { ...outer, pointer: undefined });
  const scope = { ...outer, pointer: undefined };
  if (anchor === 'add') return walkAddition(pattern, path, scope);
  if (isAdding(pattern)) return walkAddingCondition(pattern, path, scope);
  return { edits: [], conditions: [matchesPattern(termAt(scope.object, path), pattern, scope, !scope.isDropped)] };
}

/** Kyverno settles a map's `+()` first, then tests its conditions, and then goes into its other fields. */
function walkMap(pattern: JsonRecord, path: Segment[], scope: Walk): Part {
  const directive = pattern[PATCH_DIRECTIVE];
  const fields = Object.entries(withoutKey(pattern, PATCH_DIRECTIVE));
  if (fields.some(([key]) => key.startsWith('$')) || (directive !== undefined && directive !== 'delete'))
    throw new Untranslatable(`it has another directive than ${PATCH_DIRECTIVE}: delete`);
  const anchored = fields.map(([key, value]) => parseKey(key).anchor && walkField(key, value, path, scope));
  const passed = anchored.flatMap((part) => part?.conditions ?? []);
  const inner = { ...scope, entry: scope.entry && { ...scope.entry, passed: [...scope.entry.passed, ...passed] } };
  const parts = fields.map(([key, value], index) => anchored[index] ?? walkField(key, value, path, inner));
  const addsInCondition = fields.some(([key, value]) => parseKey(key).anchor === 'condition' && isAdding(value));
  if (addsInCondition && scope.entry?.isOne === false && parts.filter(({ edits }) => edits.length > 0).length > 1)
    throw new Untranslatable("the +() in one of its conditions changes which of a list's entries get its other edits");
  const part = joined(parts);
  if (directive) return { ...part, edits: [editIn(scope, path, 'delete')] };
  return fields.length === 0 && path.length > 0 ? only(editIn(scope, path, 'merge', constant({}))) : part;
}

export function strategicMergeEdits(patch: JsonRecord, scope: Scope): Edit[] {
  return conditioned(walkMap(patch, [], scope));
}
