// The writes of a sync, at a limited rate. Each holds only for the very object that was read, and otherwise gets a 409.
import { STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, hasStatus, type ApiCall, type ApiClient } from '../cluster/client.ts';
import { StepFailure } from '../engine/failure.ts';
import type { JsonRecord } from '../kube/json.ts';
import { groupVersionOf, parseApiResource } from '../kube/kinds.ts';
import type { KubeObject, Metadata } from '../kube/objects.ts';
import { messageOf } from '../kube/text.ts';
import { FIELD_MANAGER, type SyncTarget } from './content.ts';

/** So that a namespace whose webhook hangs does not hold up the others. */
export const PARALLEL_WRITES = 8;
/** Longer than a webhook may take. */
const TIMEOUT_MS = 35_000;
/** No stored object has this version, and a creation ignores it. So an apply with it creates, and never changes. */
const ONLY_IF_ABSENT = { resourceVersion: '1' };
const MAX_ATTEMPTS = 4;

type Resource = Pick<SyncTarget, 'apiResource' | 'apiVersion'>;

export function collectionPath({ apiResource, apiVersion }: Resource, namespace?: string): string {
  const root = groupVersionOf({ apiVersion }).group ? 'apis' : 'api';
  return `/${root}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ''}/${parseApiResource(apiResource).resource}`;
}

export function objectPath(resource: Resource & { name: string }, namespace: string | undefined): string {
  return `${collectionPath(resource, namespace)}/${encodeURIComponent(resource.name)}`;
}

/** A refusal of a Secret may quote its data, as any webhook's can, so only its status is told. */
export function reasonFor(error: unknown, apiResource: string): string {
  if (apiResource !== 'secrets') return messageOf(error);
  if (error instanceof StepFailure) return error.summary;
  if (!(error instanceof ApiError)) return messageOf(error);
  return `the API server answered ${error.status} ${STATUS_CODES[error.status]}; its message may quote the Secret, and is left out`;
}

/** Runs `attempt` again on the object as it is now, if it has changed since it was read. */
export async function retryingConflicts<T, R>(
  known: T,
  read: () => Promise<T>,
  attempt: (object: T) => Promise<R>,
): Promise<R> {
  for (let attempts = 1, object = known; ; attempts++, object = await read()) {
    try {
      return await attempt(object);
    } catch (error) {
      if (!hasStatus(error, 409) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}

export class Writer {
  private nextWriteAt = 0;

  /** @param rate writes a second */
  constructor(
    private readonly client: ApiClient,
    private readonly rate: number,
  ) {}

  /** @param stored undefined to create the object */
  apply(path: string, object: KubeObject, stored: Metadata | undefined, dryRun = false): Promise<KubeObject> {
    const version = stored ? { uid: stored.uid, resourceVersion: stored.resourceVersion } : ONLY_IF_ABSENT;
    const body = { ...object, metadata: { ...object.metadata, ...version } };
    const query = { fieldManager: FIELD_MANAGER, force: true, fieldValidation: 'Strict' };
    return this.send(path, 'apply-patch+yaml', { method: 'PATCH', query, body }, dryRun);
  }

  mergePatch(path: string, patch: JsonRecord, { resourceVersion }: Metadata, dryRun = false): Promise<KubeObject> {
    const body = { ...patch, metadata: { resourceVersion } };
    const query = { fieldManager: `${FIELD_MANAGER}-patch` };
    return this.send(path, 'merge-patch+json', { method: 'PATCH', query, body }, dryRun);
  }

  async delete(path: string, { uid, resourceVersion }: Metadata): Promise<void> {
    const body = { preconditions: { uid, resourceVersion } };
    await this.send(path, 'json', { method: 'DELETE', body }, false).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
    });
  }

  private async send(path: string, type: string, call: ApiCall, dryRun: boolean): Promise<KubeObject> {
    if (!dryRun) {
      const waitMs = Math.max(this.nextWriteAt - performance.now(), 0);
      this.nextWriteAt = performance.now() + waitMs + 1000 / this.rate;
      if (waitMs > 0) await sleep(waitMs);
    }
    return this.client.request(path, {
      ...call,
      query: { ...call.query, dryRun: dryRun ? 'All' : undefined },
      headers: { 'content-type': `application/${type}` },
      timeoutMs: TIMEOUT_MS,
    });
  }
}
