import { InvalidArgumentError, Option, type Command } from 'commander';
import { isDnsLabel } from '../kube/names.ts';
import { parseTime, TIME_FORMAT } from '../kube/time.ts';
import {
  baselineFlag,
  baselineValuesFlag,
  configFlag,
  examples,
  kubeVersionFlag,
  outputFlag,
  repeatable,
  textThat,
  valuesFlag,
} from './flags.ts';
import type { PreviewFlags } from './preview/run.ts';
import { contextFlag, kubeconfigFlag } from './scope-flags.ts';

const namespaceName = textThat(isDnsLabel, 'Give a namespace name: at most 63 lower-case letters, digits or "-".');

function time(text: string): Date {
  const parsed = parseTime(text);
  if (parsed) return parsed;
  throw new InvalidArgumentError(`Give ${TIME_FORMAT}.`);
}

export function addPreview(program: Command): void {
  program
    .command('preview')
    .description('show what the config would do to manifests')
    .argument('<file...>', 'YAML or JSON files, folders, or - for standard input')
    .addOption(configFlag())
    .addOption(valuesFlag())
    .option('-n, --namespace <name>', 'for objects that name none', namespaceName, 'default')
    .option('--namespace-file <file>', 'Namespace objects, for steps that read their metadata; repeatable', repeatable)
    .addOption(baselineFlag())
    .addOption(baselineValuesFlag())
    .addOption(
      new Option(
        '--against-cluster',
        "show only where the results differ from a cluster's, in which another engine mutates; sends dry runs",
      ).conflicts(['baseline', 'baselineValues', 'namespaceFile', 'kubeVersion']),
    )
    .addOption(kubeconfigFlag())
    .addOption(contextFlag())
    .addOption(outputFlag('diff', 'yaml', 'json', 'markdown'))
    .option('--partial', 'with -o yaml: print the other objects if some are left out; not for kubectl apply --prune')
    .option('--explain', 'say why each step did or did not act')
    .option('--show-secrets', 'do not hide credentials in diffs and messages')
    .addOption(kubeVersionFlag())
    .option('--now <time>', 'the time to assume, such as 2027-03-01 or 2027-03-01T12:00:00Z', time)
    .option('--as <user>', "who creates the objects; a workload's pods still come from its controller")
    .option('--as-group <group>', "one of that user's groups; repeatable", repeatable)
    .addHelpText(
      'after',
      examples(
        'patchbay preview deployment.yaml --explain',
        'helm template shop ./chart | patchbay preview -n shop -',
        'patchbay preview manifests/ -o yaml | kubectl apply -f -',
        'patchbay preview manifests/ --baseline old/patchbay.yaml -o markdown',
        'patchbay preview manifests/ --against-cluster',
      ),
    )
    .action(async (paths: string[], flags: PreviewFlags) => (await import('./preview/run.ts')).preview(paths, flags));
}
