// One kind's objects by namespace, in bounded memory. Tenants decide how many there are and how large, so a spec is
// kept only while its object is within its namespace's limit, and as bytes outside the heap.
import { describeFindings } from '../../custom-resources/kind.ts';
import { sizeFinding } from '../../custom-resources/limits.ts';
import { valueAt } from '../../kube/json.ts';
import type { KubeObject } from '../../kube/objects.ts';

/** For all specs of one kind. docs/install.md states it. */
const ROOM_BYTES = 64 * 2 ** 20;

export interface ReadyCondition {
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration?: number;
  readonly lastTransitionTime?: string;
}

/** One generation of an object. */
export interface StoredObject extends KubeObject {
  readonly namespace: string;
  readonly name: string;
  readonly uid: unknown;
  readonly generation: number;
  /** Which limit its spec is past. */
  readonly pastLimit: string | undefined;
  readonly specLength: number;
  /** JSON. Missing if the spec is too large, its namespace has too many objects, or the store is full. */
  specBytes: Uint8Array | undefined;
  resourceVersion: unknown;
  ready: ReadyCondition | undefined;
}

function readyConditionOf({ status }: KubeObject): ReadyCondition | undefined {
  const conditions = valueAt(status, ['conditions']);
  if (!Array.isArray(conditions)) return undefined;
  return conditions.find((condition) => valueAt(condition, ['type']) === 'Ready') as ReadyCondition | undefined;
}

/** The index at which the name is, or belongs. */
function positionIn(sorted: readonly StoredObject[], name: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]!.name < name) low = middle + 1;
    else high = middle;
  }
  return low;
}

const encode = (spec: unknown): Uint8Array => new TextEncoder().encode(JSON.stringify(spec ?? null));

interface StoreSettings {
  /** Only a namespace's first so many objects, by name, are in effect. */
  readonly perNamespace: number;
  /** Only these objects may use the last quarter of the memory, so that a few namespaces cannot take it all. */
  readonly isPreferred: (stored: StoredObject) => boolean;
}

export class CustomResourceStore {
  /** The objects within their namespace's limit whose spec has to be read again. */
  readonly lackingSpec = new Set<StoredObject>();
  private readonly byNamespace = new Map<string, StoredObject[]>();
  private usedBytes = 0;

  /** @param onDisplaced is called with an object that another's creation or deletion has moved across the limit */
  constructor(
    private readonly settings: StoreSettings,
    private readonly onDisplaced: (stored: StoredObject) => void,
    private readonly roomBytes = ROOM_BYTES,
  ) {}

  /** In the order of their names. */
  in(namespace: string): readonly StoredObject[] {
    return this.byNamespace.get(namespace) ?? [];
  }

  all(): StoredObject[] {
    return [...this.byNamespace.values()].flat();
  }

  /** By the status of their `Ready` condition. */
  countByReadiness(): Record<'True' | 'False' | 'Unknown', number> {
    const counts = { True: 0, False: 0, Unknown: 0 };
    for (const { ready, generation } of this.all()) {
      const status = ready?.observedGeneration === generation ? ready.status : undefined;
      counts[status === 'True' || status === 'False' ? status : 'Unknown']++;
    }
    return counts;
  }

  isWithinLimit({ namespace, name }: StoredObject): boolean {
    return positionIn(this.in(namespace), name) < this.settings.perNamespace;
  }

  hasRoomFor(stored: StoredObject): boolean {
    return this.usedBytes + stored.specLength <= this.roomBytes * (this.settings.isPreferred(stored) ? 1 : 0.75);
  }

  set(object: KubeObject): StoredObject {
    const { namespace = '', name = '', uid, generation, resourceVersion } = object.metadata ?? {};
    const sorted = this.byNamespace.get(namespace) ?? [];
    this.byNamespace.set(namespace, sorted);
    const position = positionIn(sorted, name);
    const earlier = sorted[position]?.name === name ? sorted[position] : undefined;
    const observed = { resourceVersion, ready: readyConditionOf(object) };
    if (earlier && earlier.uid === uid && earlier.generation === generation) {
      this.restoreSpec(earlier, object);
      return Object.assign(earlier, observed);
    }

    const finding = sizeFinding(object.spec);
    const stored: StoredObject = {
      namespace,
      name,
      uid,
      generation: Number(generation),
      pastLimit: finding && describeFindings([finding]),
      specLength: finding ? 0 : encode(object.spec).length,
      specBytes: undefined,
      ...observed,
    };
    sorted.splice(position, earlier ? 1 : 0, stored);
    if (earlier) this.dropSpec(earlier);
    if (position >= this.settings.perNamespace) return stored;

    const displaced = earlier ? undefined : sorted[this.settings.perNamespace];
    if (displaced) {
      this.dropSpec(displaced);
      this.onDisplaced(displaced);
    }
    if (!finding) this.lackingSpec.add(stored);
    this.restoreSpec(stored, object);
    return stored;
  }

  delete(namespace: string, name: string): void {
    const sorted = this.byNamespace.get(namespace) ?? [];
    const position = positionIn(sorted, name);
    if (sorted[position]?.name !== name) return;
    this.dropSpec(sorted.splice(position, 1)[0]!);
    if (sorted.length === 0) this.byNamespace.delete(namespace);

    const successor = position < this.settings.perNamespace ? sorted[this.settings.perNamespace - 1] : undefined;
    if (!successor) return;
    if (!successor.pastLimit) this.lackingSpec.add(successor);
    this.onDisplaced(successor);
  }

  /** Keeps the object's spec, if that is the one which `stored` lacks and there is room. */
  restoreSpec(stored: StoredObject, { metadata, spec }: KubeObject): void {
    if (metadata?.uid !== stored.uid || metadata?.generation !== stored.generation) return;
    if (!this.hasRoomFor(stored) || !this.lackingSpec.delete(stored)) return;
    stored.specBytes = encode(spec);
    this.usedBytes += stored.specLength;
  }

  private dropSpec(stored: StoredObject): void {
    if (stored.specBytes) this.usedBytes -= stored.specLength;
    stored.specBytes = undefined;
    this.lackingSpec.delete(stored);
  }
}
