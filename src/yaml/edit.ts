// Changes a document by splicing its text, so that all else stays as it was typed: comments, order, quotes, octals.
import { isAlias, isMap, isScalar, isSeq, visit, type Alias, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { isRecord, jsonEqual, own, type JsonRecord } from '../kube/json.ts';
import { originsOf } from './changes.ts';
import { InputError } from './input-error.ts';
import { checkpoint, release } from './memory.ts';
import { parseYaml, type YamlDocument } from './read.ts';
import { Splices } from './splices.ts';
import type { SyntaxTree } from './tree.ts';
import { isMerge, type ParsedPair } from './values.ts';
import * as write from './write.ts';

/** Where a node stands: at the document's root, after a key or a dash in block style, or inside flow brackets. */
type Parent = 'document' | { pair: ParsedPair } | { dash: number } | 'brackets';

/** One entry of a collection after the edit: the index of a written one that stays, or the text of a new one. */
type Row = number | string[];

/** Fills in the indentation of the first nested map and of the first list. */
function findLayout(tree: SyntaxTree, text: Splices, found: { map?: number; list?: number } = {}): typeof found {
  const stopOnceFound = (): symbol | undefined =>
    found.map !== undefined && found.list !== undefined ? visit.BREAK : undefined;
  visit(tree.root, {
    Map(_, node) {
      const item = tree.itemAt(node);
      if (item) findLayout(item, text, found);
      return stopOnceFound();
    },
    Pair(_, { key, value }) {
      if (!(isMap(value) || isSeq(value)) || value.flow || !isScalar(key)) return undefined;
      const step = text.columnOf(value.range![0]) - text.indentAt(key.range![0]);
      if (isSeq(value)) found.list ??= Math.max(step, 0);
      else found.map ??= Math.max(step, 1);
      return stopOnceFound();
    },
  });
  return found;
}

class Editor {
  /** The nodes that have changed. An alias of one is replaced by the old value, so that the edit does not spread. */
  private readonly changed = new Set<unknown>();

  constructor(
    private readonly tree: SyntaxTree,
    private readonly text: Splices,
    private readonly layout: write.Layout,
  ) {}

  edit(node: ParsedNode, parent: Parent, before: unknown, after: unknown): void {
    if (jsonEqual(before, after)) return this.keep(node, parent);
    const item = this.tree.itemAt(node);
    if (item) return new Editor(item, this.text, this.layout).edit(item.root, parent, before, after);
    this.changed.add(node);
    const canBeEdited = write.isFilledCollection(before) && write.isFilledCollection(after);
    if (canBeEdited && isSeq(node) && Array.isArray(after)) return this.editList(node, before as unknown[], after);
    if (canBeEdited && isMap(node) && isRecord(after) && this.canEditMap(node, before as JsonRecord, after)) {
      return this.editMap(node, before as JsonRecord, after);
    }
    this.replace(node, parent, after);
  }

  private keep(node: ParsedNode | null, parent: Parent): void {
    if (!node || this.tree.values.targets.size === 0) return;
    if (isAlias(node)) return this.keepAlias(node, parent);
    if (isMap(node)) for (const pair of node.items) this.keepPair(node, pair);
    if (isSeq(node)) for (const item of node.items) this.keep(item, this.parentOfItem(node, item));
  }

  private keepAlias(alias: Alias.Parsed, parent: Parent): void {
    const target = this.tree.values.targets.get(alias);
    if (target && this.changed.has(target.node)) this.replace(alias, parent, target.value);
  }

  private keepPair(map: YAMLMap.Parsed, pair: ParsedPair): void {
    this.keep(pair.key, 'brackets');
    this.keep(pair.value, map.flow ? 'brackets' : { pair });
  }

  private parentOfItem(list: YAMLSeq.Parsed, item: ParsedNode): Parent {
    return list.flow ? 'brackets' : { dash: this.text.dashBefore(item.range[0], this.text.columnOf(list.range[0])) };
  }

  private markChanged(node: ParsedNode | null): void {
    visit(node, { Node: (_, inner) => void this.changed.add(inner) });
  }

  /** The end of a node's own text, without the comments and empty lines after it. */
  private endOf(written: ParsedNode): number {
    const node = this.tree.itemAt(written)?.root ?? written;
    if (isMap(node) && !node.flow) return this.endOfPair(node.items.at(-1)!);
    if (isSeq(node) && !node.flow) return this.endOf(node.items.at(-1)!);
    return this.tree.text[node.range[1] - 1] === '\n' ? node.range[1] - 1 : node.range[1];
  }

  private endOfPair({ key, value }: ParsedPair): number {
    return this.endOf(value ?? key);
  }

  private replace(node: ParsedNode, parent: Parent, value: unknown): void {
    this.markChanged(node);
    const { text, layout } = this;
    const end = this.endOf(node);
    if (parent === 'document') return text.replace(0, end, write.joinLines(write.blockLines(value, layout)));
    if (parent === 'brackets') return text.replace(text.beforeProperties(node.range[0]), end, write.flowText(value));

    const isPair = 'pair' in parent;
    const start = isPair ? text.afterColon(parent.pair.key.range[1]) : parent.dash + 1;
    const column = isPair ? text.indentAt(parent.pair.key.range[0]) : text.columnOf(parent.dash);
    if (!write.isFilledCollection(value)) {
      // What takes the place of a quoted string is quoted too.
      const wasQuoted = isScalar(node) && node.type?.startsWith('QUOTE') && typeof value === 'string';
      const newText = wasQuoted ? write.quoted(value) : write.flowText(value);
      return text.replace(start, end, ` ${newText}${this.tree.text[end] === '#' ? ' ' : ''}`);
    }
    // A comment at the end of the line stays on that line.
    const lines = isPair
      ? write.pairLines('', value, layout).slice(1)
      : write.indented(write.blockLines(value, layout));
    const comment = this.tree.text.slice(end, text.lineEnd(end)).trim();
    const block = write.joinLines(write.indented(lines, column));
    const newText = comment ? ` ${comment}\n${block}` : isPair ? `\n${block}` : ` ${block.trimStart()}`;
    text.replace(start, text.lineEnd(end), newText);
  }

  /** A merged key cannot be taken away, and the map of `[a: 1]` has no braces to hold a second key. */
  private canEditMap(map: YAMLMap.Parsed, before: JsonRecord, after: JsonRecord): boolean {
    if (map.flow && this.tree.text[map.range[0]] !== '{') return false;
    return !map.items.some(isMerge) || Object.keys(before).every((key) => own(after, key) !== undefined);
  }

  private editMap(map: YAMLMap.Parsed, before: JsonRecord, after: JsonRecord): void {
    const { keys, winningPairs } = this.tree.values;
    const rows: Row[] = [];
    const edited = new Set<string>();
    for (const [index, pair] of map.items.entries()) {
      const key = keys.get(pair);
      if (key === undefined || jsonEqual(own(before, key), own(after, key))) {
        this.keepPair(map, pair);
      } else if (pair.value && own(after, key) !== undefined && winningPairs.get(map)?.get(key) === pair) {
        this.keep(pair.key, 'brackets');
        this.edit(pair.value, map.flow ? 'brackets' : { pair }, before[key], after[key]);
        edited.add(key);
      } else {
        for (const node of [pair.key, pair.value]) this.markChanged(node);
        continue;
      }
      rows.push(index);
    }
    // At the end, a key also overrides what a merge brought in.
    for (const [key, value] of Object.entries(after)) {
      if (edited.has(key) || jsonEqual(own(before, key), value)) continue;
      const inBrackets = (): string[] => [`${write.scalarText(key)}: ${write.flowText(value)}`];
      rows.push(map.flow ? inBrackets() : write.pairLines(key, value, this.layout));
    }
    const spans = map.items.map((pair) => ({
      start: this.text.beforeProperties(pair.key.range[0]),
      end: this.endOfPair(pair),
    }));
    this.text.rearrange(spans, rows, !!map.flow);
  }

  private editList(list: YAMLSeq.Parsed, before: unknown[], after: unknown[]): void {
    const origins = originsOf(before, after);
    const newIndexes = new Map(origins.map((origin, index) => [origin, index]));
    const spans = list.items.map((item, origin) => {
      const parent = this.parentOfItem(list, item);
      const index = newIndexes.get(origin);
      if (index === undefined) this.markChanged(item);
      else this.edit(item, parent, before[origin], after[index]);
      const start = typeof parent === 'object' && 'dash' in parent ? parent.dash : undefined;
      return { start: start ?? this.text.beforeProperties(item.range[0]), end: this.endOf(item) };
    });
    const linesOf = (value: unknown): string[] =>
      list.flow ? [write.flowText(value)] : write.itemLines(value, this.layout);
    const rows = origins.map((origin, index) => origin ?? linesOf(after[index]));
    this.text.rearrange(spans, rows, !!list.flow);
  }
}

function splicedText(tree: SyntaxTree, after: unknown): string {
  const text = new Splices(tree.text);
  const editor = new Editor(tree, text, { ...write.DEFAULT_LAYOUT, ...findLayout(tree, text) });
  if (tree.root) editor.edit(tree.root, 'document', tree.values.value, after);
  return text.result();
}

function readsAs(text: string, value: unknown): boolean {
  const releaseValues = checkpoint('command');
  try {
    const [document, second] = parseYaml(text, '');
    return !second && jsonEqual(document?.exact, value);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  } finally {
    releaseValues();
    release('tree');
  }
}

/**
 * The text of a document once its exact value is `after`. The result is read back, because it may go straight to a
 * cluster: where splicing cannot follow the document's form, such as `? key`, the values win over the comments.
 */
export function editYaml(document: YamlDocument, after: unknown): string {
  const releaseText = checkpoint('document');
  const text = splicedText(document.tree(), after);
  if (readsAs(text, after)) return text;
  releaseText();
  return write.toYaml(after);
}
