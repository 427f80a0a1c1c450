// What `sidecar` and `patch` do across variables, steps and calls.
import { admit } from '../../../src/engine/admit.ts';
import { managedFieldsFor } from '../../../src/kube/managed-fields.ts';
import { configOf, pod, requestFor } from '../../support/requests.ts';

const APP = { name: 'app', image: 'app' };

/** The object after the steps, which a second call has to leave as it is. */
async function settled(steps, object) {
  const config = await configOf(steps.map((step, index) => ({ name: `step-${index}`, ...step })));
  const first = await admit(config, requestFor(object));
  expect(first.allowed).toBe(true);
  expect((await admit(config, requestFor(first.object))).patch).toEqual([]);
  return first.object;
}

function defaultsForAll(fields) {
  return { mutator: 'patch', options: { defaults: { spec: { containers: [{ name: '*', ...fields }] } } } };
}

test('a variable that refers to an appended one is left out with it', async () => {
  const volumeMounts = [{ name: 'agent', mountPath: '/agent' }];
  const options = {
    initContainers: [{ name: 'copy', image: 'agent', volumeMounts }],
    volumes: [{ name: 'agent', emptyDir: {} }],
    volumeMounts,
    appendEnv: [{ name: 'OPTIONS', value: '-javaagent:/agent/agent.jar' }],
    env: [{ name: 'COPY', value: '$(OPTIONS)' }],
  };
  const migrate = { name: 'migrate', image: 'app' };
  const { spec } = await settled([{ mutator: 'sidecar', options }], pod({ initContainers: [migrate] }));
  expect(spec.initContainers[0]).toEqual(migrate);
  expect(spec.containers[0].env.map(({ name }) => name)).toEqual(['OPTIONS', 'COPY']);
});

describe.each(['sidecar', 'patch'])('%s, where /var/run is /run,', (mutator) => {
  const readOnly = (name) => (mountPath) => ({ name, mountPath, readOnly: true });

  /** The app's container, which has a read-only mount at each of `own`, after a step that mounts at each of `ours`. */
  async function appWith(own, ours, env = []) {
    const [volumes, volumeMounts] = [[{ name: 'ours', emptyDir: {} }], ours.map(readOnly('ours'))];
    const options =
      mutator === 'sidecar'
        ? { volumes, volumeMounts, env }
        : { defaults: { spec: { volumes, containers: [{ name: '*', volumeMounts, env }] } } };
    const containers = [{ ...APP, volumeMounts: own.map(readOnly('own')) }];
    const object = pod({ containers, volumes: [{ name: 'own', emptyDir: {} }] });
    return (await settled([{ mutator, options }], object)).spec.containers[0];
  }

  const pathsIn = ({ volumeMounts }) => volumeMounts.map(({ mountPath }) => mountPath);

  test.each([
    ['/run/secrets', '/var/run/secrets/ours'],
    ['/var/run/secrets', '/run/secrets/ours'],
    ['/run/secrets/own', '/var/run/secrets'],
    ['/var/run/secrets/own', '/run'],
    ['/run/secrets', '/var/run/secrets'],
    ['/var', '/var/run/ours'],
    ['/var/run/own', '/var'],
  ])('keeps %s clear of %s', async (own, ours) => {
    expect(pathsIn(await appWith([own], [ours]))).toEqual([own]);
  });

  test.each([
    [['/run/secrets'], ['/var/run/secrets-2']],
    [['/run'], ['/var/runner']],
    [['/var'], ['/run/ours']],
    [['/own'], ['/run/ours', '/var/run/ours']],
  ])('mounts beside %j at %j', async (own, ours) => {
    expect(pathsIn(await appWith(own, ours))).toEqual([...own, ...ours]);
  });

  test('leaves out a variable that leads into the mount by the other path', async () => {
    const env = [{ name: 'KEY', value: '/run/secrets/ours/key' }];
    expect((await appWith(['/run/secrets'], ['/var/run/secrets/ours'], env)).env ?? []).toEqual([]);
  });
});

describe('a variable that leads to the sidecar', () => {
  const proxy = { name: 'proxy', image: 'proxy' };
  const migrate = { name: 'migrate', image: 'app' };
  const HTTPS_PROXY = { name: 'HTTPS_PROXY', value: 'http://127.0.0.1:3128' };
  const step = (options) => ({ mutator: 'sidecar', options: { containers: [proxy], env: [HTTPS_PROXY], ...options } });
  const summaryOf = ({ spec }) =>
    spec.initContainers.map(({ name, env = [] }) => [name, ...env.map((one) => one.name)].join(' '));
  const initContainersAfter = async (steps, ...initContainers) =>
    summaryOf(await settled(steps, pod({ initContainers })));

  test.each([
    [true, 'A', 'http://localhost:3128'],
    [true, 'A', '127.0.0.1'],
    [true, 'A', 'http://[::1]:3128'],
    [true, 'A', '-Dhttps.proxyHost=localhost -Dhttp.nonProxyHosts=a'],
    [false, 'A', '-Dhttps.proxyHost=egress -Dhttp.nonProxyHosts=localhost|127.0.0.1'],
    [false, 'no_proxy', 'localhost,127.0.0.1'],
    [false, 'A', 'http://localhost.example.com'],
    [false, 'A', '10.127.0.0.1 fd00::1'],
  ])('puts the sidecar first: %s for %s=%s', async (isFirst, name, value) => {
    const order = isFirst ? ['proxy', `migrate ${name}`] : [`migrate ${name}`, 'proxy'];
    for (const options of [{ env: [{ name, value }] }, { env: [], appendEnv: [{ name, value }] }])
      expect(await initContainersAfter([step(options)], migrate)).toEqual(order);
  });

  test('moves it only as far as its targets need', async () => {
    const mesh = { name: 'istio-init', image: 'mesh' };
    expect(await initContainersAfter([step({ targets: ['!istio-*'] })], mesh, migrate)).toEqual([
      'istio-init',
      'proxy',
      'migrate HTTPS_PROXY',
    ]);
    expect(await initContainersAfter([step({ targetTypes: ['app'] })], migrate)).toEqual(['migrate', 'proxy']);
  });

  test('does not move it ahead of a container that fills its volume', async () => {
    const [volumes, volumeMounts] = [[{ name: 'keys', emptyDir: {} }], [{ name: 'keys', mountPath: '/keys' }]];
    const filling = {
      mutator: 'sidecar',
      options: { initContainers: [{ name: 'fill', image: 'fill', volumeMounts }], volumes, position: 'first' },
    };
    const steps = [filling, step({ containers: [{ ...proxy, volumeMounts }], volumes })];
    expect(await initContainersAfter(steps, migrate)).toEqual(['fill', 'proxy', 'migrate HTTPS_PROXY']);
  });

  test("does not move it ahead of an earlier webhook's, of which the client is not warned", async () => {
    const object = pod({ initContainers: [migrate] });
    object.metadata.managedFields = managedFieldsFor(object, 'kubectl');
    object.spec.initContainers.unshift({ name: 'firewall', image: 'mesh' });
    const verdict = await admit(await configOf([step()]), requestFor(object));
    expect([summaryOf(verdict.object), verdict.warnings]).toEqual([['firewall', 'proxy', 'migrate HTTPS_PROXY'], []]);
  });

  test('is left out of what holds the sidecar up, with those that refer to it', async () => {
    const env = [HTTPS_PROXY, { name: 'COPY', value: '$(HTTPS_PROXY)' }, { name: 'NO_PROXY', value: 'localhost' }];
    const native = { name: 'native', image: 'app', restartPolicy: 'Always' };
    const probed = { ...native, name: 'probed', startupProbe: { tcpSocket: { port: 80 } } };
    const others = ['migrate NO_PROXY', 'native HTTPS_PROXY COPY NO_PROXY', 'probed NO_PROXY'];
    expect(await initContainersAfter([step({ env, position: 'last' })], migrate, native, probed)).toEqual([
      ...others,
      'proxy',
    ]);
    expect(await initContainersAfter([step({ env, native: false })], migrate, native, probed)).toEqual(others);
  });

  test("is taken back when the sidecar moves behind a container, unless it is the client's", async () => {
    const mesh = { mutator: 'sidecar', options: { initContainers: [{ name: 'mesh', image: 'mesh' }] } };
    const own = { name: 'own', image: 'app', env: [HTTPS_PROXY] };
    const steps = [step({ position: { after: ['mesh'] } }), mesh];
    expect(await initContainersAfter(steps, migrate, own)).toEqual(['migrate', 'own HTTPS_PROXY', 'mesh', 'proxy']);
  });
});

const URL_FROM_IP = { env: [{ name: 'URL', value: 'http://$(IP)' }] };

test.each([{ mutator: 'sidecar', options: URL_FROM_IP }, defaultsForAll(URL_FROM_IP)])(
  '$mutator does not put a variable above one that it uses',
  async (step) => {
    const env = [
      { name: 'TRACES', value: '$(URL)/traces' },
      { name: 'IP', value: '127.0.0.1' },
    ];
    const { spec } = await settled([step], pod({ containers: [{ ...APP, env }] }));
    expect(spec.containers[0].env.map(({ name }) => name)).toEqual(['TRACES', 'IP', 'URL']);
  },
);

test.each([
  ['preStop', 60, 50],
  ['postStart', 40, 40],
])('a default %s sleep of 50s under a later grace period of %is takes %is', async (hook, gracePeriod, seconds) => {
  const sleeping = (time) => ({ lifecycle: { [hook]: { sleep: { seconds: time } } } });
  const longer = { mutator: 'patch', options: { overrides: { spec: { terminationGracePeriodSeconds: gracePeriod } } } };
  const own = { name: 'own', image: 'app', ...sleeping(30) };
  const { spec } = await settled([defaultsForAll(sleeping(50)), longer], pod({ containers: [APP, own] }));
  expect(spec.containers).toEqual([{ ...APP, ...sleeping(seconds) }, own]);
});

describe('the container of a step that matches only until it has added it', () => {
  const agent = { name: 'agent', image: 'agent' };
  const env = [{ name: 'FOR_APPS', value: '1' }];
  const steps = [
    {
      mutator: 'sidecar',
      match: { when: "!object.spec.containers.exists(c, c.name == 'agent')" },
      options: { native: false, containers: [agent] },
    },
    { mutator: 'sidecar', options: { targetTypes: ['app'], env } },
  ];

  function sentWith(containers) {
    const object = pod({ containers });
    const keys = Object.fromEntries(containers.map(({ name }) => [`k:{"name":"${name}"}`, {}]));
    object.metadata.managedFields = [{ manager: 'kubectl', fieldsV1: { 'f:spec': { 'f:containers': keys } } }];
    return object;
  }

  test('is no app on reinvocation', async () => {
    expect((await settled(steps, sentWith([APP]))).spec.containers).toEqual([{ ...APP, env }, agent]);
  });

  test("lends its name to no client's container", async () => {
    expect((await settled(steps, sentWith([APP, agent]))).spec.containers[1].env).toEqual(env);
  });
});
