// The volume with the service account's token, which the API server mounts into a pod before any webhook runs.
import type { V1VolumeMount } from '@kubernetes/client-node';
import { suppliedByAdmission } from './authorship.ts';
import type { Container, Pod, PodSpec } from './objects.ts';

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
