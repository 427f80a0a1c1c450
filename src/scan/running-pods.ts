// Compares running pods with what the config would make of them, as far as each step can be checked after the fact.
import { podAsSent } from '../drift/as-sent.ts';
import { dependsOnCreator, type Readmission } from '../drift/missed-steps.ts';
import { creatorOf, recreation } from '../drift/recreation.ts';
import { readmitWithTenant, trustingCreatorOf, whyTenantUnchecked, withoutTenantSteps } from '../drift/tenant-steps.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { APPLIED_ANNOTATION, recordedNames } from '../engine/record.ts';
import type { StepResult } from '../engine/report.ts';
import type { Step } from '../engine/step.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { admitAlone, type Admission } from '../simulate/creation.ts';
import { Drifts } from './drifts.ts';
import { OutdatedPods } from './outdated-pods.ts';
import type { Owners } from './owners.ts';
import type { ExplainedPod, Report, ScannedNamespace } from './report.ts';
import type { Surroundings } from './surroundings.ts';

export interface RunningPodSettings {
  readonly surroundings: Surroundings;
  /** An older config to compare with. */
  readonly baseline?: Config;
  /** Whether to look for outdated pods. */
  readonly outdated?: boolean;
}

interface ReadmittedPod extends Readmission {
  readonly pod: Pod;
  readonly namespace: ScannedNamespace;
}

function whyUnchecked(step: Step, pod: Pod, { mode }: ScannedNamespace): string | undefined {
  if (!step.takes.mutate.has('CREATE pods') && !step.takes.validate.has('CREATE pods')) return undefined;
  if (mode === 'unknown' && step.needsNamespace) return 'it depends on the namespace, which could not be read';
  if (dependsOnCreator(step) && !creatorOf(pod)) return 'it depends on who created the pod, which nothing records';
  return undefined;
}

export class RunningPods {
  private readonly missed: Drifts;
  private readonly outdated: { readonly finder: OutdatedPods; readonly found: Drifts } | undefined;

  constructor(
    private readonly config: Config,
    { surroundings, baseline, outdated }: RunningPodSettings,
    private readonly environment: Environment,
    owners: Owners,
    private readonly notes: Set<string>,
  ) {
    const drifts = (): Drifts => new Drifts(config, owners, surroundings.budgets);
    this.missed = drifts();
    if (outdated) this.outdated = { finder: new OutdatedPods(baseline, surroundings, notes), found: drifts() };
  }

  addTemplateOf(workload: KubeObject): void {
    this.outdated?.finder.templates.add(workload);
  }

  /** The config without the namespace's own steps, if they cannot be checked for this pod. */
  private withCheckableTenant(config: Config, pod: Pod, { mode }: ScannedNamespace): Config {
    const reason = whyTenantUnchecked(this.config, pod, this.environment, mode !== 'unknown');
    if (!reason) return trustingCreatorOf(pod, config);
    this.notes.add(`Tenants' steps were not checked for some running pods: ${reason}.`);
    return withoutTenantSteps(config);
  }

  /** The config without any step that cannot be checked for this pod. */
  private checkable(config: Config, pod: Pod, namespace: ScannedNamespace): Config {
    const steps = config.steps.filter((step) => !whyUnchecked(step, pod, namespace));
    return { ...this.withCheckableTenant(config, pod, namespace), steps };
  }

  /** What a new pod like this one would meet. */
  admitAsSent(config: Config, pod: Pod, namespace: ScannedNamespace): Admission {
    const request = recreation(podAsSent(pod, this.environment.cluster), 'pods');
    return admitAlone(this.checkable(config, pod, namespace), request, this.environment);
  }

  async readmit(pod: Pod, namespace: ScannedNamespace): Promise<ReadmittedPod> {
    const { environment } = this;
    const { allowed, steps } = await environment.cluster.resolve(() =>
      readmitWithTenant(this.checkable(this.config, pod, namespace), pod, environment),
    );
    const results = this.config.steps.flatMap((step): StepResult[] => {
      const reason = whyUnchecked(step, pod, namespace);
      if (!reason) return steps.splice(0, 1);
      this.notes.add(`Step ${step.name} was not checked for some running pods: ${reason}.`);
      return [{ name: step.name, outcome: 'unmatched', reason: `not checked: ${reason}` }];
    });
    // What is left are the tenant's steps, which run first.
    return { pod, namespace, allowed, steps: [...steps, ...results] };
  }

  /** @param isDenied for a pod whose owner has no template to judge */
  async add({ pod, namespace, steps }: ReadmittedPod, isDenied: boolean): Promise<void> {
    const missed = steps.filter(({ outcome }) => outcome === 'changed' || outcome === 'denied');
    this.missed.add(pod, missed, isDenied);
    const { outdated, environment } = this;
    if (!outdated) return;
    const unchecked = this.config.steps.filter((step) => whyUnchecked(step, pod, namespace));
    const findings = { readmitted: steps, unchecked, knowsNamespace: namespace.mode !== 'unknown' };
    const config = this.withCheckableTenant(this.config, pod, namespace);
    const older = await environment.cluster.resolve(() => outdated.finder.stepsOf(config, pod, findings, environment));
    // Recreation would change a pod that has missed a step too. Where both speak of a step, the older value says more.
    const lacking = missed.filter(
      ({ name, outcome }) => outcome === 'changed' && !older.some((step) => step.name === name),
    );
    outdated.found.add(pod, [...lacking, ...older], isDenied);
  }

  /** Every step's result for one pod, whatever the namespace's mode. */
  async explain(pod: Pod, namespace: ScannedNamespace): Promise<ExplainedPod> {
    const { name = '', creationTimestamp } = pod.metadata ?? {};
    const applied = recordedNames(pod);
    const steps = (await this.readmit(pod, namespace)).steps.map((step) =>
      step.outcome === 'unchanged' && applied.includes(step.name)
        ? { ...step, reason: `nothing left to change; ${APPLIED_ANNOTATION} lists it` }
        : step,
    );
    return { namespace: namespace.name, name, created: String(creationTimestamp), steps };
  }

  /** @param kubectl the start of a command for this cluster */
  report(kubectl: string): Pick<Report, 'missed' | 'outdated'> {
    return { missed: this.missed.report(kubectl), outdated: this.outdated?.found.report(kubectl) };
  }
}
