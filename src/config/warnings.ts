// What `patchbay check` warns of: a valid config that does less than it seems to.
import { customKindsOf } from '../custom-resources/index.ts';
import { settingsOf, type CustomKind } from '../custom-resources/kind.ts';
import type { Config, SyncedObject } from '../engine/config.ts';
import { mayRead, type Expression } from '../engine/expression.ts';
import { POD_CREATION } from '../engine/handles.ts';
import type { MatchEntry } from '../engine/match.ts';
import type { ConfigReads } from '../engine/reader.ts';
import { ACCOUNTS, isTenantsToWrite } from '../engine/reads.ts';
import { expressionsOf, readsOfExpressions, readsOfStep, type Step } from '../engine/step.ts';
import { matchesAnyGlob } from '../kube/glob.ts';
import { formatPath, isWithin, valueAt, type JsonRecord, type Path } from '../kube/json.ts';
import { shorten } from '../kube/text.ts';
import { formatTime } from '../kube/time.ts';
import { conflictingStepsIn } from './conflicting-steps.ts';
import { misspeltVolumesIn } from './misspelt-volumes.ts';
import { conditionsOfKinds } from './reads.ts';
import { missingValues } from './values.ts';

const CONTROLLER = {
  users: ['system:serviceaccount:kube-system:replicaset-controller', 'system:kube-controller-manager'],
  groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system', 'system:authenticated'],
};

const WRITTEN_BY_TENANT = [['container'], ['object'], ['request', 'name'], ['request', 'object'], ['workload']];
const NAMESPACE_FIELDS = [
  ['object', 'metadata', 'namespace'],
  ['request', 'object', 'metadata', 'namespace'],
];

function readsObject(expression: Expression): boolean {
  const reads = expression.reads.filter((read) => !NAMESPACE_FIELDS.some((path) => isWithin(read, path)));
  return WRITTEN_BY_TENANT.some((path) => mayRead({ reads }, path));
}

function namesController(when: Expression): boolean {
  const isOfKubeSystem = (text: string): boolean => /^\^?system:serviceaccounts?:kube-system/.test(text);
  return mayRead(when, ['request', 'userInfo']) && when.literals.some(isOfKubeSystem);
}

/** The clause, if any, whose truth the object's author decides. */
function tenantClause({ names, percent, objectSelector, annotations, when }: MatchEntry): string | undefined {
  if (names) return 'names';
  if (percent && percent < 100) return 'percent';
  if (objectSelector?.length) return 'objectSelector';
  if (annotations) return 'annotations';
  return when && readsObject(when) ? 'when' : undefined;
}

/** Whether the entry's `users` and `groups` hold for the controller that creates a workload's pods. */
function admitsController(entry: MatchEntry): boolean {
  return (['users', 'groups'] as const).every((clause) =>
    CONTROLLER[clause].some((name) => matchesAnyGlob(entry[clause] ?? ['*'], name)),
  );
}

function* matchWarnings(field: string, match: Step['match'], validatesPods: boolean): Generator<string> {
  const clauses = match?.map(tenantClause) ?? [];
  if (clauses.length > 0 && clauses.every(Boolean)) {
    yield `${field} depends on ${clauses[0]}, so a tenant can write an object that does not match; match by namespace instead`;
  }
  if (validatesPods && match?.every((entry) => !admitsController(entry))) {
    yield `${field} depends on users or groups, but a workload's pods come from its controller, so a Deployment steps around it`;
  }
}

function namesNamespaces({ namespaces, namespaceSelector }: MatchEntry): boolean {
  return (!!namespaces && !namespaces.includes('*')) || !!namespaceSelector?.length;
}

function* exceptWarnings(entry: MatchEntry, index: number, validatesPods: boolean): Generator<string> {
  if (namesNamespaces(entry)) return;
  const clause = tenantClause(entry);
  if (entry.users ?? entry.groups ?? (entry.when && namesController(entry.when))) {
    if (validatesPods && admitsController(entry))
      yield `except[${index}] holds for a controller, and so for the pods of anyone's workload`;
  } else if (clause) {
    yield `except[${index}] depends on ${clause} alone, so any tenant can claim it; add namespaces or namespaceSelector`;
  }
}

function* expiryWarnings({ until }: MatchEntry, index: number, now: Date): Generator<string> {
  if (until && until <= now) yield `except[${index}] ended on ${formatTime(until)}; remove it`;
}

function* expressionWarnings({ mutator, match = [], onError, computed }: Step): Generator<string> {
  const restricting = mutator.handles.flatMap(({ phase, onlyIf = [] }) =>
    phase === 'mutate' ? [] : onlyIf.flatMap(({ anyOf, matches }) => (matches ? [] : anyOf)),
  );
  const fromObject = computed.filter(({ expressions }) => expressions.some(readsObject));
  for (const { path } of fromObject.filter(({ path }) => restricting.includes(String(path[0])))) {
    yield `${formatPath(['options', ...path])} is computed from the object, so a tenant chooses the restriction; use namespaceObject`;
  }
  if (onError === 'skip' && (fromObject.length > 0 || match.some(({ when }) => when && readsObject(when)))) {
    yield 'onError is skip, so a tenant whose object makes an expression fail is not restricted; use onError: deny';
  }
}

function* tenantReadWarnings(
  subject: string,
  expressions: readonly Expression[],
  reads: ConfigReads,
): Generator<string> {
  for (const read of new Set(readsOfExpressions(expressions, reads).filter(isTenantsToWrite))) {
    if (read === ACCOUNTS)
      yield `${subject} depends on serviceAccount, which a tenant chooses and can edit; use namespaceObject`;
    else {
      const name = Object.keys(reads).find((key) => reads[key] === read);
      yield `${subject} depends on reads.${name}, which is in the tenant's namespace, so a tenant who may write ${read.apiResource} decides; give the read a namespace of the platform's`;
    }
  }
}

/** The expressions that decide whether a step denies. An `except` that names namespaces is the platform's choice. */
function decidingExpressions(step: Step): Expression[] {
  const messages = step.computed.filter(({ path }) => step.mutator.isGuard && path[0] === 'message');
  const others = new Set([
    ...messages.flatMap(({ expressions }) => expressions),
    ...(step.except ?? []).filter((entry) => entry.origin ?? namesNamespaces(entry)).map(({ when }) => when),
  ]);
  return expressionsOf(step).filter((expression) => !others.has(expression));
}

function* unusedReadWarnings(config: Config): Generator<string> {
  const { steps, reads = {} } = config;
  const used = [
    ...steps.flatMap((step) => readsOfStep(step, reads)),
    ...readsOfExpressions(conditionsOfKinds(config), reads),
  ];
  for (const [name, read] of Object.entries(reads))
    if (!used.includes(read)) yield `reads.${name}: no expression uses it, yet it takes a right and a watch; remove it`;
}

function* missingValueWarnings(expressions: readonly Expression[], values: JsonRecord): Generator<string> {
  for (const expression of expressions) {
    for (const warning of missingValues(expression, values)) yield `${warning}, in: ${shorten(expression.source, 200)}`;
  }
}

const NAME_FIELDS = [
  ['object', 'metadata', 'name'],
  ['request', 'name'],
  ['request', 'object', 'metadata', 'name'],
];

function* nameWarnings({ takes, match = [], enforceIn = [], computed, mutator }: Step): Generator<string> {
  if (!takes.mutate.has(POD_CREATION)) return;
  const conditions = [...match, ...enforceIn].flatMap(({ when }) => when ?? []);
  const options = computed.filter(({ path }) => !mutator.isGuard || path[0] !== 'message');
  const expressions = [...conditions, ...options.flatMap((option) => option.expressions)];
  const hasName = (paths: readonly Path[]): boolean =>
    paths.some((path) => NAME_FIELDS.some((field) => isWithin(path, field)));
  if (expressions.some(({ tests }) => hasName(tests))) return;
  for (const expression of expressions.filter(({ reads }) => hasName(reads))) {
    const remedy = conditions.includes(expression)
      ? 'use the clause names, as in names: [nightly-*]'
      : 'read workload.name';
    yield `a Deployment's or a Job's pod has no name yet, so this fails on it: ${shorten(expression.source, 200)}; ${remedy}`;
  }
}

/** A step that guards existing objects is meant to select them by their labels, and sees the old labels too. */
function validatedCreations({ targets }: Step): string[] {
  return targets
    .filter(({ phase, operation, subresource }) => phase === 'validate' && operation === 'CREATE' && !subresource)
    .map(({ resource }) => resource);
}

function* stepWarnings(step: Step, { values = {}, reads = {} }: Config, now: Date): Generator<string> {
  const { match = [], enforceIn = [], computed } = step;
  const except = step.except?.filter(({ origin }) => !origin) ?? [];
  for (const [index, entry] of except.entries()) yield* expiryWarnings(entry, index, now);
  const conditions = [...match, ...except, ...enforceIn].flatMap(({ when }) => when ?? []);
  // The options are evaluated only where the conditions let the step apply.
  const tests = conditions.flatMap((when) => when.tests);
  const inOptions = computed.flatMap(({ expressions }) => expressions);
  yield* missingValueWarnings(
    [...conditions, ...inOptions.map((one) => ({ ...one, tests: [...one.tests, ...tests] }))],
    values,
  );
  yield* nameWarnings(step);
  yield* step.mutator.checkWarnings?.(step.written) ?? [];
  if (step.takes.validate.size > 0) yield* tenantReadWarnings('its restriction', decidingExpressions(step), reads);
  const validated = validatedCreations(step);
  if (validated.length === 0) return;
  const validatesPods = validated.includes('pods');
  yield* matchWarnings('match', step.match, validatesPods);
  yield* matchWarnings('enforceIn', step.enforceIn, validatesPods);
  for (const [index, entry] of except.entries()) yield* exceptWarnings(entry, index, validatesPods);
  yield* expressionWarnings(step);
}

/** An entry of the top-level `except` is warned of once, though it is every step's. */
function* topLevelWarnings(
  entry: MatchEntry,
  { steps, values = {}, reads = {} }: Config,
  now: Date,
): Generator<string> {
  const index = entry.origin?.index ?? 0;
  yield* expiryWarnings(entry, index, now);
  for (const warning of missingValueWarnings(entry.when ? [entry.when] : [], values))
    yield `except[${index}]: ${warning}`;
  if (entry.when && !namesNamespaces(entry) && steps.some(({ takes }) => takes.validate.size > 0))
    yield* tenantReadWarnings(`except[${index}]`, [entry.when], reads);
  const validated = steps.flatMap(validatedCreations);
  if (validated.length > 0) yield* exceptWarnings(entry, index, validated.includes('pods'));
}

function* customKindWarnings(kind: CustomKind, config: Config): Generator<string> {
  const { warnings = [], expressions = [] } = kind.checkSettings?.(settingsOf(kind, config)) ?? {};
  yield* warnings;
  for (const warning of missingValueWarnings(expressions, config.values ?? {}))
    yield `${kind.configKey}.match: ${warning}`;
}

function* objectWarnings(
  { match = [], except, template, target }: SyncedObject,
  { values = {} }: Config,
  now: Date,
): Generator<string> {
  const own = except.filter(({ origin }) => !origin);
  for (const [index, entry] of own.entries()) yield* expiryWarnings(entry, index, now);
  yield* missingValueWarnings(
    [...match, ...own].flatMap(({ when }) => when ?? []),
    values,
  );
  if (target.apiResource === 'secrets' && ['data', 'stringData'].some((field) => valueAt(template?.tree, [field])))
    yield "whoever may read Patchbay's pods can read the config, and so this Secret; use copy";
}

export function warningsOfConfig(config: Config, now: Date): { file?: string; message: string }[] {
  const topLevel = (config.except ?? []).flatMap((entry) =>
    [...topLevelWarnings(entry, config, now)].map((message) => ({ file: entry.origin?.file, message })),
  );
  const inSteps = config.steps.flatMap((step) =>
    [...stepWarnings(step, config, now)].map((warning) => ({
      file: step.file,
      message: `step ${step.name}: ${warning}`,
    })),
  );
  const conflicts = [...conflictingStepsIn(config), ...misspeltVolumesIn(config.steps)].map(({ step, message }) => ({
    file: step.file,
    message: `step ${step.name}: ${message}`,
  }));
  const inObjects = (config.objects ?? []).flatMap((object) =>
    [...objectWarnings(object, config, now)].map((warning) => ({ message: `object ${object.name}: ${warning}` })),
  );
  const ofKinds = customKindsOf(config).flatMap((kind) => [...customKindWarnings(kind, config)]);
  return [
    ...topLevel,
    ...[...ofKinds, ...unusedReadWarnings(config)].map((message) => ({ message })),
    ...inSteps,
    ...conflicts,
    ...inObjects,
  ];
}
