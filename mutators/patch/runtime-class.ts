// The API server has merged a RuntimeClass's selector and tolerations into the pod before any webhook runs, and never
// takes them back. Both fields are atomic, so managedFields cannot tell those entries from the user's: the class can.
import { original } from '../../src/engine/draft.ts';
import type { DeclaredRead } from '../../src/engine/handles.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { suppliedByAdmission } from '../../src/kube/authorship.ts';
import { own, setOwn, valueAt, type JsonRecord } from '../../src/kube/json.ts';
import type { Pod, PodSpec, RuntimeClass } from '../../src/kube/objects.ts';
import { quote } from '../../src/kube/text.ts';
import { covers, type Toleration } from '../../src/kube/toleration.ts';

type Scheduling = NonNullable<RuntimeClass['scheduling']>;

export const runtimeClassRead: DeclaredRead = {
  apiResource: 'runtimeclasses.node.k8s.io',
  verb: 'get',
  onlyIf: [{ anyOf: ['overrides', 'remove'], mentions: 'runtimeClassName' }],
};

function readRuntimeClass(name: string, context: Context): RuntimeClass | 'unreadable' | undefined {
  try {
    return context.get(runtimeClassRead.apiResource, name);
  } catch {
    return 'unreadable';
  }
}

function isAmong(list: readonly Toleration[] | undefined, entry: Toleration): boolean {
  return !!list?.some((other) => covers(other, entry) && covers(entry, other));
}

/** An entry that another step wants as well comes back in the next round. */
function takeOut(spec: PodSpec, { nodeSelector = {}, tolerations }: Scheduling): void {
  for (const [key, value] of Object.entries(nodeSelector)) {
    if (own(spec.nodeSelector, key) === value) delete spec.nodeSelector?.[key];
  }
  if (spec.nodeSelector && Object.keys(spec.nodeSelector).length === 0) delete spec.nodeSelector;
  const kept = spec.tolerations?.filter((entry) => !isAmong(tolerations, entry));
  spec.tolerations = kept?.length ? kept : undefined;
}

/** After its second round of admission, the API server would not. */
function putBack(spec: PodSpec, { nodeSelector = {}, tolerations }: Scheduling, received: PodSpec): void {
  for (const [key, value] of Object.entries(nodeSelector)) {
    if (own(spec.nodeSelector, key) === undefined) setOwn((spec.nodeSelector ??= {}), key, value);
  }
  for (const supplied of tolerations ?? []) {
    const index = received.tolerations?.findIndex((entry) => isAmong([supplied], entry)) ?? -1;
    if (index >= 0 && !isAmong(spec.tolerations, supplied)) (spec.tolerations ??= []).splice(index, 0, supplied);
  }
}

/** The part of a fragment that a RuntimeClass may have supplied too. */
export function schedulingIn(fragment: JsonRecord | undefined): JsonRecord {
  const fields = Object.entries(valueAt(fragment, ['spec']) ?? {});
  return { spec: Object.fromEntries(fields.filter(([key]) => key === 'nodeSelector' || key === 'tolerations')) };
}

/**
 * For a new pod that has just been patched.
 *
 * @param setAgain merges the step's own scheduling anew, since a step that matches on the old class gets no next round
 */
export function followRuntimeClass(pod: Pod, context: Context, setAgain: () => void): void {
  const received = context.request.object as Pod;
  const name = received.spec?.runtimeClassName;
  if (!name) return;
  const [had, has] = [original(pod).spec.runtimeClassName === name, pod.spec.runtimeClassName === name];
  if (had === has) return;
  const runtimeClass = readRuntimeClass(name, context);
  if (typeof runtimeClass === 'object') {
    if (has) return putBack(pod.spec, runtimeClass.scheduling ?? {}, received.spec);
    takeOut(pod.spec, runtimeClass.scheduling ?? {});
    return setAgain();
  }
  // Without the class, a selector that the client did not send may as well be another webhook's fence.
  const hasAddedSelector = received.spec.nodeSelector && suppliedByAdmission(received, ['spec', 'nodeSelector']);
  if (had && (runtimeClass === 'unreadable' || hasAddedSelector)) {
    context.warn(
      `the node selector and tolerations of the old RuntimeClass ${quote(name)} stay, since it could not be read; ` +
        'let Patchbay get runtimeclasses',
    );
  }
}
