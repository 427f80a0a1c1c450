// What a pod's status says of its health.
import type { V1ContainerStatus, V1PodStatus } from '@kubernetes/client-node';
import { managesContainer } from '../kube/managed-fields.ts';
import { conditionOf, type Pod } from '../kube/objects.ts';

/** Tells a workload's pods apart, and keeps the state of a large one within a ConfigMap's size. */
export function shortUidOf({ metadata }: Pod): string {
  return String(metadata?.uid).slice(0, 8);
}

function statusOf(pod: Pod): V1PodStatus {
  return pod.status ?? {};
}

function containerStatuses(pod: Pod): V1ContainerStatus[] {
  const { initContainerStatuses = [], containerStatuses = [] } = statusOf(pod);
  return [...initContainerStatuses, ...containerStatuses];
}

/** Of the containers that admission added. */
export function injectedStatuses(pod: Pod): V1ContainerStatus[] {
  return containerStatuses(pod).filter(
    ({ name }) => !managesContainer(pod, 'containers', name) && !managesContainer(pod, 'initContainers', name),
  );
}

export function restartsIn(statuses: readonly V1ContainerStatus[]): number {
  return statuses.reduce((sum, { restartCount }) => sum + restartCount, 0);
}

/** Changes when a ready pod has faltered between two looks at it. */
export function readinessMark(pod: Pod): string {
  return `${conditionOf(pod, 'Ready')?.lastTransitionTime} ${restartsIn(containerStatuses(pod))}`;
}

/** The reasons for which a healthy container waits. */
const STARTING = ['ContainerCreating', 'PodInitializing'];

/** What is wrong with a container that is not ready, if it is more than slow. */
export function containerFailureOf({
  name,
  ready,
  state,
  lastState,
  restartCount,
}: V1ContainerStatus): string | undefined {
  if (ready) return undefined;
  const exitCode = (state?.terminated ?? lastState?.terminated)?.exitCode;
  const waiting = state?.waiting?.reason;
  const facts = [
    ...(waiting && !STARTING.includes(waiting) ? [waiting] : []),
    ...(exitCode ? [`exit status ${exitCode}`] : []),
    ...(restartCount > 0 ? [`restart count ${restartCount}`] : []),
  ];
  return facts.length > 0 ? `container ${name}: ${facts.join(', ')}` : undefined;
}

export function whyNotReady(pod: Pod): string {
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') return `it is not scheduled: ${scheduled.message ?? scheduled.reason}`;
  const statuses = containerStatuses(pod);
  const unready = statuses.find(({ ready }) => !ready);
  const { phase = 'Pending', reason } = statusOf(pod);
  return (
    statuses.map(containerFailureOf).find(Boolean) ??
    reason ??
    (unready ? `container ${unready.name} is not ready` : phase)
  );
}
