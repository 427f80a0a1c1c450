// The rights that `serve` needs for a config. The chart's templates grant the same, and a test holds them to it.
import { builtInMutators } from '../../mutators/index.ts';
import { watchedReadsOf } from '../config/reads.ts';
import { customKindsOf } from '../custom-resources/index.ts';
import { apiResourceOf, settingsOf } from '../custom-resources/kind.ts';
import type { Config } from '../engine/config.ts';
import { appliesWith, type DeclaredRead } from '../engine/handles.ts';
import { ACCOUNTS } from '../engine/reads.ts';
import { SELECTED_BY } from '../engine/selected-labels.ts';
import { ACCOUNT_READ } from '../engine/service-account.ts';
import { mapValues, own, type JsonRecord } from '../kube/json.ts';
import { parseApiResource } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import { feedbackRequests } from '../registration/feedback.ts';
import { targetsOf } from '../registration/webhooks.ts';
import { PLUGIN_READS } from '../simulate/built-in-admission.ts';
import type { ApiClient } from './client.ts';

const RBAC = 'rbac.authorization.k8s.io';
const WATCHING = ['get', 'list', 'watch'];

export interface Right {
  readonly apiResource: string;
  readonly subresource?: string;
  /** Without it, all namespaces. */
  readonly namespace?: string;
  /** Without it, all objects. */
  readonly name?: string;
  readonly verb: string;
}

interface NeededRight extends Right {
  readonly neededBy: readonly string[];
}

function rightsFor(reads: readonly DeclaredRead[], user: string): NeededRight[] {
  return reads.flatMap(({ apiResource, verb, watch }) =>
    (watch ? [verb, 'watch'] : [verb]).map((one) => ({ apiResource, verb: one, neededBy: [user] })),
  );
}

/** A watch of one name passes under `resourceNames`, since it has a field selector. */
function rightsOfWatchedReads(config: Config): NeededRight[] {
  const names = new Map(Object.entries(config.reads ?? {}).map(([name, read]) => [read, `reads.${name}`]));
  return watchedReadsOf(config).flatMap((read) => {
    const { apiResource, namespace, name } = read;
    const verbs = name === undefined && read !== ACCOUNTS ? ['list', 'watch'] : WATCHING;
    return verbs.map((verb) => ({ apiResource, namespace, name, verb, neededBy: [names.get(read) ?? read.key] }));
  });
}

/** What a right is to, whatever its verb. */
function subjectOf({ apiResource, subresource, namespace, name }: Right): string {
  return [apiResource, subresource, namespace, name].join('/');
}

/** Each right once, with all that need it. */
function merged(rights: readonly NeededRight[]): NeededRight[] {
  const byKey = new Map<string, NeededRight>();
  for (const right of rights) {
    const key = `${subjectOf(right)} ${right.verb}`;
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
function readRightsOf(config: Config): NeededRight[] {
  const ofSteps = config.steps.flatMap(({ name, mutator, written, targets, isModule }) => {
    const declared = mutator.reads?.filter((read) => appliesWith(read, written)) ?? [];
    if (mutator.needs?.includes('serviceAccount')) declared.push(ACCOUNT_READ);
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
  const ofFeedback = rightsFor(hasFeedback ? Object.values(PLUGIN_READS) : [], 'feedback');
  return merged([...ofSteps, ...ofTenants, ...ofFeedback, ...rightsOfWatchedReads(config)]);
}

export function rightsOf(config: Config): NeededRight[] {
  const watched = ['namespaces', ...customKindsOf(config).map(apiResourceOf)];
  return merged([
    ...watched.flatMap((apiResource) => WATCHING.map((verb) => ({ apiResource, verb, neededBy: [] }))),
    ...watched.slice(1).map((apiResource) => ({ apiResource, subresource: 'status', verb: 'patch', neededBy: [] })),
    ...readRightsOf(config),
  ]);
}

function rulesOf(rights: readonly Right[]): JsonRecord[] {
  const rules = new Map<string, JsonRecord & { verbs: string[] }>();
  for (const right of rights) {
    const { group, resource } = parseApiResource(right.apiResource);
    const resources = [right.subresource ? `${resource}/${right.subresource}` : resource];
    const verbs = [...new Set([...(rules.get(subjectOf(right))?.verbs ?? []), right.verb])];
    rules.set(subjectOf(right), {
      apiGroups: [group],
      resources,
      ...(right.name && { resourceNames: [right.name] }),
      verbs,
    });
  }
  return [...rules.values()];
}

type Account = { namespace: string; name: string };

/** A ClusterRole with the rights, a Role for each namespace that one of them names, and their bindings if there is an account. */
export function rolesFor(rights: readonly Right[], name: string, account?: Account): KubeObject[] {
  return [...new Set(rights.map(({ namespace }) => namespace))].flatMap((namespace) => {
    const [kind, metadata] = namespace ? ['Role', { name, namespace }] : ['ClusterRole', { name }];
    const role = { apiVersion: `${RBAC}/v1`, kind, metadata };
    const binding = {
      ...role,
      kind: `${kind}Binding`,
      roleRef: { apiGroup: RBAC, kind, name },
      subjects: [{ kind: 'ServiceAccount', ...account }],
    };
    const rules = rulesOf(rights.filter((right) => right.namespace === namespace));
    return [{ ...role, rules }, ...(account ? [binding] : [])];
  });
}

export function rbacObjects(config: Config, name: string, account?: Account): KubeObject[] {
  return rolesFor(rightsOf(config), name, account);
}

export async function isAllowedTo(client: ApiClient, { apiResource, namespace, name, verb }: Right): Promise<boolean> {
  const { status } = await client.request<{ status: { allowed: boolean } }>(
    '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
    {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: { spec: { resourceAttributes: { ...parseApiResource(apiResource), namespace, name, verb } } },
    },
  );
  return status.allowed;
}

/** A sentence for each read that the client may not make. The watches log their own missing rights. */
export async function missingRights(client: ApiClient, config: Config): Promise<string[]> {
  const problems: string[] = [];
  for (const { apiResource, namespace, name, verb, neededBy } of readRightsOf(config)) {
    if (await isAllowedTo(client, { apiResource, namespace, name, verb })) continue;
    const where = `${name ? `/${name}` : ''} in ${namespace ? `namespace ${namespace}` : 'all namespaces'}`;
    problems.push(`${verb} ${apiResource}${where}, for ${listSome(neededBy)}`);
  }
  return problems;
}
