// The config's `reads`: the objects that imported steps look up in the cluster.
import { jsonEqual, type JsonRecord } from '../kube/json.ts';
import { withoutEmpty } from './source.ts';

interface ImportedRead {
  readonly apiResource: string;
  readonly version?: string;
  readonly namespace?: string;
  readonly clusterScoped?: boolean;
  readonly name?: string;
  readonly selector?: JsonRecord;
}

/** CEL cannot select a field of these names. */
const KEYWORDS = ['in', 'true', 'false', 'null'];

/** `team-settings` gives `teamSettings`. */
function identifierOf({ apiResource, name = apiResource.split('.')[0]! }: ImportedRead): string {
  const [first = '', ...others] = name.slice(0, 50).match(/[a-z\d]+/gi) ?? [];
  const words = first + others.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return /^[a-z]/i.test(words) && !KEYWORDS.includes(words) ? words : `read${words}`;
}

export class Reads {
  private readonly byKey = new Map<string, JsonRecord>();

  /** The key for an expression to name, as `reads.KEY` or `reads.?KEY`. Equal reads share one. */
  declare(read: ImportedRead): string {
    const [stem, fields] = [identifierOf(read), withoutEmpty(read)];
    let key = stem;
    for (let number = 2; this.byKey.has(key) && !jsonEqual(this.byKey.get(key), fields); number++) key = stem + number;
    this.byKey.set(key, fields);
    return key;
  }

  /** Only the reads that these steps name, since each costs a watch and a right, and a rule may have been left out. */
  usedBy(steps: readonly { match?: unknown; except?: unknown; options: unknown }[]): JsonRecord {
    const text = JSON.stringify(steps.map(({ match, except, options }) => [match, except, options]));
    const named = new Set(Array.from(text.matchAll(/reads\.\??(\w+)/g), ([, key]) => key));
    return Object.fromEntries([...this.byKey].filter(([key]) => named.has(key)));
  }
}
