import * as z from 'zod';
import { peek } from '../../src/engine/draft.ts';
import { podCreation } from '../../src/engine/handles.ts';
import { defineMutator, type Context } from '../../src/engine/mutator.ts';
import { splitByAuthor } from '../../src/kube/authorship.ts';
import type { Container, Pod } from '../../src/kube/objects.ts';
import {
  isLeftToPod,
  isPodLevelResource,
  keepsPodLevelResources,
  namesResource,
  podLevelResources,
  raiseDerivedRequests,
} from '../../src/kube/pod-level-resources.ts';
import { isGuaranteed, QOS_RESOURCES, runningContainers } from '../../src/kube/pod.ts';
import { podLevelConflicts } from '../../src/kube/resource-conflicts.ts';
import { containerAmounts, crossFieldCheck, withoutUnknowns } from '../../src/kube/schemas.ts';
import { count, listSome, quote } from '../../src/kube/text.ts';
import {
  addedByAdmission,
  ASK_ADMINISTRATOR,
  isContainerFieldFromAdmission,
  isFieldFromAdmission,
} from '../shared/authorship.ts';
import { checkAmounts, checkPolicy, rulesOf } from './policy.ts';
import {
  amountOf,
  clamp,
  isUnlimited,
  times,
  withinRatio,
  withRuleDefaults,
  type Pair,
  type ResourceRule,
} from './rule.ts';
import { AND_ITS_REQUEST, describeViolation, show, SIDES, violates, type Origin, type Side } from './violations.ts';

type Resources = Container['resources'];

const quantities = containerAmounts.optional();

const options = z
  .strictObject({
    requests: quantities.describe('Default requests, for a container that has neither a request nor a limit.'),
    limits: quantities.describe('Default limits. One below the request rises to it.'),
    min: quantities.describe("The least that a container's request and limit may be."),
    max: quantities.describe("The most that a container's request and limit may be. Also the default for `limits`."),
    maxLimitRequestRatio: quantities.describe('How many times its request a limit may be.'),
    onViolation: z.enum(['deny', 'fix']).default('deny').describe('Refuse a pod that is out of bounds, or adjust it.'),
  })
  .check(crossFieldCheck(checkAmounts, withoutUnknowns), crossFieldCheck(checkPolicy))
  .transform((policy) => {
    const rules = rulesOf(policy);
    return { rules, bounded: rules.filter(isBounded), fix: policy.onViolation === 'fix' };
  });

function isBounded({ min, max, ratio }: ResourceRule): boolean {
  return !!(min ?? max ?? ratio);
}

/** Undefined if a value is no quantity. */
function pairOf(resources: Resources, name: string): Pair | undefined {
  const [request, limit] = [resources?.requests?.[name], resources?.limits?.[name]];
  const pair = { request: amountOf(request), limit: amountOf(limit) };
  return (request != null && !pair.request) || (limit != null && !pair.limit) ? undefined : pair;
}

/** What a container runs with: a missing request is its limit, and the pod-level resources stand in for the rest. */
function effectivePair(resources: Resources, podLevel: Resources, name: string): Pair | undefined {
  const [own, shared] = [pairOf(resources, name), pairOf(podLevel, name)];
  if (!own || !shared) return undefined;
  const limit = own.limit?.millis ? own.limit : (shared.limit ?? own.limit);
  return { request: own.request ?? own.limit ?? shared.request ?? shared.limit, limit };
}

/**
 * `fill` sets defaults, `pin` also makes request and limit equal, and `lower` only applies maximums. For a resource
 * that the pod-level resources name, only lowering is safe: anything more could push the containers past them.
 */
type Adjustment = 'fill' | 'pin' | 'lower';

function adjustedPair(rule: ResourceRule, pair: Pair, adjustment: Adjustment, fix: boolean): Pair {
  if (!fix) return withRuleDefaults(rule, pair, adjustment === 'pin');
  const min = adjustment === 'lower' ? undefined : rule.min;
  // Raised to the minimum, a limit that meant "no limit" would starve the container.
  const limit = adjustment !== 'lower' && isUnlimited(rule, pair.limit) ? undefined : pair.limit;
  const clamped = { request: clamp(pair.request, min, rule.max), limit: clamp(limit, min, rule.max) };
  return adjustment === 'lower' ? clamped : withinRatio(rule, withRuleDefaults(rule, clamped, adjustment === 'pin'));
}

function endsGuaranteed(container: Container, rules: readonly ResourceRule[], fix: boolean): boolean {
  const resources = peek(container, 'resources');
  return QOS_RESOURCES.every((name) => {
    const [pair = {}, rule] = [pairOf(resources, name), rules.find((candidate) => candidate.name === name)];
    const { request, limit } = rule ? adjustedPair(rule, pair, 'fill', fix && isBounded(rule)) : pair;
    return limit && (request ?? limit).millis === limit.millis;
  });
}

function adjust(
  container: Container,
  rule: ResourceRule,
  adjustment: Adjustment,
  fix: boolean,
  context: Context<Pod>,
): void {
  const { name } = rule;
  const resources = peek(container, 'resources');
  if (!fix && (adjustment === 'lower' || resources?.limits?.[name] != null)) return;
  const before = pairOf(resources, name);
  if (!before) return;
  const after = adjustedPair(rule, before, adjustment, fix);
  for (const side of SIDES) {
    const [old, now, field] = [before[side], after[side], `${side}s` as const];
    if (now?.millis === old?.millis) continue;
    const amounts = ((container.resources ??= {})[field] ??= {});
    if (now) amounts[name] = now.text;
    else delete amounts[name];
    if (!old) continue;
    const wasInBounds = clamp(old, rule.min, rule.max) === old && !(side === 'limit' && isUnlimited(rule, old));
    const why = adjustment === 'pin' && wasInBounds ? 'keep the pod Guaranteed' : 'be within bounds';
    context.warn(
      `container ${quote(container.name)}: ${field}.${name} was changed from ${old.text} to ${now?.text ?? 'none'}, to ${why}`,
    );
  }
}

/** The pod reserves its own values whatever its containers say, so they may be no more than those could add up to. */
function podLevelProblems({ spec }: Pod, oldPod: Pod | undefined, { name, max }: ResourceRule): string[] {
  const pair = isPodLevelResource(name) && pairOf(spec.resources, name);
  if (!max || !pair) return [];
  const before = oldPod && pairOf(oldPod.spec.resources, name);
  const sidecars = spec.initContainers?.filter(({ restartPolicy }) => restartPolicy === 'Always') ?? [];
  const running = (spec.containers?.length ?? 0) + sidecars.length;
  const most = times(max, running);
  const tooHigh = SIDES.filter((side) => {
    const amount = pair[side];
    return amount && amount.millis > most.millis && amount.millis !== before?.[side]?.millis;
  });
  const mayBeCopy = tooHigh.length === 2 && pair.request?.millis === pair.limit?.millis;
  return tooHigh
    .slice(mayBeCopy ? 1 : 0)
    .map(
      (side) =>
        `spec.resources has ${side}s.${name} ${show(pair[side]!)} ` +
        `(lower it to ${most.text}, the maximum for ${count(running, 'running container')}${mayBeCopy ? AND_ITS_REQUEST : ''})`,
    );
}

/** One resource of one container that is out of bounds. Without a pair, it has a value that is no quantity. */
interface Violation {
  readonly container: Container;
  readonly rule: ResourceRule;
  readonly pair: Pair | undefined;
  readonly before: Pair | undefined;
}

/** As many violations as fit into a denial's message. */
const MAX_NAMED = 10;

function describe(
  { container, rule, pair, before }: Violation,
  pod: Pod,
  isAdded: boolean,
  context: Context<Pod>,
): string {
  const { name, resources } = container;
  const originOf = (side: Side): Origin => {
    if (isAdded) return 'injected';
    const isOwn = resources?.[`${side}s`]?.[rule.name] != null;
    const path = ['resources', `${side}s`, rule.name];
    return isOwn && isContainerFieldFromAdmission(context.request, name, path) ? 'filled' : 'written';
  };
  const shares = namesResource(pod.spec.resources, rule.name) && resources?.limits?.[rule.name] == null;
  const problem = pair
    ? describeViolation(rule, pair, before, originOf)
    : `has a value for ${rule.name} that is not a quantity`;
  return `container ${quote(name)}${shares ? ' (counting spec.resources)' : ''}${isAdded ? ', which admission added,' : ''} ${problem}`;
}

/** A value that `fix` has raised cannot give way to pod-level resources that a later webhook sets: it would be out of bounds. */
function denyIfRaisedPastPod(pod: Pod, rules: readonly ResourceRule[], context: Context<Pod>): void {
  if (!isFieldFromAdmission(context.request, ['spec', 'resources'])) return;
  const conflicts = podLevelConflicts(pod);
  const rule = rules.find(({ name, min, ratio }) => (min ?? ratio) && conflicts.includes(name));
  if (!rule) return;
  context.deny(
    `within their bounds, the containers need more ${rule.name} than spec.resources has, which admission set; ${ASK_ADMINISTRATOR}`,
  );
}

const hasBounds = [{ anyOf: ['min', 'max', 'maxLimitRequestRatio'] }];

export default defineMutator({
  name: 'resources',
  handles: [
    { ...podCreation, phase: 'mutate' },
    { ...podCreation, phase: 'validate', onlyIf: hasBounds },
    // Never patched: the API server refuses a resize that changes the QoS class.
    { resources: ['pods'], subresource: 'resize', operations: ['UPDATE'], phase: 'validate', onlyIf: hasBounds },
  ],
  options,

  mutate(pod: Pod, { rules, fix }, context) {
    const hasPodLevel = keepsPodLevelResources(pod, context.kubeVersion);
    const adjustAll = (containers: Container[], guaranteed: boolean): void => {
      for (const rule of rules) {
        const pinned = guaranteed && QOS_RESOURCES.some((name) => name === rule.name);
        for (const container of containers) {
          const adjustment = hasPodLevel && isLeftToPod(rule.name, container, pod) ? 'lower' : pinned ? 'pin' : 'fill';
          adjust(container, rule, adjustment, fix && isBounded(rule), context);
        }
      }
    };
    // Most pods have no container that could be Guaranteed, and then it does not matter who added what.
    const [sent, added] = pod.spec.containers?.some((container) => endsGuaranteed(container, rules, fix))
      ? splitByAuthor(pod, context.request.object as Pod)
      : [runningContainers(pod), []];
    adjustAll(sent, false);
    // The QoS class is worked out with the defaults in place, as the next invocation will see the pod. Pod-level
    // resources alone decide it.
    if (added.length > 0) adjustAll(added, !hasPodLevel && sent.every(isGuaranteed));
    if (!hasPodLevel) return;
    raiseDerivedRequests(pod, context.request.object as Pod);
    if (fix) denyIfRaisedPastPod(pod, rules, context);
  },

  validate(pod, { bounded }, context) {
    const { oldObject } = context;
    const stored = new Map(oldObject && runningContainers(oldObject).map(({ name, resources }) => [name, resources]));
    const podLevel = podLevelResources(pod);
    const violations: Violation[] = [];
    for (const container of runningContainers(pod)) {
      for (const rule of bounded) {
        const pair = effectivePair(container.resources, podLevel, rule.name);
        const before = oldObject && effectivePair(stored.get(container.name), oldObject.spec.resources, rule.name);
        if (!pair || violates(rule, pair, before)) violations.push({ container, rule, pair, before });
      }
    }
    const ofPod = podLevel ? bounded.flatMap((rule) => podLevelProblems(pod, oldObject, rule)) : [];
    if (violations.length === 0 && ofPod.length === 0) return;
    const added = addedByAdmission(pod, context.request);
    // Finding out who set a value is a search of the pod, so it is done only for those that are named.
    const ofContainers = violations.map((violation, index) =>
      index < MAX_NAMED ? describe(violation, pod, added.has(violation.container.name), context) : '',
    );
    context.deny(listSome([...ofContainers, ...ofPod], MAX_NAMED));
  },
});
