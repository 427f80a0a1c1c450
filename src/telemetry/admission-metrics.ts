// What the admission routes count: answers, their time, and what each step did or would have done.
import { Histogram, type Counter } from 'prom-client';
import { keyOf } from '../engine/attributes.ts';
import type { Phases } from '../engine/config.ts';
import { LIMIT_MESSAGES } from '../engine/failure.ts';
import type { Outcome } from '../engine/outcome.ts';
import { wouldDeny, type AuditScope, type StepReport } from '../engine/report.ts';
import type { Step } from '../engine/step.ts';
import type { Verdict } from '../engine/verdict.ts';
import type { AdmissionRequest } from '../kube/admission.ts';
import type { MetricsRegistry } from './registry.ts';
import { StepTally } from './step-tally.ts';

const RESULTS = ['patched', 'allowed', 'denied'] as const;
const DURATION_BUCKETS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];
const AUDIT_EFFECTS = ['deny', 'unknown', 'change', 'none'] as const;
/** Each effect has this many series, so that the many changes cannot crowd out a denial. */
const MAX_AUDIT_SERIES = 5000;

type Count = (
  request: AdmissionRequest,
  verdict: Verdict,
  result: (typeof RESULTS)[number],
  milliseconds: number,
) => void;

/** Tenants choose their steps' names, so all of them share one label, which no step can have. */
function stepLabelOf({ origin, name }: Step): string {
  return origin === 'tenant' ? '_tenant' : name;
}

function auditEffectOf(report: StepReport): (typeof AUDIT_EFFECTS)[number] | undefined {
  if (wouldDeny(report)) return 'deny';
  if (report.consequences === 'unknown') return 'unknown';
  return report.result.outcome === 'changed' ? 'change' : undefined;
}

/** For `/validate`: whether `/mutate` has counted this result for the same admission. */
function isCountedByMutate({ step, outcome }: StepReport, request: AdmissionRequest, { allowed }: Verdict): boolean {
  // A failure that refuses would have ended the admission at /mutate. One that is skipped happened there too.
  if (outcome === 'denied' || outcome === 'audited' || (outcome === 'failed' && !allowed)) return false;
  return step.takes.mutate.has(keyOf(request));
}

export class AdmissionMetrics {
  private readonly steps = new StepTally<Outcome>();
  private readonly audits = new Map(
    AUDIT_EFFECTS.map((effect) => [effect, new StepTally<AuditScope>(MAX_AUDIT_SERIES)]),
  );
  private readonly duration: Histogram;
  private readonly limitsExceeded: Counter;

  constructor(private readonly registry: MetricsRegistry) {
    this.duration = new Histogram({
      name: 'patchbay_admission_duration_seconds',
      help: 'Time from the headers of a review to its answer.',
      labelNames: ['route'],
      buckets: DURATION_BUCKETS,
      registers: [registry],
    });
    this.limitsExceeded = registry.counter(
      'patchbay_limit_exceeded_total',
      "Steps that failed at the request's work budget or at the patch's size limit.",
      { limit: Object.keys(LIMIT_MESSAGES) },
    );
    registry.collected(
      'counter',
      'patchbay_step_results_total',
      'What each step did to the requests that it matched.',
      ['step', 'namespace', 'outcome'],
      () => this.steps.scrape(performance.now()),
    );
    registry.collected(
      'counter',
      'patchbay_audit_results_total',
      'What enforcing an audited step or namespace would have done.',
      ['step', 'namespace', 'scope', 'effect'],
      () =>
        [...this.audits].flatMap(([effect, tally]) =>
          tally
            .scrape(performance.now())
            .map(
              ([{ step, namespace, outcome }, count]) => [{ step, namespace, scope: outcome, effect }, count] as const,
            ),
        ),
    );
  }

  forRoute(route: string, phases: Phases): Count {
    this.duration.zero({ route });
    const labels = { route: [route], result: RESULTS };
    const admissions = this.registry.counter('patchbay_admissions_total', 'Answered reviews.', labels);
    return (request, verdict, result, milliseconds) => {
      this.duration.observe({ route }, milliseconds / 1000);
      admissions.inc({ route, result });
      const now = performance.now();
      this.countAudit(request, verdict, phases, now);
      for (const report of verdict.steps) {
        const { step, outcome, result } = report;
        if (result.outcome === 'failed' && result.limit && step.origin === 'platform')
          this.limitsExceeded.inc({ limit: result.limit });
        if (phases !== 'validate' || !isCountedByMutate(report, request, verdict))
          this.steps.add(request.namespace ?? '', stepLabelOf(step), outcome, now);
      }
    };
  }

  private countAudit(
    { dryRun, namespace = '' }: AdmissionRequest,
    verdict: Verdict,
    phases: Phases,
    now: number,
  ): void {
    // Whoever tries a bad manifest out must not hold up the enforcing of their namespace.
    if (dryRun || verdict.repeatsAudit) return;
    let isUntouched = phases === 'audit';
    for (const report of verdict.steps) {
      const effect = report.audited && auditEffectOf(report);
      if (!report.audited || !effect) continue;
      this.audits.get(effect)?.add(namespace, stepLabelOf(report.step), report.audited, now);
      if (report.audited === 'namespace') isUntouched = false;
    }
    // Tells a namespace where all is well from one that nobody has heard from.
    if (isUntouched) this.audits.get('none')?.add(namespace, '', 'namespace', now);
  }
}
