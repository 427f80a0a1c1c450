import { SIMULATED, type AdmissionRequest } from '../kube/admission.ts';
import { suppliedByAdmission } from '../kube/authorship.ts';
import { valueAt, type Path } from '../kube/json.ts';
import type { KubeObject, Namespace } from '../kube/objects.ts';
import type { WorkBudget } from '../kube/work-budget.ts';
import { namespaceNameOf, namespaceOf, readParent, type Scope } from './attributes.ts';
import { original } from './draft.ts';
import { lazyVariables, type Expression } from './expression.ts';
import { limitBehind, StepFailure } from './failure.ts';
import { readIn, type DeclaredRead } from './handles.ts';
import { namesFromOtherWebhooks, namesNotInjected } from './injected-names.ts';
import type { Context } from './mutator.ts';
import { FORBIDDEN, type Result } from './outcome.ts';
import type { ListRead } from './reader.ts';
import { APPLIED_ANNOTATION, recordedNames, withoutRecord } from './record.ts';
import { readsOnDemand, serviceAccountIn } from './reads.ts';
import { orThrow } from './snapshot.ts';
import type { Chain } from './stage.ts';
import { applies, isEnforced, type Step } from './step.ts';
import type { ComputedOption } from './template.ts';
import { workloadIn } from './workload.ts';

/** Thrown to end a step. It is made once, since a stack trace costs more than most steps do. */
const END = new Error('the step has ended through context.skip() or context.deny()');

const WARNING_COST = 100;
const VARIABLE_COST = 20;
/** In a cluster, each read starts the request again. The limit holds offline too, so that `preview` and `test` show it. */
const MAX_READS = { module: 8, builtIn: 24 };

/** The context of one run of one step. Its methods are bound, so that a mutator may destructure them. */
export class RunContext implements Context {
  readonly request: AdmissionRequest;
  readonly oldObject: KubeObject | undefined;
  readonly namespaceName: string;
  readonly now: Date;
  readonly warnings: string[] = [];
  /** Kept here as well as thrown, so that a mutator's own `catch` cannot undo a denial. */
  ended: Result | undefined;
  private notInjected: Set<string> | undefined;
  private optionsOfSteps: unknown[] | undefined;
  private readsMade: Set<string> | undefined;

  constructor(
    private readonly step: Step,
    private readonly scope: Scope,
    private readonly options: unknown,
    private readonly chain: Chain,
    readonly budget: WorkBudget,
  ) {
    this.request = scope.attributes.request;
    this.oldObject = scope.oldObject;
    this.namespaceName = namespaceNameOf(scope);
    this.now = scope.attributes.now;
  }

  get namespace(): Namespace {
    if (this.step.mutator.needs?.includes('namespace')) return namespaceOf(this.scope);
    throw new StepFailure("it read context.namespace without declaring needs: ['namespace']");
  }

  get workload(): Context['workload'] {
    return workloadIn(this.scope);
  }

  get reads(): Context['reads'] {
    return readsOnDemand(this.scope, this.step.isModule);
  }

  get serviceAccount(): Context['serviceAccount'] {
    if (this.step.mutator.needs?.includes('serviceAccount')) return serviceAccountIn(this.scope);
    throw new StepFailure("it read context.serviceAccount without declaring needs: ['serviceAccount']");
  }

  get parent(): KubeObject | undefined {
    const { attributes } = this.scope;
    return this.step.takes.withParent.has(attributes.key) ? orThrow(readParent(attributes)) : undefined;
  }

  get get(): Context['get'] {
    return (apiResource, name) => {
      const read = this.declared(apiResource, 'get', name);
      // The name may come from a field that is not set, and a path without one is that of the whole list.
      return name ? orThrow(this.scope.attributes.cluster.get({ ...read, name })) : undefined;
    };
  }

  get list(): Context['list'] {
    return (apiResource) => orThrow(this.scope.attributes.cluster.list(this.declared(apiResource, 'list')));
  }

  private declared(apiResource: string, verb: DeclaredRead['verb'], name = ''): ListRead {
    const declared = this.step.mutator.reads?.find((read) => read.apiResource === apiResource && read.verb === verb);
    if (!declared) throw new StepFailure(`it called context.${verb}() for a resource that its reads do not declare`);
    // Only the platform's steps bring a watch and its rights, and without one each pod would cause a call.
    if (declared.watch && this.chain.stage.actsForClient)
      throw new StepFailure(`a tenant's step cannot read ${apiResource}`);
    const most = MAX_READS[this.step.isModule ? 'module' : 'builtIn'];
    if ((this.readsMade ??= new Set()).add(`${apiResource}/${name}`).size > most)
      throw new StepFailure(
        `it made more than ${most} different reads${this.step.isModule ? '; list the resource instead' : ''}`,
      );
    return readIn(declared, this.namespaceName);
  }

  get kubeVersion(): Context['kubeVersion'] {
    return this.scope.attributes.kubeVersion;
  }

  get earlierOptions(): unknown[] {
    return this.chain.runs.flatMap(({ step, audited, result }) =>
      step.mutator === this.step.mutator && !audited && 'options' in result ? [result.options] : [],
    );
  }

  get allOptions(): unknown[] {
    const { scope } = this;
    const { steps, enforcesEveryStep } = this.chain.stage;
    return (this.optionsOfSteps ??= steps.flatMap((step) => {
      if (step.mutator !== this.step.mutator) return [];
      try {
        return (enforcesEveryStep || isEnforced(step, scope)) && applies(step, scope) ? [step.options(scope)] : [];
      } catch (error) {
        if (limitBehind(error)) throw error;
        // That step fails in its own run.
        return [];
      }
    }));
  }

  get history(): Context['history'] {
    const received = this.request.object ?? {};
    const names = recordedNames(received);
    const results = this.chain.runs.flatMap(({ step, audited, result }) =>
      step === this.step && !audited ? result : [],
    );
    const isReinvoked =
      !this.oldObject &&
      names.length > 0 &&
      suppliedByAdmission(received, ['metadata', 'annotations', APPLIED_ANNOTATION]);
    const hasRunInChain = results.some(({ outcome }) => outcome === 'changed' || outcome === 'unchanged');
    const isTrial = !!this.request[SIMULATED] || !this.chain.stage.canDeny;
    return {
      lastResult: results.findLast((result) => result.outcome === 'changed')?.edit.after,
      isRecorded: this.chain.stage.isUnrecorded ? undefined : names.includes(this.step.name),
      hasRun: hasRunInChain || isReinvoked,
      hasRunInRequest: hasRunInChain || (isReinvoked && !isTrial),
    };
  }

  get evaluator(): Context['evaluator'] {
    const expressionAt = (path: Path): Expression => (valueAt(this.step.tree, path) as ComputedOption).expressions[0]!;
    return (named, object, params) => {
      this.budget.spend(VARIABLE_COST * named.length);
      // A policy's `object` lacks the record too, so that the two compare equal.
      const oldObject = this.scope.oldObject && withoutRecord(this.scope.oldObject);
      const scope = (): Scope => ({ ...this.scope, object: object(), oldObject, params });
      const variables = lazyVariables(
        named.map(([name, path]) => [name, expressionAt(path)]),
        scope,
      );
      return (path) => expressionAt(path).evaluate(scope(), undefined, variables);
    };
  }

  get isInjected(): Context['isInjected'] {
    return (name) => !(this.notInjected ??= namesNotInjected(this.chain.stage, this.scope)).has(name);
  }

  get fromOtherWebhooks(): Context['fromOtherWebhooks'] {
    return namesFromOtherWebhooks(this.scope, this.isInjected);
  }

  get optionsFor(): Context['optionsFor'] {
    const { step, scope, options } = this;
    if (!step.computed.some(({ perContainer }) => perContainer)) return () => options;
    // Like `object`, the variable `container` shows none of this run's edits.
    return (container) => step.options(scope, original(container));
  }

  get appliesTo(): Context['appliesTo'] {
    return (object) => applies(this.step, this.scope, [object]);
  }

  get rehearse(): Context['rehearse'] {
    const { rehearse, stage } = this.chain;
    return (object) => {
      if (rehearse) return rehearse(this.scope, object);
      throw new StepFailure(`it called context.rehearse() in ${stage.phase}, but that is for validate`);
    };
  }

  readonly warn = (message: string): void => {
    this.budget.spend(WARNING_COST);
    this.warnings.push(String(message));
  };

  readonly skip = (reason: string, warning?: string): never => {
    if (warning !== undefined) this.warn(warning);
    this.ended ??= { outcome: 'skipped', message: String(reason), warnings: this.warnings, warning };
    throw END;
  };

  readonly deny = (message: string, code = FORBIDDEN): never => {
    this.ended ??= { outcome: 'denied', message: String(message), warnings: this.warnings, code };
    throw END;
  };
}

const SHARED: readonly PropertyKey[] = ['request', 'oldObject', 'namespace', 'serviceAccount', 'parent', 'now'];

/** What a module writes to the members that other steps and requests share must stay with it. */
export function withCopies(context: Context): Context {
  const copies = new Map<PropertyKey, unknown>();
  return new Proxy(context, {
    get(_, member: keyof Context) {
      if (member === 'get' || member === 'list')
        return (apiResource: string, name: string): unknown => structuredClone(context[member](apiResource, name));
      if (SHARED.includes(member) && !copies.has(member))
        copies.set(member, structuredClone(Reflect.get(context, member)));
      return copies.get(member) ?? (Reflect.get(context, member) as unknown);
    },
  });
}
