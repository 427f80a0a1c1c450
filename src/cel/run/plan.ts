// Turns a checked syntax tree into the closures that run it.
import { WorkBudget } from '../../kube/work-budget.ts';
import { BuiltMap } from '../built-map.ts';
import type { Checked } from '../check.ts';
import { COST } from '../cost.ts';
import { CONVERSION_NAMES } from '../library/conversions.ts';
import { childrenOf, type Access, type Binding, type Call, type Element, type Loop, type Node } from '../syntax.ts';
import { BuiltList, NONE, Optional, TypeValue, type CelError, type Value } from '../values.ts';
import { accessEvaluator, checkIndex } from './access.ts';
import { callEvaluator } from './calls.ts';
import { asBool, asOptional, boolOrError, type Evaluator, type Frame } from './frame.ts';
import { LOOPS } from './loops.ts';

type Names = ReadonlyMap<string, Evaluator>;

function readSlot(slot: number): Evaluator {
  return ({ slots }) => slots[slot] as Value;
}

/** What Kubernetes evaluates when it compiles, so that `duration('1d')` is refused then. */
function isConstant(node: Node): boolean {
  if ('elements' in node) return childrenOf(node).every(isConstant);
  if (node.kind !== 'call') return node.kind === 'literal';
  return !node.isMethod && CONVERSION_NAMES.has(node.name) && node.args.every(isConstant);
}

function constantValue(evaluate: Evaluator): Value {
  return evaluate({ budget: new WorkBudget(Infinity), slots: [] });
}

/** One side that gives `decisive` settles it, whatever errors the others give. */
function logicalEvaluator(sides: readonly Evaluator[], decisive: boolean): Evaluator {
  return (frame) => {
    let error: CelError | undefined;
    for (const side of sides) {
      frame.budget.spend(1);
      const result = boolOrError(side, frame);
      if (result === decisive) return decisive;
      if (typeof result !== 'boolean') error ??= result;
    }
    if (error) throw error;
    return !decisive;
  };
}

class Planner {
  constructor(
    private readonly checked: Checked,
    private slots: number,
  ) {}

  plan(node: Node, names: Names): Evaluator {
    const evaluate = this.evaluatorOf(node, names);
    if (!isConstant(node)) return evaluate;
    const value = constantValue(evaluate);
    return () => value;
  }

  private evaluatorOf(node: Node, names: Names): Evaluator {
    switch (node.kind) {
      case 'literal':
        return () => node.value;
      case 'name': {
        const type = new TypeValue(node.name);
        return names.get(node.name) ?? (() => type);
      }
      case 'list':
        return this.list(node.elements, names);
      case 'map':
        return this.map(node.elements, names);
      case '&&':
      case '||':
        return logicalEvaluator(this.planAll(node.args, names), node.kind === '||');
      case '?:': {
        const [condition, ifTrue, ifFalse] = this.planAll(node.args, names) as [Evaluator, Evaluator, Evaluator];
        return (frame) => {
          frame.budget.spend(1);
          return asBool(condition(frame)) ? ifTrue(frame) : ifFalse(frame);
        };
      }
      case 'call':
        return this.call(node, names);
      case 'field':
      case 'index':
        return this.access(node, names);
      case 'loop':
        return this.loop(node, names);
      case 'bind':
        return this.bind(node, names);
      default:
        return this.mapOptional(node, names);
    }
  }

  private planAll(nodes: readonly Node[], names: Names): Evaluator[] {
    return nodes.map((node) => this.plan(node, names));
  }

  private element({ value, optional }: Element, names: Names): (frame: Frame) => Value | undefined {
    const evaluate = this.plan(value, names);
    return optional ? (frame) => asOptional(evaluate(frame)).value : evaluate;
  }

  private list(elements: readonly Element[], names: Names): Evaluator {
    const items = elements.map((element) => this.element(element, names));
    return (frame) => {
      frame.budget.spend(COST.entry + items.length * COST.item);
      return new BuiltList(items.map((item) => item(frame)).filter((item) => item !== undefined));
    };
  }

  private map(elements: readonly Element[], names: Names): Evaluator {
    const entries = elements.map((element) => ({
      keyOf: this.plan(element.key as Node, names),
      valueOf: this.element(element, names),
    }));
    return (frame) => {
      frame.budget.spend(COST.entry + entries.length);
      const map = new BuiltMap();
      for (const { keyOf, valueOf } of entries) {
        const [key, value] = [keyOf(frame), valueOf(frame)];
        if (value !== undefined) map.set(key, value, frame.budget);
      }
      return map;
    };
  }

  private call(call: Call, names: Names): Evaluator {
    const site = { args: call.args, typeOf: this.checked.typeOf };
    const overloads = this.checked.overloadsOf(call).map((overload) => {
      const run = overload.prepare?.(site);
      return run ? { ...overload, run } : overload;
    });
    return callEvaluator(call, overloads, this.planAll(call.args, names));
  }

  private access({ mode, operand, key }: Access, names: Names, isContinued = false): Evaluator {
    const keyOf = this.plan(key, names);
    if (isConstant(key)) checkIndex(constantValue(keyOf));
    const outer = 'operand' in operand ? this.access(operand, names, true) : this.plan(operand, names);
    return accessEvaluator(mode, outer, keyOf, isContinued);
  }

  private loop({ gives, over, variables, filter, body }: Loop, outer: Names): Evaluator {
    const slots = variables.map(() => this.slots++);
    const names = new Map([...outer, ...variables.map((name, index) => [name, readSlot(slots[index] ?? 0)] as const)]);
    const parts = {
      over: this.plan(over, outer),
      slots,
      filter: filter && this.plan(filter, names),
      body: this.plan(body, names),
    };
    return (frame) => LOOPS[gives](parts, frame);
  }

  /** The value is evaluated when it is first read. */
  private bind({ over, variables: [name], body }: Binding, outer: Names): Evaluator {
    const slot = this.slots++;
    const valueOf = this.plan(over, outer);
    const read: Evaluator = (frame) => {
      const known = frame.slots[slot];
      return known === undefined ? (frame.slots[slot] = valueOf(frame)) : known;
    };
    const evaluate = this.plan(body, new Map([...outer, [name, read]]));
    return (frame) => {
      frame.budget.spend(COST.step);
      frame.slots[slot] = undefined;
      return evaluate(frame);
    };
  }

  private mapOptional({ kind, over, variables: [name], body }: Binding, outer: Names): Evaluator {
    const slot = this.slots++;
    const target = this.plan(over, outer);
    const evaluate = this.plan(body, new Map([...outer, [name, readSlot(slot)]]));
    return (frame) => {
      frame.budget.spend(COST.item);
      const { value } = asOptional(target(frame));
      if (value === undefined) return NONE;
      frame.slots[slot] = value;
      return kind === 'optMap' ? new Optional(evaluate(frame)) : evaluate(frame);
    };
  }
}

/** A frame's first slots hold the variables, in their order. */
export function plan(root: Node, variables: readonly string[], checked: Checked): Evaluator {
  const names = new Map(variables.map((name, slot) => [name, readSlot(slot)]));
  return new Planner(checked, variables.length).plan(root, names);
}
