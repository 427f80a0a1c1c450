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
  /**
   * The first waiter that is within its share and lacks space. Smaller ones may pass it, but in all they get only the
   * `spare` room that it does not need, so they never keep it waiting.
   */
  private blocked: { readonly waiter: Waiter; spare: number } | undefined;

  constructor(readonly capacity: number) {}

  tryTake(owner: string, amount: number): boolean {
    return !this.lines.has(owner) && this.isWithinShare(owner, amount) && this.takeIfFits(owner, amount);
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

  private takeIfFits(owner: string, amount: number): boolean {
    const { blocked } = this;
    const fits = this.used === 0 || this.used + amount <= this.capacity;
    if (!fits || (blocked && amount > blocked.spare)) return false;
    if (blocked) blocked.spare -= amount;
    this.add(owner, amount);
    return true;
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
    const before = this.blocked;
    this.blocked = undefined;
    // An owner that is served moves to the end, where this loop meets it again.
    for (const [owner, line] of this.lines) {
      const waiter = line[0]!;
      const { amount } = waiter;
      if (!this.isWithinShare(owner, amount)) continue;
      if (!this.takeIfFits(owner, amount)) {
        this.blocked ??= before?.waiter === waiter ? before : { waiter, spare: this.capacity - amount };
        if (this.used >= this.capacity) return;
        continue;
      }
      line.shift();
      this.lines.delete(owner);
      if (line.length > 0) this.lines.set(owner, line);
      waiter.resume();
    }
  }
}
