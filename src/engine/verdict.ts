// The one way through the engine: plan, run, verdict.
import type { AdmissionRequest } from '../kube/admission.ts';
import { diff, type PatchOperation } from '../kube/json-patch.ts';
import { jsonEqual } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { subjectOf } from './attributes.ts';
import { alreadyReportedByMutate, asIfEnforced, audit, withConsequences, type Audit } from './audit.ts';
import type { Config, Phases, Plan } from './config.ts';
import { noticesOfStep, type Notice } from './notices.ts';
import { denialCode, type Run } from './outcome.ts';
import { plan, type Environment } from './plan.ts';
import { reasonOf, reportOf, runsByStep, type StepReport } from './report.ts';
import { revisionsOf, type Revisions } from './revision/index.ts';
import { run, type PlanResult } from './run.ts';
import type { Step } from './step.ts';

/** What becomes of a request. Apart from a denial, nothing in it has been diffed or put into words yet. */
export interface Verdict {
  readonly allowed: boolean;
  /** The status code and message of a denial. */
  readonly code?: number;
  readonly message?: string;
  readonly notices: readonly Notice[];
  /** Every step for `both`; for the other phases, those that took part. Tenants' steps follow the platform's. */
  readonly steps: readonly StepReport[];
  readonly original: KubeObject;
  /** The original with the steps' edits. It shares the untouched parts. */
  readonly object: KubeObject;
  /** For `/validate`: what its audited steps would deny, `/mutate` has reported for the same admission. */
  readonly repeatsAudit: boolean;
  /** For holding a pod's record against: the entry of every step that edits new pods, whether or not it applied. */
  readonly revisions: () => Revisions;
}

export function patchOf({ original, object }: Verdict): PatchOperation[] {
  return diff(original, object);
}

export function isPatched({ original, object }: Verdict): boolean {
  return !jsonEqual(original, object);
}

function notRun(step: Step, key: string): Run[] {
  if (step.takes.mutate.has(key) || step.takes.validate.has(key)) return [];
  const result = { outcome: 'unmatched', reason: () => `it does not handle ${key}` } as const;
  return [{ step, phase: 'mutate', audited: false, result }];
}

function reportsOf(planned: Plan, { runs, handover }: PlanResult, audited: Audit | undefined): StepReport[] {
  const { phases, steps, stages, attributes } = planned;
  const enforced = audited?.runs && runsByStep(audited.runs);
  const real = runsByStep(runs, phases === 'both' || !!enforced);
  const reportsOn = (candidates: readonly Step[]): StepReport[] =>
    (phases === 'both' ? candidates : candidates.filter((step) => real.has(step))).map((step) => {
      const own = real.get(step);
      if (enforced && step.origin === 'platform' && own?.every((run) => run.audited))
        return reportOf(step, asIfEnforced(own, enforced.get(step) ?? []), 'step');
      return reportOf(step, own ?? notRun(step, attributes.key), phases === 'audit' ? 'namespace' : undefined);
    });

  let reports = reportsOn(steps);
  if (audited) reports = withConsequences(reports, audited);
  if (handover) reports = reports.map((report) => ({ ...report, edits: report.edits.map(handover.editAsWritten) }));
  // Last, so that they cannot crowd the platform's steps out of the warnings or the log.
  for (const stage of stages) if (stage.actsForClient) reports.push(...reportsOn(stage.steps));
  return phases === 'both' ? reports : reports.filter(({ outcome }) => outcome !== 'unmatched');
}

function verdictOf(planned: Plan, result: PlanResult, audited: Audit | undefined): Verdict {
  const steps = reportsOf(planned, result, audited);
  const denying = steps.filter(({ audited, result }) => !audited && denialCode(result) !== undefined);
  const lines = denying.map(
    (report) => `step ${report.step.name}${report.outcome === 'failed' ? ' failed' : ''}: ${reasonOf(report)}`,
  );
  const original = subjectOf(planned.attributes.request);
  const edited = denying[0] || planned.phases === 'audit' ? undefined : result.object;
  return {
    allowed: !denying[0],
    code: denying[0] && denialCode(denying[0].result),
    message: denying[0] && lines.join('; '),
    notices: steps.flatMap(noticesOfStep).concat(result.notices),
    steps,
    original,
    object: (edited && result.handover?.resultAsWritten(edited)) ?? edited ?? original,
    repeatsAudit: planned.phases === 'validate' && !!audited && alreadyReportedByMutate(audited),
    revisions: () => revisionsOf(planned, result.runs, result.object ?? original, true),
  };
}

/** Call it inside `environment.cluster.resolve()`. The request is not changed. */
export function decide(config: Config, request: AdmissionRequest, phases: Phases, environment: Environment): Verdict {
  const planned = plan(config, request, phases, environment);
  const result = run(planned);
  const verdict = verdictOf(planned, result, audit(planned, result));
  environment.cluster.throwIfPending();
  return verdict;
}
