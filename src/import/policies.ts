// The mutations of Kyverno and of Gatekeeper, with the objects that they refer to, as steps.
import { isRecord } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { collecting, type Problem } from '../yaml/input-error.ts';
import { MUTATOR_KINDS, rulesOfMutators } from './gatekeeper.ts';
import type { Imported, ImportedStep } from './inventory.ts';
import { ConfigMaps, dataOf } from './kyverno/config-maps.ts';
import { ruleOfCelPolicy, rulesOfPolicy } from './kyverno/policy.ts';
import { translateRules, type Rule } from './rules/translate.ts';
import type { SourceNode } from './source.ts';

const KYVERNO_DIFFERENCES = [
  'Kyverno acts on every namespace.',
  "Kyverno also writes a rule for pods into their controllers' templates. A step for pods changes only the pods.",
];

function ofKinds(documents: readonly SourceNode[], kinds: readonly string[], group?: string): SourceNode[] {
  const wanted = kinds.map((kind) => (group ? `${kind}.${group}` : kind));
  return documents.filter(
    ({ value }) => isRecord(value) && typeof value.apiVersion === 'string' && wanted.includes(groupKindOf(value)),
  );
}

/**
 * `used` is the documents that were read: the policies, the PolicyExceptions, and the ConfigMaps behind `values`.
 *
 * @param others the config's other steps, whose names are taken
 */
export async function importPolicies(
  documents: readonly SourceNode[],
  others: readonly ImportedStep[],
  leftOut: Set<string>,
  problems: Problem[],
): Promise<Omit<Imported, 'leftOut'> & { readonly used: ReadonlySet<SourceNode> }> {
  const mutators = ofKinds(documents, MUTATOR_KINDS, 'mutations.gatekeeper.sh');
  const policies = ofKinds(documents, ['ClusterPolicy', 'Policy'], 'kyverno.io');
  const celPolicies = ofKinds(documents, ['MutatingPolicy', 'NamespacedMutatingPolicy'], 'policies.kyverno.io');
  const exceptions = policies.length > 0 ? ofKinds(documents, ['PolicyException'], 'kyverno.io') : [];
  const configMaps = new ConfigMaps(ofKinds(documents, ['ConfigMap']));

  // The API server calls webhooks in the order of their configurations' names, so Gatekeeper's comes first.
  const rules: Rule[] = (await collecting(problems, () => rulesOfMutators(mutators))) ?? [];
  for (const source of policies)
    await collecting(problems, () => rules.push(...rulesOfPolicy(source, configMaps, exceptions, leftOut)));
  for (const source of celPolicies) await collecting(problems, () => rules.push(ruleOfCelPolicy(source)));

  const taken = new Set(others.map(({ name, mutator }) => name ?? mutator));
  const { steps, failures, reads } = await translateRules(problems.length > 0 ? [] : rules, taken);
  const copied = configMaps.readBy(reads);
  return {
    steps,
    failures,
    values: Object.fromEntries([...copied].map(([key, source]) => [key, dataOf(source)])),
    differences: [
      ...(mutators.length > 0 ? ['Gatekeeper acts on every namespace.'] : []),
      ...(policies.length > 0 ? KYVERNO_DIFFERENCES : []),
      ...(copied.size > 0 ? ['`values` is a copy of what the ConfigMaps hold now, and does not follow them.'] : []),
    ],
    used: new Set([...mutators, ...policies, ...celPolicies, ...exceptions, ...copied.values()]),
  };
}
