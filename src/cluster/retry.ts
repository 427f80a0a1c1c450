// Trying again, for all that a replica does in the background.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf } from '../kube/text.ts';

const REMINDER_MS = 60_000;

/** Doubles with each earlier failure. It is uneven, so that replicas do not all come back at once. */
export function backoffMs(failures: number, { first, longest }: { first: number; longest: number }): number {
  return Math.min(first * 2 ** failures, longest) * (1 - Math.random() / 4);
}

/** Ends early, without an error, when the signal aborts. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}

/** Logs a task that is retried until it works: once a minute for each way that it fails, and once when it recovers. */
export class RetryLog {
  private last: { readonly reason: string; readonly at: number } | undefined;

  constructor(
    private readonly log: Logger,
    private readonly task: string,
  ) {}

  failed(error: unknown): void {
    const now = { reason: messageOf(error), at: performance.now() };
    if (now.reason === this.last?.reason && now.at - this.last.at < REMINDER_MS) return;
    this.last = now;
    this.log.warn({ reason: now.reason }, `cannot ${this.task}; still trying`);
  }

  succeeded(): void {
    if (this.last) this.log.info(`can ${this.task} again`);
    this.last = undefined;
  }
}
