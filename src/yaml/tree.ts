// A document's syntax tree, for editing it and finding its lines. The items of a long list are parsed one at a time.
import { isAlias, isMap, isSeq, visit, type ParsedNode, type Range } from 'yaml';
import type { Path } from '../kube/json.ts';
import { bytesOf, checkpoint, reserve } from './memory.ts';
import { ITEM_DEPTH, ParseError, parseSyntax, type TakeItem } from './syntax.ts';
import { isMerge, ValueResolver, type DetachedItem, type ParsedPair, type ResolveOptions } from './values.ts';

export interface SyntaxTree {
  /** The text that the nodes' ranges point into. */
  readonly text: string;
  readonly root: ParsedNode | null;
  readonly values: ValueResolver;
  /** Parses a list's item, if the node is the empty map that stands for one. */
  itemAt(node: unknown): ItemTree | undefined;
}

type ItemTree = SyntaxTree & { readonly root: ParsedNode };

/** A shorter document keeps its items in its tree, so that they need not be parsed again. */
const MIN_LENGTH_TO_DETACH = 50_000;
const DETACHED_ITEM_BYTES = 1500;

function itemTreeOf(text: string, { start, end, indent }: DetachedItem): ItemTree {
  // As JSON, since the document's characters have been checked already.
  const root = parseSyntax(' '.repeat(indent) + text.slice(start, end), true)!;
  const shift = (offset: number): number => offset + start - indent;
  visit(root, { Node: (_, node) => void (node.range &&= node.range.map(shift) as Range) });
  const values = new ValueResolver(root, { expansion: { size: 0 } });
  return { text, root, values, itemAt: () => undefined };
}

/** Throws a `ParseError`. */
export function treeOf(text: string, isJson: boolean, options: ResolveOptions): SyntaxTree {
  const detached = new Map<number, DetachedItem>();
  const detach: TakeItem = (item, indent) => {
    try {
      const releaseKeys = checkpoint('tree');
      const { value, repeated } = new ValueResolver(item, options, undefined, ITEM_DEPTH);
      releaseKeys();
      if (repeated.length > 0) return false;
      reserve('tree', DETACHED_ITEM_BYTES + bytesOf(value, 'kept'));
      detached.set(item.range[0], { value, start: item.range[0], end: item.range[2], indent });
      return true;
    } catch (error) {
      if (error instanceof ParseError) return false;
      throw error;
    }
  };
  const root = parseSyntax(text, isJson, text.length < MIN_LENGTH_TO_DETACH ? undefined : detach);
  const values = new ValueResolver(root, options, detached);
  const releaseItem = checkpoint('tree');
  let last: { item: DetachedItem; tree: ItemTree } | undefined;
  const itemAt: SyntaxTree['itemAt'] = (node) => {
    const item = values.detachedAt(node);
    if (item && last?.item !== item) {
      last = undefined;
      releaseItem();
      last = { item, tree: itemTreeOf(text, item) };
    }
    return item && last?.tree;
  };
  return { text, root, values, itemAt };
}

/** The offset of the value at a path, or of its nearest parent that the document has. */
export function offsetAtPath(tree: SyntaxTree, path: Path): number {
  const { root, values } = tree;
  let node: ParsedNode | null | undefined = root;
  let offset = root?.range[0] ?? 0;
  for (const [index, key] of path.entries()) {
    const item = tree.itemAt(node);
    if (item) return offsetAtPath(item, path.slice(index));
    if (isAlias(node)) node = values.targets.get(node)?.node;
    const pair: ParsedPair | undefined = isMap(node) ? values.winningPairs.get(node)?.get(String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair && !isMerge(pair) ? pair.value : undefined;
    offset = (pair?.key ?? node)?.range[0] ?? offset;
  }
  return offset;
}
