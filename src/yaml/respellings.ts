// The scalars that come back in another spelling once they are turned into text: `1.10` as 1.1, `NO` as false.
import { isAlias, isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import type { Path } from '../kube/json.ts';
import { resolvePlain } from './scalars.ts';
import type { SyntaxTree } from './tree.ts';
import { isMerge, type ParsedPair, type ValueResolver } from './values.ts';

export interface Respelling {
  readonly path: Path;
  readonly written: string;
  readonly read: string;
  /** It is the path's last key that is respelt, and not the value there. */
  readonly isKey: boolean;
}

function targetOf(node: ParsedNode | null, values: ValueResolver): ParsedNode | null | undefined {
  return isAlias(node) ? values.targets.get(node)?.node : node;
}

/** The pair that gives a map this key, which may come through merges. */
function pairFor(key: string, map: unknown, values: ValueResolver): ParsedPair | undefined {
  const pair = isMap(map) ? values.winningPairs.get(map)?.get(key) : undefined;
  if (!pair || !isMerge(pair)) return pair;
  const merged = isSeq(pair.value) ? pair.value.items : [pair.value];
  return merged.map((node) => pairFor(key, targetOf(node, values), values)).find(Boolean);
}

/** The text of a scalar that YAML takes for a number or a boolean. */
function nonTextSource(node: unknown): string | undefined {
  if (!isScalar(node) || node.type !== 'PLAIN' || node.tag || !node.source) return undefined;
  const value = resolvePlain(node.source);
  return typeof value === 'string' || value === null ? undefined : node.source;
}

export function* respellingsIn(tree: SyntaxTree, given = tree.root, path: Path = []): Generator<Respelling> {
  const { values } = tree;
  const node = targetOf(given, values);
  const item = tree.itemAt(node);
  if (item) yield* respellingsIn(item, item.root, path);
  else if (isSeq(node)) {
    for (const [index, entry] of node.items.entries()) yield* respellingsIn(tree, entry, [...path, index]);
  } else if (isMap(node)) {
    for (const key of values.winningPairs.get(node)?.keys() ?? []) {
      const pair = pairFor(key, node, values);
      const written = pair && nonTextSource(targetOf(pair.key, values));
      if (written && written !== key) yield { path: [...path, key], written, read: key, isKey: true };
      yield* respellingsIn(tree, pair?.value ?? null, [...path, key]);
    }
  } else {
    const written = nonTextSource(node);
    const read = String(resolvePlain(written ?? ''));
    if (written && written !== read) yield { path, written, read, isKey: false };
  }
}
