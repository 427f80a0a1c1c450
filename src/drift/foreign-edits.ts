// Where a step writes one value and the pod has another, the pod's may come from an older config, or from someone else.
// A pod does not record which webhook wrote what, so these heuristics recognize the edits of others.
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

type Heuristic = (path: FieldPath, comparison: Comparison) => boolean;

function textsAt(path: FieldPath, { stored, run }: Comparison): [has: string, wanted: string] | undefined {
  const [has, wanted] = [nodeAt(stored, path), nodeAt(run.after, path)];
  return typeof has === 'string' && typeof wanted === 'string' ? [has, wanted] : undefined;
}

const editedLater: Heuristic = (path, { pod }) => wasEditedLater(pod, path);

/** Whether it is mounted is up to the ServiceAccount. */
const tokenMount: Heuristic = (path, { stored, run }) =>
  splitAtContainer(path)?.field[0] === 'volumeMounts' &&
  [stored, run.after].some((tree) => isTokenVolumeName(nodeAt(tree, [...path.slice(0, 5), 'name'])));

/** A new pod would lack it as well. */
const droppedByServer: Heuristic = (path, { stored, run, kubeVersion = NEWEST_VERSION }) => {
  const parent = nodeAt(run.after, path.slice(0, -1));
  if (nodeAt(stored, path) !== undefined || !(parent instanceof Branch)) return false;
  return fieldAvailability(parent.type, path.at(-1) ?? '', kubeVersion) !== 'available';
};

/** The Vertical Pod Autoscaler and LimitRanges both leave an annotation where they have set resources. */
const sizedByOthers: Heuristic = (path, { pod, run, knowsLimitRanges }) => {
  if (splitAtContainer(path)?.field[0] !== 'resources') return false;
  const has = (key: string): boolean => own(pod.metadata?.annotations, key) !== undefined;
  const isReplayed = knowsLimitRanges && nodeAt(run.after, path) !== undefined;
  return has('vpaUpdates') || (has('kubernetes.io/limit-ranger') && !isReplayed);
};

/** Istio sends every container's probes and hooks through its own agent. */
const probedThroughIstio: Heuristic = (path, { stored }) => {
  const handler = path.slice(0, path[3] === 'lifecycle' ? 5 : 4);
  const url = nodeAt(stored, [...handler, 'httpGet', 'path']);
  const isHandler = ['httpGet', 'tcpSocket', 'grpc'].includes(path[handler.length] ?? '');
  return isHandler && typeof url === 'string' && /^\/app-(health|lifecycle)\//.test(url);
};

/** Agents' injectors join their option or path to a variable such as JAVA_TOOL_OPTIONS. */
const appendedTo: Heuristic = (path, comparison) => {
  const texts = splitAtContainer(path)?.field[0] === 'env' && textsAt(path, comparison);
  if (!texts) return false;
  const [has, wanted] = texts.map((text) => new Set(text.split(/[\s,]+|:(?=\/)/))) as [Set<string>, Set<string>];
  return has.size > wanted.size && [...wanted].every((word) => has.has(word));
};

/** The same image, pinned to its digest, or moved to a mirror by whoever has moved one of the client's too. */
const sameImage: Heuristic = (path, comparison) => {
  const [has, wanted] = (path.at(-1) === 'image' && textsAt(path, comparison)) || [];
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
const filledBeforeUs: Heuristic = (path, { stored, run }) => {
  const { container, field } = splitAtContainer(path) ?? {};
  const wanted = nodeAt(run.after, path);
  if (!container || !field || !nodeAt(run.before, container) || nodeAt(stored, path) === undefined) return false;
  const other = containersOf(run.after)
    .map((candidate) => [...candidate, ...field])
    .find((at) => nodeAt(run.before, at) === undefined && [stored, run.after].every((t) => nodeAt(t, at) === wanted));
  return !!other && wanted !== undefined && authorOf(run, other) === authorOf(run, path);
};

const HEURISTICS = [
  editedLater,
  tokenMount,
  droppedByServer,
  sizedByOthers,
  probedThroughIstio,
  appendedTo,
  sameImage,
  filledBeforeUs,
];

export function isForeignEdit(path: FieldPath, comparison: Comparison): boolean {
  return HEURISTICS.some((heuristic) => heuristic(path, comparison));
}
