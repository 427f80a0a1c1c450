// `spec.resources`. Where its feature gate is off, the API server shows it to mutating webhooks and then drops it.
import { suppliedByAdmission } from './authorship.ts';
import { countKeys, own, withoutKey, type JsonRecord } from './json.ts';
import { fieldAvailability } from './model/availability.ts';
import { LATE_POD_LEVEL_DEFAULTS, podLevelRequests, containersTotal } from './model/overlay/defaults.ts';
import { structType } from './model/types.ts';
import { hugePageSizeOf, isHugePages } from './names.ts';
import type { Container, KubeObject, Pod, PodSpec } from './objects.ts';
import { QOS_RESOURCES, runningContainers } from './pod.ts';
import { exceeds } from './quantity.ts';
import { isAtLeast, type KubeVersion } from './version.ts';

export function supportsPodLevelResources(version: KubeVersion): boolean {
  return fieldAvailability(structType('PodSpec'), 'resources', version) === 'available';
}

/** The pod-level resources, unless they name nothing. */
export function podLevelResources({ spec: { resources } }: Pod): Container['resources'] {
  return resources && Object.keys({ ...resources.requests, ...resources.limits }).length > 0 ? resources : undefined;
}

/** Whether a pod that is being created will be stored with pod-level resources. */
export function keepsPodLevelResources(pod: Pod, version: KubeVersion): boolean {
  return podLevelResources(pod) !== undefined && supportsPodLevelResources(version);
}

/** Whether `spec.resources` can hold this resource. */
export function isPodLevelResource(name: string): boolean {
  return name === 'cpu' || name === 'memory' || hugePageSizeOf(name) !== undefined;
}

/** Whether these requests or limits have an amount of the resource. */
export function namesResource(resources: Container['resources'], name: string): boolean {
  return own(resources?.requests, name) != null || own(resources?.limits, name) != null;
}

/**
 * Whether a container has to go without an amount of its own, in a pod that has pod-level resources. An amount of a
 * resource that they name could exceed them, and the API server refuses huge pages without cpu or memory beside them.
 */
export function isLeftToPod(name: string, container: Container, pod: Pod): boolean {
  if (!isPodLevelResource(name)) return false;
  if (namesResource(pod.spec.resources, name)) return true;
  return isHugePages(name) && !QOS_RESOURCES.some((other) => namesResource(container.resources, other));
}

/**
 * Raises a pod-level request that the API server derived from the containers' after our first call. It does not derive
 * it again when a later webhook or a LimitRange adds to them, and would refuse the pod.
 */
export function raiseDerivedRequests(pod: Pod, received: Pod): void {
  const { requests, limits } = pod.spec.resources ?? {};
  if (!requests || !limits) return;
  for (const name of QOS_RESOURCES) {
    if (requests[name] == null || limits[name] != null) continue;
    if (!suppliedByAdmission(received, ['spec', 'resources', 'requests', name])) continue;
    const total = containersTotal(pod.spec, name);
    if (total && exceeds(total, requests[name])) requests[name] = total;
  }
}

/** A resource that every container limits gets their sum as its limit, or the pod's request if that is more. */
function withLateDefaults(spec: PodSpec): PodSpec {
  const requests = podLevelRequests(spec);
  const limits = { ...spec.resources?.limits };
  for (const [name, request] of Object.entries(requests)) {
    const isLimited = runningContainers({ spec }).every(({ resources }) => own(resources?.limits, name) != null);
    const total = isLimited && containersTotal(spec, name, 'limits');
    if (total) limits[name] ??= exceeds(request, total) ? request : total;
  }
  return { ...spec, resources: { ...spec.resources, requests, ...(countKeys(limits) > 0 && { limits }) } };
}

/** A new pod as the API server passes it on from mutating to validating webhooks. */
export function withStoredPodResources(pod: KubeObject, version: KubeVersion): KubeObject {
  const { spec } = pod as Partial<Pod>;
  if (!spec?.resources) return pod;
  if (!supportsPodLevelResources(version)) return { ...pod, spec: withoutKey(pod.spec as JsonRecord, 'resources') };
  const getsDefaults = podLevelResources({ spec }) && isAtLeast(version, LATE_POD_LEVEL_DEFAULTS);
  return getsDefaults ? { ...pod, spec: withLateDefaults(spec) } : pod;
}
