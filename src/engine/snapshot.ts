// Synchronous reads over a `Reader`. Steps and simulations never await: work that meets an object which has not
// arrived yet is abandoned, and done again once it has.
import { builtInResourceNamed } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { messageOf } from '../kube/text.ts';
import { StepFailure } from './failure.ts';
import type { ListRead, MaybePromise, ObjectRead, Reader } from './reader.ts';

/** How often one piece of work may wait for reads. Each wait repeats the work. */
const MAX_WAITS = 32;

/** Thrown at a read that is under way. It is made once, since a stack trace costs more than most steps do. */
const PENDING = new Error('a read is under way');

export class ReadFailure extends StepFailure {
  constructor({ apiResource, name }: ListRead & { readonly name?: string }, cause: unknown) {
    const kind = builtInResourceNamed(apiResource)?.kind ?? apiResource;
    const subject = apiResource === 'namespaces' ? 'namespace' : name === undefined ? `list of ${apiResource}` : kind;
    super(`could not read the ${subject} (${messageOf(cause)})`);
  }
}

export function orThrow<T>(result: T | ReadFailure): T {
  if (result instanceof ReadFailure) throw result;
  return result;
}

function sourceKeyOf({ apiResource, namespace, declared }: ListRead): string {
  return declared ? `${declared.key}/${namespace}` : apiResource;
}

/** Reads each object once, so that all steps, and all configs of a rollout, see the same version of it. */
export class Snapshot {
  /** The last failure of each API resource that had one. */
  readonly failures = new Map<string, ReadFailure>();
  private readonly results = new Map<string, Map<string, unknown>>();
  private pending: Promise<unknown>[] = [];
  private mayWait = true;
  private noted: Set<string> | undefined;

  constructor(private readonly reader: Reader) {}

  get(read: ObjectRead): KubeObject | undefined | ReadFailure {
    const key = read.namespace === undefined ? read.name : `${read.namespace}/${read.name}`;
    return this.resultOf(read, key, () => this.reader.get(read));
  }

  list(read: ListRead): readonly KubeObject[] | ReadFailure {
    const { namespace = '', labelSelector = '', metadataOnly, watch } = read;
    return this.resultOf(read, `${namespace}/*/${metadataOnly}/${watch}/${labelSelector}`, () =>
      this.reader.list(read),
    );
  }

  /** What one of the config's reads has given in a namespace so far. It reads nothing. */
  resultsOf(read: ListRead): unknown[] {
    return [...(this.results.get(sourceKeyOf(read))?.values() ?? [])];
  }

  /** Does the work, and adds the API resources that it reads to the set. */
  noting<T>(apiResources: Set<string>, work: () => T): T {
    this.noted = apiResources;
    try {
      return work();
    } finally {
      this.noted = undefined;
    }
  }

  /** A step's own `catch` may have hidden a read that is under way, and nothing may be concluded from its result. */
  throwIfPending(): void {
    if (this.pending.length > 0) throw PENDING;
  }

  /**
   * Does the work, and again after each read that it had to wait for.
   *
   * @param wait awaits those reads
   */
  async resolve<T>(
    work: () => MaybePromise<T>,
    wait = (reads: Promise<unknown>): Promise<unknown> => reads,
  ): Promise<T> {
    for (let waits = 0; ; waits++) {
      this.mayWait = waits < MAX_WAITS;
      try {
        const result = await work();
        if (this.pending.length === 0) return result;
      } catch (error) {
        if (this.pending.length === 0) throw error;
      }
      await wait(Promise.all(this.pending));
      this.pending = [];
    }
  }

  private resultOf<T>(read: ListRead, key: string, start: () => MaybePromise<T>): T | ReadFailure {
    this.noted?.add(read.apiResource);
    const source = sourceKeyOf(read);
    let results = this.results.get(source);
    if (!results) this.results.set(source, (results = new Map<string, unknown>()));
    if (!results.has(key)) {
      const started = this.attempt(read, start);
      if (started instanceof Promise) {
        const settled = started.catch((error: unknown) => this.fail(read, error));
        if (!this.mayWait) return this.fail(read, 'the request has waited for too many reads');
        this.pending.push(settled.then((result) => results.set(key, result)));
      }
      results.set(key, started instanceof Promise ? PENDING : started);
    }
    const result = results.get(key);
    if (result === PENDING) throw PENDING;
    return result as T | ReadFailure;
  }

  private attempt<T>(read: ListRead, start: () => MaybePromise<T>): MaybePromise<T> | ReadFailure {
    try {
      return start();
    } catch (error) {
      return this.fail(read, error);
    }
  }

  private fail(read: ListRead, cause: unknown): ReadFailure {
    const failure = new ReadFailure(read, cause);
    this.failures.set(read.apiResource, failure);
    return failure;
  }
}
