import { admit } from '../../../src/engine/admit.ts';
import { ObjectReader } from '../../../src/simulate/object-reader.ts';
import { namespaceWith } from '../../support/calls.ts';
import { configOf, IMAGE, pod, requestFor } from '../../support/requests.ts';
import { stepException } from '../../support/tenancy.ts';

const STEPS = [
  { mutator: 'privileged', options: { onViolation: 'deny' }, except: { namespaces: ['legacy'] } },
  { mutator: 'labels', options: { labels: { seen: 'yes' } } },
];
const SPEC = {
  steps: ['priv*'],
  match: { namespaces: ['shop', 'legacy'], objectSelector: { matchLabels: { app: 'debug' } } },
  reason: 'incident 4711',
  until: '2027-03-01T19:00:00+01:00',
};

async function send({
  objects = [stepException('incident', SPEC, 'patchbay')],
  now = '2027-03-01T17:59:59Z',
  metadata,
  settings,
  phase,
} = {}) {
  const config = await configOf(STEPS, settings ?? { exceptions: { namespace: 'patchbay' } });
  const containers = [{ name: 'app', image: IMAGE, securityContext: { privileged: true } }];
  const reader = new ObjectReader([
    namespaceWith({ name: metadata?.namespace ?? 'shop', labels: { tier: 'gold' } }),
    ...objects,
  ]);
  const request = requestFor(pod({ containers }, { labels: { app: 'debug' }, ...metadata }));
  return admit(config, request, { reader, now: new Date(now), phase });
}

test('an exception spares a pod the steps that it names, and says so', async () => {
  const { allowed, warnings, steps } = await send();
  const notice = 'exempted by StepException "incident" until 2027-03-01T18:00:00Z';
  expect([allowed, warnings]).toEqual([true, [`patchbay: privileged: ${notice}`]]);
  expect(steps).toMatchObject([
    {
      outcome: 'exempt',
      summary: notice,
      reason: expect.stringMatching(/^StepException "incident" holds .*: incident 4711$/),
    },
    { outcome: 'changed' },
  ]);
  expect(await send({ phase: 'validate' })).toMatchObject({ allowed: true, warnings });
});

test.each([
  ['at its end', { now: '2027-03-01T18:00:00Z' }],
  ['for another pod', { metadata: { labels: {} } }],
  ['for another namespace', { metadata: { namespace: 'shop-2' } }],
  ['from another namespace', { objects: [stepException('incident', SPEC, 'shop')] }],
  ['unless the config asks for them', { settings: {} }],
  [
    'if its condition fails',
    { objects: [stepException('incident', { ...SPEC, match: { ...SPEC.match, when: 'object.a' } }, 'patchbay')] },
  ],
])('it counts for nothing %s', async (_, given) => {
  expect(await send(given)).toMatchObject({ allowed: false, warnings: [] });
});

test('it can switch a step off for the whole fleet', async () => {
  const objects = [stepException('incident', { ...SPEC, match: { namespaces: ['*'] } }, 'patchbay')];
  const { steps } = await send({ objects, metadata: { namespace: 'any-other', labels: {} } });
  expect(steps).toMatchObject([{ outcome: 'exempt' }, { outcome: 'changed' }]);
});

test("it can go by the namespace's labels", async () => {
  const match = { namespaces: ['sh*'], namespaceSelector: { matchLabels: { tier: 'gold' } } };
  expect(
    (await send({ objects: [stepException('incident', { ...SPEC, match }, 'patchbay')], phase: 'validate' })).allowed,
  ).toBe(true);
});

test('a pod that the config spares anyway gets no warning', async () => {
  expect(await send({ metadata: { namespace: 'legacy' } })).toMatchObject({ allowed: true, warnings: [] });
});

test('a bad one is ignored, with a warning in the namespaces that it names', async () => {
  const objects = [stepException('incident', { ...SPEC, until: undefined }, 'patchbay')];
  const warnings = [expect.stringMatching(/StepException "incident" is ignored: spec\.until/)];
  expect(await send({ objects })).toMatchObject({ allowed: false, warnings });
  expect((await send({ objects, metadata: { namespace: 'other' } })).warnings).toEqual([]);
});
