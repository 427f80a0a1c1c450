// When `patch` reads a RuntimeClass. What it does with one is for the API server to judge, in the end-to-end tests.
import { admit } from '../../../src/engine/admit.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

const SANDBOX = { spec: { runtimeClassName: 'sandbox' } };

async function patched(options, spec, runtimeClass) {
  const reader = { get: ({ name }) => runtimeClass(name) };
  return admit(await configOf([{ mutator: 'patch', options }]), requestFor(pod(spec)), { reader });
}

test.each([
  [{ overrides: SANDBOX }, 'microvm', ['microvm']],
  [{ overrides: { spec: "${{ {'runtimeClassName': 'sandbox'} }}" } }, 'microvm', ['microvm']],
  [{ remove: ['/spec/runtimeClassName'] }, 'microvm', ['microvm']],
  [{ overrides: SANDBOX }, 'sandbox', []],
  [{ overrides: SANDBOX }, undefined, []],
  [{ defaults: SANDBOX }, 'microvm', []],
  [{ overrides: { spec: { hostname: 'a' } } }, 'microvm', []],
])('%j, for a pod with the class %s, reads %j', async (options, runtimeClassName, expected) => {
  const read = [];
  await patched(options, runtimeClassName && { runtimeClassName }, async (name) => void read.push(name));
  expect(read).toEqual(expected);
});

test("a class that cannot be read leaves the pod's selector, with a warning", async () => {
  const nodeSelector = { runtime: 'microvm' };
  const forbidden = () => Promise.reject(new Error('403'));
  expect(await patched({ overrides: SANDBOX }, { runtimeClassName: 'microvm', nodeSelector }, forbidden)).toMatchObject(
    {
      object: { spec: { runtimeClassName: 'sandbox', nodeSelector } },
      warnings: [expect.stringContaining('let Patchbay get runtimeclasses')],
    },
  );
});

test('a step that matches on the old class keeps the entries that it shares with it', async () => {
  const scheduling = { nodeSelector: { pool: 'isolated', runtime: 'microvm' }, tolerations: [{ key: 'isolated' }] };
  const options = {
    overrides: { spec: { runtimeClassName: 'sandbox', nodeSelector: { pool: 'isolated' } } },
    defaults: { spec: { nodeSelector: { runtime: 'sandbox' }, tolerations: scheduling.tolerations } },
  };
  const match = { when: "object.spec.runtimeClassName == 'microvm'" };
  const { object } = await admit(
    await configOf([{ mutator: 'patch', match, options }]),
    requestFor(pod({ runtimeClassName: 'microvm', ...scheduling })),
    { reader: { get: async () => ({ scheduling }) } },
  );
  expect(object.spec).toMatchObject({
    nodeSelector: { pool: 'isolated', runtime: 'sandbox' },
    tolerations: scheduling.tolerations,
  });
});
