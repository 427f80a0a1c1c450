// One run of one step: does it apply, is it enforced, what does its mutator do, and what follows if that fails?
import { patchBytes } from '../kube/json-patch.ts';
import { copyJson, formatPath, isRecord } from '../kube/json.ts';
import { availabilityOf } from '../kube/model/availability.ts';
import { changedSections, type KubeObject } from '../kube/objects.ts';
import { isMirrorPod } from '../kube/pod.ts';
import { messageOf } from '../kube/text.ts';
import { WorkBudget } from '../kube/work-budget.ts';
import { readNamespace, type Scope } from './attributes.ts';
import { PATCH_LIMIT_MIB } from './budgets.ts';
import { RunContext, withCopies } from './context.ts';
import { produce } from './draft.ts';
import { LIMIT_MESSAGES, limitBehind, PatchTooLarge, StepFailure, type Limit } from './failure.ts';
import { failsOnStoredObjectToo, whyUpdateIsNotJudged } from './guard.ts';
import type { Phase } from './handles.ts';
import { exemption, isForOtherNamespaces, mismatch } from './match.ts';
import { computedMessage } from './options.ts';
import { skipped, type Edit, type Result, type Run } from './outcome.ts';
import { withImmutableKept } from './reapply.ts';
import { withRecordKept } from './record.ts';
import { withSelectedLabelsKept } from './selected-labels.ts';
import { withAccountFollowed } from './service-account.ts';
import { ReadFailure } from './snapshot.ts';
import type { Chain, Stage } from './stage.ts';
import { isEnforced, matchedScope, standsForItsPods, type Step } from './step.ts';

/** The cost of reading the request outside a draft, in units of work for each unit of its size. */
const READING_COST = { mutate: 0.5, validate: 8 };

/** An ordinary pod's edits are not measured: so little work cannot write even one MiB. */
const UNMEASURED_WORK = 20_000;

/** The result of a step that does not apply, or undefined if it does. */
function whyNotApplied(step: Step, scope: Scope): Result | undefined {
  const { match, except } = step;
  if (match && isForOtherNamespaces(match, scope))
    return { outcome: 'unmatched', reason: () => mismatch(match, scope)!() };
  if (match ?? except) {
    const matched = matchedScope(step, scope);
    // An exemption also covers a `match` that fails, but it is reported only where the step would apply.
    const exempt = except && exemption(except, matched);
    try {
      const unmatched = match && mismatch(match, matched);
      if (unmatched) return { outcome: 'unmatched', reason: unmatched };
    } catch (error) {
      if (!exempt) throw error;
    }
    if (exempt) return exempt;
  }
  if (isMirrorPod(scope.object, scope.attributes.request))
    return skipped('a mirror pod only describes a static pod that its node already runs');
  return step.mutator.isGuard ? whyUpdateIsNotJudged(step, scope) : undefined;
}

/** What a function returns is ignored, unless it shows that its author expected otherwise. */
function checkReturned(returned: unknown, given: KubeObject): void {
  if (returned === given || !isRecord(returned)) return;
  if (typeof returned.then === 'function') {
    // Left alone, its rejection would end the process.
    Promise.resolve(returned).catch(() => undefined);
    throw new StepFailure('it returned a promise, but mutate and validate must be synchronous');
  }
  if ('kind' in returned && 'metadata' in returned)
    throw new StepFailure('it returned an object, but must edit the one that it is given');
}

/**
 * The bytes that an edit adds to the patch. Throws before the patch is made: until then, a text that is copied into
 * every container takes its memory once.
 */
function measureEdit({ before, after }: Edit, { runs }: Chain, budget: WorkBudget): number {
  if (budget.spent < UNMEASURED_WORK) return 0;
  let left = PATCH_LIMIT_MIB * 2 ** 20;
  for (const { audited, result } of runs) if (result.outcome === 'changed' && !audited) left -= result.bytes;
  const bytes = patchBytes(before, after, left);
  if (bytes > left) throw new PatchTooLarge();
  budget.spend(bytes >> 3);
  return bytes;
}

/** The API server would refuse every object that got the field, or drop it. The step's restrictions still hold. */
function skipIfTooNew({ newestField }: Step, { attributes: { kubeVersion } }: Scope): Result | undefined {
  if (!newestField || availabilityOf(newestField, kubeVersion) !== 'absent') return undefined;
  const { path, since, removedIn } = newestField;
  const message = `${formatPath(path)} needs Kubernetes ${since}${removedIn ? ` and is gone in ${removedIn}` : ''}, and this is ${kubeVersion}`;
  const warning = `skipped, since ${message}`;
  return { outcome: 'skipped', message, warnings: [warning], warning };
}

/** Throws what the options or the mutator throw. A module gets copies of all that is read-only. */
function callMutator(step: Step, phase: Phase, scope: Scope, chain: Chain): Result {
  const { mutator, isModule } = step;
  const tooNew = phase === 'mutate' && skipIfTooNew(step, scope);
  if (tooNew) return tooNew;
  // A module's own code is not counted.
  const budget = isModule ? new WorkBudget(Infinity) : scope.budget;
  budget.spend(scope.attributes.size * READING_COST[mutator.shortcuts?.countsItsReading ? 'mutate' : phase]);
  const optionScope = mutator.isGuard || standsForItsPods(step, scope) ? matchedScope(step, scope) : scope;
  const options = step.options(optionScope);
  const context = new RunContext(step, scope, options, chain, budget);
  const invoke = (object: KubeObject): void =>
    checkReturned(mutator[phase]?.(object, options, isModule ? withCopies(context) : context), object);
  const before = scope.object;
  let after = before;
  try {
    if (phase === 'mutate')
      after = withImmutableKept(scope, withRecordKept(before, produce(before, invoke, budget)), budget);
    else invoke(isModule ? copyJson(before) : before);
    // A tenant's step may change neither a label nor the account, and fails if it tries.
    if (after !== before && step.origin === 'platform' && !context.ended) {
      after = withSelectedLabelsKept(step, scope, after, context);
      if (!mutator.shortcuts?.editsAsWritten?.(options)) after = withAccountFollowed(scope, after, context);
    }
  } catch (error) {
    if (!context.ended) throw error;
  }
  // A mutator's own `catch` may have hidden it.
  budget.throwIfExhausted();
  const { ended, warnings } = context;
  if (ended?.outcome === 'denied' && mutator.isGuard)
    return {
      ...ended,
      message: computedMessage(mutator, step.computed, optionScope) ?? ended.message,
      summary: ended.message,
    };
  if (ended) return ended;
  if (after === before) return { outcome: 'unchanged', options, warnings };
  const edit = { before, after };
  return { outcome: 'changed', options, warnings, edit, bytes: measureEdit(edit, chain, budget) };
}

/** An audited step has made no edit, so it judges the object as it would have left it. */
function validateAudited(step: Step, scope: Scope, chain: Chain): Result {
  const edits = step.takes.mutate.has(scope.attributes.key) && !step.mutator.isGuard;
  const mutated = edits ? callMutator(step, 'mutate', scope, chain) : undefined;
  // The mutating phase has already reported that denial.
  if (mutated?.outcome === 'denied') return { outcome: 'unchanged', options: undefined, warnings: [] };
  const edited = mutated?.outcome === 'changed' ? { ...scope, object: mutated.edit.after } : scope;
  return callMutator(step, 'validate', edited, chain);
}

function leavesMatch({ match }: Step, scope: Scope): boolean {
  try {
    return !!match && !!mismatch(match, scope, [scope.object]);
  } catch {
    return false;
  }
}

/** Requests that a fault of the config must not hold up, whatever `onError` says: drains, and clean-up. */
function isAdmittedDespiteFailure(step: Step, scope: Scope, limit: Limit | undefined): boolean {
  const { attributes, object, oldObject } = scope;
  const { request } = attributes;
  if (!limit && failsOnStoredObjectToo(step, scope)) return true;
  if (request.subResource) return request.subResource === 'eviction';
  // An expression may read what only the real pods have, and the step judges each of those.
  if (standsForItsPods(step, scope)) return true;
  if (!oldObject || changedSections(object, oldObject).length > 0) return false;
  if (oldObject.metadata?.deletionTimestamp) return true;
  const namespace = readNamespace(attributes);
  if (!(namespace instanceof ReadFailure) && namespace?.metadata.deletionTimestamp) return true;
  // The step's options may read the very label or annotation that this update removes. No limit is met that way.
  return !limit && request.operation === 'UPDATE' && step.computed.length > 0 && leavesMatch(step, scope);
}

function resultOfError(step: Step, scope: Scope, error: unknown): Result {
  const limit = limitBehind(error);
  // If a step that restricts could be skipped for its size, a huge pod would be a way round it.
  const restricts = limit !== undefined && step.takes.validate.has(scope.attributes.key);
  const denies = (restricts || step.onError === 'deny') && !isAdmittedDespiteFailure(step, scope, limit);
  if (limit)
    return { outcome: 'failed', message: LIMIT_MESSAGES[limit], summary: LIMIT_MESSAGES[limit], denies, limit };
  // An error that a mutator threw may quote the object, so only its type is safe to log.
  const summary =
    error instanceof StepFailure ? error.summary : `it threw ${error instanceof Error ? error.name : 'an error'}`;
  return { outcome: 'failed', message: messageOf(error), summary, denies, limit };
}

/** An error in `enforceIn` fails the step only where it applies. Past a limit, `enforceIn` might have held. */
function enforcementOf(step: Step, scope: Scope, { enforcesEveryStep }: Stage): { audited: boolean; error?: unknown } {
  try {
    return { audited: !enforcesEveryStep && !isEnforced(step, scope) };
  } catch (error) {
    return { audited: !limitBehind(error), error };
  }
}

/** A guard's verdict stands for the rest of the chain, since later rounds show it unfinished work. */
function earlierVerdictOf(guard: Step, { runs }: Chain): Run | undefined {
  return runs.find(({ step, result }) => step === guard && ['unchanged', 'denied'].includes(result.outcome));
}

export function runStep(step: Step, given: Scope, chain: Chain): Run {
  const { phase, budgets } = chain.stage;
  const { audited, error: undecided } = enforcementOf(step, given, chain.stage);
  const earlier = step.mutator.isGuard ? earlierVerdictOf(step, chain) : undefined;
  if (earlier?.audited === audited) return earlier;
  const scope = audited ? { ...given, budget: budgets.audited } : given;
  let result: Result | undefined;
  try {
    result = whyNotApplied(step, scope);
    if (!result && undecided) result = resultOfError(step, scope, undecided);
    if (audited && phase === 'validate') result ??= validateAudited(step, scope, chain);
    result ??= callMutator(step, phase, scope, chain);
  } catch (error) {
    result = resultOfError(step, scope, error);
  }
  return { step, phase, audited, result };
}
