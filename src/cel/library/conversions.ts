// Conversions between the scalar types, as strict as Go's strconv.
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST, textCost } from '../cost.ts';
import { overload, toText, type Overload } from '../overload.ts';
import { fail, int, kindOf, MAX_INT, MAX_UINT, MIN_INT, quoteShort, TypeValue, Uint, type Value } from '../values.ts';
import { formatDouble } from './strconv.ts';

export const CONVERSION_NAMES = new Set('bool bytes double duration dyn int string timestamp type uint'.split(' '));

const DIGITS = String.raw`\d+(?:_\d+)*`;
const DECIMAL = new RegExp(String.raw`^[+-]?(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?$`, 'i');
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]{0,200})(?:\.([\da-f]{0,200}))?p([+-]?\d+)$/i;

function parseInteger(text: string, least: bigint, most: bigint): bigint | undefined {
  const [, sign = '', digits] = /^([+-]?)0*(\d{1,20})$/.exec(text) ?? [];
  if (digits === undefined || (sign && least === 0n)) return undefined;
  const value = BigInt(sign + digits);
  return value >= least && value <= most ? value : undefined;
}

function parseDouble(text: string): number | undefined {
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text)) return NaN;
  const [, sign, whole, fraction = '', exponent] =
    HEXADECIMAL.exec(text.replace(/(?<=[\da-fx])_(?=[\da-f])/gi, '')) ?? [];
  const value = exponent
    ? Number(`${sign}1`) * Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length)
    : DECIMAL.test(text) && Number(text.replaceAll('_', ''));
  return value !== false && Number.isFinite(value) ? value : undefined;
}

function parseBool(text: string): boolean | undefined {
  if (/^(1|t|T|true|TRUE|True)$/.test(text)) return true;
  return /^(0|f|F|false|FALSE|False)$/.test(text) ? false : undefined;
}

function parseUint(text: string): Uint | undefined {
  const value = parseInteger(text, 0n, MAX_UINT);
  return value === undefined ? undefined : new Uint(value);
}

function fromText(type: string, parse: (text: string) => Value | undefined): Overload {
  return overload(`${type}(string): ${type}`, (text: string, budget: WorkBudget) => {
    budget.spend(COST.parse + 2 * text.length);
    return parse(text) ?? fail(`${quoteShort(text)} cannot be converted to ${type === 'int' ? 'an' : 'a'} ${type}`);
  });
}

const NUMBER_TEXT_COST = COST.parse + textCost(24);

export const conversions = [
  overload('dyn(T): dyn', (value: Value) => value),
  overload('type(T): type', (value: Value) => new TypeValue(kindOf(value))),
  ...['bool', 'bytes', 'double', 'duration', 'int', 'string', 'timestamp', 'uint'].map((type) =>
    overload(`${type}(${type}): ${type}`, (value: Value) => value),
  ),

  fromText('bool', parseBool),

  fromText('int', (text) => parseInteger(text, MIN_INT, MAX_INT)),
  overload('int(uint): int', ({ value }: Uint) => int(value)),
  overload('int(double): int', (value: number) =>
    Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : fail('integer overflow'),
  ),

  fromText('uint', parseUint),
  overload('uint(int): uint', (value: bigint) => new Uint(value)),
  overload('uint(double): uint', (value: number) =>
    value >= 0 && value < 2 ** 64 ? new Uint(BigInt(Math.trunc(value))) : fail('unsigned integer overflow'),
  ),

  fromText('double', parseDouble),
  overload('double(int): double', (value: bigint) => Number(value)),
  overload('double(uint): double', ({ value }: Uint) => Number(value)),

  overload('string(bool): string', (value: boolean) => String(value)),
  toText('int', NUMBER_TEXT_COST),
  toText('uint', NUMBER_TEXT_COST, ({ value }: Uint) => String(value)),
  toText('double', NUMBER_TEXT_COST, formatDouble),
];
