// Keeps the Secret and both configurations' caBundle right. Every replica does, with no leader: each write names the
// resourceVersion that it was decided on, so of two that race, one is refused and follows the other.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { KubeObject, Metadata, StringMap } from '../../kube/objects.ts';
import { hasStatus, type ApiClient } from '../client.ts';
import { Informer, STALE_AFTER_SECONDS } from '../informer.ts';
import { namespacedNameOf } from '../list.ts';
import type { Controller, Reconciled } from '../manager.ts';
import { RetryLog } from '../retry.ts';
import type { KeyPair } from './certificate.ts';
import { Rotation, timingOf } from './rotation.ts';
import { readStored, renew, renewalOf, type CertificateSpec, type StoredCertificates } from './secret.ts';

const CONFIGURATIONS = ['mutatingwebhookconfigurations', 'validatingwebhookconfigurations'];
/** Bounds the rate of writes, should another controller keep undoing ours. */
const PAUSE_AFTER_WRITE_MS = 100;

export interface CertificateSettings extends CertificateSpec {
  readonly secret: { readonly namespace: string; readonly name: string };
  readonly configurationName: string;
  /** Called with the first certificate to serve, and with each later one. */
  readonly onCertificate: (pair: KeyPair) => void;
}

interface Secret extends KubeObject {
  data?: StringMap;
}

interface Webhook {
  name: string;
  clientConfig: { caBundle?: string; service?: { namespace: string; name: string } };
}

interface Configuration extends KubeObject {
  webhooks?: Webhook[];
}

function bundleOf({ clientConfig }: Webhook): string {
  return Buffer.from(clientConfig.caBundle ?? '', 'base64').toString();
}

function callsAnotherService({ clientConfig: { service } }: Webhook, hosts: readonly string[]): boolean {
  return !!service && !hosts.includes(`${service.name}.${service.namespace}.svc`);
}

/** What Helm knows its own objects by. Other labels change between releases, and Helm 4 would conflict over them. */
function helmOwnership({ labels, annotations }: Metadata = {}): Metadata {
  const only = (map: StringMap = {}, ...keys: string[]): StringMap =>
    Object.fromEntries(Object.entries(map).filter(([key]) => keys.includes(key)));
  return {
    labels: only(labels, 'app.kubernetes.io/managed-by'),
    annotations: only(annotations, 'meta.helm.sh/release-name', 'meta.helm.sh/release-namespace'),
  };
}

export class CertificateController implements Controller {
  readonly task = 'keep the certificates';
  readonly watches: Controller['watches'];
  private readonly rotation: Rotation;
  private readonly secretPath: string;
  private readonly secrets: Informer<Secret>;
  private readonly configurations: { path: string; informer: Informer<Configuration>; retries: RetryLog }[];
  private readonly secretRetries: RetryLog;
  private seen: { secret: Secret; stored: StoredCertificates } | undefined;
  private missingSince: number | undefined;

  constructor(
    private readonly client: ApiClient,
    private readonly settings: CertificateSettings,
    private readonly log: Logger,
  ) {
    const { secret, configurationName } = settings;
    const watched = <T extends KubeObject>(path: string, name: string): Informer<T> =>
      new Informer<T>(client, { path, name }, log);
    this.rotation = new Rotation(settings);
    this.secretPath = `/api/v1/namespaces/${secret.namespace}/secrets/${secret.name}`;
    this.secrets = watched(`/api/v1/namespaces/${secret.namespace}/secrets`, secret.name);
    this.secretRetries = new RetryLog(log, `write ${this.secretPath}`);
    this.configurations = CONFIGURATIONS.map((resource) => {
      const collection = `/apis/admissionregistration.k8s.io/v1/${resource}`;
      const path = `${collection}/${configurationName}`;
      return { path, informer: watched(collection, configurationName), retries: new RetryLog(log, `write ${path}`) };
    });
    this.watches = [this.secrets, ...this.configurations.map(({ informer }) => informer)];
  }

  notReadyReason(): string | undefined {
    if (this.rotation.ready) return undefined;
    return this.rotation.serving ? 'waiting for the caBundle to trust the certificate' : 'waiting for a certificate';
  }

  async reconcile(): Promise<Reconciled> {
    if (this.watches.every(({ synced }) => synced)) await this.advance();
    return { requeueAfterMs: timingOf(this.settings).tickMs };
  }

  private async advance(): Promise<void> {
    const { secret: wanted, configurationName, hosts, onCertificate } = this.settings;
    // A certificate's dates go by the API server's clock. Replicas whose own clocks differ would replace each other's.
    const now = this.client.now();
    const secret = this.secrets.get(namespacedNameOf({ metadata: wanted }));
    if (secret && secret !== this.seen?.secret) this.seen = { secret, stored: readStored(secret.data) };
    this.missingSince = secret ? undefined : (this.missingSince ?? now);
    const stored = (secret && this.seen?.stored) ?? {};
    const existing = this.configurations.flatMap(({ informer, ...target }) => {
      const configuration = informer.get(configurationName);
      return configuration ? [{ ...target, configuration }] : [];
    });

    const before = this.rotation.serving;
    const entries = existing.flatMap(({ configuration }) => configuration.webhooks ?? []);
    const knowsAllCas =
      this.secrets.ageSeconds() < STALE_AFTER_SECONDS && !entries.some((entry) => callsAnotherService(entry, hosts));
    const bundle = this.rotation.advance({ stored, bundles: entries.map(bundleOf), knowsAllCas }, now);
    const { serving } = this.rotation;
    if (serving && serving !== before) onCertificate(serving.pair);

    // Side by side, so that a write which is refused for good does not keep the others from being made.
    await Promise.all([
      secret ? this.fill(secret, stored, now) : this.recreate(existing[0]?.configuration, now),
      ...existing.map((target) => this.publish(target, bundle)),
    ]);
  }

  private async fill({ metadata }: Secret, stored: StoredCertificates, now: number): Promise<void> {
    const renewal = renewalOf(stored, this.settings, now);
    if (!renewal) return;
    const body = {
      metadata: { resourceVersion: metadata?.resourceVersion },
      data: await renew(renewal, this.settings, now),
    };
    if (await this.write(this.secretPath, 'merge-patch+json', body, this.secretRetries))
      this.log.info({ reason: renewal.reason }, `issued a ${renewal.ca ? '' : 'CA and a '}serving certificate`);
  }

  /**
   * Creates the Secret by server-side apply, the one way that RBAC can limit to a name. That has no precondition, so it
   * brings back only the empty Secret, and `fill` decides the race.
   */
  private async recreate(configuration: Configuration | undefined, now: number): Promise<void> {
    // The Secret may have gone with the release, in which case this replica and its permissions are about to follow.
    if (this.seen && now - (this.missingSince ?? now) < timingOf(this.settings).settleMs) return;
    const metadata = { ...this.settings.secret, ...helmOwnership((this.seen?.secret ?? configuration)?.metadata) };
    const body = { apiVersion: 'v1', kind: 'Secret', metadata };
    if (await this.write(this.secretPath, 'apply-patch+yaml', body, this.secretRetries))
      this.log.info('created the Secret');
  }

  private async publish(
    { path, retries, configuration }: { path: string; retries: RetryLog; configuration: Configuration },
    bundle: string | undefined,
  ): Promise<void> {
    const { metadata, webhooks = [] } = configuration;
    if (bundle === undefined || webhooks.every((entry) => bundleOf(entry) === bundle)) return;
    const clientConfig = { caBundle: Buffer.from(bundle).toString('base64') };
    // Entries merge by name, so this owns nothing but caBundle. It lists them all, since it also sets their order.
    const entries = webhooks.map(({ name }) => ({ name, clientConfig }));
    const body = { metadata: { resourceVersion: metadata?.resourceVersion }, webhooks: entries };
    if (await this.write(path, 'strategic-merge-patch+json', body, retries))
      this.log.info({ path }, 'published the caBundle');
  }

  /** Whether it was written. After a lost race, the watch brings the winner's version, and with it the next pass. */
  private async write(path: string, type: string, body: unknown, retries: RetryLog): Promise<boolean> {
    if (this.client.isClosed) return false;
    try {
      await this.client.patch(path, type, body);
      retries.succeeded();
      return true;
    } catch (error) {
      if (!hasStatus(error, 409) && !this.client.isClosed) retries.failed(error);
      return false;
    } finally {
      await sleep(PAUSE_AFTER_WRITE_MS);
    }
  }
}
