// One run of the steps on a reconstructed pod, and which of them wrote what.
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { RECORD_ANNOTATIONS } from '../engine/record.ts';
import type { StepReport } from '../engine/report.ts';
import { decide } from '../engine/verdict.ts';
import { jsonEqual } from '../kube/json.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import type { Placeholders } from '../simulate/placeholders.ts';
import { recreation } from './as-sent.ts';
import { Branch, nodeAt, treeOf, valuesAlong, type FieldPath } from './field-tree.ts';

export interface Replay {
  readonly input: Pod;
  /** The trees of the pod before the steps, and after them. */
  readonly before: Branch;
  readonly after: Branch;
  /** Those that took part. */
  readonly steps: readonly StepReport[];
}

/** Without the steps' record, which says nothing of what a pod runs, and may make them take it for one they have seen. */
export function contentOf(pod: KubeObject): Branch {
  const tree = treeOf(pod);
  const annotations = nodeAt(tree, ['metadata', 'annotations']);
  if (annotations instanceof Branch) for (const key of RECORD_ANNOTATIONS) annotations.delete(key);
  return tree;
}

/** Undefined if a step refuses the pod. What would be refused later, by a restriction, is reported elsewhere. */
export function replay(
  config: Config,
  input: Pod,
  given: Environment,
  placeholders?: Placeholders,
): Replay | undefined {
  const request = recreation(input, 'pods', placeholders);
  const { allowed, object, steps } = decide(config, request, 'mutate', given);
  return allowed ? { input, before: contentOf(input), after: contentOf(withDefaults(object)), steps } : undefined;
}

export function editorsOf({ steps }: Replay): StepReport[] {
  return steps.filter(({ outcome }) => outcome === 'changed');
}

/**
 * The step that put a value in its place, or else one that changed it. A default of the API server's counts for the step
 * that wrote the nearest thing around it.
 */
export function authorOf(run: Replay, path: FieldPath): string {
  let best = { name: '', rank: -1 };
  for (const { step, edits } of editorsOf(run)) {
    for (const edit of edits) {
      const [before, after] = [valuesAlong(edit.before, path), valuesAlong(edit.after, path)];
      const depth = after.findLastIndex((value, at) => !jsonEqual(before[at], value));
      const rank = 2 * depth + Number(before[depth] === undefined);
      if (rank > best.rank) best = { name: step.name, rank };
    }
  }
  return best.name;
}
