// `patchStrategicMerge` as edits, with its anchors and the patterns that their conditions hold.
import { PATCH_DIRECTIVE } from '../../../mutators/patch/merge.ts';
import { isRecord, withoutKey, type JsonRecord } from '../../kube/json.ts';
import type { Type } from '../../kube/model/types.ts';
import { quote } from '../../kube/text.ts';
import { exists, field, loopOver, type Loop } from '../rules/access.ts';
import { adding, editIn, termAt, type Edit, type Segment } from '../rules/edit.ts';
import { and, asText, equal, isPresent, isSame, matchesWildcard, not, or, present } from '../rules/logic.ts';
import { constant, formOf, MISSING, textOf, Untranslatable, type Term } from '../rules/term.ts';
import { compare, refuseRange } from './preconditions.ts';
import type { Scope } from './scope.ts';
import { termOfText, termOfValue } from './variables.ts';

const ANCHORS = { '': 'condition', '<': 'global', '+': 'add' } as const;

type Anchor = (typeof ANCHORS)[keyof typeof ANCHORS];

function parseKey(written: string): { key: string; anchor?: Anchor } {
  const [, mark, key] = /^([+<=X^]?)\((.+)\)$/.exec(written.trim()) ?? [];
  if (mark === undefined || key === undefined) return { key: written };
  if (!(mark in ANCHORS)) throw new Untranslatable(`it has the anchor ${quote(written)}, which is for validation`);
  return { key, anchor: ANCHORS[mark as keyof typeof ANCHORS] };
}

/** All that a pattern holds, however deep. */
function anchorsIn(pattern: unknown): Anchor[] {
  if (Array.isArray(pattern)) return pattern.flatMap(anchorsIn);
  return Object.entries(isRecord(pattern) ? pattern : {}).flatMap(([written, value]) => {
    const { anchor } = parseKey(written);
    return [...(anchor ? [anchor] : []), ...anchorsIn(value)];
  });
}

function matchesText(value: Term, pattern: string): Term {
  const [, operator, rest = pattern] = /^([<>]=?|!)\s*(.+)$/.exec(pattern) ?? [];
  refuseRange(pattern);
  if (operator && operator !== '!') return compare(value, operator, constant(rest));
  const isAmount = value.type.name === 'Quantity' && /^\d[\w.]*$/.test(rest);
  const holds = isAmount ? compare(value, '==', constant(rest)) : matchesWildcard(asText(value), rest);
  return operator ? not(holds) : holds;
}

/** @param isWritten whether Kyverno goes on to merge a map's pattern into the object, wildcards and all */
function matchesPattern(value: Term, pattern: unknown, scope: Scope, isWritten: boolean): Term {
  if (pattern === '*') return isPresent(value);
  if (Array.isArray(pattern) || pattern === null)
    throw new Untranslatable('the condition of one of its anchors is a list, or is empty');
  if (isRecord(pattern)) {
    const holds = Object.entries(pattern).map(([key, inner]) => {
      if (parseKey(key).anchor) throw new Untranslatable('it has an anchor inside the condition of another');
      if (isWritten && typeof inner === 'string' && /[*?|&!<>]/.test(inner))
        throw new Untranslatable(`Kyverno would write its pattern ${quote(inner)} into the object`);
      return matchesPattern(field(present(value), key), inner, scope, isWritten);
    });
    return and(value.guard, ...holds);
  }
  const wanted = termOfValue(pattern, scope);
  const text = textOf(wanted);
  if (scope.configMaps.mayBePattern(wanted)) throw new Untranslatable('it takes a pattern from a ConfigMap');
  // Kyverno compares a scalar by its text.
  if (text === undefined) {
    const isSameForm = formOf(value.type) === formOf(wanted.type);
    return and(
      value.guard,
      wanted.guard,
      isSameForm ? equal(value, wanted) : equal(asText(present(value)), asText(present(wanted))),
    );
  }
  if (/^[\w./-]+$/.test(text) && !/^\d/.test(text) && value.type.name === 'string') return isSame(value, wanted);
  const choices = text
    .split('|')
    .map((choice) => and(...choice.split('&').map((one) => matchesText(present(value), one.trim()))));
  return and(value.guard, or(...choices));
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

/** An entry with anchors stands for each of the object's entries that meets its conditions. */
function anchoredEntry(pattern: JsonRecord, path: Segment[], list: Term, scope: Scope): Part {
  const anchors = anchorsIn(pattern);
  const isGlobal = anchors.includes('global');
  const known = isGlobal || !('(name)' in pattern) ? undefined : loopAt(list, 'name', pattern['(name)'], scope);
  const loop = known ?? loopOver(list, scope.loops);
  const inner = known ? scope : { ...scope, loops: [...scope.loops, loop] };
  const part = walkMap(known ? withoutKey(pattern, '(name)') : pattern, [...path, { each: loop }], inner, isGlobal);
  if (isGlobal) {
    if (part.edits.length > 0 || anchors.some((anchor) => anchor !== 'global'))
      throw new Untranslatable('an entry of it has more than a global anchor, and Kyverno drops the rest');
    return { edits: [], conditions: [exists(loop, and(...part.conditions))] };
  }
  if ('name' in pattern)
    throw new Untranslatable('an entry of it has anchors and a plain name, which Kyverno ignores; write (name)');
  if (mergeKeysOf(list.type)?.join() !== 'name')
    throw new Untranslatable('it has anchors in a list that does not merge by name');
  return only(...conditioned(part));
}

function plainEntry(pattern: JsonRecord, path: Segment[], list: Term, scope: Scope): Part {
  const [key = '', ...otherKeys] = mergeKeysOf(list.type) ?? [];
  if (pattern[key] == null) throw new Untranslatable(`an entry of its ${quote(path.at(-1))} has no ${key}`);
  const loop = loopAt(list, key, pattern[key], scope);
  const keys = [key, ...otherKeys.filter((other) => other in pattern)];
  const entry = Object.fromEntries(keys.map((one) => [one, present(termOfValue(pattern[one], scope))]));
  const rest = keys.reduce(withoutKey, pattern);
  const at = [...path, loop ? { each: loop } : { entry, hasAllKeys: true, position: 'first' as const }];
  if (loop && Object.keys(rest).length === 0) return only();
  return walkMap(rest, at, scope, false);
}

function walkList(pattern: unknown[], path: Segment[], scope: Scope): Part {
  const list = termAt(scope.object, path);
  const entries = pattern.filter(isRecord);
  if (entries.some((entry) => Object.keys(entry).join() === PATCH_DIRECTIVE))
    throw new Untranslatable(`it has a ${PATCH_DIRECTIVE} for a whole list`);
  if (path.at(-1) === 'finalizers' && path.at(-2) === 'metadata')
    return only(...adding(scope, path, wholeValue(pattern, scope).items!, 'last'));
  const isMerged = !!mergeKeysOf(list.type);
  const plain = pattern.filter((entry) => anchorsIn(entry).length === 0);
  if (isMerged && entries.length < pattern.length) throw new Untranslatable('it computes a whole entry of a list');
  const parts = entries
    .filter((entry) => isMerged || !plain.includes(entry))
    .map((entry) => (plain.includes(entry) ? plainEntry : anchoredEntry)(entry, path, list, scope));
  const isReplaced = !isMerged && (plain.length > 0 || pattern.length === 0);
  return joined(isReplaced ? [...parts, only(editIn(scope, path, 'set', wholeValue(plain, scope)))] : parts);
}

function walkLeaf(pattern: unknown, path: Segment[], scope: Scope): Part {
  const value = termOfValue(pattern, scope);
  const { type } = termAt(scope.object, path);
  if (pattern === null) return only(editIn(scope, path, 'delete'));
  if (value === MISSING || (formOf(value.type) !== 'map' && formOf(type) !== 'map' && !mergeKeysOf(type)))
    return only(editIn(scope, path, 'set', value));
  if (type.name !== 'map') throw new Untranslatable('it merges a computed value that may hold lists');
  const deletions = (value.nullKeys ?? []).map((key) => editIn(scope, [...path, key], 'delete'));
  return only(editIn(scope, path, 'merge', value), ...deletions);
}

function walkField(written: string, pattern: unknown, parent: Segment[], scope: Scope, isDropped: boolean): Part {
  const { key, anchor } = parseKey(written);
  const keyTerm = termOfText(key, scope);
  const path = [...parent, textOf(keyTerm) ?? { key: keyTerm }];
  if (anchor === 'add') return only(editIn(scope, path, 'default', wholeValue(withoutAddAnchors(pattern), scope)));
  if (anchor) {
    const value = termAt(scope.object, path);
    // Such a map is no pattern: the field only has to be there.
    const addsInside = isRecord(pattern) && Object.keys(pattern).some((inner) => parseKey(inner).anchor === 'add');
    if (addsInside)
      return joined([{ edits: [], conditions: [isPresent(value)] }, walkMap(pattern, path, scope, isDropped)]);
    return { edits: [], conditions: [matchesPattern(value, pattern, scope, !isDropped)] };
  }
  if (isRecord(pattern)) return walkMap(pattern, path, scope, isDropped);
  return Array.isArray(pattern) ? walkList(pattern, path, scope) : walkLeaf(pattern, path, scope);
}

/** @param isDropped whether it is inside an entry that only holds a global condition */
function walkMap(pattern: JsonRecord, path: Segment[], scope: Scope, isDropped: boolean): Part {
  const directive = pattern[PATCH_DIRECTIVE];
  const fields = withoutKey(pattern, PATCH_DIRECTIVE);
  if (Object.keys(fields).some((key) => key.startsWith('$')) || (directive !== undefined && directive !== 'delete'))
    throw new Untranslatable(`it has another directive than ${PATCH_DIRECTIVE}: delete`);
  const part = joined(Object.entries(fields).map(([key, value]) => walkField(key, value, path, scope, isDropped)));
  if (directive) return { ...part, edits: [editIn(scope, path, 'delete')] };
  return Object.keys(fields).length === 0 && path.length > 0 ? only(editIn(scope, path, 'merge', constant({}))) : part;
}

export function strategicMergeEdits(patch: JsonRecord, scope: Scope): Edit[] {
  return conditioned(walkMap(patch, [], scope, false));
}
