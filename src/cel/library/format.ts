// `'%s: %d'.format([…])`, in the older version that Kubernetes has: `%f` groups thousands, and `%e` writes `×10³`.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { compare } from '../compare.ts';
import { COST, textCost } from '../cost.ts';
import { overload, type CallSite } from '../overload.ts';
import { textOf, type Node } from '../syntax.ts';
import { Bytes, CelMap, fail, kindOf, List, TypeValue, Uint, type Value } from '../values.ts';
import { DIGITS_COST, fixedDigits, formatDouble, goQuote, QUOTE_COST, scientificDigits } from './strconv.ts';
import { decodeUtf8 } from './strings.ts';
import { Duration, Timestamp } from './time.ts';

function quoteElement(text: string, budget: WorkBudget): string {
  budget.spend(COST.item + text.length * QUOTE_COST);
  return goQuote(text);
}

/** Formats an element of a list or a map, which `%s` writes as a CEL literal. */
function formatElement(value: Value, budget: WorkBudget): string {
  if (typeof value === 'number') {
    budget.spend(DIGITS_COST);
    if (!Number.isFinite(value)) return `"${formatDouble(value)}"`;
    return `${value < 0 || Object.is(value, -0) ? '-' : ''}${fixedDigits(value, 6)}`;
  }
  const text = formatValue(value, budget);
  budget.spend(textCost(text.length));
  if (typeof value === 'string') return quoteElement(text, budget);
  if (value instanceof Bytes) return `b${quoteElement(text, budget)}`;
  if (value instanceof Duration) return `duration("${text}")`;
  return value instanceof Timestamp ? `timestamp("${text}")` : text;
}

function formatMap(map: CelMap, budget: WorkBudget): string {
  const entries = map.keys(budget).map((key): [string, string] => {
    if (typeof key === 'number') fail('a map with a double for a key cannot be formatted');
    return [formatElement(key, budget), formatElement(map.get(key, budget) as Value, budget)];
  });
  entries.sort(([left], [right]) => compare(left, right, budget) ?? 0);
  return `{${entries.map((entry) => entry.join(':')).join(', ')}}`;
}

/** What `%s` makes of a value. */
function formatValue(value: Value, budget: WorkBudget): string {
  budget.spend(COST.parse);
  if (typeof value === 'number') return formatDouble(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Uint) return String(value.value);
  if (value instanceof Bytes) return decodeUtf8(value, budget);
  if (value instanceof TypeValue) return value.name;
  if (value instanceof CelMap) return formatMap(value, budget);
  if (value instanceof List) {
    budget.spend(value.size * COST.step);
    return `[${Array.from({ length: value.size }, (_, index) => formatElement(value.at(index), budget)).join(', ')}]`;
  }
  budget.spend(3 * COST.parse);
  if (value instanceof Duration || value instanceof Timestamp) return String(value);
  fail(`%s cannot format a value of type ${kindOf(value)}`);
}

const CLAUSE = /%(?:%|(?:\.(\d*))?([^]?))/g;
const MAX_PRECISION = 100;
const NOT_FINITE = new Map<Value, number>(['NaN', 'Infinity', '-Infinity'].map((text) => [text, Number(text)]));

const INTEGERS = ['int', 'uint'];
const PRINTABLE = [...INTEGERS, 'double', 'bool', 'string', 'bytes', 'list', 'map', 'type', 'null_type'];

/** The kinds of value that each verb takes. */
const VERBS = new Map([
  ['s', [...PRINTABLE, 'google.protobuf.Duration', 'google.protobuf.Timestamp']],
  ['d', INTEGERS],
  ['o', INTEGERS],
  ['b', [...INTEGERS, 'bool']],
  ['x', [...INTEGERS, 'string', 'bytes']],
  ['X', [...INTEGERS, 'string', 'bytes']],
  ['f', ['double', 'string']],
  ['e', ['double', 'string']],
]);
const RADIX: Record<string, number> = { b: 2, o: 8, d: 10, x: 16, X: 16 };

function checkClause(verb: string, precision: string | undefined, kind: string): void {
  const kinds = VERBS.get(verb) ?? fail(`format() has no clause %${verb}`);
  if (precision === '' || Number(precision) > MAX_PRECISION) fail(`a precision is a number up to ${MAX_PRECISION}`);
  if (kind !== 'dyn' && !kinds.includes(kind)) fail(`%${verb} cannot format a value of type ${kind}`);
}

function formatNumber(value: number, verb: string, precision: number): string {
  const sign = value < 0 ? '-' : '';
  let text;
  if (!Number.isFinite(value)) text = Number.isNaN(value) ? 'NaN' : '∞';
  else if (verb === 'f')
    text = fixedDigits(value, precision).replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US'));
  else {
    const [digits, exponent] = scientificDigits(value, 6);
    const power = String(Math.abs(exponent))
      .padStart(2, '0')
      .replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'.charAt(Number(digit)));
    text = `${digits}×10${exponent < 0 ? '⁻' : ''}${power}`;
  }
  // Kubernetes takes the precision of %e for a width.
  return verb === 'e' ? (sign + text).padStart(precision) : sign + text;
}

function formatClause(value: Value, verb: string, precision: number, budget: WorkBudget): string {
  if (verb === 's') return formatValue(value, budget);
  if (verb === 'f' || verb === 'e') {
    budget.spend(2 * DIGITS_COST);
    const number = typeof value === 'number' ? value : NOT_FINITE.get(value);
    return formatNumber(number ?? fail(`%${verb} cannot format a string`), verb, precision);
  }
  const data = value instanceof Bytes ? value.buffer : typeof value === 'string' ? value : undefined;
  budget.spend(COST.parse + 2 * (data?.length ?? 0));
  const text =
    data === undefined
      ? (value instanceof Uint ? value.value : BigInt(value as bigint | boolean)).toString(RADIX[verb])
      : Buffer.from(data).toString('hex');
  return verb === 'X' ? text.toUpperCase() : text;
}

function formatText(template: string, values: List, budget: WorkBudget): string {
  budget.spend(COST.parse + template.length * 2 * COST.step);
  let used = 0;
  return template.replace(CLAUSE, (_, precision: string | undefined, verb: string | undefined) => {
    if (verb === undefined) return '%';
    const value = used < values.size ? values.at(used++) : fail('format() has more clauses than values');
    checkClause(verb, precision, kindOf(value));
    const text = formatClause(value, verb, Number(precision ?? 6), budget);
    budget.spend(textCost(text.length));
    return text;
  });
}

/** Checks a literal template against a literal list of values when the config loads. */
function checkLiterals({ args: [template, list], typeOf }: CallSite): void {
  const text = textOf(template);
  if (text === undefined || list?.kind !== 'list') return;
  const clauses = [...text.matchAll(CLAUSE)].filter(([clause]) => clause !== '%%');
  if (clauses.length !== list.elements.length)
    fail(`format() has ${clauses.length} clauses for ${list.elements.length} values`);
  const checkValue = (node: Node, verb: string, precision?: string): void => {
    checkClause(verb, precision, typeOf(node).name);
    if ('elements' in node) for (const { value } of node.elements) checkValue(value, verb);
  };
  for (const [index, { value }] of list.elements.entries())
    checkValue(value, clauses[index]?.[2] ?? '', clauses[index]?.[1]);
}

export const format = [overload('string.format(list<dyn>): string', formatText, checkLiterals)];
