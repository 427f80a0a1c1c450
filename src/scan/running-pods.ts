// Compares running pods with what the config would make of them, as far as each step can be checked after the fact.
import {
  creatorOf,
  podAsCreated,
  podAsSent,
  recordsAuthorship,
  recreation,
  withoutLaterMetadata,
} from '../drift/as-sent.ts';
import { dependsOnCreator, stepsRefusing, type Readmission } from '../drift/missed-steps.ts';
import { concerns, driftOf, type PodDrift } from '../drift/pod-drift.ts';
import { Templates } from '../drift/templates.ts';
import { readmitWithTenant, trustingCreatorOf, whyTenantUnchecked, withoutTenantSteps } from '../drift/tenant-steps.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { APPLIED_ANNOTATION, recordedNames, recordedRevisions } from '../engine/record.ts';
import type { StepResult } from '../engine/report.ts';
import { failedReadOf, type Step } from '../engine/step.ts';
import { fieldSetsBesideStatus } from '../kube/managed-fields.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import { tokenVolumeOf } from '../kube/token-volume.ts';
import { admitNew, type Admission } from '../simulate/creation.ts';
import { Drifts } from './drifts.ts';
import type { Modes } from './modes.ts';
import type { Owner, Owners } from './owners.ts';
import type { ExplainedPod, ScanReport, ScannedNamespace } from './report.ts';
import { budgetsCovering, type DisruptionBudget, type Surroundings } from './surroundings.ts';

/** A running pod in a namespace that enforces, and how it differs from a new one. */
export interface ScannedPod extends Omit<PodDrift, 'done'> {
  readonly pod: Pod;
  readonly namespace: ScannedNamespace;
  readonly owner: Owner | undefined;
  /** Those that cover it. Undefined if they may not be read. */
  readonly budgets: readonly DisruptionBudget[] | undefined;
  /** The pod that would take its place would be denied. */
  readonly isSuccessorDenied: boolean;
}

/** For a caller that acts on outdated pods, and needs more than the report has. It sees every workload before any pod. */
export interface PodObserver {
  onModes?(modes: Modes): void;
  onWorkload(workload: KubeObject): void;
  onPod(scanned: ScannedPod): void;
  onTerminatingPod(pod: Pod): void;
}

export interface RunningPodSettings {
  readonly modes: Modes;
  readonly surroundings: Surroundings;
  /** An older config to compare with. */
  readonly baseline?: Config;
  /** Whether to look for outdated pods. */
  readonly outdated?: boolean;
  /** Reports only what concerns these steps. All of them run all the same. */
  readonly onlySteps?: readonly string[];
  /** Needs `outdated`. With it, only workloads and pods are scanned. */
  readonly observer?: PodObserver;
}

export function ofChosenSteps<T extends { name: string }>(steps: readonly T[], { onlySteps }: RunningPodSettings): T[] {
  return steps.filter((step) => concerns(step, onlySteps));
}

const UNSURE = 'Nothing on these pods tells whether new ones would differ. Replace one to find out.';

interface ReadmittedPod extends Readmission {
  readonly pod: Pod;
  readonly namespace: ScannedNamespace;
}

/** Equal for two replicas of which admission has made the same. */
function fingerprintOf({ pod, steps }: ReadmittedPod): string {
  const { metadata, spec } = withoutLaterMetadata(podAsCreated(pod));
  const text = JSON.stringify([{ ...metadata, managedFields: fieldSetsBesideStatus(pod) }, spec, steps]);
  const token = tokenVolumeOf(spec);
  return token ? text.replaceAll(token, '') : text;
}

function whyUnchecked(step: Step, pod: Pod, { mode }: ScannedNamespace, failure?: Error): string | undefined {
  if (!step.takes.mutate.has('CREATE pods') && !step.takes.validate.has('CREATE pods')) return undefined;
  if (mode === 'unknown' && step.needsNamespace) return 'it depends on the namespace, which could not be read';
  if (failure) return `it ${failure.message}`;
  if (dependsOnCreator(step) && !creatorOf(pod)) return 'it depends on who created the pod, which nothing records';
  return undefined;
}

export class RunningPods {
  private readonly missed: Drifts;
  private readonly outdated: Drifts | undefined;
  private readonly unsure: Drifts | undefined;
  private readonly isAlone: boolean;
  private readonly templates = new Templates();
  /** The drift of the last pod. Pods are listed by name, so replicas follow each other. */
  private last?: { readonly fingerprint: string; readonly drift: PodDrift };

  constructor(
    private readonly config: Config,
    private readonly settings: RunningPodSettings,
    private readonly environment: Environment,
    private readonly owners: Owners,
    private readonly notes: Set<string>,
  ) {
    const { budgets, otherMutators } = settings.surroundings;
    this.isAlone = (settings.outdated ? otherMutators : settings.modes.otherWebhooks)?.length === 0;
    this.missed = new Drifts(config, owners, budgets);
    if (!settings.outdated) return;
    this.outdated = new Drifts(config, owners, budgets);
    this.unsure = new Drifts(config, owners, budgets);
  }

  addTemplateOf(workload: KubeObject): void {
    if (this.outdated) this.templates.add(workload);
  }

  /** The config without the namespace's own steps, if they cannot be checked for this pod. */
  private withCheckableTenant(config: Config, pod: Pod, { mode }: ScannedNamespace): Config {
    const reason = whyTenantUnchecked(this.config, pod, this.environment, mode !== 'unknown');
    if (!reason) return trustingCreatorOf(pod, config);
    this.notes.add(`Tenants' steps were not checked for some running pods: ${reason}.`);
    return withoutTenantSteps(config);
  }

  /** Only a read that has been tried can have failed, and the work that waited for it is done again. */
  private whyUnchecked(step: Step, config: Config, pod: Pod, namespace: ScannedNamespace): string | undefined {
    return whyUnchecked(step, pod, namespace, failedReadOf(step, config, namespace.name, this.environment.cluster));
  }

  /** The config without any step that cannot be checked for this pod. */
  private checkable(config: Config, pod: Pod, namespace: ScannedNamespace): Config {
    const steps = config.steps.filter((step) => !this.whyUnchecked(step, config, pod, namespace));
    return { ...this.withCheckableTenant(config, pod, namespace), steps };
  }

  /** What a new pod like this one would meet. */
  admitAsSent(config: Config, pod: Pod, namespace: ScannedNamespace): Admission {
    const request = recreation(podAsSent(pod, this.environment), 'pods');
    return admitNew(this.checkable(config, pod, namespace), request, this.environment);
  }

  async readmit(pod: Pod, namespace: ScannedNamespace): Promise<ReadmittedPod> {
    const { environment } = this;
    const { allowed, steps } = await environment.cluster.resolve(() =>
      readmitWithTenant(this.checkable(this.config, pod, namespace), pod, environment),
    );
    const results = this.config.steps.flatMap((step): StepResult[] => {
      const reason = this.whyUnchecked(step, this.config, pod, namespace);
      if (!reason) return steps.splice(0, 1);
      this.notes.add(`Step ${step.name} was not checked for some running pods: ${reason}.`);
      return [{ name: step.name, outcome: 'unmatched', reason: `not checked: ${reason}` }];
    });
    // What is left are the tenant's steps, which run first.
    return { pod, namespace, allowed, steps: [...steps, ...results] };
  }

  private findDrift({ pod, namespace, steps: readmitted }: ReadmittedPod): PodDrift {
    const config = this.withCheckableTenant(this.config, pod, namespace);
    const { limitRanges } = this.settings.surroundings;
    const unchecked = config.steps.filter((step) => this.whyUnchecked(step, config, pod, namespace));
    const applied = recordedNames(pod);
    const ranUnchecked = unchecked.filter(({ name }) => applied.includes(name));
    if (this.outdated && !config.annotate)
      this.notes.add('With annotate: false, pods do not tell which steps changed them, nor under which options.');
    if (this.outdated && !recordsAuthorship(pod))
      this.notes.add('Some pods have no managedFields, so nothing tells their own values from older defaults.');

    // Whoever created the pod, a step that has changed it did apply.
    const steps = config.steps.flatMap((step): Step[] => {
      if (!unchecked.includes(step)) return [step];
      const mode = step.enforceIn ? 'enforce' : step.mode;
      return ranUnchecked.includes(step)
        ? [{ ...step, match: undefined, except: undefined, enforceIn: undefined, mode }]
        : [];
    });
    const evidence = {
      pod,
      readmitted,
      template: this.templates.of(pod),
      limitRanges: limitRanges && (limitRanges.get(pod.metadata?.namespace ?? '') ?? []),
      isAlone: this.isAlone,
      isReplayable: !ranUnchecked.some(
        (step) =>
          (namespace.mode === 'unknown' && step.needsNamespace) ||
          failedReadOf(step, config, namespace.name, this.environment.cluster),
      ),
      baseline: this.settings.baseline,
    };
    return driftOf({ ...config, steps }, evidence, this.environment);
  }

  private async cachedDrift(readmitted: ReadmittedPod): Promise<PodDrift> {
    const fingerprint = fingerprintOf(readmitted);
    if (this.last?.fingerprint !== fingerprint)
      this.last = { fingerprint, drift: await this.environment.cluster.resolve(() => this.findDrift(readmitted)) };
    return this.last.drift;
  }

  /**
   * A step that ran on the pod would change it again if it has come to write more, or another webhook has undone its work.
   * The pod's owner can edit the record, so a step that refuses the pod as it is counts whatever that says.
   */
  private async withoutStepsThatRan(missed: StepResult[], readmitted: ReadmittedPod): Promise<StepResult[]> {
    const { pod, namespace } = readmitted;
    const applied = recordedNames(pod);
    const ran = this.isAlone ? [] : [...(recordedRevisions(pod)?.keys() ?? (this.outdated ? applied : []))];
    const doubtful = missed.filter(({ name, outcome }) => outcome === 'changed' && [...ran, ...applied].includes(name));
    if (doubtful.length === 0) return missed;
    const { findings, done } = await this.cachedDrift(readmitted);
    const certain = findings.flatMap(({ name, isCertain }) => (isCertain ? name : []));
    const excused = [...done, ...ran.filter((name) => !certain.includes(name))];
    const refusing = await this.environment.cluster.resolve(() =>
      stepsRefusing(this.checkable(this.config, pod, namespace), pod, this.environment),
    );
    return missed.filter(
      (step) => !doubtful.includes(step) || !excused.includes(step.name) || refusing.includes(step.name),
    );
  }

  /** @param isDenied for a pod whose owner has no template to judge */
  async add(readmitted: ReadmittedPod, isDenied: boolean): Promise<void> {
    const { pod, steps } = readmitted;
    const missed = ofChosenSteps(steps, this.settings).filter(
      ({ outcome }) => outcome === 'changed' || outcome === 'denied',
    );
    this.missed.add(pod, await this.withoutStepsThatRan(missed, readmitted), isDenied);
    if (!this.outdated) return;
    const { findings, failing, successor } = await this.cachedDrift(readmitted);
    this.settings.observer?.onPod({
      pod,
      findings,
      failing,
      successor,
      namespace: readmitted.namespace,
      owner: this.owners.of(pod),
      budgets: budgetsCovering(pod, this.settings.surroundings.budgets),
      isSuccessorDenied: isDenied || this.owners.deniesSuccessor(pod),
    });
    const wanted = ofChosenSteps(findings, this.settings);
    const certain = wanted.filter(({ isCertain }) => isCertain);
    const others = this.settings.surroundings.otherMutators ?? [];
    if (certain.length > 0 && others.length > 0)
      this.notes.add(`Some of the differences in an outdated pod may be the edits of ${listSome(others)}.`);
    const shown = (certain.length > 0 ? certain : wanted).map(({ name, outcome, reason }) => ({
      name,
      outcome,
      reason,
    }));
    (certain.length > 0 ? this.outdated : this.unsure)?.add(pod, shown, isDenied, failing);
  }

  /** Every step's result for one pod, whatever the namespace's mode. */
  async explain(pod: Pod, namespace: ScannedNamespace): Promise<ExplainedPod> {
    const { name = '', creationTimestamp } = pod.metadata ?? {};
    const applied = recordedNames(pod);
    const steps = ofChosenSteps((await this.readmit(pod, namespace)).steps, this.settings).map((step) =>
      step.outcome === 'unchanged' && applied.includes(step.name)
        ? { ...step, reason: `nothing left to change; ${APPLIED_ANNOTATION} lists it` }
        : step,
    );
    return { namespace: namespace.name, name, created: String(creationTimestamp), steps };
  }

  /** @param kubectl the start of a command for this cluster */
  report(kubectl: string): Pick<ScanReport, 'missed' | 'outdated' | 'unsure'> {
    const unsure = this.unsure?.report(kubectl).map((owner) => ({ ...owner, remedy: UNSURE, command: null }));
    return { missed: this.missed.report(kubectl), outdated: this.outdated?.report(kubectl), unsure };
  }
}
