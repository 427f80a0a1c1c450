// What the steps would do to a stored object on an update that changes nothing, such as the empty patch of `patchbay sync`.
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { RECORD_ANNOTATIONS } from '../engine/record.ts';
import type { StepResult } from '../engine/report.ts';
import { decide, type Verdict } from '../engine/verdict.ts';
import { isWithin, jsonEqual, parsePointer, valueAt } from '../kube/json.ts';
import { parseApiResource, workloadOf } from '../kube/kinds.ts';
import { differingPaths } from '../kube/model/stored-form.ts';
import type { KubeObject } from '../kube/objects.ts';
import { OTHER_PLACEHOLDERS, PLACEHOLDERS, type Placeholders } from '../simulate/placeholders.ts';
import { requestOf } from '../simulate/requests.ts';
import { unknownUser } from './as-sent.ts';
import { scannedStepOf } from './missed-steps.ts';

/** The API resources that a step edits on UPDATE. Pods are left out: only a new one can get what it missed. */
export function updatedResources({ steps }: Pick<Config, 'steps'>): string[] {
  const targets = steps.flatMap((step) => step.targets);
  const updates = targets.filter(
    ({ phase, operation, subresource }) => phase === 'mutate' && operation === 'UPDATE' && !subresource,
  );
  return [...new Set(updates.map(({ resource }) => resource))].filter((resource) => resource !== 'pods');
}

const BOOKKEEPING = ['/metadata/managedFields', '/metadata/resourceVersion', '/metadata/generation', '/status'];

function withoutRecord(object: KubeObject): KubeObject {
  const entries = Object.entries(object.metadata?.annotations ?? {});
  const annotations = Object.fromEntries(entries.filter(([key]) => !RECORD_ANNOTATIONS.includes(key)));
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/** JSON Pointers to what a write has changed, apart from the API server's and Patchbay's own records. */
export function changedPointers(before: KubeObject, after: KubeObject): string[] {
  return differingPaths(withoutRecord(before), withoutRecord(after)).filter(
    (path) => !BOOKKEEPING.some((outer) => `${path}/`.startsWith(`${outer}/`)),
  );
}

/** The paths of the parts that have containers, or a `spec` with some. */
function* podTemplatesIn(value: unknown, path: readonly string[]): Generator<readonly string[]> {
  if (typeof value !== 'object' || value === null) return;
  const lists = [valueAt(value, ['containers']), valueAt(value, ['spec', 'containers'])];
  if (path.length > 0 && lists.some(Array.isArray)) yield path;
  else for (const [key, part] of Object.entries(value)) yield* podTemplatesIn(part, [...path, key]);
}

/** In a kind that the config does not know, whatever has containers counts as a pod template. */
export function changesPodTemplate(config: Config, before: KubeObject, after: KubeObject): boolean {
  const templates = [
    ...(workloadOf(before, config.workloads.kinds)?.templates ?? []),
    ...[before, after].flatMap((object) => [...podTemplatesIn(object, [])]),
  ];
  return changedPointers(before, after).some((pointer) => {
    const { segments } = parsePointer(pointer);
    return templates.some((template) => {
      const path = template.map((key, index) => (key === '*' ? (segments[index] ?? key) : key));
      return isWithin(segments, path) || isWithin(path, segments);
    });
  });
}

export interface MissedUpdate {
  /** Those that would change the object. */
  readonly steps: readonly StepResult[];
  /** JSON Pointers. They hold no values. */
  readonly paths: readonly string[];
  /** The update would then replace pods, so `patchbay sync` passes over the object. */
  readonly changesPodTemplate: boolean;
}

/**
 * Undefined if the steps would leave the object as it is. A value that comes from the request, such as its user's name,
 * does not count: whatever the object has there may be right.
 *
 * @param apiResource in kubectl's spelling
 */
export function missedUpdate(
  config: Config,
  stored: KubeObject,
  apiResource: string,
  environment: Environment,
): MissedUpdate | undefined {
  if (stored.metadata?.deletionTimestamp) return undefined;
  const attempt = (placeholders: Placeholders): Verdict => {
    const action = { object: stored, oldObject: stored, namespace: '', user: unknownUser(placeholders) };
    const request = requestOf({ ...action, operation: 'UPDATE' }, placeholders);
    const resource = { ...request.resource, ...parseApiResource(apiResource) };
    return decide(config, { ...request, resource }, 'mutate', environment);
  };
  const { object, steps } = attempt(PLACEHOLDERS);
  if (object === stored) return undefined;
  const other = attempt(OTHER_PLACEHOLDERS).object;
  const paths = changedPointers(stored, object).filter((pointer) => {
    const [before, first, second] = [stored, object, other].map((one) => valueAt(one, parsePointer(pointer).segments));
    return before === undefined || jsonEqual(first, second);
  });
  if (paths.length === 0) return undefined;
  return {
    steps: steps.filter(({ outcome }) => outcome === 'changed').map(scannedStepOf),
    paths,
    changesPodTemplate: changesPodTemplate(config, stored, object),
  };
}
