// The commands that a scan suggests. They must reach the cluster that was scanned, with the same config.
import type { ClusterChoice } from '../../cluster/kubeconfig.ts';
import type { ConfigPaths } from '../../config/files.ts';
import { DEFAULT_CONFIG_FILE, type StepFlags } from '../flags.ts';

type CommandFlags = ConfigPaths & ClusterChoice & StepFlags;

function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function withFlags(start: string, flags: Record<string, string | readonly string[] | undefined>): string {
  const given = Object.entries(flags).flatMap(([flag, values]) =>
    [values ?? []].flat().map((value) => `${flag} ${shellWord(value)}`),
  );
  return [start, ...given].join(' ');
}

export function kubectlFor({ kubeconfig, context }: ClusterChoice, start = 'kubectl'): string {
  return withFlags(start, { '--kubeconfig': kubeconfig, '--context': context });
}

/** @param namespace undefined for all */
export function patchbayFor(flags: CommandFlags, command: string, namespace: string | undefined): string {
  const { config, values, step } = flags;
  const isDefault = [config].flat().join() === DEFAULT_CONFIG_FILE;
  const given = { '-n': namespace, '-c': isDefault ? undefined : config, '--values': values, '--step': step };
  return kubectlFor(flags, withFlags(`patchbay ${command}${namespace ? '' : ' -A'}`, given));
}
