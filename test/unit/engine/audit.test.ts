import { admit } from '../../../src/engine/admit.ts';
import { chainOf, marker, outcomes, stepOf } from '../../support/custom-steps.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';

const addsSecret = (step) =>
  stepOf('env', {
    step,
    mutate: ({ spec }) => void (spec.containers[0].env ??= [{ name: 'TOKEN', value: 'hunter2' }]),
  });
const refuses = (step) => stepOf('strict', { step, validate: (_, __, { deny }) => deny('not allowed') });
const fails = (step) =>
  marker('broken', {
    ...step,
    options: { value: '${{ int(object.spec.containers[0].image) + object[object.spec.containers[0].image] }}' },
  });
const privilegedPod = pod({ containers: [{ name: 'app', image: IMAGE, securityContext: { privileged: true } }] });

describe.each([
  ['an audited namespace', {}, { phase: 'audit' }],
  ['an audited step', { mode: 'audit' }, {}],
])('%s', (_, step, options) => {
  test('neither patches nor denies, and tells what would have happened without values', async () => {
    const verdict = await admit(chainOf(addsSecret(step), refuses(step)), requestFor(pod()), options);
    expect(verdict).toMatchObject({ allowed: true, patch: [], object: pod() });
    expect(outcomes(verdict)).toEqual(['audited', 'audited']);
    expect(verdict.warnings).toEqual([
      'patchbay audit: env: would add /spec/containers/0/env',
      'patchbay audit: strict: would deny: not allowed',
    ]);
  });

  test('a failure does not deny', async () => {
    const verdict = await admit(chainOf(fails(step)), requestFor(pod()), options);
    expect(verdict).toMatchObject({
      allowed: true,
      warnings: [expect.stringMatching(/broken: would deny, as it failed/)],
    });
    expect(verdict.warnings[0]).not.toContain(IMAGE);
  });

  test('what the step would have mended is not reported as a denial', async () => {
    const verdict = await admit(
      await configOf([{ mutator: 'privileged', ...step }]),
      requestFor(privilegedPod),
      options,
    );
    expect(verdict.steps[0].reason).toBe('would replace /spec/containers/0/securityContext/privileged');
  });
});

test("later steps do not see an audited step's edit", async () => {
  const config = chainOf(
    marker('a', { mode: 'audit' }),
    marker('b', { match: { objectSelector: { matchLabels: { a: 'yes' } } } }),
  );
  expect(outcomes(await admit(config, requestFor(pod())))).toEqual(['audited', 'unmatched']);
  expect(outcomes(await admit(chainOf(marker('a'), config.steps[1]), requestFor(pod()), { phase: 'audit' }))).toEqual([
    'audited',
    'audited',
  ]);
});

test('enforceIn enforces an audited step for a canary', async () => {
  const config = chainOf(marker('a', { mode: 'audit', enforceIn: { namespaces: ['canary'] } }));
  expect(outcomes(await admit(config, requestFor(pod(), { namespace: 'canary' })))).toEqual(['changed']);
  expect(outcomes(await admit(config, requestFor(pod())))).toEqual(['audited']);
  expect((await admit(config, requestFor(pod(), { namespace: 'canary' }), { phase: 'audit' })).patch).toEqual([]);
});

test('an audited step is reported although a later step does the job in its place', async () => {
  const limit = (cpu) => ({ mutator: 'resources', options: { limits: { cpu } } });
  const verdict = await admit(
    await configOf([{ ...limit(2), name: 'next', mode: 'audit' }, limit(1)]),
    requestFor(pod()),
  );
  expect(outcomes(verdict)).toEqual(['audited', 'changed']);
});

test('an audited step that would never settle says so', async () => {
  const grow = stepOf('grow', {
    step: { mode: 'audit' },
    mutate: ({ spec }) => void (spec.priority = (spec.priority ?? 0) + 1),
  });
  expect(await admit(chainOf(grow), requestFor(pod()))).toMatchObject({
    allowed: true,
    warnings: [expect.stringMatching(/would deny: .*not settled/)],
  });
});

test("an audited step's own warnings do not claim that anything happened", async () => {
  const { warnings } = await admit(
    await configOf([{ mutator: 'privileged', mode: 'audit' }]),
    requestFor(privilegedPod),
  );
  expect(warnings).toEqual([
    expect.stringContaining('would replace'),
    expect.stringContaining('would warn: container "app"'),
  ]);
});

describe('what follows from an audited edit', () => {
  const ALLOWED = { mutator: 'images', options: { allowed: ['registry.example.com'] } };
  const AGENT = {
    mutator: 'sidecar',
    name: 'agent',
    mode: 'audit',
    options: { containers: [{ name: 'agent', image: 'other.example.org/agent:1' }] },
  };
  const OWNER = { mutator: 'labels', mode: 'audit', options: { labels: { owner: 'shop' } } };
  const NEEDS_OWNER = {
    mutator: 'require',
    mode: 'audit',
    options: { that: "${{ 'owner' in object.metadata.labels }}", message: 'name an owner' },
  };
  const podOf = (image = 'registry.example.com/app:1') => pod({ containers: [{ name: 'app', image }] });
  const verdictOn = async (steps, options, object = podOf()) =>
    admit(await configOf(steps), requestFor(object), options);

  describe.each(['mutate', 'both', 'audit'])('in the phase %s', (phase) => {
    test.each([
      ['an enforced step', [ALLOWED, AGENT]],
      ['another audited step', [{ ...ALLOWED, mode: 'audit' }, AGENT]],
      [
        'a step that is enforced by enforceIn',
        [AGENT, { ...ALLOWED, mode: 'audit', enforceIn: { namespaces: ['*'] } }],
      ],
    ])('the denial by %s is the one that enforcing brings', async (_, steps) => {
      const enforced = await verdictOn([ALLOWED, { ...AGENT, enforceIn: { namespaces: ['*'] } }]);
      expect(enforced.message).toMatch(/^step images: .*other\.example\.org/);
      const verdict = await verdictOn(steps, { phase });
      expect(verdict).toMatchObject({ allowed: true, patch: [] });
      expect(verdict.warnings.toSorted()).toEqual([
        'patchbay audit: agent: would add /spec/initContainers',
        enforced.message.replace('step images:', 'patchbay audit: images: would deny:'),
      ]);
    });

    test('a pod that is denied anyway is not laid at its door', async () => {
      const { steps } = await verdictOn([ALLOWED, AGENT], { phase }, podOf('other.example.org/app:1'));
      expect(steps.at(-1).reason).toBe('would add /spec/initContainers');
    });
  });

  test("the audited step's reason tells it, and the enforced step's outcome stays what it did", async () => {
    const { steps } = await verdictOn([ALLOWED, AGENT]);
    expect(steps).toMatchObject([
      { outcome: 'unchanged' },
      { outcome: 'audited', reason: expect.stringMatching(/^would add \S+; then step images would deny: /) },
    ]);
  });

  test.each(['mutate', 'validate', 'both', 'audit'])('in %s, one audited step mends for another', async (phase) => {
    expect((await verdictOn([NEEDS_OWNER], { phase })).warnings.join()).toContain('would deny');
    expect((await verdictOn([OWNER, NEEDS_OWNER], { phase })).warnings.join()).not.toContain('would deny');
  });

  test("/mutate fetches the namespace for the replay's restrictions", async () => {
    const asker = stepOf('asker', {
      needs: ['namespace'],
      validate: (object, _, { namespace, deny }) =>
        void (object.metadata.labels && deny(namespace.metadata.labels.tier)),
    });
    const lookup = { namespace: (name) => ({ metadata: { name, labels: { tier: 'gold' } } }) };
    const config = chainOf(marker('a', { mode: 'audit' }), asker);
    const { warnings } = await admit(config, requestFor(pod()), { phase: 'mutate', lookup });
    expect(warnings).toContain('patchbay audit: asker: would deny: gold');
  });

  test('the chain is played once if the audited steps have nothing to do', async () => {
    let calls = 0;
    const counter = stepOf('counter', { mutate: () => void calls++ });
    await admit(chainOf(counter, stepOf('idle', { step: { mode: 'audit' }, mutate: () => {} })), requestFor(pod()));
    expect(calls).toBe(1);
  });

  test('a heavy pod is not played twice, and gets no all-clear', async () => {
    const containers = Array.from({ length: 20_000 }, (_, index) => ({
      name: `c${index}`,
      image: 'registry.example.com/a:1',
    }));
    const { allowed, warnings } = await verdictOn([ALLOWED, OWNER], {}, pod({ containers }));
    expect(allowed).toBe(true);
    expect(warnings).toEqual([expect.stringContaining('would add'), expect.stringContaining('is unknown')]);
  });
});

test("an audited namespace judges the pod with the API server's defaults for what the steps added", async () => {
  const config = await configOf([
    { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: 'example.com/agent' }] } },
    {
      mutator: 'require',
      options: {
        that: "${{ !object.spec.initContainers.exists(c, c.?imagePullPolicy.orValue('') == 'Always') }}",
        message: 'no Always',
      },
    },
  ]);
  const { warnings } = await admit(config, requestFor(pod()), { phase: 'audit' });
  expect(warnings).toContain('patchbay audit: require: would deny: no Always');
});
