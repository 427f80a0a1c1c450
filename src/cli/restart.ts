import { InvalidArgumentError, Option, type Command } from 'commander';
import { isDnsSubdomain } from '../kube/names.ts';
import { parseDuration } from '../kube/time.ts';
import {
  baselineFlag,
  baselineValuesFlag,
  configFlag,
  examples,
  integerBetween,
  namespacedName,
  onlyOnce,
  outputFlag,
  stepFlag,
  textThat,
  valuesFlag,
} from './flags.ts';
import type { RestartFlags } from './restart/run.ts';
import { limitHeapGrowth } from './scan.ts';
import { allNamespacesFlag, contextFlag, kubeconfigFlag, namespaceFlag, podFlag } from './scope-flags.ts';

function durationFlag(flags: string, description: string, fallback: string): Option {
  return new Option(flags, description).default(parseDuration(fallback), fallback).argParser((text) => {
    const milliseconds = parseDuration(text) ?? -1;
    if (milliseconds >= 0) return milliseconds;
    throw new InvalidArgumentError('Write it like 30s, 10m or 1h.');
  });
}

/** An empty selector, as from a shell variable that is not set, would choose every namespace. */
const selector = textThat((text) => text.trim() !== '', 'Write it like team=shop.');

export function addRestart(program: Command): void {
  program
    .command('restart')
    .description('replace the pods that scan --outdated finds, one at a time; without --apply, only print the plan')
    .addOption(configFlag())
    .addOption(valuesFlag())
    .addOption(namespaceFlag())
    .addOption(allNamespacesFlag('every namespace that enforces'))
    .option(
      '--namespace-selector <labels>',
      'only namespaces with these labels, as kubectl -l takes them',
      onlyOnce('Join the selectors with a comma.', selector),
    )
    .addOption(podFlag('only this pod'))
    .addOption(stepFlag('only pods that this step outdates'))
    .option('--skip-tenant-changes', "pass over differences that a namespace's own objects cause")
    .option('--apply', 'evict the pods')
    .option('--rollouts', 'restart a Deployment of one replica with a surge')
    .option('--parallel <n>', 'workloads at a time, once the first has gone well', integerBetween(1, 50), 1)
    .option('--max <n>', 'workloads in this run (default: all)', integerBetween(1, 1_000_000))
    .addOption(durationFlag('--soak <duration>', 'how long each new pod must stay ready', '30s'))
    .addOption(durationFlag('--timeout <duration>', 'the wait for an eviction, and for its new pod', '10m'))
    .option(
      '--state <namespace/name>',
      'a ConfigMap in which a stop holds for later runs',
      namespacedName(isDnsSubdomain, 'patchbay/patchbay-restart'),
    )
    .option(
      '--force',
      'go on although an earlier run has stopped, another config is installed, or a dry run is refused',
    )
    .addOption(baselineFlag().hideHelp())
    .addOption(baselineValuesFlag().hideHelp())
    // So that `scan` can be swapped for `restart` in a command.
    .addOption(new Option('--outdated').hideHelp())
    .option('--verbose', 'name every workload of a long list')
    .addOption(outputFlag('table', 'json'))
    .addOption(kubeconfigFlag())
    .addOption(contextFlag())
    .addHelpText(
      'after',
      examples(
        'patchbay restart -A',
        'patchbay restart -n shop --apply',
        'patchbay restart -A --step log-agent --parallel 4 --state patchbay/patchbay-restart --apply',
      ),
    )
    .action(async (flags: RestartFlags) => {
      limitHeapGrowth();
      await (await import('./restart/run.ts')).restart(flags);
    });
}
