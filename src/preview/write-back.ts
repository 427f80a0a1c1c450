// Writes the steps' edits, which are made to objects as the API server sends them, back into the manifest.
import type { Config } from '../engine/config.ts';
import type { Notice } from '../engine/notices.ts';
import { withAppliedSteps } from '../engine/record.ts';
import { isPatched } from '../engine/verdict.ts';
import { jsonEqual, valueAt, withValueAt } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import {
  intersectTerms,
  isDaemonSetPod,
  isEmptyTerm,
  pinnedNodeOf,
  pinTo,
  REQUIRED_TERMS,
  requiredTermsOf,
  type NodeTerm,
} from '../kube/node-affinity.ts';
import type { KubeObject, Pod, PodSpec } from '../kube/objects.ts';
import { editsInOrder, type Admission } from '../simulate/creation.ts';
import { carry } from '../yaml/changes.ts';
import { pullSecretsOf } from './pull-secrets.ts';

function specOf(pod: unknown): PodSpec | undefined {
  return (pod as Partial<Pod> | null | undefined)?.spec;
}

function withoutPin({ matchFields, ...term }: NodeTerm, node: string): NodeTerm {
  const others = matchFields?.filter((field) => !jsonEqual(field, pinTo(node)));
  return others?.length ? { ...term, matchFields: others } : term;
}

/**
 * Makes the change from the received object to `changed` in the written one. A DaemonSet's template chooses nodes by
 * its required terms, and its pod has a pin in their place. So what the pod gets beside the pin narrows the template's.
 */
export function carryToWritten(written: unknown, received: KubeObject | null | undefined, changed: unknown): unknown {
  const node = received && isDaemonSetPod(received) ? pinnedNodeOf(specOf(received)) : undefined;
  const [own, before, after] = [written, received, changed].map((pod) => requiredTermsOf(specOf(pod)));
  if (node === undefined || !after || jsonEqual(own, before)) return carry(written, received, changed);
  const path = ['spec', ...REQUIRED_TERMS];
  const result = carry(written, received, withValueAt(changed, path, before));
  const added = after.map((term) => withoutPin(term, node));
  return added.some(isEmptyTerm) ? result : withValueAt(result, path, intersectTerms(own, added));
}

/**
 * The written object or template with the verdict's change. A default that the server derived from a value which a step
 * then changed, such as a request from a limit, would come out differently from the new manifest, so it is written too.
 */
export function rewritten(written: unknown, { request, verdict }: Admission): unknown {
  const received = request.object;
  if (!received || !isPatched(verdict)) return written;
  const result = carryToWritten(written, received, verdict.object);
  if (groupKindOf(received) !== 'Pod') return result;
  const defaulted = (pod: unknown): KubeObject =>
    withDefaults({ ...(pod as KubeObject), apiVersion: 'v1', kind: 'Pod' });
  const pod = carry(result, defaulted(result), defaulted(carryToWritten(defaulted(written), received, verdict.object)));
  // A pod that lists any pull secrets gets none from its ServiceAccount, so those are written too.
  const getsFirstSecrets = pullSecretsOf(written).length === 0 && pullSecretsOf(pod).length > 0;
  return getsFirstSecrets ? withValueAt(pod, ['spec', 'imagePullSecrets'], pullSecretsOf(verdict.object)) : pod;
}

export function withEdits(manifest: KubeObject, admissions: readonly Admission[]): KubeObject {
  let object = manifest;
  for (const admission of admissions) {
    const { isReadOnly, path, verdict } = admission;
    if (isReadOnly || !isPatched(verdict)) continue;
    object = withValueAt(object, path, rewritten(valueAt(object, path), admission));
  }
  return object;
}

/**
 * Makes the first simulation's edits again, but only those that give the same manifest in the second. A step's edit is
 * left out whole: half of it may be invalid, or keep the webhook from making the rest.
 */
function replayAgreedEdits(
  config: Config,
  written: unknown,
  first: Admission,
  second: Admission,
  leftOut: Set<string>,
): Admission {
  const [received, otherReceived] = [first.request.object ?? {}, second.request.object ?? {}];
  const otherEdits = editsInOrder(second);
  const kept: string[] = [];
  let [object, otherObject] = [received, otherReceived];
  for (const { step, before, after } of editsInOrder(first)) {
    const index = otherEdits.findIndex((edit) => edit.step === step);
    const [other] = index < 0 ? [] : otherEdits.splice(index, 1);
    const next = carry(object, before, after) as KubeObject;
    const otherNext = carry(otherObject, other?.before, other?.after) as KubeObject;
    if (jsonEqual(carryToWritten(written, received, next), carryToWritten(written, otherReceived, otherNext))) {
      [object, otherObject] = [next, otherNext];
      kept.push(step);
    } else {
      leftOut.add(step);
    }
  }
  if (config.annotate && kept.length > 0) object = withAppliedSteps(object, config.steps, kept);
  return { ...first, verdict: { ...first.verdict, object } };
}

/**
 * Keeps made-up values out of a manifest, by comparing two simulations that made up different ones. Returns the manifest
 * with the edits on which both agree, and a notice for each step that is left out.
 *
 * @param otherReason why a step's edit is left out, if that is not a made-up value
 */
export function withAgreedEdits(
  config: Config,
  manifest: KubeObject,
  first: readonly Admission[],
  second: readonly Admission[],
  otherReason?: (step: string) => string | undefined,
): { object: KubeObject; notices: Notice[] } {
  const leftOut = new Set<string>();
  const agreed = first.map((admission, index) => {
    if (admission.isReadOnly) return admission;
    // An object that is denied in the second simulation has no pod there, and so no edits.
    const other = second[index] ?? { ...admission, verdict: { ...admission.verdict, steps: [] } };
    return replayAgreedEdits(config, valueAt(manifest, admission.path), admission, other, leftOut);
  });
  const madeUp = 'its edit depends on a value that only a cluster knows, such as a hash, a generated name or the user';
  const textFor = (step: string) => (): string =>
    `${otherReason?.(step) ?? madeUp}, so -o yaml leaves it to the webhook`;
  return {
    object: withEdits(manifest, agreed),
    notices: [...leftOut].map((step) => ({ type: 'edit-left-out', step, text: textFor(step) })),
  };
}
