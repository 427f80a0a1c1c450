// The API server as plain JSON. KubeConfig supplies the address and the credentials; the library's typed clients are
// left out, since they drop the fields that they do not know and rename others.
import { once, setMaxListeners } from 'node:events';
import { Agent, request as sendHttps, type RequestOptions } from 'node:https';
import { request as sendHttp, STATUS_CODES, type ClientRequest, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { KubeConfig } from '@kubernetes/client-node';
import manifest from '../../package.json' with { type: 'json' };
import { valueAt } from '../kube/json.ts';
import { shorten } from '../kube/text.ts';
import type { CredentialPlugin } from './credential-plugin.ts';
import { pause } from './retry.ts';
import { trustFor, type Trust } from './trust.ts';

const DEFAULT_TIMEOUT_MS = 10_000;
/** As in client-go. */
const MAX_RETRIES = 10;
/** For one wait, and for all of a request's together. The API server's flow control asks for 32 s at most. */
const MAX_RETRY_WAIT_MS = 60_000;
/** Below the idle limit of the usual load balancers, which drop a connection without a word. */
const IDLE_CONNECTION_MS = 30_000;
/** A smaller difference may be only the time that an answer took. */
const MIN_CLOCK_SKEW_MS = 60_000;

/** The parts of a Status that tell one refusal from another. */
interface StatusBody {
  readonly reason?: string;
  readonly details?: { readonly causes?: readonly { readonly reason?: string; readonly field?: string }[] };
}

/** An answer that is not a success. A failure to get any answer is a plain `Error`. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** From `Retry-After`. */
    readonly retryAfterSeconds?: number,
    /** Undefined if the answer is no Status. */
    readonly body?: StatusBody,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** How long the API server wants to be left alone, if it has said so. As in client-go, a 429 or a 5xx can. */
export function retryAfterMs(error: unknown): number | undefined {
  if (!(error instanceof ApiError) || error.retryAfterSeconds === undefined) return undefined;
  if (error.status !== 429 && error.status < 500) return undefined;
  return Math.min(error.retryAfterSeconds * 1000, MAX_RETRY_WAIT_MS);
}

export interface ApiCall {
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly headers?: Readonly<Record<string, string | string[]>>;
  readonly body?: unknown;
  /** Reads a successful answer's body; by default, as one JSON value. */
  readonly read?: (body: IncomingMessage) => Promise<unknown>;
  /** For each attempt, credentials and body included. */
  readonly timeoutMs?: number;
  /** When all attempts and the waits between them must have ended, by `performance.now()`. */
  readonly deadline?: number;
}

async function apiErrorOf(response: IncomingMessage): Promise<ApiError> {
  const status = response.statusCode ?? 0;
  // A proxy in front of the API server answers with something other than a Status.
  const body = await json(response).catch(() => undefined);
  const message = valueAt(body, ['message']);
  // Like client-go, only seconds, and not a date.
  const retryAfter = response.headers['retry-after'] ?? '';
  return new ApiError(
    status,
    typeof message === 'string' ? shorten(message, 500) : `${status} ${STATUS_CODES[status]}`,
    /^\d+$/.test(retryAfter) ? Number(retryAfter) : undefined,
    valueAt(body, ['kind']) === 'Status' ? (body as StatusBody) : undefined,
  );
}

/** A kubeconfig, and what the library leaves out of one. */
export interface ClusterAccess extends KubeConfig {
  readonly plugin?: CredentialPlugin;
  /** For every request. */
  readonly headers?: Readonly<Record<string, string | string[]>>;
}

export class ApiClient {
  readonly server: string;
  private readonly agent = new Agent({ keepAlive: true, timeout: IDLE_CONNECTION_MS });
  private readonly proxied: boolean;
  private readonly trust: (bundle: string) => Trust;
  private readonly closed = new AbortController();
  private clockSkewMs = 0;

  constructor(private readonly kubeConfig: ClusterAccess) {
    const cluster = kubeConfig.getCurrentCluster();
    if (!cluster) throw new Error('the kubeconfig has no current context that names a cluster');
    this.server = cluster.server.replace(/\/+$/, '');
    this.proxied = !!cluster.proxyUrl;
    this.trust = trustFor(cluster.tlsServerName || new URL(this.server).hostname.replace(/^\[|\]$/g, ''));
    // Each request that waits to be retried listens.
    setMaxListeners(0, this.closed.signal);
  }

  /**
   * A GET unless `call` says otherwise, sent again when `Retry-After` asks for that and there is time. The caller
   * escapes the segments of `path`.
   */
  async request<T>(path: string, call: ApiCall = {}): Promise<T> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, deadline = Infinity } = call;
    const lastRetryAt = Math.min(deadline, performance.now() + MAX_RETRY_WAIT_MS);
    for (let retries = 0; ; retries++) {
      try {
        const leftMs = Math.max(Math.round(deadline - performance.now()), 1);
        return await this.attempt<T>(path, call, Math.min(timeoutMs, leftMs));
      } catch (error) {
        // A plugin's credential may have been revoked, or have expired unannounced. The next attempt gets a new one.
        const hasNewCredential = retries === 0 && this.kubeConfig.plugin && hasStatus(error, 401);
        const waitMs = hasNewCredential ? 0 : retryAfterMs(error);
        if (waitMs === undefined || retries === MAX_RETRIES || performance.now() + waitMs >= lastRetryAt) throw error;
        // Once the client is closed, the next attempt says so.
        await pause(waitMs, this.closed.signal);
      }
    }
  }

  /** @param type the media type, after `application/` */
  async patch(path: string, type: string, body: unknown): Promise<void> {
    const headers = { 'content-type': `application/${type}` };
    await this.request(path, { method: 'PATCH', query: { fieldManager: 'patchbay' }, headers, body });
  }

  private async attempt<T>(path: string, call: ApiCall, timeoutMs: number): Promise<T> {
    // A person's login is not the API server's time.
    if (this.kubeConfig.plugin?.mayPrompt) await this.kubeConfig.plugin.credential();
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), timeoutMs);
    try {
      const { read = json } = call;
      return (await read(await this.open(path, call, abort.signal))) as T;
    } catch (error) {
      if (!abort.signal.aborted) throw error;
      this.dropIdleConnections();
      throw new Error(`the API server did not answer within ${timeoutMs / 1000} s`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Like `request`, but an object that does not exist is undefined. */
  async find<T>(path: string, call?: ApiCall): Promise<T | undefined> {
    try {
      return await this.request<T>(path, call);
    } catch (error) {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    }
  }

  /** The body of a successful answer, still to be read. Only `signal` limits its time, and it is not retried. */
  open(path: string, call: ApiCall, signal: AbortSignal): Promise<IncomingMessage> {
    // Neither a credential plugin nor a proxy that is still connecting heeds the signal.
    const aborted = once(signal, 'abort').then(() => Promise.reject(signal.reason as Error));
    return Promise.race([this.exchange(path, call, signal), aborted]);
  }

  /** The time by the API server's clock, as of its last answer. */
  now(): number {
    return Date.now() + this.clockSkewMs;
  }

  private async exchange(path: string, call: ApiCall, signal: AbortSignal): Promise<IncomingMessage> {
    const { method = 'GET', query = {}, headers, body } = call;
    const url = new URL(this.server + path);
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, String(value));
    const { plugin } = this.kubeConfig;
    const credential = await plugin?.credential();
    const options: RequestOptions = {
      method,
      signal,
      cert: credential?.clientCertificateData,
      key: credential?.clientKeyData,
      headers: {
        accept: 'application/json',
        'user-agent': `patchbay/${manifest.version}`,
        ...(credential?.token && { Authorization: `Bearer ${credential.token}` }),
        ...this.kubeConfig.headers,
        ...headers,
      },
    };
    // On every call, since tokens and client certificates rotate. The agent that it brings keeps no connection.
    await this.kubeConfig.applyToHTTPSOptions(options);
    if (Buffer.isBuffer(options.ca)) Object.assign(options, this.trust(options.ca.toString()));
    // A token file that was written by hand ends in a newline, which no header may hold.
    const sent = options.headers as Record<string, string>;
    if (sent.Authorization) sent.Authorization = sent.Authorization.trim();
    const secure = url.protocol === 'https:';
    if (secure && !this.proxied) options.agent = this.agent;
    // An agent's own options win over a request's.
    else (options.agent as Agent).options.ca = options.ca;

    const send = (): Promise<IncomingMessage> =>
      new Promise((resolve, reject) => {
        if (this.isClosed) return reject(new Error('the connection to the API server has been closed'));
        const request: ClientRequest = (secure ? sendHttps : sendHttp)(url, options, resolve);
        let answered = false;
        request.once('response', () => (answered = true));
        request.on('error', (error: NodeJS.ErrnoException) => {
          // The server closed a kept connection just as we used it.
          if (request.reusedSocket && error.code === 'ECONNRESET' && method === 'GET' && !answered) resolve(send());
          // A host with several addresses fails with one error for each, and no message of its own.
          else reject(error instanceof AggregateError ? (error.errors[0] as Error) : error);
        });
        const text = body === undefined ? undefined : JSON.stringify(body);
        // Node gives a DELETE no length, and the API server would then pass over its preconditions.
        if (text !== undefined) request.setHeader('content-length', Buffer.byteLength(text));
        request.end(text);
      });
    const response = await send();
    if (response.statusCode === 401) plugin?.forget();
    if ((response.statusCode ?? 0) >= 300) throw await apiErrorOf(response);
    const skew = Date.parse(response.headers.date ?? '') - Date.now();
    this.clockSkewMs = Math.abs(skew) >= MIN_CLOCK_SKEW_MS ? skew : 0;
    return response;
  }

  /** When one connection has gone silent, those that wait beside it most likely have too. */
  dropIdleConnections(): void {
    for (const socket of Object.values(this.agent.freeSockets).flat()) socket?.destroy();
  }

  get isClosed(): boolean {
    return this.closed.signal.aborted;
  }

  close(): void {
    this.closed.abort();
    this.agent.destroy();
  }
}
