// Running pods that are not as the config would make them, gathered by owner.
import type { Config } from '../engine/config.ts';
import type { StepResult } from '../engine/report.ts';
import { controllerOf, keyOfWorkload } from '../kube/controllers.ts';
import { workloadOf } from '../kube/kinds.ts';
import type { Pod } from '../kube/objects.ts';
import { isReady } from '../kube/pod.ts';
import type { Owner, Owners } from './owners.ts';
import { remedyFor, type AffectedPod } from './remedies.ts';
import { byIdentity, type Identity, type Missed } from './report.ts';
import { budgetsCovering, type Surroundings } from './surroundings.ts';

interface OwnerDrift extends Identity {
  readonly owner: Owner | undefined;
  readonly pods: AffectedPod[];
  readonly steps: Map<string, StepResult>;
  readonly failing: Set<string>;
}

export class Drifts {
  private readonly byOwner = new Map<string, OwnerDrift>();

  constructor(
    private readonly config: Config,
    private readonly owners: Owners,
    private readonly budgets: Surroundings['budgets'],
  ) {}

  private affected(pod: Pod, isDenied: boolean): AffectedPod {
    const controller = controllerOf(pod);
    return {
      name: pod.metadata?.name ?? '',
      isReady: isReady(pod),
      budgets: budgetsCovering(pod, this.budgets),
      renewedBy: controller && workloadOf(controller, this.config.workloads.kinds)?.renewedBy,
      isSuccessorDenied: isDenied || this.owners.deniesSuccessor(pod),
    };
  }

  /**
   * @param steps those that find fault with the pod, if any
   * @param isDenied for a pod whose owner has no template to judge
   * @param failing the steps whose work a new pod would lack
   */
  add(pod: Pod, steps: readonly StepResult[], isDenied: boolean, failing: readonly string[] = []): void {
    if (steps.length === 0) return;
    const owner = this.owners.of(pod);
    const { namespace = '', name: podName = '' } = pod.metadata ?? {};
    const { type = 'Pod', kind = 'Pod', name = podName } = owner ?? {};
    const key = keyOfWorkload(namespace, type, name);
    const drift: OwnerDrift = this.byOwner.get(key) ?? {
      namespace,
      kind,
      name,
      owner,
      pods: [],
      steps: new Map(),
      failing: new Set(),
    };
    this.byOwner.set(key, drift);
    drift.pods.push(this.affected(pod, isDenied));
    for (const name of failing) drift.failing.add(name);
    for (const step of steps) if (drift.steps.get(step.name)?.outcome !== 'denied') drift.steps.set(step.name, step);
  }

  /** @param kubectl the start of a command for this cluster */
  report(kubectl: string): Missed[] {
    const order = this.config.steps.map(({ name }) => name);
    const guardsEvictions = this.config.steps.some(({ targets }) =>
      targets.some((at) => at.subresource === 'eviction'),
    );
    const entries = [...this.byOwner.values()].map(({ owner, pods, steps, failing, ...identity }): Missed => {
      // Steps that are gone come last.
      const inOrder = [...new Set([...order, ...steps.keys()])].flatMap((name) => steps.get(name) ?? []);
      const denied = owner?.seen ? !!owner.denied : pods.some((pod) => pod.isSuccessorDenied);
      const remedy = remedyFor({ ...identity, owner, pods, denied, failing: [...failing], kubectl, guardsEvictions });
      return { ...identity, pods: pods.map(({ name }) => name), steps: inOrder, ...remedy };
    });
    return entries.sort(byIdentity);
  }
}
