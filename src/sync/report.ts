// What a sync finds and does. `-o json` prints a `SyncReport` as it is, so its fields are public.
import type { Identity, Unread } from '../scan/report.ts';

export type SyncAction = 'create' | 'update' | 'replace' | 'delete' | 'patch';

/** `conflict` is a failure too: the name is taken by an object that is not ours. */
export type ChangeResult = 'planned' | 'done' | 'skipped' | 'conflict' | 'failed';

export interface SyncChange extends Identity {
  readonly action: SyncAction;
  readonly result: ChangeResult;
  /** The entry of `objects` that asks for it. */
  readonly entry?: string;
  /** The steps that ask for a patch. */
  readonly steps?: readonly string[];
  /** JSON Pointers to what changes. They hold no values. */
  readonly paths?: readonly string[];
  readonly reason?: string;
}

export interface SyncReport {
  /** The install whose objects these are. */
  readonly name: string;
  readonly enforcingNamespaces: number;
  /** How many of the `objects` were as they should be. */
  readonly current: number;
  readonly changes: readonly SyncChange[];
  readonly unread: readonly Unread[];
  readonly notes: readonly string[];
}

/** Nothing is left that sync would do, or could not. */
export function isInSync({ changes, unread }: SyncReport): boolean {
  return unread.length === 0 && changes.every(({ result }) => result === 'done' || result === 'skipped');
}
