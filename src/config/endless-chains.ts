// Steps that never settle, and so would get every object that they match denied.
import type { Scope } from '../engine/attributes.ts';
import { WORK_LIMIT } from '../engine/budgets.ts';
import { runStage } from '../engine/chain.ts';
import { targetKey, type Target } from '../engine/handles.ts';
import { isForOtherNamespaces, type MatchEntry } from '../engine/match.ts';
import { appliedEdit, denialCode, denied, skipped } from '../engine/outcome.ts';
import { runStep } from '../engine/run-step.ts';
import { standaloneStage, type Stage } from '../engine/stage.ts';
import { stepsHandling, type Step } from '../engine/step.ts';
import { isWithin, valueAt, type Path } from '../kube/json.ts';
import type { Container } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import { WorkBudget } from '../kube/work-budget.ts';
import { isDecidedBy, SAMPLE_CONTAINER, sampleScope } from './samples.ts';

/** The budget for all samples together, so that a large config starts quickly. Requests find what it misses. */
const WORK = WORK_LIMIT / 4;

/**
 * After how many edits a step is suspect, and is taken never to settle. A long chain may run for hundreds of rounds, and
 * a growing value ends at its size limit.
 */
const EDITS = { suspect: 3, endless: 10 };

const UNCHANGING = [['container', 'name'], ...['name', 'namespace'].map((field) => ['object', 'metadata', field])];

function mayChange(read: Path): boolean {
  return (read[0] === 'object' || read[0] === 'container') && !UNCHANGING.some((path) => isWithin(read, path));
}

function rewritesImages({ reference, written }: Step): boolean {
  return reference === 'images' && valueAt(written, ['rewrite']) !== undefined;
}

/** Whether what the step writes depends on the object. A chain of steps that write the same every time settles. */
function buildsOnObject(step: Step): boolean {
  const expressions = step.computed.flatMap((option) => option.expressions);
  return rewritesImages(step) || expressions.some(({ reads }) => reads.some(mayChange));
}

/** An image for each rule, since the rules of two steps may hand it back and forth. One step's rules cannot. */
function containersFor(steps: readonly Step[], scope: Scope): Container[] {
  const rewriting = steps.filter(rewritesImages);
  if (rewriting.length < 2) return [];
  const prefixes = rewriting.flatMap((step) => {
    try {
      return (step.options(scope) as { rewrite?: { from: string }[] }).rewrite?.map(({ from }) => from) ?? [];
    } catch {
      return [];
    }
  });
  return [...new Set(prefixes)]
    .filter((prefix) => prefix !== '*')
    .map((prefix, index) => ({ name: `image-${index}`, image: `${prefix}/${SAMPLE_CONTAINER.image}` }));
}

/** The steps that keep changing the sample. One that denies it or fails on it is passed over: other objects may do. */
function unsettledAmong(steps: readonly Step[], sample: Scope): Step[] {
  const { attributes, object, budget } = sample;
  const edits = new Map<Step, number>();
  const runLeniently: Stage['runStep'] = (step, scope, chain) => {
    const run = runStep(step, scope, chain);
    const count = (edits.get(step) ?? 0) + (appliedEdit(run) ? 1 : 0);
    edits.set(step, count);
    const denies = denialCode(run.result) !== undefined;
    if (budget.isExhausted || count >= (denies ? EDITS.suspect : EDITS.endless))
      return { ...run, audited: false, result: denied('') };
    return denies || run.result.outcome === 'failed' ? { ...run, result: skipped('') } : run;
  };
  const stage = { ...standaloneStage(steps, 'mutate', sample), runStep: runLeniently };
  if (runStage(stage, attributes, object).object || budget.isExhausted) return [];
  return steps.filter((step) => (edits.get(step) ?? 0) >= EDITS.suspect);
}

/** @param owner the step whose entry the sample meets. Without one, it is the plainest object of all. */
function unsettledOn(
  all: readonly Step[],
  target: Target,
  budget: WorkBudget,
  entry: MatchEntry,
  owner?: Step,
): Step[] {
  const scope = sampleScope(target, entry, budget);
  const steps = stepsHandling(all, targetKey(target)).mutate.filter(
    (step) =>
      !(step.match && isForOtherNamespaces(step.match, scope)) &&
      (!owner || step === owner || isDecidedBy(entry, step)),
  );
  const more = containersFor(steps, scope);
  return unsettledAmong(steps, more[0] ? sampleScope(target, entry, budget, [SAMPLE_CONTAINER, ...more]) : scope);
}

/** Modules are left out, since loading must not run their code on made-up requests. */
export function reportEndlessChains(all: readonly Step[], report: (step: Step, message: string) => void): void {
  const steps = all.filter(({ isModule }) => !isModule);
  const suspects = steps.filter(buildsOnObject);
  const budget = new WorkBudget(WORK);
  const [tried, reported] = [new Set<string>(), new Set<Step>()];

  function tryOn(target: Target, entry: MatchEntry, owner?: Step): void {
    if (budget.isExhausted) return;
    const unsettled = unsettledOn(steps, target, budget, entry, owner);
    const blamed = unsettled.findLast(buildsOnObject);
    if (!blamed || reported.has(blamed)) return;
    reported.add(blamed);
    const others = unsettled.filter((step) => step !== blamed).map(({ name }) => name);
    const cause =
      others.length > 0
        ? `it and ${listSome(others)} change each other's results in every round; join them, or let each match other objects`
        : 'it changes its own result in every round; make it leave alone what it has done';
    report(blamed, `never settles, so ${target.resource} would be denied: ${cause}`);
  }

  for (const step of suspects) {
    for (const target of step.targets.filter(({ phase, subresource }) => phase === 'mutate' && !subresource)) {
      if (!tried.has(targetKey(target))) tryOn(target, {});
      tried.add(targetKey(target));
      for (const entry of step.match ?? step.enforceIn ?? []) tryOn(target, entry, step);
    }
  }
}
