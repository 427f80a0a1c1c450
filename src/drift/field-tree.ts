// A pod in the shape of its managedFields, where a list's entries go by their keys. A path then means the same
// field in every version of the pod, whatever other webhooks have put in between.
import { formatPointer, isRecord, isWithin, jsonEqual, own, type JsonRecord } from '../kube/json.ts';
import { entryKeysOf, type Segment } from '../kube/managed-fields.ts';
import { storedText } from '../kube/model/stored-form.ts';
import { structType, typeAt, type Type } from '../kube/model/types.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { parseQuantity } from '../kube/quantity.ts';

/** A list's entry goes by its keys, or else by its value, as JSON: `['spec', 'containers', '{"name":"app"}']`. */
export type FieldPath = readonly string[];

/** A struct, a map, or a list whose entries can be told apart. Any other value is a leaf. */
export class Branch extends Map<string, unknown> {
  constructor(readonly type: Type) {
    super();
  }
}

const POD = structType('Pod');

function keyOfEntry(entry: unknown, listType: Type): string {
  const { mergeKeys: keys = [] } = listType;
  if (keys.length === 0 || !isRecord(entry)) return storedText(entry, typeAt(listType, 0));
  return JSON.stringify(entryKeysOf(entry, keys));
}

/** A variable may be listed twice. Its later entries get a number, which managedFields does not know. */
function keyedEntries(list: readonly unknown[], type: Type): [string, unknown][] {
  const seen = new Map<string, number>();
  return list.map((entry) => {
    const key = keyOfEntry(entry, type);
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    return [earlier > 0 ? `${key}#${earlier}` : key, entry];
  });
}

const REPEAT_NUMBER = /#\d+$/;

/** Whether an earlier entry of the list has the same keys. */
export function isRepeat(entryKey: string): boolean {
  return REPEAT_NUMBER.test(entryKey);
}

/** A key of a branch of this type, for looking it up in managedFields. */
export function segmentOf(key: string, parent: Type): Segment {
  return parent.name === 'list' ? (JSON.parse(key.replace(REPEAT_NUMBER, '')) as Segment) : key;
}

function parentTypesOf(path: FieldPath): Type[] {
  return path.map((_, depth) => path.slice(0, depth).reduce(typeAt, POD));
}

export function segmentsOf(path: FieldPath): Segment[] {
  return parentTypesOf(path).map((parent, depth) => segmentOf(path[depth]!, parent));
}

function nodeOf(value: unknown, type: Type): unknown {
  const isBranch = type.name === 'list' ? Array.isArray(value) && type.mergeKeys : isRecord(value);
  if (!isBranch) return value;
  const branch = new Branch(type);
  if (Array.isArray(value)) {
    for (const [key, entry] of keyedEntries(value, type)) branch.set(key, nodeOf(entry, typeAt(type, 0)));
  } else {
    for (const [key, field] of Object.entries(value as object))
      if (field !== undefined) branch.set(key, nodeOf(field, typeAt(type, key)));
  }
  return branch;
}

/** Of the parts that a template has: labels, annotations and the spec. */
export function treeOf({ metadata, spec }: KubeObject): Branch {
  return nodeOf({ metadata: { labels: metadata?.labels, annotations: metadata?.annotations }, spec }, POD) as Branch;
}

function valueOf(node: unknown): unknown {
  if (!(node instanceof Branch)) return node;
  if (node.type.name === 'list') return [...node.values()].map(valueOf);
  return Object.fromEntries([...node].map(([key, child]) => [key, valueOf(child)]));
}

/** The pod, with the tree's labels, annotations and spec in the place of its own. */
export function withTree(pod: Pod, tree: Branch): Pod {
  const { metadata, spec } = valueOf(tree) as Pod;
  const { labels, annotations } = metadata ?? {};
  return { ...pod, metadata: { ...pod.metadata, labels, annotations }, spec };
}

export function nodeAt(root: unknown, path: FieldPath): unknown {
  return path.reduce((node, key) => (node instanceof Branch ? node.get(key) : undefined), root);
}

/** The keys of a branch, or none. */
export function keysAt(root: Branch, path: FieldPath): string[] {
  const node = nodeAt(root, path);
  return node instanceof Branch ? [...node.keys()] : [];
}

/** What an object has at each step of the way to a path, without the cost of its whole tree. */
export function valuesAlong(pod: KubeObject, path: FieldPath): unknown[] {
  let [value, type]: [unknown, Type] = [pod, POD];
  return path.map((key) => {
    if (Array.isArray(value)) value = keyedEntries(value, type).find(([other]) => other === key)?.[1];
    else value = isRecord(value) ? own(value, key) : undefined;
    type = typeAt(type, key);
    return value;
  });
}

function isAlike(left: unknown, right: unknown, parent: Type, key: string): boolean {
  if (left === right) return true;
  if (left instanceof Branch || right instanceof Branch) return false;
  if (typeAt(parent, key).name !== 'Quantity') return jsonEqual(left, right);
  return typeof left === 'string' && typeof right === 'string' && parseQuantity(left) === parseQuantity(right);
}

/**
 * The paths where `to` has something that `from` lacks or has otherwise. A new struct is one path. A new list or map is
 * as many as it has entries, since those may have different authors.
 */
export function changedPaths(from: Branch | undefined, to: Branch, within: FieldPath = []): FieldPath[] {
  const paths: FieldPath[] = [];
  for (const [key, node] of to) {
    const other = from?.get(key);
    if (node instanceof Branch && (other instanceof Branch || (other === undefined && node.type.item))) {
      for (const path of changedPaths(other, node, [...within, key])) paths.push(path);
    } else if (!isAlike(other, node, to.type, key)) {
      paths.push([...within, key]);
    }
  }
  return paths;
}

export function isAlikeAt(left: Branch, right: Branch, path: FieldPath): boolean {
  const [one, other] = [nodeAt(left, path), nodeAt(right, path)];
  if (one instanceof Branch && other instanceof Branch)
    return changedPaths(one, other).length + changedPaths(other, one).length === 0;
  const parent = nodeAt(left, path.slice(0, -1));
  return isAlike(one, other, parent instanceof Branch ? parent.type : POD, path.at(-1) ?? '');
}

/** As `patch` spells pointers: `/spec/containers/app/image`. An entry that is its own key is left out, being a value. */
export function pointerTo(path: FieldPath): string {
  const end = parentTypesOf(path).findIndex(({ mergeKeys }) => mergeKeys?.length === 0);
  const segments = segmentsOf(end < 0 ? path : path.slice(0, end));
  const firstKeyOf = (keys: JsonRecord): string => String((Object.values(keys)[0] as string | number) ?? '');
  return formatPointer(segments.map((segment) => (isRecord(segment) ? firstKeyOf(segment) : segment)));
}

export const INIT_CONTAINERS: FieldPath = ['spec', 'initContainers'];
const CONTAINER_LISTS: readonly FieldPath[] = [INIT_CONTAINERS, ['spec', 'containers']];

export function containersOf(tree: Branch): FieldPath[] {
  return CONTAINER_LISTS.flatMap((list) => keysAt(tree, list).map((key) => [...list, key]));
}

/** For a path inside a container: that container, and the way from there. */
export function splitAtContainer(path: FieldPath): { container: FieldPath; field: FieldPath } | undefined {
  const isInside = path.length > 3 && CONTAINER_LISTS.some((list) => isWithin(path, list));
  return isInside ? { container: path.slice(0, 3), field: path.slice(3) } : undefined;
}
