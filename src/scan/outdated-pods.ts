// Gathers what is known about each running pod for `outdatedSteps`, and notes where that falls short.
import { podAsCreated, withoutLaterMetadata } from '../drift/as-created.ts';
import { recordsAuthorship } from '../drift/as-sent.ts';
import { outdatedSteps } from '../drift/outdated-steps.ts';
import { Templates } from '../drift/templates.ts';
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { recordedNames } from '../engine/record.ts';
import type { StepResult } from '../engine/report.ts';
import type { Step } from '../engine/step.ts';
import { fieldSetsBesideStatus } from '../kube/managed-fields.ts';
import type { Pod } from '../kube/objects.ts';
import { listSome } from '../kube/text.ts';
import { tokenVolumeOf } from '../kube/token-volume.ts';
import type { Surroundings } from './surroundings.ts';

interface Findings {
  /** What the steps make of the pod as it is now. */
  readonly readmitted: readonly StepResult[];
  /** The steps that depend on something unknown. */
  readonly unchecked: readonly Step[];
  readonly knowsNamespace: boolean;
}

/** Equal for two replicas of which admission has made the same. */
function fingerprintOf(pod: Pod, { readmitted }: Findings): string {
  const { metadata, spec } = withoutLaterMetadata(podAsCreated(pod));
  const text = JSON.stringify([{ ...metadata, managedFields: fieldSetsBesideStatus(pod) }, spec, readmitted]);
  const token = tokenVolumeOf(spec);
  return token ? text.replaceAll(token, '') : text;
}

export class OutdatedPods {
  /** Pods are listed by name, so replicas follow each other. */
  private last?: { readonly fingerprint: string; readonly steps: StepResult[] };
  readonly templates = new Templates();

  constructor(
    private readonly baseline: Config | undefined,
    private readonly surroundings: Surroundings,
    private readonly notes: Set<string>,
  ) {}

  stepsOf(config: Config, pod: Pod, findings: Findings, given: Environment): StepResult[] {
    const fingerprint = fingerprintOf(pod, findings);
    if (this.last?.fingerprint !== fingerprint)
      this.last = { fingerprint, steps: this.find(config, pod, findings, given) };
    return this.last.steps;
  }

  private find(config: Config, pod: Pod, findings: Findings, given: Environment): StepResult[] {
    const { readmitted, unchecked, knowsNamespace } = findings;
    const { limitRanges, otherMutators } = this.surroundings;
    const applied = recordedNames(pod);
    const ranUnchecked = unchecked.filter(({ name }) => applied.includes(name));
    if (!config.annotate) this.notes.add('With annotate: false, pods do not tell of steps that are gone.');
    if (!recordsAuthorship(pod))
      this.notes.add('Some pods have no managedFields, so nothing tells their own values from older defaults.');

    // Whoever created the pod, a step that has changed it did apply.
    const steps = config.steps.flatMap((step): Step[] => {
      if (!unchecked.includes(step)) return [step];
      const mode = step.enforceIn ? 'enforce' : step.mode;
      return ranUnchecked.includes(step)
        ? [{ ...step, match: undefined, except: undefined, enforceIn: undefined, mode }]
        : [];
    });
    const evidence = {
      pod,
      readmitted,
      template: this.templates.of(pod),
      limitRanges: limitRanges && (limitRanges.get(pod.metadata?.namespace ?? '') ?? []),
      isAlone: otherMutators?.length === 0,
      isReplayable: knowsNamespace || !ranUnchecked.some(({ needsNamespace }) => needsNamespace),
      baseline: this.baseline,
    };
    const { results, replacesValue } = outdatedSteps({ ...config, steps }, evidence, given);
    if (otherMutators?.length && replacesValue) {
      this.notes.add(
        `Pods are also edited by ${listSome(otherMutators)}. If a new pod is outdated at once, one of those overwrites the step's value.`,
      );
    }
    return results;
  }
}
