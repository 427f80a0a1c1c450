// What is decided anew in every round, since other steps, other webhooks and LimitRanges act after a container is added.
import type { Context } from '../../src/engine/mutator.ts';
import { splitByAuthor } from '../../src/kube/authorship.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { QOS_RESOURCES } from '../../src/kube/pod.ts';
import { parseQuantity } from '../../src/kube/quantity.ts';
import { quote } from '../../src/kube/text.ts';
import { containerNamed } from '../shared/containers.ts';
import { dropCappingDiskLimits, hasDiskLimit, isGuaranteed, keepsPodLevelResources } from '../shared/resources.ts';
import type { Options } from './options.ts';
import { reordered } from './position.ts';

/** The pod's containers for these of the step, unless the client has sent them. */
function addedFor(declared: readonly Container[], pod: Pod, { request }: Context<Pod>): Container[] {
  if (declared.length === 0) return [];
  return splitByAuthor(pod, request.object as Pod)[1].filter(({ name }) => containerNamed(declared, name));
}

/** Whether one of a step's init containers writes to a volume that the other container mounts. */
function fillsFor(filler: Container, user: Container, { isInjected }: Context<Pod>): boolean {
  if (filler.restartPolicy === 'Always' || !isInjected(filler.name)) return false;
  const used = new Set(user.volumeMounts?.map(({ name }) => name));
  return !!filler.volumeMounts?.some(({ name, readOnly }) => !readOnly && used.has(name));
}

export function keepPosition(pod: Pod, { position, injected }: Options, context: Context<Pod>): void {
  const list = pod.spec.initContainers;
  if (typeof position === 'string' || !list) return;
  const ours = addedFor(injected, pod, context).filter((container) => list.includes(container));
  const moved = reordered(position, list, ours);
  if (!moved) return;
  for (const container of ours) {
    const wasAhead = new Set(list.slice(0, list.indexOf(container)));
    const isAhead = new Set(moved.slice(0, moved.indexOf(container)));
    const bound = list.find((other) => {
      if (wasAhead.has(other) === isAhead.has(other)) return false;
      return wasAhead.has(other) ? fillsFor(other, container, context) : fillsFor(container, other, context);
    });
    if (!bound) continue;
    return context.warn(
      `container ${quote(container.name)} is not at its position: it cannot pass ${quote(bound.name)}, since one fills a volume for the other`,
    );
  }
  pod.spec.initContainers = moved;
}

export function keepDiskUncapped(pod: Pod, { injected }: Options, context: Context<Pod>): void {
  const limited = addedFor(injected.filter(hasDiskLimit), pod, context).filter(hasDiskLimit);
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
    context.warn(
      `the pod loses its Guaranteed QoS class, unless a LimitRange gives container ${quote(name)} both cpu and memory`,
    );
  }
}
