// Times and durations as configs, flags and annotations give them.

export const TIME_FORMAT = 'a day such as 2027-03-01, or a time with its zone such as 2027-03-01T12:00:00Z';

/** A day starts at 00:00 UTC. A time without a zone would differ from machine to machine, so it is refused. */
export function parseTime(text: string): Date | undefined {
  const [, day] = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/.exec(text) ?? [];
  // `date --rfc-3339=seconds` puts a space in place of the T, and with one `Date` would guess at the format.
  const time = new Date(text.replace(' ', 'T'));
  // JavaScript would move February 30 into March.
  return day && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day) ? time : undefined;
}

/** As `parseTime` reads it: the day alone for its start, otherwise to the second. */
export function formatTime(time: Date): string {
  return time.toISOString().replace(/T00:00:00\.000Z$|\.\d+(?=Z$)/, '');
}

const UNIT_NANOS = { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 3.6e12 };
const TERM = /(?=\.?\d)0*(\d{0,19})(?:\.(\d*))?(ns|us|µs|μs|ms|s|m|h)/gy;

/** A duration as Go and Kubernetes write it: `90s`, `1h30m`, `-1.5h`. There is no unit for days. */
export function parseDurationNanos(text: string): bigint | undefined {
  const terms = text.replace(/^[+-]/, '');
  if (terms === '0') return 0n;
  let total = 0n;
  let read = 0;
  for (const [term, whole = '', decimals = '', unit] of terms.matchAll(TERM)) {
    const nanos = UNIT_NANOS[unit as keyof typeof UNIT_NANOS];
    const fraction = decimals.slice(0, 18);
    total += BigInt(whole) * BigInt(nanos) + BigInt(Math.trunc(Number(fraction) * (nanos / 10 ** fraction.length)));
    read += term.length;
  }
  if (text.startsWith('-')) total = -total;
  // Go counts nanoseconds in an int64: about 292 years.
  return read > 0 && read === terms.length && BigInt.asIntN(64, total) === total ? total : undefined;
}

/** In milliseconds. */
export function parseDuration(text: string): number | undefined {
  const nanos = parseDurationNanos(text);
  return nanos === undefined ? undefined : Number(nanos) / 1e6;
}
