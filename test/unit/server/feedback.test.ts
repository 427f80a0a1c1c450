// What only a cluster could show is in test/e2e/feedback.test.ts.
import { warningLines } from '../../../src/engine/notices.ts';
import { feedbackOn, feedbackResult } from '../../../src/server/handlers/feedback.ts';
import { ObjectReader } from '../../../src/simulate/object-reader.ts';
import { callOf } from '../../support/calls.ts';
import { configOf, requestFor } from '../../support/requests.ts';
import { customWorkloads, ephemeralVolume, kubernetesWorkloads, specWith, TRAINER } from '../../support/workloads.ts';

const IMAGES = { mutator: 'images', options: { allowed: ['good.example'] } };
const PRIVILEGED = { mutator: 'privileged', options: { onViolation: 'deny' } };
const SIDECAR = { mutator: 'sidecar', options: { containers: [{ name: 'agent', image: 'bad.example/agent' }] } };
const requiring = (that, fields = {}) => ({
  mutator: 'require',
  options: { that: `\${{ ${that} }}`, message: 'no' },
  ...fields,
});
const [GOOD, BAD] = [specWith('good.example/app'), specWith('bad.example/app')];
const deployment = (spec) => kubernetesWorkloads('web', spec).Deployment;
const trainer = (specs) => ({
  ...customWorkloads('web', GOOD).Trainer,
  spec: { workers: specs.map((spec) => ({ template: { spec } })) },
});
const SILENT = { result: 'silent', warnings: [], denying: [] };

const denying = (steps, feedback = 'deny') => configOf(steps, { workloads: { feedback, kinds: [TRAINER] } });

async function heardUnder(config, request, { route, otherConfigs, ...settings } = {}) {
  const options = { isAudited: route === '/feedback/audit', otherConfigs };
  const feedback = await callOf(config, request, settings).compute((environment) =>
    feedbackOn(config, request, { ...environment, ...options }),
  );
  const { message, notices, denying } = feedback;
  return { result: feedbackResult(feedback), message, warnings: warningLines(notices), denying };
}

async function heard(steps, object, { feedback, request, ...options } = {}) {
  return heardUnder(await denying(steps, feedback), requestFor(object, request), options);
}

const doubting = (reason) => ({
  result: 'warned',
  warnings: [expect.stringContaining(`may be denied, depending on ${reason}`)],
});

describe('what is said', () => {
  test('warn is the default, and off may be unquoted', async () => {
    const warned = await heardUnder(await configOf([IMAGES]), requestFor(deployment(BAD)));
    expect(warned).toMatchObject({ result: 'warned', denying: ['images'] });
    for (const feedback of ['off', false]) expect(await heard([IMAGES], deployment(BAD), { feedback })).toEqual(SILENT);
  });

  test('a refusal names every step and every template, so that obeying it once is enough', async () => {
    const root = { containers: [{ ...BAD.containers[0], securityContext: { privileged: true } }] };
    const { message } = await heard(
      [IMAGES, { mutator: 'images', name: 'more', options: { allowed: ['a.example'] } }],
      trainer([root, GOOD]),
    );
    expect(
      [...message.matchAll(/the pods of (\S+) would be denied: step (\w+)/g)].map(([, ...parts]) => parts.join(' ')),
    ).toEqual(['spec.workers[0].template images', 'spec.workers[0].template more', 'spec.workers[1].template more']);
  });

  test('a skip is told once, and a step that was never reached is no skip', async () => {
    expect((await heard([SIDECAR], deployment({ ...GOOD, hostNetwork: true }))).warnings).toEqual([
      "patchbay: step sidecar would skip its pods: the pod has hostNetwork: true, so a container would join the node's network",
    ]);
    expect(await heard([requiring('false'), SIDECAR], deployment(GOOD))).toMatchObject({
      result: 'refused',
      warnings: [],
    });
  });

  test("a step's warning and its skipped failure are passed on", async () => {
    const failing = {
      mutator: 'labels',
      onError: 'skip',
      options: { labels: { a: '${{ object.metadata.labels.b }}' } },
    };
    const root = { containers: [{ ...GOOD.containers[0], securityContext: { privileged: true } }] };
    expect((await heard([failing, { mutator: 'privileged' }], deployment(root))).warnings).toEqual([
      expect.stringMatching(/^patchbay: step labels would skip its pods: it fails: /),
      expect.stringMatching(/^patchbay: step privileged would warn of its pods: /),
    ]);
  });

  test('an audited step never refuses, and its edit is news only if a denial would follow', async () => {
    const audited = (step) => ({ ...step, mode: 'audit' });
    expect(await heard([audited(SIDECAR)], deployment(GOOD))).toEqual(SILENT);
    expect(await heard([audited(IMAGES)], deployment(BAD))).toMatchObject({
      result: 'warned',
      warnings: [
        expect.stringMatching(
          /^patchbay audit: its pods would be denied if step images were enforced: step images: image/,
        ),
      ],
    });
    expect((await heard([audited(SIDECAR), IMAGES], deployment(GOOD))).warnings).toEqual([
      expect.stringMatching(
        /^patchbay audit: its pods would be denied if step sidecar were enforced: step images: image/,
      ),
    ]);
  });

  test("users' text stays on one line", async () => {
    const object = {
      ...trainer([]),
      spec: { workers: { 'a\n\u202e': { template: { spec: BAD } }, b: { template: { spec: GOOD } } } },
    };
    expect((await heard([IMAGES], object)).message).toMatch(/^the pods of spec.workers\["a\\n\\u202e"\]/);
  });

  test('nothing, on an update that leaves the templates alone, an unknown kind or a malformed workload', async () => {
    const bad = deployment(BAD);
    expect(
      await heard([IMAGES], { ...bad, spec: { ...bad.spec, replicas: 3 } }, { request: { oldObject: bad } }),
    ).toEqual(SILENT);
    expect(await heard([IMAGES], { ...bad, apiVersion: 'example.com/v1' })).toEqual(SILENT);
    for (const spec of [undefined, { containers: 5 }, { containers: [null] }, { containers: [] }])
      for (const object of [deployment(spec), trainer([spec])]) expect(await heard([IMAGES], object)).toEqual(SILENT);
  });
});

describe('no false refusal', () => {
  test('the pod comes from its controller, whoever applies the workload', async () => {
    const except = (user) => ({ ...IMAGES, except: { users: [user] } });
    expect(await heard([except('*:replicaset-controller')], deployment(BAD))).toEqual(SILENT);
    expect((await heard([except('dev')], deployment(BAD))).result).toBe('refused');
    expect(await heard([except('*:trainer-operator')], trainer([BAD]))).toMatchObject(
      doubting('the user that its operator'),
    );
  });

  test("in an audited namespace, for what enforcing would mend in the workload's own template", async () => {
    const overrides = { spec: { template: { metadata: { labels: { team: 'shop' } } } } };
    const mending = { mutator: 'patch', options: { apiResources: ['deployments.apps'], podTemplate: true, overrides } };
    const steps = [requiring('"team" in object.metadata.labels')];
    const audited = { route: '/feedback/audit' };
    expect((await heard(steps, deployment(GOOD), audited)).denying).toEqual(['require']);
    expect(await heard([mending, ...steps], deployment(GOOD), audited)).toEqual(SILENT);
  });

  test('for a made-up value', async () => {
    const hashed = requiring('object.metadata.labels["pod-template-hash"].size() > 8');
    expect(await heard([hashed], deployment(GOOD))).toMatchObject(doubting('a value that only the controller knows'));
  });

  test("but a StatefulSet's first ordinal is known", async () => {
    const { StatefulSet } = kubernetesWorkloads('web', GOOD);
    const steps = [requiring('object.metadata.name != "web-0"')];
    expect((await heard(steps, StatefulSet)).result).toBe('refused');
    expect(await heard(steps, { ...StatefulSet, spec: { ...StatefulSet.spec, ordinals: { start: 1 } } })).toEqual(
      SILENT,
    );
  });

  describe.each([IMAGES, requiring('object.spec.containers.all(c, c.image.startsWith("good.example/"))')])(
    'for an image that is yet to come, by $mutator',
    (step) => {
      const proxy = { name: 'istio-proxy', image: 'auto' };

      test.each(['auto', ' '])('%j', async (image) => {
        expect(await heard([step], deployment(specWith(image)))).toEqual(SILENT);
        expect(await heard([step], deployment({ containers: [{ ...proxy, image }, ...GOOD.containers] }))).toEqual(
          SILENT,
        );
      });

      test("from a DeploymentConfig's trigger", async () => {
        const object = customWorkloads('web', specWith('app:latest')).DeploymentConfig;
        object.spec.triggers = [{ type: 'ConfigChange' }, { imageChangeParams: { containerNames: ['app'] } }];
        expect(await heard([step], object)).toEqual(SILENT);
      });

      test('while all else is judged', async () => {
        const beside = await heard([step], deployment({ containers: [proxy, ...BAD.containers] }));
        expect(beside).toMatchObject({ result: 'refused', message: expect.not.stringContaining('auto') });
        const root = deployment({ containers: [{ ...proxy, securityContext: { privileged: true } }] });
        expect(await heard([step, PRIVILEGED], root)).toMatchObject({ result: 'refused', denying: ['privileged'] });
        const injected = deployment({ containers: [proxy] });
        expect(await heard([{ ...SIDECAR, match: { namespaces: ['*'] } }, IMAGES], injected)).toMatchObject({
          message: expect.stringContaining('/agent'),
        });
      });
    },
  );

  test.each([
    ['has(object.spec.imagePullSecrets)', deployment(GOOD), "its ServiceAccount's pull secrets"],
    ['object.spec.priority > 0', deployment({ ...GOOD, priorityClassName: 'high' }), 'its PriorityClass'],
    ['has(object.spec.priorityClassName)', deployment(GOOD), "the cluster's default PriorityClass"],
    ['has(object.spec.overhead)', deployment({ ...GOOD, runtimeClassName: 'kata' }), 'its RuntimeClass'],
    ['object.spec.containers[0].image.contains("@")', customWorkloads('web', GOOD).Service, 'the digests that Knative'],
  ])('for what the cluster supplies: %s', async (that, object, reason) => {
    expect(await heard([requiring(that)], object)).toMatchObject(doubting(reason));
  });

  test('for what could not be read, which is tried once and spares no other denial', async () => {
    const reads = [];
    const failing = ({ apiResource }) => (reads.push(apiResource), Promise.reject(new Error('forbidden')));
    const reader = { get: failing, list: failing };
    const limited = requiring('has(object.spec.containers[0].resources.limits)');
    expect(await heard([limited], deployment(GOOD), { reader })).toMatchObject(doubting("the namespace's LimitRanges"));
    expect(reads).toEqual(['limitranges']);
    const selecting = { ...IMAGES, match: { namespaceSelector: { matchLabels: { a: 'b' } } } };
    expect(await heard([selecting], deployment(BAD), { reader })).toMatchObject(
      doubting('what Patchbay could not read'),
    );
    const classed = requiring('has(object.spec.storageClassName)');
    classed.options.apiResources = ['persistentvolumeclaims'];
    const scratching = deployment({ ...GOOD, volumes: [ephemeralVolume('scratch')] });
    expect(await heard([classed], scratching, { reader })).toMatchObject(doubting('the default StorageClass'));
    expect((await heard([IMAGES], deployment(BAD), { reader })).result).toBe('refused');
  });

  test('during a rollout, unless every counting config denies', async () => {
    const [lenient, strict] = [await denying([]), await denying([requiring('false')])];
    expect(await heard([IMAGES], deployment(BAD), { otherConfigs: [strict, lenient] })).toMatchObject(
      doubting('which config stays'),
    );
    expect((await heard([IMAGES], deployment(BAD), { otherConfigs: [strict] })).result).toBe('refused');
    expect(await heard([IMAGES], deployment(GOOD), { otherConfigs: [strict] })).toEqual(SILENT);
  });
});

describe("a namespace's own objects count as they do for pods", () => {
  const object = (kind, namespace, spec) => ({
    apiVersion: 'patchbay.k8s/v1',
    kind,
    metadata: { name: 'own', namespace },
    spec,
  });
  const settings = {
    workloads: { feedback: 'deny', kinds: [TRAINER] },
    tenants: { mutators: ['sidecar'] },
    exceptions: { namespace: 'patchbay' },
  };
  async function heardWith(held, spec, workloadOf = deployment) {
    const reader = new ObjectReader([held]);
    return heardUnder(await configOf([IMAGES], settings), requestFor(workloadOf(spec)), { reader });
  }

  test('a NamespaceConfig', async () => {
    const held = object('NamespaceConfig', 'shop', { steps: [SIDECAR] });
    expect((await heardWith(held, GOOD)).message).toContain('bad.example/agent');
  });

  test('one that is ignored is named', async () => {
    const held = object('NamespaceConfig', 'shop', { steps: [PRIVILEGED] });
    expect((await heardWith(held, GOOD)).warnings).toEqual([
      expect.stringContaining('NamespaceConfig "own" is ignored'),
    ]);
  });

  test('a StepException', async () => {
    const spec = {
      steps: ['images'],
      match: { namespaces: ['shop'] },
      reason: 'a test',
      until: '2999-01-01T00:00:00Z',
    };
    const held = object('StepException', 'patchbay', spec);
    expect(await heardWith(held, BAD)).toEqual(SILENT);
    spec.match.users = ['*:trainer-operator'];
    expect(await heardWith(held, [BAD], trainer)).toMatchObject(doubting('the user that its operator'));
  });
});

describe('the budget', () => {
  const CUT_SHORT = expect.stringContaining('past the work budget of one request');

  async function withTurns(steps, object) {
    let turns = 0;
    const feedback = await heard(steps, object, { onHeavyTurn: () => turns++ });
    return { ...feedback, turns };
  }

  test('an ordinary workload waits for no turn, and a heavy one for one', async () => {
    expect(await withTurns([IMAGES], deployment(BAD))).toMatchObject({ result: 'refused', turns: 0 });
    expect(await withTurns([IMAGES], trainer([...Array(100).fill(GOOD), BAD]))).toMatchObject({
      result: 'refused',
      turns: 1,
    });
  });

  test('an audited step that could not be followed up gives no all-clear', async () => {
    const object = trainer([...Array(100).fill(GOOD), { ...GOOD, subdomain: 'last' }]);
    const last = { ...SIDECAR, mode: 'audit', match: { when: 'has(object.spec.subdomain)' } };
    expect((await heard([last, IMAGES], object)).warnings).toEqual([expect.stringContaining('too large to tell')]);
  });

  test('is shared by templates that each fit it, and running out refuses nothing', async () => {
    const env = Array.from({ length: 300 }, (_, index) => ({ name: `A${index}` }));
    const spec = { containers: [{ ...GOOD.containers[0], env }] };
    const steps = [
      requiring('object.spec.containers[0].env.all(a, object.spec.containers[0].env.exists_one(b, a.name == b.name))'),
    ];
    expect(await withTurns(steps, trainer([spec]))).toMatchObject(SILENT);
    expect(await withTurns(steps, trainer(Array(100).fill(spec)))).toMatchObject({
      result: 'warned',
      warnings: [CUT_SHORT],
      turns: 1,
    });
  });

  test('and by claims, while a denial that was found in time stands', async () => {
    const volumes = Array.from({ length: 2000 }, (_, index) => ephemeralVolume(`v${index}`, index ? 'fast' : 'gold'));
    const steps = [{ mutator: 'storage-class', options: { allowed: ['fast'] } }];
    expect(await heard(steps, deployment({ ...GOOD, volumes }))).toMatchObject({
      message: expect.stringMatching(/^its claim of volume v0 would be denied/),
      warnings: [CUT_SHORT],
    });
  });
});
