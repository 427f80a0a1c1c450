// The `Reader` of a real cluster: from the cache where a resource is watched, and otherwise from the API server.
import type { ListRead, MaybePromise, ObjectRead, Reader } from '../engine/reader.ts';
import { builtInResourceNamed, groupVersionOf, parseApiResource } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { ApiCall } from './client.ts';
import type { ServedResource } from './discovery.ts';
import { awaitUntil, type LiveReads, type Requester } from './live-reads.ts';

/** What is kept of one API resource. A verb that it lacks goes to the API server. */
export interface CachedResource {
  /** @param ask sends the read there */
  get?(
    read: ObjectRead,
    requester: Requester,
    ask: () => MaybePromise<KubeObject | undefined>,
  ): MaybePromise<KubeObject | undefined>;
  /** Undefined sends this read there too. */
  list?(
    read: ListRead,
    requester: Requester,
    ask: () => MaybePromise<readonly KubeObject[]>,
  ): MaybePromise<readonly KubeObject[]> | undefined;
}

const METADATA_LIST = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

/** By API resource, or by the `key` of a config's read. */
export type Cache = Map<string, CachedResource>;

/** Undefined where the read names nothing that could exist. A review is anyone's to send, so it picks no other path. */
export function apiPathOf({
  apiResource,
  version = 'v1',
  namespace,
  name,
}: ListRead & Partial<ObjectRead>): string | undefined {
  const { group, resource } = parseApiResource(apiResource);
  const segments = [
    ...(group ? ['apis', group, version] : ['api', version]),
    ...(namespace === undefined ? [] : ['namespaces', namespace]),
    ...(name === undefined ? [resource] : [resource, name]),
  ];
  const isSegment = (text: string): boolean => /^[^/%\p{Cs}]{1,253}$/u.test(text) && text !== '.' && text !== '..';
  return segments.every(isSegment) ? `/${segments.map(encodeURIComponent).join('/')}` : undefined;
}

export function servedVersionOf({ groupVersion }: ServedResource): string {
  return groupVersionOf({ apiVersion: groupVersion }).version;
}

export class ClusterReader implements Reader {
  constructor(
    private readonly cache: Cache,
    private readonly live: LiveReads,
    private readonly requester: Requester,
  ) {}

  get(read: ObjectRead): MaybePromise<KubeObject | undefined> {
    const cached = this.cache.get(read.declared?.key ?? read.apiResource);
    // Never shared with a read that is under way: that one may predate an annotation which this request must see.
    const ask = (): MaybePromise<KubeObject | undefined> =>
      apiPathOf(read) === undefined ? undefined : this.getLive(read);
    return cached?.get ? cached.get(read, this.requester, ask) : ask();
  }

  list(read: ListRead): MaybePromise<readonly KubeObject[]> {
    const ask = (): MaybePromise<readonly KubeObject[]> => (apiPathOf(read) === undefined ? [] : this.listLive(read));
    return this.cache.get(read.declared?.key ?? read.apiResource)?.list?.(read, this.requester, ask) ?? ask();
  }

  /** Those that may serve the resource, in the API server's order of preference. */
  private async versionsOf({ apiResource, version, declared }: ListRead): Promise<(string | undefined)[]> {
    if (declared) {
      const served = await awaitUntil(this.requester.deadline, this.live.servedFor(declared));
      return served ? [servedVersionOf(served)] : [];
    }
    const [known, { group }] = [builtInResourceNamed(apiResource), parseApiResource(apiResource)];
    if (version || !group || (known && !known.since)) return [version];
    const served = (await this.find(`/apis/${group}`))?.versions as { version: string }[] | undefined;
    return served?.map((one) => one.version) ?? [];
  }

  private async getLive(read: ObjectRead): Promise<KubeObject | undefined> {
    const versions = read.declared ? await this.versionsOf(read) : [read.version];
    return versions.length > 0 ? this.find(apiPathOf({ ...read, version: versions[0] })!) : undefined;
  }

  private async listLive(read: ListRead): Promise<KubeObject[]> {
    const { limit, labelSelector, metadataOnly } = read;
    const call = { query: { limit, labelSelector }, headers: metadataOnly ? { accept: METADATA_LIST } : undefined };
    let page: KubeObject | undefined;
    for (const version of await this.versionsOf(read)) page ??= await this.find(apiPathOf({ ...read, version })!, call);
    if (page?.metadata?.continue) throw new Error('there are too many');
    const type = { apiVersion: page?.apiVersion, kind: page?.kind?.replace(/List$/, '') };
    return ((page?.items ?? []) as KubeObject[]).map((item) => ({ ...type, ...item }));
  }

  private find(path: string, call?: ApiCall): Promise<KubeObject | undefined> {
    const { requester } = this;
    return awaitUntil(requester.deadline, this.live.find(path, requester, { ...call, read: requester.read }));
  }
}
