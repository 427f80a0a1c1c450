// What the client sent, and what a built-in plugin, an earlier webhook or a step added.
import { fieldSetsOf, hasManagedFields, isManaged, managesContainer, type Segment } from './managed-fields.ts';
import type { Container, KubeObject, Pod } from './objects.ts';
import { runningContainers } from './pod.ts';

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
