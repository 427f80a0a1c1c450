// `failurePolicy: Ignore`. Where a rule fails, Kyverno drops the edits of its whole policy, and `onError: skip` only those
// of one step. So the steps ask beforehand whether a rule would fail.
import { all } from '../rules/access.ts';
import type { Edit } from '../rules/edit.ts';
import { and, not, or } from '../rules/logic.ts';
import { isWrittenBy } from '../rules/order.ts';
import { formatAccessPath } from '../rules/paths.ts';
import { forSameRequests, readsOfVariant, type MatchEntry, type Variant } from '../rules/steps.ts';
import { readsOf, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { bothEntries } from './match.ts';
import type { Need } from './scope.ts';

export interface FallibleVariant extends Variant {
  /** Without one of these, the rule fails for an object that it matches. Empty unless failures are ignored. */
  readonly needs: readonly Term[];
}

/**
 * What must hold of the whole object.
 *
 * @param given conditions that are known to hold
 */
export function conditionOfNeed({ guard, when, foreach }: Need, given: readonly Term[] = []): Term {
  let [condition, open] = [guard, when.filter((one) => !given.includes(one))];
  for (const loop of foreach.toReversed()) {
    const isAbout = ({ variables }: Term): boolean => variables.includes(loop.variable.text);
    condition = all(loop, or(not(and(...open.filter(isAbout))), condition));
    open = open.filter((one) => !isAbout(one));
  }
  const whole = or(not(and(...open)), condition);
  return guard.mayFail ? { ...whole, mayFail: true } : whole;
}

/** The edits, each only for the objects for which no part of their rule fails. */
export function unlessRuleFails(edits: readonly Edit[], needs: readonly Term[]): Edit[] {
  // What an earlier patch of the rule writes is not there yet for the rule's first step to ask about.
  const known = needs.filter(
    (need) => !readsOf(need).some((read) => edits.some((edit) => edit.phase < read.phase && isWrittenBy(read, edit))),
  );
  if (needs.some((need) => need.mayFail && !known.includes(need)))
    throw new Untranslatable(
      'with failurePolicy: Ignore, a function that fails on what it has written undoes all of it',
    );
  return edits.map((edit) => ({ ...edit, when: [...edit.when, ...known.map((need) => ({ ...need, reads: [] }))] }));
}

function textOfEntry(entry: MatchEntry): string {
  return JSON.stringify({ ...entry, when: entry.when?.text });
}

function includesAll(entries: readonly MatchEntry[], wanted: readonly MatchEntry[]): boolean {
  return wanted.map(textOfEntry).every((text) => entries.some((entry) => textOfEntry(entry) === text));
}

/** Holds where the rule succeeds, if it may fail. Throws if the steps of the policy's other rules could not tell that. */
function successOf(
  variant: FallibleVariant,
  earlier: readonly Variant[],
  others: readonly Variant[],
): Term | undefined {
  const writers = earlier.flatMap((other) => other.edits.map((edit) => ({ edit, other })));
  const isAlwaysSet = ({ path, when, action, value }: Edit, { match, except }: Variant, need: Term): boolean =>
    !need.mayFail &&
    when.length === 0 &&
    action !== 'delete' &&
    !value?.guard &&
    includesAll(match, variant.match) &&
    includesAll(variant.except, except) &&
    readsOf(need).every(({ place }) => place.every((part, depth) => part === ['object', ...path][depth]));
  const needs = variant.needs.filter((need) => !writers.some(({ edit, other }) => isAlwaysSet(edit, other, need)));
  if (and(...needs) === TRUE || others.length === 0) return undefined;

  const undoes = "with failurePolicy: Ignore, its failure undoes its policy's other rules";
  const reads = [...needs.flatMap(readsOf), ...readsOfVariant({ ...variant, edits: [] })];
  const read = reads.find((one) => writers.some(({ edit }) => isWrittenBy(one, edit)));
  if (read)
    throw new Untranslatable(`${undoes}, and depends on ${formatAccessPath(read.place)}, which one of them changes`);
  if (!others.every(({ except }) => includesAll(except, variant.except)))
    throw new Untranslatable(`${undoes}, but not for the objects that it alone excludes`);
  const mayFail = needs.some((need) => need.mayFail);
  if (mayFail && !others.every(({ match }) => includesAll(variant.match, match)))
    throw new Untranslatable(`${undoes}, and a function's failure can stop only the steps that have its own match`);
  return { ...and(...needs), reads: [], mayFail };
}

/**
 * Throws an `Untranslatable` if a rule's failure cannot be told beforehand.
 *
 * @param rules the variants of each of the policy's rules
 */
export function failuresOfRule(rules: readonly (readonly FallibleVariant[])[], index: number): RuleFailure[] {
  return rules[index]!.flatMap((variant) => {
    const [earlier, others] = [rules.slice(0, index), rules.toSpliced(index, 1)].map((some) =>
      forSameRequests(variant, some.flat()),
    );
    const succeeds = successOf(variant, earlier!, others!);
    return succeeds ? [{ ...variant, succeeds }] : [];
  });
}

export interface RuleFailure extends Variant {
  /** False where the rule fails. With `mayFail`, it may fail there itself. */
  readonly succeeds: Term;
}

/** @param failures those of the policy's other rules */
export function unlessOthersFail(variant: Variant, failures: readonly RuleFailure[]): Variant {
  const own = forSameRequests(variant, failures);
  // An `except` that fails exempts nothing, and a `match` that fails skips its step.
  const fallible = own.map(({ succeeds }) => succeeds).filter(({ mayFail }) => mayFail);
  const match = variant.match.map((entry) =>
    fallible.length > 0 ? { ...entry, when: and(entry.when, ...fallible) } : entry,
  );
  const except = own
    .filter(({ succeeds }) => !succeeds.mayFail)
    .flatMap((failure) => {
      const where = { when: not(failure.succeeds) };
      return includesAll(failure.match, variant.match)
        ? [where]
        : failure.match.flatMap((entry) => bothEntries(entry, where));
    });
  return { ...variant, match, except: [...variant.except, ...except] };
}
