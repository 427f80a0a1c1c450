// A pod's record, held against the one that the pod would get today.
import { sumOfEdits, type Revision, type Revisions } from '../engine/revision/index.ts';
import { jsonEqual } from '../kube/json.ts';
import { stepMatched, type Replay } from './replay.ts';

/** A step's entry in the pod's record, and the one that it would get today. */
export interface RevisionPair {
  readonly then: Revision;
  readonly now: Revision;
  readonly hasSameOptions: boolean;
  /** The same options, and the same namespace if the step reads it. */
  readonly hasSameInputs: boolean;
  /** Also if another step has taken over a part of its work. */
  readonly hasSameEdits: boolean;
}

export function editCountOf({ added, replaced }: Revision): number {
  return added + replaced;
}

/** Whether steps that write something have changed places. */
function isInOtherOrder(recorded: Revisions, today: Revisions): boolean {
  const writes = (name: string): boolean => !!(recorded.get(name)?.edits || today.get(name)?.edits);
  const orderOf = (one: Revisions, other: Revisions): string[] =>
    [...one.keys()].filter((name) => other.has(name) && writes(name));
  return !jsonEqual(orderOf(recorded, today), orderOf(today, recorded));
}

/** Whether the steps write the same as before, though it may be others that write it. */
export function givesSameResult(recorded: Revisions, today: Revisions): boolean {
  const isReordered = isInOtherOrder(recorded, today);
  // An unrevised step has a part only if it takes over work. Its edits may differ anyway, as with a value from the request.
  const names = [...new Set([...recorded.keys(), ...today.keys()])].filter((name) => {
    const [then, now] = [recorded.get(name), today.get(name)];
    if (isReordered || !then || !now) return true;
    const isRevised = (['options', 'conditions', 'namespace'] as const).some((part) => then[part] !== now[part]);
    return isRevised || editCountOf(now) > editCountOf(then);
  });
  return sumOfEdits(recorded, names) === sumOfEdits(today, names);
}

export function versionsOf(recorded: Revisions, run: Replay): Map<string, RevisionPair> {
  const today = run.revisions();
  const isSameResult = givesSameResult(recorded, today);
  const isReordered = !isSameResult && isInOtherOrder(recorded, today);
  const gone = [...recorded].flatMap(([name, revision]) => (today.has(name) ? [] : revision));
  const versions = new Map<string, RevisionPair>();
  for (const [name, now] of today) {
    // A step that was renamed has the options of one that is gone.
    const then = recorded.get(name) ?? gone.find(({ options }) => options === now.options && stepMatched(run, name));
    if (!then) continue;
    const hasSameOptions = then.options === now.options && !isReordered;
    const hasSameInputs = hasSameOptions && then.namespace === now.namespace;
    const hasSameEdits = then.edits === now.edits || (isSameResult && !hasSameInputs);
    versions.set(name, { then, now, hasSameOptions, hasSameInputs, hasSameEdits });
  }
  return versions;
}
