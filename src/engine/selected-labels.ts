// A controller finds its pods by their labels. If a step changed one of those, the controller would disown the pod and
// create another, without end. The request does not show the selector, so the controller's object is read.
import { SIMULATED_CONTROLLER } from '../kube/admission.ts';
import { controllerOf, selectorOf, type OwnerReference } from '../kube/controllers.ts';
import { isRecord, jsonEqual, own, valueAt, withValueAt } from '../kube/json.ts';
import {
  apiResourceOfObject,
  BUILT_IN_RESOURCES,
  formatApiResource,
  groupVersionOf,
  workloadOf,
} from '../kube/kinds.ts';
import { meetsRequirement, requirementsOf } from '../kube/label-selector.ts';
import type { KubeObject, StringMap } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import type { Attributes, Scope } from './attributes.ts';
import type { Context } from './mutator.ts';
import { ReadFailure } from './snapshot.ts';
import type { Step } from './step.ts';

/** For each API resource that controllers select: Kubernetes' own controllers that do. */
export const SELECTED_BY: Readonly<Record<string, readonly string[]>> = {
  pods: ['replicasets.apps', 'statefulsets.apps', 'daemonsets.apps', 'jobs.batch', 'replicationcontrollers'],
  'replicasets.apps': ['deployments.apps'],
  'controllerrevisions.apps': ['statefulsets.apps', 'daemonsets.apps'],
};

/** Undefined if it does not exist, or is of a kind that selects nothing, such as a Node. */
function readController(reference: OwnerReference, attributes: Attributes): KubeObject | undefined | ReadFailure {
  const { request, cluster } = attributes;
  if (request[SIMULATED_CONTROLLER]) return request[SIMULATED_CONTROLLER];
  // These kinds have no selector, and their labels are known.
  if (workloadOf(reference)?.selectsInCode) return reference;
  const { group, version } = groupVersionOf(reference);
  const apiResource = apiResourceOfObject(reference);
  // The API server refuses a custom resource whose group has no dot.
  const isCustom = group.includes('.') && !BUILT_IN_RESOURCES.some((known) => known.group === group);
  if (!isCustom && !own(SELECTED_BY, formatApiResource(request.resource))?.includes(apiResource)) return undefined;
  const found = cluster.get({ apiResource, version, namespace: request.namespace ?? '', name: reference.name });
  // A manifest has no uid.
  return found instanceof ReadFailure || (found?.metadata?.uid ?? reference.uid) === reference.uid ? found : undefined;
}

/** Those of the keys whose new value would make the controller lose the object. */
function keysNeededBy(controller: KubeObject, keys: readonly string[], sent: StringMap, edited: StringMap): string[] {
  const selected = requirementsOf(selectorOf(controller, ['spec', 'selector']))
    .filter((requirement) => meetsRequirement(requirement, sent) && !meetsRequirement(requirement, edited))
    .map(({ key }) => key);
  const needed = new Set([...selected, ...(workloadOf(controller)?.trackingLabels ?? [])]);
  return keys.filter((key) => needed.has(key));
}

function labelsOf(object: KubeObject | null | undefined): StringMap {
  const labels = valueAt(object, ['metadata', 'labels']);
  return isRecord(labels) ? (labels as StringMap) : {};
}

/** A step's result without its edits to the labels that the object's controller needs. */
export function withSelectedLabelsKept(step: Step, scope: Scope, after: KubeObject, context: Context): KubeObject {
  const { object: before, oldObject, attributes } = scope;
  if (after.metadata?.labels === before.metadata?.labels) return after;
  const { request } = attributes;
  const reference = request.object && controllerOf(request.object);
  if (!reference || !own(SELECTED_BY, formatApiResource(request.resource))) return after;

  const [sent, found, edited, stored] = [
    labelsOf(request.object),
    labelsOf(before),
    labelsOf(after),
    labelsOf(oldObject),
  ];
  const changed = Object.keys(sent).filter((key) => {
    const value = own(edited, key);
    // To undo what an update changes gives the controller the object as it had it.
    return value !== sent[key] && value !== own(found, key) && !(oldObject && value === own(stored, key));
  });
  const controller = changed.length > 0 ? readController(reference, attributes) : undefined;
  if (!controller) return after;
  const kept = controller instanceof ReadFailure ? changed : keysNeededBy(controller, changed, sent, edited);
  if (kept.length === 0) return after;

  const { kind } = reference;
  const [why, remedy] =
    controller instanceof ReadFailure
      ? [`the ${kind} may select on it, and Patchbay ${controller.message}`, `let Patchbay get the ${kind}`]
      : [`the ${kind} selects on it`, 'exempt this workload'];
  // A value that is stored already is no new breach, and the object must stay editable.
  const refused = step.mutator.restrictsLabels ? kept.filter((key) => own(stored, key) !== sent[key]) : [];
  if (refused.length > 0) {
    const wanted = listSome(refused.map((key) => `${key}=${edited[key]}`));
    context.deny(
      `label ${listSome(refused)} cannot be overwritten, since ${why}; give the workload ${wanted}, or ${remedy}`,
    );
  }
  context.warn(`label ${listSome(kept)} was left as it is, since ${why}; change it in the workload, or ${remedy}`);
  const labels = { ...edited, ...Object.fromEntries(kept.map((key) => [key, own(found, key) ?? sent[key]])) };
  const result = withValueAt(after, ['metadata', 'labels'], labels);
  return jsonEqual(result, before) ? before : result;
}
