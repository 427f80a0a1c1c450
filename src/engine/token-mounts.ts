// The API server mounts the service account's token into every container that a webhook adds, and then calls again,
// since the pod has changed. Mounting it ourselves, just as it would, leaves it no reason to.
import type { V1VolumeMount } from '@kubernetes/client-node';
import { splitByAuthor } from '../kube/authorship.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { runningContainers, withContainers } from '../kube/pod.ts';
import {
  isTokenVolumeName,
  mountsToken,
  suppliedTokenVolume,
  TOKEN_PATH,
  tokenMount,
  tokenVolumeOf,
} from '../kube/token-volume.ts';
import type { Attributes } from './attributes.ts';
import { LIGHT_WORK } from './budgets.ts';
import { runAsCreation } from './chain.ts';
import { POD_CREATION } from './handles.ts';
import { containersInjectedBy, type Run } from './outcome.ts';
import type { Stage } from './stage.ts';

function injectedNames(runs: readonly Run[]): Set<string> {
  const names = new Set<string>();
  for (const run of runs) if (!run.audited) for (const { name } of containersInjectedBy(run)) names.add(name);
  return names;
}

/** On reinvocation: a later webhook may have turned automounting off, or taken away the volume that we mounted. */
function withoutStaleMounts(pod: Pod, received: Pod, injected: Set<string>): Pod {
  const volume = pod.spec.automountServiceAccountToken === false ? undefined : tokenVolumeOf(pod.spec);
  const isStale = ({ name, mountPath }: V1VolumeMount): boolean =>
    mountPath === TOKEN_PATH && isTokenVolumeName(name) && name !== volume;
  if (!runningContainers(pod).some(({ volumeMounts }) => volumeMounts?.some(isStale))) return pod;
  const [, added] = splitByAuthor(pod, received);
  return withContainers(pod, (container) => {
    const { volumeMounts, ...rest } = container;
    if (!injected.has(container.name) || !added.includes(container) || !volumeMounts?.some(isStale)) return container;
    const kept = volumeMounts.filter((mount) => !isStale(mount)).concat(volume ? tokenMount(volume) : []);
    return kept.length > 0 ? { ...rest, volumeMounts: kept } : rest;
  });
}

/** Another account may have automounting off, which only the API server can see. */
function mountsAsBefore({ spec }: Pod, { spec: received }: Pod): boolean {
  return (
    spec.serviceAccountName === received.serviceAccountName &&
    spec.automountServiceAccountToken !== false &&
    spec.automountServiceAccountToken === received.automountServiceAccountToken
  );
}

/** The second call would show the steps the mount, and the API server's defaults in the new containers. */
function needsSecondCall(pod: Pod, stage: Stage, attributes: Attributes): boolean {
  if (!stage.steps.some(({ readsAnyField }) => readsAnyField)) return false;
  // Finding out takes another run of the chain, which would cost a heavy request too much.
  if (stage.budgets.enforced.spent > LIGHT_WORK) return true;
  const asResent = withDefaults(pod, attributes.kubeVersion);
  return runAsCreation(stage, attributes, asResent).object !== asResent;
}

function mountInto(result: Pod, injected: Set<string>, stage: Stage, attributes: Attributes): Pod {
  const received = attributes.request.object as Pod;
  const pod = withoutStaleMounts(result, received, injected);

  for (const { name } of runningContainers(received)) injected.delete(name);
  const volume = injected.size > 0 && mountsAsBefore(pod, received) && suppliedTokenVolume(received);
  if (!volume || volume !== tokenVolumeOf(pod.spec)) return pod;
  const mounted = withContainers(pod, (container) =>
    injected.has(container.name) && !mountsToken(container)
      ? { ...container, volumeMounts: [...(container.volumeMounts ?? []), tokenMount(volume)] }
      : container,
  );
  return needsSecondCall(mounted, stage, attributes) ? pod : mounted;
}

/** The result of a chain, with the token mounted in the containers that its steps have injected. */
export function withTokenMounts(
  stage: Stage,
  attributes: Attributes,
  runs: readonly Run[],
  result: KubeObject,
): KubeObject {
  const injected = injectedNames(runs);
  if (injected.size === 0 || attributes.key !== POD_CREATION) return result;
  try {
    return mountInto(result as Pod, injected, stage, attributes);
  } catch {
    // Something in the pod has the wrong type, which is for the API server to report.
    return result;
  }
}
