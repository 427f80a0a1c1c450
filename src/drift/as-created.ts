// A stored object, without what happened to it after its admission.
import { suppliedByAdmission } from '../kube/authorship.ts';
import { isRecord, own, valueAt, type JsonRecord } from '../kube/json.ts';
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
  const scheduled = suppliedByAdmission(stored, ['f:spec', 'f:nodeName']) ? ['nodeName'] : [];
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
  const entries = metadata.managedFields ?? [];
  const creators = entries.filter(({ fieldsV1 }) => valueAt(fieldsV1, ['f:spec', 'f:containers']));
  for (const field of ['labels', 'annotations'] as const) {
    const keysOf = (owners: typeof entries): string[] =>
      owners.flatMap(({ fieldsV1 }) => {
        const owned = valueAt(fieldsV1, ['f:metadata', `f:${field}`]);
        return isRecord(owned) ? Object.keys(owned).map((key) => key.slice('f:'.length)) : [];
      });
    const original = new Set(keysOf(creators));
    const later = [...keysOf(entries), ...COPIED_FROM_THE_NODE].filter((key) => !original.has(key));
    const values: StringMap | undefined = metadata[field];
    if (values && creators.length > 0) metadata[field] = without(values, later);
  }
  return { ...pod, metadata };
}
