// The kinds that a rule names, as the API resources of a step.
import { BUILT_IN_RESOURCES, formatApiResource, pluralOf } from '../../kube/kinds.ts';
import { structType, UNKNOWN_TYPE, type Type } from '../../kube/model/types.ts';
import { quote } from '../../kube/text.ts';
import { isWildcard } from './logic.ts';
import { Untranslatable } from './term.ts';

export interface Target {
  readonly kind: string;
  readonly group: string;
  readonly apiResource: string;
  readonly type: Type;
}

/**
 * False where no request can be of this kind: Kubernetes has the group but not the kind, or has retired the versions.
 *
 * @param group undefined for any group
 */
export function isServed(kind: string, group: string | undefined, versions: readonly string[] = []): boolean {
  if (isWildcard(kind)) return true;
  const inGroup = BUILT_IN_RESOURCES.filter((known) => known.group === (group ?? known.group));
  if (inGroup.some((known) => known.kind === kind))
    return versions.length === 0 || versions.some((version) => !/^v\d+(alpha|beta)\d+$/.test(version));
  const isElsewhere = BUILT_IN_RESOURCES.some((known) => known.kind === kind);
  return !isElsewhere || (inGroup.length === 0 && group !== 'extensions');
}

/** @param group undefined for any group */
export function targetOf(kind: string, group: string | undefined): Target {
  if (isWildcard(kind) || isWildcard(group ?? ''))
    throw new Untranslatable('it matches kinds by a wildcard, and a step has to name its kinds');
  const builtIn = BUILT_IN_RESOURCES.find((known) => known.kind === kind && known.group === (group ?? known.group));
  if (builtIn && !builtIn.namespaced && kind !== 'Namespace')
    throw new Untranslatable(`a ${kind} is cluster-scoped, so no namespace label can opt it in`);
  if (builtIn)
    return { kind, group: builtIn.group, apiResource: formatApiResource(builtIn), type: structType(builtIn.type) };
  if (!group) throw new Untranslatable(`it does not name the API group of ${quote(kind)}`);
  return { kind, group, apiResource: formatApiResource({ group, resource: pluralOf(kind) }), type: UNKNOWN_TYPE };
}

export function distinctTargets(targets: readonly Target[]): Target[] {
  return [...new Map(targets.map((target) => [target.apiResource, target])).values()];
}
