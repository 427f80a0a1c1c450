// The annotations that say which steps have changed an object, and for a pod, in which revision. No step can write them.
import { SIMULATED } from '../kube/admission.ts';
import { hasRoomFor } from '../kube/annotations.ts';
import {
  countKeys,
  isRecord,
  jsonEqual,
  own,
  setOwn,
  valueAt,
  withoutKey,
  withValueAt,
  type JsonRecord,
  type Path,
} from '../kube/json.ts';
import { workloadOf } from '../kube/kinds.ts';
import { fieldSetsOf, isManaged } from '../kube/managed-fields.ts';
import type { KubeObject, StringMap } from '../kube/objects.ts';
import { DEFAULT_KUBE_VERSION, type KubeVersion } from '../kube/version.ts';
import { subjectOf } from './attributes.ts';
import type { Plan } from './config.ts';
import { POD_CREATION } from './handles.ts';
import { appliedEdit, type Run } from './outcome.ts';
import { formatRevisions, parseRevisions, revisionsOf, withLaterCall, type Revisions } from './revision/index.ts';
import { originOfName, type Step } from './step.ts';

export const APPLIED_ANNOTATION = 'patchbay.k8s/applied';
export const REVISION_ANNOTATION = 'patchbay.k8s/revision';
export const RECORD_ANNOTATIONS: readonly string[] = [APPLIED_ANNOTATION, REVISION_ANNOTATION];

const unrecordedVersions = new WeakMap<KubeObject, KubeObject>();

/** The object without the record, and without `metadata.annotations` if they held nothing else. */
export function withoutRecord(object: KubeObject): KubeObject {
  if (!RECORD_ANNOTATIONS.some((key) => own(object.metadata?.annotations, key) !== undefined)) return object;
  if (!unrecordedVersions.has(object)) {
    const { annotations, ...metadata } = object.metadata!;
    const others = RECORD_ANNOTATIONS.reduce<JsonRecord>(withoutKey, annotations!) as StringMap;
    unrecordedVersions.set(object, {
      ...object,
      metadata: countKeys(others) > 0 ? { ...metadata, annotations: others } : metadata,
    });
  }
  return unrecordedVersions.get(object)!;
}

export function recordedNames({ metadata }: KubeObject): string[] {
  const recorded = own(metadata?.annotations, APPLIED_ANNOTATION);
  return typeof recorded === 'string' && recorded !== '' ? recorded.split(',') : [];
}

/** Undefined for one that a client wrote, as in a copy of a running pod: admission's own fields have no manager. */
export function recordedRevisions(pod: KubeObject): Revisions | undefined {
  const text = own(pod.metadata?.annotations, REVISION_ANNOTATION);
  if (text === undefined || isManaged(fieldSetsOf(pod), ['metadata', 'annotations', REVISION_ANNOTATION]))
    return undefined;
  return parseRevisions(text);
}

function withAnnotations(object: KubeObject, applied: string, revision?: string): KubeObject {
  // V8 is slow to add a key to the result of a spread.
  const annotations: StringMap = {};
  for (const [key, value] of Object.entries(object.metadata?.annotations ?? {})) setOwn(annotations, key, value);
  annotations[APPLIED_ANNOTATION] = applied;
  if (revision) annotations[REVISION_ANNOTATION] = revision;
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/** `after` with the record of the object or pod template at this path as it is in `before`. */
function withRecordKeptAt(path: Path, before: KubeObject, after: KubeObject): KubeObject {
  const [old, edited] = [valueAt(before, path), valueAt(after, path)] as (KubeObject | undefined)[];
  const [found, left] = [old?.metadata?.annotations, edited?.metadata?.annotations];
  if (!edited || found === left || RECORD_ANNOTATIONS.every((key) => own(left, key) === own(found, key))) return after;
  const annotations = RECORD_ANNOTATIONS.reduce<JsonRecord>(withoutKey, isRecord(left) ? left : {});
  for (const key of RECORD_ANNOTATIONS) if (own(found, key) !== undefined) annotations[key] = own(found, key);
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

/** Adds names to those that an earlier invocation recorded: tenants' steps first, then the platform's in their order. */
function appliedText(object: KubeObject, steps: readonly Step[], changedBy: readonly string[]): string {
  const names = new Set([...recordedNames(object), ...changedBy]);
  const ordered = [...names].filter((name) => originOfName(name) === 'tenant');
  for (const { name } of steps) if (names.has(name)) ordered.push(name);
  return ordered.join();
}

/** The record is no reason to push an object over the API server's limit. */
function ifRoom(recorded: KubeObject, version: KubeVersion): KubeObject | undefined {
  return hasRoomFor(recorded.metadata?.annotations ?? {}, recorded, version) ? recorded : undefined;
}

export function withAppliedSteps(object: KubeObject, steps: readonly Step[], changedBy: readonly string[]): KubeObject {
  return ifRoom(withAnnotations(object, appliedText(object, steps, changedBy)), DEFAULT_KUBE_VERSION) ?? object;
}

/** Only a pod that will be stored has a use for a revision. A manifest must not get one, since its pods would inherit it. */
function revisionText(plan: Plan, runs: readonly Run[], pod: KubeObject): string | undefined {
  const { attributes, phases, stages } = plan;
  const isOnlyTried = attributes.request[SIMULATED] ?? (phases === 'audit' || stages[0]?.enforcesEveryStep);
  if (attributes.key !== POD_CREATION || isOnlyTried) return undefined;
  const first = recordedRevisions(pod);
  const current = revisionsOf(plan, runs, pod);
  return formatRevisions(first ? withLaterCall(first, current, plan.steps) : current);
}

export function withRecord(plan: Plan, runs: readonly Run[], object: KubeObject): KubeObject {
  const { record, steps, stages, attributes } = plan;
  if (record.namesSteps && object !== subjectOf(attributes.request)) {
    const editors = new Set<Step>();
    for (const run of runs) if (appliedEdit(run)) editors.add(run.step);
    const changedBy: string[] = [];
    for (const stage of stages) for (const step of stage.steps) if (editors.has(step)) changedBy.push(step.name);
    const applied = appliedText(object, steps, changedBy);
    const recorded =
      ifRoom(withAnnotations(object, applied, revisionText(plan, runs, object)), attributes.kubeVersion) ??
      ifRoom(withAnnotations(object, applied), attributes.kubeVersion);
    if (recorded) return recorded;
  }
  // Even without room: a later webhook may make room, and the second call would then pass for the first.
  return record.always ? withAnnotations(object, recordedNames(object).join()) : object;
}
