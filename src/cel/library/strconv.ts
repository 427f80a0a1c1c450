// Doubles and quoted strings, as Go's strconv prints them.

/** What it costs to write out the digits of a double. */
export const DIGITS_COST = 250;

/** Go's `%g`: the fewest digits that read back as the same double. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf';
  if (value === 0) return Object.is(value, -0) ? '-0' : '0';
  const size = Math.abs(value);
  return size >= 1e-4 && size < 1e6 ? String(value) : value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
}

/** `abs(value) * 10^power`, exactly, with a half rounded to even as in Go. `toFixed` would round it up. */
function scaled(value: number, power: number): bigint {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, Math.abs(value));
  const bits = view.getBigUint64(0);
  const biased = bits >> 52n;
  const mantissa = BigInt.asUintN(52, bits) + (biased > 0n ? 2n ** 52n : 0n);
  const shift = (biased > 0n ? biased : 1n) - 1075n;
  const numerator = (mantissa << (shift > 0n ? shift : 0n)) * 10n ** BigInt(Math.max(power, 0));
  const denominator = (1n << (shift < 0n ? -shift : 0n)) * 10n ** BigInt(Math.max(-power, 0));
  const [whole, twiceRest] = [numerator / denominator, (numerator % denominator) * 2n];
  return twiceRest > denominator || (twiceRest === denominator && whole % 2n === 1n) ? whole + 1n : whole;
}

/** The absolute value of a finite double, with a fixed number of decimals. */
export function fixedDigits(value: number, decimals: number): string {
  const digits = String(scaled(value, decimals)).padStart(decimals + 1, '0');
  return decimals > 0 ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

/** The absolute value of a finite double, in scientific notation. */
export function scientificDigits(value: number, decimals: number): [digits: string, exponent: number] {
  const exponent = Number(value.toExponential(decimals).split('e')[1]);
  const digits = String(scaled(value, decimals - exponent)).padStart(decimals + 1, '0');
  return [`${digits.slice(0, 1)}.${digits.slice(1)}`, exponent];
}

const ESCAPES = new Map(Array.from('\x07\b\f\n\r\t\v\\"', (character, at) => [character, `\\${'abfnrtv\\"'[at]}`]));

/** What quoting costs for each character. */
export const QUOTE_COST = 12;

function hexEscape(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, digits] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return `\\${letter}${code.toString(16).padStart(digits, '0')}`;
}

/** Go's `%q`. */
export function goQuote(text: string): string {
  return `"${text.replace(/[\\"]|[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (each) => ESCAPES.get(each) ?? hexEscape(each))}"`;
}

/** CEL's `strings.quote`, which leaves alone what has no short escape. */
export function celQuote(text: string): string {
  return `"${text.replace(/[\p{Cc}\\"]/gu, (each) => ESCAPES.get(each) ?? each)}"`;
}
