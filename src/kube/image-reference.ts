// Image references, read as container runtimes read them.
import { quote } from './text.ts';

interface ImageReference {
  /** The registry and the path, in full: `nginx` is `docker.io/library/nginx`. */
  readonly name: string;
  /** The tag and the digest as written, with their `:` and `@`. */
  readonly version: string;
}

/** Why a text is not what it should be, to follow "is not an image reference: ". */
export interface Unreadable {
  readonly problem: string;
}

/** Istio's injector puts its own image in the place of exactly this text. */
export const PLACEHOLDER_IMAGE = 'auto';

const DOCKER_HUB = 'docker.io';
const MAX_LENGTH = 1024;
const MAX_PATH_LENGTH = 255;

// In each of these, a character can be matched in one way only, so none of them backtracks far.
const HOST = /^(?:[a-z0-9]+(?:(?:[._]|-+)[a-z0-9]+)*|\[[a-f0-9:]+\])(?::\d+)?$/;
const SEGMENT = /^[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*$/;
const VERSION = /^(?::\w[\w.-]{0,127})?(?:@[a-z][a-z0-9]*(?:[-_+.][a-z][a-z0-9]*)*:[a-f0-9]{32,})?$/i;

/** Whether the first part of a name is a registry. No path has a capital, so that makes it one too. */
export function looksLikeRegistry(part: string): boolean {
  return part === 'localhost' || /[.:A-Z]/.test(part);
}

function join(host: string, path: readonly string[]): string | Unreadable {
  // Lower-casing turns some letters beyond ASCII into ASCII ones.
  const registry = host.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  if (!HOST.test(registry)) return { problem: `${quote(host)} is not a host name with an optional port` };
  const odd = path.find((segment) => !SEGMENT.test(segment));
  if (odd !== undefined) {
    return { problem: `its part ${quote(odd)} must be lower-case letters and digits, joined by ".", "_" or "-"` };
  }
  if (path.join('/').length > MAX_PATH_LENGTH) return { problem: `its path has over ${MAX_PATH_LENGTH} characters` };
  // Without a dot or a port, only its capitals keep such a host from being read as a Docker Hub account.
  const spelled = looksLikeRegistry(registry) ? registry : host;
  return [spelled === `index.${DOCKER_HUB}` ? DOCKER_HUB : spelled, ...path].join('/');
}

/** An image that a node already holds, named by its ID. It has no registry, though it reads like a name and a tag. */
export function isImageId(text: string): boolean {
  return /^(?:sha256:[a-f0-9]+|[a-f0-9]{64})$/.test(text);
}

/** Runtimes take these hosts for registries of their own, but they serve Docker Hub's images. */
export function withHubName(name: string): string {
  return name.replace(/^(?:registry-1\.docker\.io|registry\.hub\.docker\.com)(?=\/|$)/, DOCKER_HUB);
}

/** `docker.io/nginx` is short for `docker.io/library/nginx`. */
export function withLibrary(name: string): string {
  return name.replace(/^docker\.io\/(?=[^/]+$)/, '$&library/');
}

export function parseImageReference(text: string): ImageReference | Unreadable {
  if (text.length > MAX_LENGTH) return { problem: `it has over ${MAX_LENGTH} characters` };
  const lastSlash = text.lastIndexOf('/');
  const cut = text.slice(lastSlash + 1).search(/[:@]/);
  const version = cut < 0 ? '' : text.slice(lastSlash + 1 + cut);
  if (!VERSION.test(version)) return { problem: `${quote(version)} is not a tag or a digest` };

  const [first = '', ...rest] = text.slice(0, text.length - version.length).split('/');
  const name = rest.length > 0 && looksLikeRegistry(first) ? join(first, rest) : join(DOCKER_HUB, [first, ...rest]);
  return typeof name === 'string' ? { name: withLibrary(withHubName(name)), version } : name;
}

/**
 * The start of image names, in full: a registry, and any number of path segments. One word alone is an official
 * image, as in a reference; `bitnami/` and `docker.io/bitnami` are an account on Docker Hub.
 */
export function parseImagePrefix(text: string): string | Unreadable {
  if (text.length > MAX_LENGTH) return { problem: `it has over ${MAX_LENGTH} characters` };
  if (text.includes('://')) return { problem: 'leave out the scheme' };
  if (text.includes('*')) return { problem: 'it takes no "*", and covers everything below it as it is' };
  const [first = '', ...rest] = text.replace(/\/$/, '').split('/');
  if (/[:@]/.test(rest.at(-1) ?? first.replace(/^\[.*\]|:\d+$/g, '')))
    return { problem: 'leave out the tag or digest' };
  if (looksLikeRegistry(first)) return join(first, rest);
  return join(DOCKER_HUB, text.includes('/') ? [first, ...rest] : ['library', first]);
}
