// The stage of a namespace's own steps. It has its own budget, never denies, and each of its edits is checked.
import { scopeOf, type Scope } from '../../engine/attributes.ts';
import { sizeOf, WORK_LIMIT } from '../../engine/budgets.ts';
import { cached } from '../../engine/cached.ts';
import type { Plan } from '../../engine/config.ts';
import { limitBehind, StepFailure } from '../../engine/failure.ts';
import { mayInject } from '../../engine/injected-names.ts';
import { failed, type Result, type Run } from '../../engine/outcome.ts';
import { runStep } from '../../engine/run-step.ts';
import type { Stage } from '../../engine/stage.ts';
import { entriesOf, type Step } from '../../engine/step.ts';
import { patchBytes } from '../../kube/json-patch.ts';
import { jsonEqual } from '../../kube/json.ts';
import type { Pod } from '../../kube/objects.ts';
import { runningContainers } from '../../kube/pod.ts';
import { messageOf } from '../../kube/text.ts';
import { WorkBudget } from '../../kube/work-budget.ts';
import { onlyAdditions } from './additions.ts';

const TENANT_WORK = WORK_LIMIT / 10;
const ADDED_KIB = 256;

/** In units of work: for a run, for each byte that its author wrote, and for each value of a pod that is checked. */
const COST = { run: 20, writtenByte: 0.25, checked: 8 };

const PAST_BUDGET = `the namespace's steps are past their work budget of ${TENANT_WORK / 1e6} million units; simplify them`;

/**
 * The names of the containers that the platform's steps add, even of those that do not match this pod: they take such a
 * container for their own if the client did not send it.
 */
function reservedNames(platform: Plan, pod: Pod, budget: WorkBudget): Set<string> {
  const scope = scopeOf(platform.attributes, pod, budget);
  const names = new Set<string>();
  for (const { mutator, options } of platform.steps.filter((step) => mayInject(step, scope))) {
    try {
      for (const { name } of mutator.injectedContainers?.(options(scope)) ?? []) names.add(name);
    } catch (error) {
      // Otherwise that step fails in its own run, and adds nothing.
      if (limitBehind(error)) throw error;
    }
  }
  return names;
}

/** Throws for all that a tenant's step may not do. */
function confined(result: Result, { budget }: Scope, platform: Plan): Result {
  if (result.outcome === 'denied') throw new StepFailure("a tenant's step cannot deny a pod", result.message);
  if (result.outcome === 'failed') budget.throwIfExhausted();
  if (result.outcome !== 'changed') return result;

  const received = platform.attributes.request.object as Pod;
  const { edit, options, warnings } = result;
  // Each manager's field set is asked about each entry.
  budget.spend(sizeOf(edit.after) * (COST.checked + (received.metadata?.managedFields?.length ?? 0)));
  const after = onlyAdditions(received, edit.after as Pod, reservedNames(platform, edit.after as Pod, budget));
  if (jsonEqual(edit.before, after)) return { outcome: 'unchanged', options, warnings };
  const bytes = patchBytes(received, after, ADDED_KIB * 1024);
  budget.spend(bytes >> 3);
  if (bytes > ADDED_KIB * 1024) throw new StepFailure(`the namespace's steps would add more than ${ADDED_KIB} KiB`);
  return { ...result, edit: { before: edit.before, after } };
}

function failureOf(error: unknown): Result {
  const limit = limitBehind(error);
  const message = limit ? PAST_BUDGET : messageOf(error);
  const summary = error instanceof StepFailure ? error.summary : limit ? message : 'the pod is not valid';
  return failed(message, summary, limit);
}

const writtenBytes = new WeakMap<Step, number>();

/**
 * Globs and literal options are free for the platform's steps, whose author would not make them expensive. Any of them may be
 * gone through for each container.
 */
function costOf(step: Step, pod: Pod): number {
  const bytes = cached(writtenBytes, step, () => {
    const clauses = entriesOf(step).map((entry) => ({ ...entry, when: undefined }));
    return JSON.stringify([step.written, clauses]).length;
  });
  return COST.run + COST.writtenByte * bytes * (1 + runningContainers(pod).length);
}

/** A step that fails, denies or never settles leaves no edit behind, and the others go on without it. */
export function tenantStage(platform: Plan, steps: readonly Step[]): Stage {
  const anonymous = { ...platform.attributes, request: { ...platform.attributes.request, userInfo: {} } };
  const runConfined: Stage['runStep'] = (step, scope, chain) => {
    let run: Run | undefined;
    try {
      scope.budget.spend(costOf(step, scope.object as Pod));
      run = runStep(step, { ...scope, attributes: anonymous }, chain);
      return { ...run, result: confined(run.result, scope, platform) };
    } catch (error) {
      // An audited step that is past the budget has to leave the chain like any other.
      return { step, phase: 'mutate', audited: !!run?.audited && !limitBehind(error), result: failureOf(error) };
    }
  };
  const budgets = platform.budgets.forSeparateStage(TENANT_WORK);
  return {
    phase: 'mutate',
    steps,
    allSteps: steps,
    budgets,
    canDeny: false,
    actsForClient: true,
    runStep: runConfined,
  };
}
