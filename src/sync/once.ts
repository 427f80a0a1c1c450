// One run of `patchbay sync`: the config's objects, what is left of removed entries, and then the empty patches.
import { hasStatus, type ApiCall, type ApiClient } from '../cluster/client.ts';
import { compareWithInstalled, describeInstalled } from '../cluster/installed-config.ts';
import { listAll, listPages, readItems } from '../cluster/list.ts';
import { LiveReads } from '../cluster/live-reads.ts';
import { ClusterReader } from '../cluster/reader.ts';
import { askVersion } from '../cluster/version.ts';
import { targetKeyOf } from '../config/wanted-objects.ts';
import { updatedResources } from '../drift/missed-update.ts';
import type { Config, SyncedObject } from '../engine/config.ts';
import { Snapshot } from '../engine/snapshot.ts';
import { BUILT_IN_RESOURCES, formatApiResource } from '../kube/kinds.ts';
import type { LabelSelector } from '../kube/label-selector.ts';
import type { KubeObject, Namespace } from '../kube/objects.ts';
import { listSome, messageOf, quote } from '../kube/text.ts';
import { DEFAULT_KUBE_VERSION } from '../kube/version.ts';
import { cacheCustomResources } from '../scan/custom-resources.ts';
import { Lister } from '../scan/lister.ts';
import { byIdentity, type Unread } from '../scan/report.ts';
import { OWNER_LABEL, storedObjectOf, type StoredObject, type SyncTarget } from './content.ts';
import { DEFAULT_NAME, enforces, enforcingSelector, REGISTRATIONS } from './install.ts';
import { ObjectSync, syncTargetsOf, type SyncOutcome, type SyncSettings } from './objects.ts';
import { Patches } from './patches.ts';
import type { SyncChange, SyncReport } from './report.ts';
import { collectionPath, objectPath, PARALLEL_WRITES, Writer } from './writer.ts';

export interface SyncRunSettings extends SyncSettings {
  /** Without it, every namespace. */
  readonly namespace?: string;
  /** Only these steps and entries of `objects`. */
  readonly steps?: readonly string[];
  /** Writes a second. */
  readonly rate: number;
}

/** The cluster is not as the flags take it to be. Nothing has been written. */
export class MismatchError extends Error {}

/** The name of the cluster's one install, or the usual name if none can be seen. */
export async function findInstall(client: ApiClient): Promise<string> {
  const names: string[] = [];
  for await (const registration of new Lister(client, () => {}).list(REGISTRATIONS))
    if (enforcingSelector(registration)) names.push(registration.metadata?.name ?? '');
  if (names.length > 1)
    throw new MismatchError(`the cluster has the installs ${listSome(names)}; choose one with --name`);
  return names[0] ?? DEFAULT_NAME;
}

async function inParallel<T>(items: AsyncIterable<T> | Iterable<T>, work: (item: T) => Promise<void>): Promise<void> {
  const shared = (async function* () {
    yield* items;
  })();
  const worker = async (): Promise<void> => {
    for await (const item of shared) await work(item);
  };
  // A write that has begun is waited for, so that the report has it.
  const ends = await Promise.allSettled(Array.from({ length: PARALLEL_WRITES }, worker));
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
}

/** The keys of a config on which it depends where its objects belong. */
const DECIDING_KEYS = ['objects', 'values', 'except'];
/** There are many of these, and no entry can make one. */
const NEVER_SYNCED = ['pods', 'events', 'events.events.k8s.io', 'replicasets.apps', 'jobs.batch'];

export class SyncRun {
  private readonly lister: Lister;
  private readonly writer: Writer;
  private readonly entries: readonly SyncedObject[];
  private readonly objects: ObjectSync;
  private readonly sources = new Map<SyncedObject, KubeObject | undefined | Error>();
  private readonly namespaces = new Map<string, Namespace>();
  private selector: LabelSelector | undefined;
  private readonly changes: SyncChange[] = [];
  private readonly notes = new Set<string>();
  private current = 0;

  constructor(
    private readonly client: ApiClient,
    private readonly config: Config,
    private readonly settings: SyncRunSettings,
    private readonly showProgress: (line: string) => void,
  ) {
    this.lister = new Lister(client, showProgress);
    this.writer = new Writer(client, settings.rate);
    this.entries = config.objects ?? [];
    this.objects = new ObjectSync(client, this.writer, this.entries, (entry) => this.sources.get(entry), settings);
  }

  async run(): Promise<SyncReport> {
    const { name, prune, steps } = this.settings;
    await this.readInstall();
    await this.readNamespaces();
    for (const target of syncTargetsOf(this.entries.filter((entry) => steps?.includes(entry.name) ?? true)))
      await this.reading(target.apiResource, () => this.syncTarget(target));
    if (prune && !steps) await this.pruneRemovedEntries();
    await this.sendPatches();
    return {
      name,
      enforcingNamespaces: [...this.namespaces.keys()].filter((namespace) => this.isEnforcing(namespace)).length,
      current: this.current,
      changes: this.changes.sort(byIdentity),
      unread: this.lister.unread,
      notes: [...this.notes],
    };
  }

  private async readInstall(): Promise<void> {
    const { name, prune } = this.settings;
    const registration = await this.lister.get(REGISTRATIONS, undefined, name, []);
    this.selector = enforcingSelector(registration ?? undefined);
    if (!this.selector) {
      const cause = registration === null ? 'may not be read' : 'does not exist';
      this.notes.add(`Modes are taken from the namespaces' labels, since the webhook configuration ${name} ${cause}.`);
    }
    const installed = await compareWithInstalled(this.client, this.config);
    if (installed && prune && installed.keys.some((key) => DECIDING_KEYS.includes(key)))
      throw new MismatchError(`--prune could delete what the installed config needs. ${describeInstalled(installed)}`);
    if (installed) this.notes.add(describeInstalled(installed));
  }

  private async readNamespaces(): Promise<void> {
    const { namespace: name } = this.settings;
    const one = name ? await this.lister.get('namespaces', undefined, name) : null;
    if (one === undefined) throw new MismatchError(`the cluster has no namespace ${quote(name)}`);
    for await (const namespace of name ? [one ?? []].flat() : this.lister.list('namespaces'))
      this.namespaces.set(namespace.metadata?.name ?? '', namespace as Namespace);
    if (one && name && !this.isEnforcing(name)) this.notes.add(`The namespace ${name} does not enforce.`);
  }

  private isEnforcing(name: string): boolean {
    const namespace = this.namespaces.get(name);
    return !!namespace && !namespace.metadata.deletionTimestamp && !!enforces(this.selector, namespace);
  }

  /** A resource that cannot be read costs the others nothing, and the report keeps what has been done. */
  private async reading(resource: string, work: () => Promise<void>, unread = this.lister.unread): Promise<void> {
    try {
      await work();
    } catch (error) {
      unread.push({ resource, namespace: this.settings.namespace ?? null, reason: messageOf(error) });
    }
  }

  private record(outcome: SyncOutcome): void {
    if (outcome === 'current') this.current++;
    else if (outcome) this.changes.push(outcome);
  }

  private async reconcile(target: SyncTarget, name: string, stored: StoredObject | undefined): Promise<void> {
    const namespace = this.namespaces.get(name);
    if (!namespace) return;
    const place = { namespace, target, enforces: enforces(this.selector, namespace) };
    this.record(await this.objects.reconcile(place, stored));
  }

  private async syncTarget(target: SyncTarget): Promise<void> {
    for (const entry of this.entries) {
      if (!entry.source || targetKeyOf(entry.target) !== targetKeyOf(target)) continue;
      const path = objectPath({ ...target, name: entry.source.name }, entry.source.namespace);
      this.sources.set(entry, await this.client.find<KubeObject>(path).catch((error: unknown) => error as Error));
    }
    const stored = new Map<string | undefined, StoredObject>();
    const keep = (item: KubeObject): unknown =>
      stored.set(item.metadata?.namespace, storedObjectOf(item, target, this.settings.name));
    const call: ApiCall = {
      query: { fieldSelector: `metadata.name=${target.name}` },
      read: (body) => readItems(body, keep),
    };
    const title = `${target.kind} ${target.name}`;
    const pages = listPages(this.client, collectionPath(target, this.settings.namespace), call);
    while (!(await pages.next()).done) this.showProgress(`Reading ${title}: ${stored.size}`);
    let done = 0;
    await inParallel(this.namespaces.keys(), async (name) => {
      await this.reconcile(target, name, stored.get(name));
      this.showProgress(`${title}: ${++done} of ${this.namespaces.size} namespaces`);
    });
  }

  /** Each in the version that the API server prefers. A group that does not answer is told to `unread`. */
  private async namespacedResources(unread: Unread[]): Promise<Map<string, string>> {
    const core = BUILT_IN_RESOURCES.filter(({ group, namespaced }) => namespaced && !group);
    const versions = new Map(core.map(({ resource }) => [resource, 'v1']));
    const addGroup = async (group: string): Promise<void> => {
      for await (const { name, namespaced, groupVersion } of this.lister.discovery.resourcesOf(group)) {
        const apiResource = formatApiResource({ group, resource: name });
        if (namespaced && !name.includes('/') && !versions.has(apiResource)) versions.set(apiResource, groupVersion);
      }
    };
    const addGroups = async (): Promise<void> => {
      const { groups } = await this.client.request<{ groups: { name: string }[] }>('/apis');
      for (const { name } of groups) await this.reading(name, () => addGroup(name), unread);
    };
    await this.reading('the API groups', addGroups, unread);
    for (const apiResource of NEVER_SYNCED) versions.delete(apiResource);
    return versions;
  }

  /** Nothing but the label tells what a removed entry has made, so every kind is asked for it. */
  private async pruneRemovedEntries(): Promise<void> {
    const { name: owner, namespace } = this.settings;
    const unread: Unread[] = [];
    for (const [apiResource, apiVersion] of await this.namespacedResources(unread)) {
      this.showProgress(`Looking for leftovers: ${apiResource}`);
      const configured = syncTargetsOf(this.entries).filter((target) => target.apiResource === apiResource);
      const fieldSelector = configured.map(({ name }) => `metadata.name!=${name}`).join() || undefined;
      const selectors = { labelSelector: `${OWNER_LABEL}=${owner}`, fieldSelector };
      const found = listAll(this.client, collectionPath({ apiResource, apiVersion }, namespace), selectors);
      const pruning = inParallel(found, (item) => {
        const target = { apiResource, apiVersion, kind: item.kind ?? '', name: item.metadata?.name ?? '' };
        return this.reconcile(target, item.metadata?.namespace ?? '', storedObjectOf(item, target, owner));
      });
      // Some resources, such as bindings, cannot be listed.
      const unlessUnlistable = (error: unknown): void => {
        if (!hasStatus(error, 404, 405)) throw error;
      };
      await this.reading(apiResource, () => pruning.catch(unlessUnlistable), unread);
    }
    if (unread.length === 0) return;
    const resources = listSome(unread.map(({ resource }) => resource));
    this.notes.add(
      `Leftovers of removed entries were not looked for where a list failed or is forbidden: ${resources}.`,
    );
  }

  private async sendPatches(): Promise<void> {
    const { client, config, lister, settings } = this;
    const resources = updatedResources({
      steps: config.steps.filter(({ name }) => settings.steps?.includes(name) ?? true),
    });
    if (resources.length === 0) return;
    // Which objects are exempt is not known without the StepExceptions, but the webhook has the last word on each.
    await this.reading('the custom resources', async () => {
      const cache = await cacheCustomResources(lister, [config], settings.namespace, this.notes);
      cache.set('namespaces', { get: ({ name }) => this.namespaces.get(name) });
      const cluster = new Snapshot(
        new ClusterReader(cache, new LiveReads(client), { namespace: '', deadline: Infinity }),
      );
      const kubeVersion = await askVersion(client).catch(() => DEFAULT_KUBE_VERSION);
      const patches = new Patches(client, this.writer, config, { cluster, kubeVersion }, settings);
      for (const resource of resources) await this.reading(resource, () => this.patchAll(patches, resource));
      for (const [resource, { message }] of cluster.failures)
        if (!cache.has(resource))
          lister.unread.push({ resource, namespace: settings.namespace ?? null, reason: message });
    });
  }

  private async patchAll(patches: Patches, resource: string): Promise<void> {
    const all =
      resource === 'namespaces' ? this.namespaces.values() : this.lister.list(resource, this.settings.namespace);
    let done = 0;
    await inParallel<KubeObject>(all, async (object) => {
      const { name = '', namespace = name } = object.metadata ?? {};
      if (this.isEnforcing(namespace)) this.record(await patches.reconcile(object, resource));
      this.showProgress(`Checking ${resource}: ${++done}`);
    });
  }
}
