// What enforcing the audited steps would bring. Their edits are never made, so a second plan runs beside the real one,
// with every step enforced. docs/config.md describes what is reported.
import type { Plan } from './config.ts';
import { appliedEdit, denialCode, wentWrong, type Run } from './outcome.ts';
import { platformStage } from './plan.ts';
import { reportOf, runsByStep, type StepReport } from './report.ts';
import { run, validateMutated, type PlanResult } from './run.ts';

export interface Audit {
  /** The runs of both phases, with every step enforced. Absent if the request is too heavy to run twice. */
  readonly runs?: readonly Run[];
  /** For `/mutate`: the runs that `/validate` is going to make on its real result. */
  readonly upcomingValidation: () => readonly Run[];
}

/** An edit that was held back may change what any step does. One that `/validate` cannot see may prevent a denial. */
function mayTurnOutOtherwise({ steps, attributes: { key } }: Plan, runs: readonly Run[]): boolean {
  return runs.some(({ step, audited, phase, result }) => {
    if (!audited || step.origin !== 'platform') return false;
    if (phase === 'mutate') return result.outcome === 'changed';
    return (
      denialCode(result) !== undefined && steps.some(({ mode, takes }) => mode === 'audit' && takes.mutate.has(key))
    );
  });
}

/** Undefined if enforcing every step could change nothing beyond what the real runs show. */
export function audit(plan: Plan, { runs, attributes, object }: PlanResult): Audit | undefined {
  if (!mayTurnOutOtherwise(plan, runs)) return undefined;
  const budgets = plan.budgets.forAudit();
  const [mutating, validating] = [platformStage(plan, 'mutate', budgets), platformStage(plan, 'validate', budgets)];
  const upcomingValidation = (): readonly Run[] =>
    plan.phases === 'mutate' && object ? validateMutated(plan, validating, attributes, object) : [];
  if (plan.budgets.isHeavy) return { upcomingValidation };
  const stages = [mutating, validating].map((stage) => ({ ...stage, enforcesEveryStep: true }));
  return { runs: run({ ...plan, phases: 'both', attributes, stages }).runs, upcomingValidation };
}

/** A step's runs in the second plan, for each phase that it really ran in. Where that ended early, the real ones stay. */
export function asIfEnforced(real: readonly Run[], enforced: readonly Run[]): Run[] {
  return (['mutate', 'validate'] as const).flatMap((phase) => {
    const [own, instead] = [real, enforced].map((runs) => runs.filter((run) => run.phase === phase)) as [Run[], Run[]];
    return own.length > 0 && instead.length > 0 ? instead : own;
  });
}

/** The steps that deny or fail only in the second plan. */
function consequencesOf(
  { runs, upcomingValidation }: Audit,
  reports: readonly StepReport[],
): StepReport['consequences'] {
  if (!runs) return 'unknown';
  const known = new Set(reports.filter(wentWrong).map(({ step }) => step));
  const newProblems = runs.filter((run) => wentWrong(run) && !known.has(run.step));
  if (newProblems.length === 0) return [];
  const failingAnyway = new Set(
    upcomingValidation().flatMap((run) => (!run.audited && wentWrong(run) ? run.step : [])),
  );
  return [...runsByStep(newProblems)].flatMap(([step, own]) =>
    failingAnyway.has(step) ? [] : reportOf(step, own, 'step'),
  );
}

/** Tells each audited step that would edit what would follow. With several, it is not known whose edit is the cause. */
export function withConsequences(reports: readonly StepReport[], audited: Audit): StepReport[] {
  const consequences = consequencesOf(audited, reports);
  return reports.map((report) =>
    report.audited === 'step' && report.result.outcome === 'changed' ? { ...report, consequences } : report,
  );
}

/** For `/validate`: whether `/mutate` has come to the same denial, in its own second plan or by meeting it itself. */
export function alreadyReportedByMutate({ runs = [] }: Audit): boolean {
  return runs.some(
    (run) =>
      run.phase === 'mutate' && run.step.mode === 'audit' && (appliedEdit(run) ?? denialCode(run.result)) !== undefined,
  );
}
