// The `Reader` of a real cluster: from the cache where a resource is watched, and otherwise from the API server.
import type { ListRead, MaybePromise, ObjectRead, Reader } from '../engine/reader.ts';
import { builtInResourceNamed, parseApiResource } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Call } from './client.ts';
import { awaitUntil, type LiveReads, type Requester } from './live-reads.ts';

/** What is kept of one API resource. A verb that it lacks goes to the API server. */
export interface CachedResource {
  get?(read: ObjectRead, requester: Requester): MaybePromise<KubeObject | undefined>;
  /** Undefined sends this read there too. */
  list?(read: ListRead): readonly KubeObject[] | undefined;
}

const METADATA_LIST = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

/** By API resource. */
export type Cache = Map<string, CachedResource>;

/** Undefined where the read names nothing that could exist. A review is anyone's to send, so it picks no other path. */
export function pathOf({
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

export class ClusterReader implements Reader {
  constructor(
    private readonly cache: Cache,
    private readonly live: LiveReads,
    private readonly requester: Requester,
  ) {}

  get(read: ObjectRead): MaybePromise<KubeObject | undefined> {
    const cached = this.cache.get(read.apiResource);
    if (cached?.get) return cached.get(read, this.requester);
    const path = pathOf(read);
    // Never shared with a read that is under way: that one may predate an annotation which this request must see.
    return path === undefined ? undefined : this.find(path);
  }

  list(read: ListRead): MaybePromise<readonly KubeObject[]> {
    const cached = this.cache.get(read.apiResource)?.list?.(read);
    if (cached) return cached;
    return pathOf(read) === undefined ? [] : this.listLive(read);
  }

  /** Those that may serve the resource, in the API server's order of preference. */
  private async versionsOf({ apiResource, version }: ListRead): Promise<(string | undefined)[]> {
    const [known, { group }] = [builtInResourceNamed(apiResource), parseApiResource(apiResource)];
    if (version || !group || (known && !known.since)) return [version];
    const served = (await this.find(`/apis/${group}`))?.versions as { version: string }[] | undefined;
    return served?.map((one) => one.version) ?? [];
  }

  private async listLive(read: ListRead): Promise<KubeObject[]> {
    const { limit, labelSelector, metadataOnly } = read;
    const call = { query: { limit, labelSelector }, headers: metadataOnly ? { accept: METADATA_LIST } : undefined };
    let page: KubeObject | undefined;
    for (const version of await this.versionsOf(read)) page ??= await this.find(pathOf({ ...read, version })!, call);
    if (page?.metadata?.continue) throw new Error('there are too many');
    const type = { apiVersion: page?.apiVersion, kind: page?.kind?.replace(/List$/, '') };
    return ((page?.items ?? []) as KubeObject[]).map((item) => ({ ...type, ...item }));
  }

  private find(path: string, call?: Call): Promise<KubeObject | undefined> {
    const { requester } = this;
    return awaitUntil(requester.deadline, this.live.find(path, requester, { ...call, read: requester.read }));
  }
}
