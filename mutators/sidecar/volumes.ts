// Adding a step's volumes to a pod that may have taken their names, and why the API server might refuse the result.
import type { V1EnvVar, V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import { peek } from '../../src/engine/draft.ts';
import { jsonEqual } from '../../src/kube/json.ts';
import { storedForm } from '../../src/kube/model/stored-form.ts';
import { structType } from '../../src/kube/model/types.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { runningContainers } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';
import { containerNamed } from '../shared/containers.ts';
import { directoryOf, isClaim, resolverFor } from '../shared/mounts.ts';
import type { Options } from './options.ts';

function sourceOf(volume: V1Volume): unknown {
  // An image may since have been rewritten to a mirror, which keeps the last part of its name.
  const image = volume.image && { reference: volume.image.reference?.split('/').at(-1) };
  const stored = storedForm({ ...volume, name: undefined, image }, structType('Volume'));
  // The API server keeps `optional: false` and its like, but in a volume they mean the same as no value.
  return JSON.parse(JSON.stringify(stored, (_key, value: unknown) => (value === false ? undefined : value)));
}

function isSameVolume(left: V1Volume, right: V1Volume): boolean {
  return jsonEqual(left, right) || jsonEqual(sourceOf(left), sourceOf(right));
}

function alternativeName(name: string, attempt: number): string {
  const suffix = attempt === 1 ? '-patchbay' : `-patchbay-${attempt}`;
  return name.slice(0, 63 - suffix.length) + suffix;
}

/** One step's volumes, and what each is called in one pod. */
export class StepVolumes {
  private readonly inPod = new Map<string, V1Volume>();
  private readonly names = new Map<string, string>();
  /** Those that `ensure` has put into the pod, under the names that they have there. */
  readonly added: V1Volume[] = [];

  constructor(
    private readonly pod: Pod,
    private readonly options: Options,
  ) {
    for (const volume of pod.spec.volumes ?? []) this.inPod.set(volume.name, volume);
    const running = runningContainers(pod);
    for (const container of options.injected) {
      const present = containerNamed(running, container.name);
      if (present) this.learnFrom(container, present);
    }
  }

  /** Whether a volume of the pod may stand in for the step's of the same name, whatever its source. */
  private reuses(existing: V1Volume): boolean {
    const { onVolumeConflict, fileVolume, devices, envFiles } = this.options;
    if (onVolumeConflict !== 'reuse' || existing.name === fileVolume?.volume.name) return false;
    if (devices.includes(existing.name) && !isClaim(existing)) return false;
    return !envFiles.includes(existing.name) || !!existing.emptyDir;
  }

  /** A container that is in the pod already shows which volumes are ours, even if someone has changed them since. */
  private learnFrom(declared: Container, present: Container): void {
    for (const { name, mountPath } of declared.volumeMounts ?? []) {
      const mount = present.volumeMounts?.find((candidate) => candidate.mountPath === mountPath);
      if (mount && this.inPod.has(mount.name)) this.names.set(name, mount.name);
    }
  }

  /** The first of `name`, `name-patchbay`, `name-patchbay-2`… that is free or that holds this very volume. */
  nameOf(name: string): string {
    const known = this.names.get(name);
    if (known !== undefined) return known;
    const volume = this.options.volumes.find((candidate) => candidate.name === name);
    if (!volume) return name;
    const found = this.findName(volume);
    this.names.set(name, found);
    return found;
  }

  private findName(volume: V1Volume): string {
    const { name } = volume;
    const ours = new Set([...this.options.volumes.map((other) => other.name), ...this.names.values()]);
    for (let attempt = 0; ; attempt++) {
      const candidate = attempt === 0 ? name : alternativeName(name, attempt);
      if (attempt > 0 && ours.has(candidate)) continue;
      const existing = this.inPod.get(candidate);
      if (!existing || (attempt === 0 && this.reuses(existing)) || isSameVolume(existing, volume)) return candidate;
    }
  }

  /** A variable that is read from a file names its volume too. */
  withNamesInPod(env: readonly V1EnvVar[]): V1EnvVar[] {
    return env.map((variable) => {
      const file = variable.valueFrom?.fileKeyRef;
      if (!file) return variable;
      return { ...variable, valueFrom: { fileKeyRef: { ...file, volumeName: this.nameOf(file.volumeName) } } };
    });
  }

  /** The volume that has this name in the pod, or will have once it is added. */
  volumeNamed(name: string): V1Volume | undefined {
    return this.inPod.get(name) ?? this.options.volumes.find((volume) => this.nameOf(volume.name) === name);
  }

  /** Those of these volumes of the step that the pod has, as it has them. One that merely stands in is not among them. */
  presentInPod(volumes: readonly V1Volume[]): V1Volume[] {
    return volumes.flatMap((volume) => {
      const held = this.inPod.get(this.nameOf(volume.name));
      return held && isSameVolume(held, volume) ? held : [];
    });
  }

  isInPod(name: string): boolean {
    return this.inPod.has(this.nameOf(name));
  }

  /** Makes sure that the pod has the volume, and gives its name there. */
  ensure(name: string): string {
    const given = this.nameOf(name);
    const volume = !this.inPod.has(given) && this.options.volumes.find((candidate) => candidate.name === name);
    if (volume) {
      const named = { ...volume, name: given };
      (this.pod.spec.volumes ??= []).push(named);
      this.inPod.set(given, named);
      this.added.push(named);
    }
    return given;
  }

  /** Whether the mount is one that the step gives its targets. */
  isOurMount({ name, mountPath }: V1VolumeMount): boolean {
    return this.options.volumeMounts.some((ours) => ours.mountPath === mountPath && this.nameOf(ours.name) === name);
  }

  /**
   * The one of a container's mounts that has the place of ours. A step may mount at both `/run` and `/var/run`, for images
   * without the link.
   */
  mountInPlaceOf(ours: V1VolumeMount, mounts: readonly V1VolumeMount[], budget: WorkBudget): V1VolumeMount | undefined {
    const exact = mounts.find(({ mountPath }) => mountPath === ours.mountPath);
    if (exact) return exact;
    const resolve = resolverFor(mounts);
    const place = resolve(ours.mountPath);
    return mounts.find((other) => {
      budget.spend(String(other.mountPath).length >> 1);
      if (resolve(other.mountPath) !== place) return false;
      return !this.isOurMount(other) || directoryOf(other.mountPath) === directoryOf(ours.mountPath);
    });
  }

  /** Gives the container a mount, unless it has it. False if the container has another use for the path or volume. */
  mount(container: Container, mount: V1VolumeMount, budget: WorkBudget): boolean {
    const name = this.nameOf(mount.name);
    const existing = this.mountInPlaceOf(mount, peek(container, 'volumeMounts') ?? [], budget);
    if (existing) return existing.name === name;
    const devices = container.volumeDevices?.map((one) => ({ name: one.name, mountPath: one.devicePath }));
    if (devices && (devices.some((one) => one.name === name) || this.mountInPlaceOf(mount, devices, budget)))
      return false;
    (container.volumeMounts ??= []).push({ ...mount, name: this.ensure(mount.name) });
    return true;
  }
}

function volumeNamed(name: string, { spec }: Pod): V1Volume | undefined {
  return spec.volumes?.find((volume) => volume.name === name);
}

/** An ephemeral volume's claim is named after the pod and the volume, and no other volume may refer to it. */
export function claimProblem(added: readonly V1Volume[], pod: Pod): string | undefined {
  if (!added.some(isClaim)) return undefined;
  const volumes = pod.spec.volumes ?? [];
  const claimOf = ({ name }: V1Volume): string => `${pod.metadata?.name ?? ''}-${name}`;
  if (added.some((volume) => volume.ephemeral && claimOf(volume).length > 253)) {
    return "the pod's name is too long for the claim of an ephemeral volume";
  }
  const created = new Set(volumes.filter(({ ephemeral }) => ephemeral).map(claimOf));
  const taken = volumes.find(({ persistentVolumeClaim }) => created.has(persistentVolumeClaim?.claimName ?? ''));
  return taken && `the claim of volume ${quote(taken.name)} has the name that an ephemeral volume's claim would get`;
}

/** A container of the step's name that came with the pod can have pointed the step's volumes at any of the pod's. */
export function deviceProblem(added: readonly Container[], pod: Pod): string | undefined {
  for (const { name: container, volumeDevices = [], volumeMounts = [] } of added) {
    const uses = [...volumeDevices, ...volumeMounts];
    for (const { name } of volumeDevices) {
      const volume = volumeNamed(name, pod);
      if (volume && isClaim(volume) && uses.filter((use) => use.name === name).length === 1) continue;
      return `container ${quote(container)} cannot have the pod's volume ${quote(name)} as a device`;
    }
  }
  return undefined;
}

/** @param names the volumes that a `fileKeyRef` reads from */
export function envFileProblem(names: readonly string[], pod: Pod): string | undefined {
  const name = names.find((candidate) => !volumeNamed(candidate, pod)?.emptyDir);
  return name && `a fileKeyRef needs an emptyDir volume named ${quote(name)}, which the pod lacks`;
}
