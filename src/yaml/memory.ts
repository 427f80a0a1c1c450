// Refuses input that would not fit in Node's heap, since V8 aborts when that is full. Sizes are estimated from counts
// and never measured, so that the garbage collector's timing has no say. The count is global, as the heap is.
import { getHeapStatistics } from 'node:v8';

const MIB = 2 ** 20;

/** V8 reports its limit only together with the young generation, which can be almost as large as a small heap. */
function heapMib(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
  const given = Number([...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1]);
  const total = getHeapStatistics().heap_size_limit / MIB;
  return given || Math.round(Math.max(total - 192, total * 0.8));
}

const HEAP_MIB = heapMib();
/** The rest of the heap is for Patchbay's own code and for garbage. */
const LIMIT = (HEAP_MIB - 16) * 0.8 * MIB;

/** Deliberately no `InputError`, after which a command would go on to the next file. */
export class MemoryLimitError extends Error {
  constructor() {
    super(
      `the input is too large for Node's heap limit of ${HEAP_MIB} MB; give less of it at a time, or raise the limit with NODE_OPTIONS=--max-old-space-size=${HEAP_MIB * 4}`,
    );
  }
}

/** Estimated bytes in use, by what they are needed for: the whole command, or its current document, tree or object. */
const reserved = { command: 0, document: 0, tree: 0, object: 0 };

export type Lifetime = keyof typeof reserved;

/** Throws a `MemoryLimitError` unless this many more bytes fit. */
export function ensureFits(bytes: number): void {
  if (reserved.command + reserved.document + reserved.tree + reserved.object + bytes > LIMIT)
    throw new MemoryLimitError();
}

export function reserve(lifetime: Lifetime, bytes: number): void {
  ensureFits(bytes);
  reserved[lifetime] += bytes;
}

export function release(lifetime: Lifetime, bytes = reserved[lifetime]): void {
  reserved[lifetime] -= bytes;
}

/** Returns a function that releases what is reserved from now on. */
export function checkpoint(lifetime: Lifetime): () => void {
  const before = reserved[lifetime];
  return () => void (reserved[lifetime] = before);
}

let filesAddUp = false;

/** For a command that keeps all that it reads. Otherwise each file counts alone, as `serve` reloads its own for ever. */
export function countFilesTogether(): void {
  filesAddUp = true;
}

/** Call it before a file is read. */
export function startFile(): void {
  if (!filesAddUp) Object.assign(reserved, { command: 0, document: 0, tree: 0, object: 0 });
}

/** Counts the matches of a global pattern without making a list of them. */
export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** V8 never keeps a string of this length in pieces, and the rate of a value covers whatever it holds. */
const SHORT_LENGTH = 12;
const ESCAPED = /[\p{C}\p{Zl}\p{Zp}]/gu;

/**
 * The worst case in bytes for a value or a key, for a character, and for one that matches the `pattern`. `copies` is
 * how often a map's `indexBytes` count.
 */
const RATES = {
  /** To hold a value. */
  kept: { value: 64, character: 2, match: 0, pattern: ESCAPED, copies: 1 },
  /** To write it as YAML or JSON. */
  printed: { value: 96, character: 4, match: 96, pattern: ESCAPED, copies: 0 },
  /** To validate it, run steps on it and compare the results. */
  processed: { value: 800, character: 12, match: 128, pattern: ESCAPED, copies: 12 },
  /** To make steps of it. Punctuation stands for the nodes of expressions. */
  compiled: { value: 1600, character: 12, match: 600, pattern: /[^\w ]/g, copies: 12 },
};

/** V8 stores a key such as `443` as an index into an array, if that needs at most 5,000 slots. */
export function indexBytes(key: string): number {
  return key.length <= 4 && /^\d+$/.test(key) && Number(key) < 5000 ? 12 * Number(key) : 0;
}

/**
 * Estimates the memory that it takes to use a value in this way.
 *
 * @param counted an earlier version of the value. The parts that the two share are not counted again.
 */
export function bytesOf(value: unknown, use: keyof typeof RATES, counted?: unknown): number {
  if (value === counted) return 8;
  const rates = RATES[use];
  let bytes = rates.value;
  if (typeof value === 'string') {
    // The search also makes V8 flatten a string that the parser has joined from one piece for each character.
    const matches = value.length > SHORT_LENGTH ? countMatches(value, rates.pattern) : 0;
    return bytes + rates.character * value.length + rates.match * matches;
  }
  if (typeof value !== 'object' || value === null) return bytes;
  const earlier = counted as Record<PropertyKey, unknown> | null | undefined;
  if (Array.isArray(value)) {
    return value.reduce<number>((sum, item, index) => sum + bytesOf(item, use, earlier?.[index]), bytes);
  }
  let slots = 0;
  for (const key in value) {
    const field = (value as Record<string, unknown>)[key];
    bytes += bytesOf(key, use) + bytesOf(field, use, earlier?.[key]);
    slots = Math.max(slots, indexBytes(key));
  }
  return bytes + slots * rates.copies;
}
