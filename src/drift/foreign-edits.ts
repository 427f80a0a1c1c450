// A place where a step writes one value and the pod has another may be an older config's work, or someone else's. A pod
// does not record which webhook wrote what, so these are the traces by which the others are known.
import { own } from '../kube/json.ts';
import { fieldAvailability } from '../kube/model/availability.ts';
import type { Pod } from '../kube/objects.ts';
import { isTokenVolumeName } from '../kube/token-volume.ts';
import { NEWEST_VERSION, type KubeVersion } from '../kube/version.ts';
import { wasEditedLater } from './as-sent.ts';
import { Branch, containersOf, isAlikeAt, nodeAt, splitAtContainer, type FieldPath } from './field-tree.ts';
import { authorOf, type Replay } from './replay.ts';

export interface Comparison {
  readonly pod: Pod;
  /** The pod's tree. */
  readonly stored: Branch;
  readonly run: Replay;
  readonly kubeVersion?: KubeVersion;
  /** Whether the run's input has had the namespace's LimitRanges applied. */
  readonly knowsLimitRanges: boolean;
}

type Trace = (place: FieldPath, comparison: Comparison) => boolean;

function textsAt(place: FieldPath, { stored, run }: Comparison): [has: string, wanted: string] | undefined {
  const [has, wanted] = [nodeAt(stored, place), nodeAt(run.after, place)];
  return typeof has === 'string' && typeof wanted === 'string' ? [has, wanted] : undefined;
}

const editedLater: Trace = (place, { pod }) => wasEditedLater(pod, place);

/** Whether it is mounted is up to the ServiceAccount. */
const tokenMount: Trace = (place, { stored, run }) =>
  splitAtContainer(place)?.field[0] === 'volumeMounts' &&
  [stored, run.after].some((tree) => isTokenVolumeName(nodeAt(tree, [...place.slice(0, 5), 'name'])));

/** A new pod would lack it as well. */
const droppedByServer: Trace = (place, { stored, run, kubeVersion = NEWEST_VERSION }) => {
  const parent = nodeAt(run.after, place.slice(0, -1));
  if (nodeAt(stored, place) !== undefined || !(parent instanceof Branch)) return false;
  return fieldAvailability(parent.type, place.at(-1) ?? '', kubeVersion) !== 'available';
};

/** The Vertical Pod Autoscaler and LimitRanges both leave an annotation where they have set resources. */
const sizedByOthers: Trace = (place, { pod, run, knowsLimitRanges }) => {
  if (splitAtContainer(place)?.field[0] !== 'resources') return false;
  const has = (key: string): boolean => own(pod.metadata?.annotations, key) !== undefined;
  const isReplayed = knowsLimitRanges && nodeAt(run.after, place) !== undefined;
  return has('vpaUpdates') || (has('kubernetes.io/limit-ranger') && !isReplayed);
};

/** Istio sends every container's probes and hooks through its own agent. */
const probedThroughIstio: Trace = (place, { stored }) => {
  const handler = place.slice(0, place[3] === 'lifecycle' ? 5 : 4);
  const path = nodeAt(stored, [...handler, 'httpGet', 'path']);
  const isHandler = ['httpGet', 'tcpSocket', 'grpc'].includes(place[handler.length] ?? '');
  return isHandler && typeof path === 'string' && /^\/app-(health|lifecycle)\//.test(path);
};

/** Agents' injectors join their option or path to a variable such as JAVA_TOOL_OPTIONS. */
const appendedTo: Trace = (place, comparison) => {
  const texts = splitAtContainer(place)?.field[0] === 'env' && textsAt(place, comparison);
  if (!texts) return false;
  const [has, wanted] = texts.map((text) => new Set(text.split(/[\s,]+|:(?=\/)/))) as [Set<string>, Set<string>];
  return has.size > wanted.size && [...wanted].every((word) => has.has(word));
};

/** The same image, pinned to its digest, or moved to a mirror by whoever has moved one of the client's too. */
const sameImage: Trace = (place, comparison) => {
  const [has, wanted] = (place.at(-1) === 'image' && textsAt(place, comparison)) || [];
  if (!has || !wanted) return false;
  if (has.startsWith(`${wanted}@`)) return true;
  const { stored, run } = comparison;
  const isMoved = (container: FieldPath): boolean => {
    const image = [...container, 'image'];
    return isAlikeAt(run.before, run.after, image) && !isAlikeAt(run.after, stored, image);
  };
  const lastPart = (image: string): string => image.slice(image.lastIndexOf('/') + 1);
  return `${lastPart(has)}@`.startsWith(`${lastPart(wanted)}@`) && containersOf(run.before).some(isMoved);
};

/** The step has given another container today's value, so an earlier webhook had filled this one's. */
const filledBeforeUs: Trace = (place, { stored, run }) => {
  const { container, field } = splitAtContainer(place) ?? {};
  const wanted = nodeAt(run.after, place);
  if (!container || !field || !nodeAt(run.before, container) || nodeAt(stored, place) === undefined) return false;
  const other = containersOf(run.after)
    .map((candidate) => [...candidate, ...field])
    .find((at) => nodeAt(run.before, at) === undefined && [stored, run.after].every((t) => nodeAt(t, at) === wanted));
  return !!other && wanted !== undefined && authorOf(run, other) === authorOf(run, place);
};

const TRACES = [
  editedLater,
  tokenMount,
  droppedByServer,
  sizedByOthers,
  probedThroughIstio,
  appendedTo,
  sameImage,
  filledBeforeUs,
];

export function isForeignEdit(place: FieldPath, comparison: Comparison): boolean {
  return TRACES.some((trace) => trace(place, comparison));
}
