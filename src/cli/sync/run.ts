import type { ConfigPaths } from '../../config/files.ts';
import { findInstall, MismatchError, SyncRun, type SyncRunSettings } from '../../sync/once.ts';
import { isInSync, type SyncReport } from '../../sync/report.ts';
import { connect, type ScopeFlags } from '../connect.ts';
import { EXIT, UsageError } from '../exit.ts';
import { checkStepFlag, type StepFlags } from '../flags.ts';
import { loadForCluster } from '../load-config.ts';
import { paintFor } from '../terminal/colors.ts';
import { caveatLines, showProgress } from '../terminal/messages.ts';
import { formatSync } from './text.ts';
import type { WatchFlags } from './watch.ts';

export interface SyncFlags extends ConfigPaths, ScopeFlags, StepFlags, WatchFlags {
  readonly apply?: boolean;
  readonly prune?: boolean;
  readonly watch?: boolean;
  readonly verbose?: boolean;
  readonly name?: string;
  readonly rate: number;
  readonly output: 'table' | 'json';
}

function print(report: SyncReport, { output, apply = false, verbose = false }: SyncFlags): void {
  // Set first, since a reader that closes the pipe ends the process.
  if (!isInSync(report)) process.exitCode = EXIT.failed;
  if (output === 'json') console.log(JSON.stringify(report, null, 2));
  else console.log(formatSync(report, { apply, verbose }, paintFor(process.stdout)));
  for (const line of caveatLines(report)) console.error(line);
}

export async function sync(flags: SyncFlags): Promise<void> {
  // Only the webhook writes the steps' fields, and so only it judges them.
  const { config } = await loadForCluster(flags);
  const { objects = [] } = config;
  checkStepFlag(
    flags,
    [...(flags.watch ? [] : config.steps), ...objects].map(({ name }) => name),
  );
  const { client, namespace } = await connect(flags);
  try {
    const { apply = false, prune = false, step: steps, rate } = flags;
    const settings: SyncRunSettings = {
      name: flags.name ?? (await findInstall(client)),
      namespace,
      apply,
      prune,
      steps,
      rate,
    };
    if (flags.watch) return await (await import('./watch.ts')).watch(client, objects, settings, flags);
    const report = await new SyncRun(client, config, settings, showProgress).run().finally(() => showProgress(''));
    print(report, flags);
  } catch (error) {
    throw error instanceof MismatchError ? new UsageError(error.message) : error;
  } finally {
    client.close();
  }
}
