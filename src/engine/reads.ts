// The variables `reads` and `serviceAccount`: the objects that a config lets its steps see besides the request's own.
import { LAST_APPLIED } from '../kube/annotations.ts';
import { isRecord, mapValues, own, valueAt, withoutKey, type JsonRecord } from '../kube/json.ts';
import { groupKindOf, workloadOf } from '../kube/kinds.ts';
import { meetsRequirement } from '../kube/label-selector.ts';
import type { KubeObject, ServiceAccount } from '../kube/objects.ts';
import { accountNameOf } from '../kube/pod.ts';
import { namespaceNameOf, type Scope } from './attributes.ts';
import type { ConfigRead, ListRead, ObjectRead } from './reader.ts';
import { orThrow, ReadFailure, type Snapshot } from './snapshot.ts';

export type ReadResult = KubeObject | readonly KubeObject[];

/** What the variable `serviceAccount` is taken from. */
export const ACCOUNTS: ConfigRead = { key: 'serviceAccount', apiResource: 'serviceaccounts', scope: 'request' };

/** An object without the two records of who wrote what. They are most of its size, and no manifest has them. */
export function withoutBookkeeping(object: KubeObject): KubeObject {
  const { metadata } = object;
  const isApplied = own(metadata?.annotations, LAST_APPLIED) !== undefined;
  if (!metadata || !(metadata.managedFields ?? isApplied)) return object;
  const kept = withoutKey({ ...metadata }, 'managedFields');
  if (isApplied) kept.annotations = withoutKey(metadata.annotations ?? {}, LAST_APPLIED);
  return { ...object, metadata: kept };
}

/** What to ask a Reader for, on a request in this namespace. It takes the name, since a spread costs more than the read. */
export function readFor<Name extends string | undefined = undefined>(
  declared: ConfigRead,
  requestNamespace: string,
  name?: Name,
): ListRead & { readonly name: Name } {
  const { apiResource, version, labelSelector, scope } = declared;
  const namespace = scope === 'request' ? requestNamespace : declared.namespace;
  return { apiResource, version, labelSelector, namespace, name: name as Name, declared };
}

/** Why one of these reads has failed for a request in the namespace, if one has. */
export function failureAmong(
  reads: readonly ConfigRead[],
  namespace: string,
  cluster: Snapshot,
): ReadFailure | undefined {
  const results = reads.flatMap((read) => cluster.resultsOf(readFor(read, namespace)));
  return results.find((result) => result instanceof ReadFailure);
}

/** Whether tenants may write the objects: those of their namespace, unless Kubernetes' own roles forbid it. */
export function isTenantsToWrite({ scope, apiResource }: ConfigRead): boolean {
  return scope === 'request' && apiResource !== 'resourcequotas' && apiResource !== 'limitranges';
}

/** The selected objects of each list. A watch gives the same list until it changes, and it may hold every Node. */
const selections = new WeakMap<object, { readonly key: string; readonly objects: readonly KubeObject[] }>();

function selected(listed: readonly KubeObject[], { key, requirements = [] }: ConfigRead): readonly KubeObject[] {
  const known = selections.get(listed);
  if (known?.key === key) return known.objects;
  const objects = listed
    .filter(({ metadata }) => requirements.every((requirement) => meetsRequirement(requirement, metadata?.labels)))
    .map(withoutBookkeeping);
  selections.set(listed, { key, objects });
  return objects;
}

function getObject(read: ObjectRead, { attributes }: Scope): KubeObject | undefined {
  const found = orThrow(attributes.cluster.get(read));
  return found && withoutBookkeeping(found);
}

/** Undefined if the object does not exist. Throws a `ReadFailure`. */
function resultOfRead(name: string, scope: Scope): ReadResult | undefined {
  const declared = own(scope.attributes.reads, name);
  if (!declared) return undefined;
  const namespace = namespaceNameOf(scope);
  // A Namespace that has no name yet holds nothing, and a list without a namespace would be that of them all.
  if (namespace === '' && declared.scope === 'request') return declared.name === undefined ? [] : undefined;
  if (declared.name !== undefined) return getObject(readFor(declared, namespace, declared.name), scope);
  return selected(orThrow(scope.attributes.cluster.list(readFor(declared, namespace))), declared);
}

/** The variable `reads`, with these of its keys, or with all. */
export function readsIn(scope: Scope, names = Object.keys(scope.attributes.reads ?? {})): JsonRecord {
  const results: JsonRecord = {};
  for (const name of names) {
    const result = resultOfRead(name, scope);
    if (result) results[name] = result;
  }
  return results;
}

/** The variable `reads` for a mutator, whose code does not tell which keys it wants: each is read when it is used. */
export function readsOnDemand(scope: Scope, copies: boolean): Record<string, ReadResult | undefined> {
  const getters = mapValues(scope.attributes.reads ?? {}, (_, name) => ({
    enumerable: true,
    get: () => (copies ? structuredClone(resultOfRead(name, scope)) : resultOfRead(name, scope)),
  }));
  return Object.defineProperties({}, getters);
}

/** The keys of `reads` that these paths lead into. Undefined where one is the whole variable. */
export function readNamesIn(paths: readonly (readonly PropertyKey[])[]): string[] | undefined {
  const names = paths.filter(([variable]) => variable === 'reads').map(([, name]) => name);
  return names.includes(undefined) ? undefined : [...new Set(names.map(String))];
}

/** The account of a pod, or of a workload's pods. Undefined for any other object. */
function accountNameIn(object: KubeObject): string | undefined {
  const [template] = groupKindOf(object) === 'Pod' ? [[]] : (workloadOf(object)?.templates ?? []);
  const spec = template && valueAt(object, [...template, 'spec']);
  return isRecord(spec) ? String(accountNameOf(spec)) : undefined;
}

/** The variable `serviceAccount`. One that does not exist counts as a plain one: the API server refuses its pods. */
export function serviceAccountIn(scope: Scope): ServiceAccount | undefined {
  const [name, namespace] = [accountNameIn(scope.object), namespaceNameOf(scope)];
  if (name === undefined) return undefined;
  const found = getObject(readFor(ACCOUNTS, namespace, name), scope);
  return found ?? { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } };
}
