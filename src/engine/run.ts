// Runs a plan's stages, and does between them what the API server does between the webhook's calls.
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject } from '../kube/objects.ts';
import { withStoredPodResources } from '../kube/pod-level-resources.ts';
import { subjectOf, type Attributes } from './attributes.ts';
import { sizeOfRequest } from './budgets.ts';
import { runStage, type StageResult } from './chain.ts';
import type { Plan } from './config.ts';
import { POD_CREATION } from './handles.ts';
import { Handover } from './handover.ts';
import type { Run } from './outcome.ts';
import { withCreationEdits } from './reapply.ts';
import { withRecord } from './record.ts';
import { withOwnValuesReconciled } from './reinvocation.ts';
import type { Stage } from './stage.ts';
import { withTokenMounts } from './token-mounts.ts';

export interface PlanResult extends StageResult {
  /** The attributes as the last stage saw them. */
  readonly attributes: Attributes;
  /** Set if a stage has edited on the client's behalf. The later runs, and the object, are then in decoded form. */
  readonly handover?: Handover;
  /** The notices that are about no one step. */
  readonly notices: Plan['notices'];
}

/** The pod with its defaults. A malformed one stays as it is, so that the step which stumbles over it is the one that fails. */
export function decoded(pod: KubeObject, { kubeVersion }: Attributes): KubeObject {
  try {
    return withDefaults(pod, kubeVersion);
  } catch {
    return pod;
  }
}

/** Runs a validating stage on what mutating has made, as `/validate` would receive that. */
export function validateMutated(plan: Plan, stage: Stage, attributes: Attributes, object: KubeObject): readonly Run[] {
  if (attributes.key === POD_CREATION && stage.steps.length > 0) {
    if (object !== attributes.request.object && !plan.budgets.isHeavy) object = decoded(object, attributes);
    object = withStoredPodResources(object, attributes.kubeVersion);
  }
  return runStage(stage, attributes, object).runs;
}

/** Steps get a second apply as if the client had sent what they did on creation. */
function withReapplied(plan: Plan): Plan {
  const reapplied = plan.asCreation && withCreationEdits(plan, (creation) => run(creation).object);
  if (!reapplied) return plan;
  const request = { ...plan.attributes.request, object: reapplied.object };
  const attributes = { ...plan.attributes, request, size: sizeOfRequest(request) };
  return { ...plan, attributes, notices: [...plan.notices, ...reapplied.notices] };
}

export function run(planned: Plan): PlanResult {
  const plan = withReapplied(planned);
  const { notices } = plan;
  let { attributes } = plan;
  let object = subjectOf(attributes.request);
  let runs: readonly Run[] = [];
  let handover: Handover | undefined;
  for (const stage of plan.stages) {
    if (stage.phase === 'validate' && plan.phases !== 'validate') {
      runs = runs.concat(validateMutated(plan, stage, attributes, object));
      continue;
    }
    if (stage.phase === 'mutate' && !stage.actsForClient && attributes.key === POD_CREATION)
      object = withOwnValuesReconciled(stage, attributes, object, plan.budgets);
    const result = runStage(stage, attributes, object);
    runs = runs.concat(result.runs);
    if (!result.object) return { runs, attributes, handover, notices };
    if (!stage.actsForClient) {
      object = withRecord(plan, runs, result.object);
      if (plan.phases === 'mutate') object = withTokenMounts(stage, attributes, result.runs, object);
    } else if (result.object !== object) {
      handover = new Handover(result.object, attributes.kubeVersion);
      object = handover.decoded;
      const request = { ...attributes.request, object };
      const beforeHandover = subjectOf(plan.attributes.request);
      attributes = { ...attributes, request, size: sizeOfRequest(request), beforeHandover };
    }
  }
  return { runs, object, attributes, handover, notices };
}
