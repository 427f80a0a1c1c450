// Fits a policy's edits of a pod to what the API server takes for that request.
import type { Context } from '../../src/engine/mutator.ts';
import { jsonEqual, valueAt } from '../../src/kube/json.ts';
import type { Pod, PodSpec } from '../../src/kube/objects.ts';
import { DERIVED_POD_FIELDS } from '../../src/kube/pod.ts';
import { editRunningPod } from '../shared/running-pod.ts';

/** Drops what admission derived from a field that the policy has changed. Admission then derives it again. */
function withoutStaleFields(before: Pod, after: Pod): Pod {
  const isKept = (field: string): boolean => jsonEqual(valueAt(before.spec, [field]), valueAt(after.spec, [field]));
  const stale = DERIVED_POD_FIELDS.flatMap(([source, derived]) => (isKept(source) ? [] : derived.filter(isKept)));
  if (stale.length === 0 || !after.spec) return after;
  const fields = Object.entries(after.spec).filter(([field]) => !stale.includes(field));
  return { ...after, spec: Object.fromEntries(fields) as PodSpec };
}

/** With any other edit of its spec, a pod that is older than the policy could not even be labelled. */
function withChangeableSpec(before: Pod, after: Pod, { oldObject, budget }: Context): Pod {
  const pod = { ...after, spec: structuredClone(before.spec) };
  editRunningPod(pod, oldObject as Pod, (copy) => (copy.spec = after.spec ?? copy.spec), budget);
  return pod;
}

/** An ephemeral container that exists cannot be changed. */
function withNewEphemeralContainers(before: Pod, after: Pod, stored: Pod): Pod {
  const edited = new Map(after.spec?.ephemeralContainers?.map((container) => [container.name, container]));
  for (const { name } of stored.spec.ephemeralContainers ?? []) edited.delete(name);
  const ephemeralContainers = before.spec.ephemeralContainers?.map((one) => edited.get(one.name) ?? one);
  return ephemeralContainers ? { ...before, spec: { ...before.spec, ephemeralContainers } } : before;
}

/** `after` with only the edits that this request may make, or `before` itself if none is left. */
export function allowedInPod(before: Pod, after: Pod, context: Context): Pod {
  const { oldObject, request } = context;
  if (!oldObject) return withoutStaleFields(before, after);
  const allowed = request.subResource
    ? withNewEphemeralContainers(before, after, oldObject as Pod)
    : withChangeableSpec(before, after, context);
  return jsonEqual(allowed, before) ? before : allowed;
}
