// The changes that a diff shows for one object, and the step that made each part of them.
import { isPatched } from '../engine/verdict.ts';
import { diff } from '../kube/json-patch.ts';
import { isRecord, jsonEqual, own, valueAt, withValueAt, type JsonRecord } from '../kube/json.ts';
import { differingAdmissions } from '../simulate/comparison.ts';
import { editsInOrder, type Admission } from '../simulate/creation.ts';
import { withExactIntegers, type Manifest } from '../simulate/manifests.ts';
import { originsOf } from '../yaml/changes.ts';
import { bytesOf, reserve } from '../yaml/memory.ts';
import { labelOf } from './effect.ts';
import type { ObjectPreview, SimulatedObject } from './object-preview.ts';
import { carryToWritten, rewritten } from './write-back.ts';

/** Which step made each part of a value. */
export interface Blame {
  readonly step?: string;
  /** The parts by key, removed ones included, or by index in the last version. `step` made any part that is not here. */
  readonly parts?: ReadonlyMap<string | number, Blame>;
  /** The steps that removed entries of this list. */
  readonly removers?: readonly string[];
}

export function blameAt(blame: Blame, key: string | number): Blame {
  return blame.parts?.get(key) ?? { step: blame.step };
}

function blameAfter(blame: Blame, before: unknown, after: unknown, step: string | undefined): Blame {
  if (jsonEqual(before, after)) return blame;
  const parts = new Map<string | number, Blame>();
  if (isRecord(before) && isRecord(after)) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(after), ...(blame.parts?.keys() ?? [])])) {
      parts.set(key, blameAfter(blameAt(blame, key), own(before, String(key)), own(after, String(key)), step));
    }
    return { ...blame, parts };
  }
  if (!Array.isArray(before) || !Array.isArray(after)) return { step };
  const origins = originsOf(before, after);
  for (const [index, origin] of origins.entries()) {
    parts.set(
      index,
      origin === undefined ? { step } : blameAfter(blameAt(blame, origin), before[origin], after[index], step),
    );
  }
  const removes = origins.filter((origin) => origin !== undefined).length < before.length;
  return { ...blame, parts, removers: [...new Set([...(blame.removers ?? []), ...(removes && step ? [step] : [])])] };
}

export interface Change {
  /** The heading of a change that is shown beside the manifest, and not made in it. */
  readonly title?: string;
  readonly before: unknown;
  readonly after: unknown;
  readonly blame: Blame;
}

function noChange(value: unknown, title?: string): Change {
  return { title, before: value, after: value, blame: {} };
}

function followedBy(change: Change, after: unknown, step?: string): Change {
  return { ...change, after, blame: blameAfter(change.blame, change.after, after, step) };
}

/** Which step made each part of an object that follows from an admission. */
export function blameOf(admission: Admission, result: unknown): Blame {
  const start = noChange(admission.request.object);
  const edited = editsInOrder(admission).reduce((change, { step, after }) => followedBy(change, after, step), start);
  return followedBy(edited, result).blame;
}

function isVisible({ before, after }: Change): boolean {
  return !jsonEqual(before, after);
}

/** The manifest's own change, even if it is empty, and then those of read-only templates and audited steps. */
function changesFrom(manifest: Manifest, { effect, admissions }: SimulatedObject): [Change, ...Change[]] {
  let main = noChange(manifest.object);
  const others: Change[] = [];
  for (const admission of effect.allowed ? admissions : []) {
    const { isReadOnly, template, request, verdict } = admission;
    const title = `${labelOf(admission)}as it is created from its template`;
    let change = isReadOnly ? noChange(template ?? valueAt(main.after, admission.path), title) : main;
    const [root, path] = [change.after, isReadOnly ? [] : admission.path];
    const written = valueAt(root, path);
    const asWritten = (object: unknown): unknown =>
      withValueAt(root, path, carryToWritten(written, request.object, object));
    if (isPatched(verdict)) {
      for (const { step, after } of editsInOrder(admission)) change = followedBy(change, asWritten(after), step);
      change = followedBy(change, asWritten(verdict.object));
      change = followedBy(
        change,
        withValueAt(root, path, rewritten(written, admission)),
        '(defaulted from the old value)',
      );
    }
    if (isReadOnly) others.push(change);
    else main = change;
    for (const { step, edits } of verdict.steps.filter(({ outcome }) => outcome === 'audited')) {
      const title = `${labelOf(admission)}if ${step.name} were enforced`;
      for (const { before, after } of edits) {
        const audited = followedBy(noChange(asWritten(before), title), asWritten(after), step.name);
        // The blame has an entry for each of the workload's other templates too.
        reserve('object', 2 * bytesOf(audited.after, 'printed', root) + (isReadOnly ? 0 : 128 * admissions.length));
        others.push(audited);
      }
    }
  }
  const [before, after] = [withExactIntegers(manifest, main.before), withExactIntegers(manifest, main.after)];
  return [{ ...main, before, after }, ...others.filter(isVisible)];
}

function patchTextOf({ before, after }: Change): string {
  return JSON.stringify(diff(before as JsonRecord, after as JsonRecord));
}

/** Compares the changes that have a title. One is shown, from its old result to its new one, only if its patch differs. */
function titledChangesSince(old: readonly Change[], now: readonly Change[]): Change[] {
  const byTitle = (changes: readonly Change[]): Map<unknown, Change> => new Map(changes.map((one) => [one.title, one]));
  const [earlier, later] = [byTitle(old), byTitle(now)];
  const gone = old.filter(({ title }) => !later.has(title));
  return [
    ...now.flatMap((change) => {
      const former = earlier.get(change.title);
      if (!former) return change;
      return patchTextOf(former) === patchTextOf(change) ? [] : { ...change, before: former.after };
    }),
    ...gone.map(({ title, before, after }) => ({
      title: `no longer, ${title}`,
      before: after,
      after: before,
      blame: {},
    })),
  ];
}

/** The changes from the manifest, or from the baseline's result if there is one. */
export function changesOf(preview: ObjectPreview): Change[] {
  const { manifest, baseline, isRelevant } = preview;
  if (!preview.effect.allowed) return [];
  if (!baseline) return changesFrom(manifest, preview).filter(isVisible);
  const [[old, ...oldTitled], [now, ...titled]] = [changesFrom(manifest, baseline), changesFrom(manifest, preview)];
  const main = isRelevant ? [{ ...now, before: old.after }] : [];
  const changes = [...main, ...titledChangesSince(oldTitled, titled)].filter(isVisible);
  if (changes.length > 0 || !isRelevant || !baseline.effect.allowed) return changes;
  // A step may take away what the API server adds, which no manifest shows.
  return differingAdmissions(baseline.admissions, preview.admissions).map(({ admission, before, after }) => ({
    title: `${labelOf(admission)}with what the API server adds`,
    before,
    after,
    blame: {},
  }));
}
