// A stored object, without what happened to it after its admission.
import { suppliedByAdmission } from '../kube/authorship.ts';
import { own, type JsonRecord } from '../kube/json.ts';
import { fieldSetsAt, fieldSetsOf, isManaged, managedKeys, type FieldSet } from '../kube/managed-fields.ts';
import { withoutMergedLabelKeys } from '../kube/match-label-keys.ts';
import type { KubeObject, Pod, StringMap } from '../kube/objects.ts';

function without<T extends object>(fields: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key))) as T;
}

const SET_BY_THE_SERVER = ['uid', 'resourceVersion', 'generation', 'creationTimestamp'];

export function asCreated(stored: KubeObject): KubeObject {
  const object = { ...without(stored, ['status']), metadata: without(stored.metadata ?? {}, SET_BY_THE_SERVER) };
  const wasBound = own(object.metadata.annotations, 'pv.kubernetes.io/bound-by-controller') !== undefined;
  if (stored.kind !== 'PersistentVolumeClaim' || !wasBound) return object;
  return { ...object, spec: without(stored.spec as JsonRecord, ['volumeName']) };
}

/** The API server cuts a prefix to 58 characters, and adds five of its own. */
function hasGeneratedName({ metadata: { name = '', generateName } = {} }: Pod): boolean {
  const prefix = generateName?.slice(0, 58);
  return !!prefix && name.startsWith(prefix) && /^[b-z2-9]{5}$/.test(name.slice(prefix.length));
}

export function podAsCreated(stored: Pod): Pod {
  const pod = asCreated(stored);
  // A binding leaves no trace in managedFields.
  const scheduled = suppliedByAdmission(stored, ['spec', 'nodeName']) ? ['nodeName'] : [];
  return {
    ...pod,
    metadata: without(pod.metadata ?? {}, hasGeneratedName(stored) ? ['name'] : []),
    spec: without(withoutMergedLabelKeys(stored).spec, ['ephemeralContainers', ...scheduled]),
  };
}

const COPIED_FROM_THE_NODE = ['topology.kubernetes.io/zone', 'topology.kubernetes.io/region'];

/** Without the labels and annotations that people, network plugins and the binding gave the pod while it ran. */
export function withoutLaterMetadata(pod: Pod): Pod {
  const metadata = { ...pod.metadata };
  const all = fieldSetsOf(pod);
  const creators = all.filter((fields) => isManaged([fields], ['spec', 'containers']));
  for (const field of ['labels', 'annotations'] as const) {
    const keysOf = (managers: readonly FieldSet[]): string[] => managedKeys(fieldSetsAt(managers, ['metadata', field]));
    const original = new Set(keysOf(creators));
    const later = [...keysOf(all), ...COPIED_FROM_THE_NODE].filter((key) => !original.has(key));
    const values: StringMap | undefined = metadata[field];
    if (values && creators.length > 0) metadata[field] = without(values, later);
  }
  return { ...pod, metadata };
}
