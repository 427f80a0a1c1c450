// What a new pod needs of its namespace: its ServiceAccount, ConfigMaps and Secrets, and room in the ResourceQuotas. A
// running pod outlives the loss of each, so an eviction would be the first to show it.
import { hasStatus } from '../cluster/client.ts';
import { findPod } from '../cluster/find-pod.ts';
import { listAll } from '../cluster/list.ts';
import { isAllowedTo } from '../cluster/rights.ts';
import { pluralOf } from '../kube/kinds.ts';
import { isDnsSubdomain } from '../kube/names.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { lacksKey, requiredDataOf, type DataReference } from '../kube/pod-references.ts';
import { accountNameOf, isReady } from '../kube/pod.ts';
import {
  quotaRefusal,
  quotaUsageOf,
  takesFromQuota,
  type PodExchange,
  type QuotaUsage,
} from '../kube/resource-quota.ts';
import { listSome } from '../kube/text.ts';
import { identityKey, type Identity, type ScanReport } from '../scan/report.ts';
import type { Skip } from './report.ts';
import type { RestartScope, Session } from './session.ts';

/** Of a workload's new pods. */
export interface Needs {
  readonly account: string;
  /** `isNew` if the old pod does without the object. */
  readonly data: readonly (DataReference & { readonly isNew: boolean })[];
  readonly usage: Record<'old' | 'new', QuotaUsage>;
}

/** Kubernetes itself puts this ConfigMap of every token volume back. */
const ROOT_CA = 'kube-root-ca.crt';

export function needsOf(old: Pod, successor: Pod): Needs {
  const had = [...requiredDataOf(old).values()];
  const required = [...requiredDataOf(successor).values()].filter(({ name }) => name !== ROOT_CA);
  const data = required.map((one) => ({
    ...one,
    isNew: !had.some(({ kind, name }) => kind === one.kind && name === one.name),
  }));
  return {
    account: accountNameOf(successor.spec),
    data,
    usage: { old: quotaUsageOf(old), new: quotaUsageOf(successor) },
  };
}

/** Asks for the row that `kubectl get` prints, so that none of a Secret's data is sent. */
const WITHOUT_DATA = {
  headers: { accept: 'application/json;as=Table;g=meta.k8s.io;v=v1' },
  query: { includeObject: 'None' },
};

function missingData(kind: DataReference['kind'], detail: string): Skip {
  const reason = kind === 'Secret' ? 'missing-secret' : 'missing-configmap';
  return { reason, message: `its new pods would wait for the ${kind} ${detail}` };
}

export class Prerequisites {
  /** By namespace. Undefined if they may not be listed. */
  private quotas: Map<string, KubeObject[]> | undefined = new Map();
  /** By workload, a ConfigMap that the scan misses. It goes by templates, so it also knows of pods that have no replay. */
  private readonly missingConfigMaps: ReadonlyMap<string, string>;
  /** The Secrets that the config's `objects` give to other namespaces only. */
  private readonly withheldSecrets: ReadonlySet<string>;
  private readonly uncheckedSecrets = new Set<string>();
  private readonly readsEverywhere = new Map<string, boolean>();
  /** The objects of one namespace. Workloads come in the order of their namespaces. */
  private cache = { namespace: '', objects: new Map<string, KubeObject | undefined | null>() };

  constructor(
    private readonly session: Session,
    { missingReferences, neededSecrets }: ScanReport,
  ) {
    this.missingConfigMaps = new Map(
      missingReferences.flatMap(({ namespace, name, neededBy }) =>
        neededBy.map((user) => [identityKey({ namespace, ...user }), name] as const),
      ),
    );
    const synced = (session.config.objects ?? []).flatMap(({ target }) =>
      target.apiResource === 'secrets' ? target.name : [],
    );
    const withheld = neededSecrets.filter(({ name, isSynced }) => !isSynced && synced.includes(name));
    this.withheldSecrets = new Set(withheld.map(identityKey));
  }

  async readQuotas({ namespace }: RestartScope): Promise<void> {
    const path = `/api/v1${namespace ? `/namespaces/${namespace}` : ''}/resourcequotas`;
    try {
      for await (const { metadata: { name, namespace: home = '' } = {}, spec, status } of listAll(
        this.session.client,
        path,
      ))
        this.quotas?.set(home, [...(this.quotas.get(home) ?? []), { metadata: { name }, spec, status }]);
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      this.quotas = undefined;
    }
  }

  /** The right is asked for first, since refused reads of Secrets all over a cluster would look like an intruder's. */
  private async mayGet(apiResource: string, namespace: string, name: string): Promise<boolean> {
    const { client } = this.session;
    const right = { apiResource, verb: 'get' };
    if (!this.readsEverywhere.has(apiResource)) this.readsEverywhere.set(apiResource, await isAllowedTo(client, right));
    return this.readsEverywhere.get(apiResource) || isAllowedTo(client, { ...right, namespace, name });
  }

  /** Undefined if it does not exist, and null if it may not be read. */
  private async find({ namespace, kind, name }: Identity): Promise<KubeObject | undefined | null> {
    // An expression may compute any text, and a name such as ".." would lead to another path.
    if (!isDnsSubdomain(name)) return undefined;
    if (this.cache.namespace !== namespace) this.cache = { namespace, objects: new Map() };
    const [{ objects }, resource] = [this.cache, pluralOf(kind)];
    const path = `/api/v1/namespaces/${namespace}/${resource}/${name}`;
    if (!objects.has(path)) {
      const call = kind === 'Secret' ? WITHOUT_DATA : {};
      objects.set(
        path,
        (await this.mayGet(resource, namespace, name)) ? await this.session.client.find(path, call) : null,
      );
    }
    return objects.get(path);
  }

  /** A Secret that may not be read is taken to exist if a ready pod needs it. */
  private async skipOfUnreadSecret(secret: Identity): Promise<Skip | undefined> {
    const { namespace, name } = secret;
    const needsIt = (pod: Pod): boolean =>
      isReady(pod) && [...requiredDataOf(pod).values()].some((one) => one.kind === 'Secret' && one.name === name);
    const isUnchecked = this.uncheckedSecrets.has(`${namespace}/${name}`);
    if (isUnchecked || (await findPod(this.session.client, namespace, needsIt))) return undefined;
    if (this.withheldSecrets.has(identityKey(secret)))
      return missingData('Secret', `${name}, which the config's objects do not give to its namespace`);
    this.uncheckedSecrets.add(`${namespace}/${name}`);
    return undefined;
  }

  async missingObject(workload: Identity, { account, data }: Needs): Promise<Skip | undefined> {
    const { namespace } = workload;
    // Kubernetes itself puts `default` back.
    if (account !== 'default' && (await this.find({ namespace, kind: 'ServiceAccount', name: account })) === undefined)
      return {
        reason: 'missing-account',
        message: `its new pods would be refused, since the ServiceAccount ${account} is gone`,
      };
    const missed = this.missingConfigMaps.get(identityKey(workload));
    if (missed) return missingData('ConfigMap', `${missed}, or a key of it`);
    for (const { kind, name, key, isNew } of data) {
      const found = await this.find({ namespace, kind, name });
      if (found === undefined) return missingData(kind, name);
      if (found && key && kind === 'ConfigMap' && lacksKey(found, key))
        return missingData(kind, `${name} to have the key ${key}`);
      const skip = !found && isNew && kind === 'Secret' && (await this.skipOfUnreadSecret({ namespace, kind, name }));
      if (skip) return skip;
    }
    return undefined;
  }

  quotaObstacle(namespace: string, exchange: PodExchange): Skip | undefined {
    for (const quota of this.quotas?.get(namespace) ?? []) {
      const refusal = quotaRefusal(quota, exchange);
      if (refusal)
        return {
          reason: 'quota',
          message: `the ResourceQuota ${quota.metadata?.name} would refuse its new pods: ${refusal}`,
        };
    }
    return undefined;
  }

  takesQuota(namespace: string, exchange: PodExchange): boolean {
    return !!this.quotas?.get(namespace)?.some((quota) => takesFromQuota(quota, exchange));
  }

  /** What could not be checked. */
  notes(): string[] {
    const secrets = listSome([...this.uncheckedSecrets]);
    return [
      ...(this.quotas ? [] : ['ResourceQuotas may not be listed, so one that refuses a new pod costs a pod.']),
      ...(secrets
        ? [`New pods need Secrets that may not be read, so one that is missing costs a pod: ${secrets}.`]
        : []),
    ];
  }
}
