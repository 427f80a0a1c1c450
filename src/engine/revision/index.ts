// The value of `patchbay.k8s/revision`: for each step that applied to a new pod, what it was given and what it wrote.
import { hasManagedFields, managesContainer } from '../../kube/managed-fields.ts';
import type { KubeObject, Pod } from '../../kube/objects.ts';
import { WorkBudget } from '../../kube/work-budget.ts';
import { scopeOf, subjectOf, type Scope } from '../attributes.ts';
import { LIGHT_WORK } from '../budgets.ts';
import type { Plan } from '../config.ts';
import { appliedEdit, type Run } from '../outcome.ts';
import type { Step } from '../step.ts';
import { EditDigest } from './edits.ts';
import { conditionsDigest, optionsDigest } from './inputs.ts';

/** One step's entry. Those of `EditDigest` are 0 for a step that changed nothing. */
export interface Revision extends Readonly<Pick<EditDigest, 'added' | 'replaced'>> {
  readonly options: number;
  readonly conditions: number;
  readonly edits: number;
  /** The step made edits that `edits` leaves out: those in the containers of other webhooks. */
  readonly isPartial: boolean;
}

/** By the steps' names, in the order of the chain. */
export type Revisions = ReadonlyMap<string, Revision>;

/** Five characters. A change goes unnoticed once in 17 million. */
const DIGEST_BITS = 2 ** 25 - 1;

/** Equal for two chains that wrote the same, whichever of their steps wrote what. */
export function sumOfEdits(revisions: Revisions): number {
  return [...revisions.values()].reduce((sum, { edits }) => (sum + edits) & DIGEST_BITS, 0);
}

/** `NAME=options.conditions.edits.added.replaced` in base 36, without zeros at the end, and with `+` if it is partial. */
export function formatRevisions(revisions: Revisions): string {
  let text = '';
  for (const [name, { options, conditions, edits, added, replaced, isPartial }] of revisions) {
    text += `${text && ','}${name}=${options.toString(36)}.${conditions.toString(36)}`;
    if (added + replaced > 0) text += `.${edits.toString(36)}.${added.toString(36)}`;
    if (replaced > 0) text += `.${replaced.toString(36)}`;
    if (isPartial) text += '+';
  }
  return text;
}

const ENTRY = /^([^=]+)=([0-9a-z]{1,5}(?:\.[0-9a-z]{1,5}){1,4})(\+?)$/;

/** Undefined for a text that this release did not write. */
export function parseRevisions(text: unknown): Map<string, Revision> | undefined {
  if (typeof text !== 'string') return undefined;
  const revisions = new Map<string, Revision>();
  for (const entry of text.split(',')) {
    const [, name, numbers, plus] = ENTRY.exec(entry) ?? [];
    if (!name || !numbers) return undefined;
    const [options = 0, conditions = 0, edits = 0, added = 0, replaced = 0] = numbers
      .split('.')
      .map((number) => parseInt(number, 36));
    revisions.set(name, { options, conditions, edits, added, replaced, isPartial: !!plus });
  }
  return revisions;
}

/** The containers that arrived with the request, and are neither the client's nor a step's. */
function othersContainers(received: Pod, runs: readonly Run[]): Set<string> {
  const names = new Set<string>();
  if (!hasManagedFields(received)) return names;
  try {
    for (const list of ['initContainers', 'containers'] as const)
      for (const { name } of received.spec[list] ?? []) if (!managesContainer(received, list, name)) names.add(name);
    for (const { step, result } of names.size > 0 ? runs : []) {
      if ('options' in result)
        for (const { name } of step.mutator.injectedContainers?.(result.options) ?? []) names.delete(name);
    }
  } catch {
    // Something in the pod has the wrong type, which is for the API server to report.
  }
  return names;
}

/** A step that failed is left out like one that did not match, so that the pod counts as having missed it. */
function hasApplied({ phase, audited, result: { outcome } }: Run): boolean {
  return phase === 'mutate' && !audited && (outcome === 'changed' || outcome === 'unchanged' || outcome === 'skipped');
}

/** @param object what the runs have made of the pod */
export function revisionsOf({ attributes, stages }: Plan, runs: readonly Run[], object: KubeObject): Revisions {
  const others = othersContainers(subjectOf(attributes.request) as Pod, runs);
  const digests = new Map<Step, EditDigest>();
  for (const run of runs) {
    if (!hasApplied(run)) continue;
    if (!digests.has(run.step)) digests.set(run.step, new EditDigest(others));
    const edit = appliedEdit(run);
    if (edit) digests.get(run.step)?.add(edit);
  }

  const revisions = new Map<string, Revision>();
  for (const stage of stages) {
    if (stage.phase !== 'mutate') continue;
    // A budget for each stage, so that tenants' expressions cannot use up the platform's.
    const scope = scopeOf(attributes, object, new WorkBudget(LIGHT_WORK));
    for (const step of stage.steps) {
      const digest = digests.get(step);
      if (!digest) continue;
      revisions.set(step.name, {
        options: optionsDigest(step, scope, digest.texts) & DIGEST_BITS,
        conditions: conditionsOf(step, scope),
        edits: digest.hash & DIGEST_BITS,
        added: digest.added,
        replaced: digest.replaced,
        isPartial: digest.editsOthers,
      });
    }
  }
  return revisions;
}

/** The `conditions` of a step's entry, whether or not it applies. */
export function conditionsOf(step: Step, scope: Scope): number {
  return conditionsDigest(step, scope) & DIGEST_BITS;
}

/**
 * On reinvocation. The first call's entries stay, since only that call saw a pod that a scan can rebuild.
 *
 * @param first is changed
 */
export function withLaterCall(first: Map<string, Revision>, later: Revisions): Revisions {
  for (const [name, revision] of later) {
    const earlier = first.get(name);
    first.set(name, earlier ? { ...earlier, isPartial: earlier.isPartial || revision.isPartial } : revision);
  }
  return first;
}
