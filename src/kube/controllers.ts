// The users that Kubernetes' own controllers act as.
import type { AdmissionRequest } from './admission.ts';
import type { KubeObject, Metadata } from './objects.ts';

export function controllerUser(name: string): string {
  return `system:serviceaccount:kube-system:${name}`;
}

/** Without `--use-service-account-credentials`, every controller acts as the controller manager. */
export function isFromController({ userInfo }: AdmissionRequest, names: readonly string[]): boolean {
  const { username } = userInfo;
  return username === 'system:kube-controller-manager' || names.some((name) => username === controllerUser(name));
}

type OwnerReference = NonNullable<Metadata['ownerReferences']>[number];

export function controllerOf({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata?.ownerReferences?.find(({ controller }) => controller);
}

export function keyOfWorkload(namespace: string | undefined, type: string, name: string | undefined): string {
  return `${namespace}/${type}/${name}`;
}
