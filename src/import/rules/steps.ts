// A rule's edits, for each kind and operation that it matches, as `patch` steps.
import type * as z from 'zod';
import { podTemplatePathOf } from '../../../mutators/patch/options.ts';
import { CHANGEABLE_IN_SPEC } from '../../../mutators/shared/running-pod.ts';
import { formatPointer, isWithin, jsonEqual, valueAt, type JsonRecord } from '../../kube/json.ts';
import { requirementsOf, type Requirement } from '../../kube/label-selector.ts';
import { UNKNOWN_TYPE } from '../../kube/model/types.ts';
import type { matchEntry } from '../../steps/schema.ts';
import type { ImportedStep } from '../inventory.ts';
import { withoutEmpty } from '../source.ts';
import { fieldAt, rootVariable } from './access.ts';
import { idOf, reorders, type Edit } from './edit.ts';
import { fragmentOf, type ExtraOptions } from './fragment.ts';
import { and, equal, isPresent, not, relation } from './logic.ts';
import { checkRounds, divideIntoSteps, isWrittenBy, placeConditions, readsOfEdit, type PlacedEdit } from './order.ts';
import type { Read } from './paths.ts';
import type { Target } from './target.ts';
import { asOption, BOOLEAN, cel, constant, PRECEDENCE, readsOf, TRUE, Untranslatable, type Term } from './term.ts';

/** A rule's edits are compared in pairs, which is quadratic. */
const MAX_EDITS = 500;

export type Operation = 'CREATE' | 'UPDATE';

export const OPERATIONS: readonly Operation[] = ['CREATE', 'UPDATE'];

export type MatchEntry = Readonly<Omit<z.infer<typeof matchEntry>, 'when'> & { when?: Term }>;

/** What a rule does to one kind in one operation. */
export interface Variant {
  readonly target: Target;
  readonly operation: Operation;
  readonly match: readonly MatchEntry[];
  readonly except: readonly MatchEntry[];
  readonly edits: readonly Edit[];
}

/** The variants that are for the same kind and operation as this one. */
export function forSameRequests<T extends Variant>({ target, operation }: Variant, variants: readonly T[]): T[] {
  return variants.filter((one) => one.target.apiResource === target.apiResource && one.operation === operation);
}

export type StepFields = Pick<ImportedStep, 'match' | 'except' | 'options'>;

function readsOfEntry({ objectSelector = {}, annotations = {}, when }: MatchEntry): Read[] {
  const at = (map: string, key: string): Read => ({ place: ['object', 'metadata', map, key], phase: 0 });
  return [
    ...requirementsOf(objectSelector).map(({ key }) => at('labels', key)),
    ...Object.keys(annotations).map((key) => at('annotations', key)),
    ...(when ? readsOf(when) : []),
  ];
}

export function readsOfVariant({ match, except, edits }: Variant): Read[] {
  return [...[...match, ...except].flatMap(readsOfEntry), ...edits.flatMap(readsOfEdit)];
}

/** A pointer is easier to read than a directive, where the path is all keys. */
function pointerOf({ action, path }: Edit): string | undefined {
  if (action !== 'delete' || !path.every((key) => typeof key === 'string' && /^(?!\d+$)[^*]+$/.test(key))) return;
  return formatPointer(path as string[]);
}

function isInList(list: string): (edit: Edit) => boolean {
  return ({ path }) => path.includes(list);
}

/** For each edit of the list, what it does to every entry. Undefined if one is only for some entries. */
function editsOfEach(edits: readonly Edit[], list: string): string[] | undefined {
  const texts = edits.filter(isInList(list)).map(({ path, action, value }) => {
    const [before, [segment, ...rest]] = [path.slice(0, path.indexOf(list)), path.slice(path.indexOf(list) + 1)];
    const isEach = typeof segment === 'object' && 'each' in segment && segment.each.filter === TRUE && rest.length > 0;
    return isEach && segment.each.variable.text === 'container'
      ? JSON.stringify([[...before, ...rest].map(idOf), action, value?.text])
      : '';
  });
  return texts.length > 0 && !texts.includes('') ? texts.sort() : undefined;
}

/** Whether containers and init containers get the same, which is what `name: '*'` says by default. */
function isForAllContainers(edits: readonly Edit[]): boolean {
  const texts = editsOfEach(edits, 'containers');
  return !!texts && jsonEqual(texts, editsOfEach(edits, 'initContainers'));
}

function optionsOf(target: Target, given: readonly Edit[], allowsWildcard: boolean): JsonRecord {
  const isForAll = isForAllContainers(given);
  const edits = isForAll ? given.filter((edit) => !isInList('initContainers')(edit)) : given;
  const object = rootVariable('object', target.type, 0);
  const extra: ExtraOptions = {};
  const isLooped = (list: string): boolean =>
    edits.some(({ path }) => path.includes(list) && valueAt(path[path.indexOf(list) + 1], ['each']));
  const lists = new Set(['containers', 'initContainers'].filter(isLooped));
  const walk = {
    extra,
    path: [],
    allowsWildcard: isForAll || lists.size === 0 || (lists.size === 1 && allowsWildcard),
  };
  const fragment = (own: readonly Edit[]): unknown => {
    if (own.length === 0) return undefined;
    const written = asOption(fragmentOf(object, own, walk)) as JsonRecord;
    const debugging = extra.containerTypes?.includes('ephemeral') && (written.spec as JsonRecord).ephemeralContainers;
    return debugging ? { spec: { containers: debugging } } : written;
  };
  const others = edits.filter((edit) => !pointerOf(edit));
  const overrides = fragment(others.filter(({ action }) => action !== 'default'));
  const defaults = fragment(others.filter(({ action }) => action === 'default'));
  if (isForAll) delete extra.containerTypes;
  const podTemplate = edits.some((edit) => isInTemplate(target, edit)) || undefined;
  const remove = edits.flatMap((edit) => pointerOf(edit) ?? []);
  // Debug containers get what the fragment has for `containers`.
  const listKeys = Object.fromEntries(
    Object.entries(extra.listKeys ?? {}).map(([pointer, keys]) => [
      pointer.replace(/^\/spec\/ephemeralContainers\//, '/spec/containers/'),
      keys,
    ]),
  );
  const adjust =
    extra.addContainers || mayBeAdjusted(edits, JSON.stringify([overrides, defaults, remove])) ? false : undefined;
  const reorder = edits.some(reorders) || undefined;
  return withoutEmpty({ podTemplate, adjust, ...extra, reorder, listKeys, remove, overrides, defaults });
}

/** The fields that `patch` adjusts, as a key in JSON or CEL, or as the end of a pointer. */
const ADJUSTED_FIELDS =
  /["'/](env|volumeMounts|labelSelector|ephemeral-storage|serviceAccountName|automountServiceAccountToken|runtimeClassName)["']/;

/** Whether `patch` might improve on the edits, and so give another object than the old engine does. */
function mayBeAdjusted(edits: readonly Edit[], written: string): boolean {
  // `patch` would replace each entry that has the key, and not just the first.
  if (edits.some(({ path, action }) => action === 'set' && valueAt(path.at(-1), ['hasOwnKey']))) return true;
  return ADJUSTED_FIELDS.test(written);
}

/** Whether the edit may be one that Kubernetes takes for a pod that exists. */
function reachesRunningPod({ path: [top, field, , inner], action }: Edit): boolean {
  if (top !== 'spec') return false;
  if (field !== 'containers' && field !== 'initContainers') return CHANGEABLE_IN_SPEC.some((one) => one === field);
  return action === 'set' && (inner ?? 'image') === 'image';
}

function isInTemplate({ apiResource }: Target, { path }: Edit): boolean {
  const template = podTemplatePathOf(apiResource);
  return !!template && isWithin(path as string[], template);
}

/** The operation that the step needs for these edits, or none if Kubernetes would not take them. */
function operationFor({ target, operation }: Variant, edits: readonly Edit[]): Operation | undefined {
  const isPod = target.apiResource === 'pods';
  // `containerTypes` alone brings a step the requests that add a debug container.
  if (edits[0]!.path.includes('ephemeralContainers')) return isPod && operation === 'UPDATE' ? 'CREATE' : undefined;
  if (operation === 'CREATE' || !isPod) return operation;
  return edits.some((edit) => edit.path[0] === 'metadata' || reachesRunningPod(edit)) ? operation : undefined;
}

function writtenEntries(entries: readonly MatchEntry[], condition: Term, seesUpdates = false): unknown {
  const written = entries
    .map((entry) => ({ ...entry, when: and(entry.when, condition) }))
    .map((entry) => (seesUpdates ? forNewObject(entry) : entry))
    .map(({ when, ...clauses }) => withoutEmpty({ ...clauses, when: when === TRUE ? undefined : when?.text }));
  if (written.some((entry) => Object.keys(entry).length === 0)) return undefined;
  return written.length === 1 ? written[0] : written;
}

/** On UPDATE a `when` holds if it does for the old object, unless it reads `oldObject`. */
const OF_THE_NEW_OBJECT = cel(BOOLEAN, PRECEDENCE.or)`oldObject == null || request.operation == 'UPDATE'`;

const OBJECT = rootVariable('object', UNKNOWN_TYPE, 0);

export function meetsRequirement({ key, operator, values }: Requirement): Term {
  const value = fieldAt(OBJECT, ['metadata', 'labels', key]);
  const holds = values?.length ? and(value.guard, relation(value, 'in', constant(values))) : isPresent(value);
  return operator === 'In' || operator === 'Exists' ? holds : not(holds);
}

/** The conditions that a match entry's `annotations` stand for. */
export function hasAnnotations(object: Term, annotations: Readonly<Record<string, string>>): Term[] {
  return Object.entries(annotations).map(([key, wanted]) => {
    const value = fieldAt(object, ['metadata', 'annotations', key]);
    return and(value.guard, wanted === '*' ? TRUE : equal(value, constant(wanted)));
  });
}

/** On UPDATE a step holds an entry against the stored object too, and the other engines only against the new one. */
export function forNewObject({ objectSelector = {}, annotations = {}, ...entry }: MatchEntry): MatchEntry {
  const areAnnotated = hasAnnotations(OBJECT, annotations);
  const when = and(...requirementsOf(objectSelector).map(meetsRequirement), ...areAnnotated, entry.when);
  const isAmbiguous = /\bobject\b/.test(when.text) && !/\boldObject\b/.test(when.text);
  return { ...entry, when: isAmbiguous ? and(OF_THE_NEW_OBJECT, when) : when };
}

interface SharedStep {
  readonly position: number;
  readonly variant: Variant;
  readonly condition: Term;
  readonly options: JsonRecord;
  readonly edits: readonly Edit[];
  /** By API resource. */
  readonly operations: Map<string, Set<Operation>>;
}

function stepFieldsOf({ variant, condition, options, edits, operations }: SharedStep): StepFields[] {
  const resourcesByOperations = new Map<string, string[]>();
  for (const [resource, own] of operations) {
    const key = OPERATIONS.filter((operation) => own.has(operation)).join();
    resourcesByOperations.set(key, [...(resourcesByOperations.get(key) ?? []), resource]);
  }
  return [...resourcesByOperations].map(([key, apiResources]) => {
    const seesUpdates = key.includes('UPDATE');
    return {
      match: writtenEntries(variant.match, condition, seesUpdates),
      except: writtenEntries(variant.except, TRUE, seesUpdates),
      options: withoutEmpty({
        apiResources: apiResources.join() === 'pods' ? undefined : apiResources,
        operations: key === 'CREATE' ? undefined : key.split(','),
        runningPods: (seesUpdates && apiResources.includes('pods') && edits.some(reachesRunningPod)) || undefined,
        ...options,
      }),
    };
  });
}

function stepsOfVariant({ target, edits, match, except }: Variant): PlacedEdit[][] {
  if (edits.length > MAX_EDITS) throw new Untranslatable(`it sets over ${MAX_EDITS} fields`);
  const object = rootVariable('object', target.type, 0);
  const matched = [...match, ...except].flatMap(readsOfEntry);
  const steps = divideIntoSteps(
    target.type,
    edits.flatMap((edit) => placeConditions(edit, object)),
    matched,
  );
  checkRounds(target.type, steps, matched);
  return steps.flatMap((step) => byContainerList(step, matched));
}

/** One step has one `containerTypes`. Two can be written without expressions, unless one changes what both depend on. */
function byContainerList(step: PlacedEdit[], matched: readonly Read[]): PlacedEdit[][] {
  const areWritten = [...matched, ...step.flatMap(({ condition }) => readsOf(condition))].some((read) =>
    step.some((edit) => isWrittenBy(read, edit)),
  );
  const hasBoth = ['containers', 'initContainers'].every((list) => editsOfEach(step, list));
  const isComputed = step.some(({ value }) => value && !value.constant);
  if (!hasBoth || isComputed || areWritten || isForAllContainers(step)) return [step];
  return [step.filter((edit) => !isInList('initContainers')(edit)), step.filter(isInList('initContainers'))];
}

export function addsContainer({ edits }: Variant): boolean {
  return edits.some(
    ({ path: [, list, segment] }) => list === 'containers' && typeof segment === 'object' && 'position' in segment,
  );
}

/**
 * Variants that say the same share their steps.
 *
 * @param allowsWildcard false beside a step that adds a container, which `containerTypes: [app]` would pass by
 */
export function stepsOf(variants: readonly Variant[], allowsWildcard: boolean): StepFields[] {
  const gathered = new Map<string, SharedStep>();
  for (const variant of variants) {
    const { target, match, except } = variant;
    for (const [position, edits] of stepsOfVariant(variant).entries()) {
      const operation = operationFor(variant, edits);
      if (!operation) continue;
      const [{ condition }, options] = [edits[0]!, optionsOf(target, edits, allowsWildcard)];
      const key = JSON.stringify([position, writtenEntries(match, condition), writtenEntries(except, TRUE), options]);
      if (!gathered.has(key))
        gathered.set(key, { position, variant, condition, options, edits, operations: new Map() });
      const { operations } = gathered.get(key)!;
      operations.set(target.apiResource, new Set(operations.get(target.apiResource)).add(operation));
    }
  }
  return [...gathered.values()].sort((left, right) => left.position - right.position).flatMap(stepFieldsOf);
}
