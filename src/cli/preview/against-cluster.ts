// `preview --against-cluster`: runs the comparison, and prints it in each format.
import type { ClusterChoice } from '../../cluster/kubeconfig.ts';
import { requireKnownFields, versionWarnings } from '../../config/versions.ts';
import type { Config } from '../../engine/config.ts';
import { reasonOf, type StepResult } from '../../engine/report.ts';
import { diff } from '../../kube/json-patch.ts';
import { nameOf } from '../../kube/kinds.ts';
import { count, messageOf, printable } from '../../kube/text.ts';
import {
  compareObject,
  worstOf,
  type RequestComparison,
  type ComparisonResult,
  type ComparisonSettings,
} from '../../preview/against-cluster/compare.ts';
import { DryRuns } from '../../preview/against-cluster/dry-runs.ts';
import { Notes } from '../../preview/against-cluster/notes.ts';
import { blameOf } from '../../preview/changes.ts';
import { titleOf } from '../../preview/object-preview.ts';
import { NOTHING_HIDDEN, secretsHider } from '../../preview/secrets.ts';
import type { Manifest, Manifests } from '../../simulate/manifests.ts';
import { namespaceOrDefault } from '../../simulate/requests.ts';
import { formatProblem } from '../../yaml/input-error.ts';
import { bytesOf, release, reserve } from '../../yaml/memory.ts';
import { joinLines, toJson } from '../../yaml/write.ts';
import { connect } from '../connect.ts';
import { EXIT, UsageError } from '../exit.ts';
import { code, codeBlock, comment, sections, table } from '../markdown.ts';
import { NO_PAINT, paintFor, type Paint } from '../terminal/colors.ts';
import { diffLines } from '../terminal/diff.ts';
import { explainSteps } from '../terminal/explain.ts';
import { printWarnings, showProgress } from '../terminal/messages.ts';
import { locationOf, type ReportOptions } from './report.ts';

interface AgainstClusterFlags extends ClusterChoice, ReportOptions {
  readonly namespace: string;
  readonly output: string;
  readonly now?: Date;
  readonly as?: string;
  readonly asGroup?: string[];
}

/** All that is kept of one object. */
interface ComparedObject {
  readonly title: string;
  readonly location: string;
  readonly result: ComparisonResult | 'cluster-scoped';
  /** What a terminal or a comment shows of it. */
  readonly lines: readonly string[];
  readonly json?: string;
}

/** Each dry run passes through all of the cluster's webhooks. */
const PARALLEL_OBJECTS = 4;

const LEGEND = "- is the cluster's result today, and + is Patchbay's.";

function stepsOf({ admission }: RequestComparison): StepResult[] {
  return (admission?.verdict.steps ?? []).map((report) => ({
    name: report.step.name,
    outcome: report.outcome,
    reason: reasonOf(report),
  }));
}

function linesOf(
  { object }: Manifest,
  requests: readonly RequestComparison[],
  flags: AgainstClusterFlags,
  paint: Paint,
): string[] {
  const shown = requests.filter(({ result }) => result !== 'same' || flags.explain);
  if (shown.length === 0) return [];
  const versions = requests.flatMap(({ cluster, patchbay, admission }) => [
    cluster?.object,
    patchbay?.object,
    ...(admission?.verdict.steps.flatMap(({ edits }) => edits.map(({ after }) => after)) ?? []),
  ]);
  // A comment is published, so it shows none of the manifest's own variables.
  const hider = flags.showSecrets ? NOTHING_HIDDEN : secretsHider(object, versions, flags.output === 'markdown');
  const message = (style: 'red' | 'yellow', label: string, text?: string): string[] =>
    text === undefined ? [] : [`  ${paint(style, `${label}:`)} ${printable(hider.inMessage(text))}`];

  return shown.flatMap((request) => {
    const { label, result, reason, cluster, patchbay, admission } = request;
    const isDifferent = result === 'different';
    const [theirs, ours] = [cluster?.object, patchbay?.object];
    const steps = flags.explain ? stepsOf(request) : [];
    return [
      ...(label ? [paint('yellow', `  ${printable(label)}:`)] : []),
      ...message('yellow', result, reason),
      ...message('red', 'denied only by the cluster', isDifferent ? cluster?.denial : undefined),
      ...message('red', 'denied only by Patchbay', isDifferent ? patchbay?.denial : undefined),
      ...(theirs && ours && result !== 'same'
        ? diffLines(hider.inObject(theirs), hider.inObject(ours), paint, blameOf(admission!, ours))
        : []),
      ...explainSteps(
        steps.map((step) => ({ ...step, reason: hider.inMessage(step.reason) })),
        paint,
      ),
    ];
  });
}

function jsonOf(request: RequestComparison): object {
  const { label, result, reason = '', cluster, patchbay } = request;
  const [theirs, ours] = [cluster, patchbay].map(
    (side) => side && { allowed: !!side.object, message: side.denial ?? '', object: side.object },
  );
  const patch = theirs?.object && ours?.object ? diff(theirs.object, ours.object) : [];
  return { label, result, reason, patch, cluster: theirs, patchbay: ours, steps: stepsOf(request) };
}

function comparedObjectOf(
  manifest: Manifest,
  requests: readonly RequestComparison[],
  flags: AgainstClusterFlags,
): ComparedObject {
  release('object');
  const { object } = manifest;
  const namespace = requests.length > 0 ? namespaceOrDefault(object, flags.namespace) : '';
  const result = requests.length > 0 ? worstOf(requests) : 'cluster-scoped';
  const identity = { kind: object.kind, name: nameOf(object), namespace };
  const entry: ComparedObject = {
    title: titleOf(object, namespace),
    location: locationOf({ manifest }),
    result,
    lines: linesOf(manifest, requests, flags, flags.output === 'diff' ? paintFor(process.stdout) : NO_PAINT),
    json:
      flags.output === 'json'
        ? toJson({ ...identity, result, differs: result === 'different', requests: requests.map(jsonOf) }, '  ')
        : undefined,
  };
  reserve('command', bytesOf(entry, 'kept'));
  return entry;
}

async function compareAll(
  manifests: readonly Manifest[],
  settings: ComparisonSettings,
  notes: Notes,
  flags: AgainstClusterFlags,
): Promise<ComparedObject[]> {
  const entries: ComparedObject[] = [];
  const queue = manifests.entries();
  const work = async (): Promise<void> => {
    for (const [index, manifest] of queue) {
      showProgress(`Comparing object ${index + 1} of ${manifests.length}`);
      const requests = await compareObject(manifest, settings);
      notes.add(requests);
      entries[index] = comparedObjectOf(manifest, requests, flags);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_OBJECTS }, work)).finally(() => showProgress(''));
  return entries;
}

function totalsOf(entries: readonly ComparedObject[]): string {
  const counts = (['different', 'same', 'failed', 'not compared', 'cluster-scoped'] as const).flatMap(
    (wanted, index) => {
      const { length } = entries.filter(({ result }) => result === wanted);
      return length > 0 || index < 2 ? `${length} ${wanted}` : [];
    },
  );
  return `${count(entries.length, 'object')}: ${counts.join(', ')}`;
}

function print(
  entries: readonly ComparedObject[],
  notes: readonly string[],
  { output, explain }: AgainstClusterFlags,
): void {
  const shown = entries.filter(({ lines }) => lines.length > 0);
  const legend = entries.some(({ result }) => result === 'different') ? LEGEND : '';
  const paragraphs = (paint: Paint): string[] =>
    shown.map(
      ({ title, location, lines }) => `${paint('bold', title)}  ${paint('dim', location)}\n${joinLines(lines)}\n\n`,
    );
  if (output === 'markdown') {
    const ranked = shown.toSorted((a, b) => Number(b.result === 'different') - Number(a.result === 'different'));
    const rows = ranked.map(({ title, result, location }) => [code(title), result, code(location)]);
    const details = ranked.map(({ title, lines }) => `#### ${code(title)}\n\n${codeBlock(lines, 'diff')}`);
    const summary = [
      '### Patchbay against the cluster',
      totalsOf(entries),
      ...[legend, ...notes].filter(Boolean).map(code),
    ];
    process.stdout.write(
      comment([...summary, table(['Object', 'Result', 'File'], rows, 'object'), sections(details, 'section')]),
    );
    return;
  }
  if (output === 'json') {
    process.stdout.write(`[\n${entries.map(({ json }) => json).join(',\n')}\n]\n`);
    if (explain) process.stderr.write(paragraphs(NO_PAINT).join(''));
  } else {
    for (const text of [legend && `${legend}\n\n`, ...paragraphs(paintFor(process.stdout))]) process.stdout.write(text);
    console.log(totalsOf(entries));
  }
  for (const note of notes) console.error(printable(note));
}

/** A comparison that is incomplete for want of a right, or that compared nothing, must not pass for a proof. */
function exitCodeOf(entries: readonly ComparedObject[]): number {
  const has = (wanted: ComparisonResult): boolean => entries.some(({ result }) => result === wanted);
  if (has('different')) return EXIT.failed;
  return has('failed') || !has('same') ? EXIT.badInput : EXIT.fine;
}

export async function previewAgainstCluster(
  config: Config,
  { manifests, problems }: Manifests,
  flags: AgainstClusterFlags,
): Promise<void> {
  const { namespace, now = new Date() } = flags;
  const { client } = await connect(flags);
  console.error(printable(`Sending only dry runs and GETs to ${client.server}. Nothing is stored.`));
  try {
    const cluster = await DryRuns.connect(client, { name: flags.as, groups: flags.asGroup }).catch((error: unknown) => {
      throw new UsageError(`cannot compare with the cluster: ${messageOf(error)}`);
    });
    requireKnownFields(config, cluster.kubeVersion);
    printWarnings(versionWarnings(config, cluster.kubeVersion));
    const notes = new Notes(cluster);
    const entries = await compareAll(manifests, { config, cluster, namespace, now }, notes, flags);
    const lines = (await notes.lines()).map((note) => `note: ${note}`);
    if (problems.length > 0) lines.unshift('note: some input could not be read, and was not compared');
    // Set first, since a reader that closes the pipe ends the process.
    process.exitCode = problems.length > 0 ? EXIT.badInput : exitCodeOf(entries);
    print(entries, lines, flags);
    for (const problem of problems) console.error(formatProblem(problem));
  } finally {
    client.close();
  }
}
