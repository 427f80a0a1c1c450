// The kinds that a rule names, as the API resources of a step.
import { BUILT_IN_RESOURCES, formatApiResource } from '../../kube/kinds.ts';
import { NEWER_RESOURCES } from '../../kube/model/overlay/newer.ts';
import { typeOfResource, type Type } from '../../kube/model/types.ts';
import { quote } from '../../kube/text.ts';
import type { CustomKind } from '../custom-kinds.ts';
import { wellKnownKindsIn } from '../well-known-kinds.ts';
import { isWildcard } from './logic.ts';
import { Untranslatable } from './term.ts';

export interface Target {
  readonly kind: string;
  readonly group: string;
  readonly apiResource: string;
  readonly type: Type;
  /** The versions that are served, if that is known. */
  readonly versions?: readonly string[];
}

/** The newest kinds have names that are in use elsewhere, such as Eviction and Workload, so they count only with their group. */
function builtInKindsFor(group: string | undefined): typeof BUILT_IN_RESOURCES {
  return BUILT_IN_RESOURCES.filter((known) => known.group === group || !NEWER_RESOURCES.includes(known));
}

/**
 * False where no request can be of this kind: Kubernetes has the group but not the kind, or has retired the versions.
 *
 * @param group undefined for any group
 */
export function isServed(kind: string, group: string | undefined, versions: readonly string[] = []): boolean {
  if (isWildcard(kind)) return true;
  const inGroup = builtInKindsFor(group).filter((known) => known.group === (group ?? known.group));
  if (inGroup.some((known) => known.kind === kind))
    return versions.length === 0 || versions.some((version) => !/^v\d+(alpha|beta)\d+$/.test(version));
  const isElsewhere = builtInKindsFor(group).some((known) => known.kind === kind);
  return !isElsewhere || (inGroup.length === 0 && group !== 'extensions');
}

/** The model has each group's preferred version. A kind that came with a recent one may be served in betas too. */
export function versionsOf({ group, version, since }: (typeof BUILT_IN_RESOURCES)[number]): string[] | undefined {
  return group === 'autoscaling' ? ['v1', version] : since ? undefined : [version];
}

/**
 * Every kind of this name in the group.
 *
 * @param group undefined for any group
 * @param customKinds of two entries for one kind, the first counts
 */
export function targetsNamed(kind: string, group: string | undefined, customKinds: readonly CustomKind[]): Target[] {
  if (isWildcard(kind) || isWildcard(group ?? ''))
    throw new Untranslatable('it matches kinds by a wildcard, and a step has to name its kinds');
  const isNamed = (known: Pick<Target, 'kind' | 'group'>): boolean =>
    known.kind === kind && known.group === (group ?? known.group);
  const builtIn = builtInKindsFor(group)
    .filter(isNamed)
    .map((known) => ({
      ...known,
      apiResource: formatApiResource(known),
      versions: versionsOf(known),
    }));
  const all = [...builtIn, ...[...customKinds, ...wellKnownKindsIn(group)].filter(isNamed)];
  const found = all.filter((known) => all.find((first) => first.group === known.group) === known);
  if (found.length === 0) {
    const flag = `--kind ${kind}=PLURAL.${group || 'GROUP'}`;
    throw new Untranslatable(
      `nothing tells the ${group ? 'plural and scope' : 'API group'} of ${quote(kind)}; add its CRD to the input, or give --kubeconfig or ${flag}`,
    );
  }
  return found.map(({ group: own, apiResource, namespaced, versions }) => {
    if (namespaced || apiResource === 'namespaces')
      return { kind, group: own, apiResource, versions, type: typeOfResource(apiResource) };
    const other = found.length > 1 ? ` of ${own}` : '';
    throw new Untranslatable(`a ${kind}${other} is cluster-scoped, so no namespace label can opt it in`);
  });
}

export function distinctTargets(targets: readonly Target[]): Target[] {
  return [...new Map(targets.map((target) => [target.apiResource, target])).values()];
}
