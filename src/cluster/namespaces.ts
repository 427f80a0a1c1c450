// The cluster's namespaces, from a watch.
import type { Logger } from 'pino';
import type { MaybePromise, ObjectRead } from '../engine/reader.ts';
import { deepFreeze } from '../kube/json.ts';
import { isDnsLabel } from '../kube/names.ts';
import type { KubeObject, Namespace } from '../kube/objects.ts';
import { messageOf } from '../kube/text.ts';
import { retryAfterMs, type ApiClient } from './client.ts';
import { Informer, STALE_AFTER_SECONDS } from './informer.ts';
import { awaitUntil, type LiveReads, type Requester } from './live-reads.ts';
import type { Controller } from './manager.ts';
import type { CachedResource } from './reader.ts';

const PATH = '/api/v1/namespaces';

/** A namespace as steps read it. It is frozen, since every request shares it. */
function forSteps({ metadata, status }: KubeObject): Namespace {
  const kept = { ...metadata, name: metadata?.name ?? '' };
  delete kept.managedFields;
  return deepFreeze({ apiVersion: 'v1', kind: 'Namespace', metadata: kept, status });
}

/** How long an answer serves the namespace's further pods. */
const REUSE_MS = 10_000;
/** How long a pod waits for an answer, when there is an old copy to go on with. */
const WAIT_MS = 1000;
/** After a failure, only one pod in this time asks. */
const PAUSE_MS = 5000;
const LOG_INTERVAL_MS = 60_000;

interface Copy {
  /** Undefined if there was no such namespace. */
  readonly namespace: Namespace | undefined;
  /** When the API server last confirmed it, by `performance.now()`. */
  readonly confirmedAt: number;
}

/** Stands in for the cache while its watch is down: the API server's answer, and failing that the newest copy. */
class StaleNamespaces {
  private readonly answers = new Map<string, Copy>();
  private failure: { readonly reason: string; askAgainAt: number } | undefined;
  private loggedAt = -Infinity;
  private usesSinceLog = 0;

  constructor(
    private readonly read: (name: string) => Promise<Namespace | undefined>,
    private readonly log: Logger,
  ) {}

  async find(name: string, cached: Copy, deadline: number): Promise<Namespace | undefined> {
    const answer = this.answers.get(name);
    const { namespace, confirmedAt } = answer && answer.confirmedAt > cached.confirmedAt ? answer : cached;
    if (!namespace) return awaitUntil(deadline, this.ask(name, false));
    const now = performance.now();
    if (now - confirmedAt < REUSE_MS) return namespace;

    if (!this.failure || now >= this.failure.askAgainAt) {
      if (this.failure) this.failure.askAgainAt = now + PAUSE_MS;
      try {
        return await awaitUntil(Math.min(deadline, now + WAIT_MS), this.ask(name, true));
      } catch (error) {
        const pauseMs = Math.max(PAUSE_MS, retryAfterMs(error) ?? 0);
        this.failure = { reason: messageOf(error), askAgainAt: performance.now() + pauseMs };
      }
    }
    this.logUse(name, confirmedAt);
    return namespace;
  }

  /** For when the watch is back. */
  forget(): void {
    if (this.answers.size > 0) this.answers.clear();
    this.failure = undefined;
  }

  private async ask(name: string, existed: boolean): Promise<Namespace | undefined> {
    const namespace = await this.read(name);
    // Names that never existed are not kept, since a review may bring any.
    if (namespace ?? existed) this.answers.set(name, { namespace, confirmedAt: performance.now() });
    this.failure = undefined;
    return namespace;
  }

  private logUse(namespace: string, confirmedAt: number): void {
    const now = performance.now();
    this.usesSinceLog++;
    if (now - this.loggedAt < LOG_INTERVAL_MS) return;
    const ageSeconds = Math.round((now - confirmedAt) / 1000);
    this.log.warn(
      { namespace, ageSeconds, requests: this.usesSinceLog, reason: this.failure?.reason },
      'cannot read a namespace; using an old copy',
    );
    [this.loggedAt, this.usesSinceLog] = [now, 0];
  }
}

export class Namespaces implements Controller, CachedResource {
  readonly task = 'watch namespaces';
  readonly informer: Informer<Namespace>;
  readonly watches: Controller['watches'];
  private readonly stale: StaleNamespaces;
  private readonly beingRead = new Map<string, Promise<Namespace | undefined>>();

  constructor(
    client: ApiClient,
    private readonly reads: LiveReads,
    log: Logger,
  ) {
    this.informer = new Informer(client, { path: PATH, transform: forSteps }, log);
    this.watches = [this.informer];
    this.stale = new StaleNamespaces((name) => this.read(name), log);
  }

  notReadyReason(): string | undefined {
    return this.informer.synced ? undefined : 'waiting for the API server';
  }

  /** A pod can arrive before its namespace's watch event, so a miss goes to the API server. Only the watch fills the cache. */
  get({ name }: ObjectRead, { deadline }: Requester): MaybePromise<Namespace | undefined> {
    const namespace = this.informer.get(name);
    if (!namespace && !isDnsLabel(name)) return undefined;
    const age = this.informer.ageSeconds();
    if (age > STALE_AFTER_SECONDS)
      return this.stale.find(name, { namespace, confirmedAt: performance.now() - age * 1000 }, deadline);
    this.stale.forget();
    return namespace ?? awaitUntil(deadline, this.read(name));
  }

  private read(name: string): Promise<Namespace | undefined> {
    const underWay = this.beingRead.get(name);
    if (underWay) return underWay;
    const read = this.reads
      .find(`${PATH}/${name}`, { namespace: name, deadline: Infinity })
      .then((found) => found && forSteps(found))
      .finally(() => this.beingRead.delete(name));
    this.beingRead.set(name, read);
    return read;
  }
}
