// Keeps made-up values out of a manifest, by comparing two simulations that made up different ones.
import type { Config } from '../engine/config.ts';
import { withAppliedSteps } from '../engine/record.ts';
import { jsonEqual, valueAt } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Admission } from '../simulate/creation.ts';
import { carry } from '../yaml/changes.ts';
import { carryToWritten, editsInOrder, withEdits } from './write-back.ts';

/**
 * Makes the first simulation's edits again, but only those that give the same manifest in the second. A step's edit is
 * left out whole: half of it may be invalid, or keep the webhook from making the rest.
 */
function replay(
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

/** The admissions of one simulation, and the manifest with all of their edits. */
interface Simulated {
  readonly admissions: readonly Admission[];
  readonly object: KubeObject;
}

/** The manifest with the edits on which both simulations agree, and a warning for each step that is left out. */
export function withAgreedEdits(
  config: Config,
  manifest: KubeObject,
  first: Simulated,
  second: Simulated,
): { object: KubeObject; warnings: string[] } {
  if (jsonEqual(first.object, second.object)) return { object: first.object, warnings: [] };
  const leftOut = new Set<string>();
  const agreed = first.admissions.map((admission, index) => {
    if (admission.isReadOnly) return admission;
    // An object that is denied in the second simulation has no pod there, and so no edits.
    const other = second.admissions[index] ?? { ...admission, verdict: { ...admission.verdict, steps: [] } };
    return replay(config, valueAt(manifest, admission.path), admission, other, leftOut);
  });
  const warnings = [...leftOut].map(
    (step) =>
      `patchbay: ${step}: its edit depends on a value that only a cluster knows, such as a hash, a generated name or the user, so -o yaml leaves it to the webhook`,
  );
  return { object: withEdits(manifest, agreed), warnings };
}
