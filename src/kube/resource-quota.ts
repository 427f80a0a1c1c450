// What a ResourceQuota charges for a pod, and when it refuses one.
import { own } from './json.ts';
import { meetsRequirement, type Requirement } from './label-selector.ts';
import { containersTotal } from './model/overlay/defaults.ts';
import type { KubeObject, Pod, StringMap } from './objects.ts';
import { QOS_RESOURCES, runningContainers } from './pod.ts';
import { formatQuantity, parseQuantity } from './quantity.ts';

const SIDES = ['requests', 'limits'] as const;

/** All that a quota looks at in a pod. */
export interface QuotaUsage {
  /** By a quota's names, such as `limits.cpu`. */
  readonly amounts: StringMap;
  /** The names for CPU and memory that some container has no amount for. A quota on one of them refuses the pod. */
  readonly unspecified: readonly string[];
  /** The scopes that the pod is in, as labels for a quota's scope selector. */
  readonly scopes: StringMap;
}

interface ResourceQuota extends KubeObject {
  readonly spec?: {
    readonly scopes?: readonly string[];
    readonly scopeSelector?: { readonly matchExpressions?: (Omit<Requirement, 'key'> & { scopeName: string })[] };
  };
  readonly status?: { readonly hard?: StringMap; readonly used?: StringMap };
}

/** A quota on a bare `cpu` is one on `requests.cpu`. */
function quotaNamesOf(side: (typeof SIDES)[number], resource: string): string[] {
  return side === 'requests' ? [`${side}.${resource}`, resource] : [`${side}.${resource}`];
}

function amountIn(amounts: StringMap | undefined, name: string): bigint {
  return parseQuantity(own(amounts, name) ?? 0) ?? 0n;
}

/** @param pod with the API server's defaults */
export function quotaUsageOf(pod: Pod): QuotaUsage {
  const { spec } = pod;
  const containers = runningContainers(pod);
  const amounts: StringMap = { pods: '1', 'count/pods': '1' };
  const unspecified: string[] = [];
  let isBestEffort = true;
  for (const side of SIDES) {
    const named = [spec, ...containers].flatMap(({ resources }) => Object.keys(resources?.[side] ?? {}));
    for (const resource of new Set([...QOS_RESOURCES, ...named])) {
      const total = parseQuantity(own(spec.resources?.[side], resource) ?? containersTotal(spec, resource, side) ?? 0);
      const overhead = total || side === 'requests' ? amountIn(spec.overhead, resource) : 0n;
      const names = quotaNamesOf(side, resource);
      for (const name of names) amounts[name] = formatQuantity((total ?? 0n) + overhead, false);
      if (!QOS_RESOURCES.some((one) => one === resource)) continue;
      if (total) isBestEffort = false;
      if (!spec.resources && containers.some(({ resources }) => own(resources?.[side], resource) === undefined))
        unspecified.push(...names);
    }
  }
  const scopes = {
    [spec.activeDeadlineSeconds === undefined ? 'NotTerminating' : 'Terminating']: '',
    [isBestEffort ? 'BestEffort' : 'NotBestEffort']: '',
    ...(spec.priorityClassName && { PriorityClass: spec.priorityClassName }),
  };
  return { amounts, unspecified, scopes };
}

function isInScope({ spec }: ResourceQuota, { scopes }: QuotaUsage): boolean {
  const requirements: Requirement[] = [
    ...(spec?.scopes ?? []).map((key) => ({ key, operator: 'Exists' as const })),
    ...(spec?.scopeSelector?.matchExpressions ?? []).map(({ scopeName, ...rest }) => ({ key: scopeName, ...rest })),
  ];
  return requirements.every((requirement) => meetsRequirement(requirement, scopes));
}

function chargeOf(quota: ResourceQuota, name: string, usage: QuotaUsage | undefined): bigint {
  return usage && isInScope(quota, usage) ? amountIn(usage.amounts, name) : 0n;
}

/** Pods that each take the place of another. */
export interface PodExchange {
  /** Undefined if the old pods stay until the new ones run. */
  readonly removed: QuotaUsage | undefined;
  readonly added: QuotaUsage;
  readonly count: number;
}

/** Whether the exchange leaves less of the quota for other pods. */
export function takesFromQuota(quota: ResourceQuota, { removed, added }: PodExchange): boolean {
  return Object.keys(quota.status?.hard ?? {}).some(
    (name) => chargeOf(quota, name, added) > chargeOf(quota, name, removed),
  );
}

/** Why the quota would refuse one of the new pods, by its status. */
export function quotaRefusal(quota: ResourceQuota, { removed, added, count }: PodExchange): string | undefined {
  if (!isInScope(quota, added)) return undefined;
  const { hard = {}, used } = quota.status ?? {};
  for (const [name, limit] of Object.entries(hard)) {
    if (added.unspecified.includes(name)) return `it needs ${name} of every container`;
    const charge = chargeOf(quota, name, added);
    const growth = charge - chargeOf(quota, name, removed);
    // Where the new pods are smaller, the first is the hardest to fit.
    const needed = amountIn(used, name) + growth * BigInt(growth > 0n ? count : 1);
    if (charge > 0n && needed > amountIn(hard, name))
      return `${name} would come to ${formatQuantity(needed, limit.endsWith('i'))} of ${limit}`;
  }
  return undefined;
}
