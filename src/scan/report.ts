// What a scan finds. `-o json` prints a `ScanReport` as it is, so its fields are public.
import type { InstalledConfig } from '../cluster/installed-config.ts';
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
  readonly terminating?: true;
  /** Workloads, pods that belong to none, and the other objects that steps handle. */
  objects: number;
  pods: number;
}

export interface Identity {
  readonly namespace: string;
  readonly kind: string;
  readonly name: string;
}

export function identityKey({ namespace, kind, name }: Identity): string {
  return `${namespace}/${kind}/${name}`;
}

interface MayBeOld {
  /** The baseline brings the same. */
  readonly inBaseline?: true;
}

export interface Recreated extends Identity {
  readonly allowed: boolean;
  /** `inBaseline` is about `wouldDeny`. */
  readonly steps: readonly (ScannedStep & MayBeOld)[];
}

export interface Remedy {
  readonly remedy: string;
  readonly command: string | null;
}

/**
 * The running pods of one owner that a step would still act on, or that recreation would change. With no `pods`, an
 * object that an update would change.
 */
export interface Missed extends Identity, Remedy {
  readonly pods: readonly string[];
  readonly steps: readonly StepResult[];
}

/** An object whose manifest holds an older copy of a step's container. */
export interface Baked extends Identity, MayBeOld {
  readonly steps: readonly StepResult[];
  readonly remedy: string;
}

/** An object of which two configs make something else. */
export interface Difference extends Identity {
  /** JSON Pointers into the object. There are none if a config denies it. */
  readonly paths: readonly string[];
  readonly allowed: boolean;
  readonly baseline: { readonly allowed: boolean };
}

/** A ConfigMap or a Secret without which a pod would not start, because of what a step has added. */
export interface RequiredObject extends Identity, MayBeOld {
  readonly steps: readonly string[];
  readonly neededBy: readonly Omit<Identity, 'namespace'>[];
  /** Of a ConfigMap that exists: the keys that it lacks. */
  readonly missingKeys?: readonly string[];
  /** The config's `objects` give it to the namespace. */
  readonly isSynced?: true;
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

export interface ScanReport {
  readonly namespaces: readonly ScannedNamespace[];
  readonly recreated: readonly Recreated[];
  readonly missed: readonly Missed[];
  readonly outdated?: readonly Missed[];
  /** They differ from what the steps would make, but a new pod might too. None has a command. */
  readonly unsure?: readonly Missed[];
  readonly baked: readonly Baked[];
  readonly differences?: readonly Difference[];
  readonly missingReferences: readonly RequiredObject[];
  readonly neededSecrets: readonly RequiredObject[];
  readonly unread: readonly Unread[];
  readonly notes: readonly string[];
  readonly pod?: ExplainedPod;
  /** Only if it is known to differ from the scanned one. */
  readonly installedConfig?: InstalledConfig;
}

/** A scan with gaps must not pass for a clean one. Beside a baseline, only the denials that it did not bring count. */
export function isClean({ recreated, missed, outdated, baked, differences, unread }: ScanReport): boolean {
  if (unread.length > 0 || (outdated && outdated.length + baked.length > 0)) return false;
  return (differences ?? recreated).every(({ allowed }) => allowed) && (!!differences || missed.length === 0);
}

/** Without the owners whose entry in `outdated` names the same steps, so that nothing is said twice. */
export function missedOnly({ missed, outdated = [] }: ScanReport): Missed[] {
  const keysOf = ({ namespace, kind, name, steps }: Missed): string[] =>
    steps.map((step) => JSON.stringify([namespace, kind, name, step.name]));
  const told = new Set(outdated.flatMap(keysOf));
  return missed.filter((entry) => entry.pods.length === 0 || !keysOf(entry).every((key) => told.has(key)));
}

export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function byIdentity(a: Identity, b: Identity): number {
  return compareText(a.namespace, b.namespace) || compareText(a.kind, b.kind) || compareText(a.name, b.name);
}
