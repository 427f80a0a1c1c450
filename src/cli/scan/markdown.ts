// A scan's report, for a pull request's comment.
import { describeInstalled } from '../../cluster/installed-config.ts';
import type { ScanReport } from '../../scan/report.ts';
import { code, codeBlock, comment, sections, table } from '../markdown.ts';
import { NO_PAINT } from '../terminal/colors.ts';
import { sectionsOf, summaryOf, type Section, type PrintOptions } from './findings.ts';
import { groupsOf, headOf, type FindingGroup } from './groups.ts';
import { tableOf } from './table.ts';
import { detailsOf, explanation } from './text.ts';

function entry(group: FindingGroup, noun: string): string {
  const lines = detailsOf(group, NO_PAINT).map((line) => line.trimStart());
  return `${headOf(group, noun, code)}\n\n${codeBlock(lines)}`;
}

export function formatMarkdown(report: ScanReport, options: PrintOptions): string {
  const { heads, rows } = tableOf(report, options);
  const cells = rows.map((row) =>
    row.map((cell, column) => (['namespace', 'step'].includes(heads[column] ?? '') ? code(cell) : cell)),
  );
  const partsOf = (section: Section): Parameters<typeof comment>[0] => [
    `#### ${section.heading}`,
    sections(
      groupsOf(section, options.verbose).map((group) => entry(group, section.noun)),
      'finding',
    ),
    section.advice ? `${section.advice.remedy} ${code(section.advice.command)}` : '',
  ];
  const { problems, remarks } = sectionsOf(report, options);
  return comment([
    '### Patchbay scan',
    report.installedConfig ? `**${describeInstalled(report.installedConfig, code)}**` : '',
    ...summaryOf(report, code),
    report.pod ? codeBlock(explanation(report, NO_PAINT)) : '',
    ...problems.flatMap(partsOf),
    rows.length > 0 ? '#### If recreated under this config' : '',
    table(heads, cells, 'row'),
    ...remarks.flatMap(partsOf),
    // Standard error does not reach the comment.
    ...(report.notes.length > 0 ? ['#### Notes', codeBlock(report.notes)] : []),
  ]);
}
