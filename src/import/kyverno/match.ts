// A rule's `match` and `exclude`, for one kind and operation at a time.
import * as z from 'zod';
import { matchesGlob } from '../../kube/glob.ts';
import { requirementsOf, type LabelSelector } from '../../kube/label-selector.ts';
import { structType } from '../../kube/model/types.ts';
import type { StringMap } from '../../kube/objects.ts';
import { labelSelector } from '../../kube/schemas.ts';
import { quote } from '../../kube/text.ts';
import type { CustomKind } from '../custom-kinds.ts';
import { field, fieldAt, rootVariable } from '../rules/access.ts';
import { and, isWildcard, matchesWildcard, or, orElse } from '../rules/logic.ts';
import type { MatchEntry } from '../rules/steps.ts';
import { distinctTargets, isServed, targetsNamed, type Target } from '../rules/target.ts';
import { BOOLEAN, cel, constant, STRING, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { texts, withoutEmpty } from '../source.ts';
import type { Scope } from './scope.ts';

const selectorWithWildcards = labelSelector.extend({ matchLabels: z.record(z.string(), z.string()).nullish() });

const filter = z.strictObject({
  resources: z
    .strictObject({
      kinds: texts,
      name: z.string().nullish(),
      names: texts,
      namespaces: texts,
      operations: texts,
      annotations: z.record(z.string(), z.string()).nullish(),
      selector: selectorWithWildcards.nullish(),
      namespaceSelector: selectorWithWildcards.nullish(),
    })
    .nullish(),
  subjects: z
    .array(
      z.looseObject({
        kind: z.enum(['User', 'Group', 'ServiceAccount']),
        name: z.string(),
        namespace: z.string().nullish(),
      }),
    )
    .nullish(),
  roles: texts,
  clusterRoles: texts,
});

export const matchBlock = filter.extend({ any: z.array(filter).nullish(), all: z.array(filter).nullish() });

type Filter = z.infer<typeof filter>;
type Block = z.infer<typeof matchBlock>;

/** `Pod`, `v1/Pod` or `apps/v1/Deployment`, each perhaps with a subresource. */
function parseKind(written: string): { group?: string; versions: string[]; kind: string; subresource?: string } {
  const parts = written.split('/');
  const at = parts.findIndex((part) => /^[A-Z]/.test(part));
  const index = at < 0 ? Math.min(parts.length, 3) - 1 : at;
  const [kind = '', subresource = parts[index + 1]] = parts[index]!.split('.');
  const group = index === 2 && parts[0] !== '*' ? parts[0] : undefined;
  return { group, versions: parts.slice(0, index).slice(-1), kind, subresource };
}

function filtersOf(block: Block): Filter[] {
  return block.any?.length ? block.any : block.all?.length ? block.all : [block];
}

export function targetsOf(match: Block, customKinds: readonly CustomKind[]): Target[] {
  const kinds = filtersOf(match).map(({ resources }) => resources?.kinds ?? []);
  const isOpen = match.any?.length ? kinds.some(({ length }) => length === 0) : kinds.flat().length === 0;
  if (isOpen) throw new Untranslatable('it matches without naming kinds, and a step has to name its kinds');
  return distinctTargets(
    kinds.flat().flatMap((written) => {
      const { group, versions, kind, subresource } = parseKind(written);
      // Kyverno holds a rule for pods against their debug containers anyway.
      if (subresource === 'ephemeralcontainers' && kinds.flat().includes(written.replace(/.ephemeralcontainers$/, '')))
        return [];
      if (subresource) throw new Untranslatable(`it matches the subresource ${quote(written)}`);
      return isServed(kind, group, versions) ? targetsNamed(kind, group, customKinds) : [];
    }),
  );
}

export function takesKind(written: string, target: Target): boolean {
  const { group = '*', versions, kind, subresource } = parseKind(written);
  const isIt = matchesGlob(kind, target.kind) && matchesGlob(group, target.group);
  return isIt && !subresource && isServed(target.kind, target.group, versions);
}

function globs(names: readonly string[]): string[] {
  const odd = names.find((name) => name.includes('?') || name.includes('{{'));
  if (odd !== undefined) throw new Untranslatable(`it matches by ${quote(odd)}, and a step's globs have only *`);
  return [...names];
}

/** Whether the map has an entry that matches. */
function hasMatching(map: Term, [key, pattern]: [string, string]): Term {
  if (isWildcard(key)) {
    const holds = and(matchesWildcard(cel(STRING)`k`, key), matchesWildcard(cel(STRING)`v`, pattern));
    return cel(BOOLEAN)`${map}.exists(k, v, ${holds})`;
  }
  const value = field(map, key);
  return and(value.guard, matchesWildcard(value, pattern));
}

/** The pairs that a clause can say, in which `*` asks only for the key, and a condition for the others. */
function dividePairs(pairs: StringMap | null | undefined, map: Term): [StringMap, Term] {
  const isPattern = ([key, value]: [string, string]): boolean =>
    isWildcard(key) || (value !== '*' && isWildcard(value));
  const all = Object.entries(pairs ?? {});
  const conditions = all.filter(isPattern).map((pair) => hasMatching(map, pair));
  return [Object.fromEntries(all.filter((pair) => !isPattern(pair))), and(...conditions)];
}

function divideSelector(
  written: z.infer<typeof selectorWithWildcards> | null | undefined,
  of: Term,
): [LabelSelector, Term] {
  const [pairs, condition] = dividePairs(written?.matchLabels, fieldAt(of, ['metadata', 'labels']));
  const labels = Object.entries(pairs);
  const asked = labels.filter(([, value]) => value === '*').map(([key]) => ({ key, operator: 'Exists' }));
  const matchLabels = Object.fromEntries(labels.filter(([, value]) => value !== '*'));
  return [withoutEmpty({ matchLabels, matchExpressions: [...(written?.matchExpressions ?? []), ...asked] }), condition];
}

function matchesAny(text: Term, patterns: readonly string[] | null | undefined): Term {
  return patterns?.length ? or(...patterns.map((pattern) => matchesWildcard(text, pattern))) : TRUE;
}

/** Entries of which any may hold. None if the filter is for other requests. */
function entriesOfFilter({ resources, subjects, roles, clusterRoles }: Filter, scope: Scope): MatchEntry[] {
  const { kinds, operations, name, names, namespaces } = resources ?? {};
  if (kinds?.length && !kinds.some((kind) => takesKind(kind, scope.target))) return [];
  if (operations?.length && !operations.includes(scope.operation)) return [];
  if (roles?.length || clusterRoles?.length)
    throw new Untranslatable("it matches by the requester's roles, which only the authorizer knows");
  if (resources?.namespaceSelector && scope.target.kind === 'Namespace')
    throw new Untranslatable("it has a namespaceSelector for Namespaces, on which Kyverno's versions disagree");

  const metadata = (key: string): Term => fieldAt(scope.object, ['metadata', key]);
  const ownName = orElse(metadata('name'), orElse(metadata('generateName'), constant('')));
  const [first, second] = [name ? [name] : [], names ?? []].filter(({ length }) => length > 0);
  // `names` has no `?`, and tries a `generateName`, which ends in a dash, beside the name.
  const isClause = !first?.some((pattern) => /\?|-$/.test(pattern));
  const hasPlainNamespaces = !namespaces?.some((pattern) => pattern.includes('?'));
  const namespaceObject = rootVariable('namespaceObject', structType('Namespace'), 0);
  const [annotations, isAnnotated] = dividePairs(resources?.annotations, metadata('annotations'));
  const [objectSelector, isLabelled] = divideSelector(resources?.selector, scope.object);
  const [namespaceSelector, isInLabelled] = divideSelector(resources?.namespaceSelector, namespaceObject);
  const when = and(
    hasPlainNamespaces ? TRUE : matchesAny(scope.namespace, namespaces),
    isClause ? TRUE : matchesAny(ownName, first),
    matchesAny(ownName, second),
    isAnnotated,
    isLabelled,
    isInLabelled,
  );
  const entry: MatchEntry = withoutEmpty({
    namespaces: hasPlainNamespaces ? globs(namespaces ?? []) : undefined,
    namespaceSelector,
    names: isClause ? globs(first ?? []) : undefined,
    objectSelector,
    annotations,
    when: when === TRUE ? undefined : when,
  });

  if (!subjects?.length) return [entry];
  const users = subjects.flatMap(({ kind, name: own, namespace }) =>
    kind === 'Group' ? [] : kind === 'User' ? own : `system:serviceaccount:${namespace}:${own}`,
  );
  const groups = subjects.filter(({ kind }) => kind === 'Group').map((group) => group.name);
  return [
    ...(users.length > 0 ? [{ ...entry, users: globs(users) }] : []),
    ...(groups.length > 0 ? [{ ...entry, groups: globs(groups) }] : []),
  ];
}

function bothSelectors(left: LabelSelector | undefined, right: LabelSelector | undefined): LabelSelector | undefined {
  return left && right ? { matchExpressions: [left, right].flatMap(requirementsOf) } : (left ?? right);
}

/** The globs for what both lists match. */
function bothGlobs(left: string[] | undefined, right: string[] | undefined): string[] | undefined {
  if (!left || !right) return left ?? right;
  const within = (some: string[], others: string[]): string[] =>
    some.filter((glob) => others.some((other) => matchesGlob(other, glob)));
  const both = [...new Set([...within(left, right), ...within(right, left)])];
  const isOpen = (globs: string[]): boolean => globs.some((glob) => isWildcard(glob) && !both.includes(glob));
  if (isOpen(left) && isOpen(right)) throw new Untranslatable('two entries under one `all` have overlapping wildcards');
  return both;
}

/** The entry that holds where both do, or none if that is nowhere. */
export function bothEntries(left: MatchEntry, right: MatchEntry): MatchEntry[] {
  const sharesAnnotation = Object.keys(left.annotations ?? {}).some((key) => right.annotations?.[key] !== undefined);
  if (sharesAnnotation || (left.groups && right.groups))
    throw new Untranslatable('two entries under one `all` have the same clause');
  const [namespaces, names, users] = (['namespaces', 'names', 'users'] as const).map((clause) =>
    bothGlobs(left[clause], right[clause]),
  );
  if ([namespaces, names, users].some((globs) => globs?.length === 0)) return [];
  const both = {
    ...left,
    ...right,
    namespaces,
    names,
    users,
    annotations: { ...left.annotations, ...right.annotations },
    namespaceSelector: bothSelectors(left.namespaceSelector, right.namespaceSelector),
    objectSelector: bothSelectors(left.objectSelector, right.objectSelector),
    when: left.when && right.when ? and(left.when, right.when) : (left.when ?? right.when),
  };
  return [withoutEmpty(both)];
}

export function matchEntriesOf(block: Block | null | undefined, scope: Scope): MatchEntry[] {
  // An empty filter excludes nothing. `kubectl get` prints one for each rule.
  const isGiven = ({ resources, subjects, roles, clusterRoles }: Filter): boolean =>
    Object.keys(withoutEmpty({ resources: withoutEmpty(resources ?? {}), subjects, roles, clusterRoles })).length > 0;
  const lists = filtersOf(block ?? {}).map((one) => (isGiven(one) ? entriesOfFilter(one, scope) : []));
  if (block?.any?.length) return lists.flat();
  return lists.reduce((lefts, rights) => lefts.flatMap((left) => rights.flatMap((right) => bothEntries(left, right))));
}
