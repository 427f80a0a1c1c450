// Feedback on apply: from the forecast for a workload's pods to what its author hears. It never patches.
import type { Config } from '../../engine/config.ts';
import type { Notice } from '../../engine/notices.ts';
import { NOT_REACHED, reasonOf, type StepReport } from '../../engine/report.ts';
import type { AdmissionRequest } from '../../kube/admission.ts';
import { listSome, printable, shorten } from '../../kube/text.ts';
import { forecast, type Denial, type ForecastOptions, type Prediction } from '../../simulate/forecast/index.ts';
import { requestFields } from '../../telemetry/log.ts';
import type { Handler, HandlerContext } from '../handler.ts';
import type { AdmissionResponse } from '../response.ts';

const RESULTS = ['silent', 'warned', 'refused'] as const;

export interface Feedback extends AdmissionResponse {
  /** The names of the steps that would deny, for the log. */
  readonly denying: readonly string[];
}

const MAX_TEXT_LENGTH = 2000;
const MAX_LOGGED_STEPS = 50;

const CUT_SHORT: Notice = {
  type: 'not-simulated',
  text: () => 'it is past the work budget of one request, so not all of its pods were checked',
};
const AUDIT_CUT_SHORT: Notice = {
  type: 'unknown-consequences',
  isAudit: true,
  text: () => 'it is too large to tell what enforcing the audited steps would do to its pods',
};

function describeSubject({ role, label }: Prediction): string {
  if (!label) return 'its pods';
  return `${role === 'pod' ? 'the pods of' : 'its'} ${shorten(label, 200)}`;
}

function enforcedReasonOf(report: StepReport): string {
  return reasonOf({ ...report, audited: undefined, consequences: undefined });
}

function describeDenial(prediction: Prediction, { report, ifEnforced, dependsOn }: Denial, isAudited: boolean): string {
  const conditions = [isAudited && 'the namespace', ifEnforced && `step ${ifEnforced}`].filter(Boolean);
  const parts = [
    `${describeSubject(prediction)} ${dependsOn ? 'may' : 'would'} be denied`,
    conditions.length > 0 ? ` if ${conditions.join(' and ')} were enforced` : '',
    dependsOn ? `, depending on ${dependsOn}` : '',
    `: step ${report.step.name}${report.result.outcome === 'failed' ? ' failed' : ''}: ${enforcedReasonOf(report)}`,
  ];
  return printable(parts.join(''));
}

/** Without feedback, the ReplicaSet would be the only one to hear these. */
function remarksOn(prediction: Prediction, report: StepReport): string[] {
  const { step, result, warnings } = report;
  const isSkipped =
    result.outcome === 'skipped' ? result !== NOT_REACHED : result.outcome === 'failed' && !result.denies;
  const would = (verb: string, text: string): string =>
    printable(`step ${step.name} would ${verb} ${describeSubject(prediction)}: ${text}`);
  const others = warnings.filter((warning) => result.outcome !== 'skipped' || warning !== result.warning);
  return [
    ...(isSkipped
      ? [would('skip', `${result.outcome === 'failed' ? 'it fails: ' : ''}${enforcedReasonOf(report)}`)]
      : []),
    ...others.map((warning) => would('warn of', shorten(warning, MAX_TEXT_LENGTH))),
  ];
}

export function feedbackOn(config: Config, request: AdmissionRequest, options: ForecastOptions): Feedback {
  const { feedback } = config.workloads;
  if (feedback === 'off') return { allowed: true, notices: [], denying: [] };
  const { isAudited = false } = options;
  const { predictions, isCutShort } = forecast(config, request, options);

  const refusals: string[] = [];
  const notices: Notice[] = [];
  for (const prediction of predictions) {
    for (const denial of prediction.denials) {
      const text = describeDenial(prediction, denial, isAudited);
      const isAudit = isAudited || !!denial.ifEnforced;
      if (feedback === 'deny' && !isAudit && !denial.dependsOn) refusals.push(text);
      else notices.push({ type: 'would-deny', isAudit, text: () => text });
    }
  }
  const isUnknown = predictions.some(({ steps }) => steps.some(({ consequences }) => consequences === 'unknown'));
  if (isCutShort) notices.push(CUT_SHORT);
  else if (isUnknown) notices.push(AUDIT_CUT_SHORT);
  for (const prediction of predictions) {
    // No step's report speaks of these.
    notices.push(...prediction.notices.filter(({ type }) => type === 'ignored-object' || type === 'broken-selector'));
    for (const report of prediction.steps) {
      const isAudit = isAudited || !!report.audited;
      for (const text of remarksOn(prediction, report))
        notices.push({ type: 'step-warning', isAudit, text: () => text });
    }
  }

  const denying = [...new Set(predictions.flatMap(({ denials }) => denials.map(({ report }) => report.step.name)))];
  if (refusals.length === 0) return { allowed: true, notices, denying };
  return { allowed: false, message: listSome(refusals, 10, '; '), notices, denying };
}

export function feedbackResult({ allowed, notices }: Feedback): (typeof RESULTS)[number] {
  return !allowed ? 'refused' : notices.length > 0 ? 'warned' : 'silent';
}

/** The simulated pods count in no other metric. */
export function feedback(mode: 'enforce' | 'audit'): (context: HandlerContext) => Handler {
  return ({ path, log, metrics }) => {
    const results = metrics.counter('patchbay_feedback_total', 'Workloads that got feedback on apply.', {
      result: RESULTS,
    });
    return async (call) => {
      const { request, config } = call;
      const options = { isAudited: mode === 'audit', otherConfigs: call.otherConfigs?.active };
      const response = await call.compute((environment) => feedbackOn(config, request, { ...environment, ...options }));
      return {
        response,
        record(milliseconds) {
          const [result, denying] = [feedbackResult(response), response.denying.slice(0, MAX_LOGGED_STEPS)];
          results.inc({ result });
          log.info({ ...requestFields(path, call, milliseconds), result, denying }, 'feedback');
        },
      };
    };
  };
}
