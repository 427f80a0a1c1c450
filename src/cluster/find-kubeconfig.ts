// Finds a cluster as kubectl does. The library's own search refuses two files that use the same name, fails on a
// missing one, and ends up at localhost:8080.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { suggest } from '../kube/suggest.ts';
import { quote } from '../kube/text.ts';
import { InputError } from '../yaml/input-error.ts';
import { kubeConfigInCluster, readKubeConfig, withContextChecked } from './kubeconfig.ts';

export interface ClusterChoice {
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** Where names repeat, the first file wins: the library's look-ups take the first match. */
function merge(configs: readonly KubeConfig[], context: string | undefined): KubeConfig {
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: configs.flatMap(({ clusters }) => clusters),
    users: configs.flatMap(({ users }) => users),
    contexts: configs.flatMap(({ contexts }) => contexts),
    currentContext: context ?? configs.find(({ currentContext }) => currentContext)?.currentContext ?? '',
  });
  return merged;
}

/** `--kubeconfig`, else the files of KUBECONFIG, else ~/.kube/config, else a pod's own service account. */
export async function findKubeConfig({ kubeconfig, context }: ClusterChoice): Promise<KubeConfig> {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = process.env;
  const usual = KUBECONFIG ? KUBECONFIG.split(delimiter).filter(Boolean) : [join(homedir(), '.kube', 'config')];
  const files = kubeconfig ? [kubeconfig] : usual.filter((file) => existsSync(file));
  const config = merge(await Promise.all(files.map(readKubeConfig)), context);
  const file = kubeconfig ?? usual.join(delimiter);
  const names = [...new Set(config.contexts.map(({ name }) => name))];
  if (names.length === 0) {
    if (!kubeconfig && !context && KUBERNETES_SERVICE_HOST) return kubeConfigInCluster();
    throw new InputError([{ file, message: 'no cluster is set up here; set KUBECONFIG, or give --kubeconfig' }]);
  }
  if (context && !names.includes(context)) {
    throw new InputError([{ file, message: `has no context ${quote(context)}; ${suggest(context, names)}` }]);
  }
  return withContextChecked(config, file);
}
