// `matches`, and Kubernetes' `find` and `findAll`.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { widthAt } from '../code-points.ts';
import { COST } from '../cost.ts';
import { overload, withOptionalLast, type Overload } from '../overload.ts';
import { computedPattern, re2OrError, type Re2 } from '../regex.ts';
import { textOf } from '../syntax.ts';
import { CelError, List, type Value } from '../values.ts';

function orFail(compiled: Re2 | CelError): Re2 {
  if (compiled instanceof CelError) throw compiled;
  return compiled;
}

function matches(text: string, pattern: Re2, budget: WorkBudget): boolean {
  return pattern.find(text, 0, budget, true) !== undefined;
}

function find(text: string, pattern: Re2, budget: WorkBudget): string {
  return text.slice(...(pattern.find(text, 0, budget) ?? [0, 0]));
}

function findAll(text: string, pattern: Re2, most: bigint, budget: WorkBudget): List {
  budget.spend(COST.entry);
  const found: string[] = [];
  const limit = Number(most);
  for (let from = 0, lastEnd = -1; from <= text.length && found.length !== limit;) {
    const [start, end] = pattern.find(text, from, budget) ?? [];
    if (end === undefined) break;
    budget.spend(COST.item);
    // An empty match directly after another does not count.
    if (end !== lastEnd) found.push(text.slice(start, end));
    from = end === from ? end + widthAt(text, end) : end;
    lastEnd = end;
  }
  return new List(found);
}

/** Hands the function its pattern compiled. A literal pattern is compiled, or refused, when the config loads. */
function withCompiledPattern(declared: Overload): Overload {
  const run = declared.run as (text: string, pattern: Re2, ...rest: unknown[]) => Value;
  return {
    ...declared,
    run: (text: string, pattern: string, ...rest: unknown[]) =>
      run(text, orFail(computedPattern(pattern, rest.at(-1) as WorkBudget)), ...rest),
    prepare({ args }) {
      const literal = textOf(args[1]);
      if (literal === undefined) return undefined;
      const compiled = orFail(re2OrError(literal));
      return (text: string, _: string, ...rest: unknown[]) => run(text, compiled, ...rest);
    },
  };
}

export const patterns = [
  overload('string.matches(string): bool', matches),
  overload('matches(string, string): bool', matches),
  overload('string.find(string): string', find),
  ...withOptionalLast('string.findAll(string, int): list<string>', findAll, -1n),
].map(withCompiledPattern);
