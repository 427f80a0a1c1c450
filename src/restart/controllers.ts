// The controllers that are known to replace an evicted pod, and whether one of them can spare a pod now.
import { controllerOf } from '../kube/controllers.ts';
import { valueAt } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { conditionOf, type KubeObject } from '../kube/objects.ts';
import type { Skip } from './report.ts';

export const CONTROLLER_KINDS = [
  'Deployment',
  'ReplicaSet',
  'ReplicationController',
  'StatefulSet',
  'DaemonSet',
] as const;

interface ControllerReference {
  readonly kind: (typeof CONTROLLER_KINDS)[number];
  readonly name: string;
  readonly uid: string;
  /** How many pods it wants. */
  readonly desired: number;
}

export interface PodController extends ControllerReference {
  readonly resourceVersion: string;
  /** The UID of what has a ReplicaSet for each of its revisions, such as a Deployment or an Argo Rollout. */
  readonly parent: string | undefined;
  readonly hasPods: boolean;
  readonly obstacle: Skip | undefined;
  /** All of its pods have also been ready for its `minReadySeconds`. */
  readonly isAvailable: boolean;
  /** Since when the API server has refused its new pods. */
  readonly failingSince: number | undefined;
}

export function collectionPathOf(kind: ControllerReference['kind'], namespace: string): string {
  const root = kind === 'ReplicationController' ? '/api/v1' : '/apis/apps/v1';
  return `${root}/namespaces/${encodeURIComponent(namespace)}/${kind.toLowerCase()}s`;
}

export function controllerPath({ kind, name }: ControllerReference, namespace: string): string {
  return `${collectionPathOf(kind, namespace)}/${encodeURIComponent(name)}`;
}

function countsOf(workload: KubeObject): Record<'desired' | 'running' | 'updated' | 'ready' | 'available', number> {
  const status = (field: string): number => Number(valueAt(workload, ['status', field]) ?? 0);
  if (workload.kind === 'DaemonSet') {
    return {
      desired: status('desiredNumberScheduled'),
      running: status('currentNumberScheduled'),
      updated: status('updatedNumberScheduled'),
      ready: status('numberReady'),
      available: status('numberAvailable'),
    };
  }
  const revision = (field: string): unknown => valueAt(workload, ['status', field]);
  // A StatefulSet counts a terminating pod among its replicas, and not among the updated ones.
  const hasRevisions = workload.kind === 'Deployment' || revision('currentRevision') !== revision('updateRevision');
  return {
    desired: Number(valueAt(workload, ['spec', 'replicas']) ?? 0),
    running: status('replicas'),
    updated: status(hasRevisions ? 'updatedReplicas' : 'replicas'),
    ready: status('readyReplicas'),
    available: status('availableReplicas'),
  };
}

function inRollout(message: string): Skip {
  return { reason: 'in-rollout', message };
}

function obstacleOf(workload: KubeObject): Skip | undefined {
  const { desired, running, updated, ready } = countsOf(workload);
  if (workload.metadata?.deletionTimestamp) return inRollout('it is being deleted');
  if (valueAt(workload, ['status', 'observedGeneration']) !== workload.metadata?.generation)
    return inRollout('its controller has not seen its last change');
  if (updated < running) {
    const waits = valueAt(workload, ['spec', 'updateStrategy', 'type']) === 'OnDelete';
    const detail = waits ? 'an eviction would also roll out its new template' : 'it is in a rollout';
    return inRollout(`${detail}: ${updated} of ${running} pods are updated`);
  }
  if (ready >= desired) return undefined;
  return { reason: 'unhealthy', message: `it is unhealthy: ${ready} of ${desired} pods are ready` };
}

/** Undefined for another kind, which may not replace a pod that it loses. */
export function podControllerOf(workload: KubeObject): PodController | undefined {
  const type = groupKindOf(workload);
  const kind = CONTROLLER_KINDS.find((one) => type === (one === 'ReplicationController' ? one : `${one}.apps`));
  if (!kind) return undefined;
  const { name = '', uid, resourceVersion } = workload.metadata ?? {};
  const { desired, running, available } = countsOf(workload);
  const isRevision = kind === 'ReplicaSet' || kind === 'ReplicationController';
  return {
    kind,
    name,
    uid: String(uid),
    desired,
    resourceVersion: String(resourceVersion),
    parent: isRevision ? controllerOf(workload)?.uid : undefined,
    hasPods: desired + running > 0,
    obstacle: obstacleOf(workload),
    isAvailable: available >= desired,
    failingSince: Date.parse(conditionOf(workload, 'ReplicaFailure')?.lastTransitionTime ?? '') || undefined,
  };
}

export class Controllers {
  private readonly byUid = new Map<string | undefined, PodController>();
  /** The revisions that have pods, by their parent. */
  private readonly revisions = new Map<string | undefined, Set<string>>();

  add(workload: KubeObject): void {
    const controller = podControllerOf(workload);
    if (!controller) return;
    const { uid, parent, hasPods } = controller;
    this.byUid.set(uid, controller);
    if (parent && hasPods) this.revisions.set(parent, (this.revisions.get(parent) ?? new Set<string>()).add(uid));
  }

  of(pod: KubeObject): PodController | undefined {
    return this.byUid.get(controllerOf(pod)?.uid);
  }

  deploymentOf({ parent }: PodController): PodController | undefined {
    const found = this.byUid.get(parent);
    return found?.kind === 'Deployment' ? found : undefined;
  }

  /** Whether what owns it has pods of another revision too. That is all that is known of a custom kind's rollout. */
  hasOtherRevision({ parent }: PodController): boolean {
    return (this.revisions.get(parent)?.size ?? 0) > 1;
  }

  obstacleOf(controller: PodController): Skip | undefined {
    if (this.hasOtherRevision(controller)) return inRollout('it is in a rollout: several revisions have pods');
    return this.deploymentOf(controller)?.obstacle ?? controller.obstacle;
  }
}
