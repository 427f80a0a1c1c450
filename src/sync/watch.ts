// `patchbay sync --watch`: a controller that keeps the config's `objects` as they should be. Every watch but that of the
// namespaces is for one name, which is all that its account may read.
import type { Logger } from 'pino';
import type { Counter } from 'prom-client';
import type { ApiClient } from '../cluster/client.ts';
import { Informer } from '../cluster/informer.ts';
import type { Controller, Reconciled } from '../cluster/manager.ts';
import { backoffMs } from '../cluster/retry.ts';
import { idOf, WorkQueue, type ObjectKey } from '../cluster/work-queue.ts';
import { targetKeyOf } from '../config/wanted-objects.ts';
import type { SyncedObject } from '../engine/config.ts';
import { withoutKey } from '../kube/json.ts';
import type { LabelSelector } from '../kube/label-selector.ts';
import type { KubeObject, Namespace } from '../kube/objects.ts';
import { messageOf } from '../kube/text.ts';
import { compareText } from '../scan/report.ts';
import { loggable } from '../telemetry/log.ts';
import type { MetricsRegistry } from '../telemetry/registry.ts';
import { storedObjectOf, type StoredObject, type SyncTarget } from './content.ts';
import { enforces, enforcingSelector, REGISTRATIONS } from './install.ts';
import { ObjectSync, syncTargetsOf, type SyncOutcome } from './objects.ts';
import type { SyncRunSettings } from './once.ts';
import type { SyncChange } from './report.ts';
import { collectionPath, PARALLEL_WRITES, Writer } from './writer.ts';

const RETRY_MS = { first: 500, longest: 60_000 };
/** An object that needs more writes than this in a row has another controller, and waits longer for each further one. */
const FREE_WRITES = 5;
/** Two writes are in a row unless this much time lies between them. */
const ROW_MS = 2 * RETRY_MS.longest;

/** Pods are not watched, so an object that they keep from being pruned is looked at again after these waits. */
const IN_USE_RETRY_MS = { first: 1000, longest: 600_000 };

const STATES = ['current', 'pending', 'leftover', 'conflict', 'failed'] as const;
type ObjectState = (typeof STATES)[number];

const STATE_OF: Record<SyncChange['result'], ObjectState> = {
  done: 'current',
  planned: 'pending',
  skipped: 'leftover',
  conflict: 'conflict',
  failed: 'failed',
};

/** A watch that may be refused, or be of a kind that the cluster lacks. */
class OptionalWatch<T extends KubeObject> {
  readonly informer: Informer<T>;
  error: Error | undefined;

  /** @param onChange gets nothing if any object may have changed */
  constructor(
    client: ApiClient,
    settings: { path: string; name?: string; transform?: (object: KubeObject) => T },
    log: Logger,
    onChange: (object?: KubeObject) => void,
  ) {
    const onUnavailable = (error: unknown): void => {
      if (messageOf(error) === this.error?.message) return;
      this.error = error as Error;
      log.warn({ reason: messageOf(error) }, `cannot watch ${settings.path}; still trying`);
      onChange();
    };
    this.informer = new Informer(client, { ...settings, onUnavailable }, log);
    this.informer.subscribe((object) => {
      this.error = undefined;
      onChange(object);
    });
  }

  get hasAnswered(): boolean {
    return this.informer.synced || !!this.error;
  }
}

/** What is remembered of one object in one namespace. */
interface Progress {
  state?: ObjectState;
  reason?: string;
  /** Failures and writes in a row. */
  attempts: number;
  attemptedAt: number;
  notBefore: number;
  /** How often in a row a pod has kept it from being pruned. */
  timesInUse: number;
}

/** One object that the entries make, in all namespaces. */
interface Tracked {
  readonly target: SyncTarget;
  readonly stored: OptionalWatch<StoredObject>;
  readonly sources: ReadonlyMap<SyncedObject, OptionalWatch<KubeObject>>;
  /** By namespace. */
  readonly progress: Map<string, Progress>;
}

/** What a changed source or namespace asks for is no repetition. */
function endBackoff(progress: Progress | undefined): void {
  if (progress) progress.attempts = progress.notBefore = 0;
}

export class SyncController implements Controller {
  readonly task = 'sync the objects';
  readonly queue = new WorkQueue();
  readonly watches: Informer<KubeObject>[];
  private readonly namespaces: OptionalWatch<KubeObject>;
  private readonly registration: OptionalWatch<KubeObject>;
  /** The last that the registration had. Deleting that in an emergency opts no namespace in or out. */
  private selector: LabelSelector | undefined;
  /** By `targetKeyOf`, which is the `name` of the queue's keys. */
  private readonly targets = new Map<string, Tracked>();
  private readonly objects: ObjectSync;
  private readonly running = new Map<string, Promise<void>>();
  private readonly writes: Counter;

  constructor(
    private readonly client: ApiClient,
    private readonly entries: readonly SyncedObject[],
    private readonly settings: SyncRunSettings,
    private readonly log: Logger,
    metrics: MetricsRegistry,
  ) {
    const { name, namespace, steps } = settings;
    const transform = (object: KubeObject): KubeObject => ({
      ...object,
      metadata: withoutKey(object.metadata ?? {}, 'managedFields'),
    });
    this.namespaces = new OptionalWatch(
      client,
      { path: '/api/v1/namespaces', name: namespace, transform },
      log,
      (object) => {
        const changed = object?.metadata?.name;
        for (const { progress } of this.targets.values()) endBackoff(progress.get(changed ?? ''));
        this.enqueue(this.targets.keys(), changed);
      },
    );
    const path = collectionPath({ apiResource: REGISTRATIONS, apiVersion: 'admissionregistration.k8s.io/v1' });
    this.registration = new OptionalWatch(client, { path, name }, log, () => {
      this.selector = enforcingSelector(this.registration.informer.get(name)) ?? this.selector;
      this.enqueue(this.targets.keys());
    });
    for (const target of syncTargetsOf(entries.filter((entry) => steps?.includes(entry.name) ?? true)))
      this.targets.set(targetKeyOf(target), this.track(target));
    const ofTargets = [...this.targets.values()].flatMap(({ stored, sources }) => [stored, ...sources.values()]);
    this.watches = [this.namespaces, this.registration, ...ofTargets].map(({ informer }) => informer);

    const sourceOf = (entry: SyncedObject): KubeObject | undefined | Error => {
      const watch = this.targets.get(targetKeyOf(entry.target))?.sources.get(entry);
      return watch?.error ?? watch?.informer.get(`${entry.source?.namespace}/${entry.source?.name}`);
    };
    this.objects = new ObjectSync(client, new Writer(client, settings.rate), entries, sourceOf, settings);
    this.writes = metrics.counter('patchbay_sync_writes_total', 'Objects that sync has written.', {
      action: ['create', 'update', 'replace', 'delete'],
    });
    metrics.collected(
      'gauge',
      'patchbay_sync_objects',
      'Namespaces, by the state of an object in them.',
      ['object', 'state'],
      () => this.countStates(),
    );
    metrics.gauge('patchbay_sync_cache_age_seconds', 'Time since the API server last confirmed the oldest watch.', () =>
      Math.max(...this.watches.map((informer) => informer.ageSeconds())),
    );
  }

  private track(target: SyncTarget): Tracked {
    const { client, log, settings } = this;
    const [key, progress] = [targetKeyOf(target), new Map<string, Progress>()];
    const transform = (object: KubeObject): StoredObject => storedObjectOf(object, target, settings.name);
    const path = collectionPath(target, settings.namespace);
    const stored = new OptionalWatch(client, { path, name: target.name, transform }, log, (object) =>
      this.enqueue([key], object?.metadata?.namespace),
    );
    const onSourceChange = (): void => {
      progress.forEach(endBackoff);
      this.enqueue([key]);
    };
    const sources = new Map<SyncedObject, OptionalWatch<KubeObject>>();
    for (const entry of this.entries) {
      if (!entry.source || targetKeyOf(entry.target) !== key) continue;
      const { namespace, name } = entry.source;
      sources.set(
        entry,
        new OptionalWatch(client, { path: collectionPath(target, namespace), name }, log, onSourceChange),
      );
    }
    return { target, stored, sources, progress };
  }

  /** The watches of one object hold up only that object. */
  notReadyReason(): string | undefined {
    const isReady = this.namespaces.informer.synced && this.registration.hasAnswered;
    return isReady ? undefined : 'waiting for the API server';
  }

  /** Starts the work, and returns once there is room for more. */
  async reconcile(key: ObjectKey): Promise<Reconciled> {
    const { stored, sources } = this.targets.get(key.name)!;
    // The watch that answers last adds the key again.
    if (this.notReadyReason() || ![stored, ...sources.values()].every(({ hasAnswered }) => hasAnswered)) return {};
    const id = idOf(key);
    if (this.running.has(id)) return { requeueAfterMs: RETRY_MS.first / 5 };
    this.running.set(
      id,
      this.sync(key).finally(() => this.running.delete(id)),
    );
    if (this.running.size >= PARALLEL_WRITES) await Promise.race(this.running.values());
    return {};
  }

  /** Resolves when no object is half replaced. Stop the controller first. */
  async finish(): Promise<void> {
    await Promise.all(this.running.values());
  }

  /** A change in one namespace does not wait for a backlog of all. */
  private enqueue(targets: Iterable<string>, namespace?: string): void {
    if (namespace !== undefined) {
      for (const name of targets) this.queue.add({ namespace, name });
      return;
    }
    // The newest come first: after a restart, they are the ones whose pods wait.
    const createdAt = ({ metadata }: KubeObject): string => String(metadata?.creationTimestamp);
    const existing = [...this.namespaces.informer.values()]
      .sort((a, b) => compareText(createdAt(b), createdAt(a)))
      .map(({ metadata }) => metadata?.name ?? '');
    for (const name of targets) {
      const known = this.targets.get(name)?.progress.keys() ?? [];
      this.queue.addBacklog([...existing, ...known].map((namespace) => ({ namespace, name })));
    }
  }

  private async sync(key: ObjectKey): Promise<void> {
    const { target, stored, progress: byNamespace } = this.targets.get(key.name)!;
    const namespace = this.namespaces.informer.get(key.namespace) as Namespace | undefined;
    if (!namespace) {
      byNamespace.delete(key.namespace);
      return this.queue.delete(key);
    }
    const progress = byNamespace.get(key.namespace) ?? { attempts: 0, attemptedAt: 0, notBefore: 0, timesInUse: 0 };
    byNamespace.set(key.namespace, progress);
    const waitMs = progress.notBefore - performance.now();
    if (waitMs > 0) return this.queue.addAfter(key, waitMs);

    const place = { namespace, target, enforces: enforces(this.selector, namespace) };
    const outcome = await this.objects.reconcile(place, stored.informer.get(`${key.namespace}/${target.name}`));
    this.record(outcome, progress);
    progress.timesInUse = progress.state === 'leftover' && this.settings.prune ? progress.timesInUse + 1 : 0;
    // A refusal may end without any event, and so does an exception.
    const ends = this.entries.flatMap(({ except }) => except.map(({ until }) => Number(until) - Date.now()));
    const dueMs = Math.min(
      ...ends.filter((ms) => ms > 0),
      progress.state === 'failed' ? backoffMs(progress.attempts - 1, RETRY_MS) : Infinity,
      progress.timesInUse > 0 ? backoffMs(progress.timesInUse - 1, IN_USE_RETRY_MS) : Infinity,
    );
    if (dueMs < Infinity) this.queue.addAfter(key, dueMs);
  }

  private record(outcome: SyncOutcome, progress: Progress): void {
    if (typeof outcome !== 'object') {
      [progress.state, progress.reason] = [outcome, undefined];
      return;
    }
    const { result, reason, namespace, kind, name, entry, action } = outcome;
    if (result === 'done' || result === 'failed') {
      const now = performance.now();
      progress.attempts = now - progress.attemptedAt > ROW_MS ? 1 : progress.attempts + 1;
      progress.attemptedAt = now;
      if (progress.attempts > FREE_WRITES)
        progress.notBefore = now + backoffMs(progress.attempts - FREE_WRITES, RETRY_MS);
    }
    if (result === 'done') this.writes.inc({ action });
    const state = result === 'done' && action === 'delete' ? undefined : STATE_OF[result];
    if (result === 'done' || state !== progress.state || reason !== progress.reason) {
      const level = state === 'failed' || state === 'conflict' ? 'warn' : 'info';
      this.log[level]({ namespace, kind, name, entry, action, result, reason: loggable(reason) }, 'sync');
    }
    [progress.state, progress.reason] = [state, reason];
  }

  private *countStates(): Generator<[Record<string, string>, number]> {
    for (const [object, { progress }] of this.targets) {
      const states = [...progress.values()].map(({ state }) => state);
      for (const state of STATES) yield [{ object, state }, states.filter((one) => one === state).length];
    }
  }
}
