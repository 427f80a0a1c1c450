// The plainest requests that steps take, on which a config is tried when it loads.
import { keyOf, scopeOf, type Scope } from '../engine/attributes.ts';
import { sizeOfRequest } from '../engine/budgets.ts';
import type { Target } from '../engine/handles.ts';
import { CLAUSES, type MatchEntry } from '../engine/match.ts';
import { Snapshot } from '../engine/snapshot.ts';
import type { Step } from '../engine/step.ts';
import { bucketOf } from '../engine/workload.ts';
import type { AdmissionRequest } from '../kube/admission.ts';
import type { JsonRecord } from '../kube/json.ts';
import { builtInResourceNamed, parseApiResource } from '../kube/kinds.ts';
import type { Requirement } from '../kube/label-selector.ts';
import { BUILT_IN_WORKLOADS } from '../kube/model/overlay/workloads.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import { bareNamespace, type Container, type KubeObject, type StringMap } from '../kube/objects.ts';
import { DEFAULT_KUBE_VERSION } from '../kube/version.ts';
import type { WorkBudget } from '../kube/work-budget.ts';

const NAME = 'sample';

/** It has the lists that steps most often add to. */
export const SAMPLE_CONTAINER: Container = {
  name: NAME,
  image: `${NAME}:1`,
  command: [NAME],
  args: [NAME],
  env: [{ name: 'SAMPLE', value: NAME }],
};

function nameLike([glob = NAME]: readonly string[] = []): string {
  return glob.replaceAll('*', NAME);
}

/** A name for which both `names` and `percent` hold, if there is one among the first thousand. */
function objectNameFor({ names: [glob = '*'] = [], percent }: MatchEntry, namespace: string, kind: string): string {
  for (let count = 0; percent && count < 1000; count++) {
    const name = glob.replaceAll('*', `${NAME}-${count}`);
    if (bucketOf(namespace, kind, name) < percent) return name;
  }
  return nameLike([glob]);
}

function labelsMeeting(requirements: readonly Requirement[] = []): StringMap {
  const wanted = requirements.filter(({ operator }) => operator === 'In' || operator === 'Exists');
  return Object.fromEntries(wanted.map(({ key, values }) => [key, values?.[0] ?? NAME]));
}

/** Where an object of this resource has its pod or its pod template, if it has one. */
export function podPathOf(resource: string): readonly string[] | undefined {
  if (resource === 'pods') return [];
  return Object.values(BUILT_IN_WORKLOADS).find(({ apiResource }) => apiResource === resource)?.templates[0];
}

/** The part of an object that holds its containers, if it has any. */
function partWith(containers: readonly Container[], resource: string): JsonRecord {
  const pod = { spec: { containers } };
  return podPathOf(resource)?.reduceRight<JsonRecord>((inner, key) => ({ [key]: inner }), pod) ?? {};
}

/** A request for which all clauses of the entry hold, except perhaps its `when`. */
export function sampleScope(
  { resource, operation }: Pick<Target, 'resource' | 'operation'>,
  entry: MatchEntry,
  budget: WorkBudget,
  containers: readonly Container[] = [SAMPLE_CONTAINER],
): Scope {
  const name = nameLike(entry.namespaces);
  const labels = { ...bareNamespace(name).metadata.labels, ...labelsMeeting(entry.namespaceSelector) };
  const namespace = { ...bareNamespace(name), metadata: { name, labels } };
  const kind = builtInResourceNamed(resource)?.kind ?? 'Sample';
  const metadata = {
    name: objectNameFor(entry, name, kind),
    ...(resource === 'namespaces' ? !entry.names && { name } : { namespace: name }),
    labels: { ...(resource === 'namespaces' && labels), ...labelsMeeting(entry.objectSelector) },
    annotations: entry.annotations,
  };
  const { group, resource: plural } = parseApiResource(resource);
  const apiVersion = group ? `${group}/v1` : 'v1';
  const object = withDefaults<KubeObject>({ apiVersion, kind, metadata, ...partWith(containers, resource) });
  const request: AdmissionRequest = {
    uid: NAME,
    kind: { group, version: 'v1', kind },
    resource: { group, version: 'v1', resource: plural },
    name: metadata.name,
    namespace: name,
    operation,
    userInfo: { username: nameLike(entry.users), groups: [nameLike(entry.groups), 'system:authenticated'] },
    object: operation === 'DELETE' ? null : object,
    oldObject: operation === 'CREATE' ? null : object,
    dryRun: true,
  };
  const cluster = new Snapshot({
    get: ({ apiResource }) => (apiResource === 'namespaces' ? namespace : undefined),
    list: () => [],
  });
  const [key, size] = [keyOf(request), sizeOfRequest(request)];
  return scopeOf({ request, key, now: new Date(), kubeVersion: DEFAULT_KUBE_VERSION, cluster, size }, object, budget);
}

/**
 * Whether a sample for this entry tells if the step applies. A namespace that is matched by its name may well have
 * the label that exempts it from another step.
 */
export function isDecidedBy(entry: MatchEntry, { match, except = [] }: Step): boolean {
  const isDecided = (other: MatchEntry): boolean =>
    CLAUSES.every((clause) => other[clause] === undefined || entry[clause] !== undefined);
  return (match?.some(isDecided) ?? true) && except.every((other) => other.origin ?? isDecided(other));
}
