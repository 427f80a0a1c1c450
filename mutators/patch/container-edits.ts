// Which containers a fragment reaches, and what has to give way afterwards, since it was written for any pod.
import { original } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { copyJson, valueAt, type JsonRecord } from '../../src/kube/json.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import { gracePeriodOf, HOOKS, shortenSleeps, typeOfContainer, type ContainerType } from '../shared/containers.ts';
import { dropCappingDiskLimits, hasDiskLimit } from '../shared/resources.ts';
import { MountEdits } from './mount-edits.ts';

export class ContainerEdits {
  readonly mounts: MountEdits;

  /** The containers that the fragment has given resources. */
  private readonly resized = new Set<Container>();

  /** The fragment's `lifecycle` for each container that it gives one. */
  private readonly lifecycles = new Map<Container, unknown>();

  /** @param pod unless the object is of another kind, whose pods are judged when they are created */
  constructor(
    private readonly pod: Pod | undefined,
    private readonly types: readonly ContainerType[] | undefined,
    private readonly context: Context,
  ) {
    this.mounts = new MountEdits(context);
  }

  /** Whether `name: "*"` stands for this container of this list. */
  isChosen(container: JsonRecord, list: string): boolean {
    const isInjected = (name: string): boolean => !!this.pod && this.context.isInjected(name);
    return this.types?.includes(typeOfContainer(container as unknown as Container, list, isInjected)) ?? true;
  }

  record(entry: JsonRecord, { resources, lifecycle, volumeMounts }: JsonRecord): void {
    const container = entry as unknown as Container;
    if (resources) this.resized.add(container);
    if (lifecycle && !this.lifecycles.has(container)) this.lifecycles.set(container, lifecycle);
    this.mounts.record(container, volumeMounts);
  }

  /** Takes back or adjusts what would make the pod invalid, keep it from starting or get it evicted. */
  fit(): void {
    const { pod, context } = this;
    if (!pod) return;
    this.restoreSleeps(pod);
    this.fitSleeps(pod);
    this.mounts.fit(pod);
    const limited = [...this.resized].filter((one) => hasDiskLimit(one) && !hasDiskLimit(original(one)));
    dropCappingDiskLimits(limited, pod, context);
    // The API server sends an empty one, and would put it back.
    for (const container of limited) container.resources ??= original(container).resources && {};
  }

  /** A default that an earlier round has cut gets its length back, once a later step has raised the grace period. */
  private restoreSleeps(pod: Pod): void {
    const received = this.context.request.object as Pod;
    if (this.lifecycles.size === 0 || gracePeriodOf(pod) <= gracePeriodOf(received)) return;
    const sent = new Map(runningContainers(received).map(({ name, lifecycle }) => [name, lifecycle]));
    for (const [{ name, lifecycle }, wanted] of this.lifecycles) {
      for (const hook of HOOKS) {
        const [sleep, seconds] = [lifecycle?.[hook]?.sleep, valueAt(wanted, [hook, 'sleep', 'seconds'])];
        const wasCut = sleep?.seconds === gracePeriodOf(received) && !sent.get(name)?.[hook];
        if (wasCut && typeof seconds === 'number' && seconds > sleep.seconds) sleep.seconds = seconds;
      }
    }
  }

  private fitSleeps(pod: Pod): void {
    const gracePeriod = gracePeriodOf(pod);
    const isShorter = gracePeriod < gracePeriodOf(original(pod));
    for (const container of isShorter ? runningContainers(pod) : this.lifecycles.keys()) {
      const { name, lifecycle } = container;
      if (!lifecycle) continue;
      const before = original(container).lifecycle;
      for (const hook of shortenSleeps(container, gracePeriod)) {
        const own = before?.[hook];
        // An override that has no time to sleep leaves the container's own hook in place.
        if (own && !own.sleep) lifecycle[hook] ??= copyJson(own);
        if ((own?.sleep?.seconds ?? 0) <= gracePeriod) continue;
        this.context.warn(`container ${quote(name)}: the ${hook} sleep was cut to the grace period of ${gracePeriod}s`);
      }
      if (!before && Object.keys(lifecycle).length === 0) delete container.lifecycle;
    }
  }
}
