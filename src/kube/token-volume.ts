// The volume with the service account's token, which the API server mounts into a pod before any webhook runs.
import type { V1VolumeMount } from '@kubernetes/client-node';
import { suppliedByAdmission } from './authorship.ts';
import type { Container, Pod, PodSpec } from './objects.ts';
import { runningContainers } from './pod.ts';

export const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

export function mountsToken({ volumeMounts }: Container): boolean {
  return !!volumeMounts?.some((at) => at.mountPath === TOKEN_PATH);
}

export function isTokenVolumeName(name: unknown): boolean {
  return String(name).startsWith('kube-api-access-');
}

export function tokenMount(name: string): V1VolumeMount {
  return { name, readOnly: true, mountPath: TOKEN_PATH };
}

/** The name of the volume that the API server mounts: the first with its prefix. */
export function tokenVolumeOf({ volumes }: PodSpec): string | undefined {
  return volumes?.find(({ name }) => isTokenVolumeName(name))?.name;
}

/** The name of the token volume, unless the client has sent it, as it does with a pod from a backup. */
export function suppliedTokenVolume(received: Pod): string | undefined {
  const name = tokenVolumeOf(received.spec);
  return name && suppliedByAdmission(received, ['spec', 'volumes', { name }]) ? name : undefined;
}

/** Makes the list have the entry of this name exactly if `source` has it, and in the same place. */
function withEntryAsIn<Item extends { name: string }>(
  list: Item[] = [],
  source: readonly Item[] = [],
  name: string,
): Item[] {
  const result = list.filter((entry) => entry.name !== name);
  source.forEach((entry, index) => entry.name === name && result.splice(index, 0, entry));
  return result;
}

/** Edits the pod to have this volume and its mounts as `source` has them, or not at all without one. */
export function setTokenVolume(pod: Pod, name: string, source: Pod | undefined): void {
  pod.spec.volumes = withEntryAsIn(pod.spec.volumes, source?.spec.volumes, name);
  if (pod.spec.volumes.length === 0) delete pod.spec.volumes;
  const mounts = new Map(source && runningContainers(source).map(({ name, volumeMounts }) => [name, volumeMounts]));
  for (const container of runningContainers(pod)) {
    container.volumeMounts = withEntryAsIn(container.volumeMounts, mounts.get(container.name), name);
    if (container.volumeMounts.length === 0) delete container.volumeMounts;
  }
}
