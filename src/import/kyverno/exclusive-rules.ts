// `applyRules: One` stops at the first rule that changes the object. That says nothing where no object matches two rules.
import { requirementsOf, type Requirement } from '../../kube/label-selector.ts';
import { isWildcard } from '../rules/logic.ts';
import { forSameRequests, type MatchEntry, type Variant } from '../rules/steps.ts';

function shareNone(left: readonly string[] | undefined, right: readonly string[] | undefined): boolean {
  return !!left && !!right && ![...left, ...right].some(isWildcard) && !left.some((one) => right.includes(one));
}

function rulesOut({ key, operator, values = [] }: Requirement, other: Requirement): boolean {
  if (key !== other.key) return false;
  if (other.operator === 'DoesNotExist') return operator === 'In' || operator === 'Exists';
  if (operator !== 'In') return false;
  if (other.operator === 'In') return shareNone(values, other.values);
  return other.operator === 'NotIn' && values.every((value) => other.values?.includes(value));
}

function areDisjoint(left: MatchEntry, right: MatchEntry): boolean {
  const contradict = (selector: 'objectSelector' | 'namespaceSelector'): boolean =>
    requirementsOf(left[selector] ?? {}).some((one) =>
      requirementsOf(right[selector] ?? {}).some((other) => rulesOut(one, other) || rulesOut(other, one)),
    );
  return (
    shareNone(left.namespaces, right.namespaces) || contradict('objectSelector') || contradict('namespaceSelector')
  );
}

function mayMatchBoth(left: Variant, right: Variant): boolean {
  return left.match.some((one) => right.match.some((other) => !areDisjoint(one, other)));
}

/** @param rules the variants of each rule. One without any could not be read, and so may match anything. */
export function areExclusive(rules: readonly (readonly Variant[])[]): boolean {
  if (rules.length > 1 && rules.some((variants) => variants.length === 0)) return false;
  return rules.every((variants, index) =>
    rules
      .slice(index + 1)
      .flat()
      .every((later) => !forSameRequests(later, variants).some((variant) => mayMatchBoth(variant, later))),
  );
}
