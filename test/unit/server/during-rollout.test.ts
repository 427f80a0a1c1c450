// test/e2e/rollout.test.ts has the API server's view of this.
import { warningLines } from '../../../src/engine/notices.ts';
import { patchOf } from '../../../src/engine/verdict.ts';
import { Capacity } from '../../../src/server/ticket.ts';
import { callOf, fakeClient } from '../../support/calls.ts';
import { decideDuringRollout } from '../../../src/server/handlers/during-rollout.ts';
import { chainOf, marker, stepOf } from '../../support/custom-steps.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

const denying = (name, phase) => stepOf(name, { [phase]: (_object, _options, context) => context.deny('no') });
const release = (version, key = 'pool') =>
  configOf([
    { mutator: 'sidecar', options: { required: true, containers: [{ name: 'agent', image: `agent:${version}` }] } },
    { mutator: 'node-selector', options: { default: { [key]: version } } },
  ]);

async function answer(phase, ours, active, { object = pod(), mustAlsoPass, ...settings } = {}) {
  const call = callOf(ours, requestFor(object), settings);
  try {
    const { answeredBy, verdict } = await decideDuringRollout(call, { active, mustAlsoPass }, phase);
    return {
      config: answeredBy,
      verdict: { ...verdict, patch: patchOf(verdict), warnings: warningLines(verdict.notices) },
    };
  } finally {
    call.close();
  }
}

test('our config answers what it admits', async () => {
  const [ours, other] = [await release('v2'), await release('v1')];
  const { config, verdict } = await answer('mutate', ours, [other]);
  expect([config, verdict.object.spec.nodeSelector]).toEqual([ours, { pool: 'v2' }]);
  expect((await answer('validate', ours, [other], { object: verdict.object })).config).toBe(ours);
});

test("another config's pod gets none of our edits, though none of them would deny it", async () => {
  const [ours, other] = [await release('v2', 'zone'), await release('v1')];
  const { object } = (await answer('mutate', other, [ours])).verdict;
  const { config, verdict } = await answer('mutate', ours, [await release('v0'), other], { object });
  expect([config, verdict.allowed, verdict.patch]).toEqual([other, true, []]);
});

test("our result is judged with the API server's defaults", async () => {
  const policies = [];
  const watching = stepOf('watch', {
    validate: ({ spec }) => void policies.push(spec.initContainers[0].imagePullPolicy),
  });
  await answer('mutate', chainOf(...(await release('v2')).steps, watching), [chainOf()]);
  expect(policies).toEqual(['IfNotPresent']);
});

test('a result that no config admits is left for /validate, since a later webhook may fix it', async () => {
  const ours = chainOf(marker('ours'), denying('strict', 'validate'));
  const { config, verdict } = await answer('mutate', ours, [chainOf(marker('theirs'), denying('old', 'validate'))]);
  expect([config, verdict.allowed, verdict.object.metadata.labels]).toEqual([ours, true, { ours: 'yes' }]);
});

test.each(['mutate', 'validate'])('what the other config denies in %s gets our own denial', async (phase) => {
  const { verdict } = await answer('validate', chainOf(denying('ours', 'validate')), [chainOf(denying('old', phase))]);
  expect(verdict).toMatchObject({ allowed: false, message: 'step ours: no' });
});

test('a config that must also pass answers only where it would deny our result', async () => {
  const ours = await release('v2');
  const [strict, lenient] = [await release('v1'), chainOf()];
  expect((await answer('mutate', ours, [strict], { mustAlsoPass: strict })).config).toBe(strict);
  expect((await answer('mutate', ours, [lenient], { mustAlsoPass: lenient })).config).toBe(ours);
});

test('audit mode reports on our config alone', async () => {
  const { verdict } = await answer('audit', chainOf(denying('ours', 'validate')), [chainOf()]);
  expect(verdict.warnings).toEqual(['patchbay audit: ours: would deny: no']);
});

test('the namespace is read once for all configs', async () => {
  const asked = [];
  const reader = { get: async ({ name }) => void asked.push(name) };
  const object = pod({ nodeSelector: { pool: 'v1' } });
  const { verdict } = await answer('mutate', await release('v2'), [await release('v1')], { object, reader });
  expect([verdict.allowed, asked]).toEqual([true, ['shop']]);
});

describe('a heavy pod', () => {
  const containers = Array.from({ length: 1500 }, (_, index) => ({ name: `c${index}`, image: 'nginx' }));
  const object = pod({ containers, nodeSelector: { pool: 'v1' } });
  const env = Array.from({ length: 10 }, (_, index) => ({ name: `V${index}`, value: 'x' }));
  const heavy = (pool) =>
    configOf([
      { mutator: 'sidecar', options: { env } },
      { mutator: 'node-selector', options: { default: { pool } } },
    ]);

  const capacity = new Capacity();

  async function turnsOf(name, pools, turns = [], namespace = 'shop') {
    const [ours, ...others] = await Promise.all(pools.map(heavy));
    const { verdict } = await answer('mutate', ours, others, {
      object: { ...object, metadata: { namespace } },
      capacity,
      onHeavyTurn: () => turns.push(name),
    });
    return { verdict, turns };
  }

  test('is admitted by the other config', async () => {
    expect((await turnsOf('a', ['v2', 'v1'])).verdict.allowed).toBe(true);
  });

  test('gets four turns at most, and then our own verdict', async () => {
    const { verdict, turns } = await turnsOf('a', ['v2', 'v3', 'v4', 'v5', 'v1']);
    expect([turns.length, verdict.message]).toEqual([4, expect.stringContaining('pool=v2')]);
  });

  test('is finished before the next of its namespace begins, even if its client leaves', async () => {
    const client = fakeClient();
    const leaving = { object, capacity, client, onHeavyTurn: client.leave };
    await expect(answer('mutate', await heavy('v2'), [await heavy('v1')], leaving)).rejects.toThrow('left');
    const turns = [];
    await Promise.all(['a', 'b'].map((name) => turnsOf(name, ['v2', 'v1'], turns)));
    expect(turns.join('')).toMatch(/^a{2,}b{2,}$/);
  });

  test("does not wait for all of another namespace's turns", async () => {
    const turns = [];
    await Promise.all(['a', 'b'].map((name) => turnsOf(name, ['v2', 'v1'], turns, name)));
    expect(turns.join('')).toMatch(/a.*b.*a|b.*a.*b/);
  });
});
