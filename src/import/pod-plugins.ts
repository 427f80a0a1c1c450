// The settings of PodNodeSelector and PodTolerationRestriction, as the options of steps.
import * as z from 'zod';
import nodeSelector from '../../mutators/node-selector/index.ts';
import { NODE_SELECTOR_ANNOTATION, toNodeSelector } from '../../mutators/node-selector/options.ts';
import { toleration } from '../../mutators/shared/tolerations.ts';
import tolerations from '../../mutators/tolerations.ts';
import { isRecord, own } from '../kube/json.ts';
import { isDnsLabel } from '../kube/names.ts';
import type { StringMap } from '../kube/objects.ts';
import { listSome, quote } from '../kube/text.ts';
import type { ImportedStep, Inventory, Settings } from './inventory.ts';
import { withoutEmpty, type SourceNode } from './source.ts';

const CLUSTER_DEFAULT = 'clusterDefaultNodeSelector';

/** The map of PodNodeSelector's file. Go finds the key in any case. */
export function nodeSelectorsOf(source: SourceNode): SourceNode | undefined {
  const keys = isRecord(source.value) ? Object.keys(source.value) : [];
  const key = keys.find((name) => name.toLowerCase() === 'podnodeselectorpluginconfig');
  return key === undefined ? undefined : source.at(key);
}

const selector = z
  .string({ error: 'must be text like pool=apps,disk=ssd' })
  .nullable()
  .transform((text, context) => toNodeSelector(text ?? '', context));

function whitelistNotes(clusterDefault: StringMap, whitelists: [string, StringMap][]): string[] {
  if (whitelists.length === 0) return [];
  const notes = [
    "PodNodeSelector's entries for namespaces are whitelists, not defaults, so they became `allowedByNamespace`: " +
      `they add nothing to a pod. A namespace's own default comes from its annotation ${NODE_SELECTOR_ANNOTATION}, or from \`byNamespace\`.`,
  ];
  const lockedOut = whitelists
    .filter(([, allowed]) => Object.entries(clusterDefault).some(([key, value]) => own(allowed, key) !== value))
    .map(([namespace]) => namespace);
  if (lockedOut.length > 0) {
    notes.push(
      `The cluster's default is not on the whitelist of ${listSome(lockedOut)}. As with the plugin, every pod there is denied until the namespace has a default of its own.`,
    );
  }
  return notes;
}

export function readPodNodeSelector(configuration: SourceNode): Settings {
  const source = nodeSelectorsOf(configuration);
  if (!source) {
    throw configuration.error(
      'has no podNodeSelectorPluginConfig, so the API server ignores it; put the selectors under that key',
    );
  }
  const { [CLUSTER_DEFAULT]: clusterDefault = {}, ...byName } =
    source.read(z.record(z.string(), selector).nullable()) ?? {};
  // An empty whitelist allows everything, like none.
  const entries = Object.entries(byName).filter(([, pairs]) => Object.keys(pairs).length > 0);
  const whitelists = entries.filter(([name]) => isDnsLabel(name));
  const notes = whitelistNotes(clusterDefault, whitelists);
  for (const [name] of entries.filter(([other]) => !isDnsLabel(other))) {
    const hint = /^clusterdefault/i.test(name) ? ` The cluster's default is spelled ${CLUSTER_DEFAULT}.` : '';
    notes.push(
      `The entry ${quote(name)} was left out: no namespace can have that name, so the plugin ignores it.${hint}`,
    );
  }
  const options = withoutEmpty({ default: clusterDefault, allowedByNamespace: Object.fromEntries(whitelists) });
  return { source, options, notes };
}

const tolerationList = z
  .array(z.preprocess((entry) => (isRecord(entry) ? withoutEmpty(entry) : entry), toleration))
  .nullish();

const restriction = z.strictObject({
  apiVersion: z.literal('podtolerationrestriction.admission.k8s.io/v1alpha1').optional(),
  kind: z.literal('Configuration').optional(),
  default: tolerationList,
  whitelist: tolerationList,
});

export function readPodTolerationRestriction(source: SourceNode): Settings {
  const { default: add, whitelist: allowed } = source.read(restriction);
  return { source, options: withoutEmpty({ add, allowed }), notes: [] };
}

const DAEMON_SETS =
  "As with the plugin, a DaemonSet's pods for other nodes stay Pending. Remove `daemonSets: false`, and none are made.";
const NO_NODE_FITS =
  'The plugin admits a pod whose node affinity or `spec.os` contradicts the selector, though it can never run. The step denies it.';

const MEMORY_PRESSURE =
  'PodTolerationRestriction also lets pods that are not BestEffort tolerate node.kubernetes.io/memory-pressure. The `tolerations` step does not.';

export function pluginSteps(plugins: Inventory['plugins']): ImportedStep[] {
  const origin = (...names: Parameters<typeof plugins.get>[0][]): string =>
    names.flatMap((name) => (plugins.has(name) ? `${name} (${plugins.get(name)?.source.place})` : [])).join(' and ');
  const steps: ImportedStep[] = [];

  const selectors = plugins.get('PodNodeSelector');
  if (selectors) {
    const { options, notes } = selectors;
    steps.push({
      mutator: nodeSelector.name,
      options: { ...options, daemonSets: false },
      origin: origin('PodNodeSelector'),
      notes: [...notes, DAEMON_SETS, NO_NODE_FITS],
    });
  }

  const restricted = plugins.get('PodTolerationRestriction');
  const seconds = plugins.get('DefaultTolerationSeconds');
  if (restricted ?? seconds) {
    steps.push({
      mutator: tolerations.name,
      // Without PodTolerationRestriction, its annotations had no effect.
      options: { ...(restricted?.options ?? { namespaceAnnotation: false }), ...seconds?.options },
      origin: origin('PodTolerationRestriction', 'DefaultTolerationSeconds'),
      notes: restricted ? [MEMORY_PRESSURE] : [],
    });
  }
  return steps;
}
