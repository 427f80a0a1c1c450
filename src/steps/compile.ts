// From a step as written to a step that can run. Every part is examined even if another is wrong.
import type * as z from 'zod';
import { builtInMutators } from '../../mutators/index.ts';
import { compileExpression, mayRead, type Expression } from '../engine/expression.ts';
import { optionsBehindRules, resolveHandles, targetKey, type Target } from '../engine/handles.ts';
import type { MatchEntry } from '../engine/match.ts';
import type { Mutator } from '../engine/mutator.ts';
import { computedOptions, fixedOptions, type OptionSource } from '../engine/options.ts';
import { entriesOf, ENTRY_FIELDS, expressionsOf, type EntryField, type Step } from '../engine/step.ts';
import { compileTemplate, fillTemplate, type ComputedOption, type Template } from '../engine/template.ts';
import { isRecord, isWithin, type JsonRecord } from '../kube/json.ts';
import { requirementsOf } from '../kube/label-selector.ts';
import { UNKNOWN, type Report } from '../kube/schemas.ts';
import { messageOf } from '../kube/text.ts';
import { parseTime } from '../kube/time.ts';
import { examine, type Finding } from '../yaml/findings.ts';
import { newerFieldsOf } from './requirements.ts';
import { exceptEntries, stepSchema, type WrittenEntry } from './schema.ts';

/** What a value of each of CEL's scalar types could pass for, in zod's words. */
const ZOD_TYPES: Record<string, readonly string[]> = {
  string: ['string'],
  int: ['number', 'int'],
  double: ['number', 'int'],
  bool: ['boolean'],
};

function hasWrongType({ type, path }: ComputedOption, finding: Finding, mutator: Mutator, isModule: boolean): boolean {
  const { expected } = finding;
  if (!expected || finding.path.length > path.length || !ZOD_TYPES[type]) return false;
  // A built-in mutator's `mendComputed` only ever makes text.
  if (mutator.mendComputed && (isModule || expected.types.includes('string'))) return false;
  return !ZOD_TYPES[type].some((name) => expected.types.includes(name));
}

/** A module's own rule across fields, or its choice among alternatives, may have gone by an `UNKNOWN`. */
function isAboutOneValue({ code, input }: z.core.$ZodIssue): boolean {
  return (code !== 'custom' && code !== 'invalid_union') || typeof input !== 'object';
}

/**
 * Each expression without a result stands as `UNKNOWN`, which no type accepts, so zod skips the rules of all that holds one.
 */
export function optionFindings(
  { mutator, tree, computed, isModule }: Pick<Step, 'mutator' | 'tree' | 'computed' | 'isModule'>,
  results: ReadonlyMap<ComputedOption, unknown> = new Map(),
): Finding[] {
  const withUnknowns = fillTemplate(tree, (option) => (results.has(option) ? results.get(option) : UNKNOWN));
  const { findings } = examine(mutator.options, withUnknowns, isModule ? isAboutOneValue : undefined);
  return findings.flatMap((finding) => {
    if (finding.thrown) return [];
    const option = computed.find((one) => !results.has(one) && isWithin(finding.path, one.path));
    if (!option || finding.aboutKey) return [finding];
    if (!hasWrongType(option, finding, mutator, isModule)) return [];
    return [
      {
        path: option.path,
        message: `must be ${finding.expected?.words}, but this always gives the type ${option.type}`,
      },
    ];
  });
}

/** What a config gives to each of its steps. */
export interface Shared {
  /** Without the config's `values`, expressions have no variable `values`. */
  readonly values?: JsonRecord;
  readonly except?: readonly MatchEntry[];
}

const SPEC_PATHS = [['container'], ['object', 'spec'], ['request', 'object', 'spec']];

function isModule(mutator: Mutator): boolean {
  return !builtInMutators.includes(mutator);
}

function compileConditions(
  written: JsonRecord,
  field: EntryField,
  report: Report,
  values?: JsonRecord,
): (Expression | undefined)[] {
  const entries = written[field];
  return [entries].flat().map((entry, index) => {
    if (!isRecord(entry) || typeof entry.when !== 'string') return undefined;
    try {
      if (entry.when.trimStart().startsWith('${{')) throw new Error('when is CEL already; remove the ${{ }} around it');
      const when = compileExpression(entry.when, 'bool', values);
      if (mayRead(when, ['container'])) throw new Error('the variable container does not exist in a condition');
      return when;
    } catch (error) {
      report(Array.isArray(entries) ? [field, index, 'when'] : [field, 'when'], `bad expression: ${messageOf(error)}`);
      return undefined;
    }
  });
}

function toEntries(
  written: WrittenEntry | WrittenEntry[] | undefined,
  conditions: (Expression | undefined)[],
): MatchEntry[] | undefined {
  if (!written) return undefined;
  // The spread comes last: Node 20 gives each object a hidden class of its own if keys follow one, which is slow to match.
  return [written].flat().map(({ namespaceSelector, objectSelector, when, until, ...others }, index) => ({
    namespaceSelector: namespaceSelector && requirementsOf(namespaceSelector),
    objectSelector: objectSelector && requirementsOf(objectSelector),
    when: when === undefined ? undefined : conditions[index],
    until: until === undefined ? undefined : parseTime(until),
    ...others,
  }));
}

/** A file's top-level `except`. Reports what its schema cannot see. */
export function compileExcept(written: JsonRecord, values: JsonRecord, report: Report): MatchEntry[] {
  const conditions = compileConditions(written, 'except', report, values);
  return toEntries(exceptEntries.safeParse(written.except).data, conditions) ?? [];
}

function compileOptions(
  mutator: Mutator,
  written: unknown,
  report: Report,
  values?: JsonRecord,
): Template & { source?: OptionSource } {
  let isValid = true;
  const reportOption: Report = (path, message) => {
    isValid = false;
    report(['options', ...path], message);
  };
  const template = compileTemplate(written, reportOption, values, mutator.bareExpressions);
  const computed = template.computed.filter(({ isBare }) => !isBare);
  const literalOnly = optionsBehindRules(mutator.handles);
  for (const { path } of computed) {
    if (path.length === 0 || literalOnly.includes(String(path[0]))) {
      reportOption(path, "cannot be an expression, since the webhook's rules are made from it; write the value itself");
    }
  }

  const { data, findings } =
    computed.length > 0
      ? { data: undefined, findings: optionFindings({ ...template, mutator, isModule: isModule(mutator) }) }
      : examine(mutator.options, mutator.bareExpressions ? written : template.tree);
  for (const { path, message } of findings) reportOption(path, message);
  if (!isValid) return template;
  return { ...template, source: computed.length > 0 ? computedOptions(mutator, template) : fixedOptions(data) };
}

/** The `match` of something other than a step. Reports what its schema cannot see. */
export function compileMatch(written: JsonRecord, report: Report, values?: JsonRecord): MatchEntry[] | undefined {
  const conditions = compileConditions(written, 'match', report, values);
  return toEntries(stepSchema.shape.match.safeParse(written.match).data, conditions);
}

function targetKeysOf(targets: readonly Target[], test: (target: Target) => boolean): Set<string> {
  return new Set(targets.filter(test).map(targetKey));
}

/** Reports what `stepSchema` cannot see. Without a mutator, it checks what it can. */
export function compileStep(
  written: JsonRecord,
  mutator: Mutator | undefined,
  report: Report,
  shared: Shared = {},
): Step | undefined {
  const [match = [], except = [], enforceIn = []] = ENTRY_FIELDS.map((field) =>
    compileConditions(written, field, report, shared.values),
  );
  if (written.enforceIn !== undefined && written.mode !== 'audit') {
    report(['enforceIn'], 'has no effect on a step that is enforced everywhere; add mode: audit, or use match');
  }
  if (!mutator) return undefined;
  const { source, tree, computed } = compileOptions(mutator, written.options ?? {}, report, shared.values);
  const fields = stepSchema.safeParse(written).data;
  if (!source || !fields) return undefined;

  const ownExcept = toEntries(fields.except, except);
  const entries = {
    match: toEntries(fields.match, match),
    except: shared.except?.length ? [...(ownExcept ?? []), ...shared.except] : ownExcept,
    enforceIn: toEntries(fields.enforceIn, enforceIn),
  };
  const expressions = expressionsOf({ ...entries, computed });
  const phases = (['mutate', 'validate'] as const).filter((phase) => mutator[phase] !== undefined);
  const targets = resolveHandles(mutator.handles, phases, written.options);
  if (targets.length === 0) {
    const awaited = new Set(mutator.handles.flatMap(({ onlyIf }) => onlyIf?.[0]?.anyOf ?? []));
    const remedy =
      awaited.size > 0 ? `give it one of ${[...awaited].join(', ')}` : "no handle fits the mutator's functions";
    report(['options'], `the step would do nothing; ${remedy}`);
  }
  const readsSpec = (expression: Expression): boolean => SPEC_PATHS.some((path) => mayRead(expression, path));
  return {
    name: fields.name ?? mutator.name,
    origin: 'platform',
    mutator,
    reference: fields.mutator,
    mode: fields.mode,
    onError: fields.onError,
    ...entries,
    options: source,
    written: written.options,
    tree,
    computed,
    isModule: isModule(mutator),
    readsAnyField: isModule(mutator) || !!mutator.shortcuts?.readsAnyField || expressions.some(readsSpec),
    ...newerFieldsOf({ mutator, written: written.options, tree }),
    targets,
    takes: {
      mutate: targetKeysOf(targets, ({ phase }) => phase === 'mutate'),
      validate: targetKeysOf(targets, ({ phase }) => phase === 'validate'),
      withParent: targetKeysOf(targets, ({ needsParent }) => needsParent),
    },
    needsNamespace:
      !!mutator.needs?.includes('namespace') ||
      entriesOf(entries).some((entry) => entry.namespaceSelector) ||
      expressions.some((expression) => mayRead(expression, ['namespaceObject'])),
  };
}
