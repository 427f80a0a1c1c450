import type * as z from 'zod';
import type { AdmissionRequest } from '../kube/admission.ts';
import type { Path } from '../kube/json.ts';
import type { Type } from '../kube/model/types.ts';
import type { Container, KubeObject, Namespace, ServiceAccount } from '../kube/objects.ts';
import type { KubeVersion } from '../kube/version.ts';
import type { WorkBudget } from '../kube/work-budget.ts';
import type { DeclaredRead, Handle } from './handles.ts';
import type { ReadResult } from './reads.ts';
import type { BareExpressions } from './template.ts';
import type { WorkloadIdentity } from './workload.ts';

/** What a step can tell of its own earlier runs on the object. */
interface History {
  /** The object as the step's last edit in this chain left it. */
  readonly lastResult: KubeObject | undefined;
  /** The object's record names the step. A client can write that too. Undefined if the config keeps no record. */
  readonly isRecorded: boolean | undefined;
  /** The step has been through the object, in this chain or in an earlier call for the same request. */
  readonly hasRun: boolean;
  /** As `hasRun`, but a stored object that a command or a trial sends through the steps again counts as a new request. */
  readonly hasRunInRequest: boolean;
}

/**
 * What a step knows besides its object. Messages reach the log, so they may name containers, fields, images and
 * quantities, but never quote env values, arguments or annotation values.
 */
export interface Context<Subject = KubeObject, Options = unknown> {
  /** As the API server sent it: `request.object` has none of the chain's edits. Read-only. */
  readonly request: AdmissionRequest;
  /** The stored object, on UPDATE and DELETE. Read-only. */
  readonly oldObject: Subject | undefined;
  readonly namespaceName: string;
  /** Only for a mutator with `needs: ['namespace']`. Reading it fails the step if the lookup failed. */
  readonly namespace: Namespace;
  /** The Deployment, Job and so on that the object belongs to, or else the object itself. */
  readonly workload: WorkloadIdentity;
  /** The config's `reads`, each made when it is used: an object, undefined if there is none, or a list. */
  readonly reads: Readonly<Record<string, ReadResult | undefined>>;
  /** That of a pod, or of a workload's pods. Only for a mutator with `needs: ['serviceAccount']`. */
  readonly serviceAccount: ServiceAccount | undefined;
  /** The pod of an eviction or the workload of a scale, if it exists. Only where the handle says `needsParent`. */
  readonly parent: KubeObject | undefined;
  readonly now: Date;
  /** The API server's, such as `1.33`. */
  readonly kubeVersion: KubeVersion;
  /** The options of this mutator's enforced runs so far, in any step of the chain. */
  readonly earlierOptions: readonly Options[];
  /** @internal The options of this mutator's enforced steps that apply, later ones included. They are worked out when read. */
  readonly allOptions: readonly Options[];
  /** @internal */
  readonly history: History;
  /** @internal Evaluates the options at paths of `bareExpressions`, on the object of the moment, with one set of variables. */
  evaluator(
    variables: readonly (readonly [name: string, Path])[],
    object: () => KubeObject,
    params?: KubeObject,
  ): (path: Path) => unknown;
  /** @internal For work on long texts, which the draft cannot count. */
  readonly budget: WorkBudget;
  /** Whether the pod's container of this name is one that a step of the config adds. */
  readonly isInjected: (name: string) => boolean;
  /** @internal The names of a new pod's containers and volumes that other webhooks have added, by the lists that have any. */
  readonly fromOtherWebhooks: ReadonlyMap<string, ReadonlySet<string>>;
  /**
   * An object of a resource that the mutator's `reads` declare: of the request's namespace, unless it is cluster-scoped.
   * Undefined if it does not exist. It throws if the read fails.
   */
  get(apiResource: string, name: string | undefined): KubeObject | undefined;
  /** As `get`, for all objects of a resource. */
  list(apiResource: string): readonly KubeObject[];
  /** The options once more, with the `container` variable set for expressions under a `name: "*"` entry. */
  optionsFor(container: Container): Options;
  /** Whether the step's `match` holds for this one version of the object, and no `except` does. */
  appliesTo(object: KubeObject): boolean;
  /** What the config's enforced steps would make of this object if it were created now. For `validate` only. */
  rehearse(object: Subject): Subject;
  /** Shown to the client, as kubectl's `Warning:` lines. */
  warn(message: string): void;
  /** Ends the step and discards its edits. Its warnings stay, and `warning` is one more that tells of the skip. */
  skip(reason: string, warning?: string): never;
  /** Ends the step and refuses the request, by default with 403. Name the field and the remedy. */
  deny(message: string, code?: number): never;
}

/** What a built-in mutator knows of itself, and that lets the engine do less work. */
interface Shortcuts<Options> {
  /** One container's options, where another's show that they would pass the schema too. */
  parseLike?(filled: unknown, parsed: Options): Options | undefined;
  /** The option without which a step of it injects nothing, so that its options need not be worked out. */
  readonly injectsOnlyWith?: string;
  /** The engine adds nothing to its edits: no request of `0`, and no other account's token or pull secrets. */
  editsAsWritten?(options: Options): boolean;
  /** Its options can name any field. The other built-in mutators never act on a default in an injected container. */
  readonly readsAnyField?: boolean;
  /** Its `validate` draws on the budget for what it reads, and so is not charged for all of the object. */
  readonly countsItsReading?: boolean;
}

export interface Mutator<Subject extends KubeObject = KubeObject, Options = unknown> {
  readonly name: string;
  /** The requests that it wants. The webhook's rules are derived from this. */
  readonly handles: readonly Handle<Subject>[];
  readonly needs?: readonly ('namespace' | 'serviceAccount')[];
  /** What else it reads of the cluster. The chart's RBAC rules are derived from this. */
  readonly reads?: readonly DeclaredRead[];
  /** Parsed options are frozen. They can be put into the object as they are; to edit them there, copy them first. */
  readonly options: z.ZodType<Options>;
  /** Adjusts the result of a `${{ }}` at this path of the options, before the result is validated. */
  mendComputed?(value: unknown, path: Path): unknown;
  /** @internal */
  readonly bareExpressions?: BareExpressions;
  /** The containers that it adds to pods. Patchbay mounts the service account's token into them. */
  injectedContainers?(options: Options): readonly Container[];
  /** @internal The options that go into objects as they are written, each with its type in the model. */
  optionTypes?(written: unknown): readonly (readonly [string, Type])[];
  /** What `check` warns of in these options, where an expression is still its text. */
  checkWarnings?(written: unknown): string[];
  /**
   * @internal Its `mutate` only judges. It does so once in a chain, since later rounds show it unfinished work, and the
   * expressions of its option `message` are evaluated only for a denial.
   */
  readonly isGuard?: boolean;
  /** @internal It edits a DaemonSet for its pods' sake, so the step's entries and expressions see such a pod in its place. */
  readonly seesDaemonSetAsPod?: boolean;
  /** @internal A label that it replaces must not be admitted, so where a controller selects on one, the step denies. */
  readonly restrictsLabels?: boolean;
  /** @internal */
  readonly shortcuts?: Shortcuts<Options>;
  /** Edits a draft. It may run again on its own result, and must then change nothing. */
  mutate?(object: Subject, options: Options, context: Context<Subject, Options>): void;
  /** Judges the final object, after every other webhook. On DELETE, that is the stored object. */
  validate?(object: Subject, options: Options, context: Context<Subject, Options>): void;
}

export function defineMutator<Subject extends KubeObject, Options>(
  mutator: Mutator<Subject, Options>,
): Mutator<Subject, Options> {
  return mutator;
}
