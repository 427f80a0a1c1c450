// Whether recreation would change a pod. A step leaves alone what is there already, so the stored pod cannot tell: the
// steps are run on the pod as it was sent, and what they write is compared with what it has.
import type { Config } from '../engine/config.ts';
import type { Environment } from '../engine/plan.ts';
import { APPLIED_ANNOTATION, recordedNames } from '../engine/record.ts';
import type { StepResult } from '../engine/report.ts';
import { originOfName, type Step } from '../engine/step.ts';
import { jsonEqual } from '../kube/json.ts';
import { withDefaults } from '../kube/model/stored-form.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { listSome, printable, quote, shorten } from '../kube/text.ts';
import { OTHER_PLACEHOLDERS } from '../simulate/placeholders.ts';
import { podAsCreated, podAsSent, recordsAuthorship, withoutLaterMetadata } from './as-sent.ts';
import {
  Branch,
  changedPaths,
  CONTAINER_LISTS,
  containersOf,
  copyAt,
  INIT_CONTAINERS,
  isAlikeAt,
  keysAt,
  nodeAt,
  pointerTo,
  splitAtContainer,
  treeOf,
  withTree,
  type FieldPath,
} from './field-tree.ts';
import { isForeignEdit, type Comparison } from './foreign-edits.ts';
import { authorOf, contentOf, editorsOf, replay, type Replay } from './replay.ts';
import { tenantStepsFor } from './tenant-steps.ts';

interface OlderValue {
  readonly step: string;
  readonly path: FieldPath;
  /** What recreation would do there. */
  readonly change: 'add' | 'replace' | 'remove' | 'move';
}

/** The stored pod with all that the run wrote taken back, so that other webhooks' edits stay. */
function withoutOurEdits({ stored, run }: Comparison): Branch {
  const { before, after, input } = run;
  const tree = treeOf(withTree(input, stored));
  for (const path of [...changedPaths(before, after), ...changedPaths(after, before)]) {
    copyAt(before, tree, path);
  }
  // A sidecar that has become native, or ceased to be, is in the other list.
  for (const container of containersOf(after).filter((path) => !nodeAt(before, path))) {
    for (const list of CONTAINER_LISTS) copyAt(before, tree, [...list, ...container.slice(-1)]);
  }
  return tree;
}

/** The order of the init containers that both the run and the pod have. */
function orderIn(tree: Branch, { stored, run }: Comparison): string[] {
  const isInBoth = (key: string): boolean => [stored, run.after].every((one) => nodeAt(one, [...INIT_CONTAINERS, key]));
  return keysAt(tree, INIT_CONTAINERS).filter(isInBoth);
}

/** One of our init containers that would start at another point. */
function movedContainer(comparison: Comparison): FieldPath | undefined {
  const { stored, run } = comparison;
  const has = orderIn(stored, comparison);
  const displaced = orderIn(run.after, comparison).filter((key, index) => key !== has[index]);
  return displaced.map((key) => [...INIT_CONTAINERS, key]).find((path) => !nodeAt(run.before, path));
}

/**
 * Where the steps write something else than the pod has. It counts only if they write the same in a second run, beside
 * other webhooks' edits and in another request. Otherwise it depends on those, and the pod's value may be right.
 *
 * @param counts whether to report this step's values
 */
function rewrittenValues(
  config: Config,
  comparison: Comparison,
  given: Environment,
  counts: (step: string) => boolean,
): OlderValue[] {
  const { stored, run } = comparison;
  const moved = movedContainer(comparison);
  const written = changedPaths(stored, run.after).filter((path) => !isAlikeAt(run.before, run.after, path));
  const found = [...written.filter((path) => !isForeignEdit(path, comparison)), ...(moved ? [moved] : [])]
    .map((path): OlderValue => {
      const change = path === moved ? 'move' : nodeAt(stored, path) === undefined ? 'add' : 'replace';
      return { step: authorOf(run, path), path, change };
    })
    .filter(({ step }) => counts(step));
  if (found.length === 0) return [];

  const input = withDefaults(withTree(run.input, withoutOurEdits(comparison)));
  const second = replay(config, input, given, OTHER_PLACEHOLDERS);
  // What is left of the older config may stand in the way, such as a value that a step now refuses.
  if (!second) return found;
  return found.filter(({ path, change }) => {
    if (change === 'move') return jsonEqual(orderIn(run.after, comparison), orderIn(second.after, comparison));
    return change === 'add' ? nodeAt(second.after, path) !== undefined : isAlikeAt(run.after, second.after, path);
  });
}

/** Where the pod has just what an earlier config writes, and today's does not. That needs no second look. */
function valuesFrom(earlier: Replay, { stored, run }: Comparison): OlderValue[] {
  return changedPaths(run.after, earlier.after).flatMap((path): OlderValue[] => {
    const [has, wanted] = [nodeAt(stored, path), nodeAt(run.after, path)];
    // Other webhooks may have added to a struct, such as a container.
    const hasIt = has instanceof Branch || isAlikeAt(stored, earlier.after, path);
    if (!hasIt || isAlikeAt(earlier.before, earlier.after, path)) return [];
    return [{ step: authorOf(earlier, path), path, change: wanted === undefined ? 'remove' : 'replace' }];
  });
}

/**
 * What our own containers have that the config no longer gives them. Only for a cluster with no other webhook. One that
 * has been uninstalled since would have treated the client's containers alike.
 */
function leftoverValues(comparison: Comparison): OlderValue[] {
  const { stored, run } = comparison;
  const clients = containersOf(run.before);
  return changedPaths(run.after, stored).flatMap((path): OlderValue[] => {
    const { container, field } = splitAtContainer(path) ?? {};
    if (!container || !field || nodeAt(run.before, container) || nodeAt(run.after, path) !== undefined) return [];
    // OpenShift fills in a security context without a webhook.
    if (field[0] === 'securityContext' || isForeignEdit(path, comparison)) return [];
    const isOnOthers = clients.some((client) => !isAlikeAt(stored, run.after, [...client, ...field]));
    return isOnOthers ? [] : [{ step: authorOf(run, container), path, change: 'remove' }];
  });
}

interface Evidence {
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

interface Outdated {
  readonly results: StepResult[];
  /** Recreation would replace a value, which another webhook may have overwritten instead. */
  readonly replacesValue: boolean;
}

function matches({ steps }: Replay, name: string): boolean {
  return steps.some(({ step, outcome }) => step.name === name && outcome !== 'exempt');
}

/** A step that once changed the pod, and does not match it as it was sent, may have matched another webhook's label. */
function replayAsSent(config: Config, created: Pod, sent: Pod, given: Environment): Replay | undefined {
  const first = replay(config, sent, given);
  const applied = recordedNames(created);
  if (!first || config.steps.every(({ name }) => !applied.includes(name) || matches(first, name))) return first;
  const metadata = { ...sent.metadata };
  for (const field of ['labels', 'annotations'] as const) {
    const others = Object.entries(created.metadata?.[field] ?? {}).filter(
      ([key]) => key !== APPLIED_ANNOTATION && nodeAt(first.after, ['metadata', field, key]) === undefined,
    );
    if (others.length > 0) metadata[field] = { ...Object.fromEntries(others), ...metadata[field] };
  }
  const second = replay(config, { ...sent, metadata }, given);
  const matched = (run: Replay): number => applied.filter((name) => matches(run, name)).length;
  return second && matched(second) > matched(first) ? second : first;
}

/** Why a step that changed the pod would not run on it again, if that is certain. */
function whyNoLongerRun(
  name: string,
  step: Step | undefined,
  run: Replay | undefined,
  known: Evidence,
): string | undefined {
  if (!step) return 'it is not in the config';
  if (!step.takes.mutate.has('CREATE pods')) return 'it does not edit new pods';
  const now = known.readmitted.find((result) => result.name === name);
  if (!run || !now) return undefined;
  if (run.steps.some((report) => report.step.name === name && report.audited)) return 'it is only audited';
  if (matches(run, name) || (now.outcome !== 'unmatched' && now.outcome !== 'exempt')) return undefined;
  // Without the template, a value that the step itself has overwritten is lost, and an expression may have read it.
  const hasExpression = [...(step.match ?? []), ...(step.except ?? [])].some(({ when }) => when);
  return hasExpression && !known.template ? undefined : now.reason;
}

/** Whether the pod is just what the steps would make, though some of them now have other names. */
function isOnlyRenamed(comparison: Comparison, applied: readonly string[]): boolean {
  const { stored, run } = comparison;
  if (editorsOf(run).every(({ step: { name } }) => applied.includes(name))) return false;
  const paths = [...changedPaths(stored, run.after), ...changedPaths(run.after, stored)];
  return paths.every((path) => isForeignEdit(path, comparison));
}

/** Of the values, only images and amounts are shown: any other may be a secret. */
function describe({ path, change }: OlderValue, { stored, run }: Comparison): string {
  const [has, wanted] = [nodeAt(stored, path), nodeAt(run.after, path)];
  const isShown = change === 'replace' && path[0] === 'spec' && ['image', 'resources'].includes(path[3] ?? '');
  const values = isShown ? ` (${quote(has)} with ${quote(wanted)})` : '';
  return `${change} ${printable(shorten(pointerTo(path), 200))}${values}`;
}

function olderValues(
  config: Config,
  comparison: Comparison,
  { pod, readmitted, isAlone, baseline }: Evidence,
  given: Environment,
): OlderValue[] {
  const { run } = comparison;
  const applied = recordedNames(pod);
  // A step that never changed the pod has no older value in it. Whatever stands in its place is someone else's.
  const ran = (name: string): boolean => applied.includes(name) || (applied.length === 0 && !config.annotate);
  const isMissed = (name: string): boolean =>
    readmitted.some((step) => step.name === name && step.outcome === 'changed');
  const found = rewrittenValues(config, comparison, given, ran);
  if (isAlone) found.push(...leftoverValues(comparison));

  // A new step may take the place of one that ran, and then finds nothing to do in the stored pod.
  const hasNewStep = editorsOf(run).some(({ step: { name } }) => !ran(name) && !isMissed(name));
  const withoutNew = hasNewStep ? { ...config, steps: config.steps.filter(({ name }) => ran(name)) } : undefined;
  for (const earlier of [withoutNew, baseline]) {
    const then = earlier && replay(earlier, run.input, given);
    if (then) found.push(...valuesFrom(then, comparison));
  }
  return found.filter(({ step }) => ran(step) || baseline?.annotate === false);
}

/** The steps whose work in the pod is out of date. Those that it has missed altogether are in `readmitted`. */
export function outdatedSteps(config: Config, known: Evidence, given: Environment): Outdated {
  const { pod, template, limitRanges } = known;
  const created = withDefaults(withoutLaterMetadata(podAsCreated(pod)));
  const sent = podAsSent(pod, given.cluster, template, limitRanges);
  const run = known.isReplayable ? replayAsSent(config, created, sent, given) : undefined;
  const comparison = run && { ...given, pod, stored: contentOf(created), run, knowsLimitRanges: !!limitRanges };

  // A manifest from `preview -o yaml` or a backup brings its own annotation, and all that it speaks of.
  const inherited = recordsAuthorship(pod) ? recordedNames(sent) : [];
  const applied = recordedNames(pod);
  const results = new Map<string, StepResult>();
  const tenantSteps = tenantStepsFor(config, pod, given);
  const isUnknown = (name: string): boolean => originOfName(name) === 'tenant' && !tenantSteps;
  const steps = [...(tenantSteps ?? []), ...config.steps];
  for (const name of applied.filter((other) => !inherited.includes(other) && !isUnknown(other))) {
    const step = steps.find((candidate) => candidate.name === name);
    const why = whyNoLongerRun(name, step, run, known);
    if (why) results.set(name, { name, outcome: 'unmatched', reason: `no longer run: ${why}` });
  }
  // Tenants' steps run first. Without them, the platform's would fill what they had filled.
  if (!comparison || applied.some(isUnknown)) return { results: [...results.values()], replacesValue: false };
  if (results.size > 0 && isOnlyRenamed(comparison, applied)) return { results: [], replacesValue: false };

  const values = olderValues(config, comparison, known, given);
  for (const name of new Set(values.map(({ step }) => step))) {
    const changes = new Set(values.filter(({ step }) => step === name).map((value) => describe(value, comparison)));
    if (!results.has(name)) results.set(name, { name, outcome: 'changed', reason: listSome([...changes]) });
  }
  return { results: [...results.values()], replacesValue: values.some(({ change }) => change === 'replace') };
}
