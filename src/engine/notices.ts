// What a client is told besides the verdict. Code decides by a notice's type, and words it only to show it.
import { denialCode } from './outcome.ts';
import { boundedText, headlineOf, UNKNOWN_CONSEQUENCES, type StepReport } from './report.ts';

export interface Notice {
  readonly type:
    | 'step-warning'
    | 'would-change'
    | 'would-deny'
    | 'step-failed'
    | 'excepted'
    | 'unknown-consequences'
    | 'ignored-object'
    | 'stage-skipped'
    | 'no-effect'
    | 'not-simulated'
    | 'null-class'
    | 'broken-selector'
    | 'baked-container'
    | 'edit-left-out';
  /** Absent if it is about no one step. */
  readonly step?: string;
  /** It tells of what would happen if a step or the namespace were enforced. */
  readonly isAudit?: boolean;
  readonly text: () => string;
}

/** The warning without Patchbay's name, for its own commands to print. */
export function noticeText({ step, isAudit, text }: Notice): string {
  return `${isAudit ? 'audit: ' : ''}${step === undefined ? '' : `${step}: `}${text()}`;
}

/** The line that kubectl shows after `Warning:`. */
export function warningLineOf(notice: Notice): string {
  return `patchbay${notice.isAudit ? '' : ':'} ${noticeText(notice)}`;
}

export function warningLines(notices: readonly Notice[]): string[] {
  return [...new Set(notices.map(warningLineOf))];
}

function headlineType({ outcome, result, audited }: StepReport): Notice['type'] | undefined {
  if (audited && denialCode(result) !== undefined) return 'would-deny';
  if (outcome === 'audited') return 'would-change';
  return result.outcome === 'failed' && !result.denies ? 'step-failed' : undefined;
}

export function noticesOfStep(report: StepReport): Notice[] {
  const { step, result, audited, warnings, consequences } = report;
  const notices: Notice[] = [];
  const add = (type: Notice['type'], text: () => string): unknown =>
    notices.push({ type, step: step.name, isAudit: !!audited, text });
  if (result.outcome === 'exempt' && result.notice) add('excepted', () => result.notice ?? '');
  if (result.outcome === 'exempt' || result.outcome === 'unmatched') return notices;

  const headline = headlineType(report);
  if (headline) add(headline, () => headlineOf(report));
  for (const warning of warnings) add('step-warning', () => `${audited ? 'would warn: ' : ''}${boundedText(warning)}`);
  if (consequences === 'unknown') add('unknown-consequences', () => UNKNOWN_CONSEQUENCES);
  else if (consequences) notices.push(...consequences.flatMap(noticesOfStep));
  return notices;
}
