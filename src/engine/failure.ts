// The ways in which a step fails.
import { OverBudget } from '../kube/work-budget.ts';
import { PATCH_LIMIT_MIB, WORK_LIMIT } from './budgets.ts';

/** A failure whose cause can be told without the object's contents, as the log and audit mode need it. */
export class StepFailure extends Error {
  /** @param detail may quote the object, so only the client that sent the object sees it */
  constructor(
    readonly summary: string,
    detail?: string,
  ) {
    super(detail === undefined ? summary : `${summary}: ${detail}`);
  }
}

export class PatchTooLarge extends Error {}

export type Limit = 'work' | 'patch';

export function limitBehind(error: unknown): Limit | undefined {
  return error instanceof OverBudget ? 'work' : error instanceof PatchTooLarge ? 'patch' : undefined;
}

export const LIMIT_MESSAGES: Record<Limit, string> = {
  work: `the request is past its work budget of ${WORK_LIMIT / 1e6} million units; send a smaller object`,
  patch: `the patch would be past its size limit of ${PATCH_LIMIT_MIB} MiB; send a smaller object`,
};
