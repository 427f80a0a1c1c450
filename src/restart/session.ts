// What the parts of one `patchbay restart` share.
import type { ApiClient } from '../cluster/client.ts';
import type { Config } from '../engine/config.ts';
import { scanCluster } from '../scan/cluster.ts';
import type { ScanReport } from '../scan/report.ts';
import type { PodObserver } from '../scan/running-pods.ts';

/** Without a namespace, all of them. */
export interface RestartScope {
  readonly namespace?: string;
  readonly pod?: string;
}

export interface Session {
  readonly client: ApiClient;
  readonly config: Config;
  readonly baseline?: Config;
  /** Only pods that one of these steps outdates. */
  readonly steps?: readonly string[];
  readonly namespaceSelector?: string;
  readonly skipTenantChanges?: boolean;
  /** Whether a Deployment of one replica may be restarted with a surge. */
  readonly rollouts?: boolean;
  readonly soakMs: number;
  readonly timeoutMs: number;
  /** Interrupts the run. */
  readonly signal: AbortSignal;
  /** Gets one short line, which the next one replaces. */
  readonly onProgress: (line: string) => void;
}

/** `scan --outdated`, with nothing kept from an earlier one. A scan of one pod is too short to show progress. */
export function scanOutdated(session: Session, scope: RestartScope, observer: PodObserver): Promise<ScanReport> {
  const { client, config, baseline } = session;
  const onProgress = scope.pod ? () => {} : session.onProgress;
  return scanCluster(client, config, { ...scope, baseline, observer, outdated: true, kubectl: 'kubectl', onProgress });
}
