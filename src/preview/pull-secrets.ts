// The API server gives a pod its ServiceAccount's pull secrets only if it has none. So where the input lacks the account,
// `-o yaml` must not write a pod's first pull secrets: the pod would lose the account's.
import type { Snapshot } from '../engine/snapshot.ts';
import { jsonEqual, valueAt, withoutKey, withValueAt, type JsonRecord } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { accountOf } from '../simulate/built-in-admission.ts';
import type { Admission } from '../simulate/creation.ts';

export function pullSecretsOf(pod: unknown): unknown[] {
  return (pod as Partial<Pod> | undefined)?.spec?.imagePullSecrets ?? [];
}

interface Simulation {
  readonly manifest: KubeObject;
  readonly admissions: readonly Admission[];
  readonly cluster: Snapshot;
  /** Simulates applying another version of the manifest. */
  readonly admit: (applied: KubeObject) => Admission[];
}

/** The output without the pull secrets that must be left to the webhook, or the output itself if there are none. */
export function withoutFirstPullSecrets(
  output: KubeObject,
  { manifest, admissions, cluster, admit }: Simulation,
): KubeObject {
  const pods = admissions.filter(
    ({ request, verdict, path }) =>
      groupKindOf(verdict.object) === 'Pod' &&
      pullSecretsOf(valueAt(output, path)).length > 0 &&
      pullSecretsOf(request.object).length === 0 &&
      !accountOf(verdict.object as Pod, request, cluster),
  );
  if (pods.length === 0) return output;
  let stripped = output;
  for (const { path } of pods) {
    const spec = valueAt(stripped, [...path, 'spec']) as JsonRecord;
    stripped = withValueAt(stripped, [...path, 'spec'], withoutKey(spec, 'imagePullSecrets'));
  }
  const again = admit(stripped);
  const isAddedAgain = (pod: Admission): boolean =>
    jsonEqual(pullSecretsOf(again[admissions.indexOf(pod)]?.verdict.object), pullSecretsOf(pod.verdict.object));
  // The other edits may keep the webhook from adding the secrets, as when a step matches on the image that it replaces.
  return pods.every(isAddedAgain) ? stripped : manifest;
}
