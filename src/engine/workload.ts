// The variable `workload`: what an object belongs to, told from its owner reference and its labels with no read.
import { controllerOf } from '../kube/controllers.ts';
import { groupKindOf, hasGeneratedName, workloadOf } from '../kube/kinds.ts';
import { KNOWN_WORKLOADS } from '../kube/model/overlay/workloads.ts';
import type { KubeObject, StringMap } from '../kube/objects.ts';
import { namespaceNameOf, type Scope } from './attributes.ts';
import { hashText } from './revision/hash.ts';

/** The same for every pod of a workload, through all its rollouts. */
export interface WorkloadIdentity {
  readonly kind: string;
  readonly name: string;
  /** From 0 to 99. */
  readonly bucket: number;
}

interface Owner {
  readonly groupKind: string;
  readonly name: string;
}

/** A ReplicaSet's name has room for a little more of its Deployment's than this, by the length of its hash. */
const HASHED_NAME_LENGTH = 240;

/** A canary in progress rests on it, so no release may change it. */
export function bucketOf(namespace: string, kind: string, name: string): number {
  return (hashText(0, `${namespace}/${kind}/${name.slice(0, HASHED_NAME_LENGTH)}`) >>> 0) % 100;
}

const CREATORS = Object.entries(KNOWN_WORKLOADS).flatMap(([groupKind, { creates }]) =>
  creates ? [{ groupKind, created: groupKindOf(creates), creatorName: creates.creatorName }] : [],
);

/** From a ReplicaSet to its Deployment, and so on. */
function topOf(reference: Owner, labels: StringMap, now: Date): Owner {
  for (const { groupKind, created, creatorName } of CREATORS) {
    const name = created === reference.groupKind && creatorName({ name: reference.name, labels, now });
    if (name) return topOf({ groupKind, name }, labels, now);
  }
  return reference;
}

/** A generated name counts by its prefix, which is all that mutating webhooks see of it. */
function ownNameOf(object: KubeObject): string {
  const { name = '', generateName = '' } = object.metadata ?? {};
  return name && !hasGeneratedName(object) ? name : generateName.replace(/[-.]+$/, '');
}

export function identityOf(object: KubeObject, namespace: string, now: Date): WorkloadIdentity {
  const controller = controllerOf(object);
  // An operator's Deployment stands for itself, as its pods know nothing of the operator.
  const first =
    controller && (!workloadOf(object) || workloadOf(controller))
      ? { groupKind: groupKindOf(controller), name: String(controller.name ?? '') }
      : { groupKind: groupKindOf(object), name: ownNameOf(object) };
  const { groupKind, name } = topOf(first, object.metadata?.labels ?? {}, now);
  const [kind = ''] = groupKind.split('.');
  return { kind, name, bucket: bucketOf(namespace, kind, name) };
}

export function workloadIn(scope: Scope): WorkloadIdentity {
  return identityOf(scope.object, namespaceNameOf(scope), scope.attributes.now);
}
