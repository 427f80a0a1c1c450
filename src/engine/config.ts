// A loaded config, and the plan that it makes for one request.
import type { JsonRecord } from '../kube/json.ts';
import type { VersionRequirement } from '../kube/model/availability.ts';
import type { WorkloadKinds } from '../kube/model/overlay/workloads.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Problem } from '../yaml/input-error.ts';
import type { Attributes } from './attributes.ts';
import type { Budgets } from './budgets.ts';
import type { Phase } from './handles.ts';
import type { MatchEntry } from './match.ts';
import type { Notice } from './notices.ts';
import type { ConfigReads } from './reader.ts';
import type { Stage } from './stage.ts';
import type { Step } from './step.ts';
import type { Template } from './template.ts';

/**
 * `mutate` and `validate` are the webhook's two calls. `both` is one after the other, with a report for every step of
 * the config. `audit` runs both too, but only tells what would have happened.
 */
export type Phases = Phase | 'both' | 'audit';

export interface Plan {
  readonly attributes: Attributes;
  readonly phases: Phases;
  readonly budgets: Budgets;
  /** The platform's steps, as they hold for this request. */
  readonly steps: readonly Step[];
  readonly stages: readonly Stage[];
  /** The notices that are about no one step. */
  readonly notices: readonly Notice[];
  /** When the object gets `patchbay.k8s/applied`, and whether that names the steps. */
  readonly record: { readonly always: boolean; readonly namesSteps: boolean };
  /** For an update that may be patched: the plan for creating an object in its place, with these steps. */
  readonly asCreation?: (object: KubeObject, steps: readonly Step[]) => Plan;
}

/** Something that changes plans by what the cluster holds, as each custom resource does. */
export interface PlanExtension<Settings = unknown> {
  /** The plan has no stages of the platform yet. They follow those that extensions add, and run the plan's `steps`. */
  extendPlan(plan: Plan, settings: Settings): Plan;
}

/** A field in a step's options that not every cluster has. */
export interface VersionedField extends VersionRequirement {
  readonly place: Omit<Problem, 'message'>;
}

export interface Workloads {
  readonly feedback: 'warn' | 'deny' | 'off';
  /** The declared kinds, and then the built-in ones. */
  readonly kinds: WorkloadKinds;
}

/** An entry of `objects`. It has either a source or a template. */
export interface SyncedObject {
  readonly name: string;
  readonly match: readonly MatchEntry[] | undefined;
  /** Its own entries, and then those of the top level that exempt whole namespaces. */
  readonly except: readonly MatchEntry[];
  /** What it makes in each namespace. */
  readonly target: Readonly<Record<'apiResource' | 'apiVersion' | 'kind' | 'name', string>>;
  readonly createOnly: boolean;
  readonly source?: { readonly namespace: string; readonly name: string };
  readonly template?: Template;
}

export interface Config {
  readonly steps: readonly Step[];
  readonly annotate: boolean;
  /** Tells configs apart in the log and the metrics. */
  readonly digest: string;
  /** @internal */
  readonly workloads: Workloads;
  /** @internal */
  readonly objects?: readonly SyncedObject[];
  /** @internal The extensions that the config turns on, each with its settings. */
  readonly extensions: ReadonlyMap<PlanExtension, unknown>;
  /** @internal The `values` of all files, merged. Its expressions are bound to them. */
  readonly values?: JsonRecord;
  /** @internal The `reads` of all files. */
  readonly reads?: ConfigReads;
  /** @internal Each file's fields, as written. */
  readonly written?: readonly JsonRecord[];
  /** @internal The keys that YAML respells, and those of values files that nothing reads. Commands warn of them. */
  readonly suspectKeys?: readonly Problem[];
  /** @internal The top-level entries, which each of the steps' `except` ends with. */
  readonly except?: readonly MatchEntry[];
  /** @internal */
  readonly versionedFields?: readonly VersionedField[];
  /** @internal Why it is refused on a cluster that the model knows. It was loaded for one that may be newer. */
  readonly unknownFields?: readonly Problem[];
}
