// Walks a cluster: the namespaces, then owners before what they own, then whatever else the steps handle.
import type { ApiClient } from '../cluster/client.ts';
import { LiveReads } from '../cluster/live-reads.ts';
import { ClusterReader } from '../cluster/reader.ts';
import { askVersion } from '../cluster/version.ts';
import { watchedReadsOf } from '../config/reads.ts';
import { requireKnownFields, versionWarnings } from '../config/versions.ts';
import { updatedResources } from '../drift/missed-update.ts';
import type { Config } from '../engine/config.ts';
import { failureAmong } from '../engine/reads.ts';
import { Snapshot } from '../engine/snapshot.ts';
import { controllerOf } from '../kube/controllers.ts';
import { groupKindOf, workloadOf } from '../kube/kinds.ts';
import { BUILT_IN_WORKLOADS, KNOWN_WORKLOADS, type WorkloadKinds } from '../kube/model/overlay/workloads.ts';
import type { KubeObject, Namespace, Pod } from '../kube/objects.ts';
import { listSome, messageOf, quote } from '../kube/text.ts';
import { DEFAULT_KUBE_VERSION, type KubeVersion } from '../kube/version.ts';
import { cacheCustomResources } from './custom-resources.ts';
import { Lister } from './lister.ts';
import { readModes } from './modes.ts';
import type { ScanReport, Unread } from './report.ts';
import type { RunningPodSettings } from './running-pods.ts';
import { readSurroundings } from './surroundings.ts';
import { Survey } from './survey.ts';

export interface ScanSettings extends Omit<RunningPodSettings, 'modes' | 'surroundings'> {
  /** Without it, every namespace. */
  readonly namespace?: string;
  /** Only this pod of that namespace, and its workload. */
  readonly pod?: string;
  readonly explain?: boolean;
  /** How the suggested commands start. */
  readonly kubectl: string;
  /** The command that updates a namespace's objects. */
  readonly syncIn?: (namespace: string) => string;
  readonly onProgress: (line: string) => void;
}

/** The cluster lacks the namespace or the pod that was asked for. */
export class NotFoundError extends Error {}

/** What the configs ask a scan to read. */
interface ScanScope {
  readonly kinds: WorkloadKinds;
  /** The resources that a step handles on creation, and those that one edits on UPDATE. */
  readonly handled: ReadonlySet<string>;
  readonly updated: ReadonlySet<string>;
}

function handledOnCreation(configs: readonly Config[]): Set<string> {
  const targets = configs.flatMap(({ steps }) => steps).flatMap((step) => step.targets);
  const creations = targets.filter(({ operation, subresource }) => operation === 'CREATE' && !subresource);
  return new Set(creations.map(({ resource }) => resource));
}

/** Another project's kind that the config does not name. Few roles cover these, and a scan is complete without them. */
function isOptional(type: string, { kinds, handled, updated }: ScanScope): boolean {
  const kind = kinds[type];
  return (
    !!kind &&
    kind === KNOWN_WORKLOADS[type] &&
    !BUILT_IN_WORKLOADS[type] &&
    ![handled, updated].some((set) => set.has(kind.apiResource))
  );
}

async function surveyWorkloads(lister: Lister, survey: Survey, scope: ScanScope, namespace?: string): Promise<void> {
  const optional: Unread[] = [];
  for (const [type, { apiResource }] of Object.entries(scope.kinds)) {
    const unread = isOptional(type, scope) ? optional : lister.unread;
    for await (const workload of lister.list(apiResource, namespace, unread)) {
      await survey.addWorkload(workload);
      if (scope.updated.has(apiResource)) await survey.addUpdatable(workload, apiResource);
    }
  }
  if (optional.length === 0) return;
  const resources = listSome(optional.map(({ resource }) => resource));
  survey.notes.add(`These may not be read, so only the workloads and pods that they own are shown: ${resources}.`);
}

async function readNamespace(lister: Lister, survey: Survey, name: string): Promise<KubeObject[]> {
  const namespace = await lister.get('namespaces', undefined, name);
  if (namespace === undefined) throw new NotFoundError(`the cluster has no namespace ${quote(name)}`);
  if (namespace) survey.addNamespace(namespace as Namespace);
  else survey.namespace(name);
  return namespace ? [namespace] : [];
}

async function surveyAll(
  lister: Lister,
  survey: Survey,
  scope: ScanScope,
  namespace: string | undefined,
): Promise<void> {
  const others = new Set([...scope.handled, ...scope.updated]);
  const add = async (object: KubeObject, resource: string): Promise<void> => {
    if (scope.handled.has(resource)) await survey.addOther(object, resource);
    if (scope.updated.has(resource)) await survey.addUpdatable(object, resource);
  };
  others.delete('namespaces');
  for await (const object of namespace ? await readNamespace(lister, survey, namespace) : lister.list('namespaces')) {
    survey.addNamespace(object as Namespace);
    await add(object, 'namespaces');
  }
  await surveyWorkloads(lister, survey, scope, namespace);
  for (const { apiResource } of Object.values(scope.kinds)) others.delete(apiResource);
  others.delete('pods');
  for await (const pod of lister.list('pods', namespace)) await survey.addPod(pod as Pod);

  if (others.delete('secrets'))
    survey.notes.add('Secrets are never read, so what steps would do to them is not shown.');
  for (const resource of others) {
    for await (const object of lister.list(resource, namespace)) await add(object, resource);
  }
}

/** A pod's ReplicaSet, its Deployment, and the declared kind that owns that. */
const MAX_OWNERS = 3;

async function surveyPod(
  lister: Lister,
  survey: Survey,
  scope: ScanScope,
  namespace: string,
  name: string,
): Promise<Pod | null> {
  await readNamespace(lister, survey, namespace);
  const pod = (await lister.get('pods', namespace, name)) as Pod | null | undefined;
  if (pod === undefined) throw new NotFoundError(`namespace ${quote(namespace)} has no pod ${quote(name)}`);
  if (!pod) return null;
  const owners: KubeObject[] = [];
  while (owners.length < MAX_OWNERS) {
    const reference = controllerOf(owners[0] ?? pod);
    const resource = reference && workloadOf(reference, scope.kinds)?.apiResource;
    if (!resource) break;
    const unread = isOptional(groupKindOf(reference), scope) ? [] : lister.unread;
    const owner = await lister.get(resource, namespace, reference.name, unread);
    if (!owner) break;
    owners.unshift(owner);
  }
  for (const owner of owners) await survey.addWorkload(owner);
  await survey.addPod(pod);
  return pod;
}

async function readVersion(client: ApiClient): Promise<{ version: KubeVersion; caveat?: string }> {
  try {
    return { version: await askVersion(client) };
  } catch (error) {
    const caveat = `Assumed Kubernetes ${DEFAULT_KUBE_VERSION}, since the cluster's version could not be read: ${messageOf(error)}`;
    return { version: DEFAULT_KUBE_VERSION, caveat };
  }
}

export async function scanCluster(client: ApiClient, config: Config, settings: ScanSettings): Promise<ScanReport> {
  const {
    namespace,
    pod: name,
    explain,
    outdated,
    baseline,
    observer,
    onlySteps,
    syncIn,
    kubectl,
    onProgress,
  } = settings;
  const lister = new Lister(client, onProgress);
  const modes = await readModes(lister);
  observer?.onModes?.(modes);
  const { version, caveat } = await readVersion(client);
  const surroundings = await readSurroundings(lister, modes, namespace, !!outdated);
  const configs = baseline ? ([config, baseline] as const) : ([config] as const);
  const unreachable = await Promise.all([lister.discovery.unreachableIn(config), lister.discovery.idleReadsIn(config)])
    .then((problems) => problems.flat())
    .catch((error: unknown) => [`The steps' custom resources could not be looked up: ${messageOf(error)}`]);
  requireKnownFields(config, version);
  const notes = new Set([modes.caveat ?? [], caveat ?? [], versionWarnings(config, version), unreachable].flat());
  const cache = await cacheCustomResources(lister, configs, namespace, notes);
  cache.set('namespaces', { get: ({ name }) => survey.namespaceObject(name) });
  const { limitRanges } = surroundings;
  if (limitRanges)
    cache.set('limitranges', {
      list: (read) => (read.watch ? (limitRanges.get(read.namespace ?? '') ?? []) : undefined),
    });
  const cluster = new Snapshot(new ClusterReader(cache, new LiveReads(client), { namespace: '', deadline: Infinity }));
  const survey: Survey = new Survey(
    config,
    { modes, cluster, surroundings, kubeVersion: version, baseline, outdated, observer, onlySteps, syncIn },
    notes,
  );
  const scope = {
    kinds: config.workloads.kinds,
    handled: handledOnCreation(observer ? [] : configs),
    updated: new Set(observer ? [] : updatedResources(config)),
  };
  const pod = namespace && name ? await surveyPod(lister, survey, scope, namespace, name) : null;
  if (!name) await surveyAll(lister, survey, scope, namespace);
  const explained = pod && explain ? await survey.explain(pod) : undefined;
  const references = await survey.checkReferences(lister);
  for (const read of watchedReadsOf(config)) {
    const [failure] = survey.namespaceNames().flatMap((one) => failureAmong([read], one, cluster) ?? []);
    if (failure)
      lister.unread.push({
        resource: read.apiResource,
        namespace: read.namespace ?? namespace ?? null,
        reason: failure.message,
      });
  }
  for (const [resource, { message }] of cluster.failures)
    if (!cache.has(resource)) notes.add(`Results that depend on ${resource} may be wrong: ${message}.`);
  return { ...survey.report(kubectl), ...references, unread: lister.unread, notes: [...survey.notes], pod: explained };
}
