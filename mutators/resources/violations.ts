// Whether a request and a limit are within bounds, and a message that names every change that is needed.
import { shorten } from '../../src/kube/text.ts';
import { ASK_ADMINISTRATOR } from '../shared/authorship.ts';
import {
  clamp,
  exceedsRatio,
  highestLimit,
  isUnlimited,
  lowestRequest,
  withRuleDefaults,
  type Amount,
  type Pair,
  type ResourceRule,
} from './rule.ts';

export type Side = keyof Pair;
export const SIDES = ['request', 'limit'] as const;

/** Who can change a value: the user wrote it, admission filled it in, or admission added the whole container. */
export type Origin = 'written' | 'filled' | 'injected';

/** @param before the pair before a resize. A value that it already had is not checked. */
function isChecked(side: Side, pair: Pair, before: Pair | undefined): boolean {
  return !before || pair[side]?.millis !== before[side]?.millis;
}

function isOutOfBounds(rule: ResourceRule, side: Side, amount: Amount | undefined): boolean {
  const { exact, min, max, ratio } = rule;
  if (ratio && !amount?.millis) return true;
  if (!amount) return side === 'request' ? !!min : !!max && !exact;
  return (side === 'limit' && !!max?.millis && isUnlimited(rule, amount)) || clamp(amount, min, max) !== amount;
}

/** @param pair a container's effective request and limit */
export function violates(rule: ResourceRule, pair: Pair, before?: Pair): boolean {
  const { request, limit } = pair;
  const isTooFarApart = !!rule.ratio && !!request && !!limit && exceedsRatio(request, limit, rule.ratio);
  return SIDES.some(
    (side) => isChecked(side, pair, before) && (isTooFarApart || isOutOfBounds(rule, side, pair[side])),
  );
}

/** The nearest pair that meets the bounds and the ratio together. A value that may stay is the same object. */
function nearestValid(rule: ResourceRule, pair: Pair, before: Pair | undefined): Pair {
  const { name, exact, min, max, ratio } = rule;
  let { request, limit } = pair;
  if (isChecked('request', pair, before)) request = clamp(request ?? min, min, max);
  if (isChecked('limit', pair, before)) {
    limit = isUnlimited(rule, limit) && (max?.millis || ratio) ? undefined : clamp(limit, min, max);
    if (!exact) limit ??= ratio && request?.millis ? clamp(highestLimit(name, request, ratio), min, max) : max;
  }
  if (ratio && limit?.millis && (!request?.millis || exceedsRatio(request, limit, ratio)))
    request = clamp(lowestRequest(name, limit, ratio), min, undefined);
  return { request, limit };
}

export function show({ text }: Amount): string {
  return shorten(text, 40);
}

/** The API server copies a limit to a missing request, and nothing in the pod tells that from one that was written. */
export const AND_ITS_REQUEST = ', and its request too if you set one';

function sentence(
  rule: ResourceRule,
  side: Side,
  now: Amount | undefined,
  wanted: Amount,
  origin: Origin,
  also = '',
): string {
  const field = `${side}s.${rule.name}`;
  const meansNoLimit = side === 'limit' && isUnlimited(rule, now) && wanted !== rule.min;
  const isCeiling = now && !meansNoLimit ? now.millis > wanted.millis : side === 'limit';
  const bound = `at ${isCeiling ? 'most' : 'least'} ${wanted.text}`;
  const has = now ? `${field} ${show(now)}${meansNoLimit ? ', which means no limit' : ''}` : `no ${field}`;
  if (origin === 'injected') return `${has} (it must be ${bound}; ${ASK_ADMINISTRATOR})`;
  if (origin === 'filled') return `${has}, set by admission (set your own to ${bound}, or ${ASK_ADMINISTRATOR})`;
  if (!now) return `${has} (set it to ${bound})`;
  if (meansNoLimit) return `${has} (set it above 0, to ${bound}${also})`;
  if (isCeiling) return `${has} (lower it to the maximum, ${wanted.text}${also})`;
  if (wanted === rule.min) return `${has} (raise it to the minimum, ${wanted.text}${also})`;
  return `${has} (raise it to ${wanted.text}, since the limit may be at most ${rule.ratio?.text} times the request)`;
}

/** The sides that the user has to change. One that is worked out from the other follows by itself. */
function sidesToName(rule: ResourceRule, pair: Pair, wanted: Pair, originOf: (side: Side) => Origin): Side[] {
  const wrong = SIDES.filter((side) => wanted[side] && wanted[side] !== pair[side]);
  const { request, limit } = pair;
  if (wrong.length < 2 || !request || !limit) return wrong;
  const areEqual = request.millis === limit.millis;
  if (originOf('request') === 'written' && originOf('limit') === 'filled') {
    const isOurDefault = withRuleDefaults(rule, { request }, false).limit?.millis === limit.millis;
    return areEqual || isOurDefault ? ['request'] : wrong;
  }
  return areEqual ? ['limit'] : wrong;
}

/** What is wrong with a pair that `violates` the rule, and the remedy. It follows the container's name. */
export function describeViolation(
  rule: ResourceRule,
  pair: Pair,
  before?: Pair,
  originOf: (side: Side) => Origin = () => 'written',
): string {
  const { name, ratio } = rule;
  const { request, limit } = pair;
  const wanted = nearestValid(rule, pair, before);
  if (ratio && !(wanted.request?.millis && wanted.limit?.millis)) {
    const remedy = originOf('request') === 'injected' ? `; ${ASK_ADMINISTRATOR}` : '';
    return `needs requests.${name} and limits.${name} above 0, since the limit may be at most ${ratio.text} times the request${remedy}`;
  }
  if (ratio && request && limit && SIDES.every((side) => !isOutOfBounds(rule, side, pair[side]))) {
    const [asked, capped] = SIDES.map((side) => (originOf(side) === 'filled' ? ', set by admission' : ''));
    const remedy = `raise the request to ${show(wanted.request ?? limit)}, or lower the limit`;
    return (
      `has limits.${name} ${show(limit)}${capped}, more than ${ratio.text} times its request of ${show(request)}${asked} ` +
      `(${originOf('request') === 'injected' ? `${ASK_ADMINISTRATOR} to ` : ''}${remedy})`
    );
  }
  const sides = sidesToName(rule, pair, wanted, originOf);
  const hidesRequest = !sides.includes('request') && wanted.request !== request && originOf('request') === 'written';
  const sentences = sides.map((side) =>
    sentence(rule, side, pair[side], wanted[side]!, originOf(side), hidesRequest ? AND_ITS_REQUEST : ''),
  );
  return `has ${sentences.join(' and ')}`;
}
