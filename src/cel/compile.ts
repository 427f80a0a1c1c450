// The way into this folder: from an expression's text to a program.
import type { WorkBudget } from '../kube/work-budget.ts';
import { check } from './check.ts';
import { COST } from './cost.ts';
import { FUNCTIONS, TYPE_NAMES } from './library/index.ts';
import { parse } from './parse.ts';
import { plan } from './run/plan.ts';
import { pathsRead, pathsTested, stringLiterals } from './syntax.ts';
import { formatType } from './types.ts';
import { checkUntrustedTree } from './untrusted.ts';
import type { Value } from './values.ts';

export { fromJson, fromObject, fromPlainJson, toJson } from './json.ts';

/** An evaluation that fails makes two errors: CEL's, and then the step's. */
export const FAILURE_COST = 2 * COST.error;

export interface Program {
  readonly type: string;
  readonly reads: readonly string[][];
  readonly tests: readonly string[][];
  readonly literals: readonly string[];
  /** Takes the variables' values, in their order. Throws a `CelError` or `OverBudget`. */
  readonly run: (inputs: readonly Value[], budget: WorkBudget) => Value;
}

const isKnown = (name: string, isCalled: boolean): boolean => (isCalled ? FUNCTIONS : TYPE_NAMES).has(name);

/** Comes before `compile` for an untrusted source. Throws what is wrong with its syntax or patterns, or `OverBudget`. */
export function checkUntrusted(source: string, variables: readonly string[], budget: WorkBudget): void {
  checkUntrustedTree(parse(source, isKnown), variables, budget);
}

/** Throws an error that says what is wrong with the source. */
export function compile(source: string, variables: readonly string[]): Program {
  const root = parse(source, isKnown);
  const checked = check(root, variables);
  const evaluate = plan(root, variables, checked);
  return {
    type: formatType(checked.typeOf(root)),
    reads: pathsRead(root).filter(([name = '']) => variables.includes(name)),
    tests: pathsTested(root),
    literals: stringLiterals(root),
    run(inputs, budget) {
      budget.spend(2 * COST.item);
      return evaluate({ budget, slots: [...inputs] });
    },
  };
}
