// What a restart plans or has done. `-o json` prints a `RestartReport` as it is, so its fields are public.
import type { StepResult } from '../engine/report.ts';
import type { Identity, Unread } from '../scan/report.ts';

export type SkipReason =
  | 'unsure'
  | 'tenant-change'
  | 'unknown-namespace'
  | 'bare-pod'
  | 'job'
  | 'other-controller'
  | 'denied'
  | 'failing-step'
  | 'missing-account'
  | 'missing-configmap'
  | 'missing-secret'
  | 'quota'
  | 'dry-run'
  | 'in-rollout'
  | 'unhealthy'
  | 'single-replica'
  | 'budget'
  | 'node';

/** Why pods are passed over. */
export interface Skip {
  readonly reason: SkipReason;
  readonly message: string;
}

export type Method = 'eviction' | 'rollout';

/** A workload's outdated pods. It has one more entry for each reason for which some of them are passed over. */
export interface WorkloadResult extends Identity {
  /** `pending` is planned and not finished; `postponed` is past `--max`. */
  outcome: 'pending' | 'postponed' | 'restarted' | 'passed-over' | 'failed';
  method: Method | null;
  readonly pods: readonly string[];
  /** Those of `pods` whose replacement was current and stayed ready. */
  readonly replaced: string[];
  readonly steps: readonly StepResult[];
  reason: SkipReason | null;
  message: string | null;
}

/** Why no further pod is touched. */
export interface Stop {
  readonly workload: Identity | null;
  readonly message: string;
  readonly time: string;
  /** Whether `--state` keeps it for later runs. */
  readonly held: boolean;
}

export interface RestartReport {
  readonly applied: boolean;
  readonly workloads: readonly WorkloadResult[];
  readonly stopped: Stop | null;
  readonly interrupted: boolean;
  readonly unread: readonly Unread[];
  readonly notes: readonly string[];
}

/** What is passed over does not count, or a cluster with one Job would fail every scheduled run. */
export function isComplete({ applied, workloads, stopped, interrupted, unread }: RestartReport): boolean {
  if (stopped || interrupted || unread.length > 0) return false;
  return workloads.every(({ outcome }) => (applied ? outcome !== 'failed' : outcome === 'passed-over'));
}

export function identityOf({ namespace, kind, name }: Identity): Identity {
  return { namespace, kind, name };
}
