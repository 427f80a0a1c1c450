// kubectl's parser is neither YAML 1.1 nor 1.2: it has `yes` and `0644` and `0o644`, but no dates and no `12:30`.

/** A scalar is a bigint only if it is an int64 that a double cannot hold. */
export type ScalarValue = string | number | bigint | boolean | null;

const WORDS = new Map<string, ScalarValue>(
  (
    [
      [null, ' ~ null Null NULL'],
      [true, 'y Y yes Yes YES on On ON true True TRUE'],
      [false, 'n N no No NO off Off OFF false False FALSE'],
      [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
      [-Infinity, '-.inf -.Inf -.INF'],
      [NaN, '.nan .NaN .NAN'],
    ] as const
  ).flatMap(([value, spellings]) => spellings.split(' ').map((spelling) => [spelling, value] as const)),
);

const INTEGER = /^([-+]?)(0[0-7]*|0o[0-7]+|0x[\da-f]+|0b[01]+|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const INT64 = 2n ** 63n;

/** The value of an integer's text, if it fits in 64 bits. */
export function integerOf(text: string): number | bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text.replaceAll('_', '').replace(/^0b([-+])/, '$10b')) ?? [];
  if (digits === undefined || digits.replace(/^0[box]?0*/i, '').length > 64) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -size : size;
  if (value < -INT64 || value >= (sign ? INT64 : 2n * INT64)) return undefined;
  return value >= INT64 || Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** What kubectl makes of a scalar without quotes. */
export function resolvePlain(text: string): ScalarValue {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.startsWith('.') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text.replaceAll('_', '');
  // Adding zero drops the sign of -0.
  return integerOf(text) ?? (FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : text);
}

const TAG_PREFIX = 'tag:yaml.org,2002:';

/** The value of a tagged scalar, or undefined if it is not of the tag's type. An unknown tag gives a string. */
export function resolveTagged(text: string, tag: string): ScalarValue | undefined {
  const value = resolvePlain(text);
  switch (tag.startsWith(TAG_PREFIX) && tag.slice(TAG_PREFIX.length)) {
    case 'null':
      return value === null ? null : undefined;
    case 'bool':
      return typeof value === 'boolean' ? value : undefined;
    case 'int':
      return typeof value === 'string' ? undefined : integerOf(text);
    case 'float':
      return typeof value === 'number' || typeof value === 'bigint' ? Number(value) : undefined;
    case 'timestamp':
      return /^\d{4}-\d\d?-\d\d?([Tt ]|$)/.test(text) ? text : undefined;
    case 'binary': {
      const base64 = text.replaceAll('\n', '');
      const isValid = base64.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(base64);
      return isValid ? Buffer.from(base64, 'base64').toString() : undefined;
    }
    default:
      return text;
  }
}

/** kubectl turns a key such as `1.10` into a string by way of a 32-bit float, in Go's shortest form. */
export function floatKey(value: number): string {
  const single = Math.fround(value);
  if (!Number.isFinite(single)) return Number.isNaN(single) ? '.nan' : single > 0 ? '.inf' : '-.inf';
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const [mantissa, power] = single.toExponential(digits - 1).split('e');
  const exponent = Number(power);
  if (exponent >= -4 && exponent < 6) return String(Number(single.toPrecision(digits)));
  return `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}
