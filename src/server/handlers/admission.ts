// `/mutate`, `/validate` and `/mutate/audit`: the steps' verdict on an object.
import type { Phases } from '../../engine/config.ts';
import type { Outcome } from '../../engine/outcome.ts';
import { exceptionNoteOf, summaryOf, type StepReport } from '../../engine/report.ts';
import { decide, patchOf } from '../../engine/verdict.ts';
import { loggable, requestFields } from '../../telemetry/log.ts';
import type { Handler, HandlerContext } from '../handler.ts';
import { decideDuringRollout } from './during-rollout.ts';

const MAX_LOGGED_STEPS = 50;
/** Tenants choose how many of their steps fail, and with what text. Long lines would get other requests' lines dropped. */
const MAX_LOGGED_TENANT_STEPS = 10;

const MAX_AUDIT_ANNOTATIONS = 50;

interface LoggedStep {
  readonly name: string;
  readonly outcome: Outcome;
  readonly summary: string | undefined;
}

/** Of a step, only its name, outcome and summary are logged. */
export function loggedSteps(reports: readonly StepReport[], verbose: boolean): LoggedStep[] {
  const steps: LoggedStep[] = [];
  let tenantSteps = 0;
  for (const report of reports) {
    const { step, outcome } = report;
    const note = exceptionNoteOf(report);
    if (steps.length >= MAX_LOGGED_STEPS && outcome !== 'failed' && outcome !== 'denied' && !note) continue;
    if (!verbose && outcome === 'unchanged') continue;
    if (step.origin === 'tenant' && ++tenantSteps > MAX_LOGGED_TENANT_STEPS) continue;
    // The summary of a change costs a diff of its own, too much for every pod.
    const isExplained = outcome === 'changed' ? verbose : outcome !== 'unchanged' && outcome !== 'exempt';
    const summary = isExplained ? summaryOf(report) : note;
    steps.push({ name: step.name, outcome, summary: step.origin === 'tenant' ? loggable(summary) : summary });
  }
  return steps;
}

/** The API server puts the webhook's name and a slash before each key, so a tenant's step name would not be a legal one. */
function auditAnnotationsOf(reports: readonly StepReport[]): Record<string, string> | undefined {
  const notable = reports.filter(
    (report) =>
      report.step.origin === 'platform' &&
      (report.outcome === 'audited' || report.outcome === 'failed' || exceptionNoteOf(report)),
  );
  if (notable.length === 0) return undefined;
  const textOf = (report: StepReport): string => (report.outcome === 'failed' ? 'failed: ' : '') + summaryOf(report);
  return Object.fromEntries(
    notable.slice(0, MAX_AUDIT_ANNOTATIONS).map((report) => [report.step.name, textOf(report)]),
  );
}

export function admission(phases: Exclude<Phases, 'both'>): (context: HandlerContext) => Handler {
  return ({ path, log, metrics }) => {
    const count = metrics.admissions.forRoute(path, phases);
    return async (call) => {
      const { request, config, otherConfigs } = call;
      const { verdict, answeredBy } = otherConfigs
        ? await decideDuringRollout(call, otherConfigs, phases)
        : { verdict: await call.compute((given) => decide(config, request, phases, given)), answeredBy: config };
      const { allowed, code, message, notices, steps } = verdict;
      const patch = patchOf(verdict);
      const result = !allowed ? 'denied' : patch.length > 0 ? 'patched' : 'allowed';
      return {
        response: { allowed, code, message, notices, patch, auditAnnotations: auditAnnotationsOf(steps) },
        record(milliseconds) {
          count(request, verdict, result, milliseconds);
          const hasFailed = steps.some(({ step, outcome }) => outcome === 'failed' && step.origin === 'platform');
          const fields = Object.assign(requestFields(path, call, milliseconds), {
            result,
            otherConfig: answeredBy === config ? undefined : answeredBy.digest,
            steps: loggedSteps(steps, log.isLevelEnabled('debug')),
          });
          log[hasFailed ? 'warn' : 'info'](fields, 'admission');
        },
      };
    };
  };
}
