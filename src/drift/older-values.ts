// The places in a pod that hold an older config's work.
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { jsonEqual } from '../kube/json.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import { OTHER_PLACEHOLDERS } from '../simulate/placeholders.ts';
import {
  Branch,
  changedPlaces,
  CONTAINER_LISTS,
  containersOf,
  copyPlace,
  INIT_CONTAINERS,
  isAlikeAt,
  keysAt,
  nodeAt,
  splitAtContainer,
  treeOf,
  withTree,
  type FieldPath,
} from './field-tree.ts';
import { isForeignEdit, type Comparison } from './foreign-edits.ts';
import { authorOf, replay, type Replay } from './replay.ts';

export interface OlderValue {
  readonly step: string;
  readonly place: FieldPath;
  /** What recreation would do there. */
  readonly change: 'add' | 'replace' | 'remove' | 'move';
}

/** The stored pod with all that the run wrote taken back, so that other webhooks' edits stay. */
function besideOthers({ stored, run }: Comparison): Branch {
  const { before, after, input } = run;
  const tree = treeOf(withTree(input, stored));
  for (const place of [...changedPlaces(before, after), ...changedPlaces(after, before)]) {
    copyPlace(before, tree, place);
  }
  // A sidecar that has become native, or ceased to be, is in the other list.
  for (const container of containersOf(after).filter((place) => !nodeAt(before, place))) {
    for (const list of CONTAINER_LISTS) copyPlace(before, tree, [...list, ...container.slice(-1)]);
  }
  return tree;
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
  return displaced.map((key) => [...INIT_CONTAINERS, key]).find((place) => !nodeAt(run.before, place));
}

/**
 * Where the steps write something else than the pod has. It counts only if they write the same in a second run, beside
 * other webhooks' edits and in another request. Otherwise it depends on those, and the pod's value may be right.
 *
 * @param counts whether to report this step's values
 */
export function rewrittenValues(
  config: Config,
  comparison: Comparison,
  given: Environment,
  counts: (step: string) => boolean,
): OlderValue[] {
  const { stored, run } = comparison;
  const moved = movedContainer(comparison);
  const written = changedPlaces(stored, run.after).filter((place) => !isAlikeAt(run.before, run.after, place));
  const found = [...written.filter((place) => !isForeignEdit(place, comparison)), ...(moved ? [moved] : [])]
    .map((place): OlderValue => {
      const change = place === moved ? 'move' : nodeAt(stored, place) === undefined ? 'add' : 'replace';
      return { step: authorOf(run, place), place, change };
    })
    .filter(({ step }) => counts(step));
  if (found.length === 0) return [];

  const input = withDefaults(withTree(run.input, besideOthers(comparison)));
  const second = replay(config, input, given, OTHER_PLACEHOLDERS);
  // What is left of the older config may stand in the way, such as a value that a step now refuses.
  if (!second) return found;
  return found.filter(({ place, change }) => {
    if (change === 'move') return jsonEqual(orderIn(run.after, comparison), orderIn(second.after, comparison));
    return change === 'add' ? nodeAt(second.after, place) !== undefined : isAlikeAt(run.after, second.after, place);
  });
}

/** Where the pod has just what an earlier config writes, and today's does not. That needs no second look. */
export function valuesFrom(earlier: Replay, { stored, run }: Comparison): OlderValue[] {
  return changedPlaces(run.after, earlier.after).flatMap((place): OlderValue[] => {
    const [has, wanted] = [nodeAt(stored, place), nodeAt(run.after, place)];
    // Other webhooks may have added to a struct, such as a container.
    const hasIt = has instanceof Branch || isAlikeAt(stored, earlier.after, place);
    if (!hasIt || isAlikeAt(earlier.before, earlier.after, place)) return [];
    return [{ step: authorOf(earlier, place), place, change: wanted === undefined ? 'remove' : 'replace' }];
  });
}

/**
 * What our own containers have that the config no longer gives them. Only for a cluster with no other webhook. One that
 * has been uninstalled since would have treated the client's containers alike.
 */
export function surplusValues(comparison: Comparison): OlderValue[] {
  const { stored, run } = comparison;
  const clients = containersOf(run.before);
  return changedPlaces(run.after, stored).flatMap((place): OlderValue[] => {
    const { container, field } = splitAtContainer(place) ?? {};
    if (!container || !field || nodeAt(run.before, container) || nodeAt(run.after, place) !== undefined) return [];
    // OpenShift fills in a security context without a webhook.
    if (field[0] === 'securityContext' || isForeignEdit(place, comparison)) return [];
    const isOnOthers = clients.some((client) => !isAlikeAt(stored, run.after, [...client, ...field]));
    return isOnOthers ? [] : [{ step: authorOf(run, container), place, change: 'remove' }];
  });
}
