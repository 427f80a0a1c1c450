// The annotations that a step writes: its files, and the cluster autoscaler's list.
import type { V1Volume } from '@kubernetes/client-node';
import type { Context } from '../../src/engine/mutator.ts';
import { hasRoomFor } from '../../src/kube/annotations.ts';
import { suppliedByAdmission } from '../../src/kube/authorship.ts';
import { own } from '../../src/kube/json.ts';
import type { Pod, StringMap } from '../../src/kube/objects.ts';
import type { KubeVersion } from '../../src/kube/version.ts';

export const SAFE_TO_EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes';

/** False, with nothing set, if they would pass the API server's limit. */
export function setAnnotations(pod: Pod, wanted: StringMap, version: KubeVersion): boolean {
  const present = pod.metadata?.annotations;
  if (Object.entries(wanted).every(([key, value]) => own(present, key) === value)) return true;
  const annotations = { ...present, ...wanted };
  if (!hasRoomFor(annotations, pod, version)) return false;
  (pod.metadata ??= {}).annotations = annotations;
  return true;
}

/** What keeps the autoscaler from removing a pod's node. */
function isLocal({ hostPath, emptyDir }: V1Volume): boolean {
  return !!hostPath || (!!emptyDir && emptyDir.medium !== 'Memory');
}

/** A volume that the client sent is left out, even if the step shares it: only its author knows what it holds. */
export function markSafeToEvict(pod: Pod, volumes: readonly V1Volume[], context: Context<Pod>): boolean {
  const received = context.request.object as Pod;
  const isFromClient = (name: string): boolean =>
    !!received.spec.volumes?.some((volume) => volume.name === name) &&
    !suppliedByAdmission(received, ['spec', 'volumes', { name }]);
  const list = own(pod.metadata?.annotations, SAFE_TO_EVICT);
  // The autoscaler trims no spaces, so " logs" does not name our volume.
  const listed = list ? list.split(',') : [];
  const missing = volumes
    .filter(isLocal)
    .map(({ name }) => name)
    .filter((name) => !listed.includes(name) && !isFromClient(name));
  return (
    missing.length === 0 ||
    setAnnotations(pod, { [SAFE_TO_EVICT]: [...listed, ...missing].join() }, context.kubeVersion)
  );
}
