// A rule that mutates, as its edits for each kind and operation that it matches.
import * as z from 'zod';
import { valueAt, type JsonRecord } from '../../kube/json.ts';
import { loopOver } from '../rules/access.ts';
import type { Edit } from '../rules/edit.ts';
import { and, not, or } from '../rules/logic.ts';
import { isWrittenBy, readsOfEdit } from '../rules/order.ts';
import { OPERATIONS, type MatchEntry, type Variant } from '../rules/steps.ts';
import { FALSE, formOf, isScalar, MISSING, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { parseStrictly } from '../source.ts';
import { contextEntries, withContext } from './context.ts';
import { conditionOfNeed, unlessRuleFails, type FallibleVariant } from './ignored-failures.ts';
import { jsonPatchEdits } from './json-patch.ts';
import { bothEntries, matchEntriesOf, matchBlock, targetsOf } from './match.ts';
import { requiringList } from './missing-lists.ts';
import { conditionsOf, preconditions } from './preconditions.ts';
import { failOnError, inPhase, scopeFor, type Need, type RuleSetting, type Scope } from './scope.ts';
import { strategicMergeEdits } from './strategic-merge.ts';
import { checkKinds, isForKind, matchOfTargets, targetSpec } from './targets.ts';
import { termOfExpression } from './variables.ts';
import { isFreeText, isPlainPlace } from './wildcards.ts';

const patches = {
  patchStrategicMerge: z.record(z.string(), z.unknown()).nullish(),
  patchesJson6902: z.string().nullish(),
  foreach: z.array(z.unknown()).nullish(),
};

const foreach = z.strictObject({
  list: z.string(),
  order: z.enum(['Ascending', 'Descending']).nullish(),
  context: contextEntries,
  preconditions,
  ...patches,
});

const mutate = z.strictObject({
  ...patches,
  targets: z.array(targetSpec).nullish(),
  mutateExistingOnPolicyUpdate: z.unknown().optional(),
});

/** What all sorts of rule have. The keys that this leaves open are those of other sorts, and of reports. */
export const anyRule = z.looseObject({
  match: matchBlock,
  exclude: matchBlock.nullish(),
  context: contextEntries,
  preconditions,
});

const mutateRule = anyRule.extend({ mutate });

export const exceptionSpec = z.looseObject({ match: matchBlock, conditions: preconditions });

/** What a rule's policy adds to the rule. */
export interface PolicySetting extends RuleSetting {
  /** The policy's `matchConditions`. */
  readonly condition: Term;
  readonly ignoresFailure: boolean;
  readonly exceptions: readonly z.infer<typeof exceptionSpec>[];
}

function withCondition(entry: MatchEntry, condition: Term): MatchEntry[] {
  return condition === TRUE ? [entry] : condition === FALSE ? [] : bothEntries(entry, { when: condition });
}

/** The rule's `match` and `except`, or undefined if it is for other requests. */
export function entriesOfRule(
  rule: z.infer<typeof anyRule>,
  { condition, exceptions, policyNamespace }: PolicySetting,
  scope: Scope,
): Pick<Variant, 'match' | 'except'> | undefined {
  const match = matchEntriesOf(rule.match, scope)
    .flatMap((entry) => (policyNamespace ? bothEntries({ namespaces: [policyNamespace] }, entry) : entry))
    .flatMap((entry) => withCondition(entry, condition));
  const excepted = exceptions.flatMap((exception) =>
    matchEntriesOf(exception.match, scope).flatMap((entry) =>
      withCondition(entry, and(...conditionsOf(exception.conditions, scope))),
    ),
  );
  const except = [...matchEntriesOf(rule.exclude, scope), ...excepted];
  return match.length === 0 || except.some((entry) => Object.keys(entry).length === 0) ? undefined : { match, except };
}

function editsOfLoop(fields: z.infer<typeof foreach>, given: Term, outer: Scope, nextPhase: () => number): Edit[] {
  // The patch names entries of the object's own list, so the loop goes through that.
  const { list, takes } = given.selection ?? { list: given };
  if (list === MISSING) return [];
  if (list.member || !['list', 'unknown'].includes(formOf(list.type)))
    throw new Untranslatable('it loops over something that is not a list');
  const loop = loopOver(list, outer.loops);
  const turn = { ...loop, order: fields.order, isFiltered: !!takes };
  const when = takes ? [...outer.when, takes(loop.variable)] : outer.when;
  const inner = withContext(
    { ...outer, when, loops: [...outer.loops, loop], foreach: [...outer.foreach, turn], pointer: undefined },
    fields.context,
  );
  return editsOf(fields, { ...inner, when: [...inner.when, ...conditionsOf(fields.preconditions, inner)] }, nextPhase);
}

/** @param nextPhase each patch sees the object as those before it left it */
function editsOf(written: z.infer<typeof mutate>, scope: Scope, nextPhase: () => number): Edit[] {
  const { patchStrategicMerge, patchesJson6902, foreach: loops } = written;
  if (and(...scope.when) === FALSE) return [];
  if ([patchStrategicMerge, patchesJson6902, loops].filter(Boolean).length !== 1)
    throw new Untranslatable('it needs just one of patchStrategicMerge, patchesJson6902 and foreach');
  if (patchStrategicMerge) return strategicMergeEdits(patchStrategicMerge, scope);
  if (patchesJson6902) return jsonPatchEdits(patchesJson6902, scope);

  return loops!.flatMap((entry) => {
    const fields = parseStrictly(foreach, entry);
    const start = inPhase(scope, nextPhase());
    const given = termOfExpression(fields.list, start);
    failOnError(start, given);
    const outer = requiringList(start, given);
    // A patch that finds its entry by `(name)` finds it in one of the joined lists, so each gets a loop of its own.
    const body = JSON.stringify(entry);
    const lists = body.includes('"(name)"') && !body.includes('elementIndex') ? given.lists : undefined;
    return (lists ?? [given]).flatMap((list) => editsOfLoop(fields, list, outer, nextPhase));
  });
}

function changesCase({ text }: Term): boolean {
  return /\.(lower|upper)Ascii\(\)/.test(text);
}

function writesCaseOfFreeText(value: Term, place: readonly unknown[]): boolean {
  if (value.fields)
    return Object.entries(value.fields).some(([key, one]) => writesCaseOfFreeText(one, [...place, key]));
  const members = value.items ?? value.parts;
  if (members) return members.some((one) => writesCaseOfFreeText(one, place));
  return changesCase(value) && isFreeText(value) && !isPlainPlace(place);
}

/** CEL knows the case of ASCII's letters only. Labels, names and their like take no others. */
function checkLetterCase({ path, value, when }: Edit): void {
  const isCompared = when.some((condition) => changesCase(condition) && /\P{ASCII}/u.test(condition.text));
  if (isCompared || (value && writesCaseOfFreeText(value, path)))
    throw new Untranslatable(
      "it changes the case of a text that may have other letters than ASCII's, which CEL cannot",
    );
}

function variantOf(rule: z.infer<typeof mutateRule>, setting: PolicySetting, bare: Scope): FallibleVariant[] {
  const entries = entriesOfRule(rule, setting, bare);
  if (!entries) return [];
  const { target, operation } = bare;
  const spec = rule.mutate.targets?.find((one) => isForKind(one, target));
  const changed =
    spec && matchOfTargets(spec, entries.match, entries.except.length > 0, withContext(bare, rule.context));
  const targets = changed && (changed.isSelf ? 'self' : 'all');
  const found: Need[] = [];
  const start: Scope = { ...bare, targets, needs: setting.ignoresFailure ? found : undefined };
  const scope = withContext(withContext(start, rule.context), spec?.context);
  let phase = 1;
  const when = [rule.preconditions, spec?.preconditions].flatMap((written) => conditionsOf(written, scope));
  const ofPreconditions = found.splice(0).map((need) => conditionOfNeed(need));
  const given = editsOf(rule.mutate, { ...inPhase(scope, phase), when }, () => ++phase);
  const ofPatches = found.map((need) => conditionOfNeed(need, when));
  // A precondition that fails keeps its own steps from running, unless CEL's `||` drops the failure.
  const hasAny = [rule, spec].some((one) => valueAt(one, ['preconditions', 'any']));
  const edits = unlessRuleFails(given, hasAny ? [...ofPreconditions, ...ofPatches] : ofPatches);
  const needs = [
    ...ofPreconditions,
    ...ofPatches.map((need) => ({ ...or(not(and(...when)), need), mayFail: need.mayFail })),
  ];
  edits.forEach(checkLetterCase);
  if (spec && ['pods', 'jobs.batch'].includes(target.apiResource) && edits.some(({ path }) => path[0] !== 'metadata'))
    throw new Untranslatable(`it changes the spec of a ${target.kind} that exists, which Kubernetes mostly refuses`);
  return [{ target, operation, ...entries, match: changed?.match ?? entries.match, edits, needs }];
}

/** Whether a field that the rule needs may be gone in the chain's next round, by the rule's own doing. */
function removesWhatItReads({ edits }: Variant): boolean {
  const removing = edits.filter(
    ({ action, value }) => action === 'delete' || (action === 'set' && !isScalar(value!.type)),
  );
  return edits
    .flatMap(readsOfEdit)
    .some((read) => removing.some((edit) => isWrittenBy(read, edit) && read.place.length > edit.path.length));
}

export function variantsOfRule(written: JsonRecord, setting: PolicySetting): FallibleVariant[] {
  const rule = parseStrictly(mutateRule, written);
  const targets = targetsOf(rule.match, setting.inputs.customKinds);
  if (rule.mutate.targets?.length) {
    checkKinds(rule.mutate.targets, targets);
    setting.notes.add('Kyverno also changes the objects that exist. For those, run patchbay sync.');
  }
  return targets.flatMap((target) =>
    OPERATIONS.flatMap((operation) => {
      const scope = scopeFor(setting, target, operation);
      const variants = variantOf(rule, setting, scope);
      return variants.some(removesWhatItReads) ? variantOf(rule, setting, { ...scope, isLenient: true }) : variants;
    }),
  );
}
