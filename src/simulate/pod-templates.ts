// Finds the pod templates in an object.
import type { Notice } from '../engine/notices.ts';
import { formatPath, isRecord, partsOf, valueAt, type JsonRecord, type Path } from '../kube/json.ts';
import { builtInResourceOf, groupKindOf, workloadOf } from '../kube/kinds.ts';
import { KNATIVE_SERVICE, type WorkloadKinds } from '../kube/model/overlay/workloads.ts';
import { fieldsOf, structType } from '../kube/model/types.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { listSome, printable } from '../kube/text.ts';
import { podTemplateFindings } from './shape.ts';

interface PodTemplate {
  readonly path: Path;
  readonly template: Partial<Pod>;
  /** The workload's own validation would refuse much of what steps add. */
  readonly isReadOnly?: boolean;
  /** Why no pod can be made of it as it is. */
  readonly fault?: string;
}

interface Found {
  readonly path: Path;
  readonly value: unknown;
}

function childrenOf({ path, value }: Found): Found[] {
  return Array.from(partsOf(value), ([key, child]) => ({ path: [...path, key], value: child }));
}

function childAt({ path, value }: Found, key: string): Found {
  return { path: [...path, Array.isArray(value) ? Number(key) : key], value: valueAt(value, [key]) };
}

function expand(object: KubeObject, pattern: readonly string[]): Found[] {
  let found: Found[] = [{ path: [], value: object }];
  for (const key of pattern)
    found = found.flatMap((parent) => (key === '*' ? childrenOf(parent) : childAt(parent, key)));
  return found;
}

/** A Revision's spec has fields of its own among the pod's, and Knative names the containers that have no name. */
function fromRevisionTemplate(template: JsonRecord): JsonRecord {
  const { spec } = template;
  if (!isRecord(spec) || !Array.isArray(spec.containers)) return template;
  const named = (list: unknown[], name: string): unknown[] =>
    list.map((container, index) =>
      isRecord(container) && !container.name
        ? { ...container, name: list.length > 1 ? `${name}-${index}` : name }
        : container,
    );
  const podFields = Object.entries(spec).filter(([key]) => fieldsOf(structType('PodSpec'))?.has(key));
  return {
    ...template,
    spec: {
      ...Object.fromEntries(podFields),
      containers: named(spec.containers, 'user-container'),
      ...(Array.isArray(spec.initContainers) && { initContainers: named(spec.initContainers, 'init-container') }),
    },
  };
}

function faultOf(template: JsonRecord, path: Path): string | undefined {
  const [finding] = podTemplateFindings(template, path);
  if (finding) return `${formatPath(finding.path)}: ${finding.message}`;
  return valueAt(template, ['spec', 'containers', 0]) ? undefined : `${formatPath(path)} has no spec.containers`;
}

/** None, if the object is of none of these kinds. */
export function podTemplatesOf(workload: KubeObject, kinds: WorkloadKinds): PodTemplate[] {
  const found = (workloadOf(workload, kinds)?.templates ?? []).flatMap((pattern) => expand(workload, pattern));
  const isKnative = groupKindOf(workload) === KNATIVE_SERVICE;
  const isCustom = !builtInResourceOf(workload);
  // Two patterns may lead to one template.
  const distinct = new Map(found.map((entry) => [JSON.stringify(entry.path), entry]));
  return [...distinct.values()].flatMap(({ path, value }) => {
    if (!isRecord(value)) return [];
    const template = isKnative ? fromRevisionTemplate(value) : value;
    return { path, template, isReadOnly: isKnative, fault: isCustom ? faultOf(template, path) : undefined };
  });
}

/** Which of several templates this is: the key that a `*` stands for, or the name of that entry of a list. */
export function partAt(workload: KubeObject, path: Path, kinds: WorkloadKinds): string {
  const at = workloadOf(workload, kinds)?.templates[0]?.indexOf('*') ?? -1;
  const part = typeof path[at] === 'number' ? valueAt(workload, [...path.slice(0, at + 1), 'name']) : path[at];
  return typeof part === 'string' ? part : '';
}

/** The paths of what looks like a pod template: a `spec` with a list of containers. */
function lookalikesIn(found: Found): Path[] {
  const first = valueAt(found.value, ['spec', 'containers', 0]);
  if (isRecord(first) && (first.name ?? first.image)) return [found.path];
  return childrenOf(found).flatMap(lookalikesIn);
}

/** Silence about an object's pods would pass for an all-clear. */
export function unsimulatedPodNotices(object: KubeObject, kinds: WorkloadKinds): Notice[] {
  if (builtInResourceOf(object)) return [];
  const templates = podTemplatesOf(object, kinds);
  const reasons = templates.flatMap(({ fault }) => fault ?? []);
  const known = new Set(templates.map(({ path }) => formatPath(path)));
  const others = lookalikesIn({ path: [], value: { ...object, status: undefined } })
    .map((path) => formatPath(path) || 'the object')
    .filter((path) => !known.has(path));
  if (others.length > 0)
    reasons.push(`${listSome(others)} looks like a pod template; declare it in the config's workloads.kinds`);
  return reasons.map((reason) => ({
    type: 'not-simulated',
    text: () => printable(`its pods were not simulated: ${reason}`),
  }));
}
