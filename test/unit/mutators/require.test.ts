import { admit } from '../../../src/engine/admit.ts';
import { dependsOnCreator } from '../../../src/drift/missed-steps.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';
import { created, problemsWith, requestsTaken } from '../../support/steps.ts';

test.each([
  [{ message: 'no' }, /that: is missing/],
  [{ that: false }, /message: is missing/],
  [{ that: false, message: ' ' }, /message: is empty/],
  [{ that: 'has(object.spec.os)', message: 'no' }, /that: .*put it in \$\{\{ \}\}/],
  [{ that: '${{ 1 }}', message: 'no' }, /that: .*always gives the type int/],
  [{ that: 'a ${{ true }}', message: 'no' }, /that: .*always gives the type string/],
  [{ that: false, message: '${{ 1 }}' }, /message: .*always gives the type int/],
  [{ that: false, message: 'no', operations: ['DELETE'] }, /"DELETE" is not allowed/],
])('refuses the options %j', async (options, problem) => {
  expect(await problemsWith('require', options)).toMatch(problem);
});

test.each(['mutate', 'validate'])("with UPDATE, %s takes every request that changes a pod's spec", async (phase) => {
  const options = { that: false, message: 'no', apiResources: ['pods', 'services'], operations: ['UPDATE'] };
  expect(await requestsTaken('require', options, phase)).toEqual([
    'UPDATE pods',
    'UPDATE pods/ephemeralcontainers',
    'UPDATE pods/resize',
    'UPDATE services',
  ]);
});

test("the client gets a computed message, and the log the config's text", async () => {
  const message = 'bad ${{ object.metadata.annotations.token }}';
  const verdict = await created('require', { that: false, message }, pod({}, { annotations: { token: 'secret' } }));
  expect(verdict).toMatchObject({ message: 'step require: bad secret', steps: [{ summary: message }] });
});

test('a pod too large to judge is denied, whatever onError says', async () => {
  const that = '${{ object.spec.containers.all(a, object.spec.containers.all(b, a.name != b.name + "x")) }}';
  const config = await configOf([{ mutator: 'require', onError: 'skip', options: { that, message: 'no' } }]);
  const containers = Array.from({ length: 5000 }, (_, index) => ({ name: `c${index}` }));
  expect((await admit(config, requestFor(pod({ containers })))).message).toMatch(/work budget/);
});

test('scan knows that a condition on the requester needs the creator', async () => {
  const options = { that: "${{ request.userInfo.username == 'ci' }}", message: 'no' };
  expect(dependsOnCreator((await configOf([{ mutator: 'require', options }])).steps[0])).toBe(true);
});
