// From maps of defaults and bounds, as a LimitRange has them, to one rule a resource.
import { own } from '../../src/kube/json.ts';
import { hugePageSizeOf, OVERCOMMITTABLE } from '../../src/kube/names.ts';
import { QOS_RESOURCES } from '../../src/kube/pod.ts';
import type { Report } from '../../src/kube/schemas.ts';
import { quote } from '../../src/kube/text.ts';
import { amountOf, isUnlimited, MAX_MILLIS, MILLIS_PER_UNIT, type Amount, type ResourceRule } from './rule.ts';
import { describeViolation, violates } from './violations.ts';

const FIELDS = ['requests', 'limits', 'min', 'max', 'maxLimitRequestRatio'] as const;
type Field = (typeof FIELDS)[number];

type ResourcePolicy = Partial<Record<Field, Record<string, string> | undefined>> & { onViolation?: string };

function ruleFor(policy: ResourcePolicy, name: string): ResourceRule {
  const [request, limit, min, max, ratio] = FIELDS.map((field) => amountOf(own(policy[field], name)));
  const exact = !OVERCOMMITTABLE.includes(name);
  // As in a LimitRange, the bounds stand in for missing defaults. But a cap on GPUs should not hand them out.
  const defaults = exact
    ? { request: limit ?? request ?? min, limit: limit ?? request ?? min }
    : { request: request ?? limit ?? max ?? min, limit: limit ?? max };
  return { name, exact, defaults, min, max, ratio };
}

export function rulesOf(policy: ResourcePolicy): ResourceRule[] {
  const names = new Set(FIELDS.flatMap((field) => Object.keys(policy[field] ?? {})));
  return [...names].map((name) => ruleFor(policy, name));
}

function amountProblem(name: string, { text, millis }: Amount): string | undefined {
  if (millis > MAX_MILLIS) return `${quote(text)} is more than Kubernetes can count`;
  if (name === 'cpu') return undefined;
  const page = amountOf(hugePageSizeOf(name));
  if (page?.millis)
    return millis % page.millis ? `${quote(text)} is not a whole number of ${page.text} pages` : undefined;
  if (name.includes('/')) return millis % MILLIS_PER_UNIT ? `${quote(text)} must be a whole number` : undefined;
  return text.endsWith('m') && millis > 0n && millis < 1000n * MILLIS_PER_UNIT
    ? `${quote(text)} counts thousandths of a byte; did you mean "${text.slice(0, -1)}Mi"?`
    : undefined;
}

function checkValues(policy: ResourcePolicy, rule: ResourceRule, report: Report): void {
  const { name, exact } = rule;
  let lower: [Field, Amount] | undefined;
  for (const field of ['min', 'requests', 'limits', 'max'] as const) {
    const amount = amountOf(own(policy[field], name));
    if (!amount) continue;
    const problem = amountProblem(name, amount);
    if (problem) {
      report([field, name], problem);
      continue;
    }
    if (lower && lower[1].millis > amount.millis) {
      report([lower[0], name], `${lower[1].text} is above ${field}.${name}, which is ${amount.text}`);
    } else if (exact && field === 'limits' && lower?.[0] === 'requests' && lower[1].millis !== amount.millis) {
      report(['requests', name], `must equal limits.${name}, since ${name} cannot be overcommitted`);
    }
    if (field === 'max' && amount.millis > 0n && isUnlimited(rule, rule.defaults.limit)) {
      report(
        ['limits', name],
        `0 means no limit, which max.${name} forbids; give it a value above 0, or remove one of the two`,
      );
    }
    lower = [field, amount];
  }
}

function ratioProblem(policy: ResourcePolicy, rule: ResourceRule): string | undefined {
  const { name, exact, ratio, defaults } = rule;
  if (!ratio) return undefined;
  if (exact) return `has no effect, since a request for ${name} always equals its limit`;
  if (ratio.millis < MILLIS_PER_UNIT) return 'must be at least 1, since a limit is never below its request';
  if (!defaults.request)
    return policy.onViolation === 'fix'
      ? `needs a default in requests.${name} or limits.${name} to fix a pod with`
      : undefined;
  const bare = { request: defaults.request, limit: defaults.limit ?? defaults.request };
  const ratioAlone = { ...rule, min: undefined, max: undefined };
  return violates(ratioAlone, bare)
    ? `a container with the defaults ${describeViolation(ratioAlone, bare)}`
    : undefined;
}

/** The amounts that are wrong in themselves, or out of order. */
export function checkAmounts(policy: ResourcePolicy, report: Report): void {
  for (const rule of rulesOf(policy)) checkValues(policy, rule, report);
}

/** The contradictions that would make a container with only the defaults invalid, or out of bounds. */
export function checkPolicy(policy: ResourcePolicy, report: Report): void {
  const names = (fields: readonly Field[], name: string): Field | undefined =>
    fields.find((field) => own(policy[field], name) !== undefined);
  const suppliesCompute = QOS_RESOURCES.some((name) => names(['requests', 'limits', 'min', 'max'], name));
  for (const rule of rulesOf(policy)) {
    const { name } = rule;
    const problem = ratioProblem(policy, rule);
    if (problem) report(['maxLimitRequestRatio', name], problem);
    const source = hugePageSizeOf(name) && !suppliesCompute && names(['requests', 'limits', 'min'], name);
    if (source) report([source, name], 'needs a default for cpu or memory too: Kubernetes refuses huge pages alone');
  }
}
