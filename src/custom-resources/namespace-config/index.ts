// A NamespaceConfig holds a tenant's own steps, which run on the namespace's new pods before the platform's.
import { POD_CREATION, podCreation } from '../../engine/handles.ts';
import type { Notice } from '../../engine/notices.ts';
import { ReadFailure, type Snapshot } from '../../engine/snapshot.ts';
import type { Step } from '../../engine/step.ts';
import { SIMULATED } from '../../kube/admission.ts';
import { matchesAnyGlob } from '../../kube/glob.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { quote } from '../../kube/text.ts';
import { compileMatch } from '../../steps/compile.ts';
import { compiledOnce, Ignored, ignoredNotice, listOfKind, tooManyMessage, type CustomKind } from '../kind.ts';
import { compileTenantSteps } from './compile.ts';
import { mutatorProblem, specSchema, tenantsSchema, type TenantPolicy } from './schema.ts';
import { withTenantStage } from './stage.ts';

const MAX_PER_NAMESPACE = 10;

/** Requesters with more rights than any tenant. */
const POWERFUL = {
  users: ['kubernetes-admin', 'system:serviceaccount:kube-system:default'],
  groups: ['system:masters', 'system:serviceaccounts', 'system:serviceaccounts:kube-system', 'system:authenticated'],
};

function stepsOfObject(object: KubeObject, policy: TenantPolicy): readonly Step[] | Ignored {
  const steps = compiledOnce(namespaceConfig, object);
  if (steps instanceof Ignored) return steps;
  const problem = steps.map(({ reference }) => mutatorProblem(policy, reference)).find(Boolean);
  return problem ? new Ignored(problem) : steps;
}

/** A namespace's own steps, and a notice for each object that is ignored. Undefined if they cannot be read. */
export function tenantStepsIn(
  namespace: string,
  policy: TenantPolicy,
  cluster: Snapshot,
): { steps: Step[]; notices: Notice[] } | undefined {
  const { omittedSteps } = policy;
  if (omittedSteps === 'all') return undefined;
  const objects = cluster.list(listOfKind(namespaceConfig, namespace));
  if (objects instanceof ReadFailure) return undefined;
  const steps: Step[] = [];
  const notices: Notice[] = [];
  for (const [index, object] of objects.slice(0, MAX_PER_NAMESPACE + 1).entries()) {
    const found =
      index < MAX_PER_NAMESPACE ? stepsOfObject(object, policy) : new Ignored(tooManyMessage(namespaceConfig));
    if (found instanceof Ignored) notices.push(ignoredNotice(namespaceConfig, object, found));
    else steps.push(...found.filter(({ name }) => !omittedSteps?.has(name)));
  }
  return { steps, notices };
}

export const namespaceConfig: CustomKind<TenantPolicy, readonly Step[]> = {
  kind: 'NamespaceConfig',
  plural: 'namespaceconfigs',
  description: "Steps that Patchbay runs on this namespace's new pods, before the platform's own.",
  spec: specSchema,
  columns: {},
  accessByRole: { admin: 'write', edit: 'read' },
  handles: [{ ...podCreation, phase: 'mutate' }],
  configKey: 'tenants',
  settingsSchema: tenantsSchema,
  maxPerNamespace: MAX_PER_NAMESPACE,
  ifUnreadable: "tenants' steps are left out",
  compile: compileTenantSteps,
  stepsOf: (steps) => steps,
  mutatorsOf: ({ mutators }) => mutators,
  describeEffect: () => 'its steps run on new pods, if the namespace has opted in',

  compileSettings(written, { values, except = [] }, report) {
    const match = compileMatch(written, report, values) ?? [];
    const settings = tenantsSchema.safeParse(written).data;
    return settings && { ...settings, match, except };
  },

  checkSettings(policy) {
    const warnings = (['users', 'groups'] as const).flatMap((key) => {
      const name = POWERFUL[key].find((powerful) => matchesAnyGlob(policy[key], powerful));
      if (!name) return [];
      return `tenants.${key} takes in ${name}, so a tenant can add to the pods of requesters with more rights; name fewer`;
    });
    return { warnings, expressions: policy.match.flatMap(({ when }) => when ?? []) };
  },

  whyIdle({ metadata }, { match }) {
    const namespace = metadata?.namespace;
    if (!namespace || match.length === 0) return undefined;
    if (match.some(({ namespaces }) => !namespaces || matchesAnyGlob(namespaces, namespace))) return undefined;
    return { reason: 'NoEffect', message: `the config's tenants.match leaves out the namespace ${quote(namespace)}` };
  },

  extendPlan(plan, policy) {
    const { request, key, cluster } = plan.attributes;
    if (plan.phases === 'validate' || key !== POD_CREATION || !request.object) return plan;
    const tenant = tenantStepsIn(request.namespace ?? '', policy, cluster);
    // A real pod gets the stage even without a NamespaceConfig: one may be written between the pod's two calls.
    if (!tenant || (tenant.steps.length + tenant.notices.length === 0 && request[SIMULATED])) return plan;
    return withTenantStage(plan, policy, tenant.steps, tenant.notices);
  },
};
