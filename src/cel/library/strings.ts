// CEL's functions on strings and bytes, and the version of its strings extension that Kubernetes has.
import { isUtf8 } from 'node:buffer';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { countCodePoints, offsetOf, widthAt } from '../code-points.ts';
import { COST, scanCost, searchCost, textCost } from '../cost.ts';
import { overload, withOptionalLast } from '../overload.ts';
import { Bytes, fail, List } from '../values.ts';
import { celQuote, QUOTE_COST } from './strconv.ts';

const WHITE_SPACE = /\p{White_Space}/u;

function outOfRange(index: bigint): never {
  fail(`index ${index} is out of range`);
}

function substring(text: string, start: bigint, end: bigint | undefined, budget: WorkBudget): string {
  const from = offsetOf(text, start, budget) ?? outOfRange(start);
  const to = end === undefined ? text.length : (offsetOf(text, end, budget) ?? outOfRange(end));
  return from <= to ? text.slice(from, to) : fail(`substring() starts at ${start}, after its end at ${end}`);
}

function charAt(text: string, index: bigint, budget: WorkBudget): string {
  const offset = offsetOf(text, index, budget) ?? outOfRange(index);
  return text.slice(offset, offset + widthAt(text, offset));
}

type Search = 'indexOf' | 'lastIndexOf';

function search(how: Search, text: string, needle: string, start: bigint | undefined, budget: WorkBudget): bigint {
  if (needle === '' && start !== undefined) return start;
  if (start !== undefined && start < 0n) outOfRange(start);
  const from = start === undefined ? undefined : (offsetOf(text, start, budget) ?? text.length);
  if (from === text.length) return -1n;
  budget.spend(COST.item + searchCost(text, needle, how === 'indexOf'));
  const found = text[how](needle, from);
  return found < 0 ? -1n : BigInt(countCodePoints(text.slice(0, found), budget));
}

/** Splits at most `cuts` times; a negative count is no limit. An empty separator matches between code points. */
function splitAtMost(text: string, separator: string, cuts: number, budget: WorkBudget): string[] {
  budget.spend(COST.entry + searchCost(text, separator));
  const parts: string[] = [];
  let start = 0;
  while (parts.length !== cuts) {
    const end = separator === '' ? start + widthAt(text, start) : text.indexOf(separator, start);
    if (end < 0 || end >= text.length) break;
    budget.spend(COST.item);
    parts.push(text.slice(start, end));
    start = end + separator.length;
  }
  if (text !== '' || separator !== '') parts.push(text.slice(start));
  return parts;
}

function split(text: string, separator: string, most: bigint, budget: WorkBudget): List {
  return new List(most === 0n ? [] : splitAtMost(text, separator, Number(most) - 1, budget));
}

function joinParts(parts: readonly string[], separator: string, budget: WorkBudget): string {
  budget.spend(COST.item + textCost(parts.reduce((length, part) => length + part.length + separator.length, 0)));
  return parts.join(separator);
}

function replace(text: string, from: string, to: string, most: bigint, budget: WorkBudget): string {
  if (most === 0n) return text;
  if (from !== '') return joinParts(splitAtMost(text, from, Number(most), budget), to, budget);
  // The empty text is also found before the first code point, and after the last.
  const parts = ['', ...splitAtMost(text, '', Number(most) - 1, budget)];
  return joinParts(most < 0n || parts.length <= most ? [...parts, ''] : parts, to, budget);
}

function join(list: List, separator: string, budget: WorkBudget): string {
  budget.spend(list.size * COST.step);
  const parts: string[] = [];
  for (let index = 0; index < list.size; index++) {
    const item = list.at(index);
    parts.push(typeof item === 'string' ? item : fail('join() takes a list of strings only'));
  }
  return joinParts(parts, separator, budget);
}

/** Trims Unicode's White_Space, as Go does. JavaScript's `trim` differs on U+0085 and U+FEFF. */
function trim(text: string, budget: WorkBudget): string {
  const isSpace = (offset: number): boolean => {
    budget.spend(COST.step);
    return WHITE_SPACE.test(text.charAt(offset));
  };
  let [start, end] = [0, text.length];
  while (isSpace(start)) start++;
  while (end > start && isSpace(end - 1)) end--;
  return text.slice(start, end);
}

function changeCase(how: 'toLowerCase' | 'toUpperCase', text: string, budget: WorkBudget): string {
  budget.spend(COST.item + textCost(text.length));
  if (Buffer.byteLength(text) === text.length) return text[how]();
  budget.spend(4 * text.length);
  return text.replace(/[A-Za-z]+/g, (ascii) => ascii[how]());
}

function quoteString(text: string, budget: WorkBudget): string {
  budget.spend(COST.parse + text.length * QUOTE_COST);
  return celQuote(text);
}

/** The fixed cost of a Buffer, which is a large object and may have memory outside the heap. */
export const BUFFER_COST = 2 * COST.entry;

export function decodeUtf8({ buffer }: Bytes, budget: WorkBudget): string {
  budget.spend(COST.parse + 2 * textCost(buffer.length));
  return isUtf8(buffer) ? buffer.toString() : fail('the bytes are not UTF-8');
}

export const strings = [
  ...['size(string): int', 'string.size(): int'].map((each) =>
    overload(each, (text: string, budget: WorkBudget) => BigInt(countCodePoints(text, budget))),
  ),
  overload('string.contains(string): bool', (text: string, needle: string, budget: WorkBudget) => {
    budget.spend(searchCost(text, needle));
    return text.includes(needle);
  }),
  ...(['startsWith', 'endsWith'] as const).map((name) =>
    overload(`string.${name}(string): bool`, (text: string, part: string, budget: WorkBudget) => {
      budget.spend(2 * scanCost(part.length));
      return text[name](part);
    }),
  ),
  ...withOptionalLast('string.indexOf(string, int): int', search.bind(undefined, 'indexOf')),
  ...withOptionalLast('string.lastIndexOf(string, int): int', search.bind(undefined, 'lastIndexOf')),
  overload('string.charAt(int): string', charAt),
  ...withOptionalLast('string.substring(int, int): string', substring),
  ...withOptionalLast('string.split(string, int): list<string>', split, -1n),
  ...withOptionalLast('string.replace(string, string, int): string', replace, -1n),
  ...withOptionalLast('list<string>.join(string): string', join, ''),
  overload('string.trim(): string', trim),
  overload('string.lowerAscii(): string', changeCase.bind(undefined, 'toLowerCase')),
  overload('string.upperAscii(): string', changeCase.bind(undefined, 'toUpperCase')),
  overload('@strings.quote(string): string', quoteString),

  overload('bytes(string): bytes', (text: string, budget: WorkBudget) => {
    budget.spend(BUFFER_COST + 2 * textCost(text.length));
    return new Bytes(Buffer.from(text));
  }),
  overload('string(bytes): string', decodeUtf8),
  overload('+(bytes, bytes): bytes', (left: Bytes, right: Bytes, budget: WorkBudget) => {
    budget.spend(BUFFER_COST + textCost(left.buffer.length + right.buffer.length));
    return new Bytes(Buffer.concat([left.buffer, right.buffer]));
  }),
  ...['size(bytes): int', 'bytes.size(): int'].map((each) =>
    overload(each, ({ buffer }: Bytes) => BigInt(buffer.length)),
  ),
];
