// Waits for the pod that takes an outdated one's place, and decides whether the run may go on.
import * as z from 'zod';
import { listAll } from '../cluster/list.ts';
import { pause } from '../cluster/retry.ts';
import { recordedRevisions } from '../engine/record.ts';
import { controllerOf, selectorOf } from '../kube/controllers.ts';
import { valueAt } from '../kube/json.ts';
import { formatRequirement, requirementsOf } from '../kube/label-selector.ts';
import { conditionOf, type KubeObject, type Pod } from '../kube/objects.ts';
import { hasFinished, isReady } from '../kube/pod.ts';
import { listSome } from '../kube/text.ts';
import { NotFoundError } from '../scan/cluster.ts';
import type { ScannedPod } from '../scan/running-pods.ts';
import { CONTROLLER_KINDS, controllerPath, podControllerOf } from './controllers.ts';
import { readinessMark, shortUidOf, whyNotReady } from './pods.ts';
import { scanOutdated, type Session } from './session.ts';

export const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

/** All that is needed to reach a verdict, also in a later run: `--state` stores it. */
export const replacementSchema = z.object({
  workload: z.object({ namespace: z.string(), kind: z.string(), name: z.string() }),
  controller: z.object({ kind: z.enum(CONTROLLER_KINDS), name: z.string(), uid: z.string(), desired: z.number() }),
  /** The old pod's. A StatefulSet's new pod has the same name, and a DaemonSet's the same node. */
  place: z.object({ name: z.string(), node: z.string().optional() }).optional(),
  /** The short UIDs of the pods that are not the new one. */
  known: z.array(z.string()),
  /** The UID of the pod that is evicted. */
  evicted: z.string().optional(),
  /** Or the value that starts a rollout. */
  restartedAt: z.string().optional(),
  /** Those that outdate the old pod. */
  steps: z.array(z.string()),
  /** When it began, by the API server's clock. */
  since: z.number(),
});

export type Replacement = z.infer<typeof replacementSchema>;

export type ReplacementResult =
  | { readonly type: 'good'; readonly pod: Pod }
  | { readonly type: 'bad'; readonly message: string }
  /** No new pod is to come: the workload has shrunk or is gone, or nothing was done to it. */
  | { readonly type: 'none' }
  | { readonly type: 'interrupted' };

const POLL_MS = { least: 500, perPod: 10 };

export type OldPod = Pick<Replacement, 'workload' | 'controller' | 'place'>;

/** The controller and those of its pods among which the new one will be. Undefined if the controller is gone. */
export async function readReplicas(
  { client }: Session,
  { workload: { namespace }, controller, place }: OldPod,
): Promise<{ object: KubeObject; pods: Pod[] } | undefined> {
  const object = await client.find<KubeObject>(controllerPath(controller, namespace));
  if (object?.metadata?.uid !== controller.uid) return undefined;
  const requirements = requirementsOf(selectorOf(object, ['spec', 'selector']));
  const labelSelector = requirements.map(formatRequirement).join();
  const name = controller.kind === 'StatefulSet' && place ? `metadata.name=${place.name}` : undefined;
  const fieldSelector = controller.kind === 'DaemonSet' && place?.node ? `spec.nodeName=${place.node}` : name;
  const isOwn = (pod: KubeObject): boolean =>
    controller.kind === 'Deployment'
      ? controllerOf(pod)?.name === `${controller.name}-${pod.metadata?.labels?.['pod-template-hash']}`
      : controllerOf(pod)?.uid === controller.uid;
  const pods: Pod[] = [];
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods`;
  for await (const pod of listAll(client, path, { labelSelector, fieldSelector }))
    if (isOwn(pod)) pods.push(pod as Pod);
  return { object, pods };
}

/** What keeps a new pod from being current: nothing, if the list is empty. Undefined if the pod has gone meanwhile. */
async function whyOutdated(
  session: Session,
  { metadata }: Pod,
  steps: readonly string[],
): Promise<string[] | undefined> {
  const seen: { scanned?: ScannedPod; isTerminating?: true } = {};
  try {
    const { namespaces, unread } = await scanOutdated(
      session,
      { namespace: metadata?.namespace, pod: metadata?.name },
      {
        onWorkload() {},
        onPod: (scanned) => (seen.scanned = scanned),
        onTerminatingPod: () => (seen.isTerminating = true),
      },
    );
    if (unread[0]) throw new Error(unread[0].reason);
    if (namespaces[0]?.mode !== 'enforce') return ['its namespace is no longer enforced'];
  } catch (error) {
    if (!(error instanceof NotFoundError)) throw error;
  }
  if (!seen.scanned) return undefined;
  // Beside other webhooks, a pod that Patchbay never saw is only unsure. It must not pass for one that got the steps.
  const hasRecord = !!recordedRevisions(seen.scanned.pod);
  return seen.scanned.findings
    .filter(({ isFromTenant }) => !session.skipTenantChanges || !isFromTenant)
    .filter(({ name, isCertain }) => isCertain || (!hasRecord && steps.includes(name)))
    .map(({ name, reason }) => `${name} would ${reason}`);
}

function isNeedless({ controller, evicted, restartedAt }: Replacement, object: KubeObject, pods: Pod[]): boolean {
  if (restartedAt)
    return valueAt(object, ['spec', 'template', 'metadata', 'annotations', RESTARTED_AT]) !== restartedAt;
  // A run was killed before its eviction.
  if (pods.some(({ metadata }) => metadata?.uid === evicted && !metadata?.deletionTimestamp)) return true;
  const now = podControllerOf(object);
  return !!now && now.desired < controller.desired && !now.obstacle;
}

/** Follows one new pod at a time: of several, one that is ready. */
class NewPodWatch {
  /** What is being waited for, or what has gone wrong. */
  status = 'no new pod has appeared';
  private current: unknown;
  private soak?: { readonly uid: unknown; readonly mark: string; readonly since: number };
  private hasLooked = false;
  podCount = 0;

  constructor(
    private readonly session: Session,
    private readonly replacement: Replacement,
  ) {}

  /** A pod that is not ready by then cannot finish its soak in time. */
  get isLate(): boolean {
    const { client, timeoutMs, soakMs } = this.session;
    return client.now() > this.replacement.since + timeoutMs - soakMs;
  }

  private waiting(status: string): ReplacementResult | undefined {
    this.status = status;
    return this.isLate ? { type: 'bad', message: `${status}, and the time is up` } : undefined;
  }

  /** Undefined while there is no verdict. */
  async look(): Promise<ReplacementResult | undefined> {
    const { session, replacement } = this;
    const replicas = await readReplicas(session, replacement);
    if (!replicas) return { type: 'none' };
    const { object, pods } = replicas;
    this.podCount = pods.length;
    const known = new Set(replacement.known);
    const fresh = pods.filter((pod) => !known.has(shortUidOf(pod)) && !pod.metadata?.deletionTimestamp);
    const ready = fresh.filter(isReady);
    const pod =
      ready.find(({ metadata }) => metadata?.uid === this.soak?.uid) ??
      ready[0] ??
      fresh.find((one) => !hasFinished(one)) ??
      fresh[0];
    if (!pod) {
      if (isNeedless(replacement, object, pods)) return { type: 'none' };
      const refusal = conditionOf(object, 'ReplicaFailure')?.message;
      if (refusal) return this.waiting(`its new pod is refused: ${refusal}`);
      const isLeaving = pods.some(({ metadata }) => metadata?.deletionTimestamp);
      return this.waiting(isLeaving ? 'the old pod is still terminating' : 'no new pod has appeared');
    }

    const { name, uid } = pod.metadata ?? {};
    if (this.current !== uid && !hasFinished(pod)) {
      const faults = await whyOutdated(session, pod, replacement.steps);
      if (!faults) return this.waiting(`the new pod ${name} has gone`);
      if (faults.length > 0) {
        const cause = 'the webhook is down, or serves another config';
        return { type: 'bad', message: `the new pod ${name} is outdated too (${listSome(faults, 3, '; ')}): ${cause}` };
      }
      this.current = uid;
    }
    return this.soakOf(pod);
  }

  private soakOf(pod: Pod): ReplacementResult | undefined {
    const { name, uid } = pod.metadata ?? {};
    const [isFirstLook, mark, earlier] = [!this.hasLooked, readinessMark(pod), this.soak];
    this.hasLooked = true;
    if (!isReady(pod)) {
      this.soak = undefined;
      return this.waiting(`the new pod ${name} is not ready (${whyNotReady(pod)})`);
    }
    if (earlier?.uid !== uid || earlier?.mark !== mark) {
      // A later run may come at any time, and still gives a ready pod its soak.
      if (this.isLate && !isFirstLook) return this.waiting(`the new pod ${name} has not stayed ready`);
      this.soak = { uid, mark, since: performance.now() };
    }
    const leftMs = this.session.soakMs - (performance.now() - (this.soak?.since ?? 0));
    this.status = `the new pod ${name} must stay ready for ${Math.ceil(leftMs / 1000)} s more`;
    return leftMs <= 0 ? { type: 'good', pod } : undefined;
  }
}

/**
 * Throws if the API server still fails when the time is up.
 *
 * @param onStatus is told what is being waited for
 */
export async function awaitReplacement(
  session: Session,
  replacement: Replacement,
  onStatus: (status: string) => void,
): Promise<ReplacementResult> {
  const watch = new NewPodWatch(session, replacement);
  while (!session.signal.aborted) {
    try {
      const outcome = await watch.look();
      if (outcome) return outcome;
    } catch (error) {
      if (watch.isLate) throw error;
    }
    onStatus(watch.status);
    await pause(POLL_MS.least + POLL_MS.perPod * watch.podCount, session.signal);
  }
  return { type: 'interrupted' };
}
