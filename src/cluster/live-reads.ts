// GETs that an admission request waits for. However many are asked for, they cost bounded time and memory.
import type { ConfigRead } from '../engine/reader.ts';
import { Pool } from '../fairness/pool.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { ApiCall, ApiClient } from './client.ts';
import { Discovery, type ServedResource } from './discovery.ts';

/** The time covers the queue and any retries. Two reads fit well inside the API server's usual ten seconds. */
const LIMITS = { running: 32, timeoutMs: 3000 };
/** How long it is taken for granted that the API server still serves a resource, and prefers that version. */
const SERVED_MS = 30_000;

/** On whose behalf something is read. */
export interface Requester {
  /** Each namespace gets its share of the reads, so that draining many nodes does not hold up another's new pods. */
  readonly namespace: string;
  /** When it stops waiting, by `performance.now()`. */
  readonly deadline: number;
  /** It is one of Kubernetes' own controllers that create pods. */
  readonly isPodController?: boolean;
  /** Parses the answers that are for this requester alone. */
  readonly read?: ApiCall['read'];
}

/** Stops waiting for a read at the deadline. The read goes on, since others may share it. */
export function awaitUntil<T>(deadline: number, read: Promise<T>): Promise<T> {
  if (deadline === Infinity) return read;
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error('the API server did not answer in time'));
    const timer = setTimeout(giveUp, Math.max(deadline - performance.now(), 0));
    read.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

export class LiveReads {
  private readonly running = new Pool(LIMITS.running);
  private readonly served = new Map<
    string,
    { readonly answer: Promise<ServedResource | undefined>; readonly until: number }
  >();

  constructor(private readonly client: ApiClient) {}

  /** Undefined if there is nothing at the path. */
  async find(
    path: string,
    { namespace, deadline: neededBy }: Requester,
    call?: ApiCall,
  ): Promise<KubeObject | undefined> {
    const deadline = Math.min(performance.now() + LIMITS.timeoutMs, neededBy);
    if (!this.running.tryTake(namespace, 1)) await this.waitToRun(namespace, deadline - LIMITS.timeoutMs / 10);
    try {
      return await this.client.find<KubeObject>(path, { ...call, deadline });
    } finally {
      this.running.release(namespace, 1);
    }
  }

  /** `Discovery`'s answer, cached. That a resource is not served is not cached: its CRD may come with the next pod. */
  servedFor(read: ConfigRead): Promise<ServedResource | undefined> {
    const known = this.served.get(read.key);
    if (known && known.until > performance.now()) return known.answer;
    const lookup = new Discovery(this.client).servedFor(read);
    const answer = awaitUntil(performance.now() + LIMITS.timeoutMs, lookup);
    const forget = (): unknown => this.served.delete(read.key);
    answer.then((served) => served ?? forget(), forget);
    this.served.set(read.key, { answer, until: performance.now() + SERVED_MS });
    return answer;
  }

  private waitToRun(namespace: string, deadline: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        leave();
        reject(new Error('the API server is too slow to answer earlier reads'));
      }, deadline - performance.now());
      const leave = this.running.wait(namespace, 1, () => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
