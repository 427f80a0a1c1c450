// Nodes that would not take a pod back. The replacement of a DaemonSet's pod, or of one with a local volume, has nowhere
// else to go.
import { hasStatus, type ApiClient } from '../cluster/client.ts';
import { listAll } from '../cluster/list.ts';
import { valueAt } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { coversToleration, type Toleration } from '../kube/toleration.ts';
import type { Skip } from './report.ts';

type Taint = Pick<Toleration, 'key' | 'value' | 'effect'>;

const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

/** The taints that keep new pods off each node that has some. */
export type Taints = ReadonlyMap<string, readonly Taint[]>;

function taintsOf(node: KubeObject): Taint[] {
  const taints = (valueAt(node, ['spec', 'taints']) ?? []) as Taint[];
  const cordon = valueAt(node, ['spec', 'unschedulable']) ? [CORDON] : [];
  return [...cordon, ...taints.filter(({ effect }) => effect !== 'PreferNoSchedule')];
}

/**
 * Undefined if nodes may not be read.
 *
 * @param name only that node
 */
export async function readTaints(client: ApiClient, name?: string): Promise<Taints | undefined> {
  const taints = new Map<string, Taint[]>();
  const fieldSelector = name && `metadata.name=${name}`;
  try {
    for await (const node of listAll(client, '/api/v1/nodes', { fieldSelector }))
      taints.set(node.metadata?.name ?? '', taintsOf(node));
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
  return taints;
}

export function nodeObstacle(node: string, tolerations: readonly Toleration[], taints: Taints): Skip | undefined {
  const taint = taints
    .get(node)
    ?.find((one) => !tolerations.some((toleration) => coversToleration(toleration, { ...one, tolerationSeconds: 0 })));
  if (!taint) return undefined;
  const state = taint.key === CORDON.key ? 'is cordoned' : `has the taint ${taint.key}`;
  return { reason: 'node', message: `node ${node} ${state}, so a replacement may have nowhere to run` };
}
