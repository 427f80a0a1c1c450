// A pod's required node affinity. Its terms are alternatives, and a node must meet all that one of them asks.
import type { V1NodeSelectorRequirement, V1NodeSelectorTerm } from '@kubernetes/client-node';
import { jsonEqual } from './json.ts';
import type { Pod, PodSpec } from './objects.ts';

type NodeRequirement = V1NodeSelectorRequirement;
export type NodeTerm = V1NodeSelectorTerm;

/** The path of the terms in a pod's spec. */
export const REQUIRED_TERMS = [
  'affinity',
  'nodeAffinity',
  'requiredDuringSchedulingIgnoredDuringExecution',
  'nodeSelectorTerms',
] as const;

export function requiredTermsOf(spec: PodSpec | undefined): NodeTerm[] | undefined {
  return spec?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? undefined;
}

export function setRequiredTerms(spec: PodSpec, nodeSelectorTerms: NodeTerm[]): void {
  const nodeAffinity = ((spec.affinity ??= {}).nodeAffinity ??= {});
  (nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution ??= { nodeSelectorTerms }).nodeSelectorTerms =
    nodeSelectorTerms;
}

/** An empty term matches no node, so adding a requirement to it would widen the pod's choice. */
export function isEmptyTerm({ matchExpressions, matchFields }: NodeTerm): boolean {
  return !matchExpressions?.length && !matchFields?.length;
}

const TERM_LISTS = ['matchExpressions', 'matchFields'] as const;

function lacking(term: NodeTerm, other: NodeTerm, list: (typeof TERM_LISTS)[number]): NodeRequirement[] {
  return other[list]?.filter((wanted) => !term[list]?.some((present) => jsonEqual(wanted, present))) ?? [];
}

export function includesTerm(term: NodeTerm, other: NodeTerm): boolean {
  return TERM_LISTS.every((list) => lacking(term, other, list).length === 0);
}

function joinTerms(term: NodeTerm, other: NodeTerm): NodeTerm {
  const joined = { ...term };
  for (const list of TERM_LISTS) {
    const added = lacking(term, other, list);
    if (added.length > 0) joined[list] = [...(term[list] ?? []), ...added];
  }
  return joined;
}

/** The terms for the nodes that meet one of `terms`, if there are any, and one of `others`. */
export function intersectTerms(terms: readonly NodeTerm[] | undefined, others: NodeTerm[]): NodeTerm[] {
  if (!terms?.length) return others;
  return terms.flatMap((term) =>
    isEmptyTerm(term) || others.some((other) => includesTerm(term, other))
      ? term
      : others.map((other) => joinTerms(term, other)),
  );
}

export function pinTo(nodeName: string): NodeRequirement {
  return { key: 'metadata.name', operator: 'In', values: [nodeName] };
}

/** The node that a term pins its pod to. The DaemonSet controller reads the first requirement on `metadata.name`. */
export function nodeNamedBy({ matchFields }: NodeTerm): string | undefined {
  const values = matchFields?.find(({ key, operator }) => key === 'metadata.name' && operator === 'In')?.values;
  return values?.length === 1 ? values[0] : undefined;
}

/** The one node that every term names. */
export function pinnedNodeOf(spec: PodSpec | undefined): string | undefined {
  const nodes = new Set(requiredTermsOf(spec)?.map(nodeNamedBy));
  return nodes.size === 1 ? [...nodes][0] : undefined;
}

/** The owner may be of any API group, since other projects' DaemonSets pin their pods as Kubernetes' do. */
export function isDaemonSetPod({ metadata }: Pick<Pod, 'metadata'>): boolean {
  return metadata?.ownerReferences?.some(({ kind }) => kind === 'DaemonSet') ?? false;
}
