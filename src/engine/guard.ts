// Which updates a restriction holds on if its `operations` are not written: those that turn a passing object into a failing one.
import { isFromController } from '../kube/controllers.ts';
import { valueAt } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Scope } from './attributes.ts';
import { mayRead } from './expression.ts';
import { StepFailure } from './failure.ts';
import { skipped, type Result } from './outcome.ts';
import { ReadFailure } from './snapshot.ts';
import { applies, matchedScope, type Step } from './step.ts';

export function conditionReadsRequester({ mutator, computed }: Step): boolean {
  const conditions = mutator.isGuard ? computed.filter(({ path }) => path[0] === 'that') : [];
  return conditions.some(({ expressions }) => expressions.some((that) => mayRead(that, ['request', 'userInfo'])));
}

/** Whether the step would deny even an update that changes nothing. A condition that fails on the object counts as false. */
function storedObjectFails(step: Step, given: Scope, stored: KubeObject): boolean {
  const request = { ...given.attributes.request, object: stored, oldObject: stored };
  const scope = { ...given, attributes: { ...given.attributes, request }, object: stored };
  try {
    return applies(step, scope, [stored]) && valueAt(step.options(scope), ['that']) === false;
  } catch (error) {
    // A limit or a failed read says nothing of the stored object, and must not be a way round the guard.
    if (!(error instanceof StepFailure) || error instanceof ReadFailure) throw error;
    return true;
  }
}

function takesUpdateByDefault({ mutator, written }: Step, { oldObject }: Scope): boolean {
  return (
    !!oldObject && !!(mutator.isGuard ?? mutator.restrictsLabels) && valueAt(written, ['operations']) === undefined
  );
}

/** For a step that has failed on an update. An object from before the step must stay editable. */
export function failsOnStoredObjectToo(step: Step, given: Scope): boolean {
  if (!takesUpdateByDefault(step, given)) return false;
  try {
    const scope = matchedScope(step, given);
    return !!scope.oldObject && storedObjectFails(step, scope, scope.oldObject);
  } catch {
    return false;
  }
}

/** The result of a guard that lets this update pass whatever its condition gives, or undefined. */
export function whyUpdateIsNotJudged(step: Step, given: Scope): Result | undefined {
  if (!takesUpdateByDefault(step, given)) return undefined;
  if (conditionReadsRequester(step)) return skipped('a condition on the requester judges only creation');
  const { request } = given.attributes;
  // A condition such as "names no volume" is meant for the claim's author, and would keep every claim from binding.
  if (request.resource.resource === 'persistentvolumeclaims' && isFromController(request, ['persistent-volume-binder']))
    return skipped('Kubernetes is binding the claim');
  const scope = matchedScope(step, given);
  if (!applies(step, scope, [scope.object])) return skipped('the step does not apply to the updated object');
  const failedBefore = scope.oldObject && storedObjectFails(step, scope, scope.oldObject);
  return failedBefore ? skipped('the stored object does not meet the condition either') : undefined;
}
