import { Option, type Command } from 'commander';
import { isLabelValue } from '../kube/names.ts';
import {
  configFlag,
  examples,
  integerBetween,
  logLevelFlag,
  outputFlag,
  stepFlag,
  textThat,
  valuesFlag,
} from './flags.ts';
import { allNamespacesFlag, contextFlag, kubeconfigFlag, namespaceFlag } from './scope-flags.ts';
import type { SyncFlags } from './sync/run.ts';

const installName = textThat(
  (text) => text !== '' && isLabelValue(text),
  'Use at most 63 letters, digits, "-" or ".".',
);

export function addSync(program: Command): void {
  program
    .command('sync')
    .description("give each enforcing namespace the config's objects, and send existing objects through the steps")
    .addOption(configFlag())
    .addOption(valuesFlag())
    .addOption(namespaceFlag())
    .addOption(allNamespacesFlag('every namespace'))
    .option('--apply', 'make the changes, and not only print them')
    .option('--prune', 'also delete the objects of ours that are no longer wanted, or cannot be updated')
    .addOption(stepFlag('only this step, or this entry of objects'))
    .option('--name <name>', "the install's webhook configuration (default: the cluster's only one)", installName)
    .option('--rate <number>', 'the most writes a second', integerBetween(1, 1000), 20)
    .addOption(outputFlag('table', 'json'))
    .option('--verbose', 'name every namespace and object')
    .addOption(new Option('--watch', 'keep the objects in sync until stopped').conflicts('output'))
    .option(
      '--host <address>',
      'with --watch: where to listen; * is every address',
      textThat(Boolean, 'Give an address.'),
      '127.0.0.1',
    )
    .option(
      '--metrics-port <port>',
      'with --watch: the port of /healthz, /readyz and /metrics',
      integerBetween(0, 65535),
      9465,
    )
    .addOption(logLevelFlag('with --watch: the least that is logged'))
    .addOption(kubeconfigFlag())
    .addOption(contextFlag())
    .addHelpText(
      'after',
      examples(
        'patchbay sync -A',
        'patchbay sync -A --apply',
        'patchbay sync -n shop --prune --apply',
        'patchbay sync -A --watch --apply',
      ),
    )
    .action(async (flags: SyncFlags) => (await import('./sync/run.ts')).sync(flags));
}
