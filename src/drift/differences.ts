// How a pod differs from what the steps would make of it today. A step leaves alone what is there already, so the stored
// pod cannot tell: the steps are run on the pod as it was sent, and what they write is compared with what it has.
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { jsonEqual, own } from '../kube/json.ts';
import { fieldAvailability } from '../kube/model/availability.ts';
import type { Pod } from '../kube/objects.ts';
import { printable, quote, shorten } from '../kube/text.ts';
import { isTokenVolumeName } from '../kube/token-volume.ts';
import { DEFAULT_KUBE_VERSION } from '../kube/version.ts';
import { OTHER_PLACEHOLDERS } from '../simulate/placeholders.ts';
import { wasEditedLater } from './as-sent.ts';
import {
  Branch,
  changedPaths,
  containersOf,
  INIT_CONTAINERS,
  isAlikeAt,
  keysAt,
  nodeAt,
  pointerTo,
  splitAtContainer,
  type FieldPath,
} from './field-tree.ts';
import { authorOf, replay, type Replay } from './replay.ts';

export interface Comparison extends Environment {
  readonly pod: Pod;
  /** The pod's tree. */
  readonly stored: Branch;
  readonly run: Replay;
  /** Whether the run's input has had the namespace's LimitRanges applied. */
  readonly knowsLimitRanges: boolean;
}

export interface OlderValue {
  readonly step: string;
  readonly path: FieldPath;
  /** What recreation would do there. */
  readonly change: 'add' | 'replace' | 'remove' | 'move';
}

/** Whether a difference is the work of a later edit, or of the API server. */
function isNotFromWebhook(path: FieldPath, comparison: Comparison): boolean {
  const { pod, stored, run, knowsLimitRanges, kubeVersion = DEFAULT_KUBE_VERSION } = comparison;
  if (wasEditedLater(pod, path)) return true;
  const field = splitAtContainer(path)?.field[0];
  // Whether the token is mounted is up to the ServiceAccount.
  const isToken = (tree: Branch): boolean => isTokenVolumeName(nodeAt(tree, [...path.slice(0, 5), 'name']));
  if (field === 'volumeMounts' && (isToken(stored) || isToken(run.after))) return true;
  const wasLimited = own(pod.metadata?.annotations, 'kubernetes.io/limit-ranger') !== undefined;
  if (field === 'resources' && wasLimited && (!knowsLimitRanges || nodeAt(run.after, path) === undefined)) return true;
  // A new pod would lack a field that the API server drops, too.
  const parent = nodeAt(run.after, path.slice(0, -1));
  if (nodeAt(stored, path) !== undefined || !(parent instanceof Branch)) return false;
  return fieldAvailability(parent.type, path.at(-1) ?? '', kubeVersion) !== 'available';
}

/** Whether the pod is just what the steps would make. */
export function isAsReplayed(comparison: Comparison): boolean {
  const { stored, run } = comparison;
  const paths = [...changedPaths(stored, run.after), ...changedPaths(run.after, stored)];
  return paths.every((path) => isNotFromWebhook(path, comparison));
}

/** The order of the init containers that both the run and the pod have. */
function orderIn(tree: Branch, { stored, run }: Comparison): string[] {
  const isInBoth = (key: string): boolean => [stored, run.after].every((one) => nodeAt(one, [...INIT_CONTAINERS, key]));
  return keysAt(tree, INIT_CONTAINERS).filter(isInBoth);
}

/** One of our init containers that would start at another point. */
function movedContainer(comparison: Comparison): FieldPath | undefined {
  const { stored, run } = comparison;
  const has = orderIn(stored, comparison);
  const displaced = orderIn(run.after, comparison).filter((key, index) => key !== has[index]);
  return displaced.map((key) => [...INIT_CONTAINERS, key]).find((path) => !nodeAt(run.before, path));
}

/**
 * Where the steps write something else than the pod has. It counts only if they write the same in another request.
 * Otherwise it depends on the request, and the pod's value may be right.
 *
 * @param suspects of two steps that write one value, it is put down to one of these
 */
export function rewrittenValues(config: Config, comparison: Comparison, suspects: readonly string[]): OlderValue[] {
  const { stored, run } = comparison;
  const moved = movedContainer(comparison);
  const written = changedPaths(stored, run.after).filter(
    (path) => !isAlikeAt(run.before, run.after, path) && !isNotFromWebhook(path, comparison),
  );
  if (moved) written.push(moved);
  const second = (written.length > 0 && replay(config, run.input, comparison, OTHER_PLACEHOLDERS)) || run;
  const isRepeated = {
    move: () => jsonEqual(orderIn(run.after, comparison), orderIn(second.after, comparison)),
    add: (path: FieldPath) => nodeAt(second.after, path) !== undefined,
    replace: (path: FieldPath) => isAlikeAt(run.after, second.after, path),
  };
  return written.flatMap((path) => {
    const change = path === moved ? 'move' : nodeAt(stored, path) === undefined ? 'add' : 'replace';
    return isRepeated[change](path) ? [{ step: authorOf(run, path, suspects), path, change }] : [];
  });
}

/** Where the pod has just what an earlier config writes, and today's does not. */
export function valuesFrom(config: Config, comparison: Comparison): OlderValue[] {
  const { stored, run } = comparison;
  const earlier = replay(config, run.input, comparison);
  if (!earlier) return [];
  return changedPaths(run.after, earlier.after).flatMap((path): OlderValue[] => {
    const [has, wanted] = [nodeAt(stored, path), nodeAt(run.after, path)];
    // Other webhooks may have added to a struct, such as a container.
    const hasIt = has instanceof Branch || isAlikeAt(stored, earlier.after, path);
    if (!hasIt || isAlikeAt(earlier.before, earlier.after, path)) return [];
    return [{ step: authorOf(earlier, path), path, change: wanted === undefined ? 'remove' : 'replace' }];
  });
}

/**
 * What our own containers have that the config no longer gives them. Only for a cluster with no other webhook. One that
 * has been uninstalled since would have treated the client's containers alike.
 */
export function leftoverValues(comparison: Comparison): OlderValue[] {
  const { stored, run } = comparison;
  const clients = containersOf(run.before);
  return changedPaths(run.after, stored).flatMap((path): OlderValue[] => {
    const { container, field } = splitAtContainer(path) ?? {};
    if (!container || !field || nodeAt(run.before, container) || nodeAt(run.after, path) !== undefined) return [];
    // OpenShift fills in a security context without a webhook.
    if (field[0] === 'securityContext' || isNotFromWebhook(path, comparison)) return [];
    const isOnOthers = clients.some((client) => !isAlikeAt(stored, run.after, [...client, ...field]));
    return isOnOthers ? [] : [{ step: authorOf(run, container), path, change: 'remove' }];
  });
}

/** Whether an earlier webhook may have put its value there first, which the step would have left alone. */
export function mayBePreempted({ path, change }: OlderValue, { run }: Comparison): boolean {
  const container = splitAtContainer(path)?.container;
  return change === 'replace' && (!container || !!nodeAt(run.before, container));
}

/** Of the values, only images and amounts are shown: any other may be a secret. */
export function describeValue({ path, change }: OlderValue, { stored, run }: Comparison): string {
  const [has, wanted] = [nodeAt(stored, path), nodeAt(run.after, path)];
  const isShown = change === 'replace' && path[0] === 'spec' && ['image', 'resources'].includes(path[3] ?? '');
  const values = isShown ? ` (${quote(has)} with ${quote(wanted)})` : '';
  return `${change} ${printable(shorten(pointerTo(path), 200))}${values}`;
}
