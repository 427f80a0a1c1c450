// Runs all that a replica does in the background: each controller's watches, and its reconciling.
import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import type { KubeObject } from '../kube/objects.ts';
import type { Informer } from './informer.ts';
import { backoffMs, pause, RetryLog } from './retry.ts';
import { idOf, WorkQueue, type ObjectKey } from './work-queue.ts';

const RETRY_MS = { first: 500, longest: 60_000 };
/** The one key of a controller that has no queue of its own. */
const EVERYTHING: ObjectKey = { namespace: '', name: '' };

export interface Reconciled {
  /** When to reconcile this key again, even without a change. */
  readonly requeueAfterMs?: number;
  /** How long the controller rests before its next key. */
  readonly pauseMs?: number;
}

export interface Controller {
  /** For the log: "cannot …; still trying". */
  readonly task: string;
  readonly watches: readonly Informer<KubeObject>[];
  /** For a controller of many objects, which it fills itself. Any other is reconciled at the start and on every change. */
  readonly queue?: WorkQueue;
  /** One call at a time. If it throws, the key is tried again after a backoff. */
  reconcile?(key: ObjectKey): Reconciled | Promise<Reconciled>;
  /** Why the replica should get no requests yet. */
  notReadyReason?(): string | undefined;
}

export class Manager {
  private readonly running = new Map<Controller, AbortController>();

  constructor(private readonly log: Logger) {}

  start(controller: Controller): void {
    const stopped = new AbortController();
    setMaxListeners(0, stopped.signal);
    this.running.set(controller, stopped);
    const queue = controller.queue ?? new WorkQueue();
    if (!controller.queue) {
      queue.add(EVERYTHING);
      for (const informer of controller.watches) informer.subscribe(() => queue.add(EVERYTHING));
    }
    for (const informer of controller.watches) void informer.run(stopped.signal);
    void this.reconcileAll(controller, queue, stopped.signal);
  }

  stop(controller: Controller): void {
    this.running.get(controller)?.abort();
    this.running.delete(controller);
  }

  stopAll(): void {
    for (const controller of this.running.keys()) this.stop(controller);
  }

  /** The reason of the first controller that is not ready. */
  notReadyReason(): string | undefined {
    for (const controller of this.running.keys()) {
      const reason = controller.notReadyReason?.();
      if (reason) return reason;
    }
    return undefined;
  }

  private async reconcileAll(controller: Controller, queue: WorkQueue, signal: AbortSignal): Promise<void> {
    const retries = new RetryLog(this.log, controller.task);
    const failures = new Map<string, number>();
    for await (const key of queue.keys(signal)) {
      const earlier = failures.get(idOf(key)) ?? 0;
      let result: Reconciled;
      try {
        result = (await controller.reconcile?.(key)) ?? {};
        if (failures.delete(idOf(key))) retries.succeeded();
      } catch (error) {
        if (signal.aborted) continue;
        retries.failed(error);
        failures.set(idOf(key), earlier + 1);
        result = { requeueAfterMs: backoffMs(earlier, RETRY_MS), pauseMs: RETRY_MS.first };
      }
      if (result.requeueAfterMs !== undefined) queue.addAfter(key, result.requeueAfterMs);
      if (result.pauseMs !== undefined) await pause(result.pauseMs, signal);
    }
  }
}
