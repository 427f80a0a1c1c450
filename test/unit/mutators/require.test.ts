import { admit } from '../../../src/engine/admit.ts';
import { dependsOnCreator } from '../../../src/drift/missed-steps.ts';
import { deployment } from '../../support/objects.ts';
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

test.each([
  [{}, 'mutate', ['CREATE deployments.apps']],
  [{}, 'validate', ['CREATE deployments.apps', 'UPDATE deployments.apps']],
  [{ operations: ['CREATE'] }, 'validate', ['CREATE deployments.apps']],
  [
    { that: '${{ object.spec.replicas < 5 }}' },
    'validate',
    ['CREATE deployments.apps', 'UPDATE deployments.apps', 'UPDATE deployments.apps/scale'],
  ],
])('with %j, %s takes %j', async (written, phase, requests) => {
  const options = { that: false, message: 'no', apiResources: ['deployments.apps'], ...written };
  expect(await requestsTaken('require', options, phase)).toEqual(requests);
});

describe('where operations is not written', () => {
  const IS_SHOP = "object.metadata.labels.team == 'shop'";
  const [shop, other, none] = [{ team: 'shop' }, { team: 'other' }, {}];
  const marked = { objectSelector: { matchLabels: { marked: 'yes' } } };
  const configFor = (that, step, options) =>
    configOf([{ mutator: 'require', ...step, options: { that: `\${{ ${that} }}`, message: 'no', ...options } }]);
  const relabelling = (before, after) =>
    requestFor(pod({}, { labels: { ...after, edited: 'yes' } }), { oldObject: pod({}, { labels: before }) });

  test.each([
    ['keeps the condition', IS_SHOP, {}, shop, shop, true],
    ['breaks it', IS_SHOP, {}, shop, other, false],
    ['makes it fail', IS_SHOP, {}, shop, none, false],
    ['breaks it in request.object', `request.${IS_SHOP}`, {}, shop, other, false],
    [
      'breaks a comparison',
      `oldObject == null || ${IS_SHOP} == (oldObject.metadata.labels.team == 'shop')`,
      {},
      shop,
      other,
      false,
    ],
    ['edits an object that does not meet it', IS_SHOP, {}, other, other, true],
    ['edits an object on which it fails', IS_SHOP, {}, none, none, true],
    ['enters match', 'false', { match: marked }, none, { marked: 'yes' }, false],
    ['leaves match', IS_SHOP, { match: marked }, { ...shop, marked: 'yes' }, none, true],
    ['leaves except', IS_SHOP, { except: marked }, { ...other, marked: 'yes' }, other, false],
    ['comes from another user', `request.userInfo.username == 'ci' || ${IS_SHOP}`, {}, shop, other, true],
  ])('an update that %s', async (_, that, step, before, after, allowed) => {
    const verdict = await admit(await configFor(that, step), relabelling(before, after));
    expect([verdict.allowed, verdict.warnings]).toEqual([allowed, []]);
  });

  test('a namespace that cannot be read is no way round', async () => {
    const config = await configFor('object.metadata.labels.team == namespaceObject.metadata.name');
    const lookup = { namespace: () => Promise.reject(new Error('timed out')) };
    expect((await admit(config, relabelling(shop, other), { lookup })).allowed).toBe(false);
  });

  test.each([
    [3, 4, undefined],
    [3, 9, 'step require: 9 is too many'],
    [8, 9, undefined],
  ])('a scale from %d to %d is judged on its workload', async (before, after, message) => {
    const config = await configFor(
      `object.spec.replicas < 5 && ${IS_SHOP}`,
      {},
      {
        apiResources: ['deployments.apps'],
        message: '${{ object.spec.replicas }} is too many',
      },
    );
    const workload = deployment('web', shop);
    const scale = (replicas) => ({ apiVersion: 'autoscaling/v1', kind: 'Scale', spec: { replicas } });
    const request = requestFor(workload, { subResource: 'scale', object: scale(after), oldObject: scale(before) });
    const parent = () => ({ ...workload, spec: { ...workload.spec, replicas: before } });
    expect((await admit(config, request, { lookup: { parent } })).message).toBe(message);
  });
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
