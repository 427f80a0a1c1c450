// Compares what Patchbay would make of one manifest with what the cluster makes of it today.
import type { Config } from '../../engine/config.ts';
import { Snapshot } from '../../engine/snapshot.ts';
import { jsonEqual, valueAt, withValueAt, type Path } from '../../kube/json.ts';
import { groupKindOf } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { messageOf } from '../../kube/text.ts';
import type { Admission } from '../../simulate/creation.ts';
import type { Manifest } from '../../simulate/manifests.ts';
import { PLACEHOLDERS } from '../../simulate/placeholders.ts';
import { dependentsOf, ephemeralClaimsOf, type Dependent } from '../../simulate/workloads.ts';
import type { DryRunAnswer, DryRuns, ApiRefusal, ServedKind } from './dry-runs.ts';
import { predict, type SentRequest } from './prediction.ts';
import { comparable, withoutServerState } from './server-fields.ts';
import { namespaceFor, withOtherName, withoutMissingReferences, type StandIn } from './stand-ins.ts';

/** What an engine makes of a request: an object, or the message of a denial. */
export interface Side {
  readonly object?: KubeObject;
  readonly denial?: string;
}

/** What is `not compared` cannot be, whereas a `failed` comparison needs a right or a retry. */
const RESULTS_BEST_FIRST = ['same', 'not compared', 'failed', 'different'] as const;

export type ComparisonResult = (typeof RESULTS_BEST_FIRST)[number];

export interface RequestComparison {
  /** Such as `pod`. Empty for the creation of the object itself. */
  readonly label: string;
  readonly result: ComparisonResult;
  /** Why the request was not compared, or the comparison failed. */
  readonly reason?: string;
  readonly cluster?: Side;
  readonly patchbay?: Side;
  readonly admission?: Admission;
  readonly standIns: readonly StandIn[];
  readonly refusal?: ApiRefusal['type'];
}

export interface ComparisonSettings {
  readonly config: Config;
  readonly cluster: DryRuns;
  /** For objects that name none, or one that does not exist. */
  readonly namespace: string;
  readonly now: Date;
}

type Pair = readonly [theirs: KubeObject, ours: KubeObject];

export function worstOf(requests: readonly RequestComparison[]): ComparisonResult {
  return RESULTS_BEST_FIRST.findLast((result) => requests.some((request) => request.result === result)) ?? 'same';
}

function notCompared(label: string, reason: string, result: ComparisonResult = 'not compared'): RequestComparison {
  return { label, result, reason, standIns: [] };
}

function resultOf({ refusal }: DryRunAnswer, cluster: Side, patchbay: Side): ComparisonResult {
  if (refusal?.type === 'failed') return 'failed';
  if (refusal && refusal.type !== 'conflict' && !patchbay.object) return 'same';
  if (refusal && refusal.type !== 'denied') return 'not compared';
  return jsonEqual(cluster.object, patchbay.object) ? 'same' : 'different';
}

async function compareAnswer(
  label: string,
  answer: DryRunAnswer,
  sending: Omit<SentRequest, 'userInfo'>,
  { config, cluster: dryRuns, now }: ComparisonSettings,
): Promise<RequestComparison> {
  const { userInfo, kubeVersion } = dryRuns;
  const snapshot = new Snapshot(dryRuns);
  const sentRequest = { ...sending, userInfo, answer: answer.object };
  const predicted = await snapshot.resolve(() => predict(config, sentRequest, { cluster: snapshot, now, kubeVersion }));
  const [theirs, ours] = comparable(answer.object ?? predicted.object, predicted.object, kubeVersion);
  const cluster = answer.refusal ? { denial: answer.refusal.message } : { object: theirs };
  const patchbay = predicted.denial === undefined ? { object: ours } : { denial: predicted.denial };
  const result = resultOf(answer, cluster, patchbay);
  const found = {
    label,
    cluster,
    patchbay,
    admission: predicted.admission,
    standIns: [],
    refusal: answer.refusal?.type,
  };
  // Without an object that a step or a plugin reads, only two equal objects tell anything.
  const [unread] = snapshot.failures.values();
  if (unread && (result === 'different' || (result === 'same' && answer.refusal)))
    return { ...found, result: 'failed', reason: unread.message };
  return {
    ...found,
    result,
    reason: result === 'same' || result === 'different' ? undefined : answer.refusal?.message,
  };
}

/** An object whose name is taken is created under another, since the API server does not show what it would have stored. */
async function compareCreation(
  label: string,
  served: ServedKind,
  given: Pair,
  settings: ComparisonSettings,
  owner?: KubeObject,
): Promise<RequestComparison> {
  const { cluster } = settings;
  const { objects, standIns } = await withoutMissingReferences(given, cluster);
  let [theirs, ours] = objects;
  let answer = await cluster.send('CREATE', served, theirs);
  const name = theirs.metadata?.name;
  if (answer.refusal?.type === 'conflict' && name) {
    standIns.push({ for: 'name', name: `${theirs.kind} ${name}` });
    [theirs, ours] = [withOtherName(theirs), withOtherName(ours)];
    answer = await cluster.send('CREATE', served, theirs);
    // A copy may be denied for being one, as is a second Ingress for a host.
    if (answer.refusal?.type === 'denied') answer = { refusal: { ...answer.refusal, type: 'invalid' } };
  }
  return { ...(await compareAnswer(label, answer, { served, sent: ours, owner }, settings)), standIns };
}

/** As `kubectl replace`: an apply would keep what the old engine has written before, and so prove nothing. */
async function compareUpdate(
  served: ServedKind,
  object: KubeObject,
  settings: ComparisonSettings,
): Promise<RequestComparison[]> {
  const { cluster } = settings;
  const oldObject = object.metadata?.name && (await cluster.stored(served, object).catch(() => undefined));
  if (!oldObject) return [];
  const { resourceVersion, uid, creationTimestamp, generation } = oldObject.metadata ?? {};
  const sent = { ...object, metadata: { ...object.metadata, resourceVersion, uid, creationTimestamp, generation } };
  const answer = await cluster.send('UPDATE', served, sent);
  // A pod, a Job or a claim cannot be replaced by its manifest, whichever engine runs.
  if (answer.refusal?.type === 'invalid' || answer.refusal?.type === 'conflict') return [];
  return [await compareAnswer('update', answer, { served, sent, oldObject }, settings)];
}

function withoutParts(request: RequestComparison, paths: readonly Path[]): RequestComparison {
  const [theirs, ours] = [request.cluster?.object, request.patchbay?.object];
  if (!theirs || !ours || request.result !== 'different') return request;
  const object = paths.reduce((rest, path) => withValueAt(rest, path, valueAt(ours, path)), theirs);
  return { ...request, cluster: { object }, result: jsonEqual(object, ours) ? 'same' : 'different' };
}

class ObjectComparison {
  /** By the two objects, since an update leads to the same pods as a creation as a rule. */
  private readonly dependents = new Map<string, RequestComparison[]>();

  constructor(
    private readonly object: KubeObject,
    private readonly settings: ComparisonSettings,
  ) {}

  /** The pods and claims that follow from one side's result, by their place in it. */
  private dependentsOf(result: KubeObject, isOwn: boolean): Map<string, Dependent> {
    const { name, namespace } = this.object.metadata ?? {};
    const named = isOwn && name ? withValueAt(result, ['metadata', 'name'], name) : result;
    const all = [
      ...dependentsOf(named, PLACEHOLDERS, this.settings.config.workloads.kinds),
      ...ephemeralClaimsOf(named, []),
    ];
    return new Map(
      all.map((one) => [
        JSON.stringify([one.path, one.label]),
        { ...one, object: withValueAt(one.object, ['metadata', 'namespace'], namespace) },
      ]),
    );
  }

  /**
   * Each side's pods come from its own result. Kyverno writes a rule for pods into templates too, and Patchbay does not, so
   * a template counts only by its pod, if that could be compared.
   */
  async withDependents(request: RequestComparison, isOwn = true): Promise<RequestComparison[]> {
    const [theirs, ours] = [request.cluster?.object, request.patchbay?.object];
    if (!theirs || !ours) return [request];
    const ourDependents = this.dependentsOf(ours, isOwn);
    const [others, templates] = [[] as RequestComparison[], [] as Path[]];
    for (const [place, their] of this.dependentsOf(theirs, isOwn)) {
      const our = ourDependents.get(place);
      if (!our) continue;
      const key = JSON.stringify([their.object, our.object]);
      if (!this.dependents.has(key)) {
        const own = our.role === 'pod' ? `pod ${our.label}`.trim() : our.label!;
        const label = isOwn && request.label ? `${own}, after the ${request.label}` : own;
        const served = (await this.settings.cluster.served(our.object))!;
        const created = await compareCreation(label, served, [their.object, our.object], this.settings, our.owner);
        this.dependents.set(key, await this.withDependents(created, false));
        others.push(...this.dependents.get(key)!);
      }
      const [{ cluster, patchbay }] = this.dependents.get(key) as [RequestComparison];
      if (our.role === 'pod' && cluster?.object && patchbay?.object) templates.push(our.path);
    }
    return [withoutParts(request, templates), ...others];
  }
}

/** As a double, the largest int64 is rounded up to a number that the API server refuses. Both engines get the next lower. */
function withinInt64(object: KubeObject): KubeObject {
  const limit = 2 ** 63;
  const lowered = (_key: string, value: unknown): unknown =>
    typeof value === 'number' && Math.abs(value) === limit ? Math.sign(value) * (limit - 1024) : value;
  return JSON.parse(JSON.stringify(object, lowered)) as KubeObject;
}

async function compareServed(manifest: KubeObject, settings: ComparisonSettings): Promise<RequestComparison[]> {
  const { cluster } = settings;
  const served = await cluster.served(manifest);
  if (!served) return [notCompared('', `the cluster does not serve ${manifest.kind} in ${manifest.apiVersion}`)];
  if (!served.namespaced && groupKindOf(manifest) !== 'Namespace') return [];
  const wanted = served.namespaced ? manifest.metadata?.namespace || settings.namespace : undefined;
  const namespace = wanted && (await namespaceFor(wanted, settings.namespace, cluster));
  const object = withValueAt(withoutServerState(manifest), ['metadata', 'namespace'], namespace);

  const created = await compareCreation('', served, [object, object], settings);
  // A Service is refused for its own node port before its name is looked at.
  const mayExist = namespace === wanted && (!!created.refusal || created.standIns.some((one) => one.for === 'name'));
  const updated = mayExist ? await compareUpdate(served, object, settings) : [];
  const standIns = namespace === wanted ? [] : [{ for: 'Namespace', name: wanted! } as const];
  const own =
    updated.length > 0 && created.result === 'not compared'
      ? []
      : [{ ...created, standIns: [...standIns, ...created.standIns] }];
  const comparison = new ObjectComparison(object, settings);
  const requests: RequestComparison[] = [];
  for (const request of [...own, ...updated]) requests.push(...(await comparison.withDependents(request)));
  return requests;
}

/** The object's creation, its update if it exists, and its pods and claims. None for a cluster-scoped kind, which no step gets. */
export async function compareObject(
  { object, problems }: Manifest,
  settings: ComparisonSettings,
): Promise<RequestComparison[]> {
  // The API server would refuse it, whichever engine runs.
  if (problems[0]) return [notCompared('', problems[0].message)];
  return compareServed(withinInt64(object), settings).catch((error: unknown) => [
    notCompared('', messageOf(error), 'failed'),
  ]);
}
