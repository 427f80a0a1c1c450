// The containers' defaults of all LimitRanges, from a watch that runs for as long as an active config can need them.
import type { Logger } from 'pino';
import type { Config } from '../engine/config.ts';
import { appliesWith } from '../engine/handles.ts';
import type { ListRead } from '../engine/reader.ts';
import { LIMIT_RANGES_READ } from '../engine/zero-requests.ts';
import { groupBy } from '../kube/json.ts';
import { resourceDefaultsOf } from '../kube/limit-range.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { ApiClient } from './client.ts';
import { Informer } from './informer.ts';
import type { Controller, Manager, Reconciled } from './manager.ts';
import type { CachedResource } from './reader.ts';

const UPDATE_EVERY_MS = 250;
/** Retries are rare, since the right may be missing for good. `config-checks.ts` logs that. */
const LONGEST_RETRY_MS = 30_000;

function onlyDefaults(limitRange: KubeObject): KubeObject {
  const { name, namespace } = limitRange.metadata ?? {};
  const defaults = resourceDefaultsOf([limitRange]);
  const limits = defaults ? [{ type: 'Container', default: defaults.limits, defaultRequest: defaults.requests }] : [];
  return { metadata: { name, namespace }, spec: { limits } };
}

function needsLimitRanges({ steps }: Config): boolean {
  return steps.some(({ mutator, written }) =>
    mutator.reads?.some(
      (read) => read.watch && read.apiResource === LIMIT_RANGES_READ.apiResource && appliesWith(read, written),
    ),
  );
}

class LimitRangeWatch implements Controller {
  readonly task = 'watch LimitRanges';
  readonly watches: readonly [Informer<KubeObject>];
  private byNamespace: Map<string | undefined, KubeObject[]> | undefined;
  private refusal: Error | undefined;

  constructor(client: ApiClient, log: Logger) {
    const onUnavailable = (error: unknown): void => void (this.refusal = error as Error);
    const settings = { path: '/api/v1/limitranges', transform: onlyDefaults, longestRetryMs: LONGEST_RETRY_MS };
    this.watches = [new Informer(client, { ...settings, onUnavailable }, log)];
    this.watches[0].subscribe(() => (this.byNamespace = undefined));
  }

  /** A namespace's LimitRanges, or undefined until the first list. A stale cache still answers, as LimitRanger's does. */
  list(namespace: string | undefined): readonly KubeObject[] | undefined {
    const [informer] = this.watches;
    if (!informer.synced && this.refusal) throw this.refusal;
    if (!informer.synced) return undefined;
    this.byNamespace ??= groupBy(informer.values(), ({ metadata }) => metadata?.namespace);
    return this.byNamespace.get(namespace)?.sort((a, b) => (a.metadata!.name! < b.metadata!.name! ? -1 : 1)) ?? [];
  }
}

export class LimitRanges implements Controller, CachedResource {
  readonly task = 'follow the LimitRanges';
  readonly watches = [];
  private running: LimitRangeWatch | undefined;

  constructor(
    private readonly client: ApiClient,
    private readonly manager: Manager,
    private readonly activeConfigs: () => readonly Config[],
    private readonly log: Logger,
  ) {}

  /** Answers only reads with `watch`. Any other, such as a module's, needs whole objects. */
  list({ watch, namespace }: ListRead): readonly KubeObject[] | undefined {
    return watch ? this.running?.list(namespace) : undefined;
  }

  reconcile(): Reconciled {
    const isNeeded = this.activeConfigs().some(needsLimitRanges);
    if (isNeeded && !this.running) this.manager.start((this.running = new LimitRangeWatch(this.client, this.log)));
    if (!isNeeded && this.running) {
      this.manager.stop(this.running);
      this.running = undefined;
    }
    return { requeueAfterMs: UPDATE_EVERY_MS };
  }
}
