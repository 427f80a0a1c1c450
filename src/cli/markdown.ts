// Markdown for a pull request's comment. Users' text goes only into `code` and `codeBlock`: no backslash keeps a forge
// from reading `@team`, `#12` or a URL, but all of them leave code alone.
import { count, printable, shorten } from '../kube/text.ts';

/** GitHub refuses a comment of more than 65,536 characters. The rest is for what a CI job puts around the report. */
export const MAX_COMMENT_BYTES = 60_000;
const MAX_BLOCK_BYTES = 8000;
const MAX_LINE_LENGTH = 1000;

function sanitized(text: string): string {
  // Renderers count a delimiter only up to some length, past which no longer one can hold a run of backticks.
  return printable(shorten(text, MAX_LINE_LENGTH)).replace(/`{16,}/g, (run) => '\\u0060'.repeat(run.length));
}

function delimiterFor(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least));
}

/** Any text, on one line and of bounded length. Keep it apart from other backticks. */
export function code(text: string): string {
  if (text === '') return '';
  const content = sanitized(text);
  const delimiter = delimiterFor(content, 1);
  const padding = /^[` ]|[` ]$/.test(content) ? ' ' : '';
  return delimiter + padding + content + padding + delimiter;
}

/** The size of a block, with the line ends after it. */
function blockBytes(text: string): number {
  return Buffer.byteLength(text) + 2;
}

function totalBytes(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + blockBytes(text), 0);
}

function firstThatFit(texts: readonly string[], freeBytes: number): string[] {
  let used = 0;
  const end = texts.findIndex((text) => (used += blockBytes(text)) > freeBytes);
  return texts.slice(0, end < 0 ? undefined : end);
}

/** Any lines. A long block is cut, so that one object does not crowd out the others. */
export function codeBlock(lines: readonly string[], language = 'text'): string {
  const shown = firstThatFit(lines.map(sanitized), MAX_BLOCK_BYTES);
  if (shown.length < lines.length) shown.push(`# ${count(lines.length - shown.length, 'more line')} left out`);
  const content = shown.join('\n');
  const fence = delimiterFor(content, 3);
  return `${fence}${language}\n${content}\n${fence}`;
}

/** A part of a comment whose last items may be left out. */
interface Listing {
  readonly head: readonly string[];
  readonly items: readonly string[];
  readonly separator: '\n' | '\n\n';
  /** What one item is, such as `workload`. */
  readonly noun: string;
}

/** Each item is Markdown of any number of lines. */
export function sections(items: readonly string[], noun: string): Listing {
  return { head: [], items, separator: '\n\n', noun };
}

function row(cells: readonly string[]): string {
  // A pipe ends a cell even in code, and renderers disagree on one that follows two backslashes.
  return `| ${cells.map((cell) => cell.replaceAll('\\|', '\\u005c|').replaceAll('|', '\\|')).join(' | ')} |`;
}

/** Each cell is Markdown on one line. A table without rows is not shown. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[], noun: string): Listing {
  return { head: [headings, headings.map(() => '---')].map(row), items: rows.map(row), separator: '\n', noun };
}

function leftOutNote({ items, noun }: Listing, shown: number): string {
  return `_Left out to fit in a comment: ${shown > 0 ? 'the last ' : ''}${count(items.length - shown, noun)} of ${items.length}. The other output formats have all._`;
}

function blocksOf(listing: Listing, shown: readonly string[]): string[] {
  return [
    shown.length > 0 ? [...listing.head, ...shown].join(listing.separator) : '',
    shown.length < listing.items.length ? leftOutNote(listing, shown.length) : '',
  ];
}

/**
 * Joins blocks of Markdown into a comment that a forge accepts. Strings are always shown, so keep them few and short.
 * Listings share the remaining space evenly, and each says how much of it was left out.
 */
export function comment(parts: readonly (string | Listing)[]): string {
  const listings = parts.filter((part) => typeof part !== 'string');
  const fixed = parts.flatMap((part) => (typeof part === 'string' ? part : [...part.head, leftOutNote(part, 1)]));
  let freeBytes = MAX_COMMENT_BYTES - totalBytes(fixed);
  const shown = new Map<Listing, string[]>();
  // The smallest go first, and pass on what they do not need of their share.
  for (const listing of listings.toSorted((left, right) => totalBytes(left.items) - totalBytes(right.items))) {
    const items = firstThatFit(listing.items, freeBytes / (listings.length - shown.size));
    shown.set(listing, items);
    freeBytes -= totalBytes(items);
  }
  const blocks = parts.flatMap((part) => (typeof part === 'string' ? part : blocksOf(part, shown.get(part) ?? [])));
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}
