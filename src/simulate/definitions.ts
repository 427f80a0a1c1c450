// What a CustomResourceDefinition among the input tells of its kind, which is otherwise guessed.
import { valueAt } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';

interface Definition {
  readonly plural: string;
  readonly isClusterScoped: boolean;
}

/** By kind and group. */
export type Definitions = ReadonlyMap<string, Definition>;

export function isDefinition(object: KubeObject): boolean {
  return groupKindOf(object) === 'CustomResourceDefinition.apiextensions.k8s.io';
}

export function definitionsIn(objects: readonly KubeObject[]): Definitions {
  const definitions = new Map<string, Definition>();
  for (const { spec } of objects.filter(isDefinition)) {
    const [group, scope] = [valueAt(spec, ['group']), valueAt(spec, ['scope'])];
    const [kind, plural] = [valueAt(spec, ['names', 'kind']), valueAt(spec, ['names', 'plural'])];
    if (typeof group === 'string' && typeof kind === 'string' && typeof plural === 'string')
      definitions.set(`${kind}.${group}`, { plural, isClusterScoped: scope === 'Cluster' });
  }
  return definitions;
}
