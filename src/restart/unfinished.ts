// Finds, from the pods alone, the replacements that an earlier run left without a good verdict. Passing their workloads
// over as unhealthy would cost one more pod in each run.
import { recordedNames } from '../engine/record.ts';
import type { StepResult } from '../engine/report.ts';
import { conditionOf, type Pod } from '../kube/objects.ts';
import { isReady } from '../kube/pod.ts';
import type { Identity } from '../scan/report.ts';
import type { PodController, Controllers } from './controllers.ts';
import { containerFailureOf, injectedStatuses, shortUidOf } from './pods.ts';
import type { Replacement } from './replacement.ts';
import { identityOf } from './report.ts';
import type { Session } from './session.ts';

/** More would only be a busy fleet's own new pods. */
const MAX_AWAITED = 10;

/** A current pod that has not been ready for the soak, or an evicted one that is still terminating. */
interface SuspectPod {
  readonly name: string;
  readonly node: string | undefined;
  readonly since: number;
  /** If a container that admission added is failing: the pod's workload, and the steps that changed the pod. */
  readonly failing?: { readonly workload: Identity; readonly steps: readonly string[] };
}

interface Replicas {
  /** The pods that are outdated, or have been ready for the soak. */
  readonly known: string[];
  /** A StatefulSet or DaemonSet has several in a rollout. */
  readonly revisions: Set<string | undefined>;
  hasUnreadyOutdated?: true;
  newest?: SuspectPod;
  evicted?: SuspectPod;
}

interface Outdated extends Identity {
  readonly steps: readonly StepResult[];
  readonly writers: readonly string[];
  readonly action?: { readonly controller: PodController };
}

export class UnfinishedReplacements {
  private readonly byController = new Map<PodController, Replicas>();
  /** The steps that have changed a current pod which is healthy. */
  private readonly proven = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly controllers: Controllers,
  ) {}

  private replicasOf(pod: Pod): Replicas | undefined {
    const controller = this.controllers.of(pod);
    if (!controller) return undefined;
    const replicas = this.byController.get(controller) ?? { known: [], revisions: new Set() };
    this.byController.set(controller, replicas);
    replicas.revisions.add(pod.metadata?.labels?.['controller-revision-hash']);
    return replicas;
  }

  add(pod: Pod, workload: Identity, isOutdated: boolean): void {
    const { client, soakMs } = this.session;
    const readyForMs = client.now() - Date.parse(conditionOf(pod, 'Ready')?.lastTransitionTime ?? '');
    const isSteady = isReady(pod) && !(readyForMs < soakMs);
    if (isSteady && !isOutdated) for (const name of recordedNames(pod)) this.proven.add(name);
    const replicas = this.replicasOf(pod);
    if (!replicas) return;
    if (isOutdated && !isReady(pod)) replicas.hasUnreadyOutdated = true;
    if (isOutdated || isSteady) return void replicas.known.push(shortUidOf(pod));
    const since = Date.parse(String(pod.metadata?.creationTimestamp));
    if (since < (replicas.newest?.since ?? 0)) return;
    const isFailing = injectedStatuses(pod).some((status) => status.restartCount > 0 || containerFailureOf(status));
    const failing = isFailing ? { workload, steps: recordedNames(pod) } : undefined;
    replicas.newest = { name: pod.metadata?.name ?? '', node: pod.spec.nodeName, since, failing };
  }

  addTerminating(pod: Pod): void {
    const { reason, lastTransitionTime = '' } = conditionOf(pod, 'DisruptionTarget') ?? {};
    const replicas = reason === 'EvictionByEvictionAPI' && this.replicasOf(pod);
    if (!replicas) return;
    const since = Date.parse(lastTransitionTime);
    replicas.evicted = { name: pod.metadata?.name ?? '', node: pod.spec.nodeName, since };
  }

  private replacementOf(
    workload: Identity,
    controller: PodController,
    replicas: Replicas,
    steps: string[],
  ): Replacement {
    const { kind, name, uid, desired, failingSince } = controller;
    const suspect = replicas.newest ?? replicas.evicted;
    return {
      workload: identityOf(workload),
      controller: { kind, name, uid, desired },
      place: suspect && { name: suspect.name, node: suspect.node },
      known: replicas.known,
      steps,
      since: suspect?.since ?? failingSince ?? this.session.client.now(),
    };
  }

  private unprovenIn({ writers }: Outdated): string[] {
    return writers.filter((name) => !this.proven.has(name));
  }

  /** Whether its outdated pods are all ready, and it lacks only a healthy new pod from the same template. */
  private lacksNewPod(target: Outdated, controller: PodController, replicas: Replicas): boolean {
    if (replicas.hasUnreadyOutdated || replicas.revisions.size > 1) return false;
    if (replicas.known.length >= controller.desired || this.controllers.hasOtherRevision(controller)) return false;
    const suspect = replicas.newest ?? replicas.evicted;
    const isRecent = !!suspect && this.session.client.now() - suspect.since < this.session.timeoutMs;
    // An old failure of the app, under steps that work elsewhere, is the workload's own.
    return isRecent || !!suspect?.failing || this.unprovenIn(target).length > 0;
  }

  /** The latest first. */
  among(targets: readonly Outdated[]): Replacement[] {
    const restartable = new Map(targets.flatMap((one) => (one.action ? [[one.action.controller, one] as const] : [])));
    const unproven = new Set([...restartable.values()].flatMap((target) => this.unprovenIn(target)));
    const found = [...this.byController].flatMap(([controller, replicas]) => {
      const target = restartable.get(controller);
      if (target && this.lacksNewPod(target, controller, replicas))
        return this.replacementOf(
          target,
          controller,
          replicas,
          target.steps.map(({ name }) => name),
        );
      // A single replica's rollout leaves no outdated pod beside the failing one.
      const { workload, steps = [] } = replicas.newest?.failing ?? {};
      return workload && steps.some((name) => unproven.has(name))
        ? this.replacementOf(workload, controller, replicas, [])
        : [];
    });
    return found.sort((a, b) => b.since - a.since).slice(0, MAX_AWAITED);
  }
}
