// A mutator's reads give the same result whether the reader has the objects at hand, or has to fetch them.
import { admit } from '../../../src/engine/admit.ts';
import { chainOf, outcomes, stepOf } from '../../support/custom-steps.ts';
import { pod, requestFor } from '../../support/requests.ts';

const reading = (name, names) =>
  stepOf(name, {
    reads: [{ apiResource: 'configmaps', verb: 'get' }],
    mutate(draft, _, context) {
      const found = names.filter((wanted) => context.get('configmaps', wanted));
      draft.metadata.labels = { ...draft.metadata.labels, [name]: String(found.length) };
    },
  });
const namesOf = (prefix, length) => Array.from({ length }, (_, index) => `${prefix}-${index}`);

describe.each([
  ['at hand', ({ name }) => ({ metadata: { name } })],
  ['fetched', async ({ name }) => ({ metadata: { name } })],
])('with objects %s', (_, get) => {
  const admitted = (...steps) => admit(chainOf(...steps), requestFor(pod()), { reader: { get } });

  test('each step may make eight different reads, and repeat them', async () => {
    const { object } = await admitted(reading('a', [...namesOf('a', 8), 'a-0']), reading('b', namesOf('b', 8)));
    expect(object.metadata.labels).toMatchObject({ a: '9', b: '8' });
  });

  test('the ninth fails it', async () => {
    const result = await admitted(reading('a', namesOf('a', 9)));
    expect([outcomes(result), result.message]).toEqual([['failed'], expect.stringContaining('more than 8')]);
  });

  test('a name that is not set finds nothing', async () => {
    const { object } = await admitted(reading('a', [undefined, null, '']));
    expect(object.metadata.labels.a).toBe('0');
  });
});
