// What every step of a request knows besides its object, after kube-apiserver's `admission.Attributes`.
import { isNamespaceRequest, type AdmissionRequest } from '../kube/admission.ts';
import { controllerUser } from '../kube/controllers.ts';
import { valueAt } from '../kube/json.ts';
import { formatApiResource } from '../kube/kinds.ts';
import { bareNamespace, type KubeObject, type Namespace, type Pod } from '../kube/objects.ts';
import type { KubeVersion } from '../kube/version.ts';
import type { WorkBudget } from '../kube/work-budget.ts';
import { targetKey } from './handles.ts';
import type { ConfigReads } from './reader.ts';
import { orThrow, type ReadFailure, type Snapshot } from './snapshot.ts';

export interface Attributes {
  readonly request: AdmissionRequest;
  /** The request's `targetKey`. */
  readonly key: string;
  readonly now: Date;
  readonly kubeVersion: KubeVersion;
  readonly cluster: Snapshot;
  /** The config's `reads`. */
  readonly reads?: ConfigReads;
  /** The work of going through the request's object once. */
  readonly size: number;
  /** The request's object as it arrived, once `request` has a tenant's edits in it. */
  readonly beforeHandover?: KubeObject;
}

/** What one run of a step looks at, and the budget that it draws on. */
export interface Scope {
  readonly attributes: Attributes;
  /** The object with the chain's edits so far. */
  readonly object: KubeObject;
  readonly oldObject: KubeObject | undefined;
  readonly budget: WorkBudget;
  /** The object that a `policy` step is run with. */
  readonly params?: KubeObject;
}

export function scopeOf(attributes: Attributes, object: KubeObject, budget: WorkBudget): Scope {
  return { attributes, object, oldObject: attributes.request.oldObject ?? undefined, budget };
}

/** For a request on a DaemonSet: the creation of one of its pods, as far as the template tells. */
export function daemonSetPodScope({ attributes, object, budget }: Scope): Scope {
  const { name = '', namespace } = object.metadata ?? {};
  const template = (valueAt(object, ['spec', 'template']) ?? {}) as Partial<Pod>;
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name, controller: true }];
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...template.metadata, generateName: `${name}-`, namespace, ownerReferences },
    spec: { serviceAccountName: 'default', ...template.spec },
  };
  const request: AdmissionRequest = {
    ...attributes.request,
    kind: { group: '', version: 'v1', kind: 'Pod' },
    resource: { group: '', version: 'v1', resource: 'pods' },
    operation: 'CREATE',
    userInfo: {
      username: controllerUser('daemon-set-controller'),
      groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system', 'system:authenticated'],
    },
    object: pod,
    oldObject: null,
  };
  return scopeOf({ ...attributes, request }, pod, budget);
}

export function keyOf({ operation, resource, subResource }: AdmissionRequest): string {
  return targetKey({ operation, resource: formatApiResource(resource), subresource: subResource });
}

/** The object that the request's steps start from. */
export function subjectOf({ object, oldObject }: AdmissionRequest): KubeObject {
  return object ?? oldObject ?? {};
}

/** Undefined for a request that is in no namespace, as one for a Namespace is. */
export function readNamespace({ request, cluster }: Attributes): Namespace | undefined | ReadFailure {
  if (!request.namespace || isNamespaceRequest(request)) return undefined;
  return cluster.get({ apiResource: 'namespaces', name: request.namespace }) as Namespace | undefined | ReadFailure;
}

/** The object that a subresource belongs to. */
export function readParent({ request, cluster }: Attributes): KubeObject | undefined | ReadFailure {
  const { resource, namespace = '', name = '' } = request;
  return cluster.get({ apiResource: formatApiResource(resource), version: resource.version, namespace, name });
}

/** A Namespace is its own namespace. */
export function namespaceOf({ attributes, object }: Scope): Namespace {
  const { request } = attributes;
  if (isNamespaceRequest(request)) return object as Namespace;
  return orThrow(readNamespace(attributes)) ?? bareNamespace(request.namespace ?? '');
}

export function namespaceNameOf({ attributes: { request }, object }: Pick<Scope, 'attributes' | 'object'>): string {
  return (isNamespaceRequest(request) ? object.metadata?.name : request.namespace) ?? '';
}
