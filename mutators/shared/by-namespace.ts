// The `byNamespace` options: maps whose keys are names or globs.
import { matchesGlob } from '../../src/kube/glob.ts';
import { own } from '../../src/kube/json.ts';

/** A map's globs, by the text before their first `*` and after their last. */
class GlobIndex {
  private readonly byEnds = new Map<string, string[]>();
  /** The distinct lengths of those two ends, which are few however many the globs. */
  private readonly lengths = new Map<string, readonly [head: number, tail: number]>();

  constructor(keys: readonly string[]) {
    for (const glob of keys.filter((key) => key.includes('*'))) {
      const [head, tail] = [glob.indexOf('*'), glob.length - glob.lastIndexOf('*') - 1];
      this.lengths.set(`${head},${tail}`, [head, tail]);
      const ends = endsOf(glob, head, tail);
      const alike = this.byEnds.get(ends);
      if (alike) alike.push(glob);
      else this.byEnds.set(ends, [glob]);
    }
  }

  matching(text: string): string[] {
    return [...this.lengths.values()]
      .flatMap(([head, tail]) => this.byEnds.get(endsOf(text, head, tail)) ?? [])
      .filter((glob) => matchesGlob(glob, text));
  }
}

function endsOf(text: string, head: number, tail: number): string {
  return `${text.slice(0, head)}*${text.slice(text.length - tail)}`;
}

const indexes = new WeakMap<object, GlobIndex>();

/** The index of a map. A step's options are frozen, so theirs is built once. */
function indexOf(map: object): GlobIndex {
  const known = indexes.get(map);
  if (known) return known;
  const index = new GlobIndex(Object.keys(map));
  if (Object.isFrozen(map)) indexes.set(map, index);
  return index;
}

/**
 * A namespace's entry in a map whose keys may be globs. An exact name wins, then the longest glob, then the first in
 * alphabetical order. The order in the file does not count, since Helm sorts the keys of a map.
 */
export function entryForNamespace<T>(map: Readonly<Record<string, T>> | undefined, namespace: string): T | undefined {
  if (map === undefined || Object.hasOwn(map, namespace)) return own(map, namespace);
  const [best] = indexOf(map)
    .matching(namespace)
    .sort((a, b) => b.length - a.length || (a < b ? -1 : 1));
  return best === undefined ? undefined : map[best];
}
