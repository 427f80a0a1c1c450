// Which steps run on a request, in which stages, and what has to be read first.
import type { AdmissionRequest } from '../kube/admission.ts';
import { DEFAULT_KUBE_VERSION, type KubeVersion } from '../kube/version.ts';
import { keyOf, readNamespace, readParent } from './attributes.ts';
import { Budgets, sizeOfRequest, WORK_LIMIT, type StageBudgets } from './budgets.ts';
import type { Config, Phases, Plan } from './config.ts';
import type { Phase } from './handles.ts';
import type { Snapshot } from './snapshot.ts';
import type { Stage } from './stage.ts';
import { stepsHandling } from './step.ts';

/** What a request is decided with, besides its config. */
export interface Environment {
  readonly cluster: Snapshot;
  /** By default, the request gets full budgets of its own. */
  readonly budgets?: Budgets;
  readonly now?: Date;
  readonly kubeVersion?: KubeVersion;
}

export function platformStage(
  { steps: allSteps, attributes, record }: Plan,
  phase: Phase,
  budgets: StageBudgets,
): Stage {
  const steps = stepsHandling(allSteps, attributes.key)[phase];
  return { phase, steps, allSteps, budgets, canDeny: true, isUnrecorded: !record.namesSteps };
}

/** Starts the reads that the steps declare, so that the chain need not be abandoned halfway for one of them. */
function prefetch({ steps, attributes, phases }: Plan): void {
  const handling = stepsHandling(steps, attributes.key);
  const own = phases === 'mutate' || phases === 'validate' ? handling[phases] : handling.any;
  // What an audited step would bring about depends on the steps of the other phase too.
  const mayRun = own.every(({ mode }) => mode === 'enforce') ? own : handling.any;
  if (mayRun.some((step) => step.needsNamespace)) readNamespace(attributes);
  if (attributes.request.subResource && mayRun.some((step) => step.takes.withParent.has(attributes.key)))
    readParent(attributes);
}

export function plan(config: Config, request: AdmissionRequest, phases: Phases, environment: Environment): Plan {
  const {
    cluster,
    budgets = new Budgets(WORK_LIMIT),
    now = new Date(),
    kubeVersion = DEFAULT_KUBE_VERSION,
  } = environment;
  const { reads } = config;
  let planned: Plan = {
    attributes: { request, key: keyOf(request), now, kubeVersion, cluster, reads, size: sizeOfRequest(request) },
    phases,
    budgets,
    steps: config.steps,
    stages: [],
    notices: [],
    // The API server drops a subresource's change to the metadata.
    record: { always: false, namesSteps: config.annotate && !request.subResource },
  };
  for (const [extension, settings] of config.extensions) planned = extension.extendPlan(planned, settings);
  prefetch(planned);

  const stages = [...planned.stages];
  if (phases !== 'validate') stages.push(platformStage(planned, 'mutate', budgets.forPhase('mutate')));
  if (phases !== 'mutate') stages.push(platformStage(planned, 'validate', budgets.forPhase('validate')));
  if (request.operation !== 'UPDATE' || request.subResource || phases === 'validate' || phases === 'audit')
    return { ...planned, stages };
  const asCreation: Plan['asCreation'] = (object, steps) => {
    const creation = { ...request, operation: 'CREATE', object, oldObject: null } as const;
    return plan({ ...config, steps, annotate: false }, creation, 'mutate', { cluster, budgets, now, kubeVersion });
  };
  return { ...planned, stages, asCreation };
}
