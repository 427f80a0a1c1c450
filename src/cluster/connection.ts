// All that a replica does in its cluster. Imported on demand, since the Kubernetes client is heavy.
import type { Logger } from 'pino';
import type { Counter } from 'prom-client';
import type { Config } from '../engine/config.ts';
import type { Reader } from '../engine/reader.ts';
import type { KubeVersion } from '../kube/version.ts';
import type { ClusterReadings } from '../telemetry/metrics.ts';
import { CertificateController, type CertificateSettings } from './certificates/controller.ts';
import { ApiClient } from './client.ts';
import { CONFIG_CHECKS, ConfigCheck } from './config-checks.ts';
import { CustomResourceWatches } from './custom-resources/watches.ts';
import { kubeConfigFromFile, kubeConfigInCluster } from './kubeconfig.ts';
import { LimitRanges } from './limit-ranges.ts';
import { LiveReads, type Requester } from './live-reads.ts';
import { Manager } from './manager.ts';
import { Namespaces } from './namespaces.ts';
import { ReadWatches } from './read-watches.ts';
import { ClusterReader, type Cache } from './reader.ts';
import { Rollout, type OtherConfigs, type RolloutSettings } from './rollout.ts';
import { ClusterVersion } from './version.ts';

export interface ClusterConnection {
  readerFor(requester: Requester): Reader;
  /** Undefined outside a rollout. */
  otherConfigs(): OtherConfigs | undefined;
  notReadyReason(): string | undefined;
  readings(): ClusterReadings;
  stop(): void;
}

interface ConnectionSettings {
  /** Undefined for the pod's service account. */
  readonly kubeconfig: string | undefined;
  readonly certificates: CertificateSettings | undefined;
  readonly replicaSet: RolloutSettings['replicaSet'] | undefined;
  readonly config: () => Config;
  readonly kubeVersion: () => KubeVersion;
  /** Is told the API server's version, and every change of it. */
  readonly onVersion: (version: KubeVersion) => void;
  readonly log: Logger;
  readonly statusWrites: Counter;
}

/** Returns without waiting for the API server. Throws an `InputError`. */
export async function connectCluster(settings: ConnectionSettings): Promise<ClusterConnection> {
  const { kubeconfig, certificates, replicaSet, config, kubeVersion, onVersion, log, statusWrites } = settings;
  const client = new ApiClient(
    await (kubeconfig === undefined ? kubeConfigInCluster() : kubeConfigFromFile(kubeconfig)),
  );
  log.info({ server: client.server }, 'connecting to the API server');
  const [manager, live] = [new Manager(log), new LiveReads(client)];
  const namespaces = new Namespaces(client, live, log);
  const cache: Cache = new Map([['namespaces', namespaces]]);
  const rollout = replicaSet && new Rollout(client, { replicaSet, config, kubeVersion }, log);
  const activeConfigs = (): Config[] => [config(), ...(rollout?.otherConfigs?.active ?? [])];
  const watches = new CustomResourceWatches({
    client,
    manager,
    cache,
    namespaces,
    rollout,
    config,
    activeConfigs,
    log,
    statusWrites,
  });
  const limitRanges = new LimitRanges(client, manager, activeConfigs, log);
  cache.set('limitranges', limitRanges);
  const controllers = [
    namespaces,
    new ClusterVersion(client, log, () => namespaces.informer.synced, onVersion),
    ...CONFIG_CHECKS.map((check) => new ConfigCheck(check, client, log, () => namespaces.informer.synced, config)),
    certificates && new CertificateController(client, certificates, log),
    rollout,
    watches,
    limitRanges,
    new ReadWatches({ client, live, manager, cache, activeConfigs, log }),
  ];
  for (const controller of controllers) if (controller) manager.start(controller);

  return {
    readerFor: (requester) => new ClusterReader(cache, live, requester),
    otherConfigs: () => rollout?.otherConfigs,
    notReadyReason: () => manager.notReadyReason(),
    readings: () => ({
      cacheAgeSeconds: namespaces.informer.ageSeconds(),
      otherReplicaSets: rollout?.replicaSetCounts,
      customResources: () => watches.readings(),
    }),
    stop() {
      manager.stopAll();
      client.close();
    },
  };
}
