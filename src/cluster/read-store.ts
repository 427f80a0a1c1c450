// What a watch keeps for one of the config's reads. Tenants decide how many objects there are and how large, so each is
// kept as text, whose size is known, and what does not fit is read from the API server.
import { withoutBookkeeping } from '../engine/reads.ts';
import type { KubeObject } from '../kube/objects.ts';
import { bytesOf } from '../yaml/memory.ts';
import type { Store } from './informer.ts';

const MIB = 2 ** 20;

export const READ_CACHE_LIMITS = {
  /** For all reads of a replica together. */
  bytes: 48 * MIB,
  /** For one read in one tenant's namespace, and once parsed, as `[{},{},…]` then takes twenty times its text. */
  parsedBytesOfNamespace: 4 * MIB,
};

/** What an entry takes beside its text. */
const ENTRY_BYTES = 200;

interface Entry {
  readonly text: string;
  readonly bytes: number;
  readonly parsedBytes: number;
  /** Requests share it until the next full garbage collection. */
  parsed?: WeakRef<KubeObject>;
}

/** The objects of one namespace, or the cluster-scoped ones. */
class Partition {
  readonly entries = new Map<string, Entry>();
  parsedBytes = 0;
  /** An object did not fit, so this is no list. */
  isPartial = false;
  sorted: WeakRef<readonly KubeObject[]> | undefined;
}

function parsed(entry: Entry): KubeObject {
  let object = entry.parsed?.deref();
  if (!object) entry.parsed = new WeakRef((object = JSON.parse(entry.text) as KubeObject));
  return object;
}

function splitKey(key: string): [namespace: string, name: string] {
  const slash = key.indexOf('/');
  return [key.slice(0, Math.max(slash, 0)), key.slice(slash + 1)];
}

interface StoreSettings {
  /** A list's items come without these. */
  readonly type: Pick<KubeObject, 'apiVersion' | 'kind'>;
  /** It holds tenants' namespaces, none of which may take all the room. */
  readonly isShared: boolean;
  /** What the other reads have left of the limit. */
  readonly room: () => number;
  readonly onFull: () => void;
}

export class ReadStore implements Store<KubeObject> {
  bytes = 0;
  private readonly partitions = new Map<string, Partition>();

  constructor(private readonly settings: StoreSettings) {}

  get(key: string): KubeObject | undefined {
    const [namespace, name] = splitKey(key);
    const entry = this.partitions.get(namespace)?.entries.get(name);
    return entry && parsed(entry);
  }

  /** In the order of their names. Undefined if there are none, or if some did not fit. */
  list(namespace = ''): { objects: readonly KubeObject[]; parsedBytes: number } | undefined {
    const partition = this.partitions.get(namespace);
    if (!partition || partition.isPartial) return undefined;
    let objects = partition.sorted?.deref();
    if (!objects) {
      objects = [...partition.entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => parsed(entry));
      partition.sorted = new WeakRef(objects);
    }
    return { objects, parsedBytes: partition.parsedBytes };
  }

  *values(): Iterable<KubeObject> {
    for (const { entries } of this.partitions.values()) for (const entry of entries.values()) yield parsed(entry);
  }

  set(key: string, given: KubeObject): void {
    const { type, isShared, room, onFull } = this.settings;
    this.delete(key);
    const [namespace, name] = splitKey(key);
    const partition = this.partitions.get(namespace) ?? new Partition();
    this.partitions.set(namespace, partition);
    const object = withoutBookkeeping({ ...type, ...given });
    const text = JSON.stringify(object);
    // V8 takes two bytes for each character of a string that has any beyond Latin-1.
    const bytes = ENTRY_BYTES + text.length * (/[\u0100-\uffff]/.test(text) ? 2 : 1);
    const parsedBytes = bytesOf(object, 'kept');
    const isGreedy = isShared && partition.parsedBytes + parsedBytes > READ_CACHE_LIMITS.parsedBytesOfNamespace;
    if (isGreedy || this.bytes + bytes > room()) {
      partition.isPartial = true;
      return isGreedy ? undefined : onFull();
    }
    partition.entries.set(name, { text, bytes, parsedBytes, parsed: undefined });
    partition.parsedBytes += parsedBytes;
    partition.sorted = undefined;
    this.bytes += bytes;
  }

  delete(key: string): void {
    const [namespace, name] = splitKey(key);
    const partition = this.partitions.get(namespace);
    const entry = partition?.entries.get(name);
    if (!partition || !entry) return;
    partition.entries.delete(name);
    partition.parsedBytes -= entry.parsedBytes;
    partition.sorted = undefined;
    this.bytes -= entry.bytes;
    if (partition.entries.size === 0 && !partition.isPartial) this.partitions.delete(namespace);
  }
}
