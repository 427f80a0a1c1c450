// The value of `patchbay.k8s/revision`: for each step that applied to a new pod, what it was given and what it wrote.
import { hasManagedFields, managesContainer } from '../../kube/managed-fields.ts';
import type { KubeObject, Pod } from '../../kube/objects.ts';
import { WorkBudget } from '../../kube/work-budget.ts';
import { scopeOf, subjectOf } from '../attributes.ts';
import { LIGHT_WORK } from '../budgets.ts';
import type { Plan } from '../config.ts';
import { appliedEdit, containersInjectedBy, type Run } from '../outcome.ts';
import { originOfName, type Step } from '../step.ts';
import { EditDigest } from './edits.ts';
import { conditionsDigest, namespaceDigest, optionsDigest } from './inputs.ts';

/** One step's entry. Those of `EditDigest` are 0 for a step that changed nothing. */
export interface Revision extends Readonly<Pick<EditDigest, 'added' | 'replaced'>> {
  readonly options: number;
  readonly conditions: number;
  readonly namespace: number;
  readonly edits: number;
  /** The step made edits that `edits` leaves out: in another webhook's container, or only once one had run. */
  readonly isPartial: boolean;
}

/** By the steps' names, in the order of the chain. */
export type Revisions = ReadonlyMap<string, Revision>;

/** A digest takes five characters. A change goes unnoticed once in 17 million. */
const DIGEST_BITS = 2 ** 25 - 1;

/** Equal for two sets of steps that wrote the same, whichever of them wrote what. */
export function sumOfEdits(revisions: Revisions, names: readonly string[]): number {
  return names.reduce((sum, name) => (sum + (revisions.get(name)?.edits ?? 0)) & DIGEST_BITS, 0);
}

/** `NAME=options.conditions.namespace[.edits.added[.replaced]]` in base 36, with `+` if it is partial. */
export function formatRevisions(revisions: Revisions): string {
  let text = '';
  for (const [name, { options, conditions, namespace, edits, added, replaced, isPartial }] of revisions) {
    text += `${text && ','}${name}=${options.toString(36)}.${conditions.toString(36)}.${namespace.toString(36)}`;
    if (added + replaced > 0) text += `.${edits.toString(36)}.${added.toString(36)}`;
    if (replaced > 0) text += `.${replaced.toString(36)}`;
    if (isPartial) text += '+';
  }
  return text;
}

const ENTRY = /^([^=]+)=([0-9a-z]{1,5}(?:\.[0-9a-z]{1,5}){2,5})(\+?)$/;

/** Undefined for a text that this release did not write. */
export function parseRevisions(text: unknown): Revisions | undefined {
  if (typeof text !== 'string') return undefined;
  const revisions = new Map<string, Revision>();
  for (const entry of text.split(',')) {
    const [, name, numbers, plus] = ENTRY.exec(entry) ?? [];
    if (!name || !numbers) return undefined;
    const [options = 0, conditions = 0, namespace = 0, edits = 0, added = 0, replaced = 0] = numbers
      .split('.')
      .map((number) => parseInt(number, 36));
    revisions.set(name, { options, conditions, namespace, edits, added, replaced, isPartial: !!plus });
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
    for (const { name } of names.size > 0 ? runs.flatMap(containersInjectedBy) : []) names.delete(name);
  } catch {
    // Something in the pod has the wrong type, which is for the API server to report.
  }
  return names;
}

/**
 * A step that failed is left out like one that did not match, so that the pod counts as having missed it. So is a tenant's
 * that was skipped: its expressions are not to run for a requester for whom the step itself does not.
 */
function hasApplied({ step, phase, audited, result: { outcome } }: Run): boolean {
  if (phase !== 'mutate' || audited) return false;
  return outcome === 'changed' || outcome === 'unchanged' || (outcome === 'skipped' && step.origin === 'platform');
}

/**
 * @param object what the runs have made of the pod
 * @param withUnapplied whether the steps that did not apply get an entry too
 */
export function revisionsOf(
  { attributes, stages }: Plan,
  runs: readonly Run[],
  object: KubeObject,
  withUnapplied = false,
): Revisions {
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
      const digest = digests.get(step) ?? (withUnapplied && new EditDigest(others));
      if (!digest) continue;
      revisions.set(step.name, {
        options: optionsDigest(step, scope, digest.texts) & DIGEST_BITS,
        conditions: conditionsDigest(step, scope) & DIGEST_BITS,
        namespace: namespaceDigest(step, scope, digest.texts) & DIGEST_BITS,
        edits: digest.hash & DIGEST_BITS,
        added: digest.added,
        replaced: digest.replaced,
        isPartial: digest.editsOthers,
      });
    }
  }
  return revisions;
}

/** The revisions after a reinvocation. The first call's entries stay, since only that call saw a pod that a scan can rebuild. */
export function withLaterCall(first: Revisions, later: Revisions, steps: readonly Step[]): Revisions {
  const ofTenants = [...first.keys()].filter((name) => originOfName(name) === 'tenant');
  const merged = new Map<string, Revision>();
  // In a rollout, the first call may have had other steps.
  for (const name of [...ofTenants, ...steps.map((step) => step.name), ...first.keys(), ...later.keys()]) {
    const [earlier, again] = [first.get(name), later.get(name)];
    // A step that edits a second time is taken to restore its first edits.
    const editsMore = earlier && again && (again.isPartial || (!earlier.edits && again.edits));
    const revision = editsMore ? { ...earlier, isPartial: true } : (earlier ?? again);
    if (revision) merged.set(name, revision);
  }
  return merged;
}
