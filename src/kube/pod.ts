import type { AdmissionRequest } from './admission.ts';
import { own, valueAt } from './json.ts';
import { conditionOf, type Container, type KubeObject, type Pod, type PodSpec } from './objects.ts';
import { parseQuantity } from './quantity.ts';

/** Init containers, native sidecars and the app's containers. An invalid pod may reach a webhook with none. */
export function runningContainers({ spec }: Pod): Container[] {
  return [...(spec.initContainers ?? []), ...(spec.containers ?? [])];
}

/** The lists of a pod's spec to which an injecting webhook adds named entries. */
export const INJECTABLE_LISTS = ['initContainers', 'containers', 'volumes'] as const;

/** A copy of the pod, with each of its running containers changed. */
export function withContainers(pod: Pod, change: (container: Container) => Container): Pod {
  const spec = { ...pod.spec, containers: pod.spec.containers.map(change) };
  if (spec.initContainers) spec.initContainers = spec.initContainers.map(change);
  return { ...pod, spec };
}

/** A copy of the pod with only those of its running containers that pass the test. */
export function withOnlyContainers(pod: Pod, isKept: (container: Container) => boolean): Pod {
  const spec = { ...pod.spec, containers: (pod.spec.containers ?? []).filter(isKept) };
  if (spec.initContainers) spec.initContainers = spec.initContainers.filter(isKept);
  return { ...pod, spec };
}

/**
 * The containers that this request brings: all of them on CREATE, and the newly added ephemeral ones on UPDATE.
 * New entries may come first in the list, so names decide.
 */
export function newContainers(pod: Pod, oldPod: Pod | undefined): Container[] {
  if (!oldPod) return runningContainers(pod);
  const known = new Set(oldPod.spec.ephemeralContainers?.map(({ name }) => name));
  return (pod.spec.ephemeralContainers ?? []).filter(({ name }) => !known.has(name));
}

/** What admission derives from a pod's field. It refuses stale values, and derives missing ones again after a patch. */
export const DERIVED_POD_FIELDS = Object.entries({
  priorityClassName: ['priority', 'preemptionPolicy'],
  runtimeClassName: ['overhead'],
  serviceAccountName: ['serviceAccount'],
});

export const MIRROR_ANNOTATION = 'kubernetes.io/config.mirror';

/** Any pod's creator can set the mirror annotation, so it is trusted only in a node's request. */
export function isMirrorPod(object: KubeObject, request: AdmissionRequest): boolean {
  return (
    object.kind === 'Pod' &&
    own(object.metadata?.annotations, MIRROR_ANNOTATION) !== undefined &&
    (request.userInfo.groups?.includes('system:nodes') ?? false)
  );
}

/** Whether all of a pod's containers have ended for good. */
export function hasFinished(pod: KubeObject): boolean {
  const phase = valueAt(pod, ['status', 'phase']);
  return phase === 'Succeeded' || phase === 'Failed';
}

export function isReady(pod: KubeObject): boolean {
  return conditionOf(pod, 'Ready')?.status === 'True';
}

/** No other resource has a say in the QoS class. */
export const QOS_RESOURCES = ['cpu', 'memory'] as const;

/** Whether a container leaves its pod Guaranteed. A missing request counts as the limit, which it will become. */
export function isGuaranteed({ resources }: Pick<Container, 'resources'>): boolean {
  const limits = resources?.limits;
  if (limits?.cpu === undefined || limits.memory === undefined) return false;
  return QOS_RESOURCES.every((name) => {
    const limit = parseQuantity(limits[name] ?? 0);
    const request = resources?.requests?.[name];
    return !!limit && (request === undefined || request === limits[name] || parseQuantity(request) === limit);
  });
}

/** The name of a pod's ServiceAccount. The API server takes the deprecated field if the other is not set. */
export function accountNameOf({ serviceAccountName, serviceAccount }: Partial<PodSpec>): string {
  return serviceAccountName || serviceAccount || 'default';
}
