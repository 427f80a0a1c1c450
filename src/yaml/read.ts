// YAML and JSON as kubectl reads them, for configs, manifests and tests alike.
import { isAlias, isMap, isSeq, LineCounter, type ParsedNode } from 'yaml';
import { isRecord, type Path } from '../kube/json.ts';
import { quote } from '../kube/text.ts';
import { InputError, type Problem } from './input-error.ts';
import { splitDocuments, type DocumentSpan } from './split.ts';
import { ParseError, parseSyntax } from './syntax.ts';
import { isMerge, ValueResolver, type ParsedPair, type ResolveOptions } from './values.ts';

/** A document's syntax tree, with its values. Its integers are exact. */
export interface SyntaxTree {
  /** The text that the nodes' ranges point into. */
  readonly text: string;
  readonly root: ParsedNode | null;
  readonly values: ValueResolver;
}

export interface YamlDocument {
  /** The value as a webhook gets it: integers are doubles. Aliases share their anchor's value, so do not mutate it. */
  readonly value: unknown;
  /** The value with a bigint for each int64 that a double would round. */
  readonly exact: unknown;
  /** The document's offsets in the file's `plainText`. */
  readonly start: number;
  readonly end: number;
  readonly isJson: boolean;
  /** Parses the syntax tree on demand, since it takes a hundred times the memory of its text. */
  tree(): SyntaxTree;
  /** A problem at this path, or at the nearest parent that the file has. */
  problemAt(path: Path, message: string): Problem;
}

/** Turns every line end into `\n`, and drops a byte order mark where kubectl does: at the start of a document. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?<=^|\n\ufeff*---.*\n)\ufeff+/g, '');
}

/** Whether a document is one of Patchbay's own, such as a config or a test, and not a manifest. */
export function isPatchbayDocument(value: unknown): boolean {
  return isRecord(value) && typeof value.apiVersion === 'string' && value.apiVersion.startsWith('patchbay.k8s/');
}

function offsetAtPath({ root, values }: SyntaxTree, path: Path): number {
  let node: ParsedNode | null | undefined = root;
  let offset = root?.range[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = values.targets.get(node)?.node;
    const pair: ParsedPair | undefined = isMap(node) ? values.winningPairs.get(node)?.get(String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair && !isMerge(pair) ? pair.value : undefined;
    offset = (pair?.key ?? node)?.range[0] ?? offset;
  }
  return offset;
}

interface SourceFile {
  readonly text: string;
  readonly options: ResolveOptions;
  problemAt(offset: number, message: string): Problem;
}

/** Runs `parse`, and turns a `ParseError`, whose offset counts from the span's start, into an `InputError`. */
function locatingErrors<T>(source: SourceFile, { start, end }: DocumentSpan, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const last = source.text[end - 1] === '\n' ? end - 1 : end;
    throw new InputError([source.problemAt(Math.min(start + error.offset, last), error.message)]);
  }
}

function treeOf(text: string, isJson: boolean, options: ResolveOptions): SyntaxTree {
  const root = parseSyntax(text, isJson);
  const values = new ValueResolver(root, options);
  const [pair] = values.repeated;
  // kubectl lets the last of two equal keys win. In a config or a test that would silently drop a rule.
  if (pair && isPatchbayDocument(values.value)) {
    const key = quote(values.keys.get(pair));
    throw new ParseError(pair.key.range[0], `the key ${key} is given twice; keys must be unique`);
  }
  return { text, root, values };
}

// Any integer past 2^53 has a run of digits this long, in each base.
const MAY_BE_ROUNDED = /(?<![a-z\d])(\d[\d_]{15}|0_*[box][\da-f_]{14})/i;

/** Takes the value and its offset from a tree, so that the tree can be garbage-collected. */
function valueAndOffset({ root, values }: SyntaxTree): { value: unknown; first: number } {
  return { value: values.value, first: root?.range[0] ?? 0 };
}

function documentOf(source: SourceFile, span: DocumentSpan): YamlDocument {
  const { start, end, json } = span;
  const isJson = json !== undefined;
  const written = source.text.slice(start, end);
  // kubectl adds a missing final newline, which changes the value of a block scalar.
  const text = written.endsWith('\n') ? written : `${written}\n`;
  const parse = (options: ResolveOptions): SyntaxTree =>
    locatingErrors(source, span, () => treeOf(text, isJson, options));
  const { value, first } =
    isJson && !isPatchbayDocument(json)
      ? { value: json, first: text.indexOf('{') }
      : valueAndOffset(parse(source.options));
  let mayBeRounded: boolean | undefined;
  let cachedTree: SyntaxTree | undefined;
  const tree = (): SyntaxTree => cachedTree ?? parse({ exact: true, expansion: { size: 0 } });
  return {
    value,
    start,
    end,
    isJson,
    tree,
    get exact() {
      mayBeRounded ??= MAY_BE_ROUNDED.test(text);
      return mayBeRounded ? (cachedTree ??= tree()).values.value : value;
    },
    problemAt: (path, message) =>
      source.problemAt(start + (path.length > 0 ? offsetAtPath((cachedTree ??= tree()), path) : first), message),
  };
}

/** The documents of a file, without the empty ones. Throws an `InputError`. */
export function parseYaml(written: string, file: string): YamlDocument[] {
  const text = plainText(written);
  const lines = new LineCounter();
  const problemAt = (offset: number, message: string): Problem => {
    if (lines.lineStarts.length === 0) for (const { index } of text.matchAll(/(?<![^\n])/g)) lines.addNewLine(index);
    const { line, col } = lines.linePos(offset);
    return { file, line, column: col, message };
  };
  const source = { text, problemAt, options: { expansion: { size: 0 } } };
  return locatingErrors(source, { start: 0, end: text.length }, () => splitDocuments(text))
    .map((span) => documentOf(source, span))
    .filter(({ value }) => value !== null);
}
