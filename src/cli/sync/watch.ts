// The life of `sync --watch`: listen, run the controller, wait for a signal.
import { collectDefaultMetrics } from 'prom-client';
import type { ApiClient } from '../../cluster/client.ts';
import { Manager } from '../../cluster/manager.ts';
import type { SyncedObject } from '../../engine/config.ts';
import { healthServer } from '../../server/health.ts';
import { keepHeapSmall } from '../../server/heap.ts';
import { listen } from '../../server/listener.ts';
import type { SyncRunSettings } from '../../sync/once.ts';
import { SyncController } from '../../sync/watch.ts';
import { MetricsRegistry } from '../../telemetry/registry.ts';
import { openDaemonLog } from '../daemon-log.ts';
import { EXIT } from '../exit.ts';

export interface WatchFlags {
  /** `*` is every address. */
  readonly host: string;
  readonly metricsPort: number;
  readonly logLevel: string;
}

export async function watch(
  client: ApiClient,
  entries: readonly SyncedObject[],
  settings: SyncRunSettings,
  flags: WatchFlags,
): Promise<never> {
  const stopped = new Promise((resolve) => process.on('SIGTERM', resolve).once('SIGINT', resolve));
  keepHeapSmall();
  const metrics = new MetricsRegistry();
  collectDefaultMetrics({ register: metrics });
  const droppedLines = metrics.counter('patchbay_log_lines_dropped_total', 'Log lines that found no reader.');
  const { log, sink } = openDaemonLog(flags.logLevel, (lines) => droppedLines.inc(lines));

  const controller = new SyncController(client, entries, settings, log, metrics);
  const health = healthServer(metrics, () => controller.notReadyReason());
  const { port } = await listen(
    health,
    flags.host === '*' ? undefined : flags.host,
    flags.metricsPort,
    '--metrics-port',
  );
  const manager = new Manager(log);
  manager.start(controller);
  const { name, apply, prune, rate } = settings;
  log.info({ server: client.server, install: name, apply, prune, rate, objects: entries.length, port }, 'watching');

  await stopped;
  manager.stopAll();
  await controller.finish();
  log.info('stopped');
  await sink.finish();
  process.exit(EXIT.fine);
}
