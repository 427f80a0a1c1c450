// A variable that a step adds, beside the app's `envFrom`. test/cluster/env-from.test.ts has what the container then sees.
import { rightsOf } from '../../../src/cluster/rights.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../../support/control-plane.ts';
import { deployment } from '../../support/objects.ts';
import { installWithOwnAccount } from '../../support/own-account.ts';
import { configOf, IMAGE, pod } from '../../support/requests.ts';

const [PROXY, OPTIONS] = [
  { name: 'NO_PROXY', value: '.svc' },
  { name: 'JAVA_TOOL_OPTIONS', value: '-x' },
];
const APPENDED = { ...OPTIONS, value: '$(JAVA_TOOL_OPTIONS) -x' };
const WITH_PROXY = { spec: { containers: [{ name: '*', env: [PROXY] }] } };
const CHAINS = {
  sidecar: [['sidecar', { env: [PROXY], appendEnv: [OPTIONS] }]],
  twice: [
    ['sidecar', { appendEnv: [OPTIONS] }],
    ['sidecar', { appendEnv: [{ ...OPTIONS, value: '-y' }] }],
  ],
  referring: [['sidecar', { env: [PROXY, { name: 'COPY', value: '$(NO_PROXY)' }] }]],
  platform: [
    ['sidecar', { envFrom: [{ configMapRef: { name: 'both' } }, { secretRef: { name: 'ours' } }] }],
    ['sidecar', { env: [PROXY] }],
  ],
  defaults: [['patch', { defaults: WITH_PROXY, containerTypes: ['app', 'ephemeral'] }]],
  overrides: [['patch', { overrides: WITH_PROXY }]],
  template: [
    ['patch', { apiResources: ['deployments.apps'], podTemplate: true, defaults: { spec: { template: WITH_PROXY } } }],
  ],
};
const STEPS = Object.entries(CHAINS).flatMap(([label, chain]) =>
  chain.map(([mutator, options], index) => ({
    name: `${label}-${index}`,
    mutator,
    options,
    match: { objectSelector: { matchLabels: { chain: label } } },
  })),
);
const MAPS = {
  both: { data: { NO_PROXY: 'hidden-db', JAVA_TOOL_OPTIONS: '-Xmx2g-hidden' } },
  short: { data: { PROXY: '' } },
  binary: { binaryData: { NO_PROXY: 'eA==' } },
};
const from = (name, prefix, optional) => ({ prefix, configMapRef: { name, optional } });
const secret = (prefix) => ({ prefix, secretRef: { name: 'keys' } });
const app = (envFrom, env) => ({ name: 'app', image: IMAGE, envFrom, env });

test.each([
  ['sidecar', { env: [PROXY] }, true],
  ['sidecar', { containers: [{ name: 'agent', image: IMAGE, env: [PROXY] }] }, false],
  ['patch', { defaults: WITH_PROXY }, true],
  ['patch', { defaults: '${{ {"spec": {}} }}' }, true],
  ['patch', { defaults: { spec: { containers: '${{ object.spec.containers.filter(c, false) }}' } } }, true],
  ['patch', { defaults: { spec: { containers: [{ name: 'a', workingDir: '/' }, '${{ {"name": "b"} }}'] } } }, true],
  ['patch', { defaults: { spec: { containers: [{ name: '*', workingDir: '/${{ container.name }}' }] } } }, false],
  ['patch', { overrides: WITH_PROXY }, false],
  ['patch', { defaults: { metadata: { labels: { env: 'prod' } } } }, false],
  ['patch', { defaults: { spec: { containers: [{ name: 'envoy', workingDir: '/' }] } } }, false],
])('%s with %j is granted ConfigMaps: %s', async (mutator, options, isGranted) => {
  const rights = rightsOf(await configOf([{ mutator, options }]));
  expect(rights.some(({ apiResource }) => apiResource === 'configmaps')).toBe(isGranted);
});

describeWithCluster("the app's envFrom", () => {
  let cluster, namespace, webhook;
  beforeAll(async () => {
    cluster = await startControlPlane();
    namespace = await cluster.namespace({ labels: ENFORCE });
    for (const [name, contents] of Object.entries(MAPS))
      await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, ...contents }, namespace);
  });
  afterAll(() => cluster?.stop());

  async function admitted(chain, envFrom, env) {
    const sent = pod({ containers: [app(envFrom, env)] }, { labels: { chain } });
    const { body, warnings } = await cluster.dryRun(sent, namespace);
    return { env: body.spec?.containers[0].env ?? body.message, warnings };
  }

  describe('with the right to get ConfigMaps', () => {
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS)));
    afterAll(() => webhook?.remove());

    const optional = Array.from({ length: 12 }, (_, index) => from(`none-${index}`, undefined, true));
    test.each([
      ['has the keys', 'sidecar', [from('both')], [APPENDED]],
      ['is optional, and has them', 'sidecar', [from('both', undefined, true)], [APPENDED]],
      ['is the last of many', 'sidecar', [...optional, from('both')], [APPENDED]],
      ['has them, beside a Secret', 'sidecar', [from('both'), secret()], [APPENDED]],
      ['has one behind a prefix', 'sidecar', [from('short', 'NO_')], [OPTIONS]],
      ['gives them other names', 'sidecar', [from('both', 'APP_'), secret('APP_')], [OPTIONS, PROXY]],
      ['has other keys', 'sidecar', [from('short'), from('binary')], [OPTIONS, PROXY]],
      ['is optional, and absent', 'sidecar', [from('none', undefined, true)], [OPTIONS, PROXY]],
      ['is appended to twice', 'twice', [from('both')], [{ ...OPTIONS, value: '$(JAVA_TOOL_OPTIONS) -x -y' }]],
      ["is a step's own", 'platform', undefined, [PROXY]],
      ["wins over a patch's default", 'defaults', [from('both')], undefined],
      ["lacks a patch's default", 'defaults', [from('short')], [PROXY]],
      ['loses to an override', 'overrides', [from('both')], [PROXY]],
    ])('a ConfigMap that %s', async (_, chain, envFrom, env) => {
      expect(await admitted(chain, envFrom)).toEqual({ env, warnings: [] });
    });

    test.each([
      [secret(), 'Secret "keys", which Patchbay does not read'],
      [from('late'), 'ConfigMap "late", which was not found'],
    ])('a source that cannot be seen gets a warning: %j', async (source, text) => {
      expect(await admitted('sidecar', [source])).toEqual({
        env: [OPTIONS, PROXY],
        warnings: [expect.stringContaining(text)],
      });
    });

    test('a debug container, and a pod template, keep their own too', async () => {
      for (const [chain, env] of [['sidecar', [APPENDED]], ['defaults']]) {
        await cluster.create(pod({}, { name: chain, labels: { chain } }), namespace);
        const { spec } = await cluster.must(
          'PATCH',
          `/api/v1/namespaces/${namespace}/pods/${chain}/ephemeralcontainers`,
          {
            spec: { ephemeralContainers: [{ ...app([from('both')]), name: 'debug' }] },
          },
        );
        expect(spec.ephemeralContainers[0].env).toEqual(env);
      }
      const workload = deployment('web', { chain: 'template' });
      workload.spec.template.spec.containers = [app([from('both')]), { ...app([from('short')]), name: 'other' }];
      const { spec } = await cluster.create(workload, namespace);
      expect(spec.template.spec.containers.map(({ env }) => env)).toEqual([undefined, [PROXY]]);
    });

    test('no value of a ConfigMap reaches the log', async () => {
      await admitted('sidecar', [from('both')]);
      expect(webhook.output()).toContain('"admission"');
      expect(webhook.output()).not.toMatch(/hidden-db|Xmx2g/);
    });
  });

  describe('without that right', () => {
    beforeAll(async () => void (webhook = await installWithOwnAccount(cluster, STEPS, ['configmaps'])));
    afterAll(() => webhook?.remove());

    test.each([
      ['sidecar', from('both'), '"NO_PROXY", "JAVA_TOOL_OPTIONS"'],
      ['defaults', from('both'), '"NO_PROXY"'],
      ['referring', from('short', 'NO_'), '"NO_PROXY", "COPY"'],
    ])('%s leaves out what could hide a variable', async (chain, source, names) => {
      expect(await admitted(chain, [source])).toEqual({
        env: undefined,
        warnings: [expect.stringMatching(`does not get ${names}.*cannot get resource "configmaps"`)],
      });
    });

    test('a pod for which no ConfigMap matters needs no read', async () => {
      expect(await admitted('sidecar')).toEqual({ env: [OPTIONS, PROXY], warnings: [] });
      expect(await admitted('platform')).toEqual({ env: [PROXY], warnings: [] });
      expect(await admitted('sidecar', [from('both', 'APP_')])).toEqual({ env: [OPTIONS, PROXY], warnings: [] });
      const own = [{ name: 'NO_PROXY', value: 'own' }];
      expect(await admitted('defaults', [from('both')], own)).toEqual({ env: own, warnings: [] });
    });
  });
});
