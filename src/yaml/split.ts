// kubectl cuts a file into documents before it parses any: at lines that start with `---`, or between JSON values.
import { bytesOf, countMatches, ensureFits, reserve } from './memory.ts';
import { MAX_DEPTH, ParseError, tooDeep } from './syntax.ts';

export interface DocumentSpan {
  readonly start: number;
  readonly end: number;
  /** The parsed value, if the document is JSON. */
  readonly json?: unknown;
}

/** The memory that a document takes besides its value, and the most that a value takes in `JSON.parse`. */
const DOCUMENT_BYTES = 600;
const JSON_VALUE_BYTES = 80;

/** Where the JSON object that starts here ends, going by its brackets alone. */
function endOfObject(text: string, start: number, limit: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < limit; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
    if (depth > MAX_DEPTH) throw tooDeep(at);
  }
  return undefined;
}

function skipSpace(text: string, from: number, limit: number): number {
  let at = from;
  while (at < limit && ' \t\n'.includes(text[at]!)) at++;
  return at;
}

function parseJson(text: string): unknown {
  ensureFits(2 * text.length + JSON_VALUE_BYTES * countMatches(text, /[[{,:]/g));
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The JSON objects that follow each other from `start` on. */
function jsonStream(text: string, start: number, end: number): DocumentSpan[] {
  const spans: DocumentSpan[] = [];
  let from = start;
  for (let at = skipSpace(text, from, end); at < end && text[at] === '{'; at = skipSpace(text, from, end)) {
    const stop = endOfObject(text, at, end);
    const json = stop && parseJson(text.slice(at, stop));
    if (!stop || !json) break;
    reserve('command', DOCUMENT_BYTES + bytesOf(json, 'kept'));
    spans.push({ start: from, end: stop, json });
    from = stop;
  }
  return spans;
}

/** The document between two separators, unless there is only white space. */
function documentBetween(text: string, start: number, end: number): DocumentSpan[] {
  if (skipSpace(text, start, end) === end) return [];
  const [json, second] = jsonStream(text, start, end);
  if (second) {
    const message = 'kubectl ignores a second JSON object in a YAML document; put a line with --- before it';
    throw new ParseError(skipSpace(text, second.start, end), message);
  }
  if (json && skipSpace(text, json.end, end) === end) return [json];
  reserve('command', DOCUMENT_BYTES);
  return [{ start, end }];
}

/** A file is a stream of JSON objects, or YAML documents. As in kubectl, YAML may follow a single JSON object. */
export function splitDocuments(text: string): DocumentSpan[] {
  const spans = jsonStream(text, 0, text.length);
  let start = spans.at(-1)?.end ?? 0;
  const afterJson = skipSpace(text, start, text.length);
  if (spans.length > 1 && afterJson < text.length) {
    const message =
      'only valid JSON may follow several JSON objects; to add YAML, put a line with --- between all of them';
    throw new ParseError(afterJson, message);
  }
  for (const { 0: line, 1: rest = '', index } of text.matchAll(/(?<![^\n])---([^\n]*)\n?/g)) {
    if (!/^\s*(#|$)/.test(rest)) {
      throw new ParseError(index, 'a line that starts with --- ends a document, and only a comment may follow on it');
    }
    spans.push(...documentBetween(text, start, index));
    start = index + line.length;
  }
  return [...spans, ...documentBetween(text, start, text.length)];
}
