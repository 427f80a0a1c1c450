// A later webhook may contradict what the steps added to a pod, or drop part of it. On reinvocation the steps' values then
// give way or come back, and the client's never do. `managedFields` shows what the client sent; what the steps make of that
// shows which of the other values are theirs. That second run is made only for a pod that has such a problem, or may have.
import { suppliedByAdmission } from '../kube/authorship.ts';
import { copyJson, countKeys, isRecord, jsonEqual, own, valueAt, type JsonRecord } from '../kube/json.ts';
import { keyOfEntry } from '../kube/list-alignment.ts';
import { fieldSetsAt, fieldSetsOf, hasManagedFields, isManaged, managedPart } from '../kube/managed-fields.ts';
import { fieldAvailability } from '../kube/model/availability.ts';
import { containersTotal } from '../kube/model/overlay/defaults.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import { rivalsOf, structType, typeAt, type Type } from '../kube/model/types.ts';
import { isHugePages } from '../kube/names.ts';
import type { Container, KubeObject, Pod } from '../kube/objects.ts';
import { supportsPodLevelResources } from '../kube/pod-level-resources.ts';
import { runningContainers } from '../kube/pod.ts';
import { parseQuantity } from '../kube/quantity.ts';
import {
  giveWay,
  leaveToPod,
  podLevelConflicts,
  requestLimitConflicts,
  type Side,
} from '../kube/resource-conflicts.ts';
import { scopeOf, type Attributes } from './attributes.ts';
import { COPYING_COST, type Budgets } from './budgets.ts';
import { runAsCreation } from './chain.ts';
import { namesNotInjected } from './injected-names.ts';
import { RECORD_ANNOTATIONS, recordedNames } from './record.ts';
import { asTrial, type Stage } from './stage.ts';

const POD_SPEC = structType('PodSpec');
const CONTAINER_LISTS = ['initContainers', 'containers'] as const;

/** Whether a webhook that is built on the types of an older Kubernetes may not know the field. */
function isNewerField({ since, gates }: Type): boolean {
  return !!since || !!gates?.some(({ values }) => !values);
}

/** Whether a hook or a variable has lost its only field. In a pod without the record, nothing else shows a dropped field. */
function hasEmptiedField({ lifecycle, env = [] }: Container): boolean {
  const fields = [lifecycle?.postStart, lifecycle?.preStop, ...env.map(({ valueFrom }) => valueFrom)];
  return fields.some((field) => field && countKeys(field) === 0);
}

/** The API server refuses `allowPrivilegeEscalation: false` in a container that has the privileges anyway. */
function forbidsWhatItHas({ securityContext }: Container): boolean {
  if (securityContext?.allowPrivilegeEscalation !== false) return false;
  return !!securityContext.privileged || !!securityContext.capabilities?.add?.includes('CAP_SYS_ADMIN');
}

/** The pod with its containers, volumes and resources as the client sent them, and other webhooks' containers bare. */
function asSent(pod: Pod, notInjected: ReadonlySet<string>, { kubeVersion }: Attributes): Pod {
  const fieldSets = fieldSetsAt(fieldSetsOf(pod), ['spec']);
  const sent = managedPart(pod.spec, fieldSets, POD_SPEC) as Pod['spec'];
  const spec = { ...pod.spec, volumes: sent.volumes, resources: sent.resources };
  for (const list of CONTAINER_LISTS) {
    const written = new Map(sent[list]?.map((container) => [container.name, container]));
    spec[list] = (pod.spec[list] ?? []).flatMap(
      ({ name, image, restartPolicy }) =>
        written.get(name) ?? (notInjected.has(name) ? { name, image, restartPolicy } : []),
    );
  }
  return withDefaults({ ...pod, spec }, kubeVersion);
}

/** Puts the newer fields that `value` lacks back from `ours`. */
function restoreNewerFields(
  value: unknown,
  ours: unknown,
  type: Type,
  isKept: (type: Type, key: string) => boolean,
): void {
  if (Array.isArray(value) && Array.isArray(ours)) {
    const keyOf = (entry: unknown, index: number): unknown => keyOfEntry(entry) ?? index;
    const entries = new Map<unknown, unknown>(ours.map((entry, index) => [keyOf(entry, index), entry]));
    value.forEach((entry, index) =>
      restoreNewerFields(entry, entries.get(keyOf(entry, index)), typeAt(type, index), isKept),
    );
  } else if (isRecord(value) && isRecord(ours)) {
    for (const [key, field] of Object.entries(ours)) {
      if (own(value, key) !== undefined) restoreNewerFields(value[key], field, typeAt(type, key), isKept);
      else if (isNewerField(typeAt(type, key)) && isKept(type, key)) restoreField(value, key, field, type);
    }
  }
}

function restoreField(value: JsonRecord, key: string, field: unknown, type: Type): void {
  // The API server makes an emptyDir of a volume that has lost its source.
  if (type.name === 'Volume' && isRecord(value.emptyDir) && countKeys(value.emptyDir) === 0) delete value.emptyDir;
  if (rivalsOf(type, value, key).length === 0) value[key] = field;
}

/** Removes the pod-level amounts that the API server has worked out from the containers', so that it does so again. */
function dropDerivedAmounts(pod: Pod, ours: Pod, names: readonly string[]): void {
  const { requests = {}, limits } = pod.spec.resources ?? {};
  if (!limits) return;
  const written = fieldSetsAt(fieldSetsOf(pod), ['spec', 'resources']);
  for (const name of names) {
    if (isManaged(written, ['requests', name]) || isManaged(written, ['limits', name])) continue;
    // Of huge pages, it derives the limit too.
    if (isHugePages(name) && isManaged(written, ['limits']) && containersTotal(ours.spec, name)) delete limits[name];
    const total = containersTotal(pod.spec, name);
    const isTotal = total && parseQuantity(total) === parseQuantity(requests[name] ?? '');
    if (isTotal || limits[name] === undefined) delete requests[name];
  }
}

/** @param wasEdited whether the steps are known to have run on this pod before */
function resolveConflicts(pod: Pod, ours: Pod, exceeded: readonly string[], wasEdited: boolean): void {
  const fieldSets = fieldSetsOf(pod);
  dropDerivedAmounts(pod, ours, exceeded);
  const podLevel = podLevelConflicts(pod).filter((name) => exceeded.includes(name));
  const byName = new Map(runningContainers(ours).map((container) => [container.name, container]));
  for (const list of CONTAINER_LISTS) {
    for (const container of pod.spec[list] ?? []) {
      const written = fieldSetsAt(fieldSets, ['spec', list, { name: container.name }]);
      const stepsValue = (path: string[]): unknown =>
        isManaged(written, path) ? undefined : valueAt(byName.get(container.name), path);
      const isOurs = (...path: string[]): boolean =>
        stepsValue(path) !== undefined && jsonEqual(stepsValue(path), valueAt(container, path));
      const isOurAmount = (side: Side, name: string): boolean => isOurs('resources', side, name);
      // A default that followed the client's request is no longer the same once that request has been overwritten.
      const mayBeOurs = (side: Side, name: string): boolean =>
        wasEdited && stepsValue(['resources', side, name]) !== undefined;

      leaveToPod(container, podLevel, (side, name) => isOurAmount(side, name) || mayBeOurs(side, name));
      for (const name of requestLimitConflicts(container)) {
        const sides = ['limits', 'requests'] as const;
        const side = sides.find((one) => isOurAmount(one, name)) ?? sides.find((one) => mayBeOurs(one, name));
        if (side) giveWay(container, name, side);
      }
      if (forbidsWhatItHas(container) && isOurs('securityContext', 'allowPrivilegeEscalation'))
        delete container.securityContext?.allowPrivilegeEscalation;
    }
  }
}

function reconcile(stage: Stage, attributes: Attributes, pod: Pod, budgets: Budgets): Pod {
  const names = recordedNames(pod);
  const isFromAdmission = (key: string): boolean =>
    own(pod.metadata?.annotations, key) !== undefined && suppliedByAdmission(pod, ['metadata', 'annotations', key]);
  const wasEdited = names.length > 0 && RECORD_ANNOTATIONS.some(isFromAdmission);
  // A request that the API server has derived for a resource without a limit is raised by the step that adds to it.
  const { limits } = pod.spec.resources ?? {};
  const podLevel = podLevelConflicts(pod).filter(
    (name) => supportsPodLevelResources(attributes.kubeVersion) && (!limits || own(limits, name) !== undefined),
  );
  const hasConflict =
    podLevel.length > 0 ||
    runningContainers(pod).some((one) => requestLimitConflicts(one).length > 0 || forbidsWhatItHas(one));
  const mayLackFields =
    stage.steps.some(({ name, writesNewerFields }) => writesNewerFields && (!wasEdited || names.includes(name))) &&
    (wasEdited || runningContainers(pod).some(hasEmptiedField));
  if (!hasConflict && !mayLackFields) return pod;

  // The second run has a budget of its own, so that it never uses up that of the steps.
  const trial = asTrial(stage, budgets.forSeparateStage());
  const budget = trial.budgets.enforced;
  budget.spend((COPYING_COST + fieldSetsOf(pod).length) * attributes.size);
  const sent = asSent(pod, namesNotInjected(trial, scopeOf(attributes, pod, budget)), attributes);
  const mutated = runAsCreation(trial, attributes, sent).object as Pod | undefined;
  const ours = withDefaults(mutated ?? sent, attributes.kubeVersion);
  const result = { ...pod, spec: copyJson(pod.spec) };
  // A pod with a uid has been stored, and then the API server itself may have dropped what is behind a feature gate.
  const isKept = (type: Type, key: string): boolean =>
    !pod.metadata?.uid || fieldAvailability(type, key, attributes.kubeVersion) === 'available';
  if (mayLackFields) restoreNewerFields(result.spec, ours.spec, POD_SPEC, isKept);
  if (hasConflict) resolveConflicts(result, ours, podLevel, wasEdited);
  return jsonEqual(result.spec, pod.spec) ? pod : result;
}

/** A new pod in which what this stage added in an earlier call fits what other webhooks have done since. */
export function withOwnValuesReconciled(
  stage: Stage,
  attributes: Attributes,
  pod: KubeObject,
  budgets: Budgets,
): KubeObject {
  try {
    return hasManagedFields(pod) ? reconcile(stage, attributes, pod as Pod, budgets) : pod;
  } catch {
    // A pod that is malformed, or past the budget, is left to the steps and the API server as it is.
    return pod;
  }
}
