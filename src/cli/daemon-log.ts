// The log of `serve` and `sync --watch`.
import type { Logger } from 'pino';
import { createLog, LogSink } from '../telemetry/log.ts';

/** Writes to standard output. The other commands end when its reader does, but these must outlive their log collector. */
export function openDaemonLog(level: string, onDropped: (lines: number) => void): { log: Logger; sink: LogSink } {
  process.stdout.removeAllListeners('error');
  const sink = new LogSink(process.stdout, onDropped);
  process.on('exit', () => sink.flush());
  return { log: createLog(level, sink), sink };
}
