// A manifest's change step by step, for the diff.
import { isPatched } from '../engine/verdict.ts';
import { jsonEqual, valueAt, type Path } from '../kube/json.ts';
import type { Admission } from '../simulate/creation.ts';
import { withValueAt } from '../yaml/changes.ts';
import { labelOf } from './effect.ts';
import { carryToWritten, editsInOrder, rewritten } from './write-back.ts';

/** The versions of an object, from the written one on. Each later one has the step that made it, if one did. */
export type History = { readonly object: unknown; readonly step?: string }[];

/** A change that is shown beside the manifest, and not made in it. */
interface SideChange {
  readonly title: string;
  readonly history: History;
}

/** What one admission does to the part of `root` that it was made from. */
function changesAt(root: unknown, path: Path, admission: Admission): { versions: History; audited: SideChange[] } {
  const { request, verdict } = admission;
  const written = valueAt(root, path);
  const spell = (object: unknown): unknown => withValueAt(root, path, carryToWritten(written, request.object, object));
  const versions = [
    ...editsInOrder(admission).map(({ step, after }) => ({ step, object: spell(after) })),
    { object: spell(verdict.object) },
    { object: withValueAt(root, path, rewritten(written, admission)), step: '(defaulted from the old value)' },
  ];
  const audited = verdict.steps.flatMap(({ step: { name }, outcome, edits }) =>
    (outcome === 'audited' ? edits : []).map(({ before, after }) => ({
      title: `${labelOf(admission)}if ${name} were enforced`,
      history: [{ object: spell(before) }, { object: spell(after), step: name }],
    })),
  );
  return { versions: isPatched(verdict) ? versions : [], audited };
}

export function historyOf(
  manifest: unknown,
  admissions: readonly Admission[],
): { history: History; beside: SideChange[] } {
  const history: History = [{ object: manifest }];
  const beside: SideChange[] = [];
  for (const admission of admissions) {
    const current = history.at(-1)?.object;
    const { isReadOnly, template } = admission;
    const root = isReadOnly ? (template ?? valueAt(current, admission.path)) : current;
    const { versions, audited } = changesAt(root, isReadOnly ? [] : admission.path, admission);
    const title = `${labelOf(admission)}as it is created from its template`;
    if (isReadOnly) beside.push({ title, history: [{ object: root }, ...versions] });
    else history.push(...versions);
    beside.push(...audited);
  }
  return { history, beside: beside.filter(({ history }) => !jsonEqual(history[0]?.object, history.at(-1)?.object)) };
}
