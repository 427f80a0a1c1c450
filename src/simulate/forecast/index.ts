// What will happen to the pods and claims of a workload that is being applied, or to a pod's claims, and how sure that is.
import { sizeOf } from '../../engine/budgets.ts';
import type { Config, Phases } from '../../engine/config.ts';
import { readIn, type DeclaredRead } from '../../engine/handles.ts';
import type { Notice } from '../../engine/notices.ts';
import { denialCode } from '../../engine/outcome.ts';
import type { Environment } from '../../engine/plan.ts';
import type { StepReport } from '../../engine/report.ts';
import { ReadFailure, Snapshot } from '../../engine/snapshot.ts';
import { readsOfStep, type Step } from '../../engine/step.ts';
import { decide, type Verdict } from '../../engine/verdict.ts';
import type { AdmissionRequest } from '../../kube/admission.ts';
import { jsonEqual, valueAt, type Path } from '../../kube/json.ts';
import { groupKindOf, workloadOf } from '../../kube/kinds.ts';
import { resourceDefaultsOf, type ResourceDefaults } from '../../kube/limit-range.ts';
import { withDefaults } from '../../kube/model/stored-form.ts';
import type { Claim, KubeObject, Pod } from '../../kube/objects.ts';
import { runningContainers } from '../../kube/pod.ts';
import { OverBudget } from '../../kube/work-budget.ts';
import { brokenSelectorNotices } from '../broken-selector.ts';
import { defaultClassAmong, namesNoClass, PLUGIN_READS, withDefaultClass } from '../built-in-admission.ts';
import { requestForDependent } from '../creation.ts';
import { decideWithRefill, withResourceDefaults } from '../limit-ranger.ts';
import { OTHER_PLACEHOLDERS, PLACEHOLDERS, type Placeholders } from '../placeholders.ts';
import { podTemplatesOf } from '../pod-templates.ts';
import { shapeFindings } from '../shape.ts';
import {
  claimTemplatesOf,
  dependentsOf,
  ephemeralClaimsOf,
  isKeptClaim,
  type Dependent,
  type Provenance,
} from '../workloads.ts';
import {
  mayCheckImages,
  OPERATOR,
  triggeredContainersOf,
  unknownBehind,
  unknownOfReads,
  withoutPendingImages,
} from './unknowns.ts';

export interface Denial {
  readonly report: StepReport;
  /** The audited step that would have to be enforced for it to come: the denying one, or one whose edit it denies. */
  readonly ifEnforced?: string;
  /** What it rests on, if the simulation cannot know that. */
  readonly dependsOn?: string;
}

/** What will happen to one pod or claim. */
export interface Prediction extends Pick<Provenance, 'role' | 'label'> {
  readonly denials: readonly Denial[];
  readonly steps: readonly StepReport[];
  /** All that its controller would be told. */
  readonly notices: readonly Notice[];
}

interface Forecast {
  readonly predictions: readonly Prediction[];
  /** The budget ran out, and the other pods and claims have no prediction. */
  readonly isCutShort: boolean;
}

export interface ForecastOptions extends Required<Environment> {
  /** The configs that are active too during a rollout. */
  readonly otherConfigs?: readonly Config[];
  /** The namespace is audited, so the workload has yet to get the steps' edits. */
  readonly isAudited?: boolean;
}

/** In units of work: for each simulated request, and for each value of an object that is made or checked. */
const COST = { request: 10_000, value: 30 };

/**
 * Admits a workload's pods and claims as its cluster would, all of them on the budgets of one request. Each method throws
 * `OverBudget` once a budget is used up: from then on, a step's failure says nothing of the pod.
 */
class Simulator {
  constructor(
    private readonly namespace: string,
    private readonly environment: Required<Environment>,
  ) {}

  /** Charges the budget for going through a value outside the engine. */
  charge(value: unknown, times = 1): void {
    this.environment.budgets.mutate.spend(sizeOf(value) * times * COST.value);
  }

  /** What the steps would make of the request's own object, such as a DaemonSet that `node-selector` narrows. */
  edit(config: Config, request: AdmissionRequest): KubeObject {
    const sent = request.object ?? {};
    const { object } = this.decide(config, request, sent, 'mutate');
    // A step may have put anything there.
    return object === sent || shapeFindings(object).length > 0 ? sent : withDefaults(object);
  }

  admit(config: Config, dependent: Dependent, placeholders: Placeholders): Verdict {
    const { namespace, environment } = this;
    this.charge(dependent.object);
    const request = requestForDependent(config, dependent, { ...environment, namespace, placeholders });
    const object = request.object as KubeObject;
    if (dependent.role === 'claim') {
      const name = namesNoClass(object) && defaultClassAmong(this.list(PLUGIN_READS.storageClasses));
      return this.decide(config, request, name ? withDefaultClass(object as Claim, name, placeholders.user) : object);
    }
    const defaults = resourceDefaultsOf(this.list(PLUGIN_READS.limitRanges));
    return defaults ? this.admitWith(defaults, config, request) : this.decide(config, request, object);
  }

  private list(read: DeclaredRead): readonly KubeObject[] {
    const objects = this.environment.cluster.list(readIn(read, this.namespace));
    return objects instanceof ReadFailure ? [] : objects;
  }

  private admitWith(defaults: ResourceDefaults, config: Config, request: AdmissionRequest): Verdict {
    const filled = (pod: Pod): Pod => {
      this.charge(defaults, runningContainers(pod).length);
      return withResourceDefaults(pod, defaults);
    };
    const decideOn = (pod: Pod, phases: Phases): Verdict => this.decide(config, request, pod, phases);
    return decideWithRefill(filled(request.object as Pod), filled, decideOn, this.environment.kubeVersion);
  }

  private decide(config: Config, request: AdmissionRequest, object: KubeObject, phases: Phases = 'both'): Verdict {
    const { budgets } = this.environment;
    budgets.mutate.spend(COST.request);
    const verdict = decide(config, { ...request, object }, phases, this.environment);
    budgets.settle();
    return verdict;
  }
}

interface Simulated {
  readonly verdict: Verdict;
  readonly denials: Denial[];
}

function denialsIn({ steps }: Verdict): Denial[] {
  return steps.flatMap((own) => {
    const { audited, consequences } = own;
    return [own, ...(typeof consequences === 'object' ? consequences : [])]
      .filter(({ result }) => denialCode(result) !== undefined)
      .map((report) => ({ report, ifEnforced: audited && own.step.name }));
  });
}

class Forecaster {
  readonly predictions: Prediction[] = [];
  private readonly workload: KubeObject;
  private readonly first: Placeholders;
  private readonly second: Placeholders;
  private readonly triggered: ReadonlySet<unknown>;

  constructor(
    private readonly config: Config,
    private readonly otherConfigs: readonly Config[],
    private readonly request: AdmissionRequest,
    private readonly cluster: Snapshot,
    private readonly simulator: Simulator,
  ) {
    const workload = (this.workload = request.object ?? {});
    // A StatefulSet's first ordinal is no guess.
    const start = valueAt(workload, ['spec', 'ordinals', 'start']);
    const ordinal = typeof start === 'number' ? start : 0;
    this.first = { ...PLACEHOLDERS, ordinal };
    this.second = { ...OTHER_PLACEHOLDERS, ordinal };
    this.triggered = triggeredContainersOf(workload);
  }

  /** Throws `OverBudget`. */
  run(isAudited: boolean): void {
    const { config, request, simulator } = this;
    const { kinds } = config.workloads;
    const oldWorkload = request.oldObject;
    simulator.charge([this.workload, oldWorkload]);
    if (shapeFindings(this.workload).length > 0) return;
    const workload = isAudited ? simulator.edit(config, request) : this.workload;
    if (groupKindOf(workload) === 'Pod') return this.predictClaims(workload, []);
    // Each of a StatefulSet's claims gets a copy of its selector.
    simulator.charge(valueAt(workload, ['spec', 'selector']), claimTemplatesOf(workload).length);
    if (oldWorkload && jsonEqual(podTemplatesOf(this.workload, kinds), podTemplatesOf(oldWorkload, kinds))) return;

    for (const [dependent, variant] of this.withVariants((placeholders) =>
      dependentsOf(workload, placeholders, kinds),
    )) {
      const admitted = this.predict(dependent, variant);
      if (admitted) this.predictClaims(admitted, dependent.path);
    }
  }

  private predictClaims(pod: KubeObject, path: Path): void {
    for (const [claim, variant] of this.withVariants((placeholders) => ephemeralClaimsOf(pod, path, placeholders)))
      this.predict(claim, variant);
  }

  /** A variant has other made-up values. Only a denial is worth that second simulation, so variants are made on demand. */
  private withVariants(makeAll: (placeholders: Placeholders) => Dependent[]): [Dependent, () => Dependent][] {
    let others: Dependent[] | undefined;
    return makeAll(this.first).map((dependent, index) => [
      dependent,
      () => (others ??= makeAll(this.second))[index] ?? dependent,
    ]);
  }

  /** Gives the object as it would be stored, unless it is denied. */
  private predict(dependent: Dependent, variant: () => Dependent): KubeObject | undefined {
    const { config, workload, cluster } = this;
    const { verdict, denials: found } = this.simulate(config, dependent, this.first);
    const again = found.length > 0 ? this.simulate(config, variant(), this.second).denials : [];
    const isDenied = found.some(({ ifEnforced }) => !ifEnforced);
    const isAdmittedByOther = isDenied && this.isAdmittedByOtherConfig(dependent);
    // Tenants' steps run for some operators only.
    const mayLackEdits =
      !dependent.controller && verdict.steps.some(({ step, edits }) => step.origin === 'tenant' && edits.length > 0);
    const unknownOf = (denial: Denial): string | undefined => {
      if (isAdmittedByOther && !denial.ifEnforced) return "which config stays once Patchbay's own rollout has ended";
      if (mayLackEdits) return OPERATOR;
      // Its claim templates cannot be changed, and its pods go on with the claims that they have.
      if (this.request.oldObject && isKeptClaim(dependent)) return 'whether a new replica needs one';
      // An earlier step's edit may be what the denying one misses, so the reads of every step that edits count too.
      const reads = config.steps
        .filter(
          ({ name, takes, mutator }) => name === denial.report.step.name || (takes.mutate.size > 0 && !mutator.isGuard),
        )
        .flatMap((step) => readsOfStep(step, config.reads));
      const unknown =
        unknownBehind(denial.report, dependent, workload, cluster) ??
        unknownOfReads(reads, this.request.namespace ?? '', cluster);
      if (unknown || again.some(({ ifEnforced }) => ifEnforced === denial.ifEnforced)) return unknown;
      return 'a value that only the controller knows, such as a generated name';
    };
    const denials = found.map((denial) => ({ ...denial, dependsOn: unknownOf(denial) }));
    const { steps } = verdict;
    const broken =
      dependent.role === 'pod'
        ? brokenSelectorNotices(workload, dependent.owner, verdict.original as Pod, verdict)
        : [];
    const notices = [...verdict.notices, ...broken];
    this.predictions.push({ role: dependent.role, label: dependent.label, denials, steps, notices });
    return isDenied ? undefined : verdict.object;
  }

  private isAdmittedByOtherConfig(dependent: Dependent): boolean {
    return this.otherConfigs.some((config) =>
      this.simulate(config, dependent, this.first).denials.every(({ ifEnforced }) => ifEnforced),
    );
  }

  /**
   * Where a container's image is yet to come, a step that denies and looks at images is taken out of the chain. It then
   * validates the chain's result without that container.
   */
  private simulate(config: Config, dependent: Dependent, placeholders: Placeholders): Simulated {
    const admit = (steps: readonly Step[], object: KubeObject): Simulated => {
      const verdict = this.simulator.admit({ ...config, steps }, { ...dependent, object }, placeholders);
      return { verdict, denials: denialsIn(verdict) };
    };
    const imageCheckersIn = ({ denials }: Simulated): Step[] =>
      denials.map(({ report }) => report.step).filter(mayCheckImages);

    let simulated = admit(config.steps, dependent.object);
    const isPending = dependent.role === 'pod' && withoutPendingImages(dependent.object as Pod, this.triggered);
    if (!isPending) return simulated;
    const takenOut = new Set<string>();
    while (imageCheckersIn(simulated).length > 0) {
      for (const step of imageCheckersIn(simulated)) takenOut.add(step.name);
      const others = config.steps.filter((step) => !takenOut.has(step.name));
      simulated = admit(others, dependent.object);
    }
    const rest = takenOut.size > 0 && withoutPendingImages(simulated.verdict.object as Pod, this.triggered);
    if (!rest || runningContainers(rest).length === 0) return simulated;
    const more = admit(config.steps, rest).denials.filter((denial) => takenOut.has(denial.report.step.name));
    return { ...simulated, denials: [...simulated.denials, ...more] };
  }
}

/**
 * For the request that creates a pod or a workload, or updates a workload. An update that leaves the templates alone
 * has no predictions.
 */
export function forecast(config: Config, request: AdmissionRequest, options: ForecastOptions): Forecast {
  const { object, operation, namespace = '' } = request;
  const isNewPod = operation === 'CREATE' && object && groupKindOf(object) === 'Pod';
  if (!isNewPod && !(object && workloadOf(object, config.workloads.kinds)))
    return { predictions: [], isCutShort: false };
  const { isAudited = false } = options;
  // As for pods, an audited namespace hears of this replica's config alone.
  const otherConfigs = (!isAudited && options.otherConfigs) || [];
  const forecaster = new Forecaster(config, otherConfigs, request, options.cluster, new Simulator(namespace, options));
  try {
    forecaster.run(isAudited);
    return { predictions: forecaster.predictions, isCutShort: false };
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    return { predictions: forecaster.predictions, isCutShort: true };
  }
}
