// Is this pod current? Its record tells which steps have been revised since its admission, and a replay what they would
// now make of it. Only a step that is revised can make it outdated, so what other webhooks did plays no part.
import type { Config } from '../engine/config.ts';
import { mayReadObject } from '../engine/match.ts';
import type { Environment } from '../engine/plan.ts';
import { recordedNames, recordedRevisions } from '../engine/record.ts';
import { summaryOf, type StepResult } from '../engine/report.ts';
import type { Revisions } from '../engine/revision/index.ts';
import { hasUndigestedClauses, hasUndigestedReads, isSwitch } from '../engine/revision/inputs.ts';
import { entriesOf, originOfName, type Step } from '../engine/step.ts';
import { controllerOf } from '../kube/controllers.ts';
import { resourceDefaultsOf } from '../kube/limit-range.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { runningContainers, withContainers, withOnlyContainers } from '../kube/pod.ts';
import { listSome } from '../kube/text.ts';
import { withResourceDefaults } from '../simulate/limit-ranger.ts';
import { podAsCreated, podAsSent, recordsAuthorship, wasEditedLater, withoutLaterMetadata } from './as-sent.ts';
import { isFromTenant } from './causes.ts';
import {
  describeValue,
  isAsReplayed,
  leftoverValues,
  mayBePreempted,
  rewrittenValues,
  valuesFrom,
  type Comparison,
  type OlderValue,
} from './differences.ts';
import { treeWithoutRecord, editorsOf, stepMatched, replayAsSent } from './replay.ts';
import { tenantStepsFor } from './tenant-steps.ts';
import { editCountOf, givesSameResult, versionsOf, type RevisionPair } from './versions.ts';
import { hasWorkOf } from './work-done.ts';

interface PodEvidence {
  readonly pod: Pod;
  /** The one that the pod was made from, if its owner still has it. */
  readonly template?: KubeObject;
  /** What the steps make of the pod as it is now. */
  readonly readmitted: readonly StepResult[];
  /** The namespace's. Undefined if they may not be read. */
  readonly limitRanges?: readonly KubeObject[];
  /** Whether Patchbay is known to be the only webhook that edits pods. */
  readonly isAlone: boolean;
  /** False if a step that has changed the pod depends on something unknown. */
  readonly isReplayable: boolean;
  readonly baseline?: Config;
}

/** The pod is outdated if any step's finding is certain, and current if there is none. */
export interface StepDrift extends StepResult {
  /** If not, it may be another webhook's doing, which recreation would only repeat. */
  readonly isCertain: boolean;
  /** An object of the pod's namespace may be all that causes it. */
  readonly isFromTenant?: boolean;
  /** The steps that would do this one's work in its place, as a canary does. */
  readonly successors?: readonly string[];
}

export interface PodDrift {
  /** What recreation would change, by step. */
  readonly findings: readonly StepDrift[];
  /** The steps that would still change the pod, though it has their work. */
  readonly done: readonly string[];
  /** The steps that would fail and be skipped, so that a new pod would lack something that this one has. */
  readonly failing: readonly string[];
  /** The pod that would take its place, as far as that is known. */
  readonly successor: () => Pod;
}

/** Whether `--step` with these names asks for it. Without any, all are asked for. */
export function concerns(
  { name, successors = [] }: Pick<StepDrift, 'name' | 'successors'>,
  steps?: readonly string[],
): boolean {
  return !steps || [name, ...successors].some((step) => steps.includes(step));
}

const WRITES_LESS = 'no longer write something that it wrote';

type Certainty = 'certain' | 'unsure' | undefined;

function withCertainty(result: Omit<StepDrift, 'isCertain'>, certainty: Certainty): StepDrift[] {
  return certainty ? [{ ...result, isCertain: certainty === 'certain' }] : [];
}

function certainIf(condition: boolean): Certainty {
  return condition ? 'certain' : 'unsure';
}

/** What is known of one pod. Without a record there are no `versions`, and without a replay no `comparison` either. */
interface PodFacts extends PodEvidence {
  readonly recorded: Revisions | undefined;
  readonly comparison: Comparison | undefined;
  readonly versions: ReadonlyMap<string, RevisionPair>;
}

function outcomeNow(name: string, { readmitted }: PodEvidence): StepResult | undefined {
  return readmitted.find((result) => result.name === name);
}

function matchesNow(name: string, known: PodEvidence): boolean {
  return !['unmatched', 'exempt'].includes(outcomeNow(name, known)?.outcome ?? '');
}

/** Why a step that changed the pod would not run on it again. */
function whyNoLongerRun(name: string, step: Step | undefined, known: PodFacts): string | undefined {
  const run = known.comparison?.run;
  if (!step) return 'it is not in the config';
  if (!step.takes.mutate.has('CREATE pods')) return 'it does not edit new pods';
  if (!run) return undefined;
  if (run.steps.some((report) => report.step.name === name && report.audited)) return 'it is only audited';
  if (stepMatched(run, name) || matchesNow(name, known)) return undefined;
  // Without the template, a value that the step itself has overwritten is lost, and an expression may have read it.
  const hasExpression = [...(step.match ?? []), ...(step.except ?? [])].some(({ when }) => when && !isSwitch(when));
  return hasExpression && !known.template ? undefined : outcomeNow(name, known)?.reason;
}

function certaintyOfGone(name: string, step: Step | undefined, known: PodFacts): Certainty {
  const { recorded, comparison, versions, isAlone } = known;
  const then = recorded?.get(name);
  if (!then || !recorded) {
    const isNew = ({ step }: { step: Step }): boolean => !recordedNames(known.pod).includes(step.name);
    const isRenamed = comparison && editorsOf(comparison.run).some(isNew) && isAsReplayed(comparison);
    return isRenamed ? undefined : certainIf(isAlone);
  }
  if ([...versions].some(([other, version]) => other !== name && version.then === then)) return undefined;
  if (comparison && !then.isPartial && givesSameResult(recorded, comparison.run.revisions())) return undefined;
  // Another step may take over its work, which the digests do not show if that step's own edits cannot be repeated.
  const mayTakeOver = (other: RevisionPair): boolean =>
    other.now.added > other.then.added && lacksOverwritten(other, known);
  if ([...versions.values()].some(mayTakeOver)) return 'unsure';
  // Under the same entries, it is the pod that has changed since the step saw it.
  const entries = step ? entriesOf(step) : [];
  const now = versions.get(name)?.now;
  if (then.conditions !== now?.conditions || !entries.some(mayReadObject)) return 'certain';
  const goesByNamespace = entries.some(({ namespaceSelector, when }) => namespaceSelector ?? (when && isSwitch(when)));
  if (then.namespace !== now.namespace && goesByNamespace) return 'certain';
  const keys = entries.flatMap(({ annotations = {} }) => Object.keys(annotations));
  if (!known.template && keys.some((key) => wasEditedLater(known.pod, ['metadata', 'annotations', key])))
    return undefined;
  return entries.some(hasUndigestedClauses) ? certainIf(isAlone) : undefined;
}

/** Only the template has the values that a step overwrote, and a DaemonSet's controller sends some otherwise. */
function knowsOverwritten({ pod, template }: PodEvidence): boolean {
  return !!template && controllerOf(pod)?.kind !== 'DaemonSet';
}

function lacksOverwritten({ then, now }: RevisionPair, known: PodEvidence): boolean {
  return now.replaced < then.replaced && !knowsOverwritten(known);
}

/** Whether a step, or a later edit such as a resize, may have overwritten a value of the creator's that nothing else tells. */
function mayLackSentValue(known: PodFacts): boolean {
  if ([...known.versions.values()].some((versions) => lacksOverwritten(versions, known))) return true;
  const editable = [['spec'], ['metadata', 'labels'], ['metadata', 'annotations']];
  return !knowsOverwritten(known) && editable.some((path) => wasEditedLater(known.pod, path));
}

/** Whether the step would now leave out something that it wrote. */
function writesLess({ then, now }: RevisionPair, comparison: Comparison, known: PodEvidence): boolean {
  const isLess = now.added < then.added || (knowsOverwritten(known) && now.replaced < then.replaced);
  return isLess && !wasEditedLater(known.pod, ['spec']) && !isAsReplayed(comparison);
}

/** Whether the replay may have got other edits of a step only since it had another pod before it than the step had. */
function mayBeReplayedWrongly(
  versions: RevisionPair,
  values: readonly OlderValue[],
  comparison: Comparison,
  known: PodEvidence,
): boolean {
  if (lacksOverwritten(versions, known)) return true;
  const writesMore = editCountOf(versions.now) > editCountOf(versions.then);
  if (values.length === 0) return !writesMore;
  return writesMore && values.every((value) => mayBePreempted(value, comparison));
}

/** How a step's work in a new pod would differ from that in this one. */
interface StepDifference {
  readonly step: Step;
  /** The values that it would write otherwise. */
  readonly values: readonly OlderValue[];
  /** What it would still add to the stored pod. */
  readonly lacking: string | undefined;
  /** The values in words, or else `lacking`. */
  readonly description: string | undefined;
}

/** Without a reason, the step finds the pod current. */
type Assessment = readonly [certainty?: Certainty, reason?: string];

const CURRENT: Assessment = [];

/** The record has no entry for the step, or there is no replay to compare the entry with. */
function assessWithoutRevision({ step: { name }, values, description }: StepDifference, known: PodFacts): Assessment {
  const { recorded, comparison, isAlone } = known;
  const matchesAsSent = !comparison || stepMatched(comparison.run, name);
  // Only a later edit has made the step match, and a new pod would not have that.
  if (isAlone && !matchesAsSent && knowsOverwritten(known) && values.length === 0) return CURRENT;
  const isNew = !!recorded && !recorded.has(name) && matchesAsSent;
  return [certainIf(isAlone || isNew), description];
}

/** The step's edits differ though its options and namespace do not, so the cause is something that no record has. */
function assessWithSameInputs(
  { step, description }: StepDifference,
  known: PodFacts,
  { isLess, restsOnRead }: { isLess: boolean; restsOnRead: boolean },
): Assessment {
  // A replay that lacks one of the creator's values may differ in any step, whatever has changed.
  if (mayLackSentValue(known)) return CURRENT;
  // The record has nothing of the objects that a step reads, nor of the code that a module imports.
  if (restsOnRead || hasUndigestedReads(step)) return ['unsure', isLess ? WRITES_LESS : description];
  return known.isAlone || step.isModule ? ['unsure', description] : CURRENT;
}

/** The options have changed, and the replay never saw a part of the pod that the step edited. */
function unseenChange({ then, hasSameOptions }: RevisionPair): string | undefined {
  return !hasSameOptions && then.isPartial ? 'have other options for what another webhook added' : undefined;
}

/** The step's options or namespace have changed, and so have its edits. */
function assessWithNewInputs(
  { values, description }: StepDifference,
  versions: RevisionPair,
  comparison: Comparison,
  known: PodFacts,
): Assessment {
  const { then, now, hasSameOptions } = versions;
  if (writesLess(versions, comparison, known)) {
    // Beside other webhooks, nothing tells which of the pod's values that is, and those that differ may all be theirs.
    const isNamed = known.isAlone ? !!description : values.some(({ change }) => change !== 'replace');
    return [certainIf(known.isAlone || !hasSameOptions), isNamed ? description : WRITES_LESS];
  }
  if (description)
    return [certainIf(known.isAlone || !mayBeReplayedWrongly(versions, values, comparison, known)), description];
  // The step may drop one value, and take over others from a step that then writes less.
  const addsFewer = (step: RevisionPair): boolean => step.now.added < step.then.added;
  const mayHaveSwapped = editCountOf(now) <= editCountOf(then) || [...known.versions.values()].some(addsFewer);
  const mayWriteLess = !hasSameOptions && mayHaveSwapped && !isAsReplayed(comparison);
  return ['unsure', mayWriteLess ? WRITES_LESS : unseenChange(versions)];
}

function assess(difference: StepDifference, known: PodFacts): Assessment {
  const { step, lacking, description } = difference;
  const { comparison } = known;
  const versions = known.versions.get(step.name);
  if (!versions || !comparison) return assessWithoutRevision(difference, known);
  if (versions.hasSameEdits)
    return versions.hasSameOptions ? CURRENT : ['unsure', lacking ?? unseenChange(versions) ?? description];

  const { reads = [] } = step.mutator;
  const restsOnRead = reads.some(({ apiResource }) => comparison.run.resourcesRead.has(apiResource));
  if (restsOnRead && reads.some(({ apiResource }) => comparison.cluster.failures.has(apiResource)))
    return versions.hasSameInputs ? CURRENT : ['unsure', description];
  if (!versions.hasSameInputs) return assessWithNewInputs(difference, versions, comparison, known);
  return assessWithSameInputs(difference, known, { isLess: writesLess(versions, comparison, known), restsOnRead });
}

function describeAll(values: readonly OlderValue[], comparison: Comparison): string {
  return listSome([...new Set(values.map((value) => describeValue(value, comparison)))]);
}

/** @param values those that the step would write otherwise */
function driftOfStep(step: Step, values: readonly OlderValue[], known: PodFacts): StepDrift[] {
  const again = outcomeNow(step.name, known);
  const lacking = again?.outcome === 'changed' ? again.reason : undefined;
  // The older value says more than what the step would still add.
  const description = known.comparison && values.length > 0 ? describeAll(values, known.comparison) : lacking;
  const [certainty, reason] = assess({ step, values, lacking, description }, known);
  return reason ? withCertainty({ name: step.name, outcome: 'changed', reason }, certainty) : [];
}

/** The values that steps would write otherwise, and those that a step which never changed the pod would take over. */
function olderValues(config: Config, comparison: Comparison, known: PodFacts): [OlderValue[], OlderValue[]] {
  const { pod, versions, isAlone, baseline } = known;
  const applied = recordedNames(pod);
  // A step that never changed the pod has no older value in it. Whatever stands in its place is someone else's.
  const ran = (name: string): boolean => applied.includes(name) || (applied.length === 0 && !config.annotate);
  const revised = [...versions].flatMap(([name, step]) => (step.hasSameInputs || step.hasSameEdits ? [] : name));
  const values = [
    ...[...rewrittenValues(config, comparison, revised), ...(isAlone ? leftoverValues(comparison) : [])],
    ...(baseline ? valuesFrom(baseline, comparison) : []),
  ].filter(({ step }) => ran(step) || baseline?.annotate === false);

  // Such a step finds nothing to do in the stored pod.
  const mayTakeOver = (name: string): boolean =>
    !ran(name) && outcomeNow(name, known)?.outcome === 'unchanged' && (!versions.has(name) || revised.includes(name));
  if (!editorsOf(comparison.run).some(({ step }) => mayTakeOver(step.name))) return [values, []];
  const taken = valuesFrom({ ...config, steps: config.steps.filter(({ name }) => ran(name)) }, comparison);
  return [values, taken.filter(({ step }) => ran(step))];
}

/** The steps that would change a new pod, and find their work done by another in this one. */
function successorsIn(known: PodFacts): string[] {
  const applied = recordedNames(known.pod);
  const editors = known.comparison ? editorsOf(known.comparison.run).map(({ step }) => step.name) : [];
  return editors.filter((name) => !applied.includes(name) && outcomeNow(name, known)?.outcome !== 'changed');
}

/** A step that never changed the pod counts too if it may be meant to take over from one that is gone. */
function failuresIn({ pod, comparison }: PodFacts, findings: readonly StepDrift[]): Map<string, string> {
  // A renamed step is among the findings.
  const writers = [...recordedNames(pod), ...findings.map(({ name }) => name)];
  const losesStep = findings.some(({ outcome }) => outcome === 'unmatched');
  const failed = (comparison?.run.steps ?? []).filter(
    ({ step, outcome, audited }) => outcome === 'failed' && !audited && (losesStep || writers.includes(step.name)),
  );
  return new Map(failed.map((report) => [report.step.name, summaryOf(report)]));
}

/** The replayed pod, with what the API server adds after the steps, and the containers that other webhooks may add again. */
function successorOf(replayed: Pod, { pod, isAlone, limitRanges = [] }: PodEvidence): Pod {
  const names = runningContainers(replayed).map(({ name }) => name);
  const unexplained = withOnlyContainers(pod, ({ name }) => !isAlone && !names.includes(name));
  // Such a container may be a removed step's, whose Secrets and ConfigMaps have gone with it.
  const others = withContainers(unexplained, (one) => ({ ...one, env: undefined, envFrom: undefined })).spec;
  const initContainers = [...(replayed.spec.initContainers ?? []), ...(others.initContainers ?? [])];
  const containers = [...replayed.spec.containers, ...others.containers];
  const successor = withDefaults({ ...replayed, spec: { ...replayed.spec, initContainers, containers } });
  const defaults = resourceDefaultsOf(limitRanges);
  return defaults ? withResourceDefaults(successor, defaults) : successor;
}

/** Call it inside `given.cluster.resolve()`. */
export function driftOf(config: Config, evidence: PodEvidence, given: Environment): PodDrift {
  const { pod, template, limitRanges } = evidence;
  const created = withDefaults(withoutLaterMetadata(podAsCreated(pod)));
  const sent = podAsSent(pod, given, template, limitRanges);
  const tenantSteps = tenantStepsFor(config, pod, given);
  const isUnknown = (name: string): boolean => originOfName(name) === 'tenant' && !tenantSteps;
  const applied = recordedNames(pod);
  // Tenants' steps run first. Without them, the platform's would fill what they had filled.
  const run =
    evidence.isReplayable && !applied.some(isUnknown) ? replayAsSent(config, created, sent, given) : undefined;
  const comparison = run && { ...given, pod, stored: treeWithoutRecord(created), run, knowsLimitRanges: !!limitRanges };
  // Without managedFields, nothing tells whether a client wrote the record.
  const recorded = recordsAuthorship(pod) ? recordedRevisions(pod) : undefined;
  const versions = recorded && run ? versionsOf(recorded, run) : new Map<string, RevisionPair>();
  const known: PodFacts = { ...evidence, recorded, comparison, versions };

  const [values, taken] = comparison ? olderValues(config, comparison, known) : [[], []];
  // A manifest from `preview -o yaml` or a backup brings its own annotation, and all that it speaks of.
  const inherited = recordsAuthorship(pod) ? recordedNames(sent) : [];
  const steps = new Map([...(tenantSteps ?? []), ...config.steps].map((step) => [step.name, step]));
  const successors = successorsIn(known);
  const findings = [...new Set([...steps.keys(), ...applied, ...values.map(({ step }) => step)])].flatMap((name) => {
    const step = steps.get(name);
    const hasRun = !!recorded?.get(name)?.edits || (applied.includes(name) && !inherited.includes(name));
    const why = hasRun && !isUnknown(name) && whyNoLongerRun(name, step, known);
    if (why) {
      const reason = `no longer run: ${why}`;
      return withCertainty({ name, outcome: 'unmatched', reason, successors }, certaintyOfGone(name, step, known));
    }
    const lost = taken.filter((value) => value.step === name);
    const own = [...values.filter((value) => value.step === name), ...lost];
    // A step that another takes over from need not be revised itself, and one that only the baseline has cannot be.
    if (comparison && own.length > 0 && (!step || lost.length > 0)) {
      const reason = describeAll(own, comparison);
      return withCertainty(
        { name, outcome: 'changed', reason, successors },
        certainIf(known.isAlone || (!!recorded && !!step)),
      );
    }
    return step ? driftOfStep(step, own, known) : [];
  });
  const done = evidence.readmitted.flatMap(({ name, outcome }) =>
    outcome === 'changed' && comparison && hasWorkOf(name, versions.get(name), config, comparison) ? name : [],
  );
  const outdating = findings.flatMap(({ name, isCertain }) => (isCertain ? name : []));
  const causes = { outdating, steps, reads: config.reads, versions };
  const failures = failuresIn(known, findings);
  return {
    findings: findings.map((one) => ({
      ...one,
      reason: failures.has(one.name) ? `fail, and be skipped: ${failures.get(one.name)}` : one.reason,
      isFromTenant: isFromTenant(one.name, causes),
    })),
    done,
    failing: [...failures.keys()],
    successor: () => (run ? successorOf(run.output, evidence) : pod),
  };
}
