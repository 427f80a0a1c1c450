// Requests and limits: QoS classes, pod-level resources and the pod's disk limit.
import type { Context } from '../../src/engine/mutator.ts';
import { splitByAuthor, suppliedByAdmission } from '../../src/kube/authorship.ts';
import { own } from '../../src/kube/json.ts';
import { totalRequest } from '../../src/kube/model/overlay/defaults.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { supportsPodLevelResources } from '../../src/kube/pod-level-resources.ts';
import { QOS_RESOURCES } from '../../src/kube/pod.ts';
import { parseQuantity } from '../../src/kube/quantity.ts';
import { quote } from '../../src/kube/text.ts';
import type { KubeVersion } from '../../src/kube/version.ts';

/** Whether it leaves its pod Guaranteed. A missing request counts as the limit, which it will become. */
export function isGuaranteed({ resources }: Container): boolean {
  const limits = resources?.limits;
  if (limits?.cpu === undefined || limits.memory === undefined) return false;
  return QOS_RESOURCES.every((name) => {
    const limit = parseQuantity(limits[name] ?? 0);
    const request = resources?.requests?.[name];
    return !!limit && (request === undefined || request === limits[name] || parseQuantity(request) === limit);
  });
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
  return name === 'cpu' || name === 'memory' || (name.startsWith('hugepages-') && !name.includes('/'));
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
  return name.startsWith('hugepages-') && !QOS_RESOURCES.some((other) => namesResource(container.resources, other));
}

/**
 * Raises a pod-level request that the API server derived from the containers' after our first call. It does not derive
 * it again when a later webhook or a LimitRange adds to them, and would refuse the pod.
 */
export function raiseDerivedRequests(pod: Pod, { request }: Context<Pod>): void {
  const { requests, limits } = pod.spec.resources ?? {};
  if (!requests || !limits) return;
  for (const name of QOS_RESOURCES) {
    if (requests[name] == null || limits[name] != null) continue;
    if (!suppliedByAdmission(request.object as Pod, ['spec', 'resources', 'requests', name])) continue;
    const total = totalRequest(pod.spec, name);
    if (total && (parseQuantity(total) ?? 0n) > (parseQuantity(requests[name]) ?? 0n)) requests[name] = total;
  }
}

const DISK = 'ephemeral-storage';

export function hasDiskLimit({ resources }: Container): boolean {
  return resources?.limits?.[DISK] != null;
}

/**
 * Removes the `ephemeral-storage` limit of these containers, unless they are the app's, or the app's all have one. The
 * kubelet evicts a pod that uses more than the sum of those limits, and counts a missing one as zero. So a sidecar's
 * small limit would cap the app and every `emptyDir`.
 */
export function dropCappingDiskLimits(containers: readonly Container[], pod: Pod, context: Context): void {
  if (containers.length === 0) return;
  const sent = new Set(splitByAuthor(pod, context.request.object as Pod)[0]);
  const app = new Set(pod.spec.containers?.filter((one) => sent.has(one) && !context.isInjected(one.name)));
  const unlimited = [...app].find((container) => !hasDiskLimit(container));
  if (!unlimited) return;
  for (const container of containers.filter((one) => !app.has(one))) {
    const { name, resources = {} } = container;
    delete resources.limits?.[DISK];
    if (Object.keys(resources.limits ?? {}).length === 0) delete resources.limits;
    if (Object.keys(resources).length === 0) delete container.resources;
    context.warn(
      `container ${quote(name)} goes without its ${DISK} limit, which would cap the whole pod, since container ${quote(unlimited.name)} has none`,
    );
  }
}
