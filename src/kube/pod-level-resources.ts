// `spec.resources`. Where its feature gate is off, the API server shows it to mutating webhooks and then drops it.
import { countKeys, own, withoutKey, type JsonRecord } from './json.ts';
import { fieldAvailability } from './model/availability.ts';
import { LATE_POD_LEVEL_DEFAULTS, podLevelRequests, totalRequest } from './model/overlay/defaults.ts';
import { structType } from './model/types.ts';
import type { KubeObject, Pod, PodSpec } from './objects.ts';
import { runningContainers } from './pod.ts';
import { exceeds } from './quantity.ts';
import { isAtLeast, type KubeVersion } from './version.ts';

export function supportsPodLevelResources(version: KubeVersion): boolean {
  return fieldAvailability(structType('PodSpec'), 'resources', version) === 'available';
}

/** A resource that every container limits gets their sum as its limit, or the pod's request if that is more. */
function withLateDefaults(spec: PodSpec): PodSpec {
  const requests = podLevelRequests(spec);
  const limits = { ...spec.resources?.limits };
  for (const [name, request] of Object.entries(requests)) {
    const isLimited = runningContainers({ spec }).every(({ resources }) => own(resources?.limits, name) != null);
    const total = isLimited && totalRequest(spec, name, 'limits');
    if (total) limits[name] ??= exceeds(request, total) ? request : total;
  }
  return { ...spec, resources: { ...spec.resources, requests, ...(countKeys(limits) > 0 && { limits }) } };
}

/** A new pod as the API server passes it on from mutating to validating webhooks. */
export function withStoredPodResources(pod: KubeObject, version: KubeVersion): KubeObject {
  const { spec } = pod as Partial<Pod>;
  if (!spec?.resources) return pod;
  if (!supportsPodLevelResources(version)) return { ...pod, spec: withoutKey(pod.spec as JsonRecord, 'resources') };
  const namesAny = countKeys({ ...spec.resources.requests, ...spec.resources.limits }) > 0;
  return namesAny && isAtLeast(version, LATE_POD_LEVEL_DEFAULTS) ? { ...pod, spec: withLateDefaults(spec) } : pod;
}
