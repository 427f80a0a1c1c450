// Carries out a plan: a workload at a time, a pod at a time, and nothing more after the first bad replacement.
import { findPod } from '../cluster/find-pod.ts';
import { describeInstalled } from '../cluster/installed-config.ts';
import { backoffMs, pause } from '../cluster/retry.ts';
import { originOfName } from '../engine/step.ts';
import type { Pod } from '../kube/objects.ts';
import { count, messageOf } from '../kube/text.ts';
import { NotFoundError } from '../scan/cluster.ts';
import { differsForAllSteps } from '../scan/other-config.ts';
import { identityKey, type Identity } from '../scan/report.ts';
import { disrupt, dryRunNewPod, type DisruptionAnswer } from './disruption.ts';
import { planRestart, type OutdatedPod, type RestartAction, type RestartPlan, type RestartTarget } from './plan.ts';
import { injectedStatuses, restartsIn, shortUidOf } from './pods.ts';
import { awaitReplacement, readReplicas, type Replacement, type ReplacementResult } from './replacement.ts';
import { identityOf, type RestartReport, type Skip, type Stop, type WorkloadResult } from './report.ts';
import type { Session } from './session.ts';
import { StateError, type RestartState } from './state.ts';

export interface RestartSettings {
  readonly parallel: number;
  /** How many workloads it may disturb. */
  readonly max: number;
  /** Goes on in spite of what earlier runs have left, of another installed config, and of a refused dry run. */
  readonly force: boolean;
  readonly state?: RestartState;
  /** Gets a sentence for each thing that is done to the cluster, and for how it went. */
  readonly onEvent: (line: string) => void;
}

/** Between two tries of a pod. `kubectl drain` waits as long as the longest. */
const RETRY_MS = { first: 500, longest: 5000 };

interface WorkloadRun {
  readonly target: RestartTarget;
  readonly result: WorkloadResult;
  /** This run or an earlier one has taken one of its pods, so it may need a while to be whole again. */
  isDisturbed: boolean;
}

/** How one try of a pod ended: with the pod dealt with, with the workload given up, or with something to wait for. */
type Attempt = 'done' | 'ended' | { readonly waitsFor: string; readonly skip?: Skip };

function stepsToProve({ steps, writers }: RestartTarget): string[] {
  return [...steps.map(({ name }) => name), ...writers];
}

async function hasTerminatingPod({ client }: Session, { namespace }: Identity): Promise<boolean> {
  return !!(await findPod(client, namespace, ({ metadata }) => !!metadata?.deletionTimestamp));
}

export class RestartRun {
  private readonly work: WorkloadRun[];
  private readonly unfinished: readonly Replacement[];
  private stopped: Stop | undefined;
  /** The steps of which a replacement has gone well in this run. Undefined before the first. */
  private proven: Set<string> | undefined;
  /** The pods that proved them. A sidecar may crash only after the soak. */
  private readonly firstNewPods: { readonly workload: Identity; readonly pod: Pod }[] = [];
  private finished = 0;

  constructor(
    private readonly session: Session,
    private readonly plan: RestartPlan,
    private readonly settings: RestartSettings,
  ) {
    const { state, force } = settings;
    // A state that knows this config is exact, where the pods only give a hint.
    this.unfinished = force ? [] : state?.earlier ? [...state.underWay] : plan.unfinished;
    const disturbed = new Set(this.unfinished.map(({ workload }) => identityKey(workload)));
    this.work = plan.targets.map((target) => {
      const isDisturbed = disturbed.has(identityKey(target));
      const skip = isDisturbed && target.action ? undefined : target.skip;
      const result: WorkloadResult = {
        ...identityOf(target),
        outcome: skip ? 'passed-over' : 'pending',
        method: skip ? null : (target.action?.method ?? null),
        pods: target.pods.map(({ name }) => name),
        replaced: [],
        steps: target.steps,
        reason: skip?.reason ?? null,
        message: skip?.message ?? null,
      };
      return { target, result, isDisturbed };
    });
    this.stopped = state?.stopped;
    if (this.pending().length > 0) this.checkInstalled(plan);
  }

  private checkInstalled({ installedConfig, lacksWebhook }: RestartPlan): void {
    if (lacksWebhook && !this.settings.force)
      this.stop(null, "Patchbay's mutating webhook is not registered, so new pods would get no step");
    const bearsOnPods = installedConfig && (installedConfig.steps.length > 0 || differsForAllSteps(installedConfig));
    if (bearsOnPods && !this.settings.force)
      this.stop(null, `${describeInstalled(installedConfig)} New pods would not get it`);
  }

  private pending(): WorkloadRun[] {
    return this.work.filter(({ result }) => result.outcome === 'pending');
  }

  private get isOver(): boolean {
    return !!this.stopped || this.session.signal.aborted;
  }

  private stop(workload: Identity | null, message: string, held = false): Stop {
    const stop = { workload, message, time: new Date(this.session.client.now()).toISOString(), held };
    this.stopped ??= stop;
    return stop;
  }

  /** Stops this run, and with a state later ones too. */
  private async hold(workload: Identity, message: string): Promise<void> {
    const { state } = this.settings;
    const stop = this.stop(identityOf(workload), message, !!state);
    if (state) state.stopped ??= stop;
    await state?.save();
  }

  private fail({ result }: WorkloadRun, message: string): 'ended' {
    Object.assign(result, { outcome: 'failed', message });
    this.settings.onEvent(`${identityKey(result)}: failed: ${message}`);
    return 'ended';
  }

  private passOver({ result }: WorkloadRun, skip: Skip): 'ended' {
    Object.assign(result, { outcome: 'passed-over', ...skip });
    this.settings.onEvent(`${identityKey(result)}: passed over: ${skip.message}`);
    return 'ended';
  }

  private showProgress(workload: Identity, status: string): void {
    const total = Math.min(this.finished + this.pending().length, this.settings.max);
    this.session.onProgress(`${Math.min(this.finished, total)} of ${total} done. ${identityKey(workload)}: ${status}`);
  }

  /** The state keeps a replacement that has no verdict, so that the next run reaches one. */
  private async conclude(replacement: Replacement): Promise<ReplacementResult> {
    const { state } = this.settings;
    const { workload } = replacement;
    const outcome = await awaitReplacement(this.session, replacement, (status) =>
      this.showProgress(workload, status),
    ).catch((error: unknown): ReplacementResult => {
      this.stop(workload, `its new pod could not be checked: ${messageOf(error)}`);
      return { type: 'interrupted' };
    });
    if (outcome.type === 'interrupted') return outcome;
    if (outcome.type === 'good')
      this.settings.onEvent(`${identityKey(workload)}: the new pod ${outcome.pod.metadata?.name} is current and ready`);
    const isRecorded = state?.underWay.delete(replacement);
    if (outcome.type === 'bad' && isRecorded) await this.hold(workload, outcome.message);
    else if (outcome.type === 'bad') this.stop(workload, outcome.message);
    else if (isRecorded) await state?.save();
    return outcome;
  }

  private async checkFirstNewPods(): Promise<void> {
    for (const { workload, pod } of this.firstNewPods) {
      const { name, uid } = pod.metadata ?? {};
      const now = await this.session.client.find<Pod>(`/api/v1/namespaces/${workload.namespace}/pods/${name}`);
      if (!now || now.metadata?.uid !== uid || now.metadata?.deletionTimestamp) continue;
      const restarts = restartsIn(injectedStatuses(now)) - restartsIn(injectedStatuses(pod));
      if (restarts > 0)
        await this.hold(
          workload,
          `a sidecar of the new pod ${name} has had ${count(restarts, 'restart')} since its soak`,
        );
    }
  }

  /** The plan may be hours old. Undefined if the pod is gone, or is no longer to be replaced. */
  private async planAgain({ namespace }: RestartTarget, pod: OutdatedPod): Promise<RestartTarget | undefined> {
    try {
      const plan = await planRestart(this.session, { namespace, pod: pod.name });
      if (plan.unread[0]) throw new Error(plan.unread[0].reason);
      this.checkInstalled(plan);
      return plan.targets.find(({ pods }) => pods[0]?.uid === pod.uid);
    } catch (error) {
      if (error instanceof NotFoundError) return undefined;
      throw error;
    }
  }

  /** After an error that leaves open whether the request took effect, the cluster is asked. */
  private async disrupt(replacement: Replacement, action: RestartAction): Promise<DisruptionAnswer> {
    const { state } = this.settings;
    state?.underWay.add(replacement);
    await state?.save();
    // Another workload may have stopped the run meanwhile.
    const answer: DisruptionAnswer = this.isOver
      ? { type: 'later', message: 'the run has ended' }
      : await disrupt(this.session, replacement, action);
    if (answer.type === 'later' || answer.type === 'refused') {
      state?.underWay.delete(replacement);
      await state?.save();
    }
    return answer;
  }

  private async tryPod(work: WorkloadRun, pod: OutdatedPod): Promise<Attempt> {
    const { session } = this;
    const target = await this.planAgain(work.target, pod);
    if (!target) return 'done';
    const { action, skip, steps } = target;
    // The old pods of this namespace's last workload count towards its quota until they have terminated.
    const mayPass = work.isDisturbed || (skip?.reason === 'quota' && (await hasTerminatingPod(session, target)));
    if (skip) return action && mayPass ? { waitsFor: skip.message, skip } : this.passOver(work, skip);
    if (!action?.controller.isAvailable) return { waitsFor: 'its pods have not been ready for its minReadySeconds' };

    const { kind, name, uid, desired } = action.controller;
    const [workload, place] = [identityOf(target), { name: pod.name, node: pod.node }];
    const where = { workload, controller: { kind, name, uid, desired }, place };
    const replicas = await readReplicas(session, where);
    if (!replicas) return 'done';
    if (action.method === 'eviction' && !this.settings.force) {
      const dryRun = await dryRunNewPod(session, where, replicas.object, target.fitsBesideOldPod);
      if (dryRun.type === 'refused')
        return this.passOver(work, {
          reason: 'dry-run',
          message: `a dry run of its new pod is refused: ${dryRun.message}`,
        });
      if (dryRun.type !== 'accepted') return { waitsFor: `a dry run of its new pod fails: ${dryRun.message}` };
    }
    await this.checkFirstNewPods();
    const since = session.client.now();
    const replacement: Replacement = {
      ...where,
      known: replicas.pods.map(shortUidOf),
      steps: steps.map((step) => step.name),
      since,
      ...(action.method === 'eviction' ? { evicted: pod.uid } : { restartedAt: new Date(since).toISOString() }),
    };
    const answer = await this.disrupt(replacement, action);
    const subject = action.method === 'eviction' ? `the eviction of ${pod.name}` : 'its rollout';
    if (answer.type === 'later') return { waitsFor: `${subject} is refused: ${answer.message}` };
    if (answer.type === 'refused') return this.fail(work, `${subject} is refused: ${answer.message}`);
    if (answer.type === 'accepted')
      this.settings.onEvent(
        `${identityKey(workload)}: ${replacement.evicted ? `evicted ${pod.name}` : 'started a rollout'}`,
      );
    work.isDisturbed = true;
    work.result.method = action.method;

    const outcome = await this.conclude(replacement);
    if (outcome.type === 'interrupted') return 'ended';
    if (outcome.type === 'bad') return this.fail(work, outcome.message);
    if (outcome.type === 'none') {
      if (answer.type === 'unknown') return this.fail(work, `${subject} has failed: ${answer.message}`);
      return replacement.restartedAt ? this.fail(work, 'something has undone its restart') : 'done';
    }
    work.result.replaced.push(pod.name);
    if (!this.isProven(target) && work.result.replaced.length === 1)
      this.firstNewPods.push({ workload, pod: outcome.pod });
    return 'done';
  }

  /** Whether the workload's next pod may follow. */
  private async replacePod(work: WorkloadRun, pod: OutdatedPod): Promise<boolean> {
    const { timeoutMs, signal } = this.session;
    const deadline = performance.now() + timeoutMs;
    for (let tries = 0; !this.isOver; tries++) {
      const tried = await this.tryPod(work, pod);
      if (typeof tried === 'string') return tried === 'done';
      if (this.isOver) break;
      if (performance.now() >= deadline) {
        const message = `${tried.waitsFor.replace(/\.$/, '')}, and the time is up`;
        if (tried.skip?.reason === 'in-rollout' || tried.skip?.reason === 'quota') this.passOver(work, tried.skip);
        else this.fail(work, message);
        // It was healthy until it got new pods.
        if (tried.skip?.reason === 'unhealthy' && work.result.replaced.length > 0)
          await this.hold(work.target, message);
        break;
      }
      // A log has no progress line, and must tell of a wait that is more than a moment.
      if (tries === 2) this.settings.onEvent(`${identityKey(work.target)}: waiting: ${tried.waitsFor}`);
      this.showProgress(work.target, tried.waitsFor);
      await pause(backoffMs(tries, RETRY_MS), signal);
    }
    return false;
  }

  private async restartWorkload(work: WorkloadRun): Promise<void> {
    const { target, result } = work;
    try {
      for (const pod of target.pods) if (!(await this.replacePod(work, pod))) return;
      result.outcome = 'restarted';
      if (result.replaced.length > 0) this.proven = new Set([...(this.proven ?? []), ...stepsToProve(target)]);
    } catch (error) {
      if (error instanceof StateError) this.stop(null, error.message);
      else this.fail(work, messageOf(error));
    } finally {
      this.finished++;
    }
  }

  /** A tenant's step bears on one namespace only, so it holds up no other. */
  private isProven(target: RestartTarget): boolean {
    return (
      !!this.proven && stepsToProve(target).every((name) => originOfName(name) === 'tenant' || this.proven?.has(name))
    );
  }

  /** A workload runs alone until one with the same steps has gone well. */
  private async restartAll(): Promise<void> {
    const { parallel, max } = this.settings;
    const running = new Map<Promise<void>, RestartTarget>();
    let disturbed = 0;
    for (const work of this.pending()) {
      const room = (): number => Math.min(this.isProven(work.target) ? parallel : 1, max - disturbed);
      // Two workloads must not both count on what is left of a quota.
      const sharesQuota = ({ namespace, takesQuota }: RestartTarget): boolean =>
        namespace === work.target.namespace && (takesQuota || work.target.takesQuota);
      while (running.size > 0 && (running.size >= room() || [...running.values()].some(sharesQuota)))
        await Promise.race(running.keys());
      if (this.isOver) break;
      if (disturbed >= max) {
        work.result.outcome = 'postponed';
        continue;
      }
      const isAlone = !this.isProven(work.target);
      const task = this.restartWorkload(work).then(() => {
        disturbed += Number(work.isDisturbed);
        running.delete(task);
      });
      running.set(task, work.target);
      if (isAlone) await task;
    }
    await Promise.all(running.keys());
  }

  private async concludeUnfinished(): Promise<void> {
    await Promise.all(
      this.unfinished.map(async (replacement) => {
        const key = identityKey(replacement.workload);
        this.settings.onEvent(`${key}: waiting for a new pod that an earlier run may have left`);
        const outcome = await this.conclude(replacement);
        const work = this.pending().find(({ target }) => identityKey(target) === key);
        if (outcome.type === 'bad' && work) this.fail(work, outcome.message);
      }),
    );
  }

  private report(applied: boolean): RestartReport {
    const { unread, notes } = this.plan;
    const waits = applied || this.stopped ? [] : this.unfinished;
    return {
      applied,
      workloads: this.work.map(({ result }) => result),
      stopped: this.stopped ?? null,
      interrupted: this.session.signal.aborted,
      unread,
      notes: [
        ...notes,
        ...waits.map(({ workload }) => `${identityKey(workload)} lacks a healthy new pod. A run waits for that first.`),
      ],
    };
  }

  /** What `apply` would do. */
  preview(): RestartReport {
    for (const { result } of this.pending().slice(this.settings.max)) result.outcome = 'postponed';
    return this.report(false);
  }

  async apply(): Promise<RestartReport> {
    const { state, force } = this.settings;
    try {
      if (force) await state?.save();
      if (!this.isOver) await this.concludeUnfinished();
      await this.restartAll();
    } catch (error) {
      if (!(error instanceof StateError)) throw error;
      this.stop(null, error.message);
    }
    return this.report(true);
  }
}
