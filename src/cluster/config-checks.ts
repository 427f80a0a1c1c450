// Checks the config against the cluster, and logs what does not fit. It never holds up readiness: a CRD may be installed,
// and a right granted, after Patchbay.
import type { Logger } from 'pino';
import type { Config } from '../engine/config.ts';
import type { ApiClient } from './client.ts';
import { Discovery } from './discovery.ts';
import type { Controller, Reconciled } from './manager.ts';
import { missingRights } from './rights.ts';

/** A reloaded config is noticed at the next tick, and a change in the cluster within `askEveryMs`. */
const TIMING = { tickMs: 1000, askEveryMs: 60_000 };

interface Check {
  readonly task: string;
  problemsOf(client: ApiClient, config: Config): Promise<string[]>;
  /** The log's messages, for when there are problems and for when they are gone. */
  readonly failed: string;
  readonly passed: string;
}

export const CONFIG_CHECKS: readonly Check[] = [
  {
    task: "look up the steps' custom resources",
    problemsOf: (client, config) => new Discovery(client).unreachableIn(config),
    failed: 'the API server never calls some steps',
    passed: "the API server serves all of the steps' resources",
  },
  {
    task: "look up the reads' resources",
    problemsOf: (client, config) => new Discovery(client).idleReadsIn(config),
    failed: 'some reads do not fit this cluster',
    passed: "the API server serves all of the reads' resources",
  },
  {
    task: 'check its rights',
    problemsOf: missingRights,
    failed: 'RBAC rights are missing, so what depends on those reads is left out or denied',
    passed: 'no RBAC right is missing',
  },
];

export class ConfigCheck implements Controller {
  readonly task: string;
  readonly watches = [];
  private last: { readonly config?: Config; readonly at: number; readonly problems: string[] } = {
    at: 0,
    problems: [],
  };

  constructor(
    private readonly check: Check,
    private readonly client: ApiClient,
    private readonly log: Logger,
    private readonly isReachable: () => boolean,
    private readonly config: () => Config,
  ) {
    this.task = check.task;
  }

  async reconcile(): Promise<Reconciled> {
    const [config, at] = [this.config(), performance.now()];
    if (this.isReachable() && (config !== this.last.config || at >= this.last.at + TIMING.askEveryMs)) {
      const problems = await this.check.problemsOf(this.client, config);
      if (problems.join() !== this.last.problems.join()) {
        if (problems.length > 0) this.log.warn({ problems }, this.check.failed);
        else this.log.info(this.check.passed);
      }
      this.last = { config, at, problems };
    }
    return { requeueAfterMs: TIMING.tickMs };
  }
}
