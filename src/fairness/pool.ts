// Something scarce, such as memory, shared out so that no owner can crowd out another.

interface Waiter {
  readonly amount: number;
  readonly resume: () => void;
}

/**
 * An owner may hold as much as is then still free. So one owner gets half of the pool, two get a third each, and some
 * always stays free for the next. An owner that holds nothing may take whatever fits, or anything from an empty pool.
 */
export class Pool {
  used = 0;
  private readonly held = new Map<string, number>();
  /** Owners take turns in this order. */
  private readonly lines = new Map<string, Waiter[]>();
  /** A waiter is within its share and waits for space, which smaller ones must not keep taking. */
  private isSpokenFor = false;

  constructor(readonly capacity: number) {}

  tryTake(owner: string, amount: number): boolean {
    if (this.isSpokenFor || this.lines.has(owner)) return false;
    if (!this.isWithinShare(owner, amount) || !this.fits(amount)) return false;
    this.add(owner, amount);
    return true;
  }

  /** After `tryTake` has failed. Calls `resume` once the amount is taken. Returns a function that leaves the line. */
  wait(owner: string, amount: number, resume: () => void): () => void {
    const waiter = { amount, resume };
    const line = this.lines.get(owner) ?? [];
    line.push(waiter);
    this.lines.set(owner, line);
    this.serveWaiters();
    return () => {
      line.splice(line.indexOf(waiter), 1);
      if (line.length === 0) this.lines.delete(owner);
      this.serveWaiters();
    };
  }

  release(owner: string, amount: number): void {
    this.add(owner, -amount);
    if (this.lines.size > 0) this.serveWaiters();
  }

  waitersOf(owner: string): number {
    return this.lines.get(owner)?.length ?? 0;
  }

  private fits(amount: number): boolean {
    return this.used === 0 || this.used + amount <= this.capacity;
  }

  private isWithinShare(owner: string, amount: number): boolean {
    const held = this.held.get(owner);
    return held === undefined || held + amount <= this.capacity - this.used - amount;
  }

  private add(owner: string, amount: number): void {
    const held = (this.held.get(owner) ?? 0) + amount;
    if (held > 0) this.held.set(owner, held);
    else this.held.delete(owner);
    this.used += amount;
  }

  private serveWaiters(): void {
    this.isSpokenFor = false;
    // An owner that is served moves to the end, where this loop meets it again.
    for (const [owner, line] of this.lines) {
      const { amount, resume } = line[0]!;
      if (!this.isWithinShare(owner, amount)) continue;
      this.isSpokenFor = !this.fits(amount);
      if (this.isSpokenFor) return;
      line.shift();
      this.lines.delete(owner);
      if (line.length > 0) this.lines.set(owner, line);
      this.add(owner, amount);
      resume();
    }
  }
}
