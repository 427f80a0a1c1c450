import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { baselineFlag, baselineValuesFlag, configFlag, examples, outputFlag, stepFlag, valuesFlag } from './flags.ts';
import type { ScanFlags } from './scan/run.ts';
import { allNamespacesFlag, contextFlag, kubeconfigFlag, namespaceFlag, podFlag } from './scope-flags.ts';

/** A scan makes much garbage and keeps little. Left alone, V8 lets the heap grow to more than twice that size. */
export function limitHeapGrowth(): void {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=50');
}

export function addScan(program: Command): void {
  program
    .command('scan')
    .description('read a cluster, and show what would change or be denied, and what has missed a step')
    .addOption(configFlag())
    .addOption(valuesFlag())
    .addOption(namespaceFlag())
    .addOption(allNamespacesFlag('every namespace, opted in or not'))
    .addOption(podFlag('only this pod and its workload'))
    .option('--explain', "with --pod: the namespace's mode, and why each step did or did not act")
    .option('--outdated', 'also find running pods with an older sidecar or default, or a step that is gone')
    .addOption(stepFlag())
    .option('--verbose', 'list every object and namespace apart, each with its own command')
    .addOption(baselineFlag())
    .addOption(baselineValuesFlag())
    .addOption(outputFlag('table', 'json', 'markdown', 'openreports'))
    .addOption(kubeconfigFlag())
    .addOption(contextFlag())
    .addHelpText(
      'after',
      examples(
        'patchbay scan -A',
        'patchbay scan -A --outdated --step log-agent',
        'patchbay scan -A --baseline old/patchbay.yaml -o markdown',
        'patchbay scan -n shop --pod web-6d4cf56db6-x2k8p --explain',
        'patchbay scan -A -o openreports | kubectl apply -f -',
      ),
    )
    .action(async (flags: ScanFlags) => {
      limitHeapGrowth();
      await (await import('./scan/run.ts')).scan(flags);
    });
}
