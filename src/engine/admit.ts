// `admit`, the package's way into the engine.
import type { AdmissionRequest } from '../kube/admission.ts';
import type { PatchOperation } from '../kube/json-patch.ts';
import { formatApiResource } from '../kube/kinds.ts';
import type { KubeObject, Namespace } from '../kube/objects.ts';
import type { KubeVersion } from '../kube/version.ts';
import type { Config, Phases } from './config.ts';
import { warningLines } from './notices.ts';
import type { Edit } from './outcome.ts';
import type { MaybePromise, Reader } from './reader.ts';
import { reasonOf, summaryOf, type StepResult } from './report.ts';
import { Snapshot } from './snapshot.ts';
import { decide, patchOf, type Verdict } from './verdict.ts';

/** What `admit` sees of a cluster. Each gives undefined for an object that does not exist. */
export interface Lookup {
  namespace(name: string): MaybePromise<Namespace | undefined>;
  /** The object that `request.resource`, `request.namespace` and `request.name` point at. */
  parent?(request: AdmissionRequest): MaybePromise<KubeObject | undefined>;
}

export interface AdmitOptions {
  /** By default `both`. */
  readonly phase?: Phases;
  /** Without it, every namespace is bare. */
  readonly lookup?: Lookup;
  /** For a mutator's own `reads`, and for custom resources. With it, `lookup` is not asked. */
  readonly reader?: Reader;
  readonly now?: Date;
  /** The API server's, such as `1.33`. By default the newest that Patchbay is tested on. */
  readonly kubeVersion?: KubeVersion;
}

interface AdmittedStep extends StepResult {
  /** For the log and for audit annotations: the reason of a step that acted, free of the object's values. */
  readonly summary: string;
  /** The object before and after each run that changed it, or that would have if the step were enforced. */
  readonly edits: readonly Edit[];
}

/** A verdict in words, as plain data. */
export interface AdmitResult extends Pick<Verdict, 'allowed' | 'code' | 'message' | 'object'> {
  readonly warnings: readonly string[];
  readonly steps: readonly AdmittedStep[];
  readonly patch: readonly PatchOperation[];
}

function readerOf(lookup: Lookup | undefined, request: AdmissionRequest): Reader {
  return {
    get({ apiResource, namespace, name }) {
      if (apiResource === 'namespaces' && namespace === undefined) return lookup?.namespace(name);
      const isParent = apiResource === formatApiResource(request.resource) && name === (request.name ?? '');
      return isParent ? lookup?.parent?.(request) : undefined;
    },
    list({ watch }) {
      // A bare namespace has no LimitRanges.
      if (watch) return [];
      throw new Error('admit() was given no reader');
    },
  };
}

/** Passes one request through a config's steps. The request is not changed. */
export async function admit(
  config: Config,
  request: AdmissionRequest,
  options: AdmitOptions = {},
): Promise<AdmitResult> {
  const { phase = 'both', reader = readerOf(options.lookup, request), now, kubeVersion } = options;
  const cluster = new Snapshot(reader);
  const verdict = await cluster.resolve(() => decide(config, request, phase, { cluster, now, kubeVersion }));
  const { allowed, code, message, notices, object } = verdict;
  const steps = verdict.steps.map((report) => {
    const { step, outcome, edits } = report;
    return { name: step.name, outcome, reason: reasonOf(report), summary: summaryOf(report), edits };
  });
  const denial = allowed ? {} : { code, message };
  return { allowed, ...denial, warnings: warningLines(notices), steps, patch: patchOf(verdict), object };
}
