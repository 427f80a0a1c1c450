// The LimitRanger plugin's defaults. It fills a pod before the webhook, and again after a patch.
import type { Phases } from '../engine/config.ts';
import { isPatched, type Verdict } from '../engine/verdict.ts';
import { jsonEqual } from '../kube/json.ts';
import { withMissingAmounts, type ResourceDefaults } from '../kube/limit-range.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { Pod } from '../kube/objects.ts';
import { withContainers } from '../kube/pod.ts';
import type { KubeVersion } from '../kube/version.ts';
import { shapeFindings } from './shape.ts';

export function withResourceDefaults(pod: Pod, defaults: ResourceDefaults): Pod {
  return withContainers(pod, (container) => withMissingAmounts(container, defaults));
}

/**
 * The verdict on a pod that has the defaults. A container that a step adds gets them before it is validated, but they stay
 * out of the verdict's object, which may be written to a manifest.
 */
export function decideWithRefill(
  pod: Pod,
  fill: (pod: Pod) => Pod,
  decide: (pod: Pod, phases: Phases) => Verdict,
  version: KubeVersion | undefined,
): Verdict {
  const atOnce = decide(pod, 'both');
  const mutated = atOnce.allowed ? atOnce : decide(pod, 'mutate');
  if (!isPatched(mutated) || shapeFindings(mutated.object).length > 0) return atOnce;
  const resent = withDefaults(mutated.object as Pod, version);
  const refilled = fill(resent);
  if (jsonEqual(resent, refilled)) return atOnce;
  const again = decide(refilled, 'both');
  if (!again.allowed) return { ...again, original: pod, object: pod };
  if (atOnce.allowed) return atOnce;
  const editors = mutated.steps.filter(({ edits }) => edits.length > 0);
  const steps = again.steps.map((report) => editors.find(({ step }) => step === report.step) ?? report);
  return { ...again, steps, notices: [...mutated.notices, ...again.notices], original: pod, object: mutated.object };
}
