// Durations, which are an int of nanoseconds.
import { parseDurationNanos } from '../../kube/time.ts';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST } from '../cost.ts';
import { overload } from '../overload.ts';
import { CelObject, fail, int, order, quoteShort } from '../values.ts';

export const SECOND = 10n ** 9n;
const UNITS = { getHours: 3600n * SECOND, getMinutes: 60n * SECOND, getSeconds: SECOND };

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

export const durations = [
  overload('duration(string): duration', (text: string, budget: WorkBudget) => {
    budget.spend((1 + text.length) * COST.parse);
    return new Duration(parseDurationNanos(text) ?? fail(`${quoteShort(text)} is not a duration such as 1h30m`));
  }),
  overload('int(duration): int', ({ nanos }: Duration) => nanos),
  overload('string(duration): string', (duration: Duration, budget: WorkBudget) => {
    budget.spend(COST.parse);
    return String(duration);
  }),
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
];
