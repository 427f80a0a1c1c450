// Durations and timestamps, both to the nanosecond, and time zones.
import { parseDurationNanos } from '../../kube/time.ts';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST, memoizePerRequest, textCost } from '../cost.ts';
import { overload, toText, withOptionalLast } from '../overload.ts';
import { CelObject, fail, int, order, quoteShort } from '../values.ts';

const SECOND = 10n ** 9n;
const UNITS = { getHours: 3600n * SECOND, getMinutes: 60n * SECOND, getSeconds: SECOND };

/** An int of nanoseconds. */
export class Duration extends CelObject {
  readonly kind = 'google.protobuf.Duration';

  constructor(readonly nanos: bigint) {
    super();
    int(nanos);
  }

  override compare(other: this): number {
    return order(this.nanos, other.nanos);
  }

  /** The duration in this unit, as a double that is rounded as in Go. */
  inUnitsOf(unit: bigint): number {
    return Number(this.nanos / unit) + Number(this.nanos % unit) / Number(unit);
  }

  override toString(): string {
    const seconds = this.inUnitsOf(SECOND);
    // Below a microsecond, JavaScript would print an exponent.
    return `${seconds !== 0 && Math.abs(seconds) < 1e-6 ? seconds.toFixed(9).replace(/0+$/, '') : seconds}s`;
  }
}

const ZONE_LOAD_COST = 20_000;
const ZONE_LOOKUP_COST = 250;

/** Zones are cached, since loading one is slow and takes memory outside the heap. Each request is still charged. */
const zoneCache = new Map<string, Intl.DateTimeFormat>();
const MAX_CACHED_ZONES = 100;

/** Names such as `PST`, which Node knows and the time zone database does not. */
const ONLY_IN_ICU = /^(?:SystemV\/.*|(?![CEMW]ET|[EHM]ST|GMT|UCT|PRC|RO[CK])[A-Z]{3})$/;

function loadZone(name: string): Intl.DateTimeFormat | undefined {
  if (ONLY_IN_ICU.test(name)) return undefined;
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
    const { timeZone } = format.resolvedOptions();
    // Go finds a zone by its file's name, so that case matters.
    return /^[A-Z]/.test(name) && (timeZone === name || timeZone.toLowerCase() !== name.toLowerCase())
      ? format
      : undefined;
  } catch {
    return undefined;
  }
}

const zoneNamed = memoizePerRequest((name, budget) => {
  budget.spend(ZONE_LOAD_COST + name.length);
  const zone = zoneCache.get(name) ?? loadZone(name);
  if (zoneCache.size === MAX_CACHED_ZONES) zoneCache.clear();
  if (zone) zoneCache.set(name, zone);
  return zone;
});

/** @param zone a name such as `Europe/Paris`, or an offset such as `-02:30` */
function offsetSeconds(zone: string, at: Date, budget: WorkBudget): number {
  budget.spend(COST.parse);
  if (zone === '' || zone === 'UTC') return 0;
  let offset = /^([+-]?)(\d{1,9}):(\d{1,9})$/.exec(zone);
  if (!offset) {
    budget.spend(ZONE_LOOKUP_COST);
    const format = zoneNamed(zone, budget) ?? fail(`${quoteShort(zone)} is not a time zone`);
    offset = /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(at));
  }
  const [, sign, hours = 0, minutes = 0, seconds = 0] = offset ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

const MIN_NANOS = -62_135_596_800n * SECOND;
const AFTER_MAX_NANOS = 253_402_300_800n * SECOND;
const DAY_MS = 86_400_000;
const TIMESTAMP_TEXT_COST = 4 * COST.parse;

/** RFC 3339 as Go reads it, which allows an hour of one digit and a comma before the fraction. */
const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)T([01]?\d|2[0-3]):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(?:Z|([+-])([01]\d|2[0-4]):([0-5]\d|60))$/;

/** A time in the years 1 to 9999. */
export class Timestamp extends CelObject {
  readonly kind = 'google.protobuf.Timestamp';

  /** @param offset the minutes by which it was written ahead of UTC, which only `string()` shows */
  constructor(
    readonly nanos: bigint,
    readonly offset = 0,
  ) {
    super();
    if (nanos < MIN_NANOS || nanos >= AFTER_MAX_NANOS) fail('the timestamp is out of range');
  }

  /** The seconds since 1970, rounded down, for earlier times too. */
  get seconds(): bigint {
    return (this.nanos - MIN_NANOS) / SECOND + MIN_NANOS / SECOND;
  }

  private get fraction(): string {
    return String((this.nanos - MIN_NANOS) % SECOND).padStart(9, '0');
  }

  isZero(): boolean {
    return this.nanos === MIN_NANOS;
  }

  /** A date whose UTC fields show the local time in a zone that is `ahead` seconds ahead of UTC. */
  wallClock(ahead: number): Date {
    return new Date(Number((this.nanos - MIN_NANOS) / 1_000_000n) + Number(MIN_NANOS / 1_000_000n) + ahead * 1000);
  }

  override compare(other: this): number {
    return order(this.nanos, other.nanos);
  }

  override toJson(): string {
    return `${this.wallClock(0).toISOString().slice(0, -5)}${`.${this.fraction}`.replace(/\.?(000)+$/, '')}Z`;
  }

  override toString(): string {
    const [hours, minutes] = [Math.abs(this.offset) / 60, Math.abs(this.offset) % 60].map((part) =>
      String(Math.floor(part)).padStart(2, '0'),
    );
    const zone = this.offset === 0 ? 'Z' : `${this.offset < 0 ? '-' : '+'}${hours}:${minutes}`;
    const time = this.wallClock(this.offset * 60)
      .toISOString()
      .slice(0, -5)
      .replace(/^\+0/, '');
    return `${time}${`.${this.fraction}`.replace(/\.?0+$/, '')}${zone}`;
  }
}

/** The milliseconds since 1970 at which a day such as `2027-03-01` starts, if there is such a day. */
export function startOfDay(day: string): number | undefined {
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(day) ? day : NaN);
  // JavaScript would move February 30 into March.
  return date.getUTCDate() === Number(day.slice(8)) ? date.getTime() : undefined;
}

function parseTimestamp(text: string, budget: WorkBudget): Timestamp {
  budget.spend(TIMESTAMP_TEXT_COST + textCost(text.length));
  const [, day = '', hours, minutes, seconds, fraction = '', sign, zoneHours = 0, zoneMinutes = 0] =
    RFC_3339.exec(text) ?? [];
  const midnight = startOfDay(day) ?? fail(`${quoteShort(text)} is not a timestamp such as 2027-03-01T12:00:00Z`);
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const whole = midnight / 1000 + Number(hours) * 3600 + (Number(minutes) - offset) * 60 + Number(seconds);
  return new Timestamp(BigInt(whole) * SECOND + BigInt(fraction.slice(0, 9).padEnd(9, '0')), offset);
}

const FIELDS: Record<string, (date: Date) => number> = {
  getFullYear: (date) => date.getUTCFullYear(),
  getMonth: (date) => date.getUTCMonth(),
  getDayOfYear: (date) => (date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY_MS,
  getDate: (date) => date.getUTCDate(),
  getDayOfMonth: (date) => date.getUTCDate() - 1,
  getDayOfWeek: (date) => date.getUTCDay(),
  getHours: (date) => date.getUTCHours(),
  getMinutes: (date) => date.getUTCMinutes(),
  getSeconds: (date) => date.getUTCSeconds(),
  getMilliseconds: (date) => date.getUTCMilliseconds(),
};

const EPOCH = new Timestamp(0n);

function shift(time: Timestamp, nanos: bigint, budget: WorkBudget): Timestamp {
  budget.spend(COST.item);
  return new Timestamp(time.nanos + nanos, time.offset);
}

export const times = [
  overload('duration(string): duration', (text: string, budget: WorkBudget) => {
    budget.spend((1 + text.length) * COST.parse);
    return new Duration(parseDurationNanos(text) ?? fail(`${quoteShort(text)} is not a duration such as 1h30m`));
  }),
  overload('int(duration): int', ({ nanos }: Duration) => nanos),
  toText('duration', COST.parse),
  overload(
    '+(duration, duration): duration',
    (left: Duration, right: Duration) => new Duration(left.nanos + right.nanos),
  ),
  overload(
    '-(duration, duration): duration',
    (left: Duration, right: Duration) => new Duration(left.nanos - right.nanos),
  ),
  ...Object.entries(UNITS).map(([name, unit]) =>
    overload(`duration.${name}(): int`, (duration: Duration) => BigInt(Math.trunc(duration.inUnitsOf(unit)))),
  ),
  overload('duration.getMilliseconds(): int', ({ nanos }: Duration) => nanos / 1_000_000n),

  overload('timestamp(string): timestamp', parseTimestamp),
  overload('timestamp(int): timestamp', (seconds: bigint, budget: WorkBudget) =>
    shift(EPOCH, seconds * SECOND, budget),
  ),
  overload('int(timestamp): int', (time: Timestamp, budget: WorkBudget) => {
    budget.spend(COST.item);
    return time.seconds;
  }),
  toText('timestamp', TIMESTAMP_TEXT_COST),
  overload('+(timestamp, duration): timestamp', (time: Timestamp, { nanos }: Duration, budget: WorkBudget) =>
    shift(time, nanos, budget),
  ),
  overload('+(duration, timestamp): timestamp', ({ nanos }: Duration, time: Timestamp, budget: WorkBudget) =>
    shift(time, nanos, budget),
  ),
  overload('-(timestamp, duration): timestamp', (time: Timestamp, { nanos }: Duration, budget: WorkBudget) =>
    shift(time, -nanos, budget),
  ),
  overload(
    '-(timestamp, timestamp): duration',
    (left: Timestamp, right: Timestamp) => new Duration(left.nanos - right.nanos),
  ),
  ...Object.entries(FIELDS).flatMap(([name, read]) => {
    const inZone = (time: Timestamp, zone: string, budget: WorkBudget): bigint => {
      budget.spend(COST.parse);
      return BigInt(read(time.wallClock(offsetSeconds(zone, time.wallClock(0), budget))));
    };
    return withOptionalLast(`timestamp.${name}(string): int`, inZone, 'UTC');
  }),
];
