// The second apply. A client that sends its manifest again undoes what the steps did on creation, and the API server
// refuses that where a field is immutable. So the update is run through the steps as a creation, and where they would
// give what is stored, it stays. docs/config.md has the rules.
import { annotationsFit, LAST_APPLIED } from '../kube/annotations.ts';
import { isRecord, jsonEqual, own, valueAt, withoutKey } from '../kube/json.ts';
import { formatApiResource } from '../kube/kinds.ts';
import { fieldSetsOf, hasManagedFields, isManaged } from '../kube/managed-fields.ts';
import { withMergedLabelKeys, withoutMergedLabelKeys } from '../kube/match-label-keys.ts';
import { IMMUTABLE } from '../kube/model/overlay/immutable.ts';
import { isSameOnceStored, withDefaults } from '../kube/model/stored-form.ts';
import { rootTypeOf } from '../kube/model/types.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { withStoredValues, type FieldChange } from '../kube/stored-values.ts';
import { listSome, quote } from '../kube/text.ts';
import type { WorkBudget } from '../kube/work-budget.ts';
import type { Attributes, Scope } from './attributes.ts';
import { COPYING_COST } from './budgets.ts';
import type { Plan } from './config.ts';
import type { Notice } from './notices.ts';
import { APPLIED_ANNOTATION, RECORD_ANNOTATIONS, recordedNames } from './record.ts';
import { asTrial } from './stage.ts';
import { originOfName, type Step } from './step.ts';

function annotationOf({ metadata }: KubeObject, key: string): string | undefined {
  return own(metadata?.annotations, key);
}

/** The steps that the stored object names, so that a newer step does not hide what they did. All, if one was renamed. */
function stepsBehind(stored: KubeObject, steps: readonly Step[]): Step[] {
  const names = new Set(recordedNames(stored).filter((name) => originOfName(name) === 'platform'));
  const editing = steps.filter(({ mutator }) => !mutator.isGuard);
  const named = editing.filter(({ name }) => names.has(name));
  return names.size > 0 && named.length === names.size ? named : editing;
}

/** The object with the record of `source` in place of its own. */
function withRecordOf(source: KubeObject, object: KubeObject): KubeObject {
  const entriesOf = ({ metadata }: KubeObject, ofRecord: boolean): [string, string][] =>
    Object.entries(metadata?.annotations ?? {}).filter(([key]) => RECORD_ANNOTATIONS.includes(key) === ofRecord);
  const entries = [...entriesOf(object, false), ...entriesOf(source, true)];
  const metadata = withoutKey(object.metadata ?? {}, 'annotations');
  return {
    ...object,
    metadata: entries.length > 0 ? { ...metadata, annotations: Object.fromEntries(entries) } : metadata,
  };
}

/** An update, and how it came about. One that is no apply or replace, such as `kubectl patch`, means what it says. */
interface Update {
  readonly apiResource: string;
  readonly updated: KubeObject;
  readonly stored: KubeObject;
  readonly budget: WorkBudget;
  /** The stored object has `patchbay.k8s/applied`. */
  readonly isRecorded: boolean;
  /** Whether the change comes from a manifest. */
  readonly isFromManifest: (change: FieldChange) => boolean;
  /** A client-side apply of the very manifest that was applied last. */
  readonly repeatsManifest: boolean;
  /** Whether the manifest has another value than the last one had. Undefined where the request does not show that. */
  readonly isEdited: (change: FieldChange) => boolean | undefined;
}

function changesBetween(updated: KubeObject, stored: KubeObject, budget: WorkBudget): FieldChange[] {
  const changes: FieldChange[] = [];
  const takesNone = (change: FieldChange): boolean => {
    changes.push(change);
    return false;
  };
  withStoredValues('', { updated, stored, reference: {} }, takesNone, budget);
  return changes;
}

/** The values that a client-side apply changes in its manifest, or undefined for any other update. */
function editsOfManifest(updated: KubeObject, stored: KubeObject, budget: WorkBudget): FieldChange[] | undefined {
  const [now, before] = [updated, stored].map((object) => annotationOf(object, LAST_APPLIED));
  if (now === undefined || before === undefined || now === before) return undefined;
  return changesBetween(JSON.parse(now) as KubeObject, JSON.parse(before) as KubeObject, budget);
}

/** Whether the update gives the field another value than the stored one, rather than adding or removing it. */
function setsOtherValue({ isImmutable, isOrder, updated, stored }: FieldChange): boolean {
  return !isImmutable && !isOrder && updated !== undefined && stored !== undefined;
}

/** `registration/reapply.ts` has the API server send the same updates. */
function updateOf({ request }: Attributes, updated: KubeObject, budget: WorkBudget): Update {
  const stored = request.oldObject ?? {};
  const isRecorded = annotationOf(stored, APPLIED_ANNOTATION) !== undefined;
  // A manifest lacks the record, so a replace drops it. A client-side apply notes each new manifest.
  const isReplace = annotationOf(updated, APPLIED_ANNOTATION) === undefined;
  const isNewManifest = annotationOf(updated, LAST_APPLIED) !== annotationOf(stored, LAST_APPLIED);
  const requester = valueAt(request, ['options', 'fieldManager']);
  const isRequester = (index: number): boolean =>
    !!requester && stored.metadata?.managedFields?.[index]?.manager === requester;
  const applied = fieldSetsOf(stored).filter((_, index) => isRequester(index));
  const repeatsManifest = isRecorded && !isNewManifest && isManaged(applied, ['metadata', 'annotations', LAST_APPLIED]);
  // A manifest's empty list has no manager, and yet clears the stored one.
  const isReapplied = ({ managers }: FieldChange): boolean =>
    managers.length > 0 ? managers.some(isRequester) : repeatsManifest;
  let edits: FieldChange[] | undefined;
  return {
    apiResource: formatApiResource(request.resource),
    updated,
    stored,
    budget,
    isRecorded,
    isFromManifest: (change) =>
      isRecorded && !stored.metadata?.deletionTimestamp && (isReplace || isNewManifest || isReapplied(change)),
    repeatsManifest,
    isEdited({ path, type, updated: value, managers }) {
      if (repeatsManifest) return false;
      edits ??= editsOfManifest(updated, stored, budget);
      budget.spend(edits?.length ?? 0);
      if (edits) return edits.some((edit) => edit.path === path && isSameOnceStored(edit.updated, value, type));
      // A replace brings the API server's defaults too, and a server-side apply only what the manifest has.
      return !isReplace && managers.length === 0 ? true : undefined;
    },
  };
}

/** The steps' own finalizers and owners are for a controller to remove, which may be the one that created the object. */
function isContent({ path }: FieldChange): boolean {
  return !path.startsWith('metadata') || /^metadata\.(labels|annotations)(\.|$)/.test(path);
}

function withoutMetadata(object: KubeObject): KubeObject {
  return { ...object, metadata: undefined, status: undefined };
}

/** `edited`: the manifest has a new value. `overridden`: the stored value stays, although the manifest may have a new one. */
type Choice = 'updated' | 'edited' | 'stored' | 'overridden';

/** Which value a changed field gets. Its reference is what the steps would give it on creation. */
function choose(change: FieldChange, update: Update, mayRestore: (change: FieldChange) => boolean): Choice {
  const { path, type, isImmutable, updated, stored, reference, managers } = change;
  // A step for creation has no say in a value that the author changes later.
  const isEdited = setsOtherValue(change) && update.isEdited(change);
  if (isEdited) return 'edited';
  if (!isContent(change) || !(isImmutable || mayRestore(change))) return 'updated';
  if (isImmutable && update.repeatsManifest) return 'stored';
  if (isSameOnceStored(reference, stored, type)) return isEdited === undefined ? 'overridden' : 'stored';
  // The config or the requester may have been another, so what admission added need not be what it would add now.
  if (updated !== undefined || managers.length > 0 || !hasManagedFields(update.stored)) return 'updated';
  const isFromStep = isImmutable
    ? update.isRecorded || reference !== undefined
    : path.startsWith('metadata') && reference !== undefined && !isRecord(stored);
  return isFromStep ? 'stored' : 'updated';
}

interface Merged {
  readonly object: KubeObject;
  /** The paths of the fields that got each of these two choices. */
  readonly paths: Readonly<Record<'edited' | 'overridden', ReadonlySet<string>>>;
}

function merge(update: Update, reference: KubeObject, mayRestore = update.isFromManifest): Merged {
  const { apiResource, updated, stored, budget } = update;
  const paths = { edited: new Set<string>(), overridden: new Set<string>() };
  const takesStored = (change: FieldChange): boolean => {
    const choice = choose(change, update, mayRestore);
    if (choice === 'edited' || choice === 'overridden') paths[choice].add(change.path);
    return choice === 'stored' || choice === 'overridden';
  };
  return { object: withStoredValues(apiResource, { updated, stored, reference }, takesStored, budget), paths };
}

/** Whether a merged object equals this version, apart from its metadata and the author's edits. */
function amountsTo({ object, paths }: Merged, version: KubeObject, { apiResource, stored, budget }: Update): boolean {
  const versions = { updated: object, stored: version, reference: version };
  const { edited } = paths;
  const unedited =
    edited.size > 0 ? withStoredValues(apiResource, versions, ({ path }) => edited.has(path), budget) : object;
  return isSameOnceStored(withoutMetadata(unedited), withoutMetadata(version), rootTypeOf(stored));
}

/** Gives the object that a plan results in. */
type RunPlan = (plan: Plan) => KubeObject | undefined;

interface Restored {
  readonly object: KubeObject;
  /** The paths whose stored value is kept, although the manifest may have a new one. */
  readonly overridden?: readonly string[];
}

function restore(plan: Plan, runPlan: RunPlan, updated: KubeObject): Restored {
  const { attributes, steps } = plan;
  // This work has budgets of its own, so that it never uses up those of the update's steps.
  const budgets = plan.budgets.forSeparateStage();
  const update = updateOf(attributes, updated, budgets.enforced);
  const { apiResource, stored, budget, isFromManifest } = update;
  const mutatedBy = (tried: Plan): KubeObject => {
    const stages = tried.stages.filter(({ phase }) => phase === 'mutate').map((stage) => asTrial(stage, budgets));
    return runPlan({ ...tried, stages, asCreation: undefined }) ?? updated;
  };

  // Most updates undo nothing that could be restored, whatever the steps would do.
  if (merge(update, stored).object === updated) return { object: updated };
  budget.spend(COPYING_COST * attributes.size);
  // Tenants' steps pass over a pod that has the record.
  const creation = plan.asCreation?.(withRecordOf({}, updated), stepsBehind(stored, steps));
  if (!creation?.stages.some((stage) => stage.steps.length > 0)) return { object: updated };
  // A stored object has all of its defaults, even those that the cluster's version gives only after admission.
  let created = withRecordOf(stored, withDefaults(mutatedBy(creation)));
  // A step's label may have gone into the pod's selectors.
  if (apiResource === 'pods')
    created = withMergedLabelKeys(withoutMergedLabelKeys(created as Pod), attributes.kubeVersion);

  const whole = merge(update, created);
  // A part of the steps' edits may be invalid without the rest, as a mount is without its volume.
  const { object, paths } = [stored, created].some((version) => amountsTo(whole, version, update))
    ? whole
    : merge(update, created, (change) => change.path.startsWith('metadata') && isFromManifest(change));
  if (paths.overridden.size === 0) return { object };
  // What the update's own steps would set anyway, such as an image's mirror, is not kept against the manifest.
  const differing = new Set(changesBetween(mutatedBy(plan), stored, budget).map(({ path }) => path));
  return { object, overridden: [...differing].filter((path) => paths.overridden.has(path)) };
}

interface Reapplied {
  readonly object: KubeObject;
  readonly notices: readonly Notice[];
}

/** The request's object with the edits of its creation that this update would undo. */
export function withCreationEdits(plan: Plan, runPlan: RunPlan): Reapplied | undefined {
  const { object } = plan.attributes.request;
  if (!object) return undefined;
  try {
    const { object: restored, overridden = [] } = restore(plan, runPlan, object);
    if (restored === object || !annotationsFit(restored.metadata?.annotations ?? {})) return undefined;
    const text = (): string =>
      `${listSome(overridden.map(quote))} keeps the value that a step set on creation; to change it, use kubectl patch or edit`;
    return { object: restored, notices: overridden.length > 0 ? [{ type: 'edit-left-out', text }] : [] };
  } catch {
    // An update that is malformed, or past the budget, is left for the API server to judge as it was sent.
    return undefined;
  }
}

/** A step's result without its edits to immutable fields, which keep their stored values, or `before` if it made no others. */
export function withImmutableKept(scope: Scope, after: KubeObject, budget: WorkBudget): KubeObject {
  const { object: before, oldObject: stored, attributes } = scope;
  if (after === before || !stored || attributes.request.subResource) return after;
  const apiResource = formatApiResource(attributes.request.resource);
  // The table cannot tell what may be added to a pod, and no built-in mutator edits a stored pod's immutable fields.
  if (apiResource === 'pods' || !own(IMMUTABLE, apiResource)) return after;
  const kept = withStoredValues(
    apiResource,
    { updated: after, stored, reference: before },
    ({ isImmutable, updated, reference }) => isImmutable && !jsonEqual(updated, reference),
    budget,
  );
  return kept !== after && jsonEqual(kept, before) ? before : kept;
}
