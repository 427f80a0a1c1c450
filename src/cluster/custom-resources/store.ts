// One kind's objects by namespace, in bounded memory. Tenants decide how many there are and how large, so a spec is
// kept only while it counts, and as bytes outside the heap.
import { describeFindings } from '../../custom-resources/kind.ts';
import { sizeFinding } from '../../custom-resources/limits.ts';
import { valueAt } from '../../kube/json.ts';
import type { KubeObject } from '../../kube/objects.ts';

/** docs/install.md states it. */
const ROOM_BYTES = 64 * 2 ** 20;

export interface ReadyCondition {
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration?: number;
  readonly lastTransitionTime?: string;
}

/** One generation of an object. */
export interface Stored extends KubeObject {
  readonly namespace: string;
  readonly name: string;
  readonly uid: unknown;
  readonly generation: number;
  /** Which limit its spec is past. */
  readonly pastLimit: string | undefined;
  readonly specLength: number;
  /** JSON. Missing if it is past a limit, does not count, or found no room. */
  specBytes: Uint8Array | undefined;
  resourceVersion: unknown;
  ready: ReadyCondition | undefined;
}

function readyConditionOf({ status }: KubeObject): ReadyCondition | undefined {
  const conditions = valueAt(status, ['conditions']);
  if (!Array.isArray(conditions)) return undefined;
  return conditions.find((condition) => valueAt(condition, ['type']) === 'Ready') as ReadyCondition | undefined;
}

/** Where the name is, or belongs. */
function positionIn(sorted: readonly Stored[], name: string): number {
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
  /** Only so many count, by name. */
  readonly perNamespace: number;
  /** Only these may use the last quarter of the room, so that a few namespaces cannot take it all. */
  readonly isPreferred: (stored: Stored) => boolean;
}

export class Store {
  /** They count, but their spec has to be read again. */
  readonly lackingSpec = new Set<Stored>();
  private readonly byNamespace = new Map<string, Stored[]>();
  private usedBytes = 0;

  /** @param onDisplaced is told of an object that another's coming or going has made count, or cease to */
  constructor(
    private readonly settings: StoreSettings,
    private readonly onDisplaced: (stored: Stored) => void,
    private readonly roomBytes = ROOM_BYTES,
  ) {}

  /** In the order of their names. */
  in(namespace: string): readonly Stored[] {
    return this.byNamespace.get(namespace) ?? [];
  }

  all(): Stored[] {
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

  counts({ namespace, name }: Stored): boolean {
    return positionIn(this.in(namespace), name) < this.settings.perNamespace;
  }

  hasRoomFor(stored: Stored): boolean {
    return this.usedBytes + stored.specLength <= this.roomBytes * (this.settings.isPreferred(stored) ? 1 : 0.75);
  }

  set(object: KubeObject): Stored {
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
    const stored: Stored = {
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
  restoreSpec(stored: Stored, { metadata, spec }: KubeObject): void {
    if (metadata?.uid !== stored.uid || metadata?.generation !== stored.generation) return;
    if (!this.hasRoomFor(stored) || !this.lackingSpec.delete(stored)) return;
    stored.specBytes = encode(spec);
    this.usedBytes += stored.specLength;
  }

  private dropSpec(stored: Stored): void {
    if (stored.specBytes) this.usedBytes -= stored.specLength;
    stored.specBytes = undefined;
    this.lackingSpec.delete(stored);
  }
}
