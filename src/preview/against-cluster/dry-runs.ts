// All that `preview --against-cluster` sends. Every request is a GET, or goes through `dryRun`.
import { ApiError, hasStatus, type ApiCall, type ApiClient } from '../../cluster/client.ts';
import { LiveReads } from '../../cluster/live-reads.ts';
import { apiPathOf, ClusterReader } from '../../cluster/reader.ts';
import { askVersion } from '../../cluster/version.ts';
import type { ListRead, MaybePromise, ObjectRead, Reader } from '../../engine/reader.ts';
import type { AdmissionRequest } from '../../kube/admission.ts';
import { valueAt } from '../../kube/json.ts';
import { builtInResourceOf, formatApiResource, groupVersionOf, parseApiResource } from '../../kube/kinds.ts';
import type { LabelSelector } from '../../kube/label-selector.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { messageOf } from '../../kube/text.ts';
import type { KubeVersion } from '../../kube/version.ts';
import type { User } from '../../simulate/requests.ts';
import { schemaIn, type Schema } from './custom-schema.ts';

/** The API server's own limit for a request. Each of its webhooks may take half of that. */
const TIMEOUT_MS = 60_000;
const API_VERSION_SYNTAX = /^([a-z\d][a-z\d.-]*\/)?[a-z\d]+$/;

/** A kind as the cluster serves it. */
export interface ServedKind {
  readonly apiResource: string;
  readonly version: string;
  readonly namespaced: boolean;
  /** Of a custom kind. */
  readonly schema?: Schema;
}

export interface Webhook {
  readonly name: string;
  readonly namespaceSelector?: LabelSelector;
  readonly sideEffects?: string;
}

export interface ApiRefusal {
  /**
   * `denied` is by a policy or a webhook, and `invalid` by the API server's own rules, which hold whatever mutates.
   * `failed` says nothing about the object: a right is missing, or the cluster did not answer.
   */
  readonly type: 'conflict' | 'denied' | 'invalid' | 'failed';
  readonly message: string;
}

export type DryRunAnswer =
  { readonly object: KubeObject; refusal?: never } | { readonly refusal: ApiRefusal; object?: never };

/** A webhook's Status has no details, and a policy's has causes without a field. A built-in plugin's has no causes. */
function refusalTypeOf(error: unknown): ApiRefusal['type'] {
  if (!(error instanceof ApiError) || error.status >= 500 || hasStatus(error, 401, 429)) return 'failed';
  const { reason, details } = error.body ?? {};
  if (error.status === 409 && details) return 'conflict';
  if (!details) return reason === 'BadRequest' || error.status === 413 ? 'invalid' : error.body ? 'denied' : 'failed';
  return details.causes?.length && details.causes.every((cause) => !cause.reason && !cause.field)
    ? 'denied'
    : 'invalid';
}

export class DryRuns implements Reader {
  /** Who the cluster takes the sender for. */
  userInfo!: AdmissionRequest['userInfo'];
  kubeVersion!: KubeVersion;
  private readonly answers = new Map<string, Promise<unknown>>();
  private readonly reader: Reader;

  private constructor(
    private readonly client: ApiClient,
    private readonly as: User,
  ) {
    this.reader = new ClusterReader(new Map(), new LiveReads(client), { namespace: '', deadline: Infinity });
  }

  /** @param as whom the dry runs impersonate. Reads are made as oneself */
  static async connect(client: ApiClient, as: User): Promise<DryRuns> {
    const cluster = new DryRuns(client, as);
    cluster.kubeVersion = await askVersion(client);
    const review = await cluster.dryRun('POST', '/apis/authentication.k8s.io/v1/selfsubjectreviews', {});
    cluster.userInfo = valueAt(review, ['status', 'userInfo']) as AdmissionRequest['userInfo'];
    return cluster;
  }

  private dryRun(method: ApiCall['method'], path: string, body: KubeObject): Promise<KubeObject> {
    const { name, groups } = this.as;
    return this.client.request(path, {
      method,
      body,
      // As kubectl does. A misspelt field that is dropped in silence would look like the old engine's doing.
      query: { dryRun: 'All', fieldValidation: 'Strict' },
      headers: {
        'content-type': 'application/json',
        ...(name && { 'impersonate-user': name }),
        ...(groups && { 'impersonate-group': [...groups] }),
      },
      timeoutMs: TIMEOUT_MS,
    });
  }

  /** Asks once in a run, unless no answer came. */
  private once<T>(key: unknown, ask: () => MaybePromise<T>): Promise<T> {
    const text = JSON.stringify(key);
    if (!this.answers.has(text)) {
      const answer = Promise.resolve(ask());
      this.answers.set(text, answer);
      answer.catch((error: unknown) => hasStatus(error, 403) || this.answers.delete(text));
    }
    return this.answers.get(text) as Promise<T>;
  }

  get(read: ObjectRead): Promise<KubeObject | undefined> {
    return this.once(read, () => this.reader.get(read));
  }

  list(read: ListRead): Promise<readonly KubeObject[]> {
    return this.once(read, () => this.reader.list(read));
  }

  /** Whether the object is known not to exist. It is false also if the object may not be read. */
  async lacks(read: ObjectRead): Promise<boolean> {
    return (await this.get(read).catch(() => null)) === undefined;
  }

  /** The object of that name as it is now. */
  async stored({ apiResource, version }: ServedKind, { metadata }: KubeObject): Promise<KubeObject | undefined> {
    return this.reader.get({ apiResource, version, namespace: metadata?.namespace, name: metadata?.name ?? '' });
  }

  /** Undefined if the cluster does not serve the object's kind in its version. */
  served(object: KubeObject): Promise<ServedKind | undefined> {
    const { apiVersion = '', kind = '' } = object;
    const { group, version } = groupVersionOf(object);
    const path = `/${group ? 'apis' : 'api'}/${apiVersion}`;
    const find = <T>(at: string): Promise<T | undefined> =>
      this.once(at, () => this.client.find<T>(at, { timeoutMs: TIMEOUT_MS }));
    return this.once([apiVersion, kind], async () => {
      if (!API_VERSION_SYNTAX.test(apiVersion)) return undefined;
      const list = await find<{ resources: { name: string; kind: string; namespaced: boolean }[] }>(path);
      const found = list?.resources.find((one) => one.kind === kind && !one.name.includes('/'));
      if (!found) return undefined;
      const schema = builtInResourceOf(object) ? undefined : schemaIn(await find(`/openapi/v3${path}`), object);
      const apiResource = formatApiResource({ group, resource: found.name });
      return { apiResource, version, namespaced: found.namespaced, schema };
    });
  }

  /** What the cluster would store. The object names its namespace, if it has one. */
  async send(operation: 'CREATE' | 'UPDATE', served: ServedKind, object: KubeObject): Promise<DryRunAnswer> {
    const { apiResource, version } = served;
    const { namespace, name } = operation === 'CREATE' ? { ...object.metadata, name: undefined } : object.metadata!;
    const path = apiPathOf({ apiResource, version, namespace, name });
    if (!path) return { refusal: { type: 'invalid', message: 'its namespace or name is not valid' } };
    try {
      return { object: await this.dryRun(operation === 'CREATE' ? 'POST' : 'PUT', path, object) };
    } catch (error) {
      const attributes = { ...parseApiResource(apiResource), namespace, name, verb: operation.toLowerCase() };
      const isFailure =
        (hasStatus(error, 403) && !(await this.may(attributes).catch(() => false))) ||
        (error instanceof ApiError && error.body?.reason === 'BadRequest' && (await this.hasWebhookWithSideEffects()));
      return { refusal: { type: isFailure ? 'failed' : refusalTypeOf(error), message: messageOf(error) } };
    }
  }

  /** The cluster's webhooks, or undefined if they may not be read. */
  async webhooks(type: 'mutating' | 'validating'): Promise<Webhook[] | undefined> {
    const apiResource = `${type}webhookconfigurations.admissionregistration.k8s.io`;
    const configurations = await this.list({ apiResource }).catch(() => undefined);
    return configurations?.flatMap(({ webhooks }) => (webhooks ?? []) as Webhook[]);
  }

  /** The API server sends no dry run to such a webhook. It refuses the request, with the Status of a malformed object. */
  private async hasWebhookWithSideEffects(): Promise<boolean> {
    const webhooks = [await this.webhooks('mutating'), await this.webhooks('validating')].flat();
    return webhooks.some((webhook) => webhook && !webhook.sideEffects?.startsWith('None'));
  }

  /** A missing right and a built-in plugin's refusal have the same Status. */
  private may(resourceAttributes: object): Promise<boolean> {
    return this.once(resourceAttributes, async () => {
      const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
      return valueAt(await this.dryRun('POST', path, { spec: { resourceAttributes } }), ['status', 'allowed']) === true;
    });
  }
}
