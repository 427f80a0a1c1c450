// Breaks a long CEL expression into lines. Only the space between its tokens changes.
import { tokenize } from '../cel/tokens.ts';

const INDENT = '  ';

/** A token, or a bracket with all that it encloses. */
interface Piece {
  /** The space and comments before it. */
  readonly gap: string;
  readonly text: string;
  readonly inner?: Piece[];
  closing?: Piece;
}

function piecesOf(source: string): Piece[] {
  return tokenize(source).map(({ text, start }, index, tokens) => {
    const previous = tokens[index - 1];
    return { gap: source.slice(previous ? previous.start + previous.text.length : 0, start), text };
  });
}

function nested(tokens: readonly Piece[]): Piece[] {
  const open: Piece[] = [{ gap: '', text: '', inner: [] }];
  for (const token of tokens) {
    if (/^[)\]}]$/.test(token.text) && open.length > 1) open.pop()!.closing = token;
    else {
      const piece = /^[([{]$/.test(token.text) ? { ...token, inner: [] } : token;
      open.at(-1)!.inner!.push(piece);
      if (piece.inner) open.push(piece);
    }
  }
  return open[0]!.inner!;
}

function flat(pieces: readonly Piece[]): string {
  return pieces
    .map(({ gap, text, inner, closing }) => gap + text + (inner ? flat(inner) : '') + (closing ? flat([closing]) : ''))
    .join('');
}

function indexesOf(pieces: readonly Piece[], text: string): number[] {
  return pieces.flatMap((piece, index) => (piece.text === text && index > 0 ? index : []));
}

/** The `?` and `:` of `a ? b : c ? d : e`, without those of a conditional in a first branch, of `.?` or of a map's entry. */
function conditionalAt(pieces: readonly Piece[]): number[] {
  let depth = 0;
  return pieces.flatMap(({ text }, index) => {
    if (text === '?' && index > 0 && pieces[index - 1]!.text !== '.') return depth++ === 0 ? index : [];
    return text === ':' && depth > 0 && --depth === 0 ? index : [];
  });
}

/** Where new lines start: at the operators that bind least. */
function breaksOf(pieces: readonly Piece[]): number[] {
  const afterCommas = indexesOf(pieces, ',').flatMap((index) => (index + 1 < pieces.length ? index + 1 : []));
  const operators = ['||', '&&', '+'].map((text) => indexesOf(pieces, text));
  return [afterCommas, conditionalAt(pieces), ...operators].find((indexes) => indexes.length > 0) ?? [];
}

function linesOf(pieces: readonly Piece[], indent: string, width: number): string[] {
  const whole = indent + flat(pieces).trimStart();
  if (whole.length <= width) return [whole];
  const starts = [0, ...breaksOf(pieces)];
  if (starts.length === 1) return withOpenBrackets(pieces, indent, width);
  const isList = pieces[starts[1]! - 1]!.text === ',';
  return starts.flatMap((start, index) =>
    linesOf(pieces.slice(start, starts[index + 1]), isList || index === 0 ? indent : indent + INDENT, width),
  );
}

/** Puts what the longest bracket encloses on lines of its own, and does the same with what stands before and after it. */
function withOpenBrackets(pieces: readonly Piece[], indent: string, width: number): string[] {
  const lengths = pieces.map(({ inner, closing }) => (inner && closing ? flat(inner).length : 0));
  const length = lengths.reduce((most, one) => Math.max(most, one), 0);
  if (length < width / 5) return [indent + flat(pieces).trimStart()];
  const index = lengths.indexOf(length);
  const { gap, text, inner = [], closing } = pieces[index]!;
  // A macro's variable stays beside its name, as in `.map(c,`.
  const kept = text === '(' && inner[1]?.text === ',' ? 2 : 0;
  return [
    ...linesOf([...pieces.slice(0, index), { gap, text }, ...inner.slice(0, kept)], indent, width),
    ...linesOf(inner.slice(kept), indent + INDENT, width),
    ...linesOf([closing!, ...pieces.slice(index + 1)], indent, width),
  ];
}

/** An author's own lines are kept, without the tabs and trailing spaces that a YAML block cannot show. */
export function layOut(source: string, width: number): string {
  const tokens = piecesOf(source);
  if (!tokens.some(({ gap }) => /[\r\n]/.test(gap))) return linesOf(nested(tokens), '', width).join('\n');
  const tidied = tokens.map(({ gap, text }) => gap.replaceAll('\t', INDENT).replace(/ *\r?\n/g, '\n') + text);
  return tidied.join('').trim();
}
