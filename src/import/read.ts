// Tells what each document is, and hands it to its reader.
import { own, valueAt } from '../kube/json.ts';
import { listSome } from '../kube/text.ts';
import { unpackLists } from '../simulate/manifests.ts';
import { collecting, InputError, type Problem } from '../yaml/input-error.ts';
import { inputFiles, STANDARD_INPUT } from '../yaml/input-files.ts';
import { importAdmissionConfiguration, importKubeApi, importPlugin, kubeApiOf } from './admission-configuration.ts';
import { Inventory, type Imported } from './inventory.ts';
import { importLimitRange, limitRangeSteps } from './limit-range.ts';
import { nodeSelectorsOf, pluginSteps } from './pod-plugins.ts';
import { importPolicies } from './policies.ts';
import { sourcesIn, type SourceNode } from './source.ts';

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

/** Whether the document holds settings of the API server, or a LimitRange. */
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
  } else return false;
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
  const rest = others.map(([source]) => source);
  const { used, ...policies } = await importPolicies(rest, steps, inventory.leftOut, problems);

  if (!recognised && used.size === 0 && problems.length === 0) {
    for (const path of paths) {
      problems.push({ file: path === '-' ? STANDARD_INPUT : path, message: `holds nothing to import; give ${SORTS}` });
    }
  }
  // A file that is both given and named by another is read twice.
  const distinct = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
  if (distinct.size > 0) throw new InputError([...distinct.values()]);
  return {
    ...policies,
    steps: [...steps, ...policies.steps],
    leftOut: [...inventory.leftOut, ...passedOver(others.filter(([source]) => !used.has(source)))],
    differences: [...(steps.length > 0 ? PLUGIN_DIFFERENCES : []), ...policies.differences],
  };
}
