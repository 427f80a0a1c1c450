// Which injected containers an imported mutator reaches. test/e2e/import-injectors.test.ts has the API server judge the steps.
import { imported, previewed } from '../../support/imports.ts';
import { gatekeeper, gatekeeperWebhook } from '../../support/policies.ts';
import { configOf, pod } from '../../support/requests.ts';
import { namespaceConfig } from '../../support/tenancy.ts';

const assign = (location) => gatekeeper('Assign', location, { assign: { value: '/work' } });
const EVERY = assign('spec.containers[name: *].workingDir');
const OWN = gatekeeperWebhook({});

function webhook(name, resource = 'pods') {
  const rules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: [resource] }];
  return { ...OWN, metadata: { name }, webhooks: [{ name: `${name}.example.com`, rules }] };
}

test.each([
  ['no webhooks', [EVERY], true],
  ['a later webhook', [EVERY, OWN, webhook('istio')], true],
  ['an earlier webhook for another kind', [EVERY, OWN, webhook('cert', 'secrets'), webhook('istio')], true],
  ['an earlier webhook', [EVERY, OWN, webhook('datadog')], undefined],
  ['a later name for Gatekeeper', [EVERY, { ...OWN, metadata: { name: 'z' } }, webhook('istio')], undefined],
  [
    'reinvocation',
    [EVERY, gatekeeperWebhook({ reinvocationPolicy: 'IfNeeded' }), webhook('datadog'), webhook('istio')],
    undefined,
  ],
  ['a field of the pod', [assign('spec.hostname'), OWN, webhook('datadog'), webhook('istio')], undefined],
  ['a container that it adds', [assign('spec.containers[name: istio-proxy].workingDir')], undefined],
])('skipInjected with %s', async (_, documents, expected) => {
  const { failures, steps } = await imported(...documents);
  expect([failures, steps.map(({ options }) => options.skipInjected)]).toEqual([[], [expected]]);
});

test('a mutator for containers is left out between two webhooks for pods', async () => {
  expect(await imported(EVERY, OWN, webhook('datadog'), webhook('istio'))).toMatchObject({
    steps: [],
    failures: [expect.stringMatching(/Assign mutator .*datadog may inject, but not what istio may/)],
  });
});

test("skipInjected hides neither a tenant's container nor a step's", async () => {
  const sidecar = (name) => ({ mutator: 'sidecar', options: { containers: [{ name, image: 'agent:1' }] } });
  const overrides = { spec: { containers: [{ name: '*', workingDir: '/work' }] } };
  const config = await configOf(
    [sidecar('platform'), { mutator: 'patch', options: { overrides, skipInjected: true } }],
    {
      tenants: { mutators: ['sidecar'] },
    },
  );
  const results = await previewed(config, [namespaceConfig('own', [sidecar('tenant')], 'default'), pod()]);
  const { spec } = results.find(({ kind }) => kind === 'Pod');
  expect([...spec.initContainers, ...spec.containers].map(({ name, workingDir }) => [name, workingDir]).sort()).toEqual(
    ['app', 'platform', 'tenant'].map((name) => [name, '/work']),
  );
});
