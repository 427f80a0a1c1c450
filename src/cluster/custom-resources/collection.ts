// The watch on one custom kind, in every namespace.
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import type { Logger } from 'pino';
import {
  apiResourceOf,
  SPEC_DROPPED,
  tooManyMessage,
  type CustomKind,
  type CustomObject,
  type NotReady,
} from '../../custom-resources/kind.ts';
import type { ListRead } from '../../engine/reader.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { messageOf } from '../../kube/text.ts';
import { API_VERSION } from '../../steps/schema.ts';
import { hasStatus, type ApiClient } from '../client.ts';
import { Informer } from '../informer.ts';
import { namespacedNameOf } from '../list.ts';
import type { CachedResource } from '../reader.ts';
import { RetryLog } from '../retry.ts';
import { WorkQueue, type ObjectKey } from '../work-queue.ts';
import { CustomResourceStore, type StoredObject } from './store.ts';

/** What a spec compiles to cannot be told from its size, so the heap itself says when to forget the compiled ones. */
const MAX_HEAP_BYTES = Math.min(getHeapStatistics().heap_size_limit / 2, 128 * 2 ** 20);
/** The heap stays large until its next collection, and every request would compile its objects again meanwhile. */
const FORGET_EVERY_MS = 1000;
const PAUSE_AFTER_FAILED_READ_MS = 2000;

/** Tenants can make a page hundreds of megabytes long. */
const PAGE_TIMEOUT_MS = 60_000;
const SMALL_SPEC_BYTES = 4096;

export class Collection implements CachedResource {
  readonly store: CustomResourceStore;
  readonly informer: Informer<StoredObject>;
  /** The kind has been listed, or the API server has said that it cannot be. */
  settled = false;
  /** The objects whose status has to be looked at. */
  readonly queue = new WorkQueue();
  private objects = new WeakMap<StoredObject, CustomObject>();
  private forgotAt = -Infinity;
  private restoring = false;
  private readonly readRetries: RetryLog;
  private readonly retries: RetryLog;

  /** @param homes the namespaces that the active configs take this kind's objects from */
  constructor(
    private readonly client: ApiClient,
    readonly kind: CustomKind,
    homes: () => readonly (string | undefined)[],
    log: Logger,
  ) {
    this.retries = new RetryLog(log, `watch ${kind.kind}s`);
    this.readRetries = new RetryLog(log, `get a ${kind.kind}`);
    // A tenant whose Role has wildcards can write any number of any kind in its own namespace.
    const isPreferred = ({ namespace, specLength }: StoredObject): boolean =>
      kind.homeOf ? homes().includes(namespace) : specLength <= SMALL_SPEC_BYTES;
    const perNamespace = kind.maxPerNamespace ?? Infinity;
    this.store = new CustomResourceStore({ perNamespace, isPreferred }, (stored) => this.queue.add(stored));
    this.informer = new Informer(
      client,
      {
        path: `/apis/${API_VERSION}/${kind.plural}`,
        transform: (object) => this.store.set(object),
        onUnavailable: (error) => this.goWithout(error),
        // Each watch that ends confirms the copy, and one that fails must leave time for another.
        watchSeconds: kind.staleAfterSeconds && 0.4 * kind.staleAfterSeconds,
        pageTimeoutMs: PAGE_TIMEOUT_MS,
      },
      log,
    );
    this.informer.subscribe((changed) => (changed ? this.afterEvent(changed) : this.afterList()));
  }

  get isStale(): boolean {
    return this.informer.ageSeconds() > (this.kind.staleAfterSeconds ?? Infinity);
  }

  /** Returns the namespace's limit + 1 objects at most, so that the caller can warn of the overflow. */
  list({ namespace = '' }: ListRead): CustomObject[] {
    if (this.isStale) return [];
    const first = this.store.in(namespace).slice(0, (this.kind.maxPerNamespace ?? Infinity) + 1);
    return first.map((stored) => (stored.specBytes && this.objects.get(stored)) ?? this.remember(stored));
  }

  pathOf({ namespace, name }: StoredObject): string {
    return `/apis/${API_VERSION}/namespaces/${namespace}/${this.kind.plural}/${name}`;
  }

  /** The object for the engine. Its `spec` is decoded whenever it is read, and so takes no room on the heap. */
  objectOf(stored: StoredObject): CustomObject {
    const { namespace, name, specBytes } = stored;
    return {
      apiVersion: API_VERSION,
      kind: this.kind.kind,
      metadata: { name, namespace },
      get spec(): unknown {
        return specBytes && (JSON.parse(new TextDecoder().decode(specBytes)) as unknown);
      },
      [SPEC_DROPPED]: this.whySpecIsDropped(stored)?.message,
    };
  }

  whySpecIsDropped(stored: StoredObject): NotReady | undefined {
    if (stored.specBytes) return undefined;
    if (stored.pastLimit) return { reason: 'Invalid', message: stored.pastLimit };
    if (!this.store.isWithinLimit(stored)) return { reason: 'TooMany', message: tooManyMessage(this.kind) };
    if (this.store.hasRoomFor(stored)) return { reason: 'Loading', message: 'it is still being read' };
    return { reason: 'NoRoom', message: `the cluster's ${this.kind.kind}s take all the memory that they may` };
  }

  /** Reads the specs of the objects that are now within their namespace's limit, or now fit into memory. */
  async restoreSpecs(): Promise<void> {
    if (this.restoring) return;
    this.restoring = true;
    try {
      for (const stored of [...this.store.lackingSpec]) {
        if (!this.store.lackingSpec.has(stored) || !this.store.hasRoomFor(stored)) continue;
        const object = await this.client.find<KubeObject>(this.pathOf(stored));
        this.readRetries.succeeded();
        if (object) this.store.restoreSpec(stored, object);
        this.queue.add(stored);
      }
    } catch (error) {
      this.readRetries.failed(error);
      await sleep(PAUSE_AFTER_FAILED_READ_MS, undefined, { ref: false });
    }
    this.restoring = false;
  }

  /** What an object compiles to is kept for as long as the object is. */
  private remember(stored: StoredObject): CustomObject {
    const object = this.objectOf(stored);
    if (!stored.specBytes) return object;
    const now = performance.now();
    if (now > this.forgotAt + FORGET_EVERY_MS && getHeapStatistics().used_heap_size > MAX_HEAP_BYTES)
      [this.objects, this.forgotAt] = [new WeakMap(), now];
    this.objects.set(stored, object);
    return object;
  }

  private afterEvent(object: KubeObject): void {
    const stored = this.informer.get(namespacedNameOf(object));
    if (stored) this.queue.add(stored);
    else this.delete({ namespace: object.metadata?.namespace ?? '', name: object.metadata?.name ?? '' });
  }

  private delete(key: ObjectKey): void {
    this.store.delete(key.namespace, key.name);
    this.queue.delete(key);
  }

  private afterList(): void {
    const listed = new Set(this.informer.values());
    // From the back, so that no deletion moves the others.
    for (const stored of this.store.all().reverse()) if (!listed.has(stored)) this.delete(stored);
    this.settled = true;
    this.retries.succeeded();
    this.queue.addBacklog(this.store.all());
  }

  private goWithout(error: unknown): void {
    this.settled = true;
    const name = apiResourceOf(this.kind);
    if (hasStatus(error, 403))
      return this.retries.failed(`the right to list and watch is missing: ${messageOf(error)}`);
    for (const stored of this.store.all().reverse()) this.delete(stored);
    this.retries.failed(`the CRD ${name} is missing; the chart installs it, and patchbay registration prints it`);
  }
}
