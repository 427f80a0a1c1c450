// The one check of every edit by a tenant's step, whatever its mutator: beside the pod that arrived, the result may only
// have more. docs/security.md says why each rule is there.
import { StepFailure } from '../../engine/failure.ts';
import { RECORD_ANNOTATIONS } from '../../engine/record.ts';
import { SAFE_TO_EVICT } from '../../kube/annotations.ts';
import {
  formatPath,
  isRecord,
  jsonEqual,
  own,
  partsOf,
  setOwn,
  valueAt,
  type JsonRecord,
  type Path,
} from '../../kube/json.ts';
import {
  entryKeysOf,
  fieldSetsAt,
  fieldSetsOf,
  hasManagedFields,
  type FieldSet,
  type Segment,
} from '../../kube/managed-fields.ts';
import { hasForm, structType, typeAt, UNKNOWN_TYPE, type Type } from '../../kube/model/types.ts';
import type { Pod } from '../../kube/objects.ts';
import { MIRROR_ANNOTATION } from '../../kube/pod.ts';
import { quote } from '../../kube/text.ts';
import { isTokenVolumeName } from '../../kube/token-volume.ts';

/** Admission has acted on these before any webhook runs, and does not take back what it did. */
const SETTLED_BY_ADMISSION: readonly unknown[] = [
  'serviceAccountName',
  'serviceAccount',
  'automountServiceAccountToken',
  'priorityClassName',
  'priority',
  'preemptionPolicy',
  'runtimeClassName',
  'overhead',
  'nodeName',
  'ephemeralContainers',
];

/** The fields that a tenant's step may not set, even where they are empty. */
export function isClosedToTenants([section, field, key]: Path): boolean {
  if (section === 'spec') return SETTLED_BY_ADMISSION.includes(field);
  if (section !== 'metadata') return section !== undefined;
  if (field === 'annotations') return key === MIRROR_ANNOTATION || RECORD_ANNOTATIONS.some((closed) => closed === key);
  return field !== undefined && field !== 'labels';
}

export const CLOSED_TO_TENANTS = "is not for a tenant's step to set; write it in the pod or its template";

/** A field of the pod. */
interface PodField {
  readonly path: Path;
  readonly type: Type;
  /** Each manager's field set for the value. Undefined for a manifest, all of which its author wrote. */
  readonly managed: readonly FieldSet[] | undefined;
  /** The names of the containers that the platform's steps add. */
  readonly reserved: ReadonlySet<string>;
}

/** @param segment undefined for an entry of an atomic list, which no manager owns by itself */
function within(field: PodField, key: PropertyKey, segment: Segment | undefined): PodField {
  const managed = field.managed && (segment === undefined ? [] : fieldSetsAt(field.managed, [segment]));
  return { ...field, path: [...field.path, key], type: typeAt(field.type, key), managed };
}

/** A path may hold a key that an expression took from the pod, so it is kept out of the summary. */
function refuse({ path }: Pick<PodField, 'path'>, problem: string): never {
  throw new StepFailure("a tenant's step may not make this edit", `${formatPath(path)} ${problem}`);
}

const ONLY_ADDS = "would change, but a tenant's step only adds";

function isReserved(value: unknown, type: Type, reserved: PodField['reserved']): boolean {
  if (!isRecord(value)) return false;
  if (type.name === 'Volume') return isTokenVolumeName(value.name);
  return type.name === 'Container' && reserved.has(String(value.name));
}

/** The platform's steps must see what will be stored, and a patch with a wrong type makes the API server answer 500. */
function checkNew(value: unknown, field: Omit<PodField, 'managed'>): void {
  const { path, type, reserved } = field;
  if (isClosedToTenants(path)) refuse(field, CLOSED_TO_TENANTS);
  if (type === UNKNOWN_TYPE) refuse(field, 'is not a field that Patchbay knows');
  if (!hasForm(value, type)) refuse(field, `is not of the type ${type.name}`);
  if (isReserved(value, type, reserved))
    refuse(field, `is called ${quote(valueAt(value, ['name']))}, which is kept for the platform; choose another name`);
  if (type.name === 'opaque') return;
  for (const [key, part] of partsOf(value)) checkNew(part, { path: [...path, key], type: typeAt(type, key), reserved });
}

function confineRecord(received: JsonRecord, edited: JsonRecord, field: PodField): JsonRecord {
  for (const key of Object.keys(received)) {
    if (own(edited, key) === undefined) refuse({ path: [...field.path, key] }, ONLY_ADDS);
  }
  const result: JsonRecord = {};
  for (const [key, value] of Object.entries(edited)) {
    const before = own(received, key);
    setOwn(result, key, before === value ? value : confine(before, value, within(field, key, key)));
  }
  return result;
}

/** An entry of an atomic list has no keys, and is only ever the same or another. */
function keysOf(entry: unknown, { listMapKeys }: Type): JsonRecord | undefined {
  return listMapKeys && isRecord(entry) ? entryKeysOf(entry, listMapKeys) : undefined;
}

function isFromClient(entry: unknown, { managed, type, reserved }: PodField): boolean {
  return (managed === undefined || managed.length > 0) && !isReserved(entry, type, reserved);
}

function confineList(received: readonly unknown[], edited: readonly unknown[], field: PodField): unknown[] {
  const receivedKeys = received.map((entry) => keysOf(entry, field.type));
  const taken = new Set(receivedKeys.map((keys) => JSON.stringify(keys)));
  const result: unknown[] = [];
  let next = 0;
  let followsClient = false;
  for (const [index, entry] of edited.entries()) {
    const keys = keysOf(entry, field.type);
    const here = within(field, index, keys);
    const before = received[next];
    if (next < received.length && (keys ? jsonEqual(keys, receivedKeys[next]) : jsonEqual(before, entry))) {
      const isOpen = !!keys && isFromClient(before, here);
      // A step for every container means well, so it is kept out of the others' without failing.
      result.push(isOpen ? confine(before, entry, here) : before);
      followsClient ||= isOpen;
      next++;
    } else if (!keys || !taken.has(JSON.stringify(keys))) {
      if (here.type.name === 'NodeSelectorTerm') refuse(here, "would be a way round the pod's other terms");
      if (here.type.name === 'Container' && next < received.length && !followsClient) {
        const ahead = within(field, index, receivedKeys[next]);
        if (!isFromClient(before, ahead))
          refuse(here, `would run before ${quote(valueAt(before, ['name']))}, which admission put first`);
      }
      checkNew(entry, here);
      result.push(entry);
    } else if (here.type.name !== 'EnvVar') {
      refuse(field, ONLY_ADDS);
    } else if (isFromClient(entry, here)) {
      // Of a variable's entries, the last counts.
      checkNew(entry, here);
      result.push(entry);
    }
  }
  if (next < received.length) refuse(field, ONLY_ADDS);
  return result;
}

function isAppended(received: unknown, edited: unknown, { path }: PodField): boolean {
  if (typeof received !== 'string' || typeof edited !== 'string') return false;
  if (path[1] === 'annotations' && path[2] === SAFE_TO_EVICT) return edited.startsWith(received && `${received},`);
  return path.at(-3) === 'env' && path.at(-1) === 'value' && edited.startsWith(received);
}

function confine(received: unknown, edited: unknown, field: PodField): unknown {
  if (jsonEqual(received, edited)) return received;
  if (received === undefined || received === null) checkNew(edited, field);
  else if (isClosedToTenants(field.path)) refuse(field, CLOSED_TO_TENANTS);
  else if (isRecord(received) && isRecord(edited)) return confineRecord(received, edited, field);
  else if (Array.isArray(received) && Array.isArray(edited)) return confineList(received, edited, field);
  else if (!isAppended(received, edited, field)) refuse(field, ONLY_ADDS);
  return edited;
}

/**
 * The edited pod, with each container, volume, variable and other named entry that the client did not send as it
 * arrived. Throws a `StepFailure` if the rest does more than add.
 *
 * @param reserved the names of the containers that the platform's steps add
 */
export function onlyAdditions(received: Pod, edited: Pod, reserved: ReadonlySet<string>): Pod {
  const managed = hasManagedFields(received) ? fieldSetsOf(received) : undefined;
  return confine(received, edited, { path: [], type: structType('Pod'), managed, reserved }) as Pod;
}
