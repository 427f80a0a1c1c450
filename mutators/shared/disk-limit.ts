// The `ephemeral-storage` limits of added containers, which the kubelet holds against the whole pod.
import type { Context } from '../../src/engine/mutator.ts';
import { splitByAuthor } from '../../src/kube/authorship.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { quote } from '../../src/kube/text.ts';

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
