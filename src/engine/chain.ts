// Runs the steps of one stage.
import { jsonEqual } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import { keyOf, scopeOf, type Attributes, type Scope } from './attributes.ts';
import { NAMESPACE_DELETION, runOnNamespaceDeletion } from './namespace-deletion.ts';
import { appliedEdit, denialCode, denied, failed, type Run } from './outcome.ts';
import { runStep } from './run-step.ts';
import { asTrial, type Stage } from './stage.ts';
import { stepsHandling } from './step.ts';
import { withZeroRequests } from './zero-requests.ts';

/** Even one step may need a few rounds, when one of its values is computed from another. */
const MIN_ROUNDS = 5;

export interface StageResult {
  readonly runs: readonly Run[];
  /** Absent if the last run has ended the stage. */
  readonly object?: KubeObject;
}

function denies({ audited, result }: Run): boolean {
  return !audited && denialCode(result) !== undefined;
}

/** Whether the stage has to start over without the step: to undo its edits, or since it would fail in every round. */
function mustLeave({ step, audited, result }: Run, runs: readonly Run[]): boolean {
  if (result.outcome !== 'failed' || result.denies || audited) return false;
  return result.limit !== undefined || runs.some((run) => run.step === step && appliedEdit(run));
}

function unsettled({ canDeny }: Stage, lastRound: readonly Run[], rounds: number): Run {
  const editing = lastRound.filter(appliedEdit);
  if (!canDeny) return { ...editing[0]!, result: failed('it never settles, but changes the pod in every round') };
  const names = editing.map(({ step }) => step.name);
  const message = `the chain has not settled after ${rounds} rounds; the config's steps ${listSome(names, 20)} keep changing the object`;
  return { ...editing[0]!, result: denied(message) };
}

/**
 * Runs the steps in order, again and again, until a whole round leaves the object as it found it. That is what gives
 * a sidecar listed last its resource defaults, and what makes our output a fixed point.
 */
function runRounds(stage: Stage, attributes: Attributes, object: KubeObject): StageResult {
  const { steps, budgets, canDeny, runStep: runOne = runStep } = stage;
  const runs: Run[] = [];
  const chain = { stage, runs };
  const rounds = Math.max(steps.length + 1, MIN_ROUNDS);
  let runsSinceEdit = 0;
  for (let round = 0; round < rounds; round++) {
    const start = object;
    for (const step of steps) {
      const run = runOne(step, scopeOf(attributes, object, budgets.enforced), chain);
      runs.push(run);
      if ((canDeny && denies(run)) || mustLeave(run, runs)) return { runs };
      const edit = appliedEdit(run);
      if (edit) {
        object = edit.after;
        runsSinceEdit = 0;
      } else if (++runsSinceEdit === steps.length) return { runs, object };
    }
    if (jsonEqual(start, object)) return { runs, object: start };
  }
  return { runs: [...runs, unsettled(stage, runs.slice(-steps.length), rounds)] };
}

/** A step that fails leaves no edit behind. */
function mutate(stage: Stage, attributes: Attributes, original: KubeObject): StageResult {
  const result = runRounds(stage, attributes, original);
  const last = result.runs.at(-1);
  if (result.object) return withZeroRequests(stage, attributes, result.runs, result.object);
  if (!last || !mustLeave(last, result.runs)) return result;
  const { enforced, reserve } = stage.budgets;
  const budgets = { ...stage.budgets, enforced: enforced.isExhausted ? reserve : enforced };
  const steps = stage.steps.filter((step) => step !== last.step);
  const { runs, object } = mutate({ ...stage, steps, budgets }, attributes, original);
  return { runs: [last, ...runs], object };
}

/** What a stage's steps would do to this object if the request's user created it, in the request's namespace. */
export function runAsCreation(stage: Stage, attributes: Attributes, object: KubeObject): StageResult {
  const creation = { operation: 'CREATE', subResource: undefined, object, oldObject: null } as const;
  const request = { ...attributes.request, ...creation };
  const key = keyOf(request);
  const steps = stepsHandling(stage.allSteps, key).mutate;
  return mutate({ ...stage, phase: 'mutate', steps }, { ...attributes, request, key }, object);
}

/** Every step runs, so that a user learns of all that is wrong at once. */
function validate(stage: Stage, attributes: Attributes, object: KubeObject): StageResult {
  const rehearse = ({ budget }: Scope, candidate: KubeObject): KubeObject => {
    const trial = asTrial(stage, { ...stage.budgets, enforced: budget });
    const created = runAsCreation(trial, attributes, candidate).object;
    budget.throwIfExhausted();
    return created ?? candidate;
  };
  const [scope, chain] = [scopeOf(attributes, object, stage.budgets.enforced), { stage, runs: [], rehearse }];
  const runOne = attributes.key === NAMESPACE_DELETION ? runOnNamespaceDeletion : runStep;
  return { runs: stage.steps.map((step) => runOne(step, scope, chain)), object };
}

export function runStage(stage: Stage, attributes: Attributes, object: KubeObject): StageResult {
  return (stage.phase === 'mutate' ? mutate : validate)(stage, attributes, object);
}
