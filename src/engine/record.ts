// The annotation that says which steps have changed an object.
import { hasRoomFor } from '../kube/annotations.ts';
import { countKeys, isRecord, jsonEqual, own, valueAt, withoutKey, type Path } from '../kube/json.ts';
import { workloadOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { NEWEST_VERSION } from '../kube/version.ts';
import { withValueAt } from '../yaml/changes.ts';
import { subjectOf } from './attributes.ts';
import type { Plan } from './config.ts';
import { appliedEdit, type Run } from './outcome.ts';
import { originOfName, type Step } from './step.ts';

export const APPLIED_ANNOTATION = 'patchbay.k8s/applied';

export function recordedNames({ metadata }: KubeObject): string[] {
  const recorded = own(metadata?.annotations, APPLIED_ANNOTATION);
  return typeof recorded === 'string' && recorded !== '' ? recorded.split(',') : [];
}

function withNames(object: KubeObject, names: readonly string[]): KubeObject {
  const annotations = { ...object.metadata?.annotations, [APPLIED_ANNOTATION]: names.join() };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/** `after` with the record of the object or pod template at this path as it is in `before`. */
function withRecordKeptAt(path: Path, before: KubeObject, after: KubeObject): KubeObject {
  const [old, edited] = [valueAt(before, path), valueAt(after, path)] as (KubeObject | undefined)[];
  const [found, left] = [old?.metadata?.annotations, edited?.metadata?.annotations];
  const recorded = own(found, APPLIED_ANNOTATION);
  if (!edited || own(left, APPLIED_ANNOTATION) === recorded) return after;
  const annotations = withoutKey(isRecord(left) ? left : {}, APPLIED_ANNOTATION);
  if (recorded !== undefined) annotations[APPLIED_ANNOTATION] = recorded;
  const metadata = withoutKey(edited.metadata ?? {}, 'annotations');
  if (found || countKeys(annotations) > 0) metadata.annotations = annotations;
  return withValueAt(after, [...path, 'metadata'], metadata);
}

/** A step's result without its edits to the record, or `before` itself if it made no others. Pods inherit a template's. */
export function withRecordKept(before: KubeObject, after: KubeObject): KubeObject {
  if (after === before) return before;
  let kept = withRecordKeptAt([], before, after);
  if (before.kind !== 'Pod') {
    for (const path of workloadOf(before)?.templates ?? []) kept = withRecordKeptAt(path, before, kept);
  }
  return kept !== after && jsonEqual(kept, before) ? before : kept;
}

/**
 * Adds names to those that an earlier invocation recorded: tenants' steps first, then the platform's in their order.
 * The names are no reason to push an object over the API server's limit, so without room it stays as it is.
 */
export function withAppliedSteps(
  object: KubeObject,
  steps: readonly Step[],
  changedBy: readonly string[],
  version = NEWEST_VERSION,
): KubeObject {
  const names = new Set([...recordedNames(object), ...changedBy]);
  const ofTenants = [...names].filter((name) => originOfName(name) === 'tenant');
  const recorded = withNames(object, [
    ...ofTenants,
    ...steps.map(({ name }) => name).filter((name) => names.has(name)),
  ]);
  return hasRoomFor(recorded.metadata?.annotations ?? {}, object, version) ? recorded : object;
}

export function withRecord(plan: Plan, runs: readonly Run[], object: KubeObject): KubeObject {
  const { record, steps, stages, attributes } = plan;
  if (record.namesSteps && object !== subjectOf(attributes.request)) {
    const editors = new Set(runs.filter(appliedEdit).map(({ step }) => step));
    const changedBy = stages
      .flatMap((stage) => stage.steps.filter((step) => editors.has(step)))
      .map(({ name }) => name);
    object = withAppliedSteps(object, steps, changedBy, attributes.kubeVersion);
  }
  // Even without room: a later webhook may make room, and the second call would then pass for the first.
  return record.always ? withNames(object, recordedNames(object)) : object;
}
