// `-o diff`, and the parts of it that the other formats print too.
import { noticeText, warningLineOf } from '../../engine/notices.ts';
import type { StepResult } from '../../engine/report.ts';
import { jsonEqual } from '../../kube/json.ts';
import { count, listSome, printable } from '../../kube/text.ts';
import type { Change } from '../../preview/changes.ts';
import { stepResultsOf, type Effect } from '../../preview/effect.ts';
import type { ObjectPreview, ObjectSummary, Status } from '../../preview/object-preview.ts';
import { NOTHING_HIDDEN, secretsHider, type SecretsHider } from '../../preview/secrets.ts';
import { indented, joinLines } from '../../yaml/write.ts';
import type { Paint } from '../terminal/colors.ts';
import { diffLines } from '../terminal/diff.ts';
import { explainSteps } from '../terminal/explain.ts';

const STYLES = { denied: 'red', warning: 'yellow', 'was denied': 'green', 'no longer warned': 'green' } as const;

interface Message {
  readonly label: keyof typeof STYLES;
  readonly text: string;
}

export interface ReportOptions {
  readonly explain?: boolean;
  readonly showSecrets?: boolean;
}

export function hiderFor(preview: ObjectPreview, { showSecrets }: ReportOptions, hidesVariables = false): SecretsHider {
  if (showSecrets) return NOTHING_HIDDEN;
  // A denied object is left as it was written, yet its message may quote what an earlier step had put there.
  const versions = [...preview.admissions, ...(preview.baseline?.admissions ?? [])].flatMap(({ verdict }) =>
    verdict.steps.flatMap(({ edits }) => edits.map(({ after }) => after)),
  );
  return secretsHider(preview.manifest.object, versions, hidesVariables);
}

/** The denial and the warnings that `effect` has and `other` has not. */
function messagesOnlyIn(
  effect: Effect,
  other: Effect | undefined,
  denial: Message['label'],
  warning: Message['label'],
): Message[] {
  const notices = new Map(effect.notices.map((notice) => [warningLineOf(notice), notice]));
  for (const notice of other?.notices ?? []) notices.delete(warningLineOf(notice));
  const warnings = [...notices.values()].map((notice) => ({ label: warning, text: noticeText(notice) }));
  const hasOwnDenial = !effect.allowed && effect.message !== other?.message;
  return hasOwnDenial ? [{ label: denial, text: effect.message }, ...warnings] : warnings;
}

/** An object's denial and warnings. With a baseline, only those that just one of the two configs brings. */
export function messagesOf({ effect, baseline }: ObjectPreview): Message[] {
  const former = baseline ? messagesOnlyIn(baseline.effect, effect, 'was denied', 'no longer warned') : [];
  return [...messagesOnlyIn(effect, baseline?.effect, 'denied', 'warning'), ...former];
}

export function changeLines(changes: readonly Change[], paint: Paint, { inObject }: SecretsHider): string[] {
  return changes.flatMap(({ title, before, after, blame }) => [
    ...(title ? [paint('yellow', `  ${printable(title)}:`)] : []),
    ...diffLines(inObject(before), inObject(after), paint, blame),
  ]);
}

/** What each step did, and then the baseline's steps that are gone or did something else. */
export function stepLines({ effect, baseline }: ObjectPreview, paint: Paint, { inMessage }: SecretsHider): string[] {
  const explain = (steps: StepResult[]): string[] =>
    explainSteps(
      steps.map((step) => ({ ...step, reason: inMessage(step.reason) })),
      paint,
    );
  const steps = stepResultsOf(effect);
  const former = (baseline ? stepResultsOf(baseline.effect) : []).filter(
    (old) => !steps.some((step) => jsonEqual(step, old)),
  );
  return [...explain(steps), ...(former.length > 0 ? ['  with the baseline:', ...indented(explain(former))] : [])];
}

/** Such as `shop/web.yaml:12`. It is safe to print. */
export function locationOf({ manifest: { document, path } }: Pick<ObjectSummary, 'manifest'>): string {
  const { file, line } = document.problemAt(path, '');
  return printable(`${file}:${line}`);
}

/** The paragraph on one object. Empty if there is nothing to say. */
export function paragraphOf(
  preview: ObjectPreview,
  changes: readonly Change[],
  options: ReportOptions,
  paint: Paint,
): string {
  const messages = messagesOf(preview);
  if (changes.length + messages.length === 0 && !(options.explain && preview.isRelevant)) return '';
  const hider = hiderFor(preview, options);
  const body = [
    ...changeLines(changes, paint, hider),
    ...messages.map(({ label, text }) => `  ${paint(STYLES[label], `${label}:`)} ${printable(hider.inMessage(text))}`),
    ...(options.explain ? stepLines(preview, paint, hider) : []),
  ];
  if (body.length === 0) return '';
  return `${paint('bold', preview.title)}  ${paint('dim', locationOf(preview))}\n${joinLines(body)}\n\n`;
}

function statusCounts(summaries: readonly ObjectSummary[]): string {
  const counts = (...statuses: Status[]): string =>
    statuses.map((wanted) => `${summaries.filter(({ status }) => status === wanted).length} ${wanted}`).join(', ');
  const withoutBaseline: Status[] = ['changed', 'denied', 'unchanged'];
  if (summaries.some(({ status }) => withoutBaseline.includes(status))) return counts(...withoutBaseline);
  if (!summaries.some(({ isRelevant }) => isRelevant)) return 'none differs from the baseline';
  return counts('different', 'newly denied', 'newly allowed', 'as with the baseline');
}

export function totalsLine(summaries: readonly ObjectSummary[]): string {
  const broken = summaries.filter(({ isRelevant, breaksSelector }) => isRelevant && breaksSelector).length;
  const failing = summaries.filter(({ failsAudit }) => failsAudit).length;
  return [
    `${count(summaries.length, 'object')}: ${statusCounts(summaries)}`,
    ...(broken > 0 ? [`${broken} with a broken selector`] : []),
    ...(failing > 0 ? [`${failing} would be denied if the audited steps were enforced`] : []),
  ].join('; ');
}

/** Notes on what the results take for granted. */
export function assumptionsOf(summaries: readonly ObjectSummary[]): string[] {
  const namespaces = summaries.filter((one) => one.assumesBareNamespace).map(({ namespace }) => namespace);
  const bare = printable(listSome([...new Set(namespaces)]));
  const trusted = listSome(summaries.filter((one) => one.assumesTrustedRequester).map(({ title }) => title));
  const missing = listSome([...new Set(summaries.flatMap(({ assumesMissing }) => assumesMissing))]);
  return [
    missing && `note: steps read ${missing}, which the input lacks; add to it those that the cluster has`,
    bare && `note: assumed no labels or annotations on namespace ${bare}; give them with --namespace-file`,
    trusted && `note: assumed that tenants.users or tenants.groups covers whoever creates the pods of ${trusted}`,
  ].filter(Boolean);
}
