// Kyverno's ClusterPolicy and Policy, as rules to import and as `objects`.
import * as z from 'zod';
import { matchesAnyGlob } from '../../kube/glob.ts';
import { isRecord, valueAt } from '../../kube/json.ts';
import { listSome } from '../../kube/text.ts';
import { takeName, type ImportedObject } from '../inventory.ts';
import { and } from '../rules/logic.ts';
import { BOOLEAN, PRECEDENCE, termOf, Untranslatable, type Term } from '../rules/term.ts';
import { checkLoads, stemOf, type Rule } from '../rules/translate.ts';
import { parseStrictly, texts, withoutEmpty, type SourceNode } from '../source.ts';
import { skippingAddedEntries } from './added-entries.ts';
import { areExclusive } from './exclusive-rules.ts';
import { objectOfRule } from './generate.ts';
import { unlessOthersFail, failuresOfRule, type FallibleVariant } from './ignored-failures.ts';
import { checkListsStay } from './missing-lists.ts';
import { exceptionSpec, variantsOfRule, type PolicySetting } from './mutate.ts';
import type { Inputs } from './scope.ts';

const policy = z.looseObject({
  kind: z.string(),
  metadata: z.looseObject({
    name: z.string(),
    namespace: z.string().nullish(),
    creationTimestamp: z.string().nullish(),
  }),
  spec: z.looseObject({
    rules: z.array(z.looseObject({ name: z.string() })).nullish(),
    applyRules: z.enum(['All', 'One']).nullish(),
    admission: z.boolean().nullish(),
    generateExisting: z.boolean().nullish(),
    generateExistingOnPolicyUpdate: z.boolean().nullish(),
    failurePolicy: z.string().nullish(),
    webhookConfiguration: z
      .looseObject({
        failurePolicy: z.string().nullish(),
        matchConditions: z.array(z.looseObject({ expression: z.string() })).nullish(),
      })
      .nullish(),
  }),
});

type Policy = z.infer<typeof policy>;
type WrittenRule = NonNullable<Policy['spec']['rules']>[number];

const excepted = z.array(z.looseObject({ policyName: z.string(), ruleNames: texts }));

const ONLY_ONE =
  'with applyRules: One, a rule runs if none before it has changed the object, which a step cannot tell in its next round; give the rules different kinds, namespaces or labels';

/** What a policy is read with. */
export interface PolicyInputs extends Inputs {
  readonly exceptions: readonly SourceNode[];
  /** Gains a line for the rules that stay in Kyverno. */
  readonly leftOut: Set<string>;
}

/** A `matchCondition` is CEL already. What it reads is taken from its text. */
function termOfCondition({ expression }: { expression: string }): Term {
  const places = Array.from(expression.matchAll(/\bobject\b(?:\.\??\w+\b(?!\())*/g), ([path]) => path.split(/\.\??/));
  return {
    ...termOf(expression.trim(), BOOLEAN, PRECEDENCE.choice),
    reads: places.map((place) => ({ place, phase: 0 })),
  };
}

function ignoresFailure({ webhookConfiguration, failurePolicy }: Policy['spec']): boolean {
  return (webhookConfiguration?.failurePolicy ?? failurePolicy) === 'Ignore';
}

function settingOf(
  { kind, metadata, spec }: Policy,
  rule: WrittenRule,
  inputs: PolicyInputs,
  notes: Set<string>,
): PolicySetting {
  if (kind === 'Policy' && !metadata.namespace)
    throw new Untranslatable('its Policy does not say which namespace it is for; set metadata.namespace');
  if (spec.admission === false) throw new Untranslatable('its policy does not act on admission');
  const policyNamespace = kind === 'Policy' ? metadata.namespace! : undefined;
  const name = policyNamespace ? `${policyNamespace}/${metadata.name}` : metadata.name;
  const exceptions = inputs.exceptions.filter(({ value }) =>
    excepted
      .safeParse(valueAt(value, ['spec', 'exceptions']))
      .data?.some(({ policyName, ruleNames }) => policyName === name && matchesAnyGlob(ruleNames ?? [], rule.name)),
  );
  for (const { title } of exceptions) notes.add(`\`except\` has the objects of ${title}.`);
  return {
    inputs,
    notes,
    policyNamespace,
    ignoresFailure: ignoresFailure(spec),
    condition: and(...(spec.webhookConfiguration?.matchConditions ?? []).map(termOfCondition)),
    exceptions: exceptions.map((source) => parseStrictly(exceptionSpec, source.at('spec').value)),
  };
}

/** `kubectl get` may print `mutate: {}` or `generate: {clone: {}}` for a rule of another sort. */
function isOfSort(rule: WrittenRule, sort: 'mutate' | 'generate'): boolean {
  const body = rule[sort];
  return body != null && !(isRecord(body) && Object.keys(sort === 'mutate' ? body : withoutEmpty(body)).length === 0);
}

/** The rules that mutate, or that generate, with their titles. Older versions write the rules for controllers' templates into the policy; a step for pods stands for those. */
function rulesOfSort(
  source: SourceNode,
  { kind, metadata, spec }: Policy,
  sort: 'mutate' | 'generate',
): [WrittenRule, string][] {
  const rules = spec.rules ?? [];
  const names = new Set(rules.map(({ name }) => name));
  const isGenerated = (name: string): boolean => names.has(/^autogen-(?:cronjob-)?(.+)/.exec(name)?.[1] ?? '');
  return [...rules.entries()]
    .filter(([, rule]) => isOfSort(rule, sort) && !isGenerated(rule.name))
    .map(([index, rule]) => [
      rule,
      `rule ${rule.name} of ${kind} ${metadata.name} (${source.at('spec', 'rules', index).place})`,
    ]);
}

function unlessLeftOut<T>(translate: () => T[]): T[] {
  try {
    return translate();
  } catch (error) {
    if (error instanceof Untranslatable) return [];
    throw error;
  }
}

export function rulesOfPolicy(source: SourceNode, inputs: PolicyInputs): Rule[] {
  const fields = source.read(policy);
  const { kind, metadata, spec } = fields;
  const staying = (spec.rules ?? []).filter((rule) => !isOfSort(rule, 'mutate') && !isOfSort(rule, 'generate'));
  if (staying.length > 0) {
    const names = listSome(
      staying.map(({ name }) => name),
      50,
    );
    inputs.leftOut.add(`These rules of ${kind} ${metadata.name} do not mutate, and stay in Kyverno: ${names}.`);
  }

  const mutating = rulesOfSort(source, fields, 'mutate');
  const variantsOf = (rule: WrittenRule, notes = new Set<string>()): FallibleVariant[] =>
    variantsOfRule(rule, settingOf(fields, rule, inputs, notes));
  // A rule's steps depend on the entries that other rules add, so all are read once beforehand.
  const drafts = mutating.map(([rule]) => unlessLeftOut(() => variantsOf(rule)));
  const failures = drafts.map((_, index) => unlessLeftOut(() => failuresOfRule(drafts, index)));
  const mayOverlap = spec.applyRules === 'One' && !areExclusive(drafts);
  return mutating.map(([rule, title], index) => {
    const notes = new Set<string>();
    return {
      name: rule.name,
      title,
      notes,
      engine: 'kyverno',
      runsOnceIn: source,
      onError: ignoresFailure(spec) ? 'skip' : undefined,
      variants() {
        const variants = variantsOf(rule, notes);
        if (mayOverlap) throw new Untranslatable(ONLY_ONE);
        failuresOfRule(drafts, index);
        const later = drafts.slice(index + 1).flat();
        for (const variant of variants) checkListsStay(variant, later);
        return variants
          .map((variant) => unlessOthersFail(variant, failures.toSpliced(index, 1).flat()))
          .map((variant) => skippingAddedEntries(variant, later));
      },
    };
  });
}

/**
 * A `generate` rule that has no entry stays in Kyverno, as one that validates does.
 *
 * @param taken the names of other entries
 */
export async function objectsOfPolicy(
  source: SourceNode,
  inputs: PolicyInputs,
  taken: Set<string>,
): Promise<ImportedObject[]> {
  const fields = source.read(policy);
  const { metadata, spec } = fields;
  const existing = {
    generateExisting: !!(spec.generateExisting ?? spec.generateExistingOnPolicyUpdate),
    created: metadata.creationTimestamp ?? '',
  };
  const [rules, objects] = [rulesOfSort(source, fields, 'generate'), [] as ImportedObject[]];
  for (const [rule, origin] of rules) {
    try {
      if (spec.applyRules === 'One' && rules.length > 1) throw new Untranslatable('its policy has applyRules: One');
      const notes = new Set<string>();
      const object = withoutEmpty(objectOfRule(rule, settingOf(fields, rule, inputs, notes), existing));
      await checkLoads({ steps: [], objects: [{ name: 'object', ...object }] });
      objects.push({
        name: takeName(stemOf(rule.name), taken),
        ...object,
        engine: 'kyverno',
        origin,
        notes: [...notes],
      });
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      inputs.leftOut.add(`Stays in Kyverno: ${origin}: ${error.message}.`);
    }
  }
  return objects;
}
