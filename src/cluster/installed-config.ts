// Whether the config that a command was given is the one that the cluster's webhook serves. The chart keeps its config in
// the pod template, so each ReplicaSet tells what its replicas have loaded.
import { JOINED_KEYS } from '../config/schema.ts';
import { mergeValues } from '../config/values.ts';
import type { Config } from '../engine/config.ts';
import { controllerOf } from '../kube/controllers.ts';
import { differingKeys, isRecord, valueAt, type JsonRecord } from '../kube/json.ts';
import { listSome, printable } from '../kube/text.ts';
import { InputError } from '../yaml/input-error.ts';
import { parseYaml } from '../yaml/read.ts';
import { hasStatus, type ApiClient } from './client.ts';
import { listAll } from './list.ts';
import { summarizeReplicaSet, type ReplicaSet } from './replica-set.ts';

/** How the installed config differs from a command's. */
export interface InstalledConfig {
  /** The webhook's, as `NAMESPACE/NAME`. */
  readonly deployment: string;
  /** The steps that only one of the two has, or that are written otherwise. */
  readonly steps: readonly string[];
  /** The other top-level keys that differ, and `steps` if the order does. */
  readonly keys: readonly string[];
}

type Differences = Omit<InstalledConfig, 'deployment'>;

interface Service {
  readonly namespace: string;
  readonly name: string;
}

/** A config's files as one. A digest would not do: Helm sorts a config's keys, and `--values` may stand for its `values`. */
function joined(files: readonly JsonRecord[]): JsonRecord {
  const join = (key: string): unknown => {
    const parts = files.flatMap((file) => (file[key] === undefined ? [] : [file[key]]));
    if (!JOINED_KEYS.includes(key) || parts.every((part) => typeof part === 'string')) return parts[0];
    return parts.every(isRecord) ? parts.reduce(mergeValues, {}) : parts.flat();
  };
  return { values: {}, ...Object.fromEntries(files.flatMap(Object.keys).map((key) => [key, join(key)])) };
}

/** What a config says, in a form that is equal for its own files and for the chart's copy of them. */
export function configContentOf({ written = [], values = {} }: Config): JsonRecord {
  return { ...joined(written), values };
}

function stepsByName({ steps }: JsonRecord): JsonRecord {
  const written = (Array.isArray(steps) ? steps : []).filter(isRecord);
  return Object.fromEntries(written.map((step) => [String(step.name ?? step.mutator), step]));
}

function differencesOf(ours: JsonRecord, theirs: JsonRecord): Differences {
  const steps = differingKeys(stepsByName(ours), stepsByName(theirs));
  const withOrder = (config: JsonRecord): JsonRecord => ({
    ...config,
    steps: Object.keys(stepsByName(config)).filter((name) => !steps.includes(name)),
  });
  return { steps, keys: differingKeys(withOrder(ours), withOrder(theirs)) };
}

async function webhookServices(client: ApiClient): Promise<Service[]> {
  const services: Service[] = [];
  for await (const { webhooks } of listAll(
    client,
    '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations',
  )) {
    const entries = (webhooks ?? []) as { name: string; clientConfig: { service?: Service } }[];
    const service = entries.find(({ name }) => name === 'mutate.patchbay.k8s')?.clientConfig.service;
    if (service) services.push(service);
  }
  return services;
}

/** The chart's Deployment has its Service's name. */
async function replicaSetsOf(client: ApiClient, { namespace, name }: Service): Promise<ReplicaSet[]> {
  const replicaSets: ReplicaSet[] = [];
  const path = `/apis/apps/v1/namespaces/${encodeURIComponent(namespace)}/replicasets`;
  for await (const object of listAll(client, path))
    if (controllerOf(object)?.name === name) replicaSets.push(summarizeReplicaSet(object));
  return replicaSets;
}

/** Undefined if the ReplicaSet has the same config, or none that can be read. */
function differencesFrom(ours: JsonRecord, { configFiles }: ReplicaSet): Differences | undefined {
  const files = configFiles?.map(({ file, text }) => parseYaml(text, file)[0]?.value).filter(isRecord);
  const differences = files && differencesOf(ours, joined(files));
  return differences && differences.steps.length + differences.keys.length > 0 ? differences : undefined;
}

/** In a rollout that has stalled, the Deployment's template is not what is served. */
function serving(replicaSets: readonly ReplicaSet[]): ReplicaSet[] {
  const ready = replicaSets.filter(({ hasReadyPods }) => hasReadyPods);
  return ready.length > 0 ? ready : replicaSets.filter(({ hasPods }) => hasPods);
}

function isUnreadable(error: unknown): boolean {
  return hasStatus(error, 403) || error instanceof InputError;
}

/**
 * Whether replicas of this config are ready beside those of another. `helm upgrade --wait` returns while the old ones are
 * still there, and one that is terminating answers on the connections that it has.
 */
export async function isRollingOut(client: ApiClient, config: Config): Promise<boolean> {
  const ours = configContentOf(config);
  try {
    for (const service of await webhookServices(client)) {
      const replicaSets = await replicaSetsOf(client, service);
      if (!replicaSets.some((one) => one.hasReadyPods && !differencesFrom(ours, one))) continue;
      for await (const pod of listAll(client, `/api/v1/namespaces/${encodeURIComponent(service.namespace)}/pods`)) {
        const owner = replicaSets.find(({ name }) => name === controllerOf(pod)?.name);
        const mayAnswer =
          owner?.hasReadyPods || (pod.metadata?.deletionTimestamp && valueAt(pod, ['status', 'phase']) === 'Running');
        if (owner && mayAnswer && differencesFrom(ours, owner)) return true;
      }
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
  return false;
}

/** Undefined if the config is installed, or if that is unknown: without the chart, or without the right to read it. */
export async function compareWithInstalled(client: ApiClient, config: Config): Promise<InstalledConfig | undefined> {
  const ours = configContentOf(config);
  let found: InstalledConfig | undefined;
  try {
    for (const service of await webhookServices(client)) {
      const other = serving(await replicaSetsOf(client, service))
        .map((replicaSet) => differencesFrom(ours, replicaSet))
        .find(Boolean);
      // Of several installs, this may be the one that is meant.
      if (!other) return undefined;
      found ??= { deployment: `${service.namespace}/${service.name}`, ...other };
    }
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
  return found;
}

/** @param show sets off a name that comes from the cluster */
export function describeInstalled({ deployment, steps, keys }: InstalledConfig, show = printable): string {
  const parts = [...steps.map((name) => `step ${show(name)}`), ...keys.map((key) => show(key))];
  return `This config is not the one that Deployment ${show(deployment)} serves: they differ in ${listSome(parts)}.`;
}
