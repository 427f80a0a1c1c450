// The `Reader` of a real cluster: from the cache where a resource is watched, and otherwise from the API server.
import type { ListRead, MaybePromise, ObjectRead, Reader } from '../engine/reader.ts';
import { parseApiResource } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { awaitUntil, type LiveReads, type Requester } from './live-reads.ts';

/** What is kept of one API resource. A verb that it lacks goes to the API server. */
export interface CachedResource {
  get?(read: ObjectRead, requester: Requester): MaybePromise<KubeObject | undefined>;
  list?(read: ListRead): readonly KubeObject[];
}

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
    const cached = this.cache.get(read.apiResource);
    if (cached?.list) return cached.list(read);
    const path = pathOf(read);
    return path === undefined ? [] : this.listLive(path, read);
  }

  private async listLive(path: string, { limit }: ListRead): Promise<KubeObject[]> {
    // The API server answers from its own cache at version 0, but then heeds no limit.
    const page = await this.find(`${path}?${limit ? `limit=${limit}` : 'resourceVersion=0'}`);
    if (page?.metadata?.continue) throw new Error('there are too many');
    const type = { apiVersion: page?.apiVersion, kind: page?.kind?.replace(/List$/, '') };
    return ((page?.items ?? []) as KubeObject[]).map((item) => ({ ...type, ...item }));
  }

  private find(path: string): Promise<KubeObject | undefined> {
    return awaitUntil(this.requester.deadline, this.live.find(path, this.requester));
  }
}
