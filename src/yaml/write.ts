// Writes values as YAML or JSON that kubectl reads back unchanged. Values may hold bigints.
import { isRecord } from '../kube/json.ts';
import { printable } from '../kube/text.ts';
import { bytesOf, ensureFits } from './memory.ts';
import { resolvePlain } from './scalars.ts';

// Fewer strings go unquoted than YAML allows. Dates and `12:30` are strings to kubectl, but not to other tools.
const PLAIN = /^(?:--?\w|[\w/$(])[\w./@:=+~()$*%^;| -]*$/;
const AMBIGUOUS = /: |[: ]$|^\d[\d_]*(:[\d_.]+)+$|^\d{4}-\d\d?-\d\d?|^0[box]/i;

/** Quotes a string for JSON, YAML and a terminal alike. A lone surrogate is valid in none, and becomes U+FFFD. */
export function quoted(text: string): string {
  const json = JSON.stringify(text.replace(/\p{Cs}/gu, '\ufffd'));
  return printable(json).replace(/[\ufeff\ufffe\uffff]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

export function scalarText(value: unknown): string {
  if (typeof value !== 'string') return String(value);
  return PLAIN.test(value) && !AMBIGUOUS.test(value) && resolvePlain(value) === value ? value : quoted(value);
}

/** The entries of a map or a list, without undefined values, which JSON leaves out. */
function definedEntriesOf(record: object): [string, unknown][] {
  return Object.entries(record).filter(([, value]) => value !== undefined);
}

/** A value in flow style, on one line. */
export function flowText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowText).join(', ')}]`;
  if (!isRecord(value)) return scalarText(value);
  const pairs = definedEntriesOf(value).map(([key, item]) => `${scalarText(key)}: ${flowText(item)}`);
  return `{${pairs.join(', ')}}`;
}

export function isFilledCollection(value: unknown): value is object {
  return typeof value === 'object' && value !== null && definedEntriesOf(value).length > 0;
}

/** The lines of a `|` block, for text of several lines that such a block keeps exactly. */
function literalLines(value: unknown): string[] | undefined {
  if (typeof value !== 'string' || !/^\S.*\n/.test(value) || /[ \n]\n$|\n +(\n|$)|[\ufeff\ufffe\uffff]/.test(value)) {
    return undefined;
  }
  const lines = value.replace(/\n$/, '').split('\n');
  if (lines.some((line) => printable(line) !== line)) return undefined;
  return [value.endsWith('\n') ? '|' : '|-', ...indented(lines)];
}

export function indented(lines: readonly string[], by = 2): string[] {
  return lines.map((line) => line && ' '.repeat(by) + line);
}

/** A document's indentation: how far a map's keys and a list's dashes are indented from their parent key. */
export interface Layout {
  readonly map: number;
  readonly list: number;
}

export const DEFAULT_LAYOUT: Layout = { map: 2, list: 2 };

/** What stands before a value's first line, and before the others. It is passed down, so that no line is made twice. */
type Margin = readonly [first: string, rest: string];

export function pairLines(
  key: string,
  value: unknown,
  layout = DEFAULT_LAYOUT,
  [first, rest]: Margin = ['', ''],
): string[] {
  if (!isFilledCollection(value)) return blockLines(value, layout, [`${first}${scalarText(key)}: `, rest]);
  const inner = rest + ' '.repeat(Array.isArray(value) ? layout.list : layout.map);
  return [`${first}${scalarText(key)}:`, ...blockLines(value, layout, [inner, inner])];
}

export function itemLines(value: unknown, layout = DEFAULT_LAYOUT, [first, rest]: Margin = ['', '']): string[] {
  return blockLines(value, layout, [`${first}- `, isFilledCollection(value) ? `${rest}  ` : rest]);
}

export function blockLines(value: unknown, layout = DEFAULT_LAYOUT, [first, rest]: Margin = ['', '']): string[] {
  const marginAt = (index: number): Margin => [index === 0 ? first : rest, rest];
  if (!isFilledCollection(value))
    return (literalLines(value) ?? [flowText(value)]).map((line, index) => line && marginAt(index)[0] + line);
  if (Array.isArray(value)) return value.flatMap((item, index) => itemLines(item, layout, marginAt(index)));
  return definedEntriesOf(value).flatMap(([key, item], index) => pairLines(key, item, layout, marginAt(index)));
}

const LINE_BYTES = 128;

/** Lines share their indentation until they are joined, so the text can be far larger than they are. */
export function joinLines(lines: readonly string[]): string {
  ensureFits(lines.reduce((bytes, line) => bytes + LINE_BYTES + 4 * line.length, 0));
  return lines.join('\n');
}

/** One YAML document in block style, with a final newline. */
export function toYaml(value: unknown): string {
  ensureFits(bytesOf(value, 'printed'));
  return `${joinLines(blockLines(value))}\n`;
}

/** As `JSON.stringify(value, null, 2)`, but with bigints. */
export function toJson(value: unknown, indent = ''): string {
  ensureFits(bytesOf(value, 'printed'));
  const lines: string[] = [];
  const add = (part: unknown, first: string, margin: string, comma: string): unknown => {
    if (!isFilledCollection(part))
      return lines.push(first + (typeof part === 'string' ? quoted(part) : flowText(part ?? null)) + comma);
    const [isList, inner, entries] = [Array.isArray(part), `${margin}  `, definedEntriesOf(part)];
    lines.push(first + (isList ? '[' : '{'));
    for (const [index, [key, item]] of entries.entries())
      add(item, isList ? inner : `${inner}${quoted(key)}: `, inner, index < entries.length - 1 ? ',' : '');
    return lines.push(margin + (isList ? ']' : '}') + comma);
  };
  add(value, indent, indent, '');
  return joinLines(lines);
}
