const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Escapes what would end a line, steer a terminal or make the API server drop a warning. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

const QUOTED_LENGTH = 120;

/** A user's value inside a message: quoted, on one line, and of bounded length. */
export function quote(value: unknown): string {
  if (value === undefined) return 'nothing';
  const start = typeof value === 'string' ? value.slice(0, QUOTED_LENGTH) : value;
  return printable(shorten(String(JSON.stringify(start)), QUOTED_LENGTH));
}

/** The first few items, so that a pod with a thousand containers does not get a message to match. */
export function listSome(items: readonly string[], most = 5, separator = ', '): string {
  const shown = items.slice(0, most).join(separator);
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}

function editDistance(left: string, right: string): number {
  let row = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let i = 0; i < left.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < right.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (left[i] === right[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[right.length]!;
}

/** The known word of which this one is likely a misspelling. */
export function nearestOf(word: string, known: readonly string[]): string | undefined {
  const typed = word.slice(0, 100).toLowerCase();
  const [nearest] = known
    .map((candidate) => ({ candidate, distance: editDistance(typed, candidate.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return nearest && nearest.distance <= Math.max(2, typed.length / 3) && nearest.distance < typed.length
    ? nearest.candidate
    : undefined;
}

/** The remedy for a word that is not among the known ones: the nearest of them, or else the list. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return 'remove it';
  const nearest = nearestOf(word, known);
  return nearest === undefined ? `use one of ${listSome(known, 20)}` : `did you mean "${nearest}"?`;
}
