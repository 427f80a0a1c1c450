import { admit } from '../../../src/engine/admit.ts';
import { podCreation } from '../../../src/engine/handles.ts';
import { decide } from '../../../src/engine/verdict.ts';
import { callOf, verdictOf } from '../../support/calls.ts';
import { chainOf, marker, outcomes, stepOf } from '../../support/custom-steps.ts';
import { HEAVY_REQUESTS, heavyRequest } from '../../support/heavy-requests.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';

const OVER_BUDGET = 'the request is past its work budget of 10 million units; send a smaller object';
const TOO_LARGE = 'the patch would be past its size limit of 8 MiB; send a smaller object';

const LONG_TEXT = 'x'.repeat(250_000);
const crowded = (count, fields) =>
  pod(
    { containers: Array.from({ length: count }, (_, index) => ({ name: `c${index}`, image: IMAGE, ...fields })) },
    { annotations: { text: LONG_TEXT } },
  );
const copier = (variable, fields) => ({
  name: variable.toLowerCase(),
  mutator: 'sidecar',
  options: { env: [{ name: variable, value: '${{ object.metadata.annotations.text }}' }] },
  ...fields,
});
const LABELS = { mutator: 'labels', options: { labels: { team: 'shop' } } };
/** A condition that no budget lasts for. Its text of 250 MB is charged before it is made, so it fails at once. */
const TOO_EXPENSIVE = `'${'x'.repeat(1000)}'.replace('x', object.metadata.annotations.text) != ''`;

const verdictOn = async (object, steps, options, overrides) =>
  admit(await configOf(steps), requestFor(object, overrides), options);

test.each(Object.entries(HEAVY_REQUESTS))('%s', async (_, heavy) => {
  const { steps } = verdictOf(await configOf(heavy.steps), heavyRequest(heavy));
  const seen = steps.map(({ outcome, result }) => (result.limit ? 'limit' : outcome));
  expect(seen).toContain(heavy.expected);
  expect(seen.filter((outcome) => /limit|failed|denied/.test(outcome) && outcome !== heavy.expected)).toEqual([]);
});

describe.each([
  ['the work budget', 500, OVER_BUDGET],
  ['the limit on the patch', 40, TOO_LARGE],
])('past %s', (_, count, message) => {
  test('the request is denied, naming the step and the limit', async () => {
    const verdict = await verdictOn(crowded(count), [copier('A'), LABELS]);
    expect(verdict).toMatchObject({ allowed: false, message: `step a failed: ${message}`, patch: [] });
  });

  test('a step with onError: skip leaves no edit, and the others still run', async () => {
    const verdict = await verdictOn(crowded(count), [
      LABELS,
      copier('A', { onError: 'skip' }),
      { mutator: 'privileged' },
    ]);
    expect(outcomes(verdict)).toEqual(['changed', 'failed', 'unchanged']);
    expect(verdict.warnings).toEqual([`patchbay: a: failed and was skipped: ${message}`]);
    expect(verdict.object.spec).toEqual(crowded(count).spec);
  });

  test('an audited step is reported, and takes nothing from the enforced ones', async () => {
    const verdict = await verdictOn(crowded(count), [copier('A', { mode: 'audit' }), LABELS]);
    expect(verdict.object.metadata.labels).toEqual({ team: 'shop' });
    expect(verdict.warnings).toEqual([`patchbay audit: a: would deny, as it failed: ${message}`]);
  });

  test('an audited namespace admits the pod', async () => {
    const verdict = await verdictOn(crowded(count), [copier('A')], { phase: 'audit' });
    expect(verdict).toMatchObject({ allowed: true, patch: [], warnings: [expect.stringContaining(message)] });
  });
});

test('the limit on the patch is for all steps together', async () => {
  expect(outcomes(await verdictOn(crowded(20), [copier('A')]))).toEqual(['changed']);
  const verdict = await verdictOn(crowded(20), [copier('A'), copier('B')]);
  expect(verdict.message).toBe(`step b failed: ${TOO_LARGE}`);
});

describe('no restriction is stepped around', () => {
  const privilegedPod = crowded(500, { securityContext: { privileged: true } });
  const restriction = { mutator: 'privileged', options: { onViolation: 'deny' }, onError: 'skip' };

  describe.each(['both', 'validate'])('in the phase %s', (phase) => {
    test.each([
      ['its match', [{ ...restriction, match: { when: TOO_EXPENSIVE } }]],
      [
        'a match that another entry fails before',
        [{ ...restriction, match: [{ when: 'object.spec.os.name == "linux"' }, { when: TOO_EXPENSIVE }] }],
      ],
      ['its except', [{ ...restriction, except: [{ when: TOO_EXPENSIVE }] }]],
      ['its enforceIn', [{ ...restriction, mode: 'audit', enforceIn: { when: TOO_EXPENSIVE } }]],
      ['an earlier step', [{ ...LABELS, match: { when: TOO_EXPENSIVE }, onError: 'skip' }, restriction]],
      [
        'an audited step',
        [{ ...restriction, name: 'trial', mode: 'audit', match: { when: TOO_EXPENSIVE } }, restriction],
      ],
    ])('by using up the budget in %s', async (_, steps) => {
      expect(await verdictOn(privilegedPod, steps, { phase })).toMatchObject({ allowed: false, code: 403 });
    });
  });

  test('by dropping the label that it matches, in an update past the limit', async () => {
    const object = pod({}, { annotations: { keys: 'a,'.repeat(5000) } });
    const oldObject = { ...object, metadata: { ...object.metadata, labels: { locked: 'yes' } } };
    const step = {
      mutator: 'node-selector',
      match: { objectSelector: { matchLabels: { locked: 'yes' } } },
      options: { allowedKeys: "${{ object.metadata.annotations.keys.split(',') }}" },
    };
    const verdict = await verdictOn(object, [step], {}, { oldObject });
    expect(verdict).toMatchObject({ allowed: false, message: `step node-selector failed: ${OVER_BUDGET}` });
  });

  test('by using up the reserve too', async () => {
    const spender = (name) => ({ ...LABELS, name, match: { when: TOO_EXPENSIVE }, onError: 'skip' });
    const verdict = await verdictOn(privilegedPod, [spender('a'), spender('b'), restriction], { phase: 'mutate' });
    expect(verdict.message).toBe(`step privileged failed: ${OVER_BUDGET}`);
  });
});

test('the clean-up of a terminating object is admitted past the budget', async () => {
  const object = crowded(500);
  object.metadata.deletionTimestamp = '2026-01-01T00:00:00Z';
  const oldObject = { ...object, metadata: { ...object.metadata, finalizers: ['example.com/hold'] } };
  const steps = [{ mutator: 'images', options: { allowed: ['example.com'] }, match: { when: TOO_EXPENSIVE } }];
  const verdict = await verdictOn(object, steps, {}, { oldObject });
  expect(verdict).toMatchObject({ allowed: true, warnings: [expect.stringContaining(OVER_BUDGET)] });
});

test("a namespace's long list of allowed tolerations is paid for", async () => {
  const listOf = (prefix) => Array.from({ length: 4000 }, (_, index) => ({ key: prefix + index }));
  const annotations = { 'scheduler.alpha.kubernetes.io/tolerationsWhitelist': JSON.stringify(listOf('a')) };
  const lookup = { namespace: (name) => ({ metadata: { name, annotations } }) };
  const verdict = await verdictOn(pod({ tolerations: listOf('b') }), [{ mutator: 'tolerations' }], { lookup });
  expect(verdict.message).toBe(`step tolerations failed: ${OVER_BUDGET}`);
});

describe('a module', () => {
  const moduleOf = (fields) => ({ ...stepOf('own', fields), isModule: true });

  test('is not counted', async () => {
    const reader = (object) => Array.from({ length: 2000 }, () => object.metadata.annotations.text);
    const request = requestFor(crowded(1));
    expect(outcomes(await admit(chainOf(moduleOf({ mutate: reader })), request))).toEqual(['unchanged']);
    const builtIn = { ...moduleOf({ mutate: reader }), isModule: false };
    expect((await admit(chainOf(builtIn), request)).message).toContain(OVER_BUDGET);
  });

  test('is held to the limit on the patch', async () => {
    const mutate = ({ spec }) => spec.containers.forEach((container) => (container.args = [LONG_TEXT]));
    expect((await admit(chainOf(moduleOf({ mutate })), requestFor(crowded(40)))).message).toContain(TOO_LARGE);
  });

  test('is not shown a rehearsal that was cut short', async () => {
    const { steps } = await configOf([copier('A', { onError: 'skip' })]);
    const handles = [{ ...podCreation, phase: 'validate' }];
    const judge = moduleOf({ handles, validate: (object, _, { rehearse }) => void rehearse(object) });
    const verdict = await admit(chainOf(...steps, judge), requestFor(crowded(500)), { phase: 'validate' });
    expect(verdict.message).toBe(`step own failed: ${OVER_BUDGET}`);
  });
});

describe('taking turns', () => {
  const turnsOf = async (config, object) => {
    let turns = 0;
    const call = callOf(config, requestFor(object), { onHeavyTurn: () => turns++ });
    const verdict = await call.compute((environment) => decide(config, call.request, 'both', environment));
    expect(verdict.object).toEqual(verdictOf(config, call.request).object);
    return turns;
  };

  test('an ordinary pod does not wait, even for a hundred steps', async () => {
    const config = chainOf(...Array.from({ length: 100 }, (_, index) => marker(`s${index}`)));
    expect(await turnsOf(config, pod())).toBe(0);
  });

  test.each(['deny', 'skip'])('a heavy one waits once, and gets the same answer (onError: %s)', async (onError) => {
    expect(await turnsOf(await configOf([copier('A', { onError })]), crowded(20))).toBe(1);
  });
});
