// Which configs are active beside ours, from a watch on the ReplicaSets of our own Deployment.
import type { Logger } from 'pino';
import type { SourceFile } from '../config/files.ts';
import { parseOtherConfig, type OtherConfig } from '../config/other-config.ts';
import { versionProblems } from '../config/versions.ts';
import type { Config } from '../engine/config.ts';
import { jsonEqual } from '../kube/json.ts';
import { messageOf } from '../kube/text.ts';
import type { KubeVersion } from '../kube/version.ts';
import type { ApiClient } from './client.ts';
import { Informer, STALE_AFTER_SECONDS } from './informer.ts';
import type { Controller, Reconciled } from './manager.ts';
import { summarizeReplicaSet, type ReplicaSet } from './replica-set.ts';

/** docs/operations.md states these times. */
const TIMING = {
  /** After its last pod: terminating replicas still answer, and their pods are still on the way to `/validate`. */
  activeForMs: 30_000,
  /** Well inside `activeForMs`, so that a pod made to pass an older config is still admitted by it. */
  mustAlsoPassForMs: 10_000,
  /** The watch is confirmed every 20 s. An old config must not stay active because the event of its end was lost. */
  staleAfterMs: STALE_AFTER_SECONDS * 1000,
};
const MAX_OTHER_CONFIGS = 3;
const UPDATE_EVERY_MS = 500;

export interface RolloutSettings {
  /** This replica's own. */
  readonly replicaSet: { readonly namespace: string; readonly name: string };
  readonly config: () => Config;
  readonly kubeVersion: () => KubeVersion;
  readonly timing?: typeof TIMING;
  readonly watchSeconds?: number;
}

export interface OtherConfigs {
  /** Never empty. In the order in which to try them. */
  readonly active: readonly Config[];
  /** One of them, whose replicas may be unable to load ours and so validate by their own alone. */
  readonly mustAlsoPass?: Config;
}

/** Another ReplicaSet of our Deployment. The times are `performance.now()`'s, and Infinity while the state lasts. */
interface Sibling {
  replicaSet: ReplicaSet;
  hadPodsUntil: number;
  /** -Infinity if no pod has been seen ready. */
  wasReadyUntil: number;
  /** Without `other`, the files do not load. */
  loaded?: { readonly files: readonly SourceFile[]; readonly other?: OtherConfig };
}

function readyAndNewestFirst(first: ReplicaSet, second: ReplicaSet): number {
  return Number(second.hasReadyPods) - Number(first.hasReadyPods) || second.revision - first.revision;
}

/** Whether a sibling has our image and modules. Its replicas then load just the configs that we load. */
function runsOurCode({ replicaSet, loaded }: Sibling, own: ReplicaSet): boolean {
  return replicaSet.codeDigest === own.codeDigest && !!loaded?.other?.fitsOurModules;
}

export class Rollout implements Controller {
  readonly task = "follow the other ReplicaSets' configs";
  readonly watches: Controller['watches'];
  /** Undefined outside a rollout. */
  otherConfigs: OtherConfigs | undefined;
  /** The siblings that have pods or just had, by what becomes of their config. Undefined while that is not known. */
  replicaSetCounts: Record<'same' | 'counting' | 'ignored', number> | undefined;
  /**
   * Whether ours is the newest ReplicaSet, and so the one to write what only one config should. One that has a ready
   * pod comes before one that has none, or a stalled rollout would leave no writer. Without a way to know, true.
   */
  isNewest = false;

  private readonly informer: Informer<ReplicaSet>;
  private readonly timing: typeof TIMING;
  private readonly siblings = new Map<string, Sibling>();
  private readonly warnings = new Set<string>();
  private own: ReplicaSet | undefined;
  private ready = false;

  constructor(
    private readonly client: ApiClient,
    private readonly settings: RolloutSettings,
    private readonly log: Logger,
  ) {
    this.timing = settings.timing ?? TIMING;
    this.informer = new Informer(
      client,
      {
        path: `/apis/apps/v1/namespaces/${settings.replicaSet.namespace}/replicasets`,
        transform: summarizeReplicaSet,
        longestRetryMs: 60_000,
        onUnavailable: (error) => this.goWithout('cannot watch ReplicaSets', messageOf(error)),
        watchSeconds: settings.watchSeconds,
      },
      log,
    );
    this.watches = [this.informer];
  }

  /** A new replica must know the old configs before it is sent their pods. */
  notReadyReason(): string | undefined {
    return this.ready ? undefined : "waiting for the other ReplicaSets' configs";
  }

  private goWithout(problem: string, reason: string): void {
    this.ready = true;
    this.isNewest ||= !this.informer.synced;
    if (this.warnings.has(problem)) return;
    this.warnings.add(problem);
    this.log.warn({ reason }, `${problem}; during a rollout, a pod that another config has mutated may be denied`);
  }

  async reconcile(): Promise<Reconciled> {
    if (this.informer.synced) await this.update();
    return { requeueAfterMs: UPDATE_EVERY_MS };
  }

  private async update(): Promise<void> {
    const { namespace, name } = this.settings.replicaSet;
    // A replica outlives its ReplicaSet while it drains.
    const own = (this.own = this.informer.get(`${namespace}/${name}`) ?? this.own);
    if (!own?.deploymentUid)
      this.goWithout('cannot find our Deployment', `no Deployment controls a ReplicaSet ${namespace}/${name}`);
    if (!own?.deploymentUid || this.informer.ageSeconds() * 1000 > this.timing.staleAfterMs) {
      this.siblings.clear();
      this.replicaSetCounts = undefined;
      this.isNewest = true;
      return this.publish(undefined);
    }
    const live = this.observeSiblings(own).sort((a, b) => readyAndNewestFirst(a.replicaSet, b.replicaSet));
    const withPods = live.filter(({ hadPodsUntil }) => hadPodsUntil === Infinity);
    this.isNewest = withPods.every(({ replicaSet }) => readyAndNewestFirst(own, replicaSet) <= 0);
    for (const sibling of live) await this.load(sibling, own);
    this.choose(live, own);
    this.ready = true;
  }

  /** Returns the siblings that have pods, or just had. */
  private observeSiblings(own: ReplicaSet): Sibling[] {
    const now = performance.now();
    const present = new Map<string, ReplicaSet>();
    for (const replicaSet of this.informer.values()) {
      const { uid, deploymentUid } = replicaSet;
      if (deploymentUid !== own.deploymentUid || uid === own.uid) continue;
      present.set(uid, replicaSet);
      if (!this.siblings.has(uid)) this.siblings.set(uid, this.atFirstSight(replicaSet, now));
    }

    const live: Sibling[] = [];
    for (const [uid, sibling] of this.siblings) {
      const replicaSet = present.get(uid);
      sibling.replicaSet = replicaSet ?? sibling.replicaSet;
      sibling.hadPodsUntil = replicaSet?.hasPods ? Infinity : Math.min(sibling.hadPodsUntil, now);
      sibling.wasReadyUntil = replicaSet?.hasReadyPods ? Infinity : Math.min(sibling.wasReadyUntil, now);
      if (now < sibling.hadPodsUntil + this.timing.activeForMs) live.push(sibling);
      else if (replicaSet) sibling.loaded = undefined;
      else this.siblings.delete(uid);
    }
    return live;
  }

  /** A sibling may have lost its last pod just before this replica started. */
  private atFirstSight(replicaSet: ReplicaSet, now: number): Sibling {
    const hadPodsUntil = now - (this.client.now() - (replicaSet.scaledAt ?? -Infinity));
    return { replicaSet, hadPodsUntil, wasReadyUntil: -Infinity };
  }

  private async load(sibling: Sibling, own: ReplicaSet): Promise<void> {
    const { name, configFiles: files } = sibling.replicaSet;
    if (!files || jsonEqual(files, own.configFiles)) sibling.loaded = undefined;
    else if (!jsonEqual(files, sibling.loaded?.files)) {
      try {
        sibling.loaded = { files, other: await parseOtherConfig(files, this.settings.config()) };
      } catch (error) {
        sibling.loaded = { files };
        const problems = messageOf(error).split('\n');
        this.log.warn({ replicaSet: name, problems }, "another ReplicaSet's config does not load, and is ignored");
      }
    }
  }

  private choose(live: readonly Sibling[], own: ReplicaSet): void {
    const counts = { same: 0, counting: 0, ignored: 0 };
    const byDigest = new Map<string, Config>();
    let mustAlsoPass: Config | undefined;
    for (const sibling of live) {
      const { replicaSet, loaded, wasReadyUntil } = sibling;
      const config = loaded?.other?.config;
      if (jsonEqual(replicaSet.configFiles, own.configFiles) || config?.digest === this.settings.config().digest) {
        counts.same++;
        continue;
      }
      // With another image or other modules, only a ready pod shows that the config loads where it is meant to.
      // The same goes for a config that is too new for the cluster, which only replicas that were already running serve.
      const isTooNew = !!config && versionProblems(config, this.settings.kubeVersion()).errors.length > 0;
      const loadsThere = (runsOurCode(sibling, own) && !isTooNew) || wasReadyUntil > -Infinity;
      if (!config || !loadsThere || (byDigest.size === MAX_OTHER_CONFIGS && !byDigest.has(config.digest))) {
        counts.ignored++;
        continue;
      }
      counts.counting++;
      if (!byDigest.has(config.digest)) byDigest.set(config.digest, config);
      // They in turn make ours active only once our pods are ready, which is too late for the first answers, or never.
      const mayIgnoreOurs = !runsOurCode(sibling, own) && replicaSet.revision < own.revision;
      if (mayIgnoreOurs && performance.now() < wasReadyUntil + this.timing.mustAlsoPassForMs)
        mustAlsoPass ??= byDigest.get(config.digest);
    }
    this.replicaSetCounts = counts;
    const active = [...new Set([...(mustAlsoPass ? [mustAlsoPass] : []), ...byDigest.values()])];
    this.publish(active.length > 0 ? { active, mustAlsoPass } : undefined);
  }

  private publish(otherConfigs: OtherConfigs | undefined): void {
    const digestsOf = (configs?: OtherConfigs): string[] => configs?.active.map(({ digest }) => digest).sort() ?? [];
    const digests = digestsOf(otherConfigs);
    // The manual tells operators to wait for these very words.
    if (digests.join() !== digestsOf(this.otherConfigs).join())
      this.log.info({ digests }, digests.length > 0 ? 'other configs count' : 'no other config counts');
    this.otherConfigs = otherConfigs;
  }
}
