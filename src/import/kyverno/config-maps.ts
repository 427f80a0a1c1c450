// The ConfigMaps among the inputs. Those that a rule reads become the config's `values`.
import { isRecord, valueAt, type JsonRecord } from '../../kube/json.ts';
import { quote } from '../../kube/text.ts';
import { field, rootVariable } from '../rules/access.ts';
import { present } from '../rules/logic.ts';
import type { Read } from '../rules/paths.ts';
import { readsOf, STRING, Untranslatable, type Term } from '../rules/term.ts';
import type { SourceNode } from '../source.ts';

function metadataOf({ value }: SourceNode, key: string): unknown {
  return valueAt(value, ['metadata', key]);
}

function dataOf({ value }: SourceNode): JsonRecord {
  const data = valueAt(value, ['data']);
  return isRecord(data) ? data : {};
}

export class ConfigMaps {
  /** By their keys in `values`. */
  private readonly read = new Map<string, SourceNode>();

  constructor(private readonly sources: readonly SourceNode[]) {}

  /** A manifest without a namespace may be meant for any. */
  data(namespace: string, name: string, phase: number): Term {
    const named = this.sources.filter((source) => metadataOf(source, 'name') === name);
    const source =
      named.findLast((one) => metadataOf(one, 'namespace') === namespace) ??
      named.findLast((one) => metadataOf(one, 'namespace') == null);
    if (!source)
      throw new Untranslatable(`it reads the ConfigMap ${quote(`${namespace}/${name}`)}; import that along with it`);
    const key = named.length > 1 ? `${namespace}/${name}` : name;
    this.read.set(key, source);
    const type = { name: 'map', item: { name: 'map', item: STRING } };
    return present(field(rootVariable('values', type, phase), key));
  }

  /** Whether a term may be a text that Kyverno's operators read as a wildcard or as a list. */
  mayBePattern(term: Term): boolean {
    return readsOf(term).some(({ place: [root, name, key] }) => {
      const source = root === 'values' ? this.read.get(name as string) : undefined;
      const data = source ? dataOf(source) : {};
      return (typeof key === 'string' ? [data[key]] : Object.values(data)).some(
        (value) => typeof value === 'string' && /[*?]|^\s*\[/.test(value),
      );
    });
  }

  valuesFor = (reads: readonly Read[]): JsonRecord =>
    Object.fromEntries([...this.readBy(reads)].map(([key, source]) => [key, dataOf(source)]));

  /** Those that these steps read, by their keys in `values`. */
  readBy(reads: readonly Read[]): Map<string, SourceNode> {
    const keys = new Set<unknown>(reads.flatMap(({ place: [root, key] }) => (root === 'values' ? key : [])));
    return new Map([...this.read].filter(([key]) => keys.has(key)));
  }
}
