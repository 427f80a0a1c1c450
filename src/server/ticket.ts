// One request's share of the replica: its room in the memory pools, and its turns on the event loop. Every wait goes
// through here, so a request whose client has gone gives all of it up at once.
import type { EventEmitter } from 'node:events';
import { Pool } from '../fairness/pool.ts';
import { Turns } from '../fairness/turns.ts';
import { Garbage } from './heap.ts';
import { LIMITS, MIB, Refusal } from './limits.ts';

/** What a turn is taken to last beforehand, for its place in the queue. It is charged what it really takes. */
const EXPECTED_MS = { light: 0, heavy: 100, sheddable: 50 };

/** Ends a read that has outlasted its review. It is made once, since a stack trace is slow to capture. */
const ANSWERED = new Error('the review has been answered');

function poolsBySize({ small, large }: Record<'small' | 'large', number>): (bytes: number) => Pool {
  const pools = { small: new Pool(small), large: new Pool(large) };
  return (bytes) => (bytes > LIMITS.smallBytes ? pools.large : pools.small);
}

/** All that a replica has to share out. */
export class Capacity {
  readonly turns = new Turns();
  readonly garbage = new Garbage();
  readonly bodies = poolsBySize(LIMITS.poolBytes.bodies);
  readonly parsed = poolsBySize(LIMITS.poolBytes.parsed);
  readonly answers = new Pool(LIMITS.poolBytes.answers);
  readonly reads = new Pool(LIMITS.poolBytes.reads);
  /** During a rollout, a heavy request keeps its verdicts from one turn to the next. A namespace gets one place. */
  readonly heavyRollouts = new Pool(2);
}

/** The response, which closes early if the client goes. */
type Client = Pick<EventEmitter, 'once' | 'off'> & { readonly closed: boolean };

interface Reservation {
  readonly pool: Pool;
  readonly owner: string;
  readonly amount: number;
}

export class Ticket {
  /** Empty until the request has shown it. */
  namespace = '';
  /** Feedback is a flow of its own, so a namespace's pods do not wait behind its workloads. */
  flow = '';
  private body: Reservation | undefined;
  private answer: Reservation | undefined;
  private reads: Reservation | undefined;
  /** Why nothing more may be read. Without room the review is sent again, rather than decided on a failed read. */
  private readsEnded: Error | undefined;
  private readonly reservations: Reservation[] = [];

  /** @param isSheddable whether nothing depends on the answer, so that it is refused before others have to wait */
  constructor(
    private readonly capacity: Capacity,
    private readonly client: Client,
    private readonly isSheddable: boolean,
  ) {}

  belongsTo(namespace: string): void {
    this.namespace = namespace;
    this.flow = this.isSheddable ? `${namespace}/sheddable` : namespace;
  }

  /** Takes the place of the room that the body held so far. A small one never waits, and only a few large ones do. */
  holdBody(bytes: number): Promise<void> | undefined {
    this.releaseBody();
    const pool = this.capacity.bodies(bytes);
    const mayWait = bytes > LIMITS.smallBytes && pool.waitersOf(this.flow) < LIMITS.waitingUploads;
    return this.take(pool, bytes, mayWait, (reservation) => (this.body = reservation));
  }

  releaseBody(): void {
    this.release(this.body);
    this.body = undefined;
  }

  /** While it waits for this, a review holds no more than its bytes. */
  holdParsed(bytes: number): Promise<void> | undefined {
    return this.take(this.capacity.parsed(bytes), bytes, true);
  }

  /** Adds to the room of what has been read. It never waits, since two reviews could wait for each other's. */
  holdRead(bytes: number): void {
    if (this.readsEnded) throw this.readsEnded;
    const { reads: pool } = this.capacity;
    const total = (this.reads?.amount ?? 0) + bytes;
    if (total > pool.capacity) throw new Error(`the review's reads take over ${pool.capacity / MIB} MiB`);
    const held = this.reads;
    // As one reservation, so that a review which is alone may pass its namespace's share.
    if (held) pool.release(held.owner, held.amount);
    this.reads = undefined;
    try {
      void this.take(pool, total, false, (reservation) => (this.reads = reservation));
    } catch (refusal) {
      this.capacity.garbage.add(total);
      throw (this.readsEnded = refusal as Refusal);
    }
  }

  holdAnswer(bytes: number): void {
    this.capacity.garbage.collectIfPiledUp();
    // The patch that it was made from, whether it gets room or not.
    this.capacity.garbage.add(bytes);
    void this.take(this.capacity.answers, bytes, false, (reservation) => (this.answer = reservation));
  }

  holdHeavyResults(): Promise<void> | undefined {
    return this.take(this.capacity.heavyRollouts, 1, true);
  }

  /** The turn lasts until the request next waits, asks for another turn, or ends. */
  async takeTurn(weight: 'light' | 'heavy'): Promise<void> {
    const { turns, garbage } = this.capacity;
    const expectedMs = EXPECTED_MS[weight] + (this.isSheddable ? EXPECTED_MS.sheddable : 0);
    if (!turns.tryTake(this, expectedMs)) await this.suspend((resume) => turns.wait(this, expectedMs, resume));
    if (weight === 'heavy') garbage.collectIfPiledUp();
  }

  /** For an upload or a read. Other flows' long turns hold back meanwhile. */
  async waitFor<T>(work: Promise<T>): Promise<T> {
    const forget = this.capacity.turns.expect(this);
    const settled = Promise.allSettled([work]);
    try {
      await this.suspend((resume) => {
        void settled.then(resume);
        return () => undefined;
      });
      if (this.readsEnded) throw this.readsEnded;
      return await work;
    } finally {
      forget();
    }
  }

  /** Gives up all but the room of the answer. */
  answered(): void {
    this.releaseBody();
    this.release(this.reads);
    [this.reads, this.readsEnded] = [undefined, ANSWERED];
    for (const reservation of this.reservations.splice(0)) this.release(reservation);
    this.capacity.turns.finish(this);
  }

  close(): void {
    this.answered();
    this.release(this.answer);
  }

  private release(reservation: Reservation | undefined): void {
    reservation?.pool.release(reservation.owner, reservation.amount);
    this.capacity.garbage.add(reservation?.amount ?? 0);
  }

  private take(
    pool: Pool,
    amount: number,
    mayWait: boolean,
    keep = (reservation: Reservation): unknown => this.reservations.push(reservation),
  ): Promise<void> | undefined {
    const reservation = { pool, owner: this.flow, amount };
    const isCrowded = this.isSheddable && pool.used > 0 && pool.used + amount > pool.capacity / 2;
    if (!isCrowded && pool.tryTake(this.flow, amount)) return void keep(reservation);
    // Not a 429, which the API server would send again and again while the user waits.
    if (this.isSheddable) throw new Refusal(503, 'Patchbay is too busy to give feedback');
    if (!mayWait) throw new Refusal(429, 'too many reviews are in flight; try again');
    return this.suspend((resume) =>
      pool.wait(this.flow, amount, () => {
        keep(reservation);
        resume();
      }),
    );
  }

  /** @param enqueue returns a function that leaves the queue */
  private suspend(enqueue: (resume: () => void) => () => void): Promise<void> {
    const { client } = this;
    this.capacity.turns.end(this);
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Refusal(408, 'the client left while its review waited'));
      if (client.closed) return giveUp();
      const onClose = (): void => {
        leave();
        giveUp();
      };
      client.once('close', onClose);
      const leave = enqueue(() => {
        client.off('close', onClose);
        resolve();
      });
    });
  }
}
