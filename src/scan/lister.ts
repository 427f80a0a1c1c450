// The requests with which a scan walks a cluster. It makes none but GET, and notes what it may not read.
import { hasStatus, type ApiClient } from '../cluster/client.ts';
import { Discovery } from '../cluster/discovery.ts';
import { listAll } from '../cluster/list.ts';
import { BUILT_IN_RESOURCES, formatApiResource, parseApiResource } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { messageOf } from '../kube/text.ts';
import type { Unread } from './report.ts';

/** The one cluster-scoped resource whose version has to be discovered. */
export const MUTATING_POLICIES = 'mutatingadmissionpolicies.admissionregistration.k8s.io';

export class Lister {
  readonly unread: Unread[] = [];
  readonly discovery: Discovery;

  /** @param showProgress gets one short line */
  constructor(
    private readonly client: ApiClient,
    private readonly showProgress: (line: string) => void,
  ) {
    this.discovery = new Discovery(client);
  }

  /** The objects of a resource in kubectl's spelling. If it may not be read, `unread` is told, and there are none. */
  async *list(resource: string, namespace?: string, unread = this.unread): AsyncGenerator<KubeObject> {
    this.showProgress(`Reading ${resource}`);
    try {
      const path = await this.pathOf(resource, namespace);
      const onProgress = (read: number, total: number): void =>
        this.showProgress(`Reading ${resource}: ${read} of ${total}`);
      if (path) yield* listAll(this.client, path, { onProgress });
    } catch (error) {
      unread.push(this.asUnread(error, resource, namespace));
    }
  }

  /** Only for a resource that has been listed, so that discovery's answers are at hand. */
  async serves(resource: string): Promise<boolean> {
    return (await this.pathOf(resource, undefined)) !== undefined;
  }

  /** Undefined if it does not exist, and null if it may not be read. */
  async get(
    resource: string,
    namespace: string | undefined,
    name: string,
    unread = this.unread,
  ): Promise<KubeObject | undefined | null> {
    try {
      const path = await this.pathOf(resource, namespace);
      return path ? await this.client.find(`${path}/${encodeURIComponent(name)}`) : undefined;
    } catch (error) {
      unread.push(this.asUnread(error, resource, namespace));
      return null;
    }
  }

  /** Any other failure ends the scan, since the next request would meet it too. */
  private asUnread(error: unknown, resource: string, namespace: string | undefined): Unread {
    if (hasStatus(error, 403, 405)) return { resource, namespace: namespace ?? null, reason: messageOf(error) };
    const remedy = hasStatus(error, 401) ? '; log in to the cluster again' : '';
    throw new Error(`could not read ${resource} from ${this.client.server}: ${messageOf(error)}${remedy}`, {
      cause: error,
    });
  }

  /** Undefined for a kind that the cluster does not serve. */
  private async pathOf(name: string, namespace: string | undefined): Promise<string | undefined> {
    const { group, resource } = parseApiResource(name);
    const scope = namespace ? `/namespaces/${namespace}` : '';
    if (!group) return `/api/v1${scope}/${resource}`;
    // Every cluster that Patchbay supports serves these as v1.
    const isStable = BUILT_IN_RESOURCES.some((known) => formatApiResource(known) === name && !known.since);
    const groupVersion = isStable ? `${group}/v1` : await this.discover(group, resource, name !== MUTATING_POLICIES);
    return groupVersion && `/apis/${groupVersion}${scope}/${resource}`;
  }

  /** The first of a group's versions, in the API server's order of preference, that has the resource. */
  private async discover(group: string, resource: string, isNamespaced: boolean): Promise<string | undefined> {
    for await (const { name, namespaced, groupVersion } of this.discovery.resourcesOf(group))
      if (name === resource && namespaced === isNamespaced) return groupVersion;
    return undefined;
  }
}
