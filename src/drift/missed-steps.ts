// Sends a running pod through the steps once more. Our output is a fixed point, so a step that still acts on it is one
// that it missed, unless the difference comes from the API server or from not knowing the original request.
import type { Config } from '../engine/config.ts';
import { mayRead } from '../engine/expression.ts';
import { conditionReadsRequester } from '../engine/guard.ts';
import type { Environment } from '../engine/plan.ts';
import { reasonOf, summaryOf, wouldDeny, type StepReport, type StepResult } from '../engine/report.ts';
import { entriesOf, type Step } from '../engine/step.ts';
import { decide } from '../engine/verdict.ts';
import { diff, type PatchOperation } from '../kube/json-patch.ts';
import { jsonEqual } from '../kube/json.ts';
import { storedForm } from '../kube/model/stored-form.ts';
import { structType } from '../kube/model/types.ts';
import type { Pod } from '../kube/objects.ts';
import { OTHER_PLACEHOLDERS } from '../simulate/placeholders.ts';
import { podAsCreated, recreation, withoutLaterMetadata } from './as-sent.ts';

export function dependsOnCreator(step: Step): boolean {
  if (conditionReadsRequester(step)) return true;
  return entriesOf(step).some(
    ({ users, groups, when }) => users ?? groups ?? (when && mayRead(when, ['request', 'userInfo'])),
  );
}

export interface ScannedStep extends StepResult {
  /** The step is audited, and enforcing it would bring a denial: its own, or another step's. */
  readonly wouldDeny?: true;
}

/** A failure's full reason may quote the object, env values included, so a step that ran gives only its summary. */
export function scannedStepOf(report: StepReport): ScannedStep {
  const { step, outcome } = report;
  const reason = outcome === 'unmatched' || outcome === 'exempt' ? reasonOf(report) : summaryOf(report);
  return { name: step.name, outcome, reason, ...(wouldDeny(report) && { wouldDeny: true }) };
}

const POD = structType('Pod');

/** What a step would do to the pod, short of what the API server would store alike. */
interface Effect {
  readonly report: StepReport;
  readonly acts: boolean;
  /** Empty for a step that refuses the pod. */
  readonly operations: readonly PatchOperation[];
}

function effectOf(report: StepReport): Effect {
  const { outcome, edits } = report;
  const refuses = outcome === 'denied' || outcome === 'failed' || (outcome === 'audited' && edits.length === 0);
  const operations = refuses
    ? []
    : edits.flatMap(({ before, after }) => diff(storedForm(before, POD), storedForm(after, POD)));
  return { report, operations, acts: refuses || operations.length > 0 };
}

function onlyReplaces({ operations }: Effect): boolean {
  return operations.length > 0 && operations.every(({ op }) => op === 'replace');
}

/** A value that differs between two attempts comes from the request, so whatever the pod has there may be right. */
function actsAlike(first: Effect, second: Effect): boolean {
  if (!second.acts || !onlyReplaces(first)) return second.acts;
  return first.operations.some((operation) =>
    second.operations.some((other) => jsonEqual({ ...other, op: 'replace' }, operation)),
  );
}

/** @param second the effect in the second attempt, if there was one and the step ran in it */
function agreed(first: Effect, second: Effect | undefined): StepResult {
  const { report } = first;
  const unchanged: StepResult = { name: report.step.name, outcome: 'unchanged', reason: 'nothing to change' };
  if (!first.acts) return report.edits.length > 0 ? unchanged : scannedStepOf(report);
  if (!second || actsAlike(first, second)) return scannedStepOf(report);
  if (second.report.edits.length > 0) return unchanged;
  const result = scannedStepOf(second.report);
  return { ...result, reason: `without the labels and annotations added since its creation: ${result.reason}` };
}

/** The names of the steps whose restrictions the pod breaks as it is. */
export function stepsRefusing(config: Config, stored: Pod, given: Environment): string[] {
  const { steps } = decide(config, recreation(podAsCreated(stored), 'pods'), 'validate', given);
  return steps.flatMap(({ step, outcome }) => (outcome === 'denied' ? step.name : []));
}

export interface Readmission {
  readonly allowed: boolean;
  /** One for every step. `changed` and `denied` are the steps that the pod missed. */
  readonly steps: StepResult[];
}

/** A step counts only if it also acts in a second attempt: without the later metadata, and in another request. */
export function readmitPod(config: Config, stored: Pod, given: Environment): Readmission {
  const pod = podAsCreated(stored);
  const first = decide(config, recreation(pod, 'pods'), 'both', given);
  const effects = first.steps.map(effectOf);
  const original = effects.some(({ acts }) => acts) ? withoutLaterMetadata(pod) : pod;
  const inDoubt = effects.some(onlyReplaces) || !jsonEqual(original.metadata, pod.metadata);
  const second = inDoubt ? decide(config, recreation(original, 'pods', OTHER_PLACEHOLDERS), 'both', given) : undefined;
  const steps = effects.map((effect, index) => {
    const again = second?.steps[index];
    return agreed(effect, again && (second.allowed || again.outcome !== 'skipped') ? effectOf(again) : undefined);
  });
  return { allowed: first.allowed || second?.allowed === true, steps };
}
