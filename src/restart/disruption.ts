// The two requests with which `restart` changes a workload, and the dry runs that come before them.
import { ApiError, hasStatus, type ApiCall, type ApiClient } from '../cluster/client.ts';
import { isAllowedTo } from '../cluster/rights.ts';
import type { KubeObject } from '../kube/objects.ts';
import { messageOf } from '../kube/text.ts';
import { PLACEHOLDERS } from '../simulate/placeholders.ts';
import { dependentsOf } from '../simulate/workloads.ts';
import { controllerPath } from './controllers.ts';
import type { RestartAction } from './plan.ts';
import { RESTARTED_AT, type OldPod, type Replacement } from './replacement.ts';
import type { Session } from './session.ts';

export type DisruptionAnswer =
  | { readonly type: 'accepted' }
  /** Nothing has happened. `later`: a budget or a hold objects, or the object has changed since it was read. */
  | { readonly type: 'later' | 'refused'; readonly message: string }
  /** It may have happened all the same. */
  | { readonly type: 'unknown'; readonly message: string };

/** An eviction passes through webhooks, which may take 30 s. */
const TIMEOUT_MS = 40_000;

/** Each request is sent once: what was true before a wait must be checked again after it. */
async function send(client: ApiClient, path: string, call: ApiCall, type = 'json'): Promise<void> {
  const headers = { 'content-type': `application/${type}` };
  (await client.open(path, { ...call, headers }, AbortSignal.timeout(TIMEOUT_MS))).resume();
}

function answerTo(error: unknown): DisruptionAnswer {
  const message = messageOf(error);
  if (hasStatus(error, 404, 409, 429)) return { type: 'later', message };
  return { type: error instanceof ApiError && error.status < 500 ? 'refused' : 'unknown', message };
}

function evict(
  client: ApiClient,
  { workload: { namespace }, place, evicted }: Replacement,
  dryRun?: 'All',
): Promise<void> {
  const name = place?.name ?? '';
  // A StatefulSet's pod of this name may by now be a new one.
  const deleteOptions = { preconditions: { uid: evicted } };
  const body = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace }, deleteOptions };
  const path = `/api/v1/namespaces/${namespace}/pods/${encodeURIComponent(name)}/eviction`;
  return send(client, path, { method: 'POST', query: { dryRun }, body });
}

function startRollout(client: ApiClient, { workload, restartedAt }: Replacement, action: RestartAction): Promise<void> {
  const { controller, fieldManager = 'patchbay' } = action;
  const body = {
    metadata: { resourceVersion: controller.resourceVersion },
    spec: { template: { metadata: { annotations: { [RESTARTED_AT]: restartedAt } } } },
  };
  const call = { method: 'PATCH', query: { fieldManager }, body } as const;
  return send(client, controllerPath(controller, workload.namespace), call, 'merge-patch+json');
}

/**
 * Whether admission objects to the pod's eviction, as to that of a held pod. A rollout would remove the pod without
 * asking. Budgets have no say, since the new pod starts first, and the API server asks them only after admission.
 */
async function holdOn(
  client: ApiClient,
  replacement: Replacement,
  hasSeveralBudgets: boolean,
): Promise<DisruptionAnswer | undefined> {
  try {
    await evict(client, replacement, 'All');
    return undefined;
  } catch (error) {
    const causes = (error instanceof ApiError && error.body?.details?.causes) || [];
    if (causes.some(({ reason }) => reason === 'DisruptionBudget')) return undefined;
    if (hasSeveralBudgets && hasStatus(error, 500)) return undefined;
    const answer = answerTo(error);
    return answer.type === 'unknown' ? { ...answer, type: 'later' } : answer;
  }
}

/** Evicts the pod or starts the rollout. */
export async function disrupt(
  { client }: Session,
  replacement: Replacement,
  action: RestartAction,
): Promise<DisruptionAnswer> {
  const hold = replacement.restartedAt && (await holdOn(client, replacement, !!action.hasSeveralBudgets));
  if (hold) return hold;
  try {
    await (replacement.restartedAt ? startRollout(client, replacement, action) : evict(client, replacement));
    return { type: 'accepted' };
  } catch (error) {
    return answerTo(error);
  }
}

/**
 * Sends the pod that the controller would create as a dry run, which Pod Security and all webhooks judge. It counts as
 * accepted without the right to create pods.
 */
export async function dryRunNewPod(
  { client }: Session,
  { workload: { namespace }, controller: { uid }, place }: OldPod,
  controller: KubeObject,
  fitsBesideOldPod: boolean,
): Promise<DisruptionAnswer> {
  const ordinal = controller.kind === 'StatefulSet' ? Number(place?.name.split('-').at(-1)) : PLACEHOLDERS.ordinal;
  const [pod] = dependentsOf(controller, {
    ...PLACEHOLDERS,
    uid,
    ordinal,
    nodeName: place?.node ?? PLACEHOLDERS.nodeName,
  });
  if (!pod || !(await isAllowedTo(client, { apiResource: 'pods', verb: 'create', namespace })))
    return { type: 'accepted' };
  try {
    await send(client, `/api/v1/namespaces/${namespace}/pods`, {
      method: 'POST',
      query: { dryRun: 'All' },
      body: pod.object,
    });
    return { type: 'accepted' };
  } catch (error) {
    // The old pod still has its name and its share of the quota. A quota's 403 is like any other.
    const isOldPodInTheWay = hasStatus(error, 409) || (hasStatus(error, 403) && !fitsBesideOldPod);
    return isOldPodInTheWay ? { type: 'accepted' } : answerTo(error);
  }
}
