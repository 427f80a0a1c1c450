// Merges a fragment into an object, in place. Merging the same fragment again changes nothing.
import type { V1EnvVar } from '@kubernetes/client-node';
import { original, peek } from '../../src/engine/draft.ts';
import { COMPUTED_EMPTY_LIST } from '../../src/engine/template.ts';
import {
  copyJson,
  formatPointer,
  isRecord,
  jsonEqual,
  own,
  setOwn,
  valueAt,
  withoutKey,
  type JsonRecord,
  type Path,
} from '../../src/kube/json.ts';
import { recognizeAt } from '../../src/kube/model/embedded.ts';
import { isDropped, storedForm, storedText } from '../../src/kube/model/stored-form.ts';
import { rivalsOf, rootTypeOf, structType, typeAt, UNKNOWN_TYPE, type Type } from '../../src/kube/model/types.ts';
import type { Container, KubeObject } from '../../src/kube/objects.ts';
import { isTokenVolumeName } from '../../src/kube/token-volume.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';
import { LONG_RUNNING_ONLY } from '../shared/containers.ts';
import { moveBelowReferences, withVariables } from '../shared/env.ts';
import { dropResizeRestarts, type ContainerEdits } from './container-edits.ts';

export interface MergeRules {
  /** Whether the fragment's value wins where the object has one too. */
  readonly override: boolean;
  /** Leave a list alone if the object has entries of its own in it. */
  readonly onlyAbsentLists: boolean;
  readonly isPod: boolean;
  /** The option `adjust`. */
  readonly adjusts: boolean;
  readonly addContainers: Position | undefined;
  readonly addEntries: Position | undefined;
  /** The option `reorder`. */
  readonly reorders: boolean;
  /** By pointers in which `*` is each entry of a list. */
  readonly listKeys: Readonly<Record<string, readonly string[]>> | undefined;
  readonly edits: ContainerEdits;
  readonly budget: WorkBudget;
  /** The fragment's `name: "*"` entry at this path, as it reads for one container. */
  wildcardFor(container: JsonRecord, path: Path): JsonRecord;
}

/** Which entry of the object's list an entry of the fragment's list stands for. */
type KeyOf = (entry: unknown) => unknown;

/** In units of work, for a field or an entry's key. Drafts do not count the work on values that the merge has added. */
const FIELD_COST = 12;

function nameOf(entry: unknown): string | undefined {
  const name = isRecord(entry) ? entry.name : undefined;
  return typeof name === 'string' ? name : undefined;
}

function haveNames(list: readonly unknown[]): boolean {
  return list.length > 0 && list.every((entry) => nameOf(entry) !== undefined);
}

/** An entry that has none of the keys, or has only their defaults, is its own key. */
function keyFunction(keys: readonly string[], { item = UNKNOWN_TYPE }: Type): KeyOf {
  const partOf = (entry: JsonRecord, key: string): unknown =>
    item.defaults?.some(([field, value]) => field === key && value === entry[key]) ? '' : (entry[key] ?? '');
  return (entry) => {
    const parts = isRecord(entry) ? keys.map((key) => partOf(entry, key)) : [];
    return parts.some((part) => part !== '') ? JSON.stringify(parts) : storedText(entry, item);
  };
}

/** The keys that the step names for the list at this path, if it does. */
function namedKeys(path: Path, { listKeys }: MergeRules): readonly string[] | undefined {
  return listKeys && own(listKeys, formatPointer(path.map((key) => (typeof key === 'number' ? '*' : key))));
}

/** How to tell the entries apart, or undefined for a list that is one value, such as `args`. */
function keyFunctionFor(type: Type, wanted: readonly unknown[]): KeyOf | undefined {
  const { mergeKeys } = type;
  // The usual case, as of variables and volumes, needs no key to be put together.
  if (mergeKeys?.length === 1 && mergeKeys[0] === 'name' && wanted.length > 0 && wanted.every(nameOf)) return nameOf;
  const hasKey = (entry: unknown): boolean => isRecord(entry) && !!mergeKeys?.some((key) => key in entry);
  // A port or a mount can also be addressed by its name alone.
  const byName = mergeKeys?.length !== 0 && haveNames(wanted) && !wanted.every(hasKey);
  const keys = byName ? ['name'] : mergeKeys;
  return keys && keyFunction(keys, type);
}

/**
 * Whether an empty list in an override empties the object's. An expression may find nothing left to do, as it will in
 * its second round, and must not take away named entries for that. A written `[]` does clear a list that goes only by
 * name, other than the variables and the volumes.
 */
function emptiesList(wanted: readonly unknown[], present: unknown[], field: unknown, { mergeKeys }: Type): boolean {
  if (wanted === COMPUTED_EMPTY_LIST) return !mergeKeys && !haveNames(present);
  return !mergeKeys || (mergeKeys.join() === 'name' && field !== 'env' && field !== 'volumes');
}

/** As in Kubernetes' strategic merge patches. */
export const PATCH_DIRECTIVE = '$patch';

const DIRECTIVES = ['replace', 'delete'] as const;

type Directive = (typeof DIRECTIVES)[number];

/** A list's own directive is an entry that holds nothing else. */
export function isListDirective(entry: unknown): boolean {
  return isRecord(entry) && entry[PATCH_DIRECTIVE] === 'replace' && Object.keys(entry).length === 1;
}

export function directiveOf(value: unknown): Directive | undefined {
  if (Array.isArray(value)) return isListDirective(value[0]) ? 'replace' : undefined;
  return isRecord(value) ? DIRECTIVES.find((directive) => directive === value[PATCH_DIRECTIVE]) : undefined;
}

/** A copy of a value that has a directive, as it is to stand in the object. */
function withoutDirective(value: unknown): unknown {
  return Array.isArray(value) ? value.slice(1) : withoutKey(value as JsonRecord, PATCH_DIRECTIVE);
}

/** Whether there is nothing to make of this part where the object lacks it. */
function onlyDeletes(value: unknown): boolean {
  if (directiveOf(value) === 'delete') return true;
  const members = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return members.length > 0 && members.every(onlyDeletes);
}

/** Follows the directive of an entry that the list has. A default leaves such an entry alone. */
function followDirective(list: unknown[], present: unknown, entry: unknown, type: Type, rules: MergeRules): void {
  if (!rules.override) return;
  rules.budget.spend(list.length);
  const [position, whole] = [list.indexOf(present), withoutDirective(entry)];
  if (directiveOf(entry) === 'delete') list.splice(position, 1);
  else if (!jsonEqual(storedForm(present, type), storedForm(whole, type))) list[position] = copyJson(whole);
}

/** Follows the directives of a list's entries, and returns the entries that are left to merge. */
function followDirectives(list: unknown[], wanted: unknown[], keyOf: KeyOf, type: Type, rules: MergeRules): unknown[] {
  return wanted.flatMap((entry) => {
    const directive = directiveOf(entry);
    if (!directive) return [entry];
    rules.budget.spend(list.length * FIELD_COST);
    const key = keyOf(withoutDirective(entry));
    const found = list.filter((present) => keyOf(present) === key);
    const reached = directive === 'replace' && !rules.adjusts ? found.slice(0, 1) : found;
    for (const present of reached) followDirective(list, present, entry, type, rules);
    return found.length === 0 && directive === 'replace' ? [withoutDirective(entry)] : [];
  });
}

export type Position = 'first' | 'last';

export const CONTAINER_LISTS = ['containers', 'initContainers'];

/** An entry without an image only addresses a container. */
function isAddable(entry: unknown): entry is Container {
  return isRecord(entry) && entry.name !== '*' && entry.image !== undefined && directiveOf(entry) !== 'delete';
}

function listIn(spec: unknown, list: string): unknown[] {
  const entries = valueAt(spec, [list]);
  return Array.isArray(entries) ? entries : [];
}

export function addableIn(spec: unknown): Container[] {
  return CONTAINER_LISTS.flatMap((list) => listIn(spec, list).filter(isAddable));
}

/** Adds the containers that the pod lacks, each by its name alone, for the merge to fill, unless it is one value. */
function addContainers(spec: JsonRecord, wanted: JsonRecord, position: Position): void {
  const names = new Set(CONTAINER_LISTS.flatMap((list) => listIn(spec, list).map((one) => valueAt(one, ['name']))));
  for (const list of CONTAINER_LISTS) {
    const missing = listIn(wanted, list)
      .filter(isAddable)
      .filter(({ name }) => !names.has(name) && names.add(name));
    if (missing.length === 0) continue;
    const added = missing.map((entry) =>
      directiveOf(entry) ? copyJson(withoutDirective(entry)) : { name: entry.name },
    );
    spec[list] = position === 'first' ? [...added, ...listIn(spec, list)] : [...listIn(spec, list), ...added];
  }
}

const NOT_FOR_EPHEMERAL = [
  ...LONG_RUNNING_ONLY,
  'ports',
  'resources',
  'resizePolicy',
  'restartPolicy',
  'restartPolicyRules',
];

function recordsIn(list: unknown): JsonRecord[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function canMerge(present: JsonRecord, wanted: JsonRecord, type: Type, { adjusts }: MergeRules): boolean {
  const { isAtomic, discriminator: key } = type;
  if (!adjusts) return true;
  if (isAtomic) return false;
  return key === undefined || wanted[key] == null || present[key] == null || present[key] === wanted[key];
}

/** Whether the API server gives every pod this entry before any webhook sees it. */
function isAutomatic(entry: unknown, { name }: Type): boolean {
  if (!isRecord(entry)) return false;
  if (name === 'Toleration') return /^node\.kubernetes\.io\//.test(String(entry.key));
  return (name === 'Volume' || name === 'VolumeMount') && isTokenVolumeName(entry.name);
}

/** A default gives way to a variable of the container's `envFrom`, as it does to one of its `env`. */
function yieldToEnvFrom(container: JsonRecord, fields: JsonRecord, rules: MergeRules): void {
  if (rules.override || !rules.adjusts || !Array.isArray(fields.env)) return;
  if (rules.onlyAbsentLists && recordsIn(peek(container, 'env')).length > 0) return;
  rules.edits.dropHidingVariables(container, fields);
}

/** Unless the step asks, containers are only addressed: a fragment for `app` must not put one into every other pod. */
function mergeContainers(spec: JsonRecord, wanted: JsonRecord, type: Type, path: Path, rules: MergeRules): void {
  const entries = CONTAINER_LISTS.flatMap((list) =>
    recordsIn(wanted[list]).map((entry, index) => ({ list, entry, at: [...path, list, index] })),
  );
  rules.edits.recordVolumes(recordsIn(wanted.volumes));
  const reorder = prepareReorder(() => listIn(spec, 'initContainers'), listIn(wanted, 'initContainers'), rules);
  if (rules.addContainers) addContainers(spec, wanted, rules.addContainers);
  // The most specific entry has the last word among overrides, and the first among defaults.
  entries.sort((left, right) => Number(right.entry.name === '*') - Number(left.entry.name === '*'));
  if (!rules.override) entries.reverse();

  for (const home of CONTAINER_LISTS) {
    const reaching = entries.filter(({ list }) => list === 'containers' || list === home);
    for (const container of reaching.length > 0 ? recordsIn(spec[home]) : []) {
      for (const { entry, at } of reaching) {
        if (entry.name === '*' ? !rules.edits.isChosen(container, home) : entry.name !== container.name) continue;
        const fields = withoutKey(entry.name === '*' ? rules.wildcardFor(container, at) : entry, 'name');
        const isPlainInit = home === 'initContainers' && (fields.restartPolicy ?? container.restartPolicy) !== 'Always';
        if (fields.resizePolicy && (isPlainInit || spec.restartPolicy === 'Never')) dropResizeRestarts(fields);
        if (directiveOf(fields)) {
          const whole = { name: container.name, ...fields };
          followDirective(spec[home] as unknown[], container, whole, structType('Container'), rules);
          break;
        }
        if (isPlainInit) for (const field of LONG_RUNNING_ONLY) delete fields[field];
        yieldToEnvFrom(container, fields, rules);
        mergeMap(container, fields, typeAt(recognizeAt(type, home, [fields], [container]), 0), at, rules);
        rules.edits.record(container, fields);
      }
    }
  }
  reorder();
}

function mergeEntries(
  list: unknown[],
  wanted: readonly unknown[],
  keyOf: KeyOf,
  type: Type,
  path: Path,
  rules: MergeRules,
): void {
  // A key may come twice, as a variable's name may; an override has to reach the one that counts.
  const positions = new Map<unknown, number[]>();
  for (const entry of wanted) positions.set(keyOf(entry), []);
  list.forEach((entry, position) => positions.get(keyOf(entry))?.push(position));

  wanted.forEach((entry, index) => {
    rules.budget.spend(FIELD_COST);
    let found = positions.get(keyOf(entry)) ?? [];
    if (found.length === 0)
      positions.set(keyOf(entry), (found = [list.push(isRecord(entry) ? {} : copyJson(entry)) - 1]));
    else if (!rules.override && type.isComplete) return;
    for (const position of found) {
      const present = list[position];
      if (!isRecord(present) || !isRecord(entry)) continue;
      if (canMerge(present, entry, type, rules)) mergeMap(present, entry, type, [...path, index], rules);
      else if (rules.override) mergeMap((list[position] = {}), entry, type, [...path, index], rules);
    }
  });
}

/** Puts the fragment's entries first, and returns them. Those that the list had move too, since a new one may refer to them. */
function moveToFront(list: unknown[], wanted: readonly unknown[], keyOf: KeyOf, { budget }: MergeRules): unknown[] {
  budget.spend(list.length * FIELD_COST);
  const groups = new Map<unknown, unknown[]>(wanted.map((entry) => [keyOf(entry), []]));
  const others: unknown[] = [];
  for (const entry of list) (groups.get(keyOf(entry)) ?? others).push(entry);
  const moved = [...groups.values()].flat();
  Object.assign(list, [...moved, ...others]);
  return moved;
}

/**
 * For `reorder`. Call the result after the merge: if that has changed an entry which the fragment names, it moves the
 * named entries to the front and returns them. Without a change nothing moves, or two steps would take turns forever.
 */
function prepareReorder(listOf: () => unknown[], wanted: readonly unknown[], rules: MergeRules): () => unknown[] {
  if (!rules.reorders || wanted.length === 0) return () => [];
  const names = new Set(wanted.map(nameOf));
  const namedEntries = (): string => JSON.stringify(listOf().filter((entry) => names.has(nameOf(entry))));
  const before = namedEntries();
  return () => (namedEntries() === before ? [] : moveToFront(listOf(), wanted, nameOf, rules));
}

/** Whether defaults have nothing to add to a list, as in every round but the first. Finding out makes no drafts. */
function hasEveryEntry(target: JsonRecord, key: string, wanted: unknown, type: Type, rules: MergeRules): boolean {
  if (rules.override || rules.listKeys || !Array.isArray(wanted) || !type.item?.isComplete) return false;
  const present = peek(target, key);
  if (!Array.isArray(present) || present.length === 0) return false;
  const keyOf = keyFunctionFor(type, wanted);
  if (!keyOf) return false;
  rules.budget.spend(FIELD_COST * wanted.length);
  const keys = new Set(present.map(keyOf));
  return wanted.every((entry) => keys.has(keyOf(entry)));
}

/** `$(NAME)` sees only the entries above it. Those past `ownEntries` are new. */
function orderVariables(env: V1EnvVar[], ownEntries: number, { override, budget }: MergeRules): void {
  const own = env.slice(0, ownEntries);
  if (env.length > ownEntries) Object.assign(env, withVariables(own, env.slice(ownEntries), budget));
  for (const entry of override ? own : []) {
    if (entry.value !== original(entry).value) moveBelowReferences(env, entry, budget);
  }
}

/** Merges into a value that the object has. Gives false where only one of the two can be had. */
function mergeInto(present: unknown, wanted: unknown, type: Type, path: Path, rules: MergeRules): boolean {
  if (isRecord(present) && isRecord(wanted) && canMerge(present, wanted, type, rules)) {
    mergeMap(present, wanted, type, path, rules);
    return true;
  }
  if (!Array.isArray(present) || !Array.isArray(wanted)) return false;
  const mergeKeys = namedKeys(path, rules);
  if (wanted.length === 0) return !emptiesList(wanted, present, path.at(-1), mergeKeys ? { ...type, mergeKeys } : type);
  const keyOf = mergeKeys ? keyFunction(mergeKeys, type) : keyFunctionFor(type, wanted);
  if (!keyOf) return false;
  const entryType = typeAt(type, 0);
  if (rules.onlyAbsentLists && !present.every((entry) => isAutomatic(entry, entryType))) return true;
  const entries = wanted.some(directiveOf) ? followDirectives(present, wanted, keyOf, entryType, rules) : wanted;
  const ownEntries = present.length;
  const reorder = prepareReorder(() => present, entryType.name === 'EnvVar' ? entries : [], rules);
  mergeEntries(present, entries, keyOf, entryType, path, rules);
  const goesFirst = rules.addEntries === 'first' && ownEntries > 0 && present.length > ownEntries;
  const moved = goesFirst ? moveToFront(present, entries, keyOf, rules) : reorder();
  if (entryType.name === 'EnvVar' && rules.adjusts && ownEntries > 0 && present.every(isRecord)) {
    const env = present as unknown as V1EnvVar[];
    if (moved.length > 0) for (const entry of moved) moveBelowReferences(env, entry as V1EnvVar, rules.budget);
    else orderVariables(env, ownEntries, rules);
  }
  return true;
}

/** The value for a field that the object lacks, or undefined if the fragment has nothing to put there. */
function build(wanted: unknown, type: Type, path: Path, rules: MergeRules): unknown {
  if (typeof wanted !== 'object' || wanted === null) return wanted;
  if (directiveOf(wanted)) return copyJson(withoutDirective(wanted));
  const built = Array.isArray(wanted) ? [] : {};
  if (!mergeInto(built, wanted, type, path, rules)) return copyJson(wanted);
  // A map that only led to containers. In a pod, what is left of one may still count: `downwardAPI: {}` is a source.
  return !rules.isPod && Object.keys(built).length === 0 && Object.keys(wanted).length > 0 ? undefined : built;
}

function mergeMap(target: JsonRecord, wanted: JsonRecord, type: Type, path: Path, rules: MergeRules): void {
  let addressesContainers = false;
  for (const key in wanted) {
    const value = wanted[key];
    rules.budget.spend(FIELD_COST);
    if (CONTAINER_LISTS.includes(key) && recordsIn(value).length > 0 && !isListDirective((value as unknown[])[0])) {
      addressesContainers = true;
      continue;
    }
    if (hasEveryEntry(target, key, value, typeAt(type, key), rules)) continue;
    const present = own(target, key);
    // Only what holds other values has a use for its path.
    const at = typeof value === 'object' ? [...path, key] : path;
    const fieldType = recognizeAt(type, key, value, present);
    if (present != null && !(Array.isArray(present) && present.length === 0)) {
      const directive = directiveOf(value);
      // A second apply brings the client's alternative back, beside the one that has replaced it.
      if (type.oneOf && rules.override && !onlyDeletes(value))
        for (const rival of rivalsOf(type, target, key)) delete target[rival];
      if (present === value || (!directive && mergeInto(present, value, fieldType, at, rules))) continue;
      if (!rules.override) continue;
      const whole = directive ? withoutDirective(value) : value;
      if (directive === 'delete') delete target[key];
      else if (jsonEqual(storedForm(present, fieldType), storedForm(whole, fieldType))) continue;
    }
    if (onlyDeletes(value)) continue;
    const rivals = rivalsOf(type, target, key);
    if (rivals.length > 0 && !rules.override) continue;
    for (const rival of rivals) delete target[rival];
    const built = build(value, fieldType, at, rules);
    if (built === undefined || (present == null && rules.isPod && isDropped(built, fieldType))) continue;
    setOwn<unknown>(target, key, built);
  }
  if (addressesContainers) mergeContainers(target, wanted, type, path, rules);
}

/** Merges the `name: "*"` entries of `containers` into ephemeral containers, less what those may not have. */
export function mergeIntoEphemeral(containers: readonly object[], fragment: JsonRecord, rules: MergeRules): void {
  const path = ['spec', 'containers'];
  for (const [index, entry] of recordsIn(valueAt(fragment, path)).entries()) {
    for (const container of entry.name === '*' ? recordsIn(containers) : []) {
      const fields = withoutKey(rules.wildcardFor(container, [...path, index]), 'name');
      for (const field of NOT_FOR_EPHEMERAL) delete fields[field];
      yieldToEnvFrom(container, fields, rules);
      mergeMap(container, fields, structType('Container'), [...path, index], rules);
      rules.edits.record(container, fields);
    }
  }
}

export function merge(object: KubeObject, fragment: JsonRecord, rules: MergeRules): void {
  mergeMap(object, fragment, rootTypeOf(object), [], rules);
}
