// What `sidecar` and `patch` do across variables, steps and calls.
import { admit } from '../../../src/engine/admit.ts';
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
