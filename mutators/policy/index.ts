import { original } from '../../src/engine/draft.ts';
import { ephemeralContainers } from '../../src/engine/handles.ts';
import { defineMutator, type Context } from '../../src/engine/mutator.ts';
import { jsonEqual } from '../../src/kube/json.ts';
import type { KubeObject, Pod } from '../../src/kube/objects.ts';
import { choosing, chosenResources, selectorReads, skipHousekeeping } from '../shared/chosen-resources.ts';
import { hidingInjected } from '../shared/other-webhooks.ts';
import { MutationFailure } from './fields.ts';
import { bareExpressions, optionsSchema, type Options } from './options.ts';
import { allowedInPod } from './pods.ts';
import { isPolicyFailure, paramsOf, PolicyRun } from './run.ts';
import { writeChanges } from './write.ts';

interface PolicyEdit {
  readonly before: KubeObject;
  readonly after: KubeObject;
}

/** Undefined if the policy does not match, or changes nothing. */
function editOf(object: KubeObject, options: Options, context: Context, hasEdited: boolean): PolicyEdit | undefined {
  const { request, history } = context;
  try {
    let [before, after]: KubeObject[] = [];
    for (const params of paramsOf(object, options, context)) {
      const run: PolicyRun = new PolicyRun(after ?? object, options, context, params);
      before ??= run.before;
      after = run.matches() ? run.mutate(hasEdited) : run.before;
    }
    // The run for one parameter may have undone that for another.
    if (!before || !after || jsonEqual(before, after)) return undefined;
    if (request.resource.resource === 'pods' && !request.resource.group)
      after = allowedInPod(before as Pod, after as Pod, context);
    return after === before ? undefined : { before, after };
  } catch (error) {
    // The policy's own engine would not have shown it its own result, nor that of the steps after it.
    if (history.hasRun && isPolicyFailure(error)) return undefined;
    if (hasEdited && error instanceof MutationFailure && error.isAbsent) return undefined;
    throw error;
  }
}

/** @param object what the draft holds, as plain JSON */
function applyPolicy(draft: KubeObject, object: KubeObject, options: Options, context: Context): void {
  const { lastResult, isRecorded } = context.history;
  const hasEdited = !!lastResult || isRecorded !== false || !!context.oldObject;
  const edit = editOf(object, options, context, hasEdited);
  if (!edit) return;
  // Loading refuses a policy that changes its own result on a sample. Where one does so only here, its first run stands.
  const ownResult = lastResult ?? (isRecorded && !context.oldObject ? edit.after : undefined);
  if (ownResult && editOf(ownResult, options, context, true))
    return context.warn('it would change its own result, so it ran only once; make it leave alone what it has done');
  writeChanges(draft, edit.before, edit.after);
}

export default defineMutator({
  name: 'policy',
  handles: [
    ...chosenResources,
    { ...ephemeralContainers, onlyIf: [{ anyOf: ['ephemeralContainers'] }, choosing('pods')] },
  ],
  reads: selectorReads({ anyOf: ['mutations', 'variables'], matches: 'labels' }),
  options: optionsSchema,
  bareExpressions,
  shortcuts: { readsAnyField: true, editsAsWritten: () => true },

  mutate(draft, options, context) {
    skipHousekeeping(context);
    if (options.reinvocationPolicy === 'IfNeeded') applyPolicy(draft, original(draft), options, context);
    else if (!context.history.hasRunInRequest)
      hidingInjected(draft, context, (visible) => applyPolicy(draft, visible, options, context));
  },
});
