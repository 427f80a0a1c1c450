// The configs of the commands that are for a cluster. Only that knows its version, so unknown fields pass here.
import type { ConfigPaths } from '../config/files.ts';
import { loadConfigFrom } from '../config/load.ts';
import { keyWarnings } from '../config/values.ts';
import type { Config } from '../engine/config.ts';
import { baselinePaths, type BaselineFlags } from './flags.ts';
import { printWarnings } from './terminal/messages.ts';

/** Prints the warnings about the config's keys. Throws an `InputError`. */
export async function loadForCluster(
  flags: ConfigPaths & BaselineFlags,
): Promise<{ config: Config; baseline?: Config }> {
  const load = (paths: ConfigPaths): Promise<Config> => loadConfigFrom({ ...paths, kubeVersion: 'unknown' });
  const config = await load(flags);
  printWarnings(keyWarnings(config));
  const oldPaths = baselinePaths(flags);
  return { config, baseline: oldPaths && (await load(oldPaths)) };
}
