// The annotation that says which steps have changed an object.
import { hasRoomFor } from '../kube/annotations.ts';
import { own } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { NEWEST_VERSION } from '../kube/version.ts';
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
