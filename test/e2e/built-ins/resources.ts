import fc from 'fast-check';
import { jsonEqual } from '../../../src/kube/json.ts';
import { isGuaranteed, runningContainers } from '../../../src/kube/pod.ts';
import { parseQuantity } from '../../../src/kube/quantity.ts';
import { ENFORCE } from '../../support/control-plane.ts';
import { samples } from '../../support/property.ts';
import { configOf, IMAGE, pod } from '../../support/requests.ts';
import { withWebhook } from '../../support/webhook.ts';

const GPU = 'example.com/gpu';
const LADDERS = {
  cpu: ['0', '50m', '0.1', '250m', '0.5', '1', '1500m', '4'],
  memory: ['0', '32Mi', '64Mi', '100M', '256Mi', '5e8', '1Gi', '3G'],
};

/** Some of these fields, with rising values, for each resource. */
function risingValues(fields, lowest) {
  const rungs = fc.array(fc.integer({ min: lowest, max: 7 }), { minLength: fields.length, maxLength: fields.length });
  const one = fc.tuple(rungs, fc.subarray(fields));
  return fc.record({ cpu: one, memory: one }).map((byName) => {
    const result = {};
    for (const [name, [indexes, present]] of Object.entries(byName)) {
      const sorted = [...indexes].sort();
      for (const field of present) (result[field] ??= {})[name] = LADDERS[name][sorted[fields.indexOf(field)]];
    }
    return result;
  });
}

const resources = risingValues(['requests', 'limits'], 0);
const pods = fc
  .tuple(resources, fc.constantFrom('none', 'none', 'none', 'init', 'sidecar', 'budget'), resources)
  .map(([first, extra, second]) => {
    if (extra === 'budget') return pod({ resources: { limits: { cpu: '1', memory: '256Mi' } } });
    const init = {
      name: 'init',
      image: IMAGE,
      resources: second,
      ...(extra === 'sidecar' && { restartPolicy: 'Always' }),
    };
    return pod({
      containers: [{ name: 'app', image: IMAGE, resources: first }],
      initContainers: extra === 'none' ? [] : [init],
    });
  });

const policies = fc
  .tuple(risingValues(['min', 'requests', 'limits', 'max'], 1), fc.constantFrom({}, {}, { cpu: '2' }, { memory: '4' }))
  .map(([policy, maxLimitRequestRatio]) => ({ ...policy, maxLimitRequestRatio }));

// Rare among the generated ones.
const CHOSEN_POLICIES = [
  { requests: { cpu: '0.5' }, limits: { cpu: '1' }, max: { memory: '3G' }, maxLimitRequestRatio: { cpu: '2' } },
  { requests: { cpu: '0.1' }, max: { [GPU]: '2' } },
];
const CHOSEN_POD = pod({ containers: [{ name: 'app', image: IMAGE, resources: { limits: { memory: '0' } } }] });

function limitRangeOf({ requests, limits, ...bounds }) {
  const item = { type: 'Container', defaultRequest: requests, default: limits, ...bounds };
  return { apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'policy' }, spec: { limits: [item] } };
}

function valuesOf(object, ignored) {
  return runningContainers(object).map(({ resources }) =>
    ['requests', 'limits'].flatMap((field) =>
      Object.entries(resources?.[field] ?? {})
        .filter(([name]) => name !== ignored)
        .map(([name, text]) => `${field}.${name}=${parseQuantity(text)}`),
    ),
  );
}

/** Whether some container relies on a default limit that stands in this relation to its request. */
function reliesOnDefaultLimit(policy, object, test) {
  return runningContainers(object).some(({ resources: { requests = {}, limits = {} } = {} }) =>
    Object.entries(requests).some(([name, request]) => {
      const limit = policy.limits?.[name] ?? policy.max?.[name];
      return limit && !limits[name] && test(parseQuantity(limit), parseQuantity(request), name);
    }),
  );
}

/** @param passes whether LimitRanger takes an admitted pod's containers as they are */
async function outcomeOf(policy, object, theirs, ours, passes) {
  if (ours.status !== 201 && ours.status !== 403) return undefined;
  if (ours.status === 403 && theirs.status !== 201) return 'both refuse';
  const isUnlimited = ({ resources }) =>
    Object.keys(policy.max ?? {}).some((name) => resources?.limits?.[name] === '0');
  if (runningContainers(object).some(isUnlimited)) return ours.status === 403 && 'a limit of 0 is above max';
  const same = (ignored) =>
    theirs.status === ours.status && jsonEqual(valuesOf(theirs.body, ignored), valuesOf(ours.body, ignored));
  if (same()) return 'same resources';
  if (object.spec.resources) {
    const untouched = ours.status === 201 && valuesOf(ours.body).flat().length === 0;
    return (untouched || /counting spec.resources/.test(ours.body.message)) && 'pod budget gets no defaults';
  }
  if (policy.max?.[GPU]) return same(GPU) && !ours.text.includes(GPU) && 'max hands out no extended resource';
  if (theirs.status === 201 || !(await passes(ours.body))) return undefined;
  if (reliesOnDefaultLimit(policy, object, (limit, request) => limit < request))
    return 'default limit rises to the request';
  const tooHigh = (limit, request, name) =>
    policy.maxLimitRequestRatio[name] && limit > request * BigInt(policy.maxLimitRequestRatio[name]);
  return reliesOnDefaultLimit(policy, object, tooHigh) && 'default limit falls to the ratio';
}

export async function compareResources(clusters, count) {
  const scenarios = [];
  for (const [index, policy] of [...CHOSEN_POLICIES, ...samples(policies, 20)].entries()) {
    const name = `limits-${index}`;
    const steps = ['deny', 'fix'].map((onViolation) => ({
      mutator: 'resources',
      name: `${name}-${onViolation}`,
      match: { namespaces: [`${name}-${onViolation}`] },
      options: { ...policy, onViolation },
    }));
    // Each side refuses some contradictory policies.
    if (!(await configOf(steps).catch(() => false))) continue;
    await clusters.theirs.namespace({
      name,
      annotations: { 'scheduler.alpha.kubernetes.io/tolerationsWhitelist': '' },
    });
    if ((await clusters.theirs.dryRun(limitRangeOf(policy), name)).status !== 201) continue;
    await clusters.theirs.create(limitRangeOf(policy), name);
    for (const step of steps) await clusters.ours.namespace({ name: step.name, labels: ENFORCE });
    scenarios.push({ name, policy, steps });
  }

  const objects = samples(pods, scenarios.length * 20).with(0, CHOSEN_POD);
  const allSteps = scenarios.flatMap(({ steps }) => steps);
  await withWebhook(clusters.ours, allSteps, async () => {
    for (const [index, object] of objects.entries()) {
      const { name, policy } = scenarios[index % scenarios.length];
      const passes = async ({ spec: { containers, initContainers, volumes } }) => {
        const admitted = pod({ containers, initContainers, volumes });
        const { status, body } = await clusters.theirs.dryRun(admitted, name);
        return status === 201 && jsonEqual(valuesOf(body, GPU), valuesOf(admitted));
      };
      const [theirs, ours] = await Promise.all([
        clusters.theirs.dryRun(object, name),
        clusters.ours.dryRun(object, `${name}-deny`),
      ]);
      const evidence = (...answers) => ({
        policy,
        spec: object.spec,
        results: answers.map(({ body }) => body.message ?? valuesOf(body)),
      });
      count(await outcomeOf(policy, object, theirs, ours, passes), evidence(theirs, ours));
      if (ours.status === 201 && !object.spec.resources) {
        expect(runningContainers(ours.body).every(isGuaranteed)).toBe(ours.body.status.qosClass === 'Guaranteed');
      }
      if (ours.status === 201 || object.spec.resources) continue;
      const fixed = await clusters.ours.dryRun(object, `${name}-fix`);
      count(fixed.status === 201 && (await passes(fixed.body)) && 'fixed pod passes LimitRanger', evidence(fixed));
    }
  });
}
