// The objects of its namespace that a pod's spec names.
import { own, valueAt } from './json.ts';
import type { KubeObject, Pod, StringMap } from './objects.ts';
import { accountNameOf, runningContainers } from './pod.ts';

export const REFERENCED_RESOURCES = ['configmaps', 'secrets', 'serviceaccounts', 'persistentvolumeclaims'];

interface Selector {
  readonly name?: string;
  readonly optional?: boolean;
  readonly key?: string;
  readonly items?: readonly { key: string }[];
}

export interface DataReference {
  readonly kind: 'ConfigMap' | 'Secret';
  readonly name: string;
  readonly key?: string;
  /** Whether the pod starts without it. */
  readonly isOptional: boolean;
}

/** One for each key that the pod selects. */
function dataReferencesOf(pod: Pod): DataReference[] {
  const references: DataReference[] = [];
  const add = (kind: DataReference['kind'], { name, optional, key: only, items }: Selector = {}): void => {
    if (!name) return;
    for (const key of items?.length ? items.map((item) => item.key) : [only])
      references.push({ kind, name, key, isOptional: !!optional });
  };
  for (const volume of pod.spec.volumes ?? []) {
    const { configMap, secret, projected, csi, azureFile } = volume;
    add('ConfigMap', configMap);
    add('Secret', secret && { ...secret, name: secret.secretName });
    add('Secret', csi?.nodePublishSecretRef);
    add('Secret', { name: azureFile?.secretName });
    // The storage drivers from before CSI, such as iscsi, share this field.
    for (const source of Object.values(volume)) add('Secret', valueAt(source, ['secretRef']) ?? undefined);
    for (const source of projected?.sources ?? []) {
      add('ConfigMap', source.configMap);
      add('Secret', source.secret);
    }
  }
  for (const { env = [], envFrom = [] } of runningContainers(pod)) {
    for (const { valueFrom } of env) {
      add('ConfigMap', valueFrom?.configMapKeyRef);
      add('Secret', valueFrom?.secretKeyRef);
    }
    for (const { configMapRef, secretRef } of envFrom) {
      add('ConfigMap', configMapRef);
      add('Secret', secretRef);
    }
  }
  // The kubelet tries the pull without a Secret that is missing.
  for (const { name } of pod.spec.imagePullSecrets ?? []) add('Secret', { name, optional: true });
  return references;
}

/** The ConfigMaps, Secrets and keys without which the pod does not start, by a text that is the same for the same one. */
export function requiredDataOf(pod: Pod): Map<string, DataReference> {
  const required = dataReferencesOf(pod).filter(({ isOptional }) => !isOptional);
  return new Map(required.map((one) => [`${one.kind}/${one.name}/${one.key ?? ''}`, one]));
}

/** Whether the pod names the object, be it as optional. */
export function refersTo(pod: Pod, { kind, name }: { kind: string; name: string }): boolean {
  if (kind === 'ServiceAccount') return accountNameOf(pod.spec) === name;
  if (kind === 'PersistentVolumeClaim')
    return !!pod.spec.volumes?.some(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName === name);
  return dataReferencesOf(pod).some((one) => one.kind === kind && one.name === name);
}

export function lacksKey(configMap: KubeObject, key: string): boolean {
  return ['data', 'binaryData'].every((field) => own(configMap[field] as StringMap | undefined, key) === undefined);
}
