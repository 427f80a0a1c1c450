// The parts of a pod's spec that Kubernetes lets an update change.
import { copyJson, jsonEqual, withoutKey } from '../../src/kube/json.ts';
import type { Pod, PodSpec } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import type { Toleration } from '../../src/kube/toleration.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';

/** The fields that an update may change, beside the containers' images. */
export const CHANGEABLE_IN_SPEC = ['tolerations', 'schedulingGates', 'activeDeadlineSeconds'] as const;

/** An update may add tolerations and change their seconds, but take none away. */
function keepsTolerations(wanted: PodSpec, stored: PodSpec, budget: WorkBudget): boolean {
  const [now, before] = [wanted, stored].map(({ tolerations = [] }) =>
    tolerations.map((one: Toleration) => withoutKey({ ...one }, 'tolerationSeconds')),
  );
  budget.spend(now!.length * before!.length);
  return before!.every((one) => now!.some((other) => jsonEqual(one, other)));
}

function addsNoGate({ schedulingGates = [] }: PodSpec, stored: PodSpec): boolean {
  const names = new Set(stored.schedulingGates?.map(({ name }) => name));
  return schedulingGates.every(({ name }) => names.has(name));
}

/**
 * Makes those of `edit`'s changes that the API server takes for a pod that exists. Any other would fail the update.
 *
 * @param edit changes a copy of the pod
 */
export function editRunningPod(pod: Pod, stored: Pod, edit: (copy: Pod) => void, budget: WorkBudget): void {
  const copy = copyJson({ apiVersion: pod.apiVersion, kind: pod.kind, spec: pod.spec }) as Pod;
  edit(copy);
  const images = new Map(runningContainers(copy).map(({ name, image }) => [name, image]));
  for (const container of runningContainers(pod)) container.image = images.get(container.name) ?? container.image;

  const isAllowed = {
    tolerations: keepsTolerations(copy.spec, stored.spec, budget),
    schedulingGates: addsNoGate(copy.spec, stored.spec),
    activeDeadlineSeconds:
      (copy.spec.activeDeadlineSeconds ?? Infinity) <= (stored.spec.activeDeadlineSeconds ?? Infinity),
  };
  for (const field of CHANGEABLE_IN_SPEC) {
    if (isAllowed[field] && !jsonEqual(pod.spec[field], copy.spec[field]))
      Object.assign(pod.spec, { [field]: copy.spec[field] });
  }
}
