// Says an equal finding once, with a count and a few names.
import { count, listSome } from '../../kube/text.ts';
import type { ScanFinding, Section } from './findings.ts';

const NAMES_SHOWN = 3;

/** Findings that differ only in their objects. The first speaks for all. */
export type FindingGroup = readonly [ScanFinding, ...ScanFinding[]];

/** A section's groups, the largest first. With `verbose`, each finding is its own group. */
export function groupsOf({ findings }: Section, verbose: boolean): FindingGroup[] {
  if (verbose) return findings.map((finding) => [finding]);
  const groups = new Map<string, [ScanFinding, ...ScanFinding[]]>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.lines, finding.steps, finding.remedy]);
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()].sort((left, right) => right.length - left.length);
}

/**
 * Reasons name containers and paths, so a varied fleet has many groups for one step. Past the `usual` number, only a
 * group with another step or remedy is shown, so that a rare finding does not hide behind a common one.
 */
export function groupsToShow(groups: readonly FindingGroup[], usual: number, most: number): FindingGroup[] {
  const seen = new Set<string>();
  const hasNewStepOrRemedy = ([{ about, remedy }]: FindingGroup): boolean => {
    const before = seen.size;
    for (const name of about) seen.add(JSON.stringify([name, remedy]));
    return seen.size > before;
  };
  return groups.filter((group, index) => hasNewStepOrRemedy(group) || index < usual).slice(0, most);
}

/** @param show sets off a name that comes from the cluster */
export function headOf(group: FindingGroup, noun: string, show: (name: string) => string): string {
  const pods = group.flatMap((finding) => finding.pods ?? []);
  if (group.length === 1) {
    const names = group[0].isPod ? [] : pods.map((name) => show(name));
    return (
      show(group[0].title) +
      (names.length > 0 ? `: ${count(names.length, 'pod')} (${listSome(names, NAMES_SHOWN)})` : '')
    );
  }
  const titles = listSome(
    group.map(({ title }) => show(title)),
    NAMES_SHOWN,
  );
  return `${count(group.length, noun)}${pods.length > 0 ? ` with ${count(pods.length, 'pod')}` : ''}: ${titles}`;
}
