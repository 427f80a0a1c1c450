// The rules of other policy engines as steps. A rule is translated whole, or left out with its reason.
import type { JsonRecord } from '../../kube/json.ts';
import { takeName, type Engine, type Imported } from '../inventory.ts';
import type { Reads } from '../reads.ts';
import { tryLoading } from '../trial-load.ts';
import type { Edit } from './edit.ts';
import { checkAgainstEdit, conditionsOpenTo, isDoneAfter, isWrittenBy, mayActAgain } from './order.ts';
import { formatAccessPath, type Read } from './paths.ts';
import { addsContainer, forSameRequests, readsOfVariant, stepsOf, type StepFields, type Variant } from './steps.ts';
import { Untranslatable } from './term.ts';

export interface Rule {
  readonly name: string;
  /** Its name with its object's, and its place. */
  readonly title: string;
  /** The policy whose rules its engine runs once and in order, if it does. */
  readonly runsOnceIn?: object;
  readonly onError?: 'skip';
  readonly engine?: Engine;
  /** Further options of each of its steps. It is called only after `variants`. */
  options?(): JsonRecord;
  /** For the comment above its steps. It may gain some in `variants`. */
  readonly notes?: ReadonlySet<string>;
  /** Throws an `Untranslatable`. */
  variants(): Variant[];
}

interface Translated {
  readonly rule: Rule;
  readonly variants: readonly Variant[];
  readonly reads: readonly (readonly Read[])[];
  readonly steps: readonly StepFields[];
}

/** Throws an `Untranslatable` if a config with these fields would not load. */
export async function checkLoads(fields: JsonRecord): Promise<void> {
  const { refusal } = await tryLoading(fields);
  if (refusal) throw new Untranslatable(`its ${fields.objects ? 'entry' : 'step'} would be refused: ${refusal.reason}`);
}

function editsForSameRequests(variant: Variant, variants: readonly Variant[]): Edit[] {
  return forSameRequests(variant, variants).flatMap(({ edits }) => edits);
}

/** What an earlier rule reads and this one changes. The chain's next round would show the earlier one the change. */
function readBefore(earlier: Pick<Translated, 'variants' | 'reads'>, later: Translated): Read | undefined {
  return earlier.variants
    .flatMap((variant, index) =>
      editsForSameRequests(variant, later.variants).flatMap((writer) => {
        const isWritten = (read: Read): boolean => isWrittenBy(read, writer);
        if (!earlier.reads[index]!.some(isWritten)) return [];
        const edits = variant.edits
          .filter((edit) => !isDoneAfter(variant.target.type, edit, writer))
          .map((edit) => ({ ...edit, when: conditionsOpenTo(edit, writer) }));
        return readsOfVariant({ ...variant, edits }).find(isWritten) ?? [];
      }),
    )
    .at(0);
}

type ReadRule = readonly [Rule, readonly Variant[]];

function checkAgainstOtherEdits([rule, variants]: ReadRule, all: readonly ReadRule[]): void {
  const position = all.findIndex(([one]) => one === rule);
  for (const variant of variants) {
    for (const edit of variant.edits.filter(mayActAgain)) {
      for (const [index, [other, theirs]] of all.entries()) {
        const name = other === rule ? 'another part of it' : `rule ${other.name}`;
        for (const one of editsForSameRequests(variant, theirs))
          checkAgainstEdit(variant.target.type, edit, one, name, index >= position);
      }
    }
  }
}

async function translated(
  [rule, variants]: ReadRule,
  all: readonly ReadRule[],
  later: readonly Translated[],
  allowsWildcard: boolean,
  declared: Reads,
): Promise<Translated> {
  if (variants.length === 0)
    throw new Untranslatable('it matches no request to create or update a kind and version that Kubernetes serves');
  const steps = stepsOf(variants, allowsWildcard);
  if (steps.length === 0)
    throw new Untranslatable('its conditions never hold in its own engine, or it changes nothing that a request can');
  checkAgainstOtherEdits([rule, variants], all);
  const reads = variants.map(readsOfVariant);
  const written = steps.map((step, index) => ({ mutator: 'patch', name: `step-${index}`, ...step }));
  // A config may have only so many reads.
  await checkLoads({ reads: declared.usedBy([...steps, ...later.flatMap((one) => one.steps)]), steps: written });
  for (const other of later.filter((one) => rule.runsOnceIn && one.rule.runsOnceIn === rule.runsOnceIn)) {
    const read = readBefore({ variants, reads }, other);
    if (!read) continue;
    throw new Untranslatable(
      `it reads ${formatAccessPath(read.place)} before rule ${other.rule.name} changes that, and a step would see the change in the chain's next round`,
    );
  }
  return { rule, variants, reads, steps };
}

function notesOn(own: Translated, later: readonly Translated[]): string[] {
  const notes = [...(own.rule.notes ?? [])];
  for (const other of own.rule.runsOnceIn ? later : []) {
    const read = readBefore(own, other);
    if (read)
      notes.push(
        `${own.rule.name} reads ${formatAccessPath(read.place)}, and sees there what ${other.rule.name} writes.`,
      );
  }
  return [...new Set(notes)];
}

export function stemOf(ruleName: string): string {
  const stem = ruleName.replace(/[^\w.-]+/g, '-').slice(0, 58);
  return stem.replace(/^[-_.]+|[-_.]+$/g, '') || 'rule';
}

/** @param taken the names of other steps */
export async function translateRules(
  rules: readonly Rule[],
  taken: Set<string>,
  declared: Reads,
): Promise<Pick<Imported, 'steps' | 'failures'>> {
  const reasons = new Map<Rule, string>();
  const attempt = async <T>(rule: Rule, translate: () => T | Promise<T>): Promise<T[]> => {
    try {
      return [await translate()];
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      reasons.set(rule, error.message);
      return [];
    }
  };
  const read = (await Promise.all(rules.map((rule) => attempt(rule, () => [rule, rule.variants()] as const)))).flat();
  const allowsWildcard = !read.some(([, variants]) => variants.some(addsContainer));
  const kept: Translated[] = [];
  for (const one of read.toReversed())
    kept.unshift(...(await attempt(one[0], () => translated(one, read, kept, allowsWildcard, declared))));
  const failures = rules.flatMap((rule) =>
    reasons.has(rule) ? `Left out: ${rule.title}: ${reasons.get(rule)}.`.replace(/\?\.$/, '?') : [],
  );
  const steps = kept.flatMap((own, index) => {
    const { name, title: origin, onError, engine } = own.rule;
    const notes = notesOn(own, kept.slice(index + 1));
    return own.steps.map((step, position) => ({
      mutator: 'patch',
      name: takeName(stemOf(name), taken),
      onError,
      ...step,
      options: { ...own.rule.options?.(), ...step.options },
      origin,
      engine,
      notes: position === 0 ? notes : [],
    }));
  });
  return { steps, failures };
}
