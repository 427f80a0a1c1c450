// Takes out of two results what is neither engine's doing, so that whatever still differs is a difference.
import { RECORD_ANNOTATIONS } from '../../engine/record.ts';
import { APPARMOR_PREFIX } from '../../kube/annotations.ts';
import { copyJson, isRecord, jsonEqual, own, setOwn, valueAt, type JsonRecord } from '../../kube/json.ts';
import { groupKindOf } from '../../kube/kinds.ts';
import { containersTotal } from '../../kube/model/overlay/defaults.ts';
import { BUILT_IN_WORKLOADS } from '../../kube/model/overlay/workloads.ts';
import { storedText, withDefaults } from '../../kube/model/stored-form.ts';
import { isAlternative, rootTypeOf, structType, typeAt, type Type } from '../../kube/model/types.ts';
import type { Container, KubeObject, Pod, PodSpec, StringMap } from '../../kube/objects.ts';
import { QOS_RESOURCES, runningContainers } from '../../kube/pod.ts';
import { isAtLeast, type KubeVersion } from '../../kube/version.ts';
import { PLACEHOLDERS } from '../../simulate/placeholders.ts';
import { originsOf } from '../../yaml/changes.ts';

const SERVER_METADATA = [
  ...['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields', 'selfLink'],
  ...['deletionTimestamp', 'deletionGracePeriodSeconds'],
];

/** In these, the API server and the engines note what they have done. */
const BOOKKEEPING = [
  ...RECORD_ANNOTATIONS,
  ...['kubernetes.io/limit-ranger', 'deprecated.daemonset.template.generation'],
  ...['policies.kyverno.io/last-applied-patches', 'gatekeeper.sh/mutations', 'gatekeeper.sh/mutation-id'],
];

const JOB_LABELS = Object.keys(BUILT_IN_WORKLOADS['Job.batch']!.podLabels!({ ...PLACEHOLDERS, name: '', part: '' }));

/** Lists whose order means nothing, by their entries' type. */
const UNORDERED = ['Volume', 'VolumeMount', 'Toleration', 'LocalObjectReference', 'ContainerPort'];

/** Whether the API server may have put this value into a struct that lacked it. */
type MayFill = (value: unknown, struct: JsonRecord) => boolean;

const always: MayFill = () => true;

/** What the API server allocates or derives besides the model's defaults, as `Type.field`. */
const FILLED_BY_SERVER: Record<string, MayFill> = {
  'ServiceSpec.clusterIP': (value) => value !== 'None',
  'ServiceSpec.clusterIPs': always,
  'ServiceSpec.ipFamilies': always,
  'ServiceSpec.ipFamilyPolicy': (value, { clusterIP, selector }) =>
    value === (clusterIP === 'None' && !selector ? 'RequireDualStack' : 'SingleStack'),
  'ServiceSpec.healthCheckNodePort': always,
  'ServiceSpec.externalTrafficPolicy': (value) => value === 'Cluster',
  'ServiceSpec.sessionAffinityConfig': (value) => jsonEqual(value, { clientIP: { timeoutSeconds: 10_800 } }),
  'ServicePort.nodePort': always,
  'JobSpec.selector': (_, { manualSelector }) => !manualSelector,
  'NamespaceSpec.finalizers': (value) => jsonEqual(value, ['kubernetes']),
  'PersistentVolumeClaim.apiVersion': always,
  'PersistentVolumeClaim.kind': always,
  'PersistentVolumeClaim.status': always,
  'PersistentVolumeClaimSpec.dataSource': (value, { dataSourceRef }) => jsonEqual(value, dataSourceRef),
  'NetworkPolicySpec.podSelector': (value) => jsonEqual(value, {}),
  'rbac.Subject.apiGroup': always,
  'StatefulSetSpec.serviceName': (value) => value === '',
  'HorizontalPodAutoscalerSpec.metrics': (value) =>
    jsonEqual(value, [
      { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } },
    ]),
  'HorizontalPodAutoscalerSpec.targetCPUUtilizationPercentage': (value) => value === 80,
  'HorizontalPodAutoscalerBehavior.scaleUp': always,
  'HorizontalPodAutoscalerBehavior.scaleDown': always,
  'HPAScalingRules.policies': always,
  'HPAScalingRules.selectPolicy': (value) => value === 'Max',
  'HPAScalingRules.stabilizationWindowSeconds': (value) => value === 0,
};

/** For a manifest that was exported from a cluster, and for a result. */
export function withoutServerState(object: KubeObject): KubeObject {
  const result = { ...object, metadata: { ...object.metadata } } as JsonRecord;
  for (const key of SERVER_METADATA) delete (result.metadata as JsonRecord)[key];
  delete result.status;
  return result;
}

/** The API server adds a term's `matchLabelKeys` to its selector. */
function dropLabelKeyRequirements(term: JsonRecord): void {
  const keys = [term.matchLabelKeys ?? [], term.mismatchLabelKeys ?? []].flat();
  const selector = term.labelSelector;
  if (keys.length === 0 || !isRecord(selector) || !Array.isArray(selector.matchExpressions)) return;
  const others = selector.matchExpressions.filter((one) => !keys.includes(valueAt(one, ['key']) as string));
  if (others.length > 0) selector.matchExpressions = others;
  else delete selector.matchExpressions;
}

/** Behind their gate, the API server drops such volumes whole, with their mounts. */
function dropImageVolumes(spec: PodSpec): void {
  const names = new Set(spec.volumes?.flatMap(({ name, image }) => (image ? name : [])));
  if (names.size === 0) return;
  spec.volumes = spec.volumes?.filter(({ name }) => !names.has(name));
  for (const container of runningContainers({ spec }))
    container.volumeMounts = container.volumeMounts?.filter(({ name }) => !names.has(name));
}

/** A pod that has resources of its own also gets its containers' huge pages, and with that limit their requests. */
function addPodLevelHugePages({ spec }: Pod): void {
  const limited = runningContainers({ spec }).flatMap(({ resources }) => Object.keys(resources?.limits ?? {}));
  const sizes = limited.filter((name) => name.startsWith('hugepages-'));
  if (!spec.resources || isBlank(spec.resources, structType('ResourceRequirements')) || sizes.length === 0) return;
  const totals = (names: readonly string[]): StringMap =>
    Object.fromEntries(
      names.flatMap((name) => (containersTotal(spec, name) ? [[name, containersTotal(spec, name)!]] : [])),
    );
  spec.resources.limits = { ...totals(sizes), ...spec.resources.limits };
  spec.resources.requests = { ...totals([...sizes, ...QOS_RESOURCES]), ...spec.resources.requests };
}

/** Makes the two sides of a struct alike where the API server derives one field from another, by its type. */
const NORMALIZERS: Record<string, (value: never, version: KubeVersion) => void> = {
  ObjectMeta({ annotations }: { annotations?: JsonRecord }) {
    for (const key of BOOKKEEPING) delete annotations?.[key];
  },
  Job({ metadata, spec }: KubeObject) {
    if (valueAt(spec, ['manualSelector'])) return;
    for (const labels of [metadata?.labels, valueAt(spec, ['template', 'metadata', 'labels'])])
      for (const key of isRecord(labels) ? JOB_LABELS : []) delete (labels as JsonRecord)[key];
  },
  Pod(pod: Pod) {
    // Both follow from `priorityClassName`.
    delete pod.spec.priority;
    delete pod.spec.preemptionPolicy;
    addPodLevelHugePages(pod);
    for (const container of runningContainers(pod)) moveAppArmorToField(pod, container);
  },
  PodSpec(spec: PodSpec, version) {
    if (Number(spec.terminationGracePeriodSeconds) < 0) spec.terminationGracePeriodSeconds = 1;
    // Until a container may have restart rules, only an init container keeps its `restartPolicy`.
    if (isGatedOff([], typeAt(structType('Container'), 'restartPolicyRules'), version))
      for (const container of spec.containers ?? []) delete container.restartPolicy;
    if (isGatedOff({}, typeAt(structType('Volume'), 'image'), version)) dropImageVolumes(spec);
  },
  PodAffinityTerm: dropLabelKeyRequirements,
  TopologySpreadConstraint: dropLabelKeyRequirements,
  PersistentVolumeClaimSpec(spec: JsonRecord) {
    if (spec.dataSource) spec.dataSourceRef ??= spec.dataSource;
  },
  LimitRangeItem(item: Record<string, JsonRecord | undefined>) {
    if ((item.type as unknown) !== 'Container') return;
    item.default = { ...item.max, ...item.default };
    item.defaultRequest = { ...item.min, ...item.default, ...item.defaultRequest };
  },
};

/** The API server keeps a container's AppArmor annotation and its field in step. */
function moveAppArmorToField({ metadata, spec }: Pod, container: Container): void {
  const key = APPARMOR_PREFIX + container.name;
  const value = own(metadata?.annotations, key);
  if (typeof value !== 'string') return;
  const [, localhostProfile] = /^localhost\/(.*)/.exec(value) ?? [];
  const profile = localhostProfile
    ? { type: 'Localhost', localhostProfile }
    : { type: value === 'unconfined' ? 'Unconfined' : 'RuntimeDefault' };
  delete metadata!.annotations![key];
  if (!jsonEqual(profile, spec.securityContext?.appArmorProfile))
    container.securityContext = { appArmorProfile: profile, ...container.securityContext };
}

/** Whether a field says no more than its absence. An empty selector selects all, and `emptyDir: {}` is a choice. */
function isBlank(value: unknown, type: Type, isChoice = false): boolean {
  if (Array.isArray(value)) return type.name === 'list' && value.length === 0;
  if (!isRecord(value)) return value === undefined || (!!type.required && !value);
  if (isChoice || ['LabelSelector', 'unknown', 'opaque'].includes(type.name)) return false;
  return Object.entries(value).every(([key, part]) => isBlank(part, typeAt(type, key), isAlternative(type, key)));
}

function isGatedOff(value: unknown, { gates = [] }: Type, version: KubeVersion): boolean {
  return gates.some(({ on, values }) => (values?.match(value as string) ?? true) && !(on && isAtLeast(version, on)));
}

function isUnordered(list: readonly unknown[], { name }: Type): boolean {
  if (name !== 'EnvVar') return UNORDERED.includes(name);
  // A variable may refer to an earlier one, and of two with one name the later counts.
  const names = new Set(list.map((entry) => valueAt(entry, ['name'])));
  return names.size === list.length && !JSON.stringify(list).includes('$(');
}

/** Edits both sides. */
function normalizeLists(theirs: unknown[], ours: unknown[], item: Type, version: KubeVersion): void {
  if (isUnordered(theirs, item) && isUnordered(ours, item)) {
    const positions = new Map(theirs.map((entry, index) => [storedText(entry, item), index]));
    const ranks = new Map(ours.map((entry) => [entry, positions.get(storedText(entry, item))]));
    const shared = ours.filter((entry) => ranks.get(entry) !== undefined).sort((a, b) => ranks.get(b)! - ranks.get(a)!);
    for (const [index, entry] of ours.entries()) if (ranks.get(entry) !== undefined) ours[index] = shared.pop();
  }
  const origins = theirs.length === ours.length ? [...ours.keys()] : originsOf(theirs, ours);
  for (const [index, origin] of origins.entries())
    if (origin !== undefined) ours[index] = normalize(theirs[origin], ours[index], item, version);
}

/** Edits both sides, and returns ours, which takes their spelling of a quantity. */
function normalize(theirs: unknown, ours: unknown, type: Type, version: KubeVersion): unknown {
  if (Array.isArray(theirs) && Array.isArray(ours)) normalizeLists(theirs, ours, typeAt(type, 0), version);
  if (type.name === 'Quantity' && storedText(theirs, type) === storedText(ours, type)) return theirs;
  if (!isRecord(theirs) || !isRecord(ours)) return ours;
  for (const side of [theirs, ours]) own(NORMALIZERS, type.name)?.(side as never, version);
  const answered = { ...theirs };
  for (const key of Object.keys({ ...theirs, ...ours })) {
    // A custom kind has Kubernetes' metadata too.
    const field = key === 'metadata' && type.name === 'unknown' ? structType('ObjectMeta') : typeAt(type, key);
    const [their, our] = [own(theirs, key), own(ours, key)];
    // A struct that only one side has may hold nothing but what the API server fills in.
    const result = normalize(their ?? {}, our ?? {}, field, version);
    if (our != null) setOwn(ours, key, result);
    const isServers =
      (their === undefined && isGatedOff(our, field, version)) ||
      (our === undefined && own(FILLED_BY_SERVER, `${type.name}.${key}`)?.(their, answered)) ||
      [their, our].every((value) => isBlank(value, field, isAlternative(type, key)));
    if (isServers) for (const side of [theirs, ours]) delete side[key];
  }
  return ours;
}

/** @param theirs the cluster's result, which is returned first */
export function comparable(theirs: KubeObject, ours: KubeObject, version: KubeVersion): [KubeObject, KubeObject] {
  const [left, right] = [theirs, ours].map((object) => copyJson(withDefaults(withoutServerState(object))));
  if (!right!.metadata?.name) {
    delete left!.metadata?.name;
    if (groupKindOf(theirs) === 'Namespace') delete left!.metadata?.labels?.['kubernetes.io/metadata.name'];
  }
  normalize(left, right, rootTypeOf(theirs), version);
  return [left!, right!];
}
