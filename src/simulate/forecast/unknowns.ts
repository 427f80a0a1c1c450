// What a simulation cannot know, told by whether a step asks for it. A denial that rests on it may not come.
import type { DeclaredRead } from '../../engine/handles.ts';
import type { ConfigRead } from '../../engine/reader.ts';
import { ACCOUNTS, failureAmong, readFor } from '../../engine/reads.ts';
import type { StepReport } from '../../engine/report.ts';
import { ACCOUNT_READ } from '../../engine/service-account.ts';
import { Snapshot } from '../../engine/snapshot.ts';
import { entriesOf, expressionsOf, type Step } from '../../engine/step.ts';
import { PLACEHOLDER_IMAGE } from '../../kube/image-reference.ts';
import { isWithin, own, valueAt } from '../../kube/json.ts';
import { builtInResourceOf, groupKindOf } from '../../kube/kinds.ts';
import { DEPLOYMENT_CONFIG, KNATIVE_SERVICE } from '../../kube/model/overlay/workloads.ts';
import type { Container, KubeObject, Pod } from '../../kube/objects.ts';
import { runningContainers, withOnlyContainers } from '../../kube/pod.ts';
import { namesNoClass, PLUGIN_READS, runtimeClassOf } from '../built-in-admission.ts';
import type { Dependent } from '../workloads.ts';

/** The names of the containers that OpenShift gives an image from an image stream. */
export function triggeredContainersOf(workload: KubeObject): Set<unknown> {
  const triggers = groupKindOf(workload) === DEPLOYMENT_CONFIG && valueAt(workload, ['spec', 'triggers']);
  if (!Array.isArray(triggers)) return new Set();
  return new Set(triggers.flatMap((trigger) => valueAt(trigger, ['imageChangeParams', 'containerNames']) ?? []));
}

/**
 * The pod without the containers whose image is yet to be set, or undefined if it has none. A blank image makes no valid
 * pod, so something must be going to set it.
 */
export function withoutPendingImages(pod: Pod, triggered: ReadonlySet<unknown>): Pod | undefined {
  const isFinal = ({ name, image }: Container): boolean =>
    image !== PLACEHOLDER_IMAGE && !!image?.trim() && !triggered.has(name);
  return runningContainers(pod).every(isFinal) ? undefined : withOnlyContainers(pod, isFinal);
}

/** Whether an expression names the field. Its source is searched, since it may reach the field through a macro's variable. */
function mentions(step: Step, field: string): boolean {
  const word = new RegExp(`\\b${field}\\b`);
  return expressionsOf(step).some(({ source }) => word.test(source));
}

export function mayCheckImages(step: Step): boolean {
  return step.isModule || step.reference === 'images' || mentions(step, 'image');
}

const LABELS = ['object', 'metadata', 'labels'];

/** The operator of another project's kind may give its pods any label. Names one that the step asks for in vain. */
export function missingLabelBehind(step: Step, pod: Pod, workload: KubeObject): string | undefined {
  if (builtInResourceOf(workload)) return undefined;
  // With such a label, the pod would leave the `match` or enter the `except`.
  const keysIn = (entries: Step['match'] = [], operators: readonly string[]): string[] =>
    entries.flatMap(({ objectSelector = [] }) =>
      objectSelector.flatMap(({ key, operator }) => (operators.includes(operator) ? key : [])),
    );
  const read = expressionsOf(step).flatMap(({ reads }) => reads.filter((path) => isWithin(path, LABELS)));
  const keys = [
    ...keysIn(step.match, ['NotIn', 'DoesNotExist']),
    ...keysIn(step.except, ['In', 'Exists']),
    ...read.flatMap((path) => path.slice(LABELS.length).map(String)),
  ];
  const missing = keys.find((key) => own(pod.metadata?.labels, key) === undefined);
  if (missing) return `whether its operator adds the label ${missing}`;
  return read.some((path) => path.length === LABELS.length) ? 'the labels that its operator adds' : undefined;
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
  return missingLabelBehind(step, pod, workload);
}

const UNREAD = 'what Patchbay could not read just now';
export const OPERATOR = 'the user that its operator acts as';

/** Of the variables `reads` and `serviceAccount`: an object that is not there yet may come next in the same apply. */
export function unknownOfReads(reads: readonly ConfigRead[], namespace: string, cluster: Snapshot): string | undefined {
  if (failureAmong(reads, namespace, cluster)) return UNREAD;
  const isMissing = (result: unknown): boolean => result === undefined || (Array.isArray(result) && !result[0]);
  const missing = reads.find((read) => cluster.resultsOf(readFor(read, namespace)).some(isMissing));
  if (!missing) return undefined;
  if (missing === ACCOUNTS) return 'its ServiceAccount, which does not exist yet';
  const { apiResource, name } = missing;
  return name ? `${apiResource}/${name}, which does not exist yet` : `${apiResource}, of which there are none yet`;
}

export function unknownBehind(
  { outcome, step }: StepReport,
  { role, object, controller }: Dependent,
  workload: KubeObject,
  cluster: Snapshot,
): string | undefined {
  const { failures } = cluster;
  const isUnread = ({ apiResource }: DeclaredRead): boolean => failures.has(apiResource);
  const reads = [...(step.mutator.reads ?? []), ...(step.isModule ? [ACCOUNT_READ] : [])];
  if ((outcome === 'failed' && failures.has('namespaces')) || reads.some(isUnread)) return UNREAD;
  if (!controller && asksWho(step)) return OPERATOR;
  if (role === 'pod') return unknownOfPod(step, object as Pod, workload, cluster);
  return isUnread(PLUGIN_READS.storageClasses) &&
    namesNoClass(object) &&
    (step.isModule || mentions(step, 'storageClassName'))
    ? 'the default StorageClass, which Patchbay could not read'
    : undefined;
}
