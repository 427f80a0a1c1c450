// What the client sent, and what a built-in plugin, an earlier webhook or a step added.
import type { AdmissionRequest } from './admission.ts';
import { valueAt } from './json.ts';
import { fieldSetsOf, hasManagedFields, isManaged, managesContainer, type Segment } from './managed-fields.ts';
import type { Container, KubeObject, Pod } from './objects.ts';
import { runningContainers } from './pod.ts';

/** Fields of `spec` that admission fills in when the client leaves them out. */
export const FILLED_BY_ADMISSION = ['priorityClassName', 'serviceAccountName', 'ingressClassName', 'storageClassName'];

/**
 * Whether admission (a built-in plugin or an earlier webhook) supplied a field, and not the client. `managedFields`
 * is recorded before admission runs. Without it, as in a manifest, every value is the user's.
 */
export function suppliedByAdmission(object: KubeObject, path: readonly Segment[]): boolean {
  return hasManagedFields(object) && !isManaged(fieldSetsOf(object), path);
}

/** Gives the containers that the client sent, then the others. */
export function splitByAuthor(pod: Pod, received: Pod): [Container[], Container[]] {
  const arrived = new Set(runningContainers(received).map(({ name }) => name));
  const [sent, added]: [Container[], Container[]] = [[], []];
  for (const list of ['initContainers', 'containers'] as const) {
    for (const container of pod.spec[list] ?? []) {
      const { name } = container;
      const isFromClient = arrived.has(name) && (!hasManagedFields(received) || managesContainer(received, list, name));
      (isFromClient ? sent : added).push(container);
    }
  }
  return [sent, added];
}

// What follows is for a denial's message, which must not tell users to change what they never wrote. A value that the
// client sent and admission changed still counts as the client's, and so does all that an update brings.

/** The remedy for what the user cannot change. */
export const ASK_ADMINISTRATOR = "ask the cluster's administrator";

/** The names of a new pod's containers that the client did not send. */
export function addedByAdmission(pod: Pod, { operation, object }: AdmissionRequest): Set<string> {
  return new Set(operation === 'CREATE' ? splitByAuthor(pod, object as Pod)[1].map(({ name }) => name) : []);
}

/** Whether a field that a new object has is missing from the request, or came into it without the client. */
export function isFieldFromAdmission({ operation, object }: AdmissionRequest, path: readonly string[]): boolean {
  if (operation !== 'CREATE' || !object) return false;
  return valueAt(object, path) == null || suppliedByAdmission(object, path);
}

/** As `isFieldFromAdmission`, for a path in a container. Each call searches the pod. */
export function isContainerFieldFromAdmission(
  request: AdmissionRequest,
  name: string,
  path: readonly string[],
): boolean {
  if (request.operation !== 'CREATE') return false;
  const received = request.object as Pod;
  return (['initContainers', 'containers'] as const).every((list) => {
    const container = received.spec[list]?.find((candidate) => candidate.name === name);
    return valueAt(container, path) == null || suppliedByAdmission(received, ['spec', list, { name }, ...path]);
  });
}
