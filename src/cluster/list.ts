// Lists that are too long for one answer or for the heap: page by page, and item by item.
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from '../kube/objects.ts';
import { hasStatus, retryAfterMs, type ApiCall, type ApiClient } from './client.ts';
import { backoffMs } from './retry.ts';

const PAGE_SIZE = 250;
/** The API server's own limit for a request. */
const PAGE_TIMEOUT_MS = 60_000;
const MAX_RESTARTS = 3;
const MAX_RETRIES = 5;
const RETRY_MS = { first: 500, longest: 8000 };

interface Page {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly resourceVersion: string;
    readonly continue?: string;
    readonly remainingItemCount?: number;
  };
  readonly items: KubeObject[] | null;
}

interface ListSettings {
  readonly pageSize?: number;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
  /** Called for each page, with the API server's estimate of the list's length. */
  readonly onProgress?: (read: number, total: number) => void;
}

/** The client heeds `Retry-After`. A gateway's 429 may come without, and is not worth losing a long list over. */
async function readPage(client: ApiClient, path: string, call: ApiCall): Promise<Page> {
  for (let retries = 0; ; retries++) {
    try {
      return await client.request<Page>(path, call);
    } catch (error) {
      if (!hasStatus(error, 429) || retryAfterMs(error) !== undefined || retries === MAX_RETRIES) throw error;
      await sleep(backoffMs(retries, RETRY_MS));
    }
  }
}

/** One snapshot of a collection. It fails with a 410 if etcd compacts meanwhile, by default every five minutes. */
export async function* listPages(client: ApiClient, path: string, call: ApiCall): AsyncGenerator<Page> {
  let page: Page | undefined;
  do {
    const query = { limit: PAGE_SIZE, ...call.query, continue: page?.metadata.continue };
    page = await readPage(client, path, { ...call, query });
    yield page;
  } while (page.metadata.continue);
}

export function namespacedNameOf({ metadata }: KubeObject): string {
  return metadata?.namespace ? `${metadata.namespace}/${metadata.name}` : `${metadata?.name}`;
}

/**
 * Every object of a collection, once, with its apiVersion and kind. Only one page is in memory at a time. After a 410
 * the list starts again, and passes over what it has already given.
 */
export async function* listAll(
  client: ApiClient,
  path: string,
  { pageSize = PAGE_SIZE, labelSelector, fieldSelector, onProgress }: ListSettings = {},
): AsyncGenerator<KubeObject> {
  const given = new Set<string>();
  const query = { limit: pageSize, labelSelector, fieldSelector };
  for (let restarts = 0; ; restarts++) {
    try {
      for await (const page of listPages(client, path, { query, timeoutMs: PAGE_TIMEOUT_MS })) {
        const type = { apiVersion: page.apiVersion, kind: page.kind.replace(/List$/, '') };
        for (const item of page.items ?? []) {
          if (given.has(namespacedNameOf(item))) continue;
          given.add(namespacedNameOf(item));
          yield { ...type, ...item };
        }
        onProgress?.(given.size, given.size + (page.metadata.remainingItemCount ?? 0));
      }
      return;
    } catch (error) {
      if (!hasStatus(error, 410) || restarts === MAX_RESTARTS) throw error;
    }
  }
}

const [QUOTE, BACKSLASH, OPEN_MAP, CLOSE_MAP, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]');
/** Inside the list and its `items`. No other field of a list nests this deep. */
const ITEM_DEPTH = 2;

const parse = (parts: readonly Buffer[]): unknown => JSON.parse(Buffer.concat(parts).toString());

/**
 * Hands each item to `onItem` as soon as it is whole, and returns the list without its items. A page of 250 objects that
 * tenants wrote can be larger than the heap.
 */
export async function readItems(body: AsyncIterable<Buffer>, onItem: (item: KubeObject) => void): Promise<unknown> {
  const list: Buffer[] = [];
  let item: Buffer[] = [];
  let [depth, inString, escaped] = [0, false, false];
  for await (const chunk of body) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (escaped) escaped = false;
      else if (inString) {
        escaped = byte === BACKSLASH;
        inString = byte !== QUOTE;
      } else if (byte === QUOTE) inString = true;
      else if ((byte === OPEN_MAP || byte === OPEN_LIST) && depth++ === ITEM_DEPTH) {
        // A copy, since a view would keep the whole chunk.
        list.push(Buffer.from(`${chunk.toString('latin1', start, at)}null`, 'latin1'));
        start = at;
      } else if ((byte === CLOSE_MAP || byte === CLOSE_LIST) && --depth === ITEM_DEPTH) {
        onItem(parse([...item, chunk.subarray(start, at + 1)]) as KubeObject);
        [item, start] = [[], at + 1];
      }
    }
    (depth > ITEM_DEPTH ? item : list).push(Buffer.from(chunk.subarray(start)));
  }
  return { ...(parse(list) as object), items: null };
}
