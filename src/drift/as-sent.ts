// A stored object as it was created, a pod as it first reached the steps, and the request that would create either again.
// managedFields is recorded before admission, so it tells which fields the client sent; the owner's template also tells
// their values, which admission may have overwritten.
import type { Environment } from '../engine/plan.ts';
import type { AdmissionRequest } from '../kube/admission.ts';
import { suppliedByAdmission } from '../kube/authorship.ts';
import { controllerOf, controllerUser } from '../kube/controllers.ts';
import { own, type JsonRecord } from '../kube/json.ts';
import { hasGeneratedName, parseApiResource, workloadOf } from '../kube/kinds.ts';
import {
  fieldSetsAt,
  fieldSetsOf,
  hasNoParts,
  isManaged,
  managedEntries,
  managedKeys,
  type FieldSet,
} from '../kube/managed-fields.ts';
import { resourceDefaultsOf } from '../kube/limit-range.ts';
import { withoutMergedLabelKeys } from '../kube/match-label-keys.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod, StringMap } from '../kube/objects.ts';
import { tokenVolumeOf } from '../kube/token-volume.ts';
import { afterBuiltInAdmission, withRuntimeClass } from '../simulate/built-in-admission.ts';
import { withResourceDefaults } from '../simulate/limit-ranger.ts';
import { PLACEHOLDERS, type Placeholders } from '../simulate/placeholders.ts';
import { requestOf, type User } from '../simulate/requests.ts';
import { Branch, isRepeat, segmentOf, segmentsOf, treeOf, withTree, type FieldPath } from './field-tree.ts';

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

/** @param fieldSets what each manager has here; empty if none has anything */
function sentPart(stored: unknown, template: unknown, fieldSets: readonly FieldSet[], isEntry = false): unknown {
  if (fieldSets.length === 0) return template;
  if (!(stored instanceof Branch)) return template ?? stored;
  const { name, listMapKeys, isOwnedWhole } = stored.type;
  const isList = name === 'list';
  // Entries that share their key are recorded as one, without their fields.
  const isDuplicate = isEntry && fieldSets.some(hasNoParts);
  if (isOwnedWhole || isDuplicate || (isList && !listMapKeys)) return template ?? stored;

  const written = template instanceof Branch ? template : undefined;
  const sent = new Branch(stored.type);
  for (const key of new Set([...(written?.keys() ?? []), ...stored.keys()])) {
    const fields = fieldSetsAt(fieldSets, [segmentOf(key, stored.type)]);
    // A later entry of a key that the client sent once is not the client's.
    if (isList && isRepeat(key) && !written?.has(key) && !fields.some(hasNoParts)) continue;
    const part = sentPart(stored.get(key), written?.get(key), fields, isList);
    // One who has edited an injected container owns that field, but not the container's name.
    const isWhole = !isList || !(part instanceof Branch) || part.has(listMapKeys?.[0] ?? '');
    if (part !== undefined && isWhole) sent.set(key, part);
  }
  return sent;
}

/** Only the pod's creator has sent a container's name. */
function isFromCreator(fields: FieldSet): boolean {
  return isManaged(managedEntries(fieldSetsAt([fields], ['spec', 'containers'])), ['name']);
}

/** Whether managedFields tells what the pod's creator sent. Anyone who may edit the pod can clear it. */
export function recordsAuthorship(pod: Pod): boolean {
  return fieldSetsOf(pod).some(isFromCreator);
}

/** Whether someone has written to this path since the pod was created, as `kubectl set image` and a resize do. */
export function wasEditedLater(pod: Pod, path: FieldPath): boolean {
  const later = fieldSetsOf(pod).filter((fields) => !isFromCreator(fields));
  return isManaged(later, segmentsOf(path));
}

/**
 * Without the edits of any webhook, and with those of the built-in plugins. With no managedFields, all is the client's.
 *
 * @param template the one that this very pod was made from
 */
export function podAsSent(
  stored: Pod,
  { cluster, kubeVersion }: Environment,
  template?: KubeObject,
  limitRanges: readonly KubeObject[] = [],
): Pod {
  const created = withoutLaterMetadata(podAsCreated(stored));
  if (!recordsAuthorship(stored)) return created;
  // A field that someone wrote later is as in the template, or was not sent. Without one, its new value is the best guess.
  const fieldSets = fieldSetsOf(stored).filter((fields) => !template || isFromCreator(fields));
  const tree = sentPart(treeOf(created), template && treeOf(template), fieldSets) as Branch;
  const sent = withDefaults(withTree(created, tree), kubeVersion);
  const suffix = tokenVolumeOf(stored.spec)?.split('-').at(-1) ?? PLACEHOLDERS.suffix;
  const received = withRuntimeClass(afterBuiltInAdmission(sent, { ...PLACEHOLDERS, suffix }), cluster);
  const { spec } = received;
  const { priorityClassName, priority, preemptionPolicy } = stored.spec;
  if (spec.priorityClassName === priorityClassName) Object.assign(spec, { priority, preemptionPolicy });
  const defaults = resourceDefaultsOf(limitRanges);
  return defaults ? withResourceDefaults(received, defaults) : received;
}

/** Nothing records who created an object, but its owner tells for most pods. */
export function creatorOf(object: KubeObject): User | undefined {
  const owner = controllerOf(object);
  if (owner?.kind === 'Node') return { name: `system:node:${owner.name}`, groups: ['system:nodes'] };
  const controller = owner && workloadOf(owner)?.controller;
  return controller ? { name: controllerUser(controller) } : undefined;
}

/** Stands for a request's sender that nothing records. Other placeholders give another. */
export function unknownUser({ ordinal }: Placeholders): User {
  const name = `unknown-${ordinal + 1}`;
  return { name, groups: [name] };
}

/**
 * The request that would create a stored object again.
 *
 * @param resource in kubectl's spelling; a custom kind's plural cannot be told from the object
 * @param placeholders stand for all that is not known of the original request
 */
export function recreation(object: KubeObject, resource: string, placeholders = PLACEHOLDERS): AdmissionRequest {
  const user = creatorOf(object) ?? unknownUser(placeholders);
  const request = requestOf({ operation: 'CREATE', object, namespace: '', user }, placeholders);
  return {
    ...request,
    resource: { ...request.resource, ...parseApiResource(resource) },
    userInfo: { ...request.userInfo, uid: placeholders.uid },
  };
}
