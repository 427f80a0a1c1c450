// The API server fills in fields while it decodes an object, which is before any admission. A default that is a constant
// is in the generated model; these are the others. Keys are as in fields.ts.
import type { V1StatefulSetUpdateStrategy } from '@kubernetes/client-node';
import { parseImageReference } from '../../image-reference.ts';
import { own, valueAt, type JsonRecord } from '../../json.ts';
import { bareNamespace, type Container, type KubeObject, type PodSpec, type StringMap } from '../../objects.ts';
import { QOS_RESOURCES, runningContainers } from '../../pod.ts';
import { formatQuantity, parseQuantity, type Quantity } from '../../quantity.ts';

/** A function is given the fields so far, and gives no value where the field does not belong. */
export type Defaults = Record<string, string | number | boolean | JsonRecord | ((value: JsonRecord) => unknown)>;

function pullPolicyFor(image: unknown): string {
  const reference = parseImageReference(typeof image === 'string' ? image : '');
  return 'version' in reference && /^(:latest(@|$)|$)/.test(reference.version) ? 'Always' : 'IfNotPresent';
}

const strategy: Defaults = { rollingUpdate: ({ type }) => (type === 'RollingUpdate' ? {} : undefined) };
const deviceRequest: Defaults = { count: ({ allocationMode }) => (allocationMode === 'ExactCount' ? 1 : undefined) };

/** Fields that no webhook ever sees unset: structs, zeros, and values that depend on their place or their siblings. */
export const DEFAULTS: Record<string, Defaults> = {
  'Pod.spec': { enableServiceLinks: true },
  PodSpec: { securityContext: {} },
  Container: { resources: {}, imagePullPolicy: ({ image }) => pullPolicyFor(image) },
  GRPCAction: { service: '' },
  HostPathVolumeSource: { type: '' },
  ImageVolumeSource: { pullPolicy: ({ reference }) => pullPolicyFor(reference) },
  PersistentVolumeClaimTemplate: { metadata: {} },
  PersistentVolumeClaimSpec: { resources: {} },

  DeploymentSpec: { strategy: {} },
  DeploymentStrategy: strategy,
  DaemonSetSpec: { updateStrategy: {} },
  DaemonSetUpdateStrategy: strategy,
  RollingUpdateDaemonSet: { maxSurge: 0 },
  StatefulSetSpec: { persistentVolumeClaimRetentionPolicy: {}, updateStrategy: {} },
  // A CronJob's template of a Job gets none of these.
  'Job.spec': {
    parallelism: 1,
    backoffLimit: ({ backoffLimitPerIndex }) => (backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1),
    completionMode: 'NonIndexed',
    suspend: false,
    manualSelector: false,
    podReplacementPolicy: ({ podFailurePolicy }) => (podFailurePolicy ? 'Failed' : 'TerminatingOrFailed'),
  },

  NetworkPolicySpec: { policyTypes: ({ egress }) => (egress ? ['Ingress', 'Egress'] : ['Ingress']) },
  ServiceSpec: {
    internalTrafficPolicy: ({ type }) => (type === 'ExternalName' ? undefined : 'Cluster'),
    externalTrafficPolicy: ({ type }) => (type === 'NodePort' || type === 'LoadBalancer' ? 'Cluster' : undefined),
    allocateLoadBalancerNodePorts: ({ type }) => type === 'LoadBalancer' || undefined,
  },
  ServicePort: { targetPort: ({ port }) => port },
  ExactDeviceRequest: deviceRequest,
  DeviceSubRequest: deviceRequest,
};

/** The most that the containers request, or are limited to, at one time, if any of them names the resource. */
export function containersTotal(
  { initContainers = [], containers = [] }: PodSpec,
  resource: string,
  side: 'requests' | 'limits' = 'requests',
): string | undefined {
  // A step may have written a bare number.
  const requestOf = (container: Container): Quantity | undefined => own(container.resources?.[side], resource);
  const sample = [...containers, ...initContainers].map(requestOf).find((request) => request != null);
  let [running, peak] = [0n, 0n];
  for (const [index, container] of [...initContainers, ...containers].entries()) {
    const total = running + (parseQuantity(requestOf(container) ?? 0) ?? 0n);
    if (total > peak) peak = total;
    if (index >= initContainers.length || container.restartPolicy === 'Always') running = total;
  }
  return sample === undefined ? undefined : formatQuantity(peak, String(sample).endsWith('i'));
}

function deriveRequestsAndHostPorts(spec: PodSpec): void {
  for (const { resources, ports = [] } of runningContainers({ spec })) {
    if (resources?.limits) resources.requests = { ...resources.limits, ...resources.requests };
    if (spec.hostNetwork) for (const port of ports) port.hostPort ??= port.containerPort;
  }
  if (spec.resources?.limits) spec.resources.requests = podLevelRequests(spec);
}

/** The first version in which pod-level resources get their defaults after the mutating webhooks, not before. */
export const LATE_POD_LEVEL_DEFAULTS = '1.37';

/** With what the API server derives from the containers' requests, or else from the pod's limits. */
export function podLevelRequests(spec: PodSpec): StringMap {
  const requests = { ...spec.resources?.limits };
  for (const resource of QOS_RESOURCES) {
    const total = containersTotal(spec, resource);
    if (total) requests[resource] = total;
  }
  return { ...requests, ...spec.resources?.requests };
}

function inheritLabels(workload: KubeObject): void {
  const labels = valueAt(workload, ['spec', 'template', 'metadata', 'labels']) as StringMap | undefined;
  if (labels) workload.metadata = { labels, ...workload.metadata };
}

/**
 * Fields that are filled in or taken out only beside certain others. Each function edits a copy of the value,
 * whose fields have their own defaults, and which has yet to get those of `DEFAULTS`.
 */
export const DERIVATIONS: Record<string, (value: never) => void> = {
  'Pod.spec': deriveRequestsAndHostPorts,
  PodSpec(spec: PodSpec) {
    const account = spec.serviceAccountName ?? spec.serviceAccount;
    if (account) spec.serviceAccountName = spec.serviceAccount = account;
  },
  Volume(volume: JsonRecord) {
    if (Object.keys(volume).every((field) => field === 'name')) volume.emptyDir = {};
  },
  // A StatefulSet that names its type gets no parameters.
  StatefulSetUpdateStrategy(strategy: V1StatefulSetUpdateStrategy) {
    if (!strategy.type || strategy.rollingUpdate) strategy.rollingUpdate = { partition: 0, ...strategy.rollingUpdate };
  },
  'Job.spec'(spec: JsonRecord) {
    if (spec.parallelism === undefined) spec.completions ??= 1;
  },
  Job: inheritLabels,
  ReplicationController: inheritLabels,
  ReplicationControllerSpec(spec: JsonRecord) {
    const labels = valueAt(spec, ['template', 'metadata', 'labels']);
    if (labels) spec.selector ??= labels;
  },
  ServiceSpec(spec: JsonRecord) {
    if (spec.sessionAffinity !== 'ClientIP') delete spec.sessionAffinityConfig;
  },
  Namespace({ metadata }: KubeObject) {
    if (metadata?.name) metadata.labels = { ...metadata.labels, ...bareNamespace(metadata.name).metadata.labels };
  },
};
