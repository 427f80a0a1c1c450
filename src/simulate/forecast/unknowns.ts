// What a simulation cannot know, told by whether a step asks for it. A denial that rests on it may not come.
import type { DeclaredRead } from '../../engine/handles.ts';
import type { StepReport } from '../../engine/report.ts';
import { Snapshot } from '../../engine/snapshot.ts';
import { entriesOf, type Step } from '../../engine/step.ts';
import { PLACEHOLDER_IMAGE } from '../../kube/image-reference.ts';
import { valueAt } from '../../kube/json.ts';
import { groupKindOf } from '../../kube/kinds.ts';
import { DEPLOYMENT_CONFIG, KNATIVE_SERVICE } from '../../kube/model/overlay/workloads.ts';
import type { Container, KubeObject, Pod } from '../../kube/objects.ts';
import { runningContainers } from '../../kube/pod.ts';
import { namesNoClass, PLUGIN_READS, runtimeClassOf } from '../built-in-admission.ts';
import type { Dependent } from '../workloads.ts';

/** The names of the containers that OpenShift gives an image from an image stream. */
export function triggeredContainersOf(workload: KubeObject): Set<unknown> {
  const triggers = groupKindOf(workload) === DEPLOYMENT_CONFIG && valueAt(workload, ['spec', 'triggers']);
  if (!Array.isArray(triggers)) return new Set();
  return new Set(triggers.flatMap((trigger) => valueAt(trigger, ['imageChangeParams', 'containerNames']) ?? []));
}

/** Undefined if the pod has no such container. A blank image makes no valid pod, so something must be going to set it. */
export function withoutPendingImages(pod: Pod, triggered: ReadonlySet<unknown>): Pod | undefined {
  const isFinal = ({ name, image }: Container): boolean =>
    image !== PLACEHOLDER_IMAGE && !!image?.trim() && !triggered.has(name);
  if (runningContainers(pod).every(isFinal)) return undefined;
  const { containers = [], initContainers } = pod.spec;
  const spec = { ...pod.spec, containers: containers.filter(isFinal), initContainers: initContainers?.filter(isFinal) };
  return { ...pod, spec };
}

/** By its text, since an expression reaches a container's fields through a variable of its own. */
function mentions(step: Step, field: string): boolean {
  const conditions = entriesOf(step).flatMap(({ when }) => when ?? []);
  const word = new RegExp(`\\b${field}\\b`);
  return [...conditions, ...step.computed.flatMap(({ expressions }) => expressions)].some(({ source }) =>
    word.test(source),
  );
}

export function mayJudgeImages(step: Step): boolean {
  return step.isModule || step.reference === 'images' || mentions(step, 'image');
}

function asksWho(step: Step): boolean {
  return entriesOf(step).some(({ users, groups }) => users ?? groups) || mentions(step, 'userInfo');
}

function unknownOfPod(step: Step, pod: Pod, workload: KubeObject, cluster: Snapshot): string | undefined {
  const { spec } = pod;
  if (
    cluster.failures.has(PLUGIN_READS.limitRanges.apiResource) &&
    (step.isModule || step.reference === 'resources' || mentions(step, 'resources'))
  )
    return "the namespace's LimitRanges, which Patchbay could not read";
  if (!spec.imagePullSecrets && mentions(step, 'imagePullSecrets')) return "its ServiceAccount's pull secrets";
  if (mentions(step, 'priority') || mentions(step, 'preemptionPolicy')) return 'its PriorityClass';
  if (!spec.priorityClassName && mentions(step, 'priorityClassName')) return "the cluster's default PriorityClass";
  if (
    // It may be applied after the workload.
    spec.runtimeClassName &&
    !runtimeClassOf(pod, cluster) &&
    ['overhead', 'nodeSelector', 'tolerations'].some((field) => mentions(step, field))
  )
    return 'its RuntimeClass, which Patchbay could not read';
  if (groupKindOf(workload) === KNATIVE_SERVICE && mentions(step, 'image')) return 'the digests that Knative looks up';
  return undefined;
}

export const OPERATOR = 'the user that its operator acts as';

export function unknownBehind(
  { outcome, step }: StepReport,
  { role, object, controller }: Dependent,
  workload: KubeObject,
  cluster: Snapshot,
): string | undefined {
  const { failures } = cluster;
  const isUnread = ({ apiResource }: DeclaredRead): boolean => failures.has(apiResource);
  if (outcome === 'failed' && (failures.has('namespaces') || step.mutator.reads?.some(isUnread)))
    return 'what Patchbay could not read just now';
  if (!controller && asksWho(step)) return OPERATOR;
  if (role === 'pod') return unknownOfPod(step, object as Pod, workload, cluster);
  return isUnread(PLUGIN_READS.storageClasses) &&
    namesNoClass(object) &&
    (step.isModule || mentions(step, 'storageClassName'))
    ? 'the default StorageClass, which Patchbay could not read'
    : undefined;
}
