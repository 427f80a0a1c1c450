// One run of a policy, as its own engine would make it: the conditions, and then each mutation in turn.
import { COPYING_COST, sizeOf } from '../../src/engine/budgets.ts';
import { ExpressionFailure } from '../../src/engine/expression.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { withoutRecord } from '../../src/engine/record.ts';
import { isRecord, jsonEqual, type Path } from '../../src/kube/json.ts';
import { withDefaults } from '../../src/kube/model/stored-form.ts';
import { rootTypeOf } from '../../src/kube/model/types.ts';
import type { KubeObject } from '../../src/kube/objects.ts';
import { quote } from '../../src/kube/text.ts';
import { isPastModel } from '../../src/kube/version.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';
import { applyConfiguration } from './apply-configuration.ts';
import { checked, MutationFailure, type UnknownFields } from './fields.ts';
import { applyJsonPatch } from './json-patch.ts';
import { pathOfMutation, type Options } from './options.ts';
import { withoutRepeats } from './repeats.ts';

/** Many steps see one version of the object. The cache is a budget's own, so that no cost depends on an earlier request. */
const decodedVersions = new WeakMap<WorkBudget, WeakMap<KubeObject, KubeObject>>();

function decoded(object: KubeObject, { budget }: Context): KubeObject {
  const known = decodedVersions.get(budget) ?? new WeakMap<KubeObject, KubeObject>();
  decodedVersions.set(budget, known);
  if (!known.has(object)) {
    budget.spend(COPYING_COST * sizeOf(object));
    const version = withDefaults(object);
    known.set(object, version).set(version, version);
  }
  return known.get(object)!;
}

export class PolicyRun {
  /** The object as the policy finds it. */
  readonly before: KubeObject;
  private object: KubeObject;
  private evaluate: (path: Path) => unknown;

  constructor(
    object: KubeObject,
    private readonly options: Options,
    private readonly context: Context,
    private readonly params?: KubeObject,
  ) {
    // Patchbay's own annotations would let a policy find `metadata.annotations` where its own engine showed it none.
    this.before = this.object = this.view(withoutRecord(object));
    this.evaluate = this.newEvaluator();
  }

  /** The API server fills in defaults after each mutation. Kyverno does not. */
  private view(object: KubeObject): KubeObject {
    return this.options.dialect === 'kyverno' ? object : decoded(object, this.context);
  }

  private newEvaluator(): (path: Path) => unknown {
    const variables = this.options.variables.map(
      ({ name }, index) => [name, ['variables', index, 'expression']] as const,
    );
    return this.context.evaluator(variables, () => this.object, this.params);
  }

  holds(index: number): boolean {
    const result = this.evaluate(['matchConditions', index, 'expression']);
    if (typeof result === 'boolean') return result;
    throw new MutationFailure(`matchConditions[${index}] is not true or false`, `it gave ${quote(result)}`);
  }

  /** Throws the error, unless `failurePolicy` lets the rest of the policy go on. */
  private warnOrThrow(error: unknown): void {
    if (this.options.failurePolicy === 'Fail' || !isPolicyFailure(error)) throw error;
    if (!this.context.history.hasRun) this.context.warn(`a part of it was skipped: ${error.message}`);
  }

  /** A false condition decides, even if another one fails. */
  matches(): boolean {
    let failure: Error | undefined;
    for (const index of this.options.matchConditions.keys()) {
      try {
        if (!this.holds(index)) return false;
      } catch (error) {
        if (!isPolicyFailure(error)) throw error;
        failure ??= error;
      }
    }
    if (failure) this.warnOrThrow(failure);
    return !failure;
  }

  /** Kyverno passes a JSONPatch's unknown field on, and the API server drops it. A newer cluster may well have it. */
  private unknownFields(isJsonPatch: boolean): UnknownFields {
    if (isPastModel(this.context.kubeVersion)) return 'keep';
    return isJsonPatch && this.options.dialect === 'kyverno' ? 'drop' : 'fail';
  }

  /**
   * The object after all mutations, or `before` itself if the API server would store the same.
   *
   * @param hasEdited whether the step may have edited this object before
   * @param keepsRepeats as the API server does, it inserts an entry that a list has already
   */
  mutate(hasEdited: boolean, keepsRepeats = false): KubeObject {
    const { before, options, context } = this;
    const [type, { budget }] = [rootTypeOf(before), context];
    const atomics = options.useServerSideApply ? 'any' : options.dialect === 'kyverno' ? 'unchanged' : 'none';
    let result = before;
    for (const [index, mutation] of options.mutations.entries()) {
      const object = (this.object = this.view(result));
      if (options.dialect === 'kubernetes') this.evaluate = this.newEvaluator();
      try {
        const value = this.evaluate(pathOfMutation(mutation, index));
        const patched = mutation.jsonPatch
          ? applyJsonPatch(object, value, budget)
          : applyConfiguration(object, value, type, atomics, budget);
        if (patched !== object)
          result = checked(object, patched, type, this.unknownFields(!!mutation.jsonPatch), budget);
      } catch (error) {
        this.warnOrThrow(error);
      }
    }
    if (result === before) return before;
    if (!keepsRepeats) result = withoutRepeats(before, result, type, hasEdited, budget);
    return jsonEqual(result, before) || jsonEqual(decoded(result, context), decoded(before, context)) ? before : result;
  }
}

/** The value of `params` for each run of the policy. */
export function paramsOf(object: KubeObject, { params }: Options, context: Context): (KubeObject | undefined)[] {
  if (!params) return [undefined];
  const found = [context.evaluator([], () => object)(['params', 'expression']) ?? []].flat();
  if (!found.every(isRecord)) throw new MutationFailure('params must be an object, or a list of them', quote(found));
  if (found.length > 0 || params.parameterNotFoundAction === 'Allow') return found;
  throw new MutationFailure('its parameter does not exist', `${params.expression} finds nothing`);
}

/** Whether it is the policy that failed on the object, and not a read or a limit. */
export function isPolicyFailure(error: unknown): error is Error {
  return error instanceof ExpressionFailure || error instanceof MutationFailure;
}
