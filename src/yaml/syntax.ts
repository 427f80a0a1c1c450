// Parses one document into a syntax tree whose scalars are all still strings.
import {
  Composer,
  CST,
  isCollection,
  Lexer,
  Parser,
  visit,
  type Document,
  type ParsedNode,
  type YAMLError,
} from 'yaml';
import { checkpoint, countMatches, release, reserve } from './memory.ts';

/** An error at an offset of a text. `parseYaml` adds the file and the line. */
export class ParseError extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** The limit on nesting. The deepest CustomResourceDefinitions reach about a third of it. */
export const MAX_DEPTH = 200;

export const NO_BREAK_SPACE = 'this line has a no-break space, as copied from a web page; type a plain space';

export function tooDeep(offset: number): ParseError {
  return new ParseError(offset, `is nested deeper than the limit of ${MAX_DEPTH} levels`);
}

// kubectl refuses most control characters, and reads the rest as line breaks.
const CONTROL_CHARACTER = /[^\P{Cc}\t\n]|[\u2028\u2029\ufffe\uffff]/u;
/** The limit for one document: about 5 MiB of ordinary YAML. */
const MAX_TOKENS = 2_000_000;

/** The likely cause of a syntax error, by what is on its line. The parser's own words name only the symptom. */
const LIKELY_CAUSES: [RegExp, string][] = [
  [/^\s*```/, 'this is the fence of a Markdown code block; remove it'],
  [/^[ \t]*\/[/*]/, 'neither YAML nor JSON has this kind of comment; remove it'],
  [/^[ -]*\u00a0|:\u00a0/, NO_BREAK_SPACE],
  [/(?<!\$)\{\{/, 'this looks like a template; render it first'],
];

function explainError(text: string, { pos: [offset], code, message }: YAMLError): ParseError {
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)[0] ?? '';
  const cause = LIKELY_CAUSES.find(([sign]) => sign.test(line))?.[1];
  const isKeyless = code === 'MULTILINE_IMPLICIT_KEY';
  return new ParseError(
    offset,
    cause ?? (isKeyless ? 'expected "key: value"; check the colon, the space after it and the indentation' : message),
  );
}

/** The most memory that a token takes, with its node and its errors. */
function tokenBytes(lexeme: string): number {
  if (lexeme.length === 1) return '[{-?'.includes(lexeme) ? 1000 : 320;
  // `yaml` joins a string from its lines, and one in double quotes from its characters.
  return 320 + lexeme.length * (lexeme.startsWith('"') ? 40 : 4) + 200 * countMatches(lexeme, /[\n\\']/g);
}

function documentsOf(tokens: Iterable<CST.Token>, end: number): Document.Parsed[] {
  const composer = new Composer({ schema: 'failsafe', resolveKnownTags: false, merge: false, uniqueKeys: false });
  // `yaml` makes an `Error` for every mistake, and their stack traces would take more memory than the tree.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const [first, second] = composer.compose(tokens, true, end);
    return [first, second].filter((document) => document !== undefined);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/**
 * Is offered each map in a list under a top-level key, such as a List's `items`, as soon as it is parsed. If it returns
 * true, the tree gets an empty map in its place. A whole tree takes a hundred times the memory of its text.
 */
export type TakeItem = (item: ParsedNode, indent: number) => boolean;

/** The depth of such an item, which is also the list's index in the parser's stack. */
export const ITEM_DEPTH = 2;

/** Returns whether the item was taken. One that has an error stays, to be reported with the whole document. */
function offerItem(item: CST.Token, list: CST.Token, take: TakeItem): boolean {
  const isFlowMap = item.type === 'flow-collection' && item.start.source === '{';
  if (list.type === 'block-map' || !(isFlowMap || (item.type === 'block-map' && list.type === 'block-seq')))
    return false;
  const { offset, indent } = item;
  const [document] = documentsOf([{ type: 'document', offset, start: [], value: item }], offset);
  if (!document?.contents || document.errors.length > 0 || !take(document.contents, indent)) return false;
  const start = { type: 'flow-map-start', offset, indent, source: '{' };
  const end = { type: 'flow-map-end', offset: document.contents.range[2] - 1, indent, source: '}' };
  Object.assign(item, isFlowMap ? { items: [] } : { type: 'flow-collection', start, items: [], end: [end] });
  return true;
}

function* tokensOf(lexemes: Iterable<string>, take?: TakeItem): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  // The comments and line ends after an item stay in the tree, even if the item is taken.
  let [itemBytes, trailingBytes] = [0, 0];
  for (const lexeme of lexemes) {
    if (++count > MAX_TOKENS) throw new ParseError(0, 'one document is past the limit of two million tokens; split it');
    const bytes = tokenBytes(lexeme);
    reserve('tree', bytes);
    const [list, item] = [parser.stack[ITEM_DEPTH], parser.stack[ITEM_DEPTH + 1]];
    // After an anchor, a tag or a tab as indentation, an item may not mean the same on its own.
    if (take && (/^[&!]/.test(lexeme) || (list?.type === 'block-seq' && /^ *\t[ \t]*$/.test(lexeme)))) take = undefined;
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep(parser.offset);
    if (!take) continue;
    if (parser.stack[ITEM_DEPTH + 1] !== item) {
      if (list && item && offerItem(item, list, take)) release('tree', itemBytes);
      [itemBytes, trailingBytes] = [0, 0];
    }
    trailingBytes += bytes;
    if (!/^[\s#]/.test(lexeme)) [itemBytes, trailingBytes] = [itemBytes + trailingBytes, 0];
  }
  yield* parser.end();
}

/**
 * Lexes as kubectl does, which accepts any indentation on the later lines of a quoted string or a flow collection. The
 * `yaml` lexer accepts that only at the start of its input, so a new lexer takes over at each such quote or bracket.
 */
function* lenientLexemes(text: string): Generator<string> {
  let lexer = new Lexer().lex(text);
  let [offset, depth, isNewLine, isPlain] = [0, 0, true, false];
  for (let next = lexer.next(); !next.done; next = lexer.next()) {
    const lexeme = next.value;
    const type: string | null = isPlain ? null : CST.tokenType(lexeme);
    const opens = type === 'flow-map-start' || type === 'flow-seq-start';
    const mayBeCut = opens || (type?.endsWith('quoted-scalar') && text[offset + lexeme.length] === '\n');
    if (mayBeCut && depth === 0 && isNewLine) {
      lexer = new Lexer().lex(text.slice(offset));
      lexer.next(); // It would start another document.
      isNewLine = false;
      continue;
    }
    yield lexeme;
    isPlain = type === 'scalar';
    if (type === 'newline') isNewLine = true;
    if (opens) depth++;
    if (type === 'flow-map-end' || type === 'flow-seq-end') depth--;
    if (type !== 'scalar' && type !== 'doc-mode') offset += lexeme.length;
  }
}

/** kubectl knows the escape `\'`, and the standard does not. */
function unescapeApostrophes(document: Document, text: string): void {
  visit(document, {
    Scalar(_, node) {
      if (node.type !== 'QUOTE_DOUBLE') return;
      const written = text.slice(node.range![0], node.range![1]);
      const source = written.replace(/\\./gs, (escape) => (escape === "\\'" ? "'" : escape));
      node.value = CST.resolveAsScalar({ type: 'double-quoted-scalar', offset: 0, indent: 0, source }).value;
    },
  });
}

/** kubectl accepts any indentation inside brackets, but for a tab too far left after a value without quotes. */
function refuseTabIndents(root: ParsedNode | null, text: string): void {
  visit(root, {
    Scalar(_, { type, range }, ancestors) {
      const block = ancestors.findLast((node) => isCollection(node) && !node.flow) as ParsedNode | undefined;
      const isInBrackets = ancestors.some((node) => isCollection(node) && node.flow);
      if (type !== 'PLAIN' || !isInBrackets || !block || range![0] === range![1]) return;
      const nextToken = range![1] + text.slice(range![1]).search(/[^ \t\n]|$/);
      for (const { 0: indent, index } of text.slice(range![0], nextToken).matchAll(/(?<=\n) *(?=\t)/g)) {
        const column = block.range[0] - text.lastIndexOf('\n', block.range[0]) - 1;
        if (indent.length <= column)
          throw new ParseError(range![0] + index, 'this line is indented with a tab; use spaces');
      }
    },
  });
}

function compose(text: string, lexemes: Iterable<string>, take?: TakeItem): ParsedNode | null | ParseError {
  const [document, second] = documentsOf(tokensOf(lexemes, take), text.length);
  // kubectl accepts two things that the standard forbids: the escape \' and a comment with no space before it.
  const isApostrophe = ({ code, pos }: YAMLError): boolean =>
    code === 'BAD_DQ_ESCAPE' && text.startsWith("\\'", pos[0]);
  const isTightComment = ({ code, pos }: YAMLError): boolean =>
    code === 'MISSING_CHAR' && /^\S#/.test(text.slice(pos[0] - 1, pos[0] + 1));
  // Later errors mostly follow from the first.
  const error = document?.errors.find((one) => !isApostrophe(one) && !isTightComment(one));
  if (error) return explainError(text, error);
  if (second)
    return new ParseError(second.range[0], 'kubectl ignores all that follows "..."; start a document with ---');
  if (document?.errors.some(isApostrophe)) unescapeApostrophes(document, text);
  return document?.contents ?? null;
}

/** Throws a `ParseError`. */
export function parseSyntax(text: string, isJson: boolean, take?: TakeItem): ParsedNode | null {
  const unreadable = isJson ? null : CONTROL_CHARACTER.exec(text);
  if (unreadable) {
    const code = unreadable[0].charCodeAt(0).toString(16).padStart(4, '0');
    throw new ParseError(
      unreadable.index,
      `has a control character; remove it, or write "\\u${code}" in double quotes`,
    );
  }
  const mark = text.search(/(?<![^\n])\ufeff/);
  if (mark >= 0) {
    throw new ParseError(mark, 'has a byte order mark inside a document, as from joining files; save them without one');
  }
  const releaseStrict = checkpoint('tree');
  const strict = compose(text, new Lexer().lex(text), take);
  if (!(strict instanceof ParseError)) return strict;
  releaseStrict();
  // The search for tabs needs the whole tree.
  const lenient = compose(text, lenientLexemes(text), text.includes('\t') ? undefined : take);
  // The strict error is at the bracket or quote that was left open, and the lenient one only at its supposed end.
  if (lenient instanceof ParseError) throw strict;
  refuseTabIndents(lenient, text);
  return lenient;
}
