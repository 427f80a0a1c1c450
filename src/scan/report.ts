// What a scan finds. `-o json` prints a `Report` as it is, so its fields are public.
import type { ScannedStep } from '../drift/missed-steps.ts';
import type { StepResult } from '../engine/report.ts';

export type Mode = 'enforce' | 'audit' | 'none' | 'unknown';

export interface ScannedNamespace {
  readonly name: string;
  readonly mode: Mode;
  /** Why it has that mode. */
  readonly reason: string;
  /** No mode label would opt it in. */
  readonly excluded?: true;
  /** Workloads, pods that belong to none, and the other objects that steps handle. */
  objects: number;
  pods: number;
}

export interface Identity {
  readonly namespace: string;
  readonly kind: string;
  readonly name: string;
}

export interface Recreated extends Identity {
  readonly allowed: boolean;
  readonly steps: readonly ScannedStep[];
}

export interface Remedy {
  readonly remedy: string;
  readonly command: string | null;
}

/** The running pods of one owner that a step would still act on, or that recreation would change. */
export interface Missed extends Identity, Remedy {
  readonly pods: readonly string[];
  readonly steps: readonly StepResult[];
}

/** An object of which two configs make something else. */
export interface Difference extends Identity {
  /** JSON Pointers into the object. There are none if a config denies it. */
  readonly paths: readonly string[];
  readonly allowed: boolean;
  readonly baseline: { readonly allowed: boolean };
}

/** A ConfigMap or a Secret without which a pod would not start, because of what a step has added. */
export interface Reference extends Identity {
  readonly steps: readonly string[];
  readonly neededBy: readonly Omit<Identity, 'namespace'>[];
  /** Of a ConfigMap that exists: the keys that it lacks. */
  readonly missingKeys?: readonly string[];
}

export interface Unread {
  readonly resource: string;
  /** Null for the whole cluster. */
  readonly namespace: string | null;
  readonly reason: string;
}

export interface ExplainedPod extends Omit<Identity, 'kind'> {
  readonly created: string;
  readonly steps: readonly StepResult[];
}

export interface Report {
  readonly namespaces: readonly ScannedNamespace[];
  readonly recreated: readonly Recreated[];
  readonly missed: readonly Missed[];
  readonly outdated?: readonly Missed[];
  /** They differ from what the steps would make, but a new pod might too. None has a command. */
  readonly unsure?: readonly Missed[];
  readonly differences?: readonly Difference[];
  readonly missingReferences: readonly Reference[];
  readonly neededSecrets: readonly Reference[];
  readonly unread: readonly Unread[];
  readonly notes: readonly string[];
  readonly pod?: ExplainedPod;
}

/** A scan with gaps must not pass for a clean one. Beside a baseline, only the denials that it did not bring count. */
export function isClean({ recreated, missed, outdated = [], differences, unread }: Report): boolean {
  if (outdated.length + unread.length > 0) return false;
  return (differences ?? recreated).every(({ allowed }) => allowed) && (!!differences || missed.length === 0);
}

export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function byIdentity(a: Identity, b: Identity): number {
  return compareText(a.namespace, b.namespace) || compareText(a.kind, b.kind) || compareText(a.name, b.name);
}
