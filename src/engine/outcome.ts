import type { Container, KubeObject } from '../kube/objects.ts';
import type { Limit } from './failure.ts';
import type { Phase } from './handles.ts';
import type { Exemption, Reason } from './match.ts';
import type { Step } from './step.ts';

export const OUTCOMES = [
  'changed',
  'unchanged',
  'unmatched',
  'exempt',
  'skipped',
  'audited',
  'denied',
  'failed',
] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface Edit {
  readonly before: KubeObject;
  readonly after: KubeObject;
}

type Warnings = readonly string[];

/** How one run of one step ended. */
export type Result =
  | { readonly outcome: 'unmatched'; readonly reason: Reason }
  | Exemption
  | { readonly outcome: 'unchanged'; readonly options: unknown; readonly warnings: Warnings }
  | {
      readonly outcome: 'changed';
      readonly options: unknown;
      readonly warnings: Warnings;
      readonly edit: Edit;
      /** What the edit adds to the patch. */
      readonly bytes: number;
    }
  | {
      readonly outcome: 'skipped';
      readonly message: string;
      readonly warnings: Warnings;
      /** The one of the `warnings` that tells of the skip itself. */
      readonly warning?: string;
    }
  | {
      readonly outcome: 'denied';
      readonly message: string;
      /** The message without the object's contents, if it has any. */
      readonly summary?: string;
      readonly warnings: Warnings;
      readonly code: number;
    }
  | {
      readonly outcome: 'failed';
      readonly message: string;
      /** The message without the object's contents. */
      readonly summary: string;
      readonly denies: boolean;
      readonly limit: Limit | undefined;
    };

export interface Run {
  readonly step: Step;
  readonly phase: Phase;
  /** The step is not enforced here, so its edit or its denial is only reported. */
  readonly audited: boolean;
  readonly result: Result;
}

export const FORBIDDEN = 403;

export function skipped(message: string): Result {
  return { outcome: 'skipped', message, warnings: [] };
}

export function denied(message: string): Result {
  return { outcome: 'denied', message, warnings: [], code: FORBIDDEN };
}

/** A failure that does not deny. */
export function failed(message: string, summary = message, limit?: Limit): Result {
  return { outcome: 'failed', message, summary, denies: false, limit };
}

/** The status code, if the result denies the request where it is enforced. */
export function denialCode(result: Result): number | undefined {
  if (result.outcome === 'denied') return result.code;
  return result.outcome === 'failed' && result.denies ? FORBIDDEN : undefined;
}

export function wentWrong({ result }: { readonly result: Result }): boolean {
  return result.outcome === 'denied' || result.outcome === 'failed';
}

/** The run's edit, unless it was only audited. */
export function appliedEdit({ audited, result }: Run): Edit | undefined {
  return result.outcome === 'changed' && !audited ? result.edit : undefined;
}

/** The containers that the run's options have its step add, if the run went through. */
export function containersInjectedBy({ step, result }: Run): readonly Container[] {
  return ('options' in result && step.mutator.injectedContainers?.(result.options)) || [];
}

export function warningsOf({ result }: Run): Warnings {
  return 'warnings' in result ? result.warnings : [];
}
