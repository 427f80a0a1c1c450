// Tells what each document is, and hands it to its reader.
import { own } from '../kube/json.ts';
import { collecting, InputError, type Problem } from '../yaml/input-error.ts';
import { inputFiles, STANDARD_INPUT } from '../yaml/input-files.ts';
import { importAdmissionConfiguration, importKubeApi, importPlugin, kubeApiOf } from './admission-configuration.ts';
import { importAdmissionPolicies } from './cel-policies/admission-policy.ts';
import { importKyvernoCel } from './cel-policies/kyverno-policy.ts';
import { kindDefinedBy, type CustomKind } from './custom-kinds.ts';
import { withEngineExclusions } from './exclusions/index.ts';
import { rulesOfMutators } from './gatekeeper/mutator.ts';
import { injectorsIn } from './gatekeeper/other-webhooks.ts';
import { MUTATOR_KINDS } from './gatekeeper/spec.ts';
import { combined, Inventory, type Imported, type ImportedObject, type ImportedStep } from './inventory.ts';
import { KYVERNO_DIFFERENCES } from './kyverno/differences.ts';
import { Lookups } from './kyverno/lookups.ts';
import { objectsOfPolicy, rulesOfPolicy } from './kyverno/policy.ts';
import { importLimitRange, limitRangeSteps } from './limit-range.ts';
import { nodeSelectorsOf, pluginSteps } from './pod-plugins.ts';
import { translateRules, type Rule } from './rules/translate.ts';
import { nameOf, ofKinds, sourcesIn, textAt, type SourceNode } from './source.ts';
import { unreadAmong } from './unread.ts';
import { hasOtherWebhook, registrationsBesideGatekeeper, registrationsIn } from './webhooks.ts';

/** The plugins' own files, by the group of their apiVersion or by their kind. */
const PLUGIN_FILES: Record<string, string> = {
  'podtolerationrestriction.admission.k8s.io': 'PodTolerationRestriction',
  'eventratelimit.admission.k8s.io': 'EventRateLimit',
  'resourcequota.admission.k8s.io': 'ResourceQuota',
  PodSecurityConfiguration: 'PodSecurity',
  ResourceQuotaConfiguration: 'ResourceQuota',
};

function pluginOf(source: SourceNode): string | undefined {
  if (nodeSelectorsOf(source)) return 'PodNodeSelector';
  if (source.find('imagePolicy')) return 'ImagePolicyWebhook';
  const [group = ''] = textAt(source.value, 'apiVersion').split('/');
  return own(PLUGIN_FILES, group) ?? own(PLUGIN_FILES, source.kind);
}

/** Whether the document holds settings of the API server, or a LimitRange. */
async function importDocument(source: SourceNode, into: Inventory): Promise<boolean> {
  const { kind } = source;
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
  } else return false;
  return true;
}

/**
 * The mutations of Kyverno and of Gatekeeper, with the objects that they refer to, as steps.
 * `used` is the documents that were read: the policies, the PolicyExceptions, and what the rules look up.
 *
 * @param others the config's other steps, whose names are taken
 */
async function importPolicies(
  documents: readonly SourceNode[],
  others: readonly ImportedStep[],
  { leftOut, customKinds, reads }: Inventory,
  problems: Problem[],
): Promise<Partial<Imported> & { readonly used: ReadonlySet<SourceNode> }> {
  const mutators = ofKinds(documents, MUTATOR_KINDS, 'mutations.gatekeeper.sh');
  const policies = ofKinds(documents, ['ClusterPolicy', 'Policy'], 'kyverno.io');
  const exceptions = policies.length > 0 ? ofKinds(documents, ['PolicyException'], 'kyverno.io') : [];
  const globalEntries = ofKinds(documents, ['GlobalContextEntry'], 'kyverno.io');
  const lookups = new Lookups(reads, customKinds, ofKinds(documents, ['ConfigMap']), globalEntries);
  const surroundings = { lookups, customKinds, exceptions, leftOut, appended: new Map() };

  // The API server calls webhooks in the order of their configurations' names, so Gatekeeper's comes first.
  const rules: Rule[] =
    (await collecting(problems, () => rulesOfMutators(mutators, customKinds, injectorsIn(documents)))) ?? [];
  const [objects, objectNames] = [[] as ImportedObject[], new Set<string>()];
  for (const source of policies) {
    await collecting(problems, async () => {
      rules.push(...rulesOfPolicy(source, surroundings));
      objects.push(...(await objectsOfPolicy(source, surroundings, objectNames)));
    });
  }

  const taken = new Set(others.map(({ name, mutator }) => name ?? mutator));
  const { steps, failures } = await translateRules(problems.length > 0 ? [] : rules, taken, reads);
  return {
    steps,
    failures,
    objects,
    differences: [
      ...(mutators.length > 0 ? ['Gatekeeper acts on every namespace.'] : []),
      ...(steps.some(({ options }) => options.skipInjected) && registrationsIn(documents).length === 0
        ? [
            'No MutatingWebhookConfiguration is among the inputs, so the steps assume that Gatekeeper ran before any injector.',
          ]
        : []),
      ...(policies.length > 0 ? KYVERNO_DIFFERENCES : []),
    ],
    used: new Set([...mutators, ...policies, ...exceptions, ...lookups.used]),
  };
}

const SORTS =
  "an AdmissionConfiguration, a plugin's own file, an RKE cluster file with a kube-api section, a LimitRange, a MutatingAdmissionPolicy, or a policy of Kyverno or Gatekeeper";

const PLUGIN_DIFFERENCES = [
  'The built-in plugins act on every namespace.',
  'The API server runs its plugins and LimitRanges before any webhook. Remove them only once the namespaces have opted in.',
];

/**
 * Throws an `InputError` with the problems of all files: half a config would look like a whole one.
 *
 * @param customKinds those that flags or the cluster tell
 */
export async function importFiles(
  paths: readonly string[],
  customKinds: readonly CustomKind[] = [],
): Promise<Imported> {
  const inputs = await inputFiles(paths);
  const inventory = new Inventory(inputs.map(({ file }) => file));
  inventory.customKinds.push(...customKinds);
  const problems: Problem[] = [];
  const others: SourceNode[] = [];
  let recognised = false;

  for (const input of inputs) {
    const { file } = input;
    const documents = await collecting(problems, async () => sourcesIn(await input.read(), file));
    for (const source of documents?.flatMap((document) => document.objects()) ?? []) {
      const defined = kindDefinedBy(source);
      if (defined) inventory.customKinds.push(defined);
      else if (await collecting(problems, () => importDocument(source, inventory))) recognised = true;
      else others.push(source);
    }
  }
  const steps =
    problems.length > 0 ? [] : [...pluginSteps(inventory.plugins), ...limitRangeSteps(inventory.limitRanges)];
  const policies = await importPolicies(others, steps, inventory, problems);
  const taken = new Set([...steps, ...(policies.steps ?? [])].map(({ name, mutator }) => name ?? mutator));
  const kyvernoCel = await importKyvernoCel(others, inventory, taken);
  const admission = await importAdmissionPolicies(others, inventory, taken);
  const used = new Set([...policies.used, ...kyvernoCel.used, ...admission.used]);
  const exempted = await collecting(problems, () =>
    // The API server runs its own policies before any webhook.
    withEngineExclusions(combined([admission, policies, kyvernoCel]), others, inventory.customKinds),
  );
  const registrations = registrationsBesideGatekeeper(others);
  const staying = registrations.filter(hasOtherWebhook);
  if (staying.length > 0)
    inventory.leftOut.add(
      `These webhooks stay, and were read only for their order: ${staying.map(nameOf).join(', ')}.`,
    );
  const consulted = new Set([...used, ...registrations, ...(exempted?.used ?? [])]);
  const unread = unreadAmong(others.filter((source) => !consulted.has(source)));

  if (!recognised && used.size + unread.failures.length + problems.length === 0) {
    for (const path of paths) {
      problems.push({ file: path === '-' ? STANDARD_INPUT : path, message: `holds nothing to import; give ${SORTS}` });
    }
  }
  // A file that is both given and named by another is read twice.
  const distinct = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
  if (distinct.size > 0) throw new InputError([...distinct.values()]);
  const plugins = { steps, leftOut: [...inventory.leftOut], differences: steps.length > 0 ? PLUGIN_DIFFERENCES : [] };
  const imported = combined([plugins, exempted ?? {}, unread]);
  return { ...imported, reads: inventory.reads.usedBy(imported.steps) };
}
