// Controllers: the users that Kubernetes' own act as, and how they find what they own.
import type { AdmissionRequest } from './admission.ts';
import { isRecord, valueAt, type Path } from './json.ts';
import type { LabelSelector } from './label-selector.ts';
import { BUILT_IN_WORKLOADS } from './model/overlay/workloads.ts';
import type { KubeObject, Metadata, StringMap } from './objects.ts';
import { labelSelector } from './schemas.ts';

export function controllerUser(name: string): string {
  return `system:serviceaccount:kube-system:${name}`;
}

/** Without `--use-service-account-credentials`, every controller acts as the controller manager. */
export function isFromController({ userInfo }: AdmissionRequest, names: readonly string[]): boolean {
  const { username } = userInfo;
  return username === 'system:kube-controller-manager' || names.some((name) => username === controllerUser(name));
}

/** Those of Kubernetes' own controllers that create pods. */
export const POD_CONTROLLERS = Object.values(BUILT_IN_WORKLOADS).flatMap(({ controller }) => controller ?? []);

export type OwnerReference = NonNullable<Metadata['ownerReferences']>[number];

export function controllerOf({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata?.ownerReferences?.find(({ controller }) => controller);
}

/** A workload's selector. A ReplicationController's is a plain map of labels. A custom kind's in any other form is empty. */
export function selectorOf(workload: KubeObject, path: Path): LabelSelector {
  const selector = valueAt(workload, path);
  if (!isRecord(selector)) return {};
  if (Object.values(selector).every((value) => typeof value === 'string'))
    return { matchLabels: selector as StringMap };
  return labelSelector.safeParse(selector).success ? selector : {};
}

export function keyOfWorkload(namespace: string | undefined, type: string, name: string | undefined): string {
  return `${namespace}/${type}/${name}`;
}
