// Merges a fragment into an object, in place. Merging the same fragment again changes nothing.
import type { V1EnvVar } from '@kubernetes/client-node';
import { original, peek } from '../../src/engine/draft.ts';
import {
  copyJson,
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
import { isDropped, storedForm } from '../../src/kube/model/stored-form.ts';
import { rivalsOf, rootTypeOf, structType, typeAt, type Type } from '../../src/kube/model/types.ts';
import type { KubeObject } from '../../src/kube/objects.ts';
import { isTokenVolumeName } from '../../src/kube/token-volume.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';
import { LONG_RUNNING_ONLY } from '../shared/containers.ts';
import { moveBelowReferences, withVariables } from '../shared/env.ts';
import { addContainers, CONTAINER_LISTS, type Position } from './add-containers.ts';
import type { ContainerEdits } from './container-edits.ts';
import {
  directiveOf,
  followDirective,
  followDirectives,
  isListDirective,
  onlyDeletes,
  withoutDirective,
} from './directives.ts';
import { emptiesList, FIELD_COST, keyFunctionFor, type KeyOf } from './list-keys.ts';

export interface MergeRules {
  /** Whether the fragment's value wins where the object has one too. */
  readonly override: boolean;
  /** Leave a list alone if the object has entries of its own in it. */
  readonly onlyAbsentLists: boolean;
  readonly isPod: boolean;
  readonly addContainers: Position | undefined;
  readonly edits: ContainerEdits;
  readonly budget: WorkBudget;
  /** The fragment's `name: "*"` entry at this path, as it reads for one container. */
  wildcardFor(container: JsonRecord, path: Path): JsonRecord;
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

function canMerge(present: JsonRecord, wanted: JsonRecord, { isAtomic, discriminator: key }: Type): boolean {
  if (isAtomic) return false;
  return key === undefined || wanted[key] == null || present[key] == null || present[key] === wanted[key];
}

/** Whether the API server gives every pod this entry before any webhook sees it. */
function isAutomatic(entry: unknown, { name }: Type): boolean {
  if (!isRecord(entry)) return false;
  if (name === 'Toleration') return /^node\.kubernetes\.io\//.test(String(entry.key));
  return (name === 'Volume' || name === 'VolumeMount') && isTokenVolumeName(entry.name);
}

/** Unless the step asks, containers are only addressed: a fragment for `app` must not put one into every other pod. */
function mergeContainers(spec: JsonRecord, wanted: JsonRecord, type: Type, path: Path, rules: MergeRules): void {
  const entries = CONTAINER_LISTS.flatMap((list) =>
    recordsIn(wanted[list]).map((entry, index) => ({ list, entry, at: [...path, list, index] })),
  );
  rules.edits.mounts.recordVolumes(recordsIn(wanted.volumes));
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
        if (directiveOf(fields)) {
          const whole = { name: container.name, ...fields };
          followDirective(spec[home] as unknown[], container, whole, structType('Container'), rules);
          break;
        }
        if (home === 'initContainers' && (fields.restartPolicy ?? container.restartPolicy) !== 'Always') {
          for (const field of LONG_RUNNING_ONLY) delete fields[field];
        }
        mergeMap(container, fields, typeAt(recognizeAt(type, home, [fields], [container]), 0), at, rules);
        rules.edits.record(container, fields);
      }
    }
  }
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
      if (canMerge(present, entry, type)) mergeMap(present, entry, type, [...path, index], rules);
      else if (rules.override) mergeMap((list[position] = {}), entry, type, [...path, index], rules);
    }
  });
}

/** Whether defaults have nothing to add to a list, as in every round but the first. Finding out makes no drafts. */
function hasEveryEntry(target: JsonRecord, key: string, wanted: unknown, type: Type, rules: MergeRules): boolean {
  if (rules.override || !Array.isArray(wanted) || !type.item?.isComplete) return false;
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
  if (isRecord(present) && isRecord(wanted) && canMerge(present, wanted, type)) {
    mergeMap(present, wanted, type, path, rules);
    return true;
  }
  if (!Array.isArray(present) || !Array.isArray(wanted)) return false;
  if (wanted.length === 0) return !emptiesList(wanted, present, path.at(-1), type);
  const keyOf = keyFunctionFor(type, wanted);
  if (!keyOf) return false;
  const entryType = typeAt(type, 0);
  if (rules.onlyAbsentLists && !present.every((entry) => isAutomatic(entry, entryType))) return true;
  const entries = wanted.some(directiveOf) ? followDirectives(present, wanted, keyOf, entryType, rules) : wanted;
  const ownEntries = present.length;
  mergeEntries(present, entries, keyOf, entryType, path, rules);
  if (entryType.name === 'EnvVar' && ownEntries > 0 && present.every(isRecord)) {
    orderVariables(present as unknown as V1EnvVar[], ownEntries, rules);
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
      mergeMap(container, fields, structType('Container'), [...path, index], rules);
      rules.edits.record(container, fields);
    }
  }
}

export function merge(object: KubeObject, fragment: JsonRecord, rules: MergeRules): void {
  mergeMap(object, fragment, rootTypeOf(object), [], rules);
}
