// One run of the steps on a reconstructed pod, and which of them wrote what.
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { RECORD_ANNOTATIONS, recordedNames } from '../engine/record.ts';
import type { StepReport } from '../engine/report.ts';
import type { Revisions } from '../engine/revision/index.ts';
import type { Step } from '../engine/step.ts';
import { decide } from '../engine/verdict.ts';
import { jsonEqual } from '../kube/json.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import type { Placeholders } from '../simulate/placeholders.ts';
import { recreation } from './as-sent.ts';
import { Branch, nodeAt, treeOf, valuesAlong, type FieldPath } from './field-tree.ts';

export interface Replay {
  readonly input: Pod;
  readonly output: Pod;
  /** The trees of the pod before the steps, and after them. */
  readonly before: Branch;
  readonly after: Branch;
  /** Those that took part. */
  readonly steps: readonly StepReport[];
  readonly revisions: () => Revisions;
  readonly resourcesRead: ReadonlySet<string>;
}

/** Without the steps' record, which says nothing of what a pod runs, and may make them take it for one they have seen. */
export function treeWithoutRecord(pod: KubeObject): Branch {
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
  const resourcesRead = new Set<string>();
  const { allowed, object, steps, revisions } = given.cluster.noting(resourcesRead, () =>
    decide(config, request, 'mutate', given),
  );
  if (!allowed) return undefined;
  return {
    input,
    output: object as Pod,
    before: treeWithoutRecord(input),
    after: treeWithoutRecord(withDefaults(object)),
    steps,
    revisions,
    resourcesRead,
  };
}

export function stepMatched({ steps }: Replay, name: string): boolean {
  return steps.some(({ step, outcome }) => step.name === name && outcome !== 'exempt');
}

/** The keys of labels and annotations by which a step may match. */
function keysMatchedBy({ match = [] }: Step): unknown[] {
  return match.flatMap(({ objectSelector = [], annotations = {}, when }) => [
    ...objectSelector.map(({ key }) => key),
    ...Object.keys(annotations),
    ...(when ? [...when.literals, ...when.reads.flat()] : []),
  ]);
}

/** A step that once changed the pod, and does not match it as it was sent, may have matched another webhook's label. */
export function replayAsSent(config: Config, created: Pod, sent: Pod, given: Environment): Replay | undefined {
  const first = replay(config, sent, given);
  const applied = recordedNames(created);
  const unmatched = (run: Replay): Step[] =>
    config.steps.filter(({ name }) => applied.includes(name) && !stepMatched(run, name));
  const keys = first ? unmatched(first).flatMap(keysMatchedBy) : [];
  if (!first || keys.length === 0) return first;
  const metadata = { ...sent.metadata };
  for (const field of ['labels', 'annotations'] as const) {
    const others = Object.entries(created.metadata?.[field] ?? {}).filter(
      ([key]) => keys.includes(key) && nodeAt(first.after, ['metadata', field, key]) === undefined,
    );
    if (others.length > 0) metadata[field] = { ...Object.fromEntries(others), ...metadata[field] };
  }
  const second = replay(config, { ...sent, metadata }, given);
  return second && unmatched(second).length < unmatched(first).length ? second : first;
}

export function editorsOf({ steps }: Replay): StepReport[] {
  return steps.filter(({ outcome }) => outcome === 'changed');
}

/**
 * The step that put a value in its place, or else one that changed it. A default of the API server's counts for the step
 * that wrote the nearest thing around it.
 *
 * @param suspects come first among those that wrote the value itself
 */
export function authorOf(run: Replay, path: FieldPath, suspects: readonly string[] = []): string {
  let best = { name: '', rank: -1 };
  for (const { step, edits } of editorsOf(run)) {
    for (const edit of edits) {
      const [before, after] = [valuesAlong(edit.before, path), valuesAlong(edit.after, path)];
      const depth = after.findLastIndex((value, at) => !jsonEqual(before[at], value));
      const isSuspect = depth === path.length - 1 && suspects.includes(step.name);
      const rank = 2 * (depth + Number(isSuspect)) + Number(before[depth] === undefined);
      if (rank > best.rank) best = { name: step.name, rank };
    }
  }
  return best.name;
}
