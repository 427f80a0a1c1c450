// Which of a pod's containers are the steps' own. The config says so, since on reinvocation, or in a pod from a
// backup, they arrive with the request like any other.
import { splitByAuthor } from '../kube/authorship.ts';
import { valueAt } from '../kube/json.ts';
import { fieldSetsAt, fieldSetsOf, hasManagedFields, isManaged } from '../kube/managed-fields.ts';
import type { Pod } from '../kube/objects.ts';
import { INJECTABLE_LISTS, runningContainers } from '../kube/pod.ts';
import { isTokenVolumeName } from '../kube/token-volume.ts';
import type { Scope } from './attributes.ts';
import { limitBehind } from './failure.ts';
import { POD_CREATION } from './handles.ts';
import { isForOtherNamespaces } from './match.ts';
import type { Stage } from './stage.ts';
import { applies, isEnforced, type Step } from './step.ts';

/** As far as can be told without working out its conditions or options. */
export function mayInject({ mutator, written, match }: Step, scope: Scope): boolean {
  if (!mutator.injectedContainers || (match && isForOtherNamespaces(match, scope))) return false;
  const option = mutator.shortcuts?.injectsOnlyWith;
  return !option || valueAt(written, [option]) !== undefined;
}

/** @param fromAdmission the names of the request's containers that the client did not send */
function namesInjectedBy(step: Step, stage: Stage, scope: Scope, fromAdmission: ReadonlySet<string>): string[] {
  if (!mayInject(step, scope)) return [];
  try {
    if (!stage.enforcesEveryStep && !isEnforced(step, scope)) return [];
    const isApplying = applies(step, scope);
    if (!isApplying && fromAdmission.size === 0) return [];
    const names = step.mutator.injectedContainers?.(step.options(scope)).map(({ name }) => name) ?? [];
    // A step may match only until it has added its container.
    return isApplying ? names : names.filter((name) => fromAdmission.has(name));
  } catch (error) {
    if (limitBehind(error)) throw error;
    // That step fails in its own run, and adds nothing.
    return [];
  }
}

/** The containers that came with the request, less those that bear the name of a step's. */
export function namesNotInjected(stage: Stage, scope: Scope): Set<string> {
  const received = scope.attributes.request.object as Pod;
  const names = new Set(runningContainers(received).map(({ name }) => name));
  const fromAdmission = new Set(splitByAuthor(received, received)[1].map(({ name }) => name));
  for (const step of stage.allSteps)
    for (const name of namesInjectedBy(step, stage, scope, fromAdmission)) names.delete(name);
  return names;
}

/**
 * The containers and volumes that came with a new pod, but not from its client or the API server. On reinvocation the
 * steps' own volumes are among them, since no config tells their names.
 */
export function namesFromOtherWebhooks(
  { attributes, budget }: Scope,
  isStepsContainer: (name: string) => boolean,
): Map<string, Set<string>> {
  const received = (attributes.beforeHandover ?? attributes.request.object) as Pod;
  const byList = new Map<string, Set<string>>();
  if (attributes.key !== POD_CREATION || !hasManagedFields(received)) return byList;
  const managers = fieldSetsOf(received);
  for (const list of INJECTABLE_LISTS) {
    const entries = received.spec[list] ?? [];
    budget.spend(managers.length * (entries.length + 1));
    const sent = fieldSetsAt(managers, ['spec', list]);
    const isAccountedFor = list === 'volumes' ? isTokenVolumeName : isStepsContainer;
    const names = entries.flatMap(({ name }) =>
      isManaged(sent, [{ name }, 'name']) || isAccountedFor(name) ? [] : name,
    );
    if (names.length > 0) byList.set(list, new Set(names));
  }
  return byList;
}
