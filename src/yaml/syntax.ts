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
/** The limit for one document: about 5 MiB of ordinary YAML, whose syntax tree takes most of a gigabyte. */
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

function* tokensOf(lexemes: Iterable<string>): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of lexemes) {
    if (++count > MAX_TOKENS) throw new ParseError(0, 'one document is past the limit of two million tokens; split it');
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2) throw tooDeep(parser.offset);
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

function compose(text: string, lexemes: Iterable<string>): ParsedNode | null | ParseError {
  const composer = new Composer({ schema: 'failsafe', resolveKnownTags: false, merge: false, uniqueKeys: false });
  const [document, second] = composer.compose(tokensOf(lexemes), true, text.length);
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
export function parseSyntax(text: string, isJson: boolean): ParsedNode | null {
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
  const strict = compose(text, new Lexer().lex(text));
  if (!(strict instanceof ParseError)) return strict;
  const lenient = compose(text, lenientLexemes(text));
  // The strict error is at the bracket or quote that was left open, and the lenient one only at its supposed end.
  if (lenient instanceof ParseError) throw strict;
  refuseTabIndents(lenient, text);
  return lenient;
}
