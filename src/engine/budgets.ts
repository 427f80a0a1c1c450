// What one request may cost. docs/operations.md states these limits.
import type { AdmissionRequest } from '../kube/admission.ts';
import { isRecord } from '../kube/json.ts';
import { WorkBudget } from '../kube/work-budget.ts';
import type { Phase } from './handles.ts';

export const WORK_LIMIT = 10_000_000;
export const PATCH_LIMIT_MIB = 8;

/** A request that needs more work than this is heavy. */
export const LIGHT_WORK = 400_000;

/** The cost of making a few copies of an object to compare, in units of work for each unit of its size. */
export const COPYING_COST = 20;

export interface StageBudgets {
  readonly enforced: WorkBudget;
  /** Audited work must never cause a denial, so it draws on a budget of its own. */
  readonly audited: WorkBudget;
  /** For the other steps, once one has used up `enforced` and been skipped. */
  readonly reserve: WorkBudget;
}

export function oneBudgetForAll(budget: WorkBudget): StageBudgets {
  return { enforced: budget, audited: budget, reserve: budget };
}

/** All budgets of one request. `preview` and audit mode make the webhook's two calls in one, so each phase has its own. */
export class Budgets {
  readonly mutate: WorkBudget;
  private readonly validate: WorkBudget;
  private readonly audited: WorkBudget;
  private readonly reserve: WorkBudget;
  /** The budgets that `forSeparateStage` has made. */
  private readonly separate: WorkBudget[] = [];

  constructor(readonly limit: number) {
    this.mutate = new WorkBudget(limit);
    this.validate = new WorkBudget(limit);
    this.audited = new WorkBudget(limit);
    this.reserve = new WorkBudget(limit / 4);
  }

  get isHeavy(): boolean {
    return this.ofPlatform.some(({ spent }) => spent > LIGHT_WORK);
  }

  get isExhausted(): boolean {
    return [...this.ofPlatform, ...this.separate].some((budget) => budget.isExhausted);
  }

  private get ofPlatform(): WorkBudget[] {
    return [this.mutate, this.validate, this.audited, this.reserve];
  }

  forPhase(phase: Phase): StageBudgets {
    return { enforced: this[phase], audited: this.audited, reserve: this.reserve };
  }

  forAudit(): StageBudgets {
    return oneBudgetForAll(this.audited);
  }

  /** Budgets for a stage that must not use up the platform's. It gets at most half of the platform's limit. */
  forSeparateStage(limit = this.limit): StageBudgets {
    const shared = new WorkBudget(Math.min(limit, this.limit / 2));
    const reserve = new WorkBudget(shared.limit / 4);
    this.separate.push(shared, reserve);
    return { enforced: shared, audited: shared, reserve };
  }

  /**
   * Call it between plans that share these budgets. It counts the separate stages' work against the platform's budget,
   * twice, since they got only half of it. Throws `OverBudget` once any budget is used up.
   */
  settle(): void {
    for (const { spent } of this.separate.splice(0)) this.mutate.spend(2 * spent);
    for (const budget of this.ofPlatform) budget.throwIfExhausted();
  }
}

/** V8 keeps a map with more keys as a hash table, which is many times slower to copy or walk. */
export const FAST_KEYS = 100;

/** The work of going through a value once. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return 1 + (value.length >> 9);
  let size = 1;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (isRecord(value)) {
    let keys = 0;
    // No step goes through a manager's field set.
    for (const key in value) size += (++keys > FAST_KEYS ? 8 : 0) + (key === 'fieldsV1' ? 1 : sizeOf(value[key]));
  }
  return size;
}

/** The size of its larger object, so that the steps which an object can afford on creation it can afford on an update. */
export function sizeOfRequest({ object, oldObject }: AdmissionRequest): number {
  return Math.max(sizeOf(object), sizeOf(oldObject));
}
