// The API server's version, which changes under a running replica when the control plane is upgraded.
import type { Logger } from 'pino';
import { valueAt } from '../kube/json.ts';
import { parseKubeVersion, type KubeVersion } from '../kube/version.ts';
import type { ApiClient } from './client.ts';
import type { Controller, Reconciled } from './manager.ts';
import { RetryLog } from './retry.ts';

const PAUSE_MS = { beforeReady: 500, afterwards: 10_000 };

/** An API server that emulates an older version treats objects as that one does. */
export async function askVersion(client: ApiClient): Promise<KubeVersion> {
  const info = await client.request('/version');
  const text = (field: string): string => {
    const value = valueAt(info, [field]);
    return typeof value === 'string' ? value : '';
  };
  const version =
    parseKubeVersion(`${text('emulationMajor')}.${text('emulationMinor')}`) ??
    parseKubeVersion(`${text('major')}.${text('minor')}`) ??
    // Some builds leave the others empty.
    parseKubeVersion(text('gitVersion'));
  if (!version) throw new Error('/version names no version of Kubernetes');
  return version;
}

export class ClusterVersion implements Controller {
  readonly task = "read the API server's version";
  readonly watches = [];
  private current: KubeVersion | undefined;
  /** The read has succeeded, or has failed while the API server answers other requests. Waiting longer is no use. */
  private settled = false;
  private readonly retries: RetryLog;

  constructor(
    private readonly client: ApiClient,
    log: Logger,
    private readonly isReachable: () => boolean,
    private readonly onChange: (version: KubeVersion) => void,
  ) {
    this.retries = new RetryLog(log, this.task);
  }

  notReadyReason(): string | undefined {
    return this.settled ? undefined : 'waiting for the API server';
  }

  async reconcile(): Promise<Reconciled> {
    const wasReachable = this.isReachable();
    try {
      const version = await askVersion(this.client);
      this.retries.succeeded();
      const isNew = version !== this.current;
      [this.current, this.settled] = [version, true];
      if (isNew) this.onChange(version);
    } catch (error) {
      // An API server that is down is the namespace watch's to report.
      if (wasReachable && !this.client.isClosed) this.retries.failed(error);
      this.settled ||= wasReachable;
    }
    return { requeueAfterMs: this.settled ? PAUSE_MS.afterwards : PAUSE_MS.beforeReady };
  }
}
