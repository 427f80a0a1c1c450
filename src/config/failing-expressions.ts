// Expressions that fail through the config's own fault, whatever the object. One that fails on the sample only for want
// of a label or an optional field is none of these: other objects have it.
import type { Scope } from '../engine/attributes.ts';
import { ExpressionFailure, mayRead, type Expression } from '../engine/expression.ts';
import { mismatch, type MatchEntry } from '../engine/match.ts';
import { entriesOf, type Step } from '../engine/step.ts';
import type { ComputedOption } from '../engine/template.ts';
import { formatPath, isRecord, isWithin, own, valueAt, type JsonRecord, type Path } from '../kube/json.ts';
import { fieldsOf, lacksField, structType, typeAt, typeOfResource, type Type } from '../kube/model/types.ts';
import type { Report } from '../kube/schemas.ts';
import { messageOf, quote, shorten, suggest } from '../kube/text.ts';
import { OverBudget, WorkBudget } from '../kube/work-budget.ts';
import { optionFindings } from '../steps/compile.ts';
import { SAMPLE_CONTAINER, sampleScope } from './samples.ts';
import { isConstant } from './values.ts';

/** The budget for each step. An expression that needs more is left to the requests. */
const WORK = 100_000;

/** The subresources whose requests carry the object itself. */
const WHOLE_OBJECT = [undefined, 'ephemeralcontainers', 'resize'];

interface LoadContext {
  readonly values: JsonRecord;
  readonly passesUnknownFields: boolean;
}

const KIND_OF_REQUEST = [
  ['object', 'kind'],
  ['oldObject'],
  ...['kind', 'resource', 'operation'].map((key) => ['request', key]),
];

const KIND_FIELDS = ['group', 'version', 'kind'];
const RESOURCE_FIELDS = ['group', 'version', 'resource'];

/** The structs among the variables that the model lacks, as no API server's OpenAPI has them. */
const STRUCT_FIELDS: Record<string, readonly string[]> = {
  workload: ['kind', 'name', 'bucket'],
  request: [
    ...['uid', 'kind', 'resource', 'subResource', 'requestKind', 'requestResource', 'requestSubResource'],
    ...['name', 'namespace', 'operation', 'userInfo', 'object', 'oldObject', 'dryRun', 'options'],
  ],
  'request.kind': KIND_FIELDS,
  'request.requestKind': KIND_FIELDS,
  'request.resource': RESOURCE_FIELDS,
  'request.requestResource': RESOURCE_FIELDS,
  'request.userInfo': ['username', 'uid', 'groups', 'extra'],
};

function attempt(evaluate: () => unknown): { value?: unknown; error?: unknown } {
  try {
    return { value: evaluate() };
  } catch (error) {
    return { error };
  }
}

function typesOfVariable(variable: PropertyKey | undefined, { targets }: Step): Type[] {
  if (variable === 'container') return [structType('Container')];
  if (variable === 'namespaceObject') return [structType('Namespace')];
  if (variable === 'serviceAccount') return [structType('ServiceAccount')];
  const isObject = variable === 'object' || variable === 'oldObject';
  if (!isObject || !targets.every(({ subresource }) => WHOLE_OBJECT.includes(subresource))) return [];
  return targets.map(({ resource }) => typeOfResource(resource));
}

function notAField(path: Path, known: readonly string[]): string {
  const remedy = suggest(String(path.at(-1)), known);
  return `${formatPath(path)} is not a field; ${remedy} (a field that is newer than Patchbay is read with .?)`;
}

/** Why no request has the last key of this path, if that is so. */
function whyAbsent(path: Path, step: Step, context: LoadContext): string | undefined {
  const key = path.at(-1);
  if (typeof key !== 'string') return undefined;
  const parentPath = path.slice(0, -1);
  const ofStruct = own(STRUCT_FIELDS, formatPath(parentPath));
  if (ofStruct) return ofStruct.includes(key) ? undefined : notAField(path, ofStruct);
  const isRequestsObject = path[0] === 'request' && (path[1] === 'object' || path[1] === 'oldObject');
  const [variable, ...fields] = parentPath.slice(isRequestsObject ? 1 : 0);
  if (variable === 'values') {
    const parent = valueAt(context.values, fields);
    if (isRecord(parent) && own(parent, key) !== undefined) return undefined;
    const keys = isRecord(parent) ? Object.keys(parent) : [];
    const remedy = keys.length > 0 ? suggest(key, keys) : 'set it';
    return `${formatPath(path)} is not set; ${remedy} (a value that may be missing is read with .? and orValue())`;
  }
  if (variable === 'oldObject' && step.targets.every(({ operation }) => operation === 'CREATE'))
    return 'oldObject is null on CREATE, and the step takes no other request';
  const parents = typesOfVariable(variable, step).map((type) => fields.reduce<Type>(typeAt, type));
  const [parent] = parents;
  if (context.passesUnknownFields || !parent || !parents.every((type) => lacksField(type, key))) return undefined;
  return notAField(path, [...(fieldsOf(parent)?.keys() ?? [])]);
}

/** The paths that the expression is known to fail on if they are missing, with their parents first. */
function neededPaths({ indexedPaths, hasBranches }: Expression, { missingPath }: ExpressionFailure): Path[] {
  const { reads, tests } = indexedPaths();
  // A macro's variable may have the name of one of ours.
  const missing = missingPath && reads.some((read) => isWithin(read, missingPath)) ? [missingPath] : [];
  const always = hasBranches ? [] : reads.flatMap((read) => read.map((_, index) => read.slice(0, index + 1)).slice(1));
  return [...missing, ...always.filter((path) => !tests.some((tested) => isWithin(path, tested)))];
}

function faultOf(expression: Expression, step: Step, scope: Scope, context: LoadContext): string | undefined {
  const { error } = attempt(() => expression.evaluate(scope, SAMPLE_CONTAINER));
  if (!(error instanceof ExpressionFailure)) return undefined;
  // A condition of the step may make sure of a field that the model lacks.
  // So may any other expression of a policy, which evaluates only what it needs, and may also go by the request's kind.
  const bare = step.computed.flatMap(({ isBare, expressions }) => (isBare ? expressions : []));
  const guards = [...entriesOf(step).flatMap(({ when }) => when ?? []), ...bare].filter((one) => one !== expression);
  const isGuarded = (path: Path): boolean =>
    path[0] !== 'values' &&
    guards.some(
      (guard) =>
        guard.indexedPaths().tests.some((tested) => isWithin(tested, path)) ||
        (bare.includes(guard) && KIND_OF_REQUEST.some((telling) => mayRead(guard, telling))),
    );
  const absence = neededPaths(expression, error)
    .map((path) => !isGuarded(path) && whyAbsent(path, step, context))
    .find(Boolean);
  if (absence) return `${absence}, in: ${shorten(expression.source, 200)}`;
  return isConstant(expression) ? error.message : undefined;
}

/** Whether the entry's `when` holds, if the config may have a say in that. */
function switchOf({ when }: MatchEntry, scope: Scope): boolean | undefined {
  if (!when || !(isConstant(when) || mayRead(when, ['values']))) return undefined;
  return attempt(() => when.evaluate(scope)).value === true;
}

function checkMatch(step: Step, scope: Scope, context: LoadContext, report: Report): void {
  for (const [index, { when }] of step.match?.entries() ?? []) {
    if (!when) continue;
    const { value = true, error } = isConstant(when) ? attempt(() => when.evaluate(scope)) : {};
    const isCondition = !!error || typeof value === 'boolean';
    const fault = isCondition ? faultOf(when, step, scope, context) : `it gives ${quote(value)}, not true or false`;
    if (fault) report(['match', index, 'when'], fault);
  }
}

function checkOptions(step: Step, scope: Scope, context: LoadContext, report: Report): void {
  const { mutator, computed } = step;
  const constants = new Map<ComputedOption, unknown>();
  // A guard's denial stands even if its message fails.
  for (const option of computed.filter(({ path }) => !mutator.isGuard || path[0] !== 'message')) {
    let fault = option.expressions.map((expression) => faultOf(expression, step, scope, context)).find(Boolean);
    if (!fault && !option.isBare && option.expressions.every(isConstant)) {
      const { value, error } = attempt(() => {
        const result = option.evaluate(scope, undefined);
        return result !== undefined && mutator.mendComputed ? mutator.mendComputed(result, option.path) : result;
      });
      if (!error) constants.set(option, value);
      else if (!(error instanceof OverBudget)) fault = messageOf(error);
    }
    if (fault) report(['options', ...option.path], fault);
  }
  if (constants.size === 0) return;
  for (const { path, message } of optionFindings(step, constants)) {
    const source = [...constants.keys()].find((option) => isWithin(path, option.path));
    report(['options', ...path], source ? `${message}; it comes from ${shorten(source.text, 200)}` : message);
  }
}

/** A step that `values` switch off may read what they lack. A failing `except` only exempts nothing, so it is passed over. */
export function reportFailingExpressions(step: Step, context: LoadContext, report: Report): void {
  const { match, except = [], computed, targets } = step;
  const [target] = targets;
  if (!target || (computed.length === 0 && !match?.some(({ when }) => when))) return;
  const scope = sampleScope(target, match?.[0] ?? {}, new WorkBudget(WORK));
  if (except.some((entry) => switchOf(entry, scope))) return;
  // An entry that holds makes up for another that fails.
  if (match && !attempt(() => !mismatch(match, scope)).value) checkMatch(step, scope, context, report);
  if (!match?.every((entry) => switchOf(entry, scope) === false)) checkOptions(step, scope, context, report);
}
