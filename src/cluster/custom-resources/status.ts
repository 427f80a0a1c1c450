// Keeps the status of one kind's objects true. Replicas need no leader: a write names the resourceVersion that it saw, so
// of two at once one is dropped.
import type { Counter } from 'prom-client';
import type { Logger } from 'pino';
import { findingsOf, whyIdle } from '../../custom-resources/index.ts';
import { describeFindings, type CustomKind, type NotReady } from '../../custom-resources/kind.ts';
import type { Config } from '../../engine/config.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { printable } from '../../kube/text.ts';
import { hasStatus, type ApiClient } from '../client.ts';
import type { Controller, Reconciled } from '../manager.ts';
import { backoffMs, RetryLog } from '../retry.ts';
import { idOf, WorkQueue, type ObjectKey } from '../work-queue.ts';
import { Collection } from './collection.ts';
import type { ReadyCondition, StoredObject } from './store.ts';

/** These bound the rate of status writes, which docs/install.md states. */
const PAUSE_MS = { afterWrite: 50, ifForbidden: 4000 };
/** Working out a condition compiles the object, and gets a fifth of the time at most. */
const PAUSE_PER_WORK = 4;
const RETRY_MS = { first: 500, longest: 60_000 };
/** Writes of one condition. Whoever keeps overwriting it has another config, and would never give in either. */
const MAX_WRITES = 3;

interface WantedCondition {
  readonly ready: ReadyCondition;
  /** When it has to be worked out again, by `Date.now()`. */
  readonly validUntil?: number;
}

function notReady({ reason, message }: NotReady): WantedCondition {
  return { ready: { status: 'False', reason, message: printable(message) } };
}

export function wantedConditionOf(
  kind: CustomKind,
  object: KubeObject,
  config: Config,
  now = new Date(),
): WantedCondition {
  const findings = findingsOf(kind, object, config);
  if (findings.length > 0) return notReady({ reason: 'Invalid', message: describeFindings(findings) });
  const [idle, end] = [whyIdle(kind, object, config, now), kind.endOf?.(object)];
  const validUntil = end && end > now ? end.getTime() : undefined;
  if (idle) return { ...notReady(idle), validUntil };
  return { ready: { status: 'True', reason: 'InEffect', message: kind.describeEffect(object) }, validUntil };
}

interface Task extends WantedCondition {
  /** What it was worked out from: the spec, or the reason why that is not kept. */
  readonly basis: string;
  writes: number;
  failures: number;
  /** By `Date.now()`. */
  notBefore: number;
}

function hasCondition({ ready, generation }: StoredObject, { status, reason, message }: ReadyCondition): boolean {
  return (
    ready?.observedGeneration === generation &&
    ready.status === status &&
    ready.reason === reason &&
    ready.message === message
  );
}

export class StatusController implements Controller {
  readonly task: string;
  readonly watches: Controller['watches'];
  readonly queue: WorkQueue;
  private config: Config | undefined;
  private tasks = new WeakMap<StoredObject, Task>();
  private readonly retries: RetryLog;

  constructor(
    private readonly client: ApiClient,
    readonly collection: Collection,
    private readonly writes: Counter,
    private readonly log: Logger,
  ) {
    this.task = `work out the status of ${collection.kind.kind}s`;
    this.watches = [collection.informer];
    this.queue = collection.queue;
    this.retries = new RetryLog(log, `write the status of ${collection.kind.kind}s`);
  }

  /** @param config undefined while it is for other replicas to write */
  writeBy(config: Config | undefined): void {
    if (config === this.config) return;
    if (!config) this.log.info({ kind: this.collection.kind.kind }, 'leaving status to other replicas');
    this.config = config;
    this.tasks = new WeakMap();
    if (config) this.queue.addBacklog(this.collection.store.all());
  }

  async reconcile(key: ObjectKey): Promise<Reconciled> {
    const stored = this.collection.informer.get(idOf(key));
    if (!stored || !this.config) return {};
    const started = performance.now();
    const task = this.taskFor(stored, this.config);
    let pauseMs = (performance.now() - started) * PAUSE_PER_WORK;
    let wakeAt = task?.validUntil;
    if (task && !hasCondition(stored, task.ready) && task.writes <= MAX_WRITES) {
      if (Date.now() >= task.notBefore) pauseMs += await this.write(stored, task);
      // The watch reports a write that went through or came too late, but not one that failed.
      if (Date.now() < task.notBefore) wakeAt = task.notBefore;
    }
    // Uneven, or replicas that began together would keep writing the same object.
    return { pauseMs: pauseMs * (1 + Math.random() / 2), requeueAfterMs: wakeAt && wakeAt - Date.now() };
  }

  private taskFor(stored: StoredObject, config: Config): Task | undefined {
    const { collection } = this;
    const dropped = collection.whySpecIsDropped(stored);
    if (dropped?.reason === 'Loading') return undefined;
    const basis = dropped?.reason ?? 'spec';
    const known = this.tasks.get(stored);
    if (known?.basis === basis && Date.now() < (known.validUntil ?? Infinity)) return known;
    const wanted = dropped
      ? notReady(dropped)
      : wantedConditionOf(collection.kind, { ...collection.objectOf(stored) }, config);
    const task = { ...wanted, basis, writes: 0, failures: 0, notBefore: 0 };
    this.tasks.set(stored, task);
    return task;
  }

  /** Returns the time to pause afterwards. */
  private async write(stored: StoredObject, task: Task): Promise<number> {
    const { namespace, name, generation: observedGeneration, resourceVersion, ready: before } = stored;
    if (task.writes === MAX_WRITES) {
      task.writes++;
      const object = { kind: this.collection.kind.kind, namespace, name };
      this.log.warn(object, 'another writer keeps changing this status; leaving it');
      return 0;
    }
    const since = before?.status === task.ready.status ? before.lastTransitionTime : undefined;
    const lastTransitionTime = since ?? new Date(this.client.now()).toISOString().replace(/\.\d+/, '');
    const conditions = [{ type: 'Ready', ...task.ready, observedGeneration, lastTransitionTime }];
    try {
      const body = { metadata: { resourceVersion }, status: { observedGeneration, conditions } };
      await this.client.patch(`${this.collection.pathOf(stored)}/status`, 'merge-patch+json', body);
      task.notBefore = Date.now() + backoffMs(task.writes++, RETRY_MS);
      this.retries.succeeded();
      this.writes.inc({ result: 'written' });
    } catch (error) {
      if (hasStatus(error, 404, 409)) this.writes.inc({ result: 'outdated' });
      else if (!this.client.isClosed) {
        task.notBefore = Date.now() + backoffMs(task.failures++, RETRY_MS);
        // The API server's reason for a 403 names the object, and would differ for each.
        this.retries.failed(hasStatus(error, 403) ? 'it is forbidden; grant patch on the status subresource' : error);
        this.writes.inc({ result: 'failed' });
        if (hasStatus(error, 403)) return PAUSE_MS.ifForbidden;
      }
    }
    return PAUSE_MS.afterWrite;
  }
}
