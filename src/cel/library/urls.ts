// Kubernetes' URL library. It parses as Go's net/url does; Node's WHATWG parser would fix and normalize a URL.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { BuiltMap } from '../built-map.ts';
import { COST, textCost } from '../cost.ts';
import { overload } from '../overload.ts';
import { CelObject, fail, List, quoteShort } from '../values.ts';
import { parseIp } from './addresses.ts';
import { goQuote } from './strconv.ts';

interface UrlParts {
  readonly scheme: string;
  /** The name, and the password if there is one. */
  readonly user?: readonly (string | undefined)[];
  readonly host: string;
  /** Tells `a:/b` from `a:///b`. */
  readonly omitsHost?: boolean;
  readonly escapedPath: string;
  /** What follows the scheme, where that is no path: `mailto:a@example.com`. */
  readonly opaque?: string;
  readonly query?: string;
  readonly fragment?: string;
}

/** The message is Go's own, since `format.uri()` returns it as a value. */
class InvalidUrl extends Error {}

const BAD_ESCAPE = /%(?![\da-f]{2}).{0,2}/is;
/** In a host, an escape may stand only for `%` or a byte outside ASCII. */
const BAD_IN_HOST = /%(?!25|[89a-f][\da-f]).{0,2}|[ #/?@\\^`{|}]/is;

function invalid(message: string): never {
  throw new InvalidUrl(message);
}

function unescapedBytes(text: string): Buffer {
  const binary = Buffer.from(text).toString('latin1');
  return Buffer.from(
    binary.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );
}

/** Decodes percent escapes. Returns undefined if a `%` starts no valid escape. */
function unescape(text: string): string | undefined {
  if (!text.includes('%')) return text;
  return BAD_ESCAPE.test(text) ? undefined : unescapedBytes(text).toString();
}

function validated(text: string, forbidden = BAD_ESCAPE): string {
  const [bad] = forbidden.exec(text) ?? [];
  if (bad?.startsWith('%')) invalid(`invalid URL escape ${goQuote(bad)}`);
  return bad ? invalid(`invalid character ${goQuote(bad)} in host name`) : text;
}

function parseHost(text: string): string {
  const [open, close] = [text.lastIndexOf('['), text.lastIndexOf(']')];
  if (open >= 0 && close < open) invalid("missing ']' in host");
  const port = open >= 0 ? text.slice(close + 1) : text.includes(':') ? text.slice(text.lastIndexOf(':')) : '';
  if (!/^(:\d*)?$/.test(port)) invalid(`invalid port ${goQuote(port)} after host`);
  const name = unescape(validated(open < 0 ? text : text.slice(open + 1, close), BAD_IN_HOST)) ?? '';
  if (open < 0) return name;
  const [address = ''] = /^[^%]*(?=$|%.)/s.exec(name) ?? [];
  return parseIp(address)?.width === 128 ? `[${name}]${port}` : invalid('invalid IP-literal');
}

function parseAuthority(authority: string): Pick<UrlParts, 'user' | 'host'> {
  const at = authority.lastIndexOf('@');
  const host = parseHost(authority.slice(at + 1));
  if (at < 0) return { host };
  const user = authority.slice(0, at);
  return /^[\w.:~!$&'()*+,;=%@-]*$/.test(user)
    ? { host, user: validated(user).split(/:(.*)/s, 2).map(unescape) }
    : invalid('net/url: invalid userinfo');
}

const ESCAPED_IN_PATH = /[^\w.~$&+,/:;=@-]/g;
const ESCAPED_IN_FRAGMENT = /[^\w.~$&+,/:;=@?!()*-]/g;

/** A path or a fragment stays as it was written, unless something in it needs escaping. */
function escape(text: string, escaped = ESCAPED_IN_PATH): string {
  if (/^[\w.~$&+,/:;=@?!'()*[\]%-]*$/.test(validated(text))) return text;
  return unescapedBytes(text)
    .toString('latin1')
    .replace(escaped, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}

/** @param asRequest as in an HTTP request, where `//a` is a path, and `#` has no meaning */
function parseReference(text: string, asRequest: boolean): UrlParts {
  if (/[^ -~\x80-\uffff]/.test(text)) invalid('net/url: invalid control character in URL');
  if (text === '') invalid('empty url');
  if (text === '*') return { scheme: '', host: '', escapedPath: '*' };
  if (text.startsWith(':')) invalid('missing protocol scheme');
  const [, written = '', rest = '', query] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)(?:\?(.*))?$/is.exec(text) ?? [];
  const scheme = written.toLowerCase();
  if (!rest.startsWith('/'))
    return scheme
      ? { scheme, host: '', escapedPath: '', opaque: rest || undefined, query }
      : invalid('invalid URI for request');
  const [, authority, path = ''] = /^\/\/([^/]*)(.*)$/s.exec(rest) ?? [];
  if (authority === undefined || (!scheme && (asRequest || rest.startsWith('///'))))
    return { scheme, host: '', omitsHost: scheme ? true : undefined, escapedPath: escape(rest), query };
  return { scheme, ...parseAuthority(authority), escapedPath: escape(path), query };
}

/** Throws unless the text is an absolute URL or an absolute path. */
function checkRequestUri(text: string): void {
  parseReference(text, true);
}

function parseUrl(text: string): UrlParts {
  checkRequestUri(text);
  const [, main = '', fragment = ''] = /^([^#]*)#?(.*)$/s.exec(text) ?? [];
  return { ...parseReference(main, false), fragment: escape(fragment, ESCAPED_IN_FRAGMENT) };
}

const URL_COST_PER_CHARACTER = 20;

class Url extends CelObject {
  readonly kind = 'kubernetes.URL';

  constructor(
    readonly parts: UrlParts,
    private readonly length: number,
  ) {
    super();
  }

  override equals(other: this, budget: WorkBudget): boolean {
    budget.spend(2 * COST.parse + this.length + other.length);
    return JSON.stringify(this.parts) === JSON.stringify(other.parts);
  }
}

function tryParse<T>(read: (text: string) => T, text: string, budget: WorkBudget): T | InvalidUrl {
  budget.spend(4 * COST.parse + text.length * URL_COST_PER_CHARACTER);
  try {
    return read(text);
  } catch (error) {
    if (!(error instanceof InvalidUrl)) throw error;
    budget.spend(COST.error);
    return error;
  }
}

/** Returns why the text is not a URL, or undefined if it is one. */
export function urlProblem(text: string, budget: WorkBudget): string | undefined {
  return tryParse(checkRequestUri, text, budget)?.message;
}

function url(text: string, budget: WorkBudget): Url {
  const parts = tryParse(parseUrl, text, budget);
  return parts instanceof InvalidUrl ? fail(`${quoteShort(text)} is not a URL`) : new Url(parts, text.length);
}

function hostAndPort({ parts: { host } }: Url, budget: WorkBudget): [name: string, port: string] {
  budget.spend(COST.parse + textCost(host.length));
  const [, name = host, port = ''] = /^(.*):(\d*)$/s.exec(host) ?? [];
  return [name.replace(/^\[(.*)\]$/s, '$1'), port];
}

/** As in Go, a pair with a semicolon or a bad escape is left out. */
function queryOf({ parts: { query = '' } }: Url, budget: WorkBudget): BuiltMap {
  budget.spend(2 * COST.entry + query.length * URL_COST_PER_CHARACTER);
  const lists = new Map<string, string[]>();
  for (const pair of query.replaceAll('+', ' ').split('&')) {
    const [key, value] = /^([^=]*)=?(.*)$/s.exec(pair)?.slice(1).map(unescape) ?? [];
    if (pair === '' || pair.includes(';') || key === undefined || value === undefined) continue;
    if (!lists.get(key)?.push(value)) lists.set(key, [value]);
  }
  const map = new BuiltMap();
  for (const [key, values] of lists) map.set(key, new List(values), budget);
  return map;
}

export const urls = [
  overload('url(string): URL', url),
  overload('isURL(string): bool', (text: string, budget: WorkBudget) => urlProblem(text, budget) === undefined),
  overload('URL.getScheme(): string', ({ parts }: Url) => parts.scheme),
  overload('URL.getHost(): string', ({ parts }: Url) => parts.host),
  overload('URL.getHostname(): string', (value: Url, budget: WorkBudget) => hostAndPort(value, budget)[0]),
  overload('URL.getPort(): string', (value: Url, budget: WorkBudget) => hostAndPort(value, budget)[1]),
  overload('URL.getEscapedPath(): string', ({ parts }: Url) => parts.escapedPath),
  overload('URL.getQuery(): map<string, list<string>>', queryOf),
];
