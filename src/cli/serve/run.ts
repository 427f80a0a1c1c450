// The life of `serve`: load, listen, wait for a signal, drain.
import { isIPv6, type AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import type { ClusterConnection } from '../../cluster/connection.ts';
import { watchedReadsOf } from '../../config/reads.ts';
import { pastModelWarnings, requireVersion, versionProblems } from '../../config/versions.ts';
import { customKindsOf } from '../../custom-resources/index.ts';
import type { Config } from '../../engine/config.ts';
import { DEFAULT_KUBE_VERSION, isAtLeast, isPastModel, OLDEST_VERSION, type KubeVersion } from '../../kube/version.ts';
import { admissionApp } from '../../server/app.ts';
import { Drain } from '../../server/drain.ts';
import { followFiles, loadFiles, type FileNames } from '../../server/files.ts';
import { healthServer } from '../../server/health.ts';
import { keepHeapSmall } from '../../server/heap.ts';
import { listen, TlsListener } from '../../server/listener.ts';
import { handleStrayErrors } from '../../server/stray-errors.ts';
import { Capacity } from '../../server/ticket.ts';
import { ObjectReader } from '../../simulate/object-reader.ts';
import { Metrics } from '../../telemetry/metrics.ts';
import { formatProblem } from '../../yaml/input-error.ts';
import { openDaemonLog } from '../daemon-log.ts';
import { EXIT, UsageError } from '../exit.ts';
import { certificateSettingsOf, checkClusterFlags, hasCluster, type ClusterFlags } from './cluster-flags.ts';
import { curlExample } from './curl-example.ts';

export interface ServeFlags extends ClusterFlags, FileNames {
  host?: string;
  port: number;
  metricsPort: number;
  clientName?: string[];
  /** In seconds. */
  shutdownDelay: number;
  logLevel: string;
  kubeVersion?: KubeVersion;
}

function checkFlags(flags: ServeFlags): void {
  if ((flags.tlsCert === undefined) !== (flags.tlsKey === undefined))
    throw new UsageError('give --tls-cert and --tls-key together');
  if (flags.clientName && flags.clientCa === undefined)
    throw new UsageError('--client-name needs --client-ca, or anybody could claim the name');
  checkClusterFlags(flags);
  if (flags.port !== 0 && flags.port === flags.metricsPort)
    throw new UsageError('--port and --metrics-port must differ');
  // To Node, it would mean every address.
  if (flags.host === '') throw new UsageError('--host is empty; give an address, such as 0.0.0.0');
}

/** A URL that reaches the address from this machine. */
function urlOf(scheme: string, { address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `${scheme}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function logGatedFields(log: Logger, config: Config, kubeVersion: KubeVersion): void {
  for (const warning of pastModelWarnings(kubeVersion)) log.warn({ kubeVersion }, warning);
  const problems = versionProblems(config, kubeVersion).warnings.map(formatProblem);
  if (problems.length > 0) log.warn({ kubeVersion, problems }, 'the config sets fields that the cluster may lack');
}

function logClusterVersion(log: Logger, config: Config, kubeVersion: KubeVersion): void {
  if (isAtLeast(kubeVersion, OLDEST_VERSION)) log.info({ kubeVersion }, "read the API server's version");
  else log.warn({ kubeVersion }, `the API server is older than Kubernetes ${OLDEST_VERSION}, which Patchbay needs`);
  logGatedFields(log, config, kubeVersion);
}

function exitAtOnce(): never {
  process.exit(EXIT.fine);
}

/** A second SIGTERM changes nothing; a second Ctrl-C ends the process at once. */
function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => process.on('SIGTERM', resolve).off('SIGTERM', exitAtOnce).once('SIGINT', resolve));
}

export async function serve(flags: ServeFlags): Promise<void> {
  // There is nothing to drain yet, and a container's first process never gets a signal that it has no handler for.
  process.on('SIGTERM', exitAtOnce);
  checkFlags(flags);
  keepHeapSmall();
  const files = await loadFiles(hasCluster(flags) ? { ...flags, kubeVersion: 'unknown' } : flags);
  const host = flags.host ?? (flags.inCluster ? undefined : '127.0.0.1');
  const selfSigned = !files.keyPair && !flags.tlsSecret;
  let cluster: ClusterConnection | undefined;
  let kubeVersion = flags.kubeVersion ?? DEFAULT_KUBE_VERSION;
  if (!hasCluster(flags)) requireVersion(files.config.value, kubeVersion);
  // A replica that has been ready stays so, and skips the steps that its cluster has become too old for.
  let [wasReady, isTooNew] = [false, !!files.config.value.unknownFields && !isPastModel(kubeVersion)];

  const metrics: Metrics = new Metrics({
    configDigest: () => files.config.value.digest,
    configReloadFailed: () => files.config.failed,
    certificateExpiry: () => listener.expiry,
    cluster: () => cluster?.readings(),
  });
  const { log, sink } = openDaemonLog(flags.logLevel, (lines) => metrics.droppedLines.inc(lines));
  handleStrayErrors(log, () => process.exit(EXIT.failed));
  const [capacity, drain] = [new Capacity(), new Drain()];
  const nothing = new ObjectReader();
  const app = admissionApp({
    stateFor: (requester) => ({
      config: files.config.value,
      otherConfigs: cluster?.otherConfigs(),
      reader: cluster?.readerFor(requester) ?? files.namespaces?.value ?? nothing,
      kubeVersion,
    }),
    clientNames: flags.clientName,
    capacity,
    drain,
    log,
    metrics,
  });
  const listener = new TlsListener(app, log, files.clientCa?.value);
  listener.server.on('secureConnection', (socket) => drain.connectionOpened(socket));
  for (const event of ['connection', 'secureConnection']) listener.server.on(event, () => capacity.turns.connected());
  const health = healthServer(metrics, () => {
    if (drain.begun) return 'shutting down';
    if (isTooNew && !wasReady) return `the config sets fields that Kubernetes ${kubeVersion} lacks; the log names them`;
    const reason = cluster?.notReadyReason() ?? (listener.expiry ? undefined : 'waiting for a certificate');
    wasReady ||= !reason;
    return reason;
  });

  if (files.keyPair) listener.useKeyPair(files.keyPair.value);
  if (selfSigned) {
    const { selfSignedCertificate } = await import('../../cluster/certificates/issue.ts');
    listener.useKeyPair(await selfSignedCertificate([...new Set(['localhost', '127.0.0.1', '::1', host ?? '::1'])]));
  }
  if (hasCluster(flags)) {
    const { connectCluster } = await import('../../cluster/connection.ts');
    cluster = await connectCluster({
      kubeconfig: flags.kubeconfig,
      certificates: certificateSettingsOf(flags, (pair) => listener.useKeyPair(pair)),
      replicaSet: flags.replicaSet,
      config: () => files.config.value,
      kubeVersion: () => kubeVersion,
      onVersion(version) {
        kubeVersion = version;
        logClusterVersion(log, files.config.value, version);
        const problems = versionProblems(files.config.value, version).errors.map(formatProblem);
        isTooNew = problems.length > 0;
        const effect = wasReady ? 'their steps are skipped' : 'this replica will not get ready';
        if (isTooNew) log.error({ kubeVersion, problems }, `the config sets fields that the cluster lacks; ${effect}`);
      },
      log,
      statusWrites: metrics.statusWrites,
    });
  } else {
    logGatedFields(log, files.config.value, kubeVersion);
    const kinds = customKindsOf(files.config.value).map(({ kind }) => `no ${kind}s`);
    if (watchedReadsOf(files.config.value).length > 0)
      log.warn('without a cluster, reads and serviceAccount find nothing');
    if (kinds.length > 0) log.warn(`without a cluster, there are ${kinds.join(' and ')}`);
  }

  const stopped = stopSignal();
  try {
    // Health comes last, so that a replica is never ready before it can be called.
    const url = urlOf('https', await listen(listener.server, host, flags.port, '--port'));
    const metricsUrl = urlOf('http', await listen(health, host, flags.metricsPort, '--metrics-port'));
    const { digest, steps } = files.config.value;
    log.info({ url, metricsUrl, digest, steps: steps.length }, 'listening');
    sink.flush();
    if (selfSigned && !cluster && !files.clientCa) console.error(curlExample(url));
  } catch (error) {
    cluster?.stop();
    listener.server.close();
    throw error;
  }
  followFiles(files, listener, log, (config) => {
    requireVersion(config, kubeVersion);
    isTooNew = false;
    logGatedFields(log, config, kubeVersion);
  });

  log.info({ signal: await stopped }, 'draining');
  const unanswered = await drain.run(listener.server, flags.shutdownDelay * 1000);
  cluster?.stop();
  log[unanswered > 0 ? 'error' : 'info']({ unanswered }, 'stopped');
  await sink.finish();
  // Idle connections, a stalled log pipe or a custom module's timer would keep the process alive.
  process.exit(unanswered > 0 ? EXIT.failed : EXIT.fine);
}
