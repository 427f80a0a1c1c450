// Brings one of the config's `objects` in one namespace to what it should be. A single run and `--watch` both call this.
import { hasStatus, type ApiClient } from '../cluster/client.ts';
import { findPod } from '../cluster/find-pod.ts';
import { TOKEN_SECRET } from '../config/objects.ts';
import { copyOf, targetKeyOf, wantedIn, type Wanted } from '../config/wanted-objects.ts';
import type { SyncedObject } from '../engine/config.ts';
import { formatPointer, jsonEqual, valueAt, withoutKey, type JsonRecord } from '../kube/json.ts';
import type { KubeObject, Namespace, Pod } from '../kube/objects.ts';
import { REFERENCED_RESOURCES, refersTo } from '../kube/pod-references.ts';
import { messageOf, quote } from '../kube/text.ts';
import {
  comparableContentOf,
  differences,
  digestOf,
  immutableDifference,
  OWNER_LABEL,
  storedObjectOf,
  toApply,
  type StoredObject,
  type SyncTarget,
} from './content.ts';
import type { SyncAction, SyncChange } from './report.ts';
import { objectPath, reasonFor, retryingConflicts, type Writer } from './writer.ts';

export interface SyncSettings {
  /** The install's. */
  readonly name: string;
  readonly apply: boolean;
  readonly prune: boolean;
}

/** The source of an entry's copies, undefined if there is none, or why it could not be read. */
type SourceOf = (entry: SyncedObject) => KubeObject | undefined | Error;

/** Undefined where the namespace has no such object of ours, and should have none. */
export type SyncOutcome = SyncChange | 'current' | undefined;

/** Each object that the entries make, once. */
export function syncTargetsOf(entries: readonly SyncedObject[]): SyncTarget[] {
  return [...new Map(entries.map(({ target }) => [targetKeyOf(target), target])).values()];
}

/** One object in one namespace. */
export interface Placement {
  readonly namespace: Namespace;
  /** Undefined if that is not known. */
  readonly enforces: boolean | undefined;
  readonly target: SyncTarget;
}

type Attempt = Pick<SyncChange, 'action' | 'result' | 'paths' | 'reason'> | 'current' | undefined;

/** An object that is about to be written. */
interface PendingWrite {
  readonly path: string;
  readonly target: SyncTarget;
  readonly object: KubeObject;
  readonly isCopy: boolean;
}

export class ObjectSync {
  /** By path, for the objects that admission stores otherwise than they were sent: a digest of both versions. */
  private readonly admitted = new Map<string, string>();
  /** By path. Each further attempt would take the old object away for a moment. */
  private readonly refusedReplacements = new Map<string, { digest: string; attempt: Attempt }>();

  constructor(
    private readonly client: ApiClient,
    private readonly writer: Writer,
    private readonly entries: readonly SyncedObject[],
    private readonly sourceOf: SourceOf,
    private readonly settings: SyncSettings,
  ) {}

  /** It does not throw. `known` may be out of date. */
  async reconcile({ namespace, enforces, target }: Placement, known: StoredObject | undefined): Promise<SyncOutcome> {
    const { name: where, deletionTimestamp } = namespace.metadata;
    const [path, key] = [objectPath(target, where), targetKeyOf(target)];
    if (!known) for (const memory of [this.admitted, this.refusedReplacements]) memory.delete(path);
    if (deletionTimestamp || this.isSource(target, where)) return undefined;
    const entries = this.entries.filter((entry) => targetKeyOf(entry.target) === key);
    const wanted = enforces === false ? undefined : wantedIn(entries, namespace).get(key);
    if (wanted && enforces === undefined) return undefined;

    const read = async (): Promise<StoredObject | undefined> => {
      const object = await this.client.find<KubeObject>(path);
      return object && storedObjectOf(object, target, this.settings.name);
    };
    let attempt: Attempt;
    try {
      attempt = await retryingConflicts(known, read, async (stored) => {
        if (!wanted) return this.remove(target, where, stored);
        return stored && wanted.entry.createOnly ? 'current' : this.provide(this.writeFor(wanted, where), stored);
      });
    } catch (error) {
      if (hasStatus(error, 403, 404) && (await this.isGoing(where))) return undefined;
      const action: SyncAction = !wanted ? 'delete' : known ? 'update' : 'create';
      attempt = { action, result: 'failed', reason: reasonFor(error, target.apiResource) };
    }
    if (typeof attempt !== 'object') return attempt;
    return { namespace: where, kind: target.kind, name: target.name, entry: wanted?.entry.name, ...attempt };
  }

  /** A source is never written or deleted, even if it was a copy once. */
  private isSource({ apiResource, name }: SyncTarget, namespace: string): boolean {
    return this.entries.some(
      ({ source, target }) =>
        source?.namespace === namespace && source.name === name && target.apiResource === apiResource,
    );
  }

  private async isGoing(name: string): Promise<boolean> {
    const namespace = await this.client.find<Namespace>(`/api/v1/namespaces/${name}`).catch(() => null);
    return namespace === undefined || !!namespace?.metadata.deletionTimestamp;
  }

  /** Throws if it is not known what to write. */
  private writeFor({ entry, manifest, error }: Wanted, namespace: string): PendingWrite {
    if (error) throw error as Error;
    const { target } = entry;
    const body = manifest ?? copyOf(this.usableSource(entry));
    if (target.apiResource === 'secrets' && body.type === TOKEN_SECRET)
      throw new Error("a ServiceAccount's token is never synced; mount a projected token instead");
    const object = toApply(body, target, namespace, this.settings.name);
    return { path: objectPath(target, namespace), target, object, isCopy: !manifest };
  }

  private usableSource(entry: SyncedObject): KubeObject {
    const source = this.sourceOf(entry);
    if (source && !(source instanceof Error)) return source;
    const problem = source ? `cannot be read: ${messageOf(source)}` : 'does not exist';
    throw new Error(`copies stay as they are, since ${entry.source?.namespace}/${entry.source?.name} ${problem}`);
  }

  private get result(): 'done' | 'planned' {
    return this.settings.apply ? 'done' : 'planned';
  }

  /** Without the object, such a pod's containers could not start again. */
  private async podUsing(target: SyncTarget, namespace: string): Promise<Pod | undefined> {
    if (!REFERENCED_RESOURCES.includes(target.apiResource)) return undefined;
    return findPod(this.client, namespace, (pod) => refersTo(pod, target)).catch((error: unknown) => {
      throw new Error(`it is kept, since the pods that may use it cannot be listed: ${messageOf(error)}`, {
        cause: error,
      });
    });
  }

  private async remove(target: SyncTarget, namespace: string, stored: StoredObject | undefined): Promise<Attempt> {
    if (!stored?.wasApplied || stored.metadata.deletionTimestamp) return undefined;
    if (!this.settings.prune)
      return { action: 'delete', result: 'skipped', reason: 'it is no longer wanted; --prune deletes it' };
    const user = await this.podUsing(target, namespace);
    if (user) {
      const reason = `it is no longer wanted, but the pod ${user.metadata?.name} uses it; replace the pods first`;
      return { action: 'delete', result: 'skipped', reason };
    }
    if (this.settings.apply) await this.writer.delete(objectPath(target, namespace), stored.metadata);
    return { action: 'delete', result: this.result };
  }

  private async provide(write: PendingWrite, stored: StoredObject | undefined): Promise<Attempt> {
    if (!stored) {
      if (this.settings.apply) await this.send(write, undefined);
      return { action: 'create', result: this.result };
    }
    const { name } = this.settings;
    if (stored.owner !== name) {
      const whose = stored.owner === undefined ? 'is not ours' : `belongs to the install ${quote(stored.owner)}`;
      const reason = `it exists, and ${whose}; to hand it over, label it ${OWNER_LABEL}=${name}`;
      return { action: 'create', result: 'conflict', reason };
    }
    if (stored.metadata.deletionTimestamp) throw new Error('it is being deleted, and waits for a finalizer');
    const wanted = comparableContentOf(write.object, write.target);
    if (jsonEqual(wanted, stored.content) || this.admitted.get(write.path) === pairDigest(wanted, stored.content))
      return 'current';
    return this.update(write, stored, wanted);
  }

  /** Only the API server can tell whether a difference is admission's own, or a field that others may add. */
  private async update(write: PendingWrite, stored: StoredObject, wanted: KubeObject): Promise<Attempt> {
    const { apply } = this.settings;
    const strays = write.isCopy ? stored.keysOfOthers.filter((path) => valueAt(wanted, path) === undefined) : [];
    const immutable = immutableDifference(stored.content, wanted, write.target);
    let paths: string[];
    try {
      const current = strays.length > 0 ? await this.withoutKeys(write.path, strays, stored) : stored.metadata;
      paths = [...differences(stored.content, await this.send(write, current)), ...strays.map(formatPointer)];
    } catch (error) {
      // A plan needs no right to write.
      const isGuess = !apply && hasStatus(error, 403);
      if (immutable && (isGuess || hasStatus(error, 422))) return this.replace(write, stored, immutable);
      if (!isGuess) throw error;
      paths = differences(stored.content, wanted);
    }
    return paths.length === 0 ? 'current' : { action: 'update', result: this.result, paths: [...new Set(paths)] };
  }

  /** An apply removes only the keys that sync alone has written. Gives the metadata for the next write. */
  private async withoutKeys(
    path: string,
    keys: StoredObject['keysOfOthers'],
    stored: StoredObject,
  ): Promise<StoredObject['metadata']> {
    const patch: Record<string, JsonRecord> = {};
    for (const [field, key] of keys) (patch[field] ??= Object.create(null) as JsonRecord)[key] = null;
    return (await this.writer.mergePatch(path, patch, stored.metadata, !this.settings.apply)).metadata ?? {};
  }

  /** Gives the content that results. */
  private async send(
    { path, target, object }: PendingWrite,
    stored: StoredObject['metadata'] | undefined,
  ): Promise<KubeObject> {
    const { apply, name } = this.settings;
    const { content } = storedObjectOf(await this.writer.apply(path, object, stored, !apply), target, name);
    const wanted = comparableContentOf(object, target);
    if (apply && !jsonEqual(wanted, content)) this.admitted.set(path, pairDigest(wanted, content));
    return content;
  }

  private async replace(write: PendingWrite, stored: StoredObject, field: string): Promise<Attempt> {
    const { path } = write;
    if (!this.settings.prune)
      return {
        action: 'replace',
        result: 'failed',
        reason: `its ${field} is immutable; --prune deletes it, and creates it anew`,
      };
    if (!this.settings.apply) return { action: 'replace', result: 'planned' };
    const digest = digestOf(JSON.stringify(write.object));
    const earlier = this.refusedReplacements.get(path);
    if (earlier?.digest === digest) return earlier.attempt;
    const old = await this.client.request<KubeObject>(path);
    await this.writer.delete(path, stored.metadata);
    try {
      await this.send(write, undefined);
    } catch (error) {
      if (hasStatus(error, 409)) throw error;
      // No dry run can tell whether the new object is admitted while the old one has its name.
      const { name, namespace, labels, annotations } = old.metadata ?? {};
      const restored = { ...withoutKey(old, 'status'), metadata: { name, namespace, labels, annotations } };
      await this.writer.apply(path, restored, undefined);
      const attempt: Attempt = {
        action: 'replace',
        result: 'failed',
        reason: reasonFor(error, write.target.apiResource),
      };
      if (hasStatus(error, 400, 403, 422)) this.refusedReplacements.set(path, { digest, attempt });
      return attempt;
    }
    return { action: 'replace', result: 'done' };
  }
}

function pairDigest(wanted: KubeObject, stored: KubeObject): string {
  return digestOf(JSON.stringify([wanted, stored]));
}
