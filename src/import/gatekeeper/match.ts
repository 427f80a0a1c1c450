// The requests that a mutator's `applyTo` and `match` choose.
import { BUILT_IN_RESOURCES } from '../../kube/kinds.ts';
import { requirementsOf } from '../../kube/label-selector.ts';
import { quote } from '../../kube/text.ts';
import type { CustomKind } from '../custom-kinds.ts';
import { fieldAt } from '../rules/access.ts';
import { and, isWildcard, matchesWildcard, orElse, relation } from '../rules/logic.ts';
import { meetsRequirement, OPERATIONS, type MatchEntry, type Operation, type Variant } from '../rules/steps.ts';
import { distinctTargets, isServed, targetsNamed, type Target } from '../rules/target.ts';
import { cel, constant, STRING, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { listsOrWildcard, withoutEmpty } from '../source.ts';
import { wellKnownKindsIn } from '../well-known-kinds.ts';
import { neverRuns, type Match, type Spec } from './spec.ts';

export interface Request {
  readonly target: Target;
  readonly operation: Operation;
  /** Undefined for all that are served. */
  readonly versions?: readonly string[];
}

function isAny(names: readonly string[] | null | undefined): boolean {
  return !names?.length || names.includes('*');
}

function allows(names: readonly string[] | null | undefined, name: string): boolean {
  return !names?.length || listsOrWildcard(names, name);
}

/** Gatekeeper leaves its own resources alone. */
function takes({ kinds, scope }: Match, { kind, group }: Pick<Target, 'kind' | 'group'>): boolean {
  if (scope === (kind === 'Namespace' ? 'Namespaced' : 'Cluster') || group.endsWith('.gatekeeper.sh')) return false;
  return !kinds?.length || kinds.some((one) => allows(one.kinds, kind) && allows(one.apiGroups, group));
}

/** Resources whose updates are heartbeats, which must not wait for a webhook. They keep the metadata of their creation. */
const RENEWED = ['leases.coordination.k8s.io', 'leasecandidates.coordination.k8s.io', 'events', 'events.events.k8s.io'];

/** Only Kubernetes' own groups have a known set of kinds. Any other may gain one with each CRD. */
function everyKindIn(groups: readonly string[] | null | undefined, { scope }: Match): Target[] {
  if (isAny(groups))
    throw new Untranslatable('it is for every kind, and a step has to name its kinds; list them in match.kinds');
  const custom = groups!.find((group) => !BUILT_IN_RESOURCES.some((one) => one.group === group));
  if (custom !== undefined) {
    throw new Untranslatable(
      `it is for every kind of ${quote(custom)}, and a step has to name its kinds; list them in match.kinds`,
    );
  }
  const wanted = BUILT_IN_RESOURCES.filter(
    ({ group, namespaced }) => groups!.includes(group) && (namespaced || scope !== 'Namespaced'),
  );
  if (wanted.some(({ namespaced }) => !namespaced))
    throw new Untranslatable(
      'it is for every kind, cluster-scoped ones too; set match.scope: Namespaced, or list match.kinds',
    );
  return wanted.flatMap(({ kind, group }) => targetsNamed(kind, group, []));
}

/** An AssignMetadata has no `applyTo`, so its `match` tells the kinds. */
function namedBy(match: Match, customKinds: readonly CustomKind[]): Request[] {
  const targets = (match.kinds?.length ? match.kinds : [{}]).flatMap(
    ({ apiGroups, kinds }: NonNullable<Match['kinds']>[number]) =>
      isAny(kinds)
        ? everyKindIn(apiGroups, match)
        : targetsAmong(isAny(apiGroups) ? [undefined] : apiGroups!, kinds!, customKinds),
  );
  return distinctTargets(targets).flatMap((target) => {
    const isNamed = match.kinds?.some(({ kinds }) => kinds?.includes(target.kind));
    const operations = RENEWED.includes(target.apiResource) && !isNamed ? (['CREATE'] as const) : OPERATIONS;
    return operations.map((operation) => ({ target, operation }));
  });
}

/** Groups and kinds are listed apart, so most of their pairs may not exist. A kind that is in none of them is unknown. */
function targetsAmong(
  groups: readonly (string | undefined)[],
  kinds: readonly string[],
  customKinds: readonly CustomKind[],
): Target[] {
  return kinds.flatMap((kind) => {
    const isKnownIn = (group: string | undefined): boolean =>
      [...BUILT_IN_RESOURCES, ...customKinds, ...wellKnownKindsIn(group)].some(
        (one) => one.kind === kind && one.group === (group ?? one.group),
      );
    const known = groups.filter(isKnownIn);
    const wanted = known.length > 0 ? known : groups.filter((group) => isServed(kind, group));
    return wanted.flatMap((group) => targetsNamed(kind, group, customKinds));
  });
}

/** In `applyTo`, a `*` is no wildcard, and so matches nothing. */
function appliedTo({ applyTo = [], match }: Spec, customKinds: readonly CustomKind[]): Request[] {
  const literal = (names: string[] | null | undefined): string[] => (names ?? []).filter((one) => !isWildcard(one));
  const requests = new Map<string, Request>();
  for (const { groups, versions, kinds, operations } of applyTo) {
    const isWanted = (kind: string): boolean =>
      literal(groups).some((group) => takes({ kinds: match.kinds }, { kind, group }));
    for (const target of targetsAmong(literal(groups), literal(kinds).filter(isWanted), customKinds)) {
      const served = literal(versions).filter((version) => target.versions?.includes(version) ?? true);
      for (const operation of OPERATIONS.filter((one) => served.length > 0 && allows(operations, one))) {
        const key = `${operation} ${target.apiResource}`;
        const all = new Set([...(requests.get(key)?.versions ?? []), ...served]);
        requests.set(key, { target, operation, versions: [...all] });
      }
    }
  }
  if (requests.size === 0 && applyTo.some((one) => [one.groups, one.versions, one.kinds].flat().includes('*')))
    throw neverRuns('a * in applyTo matches nothing');
  return [...requests.values()].map((request) =>
    request.versions?.length === request.target.versions?.length ? { ...request, versions: undefined } : request,
  );
}

export function requestsOf(spec: Spec, customKinds: readonly CustomKind[]): Request[] {
  if (spec.match.source === 'Generated')
    throw new Untranslatable('it is for what Gatekeeper expands, and a step sees only what a client sends');
  const requests = spec.applyTo ? appliedTo(spec, customKinds) : namedBy(spec.match, customKinds);
  return requests.filter(({ target }) => takes(spec.match, target));
}

export function entriesOf(
  wanted: Match,
  { target, versions }: Request,
  object: Term,
): Pick<Variant, 'match' | 'except'> {
  const { namespaces, excludedNamespaces, labelSelector, namespaceSelector, name } = wanted;
  // For a Namespace, the selector is about the labels that it is to have.
  const isOwn = target.kind === 'Namespace';
  // Only a pattern with an open end is held against `generateName` too, as every one of `names` is.
  const isPrefix = !!name?.endsWith('*');
  const ownName = orElse(fieldAt(object, ['metadata', 'name']), constant(''));
  const when = and(
    versions && relation(cel(STRING)`request.kind.version`, 'in', constant(versions)),
    name && !isPrefix ? matchesWildcard(ownName, name) : undefined,
    ...requirementsOf((isOwn && namespaceSelector) || {}).map(meetsRequirement),
  );
  const entry: MatchEntry = withoutEmpty({
    namespaces,
    namespaceSelector: isOwn ? undefined : namespaceSelector,
    names: isPrefix ? [name] : undefined,
    objectSelector: labelSelector,
    when: when === TRUE ? undefined : when,
  });
  return { match: [entry], except: excludedNamespaces?.length ? [{ namespaces: excludedNamespaces }] : [] };
}
