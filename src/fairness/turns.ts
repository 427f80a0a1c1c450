// Shares the event loop out by fair queuing. A flow, such as a namespace, is charged the time that its turns take, and
// the next turn goes to the flow that will then have had the least.

/** Turns follow each other at once for this long. Then the event loop gets to read what else has arrived. */
const SLICE_MS = 10;
/** After a longer turn, enough for the round trips of a TLS handshake or a read, each of which would wait out another. */
const PAUSE_MS = 20;
const PAUSE_POLL_MS = 2;
/** New connections go before turns, but no flood of them for longer than this. */
const MAX_ACCEPT_MS = 200;
/** A long turn lets them go first for this many times its own length, since more of them pile up while it runs. */
const ACCEPT_FACTOR = 4;
const MAX_FLOWS = 4096;

interface Flow {
  /** In virtual time: where its next turn starts. */
  clock: number;
  /** Its next long turn is expected to take as long as its last. */
  lastLongMs: number;
  waiters: number;
}

/** Whoever asks for turns. It has one at a time at most. */
interface Claimant {
  readonly flow: string;
}

interface Waiter {
  readonly claimant: Claimant;
  readonly flow: Flow;
  readonly expectedMs: number;
  readonly resume: () => void;
}

export class Turns {
  private readonly flows = new Map<string, Flow>();
  private readonly waiters: Waiter[] = [];
  /** The claimants that will want a turn as soon as their upload or their read has ended. */
  private readonly upcoming = new Set<Claimant>();
  /** In virtual time: the least that a busy flow has had. A flow that was idle joins here, and so has saved up nothing. */
  private clock = 0;
  private current: { readonly claimant: Claimant; readonly flow: Flow; readonly startedAt: number } | undefined;
  private lastLong: { readonly flow: Flow; readonly endedAt: number; readonly ms: number } | undefined;
  private lastEndedAt = -Infinity;
  private connectedAt = -Infinity;
  /** Whether the event loop's last iteration had a new connection, so that more may be in the backlog. */
  private isAccepting = false;
  /** Set while `next` is scheduled. */
  private sliceEndsAt: number | undefined;
  private poll: NodeJS.Timeout | undefined;

  /**
   * Starts a turn, unless somebody else should go first. A short turn goes on with more short work, so that a queue
   * holds no requests that are half done.
   *
   * @param expectedMs 0 for work that is not known to be long
   */
  tryTake(claimant: Claimant, expectedMs: number): boolean {
    const { current } = this;
    if (expectedMs === 0 && current?.claimant === claimant && performance.now() < current.startedAt + SLICE_MS)
      return true;
    const now = this.end(claimant);
    if (this.current || this.waiters.length > 0 || now > (this.sliceEndsAt ?? now)) return false;
    const flow = this.join(claimant);
    if (this.isPaused(flow, expectedMs, now)) return false;
    this.begin(claimant, flow, now);
    return true;
  }

  /** After `tryTake` has failed. Calls `resume` when the turn starts. Returns a function that gives the turn up. */
  wait(claimant: Claimant, expectedMs: number, resume: () => void): () => void {
    const waiter = { claimant, flow: this.join(claimant), expectedMs, resume };
    waiter.flow.waiters++;
    this.waiters.push(waiter);
    this.schedule(performance.now());
    return () => this.remove(waiter);
  }

  /** Ends the claimant's turn, if it has one. Returns the time. */
  end(claimant: Claimant | undefined): number {
    const now = performance.now();
    if (!this.current || this.current.claimant !== claimant) return now;
    const { flow, startedAt } = this.current;
    const ms = now - startedAt;
    flow.clock += ms;
    this.lastEndedAt = now;
    if (ms > SLICE_MS) [this.lastLong, flow.lastLongMs] = [{ flow, endedAt: now, ms }, ms];
    this.current = undefined;
    return now;
  }

  /** For a claimant that needs no more turns. While the slice lasts, the next one follows at once. */
  finish(claimant: Claimant): void {
    const now = this.end(claimant);
    if (!this.current && now < (this.sliceEndsAt ?? now)) this.resumeNext(now);
  }

  /**
   * Says that a connection has been accepted, or has ended its handshake. Node accepts one in each iteration of the event
   * loop, so turns hold back: otherwise each connection in the backlog would cost those behind it a turn.
   */
  connected(): void {
    this.connectedAt = performance.now();
  }

  /** Says that the claimant waits for I/O. Returns a function that says it no longer does. */
  expect(claimant: Claimant): () => void {
    this.upcoming.add(claimant);
    return () => this.upcoming.delete(claimant);
  }

  private join({ flow: name }: Claimant): Flow {
    let flow = this.flows.get(name);
    if (!flow) {
      if (this.flows.size >= MAX_FLOWS) this.forgetIdleFlows();
      this.flows.set(name, (flow = { clock: 0, lastLongMs: 0, waiters: 0 }));
    }
    if (flow.waiters === 0) flow.clock = Math.max(flow.clock, this.clock);
    return flow;
  }

  private forgetIdleFlows(): void {
    for (const [name, { waiters }] of this.flows) if (waiters === 0) this.flows.delete(name);
  }

  /**
   * After a long turn, its flow and all long work pause. The pause lasts as long as that turn did while a flow that has
   * had less is on its way, or a large upload would advance by a few packets between one long turn and the next.
   */
  private isPaused(flow: Flow, expectedMs: number, now: number): boolean {
    const { lastLong } = this;
    if (!lastLong || (expectedMs === 0 && flow !== lastLong.flow)) return false;
    if (this.isAccepting && now < lastLong.endedAt + ACCEPT_FACTOR * flow.lastLongMs) return true;
    if (now >= lastLong.endedAt + lastLong.ms) return false;
    if (now < Math.max(lastLong.endedAt, this.connectedAt) + PAUSE_MS) return true;
    for (const other of this.upcoming)
      if (Math.max(this.flows.get(other.flow)?.clock ?? 0, this.clock) < flow.clock) return true;
    return false;
  }

  private begin(claimant: Claimant, flow: Flow, now: number): void {
    const least = this.waiters.reduce((clock, waiter) => Math.min(clock, waiter.flow.clock), flow.clock);
    this.clock = Math.max(this.clock, least);
    this.current = { claimant, flow, startedAt: now };
    this.schedule(now);
  }

  private remove(waiter: Waiter): void {
    this.waiters.splice(this.waiters.indexOf(waiter), 1);
    waiter.flow.waiters--;
  }

  private schedule(now: number): void {
    if (this.sliceEndsAt !== undefined) return;
    this.sliceEndsAt = now + SLICE_MS;
    setImmediate(() => this.next());
  }

  /** Once in each iteration of the event loop, for as long as anybody works or waits. */
  private next(): void {
    const now = this.end(this.current?.claimant);
    this.isAccepting = this.connectedAt > this.sliceEndsAt! - SLICE_MS;
    this.sliceEndsAt = undefined;
    clearTimeout(this.poll);
    if (this.isAccepting && this.waiters.length > 0 && now < this.lastEndedAt + MAX_ACCEPT_MS)
      return this.schedule(now);
    this.resumeNext(now);
    if (!this.current && this.waiters.length > 0)
      this.poll = setTimeout(() => this.schedule(performance.now()), PAUSE_POLL_MS);
  }

  private resumeNext(now: number): void {
    const endOf = ({ flow, expectedMs }: Waiter): number =>
      flow.clock + (expectedMs && Math.max(expectedMs, flow.lastLongMs));
    let best: Waiter | undefined;
    for (const waiter of this.waiters)
      if ((!best || endOf(waiter) < endOf(best)) && !this.isPaused(waiter.flow, waiter.expectedMs, now)) best = waiter;
    if (!best) return;
    this.remove(best);
    this.begin(best.claimant, best.flow, now);
    best.resume();
  }
}
