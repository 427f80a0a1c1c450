// The API server refuses an object that refers to what the cluster lacks, before the old engine sees it. So both engines
// get a stand-in, and the comparison stays fair.
import { ACCOUNT_READ } from '../../engine/service-account.ts';
import { copyJson, withValueAt } from '../../kube/json.ts';
import { groupKindOf } from '../../kube/kinds.ts';
import type { KubeObject, Pod, PodSpec } from '../../kube/objects.ts';
import { accountNameOf } from '../../kube/pod.ts';
import { PLUGIN_READS } from '../../simulate/built-in-admission.ts';
import { PLACEHOLDERS } from '../../simulate/placeholders.ts';
import type { DryRuns } from './dry-runs.ts';

/** What was missing or taken. */
export interface StandIn {
  readonly for: 'Namespace' | 'ServiceAccount' | 'PriorityClass' | 'RuntimeClass' | 'name';
  readonly name: string;
}

/** The limit for a CronJob's name, which is the lowest. */
const MAX_NAME_LENGTH = 52;

/** The new name starts as the old one does, so that a rule for `web-*` still holds. */
export function withOtherName(object: KubeObject): KubeObject {
  const start = (object.metadata?.name ?? '').slice(0, MAX_NAME_LENGTH - PLACEHOLDERS.suffix.length - 1);
  return withValueAt(object, ['metadata', 'name'], `${start.replace(/\.$/, '')}-${PLACEHOLDERS.suffix}`);
}

export async function namespaceFor(name: string, fallback: string, cluster: DryRuns): Promise<string> {
  for (const candidate of [name, fallback])
    if (!(await cluster.lacks({ apiResource: 'namespaces', name: candidate }))) return candidate;
  return 'default';
}

const REFERENCES = [
  {
    for: 'ServiceAccount',
    apiResource: ACCOUNT_READ.apiResource,
    nameIn: (spec: PodSpec) => (accountNameOf(spec) === 'default' ? undefined : accountNameOf(spec)),
    fields: ['serviceAccountName', 'serviceAccount'],
  },
  {
    for: 'PriorityClass',
    apiResource: 'priorityclasses.scheduling.k8s.io',
    nameIn: (spec: PodSpec) => spec.priorityClassName,
    fields: ['priorityClassName', 'priority', 'preemptionPolicy'],
  },
  {
    for: 'RuntimeClass',
    apiResource: PLUGIN_READS.runtimeClass.apiResource,
    nameIn: (spec: PodSpec) => spec.runtimeClassName,
    fields: ['runtimeClassName', 'overhead'],
  },
] as const;

/**
 * Takes out of the old engine's pod its references to what does not exist, and the same ones out of Patchbay's. The two
 * are not alike if they come from a workload that an engine has changed.
 */
export async function withoutMissingReferences(
  objects: readonly [KubeObject, KubeObject],
  cluster: DryRuns,
): Promise<{ objects: readonly [KubeObject, KubeObject]; standIns: StandIn[] }> {
  if (groupKindOf(objects[0]) !== 'Pod') return { objects, standIns: [] };
  const pods = copyJson(objects) as readonly [Pod, Pod];
  const standIns: StandIn[] = [];
  for (const { apiResource, nameIn, fields, ...reference } of REFERENCES) {
    const name = pods[0].spec && nameIn(pods[0].spec);
    const namespace = reference.for === 'ServiceAccount' ? pods[0].metadata?.namespace : undefined;
    if (!name || !(await cluster.lacks({ apiResource, namespace, name }))) continue;
    standIns.push({ for: reference.for, name: namespace ? `${namespace}/${name}` : name });
    for (const { spec } of pods) if (nameIn(spec) === name) for (const field of fields) delete spec[field];
  }
  return { objects: pods, standIns };
}
