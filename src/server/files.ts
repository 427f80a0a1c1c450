// The files that `serve` reads at the start, and again whenever they change.
import type { Logger } from 'pino';
import type { KeyPair } from '../cluster/certificates/certificate.ts';
import { configFileNames, type ConfigPaths } from '../config/files.ts';
import { loadConfigFrom } from '../config/load.ts';
import { keyWarnings } from '../config/values.ts';
import type { Config } from '../engine/config.ts';
import { targetsOf } from '../registration/webhooks.ts';
import { readNamespaceFiles } from '../simulate/manifests.ts';
import { ObjectReader } from '../simulate/object-reader.ts';
import { expiryOf, readAuthorities, readKeyPair } from './key-pair.ts';
import type { TlsListener } from './listener.ts';
import { Reloading } from './reloading.ts';

export interface FileNames extends ConfigPaths {
  tlsCert?: string;
  tlsKey?: string;
  clientCa?: string;
  namespaceFile?: string[];
}

interface ServeFiles {
  readonly config: Reloading<Config>;
  readonly keyPair?: Reloading<KeyPair>;
  readonly clientCa?: Reloading<string>;
  readonly namespaces?: Reloading<ObjectReader>;
}

function reloadingConfig(paths: ConfigPaths): Promise<Reloading<Config>> {
  const { config, values = [] } = paths;
  return Reloading.load(
    [config, values].flat(),
    () => loadConfigFrom(paths),
    async () => [...(await configFileNames(paths)), ...values],
  );
}

async function readNamespaces(...files: string[]): Promise<ObjectReader> {
  return new ObjectReader(await readNamespaceFiles(files));
}

export async function loadFiles(names: FileNames): Promise<ServeFiles> {
  const { tlsCert, tlsKey, clientCa, namespaceFile } = names;
  // An empty name, as from an unset shell variable, must fail as a missing file and not turn a check off.
  const hasPair = tlsCert !== undefined && tlsKey !== undefined;
  return {
    config: await reloadingConfig(names),
    keyPair: hasPair ? await Reloading.load([tlsCert, tlsKey], readKeyPair) : undefined,
    clientCa: clientCa === undefined ? undefined : await Reloading.load([clientCa], readAuthorities),
    namespaces: namespaceFile && (await Reloading.load(namespaceFile, readNamespaces)),
  };
}

/** What a registration is made from. */
function callsNeededBy(config: Config): string {
  return [...new Set(targetsOf(config).map((target) => JSON.stringify(target)))].sort().join();
}

/** @param onConfig may throw, to refuse a reloaded config */
export function followFiles(
  files: ServeFiles,
  listener: TlsListener,
  log: Logger,
  onConfig: (config: Config) => void,
): void {
  const logSuspectKeys = (config: Config): void => {
    const problems = keyWarnings(config);
    if (problems.length > 0) log.warn({ problems }, 'some keys of the config or its values look mistaken');
  };
  logSuspectKeys(files.config.value);
  void files.config.follow(log, (config, previous) => {
    onConfig(config);
    log.info({ digest: config.digest, steps: config.steps.length }, 'config reloaded');
    logSuspectKeys(config);
    if (callsNeededBy(config) !== callsNeededBy(previous))
      log.warn('these steps need other calls from the API server; apply the output of patchbay registration again');
  });
  void files.keyPair?.follow(log, (pair, previous) => {
    const now = new Date();
    if (expiryOf(pair) <= now && now < expiryOf(previous)) throw new Error('the new certificate has expired');
    listener.useKeyPair(pair);
  });
  void files.clientCa?.follow(log, (pem) => listener.useClientCa(pem));
  void files.namespaces?.follow(log, (reader) =>
    log.info({ namespaces: reader.list({ apiResource: 'namespaces' }).length }, 'namespaces reloaded'),
  );
}
