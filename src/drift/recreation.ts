import type { AdmissionRequest } from '../kube/admission.ts';
import { parseApiResource } from '../kube/api-resources.ts';
import { controllerOf, controllerUser } from '../kube/controllers.ts';
import { workloadOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { PLACEHOLDERS } from '../simulate/placeholders.ts';
import { requestOf, type User } from '../simulate/requests.ts';

/** Nothing records who created an object, but its owner tells for most pods. */
export function creatorOf(object: KubeObject): User | undefined {
  const owner = controllerOf(object);
  if (owner?.kind === 'Node') return { name: `system:node:${owner.name}`, groups: ['system:nodes'] };
  const controller = owner && workloadOf(owner)?.controller;
  return controller ? { name: controllerUser(controller) } : undefined;
}

/**
 * The request that would create a stored object again.
 *
 * @param resource in kubectl's spelling; a custom kind's plural cannot be told from the object
 * @param placeholders stand for all that is not known of the original request
 */
export function recreation(object: KubeObject, resource: string, placeholders = PLACEHOLDERS): AdmissionRequest {
  const unknown = `unknown-${placeholders.ordinal + 1}`;
  const user = creatorOf(object) ?? { name: unknown, groups: [unknown] };
  const request = requestOf({ operation: 'CREATE', object, namespace: '', user }, placeholders);
  return {
    ...request,
    resource: { ...request.resource, ...parseApiResource(resource) },
    userInfo: { ...request.userInfo, uid: placeholders.uid },
  };
}
