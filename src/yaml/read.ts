// YAML and JSON as kubectl reads them, for configs, manifests and tests alike.
import { isAlias, isMap, isSeq, LineCounter, type ParsedNode } from 'yaml';
import { isRecord, type Path } from '../kube/json.ts';
import { quote } from '../kube/text.ts';
import { InputError, type Problem } from './input-error.ts';
import { ParseError } from './parse-error.ts';
import { Values, isMerge, type ParsedPair, type ValueRules } from './values.ts';
import { splitDocuments, type Piece } from './split.ts';
import { parseSyntax } from './syntax.ts';

/** A document as it is written. Its integers are exact. */
export interface Tree {
  /** What the nodes' ranges point into. */
  readonly text: string;
  readonly root: ParsedNode | null;
  readonly values: Values;
}

export interface YamlDocument {
  /** As a webhook would see it: integers are doubles. Aliases share their anchor's value, so do not change it. */
  readonly value: unknown;
  /** The value with a bigint for each int64 that a double would round. */
  readonly exact: unknown;
  /** Where it is in the file's `plainText`. */
  readonly start: number;
  readonly end: number;
  readonly isJson: boolean;
  /** Made on demand: a tree takes a hundred times the memory of its text. */
  tree(): Tree;
  /** A problem at this path, or at the nearest parent that the file has. */
  problemAt(path: Path, message: string): Problem;
}

/** Turns every line end into `\n`, and drops a byte order mark where kubectl does: at the start of a document. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?<=^|\n\ufeff*---.*\n)\ufeff+/g, '');
}

/** A config or a test, as opposed to a manifest. */
export function isPatchbayDocument(value: unknown): boolean {
  return isRecord(value) && typeof value.apiVersion === 'string' && value.apiVersion.startsWith('patchbay.k8s/');
}

function offsetOf({ root, values }: Tree, path: Path): number {
  let node: ParsedNode | null | undefined = root;
  let offset = root?.range[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = values.targets.get(node)?.node;
    const pair: ParsedPair | undefined = isMap(node) ? values.deciders.get(node)?.get(String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair && !isMerge(pair) ? pair.value : undefined;
    offset = (pair?.key ?? node)?.range[0] ?? offset;
  }
  return offset;
}

interface Source {
  readonly text: string;
  readonly rules: ValueRules;
  problemAt(offset: number, message: string): Problem;
}

/** Gives a `ParseError` its file and line. Its offset counts from the start of the piece. */
function withLines<T>(source: Source, { start, end }: Piece, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const last = source.text[end - 1] === '\n' ? end - 1 : end;
    throw new InputError([source.problemAt(Math.min(start + error.offset, last), error.message)]);
  }
}

function treeOf(text: string, isJson: boolean, rules: ValueRules): Tree {
  const root = parseSyntax(text, isJson);
  const values = new Values(root, rules);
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

/** All that most documents are ever asked for: the value, and the offset where it starts. */
function gistOf({ root, values }: Tree): { value: unknown; first: number } {
  return { value: values.value, first: root?.range[0] ?? 0 };
}

function documentOf(source: Source, piece: Piece): YamlDocument {
  const { start, end, json } = piece;
  const isJson = json !== undefined;
  const written = source.text.slice(start, end);
  // kubectl ends the last line, which shows in a block scalar.
  const text = written.endsWith('\n') ? written : `${written}\n`;
  const parse = (rules: ValueRules): Tree => withLines(source, piece, () => treeOf(text, isJson, rules));
  const { value, first } =
    isJson && !isPatchbayDocument(json) ? { value: json, first: text.indexOf('{') } : gistOf(parse(source.rules));
  let mayBeRounded: boolean | undefined;
  let kept: Tree | undefined;
  const tree = (): Tree => kept ?? parse({ exact: true, expansion: { size: 0 } });
  return {
    value,
    start,
    end,
    isJson,
    tree,
    get exact() {
      mayBeRounded ??= MAY_BE_ROUNDED.test(text);
      return mayBeRounded ? (kept ??= tree()).values.value : value;
    },
    problemAt: (path, message) =>
      source.problemAt(start + (path.length > 0 ? offsetOf((kept ??= tree()), path) : first), message),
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
  const source = { text, problemAt, rules: { expansion: { size: 0 } } };
  return withLines(source, { start: 0, end: text.length }, () => splitDocuments(text))
    .map((piece) => documentOf(source, piece))
    .filter(({ value }) => value !== null);
}
