// A rule's edits, for each kind and operation that it matches, as `patch` steps.
import type * as z from 'zod';
import { podTemplatePathOf } from '../../../mutators/patch/options.ts';
import { formatPointer, isWithin, type JsonRecord } from '../../kube/json.ts';
import { requirementsOf } from '../../kube/label-selector.ts';
import type { matchEntry } from '../../steps/schema.ts';
import type { ImportedStep } from '../inventory.ts';
import { withoutEmpty } from '../source.ts';
import { rootVariable } from './access.ts';
import type { Edit } from './edit.ts';
import { fragmentOf, type Needs } from './fragment.ts';
import { and } from './logic.ts';
import { checkRounds, divideIntoSteps, placeConditions, readsOfEdit, type PlacedEdit } from './order.ts';
import type { Read } from './paths.ts';
import type { Target } from './target.ts';
import { asOption, BOOLEAN, cel, PRECEDENCE, readsOf, TRUE, Untranslatable, type Term } from './term.ts';

/** Each edit is held against each other one. */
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

function optionsOf(target: Target, edits: readonly Edit[], allowsWildcard: boolean): JsonRecord {
  const object = rootVariable('object', target.type, 0);
  const needs: Needs = {};
  const lists = new Set(edits.flatMap(({ path }) => path.filter((key) => /^(initC|c)ontainers$/.test(key as string))));
  const walk = { needs, allowsWildcard: lists.size === 0 || (lists.size === 1 && allowsWildcard) };
  const fragment = (own: readonly Edit[]): unknown => {
    if (own.length === 0) return undefined;
    const written = asOption(fragmentOf(object, own, walk)) as JsonRecord;
    const debugging = needs.containerTypes?.includes('ephemeral') && (written.spec as JsonRecord).ephemeralContainers;
    return debugging ? { spec: { containers: debugging } } : written;
  };
  const others = edits.filter((edit) => !pointerOf(edit));
  const overrides = fragment(others.filter(({ action }) => action !== 'default'));
  const defaults = fragment(others.filter(({ action }) => action === 'default'));
  const podTemplate = edits.some((edit) => isInTemplate(target, edit)) || undefined;
  const remove = edits.flatMap((edit) => pointerOf(edit) ?? []);
  return withoutEmpty({ podTemplate, ...needs, remove, overrides, defaults });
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
  if (operation === 'CREATE') return operation;
  if (isPod) return edits.some(({ path }) => path[0] === 'metadata') ? operation : undefined;
  return target.apiResource === 'jobs.batch' && edits.some((edit) => isInTemplate(target, edit))
    ? undefined
    : operation;
}

function writtenEntries(entries: readonly MatchEntry[], condition: Term): unknown {
  const written = entries.map(({ when, ...clauses }) => {
    const both = and(when, condition);
    return withoutEmpty({ ...clauses, when: both === TRUE ? undefined : both.text });
  });
  if (written.some((entry) => Object.keys(entry).length === 0)) return undefined;
  return written.length === 1 ? written[0] : written;
}

/** On UPDATE a `when` holds if it does for the old object, unless it reads `oldObject`. */
const OF_THE_NEW_OBJECT = cel(BOOLEAN, PRECEDENCE.or)`oldObject == null || request.operation == 'UPDATE'`;

interface Gathered {
  readonly position: number;
  readonly variant: Variant;
  readonly condition: Term;
  readonly options: JsonRecord;
  /** By API resource. */
  readonly operations: Map<string, Set<Operation>>;
}

function finished({ variant, condition, options, operations }: Gathered): StepFields[] {
  const resourcesByOperations = new Map<string, string[]>();
  for (const [resource, own] of operations) {
    const key = OPERATIONS.filter((operation) => own.has(operation)).join();
    resourcesByOperations.set(key, [...(resourcesByOperations.get(key) ?? []), resource]);
  }
  return [...resourcesByOperations].map(([key, apiResources]) => {
    const isAmbiguous = key.includes('UPDATE') && /\bobject\b/.test(condition.text);
    return {
      match: writtenEntries(variant.match, isAmbiguous ? and(OF_THE_NEW_OBJECT, condition) : condition),
      except: writtenEntries(variant.except, TRUE),
      options: withoutEmpty({
        apiResources: apiResources.join() === 'pods' ? undefined : apiResources,
        operations: key === 'CREATE' ? undefined : key.split(','),
        ...options,
      }),
    };
  });
}

function stepsOfVariant({ target, edits, match, except }: Variant): PlacedEdit[][] {
  if (edits.length > MAX_EDITS) throw new Untranslatable(`it sets over ${MAX_EDITS} fields`);
  const object = rootVariable('object', target.type, 0);
  const steps = divideIntoSteps(
    target.type,
    edits.flatMap((edit) => placeConditions(edit, object)),
  );
  checkRounds(target.type, steps, [...match, ...except].flatMap(readsOfEntry));
  return steps;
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
  const gathered = new Map<string, Gathered>();
  for (const variant of variants) {
    const { target, match, except } = variant;
    for (const [position, edits] of stepsOfVariant(variant).entries()) {
      const operation = operationFor(variant, edits);
      if (!operation) continue;
      const [{ condition }, options] = [edits[0]!, optionsOf(target, edits, allowsWildcard)];
      const key = JSON.stringify([position, writtenEntries(match, condition), writtenEntries(except, TRUE), options]);
      if (!gathered.has(key)) gathered.set(key, { position, variant, condition, options, operations: new Map() });
      const { operations } = gathered.get(key)!;
      operations.set(target.apiResource, new Set(operations.get(target.apiResource)).add(operation));
    }
  }
  return [...gathered.values()].sort((left, right) => left.position - right.position).flatMap(finished);
}
