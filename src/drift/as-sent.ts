// A stored pod as it first reached the steps. managedFields is recorded before admission, so it tells which fields the
// client sent; the owner's template also tells their values, which admission may have overwritten.
import { Snapshot } from '../engine/snapshot.ts';
import {
  fieldSetsAt,
  fieldSetsOf,
  hasNoParts,
  isManaged,
  managedEntries,
  type FieldSet,
} from '../kube/managed-fields.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { tokenVolumeOf } from '../kube/token-volume.ts';
import {
  afterBuiltInAdmission,
  resourceDefaultsOf,
  withResourceDefaults,
  withRuntimeClass,
} from '../simulate/built-in-admission.ts';
import { PLACEHOLDERS } from '../simulate/placeholders.ts';
import { podAsCreated, withoutLaterMetadata } from './as-created.ts';
import { Branch, isRepeat, segmentOf, segmentsOf, treeOf, withTree, type FieldPath } from './field-tree.ts';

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

/** Our volume has a name like `data-patchbay` only where `data` was taken, if not by the client then by a webhook. */
function volumesBeforeOurs({ spec: stored }: Pod, { spec: sent }: Pod): NonNullable<Pod['spec']['volumes']> {
  const taken = new Set(stored.volumes?.flatMap(({ name }) => /^(.+)-patchbay(-\d+)?$/.exec(name)?.[1] ?? []));
  for (const { name } of sent.volumes ?? []) taken.delete(name);
  return stored.volumes?.filter(({ name }) => taken.has(name)) ?? [];
}

/**
 * Without the edits of any webhook, and with those of the built-in plugins. With no managedFields, all is the client's.
 *
 * @param template the one that this very pod was made from
 */
export function podAsSent(
  stored: Pod,
  cluster: Snapshot,
  template?: KubeObject,
  limitRanges: readonly KubeObject[] = [],
): Pod {
  const created = withoutLaterMetadata(podAsCreated(stored));
  if (!recordsAuthorship(stored)) return created;
  const tree = sentPart(treeOf(created), template && treeOf(template), fieldSetsOf(stored)) as Branch;
  const sent = withDefaults(withTree(created, tree));
  const suffix = tokenVolumeOf(stored.spec)?.split('-').at(-1) ?? PLACEHOLDERS.suffix;
  const received = withRuntimeClass(afterBuiltInAdmission(sent, { ...PLACEHOLDERS, suffix }), cluster);
  const { spec } = received;
  const volumes = volumesBeforeOurs(stored, sent);
  if (volumes.length > 0) spec.volumes = [...(spec.volumes ?? []), ...volumes];
  const { priorityClassName, priority, preemptionPolicy } = stored.spec;
  if (spec.priorityClassName === priorityClassName) Object.assign(spec, { priority, preemptionPolicy });
  const defaults = resourceDefaultsOf(limitRanges);
  return defaults ? withResourceDefaults(received, defaults) : received;
}
