// What a synced object should hold, and what is kept of a stored one to compare with that.
import { createHash } from 'node:crypto';
import type { SyncedObject } from '../engine/config.ts';
import { diff } from '../kube/json-patch.ts';
import { isRecord, jsonEqual, mapValues, own, valueAt, withoutKey, type JsonRecord } from '../kube/json.ts';
import { fieldSetsAt, fieldSetsOf, isManaged, managedKeys } from '../kube/managed-fields.ts';
import { IMMUTABLE } from '../kube/model/overlay/immutable.ts';
import { storedForm } from '../kube/model/stored-form.ts';
import { typeOfResource } from '../kube/model/types.ts';
import type { KubeObject, Metadata, StringMap } from '../kube/objects.ts';

export const OWNER_LABEL = 'patchbay.k8s/synced-by';
export const FIELD_MANAGER = 'patchbay-sync';
const DATA_FIELDS = ['data', 'binaryData'];

export type SyncTarget = SyncedObject['target'];

/** The API server turns `stringData` into `data`, whose keys an apply could then never remove. */
function withoutStringData(secret: KubeObject): KubeObject {
  if (!isRecord(secret.stringData)) return secret;
  const encoded = mapValues(secret.stringData, (text) => Buffer.from(String(text)).toString('base64'));
  return { ...withoutKey(secret, 'stringData'), data: { ...(secret.data as JsonRecord | undefined), ...encoded } };
}

/** What is applied in a namespace. */
export function toApply(body: KubeObject, target: SyncTarget, namespace: string, owner: string): KubeObject {
  const { apiVersion, kind, name, apiResource } = target;
  const { labels, annotations } = body.metadata ?? {};
  const metadata = { name, namespace, labels: { ...labels, [OWNER_LABEL]: owner }, annotations };
  return { ...(apiResource === 'secrets' ? withoutStringData(body) : body), apiVersion, kind, metadata };
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** A CA bundle in each of 5,000 namespaces would not fit in memory. */
function withLongTextsHashed(value: unknown): unknown {
  if (typeof value === 'string') return value.length > 64 ? digestOf(value) : value;
  if (Array.isArray(value)) return value.map(withLongTextsHashed);
  return isRecord(value) ? mapValues(value, withLongTextsHashed) : value;
}

/** Equal for two objects that are stored alike. */
export function comparableContentOf(object: KubeObject, { apiResource }: SyncTarget): KubeObject {
  const { labels = {}, annotations = {} } = object.metadata ?? {};
  const body = ['apiVersion', 'kind', 'metadata', 'status'].reduce<JsonRecord>(withoutKey, object);
  const content = { ...storedForm(body, typeOfResource(apiResource)), metadata: { labels, annotations } };
  return withLongTextsHashed(content) as KubeObject;
}

export function differences(before: KubeObject, after: KubeObject): string[] {
  return [...new Set(diff(before, after).map(({ path }) => path))].sort();
}

export interface StoredObject extends KubeObject {
  readonly metadata: Metadata;
  /** The install that its label names. */
  readonly owner: string | undefined;
  /** Whether sync has written that label. Controllers pass labels on, as from a Service to its EndpointSlices. */
  readonly wasApplied: boolean;
  /** Of its labels and annotations, only those that sync has written. Empty for an object that is not ours. */
  readonly content: KubeObject;
  /** The keys of `data` and `binaryData` that another client has written. What admission adds has no manager. */
  readonly keysOfOthers: readonly (readonly [field: string, key: string])[];
}

export function storedObjectOf(object: KubeObject, target: SyncTarget, ourName: string): StoredObject {
  const { name, namespace, uid, resourceVersion, deletionTimestamp, labels, managedFields } = object.metadata ?? {};
  const metadata = { name, namespace, uid, resourceVersion, deletionTimestamp };
  const owner = own(labels, OWNER_LABEL);
  if (owner !== ourName) return { metadata, owner, wasApplied: false, content: {}, keysOfOthers: [] };

  const all = fieldSetsOf(object);
  const ours = all.filter((_, index) => managedFields?.[index]?.manager === FIELD_MANAGER);
  const others = all.filter((fields) => !ours.includes(fields));
  const written = (field: 'labels' | 'annotations'): StringMap => {
    const keys = managedKeys(fieldSetsAt(ours, ['metadata', field]));
    return Object.fromEntries(Object.entries(object.metadata?.[field] ?? {}).filter(([key]) => keys.includes(key)));
  };
  const applied = { labels: written('labels'), annotations: written('annotations') };
  const keysOfOthers = DATA_FIELDS.flatMap((field) =>
    Object.keys((object[field] as JsonRecord | undefined) ?? {})
      .filter((key) => all.length === 0 || isManaged(others, [field, key]))
      .map((key) => [field, key] as const),
  );
  const content = comparableContentOf({ ...object, metadata: applied }, target);
  return { metadata, owner, wasApplied: OWNER_LABEL in applied.labels, content, keysOfOthers };
}

/** Deleting one of these loses nothing that the config lacks, as deleting a claim or a Service would. */
const REPLACEABLE = ['configmaps', 'secrets', 'resourcequotas', 'rolebindings.rbac.authorization.k8s.io'];

/** The field, if any, that only a new object can have as wanted. Both objects are as `comparableContentOf` gives them. */
export function immutableDifference(stored: KubeObject, wanted: KubeObject, target: SyncTarget): string | undefined {
  const fields = REPLACEABLE.includes(target.apiResource) ? IMMUTABLE[target.apiResource]?.fields : undefined;
  const differing = Object.entries(fields ?? {}).filter(([path, rule]) => {
    const [before, after] = [stored, wanted].map((object) => valueAt(object, path.split('.')));
    return !jsonEqual(before, after) && (typeof rule === 'function' ? rule(stored, wanted) : rule);
  });
  return differing.at(-1)?.[0];
}
