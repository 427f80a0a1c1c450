import type { Config } from '../engine/config.ts';
import type { ListRead, ObjectRead, Reader } from '../engine/reader.ts';
import { apiResourceOfObject, isClusterScoped } from '../kube/kinds.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject } from '../kube/objects.ts';
import { definitionsIn, type Definitions } from './definitions.ts';
import { namespaceOrDefault } from './requests.ts';
import { syncedIn } from './synced-objects.ts';

const collectionOf = ({ apiResource, namespace = '' }: ListRead): string => `${apiResource}/${namespace}`;

/** A cluster that holds just the given objects, as it would store them, and those that the config's `objects` add. */
export class ObjectReader implements Reader {
  private readonly collections = new Map<string, Map<string, KubeObject>>();
  private readonly definitions: Definitions;

  /**
   * @param defaultNamespace for objects that name none
   * @param config its `reads` tell the custom resources that are cluster-scoped
   */
  constructor(
    objects: readonly KubeObject[] = [],
    private readonly defaultNamespace = '',
    private readonly config: Pick<Config, 'reads' | 'objects'> = {},
  ) {
    this.definitions = definitionsIn(objects);
    for (const object of objects) this.add(object);
  }

  /** Of two with one name the later wins, as it would when applied. */
  add(written: KubeObject): void {
    const name = written.metadata?.name;
    if (!name) return;
    const apiResource = apiResourceOfObject(written, this.definitions);
    const isDeclaredSo = Object.values(this.config.reads ?? {}).some(
      (read) => read.apiResource === apiResource && read.scope === 'cluster',
    );
    const namespace =
      isDeclaredSo || isClusterScoped(apiResource) ? '' : namespaceOrDefault(written, this.defaultNamespace);
    const object = withDefaults(written);
    const key = collectionOf({ apiResource, namespace });
    const byName = this.collections.get(key) ?? new Map<string, KubeObject>();
    byName.set(name, namespace ? { ...object, metadata: { ...object.metadata, namespace } } : object);
    this.collections.set(key, byName);
  }

  get(read: ObjectRead): KubeObject | undefined {
    return this.getGiven(read) ?? this.synced(read).get(read.name);
  }

  getGiven(read: ObjectRead): KubeObject | undefined {
    return this.collections.get(collectionOf(read))?.get(read.name);
  }

  /** By name. One that is only created may hold anything by now. */
  private synced({ apiResource, namespace }: ListRead): Map<string, KubeObject> {
    const entries = this.config.objects?.filter(({ target }) => target.apiResource === apiResource) ?? [];
    const all = namespace ? syncedIn(entries, namespace, (read) => this.getGiven(read)) : [];
    const known = all.filter(({ isKnown, entry }) => isKnown && !entry.createOnly);
    return new Map(known.map(({ entry, object }) => [entry.target.name, withDefaults(object)]));
  }

  list(read: ListRead): KubeObject[] {
    const entries = [...new Map([...this.synced(read), ...(this.collections.get(collectionOf(read)) ?? [])])];
    if (entries.length > (read.limit ?? Infinity)) throw new Error('there are too many');
    return entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
  }
}
