import { Option, type Command } from 'commander';
import {
  configFlag,
  examples,
  integerBetween,
  kubeVersionFlag,
  logLevelFlag,
  onlyOnce,
  repeatable,
  valuesFlag,
} from './flags.ts';
import { addClusterFlags } from './serve/cluster-flags.ts';
import type { ServeFlags } from './serve/run.ts';

export function addServe(program: Command): void {
  const port = integerBetween(0, 65535);
  const command = program
    .command('serve')
    .description('run the webhook, alone or for a cluster')
    .addOption(configFlag())
    .addOption(valuesFlag())
    .option('--host <address>', 'where both ports listen (default: 127.0.0.1; with --in-cluster, every address)')
    .option('--port <port>', 'the HTTPS port that the API server calls; 0 picks a free one', port, 8443)
    .option('--metrics-port <port>', 'the HTTP port of /healthz, /readyz and /metrics', port, 9464)
    .option('--tls-cert <file>', 'the PEM certificate (default: a self-signed one)')
    .option('--tls-key <file>', "the certificate's PEM key")
    .option(
      '--client-ca <file>',
      'let in only clients whose certificate these PEM authorities signed',
      onlyOnce('Put all authorities into one file.'),
    )
    .option('--client-name <name>', 'with --client-ca: let in only this common name; repeatable', repeatable)
    .addOption(
      new Option('--namespace-file <file>', 'without a cluster: the Namespace objects that steps see; repeatable')
        .argParser(repeatable)
        .conflicts(['kubeconfig', 'inCluster']),
    )
    .addOption(kubeVersionFlag('the version of Kubernetes to assume unless a cluster tells its own'))
    .option('--shutdown-delay <seconds>', 'how long to take new connections after SIGTERM', integerBetween(0, 600), 0)
    .addOption(logLevelFlag('the least that is logged'));
  addClusterFlags(command)
    .addHelpText(
      'after',
      examples(
        'patchbay serve -c patchbay.yaml --namespace-file namespaces.yaml',
        'patchbay serve --kubeconfig admin.conf --host 0.0.0.0 --tls-cert tls.crt --tls-key tls.key',
      ),
    )
    .action(async (flags: ServeFlags) => (await import('./serve/run.ts')).serve(flags));
}
