// The cluster's objects of Patchbay's own kinds. A user who may not read them is told what that leaves out.
import { namespacedNameOf } from '../cluster/list.ts';
import type { Cache } from '../cluster/reader.ts';
import { customKindsOf, findingsOf } from '../custom-resources/index.ts';
import {
  apiResourceOf,
  describeFindings,
  settingsOf,
  SPEC_DROPPED,
  type CustomKind,
  type CustomObject,
} from '../custom-resources/kind.ts';
import { sizeFinding } from '../custom-resources/limits.ts';
import type { Config } from '../engine/config.ts';
import type { KubeObject } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import type { Lister } from './lister.ts';
import type { Unread } from './report.ts';

/** All that is needed of an object. Tenants decide how large the others are. */
function essentialsOf({ apiVersion, kind, metadata, spec }: KubeObject): CustomObject {
  const identity = { apiVersion, kind, metadata: { name: metadata?.name, namespace: metadata?.namespace } };
  const tooLarge = sizeFinding(spec);
  return tooLarge ? { ...identity, [SPEC_DROPPED]: describeFindings([tooLarge]) } : { ...identity, spec };
}

/** Undefined if they may not be read. */
async function listKind(
  lister: Lister,
  kind: CustomKind,
  namespace: string | undefined,
  notes: Set<string>,
): Promise<CustomObject[] | undefined> {
  const resource = apiResourceOf(kind);
  const unread: Unread[] = [];
  const objects: CustomObject[] = [];
  for await (const object of lister.list(resource, namespace, unread)) objects.push(essentialsOf(object));
  if (unread.length > 0) {
    const where = namespace ? `the namespace ${namespace}` : 'all namespaces';
    notes.add(
      `${kind.kind}s may not be read, so ${kind.ifUnreadable}. Ask for the right to list ${resource} in ${where}.`,
    );
    return undefined;
  }
  if (objects.length === 0 && !(await lister.serves(resource)))
    notes.add(
      `The config has ${kind.configKey}, but the cluster has no CRD ${resource}, so there are no ${kind.kind}s yet.`,
    );
  return objects;
}

function describeIgnored(kind: CustomKind, object: CustomObject, config: Config): string[] {
  const problem = object[SPEC_DROPPED] ?? describeFindings(findingsOf(kind, object, config));
  return problem ? [`${kind.kind} ${namespacedNameOf(object)} (${problem})`] : [];
}

/**
 * Lists the kinds that the configs turn on, for the steps to read.
 *
 * @param configs the one that is scanned for, and then its baseline
 * @param namespace the one that is scanned; without it, all
 */
export async function cacheCustomResources(
  lister: Lister,
  configs: readonly [Config, ...Config[]],
  namespace: string | undefined,
  notes: Set<string>,
): Promise<Cache> {
  const cache: Cache = new Map();
  const ignored: string[] = [];
  const [config] = configs;
  for (const kind of new Set(configs.flatMap(customKindsOf))) {
    const scopesOf = (one: Config): (string | undefined)[] =>
      one.extensions.has(kind) ? [kind.homeOf?.(settingsOf(kind, one)) ?? namespace] : [];
    const byNamespace = new Map<string | undefined, CustomObject[]>();
    const forbidden = new Set<string | undefined>();
    for (const scope of new Set(configs.flatMap(scopesOf))) {
      const objects = await listKind(lister, kind, scope, notes);
      if (!objects) forbidden.add(scope);
      for (const object of objects ?? []) {
        const home = object.metadata?.namespace;
        if (!byNamespace.has(home)) byNamespace.set(home, []);
        byNamespace.get(home)?.push(object);
        if (scopesOf(config).includes(scope)) ignored.push(...describeIgnored(kind, object, config));
      }
    }
    cache.set(apiResourceOf(kind), {
      list(read) {
        if (forbidden.has(read.namespace) || forbidden.has(undefined)) throw new Error('it may not be read');
        return byNamespace.get(read.namespace) ?? [];
      },
    });
  }
  if (ignored.length > 0) notes.add(`Ignored under this config: ${listSome(ignored)}.`);
  return cache;
}
