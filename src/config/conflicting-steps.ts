// Steps that deny a pod for what other steps have added to it. A false refusal would keep a working install from
// upgrading, so a conflict is an error only where nothing in the config lets such a pod pass, and else a warning.
import type { Options as NodeSelectorOptions } from '../../mutators/node-selector/options.ts';
import { amountOf, type ResourceRule } from '../../mutators/resources/rule.ts';
import { customKindsOf } from '../custom-resources/index.ts';
import type { Scope } from '../engine/attributes.ts';
import { WORK_LIMIT } from '../engine/budgets.ts';
import { runStage } from '../engine/chain.ts';
import type { Config } from '../engine/config.ts';
import { POD_CREATION } from '../engine/handles.ts';
import { CLAUSES, isForOtherNamespaces, type MatchEntry } from '../engine/match.ts';
import { appliedEdit, skipped, type Run } from '../engine/outcome.ts';
import { decoded } from '../engine/run.ts';
import { runStep } from '../engine/run-step.ts';
import { standaloneStage, type Stage } from '../engine/stage.ts';
import { stepsHandling, type Step } from '../engine/step.ts';
import { PLACEHOLDER_IMAGE } from '../kube/image-reference.ts';
import type { Container, Pod } from '../kube/objects.ts';
import { runningContainers, withOnlyContainers } from '../kube/pod.ts';
import { OverBudget, WorkBudget } from '../kube/work-budget.ts';
import { isDecidedBy, SAMPLE_CONTAINER, sampleScope } from './samples.ts';
import { isConstant } from './values.ts';

/** The budget for all samples together, so that a large config starts quickly. Requests find what it misses. */
const WORK = WORK_LIMIT / 4;

/** Even a step that does not match takes time, and there may be a sample for each step. */
const STEP_COST = 10;

export interface Conflict {
  /** The step to report it at. */
  readonly step: Step;
  readonly message: string;
  readonly isCertain: boolean;
}

interface SampleRun {
  readonly runs: readonly Run[];
  /** The pod as it was validated. */
  readonly pod: Pod;
}

/** Neither the sample's own container, nor one whose image another webhook fills in. */
function isAdded({ name, image }: Container): boolean {
  return name !== SAMPLE_CONTAINER.name && image !== PLACEHOLDER_IMAGE;
}

/**
 * Runs both phases, and goes on past a denial or a failure.
 *
 * @param onlyAdded validates only the added containers, since a step may well deny the sample's own too
 */
function tryChain(all: readonly Step[], sample: Scope, onlyAdded: boolean): SampleRun {
  const { attributes, object, budget } = sample;
  budget.spend(STEP_COST * all.length);
  const runs: Run[] = [];
  const runLeniently: Stage['runStep'] = (step, scope, chain) => {
    const run = runStep(step, scope, chain);
    runs.push(run);
    return ['denied', 'failed'].includes(run.result.outcome) ? { ...run, result: skipped('') } : run;
  };
  const mutated = runStage({ ...standaloneStage(all, 'mutate', sample), runStep: runLeniently }, attributes, object);
  const whole = decoded(mutated.object ?? object, attributes) as Pod;
  const pod = onlyAdded ? withOnlyContainers(whole, isAdded) : whole;
  const validating = standaloneStage(all, 'validate', sample);
  const steps = validating.steps.filter(({ mutator }) => !onlyAdded || !mutator.isGuard);
  return { runs: [...runs, ...runStage({ ...validating, steps }, attributes, pod).runs], pod };
}

function denialBy(step: Step, { runs }: SampleRun): string | undefined {
  for (const run of runs)
    if (run.step === step && !run.audited && run.result.outcome === 'denied') return run.result.message;
  return undefined;
}

function passes(step: Step, { runs }: SampleRun): boolean {
  return runs.every((run) => run.step !== step || ['changed', 'unchanged'].includes(run.result.outcome));
}

/** The step without which the denial ends. Where several cause it, the one that is left once the others are gone. */
function findCause(editors: readonly Step[], isDeniedWithout: (steps: Step[]) => boolean): Step | undefined {
  return (
    editors.findLast((step) => !isDeniedWithout([step])) ??
    editors.findLast((_, index) => !isDeniedWithout(editors.slice(index)))
  );
}

function entryKey(entry: MatchEntry): string {
  return JSON.stringify(CLAUSES.map((clause) => (clause === 'when' ? entry.when?.source : entry[clause])));
}

/** Equal for two steps with the same `match` and `except`, and empty for a step that has neither. */
function conditionsKeyOf({ match, except = [] }: Step): string {
  const own = except.filter(({ origin }) => !origin);
  return match || own.length > 0 ? JSON.stringify([match?.map(entryKey), own.map(entryKey)]) : '';
}

function hasConstantOptions({ computed }: Step): boolean {
  return computed.every(({ expressions }) => expressions.every(isConstant));
}

/** A missing amount is not enough: a LimitRange may fill it in before the pod is validated. */
function exceedsMax({ bounded }: { bounded: ResourceRule[] }, pod: Pod): boolean {
  return runningContainers(pod).some(({ resources }) =>
    bounded.some(({ name, max }) =>
      [resources?.limits?.[name], resources?.requests?.[name]].some(
        (quantity) => max && (amountOf(quantity)?.millis ?? 0n) > max.millis,
      ),
    ),
  );
}

function isSameInAllNamespaces(options: NodeSelectorOptions): boolean {
  return !options.namespaceAnnotation && !options.byNamespace && !options.allowedByNamespace;
}

/** Whether the pod's author, its namespace or the built-in admission plugins have no way round the denial. */
function isUnavoidable(denier: Step, cause: Step, scope: Scope, added: Pod | undefined): boolean {
  if (denier.reference === 'node-selector' && cause.reference === 'node-selector')
    return [denier, cause].every((step) => isSameInAllNamespaces(step.options(scope) as NodeSelectorOptions));
  if (cause.reference !== 'sidecar' || !added) return false;
  if (denier.reference === 'resources') return exceedsMax(denier.options(scope) as { bounded: ResourceRule[] }, added);
  return denier.reference === 'images';
}

/** Whether the step may change what the denier validates, or add a container in place of one that is denied. */
function mayInterfere(step: Step, denier: Step, scope: Scope, pod: Pod): boolean {
  if (step.isModule || step.mutator.shortcuts?.readsAnyField || step.reference === denier.reference) return true;
  if (step.reference !== 'sidecar' || denier.reference === 'node-selector') return false;
  if (!hasConstantOptions(step)) return true;
  const names = runningContainers(pod).map(({ name }) => name);
  try {
    return !!step.mutator.injectedContainers?.(step.options(scope)).some(({ name }) => names.includes(name));
  } catch {
    // The options of a step that `values` switch off may fail.
    return true;
  }
}

/** Whether every pod that the two steps match goes through the steps that matter as the sample did. */
function holdsForAll(config: Config, denier: Step, cause: Step, scope: Scope, pod: Pod): boolean {
  if (customKindsOf(config).some(({ kind }) => kind === 'StepException')) return false;
  const conditions = conditionsKeyOf(denier);
  const isAlike = (step: Step): boolean =>
    !step.isModule &&
    step.mode === 'enforce' &&
    hasConstantOptions(step) &&
    ['', conditions].includes(conditionsKeyOf(step));
  const others = stepsHandling(config.steps, POD_CREATION).mutate.filter(
    (step) => (step.mode === 'enforce' || step.enforceIn) && mayInterfere(step, denier, scope, pod),
  );
  return conditionsKeyOf(cause) === conditions && [denier, cause, ...others].every(isAlike);
}

function* conflictsOn(config: Config, steps: readonly Step[], scope: Scope, onlyAdded: boolean): Generator<Conflict> {
  const sampleRun = tryChain(steps, scope, onlyAdded);
  const edited = new Set(sampleRun.runs.filter(appliedEdit).map(({ step }) => step));
  for (const denier of edited.size > 0 ? steps : []) {
    const denial = denialBy(denier, sampleRun);
    // A step that denies the sample on its own does so for what the client sent.
    if (denial === undefined || !passes(denier, tryChain([denier], scope, onlyAdded))) continue;
    const editors = steps.filter((step) => edited.has(step) && step !== denier);
    const cause = findCause(editors, (leftOut) => {
      const rest = steps.filter((step) => !leftOut.includes(step));
      return denialBy(denier, tryChain(rest, scope, onlyAdded)) !== undefined;
    });
    if (!cause) continue;
    const isCertain =
      holdsForAll(config, denier, cause, scope, sampleRun.pod) &&
      isUnavoidable(denier, cause, scope, onlyAdded ? sampleRun.pod : undefined);
    scope.budget.throwIfExhausted();
    const pods = isCertain ? 'every pod that gets this step' : 'a plain pod that gets this step';
    const message = `${pods} would be denied by step ${denier.name} for what it adds; change one of the two. The denial: ${denial}`;
    yield { step: cause, message, isCertain };
  }
}

/** The steps of which a sample for this entry tells whether they apply. */
function stepsFor(entry: MatchEntry, all: readonly Step[], scope: Scope): Step[] {
  const key = entryKey(entry);
  return all.filter(
    (step) =>
      !(step.match && isForOtherNamespaces(step.match, scope)) &&
      (isDecidedBy(entry, step) || (step.match ?? [{}]).some((own) => entryKey(own) === key)),
  );
}

/** At most one conflict a step. Modules are left out, since loading must not run their code on made-up requests. */
export function conflictingStepsIn(config: Config): Conflict[] {
  const all = stepsHandling(config.steps, POD_CREATION).any.filter(({ isModule }) => !isModule);
  const budget = new WorkBudget(WORK);
  const entries = all.flatMap(({ match, enforceIn }) => match ?? enforceIn ?? []);
  const found = new Map<Step, Conflict>();
  try {
    for (const entry of new Map([{}, ...entries].map((one) => [entryKey(one), one])).values()) {
      const scope = sampleScope({ resource: 'pods', operation: 'CREATE' }, entry, budget);
      const steps = stepsFor(entry, all, scope);
      for (const onlyAdded of steps.length > 1 ? [true, false] : []) {
        for (const conflict of conflictsOn(config, steps, scope, onlyAdded))
          if (!found.has(conflict.step) || conflict.isCertain) found.set(conflict.step, conflict);
      }
    }
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
  }
  return [...found.values()];
}
