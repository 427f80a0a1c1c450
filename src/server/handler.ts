// What a route's handler gets and returns. Limits, fairness and the response are the app's business.
import type { Logger } from 'pino';
import type { OtherConfigs } from '../cluster/rollout.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import type { AdmissionRequest } from '../kube/admission.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import type { AdmissionResponse } from './response.ts';

export type Work<T> = (environment: Required<Environment>) => T;

export interface Call {
  readonly request: AdmissionRequest;
  /** As it was when the review had been read, so that a reload never splits a request between two configs. */
  readonly config: Config;
  /** Undefined outside a rollout. */
  readonly otherConfigs: OtherConfigs | undefined;
  /**
   * Does synchronous work in the namespace's turn. The work may be done more than once, so it must have no effect.
   *
   * @param beforeHeavy is awaited before the work gets a whole budget
   */
  compute<T>(work: Work<T>, beforeHeavy?: () => unknown): Promise<T>;
  /** For a handler that keeps the result of heavy work while it does more. Few may at a time. */
  holdHeavyResults(): Promise<void> | undefined;
}

export interface Reply {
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
