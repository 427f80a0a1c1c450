// Only the client's types are used. Its classes drop unknown fields, so objects stay the JSON that they came as.
import type {
  V1Container,
  V1Overhead,
  V1PersistentVolumeClaimSpec,
  V1PodSpec,
  V1Scheduling,
} from '@kubernetes/client-node';
import { jsonEqual, own, valueAt, type JsonRecord } from './json.ts';

export type StringMap = Record<string, string>;

export interface Metadata {
  name?: string;
  generateName?: string;
  namespace?: string;
  labels?: StringMap;
  annotations?: StringMap;
  deletionTimestamp?: string;
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid?: string; controller?: boolean }[];
  managedFields?: { manager?: string; time?: string; subresource?: string; fieldsV1?: JsonRecord }[];
  [field: string]: unknown;
}

export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata?: Metadata;
  [field: string]: unknown;
}

export type Container = V1Container;
export type PodSpec = V1PodSpec;

export interface Pod extends KubeObject {
  spec: PodSpec;
}

export interface Claim extends KubeObject {
  spec: V1PersistentVolumeClaimSpec;
}

export interface RuntimeClass extends KubeObject {
  overhead?: V1Overhead;
  scheduling?: V1Scheduling;
}

export type ServiceAccount = KubeObject & Pick<PodSpec, 'automountServiceAccountToken' | 'imagePullSecrets'>;

export interface Namespace extends KubeObject {
  metadata: Metadata & { name: string };
}

/** A namespace that nothing is known about. It has the one label that the API server gives them all. */
export function bareNamespace(name: string): Namespace {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { 'kubernetes.io/metadata.name': name } } };
}

interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly lastTransitionTime?: string;
}

export function conditionOf(object: KubeObject, type: string): Condition | undefined {
  const conditions = valueAt(object, ['status', 'conditions']) as Condition[] | undefined;
  return conditions?.find((condition) => condition.type === type);
}

const NOT_CONTENT = ['metadata', 'status'];

/** The fields outside `metadata` and `status` that differ. */
export function changedSections(object: KubeObject, oldObject: KubeObject): string[] {
  return Object.keys({ ...oldObject, ...object }).filter(
    (key) => !NOT_CONTENT.includes(key) && !jsonEqual(own(object, key), own(oldObject, key)),
  );
}
