// Which of the pods that a scan finds outdated can be replaced, and why the others cannot.
import { compareWithInstalled, type InstalledConfig } from '../cluster/installed-config.ts';
import { listAll } from '../cluster/list.ts';
import { concerns, type StepDrift } from '../drift/pod-drift.ts';
import type { StepResult } from '../engine/report.ts';
import { controllerOf } from '../kube/controllers.ts';
import { workloadOf } from '../kube/kinds.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { isReady } from '../kube/pod.ts';
import { listSome } from '../kube/text.ts';
import type { Toleration } from '../kube/toleration.ts';
import type { Modes } from '../scan/modes.ts';
import type { Owner } from '../scan/owners.ts';
import { byIdentity, identityKey, type Identity, type ScanReport } from '../scan/report.ts';
import type { ScannedPod, PodObserver } from '../scan/running-pods.ts';
import { collectionPathOf, Controllers, type PodController } from './controllers.ts';
import { nodeObstacle, readTaints, type Taints } from './nodes.ts';
import type { Replacement } from './replacement.ts';
import { needsOf, Prerequisites, type Needs } from './prerequisites.ts';
import type { Method, Skip } from './report.ts';
import { scanOutdated, type RestartScope, type Session } from './session.ts';
import { UnfinishedReplacements } from './unfinished.ts';

export interface OutdatedPod {
  readonly name: string;
  readonly uid: string;
  readonly node: string | undefined;
}

export interface RestartAction {
  readonly method: Method;
  /** The pods' own, or for a rollout their Deployment. */
  readonly controller: PodController;
  readonly fieldManager?: string;
  /** The API server then answers an eviction with a 500. */
  readonly hasSeveralBudgets?: boolean;
}

/** Outdated pods of one workload that share their fate. */
export interface RestartTarget extends Identity {
  /** In the order in which they are replaced. */
  readonly pods: readonly OutdatedPod[];
  readonly steps: readonly StepResult[];
  /** The steps whose new work a replacement puts to the test. Under a canary, that is not the step which is outdated. */
  readonly writers: readonly string[];
  readonly skip?: Skip;
  /** How they are replaced once nothing is in the way. Undefined if they never are. */
  readonly action?: RestartAction;
  /** Its new pods take more of a ResourceQuota than the old ones free. */
  readonly takesQuota: boolean;
  /** The ResourceQuotas have room for a new pod while the old one still runs. */
  readonly fitsBesideOldPod: boolean;
}

export interface RestartPlan extends Pick<ScanReport, 'unread' | 'notes'> {
  readonly targets: readonly RestartTarget[];
  /** New pods that an earlier run may have caused, and that have yet to prove healthy. */
  readonly unfinished: readonly Replacement[];
  /** The names of the steps that outdate any pod, chosen or not. */
  readonly outdatingSteps: ReadonlySet<string>;
  readonly installedConfig?: InstalledConfig;
  /** Steps edit new pods, and the API server would not call them. */
  readonly lacksWebhook: boolean;
}

/** What is kept of an outdated pod until the scan ends. */
interface Candidate extends OutdatedPod {
  readonly steps: readonly StepResult[];
  readonly writers: readonly string[];
  readonly tolerations: readonly Toleration[];
  readonly skip: Skip | undefined;
  readonly budgetSkip: Skip | undefined;
  readonly isReady: boolean;
}

interface OutdatedWorkload extends Identity {
  readonly owner: Owner | undefined;
  readonly controller: PodController | undefined;
  readonly isJob: boolean;
  readonly hasClaims: boolean;
  readonly hasSeveralBudgets: boolean;
  readonly needs: Needs;
  readonly candidates: Candidate[];
}

function workloadIdentityOf({ pod, namespace, owner }: ScannedPod): Identity {
  return { namespace: namespace.name, kind: owner?.kind ?? 'Pod', name: owner?.name ?? pod.metadata?.name ?? '' };
}

function writersOf({ name, outcome, successors = [] }: StepDrift): readonly string[] {
  return outcome === 'changed' ? [name, ...successors] : successors;
}

function skipOfPod({ namespace, isSuccessorDenied, owner, failing }: ScannedPod): Skip | undefined {
  if (namespace.mode !== 'enforce')
    return { reason: 'unknown-namespace', message: 'its namespace could not be read, and may not be enforced' };
  if (isSuccessorDenied || owner?.denied)
    return { reason: 'denied', message: 'its new pods would be denied; correct the manifest first' };
  if (failing.length === 0) return undefined;
  const message = `its new pods would go without ${listSome(failing)}, which fails for them; patchbay scan tells why`;
  return { reason: 'failing-step', message };
}

function skipOfBudgets({ budgets = [] }: ScannedPod): Skip | undefined {
  const names = listSome(budgets.map(({ name }) => name));
  if (budgets.length > 1)
    return { reason: 'budget', message: `Kubernetes evicts no pod that has several disruption budgets: ${names}` };
  if (!budgets[0]?.neverAllows) return undefined;
  return { reason: 'budget', message: `the disruption budget ${names} allows no eviction even with all pods ready` };
}

function skipOfKind({ owner, controller, isJob }: OutdatedWorkload): Skip | undefined {
  if (!owner) return { reason: 'bare-pod', message: 'nothing would recreate a bare pod' };
  if (isJob) return { reason: 'job', message: 'a Job would lose its work; its next pods will be current' };
  if (controller) return undefined;
  return { reason: 'other-controller', message: 'its controller is not known to replace an evicted pod' };
}

/** Why a rollout could not give a single replica a new pod while the old one still serves. */
function whyNoSurge({ owner, hasClaims }: OutdatedWorkload): string | undefined {
  if (owner?.type !== 'Deployment.apps') return 'only a Deployment can surge';
  if (owner.restartObstacle) return owner.restartObstacle.replace(/^./, (letter) => letter.toLowerCase());
  if (owner.downInRestart !== 0) return 'its strategy stops the old pod first';
  return hasClaims ? 'a second pod may be unable to mount its claim' : undefined;
}

/** StatefulSets roll from the highest ordinal down, and some databases rely on it. */
const byName = new Intl.Collator('en', { numeric: true });

class Planner implements PodObserver {
  readonly controllers = new Controllers();
  readonly outdatingSteps = new Set<string>();
  readonly unfinished: UnfinishedReplacements;
  readonly groups = new Map<string, OutdatedWorkload>();
  isUnregistered = false;
  /** Replicas have equal findings and tolerations, and one copy will do. */
  private readonly shared = new Map<string, unknown>();

  /** @param namespaces the only ones to restart in */
  constructor(
    private readonly session: Session,
    private readonly namespaces: ReadonlySet<string> | undefined,
  ) {
    this.unfinished = new UnfinishedReplacements(session, this.controllers);
  }

  private share<T>(value: T): T {
    const key = JSON.stringify(value);
    if (!this.shared.has(key)) this.shared.set(key, value);
    return this.shared.get(key) as T;
  }

  onModes({ isUnregistered = false }: Modes): void {
    this.isUnregistered = isUnregistered;
  }

  onWorkload(workload: KubeObject): void {
    this.controllers.add(workload);
  }

  onTerminatingPod(pod: Pod): void {
    this.unfinished.addTerminating(pod);
  }

  onPod(scanned: ScannedPod): void {
    const { pod, findings } = scanned;
    const { steps, skipTenantChanges } = this.session;
    const isOutdated = findings.some(({ isCertain }) => isCertain);
    this.unfinished.add(pod, workloadIdentityOf(scanned), isOutdated);
    for (const { name } of findings) this.outdatingSteps.add(name);
    const chosen = findings.filter((finding) => concerns(finding, steps));
    if (chosen.length === 0 || this.namespaces?.has(scanned.namespace.name) === false) return;

    const certain = chosen.filter(({ isCertain }) => isCertain);
    const due = certain.filter(({ isFromTenant }) => !skipTenantChanges || !isFromTenant);
    if (due.length > 0) this.add(scanned, due, skipOfPod(scanned));
    else if (certain.length > 0)
      this.add(scanned, certain, {
        reason: 'tenant-change',
        message: "the difference may come from an object of the namespace's own",
      });
    else this.add(scanned, chosen, { reason: 'unsure', message: 'nothing tells whether a new pod would differ' });
  }

  private add(scanned: ScannedPod, findings: readonly StepDrift[], skip: Skip | undefined): void {
    const { pod, owner } = scanned;
    const { name = '', uid } = pod.metadata ?? {};
    const identity = workloadIdentityOf(scanned);
    const controller = this.controllers.of(pod);
    // One owner, such as an operator's resource, may have several StatefulSets.
    const key = `${identityKey(identity)} ${controller?.parent ?? controller?.uid}`;
    const reference = controllerOf(pod);
    const renewals = [
      owner?.renewedBy,
      reference && workloadOf(reference, this.session.config.workloads.kinds)?.renewedBy,
    ];
    const group: OutdatedWorkload = this.groups.get(key) ?? {
      ...identity,
      owner,
      controller,
      isJob: renewals.some((renewal) => renewal === 'schedule' || renewal === 'recreation'),
      hasClaims: !!pod.spec.volumes?.some(({ persistentVolumeClaim }) => persistentVolumeClaim),
      hasSeveralBudgets: (scanned.budgets?.length ?? 0) > 1,
      needs: this.share(needsOf(pod, scanned.successor())),
      candidates: [],
    };
    this.groups.set(key, group);
    group.candidates.push({
      name,
      uid: String(uid),
      node: pod.spec.nodeName,
      steps: this.share(findings.map(({ name, outcome, reason }) => ({ name, outcome, reason }))),
      writers: this.share(findings.flatMap(writersOf)),
      tolerations: this.share(pod.spec.tolerations ?? []),
      skip,
      budgetSkip: skipOfBudgets(scanned),
      isReady: isReady(pod),
    });
  }

  private actionFor(group: OutdatedWorkload): Pick<RestartTarget, 'action' | 'skip'> {
    const { controller, owner, hasSeveralBudgets } = group;
    const skip = skipOfKind(group);
    if (skip || !controller) return { skip };
    const deployment = this.controllers.deploymentOf(controller);
    const obstacle = this.controllers.obstacleOf(controller);
    if ((deployment ?? controller).desired > 1) return { action: { method: 'eviction', controller }, skip: obstacle };
    const why = whyNoSurge(group) ?? (this.session.rollouts ? undefined : '--rollouts would restart it with a surge');
    if (!why && deployment)
      return {
        action: { method: 'rollout', controller: deployment, fieldManager: owner?.fieldManager, hasSeveralBudgets },
        skip: obstacle,
      };
    return { skip: obstacle ?? { reason: 'single-replica', message: `it has a single replica; ${why}` } };
  }

  async targetsOf(
    group: OutdatedWorkload,
    prerequisites: Prerequisites,
    taints: Taints | undefined,
  ): Promise<RestartTarget[]> {
    const { namespace, kind, name, candidates, needs } = group;
    const { action, skip: obstacle } = this.actionFor(group);
    const lacking = action && (await prerequisites.missingObject(group, needs));
    const exchange = {
      removed: action?.method === 'eviction' ? needs.usage.old : undefined,
      added: needs.usage.new,
      count: candidates.filter(({ skip }) => !skip).length,
    };
    const overQuota = action && prerequisites.quotaObstacle(namespace, exchange);
    const takesQuota = prerequisites.takesQuota(namespace, exchange);
    const fitsBesideOldPod = !prerequisites.quotaObstacle(namespace, { ...exchange, removed: undefined, count: 1 });
    // A controller's status trails its pods'.
    const unready: Skip | undefined = candidates.every(({ isReady }) => isReady)
      ? undefined
      : { reason: 'unhealthy', message: 'it is unhealthy: a pod is not ready' };

    const targets = new Map<
      string | undefined,
      RestartTarget & { pods: OutdatedPod[]; steps: StepResult[]; writers: string[] }
    >();
    for (const candidate of candidates.sort((a, b) => byName.compare(b.name, a.name))) {
      const { node, tolerations, budgetSkip } = candidate;
      const unevictable =
        action?.method === 'eviction' && (budgetSkip ?? (node && taints && nodeObstacle(node, tolerations, taints)));
      const lasting = candidate.skip ?? lacking ?? (unevictable || undefined);
      const skip = lasting ?? obstacle ?? unready ?? overQuota;
      const fresh = {
        namespace,
        kind,
        name,
        pods: [],
        steps: [],
        writers: [],
        skip,
        takesQuota,
        fitsBesideOldPod,
        action: lasting ? undefined : action,
      };
      const target = targets.get(skip?.message) ?? fresh;
      targets.set(skip?.message, target);
      target.pods.push({ name: candidate.name, uid: candidate.uid, node });
      target.writers.push(...candidate.writers.filter((step) => !target.writers.includes(step)));
      target.steps.push(...candidate.steps.filter((step) => !target.steps.some((other) => other.name === step.name)));
    }
    return [...targets.values()];
  }
}

/** The API server reads the selector, so it is kubectl's in every detail. */
async function selectedNamespaces(
  { client, namespaceSelector }: Session,
  { namespace }: RestartScope,
): Promise<Set<string> | undefined> {
  if (namespaceSelector === undefined) return undefined;
  const query = { labelSelector: namespaceSelector, fieldSelector: namespace && `metadata.name=${namespace}` };
  const names = new Set<string>();
  for await (const { metadata } of listAll(client, '/api/v1/namespaces', query)) names.add(metadata?.name ?? '');
  return names;
}

/** A scan of one pod reads only that pod's owners, and a custom kind's rollout shows in its other ReplicaSets. */
async function addOtherRevisions(
  { client }: Session,
  { controllers }: Planner,
  group: OutdatedWorkload,
): Promise<void> {
  const { controller, namespace } = group;
  if (!controller?.parent || controllers.deploymentOf(controller)) return;
  for await (const other of listAll(client, collectionPathOf(controller.kind, namespace))) controllers.add(other);
}

/** Reads the cluster as it is now, and changes nothing. */
export async function planRestart(session: Session, scope: RestartScope): Promise<RestartPlan> {
  const planner = new Planner(session, await selectedNamespaces(session, scope));
  const report = await scanOutdated(session, scope, planner);
  const groups = [...planner.groups.values()].sort(byIdentity);
  const only = scope.pod ? groups[0] : undefined;
  if (only) await addOtherRevisions(session, planner, only);
  const hasNodes = groups.some(({ candidates }) => candidates.some(({ node }) => node));
  const taints = hasNodes ? await readTaints(session.client, only?.candidates[0]?.node) : new Map();
  const prerequisites = new Prerequisites(session, report);
  if (groups.length > 0) await prerequisites.readQuotas(scope);
  const targets: RestartTarget[] = [];
  for (const group of groups) targets.push(...(await planner.targetsOf(group, prerequisites, taints)));
  return {
    // Evictions go first: a rollout removes the only replica as soon as the new one is ready, without a soak.
    targets: targets.sort((a, b) => Number(a.action?.method === 'rollout') - Number(b.action?.method === 'rollout')),
    unfinished: scope.pod ? [] : planner.unfinished.among(targets),
    outdatingSteps: planner.outdatingSteps,
    installedConfig: targets.length > 0 ? await compareWithInstalled(session.client, session.config) : undefined,
    lacksWebhook: planner.isUnregistered && session.config.steps.some(({ takes }) => takes.mutate.has('CREATE pods')),
    unread: report.unread,
    notes: [
      ...report.notes,
      ...prerequisites.notes(),
      ...(taints ? [] : ['Nodes may not be listed, so pods on cordoned nodes are not passed over.']),
    ],
  };
}
