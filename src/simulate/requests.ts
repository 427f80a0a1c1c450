// The admission requests that an API server would make of users' objects.
import { SIMULATED, type AdmissionRequest, type Operation } from '../kube/admission.ts';
import { valueAt } from '../kube/json.ts';
import { builtInResourceOf, groupKindOf, groupVersionOf, pluralOf } from '../kube/kinds.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import type { KubeVersion } from '../kube/version.ts';
import { afterBuiltInAdmission } from './built-in-admission.ts';
import { PLACEHOLDERS } from './placeholders.ts';

export interface User {
  readonly name?: string;
  readonly groups?: readonly string[];
}

interface UserAction {
  readonly operation: Operation;
  readonly subresource?: string;
  /** What is created, updated, deleted, evicted or scaled. */
  readonly object: KubeObject;
  readonly oldObject?: KubeObject;
  /** For an object that names none. */
  readonly namespace: string;
  readonly user?: User;
  readonly kubeVersion?: KubeVersion;
}

/** With the groups that authentication adds. */
function userInfoOf(name: string, groups: readonly string[] = []): AdmissionRequest['userInfo'] {
  const [, namespace] = /^system:serviceaccount:([^:]+):/.exec(name) ?? [];
  const implied = namespace ? ['system:serviceaccounts', `system:serviceaccounts:${namespace}`] : [];
  return { username: name, groups: [...new Set([...groups, ...implied, 'system:authenticated'])] };
}

/** Empty for a cluster-scoped object. Only a custom kind's definition knows its scope, so it counts as namespaced. */
export function namespaceOrDefault(object: KubeObject, fallback: string): string {
  return builtInResourceOf(object)?.namespaced === false ? '' : object.metadata?.namespace || fallback;
}

/** A manifest's object as a webhook receives it. */
export function asReceived(
  written: KubeObject,
  fallback: string,
  placeholders = PLACEHOLDERS,
  version?: KubeVersion,
): KubeObject {
  const object = withDefaults(written, version);
  const namespace = namespaceOrDefault(object, fallback);
  if (namespace) object.metadata = { ...object.metadata, namespace };
  return groupKindOf(object) === 'Pod' ? afterBuiltInAdmission(object as Pod, placeholders) : object;
}

/** These two subresources carry an object of their own in place of the one that they act on. */
function payloadOf(object: KubeObject, subresource: string | undefined): KubeObject {
  const metadata = { name: object.metadata?.name, namespace: object.metadata?.namespace };
  if (subresource === 'eviction') return { apiVersion: 'policy/v1', kind: 'Eviction', metadata };
  if (subresource !== 'scale') return object;
  const replicas = valueAt(object, ['spec', 'replicas']);
  return { apiVersion: 'autoscaling/v1', kind: 'Scale', metadata, spec: replicas ? { replicas } : {} };
}

/** The request for objects that already are as a webhook receives them. */
export function requestOf(action: UserAction, placeholders = PLACEHOLDERS): AdmissionRequest {
  const { operation, subresource, object, oldObject, namespace, user } = action;
  const sent = payloadOf(object, subresource);
  const name = object.metadata?.name;
  const scope = groupKindOf(object) === 'Namespace' ? name : namespaceOrDefault(object, namespace);
  return {
    uid: placeholders.uid,
    kind: { ...groupVersionOf(sent), kind: sent.kind ?? '' },
    resource: { ...groupVersionOf(object), resource: pluralOf(object.kind ?? '') },
    ...(subresource && { subResource: subresource }),
    ...(name && { name }),
    ...(scope && { namespace: scope }),
    operation,
    userInfo: userInfoOf(user?.name ?? placeholders.user, user?.groups),
    object: operation === 'DELETE' ? null : sent,
    oldObject: operation === 'DELETE' ? sent : oldObject ? payloadOf(oldObject, subresource) : null,
    dryRun: false,
    [SIMULATED]: (user?.name ?? user?.groups?.[0]) === undefined ? 'by anyone' : 'by this user',
  };
}

/** The request for objects as users write them. */
export function requestFor(action: UserAction, placeholders = PLACEHOLDERS): AdmissionRequest {
  const receive = (written: KubeObject): KubeObject =>
    asReceived(written, action.namespace, placeholders, action.kubeVersion);
  const { object, oldObject } = action;
  return requestOf({ ...action, object: receive(object), oldObject: oldObject && receive(oldObject) }, placeholders);
}
