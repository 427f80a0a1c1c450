// A live copy of a collection: list, then watch. The library's informer stops at the first failure, and never notices
// a watch that has gone silent.
import { createInterface } from 'node:readline';
import type { Logger } from 'pino';
import { valueAt } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { ApiError, hasStatus, retryAfterMs, type ApiCall, type ApiClient } from './client.ts';
import { listPages, namespacedNameOf, readItems } from './list.ts';
import { backoffMs, pause, RetryLog } from './retry.ts';

/** The API server ends each watch after this long, so one that lasts a quarter longer has gone silent. */
const WATCH_SECONDS = 20;
/** A cache is stale after three watches' time. Even where nothing changes, each watch that ends as agreed confirms it. */
export const STALE_AFTER_SECONDS = 3 * WATCH_SECONDS;
const RETRY_MS = { first: 250, longest: 4000 };

/** What an informer keeps its objects in, by `NAMESPACE/NAME`. */
export interface Store<T> {
  get(key: string): T | undefined;
  set(key: string, object: T): unknown;
  delete(key: string): unknown;
  values(): Iterable<T>;
}

interface InformerSettings<T> {
  /** The collection's path. */
  readonly path: string;
  /** Only the object of this name, which is all that RBAC by `resourceNames` allows. */
  readonly name?: string;
  readonly labelSelector?: string;
  /** Makes an empty store for each list; by default a Map. */
  readonly newStore?: () => Store<T>;
  /** What to cache of an object. */
  readonly transform?: (object: KubeObject) => T;
  /**
   * For a right that an install may go without, or a custom resource whose definition may come at any moment. A 403 or
   * a 404 is then passed to this function and not logged, and a 404 empties the cache.
   */
  readonly onUnavailable?: (error: unknown) => void;
  /** How long it may take to notice that the collection has become available. */
  readonly longestRetryMs?: number;
  readonly watchSeconds?: number;
  readonly pageTimeoutMs?: number;
}

/** The Status in an ERROR event. It has no headers, so what would be `Retry-After` is among its details. */
function errorOf(status: KubeObject | undefined): ApiError {
  const seconds = valueAt(status, ['details', 'retryAfterSeconds']);
  return new ApiError(Number(status?.code), String(status?.message), typeof seconds === 'number' ? seconds : undefined);
}

export class Informer<T extends KubeObject> {
  /** Whether the collection has been listed. It stays true while the API server is away. */
  synced = false;
  private cache: Store<T> = new Map<string, T>();
  private resourceVersion: string | undefined;
  private confirmedAt = performance.now();
  private readonly listeners: ((changed?: KubeObject) => void)[] = [];
  private readonly fieldSelector: string | undefined;
  private readonly retries: RetryLog;

  constructor(
    private readonly client: ApiClient,
    private readonly settings: InformerSettings<T>,
    log: Logger,
  ) {
    const { path, name } = settings;
    this.fieldSelector = name && `metadata.name=${name}`;
    this.retries = new RetryLog(log, `watch ${path}${name ? `/${name}` : ''}`);
  }

  /** @param listener gets the object that came, changed or went; nothing after a list, when any may have */
  subscribe(listener: (changed?: KubeObject) => void): void {
    this.listeners.push(listener);
  }

  /** @param key `NAMESPACE/NAME`, or the name of a cluster-scoped object */
  get(key: string): T | undefined {
    return this.cache.get(key);
  }

  values(): Iterable<T> {
    return this.cache.values();
  }

  /** How long ago the API server last confirmed the cache. */
  ageSeconds(): number {
    return (performance.now() - this.confirmedAt) / 1000;
  }

  /**
   * After a failure the collection is listed afresh: the server may have come back with another history. A watch that
   * was only throttled is resumed, since a list is the last thing that a busy server needs.
   */
  async run(signal: AbortSignal): Promise<void> {
    let listed = false;
    for (let failures = 0; !signal.aborted; failures++) {
      let askedMs = 0;
      let longest = RETRY_MS.longest;
      try {
        if (!listed) await this.list();
        listed = true;
        while (!signal.aborted) {
          await this.watch(signal);
          failures = 0;
          this.retries.succeeded();
        }
      } catch (error) {
        listed &&= hasStatus(error, 429);
        askedMs = retryAfterMs(error) ?? 0;
        if (this.settings.onUnavailable && hasStatus(error, 403, 404)) {
          longest = this.settings.longestRetryMs ?? longest;
          if (hasStatus(error, 404)) this.cache = new Map();
          this.settings.onUnavailable(error);
        } else if (!signal.aborted && !hasStatus(error, 410)) {
          // A 410 is routine: the history has been compacted.
          this.retries.failed(error);
        }
      }
      await pause(askedMs + backoffMs(failures, { ...RETRY_MS, longest }), signal);
    }
  }

  private store(object: KubeObject, cache: Store<T>): void {
    cache.set(namespacedNameOf(object), this.settings.transform?.(object) ?? (object as T));
  }

  private async list(): Promise<void> {
    const listed = this.settings.newStore?.() ?? new Map<string, T>();
    const call: ApiCall = {
      query: { fieldSelector: this.fieldSelector, labelSelector: this.settings.labelSelector },
      read: (body) => readItems(body, (item) => this.store(item, listed)),
      timeoutMs: this.settings.pageTimeoutMs,
    };
    for await (const { metadata } of listPages(this.client, this.settings.path, call))
      this.resourceVersion = metadata.resourceVersion;
    this.cache = listed;
    this.synced = true;
    this.confirmedAt = performance.now();
    for (const listener of this.listeners) listener();
  }

  private applyEvent(line: string): void {
    const { type, object } = JSON.parse(line) as { type: string; object?: KubeObject };
    if (type === 'ERROR') throw errorOf(object);
    if (!object?.metadata) throw new Error('the watch sent something that is not an event');
    this.resourceVersion = String(object.metadata.resourceVersion);
    this.confirmedAt = performance.now();
    if (type === 'BOOKMARK') return;
    if (type === 'DELETED') this.cache.delete(namespacedNameOf(object));
    else this.store(object, this.cache);
    for (const listener of this.listeners) listener(object);
  }

  /** Resolves when the API server ends the watch as agreed. */
  private async watch(stopped: AbortSignal): Promise<void> {
    const { path, labelSelector, watchSeconds: timeoutSeconds = WATCH_SECONDS } = this.settings;
    const { resourceVersion, fieldSelector } = this;
    const selectors = { fieldSelector, labelSelector };
    const query = { watch: true, resourceVersion, ...selectors, allowWatchBookmarks: true, timeoutSeconds };
    const startedAt = performance.now();
    const abort = new AbortController();
    const end = (): void => abort.abort();
    const timer = setTimeout(end, timeoutSeconds * 1250);
    stopped.addEventListener('abort', end);
    try {
      const body = await this.client.open(path, { query }, abort.signal);
      // The loop hears the body's errors only while it runs. The one from cutting it off afterwards would end the process.
      for await (const line of createInterface(body).on('error', () => {})) this.applyEvent(line);
      // Without this, a server that ends every watch at once would be asked again in a tight loop.
      if (performance.now() - startedAt < timeoutSeconds * 100) throw new Error('the watch ended early');
      this.confirmedAt = performance.now();
    } catch (error) {
      const silent = abort.signal.aborted;
      end();
      if (!silent) throw error;
      this.client.dropIdleConnections();
      throw new Error('the watch went silent', { cause: error });
    } finally {
      clearTimeout(timer);
      stopped.removeEventListener('abort', end);
    }
  }
}
