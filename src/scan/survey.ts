// Takes a cluster's objects one at a time, and keeps only what would happen if they were created again.
import { targetKeyOf, wantedIn } from '../config/wanted-objects.ts';
import { asCreated, recordsAuthorship, recreation } from '../drift/as-sent.ts';
import { scannedStepOf } from '../drift/missed-steps.ts';
import { missedUpdate } from '../drift/missed-update.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { wouldDeny, type StepResult } from '../engine/report.ts';
import { failedReadOf } from '../engine/step.ts';
import { diff } from '../kube/json-patch.ts';
import { formatPointer, jsonEqual, valueAt } from '../kube/json.ts';
import { pluralOf, workloadOf } from '../kube/kinds.ts';
import type { KubeObject, Namespace, Pod } from '../kube/objects.ts';
import { hasFinished } from '../kube/pod.ts';
import { BAKED_REMEDY, bakedContainersIn } from '../simulate/baked-containers.ts';
import { differingAdmissions } from '../simulate/comparison.ts';
import { admitAlone, admitCreation, isAllowed, type Admission } from '../simulate/creation.ts';
import { isKeptClaim } from '../simulate/workloads.ts';
import type { Lister } from './lister.ts';
import { ownerFrom, Owners } from './owners.ts';
import { References } from './references.ts';
import {
  byIdentity,
  compareText,
  type Baked,
  type Difference,
  type ExplainedPod,
  type Identity,
  type Missed,
  type Recreated,
  type ScanReport,
  type ScannedNamespace,
} from './report.ts';
import { ofChosenSteps, RunningPods, type RunningPodSettings } from './running-pods.ts';

/** What differs in a pod or a claim is told at its template. Two denials are alike, whatever their reasons. */
function differenceOf(
  identity: Identity,
  old: readonly Admission[],
  now: readonly Admission[],
): Difference | undefined {
  const [allowed, baseline] = [isAllowed(now), { allowed: isAllowed(old) }];
  const pairs = allowed && baseline.allowed ? differingAdmissions(old, now) : [];
  const paths = pairs.flatMap((pair) => pair.paths.map((path) => formatPointer(pair.admission.path) + path));
  if (paths.length === 0 && allowed === baseline.allowed) return undefined;
  return { ...identity, paths: [...new Set(paths)].sort(compareText), allowed, baseline };
}

/** The edits and denials of some steps, to hold against another config's. */
function effectsOf(admissions: readonly Admission[], names: readonly string[]): unknown[] {
  const reports = admissions.flatMap(({ verdict }) => verdict.steps).filter(({ step }) => names.includes(step.name));
  return reports.flatMap(({ outcome, edits }): unknown[] => {
    if (outcome === 'changed') return edits.flatMap(({ before, after }) => diff(before, after));
    return outcome === 'denied' || outcome === 'failed' ? [outcome] : [];
  });
}

const SYNC = 'Any update lets the webhook make the edit, and patchbay sync sends an empty one.';
const WOULD_ROLL = 'Its next update gets the edit, and replaces its pods, so patchbay sync passes over it.';

interface SurveySettings extends RunningPodSettings, Pick<Environment, 'cluster' | 'kubeVersion'> {
  /** The command that updates a namespace's objects. */
  readonly syncIn?: (namespace: string) => string;
}

type Simulation = (config: Config) => Admission[];

const QUIET = ['unchanged', 'unmatched', 'exempt'];

function identityOf({ kind = '', metadata }: KubeObject, namespace = metadata?.namespace ?? ''): Identity {
  return { namespace, kind, name: metadata?.name ?? '' };
}

export class Survey {
  private readonly namespaces = new Map<string, { object?: Namespace; row: ScannedNamespace }>();
  private readonly owners = new Owners();
  private readonly recreated: Recreated[] = [];
  private readonly differences: Difference[] = [];
  private readonly pods: RunningPods;
  private readonly environment: Environment;
  private readonly missedObjects: Missed[] = [];
  private readonly baked: Baked[] = [];
  private readonly references: References;
  private readonly baselineReferences = new References();

  constructor(
    private readonly config: Config,
    private readonly settings: SurveySettings,
    readonly notes = new Set<string>(),
  ) {
    this.environment = { cluster: settings.cluster, kubeVersion: settings.kubeVersion, now: new Date() };
    this.references = new References(settings.onlySteps);
    this.pods = new RunningPods(config, settings, this.environment, this.owners, notes);
  }

  addNamespace(object: Namespace): void {
    const { name, deletionTimestamp } = object.metadata;
    const row = { name, ...this.settings.modes.of(object), objects: 0, pods: 0 };
    this.namespaces.set(name, { object, row: deletionTimestamp ? { ...row, terminating: true } : row });
  }

  /** A namespace that was not added has the mode `unknown`. */
  namespace(name: string): ScannedNamespace {
    const known = this.namespaces.get(name);
    if (known) return known.row;
    const row: ScannedNamespace = { name, mode: 'unknown', reason: 'it could not be read', objects: 0, pods: 0 };
    this.namespaces.set(name, { row });
    return row;
  }

  namespaceNames(): string[] {
    return [...this.namespaces.keys()];
  }

  namespaceObject(name: string): Namespace | undefined {
    return this.namespaces.get(name)?.object;
  }

  private record(identity: Identity, allowed: boolean, results: Recreated['steps']): void {
    this.namespace(identity.namespace).objects++;
    // Of a denied object, no change would be stored.
    const steps = ofChosenSteps(results, this.settings).filter(({ outcome }) =>
      allowed ? !QUIET.includes(outcome) : outcome === 'denied' || outcome === 'failed',
    );
    if (steps.length > 0) this.recreated.push({ ...identity, allowed, steps });
  }

  /** The config without the steps whose reads have failed for this scan's user, as they need not for the webhook. */
  private readable(config: Config, { namespace }: Identity): Config {
    const unread = config.steps.filter((step) => failedReadOf(step, config, namespace, this.settings.cluster));
    for (const { name } of unread) this.notes.add(`Step ${name} was not checked where its reads failed.`);
    return unread.length > 0 ? { ...config, steps: config.steps.filter((step) => !unread.includes(step)) } : config;
  }

  private async findBaked(
    identity: Identity,
    admissions: readonly Admission[],
    old: readonly Admission[],
  ): Promise<void> {
    const { baseline, cluster, observer } = this.settings;
    if (observer) return;
    const under = (config: Config, simulated: readonly Admission[]): Promise<StepResult[]> =>
      cluster.resolve(() =>
        simulated
          .flatMap((admission) => bakedContainersIn(this.readable(config, identity), admission, this.environment))
          .map(({ step, reason }) => ({ name: step, outcome: 'skipped', reason })),
      );
    const steps = ofChosenSteps(await under(this.config, admissions), this.settings);
    if (steps.length === 0) return;
    const inBaseline = baseline && jsonEqual(steps, ofChosenSteps(await under(baseline, old), this.settings));
    this.baked.push({ ...identity, steps, remedy: BAKED_REMEDY, ...(inBaseline && { inBaseline }) });
  }

  /** Notes what the object would need, and how it would fare under the baseline. */
  private async simulate(identity: Identity, simulation: Simulation): Promise<Record<'now' | 'old', Admission[]>> {
    const { baseline, cluster, onlySteps } = this.settings;
    const now = await cluster.resolve(() => simulation(this.readable(this.config, identity)));
    for (const { request, verdict } of now) this.references.add(identity, request.object ?? {}, verdict);
    if (!baseline) return { now, old: [] };
    const old = await cluster.resolve(() => simulation(this.readable(baseline, identity)));
    for (const { request, verdict } of old) this.baselineReferences.add(identity, request.object ?? {}, verdict);
    const isWanted = !onlySteps || !jsonEqual(effectsOf(old, onlySteps), effectsOf(now, onlySteps));
    const difference = isWanted && differenceOf(identity, old, now);
    if (difference) this.differences.push(difference);
    return { now, old };
  }

  private async recreate(identity: Identity, simulation: Simulation): Promise<Admission[]> {
    const { now, old } = await this.simulate(identity, simulation);
    const wouldHaveDenied = old.flatMap(({ verdict }) => verdict.steps.filter(wouldDeny).map(({ step }) => step.name));
    const results = now
      .flatMap(({ verdict }) => verdict.steps.map(scannedStepOf))
      .map((step) =>
        step.wouldDeny && wouldHaveDenied.includes(step.name) ? { ...step, inBaseline: true as const } : step,
      );
    this.record(identity, isAllowed(now), results);
    await this.findBaked(identity, now, old);
    return now;
  }

  /** For any object but a pod, of a resource that a step edits on UPDATE. */
  async addUpdatable(object: KubeObject, resource: string): Promise<void> {
    const identity = identityOf(object, resource === 'namespaces' ? object.metadata?.name : undefined);
    const { cluster, syncIn } = this.settings;
    if (this.namespace(identity.namespace).mode !== 'enforce') return;
    const missed = await cluster.resolve(() =>
      missedUpdate(this.readable(this.config, identity), object, resource, this.environment),
    );
    const steps = ofChosenSteps(missed?.steps ?? [], this.settings);
    if (steps.length === 0) return;
    const remedy = missed?.changesPodTemplate
      ? { remedy: WOULD_ROLL, command: null }
      : { remedy: SYNC, command: syncIn?.(identity.namespace) ?? null };
    this.missedObjects.push({ ...identity, pods: [], steps, ...remedy });
  }

  /** A workload must come before the ReplicaSets, Jobs and pods that it owns. */
  async addWorkload(workload: KubeObject): Promise<void> {
    const identity = identityOf(workload);
    const renewedBy = workloadOf(workload, this.config.workloads.kinds)?.renewedBy;
    const simulation: Simulation = (config) =>
      admitCreation(config, asCreated(workload), { ...this.environment, namespace: identity.namespace });
    const owner = this.owners.of(workload);
    const isOldRevision = owner && valueAt(workload, ['spec', 'replicas']) === 0;
    this.pods.addTemplateOf(workload);
    this.settings.observer?.onWorkload(workload);
    if (owner?.seen) {
      // An evicted pod comes back from its ReplicaSet's template, which need not be the owner's.
      const replacesPods = renewedBy === 'deletion' && !isOldRevision;
      const admissions = replacesPods
        ? await this.settings.cluster.resolve(() => simulation(this.readable(this.config, identity)))
        : [];
      return this.owners.add(workload, owner, !isAllowed(admissions.filter(({ role }) => role === 'pod')));
    }
    if (isOldRevision || workload.metadata?.deletionTimestamp) return;
    const admissions = await this.recreate(identity, simulation);
    const denied = !isAllowed(admissions.filter((admission) => !isKeptClaim(admission)));
    // One that has no template of its own, such as a Rollout with a workloadRef, leaves its ReplicaSets to speak for it.
    if (denied || admissions.length > 1) this.owners.add(workload, ownerFrom(workload, renewedBy, denied));
  }

  /** Neither a workload nor a pod. */
  async addOther(object: KubeObject, resource: string): Promise<void> {
    if (object.metadata?.deletionTimestamp) return;
    const request = recreation(asCreated(object), resource);
    await this.recreate(identityOf(object, request.namespace), (config) => [
      admitAlone(config, request, this.environment),
    ]);
  }

  async addPod(pod: Pod): Promise<void> {
    if (pod.metadata?.deletionTimestamp) return this.settings.observer?.onTerminatingPod(pod);
    if (hasFinished(pod)) return;
    const identity = identityOf(pod);
    const row = this.namespace(identity.namespace);
    const owner = this.owners.of(pod);
    if (owner?.type === 'Node') return;
    row.pods++;
    // Where Patchbay is not called, no pod has missed anything, and a restart would fix nothing.
    const shouldHaveSteps = row.mode === 'enforce' || row.mode === 'unknown';
    if (owner?.seen && !shouldHaveSteps) return;

    const readmitted = await this.pods.readmit(pod, row);
    // Without a template to judge, the pod itself is the best guide to what its successor will meet.
    let isDenied = false;
    if (!owner?.seen) {
      const { allowed, steps } = readmitted;
      this.record(identity, allowed, steps);
      const simulation: Simulation = (config) => [this.pods.admitAsSent(config, pod, row)];
      const { now, old } = await this.simulate(identity, simulation);
      isDenied = !isAllowed(now) || !allowed;
      // Otherwise nothing tells an injected container from one that was sent.
      if (recordsAuthorship(pod)) await this.findBaked(identity, now, old);
    }
    if (shouldHaveSteps) await this.pods.add(readmitted, isDenied);
  }

  explain(pod: Pod): Promise<ExplainedPod> {
    const row = this.namespace(pod.metadata?.namespace ?? '');
    return this.pods.explain(pod, row);
  }

  checkReferences(lister: Lister): ReturnType<References['check']> {
    return this.references.check(lister, this.notes, this.baselineReferences, ({ namespace, kind, name }) => {
      const { object, row } = this.namespaces.get(namespace) ?? {};
      const key = targetKeyOf({ apiResource: pluralOf(kind), name });
      return !!object && row?.mode === 'enforce' && wantedIn(this.config.objects ?? [], object).has(key);
    });
  }

  /** @param kubectl the start of a command for this cluster */
  report(
    kubectl: string,
  ): Pick<ScanReport, 'namespaces' | 'recreated' | 'missed' | 'outdated' | 'unsure' | 'baked' | 'differences'> {
    const pods = this.pods.report(kubectl);
    return {
      namespaces: [...this.namespaces.values()].map(({ row }) => row).sort((a, b) => compareText(a.name, b.name)),
      recreated: this.recreated.sort(byIdentity),
      ...pods,
      missed: [...pods.missed, ...this.missedObjects].sort(byIdentity),
      baked: this.baked.sort(byIdentity),
      differences: this.settings.baseline && this.differences.sort(byIdentity),
    };
  }
}
