// `-o markdown`: a comment on a pull request.
import { count, listSome } from '../../kube/text.ts';
import { changesOf } from '../../preview/changes.ts';
import type { ObjectPreview } from '../../preview/object-preview.ts';
import type { PreviewRun } from '../../preview/run.ts';
import { secretsHider } from '../../preview/secrets.ts';
import type { Problem } from '../../yaml/input-error.ts';
import { bytesOf, reserve } from '../../yaml/memory.ts';
import { code, codeBlock, comment, sections, table } from '../markdown.ts';
import { NO_PAINT } from '../terminal/colors.ts';
import { assumptionsOf, changeLines, locationOf, messagesOf, stepLines, totalsLine } from './report.ts';

const MAX_MESSAGES = 10;
const MAX_TITLES = 10;

/** An object's messages and diffs, or empty. They do not name it, so that objects with the same details can share them. */
function detailsOf(preview: ObjectPreview, explain: boolean): string {
  const [changes, messages] = [changesOf(preview), messagesOf(preview)];
  if (changes.length + messages.length === 0 && !(explain && preview.isRelevant)) return '';
  // A denied object is left as it was written, yet its message may quote what an earlier step had put there.
  const versions = [...preview.admissions, ...(preview.baseline?.admissions ?? [])].flatMap(({ verdict }) =>
    verdict.steps.flatMap(({ edits }) => edits.map(({ after }) => after)),
  );
  const { inObject, inMessage } = secretsHider(preview.manifest.object, versions);

  const bullets = messages.slice(0, MAX_MESSAGES).map(({ label, text }) => `- **${label}:** ${code(inMessage(text))}`);
  if (messages.length > MAX_MESSAGES)
    bullets.push(`- ${count(messages.length - MAX_MESSAGES, 'more warning')} left out`);
  const hidden = changes.map((change) => ({
    ...change,
    before: inObject(change.before),
    after: inObject(change.after),
  }));
  const lines = changeLines(hidden, NO_PAINT);
  const steps = explain ? stepLines(preview, NO_PAINT, inMessage) : [];
  const blocks = [
    bullets.join('\n'),
    lines.length > 0 && codeBlock(lines, 'diff'),
    steps.length > 0 && codeBlock(steps),
  ];
  return blocks.filter(Boolean).join('\n\n');
}

/** An object's place in the comment. The lowest comes first, since the end of a long comment is left out. */
function rankOf(preview: ObjectPreview): number {
  if (preview.isRelevant && !preview.canBeApplied) return 0;
  if (preview.failsAudit) return 1;
  if (!preview.isRelevant) return 4;
  return messagesOf(preview).length > 0 ? 2 : 3;
}

function statusCell({ status, breaksSelector, failsAudit }: ObjectPreview): string {
  return `${status}${breaksSelector ? ', broken selector' : ''}${failsAudit ? ', denied once enforced' : ''}`;
}

/** Says only where the problems are, since a problem's message may quote a file that holds secrets. */
function problemsNote(problems: readonly Problem[]): string {
  if (problems.length === 0) return '';
  const places = new Set(problems.map(({ file, line }) => code(line ? `${file}:${line}` : file)));
  return `**This report is incomplete.** Some input could not be read, and standard error says why: ${listSome([...places])}`;
}

export function commentOn(run: PreviewRun, explain: boolean): string {
  const shown: { title: string; status: string; location: string; details: string; rank: number }[] = [];
  run.forEach((preview) => {
    const details = detailsOf(preview, explain);
    if (details === '') return;
    const [title, location] = [code(preview.title), code(locationOf(preview))];
    reserve('command', bytesOf([title, location, details], 'kept'));
    shown.push({ title, status: statusCell(preview), location, details, rank: rankOf(preview) });
  });
  shown.sort((left, right) => left.rank - right.rank);
  const titlesByDetails = new Map(shown.map(({ details }): [string, string[]] => [details, []]));
  for (const { title, details } of shown) titlesByDetails.get(details)?.push(title);
  const rows = shown.map(({ title, status, location }) => [title, status, location]);
  const shared = [...titlesByDetails].map(([details, titles]) => `#### ${listSome(titles, MAX_TITLES)}\n\n${details}`);
  return comment([
    '### Patchbay preview',
    problemsNote(run.problems),
    run.summaries.length > 0 ? totalsLine(run.summaries) : '',
    ...assumptionsOf(run.summaries).map(code),
    table(['Object', 'Result', 'File'], rows, 'object'),
    sections(shared, 'section'),
  ]);
}
