// What a route's handler gets and returns. Its work runs in fair turns, on a budget, with the reads that it needs.
import type { Logger } from 'pino';
import type { OtherConfigs } from '../cluster/rollout.ts';
import { Budgets, LIGHT_WORK, WORK_LIMIT } from '../engine/budgets.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import type { Reader } from '../engine/reader.ts';
import { Snapshot } from '../engine/snapshot.ts';
import type { AdmissionRequest } from '../kube/admission.ts';
import type { KubeVersion } from '../kube/version.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import type { AdmissionResponse } from './response.ts';
import type { Ticket } from './ticket.ts';

export type Work<T> = (environment: Required<Environment>) => T;

interface Reply {
  readonly response: AdmissionResponse;
  /** Writes the log line and the metrics, once the response is on its way. */
  record(milliseconds: number): void;
}

export type Handler = (call: Call) => Promise<Reply>;

export interface HandlerContext {
  readonly path: string;
  readonly log: Logger;
  readonly metrics: Metrics;
}

/** What the replica has at the moment that a review has been read. */
export interface ReplicaState {
  readonly config: Config;
  readonly otherConfigs: OtherConfigs | undefined;
  readonly kubeVersion: KubeVersion;
  readonly reader: Reader;
}

export class Call {
  /** As it was when the review had been read, so that a reload never splits a request between two configs. */
  readonly config: Config;
  /** Undefined outside a rollout. */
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
    readonly traceId?: string,
  ) {
    this.config = config;
    this.otherConfigs = otherConfigs;
    this.kubeVersion = kubeVersion;
    this.cluster = new Snapshot(reader);
  }

  /**
   * Does synchronous work in the namespace's turn. Only the work itself shows that a small review is heavy, so it is first
   * tried on a small budget. Since it may be done more than once, it must have no effect.
   *
   * @param beforeHeavy is awaited before the work gets a whole budget
   */
  async compute<T>(work: Work<T>, beforeHeavy?: () => unknown): Promise<T> {
    const trial = this.isLarge ? undefined : await this.attempt(work, 'light');
    if (trial && !trial.budgets.isExhausted) return trial.result;
    await beforeHeavy?.();
    return (await this.attempt(work, 'heavy')).result;
  }

  /** For a handler that keeps the result of heavy work while it does more. Few may at a time. */
  holdHeavyResults(): Promise<void> | undefined {
    return this.ticket.holdHeavyResults();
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
