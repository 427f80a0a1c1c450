// Whether a pod has the work of a step that would still change it. A newer release may write more than the one that admitted
// the pod, and a later edit may give the step more to do. Neither means that the pod missed the step.
import type { Config } from '../engine/config.ts';
import type { Edit } from '../engine/outcome.ts';
import { APPLIED_ANNOTATION, recordedNames } from '../engine/record.ts';
import { suppliedByAdmission } from '../kube/authorship.ts';
import { isWithin } from '../kube/json.ts';
import type { Pod } from '../kube/objects.ts';
import { podAsCreated, recordsAuthorship } from './as-sent.ts';
import type { Comparison } from './differences.ts';
import { changedPaths, containersOf, isAlikeAt, nodeAt, splitAtContainer, type FieldPath } from './field-tree.ts';
import { treeWithoutRecord, replay, type Replay } from './replay.ts';
import { editCountOf, type RevisionPair } from './versions.ts';

/** Only as admission wrote it: a client may have copied the annotation. */
function wasChangedBy(name: string, pod: Pod): boolean {
  const isOurs = recordsAuthorship(pod) && suppliedByAdmission(pod, ['metadata', 'annotations', APPLIED_ANNOTATION]);
  return isOurs && recordedNames(pod).includes(name);
}

function editsOf(name: string, { steps }: Replay): Edit[] {
  return steps.flatMap(({ step, edits }) => (step.name === name ? edits : []));
}

/** Whether the step would replace or remove a value outside the injected containers. Some steps restrict only in that way. */
function overwrites(name: string, config: Config, comparison: Comparison): boolean {
  const again = replay(config, podAsCreated(comparison.pod), comparison);
  const isInInjected = (path: FieldPath): boolean => {
    const container = splitAtContainer(path)?.container;
    return !!container && !nodeAt(comparison.run.before, container);
  };
  const changesValue = ({ before, after }: Edit): boolean =>
    !changedPaths(treeWithoutRecord(after), treeWithoutRecord(before)).every(isInInjected);
  return !again || editsOf(name, again).some(changesValue);
}

/** What the step writes into a new pod, and whether this pod has it. An older value counts where the step fills a gap. */
function workOf(name: string, { run, stored }: Comparison): { path: FieldPath; isPresent: boolean }[] {
  return editsOf(name, run).flatMap((edit) => {
    const before = treeWithoutRecord(edit.before);
    const isPresent = (path: FieldPath): boolean =>
      nodeAt(before, path) === undefined ? nodeAt(stored, path) !== undefined : isAlikeAt(stored, run.after, path);
    return changedPaths(before, treeWithoutRecord(edit.after))
      .filter((path) => nodeAt(run.after, path) !== undefined)
      .map((path) => ({ path, isPresent: isPresent(path) }));
  });
}

/** @param versions undefined if the pod's revision has no entry for the step */
export function hasWorkOf(
  name: string,
  versions: RevisionPair | undefined,
  config: Config,
  comparison: Comparison,
): boolean {
  if (!wasChangedBy(name, comparison.pod) || versions?.hasSameInputs === false) return false;
  const work = workOf(name, comparison);
  const lacking = work.filter(({ isPresent }) => !isPresent);
  if (lacking.length === work.length || overwrites(name, config, comparison)) return false;
  // Unless the step has come to write more, the pod has lost what it lacks.
  if (versions && editCountOf(versions.now) <= editCountOf(versions.then)) return lacking.length === 0;
  const absent = containersOf(comparison.run.after).filter((container) => !nodeAt(comparison.stored, container));
  return !lacking.some(({ path }) => absent.some((container) => isWithin(path, container)));
}
