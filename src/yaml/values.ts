// Resolves a syntax tree to values, by kubectl's rules for scalars, keys, aliases and merges.
import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type Alias,
  type Pair,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { setOwn, type JsonRecord } from '../kube/json.ts';
import { quote } from '../kube/text.ts';
import { indexBytes, reserve } from './memory.ts';
import { floatKey, integerOf, resolvePlain, resolveTagged, type ScalarValue } from './scalars.ts';
import { MAX_DEPTH, NO_BREAK_SPACE, ParseError, tooDeep } from './syntax.ts';

export type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

export interface ResolveOptions {
  /** Whether an int64 that a double would round becomes a bigint. */
  readonly exact?: boolean;
  /** The expanded size of all aliases so far, shared by the documents of one file. */
  readonly expansion: { size: number };
}

/** A list's item that has an empty map in its place in the tree, to save memory. */
export interface DetachedItem {
  readonly value: unknown;
  readonly start: number;
  readonly end: number;
  readonly indent: number;
}

const MAX_EXPANSION_MIB = 16;
/** The size that each value adds besides its text, so that the limit also caps the values at a million. */
const SIZE_OF_A_VALUE = 16;
/** The memory that a key takes in its map. A merge adds keys that have no tokens. */
const KEY_BYTES = 100;

interface Anchor {
  readonly node: ParsedNode;
  /** Undefined until the node has been read to its end. */
  read?: { value: unknown; size: number; height: number };
}

export function isMerge({ key }: ParsedPair): boolean {
  if (!isScalar(key) || key.value !== '<<') return false;
  return key.tag ? key.tag === 'tag:yaml.org,2002:merge' : key.type === 'PLAIN';
}

function scalarOf({ value, type, tag, range }: Scalar.Parsed): ScalarValue {
  const text = typeof value === 'string' ? value : '';
  if (!tag) return type === 'PLAIN' ? resolvePlain(text) : text;
  const tagged = resolveTagged(text, tag);
  if (tagged === undefined) throw new ParseError(range[0], `${quote(text)} is not of the type that its tag names`);
  return tagged;
}

/** An alias shares its anchor's value, so an alias bomb ("billion laughs") is measured and refused, never expanded. */
export class ValueResolver {
  readonly value: unknown;
  /** For each alias, the node that it stands for and that node's value. */
  readonly targets = new Map<Alias, { node: ParsedNode; value: unknown }>();
  /** For each key of a map, the pair that decides its value. That may be a merge. */
  readonly winningPairs = new Map<YAMLMap, Map<string, ParsedPair>>();
  readonly keys = new Map<ParsedPair, string>();
  /** The pairs whose key an earlier pair of their map has too. The last one wins. */
  readonly repeated: ParsedPair[] = [];
  private readonly anchors = new Map<string, Anchor>();
  private size = 0;
  private deepest = 0;

  /**
   * Throws a `ParseError`.
   *
   * @param detached by offset
   */
  constructor(
    root: ParsedNode | null,
    private readonly options: ResolveOptions,
    private readonly detached?: ReadonlyMap<number, DetachedItem>,
    depth = 0,
  ) {
    this.value = this.read(root, depth);
  }

  detachedAt(node: unknown): DetachedItem | undefined {
    return isMap(node) && node.items.length === 0 ? this.detached?.get(node.range![0]) : undefined;
  }

  private read(node: ParsedNode | null, depth: number): unknown {
    if (!node) return null;
    if (isAlias(node)) return this.resolveAlias(node, depth);
    if (!node.anchor) return this.convert(node, depth);
    const anchor: Anchor = { node };
    this.anchors.set(node.anchor, anchor);
    const { size, deepest } = this;
    this.deepest = depth;
    const value = this.convert(node, depth);
    anchor.read = { value, size: this.size - size, height: this.deepest - depth };
    this.deepest = Math.max(this.deepest, deepest);
    return value;
  }

  private checkDepth(node: ParsedNode, depth: number): void {
    if (depth > MAX_DEPTH) throw tooDeep(node.range[0]);
    this.deepest = Math.max(this.deepest, depth);
  }

  private resolveAlias(alias: Alias.Parsed, depth: number): unknown {
    const [offset] = alias.range;
    const { node, read } = this.anchors.get(alias.source) ?? {};
    const name = quote(`*${alias.source}`);
    if (!node)
      throw new ParseError(offset, `${name} names no anchor above it in this document; if it is text, quote it`);
    if (!read) throw new ParseError(offset, `${name} is inside its own anchor`);
    this.checkDepth(alias, depth + read.height);
    this.size += read.size;
    this.options.expansion.size += read.size;
    if (this.options.expansion.size > MAX_EXPANSION_MIB * 2 ** 20) {
      throw new ParseError(offset, `its aliases stand for more than the limit of ${MAX_EXPANSION_MIB} MiB`);
    }
    this.targets.set(alias, { node, value: read.value });
    return read.value;
  }

  private convert(node: Exclude<ParsedNode, Alias>, depth: number): unknown {
    this.checkDepth(node, depth);
    this.size += SIZE_OF_A_VALUE;
    if (isMap(node)) return this.detachedAt(node)?.value ?? this.recordOf(node, depth);
    if (isSeq(node)) return node.items.map((item) => this.read(item, depth + 1));
    const value = scalarOf(node);
    if (typeof value === 'string') this.size += value.length;
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new ParseError(node.range[0], `JSON has no number ${node.source}; if it is text, quote it`);
    }
    return typeof value === 'bigint' && !this.options.exact ? Number(value) : value;
  }

  private keyOf(key: ParsedNode, depth: number): string {
    const value = this.read(key, depth);
    if (value === null) throw new ParseError(key.range[0], 'a key cannot be empty or null; if it is text, quote it');
    const node = isAlias(key) ? this.targets.get(key)?.node : key;
    if (!isScalar(node)) {
      throw new ParseError(key.range[0], 'a key cannot be a map or a list; if this is a template, render it first');
    }
    // A line indented with no-break spaces is valid YAML, but its key lands in an outer map, where no step sees it.
    if (node.type === 'PLAIN' && node.source.includes('\u00a0')) throw new ParseError(key.range[0], NO_BREAK_SPACE);
    return typeof value === 'number'
      ? String(integerOf(node.source) ?? floatKey(value))
      : `${value as Exclude<ScalarValue, null>}`;
  }

  /** The maps that a `<<` merges, ordered so that the last one wins. */
  private mergedBy({ key, value }: ParsedPair, depth: number): JsonRecord[] {
    const merged = this.read(value, depth);
    const nodes = isSeq(value) ? value.items : [value];
    if (!nodes.every((node) => isMap(isAlias(node) ? this.targets.get(node)?.node : node))) {
      throw new ParseError(key.range[0], '<< merges a map, or a list of maps that is written right there');
    }
    return ([merged].flat() as JsonRecord[]).reverse();
  }

  private recordOf(map: YAMLMap.Parsed, depth: number): JsonRecord {
    const record: JsonRecord = {};
    const winningPairs = new Map<string, ParsedPair>();
    this.winningPairs.set(map, winningPairs);
    let slots = 0;
    for (const pair of map.items) {
      const set = (key: string, value: unknown): void => {
        setOwn(record, key, value);
        winningPairs.set(key, pair);
        slots = Math.max(slots, indexBytes(key));
      };
      if (isMerge(pair)) {
        // Unlike the standard, kubectl lets a merge override the keys above it.
        for (const merged of this.mergedBy(pair, depth)) for (const key of Object.keys(merged)) set(key, merged[key]);
        continue;
      }
      const key = this.keyOf(pair.key, depth + 1);
      const earlier = winningPairs.get(key);
      if (earlier && !isMerge(earlier)) this.repeated.push(pair);
      this.keys.set(pair, key);
      set(key, this.read(pair.value, depth + 1));
    }
    reserve('tree', slots + KEY_BYTES * winningPairs.size);
    return record;
  }
}
