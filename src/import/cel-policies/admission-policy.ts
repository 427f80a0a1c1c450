// Kubernetes' MutatingAdmissionPolicy. Each of its bindings gives steps. All three versions have one schema.
import * as z from 'zod';
import { builtInResourceOf, formatApiResource, groupVersionOf } from '../../kube/kinds.ts';
import { meetsRequirement, requirementsOf, type Requirement } from '../../kube/label-selector.ts';
import { labelSelector } from '../../kube/schemas.ts';
import { quote } from '../../kube/text.ts';
import type { Imported, Inventory } from '../inventory.ts';
import { Untranslatable } from '../rules/term.ts';
import { nameOf, ofKinds, parseStrictly, textAt, withoutEmpty, type SourceNode } from '../source.ts';
import { mapExpressions, policyFields, replaceUses, type PolicySpec } from './expressions.ts';
import { matchResources, requestsOf } from './match.ts';
import { importCelPolicies, type CelPolicy, type Translation } from './steps.ts';
import { mayWriteLabel } from './written-labels.ts';

const GROUP = 'admissionregistration.k8s.io';

const policySpec = z.strictObject({
  ...policyFields,
  matchConstraints: matchResources,
  paramKind: z.strictObject({ apiVersion: z.string(), kind: z.string() }).nullish(),
});

const bindingSpec = z.strictObject({
  policyName: z.string(),
  matchResources: matchResources.nullish(),
  paramRef: z
    .strictObject({
      name: z.string().nullish(),
      namespace: z.string().nullish(),
      selector: labelSelector.nullish(),
      parameterNotFoundAction: z.enum(['Allow', 'Deny']).nullish(),
    })
    .nullish(),
});

type Policy = z.infer<typeof policySpec>;
type Binding = z.infer<typeof bindingSpec>;

interface Bound {
  readonly policy: SourceNode;
  readonly binding: SourceNode;
}

const DIFFERENCES = [
  'A MutatingAdmissionPolicy acts on every namespace.',
  "A MutatingAdmissionPolicy runs before any webhook. Its step sees what earlier ones set in a client's own fields.",
];

function uses(spec: PolicySpec, variable: string): boolean {
  let isUsed = false;
  mapExpressions(spec, (source) => replaceUses(source, variable, () => void (isUsed = true)));
  return isUsed;
}

/** The option `params`, which names a read. Without a `paramKind` or a `paramRef`, the variable is null. */
function paramsOf({ paramKind }: Policy, { paramRef }: Binding, inventory: Inventory): object | undefined {
  if (!paramKind || !paramRef) return undefined;
  const { name, namespace, selector, parameterNotFoundAction } = paramRef;
  if (!name === !selector) throw new Untranslatable('its paramRef needs either a name or a selector');
  const { group, version } = groupVersionOf(paramKind);
  const builtIn = builtInResourceOf(paramKind);
  const custom = inventory.customKinds.find((one) => one.group === group && one.kind === paramKind.kind);
  const apiResource = builtIn ? formatApiResource(builtIn) : custom?.apiResource;
  if (!apiResource)
    throw new Untranslatable(
      `the plural and scope of its parameter's kind, ${quote(paramKind.kind)}, are not known; import its CRD too`,
    );
  const key = inventory.reads.declare({
    apiResource,
    version: builtIn?.version === version ? undefined : version,
    ...(custom?.namespaced === false && { clusterScoped: true }),
    namespace: namespace || undefined,
    name: name || undefined,
    selector: selector ? withoutEmpty(selector) : undefined,
  });
  const action = parameterNotFoundAction === 'Allow' ? { parameterNotFoundAction } : {};
  return { expression: name ? `reads.?${key}` : `reads.${key}`, ...action };
}

function specsOf({ policy, binding }: Bound): [Policy, Binding] {
  return [parseStrictly(policySpec, policy.at('spec').value), parseStrictly(bindingSpec, binding.at('spec').value)];
}

function requirementsIn(
  [policy, binding]: [Policy, Binding],
  selector: 'objectSelector' | 'namespaceSelector',
): Requirement[] {
  return [policy.matchConstraints, binding.matchResources].flatMap((one) => requirementsOf(one?.[selector] ?? {}));
}

/** False only where the resources or the namespaces show that no request matches both. */
function mayMeet(own: [Policy, Binding], other: [Policy, Binding], apiResources: readonly string[]): boolean {
  const plurals = ['*', ...apiResources.map((name) => name.split('.')[0])];
  const resources = other[0].matchConstraints.resourceRules?.flatMap((rule) => rule.resources ?? []) ?? [];
  const both = [own, other].flatMap((specs) => requirementsIn(specs, 'namespaceSelector'));
  const canHold = ({ key, operator, values = [] }: Requirement): boolean =>
    operator !== 'In' ||
    values.some((value) => both.every((one) => one.key !== key || meetsRequirement(one, { [key]: value })));
  return resources.some((name) => plurals.includes(name.split('/')[0])) && both.every(canHold);
}

/** The API server matches all selectors before it runs any policy, but a step's sees what other steps have written. */
function checkSelectors(own: Bound, all: readonly Bound[], apiResources: readonly string[]): void {
  const specs = specsOf(own);
  const keys = requirementsIn(specs, 'objectSelector').map(({ key }) => key);
  for (const other of keys.length > 0 ? all.filter((one) => one !== own) : []) {
    const policy = policySpec.safeParse(other.policy.at('spec').value).data;
    const binding = bindingSpec.safeParse(other.binding.at('spec').value).data;
    if (!policy || !binding || !mayMeet(specs, [policy, binding], apiResources)) continue;
    const key = keys.find((one) => mayWriteLabel(policy, one));
    if (key === undefined) continue;
    throw new Untranslatable(
      `it selects by the label ${quote(key)} as a client sends it, and a step would see what ${nameOf(other.policy)} may write there; use a matchCondition`,
    );
  }
}

function translate(bound: Bound, all: readonly Bound[], inventory: Inventory): Translation {
  const [spec, binding] = specsOf(bound);
  if (uses(spec, 'authorizer'))
    throw new Untranslatable("it asks the authorizer about the requester's rights, which no step can");
  const requests = requestsOf([spec.matchConstraints, binding.matchResources ?? {}], inventory.customKinds);
  const apiResources = requests.flatMap((one) => one.apiResources);
  if (uses({ matchConditions: spec.matchConditions }, 'namespaceObject'))
    throw new Untranslatable(
      'its matchConditions read namespaceObject, which is null there in the API server, but not in a step',
    );
  if (apiResources.includes('namespaces') && uses(spec, 'namespaceObject'))
    throw new Untranslatable(
      'it reads namespaceObject, which is null for a Namespace in the API server, but not in a step',
    );
  checkSelectors(bound, all, apiResources);
  const params = paramsOf(spec, binding, inventory);
  // `onError` gives up the whole step, where the API server passes over only the mutation that failed.
  const hasSeveralRuns = Number(spec.mutations?.length) > 1 || !!binding.paramRef?.selector;
  const failurePolicy = spec.failurePolicy === 'Ignore' && hasSeveralRuns ? 'Ignore' : undefined;
  const runsTwice = spec.reinvocationPolicy === 'IfNeeded';
  const reinvocationPolicy = runsTwice ? undefined : 'Never';
  return { requests, spec, options: { params, failurePolicy, reinvocationPolicy }, runsTwice };
}

/** Kyverno can write a MutatingPolicy out as a policy and a binding of this kind. */
function isGeneratedFrom({ value }: SourceNode, documents: readonly SourceNode[]): boolean {
  const owner = (key: string): string => textAt(value, 'metadata', 'ownerReferences', 0, key);
  return (
    owner('kind') === 'MutatingPolicy' &&
    ofKinds(documents, [owner('kind')], 'policies.kyverno.io').some((one) => nameOf(one) === owner('name'))
  );
}

function refusedPolicy(source: SourceNode, reason: string): CelPolicy {
  const refuse = (): never => {
    throw new Untranslatable(reason);
  };
  return { name: nameOf(source), title: source.title, translate: refuse };
}

/** The API server runs policies and bindings in any order, so that of their names is as right as any. */
export async function importAdmissionPolicies(
  documents: readonly SourceNode[],
  inventory: Inventory,
  taken: Set<string>,
): Promise<Partial<Imported> & { readonly used: readonly SourceNode[] }> {
  const given = ['MutatingAdmissionPolicy', 'MutatingAdmissionPolicyBinding'].map((kind) =>
    ofKinds(documents, [kind], GROUP),
  );
  // Of two with one name the later counts, as it would when applied.
  const [policies, bindings] = given.map((sources) => {
    const own = sources.filter((source) => !isGeneratedFrom(source, documents));
    return new Map(
      own.map((source) => [nameOf(source), source] as const).sort(([a], [b]) => Number(a > b) - Number(a < b)),
    );
  }) as [Map<string, SourceNode>, Map<string, SourceNode>];
  const policyOf = (binding: SourceNode): SourceNode | undefined =>
    policies.get(textAt(binding.value, 'spec', 'policyName'));
  const all = [...bindings.values()].flatMap((binding) => {
    const policy = policyOf(binding);
    return policy ? { policy, binding } : [];
  });

  const found = [...policies.values()].flatMap((policy): CelPolicy[] => {
    const own = all.filter((bound) => bound.policy === policy);
    if (own.length === 0)
      return [refusedPolicy(policy, 'it has no binding here, and never runs without one; import its bindings too')];
    return own.map((bound) => ({
      name: nameOf(own.length > 1 ? bound.binding : policy),
      title: `${policy.title}, with its binding ${nameOf(bound.binding)}`,
      translate: () => translate(bound, all, inventory),
    }));
  });
  const orphans = [...bindings.values()].filter((binding) => !policyOf(binding));
  const missing = orphans.map((binding) => refusedPolicy(binding, 'its policy is not here; import that too'));
  const imported = await importCelPolicies([...found, ...missing], inventory, taken);
  return { ...imported, differences: imported.steps.length > 0 ? DIFFERENCES : [], used: given.flat() };
}
