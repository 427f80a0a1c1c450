// The cluster-wide rights that `serve` needs for a config. The chart's templates grant the same, and a test holds them to it.
import { builtInMutators } from '../../mutators/index.ts';
import { customKindsOf } from '../custom-resources/index.ts';
import { apiResourceOf, settingsOf } from '../custom-resources/kind.ts';
import type { Config } from '../engine/config.ts';
import { appliesWith, type DeclaredRead } from '../engine/handles.ts';
import { SELECTED_BY } from '../engine/selected-labels.ts';
import { ACCOUNT_READ } from '../engine/service-account.ts';
import { mapValues, own } from '../kube/json.ts';
import { parseApiResource } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import { feedbackRequests } from '../registration/feedback.ts';
import { targetsOf } from '../registration/webhooks.ts';
import { PLUGIN_READS } from '../simulate/built-in-admission.ts';
import type { ApiClient } from './client.ts';

const RBAC = 'rbac.authorization.k8s.io';
const WATCHING = ['get', 'list', 'watch'];

interface Right {
  readonly apiResource: string;
  readonly subresource?: string;
  readonly verb: string;
  readonly neededBy: readonly string[];
}

function rightsFor(reads: readonly DeclaredRead[], user: string): Right[] {
  return reads.flatMap(({ apiResource, verb, watch }) =>
    (watch ? [verb, 'watch'] : [verb]).map((one) => ({ apiResource, verb: one, neededBy: [user] })),
  );
}

/** Each right once, with all that need it. */
function merged(rights: readonly Right[]): Right[] {
  const byKey = new Map<string, Right>();
  for (const right of rights) {
    const key = `${right.apiResource}/${right.subresource ?? ''} ${right.verb}`;
    byKey.set(key, { ...right, neededBy: [...new Set([...(byKey.get(key)?.neededBy ?? []), ...right.neededBy])] });
  }
  return [...byKey.values()];
}

/** What the engine may read for a module, by the API resource that it edits: nothing tells which fields those are. */
export const MODULE_READS = mapValues(SELECTED_BY, (controllers, resource): DeclaredRead[] => [
  ...controllers.map((apiResource) => ({ apiResource, verb: 'get' as const })),
  ...(resource === 'pods' ? [ACCOUNT_READ] : []),
]);

/** For what steps and feedback read on a request. */
function readRightsOf(config: Config): Right[] {
  const ofSteps = config.steps.flatMap(({ name, mutator, written, targets, isModule }) => {
    const declared = mutator.reads?.filter((read) => appliesWith(read, written)) ?? [];
    for (const { phase, resource, subresource } of isModule ? targets : [])
      if (phase === 'mutate' && !subresource) declared.push(...(own(MODULE_READS, resource) ?? []));
    const implied = targets.flatMap(({ resource, needsParent, contents = [] }): DeclaredRead[] => [
      ...(needsParent ? [{ apiResource: resource, verb: 'get' as const }] : []),
      ...contents.map((apiResource) => ({ apiResource, verb: 'list' as const })),
    ]);
    return rightsFor([...declared, ...implied], `step ${name}`);
  });
  // The options of a tenant's step are not known in advance.
  const ofTenants = customKindsOf(config).flatMap((custom) => {
    const names = custom.mutatorsOf?.(settingsOf(custom, config)) ?? [];
    const reads = builtInMutators.flatMap(({ name, reads = [] }) => (names.includes(name) ? reads : []));
    return rightsFor(
      reads.filter((read) => !read.platformOnly),
      custom.configKey,
    );
  });
  const hasFeedback = feedbackRequests(config.workloads, targetsOf(config)).targets.length > 0;
  return merged([...ofSteps, ...ofTenants, ...rightsFor(hasFeedback ? Object.values(PLUGIN_READS) : [], 'feedback')]);
}

export function rightsOf(config: Config): Right[] {
  const watched = ['namespaces', ...customKindsOf(config).map(apiResourceOf)];
  return merged([
    ...watched.flatMap((apiResource) => WATCHING.map((verb) => ({ apiResource, verb, neededBy: [] }))),
    ...watched.slice(1).map((apiResource) => ({ apiResource, subresource: 'status', verb: 'patch', neededBy: [] })),
    ...readRightsOf(config),
  ]);
}

/** A ClusterRole with those rights, and its binding if there is an account. */
export function rbacObjects(config: Config, name: string, account?: { namespace: string; name: string }): KubeObject[] {
  const rules = new Map<string, { apiGroups: string[]; resources: string[]; verbs: string[] }>();
  for (const { apiResource, subresource, verb } of rightsOf(config)) {
    const { group, resource } = parseApiResource(apiResource);
    const [key, resources] = [`${apiResource}/${subresource}`, [subresource ? `${resource}/${subresource}` : resource]];
    rules.set(key, { apiGroups: [group], resources, verbs: [...(rules.get(key)?.verbs ?? []), verb] });
  }
  const role = { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name } };
  const binding = {
    ...role,
    kind: 'ClusterRoleBinding',
    roleRef: { apiGroup: RBAC, kind: role.kind, name },
    subjects: [{ kind: 'ServiceAccount', ...account }],
  };
  return [{ ...role, rules: [...rules.values()] }, ...(account ? [binding] : [])];
}

/** A sentence for each read that the client may not make. The watches tell of their own rights when they are refused. */
export async function missingRights(client: ApiClient, config: Config): Promise<string[]> {
  const problems: string[] = [];
  for (const { apiResource, verb, neededBy } of readRightsOf(config)) {
    const { status } = await client.request<{ status: { allowed: boolean } }>(
      '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
      {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: { spec: { resourceAttributes: { ...parseApiResource(apiResource), verb } } },
      },
    );
    if (!status.allowed) problems.push(`${verb} ${apiResource} in all namespaces, for ${listSome(neededBy)}`);
  }
  return problems;
}
