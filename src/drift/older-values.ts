// The paths in a pod that hold an older config's work.
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { jsonEqual } from '../kube/json.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import { OTHER_PLACEHOLDERS } from '../simulate/placeholders.ts';
import {
  Branch,
  changedPaths,
  CONTAINER_LISTS,
  containersOf,
  copyAt,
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
  readonly path: FieldPath;
  /** What recreation would do there. */
  readonly change: 'add' | 'replace' | 'remove' | 'move';
}

/** The stored pod with all that the run wrote taken back, so that other webhooks' edits stay. */
function withoutOurEdits({ stored, run }: Comparison): Branch {
  const { before, after, input } = run;
  const tree = treeOf(withTree(input, stored));
  for (const path of [...changedPaths(before, after), ...changedPaths(after, before)]) {
    copyAt(before, tree, path);
  }
  // A sidecar that has become native, or ceased to be, is in the other list.
  for (const container of containersOf(after).filter((path) => !nodeAt(before, path))) {
    for (const list of CONTAINER_LISTS) copyAt(before, tree, [...list, ...container.slice(-1)]);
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
  return displaced.map((key) => [...INIT_CONTAINERS, key]).find((path) => !nodeAt(run.before, path));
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
  const written = changedPaths(stored, run.after).filter((path) => !isAlikeAt(run.before, run.after, path));
  const found = [...written.filter((path) => !isForeignEdit(path, comparison)), ...(moved ? [moved] : [])]
    .map((path): OlderValue => {
      const change = path === moved ? 'move' : nodeAt(stored, path) === undefined ? 'add' : 'replace';
      return { step: authorOf(run, path), path, change };
    })
    .filter(({ step }) => counts(step));
  if (found.length === 0) return [];

  const input = withDefaults(withTree(run.input, withoutOurEdits(comparison)));
  const second = replay(config, input, given, OTHER_PLACEHOLDERS);
  // What is left of the older config may stand in the way, such as a value that a step now refuses.
  if (!second) return found;
  return found.filter(({ path, change }) => {
    if (change === 'move') return jsonEqual(orderIn(run.after, comparison), orderIn(second.after, comparison));
    return change === 'add' ? nodeAt(second.after, path) !== undefined : isAlikeAt(run.after, second.after, path);
  });
}

/** Where the pod has just what an earlier config writes, and today's does not. That needs no second look. */
export function valuesFrom(earlier: Replay, { stored, run }: Comparison): OlderValue[] {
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
    if (field[0] === 'securityContext' || isForeignEdit(path, comparison)) return [];
    const isOnOthers = clients.some((client) => !isAlikeAt(stored, run.after, [...client, ...field]));
    return isOnOthers ? [] : [{ step: authorOf(run, container), path, change: 'remove' }];
  });
}
