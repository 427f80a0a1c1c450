// A sync's plan or result, for a terminal. What is the same in many namespaces stands once.
import { count, listSome, printable } from '../../kube/text.ts';
import type { SyncChange, ChangeResult, SyncReport } from '../../sync/report.ts';
import type { Paint, Style } from '../terminal/colors.ts';

/** The sections of the output, failures first. */
const SECTIONS: Record<ChangeResult, { heading: string; style: Style }> = {
  failed: { heading: 'Failed', style: 'red' },
  conflict: { heading: 'Not ours', style: 'red' },
  planned: { heading: 'To do', style: 'yellow' },
  done: { heading: 'Done', style: 'green' },
  skipped: { heading: 'Passed over', style: 'bold' },
};

const MAX_NAMED = 5;

interface PrintOptions {
  readonly apply: boolean;
  readonly verbose: boolean;
}

function captionOf({ action, kind, name, steps, paths, reason }: SyncChange): string {
  const subject = steps ? `${kind}, for ${listSome(steps)}` : `${kind} ${name}`;
  const detail = reason ?? (paths && listSome(paths));
  return `${action} ${subject}${detail ? `: ${detail}` : ''}`;
}

function linesOf(changes: readonly SyncChange[], namesAll: boolean): string[] {
  const groups = new Map<string, string[]>();
  for (const change of changes) {
    const caption = captionOf(change);
    if (!groups.has(caption)) groups.set(caption, []);
    groups.get(caption)?.push(change.steps ? `${change.namespace}/${change.name}` : change.namespace);
  }
  return [...groups].flatMap(([caption, places]) =>
    [`  ${caption}`, `    ${listSome(places, namesAll ? Infinity : MAX_NAMED)}`].map(printable),
  );
}

function summaryOf({ changes, current, enforcingNamespaces }: SyncReport, { apply }: PrintOptions): string {
  const having = (...results: ChangeResult[]): number =>
    changes.filter(({ result }) => results.includes(result)).length;
  const counts = [
    apply ? `${having('done')} done` : `${having('planned')} to do`,
    `${current} up to date`,
    `${having('failed', 'conflict')} failed`,
    `${having('skipped')} passed over`,
  ];
  const next = having('planned') > 0 ? ' Add --apply to do it.' : '';
  return `${count(enforcingNamespaces, 'enforcing namespace')}: ${counts.join(', ')}.${next}`;
}

export function formatSync(report: SyncReport, settings: PrintOptions, paint: Paint): string {
  const sections = Object.entries(SECTIONS).flatMap(([result, { heading, style }]) => {
    const changes = report.changes.filter((change) => change.result === result);
    if (changes.length === 0) return [];
    const isFailure = result === 'failed' || result === 'conflict';
    const lines = linesOf(changes, settings.verbose || isFailure);
    return [paint(style, `${heading} (${changes.length})`), ...lines, ''];
  });
  return [...sections, summaryOf(report, settings)].join('\n');
}
