import { compareWithInstalled, describeInstalled } from '../../cluster/installed-config.ts';
import type { ConfigPaths } from '../../config/files.ts';
import { namespaceConfig } from '../../custom-resources/namespace-config/index.ts';
import type { Config } from '../../engine/config.ts';
import { originOfName } from '../../engine/step.ts';
import { NotFoundError, scanCluster, type ScanSettings } from '../../scan/cluster.ts';
import { openReportsOf } from '../../scan/open-reports.ts';
import { withInstalledConfig } from '../../scan/other-config.ts';
import { isClean, type ScanReport } from '../../scan/report.ts';
import { toYaml } from '../../yaml/write.ts';
import { connect, type ScopeFlags } from '../connect.ts';
import { EXIT, UsageError } from '../exit.ts';
import { checkStepFlag, type BaselineFlags, type StepFlags } from '../flags.ts';
import { loadForCluster } from '../load-config.ts';
import { paintFor } from '../terminal/colors.ts';
import { showProgress } from '../terminal/messages.ts';
import { kubectlFor, patchbayFor } from './commands.ts';
import type { PrintOptions } from './findings.ts';
import { formatMarkdown } from './markdown.ts';
import { formatScan, noteLines } from './text.ts';

export interface ScanFlags
  extends ConfigPaths, BaselineFlags, ScopeFlags, StepFlags, Pick<ScanSettings, 'pod' | 'explain' | 'outdated'> {
  readonly verbose?: boolean;
  readonly output: 'table' | 'json' | 'markdown' | 'openreports';
}

/** Pods may have been changed by a step that is gone, and tenants' steps are not in the config. */
function knownSteps({ step = [] }: StepFlags, configs: readonly Config[], report?: ScanReport): string[] {
  const hasTenants = configs.some(({ extensions }) => extensions.has(namespaceConfig));
  const holders = [...configs, ...(report?.outdated ?? []), ...(report?.unsure ?? [])];
  const names = new Set(holders.flatMap(({ steps }) => steps.map(({ name }) => name)));
  return [...names, ...step.filter((name) => hasTenants && originOfName(name) === 'tenant')];
}

function print(report: ScanReport, { output }: ScanFlags, options: PrintOptions): void {
  if (output === 'json') console.log(JSON.stringify(report, null, 2));
  else if (output === 'openreports') process.stdout.write(openReportsOf(report).map(toYaml).join('---\n'));
  else if (output === 'markdown') process.stdout.write(formatMarkdown(report, options));
  else console.log(formatScan(report, options, paintFor(process.stdout)));
  const isForPeople = output === 'table' || output === 'markdown';
  if (report.installedConfig && !isForPeople) console.error(describeInstalled(report.installedConfig));
  for (const line of noteLines(report, options)) console.error(line);
}

export async function scan(flags: ScanFlags): Promise<void> {
  if (flags.explain && !flags.pod) throw new UsageError('--explain is about one pod; name it with --pod');
  if (flags.output === 'openreports' && flags.pod)
    throw new UsageError('a Report stands for its whole namespace, so -o openreports cannot go with --pod');
  const { config, baseline } = await loadForCluster(flags);
  const configs = baseline ? [config, baseline] : [config];
  if (!flags.outdated) checkStepFlag(flags, knownSteps(flags, configs));

  const { client, namespace } = await connect(flags);
  let report: ScanReport;
  try {
    report = await scanCluster(client, config, {
      ...flags,
      baseline,
      namespace,
      onlySteps: flags.step,
      kubectl: kubectlFor(flags),
      syncIn: (name) => `${patchbayFor(flags, 'sync', name)} --apply`,
      onProgress: showProgress,
    });
    // A config that is only held against a baseline is not meant to be installed yet.
    if (!baseline || flags.outdated) report = withInstalledConfig(report, await compareWithInstalled(client, config));
  } catch (error) {
    throw error instanceof NotFoundError ? new UsageError(error.message) : error;
  } finally {
    showProgress('');
    client.close();
  }
  checkStepFlag(flags, knownSteps(flags, configs, report));

  // Set first, since a reader that closes the pipe ends the process.
  if (!isClean(report)) process.exitCode = EXIT.failed;
  print(report, flags, {
    stepNames: config.steps.map(({ name }) => name),
    verbose: !!(flags.verbose ?? flags.pod),
    commands: { restart: patchbayFor(flags, 'restart', namespace), sync: patchbayFor(flags, 'sync', namespace) },
  });
}
