// What a scan's report comes to, in words that the terminal and Markdown share.
import type { StepResult } from '../../engine/report.ts';
import { MODE_LABEL } from '../../kube/admission.ts';
import { count, listSome, printable } from '../../kube/text.ts';
import {
  missedOnly,
  type Baked,
  type Difference,
  type Identity,
  type Missed,
  type Recreated,
  type RequiredObject,
  type ScanReport,
} from '../../scan/report.ts';

/** One object, and what is to be said of it. All but the remedy may hold users' text. */
export interface ScanFinding {
  readonly title: string;
  readonly pods?: readonly string[];
  /** A bare pod, which its title already names. */
  readonly isPod?: boolean;
  readonly lines?: readonly string[];
  readonly steps?: readonly StepResult[];
  readonly remedy?: string;
  readonly command?: string | null;
  /** Lines that are printed only if it is alone in its group, so that they do not keep equal findings apart. */
  readonly ownLines?: readonly string[];
  /** The names of the steps that it is about. */
  readonly about: readonly string[];
}

/** Something to run for all of a section's findings. */
interface Advice {
  readonly remedy: string;
  readonly command: string;
}

export interface Section {
  readonly heading: string;
  /** What one finding is about, such as `workload`. */
  readonly noun: string;
  readonly findings: readonly ScanFinding[];
  readonly advice?: Advice;
}

/** How a report is to be printed. */
export interface PrintOptions {
  /** The names of the config's steps, in their order. */
  readonly stepNames: readonly string[];
  /** Whether each object is listed apart, with its own command. */
  readonly verbose: boolean;
  /** The command lines that cover what was scanned. */
  readonly commands: { readonly restart: string; readonly sync: string };
}

export function titleOf({ namespace, kind, name }: Identity): string {
  return printable(`${namespace}/${kind}/${name}`);
}

/** Beside a baseline, only what is new is shown. */
function newSinceBaseline(report: ScanReport): ScanReport {
  const { differences, recreated } = report;
  if (!differences) return report;
  const differing = new Set(differences.map(titleOf));
  const isNew = ({ inBaseline }: RequiredObject | Baked): boolean => !inBaseline;
  return {
    ...report,
    recreated: recreated.filter((object) => differing.has(titleOf(object))),
    missed: [],
    baked: report.outdated ? report.baked : report.baked.filter(isNew),
    missingReferences: report.missingReferences.filter(isNew),
    neededSecrets: report.neededSecrets.filter(isNew),
  };
}

function namesOf(steps: readonly StepResult[]): string[] {
  return steps.map(({ name }) => name);
}

function withSteps(object: Identity, steps: readonly StepResult[]): ScanFinding[] {
  return steps.length > 0 ? [{ title: titleOf(object), steps, about: namesOf(steps) }] : [];
}

function denial(object: Recreated): ScanFinding[] {
  return withSteps(object, object.allowed ? [] : object.steps);
}

function failure(object: Recreated): ScanFinding[] {
  return withSteps(object, object.allowed ? object.steps.filter(({ outcome }) => outcome === 'failed') : []);
}

function auditedDenial(object: Recreated): ScanFinding[] {
  return withSteps(
    object,
    object.steps.filter(({ wouldDeny, inBaseline }) => wouldDeny && !inBaseline),
  );
}

function difference(object: Difference): ScanFinding {
  const verdict = object.allowed ? 'allowed, where the baseline denies it' : 'denied, where the baseline allows it';
  const lines = object.paths.length > 0 ? object.paths.map(printable) : [verdict];
  return { title: titleOf(object), lines, about: object.paths.length > 0 ? [] : lines };
}

function drift(entry: Missed): ScanFinding {
  const { kind, pods, steps, remedy, command } = entry;
  const lines = steps.map(({ name, outcome, reason }) =>
    printable(`${name}: would ${outcome === 'denied' ? 'deny: ' : ''}${reason}`),
  );
  return { title: titleOf(entry), pods, isPod: kind === 'Pod', lines, remedy, command, about: namesOf(steps) };
}

function bakedIn(entry: Baked): ScanFinding {
  const lines = entry.steps.map(({ name, reason }) => printable(`${name}: ${reason}`));
  return { title: titleOf(entry), lines, remedy: entry.remedy, about: namesOf(entry.steps) };
}

function reference(needed: RequiredObject): ScanFinding {
  const { kind, name, steps, neededBy, missingKeys, isSynced } = needed;
  const users = listSome(neededBy.map((user) => `${user.kind}/${user.name}`));
  const lines = [
    `${listSome(steps)}: needs the ${kind} ${name}${isSynced ? ", which is among the config's objects" : ''}`,
    ...(missingKeys ? [`it has no key ${listSome(missingKeys)}`] : []),
  ];
  return { title: titleOf(needed), lines: lines.map(printable), ownLines: [printable(`for ${users}`)], about: steps };
}

/** The advice's one command replaces the entries' own. Those that no command fixes keep their own remedy. */
function driftSection(heading: string, noun: string, entries: readonly Missed[], advice?: Advice): Section {
  if (!advice || !entries.some(({ command }) => command)) return { heading, noun, findings: entries.map(drift) };
  const findings = entries.map((entry) =>
    entry.command ? { ...drift(entry), remedy: '', command: null } : drift(entry),
  );
  return { heading, noun, findings, advice };
}

/** What is wrong, the worst first, and what is only worth knowing. */
export function sectionsOf(
  whole: ScanReport,
  { verbose, commands }: PrintOptions,
): Record<'problems' | 'remarks', Section[]> {
  const report = newSinceBaseline(whole);
  const { recreated, differences = [], outdated = [], unsure = [], missingReferences, neededSecrets, pod } = report;
  const restart = verbose ? undefined : { remedy: 'To plan their replacement:', command: commands.restart };
  const sync = (remedy: string): Advice => ({ remedy, command: commands.sync });
  const missedPods = missedOnly(report)
    .filter(({ pods }) => pods.length > 0)
    .map((owner) => (pod ? { ...owner, steps: [] } : owner));
  const missedObjects = report.missed.filter(({ pods }) => pods.length === 0);
  const problems = [
    { heading: 'Would be denied', noun: 'object', findings: recreated.flatMap(denial) },
    { heading: 'Differs from the baseline', noun: 'object', findings: differences.map(difference) },
    driftSection('Running pods that missed a step', 'workload', missedPods, restart),
    driftSection(
      'Objects that missed a step',
      'object',
      missedObjects,
      verbose ? undefined : sync('To plan their update:'),
    ),
    driftSection('Running pods that are outdated', 'workload', outdated, restart),
    { heading: 'Manifests that hold an older sidecar', noun: 'workload', findings: report.baked.map(bakedIn) },
    {
      heading: 'ConfigMaps that new pods would wait for',
      noun: 'ConfigMap',
      findings: missingReferences.map(reference),
      advice: missingReferences.some(({ isSynced }) => isSynced) ? sync("To plan the config's objects:") : undefined,
    },
    { heading: 'Steps that would fail', noun: 'object', findings: recreated.flatMap(failure) },
    // An audited step changes no result, so such an object need not differ from the baseline.
    {
      heading: 'Would be denied once audited steps are enforced',
      noun: 'object',
      findings: whole.recreated.flatMap(auditedDenial),
    },
  ];
  const remarks = [
    driftSection('Running pods that may be outdated (unsure)', 'workload', unsure),
    {
      heading: 'Secrets that new pods need, which were not read',
      noun: 'Secret',
      findings: neededSecrets.map(reference),
    },
  ];
  const filled = (sections: Section[]): Section[] => sections.filter(({ findings }) => findings.length > 0);
  return { problems: filled(problems), remarks: filled(remarks) };
}

function podsOf(owners: readonly Missed[]): number {
  return owners.reduce((sum, { pods }) => sum + pods.length, 0);
}

/** @param show sets off a name that comes from the cluster */
export function summaryOf(report: ScanReport, show = (name: string): string => name): string[] {
  const { namespaces, recreated, missed, outdated, unsure = [], baked, differences, unread } = newSinceBaseline(report);
  const total = (field: 'objects' | 'pods'): number => namespaces.reduce((sum, row) => sum + row[field], 0);
  const changing = recreated.filter(({ steps }) => steps.some(({ outcome }) => outcome === 'changed'));
  const denied = recreated.filter(({ allowed }) => !allowed);
  const missedObjects = missed.filter(({ pods }) => pods.length === 0);
  const objects = [
    differences
      ? `${differences.length} would differ from the baseline, ${denied.length} would be newly denied`
      : `${changing.length} would change, ${denied.length} would be denied`,
    ...(missedObjects.length > 0 ? [`${missedObjects.length} missed a step`] : []),
    ...(baked.length > 0 ? [`${baked.length} with an older sidecar`] : []),
  ].join(', ');
  const pods = [
    ...(differences ? [] : [`${podsOf(missed)} missed a step`]),
    ...(outdated ? [`${podsOf(outdated)} outdated`] : []),
    ...(unsure.length > 0 ? [`${podsOf(unsure)} unsure`] : []),
  ];
  const affected = new Set([...changing, ...denied].map(({ namespace }) => namespace));
  const waiting = namespaces.filter(({ name, mode }) => affected.has(name) && (mode === 'none' || mode === 'audit'));
  const lines = [`${count(total('objects'), 'object')} in ${count(namespaces.length, 'namespace')}: ${objects}.`];
  if (pods.length > 0) lines[0] += ` ${count(total('pods'), 'running pod')}: ${pods.join(', ')}.`;
  const excluded = waiting.filter((namespace) => namespace.excluded);
  if (excluded.length > 0)
    lines.push(
      `Not enforced in ${listSome(excluded.map(({ name }) => show(name)))}, which the webhook configuration excludes.`,
    );
  if (waiting.length > excluded.length) {
    const names = listSome(waiting.flatMap((namespace) => (namespace.excluded ? [] : show(namespace.name))));
    lines.push(`Not enforced in ${names}. A namespace opts in with the label ${show(`${MODE_LABEL}=enforce`)}.`);
  }
  if (unread.length > 0)
    lines.push(`Incomplete: could not read ${listSome(unread.map(({ resource }) => show(resource)))}.`);
  return lines;
}
