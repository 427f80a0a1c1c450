// Tells what each document is, and hands it to its reader.
import { isRecord, own, valueAt, type JsonRecord } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { listSome } from '../kube/text.ts';
import { unpackLists } from '../simulate/manifests.ts';
import { collecting, InputError, type Problem } from '../yaml/input-error.ts';
import { inputFiles, STANDARD_INPUT } from '../yaml/input-files.ts';
import { importAdmissionConfiguration, importKubeApi, importPlugin, kubeApiOf } from './admission-configuration.ts';
import { MUTATOR_KINDS, rulesOfMutators } from './gatekeeper/mutator.ts';
import { Inventory, type ImportedStep } from './inventory.ts';
import { ConfigMaps, dataOf } from './kyverno/config-maps.ts';
import { CEL_POLICY_KINDS, ruleOfCelPolicy, rulesOfPolicy } from './kyverno/policy.ts';
import { importLimitRange, limitRangeSteps } from './limit-range.ts';
import { nodeSelectorsOf, pluginSteps } from './pod-plugins.ts';
import { translateRules, type Rule } from './rules/translate.ts';
import { sourcesIn, type SourceNode } from './source.ts';

const KYVERNO_DIFFERENCES = [
  'Kyverno acts on every namespace.',
  "Kyverno also writes a rule for pods into their controllers' templates. A step for pods changes only the pods.",
];

const GATEKEEPER_DIFFERENCES = ['Gatekeeper acts on every namespace.'];

/** Whether the document holds something to import. What policies only refer to is kept too. */
function collectForPolicies(source: SourceNode, into: Inventory): boolean {
  const { value } = source;
  const groupKind = isRecord(value) && typeof value.apiVersion === 'string' ? groupKindOf(value) : '';
  if (groupKind === 'ConfigMap') into.configMaps.push(source);
  if (groupKind === 'PolicyException.kyverno.io') into.policyExceptions.push(source);
  const isKyverno = groupKind === 'ClusterPolicy.kyverno.io' || groupKind === 'Policy.kyverno.io';
  const isGatekeeper = MUTATOR_KINDS.some((kind) => groupKind === `${kind}.mutations.gatekeeper.sh`);
  if (isKyverno) into.kyvernoPolicies.push(source);
  if (isGatekeeper) into.gatekeeperMutators.push(source);
  const isCel = CEL_POLICY_KINDS.includes(groupKind);
  if (isCel) into.celPolicies.push(source);
  return isKyverno || isGatekeeper || isCel;
}

/**
 * The mutations of Kyverno and of Gatekeeper. `used` is the PolicyExceptions, and the ConfigMaps behind `values`.
 *
 * @param others the config's other steps, whose names are taken
 */
async function importPolicies(
  inventory: Inventory,
  others: readonly ImportedStep[],
  problems: Problem[],
): Promise<Omit<Imported, 'leftOut'> & { readonly used: ReadonlySet<SourceNode> }> {
  const { kyvernoPolicies, gatekeeperMutators } = inventory;
  const configMaps = new ConfigMaps(inventory.configMaps);
  // The API server calls webhooks in the order of their configurations' names, so Gatekeeper's comes first.
  const rules: Rule[] = (await collecting(problems, () => rulesOfMutators(gatekeeperMutators))) ?? [];
  for (const source of kyvernoPolicies)
    rules.push(...((await collecting(problems, () => rulesOfPolicy(source, configMaps, inventory))) ?? []));
  for (const source of inventory.celPolicies) await collecting(problems, () => rules.push(ruleOfCelPolicy(source)));

  const taken = new Set(others.map(({ name, mutator }) => name ?? mutator));
  const { steps, leftOut, reads } = await translateRules(problems.length > 0 ? [] : rules, taken);
  const used = configMaps.readBy(reads.map(({ place }) => place));
  return {
    steps,
    failures: leftOut,
    values: Object.fromEntries([...used].map(([key, source]) => [key, dataOf(source)])),
    differences: [
      ...(gatekeeperMutators.length > 0 ? GATEKEEPER_DIFFERENCES : []),
      ...(kyvernoPolicies.length > 0 ? KYVERNO_DIFFERENCES : []),
      ...(used.size > 0 ? ['`values` is a copy of what the ConfigMaps hold now, and does not follow them.'] : []),
    ],
    used: new Set([...used.values(), ...(kyvernoPolicies.length > 0 ? inventory.policyExceptions : [])]),
  };
}

export interface Imported {
  readonly steps: readonly ImportedStep[];
  /** One line for each thing that was found and has no step. */
  readonly leftOut: readonly string[];
  /** One line for each rule of another engine that mutates, and has no step. */
  readonly failures: readonly string[];
  readonly values: JsonRecord;
  /** How the steps differ by design from what they were made of, and how to hand over to them. */
  readonly differences: readonly string[];
}

/** The plugins' own files, by the group of their apiVersion or by their kind. */
const PLUGIN_FILES: Record<string, string> = {
  'podtolerationrestriction.admission.k8s.io': 'PodTolerationRestriction',
  'eventratelimit.admission.k8s.io': 'EventRateLimit',
  'resourcequota.admission.k8s.io': 'ResourceQuota',
  PodSecurityConfiguration: 'PodSecurity',
  ResourceQuotaConfiguration: 'ResourceQuota',
};

function textAt(object: unknown, key: string): string {
  const value = valueAt(object, [key]);
  return typeof value === 'string' ? value : '';
}

function pluginOf(source: SourceNode): string | undefined {
  if (nodeSelectorsOf(source)) return 'PodNodeSelector';
  if (source.find('imagePolicy')) return 'ImagePolicyWebhook';
  const [group = ''] = textAt(source.value, 'apiVersion').split('/');
  return own(PLUGIN_FILES, group) ?? own(PLUGIN_FILES, textAt(source.value, 'kind'));
}

function withKinds(document: SourceNode): [SourceNode, string][] {
  return unpackLists(document.value).map(({ value, path }) => [document.at(...path), textAt(value, 'kind')]);
}

/** Whether the document is of a sort that can be imported. */
async function importDocument(source: SourceNode, kind: string, into: Inventory): Promise<boolean> {
  const plugin = pluginOf(source);
  const kubeApi = kubeApiOf(source);
  if (kind === 'LimitRange') importLimitRange(source, into);
  else if (plugin) importPlugin(plugin, source, source, into);
  else if (kind === 'AdmissionConfiguration') await importAdmissionConfiguration(source, into);
  else if (kubeApi) {
    for (const configuration of await importKubeApi(kubeApi, into)) {
      // The API server takes PodNodeSelector's own file in place of an AdmissionConfiguration.
      if (nodeSelectorsOf(configuration)) importPlugin('PodNodeSelector', configuration, configuration, into);
      else await importAdmissionConfiguration(configuration, into);
    }
  } else return collectForPolicies(source, into);
  return true;
}

const SORTS =
  "an AdmissionConfiguration, a plugin's own file, an RKE cluster file with a kube-api section, a LimitRange, or a policy of Kyverno or Gatekeeper";

const PLUGIN_DIFFERENCES = [
  'The built-in plugins act on every namespace.',
  'The API server runs its plugins and LimitRanges before any webhook. Remove them only once the namespaces have opted in.',
];

function passedOver(documents: readonly [SourceNode, string][]): string[] {
  const kindsByFile = new Map<string, Set<string>>();
  for (const [source, kind] of documents) {
    const kinds = kindsByFile.get(source.file) ?? new Set();
    kindsByFile.set(source.file, kinds.add(kind || `the document at ${source.place}`));
  }
  return [...kindsByFile].map(([file, kinds]) => `Passed over in ${file}: ${listSome([...kinds])}.`);
}

/** Throws an `InputError` with the problems of all files: half a config would look like a whole one. */
export async function importFiles(paths: readonly string[]): Promise<Imported> {
  const inputs = await inputFiles(paths);
  const inventory = new Inventory(inputs.map(({ file }) => file));
  const problems: Problem[] = [];
  const others: [SourceNode, string][] = [];
  let recognised = false;

  for (const input of inputs) {
    const { file } = input;
    const documents = await collecting(problems, async () => sourcesIn(await input.read(), file));
    for (const [source, kind] of documents?.flatMap(withKinds) ?? []) {
      if (await collecting(problems, () => importDocument(source, kind, inventory))) recognised = true;
      else others.push([source, kind]);
    }
  }
  const steps =
    problems.length > 0 ? [] : [...pluginSteps(inventory.plugins), ...limitRangeSteps(inventory.limitRanges)];
  const policies = await importPolicies(inventory, steps, problems);

  if (!recognised && problems.length === 0) {
    for (const path of paths) {
      problems.push({ file: path === '-' ? STANDARD_INPUT : path, message: `holds nothing to import; give ${SORTS}` });
    }
  }
  // A file that is both given and named by another is read twice.
  const distinct = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
  if (distinct.size > 0) throw new InputError([...distinct.values()]);
  return {
    steps: [...steps, ...policies.steps],
    leftOut: [...inventory.leftOut, ...passedOver(others.filter(([source]) => !policies.used.has(source)))],
    failures: policies.failures,
    values: policies.values,
    differences: [...(steps.length > 0 ? PLUGIN_DIFFERENCES : []), ...policies.differences],
  };
}
