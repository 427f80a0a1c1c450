// A mutator's `applyTo` and `match`.
import * as z from 'zod';
import { requirementsOf, type Requirement } from '../../kube/label-selector.ts';
import { labelSelector } from '../../kube/schemas.ts';
import { fieldAt } from '../rules/access.ts';
import { and, isPresent, matchesWildcard, not, or, orElse, relation } from '../rules/logic.ts';
import { OPERATIONS, type MatchEntry, type Operation, type Variant } from '../rules/steps.ts';
import { distinctTargets, isServed, targetOf, type Target } from '../rules/target.ts';
import { constant, FALSE, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { withoutEmpty } from '../source.ts';

const texts = z.array(z.string()).nullish();

export const applyTo = z.array(z.strictObject({ groups: texts, versions: texts, kinds: texts, operations: texts }));

export const match = z.strictObject({
  source: z.enum(['All', 'Original', 'Generated']).nullish(),
  scope: z.string().nullish(),
  kinds: z.array(z.strictObject({ apiGroups: texts, kinds: texts })).nullish(),
  namespaces: texts,
  excludedNamespaces: texts,
  labelSelector: labelSelector.nullish(),
  namespaceSelector: labelSelector.nullish(),
  name: z.string().nullish(),
});

type Match = z.infer<typeof match>;

function isAny(names: readonly string[] | null | undefined): boolean {
  return !names?.length || names.includes('*');
}

function takes({ kinds, scope }: Match, { kind, group }: Pick<Target, 'kind' | 'group'>): boolean {
  if (scope === (kind === 'Namespace' ? 'Namespaced' : 'Cluster')) return false;
  return (
    !kinds?.length ||
    kinds.some(
      (one) =>
        (isAny(one.kinds) || one.kinds!.includes(kind)) && (isAny(one.apiGroups) || one.apiGroups!.includes(group)),
    )
  );
}

/** An AssignMetadata has no `applyTo`, so its `match` has to name the kinds. */
function namedBy({ kinds }: Match): Target[] {
  if (!kinds?.length || kinds.some((one) => isAny(one.kinds)))
    throw new Untranslatable('it is for every kind, and a step has to name its kinds; list them under match.kinds');
  return distinctTargets(
    kinds.flatMap((one) =>
      one.kinds!.flatMap((kind) =>
        (isAny(one.apiGroups) ? [undefined] : one.apiGroups!)
          .filter((group) => isServed(kind, group))
          .map((group) => targetOf(kind, group)),
      ),
    ),
  );
}

export function requestsOf(applied: z.infer<typeof applyTo> | undefined, wanted: Match): [Target, Operation][] {
  if (wanted.source === 'Generated')
    throw new Untranslatable('it is for what Gatekeeper expands, and a step sees only what a client sends');
  const requests = applied?.flatMap(({ groups, versions, kinds, operations }) =>
    (groups ?? [])
      .flatMap((group) => (kinds ?? []).map((kind) => ({ group, kind })))
      .filter((one) => isServed(one.kind, one.group, versions ?? []) && takes({ kinds: wanted.kinds }, one))
      .flatMap(({ kind, group }) =>
        OPERATIONS.filter((one) => isAny(operations) || operations!.includes(one)).map((one): [Target, Operation] => [
          targetOf(kind, group),
          one,
        ]),
      ),
  );
  const all =
    requests ?? namedBy(wanted).flatMap((target) => OPERATIONS.map((one): [Target, Operation] => [target, one]));
  return all.filter(([target]) => takes(wanted, target));
}

function meets(object: Term, { key, operator, values }: Requirement): Term {
  const value = fieldAt(object, ['metadata', 'labels', key]);
  const holds = values?.length ? and(value.guard, relation(value, 'in', constant(values))) : isPresent(value);
  return operator === 'In' || operator === 'Exists' ? holds : not(holds);
}

function isNamed(object: Term, pattern: string | null | undefined): Term {
  if (!pattern) return TRUE;
  const holds = (key: string): Term =>
    matchesWildcard(orElse(fieldAt(object, ['metadata', key]), constant('')), pattern);
  return or(holds('name'), pattern.endsWith('*') ? holds('generateName') : FALSE);
}

/**
 * Gatekeeper looks only at the new object's labels, and a step's selector at the old one's too. So for updates they
 * become conditions of the edit.
 */
export function entriesOf(
  wanted: Match,
  object: Term,
  target: Target,
  seesUpdates: boolean,
): Pick<Variant, 'match' | 'except'> & { when: Term[] } {
  const { namespaces, excludedNamespaces, labelSelector: objectSelector, namespaceSelector } = wanted;
  const isOwn = target.kind === 'Namespace';
  const selectors = seesUpdates ? [objectSelector, isOwn ? namespaceSelector : undefined] : [];
  const entry: MatchEntry = withoutEmpty({
    namespaces,
    namespaceSelector: seesUpdates && isOwn ? undefined : namespaceSelector,
    objectSelector: seesUpdates ? undefined : objectSelector,
  });
  const requirements = selectors.flatMap((selector) => requirementsOf(selector ?? {}));
  return {
    match: [entry],
    except: excludedNamespaces?.length ? [{ namespaces: excludedNamespaces }] : [],
    when: [isNamed(object, wanted.name), ...requirements.map((requirement) => meets(object, requirement))],
  };
}
