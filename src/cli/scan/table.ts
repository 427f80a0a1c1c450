// How many objects each step would change, deny and so on, if they were recreated.
import type { Outcome } from '../../engine/outcome.ts';
import { originOfName } from '../../engine/step.ts';
import type { Recreated, ScanReport } from '../../scan/report.ts';
import type { PrintOptions } from './findings.ts';

const COLUMNS = ['changed', 'denied', 'failed', 'audited', 'skipped'] as const satisfies Outcome[];
/** Each namespace may have steps of its own, so they share a row. No step can have this name. */
const TENANTS = '(tenants)';

interface Table {
  readonly heads: readonly string[];
  readonly rows: readonly string[][];
}

interface StepRow {
  readonly step: string;
  readonly namespaces: string;
  readonly counts: readonly string[];
}

/** @param rowOf gives the row that a step counts in. Rows without a count are left out. */
function rowsByStep(
  objects: readonly Recreated[],
  order: readonly string[],
  rowOf: (step: string) => string,
): StepRow[] {
  const tallies = new Map<string, { namespaces: Set<string>; outcomes: Map<Outcome, Set<Recreated>> }>();
  for (const object of objects) {
    for (const { name, outcome } of object.steps) {
      const tally = tallies.get(rowOf(name)) ?? { namespaces: new Set(), outcomes: new Map<Outcome, Set<Recreated>>() };
      tallies.set(rowOf(name), tally);
      tally.namespaces.add(object.namespace);
      // A step may act on a workload and on its pod, and that is one object.
      tally.outcomes.set(outcome, (tally.outcomes.get(outcome) ?? new Set<Recreated>()).add(object));
    }
  }
  // Tenants' steps run first, and are not in the order.
  return [...tallies]
    .sort(([left], [right]) => order.indexOf(left) - order.indexOf(right))
    .map(([step, { namespaces, outcomes }]) => ({
      step,
      namespaces: `${namespaces.size}`,
      counts: COLUMNS.map((outcome) => `${outcomes.get(outcome)?.size ?? 0}`),
    }));
}

/** A row for each step, and with `verbose` for each step in each namespace. */
export function tableOf(
  { namespaces, recreated, pod, differences }: ScanReport,
  { stepNames, verbose }: PrintOptions,
): Table {
  const objects = (pod ?? differences) ? [] : recreated;
  if (!verbose) {
    const rows = rowsByStep(objects, stepNames, (name) => (originOfName(name) === 'tenant' ? TENANTS : name));
    return {
      heads: ['step', 'namespaces', ...COLUMNS],
      rows: rows.map((row) => [row.step, row.namespaces, ...row.counts]),
    };
  }
  const byNamespace = new Map(namespaces.map(({ name }): [string, Recreated[]] => [name, []]));
  for (const object of objects) byNamespace.get(object.namespace)?.push(object);
  const rows = namespaces.flatMap(({ name, mode, objects: total }) =>
    rowsByStep(byNamespace.get(name) ?? [], stepNames, String).map((row) => [
      name,
      mode,
      `${total}`,
      row.step,
      ...row.counts,
    ]),
  );
  return { heads: ['namespace', 'mode', 'objects', 'step', ...COLUMNS], rows };
}
