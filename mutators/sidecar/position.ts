// Where a step's containers go among the pod's init containers, which start in their order.
import * as z from 'zod';
import type { Context } from '../../src/engine/mutator.ts';
import { matchesAnyGlob } from '../../src/kube/glob.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import { mustHold, textThatIs } from '../../src/kube/schemas.ts';
import { quote } from '../../src/kube/text.ts';
import { injectedAs } from '../shared/containers.ts';

const globs = z
  .array(textThatIs('a container name or glob', (glob) => /^[a-z0-9*-]+$/.test(glob)))
  .min(1, 'is an empty list; name an init container')
  .optional();

const relative = z
  .strictObject({ after: globs, before: globs })
  .check(mustHold((given) => Object.keys(given).length === 1, 'needs either after or before'));

const ENDS = ['last', 'first'] as const;

/** A string first, so that a mistake in a map is reported as the map's. */
const end = z.string().meta({ enum: ENDS }).pipe(z.enum(ENDS));

export const positionSchema = z.union([end, relative]);

type InitPosition = z.output<typeof positionSchema>;

/** @param others the pod's init containers, less the step's own */
export function indexFor(position: InitPosition, others: readonly Container[]): number {
  if (typeof position === 'string') return position === 'first' ? 0 : others.length;
  const { after, before } = position;
  const fits = others.map(({ name }) => matchesAnyGlob(after ?? before ?? [], name));
  if (after) return fits.lastIndexOf(true) + 1;
  return fits.includes(true) ? fits.indexOf(true) : others.length;
}

/** Whether the kubelet starts nothing further until this init container has done its work. */
export function holdsUpPod({ restartPolicy, startupProbe, lifecycle }: Container): boolean {
  return restartPolicy !== 'Always' || !!(startupProbe ?? lifecycle?.postStart);
}

/** Whether one of a step's init containers writes to a volume that the other container mounts. */
function fillsFor(filler: Container, user: Container, { isInjected }: Context<Pod>): boolean {
  if (filler.restartPolicy === 'Always' || !isInjected(filler.name)) return false;
  const used = new Set(user.volumeMounts?.map(({ name }) => name));
  return !!filler.volumeMounts?.some(({ name, readOnly }) => !readOnly && used.has(name));
}

/**
 * Moves the step's containers back to their position, if one that a later step or webhook added has put them on the
 * wrong side. What has merely come in between moves nothing, or two steps with one position would swap for ever.
 */
export function keepPosition(
  pod: Pod,
  position: InitPosition | undefined,
  injected: readonly Container[],
  context: Context<Pod>,
): void {
  const list = pod.spec.initContainers;
  if (typeof position !== 'object' || !list) return;
  const ours = injectedAs(injected, pod, context).filter((container) => list.includes(container));
  const [first, last] = [ours[0], ours.at(-1)];
  if (!first || !last) return;
  const others = list.filter((container) => !ours.includes(container));
  const index = indexFor(position, others);
  const isMisplaced = position.after ? list.indexOf(first) < index : list.indexOf(last) - (ours.length - 1) > index;
  if (!isMisplaced) return;
  const moved = others.toSpliced(index, 0, ...ours);
  for (const container of ours) {
    const wasAhead = new Set(list.slice(0, list.indexOf(container)));
    const isAhead = new Set(moved.slice(0, moved.indexOf(container)));
    const bound = list.find((other) => {
      if (wasAhead.has(other) === isAhead.has(other)) return false;
      return wasAhead.has(other) ? fillsFor(other, container, context) : fillsFor(container, other, context);
    });
    if (!bound) continue;
    return context.warn(
      `container ${quote(container.name)} is not at its position: it cannot pass ${quote(bound.name)}, since one fills a volume for the other`,
    );
  }
  pod.spec.initContainers = moved;
}
