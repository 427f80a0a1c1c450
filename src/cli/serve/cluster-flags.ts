// The flags of `serve` that concern a cluster. Every command loads this file, so it imports nothing heavy.
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CertificateSettings } from '../../cluster/certificates/controller.ts';
import { isDnsLabel, isDnsSubdomain } from '../../kube/names.ts';
import { parseDuration } from '../../kube/time.ts';
import { UsageError } from '../exit.ts';
import { namespacedName, objectName } from '../flags.ts';

type NamespacedName = CertificateSettings['secret'];

export interface ClusterFlags {
  kubeconfig?: string;
  inCluster?: boolean;
  tlsSecret?: NamespacedName;
  service?: NamespacedName;
  replicaSet?: NamespacedName;
  webhookConfiguration: string;
  /** In milliseconds, like `caLifetime`. */
  certLifetime: number;
  caLifetime: number;
}

const MIN_LIFETIME_SECONDS = 30;

function parseLifetime(text: string): number {
  const lifetime = parseDuration(text);
  if (lifetime === undefined) throw new InvalidArgumentError('Write it like 90s, 12h or 2160h; days have no unit.');
  if (lifetime >= MIN_LIFETIME_SECONDS * 1000) return lifetime;
  throw new InvalidArgumentError(`A renewal needs time: give at least ${MIN_LIFETIME_SECONDS}s.`);
}

function lifetimeFlag(flag: string, description: string, fallback: string): Option {
  return new Option(`${flag} <duration>`, description)
    .argParser(parseLifetime)
    .default(parseLifetime(fallback), fallback);
}

export function hasCluster({ kubeconfig, inCluster }: ClusterFlags): boolean {
  return kubeconfig !== undefined || inCluster === true;
}

export function certificateSettingsOf(
  { tlsSecret: secret, service, webhookConfiguration: configurationName, certLifetime, caLifetime }: ClusterFlags,
  onCertificate: CertificateSettings['onCertificate'],
): CertificateSettings | undefined {
  if (!secret || !service) return undefined;
  // The API server asks for the first. The others are for people, and for probes inside the cluster.
  const host = `${service.name}.${service.namespace}`;
  const hosts = [`${host}.svc`, `${host}.svc.cluster.local`, host, service.name];
  return { secret, configurationName, hosts, certLifetime, caLifetime, onCertificate };
}

export function checkClusterFlags(flags: ClusterFlags): void {
  const { inCluster, tlsSecret, service } = flags;
  if (tlsSecret && !hasCluster(flags)) throw new UsageError('--tls-secret needs --in-cluster or --kubeconfig');
  if (tlsSecret && !service) throw new UsageError('--tls-secret needs --service, whose name the certificate carries');
  if (service && !tlsSecret) throw new UsageError('--service has no effect without --tls-secret');
  if (flags.replicaSet && !hasCluster(flags)) throw new UsageError('--replica-set needs --in-cluster or --kubeconfig');
  if (inCluster && !(process.env.KUBERNETES_SERVICE_HOST && process.env.KUBERNETES_SERVICE_PORT))
    throw new UsageError('--in-cluster works only in a pod, where KUBERNETES_SERVICE_HOST is set; use --kubeconfig');
}

export function addClusterFlags(command: Command): Command {
  return command
    .addOption(new Option('--kubeconfig <file>', "talk to the cluster of this file's context").conflicts('inCluster'))
    .option('--in-cluster', "talk to the cluster as the pod's service account")
    .option(
      '--replica-set <namespace/name>',
      "this pod's ReplicaSet: during a rollout, the configs of its Deployment's other ReplicaSets apply too",
      namespacedName(isDnsSubdomain, 'patchbay/patchbay-5d9c7b6f4'),
    )
    .addOption(
      new Option('--tls-secret <namespace/name>', 'make, share and renew certificates through this Secret')
        .argParser(namespacedName(isDnsSubdomain, 'patchbay/patchbay-tls'))
        .conflicts(['tlsCert', 'tlsKey']),
    )
    .option(
      '--service <namespace/name>',
      'with --tls-secret: the Service that the certificate is for',
      namespacedName(isDnsLabel, 'patchbay/patchbay'),
    )
    .option(
      '--webhook-configuration <name>',
      'with --tls-secret: the configurations whose caBundle is kept right',
      objectName,
      'patchbay',
    )
    .addOption(lifetimeFlag('--cert-lifetime', 'with --tls-secret: how long a serving certificate lasts', '2160h'))
    .addOption(lifetimeFlag('--ca-lifetime', 'with --tls-secret: how long a CA lasts', '87600h'));
}
