import type { KubeObject } from '../kube/objects.ts';
import type { Scope } from './attributes.ts';
import { oneBudgetForAll, type StageBudgets } from './budgets.ts';
import type { Phase } from './handles.ts';
import type { Run } from './outcome.ts';
import { stepsHandling, type Step } from './step.ts';

/** Steps that run together under one set of rules. A plan is a list of stages. */
export interface Stage {
  readonly phase: Phase;
  /** The steps that handle the request in this phase. */
  readonly steps: readonly Step[];
  /** All steps of the same origin, whatever they handle. */
  readonly allSteps: readonly Step[];
  readonly budgets: StageBudgets;
  /** Whether a denial ends the request. If not, the chain goes on, and leaves out a step that never settles. */
  readonly canDeny: boolean;
  /** Runs audited steps as if they were enforced. */
  readonly enforcesEveryStep?: boolean;
  /** The object's record will not name the steps that edit it. */
  readonly isUnrecorded?: boolean;
  /** Later stages get this one's result as if the client had sent it. */
  readonly actsForClient?: boolean;
  /** Takes the place of `runStep`, to limit what the steps may see and edit. */
  readonly runStep?: (step: Step, scope: Scope, chain: Chain) => Run;
}

/** The stage for finding out what its steps would do: it draws on other budgets, and goes on past a denial. */
export function asTrial(stage: Stage, budgets: StageBudgets): Stage {
  return { ...stage, budgets, canDeny: false };
}

/** A stage outside any plan, of those steps that handle the scope's request. All its work draws on the scope's budget. */
export function standaloneStage(allSteps: readonly Step[], phase: Phase, { attributes, budget }: Scope): Stage {
  const steps = stepsHandling(allSteps, attributes.key)[phase];
  return { phase, steps, allSteps, budgets: oneBudgetForAll(budget), canDeny: true };
}

/** A stage while it runs. */
export interface Chain {
  readonly stage: Stage;
  /** The stage's runs so far. */
  readonly runs: readonly Run[];
  /** What is behind `context.rehearse`. Only a validating stage has it. */
  readonly rehearse?: (scope: Scope, object: KubeObject) => KubeObject;
}
