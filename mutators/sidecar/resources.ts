// The resources of injected containers. They are set again in every round, since other steps, other webhooks and
// LimitRanges act after a container is added.
import { StepFailure } from '../../src/engine/failure.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { LIMIT_RANGES_READ } from '../../src/engine/zero-requests.ts';
import { splitByAuthor } from '../../src/kube/authorship.ts';
import { countKeys } from '../../src/kube/json.ts';
import { resourceDefaultsOf } from '../../src/kube/limit-range.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { isLeftToPod, keepsPodLevelResources } from '../../src/kube/pod-level-resources.ts';
import { isGuaranteed, QOS_RESOURCES } from '../../src/kube/pod.ts';
import { parseQuantity } from '../../src/kube/quantity.ts';
import { leaveToPod } from '../../src/kube/resource-conflicts.ts';
import { quote } from '../../src/kube/text.ts';
import { containerNamed, injectedAs } from '../shared/containers.ts';
import { dropCappingDiskLimits, hasDiskLimit } from '../shared/disk-limit.ts';
import { tryRead } from '../shared/reads.ts';
import type { Options } from './options.ts';

export function keepDiskUncapped(pod: Pod, { injected }: Options, context: Context<Pod>): void {
  const limited = injectedAs(injected.filter(hasDiskLimit), pod, context).filter(hasDiskLimit);
  dropCappingDiskLimits(limited, pod, context);
}

/**
 * Makes requests and limits equal. The limit is the one that stays, since a lower one could get the container
 * killed. A request becomes the limit only if it was declared: one that was filled in may be a bare minimum.
 *
 * @returns whether it changed the container
 */
function pinResources({ resources }: Container, declared: Container): boolean {
  if (!resources) return false;
  let changed = false;
  for (const name of QOS_RESOURCES) {
    const [request = '0', limit = '0'] = [resources.requests?.[name], resources.limits?.[name]];
    if (parseQuantity(request) === parseQuantity(limit)) continue;
    if (parseQuantity(limit)) (resources.requests ??= {})[name] = limit;
    else if (parseQuantity(declared.resources?.requests?.[name] ?? 0)) (resources.limits ??= {})[name] = request;
    else continue;
    changed = true;
  }
  return changed;
}

/**
 * Whether the namespace's LimitRanges will give the container the limits that it lacks. LimitRanger does so after the
 * webhook, and the reinvocation then makes the requests equal. False if they cannot be read.
 */
function getsDefaultLimits({ resources }: Container, context: Context<Pod>): boolean {
  const limitRanges = tryRead(() => context.list(LIMIT_RANGES_READ.apiResource));
  if (limitRanges instanceof StepFailure) return false;
  const limits = { ...resourceDefaultsOf(limitRanges)?.limits, ...resources?.limits };
  return isGuaranteed({ resources: { limits } });
}

export function keepGuaranteed(pod: Pod, justAdded: boolean, options: Options, context: Context<Pod>): void {
  // The first container is never ours, and settles it for most pods.
  const first = pod.spec.containers?.[0];
  if (!first || !isGuaranteed(first)) return;
  const [app, added] = splitByAuthor(pod, context.request.object as Pod);
  if (!app.every(isGuaranteed) || keepsPodLevelResources(pod, context.kubeVersion)) return;
  for (const container of added) {
    const { name } = container;
    const declared = containerNamed(options.injected, name);
    // The warning of a run that edits would stay, even if a later step fills the gap.
    if (!declared || isGuaranteed(container) || pinResources(container, declared) || justAdded) continue;
    if (getsDefaultLimits(container, context)) continue;
    context.warn(
      `the pod loses its Guaranteed QoS class, unless a LimitRange gives container ${quote(name)} both cpu and memory`,
    );
  }
}

/** Removes the container's own amounts of what it shares with the pod. */
export function sharePodLevelResources(container: Container, pod: Pod): void {
  const { requests, limits } = container.resources ?? {};
  const shared = Object.keys({ ...requests, ...limits }).filter((name) => isLeftToPod(name, container, pod));
  leaveToPod(container, shared, () => true);
  if (countKeys(container.resources ?? {}) === 0) delete container.resources;
}
