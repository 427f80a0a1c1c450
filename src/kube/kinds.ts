// Kinds and API resources: how they are spelled, and which of them an object is.
import { own } from './json.ts';
import type { BuiltInResource } from './model/described.ts';
import openApi from './model/openapi.json' with { type: 'json' };
import { NEWER_RESOURCES } from './model/overlay/newer.ts';
import { KNOWN_WORKLOADS, type Workload } from './model/overlay/workloads.ts';
import type { KubeObject } from './objects.ts';

interface ApiResource {
  readonly group: string;
  readonly resource: string;
}

export const BUILT_IN_RESOURCES: readonly BuiltInResource[] = [...openApi.resources, ...NEWER_RESOURCES];

/** A kind's plural: exact for a built-in kind, and for a custom one what its CRD most likely says. */
export function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  if (name === 'endpoints') return name;
  // Multus' kind is the one common exception to the convention.
  if (name === 'networkattachmentdefinition') return 'network-attachment-definitions';
  if (/[^aeiou]y$/.test(name)) return `${name.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(name) ? `${name}es` : `${name}s`;
}

/** kubectl's spelling: `pods`, `deployments.apps`. */
export function formatApiResource({ group, resource }: ApiResource): string {
  return group ? `${resource}.${group}` : resource;
}

export function parseApiResource(name: string): ApiResource {
  const [resource = '', ...group] = name.split('.');
  return { resource, group: group.join('.') };
}

const BY_NAME = new Map(BUILT_IN_RESOURCES.map((known) => [formatApiResource(known), known]));

/** @param name in kubectl's spelling */
export function builtInResourceNamed(name: string): BuiltInResource | undefined {
  return BY_NAME.get(name);
}

export const SNAPSHOT_CONTENTS = 'volumesnapshotcontents.snapshot.storage.k8s.io';

/** Of custom resources, this knows only those that a built-in mutator reads. */
export function isClusterScoped(apiResource: string): boolean {
  return apiResource === SNAPSHOT_CONTENTS || builtInResourceNamed(apiResource)?.namespaced === false;
}

export function groupVersionOf({ apiVersion = '' }: KubeObject): { group: string; version: string } {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  return { group, version };
}

/** `Pod`, `Deployment.apps`. The group tells a built-in kind from a custom one of the same name. */
export function groupKindOf(object: KubeObject): string {
  const { group } = groupVersionOf(object);
  return group ? `${object.kind}.${group}` : String(object.kind);
}

/**
 * An object's API resource, in kubectl's spelling.
 *
 * @param definitions custom kinds by kind and group. The plural of any other custom kind is guessed.
 */
export function apiResourceOfObject(
  object: KubeObject,
  definitions?: ReadonlyMap<string, { readonly plural: string }>,
): string {
  const resource = definitions?.get(groupKindOf(object))?.plural ?? pluralOf(String(object.kind ?? ''));
  return formatApiResource({ group: groupVersionOf(object).group, resource });
}

export function builtInResourceOf(object: KubeObject): BuiltInResource | undefined {
  const { group } = groupVersionOf(object);
  return BUILT_IN_RESOURCES.find((known) => known.kind === object.kind && known.group === group);
}

/** @param kinds a config's, which has those that it declares too */
export function workloadOf(object: KubeObject, kinds = KNOWN_WORKLOADS): Workload | undefined {
  return own(kinds, groupKindOf(object));
}

/** The name, or what is known of it before the API server generates one. */
export function nameOf({ metadata }: KubeObject): string {
  return metadata?.name || metadata?.generateName || '';
}

/** The API server cuts a prefix to 58 characters, and adds five of its own. */
export function hasGeneratedName({ metadata: { name = '', generateName } = {} }: KubeObject): boolean {
  const prefix = generateName?.slice(0, 58);
  return !!prefix && name.startsWith(prefix) && /^[b-z2-9]{5}$/.test(name.slice(prefix.length));
}
