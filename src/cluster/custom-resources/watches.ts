// Watches each custom kind for as long as an active config turns it on.
import type { Counter } from 'prom-client';
import type { Logger } from 'pino';
import { CUSTOM_KINDS, customKindsOf } from '../../custom-resources/index.ts';
import { apiResourceOf, settingsOf, type CustomKind } from '../../custom-resources/kind.ts';
import type { Config } from '../../engine/config.ts';
import type { WatchReading } from '../../telemetry/metrics.ts';
import type { ApiClient } from '../client.ts';
import type { Controller, Manager, Reconciled } from '../manager.ts';
import type { Namespaces } from '../namespaces.ts';
import type { Cache } from '../reader.ts';
import type { Rollout } from '../rollout.ts';
import { Collection } from './collection.ts';
import { StatusController } from './status.ts';

/** Past this, the platform's steps are worth more than waiting for the tenants'. */
const MAX_READY_WAIT_MS = 30_000;
const UPDATE_EVERY_MS = 250;

interface WatchSettings {
  readonly client: ApiClient;
  readonly manager: Manager;
  readonly cache: Cache;
  readonly namespaces: Namespaces;
  readonly rollout: Rollout | undefined;
  readonly config: () => Config;
  /** Ours and other ReplicaSets'. We decide by theirs too, and must not deny the pods that their exceptions exempt. */
  readonly activeConfigs: () => readonly Config[];
  readonly log: Logger;
  readonly statusWrites: Counter;
}

function homeUnder(kind: CustomKind, config: Config): string | undefined {
  return config.extensions.has(kind) ? kind.homeOf?.(settingsOf(kind, config)) : undefined;
}

export class CustomResourceWatches implements Controller {
  readonly task = 'follow the custom resources';
  readonly watches = [];
  private readonly running = new Map<CustomKind, StatusController>();
  private readonly missingHomes = new Map<CustomKind, string | undefined>();
  private readonly stale = new Set<CustomKind>();
  private ready = false;
  private waitingSince: number | undefined;

  constructor(private readonly settings: WatchSettings) {
    const { cache } = settings;
    // Until a reload's watch has started, its kind has no objects.
    for (const kind of CUSTOM_KINDS)
      cache.set(apiResourceOf(kind), { list: (read) => this.running.get(kind)?.collection.list(read) ?? [] });
  }

  readings(): WatchReading[] {
    return [...this.running.values()].map(({ collection: { kind, informer, store } }) => ({
      kind: kind.kind,
      ageSeconds: informer.ageSeconds(),
      objects: store.countByReadiness(),
    }));
  }

  /** Once ready, always: a reload that starts a watch must not take every replica out of the Service. */
  notReadyReason(): string | undefined {
    this.waitingSince ??= performance.now();
    const wanted = this.settings.activeConfigs().flatMap(customKindsOf);
    const waiting = wanted.find((kind) => !this.running.get(kind)?.collection.settled);
    this.ready ||= !waiting || performance.now() - this.waitingSince > MAX_READY_WAIT_MS;
    return this.ready ? undefined : `waiting for the ${waiting?.kind}s`;
  }

  reconcile(): Reconciled {
    const { manager, rollout } = this.settings;
    const ours = this.settings.config();
    for (const kind of CUSTOM_KINDS) {
      const running = this.running.get(kind);
      if (this.settings.activeConfigs().some(({ extensions }) => extensions.has(kind))) {
        const status = running ?? this.startWatch(kind);
        status.writeBy((rollout?.isNewest ?? true) && ours.extensions.has(kind) ? ours : undefined);
        void status.collection.restoreSpecs();
        this.warnIfStale(status.collection);
      } else if (running) {
        manager.stop(running);
        this.running.delete(kind);
      }
      this.warnIfHomeIsMissing(kind, homeUnder(kind, ours));
    }
    return { requeueAfterMs: UPDATE_EVERY_MS };
  }

  private startWatch(kind: CustomKind): StatusController {
    const { client, manager, statusWrites, log } = this.settings;
    const homes = (): (string | undefined)[] => this.settings.activeConfigs().map((config) => homeUnder(kind, config));
    const status = new StatusController(client, new Collection(client, kind, homes, log), statusWrites, log);
    this.running.set(kind, status);
    manager.start(status);
    return status;
  }

  private warnIfHomeIsMissing(kind: CustomKind, namespace: string | undefined): void {
    const { namespaces, log } = this.settings;
    const missing =
      namespace && namespaces.informer.synced && !namespaces.informer.get(namespace) ? namespace : undefined;
    if (missing && missing !== this.missingHomes.get(kind))
      log.warn(
        { namespace },
        `the namespace of the ${kind.configKey} does not exist; whoever creates it will own them`,
      );
    this.missingHomes.set(kind, missing);
  }

  private warnIfStale({ kind, isStale, informer }: Collection): void {
    const { log } = this.settings;
    if (!isStale || !informer.synced) {
      if (this.stale.delete(kind)) log.info(`${kind.kind}s are in effect again`);
    } else if (!this.stale.has(kind)) {
      this.stale.add(kind);
      log.warn(`the watch on ${kind.kind}s is stale; none is in effect until it is back`);
    }
  }
}
