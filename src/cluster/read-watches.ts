// A watch for each of the active configs' `reads`, and for `serviceAccount`. A watch is always a little behind, so this
// also decides when its copy will do, and when the API server is asked.
import type { Logger } from 'pino';
import { watchedReadsOf } from '../config/reads.ts';
import type { Config } from '../engine/config.ts';
import type { ConfigRead, ListRead, MaybePromise, ObjectRead } from '../engine/reader.ts';
import type { KubeObject } from '../kube/objects.ts';
import { hasStatus, type ApiClient } from './client.ts';
import type { ServedResource } from './discovery.ts';
import { Informer, STALE_AFTER_SECONDS } from './informer.ts';
import { awaitUntil, type LiveReads, type Requester } from './live-reads.ts';
import type { Controller, Manager, Reconciled } from './manager.ts';
import { READ_CACHE_LIMITS, ReadStore } from './read-store.ts';
import { apiPathOf, servedVersionOf, type Cache, type CachedResource } from './reader.ts';

const UPDATE_EVERY_MS = 250;
/** Between retries while a right or a CRD is missing, which `config-checks.ts` logs. Requests ask the API server. */
const RETRY_MS = 5000;
/** A cache's age: until it is checked against the API server, and until a failed check fails the read. */
const AGE_SECONDS = { trusted: STALE_AFTER_SECONDS, usable: 600 };
/** How long a request waits for an answer, when there is a copy to go on with. */
const WAIT_MS = 1000;
/** A longer list, such as that of the Nodes, is not fetched again for each request. */
const MAX_CHECKED_LIST_BYTES = 2 ** 20;

interface ReadWatchSettings {
  readonly client: ApiClient;
  readonly live: LiveReads;
  readonly manager: Manager;
  readonly cache: Cache;
  readonly activeConfigs: () => readonly Config[];
  readonly log: Logger;
}

class ReadWatch implements Controller, CachedResource {
  readonly task: string;
  readonly watches: readonly [Informer<KubeObject>];
  /** The API server no longer serves the resource in this version. */
  isGone = false;
  /** The store that answers, and the newest, which is another while the objects are being listed. */
  private store: ReadStore | undefined;
  private newest: ReadStore | undefined;

  /** @param bytesOfAll what the stores of all watches take */
  constructor(read: ConfigRead, served: ServedResource, bytesOfAll: () => number, { client, log }: ReadWatchSettings) {
    const { apiResource, namespace, name, labelSelector } = read;
    this.task = `watch ${apiResource}`;
    let hasWarned = false;
    const onFull = (): void => {
      if (!hasWarned) log.warn({ apiResource }, 'the cache of reads is full; requests fetch what does not fit');
      hasWarned = true;
    };
    const storeSettings = {
      type: { apiVersion: served.groupVersion, kind: served.kind },
      isShared: read.scope === 'request',
      room: () => READ_CACHE_LIMITS.bytes - (bytesOfAll() - this.bytes),
      onFull,
    };
    const settings = {
      path: apiPathOf({ apiResource, version: servedVersionOf(served), namespace })!,
      name,
      labelSelector,
      newStore: () => (this.newest = new ReadStore(storeSettings)),
      onUnavailable: (error: unknown) => void (this.isGone ||= hasStatus(error, 404)),
      longestRetryMs: RETRY_MS,
    };
    this.watches = [new Informer(client, settings, log)];
    this.watches[0].subscribe(() => (this.store = this.newest));
  }

  get bytes(): number {
    return Math.max(this.store?.bytes ?? 0, this.newest?.bytes ?? 0);
  }

  get(
    { namespace, name }: ObjectRead,
    requester: Requester,
    ask: () => MaybePromise<KubeObject | undefined>,
  ): MaybePromise<KubeObject | undefined> {
    return this.answer(this.store?.get(namespace ? `${namespace}/${name}` : name), requester, ask);
  }

  list(
    { namespace }: ListRead,
    requester: Requester,
    ask: () => MaybePromise<readonly KubeObject[]>,
  ): MaybePromise<readonly KubeObject[]> {
    const kept = this.store?.list(namespace);
    return this.answer(kept?.objects, requester, ask, kept && kept.parsedBytes > MAX_CHECKED_LIST_BYTES);
  }

  /**
   * What the copy lacks is asked for. So is what it has, unless the request is for a controller's pod: that controller has
   * itself waited for a watch, while any other client may have written the object with its previous call.
   */
  private answer<T>(
    kept: T | undefined,
    { isPodController, deadline }: Requester,
    ask: () => MaybePromise<T>,
    isLarge = false,
  ): MaybePromise<T> {
    const age = this.watches[0].ageSeconds();
    if (kept === undefined || age > AGE_SECONDS.usable) return ask();
    if ((isPodController === true || isLarge) && age <= AGE_SECONDS.trusted) return kept;
    return awaitUntil(Math.min(deadline, performance.now() + WAIT_MS), Promise.resolve(ask())).catch(() => kept);
  }
}

export class ReadWatches implements Controller {
  readonly task = "watch the config's reads";
  readonly watches = [];
  private readonly running = new Map<string, ReadWatch>();
  /** When each read that has no watch may next be looked up, by `performance.now()`. */
  private readonly retryAt = new Map<string, number>();
  private readonly readsOfConfigs = new WeakMap<Config, readonly ConfigRead[]>();

  constructor(private readonly settings: ReadWatchSettings) {}

  async reconcile(): Promise<Reconciled> {
    const { manager, cache } = this.settings;
    const wanted = this.wantedReads();
    for (const [key, watch] of this.running) {
      if (wanted.has(key) && !watch.isGone) continue;
      manager.stop(watch);
      this.running.delete(key);
      cache.delete(key);
    }
    for (const [key, at] of this.retryAt) if (at <= performance.now()) this.retryAt.delete(key);
    const idle = [...wanted.values()].filter(({ key }) => !this.running.has(key) && !this.retryAt.has(key));
    await Promise.all(idle.map((read) => this.start(read)));
    return { requeueAfterMs: UPDATE_EVERY_MS };
  }

  private wantedReads(): Map<string, ConfigRead> {
    const reads = this.settings.activeConfigs().flatMap((config) => {
      if (!this.readsOfConfigs.has(config)) this.readsOfConfigs.set(config, watchedReadsOf(config));
      return this.readsOfConfigs.get(config) ?? [];
    });
    return new Map(reads.map((read) => [read.key, read]));
  }

  private async start(read: ConfigRead): Promise<void> {
    const { client, live, manager, cache } = this.settings;
    const served = await live.servedFor(read).catch(() => undefined);
    this.retryAt.set(read.key, performance.now() + RETRY_MS);
    if (!served || client.isClosed) return;
    const bytesOfAll = (): number => [...this.running.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    const watch = new ReadWatch(read, served, bytesOfAll, this.settings);
    this.running.set(read.key, watch);
    cache.set(read.key, watch);
    manager.start(watch);
  }
}
