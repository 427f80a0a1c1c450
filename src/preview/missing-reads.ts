// The objects that steps read and the input lacks. The cluster may well have them, so `-o yaml` must not write what
// follows from their absence.
import { conditionsOfKinds } from '../config/reads.ts';
import type { Config } from '../engine/config.ts';
import type { ConfigRead, ListRead, ObjectRead, Reader } from '../engine/reader.ts';
import { readsOfExpressions, readsOfStep } from '../engine/step.ts';
import { builtInResourceNamed } from '../kube/kinds.ts';
import { meetsRequirement } from '../kube/label-selector.ts';
import type { KubeObject } from '../kube/objects.ts';
import { listSome, printable } from '../kube/text.ts';
import type { ObjectReader } from '../simulate/object-reader.ts';

function describe({ apiResource, namespace, name }: ListRead & Partial<ObjectRead>): string {
  if (name === undefined) return `${apiResource}${namespace ? ` in ${namespace}` : ''}`;
  return printable(
    `${builtInResourceNamed(apiResource)?.kind ?? apiResource} ${namespace ? `${namespace}/` : ''}${name}`,
  );
}

export class MissingReads {
  assumesBareNamespace = false;
  /** What was not found, in words, and for which of the config's reads. */
  private readonly missing = new Map<string, ConfigRead[]>();

  /** @param isSubject whether an object is the one being created, which no read can find yet */
  constructor(private readonly isSubject: (object: KubeObject) => boolean) {}

  get objects(): string[] {
    return [...this.missing.keys()];
  }

  /** A Reader that notes here what it does not find. A list with any object in it is taken to be whole. */
  noting(objects: ObjectReader): Reader {
    return {
      get: (read) => {
        const found = objects.get(read);
        if (found && read.declared && this.isSubject(found)) return undefined;
        if (read.apiResource === 'namespaces' && !read.declared) this.assumesBareNamespace = !found;
        if (!found) this.add(read);
        return found;
      },
      list: (read) => {
        const found = objects.list(read);
        const isSelected = ({ metadata }: KubeObject): boolean =>
          (read.declared?.requirements ?? []).every((requirement) => meetsRequirement(requirement, metadata?.labels));
        if (!found.some(isSelected)) this.add(read);
        return read.declared ? found.filter((object) => !this.isSubject(object)) : found;
      },
    };
  }

  /**
   * The config without the first step that edits by what is missing, and without all after it. Even where that step made no
   * edit here, the one that it makes in the cluster may come before a later step's default.
   */
  unaffectedPartOf(config: Config): Config {
    const { steps, reads } = config;
    const missing = [...this.missing.values()].flat();
    if (missing.length === 0) return config;
    const isMissing = (read: ConfigRead): boolean => missing.includes(read);
    // Tenants' steps run first, if `tenants.match` lets them.
    if (readsOfExpressions(conditionsOfKinds(config), reads).some(isMissing))
      return { ...config, steps: [], extensions: new Map() };
    const first = steps.findIndex(
      (step) =>
        step.takes.mutate.size > 0 &&
        !step.mutator.isGuard &&
        (step.mode === 'enforce' || step.enforceIn) &&
        readsOfStep(step, reads).some(isMissing),
    );
    return first < 0 ? config : { ...config, steps: steps.slice(0, first) };
  }

  /** Why the edit of a step outside that part is not written. */
  get reason(): string {
    return `its edit may depend on ${listSome(this.objects)}, which the input lacks`;
  }

  private add(read: ListRead): void {
    const text = read.declared && describe(read);
    if (text) this.missing.set(text, [...new Set(this.missing.get(text)).add(read.declared)]);
  }
}
