// A scan's report, for a terminal.
import { describeInstalled } from '../../cluster/installed-config.ts';
import type { StepResult } from '../../engine/report.ts';
import { count, printable } from '../../kube/text.ts';
import type { Paint } from '../terminal/colors.ts';
import { explainSteps } from '../terminal/explain.ts';
import type { Mode, ScanReport } from '../../scan/report.ts';
import { caveatLines } from '../terminal/messages.ts';
import { sectionsOf, summaryOf, titleOf, type Section, type PrintOptions } from './findings.ts';
import { groupsOf, headOf, groupsToShow, type FindingGroup } from './groups.ts';
import { tableOf } from './table.ts';

/** How much is printed without `--verbose`. docs/scan.md states these. */
const SHOWN = { usualGroups: 5, mostGroups: 20, rows: 12, notes: 5 };
const MORE = '--verbose lists all.';

const EFFECTS: Record<Mode, string> = {
  enforce: 'new pods pass through the steps',
  audit: 'the steps only report, and change no pod',
  none: 'Patchbay is not called, and changes no pod',
  unknown: 'Patchbay may not be called for it',
};

/** Of a running pod, `changed` alone would read as if it had happened. */
function asIfCreatedNow(step: StepResult): StepResult {
  return step.outcome === 'changed' ? { ...step, reason: `would ${step.reason}` } : step;
}

function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function firstLines(lines: readonly string[], most: number, noun: string, { verbose }: PrintOptions): string[] {
  if (verbose || lines.length <= most + 1) return [...lines];
  return [...lines.slice(0, most), `And ${count(lines.length - most, `more ${noun}`)}; ${MORE}`];
}

function table(report: ScanReport, options: PrintOptions, paint: Paint): string[] {
  const { heads, rows } = tableOf(report, options);
  if (rows.length === 0) return [];
  const [head = '', ...lines] = aligned([heads.map((one) => one.toUpperCase()), ...rows]);
  return [paint('bold', 'If recreated under this config:'), head, ...firstLines(lines, SHOWN.rows, 'step', options)];
}

/** All but the head, indented. */
export function detailsOf(group: FindingGroup, paint: Paint): string[] {
  const [{ lines = [], ownLines = [], steps, remedy, command }] = group;
  const advice = [remedy ? printable(remedy) : [], command ? paint('cyan', printable(command)) : []].flat();
  const all = [...lines, ...(group.length === 1 ? ownLines : []), ...advice];
  return [...(steps ? explainSteps(steps, paint) : []), ...all.map((line) => `  ${line}`)];
}

function sectionLines(section: Section, { verbose }: PrintOptions, paint: Paint): string[] {
  const { heading, noun, findings, advice } = section;
  const groups = groupsOf(section, verbose);
  const shown = verbose ? groups : groupsToShow(groups, SHOWN.usualGroups, SHOWN.mostGroups);
  const rest = findings.length - shown.flat().length;
  return [
    paint('bold', `${heading}:`),
    ...shown.flatMap((group) => [headOf(group, noun, printable), ...detailsOf(group, paint)]),
    ...(rest > 0 ? [`And ${count(rest, `more ${noun}`)}; ${MORE}`] : []),
    ...(advice ? [`${advice.remedy} ${paint('cyan', printable(advice.command))}`] : []),
  ];
}

export function explanation({ pod, namespaces: [namespace] }: ScanReport, paint: Paint): string[] {
  if (!pod || !namespace) return [];
  const { name, mode, reason } = namespace;
  return [
    paint('bold', `${titleOf({ ...pod, kind: 'Pod' })}, created ${pod.created}`),
    `Namespace ${name} has the mode ${mode}, since ${printable(reason)}: ${EFFECTS[mode]}.`,
    'What the steps would do to the pod as it is now:',
    ...explainSteps(pod.steps.map(asIfCreatedNow), paint),
  ];
}

export function formatScan(report: ScanReport, options: PrintOptions, paint: Paint): string {
  const { problems, remarks } = sectionsOf(report, options);
  const linesOf = (section: Section): string[] => sectionLines(section, options, paint);
  return [
    report.installedConfig ? [paint('yellow', describeInstalled(report.installedConfig))] : [],
    explanation(report, paint),
    ...problems.map(linesOf),
    table(report, options, paint),
    ...remarks.map(linesOf),
    summaryOf(report),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** For standard error, beside any format. */
export function noteLines({ notes, unread }: ScanReport, options: PrintOptions): string[] {
  return caveatLines({ notes: firstLines(notes, SHOWN.notes, 'note', options), unread });
}
