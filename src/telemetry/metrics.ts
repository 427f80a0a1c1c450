import { collectDefaultMetrics } from 'prom-client';
import { AdmissionMetrics } from './admission-metrics.ts';
import { MetricsRegistry } from './registry.ts';

export interface WatchReading {
  readonly kind: string;
  readonly ageSeconds: number;
  /** The number of objects, by the status of their `Ready` condition. */
  readonly objects: Readonly<Record<string, number>>;
}

export interface ClusterReadings {
  readonly cacheAgeSeconds: number;
  /** The number of ReplicaSets, by what becomes of their config. */
  readonly otherReplicaSets: Readonly<Record<string, number>> | undefined;
  /** One for each kind that is watched. */
  customResources(): readonly WatchReading[];
}

/** Read at each scrape. */
interface Readings {
  configDigest(): string;
  configReloadFailed(): boolean;
  certificateExpiry(): Date | undefined;
  cluster(): ClusterReadings | undefined;
}

/** A replica's metrics: the gauges of its state, and the counters that handlers and controllers add. */
export class Metrics extends MetricsRegistry {
  readonly admissions = new AdmissionMetrics(this);
  readonly statusWrites = this.counter(
    'patchbay_status_writes_total',
    "Attempts to write a custom resource's status.",
    { result: [] },
  );
  readonly droppedLines = this.counter('patchbay_log_lines_dropped_total', 'Log lines that found no reader.');

  constructor(readings: Readings) {
    super();
    this.collected('gauge', 'patchbay_config_info', 'The config in use.', ['digest'], () => [
      [{ digest: readings.configDigest() }, 1],
    ]);
    this.gauge('patchbay_config_reload_failed', '1 while the config file is bad and an older config serves.', () =>
      Number(readings.configReloadFailed()),
    );
    this.gauge('patchbay_certificate_expiry_timestamp_seconds', 'When the serving certificate expires.', () => {
      const expiry = readings.certificateExpiry();
      return expiry && expiry.getTime() / 1000;
    });
    this.gauge(
      'patchbay_namespace_cache_age_seconds',
      'Time since the API server last confirmed the cache.',
      () => readings.cluster()?.cacheAgeSeconds,
    );
    this.collected(
      'gauge',
      'patchbay_other_replica_sets',
      "The Deployment's other ReplicaSets that have pods, or just had: 0 outside a rollout.",
      ['config'],
      () =>
        Object.entries(readings.cluster()?.otherReplicaSets ?? {}).map(
          ([config, count]) => [{ config }, count] as const,
        ),
    );

    // No label holds an object's name or namespace, so tenants cannot add a series.
    const watches = (): readonly WatchReading[] => readings.cluster()?.customResources() ?? [];
    this.collected(
      'gauge',
      'patchbay_custom_resources',
      "Patchbay's custom resources, by their Ready condition.",
      ['kind', 'ready'],
      () =>
        watches().flatMap(({ kind, objects }) =>
          Object.entries(objects).map(([ready, count]) => [{ kind, ready }, count] as const),
        ),
    );
    this.collected(
      'gauge',
      'patchbay_custom_resource_cache_age_seconds',
      'Time since the API server last confirmed the cached objects of a kind.',
      ['kind'],
      () => watches().map(({ kind, ageSeconds }) => [{ kind }, ageSeconds] as const),
    );
    collectDefaultMetrics({ register: this });
  }
}
