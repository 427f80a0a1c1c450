// A stored pod as it first reached the steps. managedFields is recorded before admission, so it tells which fields the
// client sent; the owner's template also tells their values, which admission may have overwritten.
import { Snapshot } from '../engine/snapshot.ts';
import { isRecord, own, valueAt, type JsonRecord } from '../kube/json.ts';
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
import { Branch, treeOf, unnumbered, withTree, type FieldPath } from './field-tree.ts';

/** Go writes these three characters as escapes in the keys of a list's entries. */
function asGoSpells(key: string): string {
  return key.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

function fieldsAt(fieldSets: readonly JsonRecord[], key: string): JsonRecord[] {
  const name = unnumbered(key);
  return fieldSets.map((fields) => own(fields, name) ?? own(fields, asGoSpells(name))).filter(isRecord);
}

/** @param fieldSets what each manager has here; empty if none has anything */
function sentPart(stored: unknown, template: unknown, fieldSets: readonly JsonRecord[], isEntry = false): unknown {
  if (fieldSets.length === 0) return template;
  if (!(stored instanceof Branch)) return template ?? stored;
  const { name, listMapKeys, isOwnedWhole } = stored.type;
  const isList = name === 'list';
  // Entries that share their key are recorded as one, without their fields.
  const hasTwin = isEntry && fieldSets.some((fields) => Object.keys(fields).length === 0);
  if (isOwnedWhole || hasTwin || (isList && !listMapKeys)) return template ?? stored;

  const written = template instanceof Branch ? template : undefined;
  const sent = new Branch(stored.type);
  for (const key of new Set([...(written?.keys() ?? []), ...stored.keys()])) {
    const fields = fieldsAt(fieldSets, key);
    // A later entry of a key that the client sent once is not the client's.
    if (key !== unnumbered(key) && !written?.has(key) && fields.every((set) => Object.keys(set).length > 0)) continue;
    const part = sentPart(stored.get(key), written?.get(key), fields, isList);
    // One who has edited an injected container owns that field, but not the container's name.
    const isWhole = !isList || !(part instanceof Branch) || part.has(`f:${listMapKeys?.[0]}`);
    if (part !== undefined && isWhole) sent.set(key, part);
  }
  return sent;
}

function fieldSetsOf({ metadata }: Pod): JsonRecord[] {
  return (metadata?.managedFields ?? []).map(({ fieldsV1 }) => fieldsV1).filter(isRecord);
}

/** Only the pod's creator has sent a container's name. */
function isFromCreator(fields: JsonRecord): boolean {
  const containers = Object.values(valueAt(fields, ['f:spec', 'f:containers']) ?? {});
  return containers.some((container) => valueAt(container, ['f:name']));
}

/** Whether managedFields tells what the pod's creator sent. Anyone who may edit the pod can clear it. */
export function recordsAuthorship(pod: Pod): boolean {
  return fieldSetsOf(pod).some(isFromCreator);
}

/** Whether someone has written to this place since the pod was created, as `kubectl set image` and a resize do. */
export function wasEditedLater(pod: Pod, place: FieldPath): boolean {
  const later = fieldSetsOf(pod).filter((fields) => !isFromCreator(fields));
  return place.reduce(fieldsAt, later).length > 0;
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
