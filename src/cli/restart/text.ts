// A restart's plan or result, for a terminal.
import { count, printable } from '../../kube/text.ts';
import type { RestartReport, Stop, WorkloadResult } from '../../restart/report.ts';
import { identityKey } from '../../scan/report.ts';
import type { Paint } from '../terminal/colors.ts';

/** How many workloads are named under one caption. */
const MAX_NAMED = 20;

type Outcome = WorkloadResult['outcome'];

function headings(applied: boolean): Record<Outcome, string> {
  return {
    failed: 'Failed',
    restarted: 'Restarted',
    pending: applied ? 'Not finished' : 'Would restart',
    postponed: 'Left for a later run, by --max',
    'passed-over': 'Passed over',
  };
}

function lineOf(workload: WorkloadResult): string {
  const { kind, pods, replaced, method } = workload;
  const isPartial = replaced.length > 0 && replaced.length < pods.length;
  const amount = `${count(pods.length, 'pod')}${isPartial ? `, ${replaced.length} replaced` : ''}`;
  return kind === 'Pod'
    ? identityKey(workload)
    : `${identityKey(workload)}: ${amount}${method === 'rollout' ? ', by a rollout' : ''}`;
}

/** The reason, or else what a new pod gets. */
function captionOf({ message, steps }: WorkloadResult): string[] {
  return message ? [message] : steps.map(({ name, reason }) => `${name}: would ${reason}`);
}

function sectionOf(workloads: readonly WorkloadResult[], verbose: boolean): string[] {
  const groups = new Map<string, { caption: string[]; lines: string[] }>();
  for (const workload of workloads) {
    const caption = workload.outcome === 'restarted' ? [] : captionOf(workload);
    const group = groups.get(caption.join()) ?? { caption, lines: [] };
    groups.set(caption.join(), group);
    group.lines.push(lineOf(workload));
  }
  return [...groups.values()].flatMap(({ caption, lines }) => {
    const named = verbose ? lines : lines.slice(0, MAX_NAMED);
    const rest = named.length < lines.length ? [`and ${lines.length - named.length} more; --verbose names them`] : [];
    const indent = caption.length > 0 ? '    ' : '  ';
    return [...caption.map((line) => `  ${line}`), ...[...named, ...rest].map((line) => indent + line)].map(printable);
  });
}

function stopLines({ workload, message, time, held }: Stop, applied: boolean, paint: Paint): string[] {
  const what = printable(`${workload ? `${identityKey(workload)}: ` : ''}${message}.`);
  return held
    ? [`${paint('red', `Stopped at ${time}:`)} ${what}`, 'The stop holds until the config changes, or --force.']
    : [
        `${paint('red', applied ? 'Stopped:' : 'Would stop:')} ${what}`,
        'Correct that and run it again, or use --force to go on in spite of it.',
      ];
}

function summaryOf({ applied, workloads, stopped, interrupted }: RestartReport): string {
  if (workloads.length === 0) return 'No pod is outdated.';
  const having = (outcome: Outcome): WorkloadResult[] => workloads.filter((one) => one.outcome === outcome);
  const podsIn = (some: readonly WorkloadResult[]): number =>
    some.reduce((sum, { pods, replaced }) => sum + pods.length - replaced.length, 0);
  const passed = `${count(podsIn(having('passed-over')), 'pod')} passed over`;
  if (applied) {
    const replaced = workloads.reduce((sum, one) => sum + one.replaced.length, 0);
    const left = podsIn([...having('pending'), ...having('postponed'), ...having('failed')]);
    const again = interrupted ? ' Interrupted; run it again to go on.' : '';
    return `${count(replaced, 'pod')} replaced, ${left} left, ${passed}.${again}`;
  }
  const planned = having('pending');
  const next = planned.length > 0 && !stopped ? ' Add --apply to do it.' : '';
  return `${count(podsIn(planned), 'pod')} of ${count(planned.length, 'workload')} to replace, ${passed}.${next}`;
}

export function formatRestart(report: RestartReport, paint: Paint, verbose: boolean): string {
  const sections = Object.entries(headings(report.applied)).flatMap(([outcome, heading]) => {
    const workloads = report.workloads.filter((one) => one.outcome === outcome);
    return workloads.length > 0 ? [[paint('bold', `${heading}:`), ...sectionOf(workloads, verbose)]] : [];
  });
  const stop = report.stopped ? [stopLines(report.stopped, report.applied, paint)] : [];
  return [...sections, ...stop, [summaryOf(report)]].map((lines) => lines.join('\n')).join('\n\n');
}
