// Fields that admission or a controller derived from others before the webhook ran, kept in step with a patch.
import { original } from '../../src/engine/draft.ts';
import { StepFailure } from '../../src/engine/failure.ts';
import type { DeclaredRead } from '../../src/engine/handles.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { suppliedByAdmission } from '../../src/kube/authorship.ts';
import { own, setOwn, valueAt, type JsonRecord } from '../../src/kube/json.ts';
import {
  isDaemonSetPod,
  isEmptyTerm,
  nodeNamedBy,
  pinnedNodeOf,
  pinTo,
  requiredTermsOf,
  setRequiredTerms,
  type NodeTerm,
} from '../../src/kube/node-affinity.ts';
import type { KubeObject, Pod, PodSpec, RuntimeClass } from '../../src/kube/objects.ts';
import { DERIVED_POD_FIELDS } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import { coversToleration, type Toleration } from '../../src/kube/toleration.ts';
import { tryRead } from '../shared/reads.ts';
import { reaching } from './options.ts';

/** @param before the values of the fields in `DERIVED_POD_FIELDS` before this step */
export function dropStaleFields(spec: JsonRecord, before: readonly unknown[], sent: KubeObject): void {
  DERIVED_POD_FIELDS.forEach(([source, derived], index) => {
    if (spec[source] === before[index]) return;
    const received = valueAt(sent, ['spec', source]);
    // Admission would only put it back.
    if (spec[source] === undefined && suppliedByAdmission(sent, ['spec', source])) spec[source] = received;
    for (const field of derived) spec[field] = spec[source] === received ? valueAt(sent, ['spec', field]) : undefined;
  });
}

function pinned(term: NodeTerm, node: string): NodeTerm {
  return nodeNamedBy(term) === node ? term : { ...term, matchFields: [pinTo(node), ...(term.matchFields ?? [])] };
}

/**
 * Keeps a DaemonSet's new pod pinned to its node. The controller knows by that pin alone which node a pod is for, and
 * creates another for a pod without one. The patch's own terms stay, or a forged owner would be a way round them.
 */
export function keepNodePin(pod: Pod, context: Context): void {
  const before = original(pod);
  const node = isDaemonSetPod(before) ? pinnedNodeOf(before.spec) : undefined;
  const { spec } = pod;
  if (node === undefined || !spec) return;
  if (spec.nodeName && spec.nodeName !== node && spec.nodeName !== before.spec.nodeName) {
    spec.nodeName = before.spec.nodeName;
    context.warn("spec.nodeName was not set, since a DaemonSet's pod belongs to the node that its controller chose");
  }
  if (pinnedNodeOf(spec) === node) return;
  const terms = requiredTermsOf(spec)?.filter((term) => !isEmptyTerm(term)) ?? [];
  const pinnedTerms = (terms.length > 0 ? terms : [{}]).map((term) => pinned(term, node));
  setRequiredTerms(spec, pinnedTerms);
  if (terms.length === 0) return;
  context.warn(
    "this DaemonSet's pod keeps its node, and stays Pending if that does not meet the new node affinity; " +
      "use node-selector's affinity, or exempt DaemonSets' pods",
  );
}

type Scheduling = NonNullable<RuntimeClass['scheduling']>;

export const runtimeClassRead: DeclaredRead = {
  apiResource: 'runtimeclasses.node.k8s.io',
  verb: 'get',
  onlyIf: [{ anyOf: ['overrides', 'remove'], matches: reaching('spec', 'runtimeClassName') }],
  platformOnly: true,
};

function isAmong(list: readonly Toleration[] | undefined, entry: Toleration): boolean {
  return !!list?.some((other) => coversToleration(other, entry) && coversToleration(entry, other));
}

/** Removes a class's entries. One that another step wants as well comes back in the next round. */
function removeScheduling(spec: PodSpec, { nodeSelector = {}, tolerations }: Scheduling): void {
  for (const [key, value] of Object.entries(nodeSelector)) {
    if (own(spec.nodeSelector, key) === value) delete spec.nodeSelector?.[key];
  }
  if (spec.nodeSelector && Object.keys(spec.nodeSelector).length === 0) delete spec.nodeSelector;
  const kept = spec.tolerations?.filter((entry) => !isAmong(tolerations, entry));
  spec.tolerations = kept?.length ? kept : undefined;
}

/** Restores a class's entries, which the API server does not do after its second round of admission. */
function restoreScheduling(spec: PodSpec, { nodeSelector = {}, tolerations }: Scheduling, received: PodSpec): void {
  for (const [key, value] of Object.entries(nodeSelector)) {
    if (own(spec.nodeSelector, key) === undefined) setOwn((spec.nodeSelector ??= {}), key, value);
  }
  for (const supplied of tolerations ?? []) {
    const index = received.tolerations?.findIndex((entry) => isAmong([supplied], entry)) ?? -1;
    if (index >= 0 && !isAmong(spec.tolerations, supplied)) (spec.tolerations ??= []).splice(index, 0, supplied);
  }
}

/** The part of a fragment that a RuntimeClass may have supplied too. */
export function schedulingIn(fragment: JsonRecord | undefined): JsonRecord {
  const fields = Object.entries(valueAt(fragment, ['spec']) ?? {});
  return { spec: Object.fromEntries(fields.filter(([key]) => key === 'nodeSelector' || key === 'tolerations')) };
}

/**
 * Removes the old RuntimeClass's selector and tolerations from a new pod whose class was changed. The API server merged
 * them in before any webhook ran, and never removes them. Both fields are atomic, so only the class, and not
 * managedFields, can tell those entries from the user's.
 *
 * @param setAgain merges the step's own scheduling anew, since a step that matches on the old class gets no next round
 */
export function followRuntimeClass(pod: Pod, context: Context, setAgain: () => void): void {
  const received = context.request.object as Pod;
  const name = received.spec?.runtimeClassName;
  if (!name) return;
  const [had, has] = [original(pod).spec.runtimeClassName === name, pod.spec.runtimeClassName === name];
  if (had === has) return;
  const runtimeClass: RuntimeClass | StepFailure | undefined = tryRead(() =>
    context.get(runtimeClassRead.apiResource, name),
  );
  if (runtimeClass && !(runtimeClass instanceof StepFailure)) {
    if (has) return restoreScheduling(pod.spec, runtimeClass.scheduling ?? {}, received.spec);
    removeScheduling(pod.spec, runtimeClass.scheduling ?? {});
    return setAgain();
  }
  // Without the class, a selector that the client did not send may as well be another webhook's restriction.
  const hasAddedSelector = received.spec.nodeSelector && suppliedByAdmission(received, ['spec', 'nodeSelector']);
  if (had && (runtimeClass || hasAddedSelector)) {
    context.warn(
      `the node selector and tolerations of the old RuntimeClass ${quote(name)} stay, since it could not be read; ` +
        'let Patchbay get runtimeclasses',
    );
  }
}
