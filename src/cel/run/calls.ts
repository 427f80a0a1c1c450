// Calls: the choice among overloads by the arguments' values.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { noOverloadMessage } from '../check.ts';
import { COST } from '../cost.ts';
import type { Overload } from '../overload.ts';
import type { Call } from '../syntax.ts';
import { formatType, isOpen, typeNamed, type Type } from '../types.ts';
import { fail, kindOf, List, type Value } from '../values.ts';
import { asOptional, type Evaluator } from './frame.ts';

type Test = (value: Value) => boolean;

/** As in Kubernetes, a list is judged by its first item. */
function testFor(type: Type): Test {
  const { name, params } = type;
  if (isOpen(type)) return () => true;
  if (name !== 'list') return (value) => kindOf(value) === name;
  const isItem = testFor(params[0] as Type);
  return (value) => value instanceof List && (value.size === 0 || isItem(value.at(0)));
}

interface Choice {
  readonly tests: readonly Test[];
  readonly run: (...args: (Value | WorkBudget)[]) => Value;
}

/** Shared among calls: a comparison has a dozen overloads, and a replica may hold thousands of tenants' expressions. */
const choicesByOverload = new WeakMap<Overload, Choice>();

function choiceOf(overload: Overload): Choice {
  const choice = choicesByOverload.get(overload) ?? {
    tests: overload.params.map(testFor),
    run: overload.run as Choice['run'],
  };
  choicesByOverload.set(overload, choice);
  return choice;
}

function passes(tests: readonly Test[], values: readonly Value[]): boolean {
  for (let index = 0; index < tests.length; index++) if (!tests[index]?.(values[index] as Value)) return false;
  return true;
}

/** `or` and `orValue` evaluate their argument only if they need it. */
function fallbackEvaluator(name: string, target: Evaluator, fallback: Evaluator): Evaluator {
  return (frame) => {
    frame.budget.spend(COST.step);
    const optional = asOptional(target(frame));
    if (optional.value === undefined) return fallback(frame);
    return name === 'or' ? optional : optional.value;
  };
}

export function callEvaluator(call: Call, overloads: readonly Overload[], args: readonly Evaluator[]): Evaluator {
  if (call.name === 'or' || call.name === 'orValue')
    return fallbackEvaluator(call.name, ...(args as [Evaluator, Evaluator]));
  // Kubernetes does not evaluate what is looked for in `[]`, so that its errors do not count.
  const [, last] = call.args;
  if (call.name === 'in' && last?.kind === 'list' && last.elements.length === 0) return () => false;
  const choices = overloads.map(choiceOf);
  const cost = 2 * COST.step + args.length;
  return (frame) => {
    frame.budget.spend(cost);
    const values: Value[] = [];
    for (const arg of args) values.push(arg(frame));
    for (const { tests, run } of choices) {
      if (passes(tests, values)) return run(...values, frame.budget);
      frame.budget.spend(1);
    }
    fail(
      noOverloadMessage(
        call,
        values.map((value) => formatType(typeNamed(kindOf(value)))),
      ),
    );
  };
}
