// `-o markdown`: a comment on a pull request.
import { count, listSome } from '../../kube/text.ts';
import { changesOf } from '../../preview/changes.ts';
import type { ObjectPreview } from '../../preview/object-preview.ts';
import type { PreviewRun } from '../../preview/run.ts';
import type { Problem } from '../../yaml/input-error.ts';
import { bytesOf, reserve } from '../../yaml/memory.ts';
import { code, codeBlock, comment, sections, table } from '../markdown.ts';
import { NO_PAINT } from '../terminal/colors.ts';
import {
  assumptionsOf,
  changeLines,
  hiderFor,
  locationOf,
  messagesOf,
  stepLines,
  totalsLine,
  type ReportOptions,
} from './report.ts';

const MAX_MESSAGES = 10;
const MAX_TITLES = 10;

/** An object's messages and diffs, or empty. They do not name it, so that objects with the same details can share them. */
function detailsOf(preview: ObjectPreview, options: ReportOptions): string {
  const [changes, messages] = [changesOf(preview), messagesOf(preview)];
  if (changes.length + messages.length === 0 && !(options.explain && preview.isRelevant)) return '';
  // A comment is published, so it shows none of the manifest's own variables.
  const hider = hiderFor(preview, options, true);
  const bullets = messages
    .slice(0, MAX_MESSAGES)
    .map(({ label, text }) => `- **${label}:** ${code(hider.inMessage(text))}`);
  if (messages.length > MAX_MESSAGES)
    bullets.push(`- ${count(messages.length - MAX_MESSAGES, 'more warning')} left out`);
  const lines = changeLines(changes, NO_PAINT, hider);
  const steps = options.explain ? stepLines(preview, NO_PAINT, hider) : [];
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

export function commentOn(run: PreviewRun, options: ReportOptions): string {
  const shown: { title: string; status: string; location: string; details: string; rank: number }[] = [];
  run.forEach((preview) => {
    const details = detailsOf(preview, options);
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
