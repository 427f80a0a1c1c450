// A value that is read from files, and read again when they change.
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { backoffMs } from '../cluster/retry.ts';
import { messageOf } from '../kube/text.ts';

const POLL_MS = 500;
const RETRY_MS = { first: 2000, longest: 60_000 };

/** Polled by path, since a file watch stays with the old file when the kubelet swaps a symlink or an editor renames. */
async function versionOfFiles(files: readonly string[]): Promise<string> {
  const versions = files.map(async (file) => {
    const stats = await stat(file).catch(() => undefined);
    // A pipe, as from `--config <(…)`, can be read only once.
    return stats?.isFile() ? `${file} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'not a file';
  });
  return (await Promise.all(versions)).join();
}

export class Reloading<T> {
  /** The files are bad now, and `value` is the last good one. */
  failed = false;

  private constructor(
    public value: T,
    private version: string,
    private readonly files: readonly string[],
    private readonly read: () => Promise<T>,
    private readonly currentVersion: () => Promise<string>,
  ) {}

  /**
   * The first reading must succeed.
   *
   * @param listFiles for a folder: the files that a reading would take now
   */
  static async load<T>(
    files: readonly string[],
    read: (...files: string[]) => Promise<T>,
    listFiles = (): Promise<readonly string[]> => Promise.resolve(files),
  ): Promise<Reloading<T>> {
    const currentVersion = async (): Promise<string> => versionOfFiles(await listFiles());
    const version = await currentVersion();
    return new Reloading(await read(...files), version, files, () => read(...files), currentVersion);
  }

  /** Runs for as long as the process does. */
  async follow(log: Logger, onChange: (value: T, previous: T) => void): Promise<never> {
    const retry = { failures: 0, at: Infinity };
    for (let seen = this.version; ;) {
      await sleep(POLL_MS, undefined, { ref: false });
      const before = seen;
      seen = await this.currentVersion();
      // A file must stand still for one poll: half of a config can be a valid one, with fewer restrictions.
      if (seen !== before || (seen === this.version && performance.now() < retry.at)) continue;
      try {
        const value = await this.read();
        // It may have begun to change again while it was read.
        if ((await this.currentVersion()) !== seen) continue;
        onChange(value, this.value);
        [this.value, this.version, this.failed] = [value, seen, false];
        retry.at = Infinity;
      } catch (error) {
        // The cause may pass with no change to these files: a module that was missing, or a disk's fault.
        retry.failures = seen === this.version ? retry.failures + 1 : 0;
        retry.at = performance.now() + backoffMs(retry.failures, RETRY_MS);
        [this.version, this.failed] = [seen, true];
        const problems = messageOf(error).split('\n');
        log.error({ files: this.files, problems }, 'reload failed; the last good version stays in use');
      }
    }
  }
}
