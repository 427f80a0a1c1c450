// Versions of Kubernetes. Only the minor version has a say in how an API server treats an object.
import openApi from './model/openapi.json' with { type: 'json' };
import { NEWER_VERSIONS } from './model/overlay/newer.ts';

/** Such as `1.33`. */
export type KubeVersion = `1.${number}`;

export const OLDEST_VERSION = openApi.versions[0] as KubeVersion;
/** The version that is assumed where nothing says otherwise. It is the newest that the tests run on. */
export const DEFAULT_KUBE_VERSION = openApi.versions.at(-1) as KubeVersion;
/** The newest version that the model knows, with its overlay. */
export const NEWEST_KNOWN_VERSION = NEWER_VERSIONS.at(-1) ?? DEFAULT_KUBE_VERSION;

export function isAtLeast(version: KubeVersion, least: KubeVersion): boolean {
  // Numbers of as many digits are in the order of their texts.
  return version.length === least.length ? version >= least : version.length > least.length;
}

export function isPastModel(version: KubeVersion | undefined): boolean {
  return !!version && !isAtLeast(NEWEST_KNOWN_VERSION, version);
}

/** Takes `1.33`, and what users and vendors make of it: `v1.33.2`, `1.33+`, `1.33.x`, `v1.33.4-eks-3abbec1`. */
export function parseKubeVersion(text: string): KubeVersion | undefined {
  const minor = /^v?1\.(0|[1-9]\d{0,2})(\.(\d+|x))?([-+_.][\w.+-]*)?$/i.exec(text.trim())?.[1];
  return minor === undefined ? undefined : `1.${Number(minor)}`;
}
