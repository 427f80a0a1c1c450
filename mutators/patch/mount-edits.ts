// The mounts that a fragment gives containers, less those that would keep a container from starting.
import type { V1EnvVar, V1VolumeMount } from '@kubernetes/client-node';
import { original } from '../../src/engine/draft.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { jsonEqual, type JsonRecord } from '../../src/kube/json.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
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

export class MountEdits {
  /** Those that the fragment has given mounts. */
  private readonly containers = new Set<Container>();

  /** The fragment's mounts, some of which an earlier round may have made. */
  private readonly mounts = new Set<string>();

  /** The names of the fragment's own volumes, which no step fills for it. */
  private readonly volumes = new Set<unknown>();

  constructor(private readonly context: Context) {}

  record(container: Container, mounts: unknown): void {
    if (mounts) this.containers.add(container);
    if (Array.isArray(mounts)) for (const mount of mounts as V1VolumeMount[]) this.mounts.add(keyOf(mount));
  }

  recordVolumes(volumes: readonly JsonRecord[]): void {
    for (const { name } of volumes) this.volumes.add(name);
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

  fit(pod: Pod): void {
    if (this.containers.size === 0) return;
    const { context } = this;
    const volumes = new Map(pod.spec.volumes?.map((volume) => [volume.name, volume]));
    const nesting: Nesting = {
      volumeNamed: (name) => volumes.get(name),
      isOurs: (mount) => this.mounts.has(keyOf(mount)),
      budget: context.budget,
    };
    const awaitedFiller = this.laterFillers(pod, (name) => volumes.get(name));
    for (const container of this.containers) {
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
      this.takeBackVariables(
        container,
        [...leftOut].filter(({ mountPath }) => !own.has(mountPath)),
      );
    }
  }

  private takeBackVariables(container: Container, leftOut: readonly V1VolumeMount[]): void {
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
