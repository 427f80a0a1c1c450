// Admits a workload's pods and claims as its cluster would, all of them on the budgets of one request.
import { sizeOf } from '../../engine/budgets.ts';
import type { Config, Phases } from '../../engine/config.ts';
import { readIn, type DeclaredRead } from '../../engine/handles.ts';
import type { Environment } from '../../engine/plan.ts';
import { ReadFailure } from '../../engine/snapshot.ts';
import { decide, isPatched, type Verdict } from '../../engine/verdict.ts';
import type { AdmissionRequest } from '../../kube/admission.ts';
import { withDefaults } from '../../kube/model/stored-form.ts';
import type { Claim, KubeObject, Pod } from '../../kube/objects.ts';
import { runningContainers } from '../../kube/pod.ts';
import {
  defaultClassAmong,
  namesNoClass,
  PLUGIN_READS,
  resourceDefaultsOf,
  withDefaultClass,
  withResourceDefaults,
  type ResourceDefaults,
} from '../built-in-admission.ts';
import { requestForDependent } from '../creation.ts';
import type { Placeholders } from '../placeholders.ts';
import { shapeFindings } from '../shape.ts';
import type { Dependent } from '../workloads.ts';

/** In units of work: for each simulated request, and for each value of an object that is made or checked. */
const COST = { request: 10_000, value: 30 };

/** Each method throws `OverBudget` once a budget is used up: from then on, a step's failure says nothing of the pod. */
export class Simulator {
  constructor(
    private readonly namespace: string,
    private readonly environment: Required<Environment>,
  ) {}

  /** For going through a value outside the engine. */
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
    const pod = filled(request.object as Pod);
    const atOnce = this.decide(config, request, pod);
    if (atOnce.allowed) return atOnce;
    // LimitRanger runs again after a patch, so a container that a step has added gets the defaults before it is judged.
    const mutated = this.decide(config, request, pod, 'mutate');
    if (!isPatched(mutated)) return atOnce;
    return this.decide(config, request, filled(withDefaults(mutated.object as Pod)));
  }

  private decide(config: Config, request: AdmissionRequest, object: KubeObject, phases: Phases = 'both'): Verdict {
    const { budgets } = this.environment;
    budgets.mutate.spend(COST.request);
    const verdict = decide(config, { ...request, object }, phases, this.environment);
    budgets.settle();
    return verdict;
  }
}
