// What one step did to one request, over all of its runs.
import { diff, type PatchOperation } from '../kube/json-patch.ts';
import { isRecord } from '../kube/json.ts';
import { listSome, printable, shorten } from '../kube/text.ts';
import { cached } from './cached.ts';
import {
  appliedEdit,
  denialCode,
  skipped,
  warningsOf,
  wentWrong,
  type Edit,
  type Outcome,
  type Result,
  type Run,
} from './outcome.ts';
import type { Step } from './step.ts';

/** What would have to be enforced for a step to take effect: the step itself, or only its namespace. */
export type AuditScope = 'namespace' | 'step';

/** A report has no text: that costs a diff for each edit, so `reasonOf` and `summaryOf` make it on demand. */
export interface StepReport {
  readonly step: Step;
  readonly outcome: Outcome;
  /** The result of its decisive run: a denial or a failure, else its first edit, else its last run. */
  readonly result: Result;
  readonly audited: AuditScope | undefined;
  readonly edits: readonly Edit[];
  /** The mutator's own warnings, from the runs that edited and from the last. */
  readonly warnings: readonly string[];
  /** For an audited step that would edit: the other steps that would then deny or fail. */
  readonly consequences?: readonly StepReport[] | 'unknown';
}

/** What commands print of a step. */
export interface StepResult {
  readonly name: string;
  readonly outcome: Outcome;
  /** For the client and the command line: it may quote values of the object. */
  readonly reason: string;
}

const MAX_REASON_LENGTH = 2000;

export const UNKNOWN_CONSEQUENCES = 'what the other steps would then do is unknown, since the object is too large';

export const NOT_REACHED: Result = skipped('an earlier step ended the request');

/** A later step may have done the job in an audited step's place, which it would not if this one were enforced. */
function supersedes({ result }: Run, earlier: Run | undefined): boolean {
  const followsAuditedEdit = earlier?.audited && earlier.result.outcome === 'changed';
  return !followsAuditedEdit || result.outcome === 'changed' || denialCode(result) !== undefined;
}

/** @param withUnmatched whether to keep the runs before a step first matched */
export function runsByStep(runs: readonly Run[], withUnmatched = true): Map<Step, Run[]> {
  const byStep = new Map<Step, Run[]>();
  for (const run of runs) {
    const earlier = byStep.get(run.step);
    if (earlier) earlier.push(run);
    else if (withUnmatched || run.result.outcome !== 'unmatched') byStep.set(run.step, [run]);
  }
  return byStep;
}

/** @param scope given if the runs were made as if enforced, and nothing comes of them */
export function reportOf(step: Step, runs: readonly Run[], scope?: AuditScope): StepReport {
  const edits: Edit[] = [];
  const warnings: string[] = [];
  let firstEdit: Run | undefined, latest: Run | undefined, validated: Run | undefined;
  for (const run of runs) {
    if (run.phase === 'validate') validated = run;
    else if (supersedes(run, latest)) latest = run;
    const edit = appliedEdit(run);
    if (!edit) continue;
    firstEdit ??= run;
    edits.push(edit);
    for (const warning of warningsOf(run)) warnings.push(warning);
  }
  if (!firstEdit && latest?.result.outcome === 'changed') edits.push(latest.result.edit);
  for (const run of [latest, validated]) for (const warning of run ? warningsOf(run) : []) warnings.push(warning);

  const decisive = [validated, latest].find((run) => run && wentWrong(run)) ?? firstEdit ?? latest ?? validated;
  const result = decisive?.result ?? NOT_REACHED;
  const audited = decisive?.audited ? 'step' : scope;
  const acts = result.outcome === 'changed' || result.outcome === 'denied';
  return { step, outcome: audited && acts ? 'audited' : result.outcome, result, audited, edits, warnings };
}

/** Paths and the names of list entries, but no values: an env value may be a secret. */
function describeOperation(operation: PatchOperation): string {
  const value: unknown = operation.op === 'add' && /\/\d+$/.test(operation.path) ? operation.value : undefined;
  const name = isRecord(value) && typeof value.name === 'string' ? ` (${value.name})` : '';
  return `${operation.op} ${operation.path}${name}`;
}

/** The warning, the audit annotation and the log line of an audited step share one diff. */
const describedEdits = new WeakMap<readonly Edit[], string>();

function describeEdits(edits: readonly Edit[]): string {
  return cached(describedEdits, edits, () =>
    listSome(edits.flatMap(({ before, after }) => diff(before, after)).map(describeOperation)),
  );
}

function describeResult({ result, audited, edits }: StepReport): string {
  switch (result.outcome) {
    case 'unmatched':
    case 'exempt':
      return result.reason();
    case 'unchanged':
      return 'nothing to change';
    case 'changed':
      return `${audited ? 'would ' : ''}${describeEdits(edits)}`;
    case 'denied':
      return `${audited ? 'would deny: ' : ''}${result.message}`;
    case 'skipped':
    case 'failed':
      return result.message;
  }
}

export function boundedText(text: string): string {
  return printable(shorten(text, MAX_REASON_LENGTH));
}

/** What would follow from an audited edit. It is free of the object's values. */
function describeConsequences({ consequences = [] }: StepReport): string {
  if (consequences === 'unknown') return `; ${UNKNOWN_CONSEQUENCES}`;
  return consequences.map((other) => `; then step ${other.step.name} ${headlineOf(other)}`).join('');
}

/** Why the step had its outcome. It may quote the object. */
export function reasonOf(report: StepReport): string {
  return boundedText(describeResult(report) + describeConsequences(report));
}

/** What is told of a step that a StepException kept from running. */
export function exceptionNoteOf({ result }: StepReport): string | undefined {
  return result.outcome === 'exempt' ? result.notice : undefined;
}

/** The reason without the object's values, for the log and for audit annotations. */
export function summaryOf(report: StepReport): string {
  const { result } = report;
  if (result.outcome === 'unmatched' || result.outcome === 'exempt') return exceptionNoteOf(report) ?? result.outcome;
  if (result.outcome === 'denied' && result.summary !== undefined)
    return reasonOf({ ...report, result: { ...result, message: result.summary } });
  return result.outcome === 'failed' ? boundedText(result.summary) : reasonOf(report);
}

export function wouldDeny(report: StepReport): boolean {
  const others = report.consequences === 'unknown' ? [] : (report.consequences ?? []);
  return !!report.audited && [report, ...others].some(({ result }) => denialCode(result) !== undefined);
}

/** What a step that is audited or has failed did, or would have done. */
export function headlineOf(report: StepReport): string {
  const { result, audited } = report;
  if (result.outcome !== 'failed') return summaryOf({ ...report, consequences: undefined });
  const effect = result.denies ? 'would deny, as it failed' : 'failed and was skipped';
  return `${effect}: ${audited ? summaryOf(report) : reasonOf(report)}`;
}
