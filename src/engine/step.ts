import { own, valueAt } from '../kube/json.ts';
import type { VersionRequirement } from '../kube/model/availability.ts';
import type { KubeObject } from '../kube/objects.ts';
import { daemonSetPodScope, readParent, type Scope } from './attributes.ts';
import { mayRead, type Expression } from './expression.ts';
import type { Phase, Target } from './handles.ts';
import { exemption, mayReadObject, mismatch, type MatchEntry } from './match.ts';
import type { Mutator } from './mutator.ts';
import type { OptionSource } from './options.ts';
import type { ConfigRead, ConfigReads } from './reader.ts';
import { ACCOUNTS, failureAmong, readNamesIn } from './reads.ts';
import { orThrow, type ReadFailure, type Snapshot } from './snapshot.ts';
import type { Template } from './template.ts';

/** One entry of a config's `steps`, ready to run. */
export interface Step extends Template {
  readonly name: string;
  /** Whether it stands in the config or in a NamespaceConfig. */
  readonly origin: 'platform' | 'tenant';
  readonly mutator: Mutator;
  /** As the config names the mutator: a built-in's name, or a module's path. */
  readonly reference: string;
  /** The config's file that it stands in. */
  readonly file?: string;
  readonly mode: 'enforce' | 'audit';
  readonly onError: 'deny' | 'skip';
  readonly match: readonly MatchEntry[] | undefined;
  readonly except: readonly MatchEntry[] | undefined;
  readonly enforceIn: readonly MatchEntry[] | undefined;
  readonly options: OptionSource;
  /** The options as the file has them, for `check`. */
  readonly written: unknown;
  /** Its mutator is a user's own. */
  readonly isModule: boolean;
  /** The config, and not only the mutator's own code, decides which fields of a pod's spec it looks at. */
  readonly readsAnyField: boolean;
  /** It makes no edit in a cluster that lacks this field. */
  readonly newestField: VersionRequirement | undefined;
  /** Its options spell out a field that a webhook built on the types of an older Kubernetes may drop. */
  readonly writesNewerFields: boolean;
  readonly targets: readonly Target[];
  /** The `targetKey`s of the targets. */
  readonly takes: Readonly<Record<Phase | 'withParent', ReadonlySet<string>>>;
  readonly needsNamespace: boolean;
}

/** A tenant's step is named `OBJECT/STEP`. For names in a pod's record or in a test, where there is no step to ask. */
export function originOfName(name: string): Step['origin'] {
  return name.includes('/') ? 'tenant' : 'platform';
}

/** The fields of a step that hold match entries. */
export const ENTRY_FIELDS = ['match', 'except', 'enforceIn'] as const;

export type EntryField = (typeof ENTRY_FIELDS)[number];

type Entries = Pick<Step, EntryField>;

export function entriesOf({ match = [], except = [], enforceIn = [] }: Entries): MatchEntry[] {
  return [...match, ...except, ...enforceIn];
}

export function expressionsOf(step: Entries & Pick<Step, 'computed'>): Expression[] {
  return [
    ...entriesOf(step).flatMap(({ when }) => when ?? []),
    ...step.computed.flatMap(({ expressions }) => expressions),
  ];
}

/** What these expressions may read through `reads` and `serviceAccount`. */
export function readsOfExpressions(expressions: readonly Expression[], reads: ConfigReads = {}): ConfigRead[] {
  const paths = expressions.flatMap((expression) => expression.reads);
  const named = (readNamesIn(paths) ?? Object.keys(reads)).flatMap((name) => own(reads, name) ?? []);
  return mayRead({ reads: paths }, ['serviceAccount']) ? [...named, ACCOUNTS] : named;
}

/** What a step may read through `reads` and `serviceAccount`. A module may use any of the config's reads. */
export function readsOfStep(step: Step, reads: ConfigReads = {}): ConfigRead[] {
  return [
    ...readsOfExpressions(expressionsOf(step), reads),
    ...(step.isModule ? Object.values(reads) : []),
    ...(step.mutator.needs?.includes('serviceAccount') ? [ACCOUNTS] : []),
  ];
}

/** Why one of the step's reads has failed for a request in the namespace, if one has. */
export function failedReadOf(
  step: Step,
  { reads }: { readonly reads?: ConfigReads },
  namespace: string,
  cluster: Snapshot,
): ReadFailure | undefined {
  return cluster.failures.size > 0 ? failureAmong(readsOfStep(step, reads), namespace, cluster) : undefined;
}

type Handling = Readonly<Record<Phase | 'any', readonly Step[]>>;

const handlingByKey = new WeakMap<readonly Step[], Map<string, Handling>>();

/** The steps that handle a kind of request. They are found once, since a config may have hundreds. */
export function stepsHandling(steps: readonly Step[], key: string): Handling {
  let known = handlingByKey.get(steps);
  if (!known) handlingByKey.set(steps, (known = new Map<string, Handling>()));
  let handling = known.get(key);
  if (handling) return handling;
  const any = steps.filter(({ takes }) => takes.mutate.has(key) || takes.validate.has(key));
  const inPhase = (phase: Phase): Step[] => any.filter(({ takes }) => takes[phase].has(key));
  handling = { any, mutate: inPhase('mutate'), validate: inPhase('validate') };
  // A client can make up kinds without end.
  if (any.length > 0) known.set(key, handling);
  return handling;
}

export function standsForItsPods({ mutator }: Step, { attributes }: Scope): boolean {
  return !!mutator.seesDaemonSetAsPod && attributes.request.resource.resource === 'daemonsets';
}

/** What the step's entries are held against. An eviction or a scale has none of the labels of its pod or workload. */
export function matchedScope(step: Step, scope: Scope): Scope {
  if (standsForItsPods(step, scope)) return daemonSetPodScope(scope);
  const { attributes, object } = scope;
  if (!attributes.request.subResource || !step.takes.withParent.has(attributes.key)) return scope;
  const parent = (step.mutator.isGuard || entriesOf(step).some(mayReadObject)) && orThrow(readParent(attributes));
  if (!parent) return scope;
  if (attributes.request.subResource !== 'scale') return { ...scope, object: parent };
  const spec = { ...(parent.spec as object), replicas: valueAt(object, ['spec', 'replicas']) ?? 0 };
  return { ...scope, object: { ...parent, spec }, oldObject: parent };
}

/** Whether a step's `match` holds, and no `except` does. */
export function applies({ match, except }: Step, scope: Scope, versions?: KubeObject[]): boolean {
  return !(except && exemption(except, scope, versions)) && !(match && mismatch(match, scope, versions));
}

/** Whether a step's edits and denials count. Throws what its `enforceIn` throws. */
export function isEnforced(step: Step, scope: Scope): boolean {
  if (step.mode === 'enforce') return true;
  return !!step.enforceIn && !mismatch(step.enforceIn, matchedScope(step, scope));
}
