// When a pod is created, the API server adds its own labels for `matchLabelKeys` to the selector beside them. It then
// refuses a selector that has such a key twice.
import type { V1PodAffinityTerm } from '@kubernetes/client-node';
import { copyJson, own } from './json.ts';
import { fieldAvailability } from './model/availability.ts';
import { structType } from './model/types.ts';
import type { Pod } from './objects.ts';
import { DEFAULT_KUBE_VERSION, isAtLeast, type KubeVersion } from './version.ts';

function selectingTerms(
  { spec }: Pod,
  version: KubeVersion,
): Pick<V1PodAffinityTerm, 'labelSelector' | 'matchLabelKeys' | 'mismatchLabelKeys'>[] {
  if (fieldAvailability(structType('PodAffinityTerm'), 'matchLabelKeys', version) !== 'available') return [];
  const affinityTerms = [spec.affinity?.podAffinity, spec.affinity?.podAntiAffinity].flatMap((side) => [
    ...(side?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(side?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
  // Before 1.34, a spread constraint's keys are read only by the scheduler.
  return [...affinityTerms, ...((isAtLeast(version, '1.34') && spec.topologySpreadConstraints) || [])];
}

function hasLabelKeys(pod: Pod, version: KubeVersion): boolean {
  return selectingTerms(pod, version).some((term) => term.matchLabelKeys ?? term.mismatchLabelKeys);
}

/** The keys for which a new pod is valid only as long as it has no such label. */
export function forbiddenLabelKeys(pod: Pod, version: KubeVersion): Set<string> {
  const forbidden = new Set<string>();
  if (!pod.spec?.affinity && !pod.spec?.topologySpreadConstraints) return forbidden;
  for (const term of selectingTerms(pod, version)) {
    if (!term?.matchLabelKeys) continue;
    const { matchLabels, matchExpressions } = term.labelSelector ?? {};
    const selected = new Set([...Object.keys(matchLabels ?? {}), ...(matchExpressions ?? []).map(({ key }) => key)]);
    for (const key of term.matchLabelKeys) (selected.has(key) ? forbidden : selected).add(key);
  }
  return forbidden;
}

/** A stored pod without the requirements that the API server merged in. They come after all webhooks, so they are last. */
export function withoutMergedLabelKeys(stored: Pod): Pod {
  if (!hasLabelKeys(stored, DEFAULT_KUBE_VERSION)) return stored;
  const pod = { ...stored, spec: copyJson(stored.spec) };
  const terms = selectingTerms(pod, DEFAULT_KUBE_VERSION);
  for (const { labelSelector, matchLabelKeys = [], mismatchLabelKeys = [] } of terms) {
    const expressions = labelSelector?.matchExpressions ?? [];
    const takeBack = (keys: readonly string[], operator: string): void => {
      for (const key of keys.toReversed()) {
        const last = expressions.at(-1);
        if (last?.key === key && last.operator === operator && last.values?.length === 1) expressions.pop();
      }
    };
    takeBack(mismatchLabelKeys, 'NotIn');
    takeBack(matchLabelKeys, 'In');
    if (expressions.length === 0) delete labelSelector?.matchExpressions;
  }
  return pod;
}

/** A new pod with the requirements that the API server merges in. */
export function withMergedLabelKeys(created: Pod, version: KubeVersion): Pod {
  if (!hasLabelKeys(created, version)) return created;
  const pod = { ...created, spec: copyJson(created.spec) };
  for (const { labelSelector, matchLabelKeys = [], mismatchLabelKeys = [] } of selectingTerms(pod, version)) {
    const merge = (keys: readonly string[], operator: string): void => {
      for (const key of keys) {
        const value = own(pod.metadata?.labels, key);
        if (labelSelector && value !== undefined)
          (labelSelector.matchExpressions ??= []).push({ key, operator, values: [value] });
      }
    };
    merge(matchLabelKeys, 'In');
    merge(mismatchLabelKeys, 'NotIn');
  }
  return pod;
}
