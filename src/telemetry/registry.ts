import { Counter, Gauge, Registry } from 'prom-client';

type Labels = Readonly<Record<string, string>>;

/** Prometheus metrics, each declared by the code that knows its value. */
export class MetricsRegistry extends Registry {
  /**
   * The counter of this name, which several callers may share.
   *
   * @param labels each with its known values. Those series start at 0, since `increase()` misses the first event of one
   * that starts at 1.
   */
  counter(name: string, help: string, labels: Readonly<Record<string, readonly string[]>> = {}): Counter {
    const counter =
      (this.getSingleMetric(name) as Counter | undefined) ??
      new Counter({ name, help, labelNames: Object.keys(labels), registers: [this] });
    let series: Labels[] = [{}];
    for (const [label, values] of Object.entries(labels))
      series = series.flatMap((known) => values.map((value) => ({ ...known, [label]: value })));
    for (const known of series) counter.inc(known, 0);
    return counter;
  }

  /** A metric whose samples are read at each scrape. */
  collected(
    type: 'counter' | 'gauge',
    name: string,
    help: string,
    labelNames: string[],
    read: () => Iterable<readonly [Labels, number]>,
  ): void {
    const collect = (): void => {
      metric.reset();
      metric.remove({});
      for (const [labels, value] of read()) metric.inc(labels, value);
    };
    const settings = { name, help, labelNames, registers: [this], collect };
    const metric: Counter = type === 'counter' ? new Counter(settings) : new Gauge(settings);
  }

  /** It has no sample while its value is undefined, since a 0 would set off alerts. */
  gauge(name: string, help: string, read: () => number | undefined): void {
    this.collected('gauge', name, help, [], () => {
      const value = read();
      return value === undefined ? [] : [[{}, value]];
    });
  }
}
