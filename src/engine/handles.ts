// Handles and reads are plain data, so that the Helm chart can derive webhook rules and RBAC rules from them.
import type { Operation } from '../kube/admission.ts';
import { isRecord, own, type JsonRecord } from '../kube/json.ts';
import { isClusterScoped } from '../kube/kinds.ts';
import type { Claim, KubeObject, Pod } from '../kube/objects.ts';
import type { ListRead } from './reader.ts';

export type Phase = 'mutate' | 'validate';

/** A list that the step's options give. That option cannot be an expression. */
interface FromOption<Item> {
  readonly option: string;
  readonly default: readonly Item[];
  /** Only these of the option's items count. */
  readonly among?: readonly Item[];
  /** These of the option's items do not count. */
  readonly notAmong?: readonly Item[];
}

/** Holds when one of the options is set to something other than `false`. */
export interface OptionTest {
  readonly anyOf: readonly string[];
  /** @internal The option's JSON must match this regular expression, which Go has to understand too. */
  readonly matches?: string;
  /** The option is a list, and must have one of these items. */
  readonly includes?: readonly string[];
  /** An absent option passes as well. */
  readonly orUnset?: boolean;
}

export interface Handle<Subject = KubeObject> {
  /** In kubectl's spelling: `pods`, `deployments.apps`. */
  readonly resources: readonly string[] | FromOption<string>;
  readonly subresource?: string;
  readonly operations: readonly Operation[] | FromOption<Operation>;
  /** By default, every phase that the mutator has a function for. */
  readonly phase?: Phase;
  /** The handle counts only for a step whose options pass all of these. */
  readonly onlyIf?: readonly OptionTest[];
  /** CEL for the API server: when false, the step would do nothing, so the call may be skipped. */
  readonly callIf?: string;
  /** Takes the place of `callIf` for the validating call. */
  readonly validateIf?: string;
  /** Fetches the object that the subresource belongs to. The step's `match` then looks at that object. */
  readonly needsParent?: boolean;
  /** @internal For a Namespace's deletion: the step judges that of each object of these resources in it instead. */
  readonly contents?: FromOption<string>;
  /** A validating webhook entry of its own: one that fails open, or one that sees a namespace opt out. */
  readonly entry?: 'evictions' | 'opt-out';
  /** Never set: it carries the type of the object that the mutator gets. */
  readonly subject?: Subject;
}

/** A resource that a mutator or a simulation reads. */
export interface DeclaredRead {
  /** In kubectl's spelling. */
  readonly apiResource: string;
  readonly verb: 'get' | 'list';
  /** A longer list fails the read. */
  readonly limit?: number;
  /** @internal A list that ordinary pods need, which `serve` therefore keeps from a watch. It takes that right too. */
  readonly watch?: boolean;
  /** The chart grants the right only for a step whose options pass all of these. */
  readonly onlyIf?: readonly OptionTest[];
  /** @internal It follows an edit that no tenant's step may make. */
  readonly platformOnly?: boolean;
}

/** Nothing is read outside the request's namespace. */
export function readIn({ apiResource, limit, watch }: DeclaredRead, namespace: string): ListRead {
  return { apiResource, limit, watch, namespace: isClusterScoped(apiResource) ? undefined : namespace };
}

export const podCreation: Handle<Pod> = { resources: ['pods'], operations: ['CREATE'] };

/** The condition lets finalizers be removed while the webhook is down. */
export const podUpdate: Handle<Pod> = {
  resources: ['pods'],
  operations: ['UPDATE'],
  callIf: 'object.spec != oldObject.spec',
};

export const ephemeralContainers: Handle<Pod> = {
  resources: ['pods'],
  subresource: 'ephemeralcontainers',
  operations: ['UPDATE'],
};

export const claimCreation: Handle<Claim> = { resources: ['persistentvolumeclaims'], operations: ['CREATE'] };

/** One kind of request that a step takes, in one phase. */
export interface Target {
  readonly phase: Phase;
  readonly resource: string;
  readonly subresource: string | undefined;
  readonly operation: Operation;
  readonly condition: string | undefined;
  readonly needsParent: boolean;
  readonly contents?: readonly string[];
  readonly entry: Handle['entry'] | 'custom-resources';
}

/** A mutator's handle, or one of Patchbay's own, which may name an entry that no mutator can. */
export type AnyHandle = Omit<Handle, 'entry'> & Partial<Pick<Target, 'entry'>>;

/** The name that a request and the targets that want it share, such as `UPDATE pods/resize`. */
export function targetKey({
  operation,
  resource,
  subresource,
}: Pick<Target, 'operation' | 'resource' | 'subresource'>): string {
  return subresource ? `${operation} ${resource}/${subresource}` : `${operation} ${resource}`;
}

export const POD_CREATION = targetKey({ operation: 'CREATE', resource: 'pods', subresource: undefined });

function passesTest({ anyOf, includes, matches, orUnset = false }: OptionTest, options: JsonRecord): boolean {
  return anyOf.some((name) => {
    const value = own(options, name);
    if (value === undefined) return orUnset;
    if (matches) return new RegExp(matches).test(JSON.stringify(value));
    return includes ? Array.isArray(value) && includes.some((item) => value.includes(item)) : value !== false;
  });
}

/** Whether a handle or a read counts for a step with these options, as the file has them. */
export function appliesWith({ onlyIf = [] }: Pick<Handle, 'onlyIf'>, written: unknown): boolean {
  return onlyIf.every((test) => passesTest(test, isRecord(written) ? written : {}));
}

function itemsOf<Item>(source: readonly Item[] | FromOption<Item>, options: JsonRecord): readonly Item[] {
  if (!('option' in source)) return source;
  const items = (own(options, source.option) as Item[] | undefined) ?? source.default;
  return items.filter((item) => (source.among?.includes(item) ?? true) && !source.notAmong?.includes(item));
}

/** @param written the step's options as the file has them, which is all that the chart can see too */
export function resolveHandles(handles: readonly AnyHandle[], phases: readonly Phase[], written: unknown): Target[] {
  const options = isRecord(written) ? written : {};
  const targets: Target[] = [];
  for (const handle of handles) {
    if (!appliesWith(handle, options)) continue;
    const { subresource, needsParent = false, entry } = handle;
    const contents = handle.contents && itemsOf(handle.contents, options);
    if (contents?.length === 0) continue;
    for (const phase of phases.filter((candidate) => candidate === (handle.phase ?? candidate))) {
      const condition = phase === 'validate' ? (handle.validateIf ?? handle.callIf) : handle.callIf;
      for (const resource of itemsOf(handle.resources, options)) {
        for (const operation of itemsOf(handle.operations, options)) {
          // The API server answers a patch on any other operation with a 500.
          if (phase === 'mutate' && operation !== 'CREATE' && operation !== 'UPDATE') continue;
          targets.push({ phase, resource, subresource, operation, condition, needsParent, contents, entry });
        }
      }
    }
  }
  return targets;
}

/** The options whose values the rules are made from, and which therefore cannot be computed per request. */
export function optionsBehindRules(handles: readonly Handle[]): string[] {
  return handles.flatMap(({ resources, operations, onlyIf = [] }) => [
    ...[resources, operations].flatMap((source) => ('option' in source ? [source.option] : [])),
    ...onlyIf.flatMap((test) => (test.includes ? test.anyOf : [])),
  ]);
}
