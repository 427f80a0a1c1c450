// What the API server serves, and which of a config's resources it does not. It accepts a webhook rule for any name, and
// just never calls for one that is misspelt or cluster-scoped.
import type { Config } from '../engine/config.ts';
import type { ConfigRead } from '../engine/reader.ts';
import { builtInResourceNamed, parseApiResource } from '../kube/kinds.ts';
import { listSome, messageOf, suggest } from '../kube/text.ts';
import type { ApiClient } from './client.ts';

export interface ServedResource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly groupVersion: string;
}

/** One version of a resource. */
export interface ServedKind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly resource: string;
  readonly namespaced: boolean;
}

interface GroupDiscovery {
  readonly metadata: { readonly name: string };
  readonly versions?: readonly {
    readonly version: string;
    readonly resources?: readonly { resource: string; scope: string; responseKind?: { kind: string } }[];
  }[];
}

/** Kubernetes 1.29 has only the beta. */
const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join();

/** The kinds of every group but the core one, in one call, which every user may make. */
export async function servedKinds(client: ApiClient): Promise<ServedKind[]> {
  const { items } = await client.request<{ items: GroupDiscovery[] }>('/apis', { headers: { accept: AGGREGATED } });
  return items.flatMap(({ metadata: { name: group }, versions = [] }) =>
    versions.flatMap(({ version, resources = [] }) =>
      resources.flatMap(({ resource, scope, responseKind }) =>
        responseKind ? { group, version, kind: responseKind.kind, resource, namespaced: scope === 'Namespaced' } : [],
      ),
    ),
  );
}

class WrongScope extends Error {}

/** Asks for each path once. */
export class Discovery {
  private readonly answers = new Map<string, Promise<unknown>>();

  constructor(private readonly client: ApiClient) {}

  private findOnce<T>(path: string): Promise<T | undefined> {
    if (!this.answers.has(path)) this.answers.set(path, this.client.find(path));
    return this.answers.get(path) as Promise<T | undefined>;
  }

  /** The resources of each of the group's versions, in the API server's order of preference. */
  async *resourcesOf(group: string): AsyncGenerator<ServedResource> {
    const served = await this.findOnce<{ versions: { groupVersion: string }[] }>(`/apis/${group}`);
    for (const { groupVersion } of served?.versions ?? []) {
      const list = await this.findOnce<{ resources: ServedResource[] }>(`/apis/${groupVersion}`);
      for (const { name, kind, namespaced } of list?.resources ?? []) yield { name, kind, namespaced, groupVersion };
    }
  }

  /**
   * Undefined if the cluster lacks the resource. It throws if the read has the wrong scope: it would find nothing, or the
   * objects of every namespace.
   */
  async servedFor({ apiResource, version, scope }: ConfigRead): Promise<ServedResource | undefined> {
    const [{ group, resource }, builtIn] = [parseApiResource(apiResource), builtInResourceNamed(apiResource)];
    if (builtIn && !group)
      return (version ?? 'v1') === 'v1' ? { ...builtIn, name: resource, groupVersion: 'v1' } : undefined;
    for await (const served of this.resourcesOf(group)) {
      if (served.name !== resource || (version && served.groupVersion !== `${group}/${version}`)) continue;
      if (served.namespaced === (scope !== 'cluster')) return served;
      throw new WrongScope(
        `${apiResource} are ${served.namespaced ? 'namespaced; remove clusterScoped' : 'cluster-scoped; add clusterScoped: true'}`,
      );
    }
    return undefined;
  }

  /** A sentence for each of the config's `reads` that cannot find anything in this cluster. */
  async idleReadsIn({ reads = {} }: Config): Promise<string[]> {
    const problems: string[] = [];
    for (const [name, read] of Object.entries(reads)) {
      try {
        if (await this.servedFor(read)) continue;
        const resource = `${read.apiResource}${read.version ? ` in ${read.version}` : ''}`;
        problems.push(`reads.${name} finds nothing, since this cluster does not serve ${resource}`);
      } catch (error) {
        if (!(error instanceof WrongScope)) throw error;
        problems.push(`reads.${name} fails: ${messageOf(error)}`);
      }
    }
    return problems;
  }

  private async whyNeverSent(apiResource: string): Promise<string | undefined> {
    const { group, resource } = parseApiResource(apiResource);
    const others = new Set<string>();
    for await (const { name, namespaced } of this.resourcesOf(group)) {
      if (name === resource) return namespaced ? undefined : 'is cluster-scoped, so no namespace label can opt it in';
      if (namespaced && !name.includes('/')) others.add(name);
    }
    if (others.size === 0) return 'is not served by this cluster; check its group, or install its CRD';
    return `is not served by this cluster; ${suggest(resource, [...others])}`;
  }

  /** A sentence for each custom resource that steps name, and that the API server will not send. */
  async unreachableIn({ steps }: Config): Promise<string[]> {
    const stepsByResource = new Map<string, Set<string>>();
    for (const { name, targets } of steps) {
      for (const { resource } of targets) {
        if (builtInResourceNamed(resource) || !parseApiResource(resource).group) continue;
        stepsByResource.set(resource, (stepsByResource.get(resource) ?? new Set<string>()).add(name));
      }
    }
    const problems: string[] = [];
    for (const [resource, names] of stepsByResource) {
      const reason = await this.whyNeverSent(resource);
      if (reason) problems.push(`step ${listSome([...names])} is never called for ${resource}, which ${reason}`);
    }
    return problems;
  }
}
