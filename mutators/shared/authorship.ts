// For a denial's message, which must not tell users to change what they never wrote. A value that the client sent and
// admission changed still counts as the client's, and so does all that an update brings.
import type { AdmissionRequest } from '../../src/kube/admission.ts';
import { splitByAuthor, suppliedByAdmission } from '../../src/kube/authorship.ts';
import { valueAt } from '../../src/kube/json.ts';
import type { Pod } from '../../src/kube/objects.ts';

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
