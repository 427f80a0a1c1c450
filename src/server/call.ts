// Runs a handler's work in fair turns, on a budget, with the reads that it needs.
import type { OtherConfigs } from '../cluster/rollout.ts';
import { Budgets, LIGHT_WORK, WORK_LIMIT } from '../engine/budgets.ts';
import type { Config } from '../engine/config.ts';
import type { Reader } from '../engine/reader.ts';
import { Snapshot } from '../engine/snapshot.ts';
import type { AdmissionRequest } from '../kube/admission.ts';
import type { KubeVersion } from '../kube/version.ts';
import type { Call, Work } from './handler.ts';
import type { Ticket } from './ticket.ts';

/** What the replica has at the moment that a review has been read. */
export interface ReplicaState {
  readonly config: Config;
  readonly otherConfigs: OtherConfigs | undefined;
  readonly kubeVersion: KubeVersion;
  readonly reader: Reader;
}

export class ScheduledCall implements Call {
  readonly config: Config;
  readonly otherConfigs: OtherConfigs | undefined;
  private readonly kubeVersion: KubeVersion;
  private readonly cluster: Snapshot;
  private readonly now = new Date();

  /** @param isLarge whether the review's size alone shows that it is heavy */
  constructor(
    readonly request: AdmissionRequest,
    { config, otherConfigs, kubeVersion, reader }: ReplicaState,
    private readonly ticket: Ticket,
    private readonly isLarge: boolean,
  ) {
    this.config = config;
    this.otherConfigs = otherConfigs;
    this.kubeVersion = kubeVersion;
    this.cluster = new Snapshot(reader);
  }

  /** Only the work itself shows that a small review is heavy, so it is first tried on a small budget. */
  async compute<T>(work: Work<T>, beforeHeavy?: () => unknown): Promise<T> {
    const trial = this.isLarge ? undefined : await this.attempt(work, 'light');
    if (trial && !trial.budgets.isExhausted) return trial.result;
    await beforeHeavy?.();
    return (await this.attempt(work, 'heavy')).result;
  }

  holdHeavyResults(): Promise<void> | undefined {
    return this.ticket.holdRolloutPlace();
  }

  private attempt<T>(work: Work<T>, weight: 'light' | 'heavy'): Promise<{ result: T; budgets: Budgets }> {
    const { ticket, cluster, now, kubeVersion } = this;
    return cluster.resolve(
      async () => {
        await ticket.takeTurn(weight);
        const budgets = new Budgets(weight === 'light' ? LIGHT_WORK : WORK_LIMIT);
        return { result: work({ cluster, budgets, now, kubeVersion }), budgets };
      },
      (reads) => ticket.waitFor(reads),
    );
  }
}
