import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { admit } from '../../../src/engine/admit.ts';
import { managedFieldsFor } from '../../../src/kube/managed-fields.ts';
import { ROOT } from '../../support/processes.ts';
import { configOf, pod } from '../../support/requests.ts';
import { problemsWith } from '../../support/steps.ts';

const { request } = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/reviews/pod-eviction.json'), 'utf8'));
const config = await configOf([{ mutator: 'eviction-hold', onError: 'deny' }]);
const now = new Date('2027-03-02T00:00:00Z');
const heldUntil = (time) => ({ parent: () => pod({}, { annotations: { 'patchbay.k8s/hold-eviction-until': time } }) });

test('a failed lookup allows the eviction, and says so', async () => {
  const lookup = { parent: () => Promise.reject(new Error('timed out')) };
  expect(await admit(config, request, { lookup })).toMatchObject({
    allowed: true,
    warnings: [expect.stringContaining('timed out')],
  });
});

test('a dry run is answered as the eviction would be', async () => {
  const dryRun = { ...request, object: { ...request.object, deleteOptions: { dryRun: ['All'] } } };
  expect((await admit(config, dryRun, { lookup: heldUntil('2027-03-02T00:10:00.123456789Z\n'), now })).code).toBe(429);
});

test.each(['2027-02-30T00:10:00Z', '2027-03-02', '2027-03-02T00:10Z', 'March 2, 2027 00:10 UTC', '1803946200', 'true'])(
  '%s holds nothing',
  async (time) => {
    const { allowed, warnings } = await admit(config, request, { lookup: heldUntil(time), now });
    expect([allowed, warnings]).toEqual([true, [expect.stringContaining('must be a time like')]]);
  },
);

test.each([
  ['just written', 70, 0, -600, 60],
  ['written a while ago', 70, -30, -600, 30],
  ['that is short', 10, -30, -600, 10],
  ['written too long ago', 5, -65, -600, undefined],
  ['that came with a new pod', 600, undefined, -20, 40],
  ['that came with an old pod', 600, undefined, -600, undefined],
  ['that is short and of unknown age', 10, undefined, -600, 10],
  ['dated far ahead', 6000, 5990, -600, undefined],
])('a hold %s lasts no longer than maxDuration', async (_, until, written, created, end) => {
  const at = (minutes) => new Date(now.getTime() + minutes * 60_000).toISOString().replace('.000', '');
  const held = heldUntil(at(until)).parent();
  const managedFields = written === undefined ? [] : [{ ...managedFieldsFor(held, 'holder')[0], time: at(written) }];
  const parent = () => ({ ...held, metadata: { ...held.metadata, creationTimestamp: at(created), managedFields } });
  const { message, warnings } = await admit(config, request, { lookup: { parent }, now });
  expect([message, warnings]).toEqual(
    end ? [expect.stringContaining(`held until ${at(end)}`), []] : [undefined, [expect.stringContaining('at most 1h')]],
  );
});

test.each(['1d', '0s', '-1h', '60'])('refuses maxDuration: %s', async (maxDuration) => {
  expect(await problemsWith('eviction-hold', { maxDuration })).toMatch(/is not a duration above zero/);
});
