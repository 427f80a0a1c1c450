// What a scan's report comes to, in words that the terminal and Markdown share.
import type { Outcome } from '../../engine/outcome.ts';
import type { StepResult } from '../../engine/report.ts';
import { originOfName } from '../../engine/step.ts';
import { MODE_LABEL } from '../../kube/admission.ts';
import { count, listSome, printable } from '../../kube/text.ts';
import type { Difference, Identity, Missed, Recreated, Reference, Report } from '../../scan/report.ts';

const COLUMNS = ['changed', 'denied', 'failed', 'audited', 'skipped'] as const satisfies Outcome[];

export const TABLE_HEADS = ['namespace', 'mode', 'objects', 'step', ...COLUMNS];

/** One object, and what is to be said of it. All but the remedy may hold users' text. */
export interface Finding {
  readonly title: string;
  readonly lines?: readonly string[];
  readonly steps?: readonly StepResult[];
  readonly remedy?: string;
  readonly command?: string | null;
}

interface Section {
  readonly heading: string;
  readonly findings: readonly Finding[];
}

export function titleOf({ namespace, kind, name }: Identity): string {
  return printable(`${namespace}/${kind}/${name}`);
}

/** How many objects each step would change, deny and so on, in each namespace. */
export function tableRows(
  { namespaces, recreated, pod, differences }: Report,
  stepNames: readonly string[],
): string[][] {
  if (pod ?? differences) return [];
  const counts = new Map<string, number>();
  const tenantSteps = new Map<string, Set<string>>();
  for (const { namespace, steps } of recreated) {
    // A step may act on a workload and on its pod, and that is one object.
    const keys = new Set(steps.map(({ name, outcome }) => `${namespace} ${name} ${outcome}`));
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    for (const { name } of steps.filter((step) => originOfName(step.name) === 'tenant'))
      tenantSteps.set(namespace, (tenantSteps.get(namespace) ?? new Set<string>()).add(name));
  }
  return namespaces.flatMap(({ name, mode, objects }) =>
    [...(tenantSteps.get(name) ?? []), ...stepNames].flatMap((step) => {
      const numbers = COLUMNS.map((outcome) => counts.get(`${name} ${step} ${outcome}`) ?? 0);
      return numbers.some(Boolean) ? [[name, mode, `${objects}`, step, ...numbers.map(String)]] : [];
    }),
  );
}

/** Beside a baseline, only what differs from it is shown. */
function atIssue(report: Report): Report {
  const { differences, recreated } = report;
  if (!differences) return report;
  const differing = new Set(differences.map(titleOf));
  const isForThose = ({ namespace, neededBy }: Reference): boolean =>
    neededBy.some((user) => differing.has(titleOf({ namespace, ...user })));
  return {
    ...report,
    recreated: recreated.filter((object) => differing.has(titleOf(object))),
    missed: [],
    missingReferences: report.missingReferences.filter(isForThose),
    neededSecrets: report.neededSecrets.filter(isForThose),
  };
}

function denial(object: Recreated): Finding[] {
  return object.allowed ? [] : [{ title: titleOf(object), steps: object.steps }];
}

function auditedDenial(object: Recreated): Finding[] {
  const steps = object.steps.filter(({ wouldDeny }) => wouldDeny);
  return steps.length > 0 ? [{ title: titleOf(object), steps }] : [];
}

function difference(object: Difference): Finding {
  const verdict = object.allowed ? 'allowed, where the baseline denies it' : 'denied, where the baseline allows it';
  return { title: titleOf(object), lines: object.paths.length > 0 ? object.paths.map(printable) : [verdict] };
}

function drift(owner: Missed, withSteps = true): Finding {
  const { kind, pods, steps, remedy, command } = owner;
  const title = titleOf(owner) + (kind === 'Pod' ? '' : `: ${count(pods.length, 'pod')} (${listSome(pods, 3)})`);
  const lines = steps.map(({ name, outcome, reason }) =>
    printable(`${name}: would ${outcome === 'denied' ? 'deny: ' : ''}${reason}`),
  );
  return { title, lines: withSteps ? lines : [], remedy, command };
}

/** What the outdated pods' entry says in full is not said twice. */
function missedOnly({ missed, outdated = [] }: Report): Missed[] {
  const told = new Map(outdated.map((owner) => [titleOf(owner), owner]));
  return missed.filter((owner) => {
    const steps = told.get(titleOf(owner))?.steps.map(({ name }) => name);
    return !steps || owner.steps.some(({ name }) => !steps.includes(name));
  });
}

function reference(needed: Reference): Finding {
  const { steps, neededBy, missingKeys } = needed;
  const users = listSome(neededBy.map(({ kind, name }) => `${kind}/${name}`));
  const keys = missingKeys ? [`it has no key ${listSome(missingKeys)}`] : [];
  return { title: titleOf(needed), lines: [...keys, `${listSome(steps)}: needed for ${users}`].map(printable) };
}

export function sectionsOf(whole: Report): Section[] {
  const report = atIssue(whole);
  const { recreated, differences = [], outdated = [], unsure = [], missingReferences, neededSecrets, pod } = report;
  return [
    { heading: 'Differs from the baseline', findings: differences.map(difference) },
    { heading: 'Would be denied', findings: recreated.flatMap(denial) },
    // An audited step changes no result, so no baseline would ever show it.
    { heading: 'Would be denied once audited steps are enforced', findings: whole.recreated.flatMap(auditedDenial) },
    { heading: 'Running pods that missed a step', findings: missedOnly(report).map((owner) => drift(owner, !pod)) },
    { heading: 'Running pods that are outdated', findings: outdated.map((owner) => drift(owner)) },
    { heading: 'Running pods that may be outdated (unsure)', findings: unsure.map((owner) => drift(owner)) },
    { heading: 'ConfigMaps that new pods would wait for', findings: missingReferences.map(reference) },
    { heading: 'Secrets that new pods need, which were not read', findings: neededSecrets.map(reference) },
  ].filter(({ findings }) => findings.length > 0);
}

function podsOf(owners: readonly Missed[]): number {
  return owners.reduce((sum, { pods }) => sum + pods.length, 0);
}

/** @param show sets off a name that comes from the cluster */
export function summaryOf(report: Report, show = (name: string): string => name): string[] {
  const { namespaces, recreated, missed, outdated, unsure = [], differences, unread } = atIssue(report);
  const total = (field: 'objects' | 'pods'): number => namespaces.reduce((sum, row) => sum + row[field], 0);
  const changing = recreated.filter(({ steps }) => steps.some(({ outcome }) => outcome === 'changed'));
  const denied = recreated.filter(({ allowed }) => !allowed);
  const objects = differences
    ? `${differences.length} would differ from the baseline, ${denied.length} would be newly denied`
    : `${changing.length} would change, ${denied.length} would be denied`;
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
      `Not enforced in ${listSome(excluded.map(({ name }) => show(name)))}, which the registration leaves out.`,
    );
  if (waiting.length > excluded.length) {
    const names = listSome(waiting.flatMap((namespace) => (namespace.excluded ? [] : show(namespace.name))));
    lines.push(`Not enforced in ${names}. A namespace opts in with the label ${show(`${MODE_LABEL}=enforce`)}.`);
  }
  if (unread.length > 0)
    lines.push(`Incomplete: could not read ${listSome(unread.map(({ resource }) => show(resource)))}.`);
  return lines;
}
