// Which containers a fragment reaches, and which of its edits are undone because the pod could not run with them.
import type { V1EnvVar, V1VolumeMount } from '@kubernetes/client-node';
import { original, peek } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { copyJson, jsonEqual, valueAt, type JsonRecord } from '../../src/kube/json.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { keepsPodLevelResources } from '../../src/kube/pod-level-resources.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import {
  giveWay,
  leaveToPod,
  podLevelConflicts,
  requestLimitConflicts,
  type Side,
} from '../../src/kube/resource-conflicts.ts';
import { quote } from '../../src/kube/text.ts';
import { gracePeriodOf, HOOKS, shortenSleeps, typeOfContainer, type ContainerType } from '../shared/containers.ts';
import { dropCappingDiskLimits, hasDiskLimit } from '../shared/disk-limit.ts';
import { findInEnvFrom } from '../shared/env-from.ts';
import {
  leftOutMount,
  leftOutVariables,
  nestingProblem,
  NO_SUBPATH,
  notFilledYet,
  variablesNeeding,
  volumesFilledBy,
  type Nesting,
} from '../shared/mounts.ts';

function keyOf({ name, mountPath }: V1VolumeMount): string {
  return `${name}:${mountPath}`;
}

function ephemeralProblem({ subPath, subPathExpr }: V1VolumeMount, hasVolume: boolean): string | undefined {
  if (!hasVolume) return 'the pod was created without its volume';
  return subPath || subPathExpr ? NO_SUBPATH : undefined;
}

/** The API server refuses `RestartContainer` in a pod that never restarts, and from 1.36 in a plain init container. */
export function dropResizeRestarts(container: { resizePolicy?: unknown }): void {
  const rules = container.resizePolicy;
  if (!Array.isArray(rules)) return;
  const kept = rules.filter((rule) => valueAt(rule, ['restartPolicy']) !== 'RestartContainer');
  if (kept.length === rules.length) return;
  if (kept.length > 0) container.resizePolicy = kept;
  else delete container.resizePolicy;
}

export class ContainerEdits {
  /** The containers that the fragment has given resources. */
  private readonly resized = new Set<Container>();

  /** The fragment's `lifecycle` for each container that it gives one. */
  private readonly lifecycles = new Map<Container, unknown>();

  /** The containers that the fragment has given mounts. */
  private readonly mounted = new Set<Container>();

  /** The fragment's mounts, some of which an earlier round may have made. */
  private readonly mounts = new Set<string>();

  /** The names of the fragment's own volumes, which no step fills for it. */
  private readonly volumes = new Set<unknown>();

  /** @param pod unless the object is of another kind, whose pods are checked when they are created */
  constructor(
    readonly pod: Pod | undefined,
    private readonly types: readonly ContainerType[] | undefined,
    private readonly context: Context,
  ) {}

  /** Whether `name: "*"` stands for this container of this list. */
  isChosen(container: JsonRecord, list: string): boolean {
    const isInjected = (name: string): boolean => !!this.pod && this.context.isInjected(name);
    return this.types?.includes(typeOfContainer(container as unknown as Container, list, isInjected)) ?? true;
  }

  record(entry: JsonRecord, { resources, lifecycle, volumeMounts }: JsonRecord): void {
    const container = entry as unknown as Container;
    if (resources) this.resized.add(container);
    if (lifecycle && !this.lifecycles.has(container)) this.lifecycles.set(container, lifecycle);
    if (volumeMounts) this.mounted.add(container);
    if (Array.isArray(volumeMounts)) for (const mount of volumeMounts as V1VolumeMount[]) this.mounts.add(keyOf(mount));
  }

  /** Takes the variables out of the fragment's `fields` that would hide those of the container's `envFrom`. */
  dropHidingVariables(container: JsonRecord, fields: JsonRecord): void {
    if (!peek(container, 'envFrom')) return;
    const env = fields.env as V1EnvVar[];
    const named = env.filter((entry) => typeof valueAt(entry, ['name']) === 'string');
    const { defined, leftOut } = findInEnvFrom(container as unknown as Container, named, this.context);
    const hiding = new Set(named.filter(({ name }) => defined.has(name) || leftOut.has(name)));
    if (hiding.size === env.length) delete fields.env;
    else fields.env = env.filter((entry) => !hiding.has(entry));
  }

  recordVolumes(volumes: readonly JsonRecord[]): void {
    for (const { name } of volumes) this.volumes.add(name);
  }

  /** Reverts or adjusts what would make the pod invalid, keep it from starting or get it evicted. Without `adjusts`, only the first. */
  fit(adjusts: boolean): void {
    const { pod, context } = this;
    if (!pod) return;
    this.restoreSleeps(pod);
    this.fitSleeps(pod);
    if (adjusts || context.oldObject) this.fitMounts(pod);
    if (pod.spec?.restartPolicy === 'Never' && original(pod).spec?.restartPolicy !== 'Never')
      runningContainers(pod).forEach(dropResizeRestarts);
    this.fitAmounts(pod);
    if (!adjusts) return;
    const limited = [...this.resized].filter((one) => hasDiskLimit(one) && !hasDiskLimit(original(one)));
    dropCappingDiskLimits(limited, pod, context);
    // The API server sends an empty one, and would put it back.
    for (const container of limited) container.resources ??= original(container).resources && {};
  }

  /** A request or a limit that the step has filled in gives way to those that the pod had. */
  private fitAmounts(pod: Pod): void {
    if (this.resized.size === 0) return;
    const hasPodLevel = keepsPodLevelResources(pod, this.context.kubeVersion) && !!original(pod).spec.resources;
    const podLevel = hasPodLevel ? podLevelConflicts(pod) : [];
    for (const container of this.resized) {
      const isNew = (side: Side, name: string): boolean => original(container).resources?.[side]?.[name] == null;
      leaveToPod(container, podLevel, isNew);
      for (const name of requestLimitConflicts(container)) {
        if (isNew('limits', name) !== isNew('requests', name))
          giveWay(container, name, isNew('limits', name) ? 'limits' : 'requests');
      }
    }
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

  /** Tells which init container of another step fills a volume only after the container of this name has run. */
  private laterFillers(
    pod: Pod,
    volumeNamed: Nesting['volumeNamed'],
  ): (name: string, volume: string) => string | undefined {
    const initContainers = original(pod).spec.initContainers ?? [];
    const positions = new Map(initContainers.map(({ name }, position) => [name, position]));
    const fillers = new Map<string, string>();
    for (const container of initContainers) {
      for (const volume of volumesFilledBy(container, volumeNamed)) {
        const isForeign = volumeNamed(volume)?.emptyDir && !this.volumes.has(volume);
        if (isForeign && !fillers.has(volume)) fillers.set(volume, container.name);
      }
    }
    return (name, volume) => {
      const filler = fillers.get(volume);
      const isLater = filler !== undefined && (positions.get(name) ?? Infinity) < (positions.get(filler) ?? 0);
      return isLater && this.context.isInjected(filler) ? filler : undefined;
    };
  }

  /** Leaves out the mounts that would keep a container from starting. */
  private fitMounts(pod: Pod): void {
    if (this.mounted.size === 0) return;
    const { context } = this;
    const volumes = new Map(pod.spec.volumes?.map((volume) => [volume.name, volume]));
    const nesting: Nesting = {
      volumeNamed: (name) => volumes.get(name),
      isOurs: (mount) => this.mounts.has(keyOf(mount)),
      budget: context.budget,
    };
    const awaitedFiller = this.laterFillers(pod, nesting.volumeNamed);
    for (const container of this.mounted) {
      const mounts = container.volumeMounts;
      if (!Array.isArray(mounts)) continue;
      const before = original(container).volumeMounts;
      const own = new Map(before?.map((mount) => [mount.mountPath, mount]));
      const ours = new Set(mounts.filter((mount) => !jsonEqual(mount, own.get(mount.mountPath))));
      const others = mounts.filter((mount) => !ours.has(mount));
      const leftOut = new Set<V1VolumeMount>();
      for (const mount of ours) {
        const replaced = own.get(mount.mountPath);
        const filler = !replaced && awaitedFiller(container.name, mount.name);
        const problem =
          (context.oldObject && ephemeralProblem(mount, volumes.has(mount.name))) ||
          (filler && notFilledYet(filler)) ||
          // Where the container's own mount was no better, its author knows that the mount point is there.
          (!(replaced && nestingProblem(replaced, others, nesting)) && nestingProblem(mount, others, nesting));
        const stays = problem ? replaced : mount;
        if (stays) others.push(stays);
        if (!problem) continue;
        context.warn(leftOutMount(container.name, mount, problem));
        leftOut.add(mount);
      }
      if (leftOut.size === 0) continue;
      const kept = mounts.flatMap((mount) => (leftOut.has(mount) ? (own.get(mount.mountPath) ?? []) : mount));
      container.volumeMounts = kept.length > 0 || before ? kept : undefined;
      const missing = [...leftOut].filter(({ mountPath }) => !own.has(mountPath));
      this.revertVariables(container, missing);
    }
  }

  private revertVariables(container: Container, leftOut: readonly V1VolumeMount[]): void {
    const { env } = container;
    if (!Array.isArray(env)) return;
    const isNew = (entry: V1EnvVar): boolean => original(entry) === entry;
    const ours = env.filter((entry) => isNew(entry) || !jsonEqual(entry, original(entry)));
    const names = variablesNeeding(leftOut, ours, this.context.budget);
    if (names.size === 0) return;
    const kept = env.flatMap((entry) => (!names.has(entry.name) ? entry : isNew(entry) ? [] : original(entry)));
    container.env = kept.length > 0 || original(container).env ? kept : undefined;
    this.context.warn(leftOutVariables(container.name, names));
  }
}
