// `matches`, and Kubernetes' `find` and `findAll`.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { widthAt } from '../code-points.ts';
import { COST } from '../cost.ts';
import { overload, type CallSite, type Implementation, type Overload } from '../overload.ts';
import { computedPattern, re2OrError, type Re2 } from '../regex.ts';
import { textOf } from '../syntax.ts';
import { CelError, List } from '../values.ts';

type Compile = (pattern: string, budget: WorkBudget) => Re2;

function orFail(compiled: Re2 | CelError): Re2 {
  if (compiled instanceof CelError) throw compiled;
  return compiled;
}

const compileComputed: Compile = (pattern, budget) => orFail(computedPattern(pattern, budget));

/** A literal pattern is compiled, or refused, when the config loads. */
function compilerFor({ args }: CallSite): Compile {
  const literal = textOf(args[1]);
  if (literal === undefined) return compileComputed;
  const compiled = orFail(re2OrError(literal));
  return () => compiled;
}

function matches(compile: Compile): (text: string, pattern: string, budget: WorkBudget) => boolean {
  return (text, pattern, budget) => compile(pattern, budget).find(text, 0, budget, true) !== undefined;
}

function findAll(pattern: Re2, text: string, most: bigint, budget: WorkBudget): List {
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

function withPattern(signature: string, implement: (compile: Compile) => Implementation): Overload {
  return overload(signature, implement(compileComputed), (site) => implement(compilerFor(site)));
}

export const patterns = [
  withPattern('string.matches(string): bool', matches),
  withPattern('matches(string, string): bool', matches),
  withPattern(
    'string.find(string): string',
    (compile) => (text: string, pattern: string, budget: WorkBudget) =>
      text.slice(...(compile(pattern, budget).find(text, 0, budget) ?? [0, 0])),
  ),
  withPattern(
    'string.findAll(string): list<string>',
    (compile) => (text: string, pattern: string, budget: WorkBudget) =>
      findAll(compile(pattern, budget), text, -1n, budget),
  ),
  withPattern(
    'string.findAll(string, int): list<string>',
    (compile) => (text: string, pattern: string, most: bigint, budget: WorkBudget) =>
      findAll(compile(pattern, budget), text, most, budget),
  ),
];
