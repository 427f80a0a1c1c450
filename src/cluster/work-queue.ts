// What a controller has yet to reconcile. An object is in the queue once, however often it has changed.

export interface ObjectKey {
  readonly namespace: string;
  readonly name: string;
}

/** Namespaces take turns, so that one with many objects delays no other. */
class FairSet {
  private readonly names = new Map<string, Set<string>>();

  add({ namespace, name }: ObjectKey): void {
    this.names.set(namespace, (this.names.get(namespace) ?? new Set<string>()).add(name));
  }

  delete({ namespace, name }: ObjectKey): void {
    const names = this.names.get(namespace);
    if (names?.delete(name) && names.size === 0) this.names.delete(namespace);
  }

  take(): ObjectKey | undefined {
    for (const [namespace, names] of this.names) {
      const [name = ''] = names;
      names.delete(name);
      this.names.delete(namespace);
      if (names.size > 0) this.names.set(namespace, names);
      return { namespace, name };
    }
    return undefined;
  }
}

export const idOf = ({ namespace, name }: ObjectKey): string => `${namespace}/${name}`;

export class WorkQueue {
  private readonly changed = new FairSet();
  private readonly backlog = new FairSet();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private isBacklogsTurn = false;
  private wake = (): void => undefined;

  add(key: ObjectKey): void {
    this.changed.add(key);
    this.wake();
  }

  /** These and the changed ones take turns, so that `kubectl wait` need not outlast a backlog. */
  addBacklog(keys: Iterable<ObjectKey>): void {
    for (const key of keys) this.backlog.add(key);
    this.wake();
  }

  /** Takes the place of an earlier call for this key. */
  addAfter(key: ObjectKey, milliseconds: number): void {
    const id = idOf(key);
    clearTimeout(this.timers.get(id));
    const due = (): void => {
      this.timers.delete(id);
      this.add(key);
    };
    // A timer cannot run for more than 24 days, and a wake-up that comes too early does no harm.
    this.timers.set(id, setTimeout(due, Math.min(milliseconds, 3_600_000)).unref());
  }

  /** For an object that is gone. Otherwise such keys would pile up while their turn is far off. */
  delete(key: ObjectKey): void {
    this.changed.delete(key);
    this.backlog.delete(key);
    clearTimeout(this.timers.get(idOf(key)));
    this.timers.delete(idOf(key));
  }

  /** For one consumer. It ends when the signal aborts. */
  async *keys(signal: AbortSignal): AsyncGenerator<ObjectKey> {
    signal.addEventListener('abort', () => this.wake());
    while (!signal.aborted) {
      this.isBacklogsTurn = !this.isBacklogsTurn;
      const [first, second] = this.isBacklogsTurn ? [this.backlog, this.changed] : [this.changed, this.backlog];
      const key = first.take() ?? second.take();
      if (key) yield key;
      else await new Promise<void>((resolve) => (this.wake = resolve));
    }
    for (const timer of this.timers.values()) clearTimeout(timer);
  }
}
