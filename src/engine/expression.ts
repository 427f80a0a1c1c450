import type * as Cel from '../cel/compile.ts';
import type { Value } from '../cel/values.ts';
import { isWithin, type JsonRecord, type Path } from '../kube/json.ts';
import type { Container } from '../kube/objects.ts';
import { messageOf, shorten } from '../kube/text.ts';
import { OverBudget, type WorkBudget } from '../kube/work-budget.ts';
import { namespaceOf, type Scope } from './attributes.ts';
import { StepFailure } from './failure.ts';
import { readNamesIn, readsIn, serviceAccountIn } from './reads.ts';
import { workloadIn } from './workload.ts';

export interface Expression {
  readonly source: string;
  /** Its type in CEL's words; `dyn` if only a request can tell. */
  readonly type: string;
  /** The paths that it reads, each from a variable, as far as the syntax tree tells: `request['name']` reads `['request', 'name']`. */
  readonly reads: readonly Path[];
  /** Those of the paths, or their parents, that it asks for with `has()` or `?`. */
  readonly tests: readonly Path[];
  readonly indexedPaths: Cel.Program['indexedPaths'];
  readonly literals: readonly string[];
  /** The config's `values`, to which it is bound. */
  readonly values?: JsonRecord;
  readonly flowsOf: Cel.Program['flowsOf'];
  /** Without branches, it fails whenever one of its `reads` does. */
  readonly hasBranches: boolean;
  /** JSON, or undefined for an empty optional. Throws a `StepFailure`, or `OverBudget`. */
  evaluate(scope: Scope, container?: Container, variables?: Value): unknown;
  /** As CEL has it, for another expression to read. It throws CEL's own errors, which that one may absorb. */
  celValue(scope: Scope, container?: Container, variables?: Value): Value;
}

export class ExpressionFailure extends StepFailure {
  /** @param missingPath the read that found no such key, if that was the cause */
  constructor(
    source: string,
    cause: string,
    readonly missingPath: Path | undefined,
  ) {
    super(`the expression ${source} failed`, cause);
  }
}

/** Whether its value can depend on what is at this path. */
export function mayRead({ reads }: Pick<Expression, 'reads'>, path: Path): boolean {
  return reads.some((read) => isWithin(read, path) || isWithin(path, read));
}

let cel: typeof Cel | undefined;

/** Must come before `compileExpression`. A config without expressions never loads the language. */
export async function loadCel(): Promise<void> {
  cel ??= await import('../cel/compile.ts');
}

function loadedCel(): typeof Cel {
  if (!cel) throw new Error('loadCel() must come before the first expression');
  return cel;
}

/** What one evaluation takes its variables from. */
interface Inputs {
  readonly scope: Scope;
  readonly container: Container | undefined;
  /** A policy's. */
  readonly variables: Value;
  /** The keys of `reads` that the expression uses, or undefined for all. */
  readonly readNames: string[] | undefined;
}

/** The variables of an expression, each with the function that gives its value. */
type Variables = Readonly<Record<string, (inputs: Inputs) => Value>>;

type Converters = Pick<typeof Cel, 'fromJson' | 'fromObject'>;

/** @param values the config's. A tenant's expression gets none, and so cannot copy out what only Patchbay may read. */
function variablesOf({ fromJson, fromObject }: Converters, values?: JsonRecord): Variables {
  const ofRequest: Variables = {
    object: ({ scope }) => fromObject(scope.object),
    oldObject: ({ scope }) => fromObject(scope.oldObject),
    request: ({ scope }) => fromJson(scope.attributes.request),
    namespaceObject: ({ scope }) => fromObject(namespaceOf(scope)),
    container: ({ container }) => fromJson(container),
    workload: ({ scope }) => fromJson(workloadIn(scope)),
  };
  if (!values) return ofRequest;
  const constants = loadedCel().fromPlainJson(values);
  return {
    ...ofRequest,
    values: () => constants,
    reads: ({ scope, readNames }) => fromJson(readsIn(scope, readNames)),
    serviceAccount: ({ scope }) => fromObject(serviceAccountIn(scope)),
  };
}

/** Throws unless the source can be compiled within the budget. */
export function checkUntrustedExpression(source: string, budget: WorkBudget): void {
  loadedCel().checkUntrusted(source, Object.keys(variablesOf(loadedCel())), budget);
}

function causeOf(error: unknown): string {
  return shorten(messageOf(error), 200);
}

interface CompileOptions {
  readonly variables: Variables;
  readonly values: JsonRecord | undefined;
  readonly wanted?: 'bool';
  readonly isPolicy?: boolean;
}

function compileProgram(source: string, { variables, wanted, isPolicy }: CompileOptions): Cel.Program {
  try {
    const program = loadedCel().compile(source, Object.keys(variables), isPolicy);
    const { type } = program;
    if (wanted && type !== wanted && type !== 'dyn') throw new Error(`its type is ${type}, not ${wanted}`);
    return program;
  } catch (error) {
    throw new Error(`${causeOf(error)}, in: ${shorten(source, 200)}`, { cause: error });
  }
}

function compileWith(written: string, options: CompileOptions): Expression {
  const { FAILURE_COST, MissingKey, toJson } = loadedCel();
  const { run, ...known } = compileProgram(written, options);
  const source = written.trim().replace(/\s+/g, (space) => (space.includes('\n') ? ' ' : space));
  // Only the variables that it reads get a value, since some take a read of the cluster.
  const getters = Object.entries(options.variables).map(([name, get]) => (mayRead(known, [name]) ? get : undefined));
  const readsContainer = mayRead(known, ['container']);
  const readNames = readNamesIn(known.reads);
  const sharedByContainers = new WeakMap<Scope, Value>();

  function celValue(scope: Scope, container?: Container, variables: Value = null): Value {
    const isShared = container && !readsContainer;
    if (isShared && sharedByContainers.has(scope)) return sharedByContainers.get(scope) as Value;
    const inputs = { scope, container, variables, readNames };
    const slots = getters.map((get) => (get ? get(inputs) : null));
    const value = run(slots, scope.budget);
    if (isShared) sharedByContainers.set(scope, value);
    return value;
  }

  return {
    source,
    ...known,
    values: options.values,
    celValue,
    evaluate(scope, container, variables) {
      const { budget } = scope;
      try {
        // Each container pays for its own copy, which is then validated and merged.
        return toJson(celValue(scope, container, variables), budget);
      } catch (error) {
        // A StepFailure is that of a read.
        if (error instanceof OverBudget || error instanceof StepFailure) throw error;
        budget.spend(FAILURE_COST);
        throw new ExpressionFailure(source, causeOf(error), error instanceof MissingKey ? error.path : undefined);
      }
    },
  };
}

/**
 * Throws an error that says what is wrong with the source.
 *
 * @param values the config's; without them, there is no such variable, nor `reads` or `serviceAccount`
 */
export function compileExpression(written: string, wanted?: 'bool', values?: JsonRecord): Expression {
  return compileWith(written, { variables: variablesOf(loadedCel(), values), values, wanted });
}

/** As `compileExpression`, for a `policy` step. As in Kubernetes, missing labels and annotations are no empty maps. */
export function compilePolicyExpression(written: string, values?: JsonRecord): Expression {
  const { fromPlainJson } = loadedCel();
  const variables: Variables = {
    ...variablesOf({ fromJson: fromPlainJson, fromObject: fromPlainJson }, values),
    variables: (inputs) => inputs.variables,
    params: ({ scope }) => fromPlainJson(scope.params),
  };
  return compileWith(written, { variables, values, isPolicy: true });
}

/** A policy's `variables`. Each is evaluated when it is first read, in the scope of that moment. */
export function lazyVariables(named: readonly (readonly [string, Expression])[], scope: () => Scope): Value {
  const { LazyMap } = loadedCel();
  return new LazyMap(new Map(named.map(([name, one]) => [name, (all) => one.celValue(scope(), undefined, all)])));
}
