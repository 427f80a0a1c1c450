// How Patchbay sees a cluster. `src/cluster/reader.ts` asks an API server, and `src/simulate/object-reader.ts` has
// objects from files.
import type { KubeObject } from '../kube/objects.ts';

export interface ListRead {
  /** In kubectl's spelling: `limitranges`, `runtimeclasses.node.k8s.io`. */
  readonly apiResource: string;
  /** By default `v1`, or for the list of a custom resource, the one that the API server prefers. */
  readonly version?: string;
  /** Absent for a cluster-scoped resource. */
  readonly namespace?: string;
  /** A longer list fails the read. Set it where a tenant decides how many objects there are. */
  readonly limit?: number;
  /** Objects that fail it need not be in the list. */
  readonly labelSelector?: string;
  /** The objects need have nothing but their metadata. */
  readonly metadataOnly?: boolean;
  /** A watch may answer, with the parts of the objects that it keeps. */
  readonly watch?: boolean;
}

export interface ObjectRead extends ListRead {
  readonly name: string;
}

export type MaybePromise<T> = T | Promise<T>;

/** What is in memory is returned at once, which saves the request a second plan. A failure throws or rejects. */
export interface Reader {
  /** Undefined if the object does not exist. */
  get(read: ObjectRead): MaybePromise<KubeObject | undefined>;
  /** In the order of their names. */
  list(read: ListRead): MaybePromise<readonly KubeObject[]>;
}
