// Imported steps beside a webhook that injects a proxy, which the old engine ran before and so never saw.
import {
  applying,
  bound,
  describeWithPolicies,
  labelling,
  patching,
  setPolicies,
  startWithPolicies,
} from '../support/admission-policies.ts';
import { ENFORCE } from '../support/control-plane.ts';
import { modelledAnswer } from '../support/gatekeeper.ts';
import { imported } from '../support/imports.ts';
import { installOtherWebhook } from '../support/other-webhook.ts';
import { gatekeeper, gatekeeperWebhook } from '../support/policies.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { withWebhook } from '../support/webhook.ts';

const PODS = [
  pod(),
  pod({ initContainers: [{ name: 'setup', image: IMAGE }], volumes: [{ name: 'tmp', emptyDir: {} }] }),
];

/** Adds to each list, and to one of them in front. */
const injector =
  (name) =>
  ({ spec }) => {
    spec.containers.unshift({ name, image: 'proxy:1' });
    (spec.initContainers ??= []).push({ name: `${name}-init`, image: 'proxy:1' });
    (spec.volumes ??= []).push({ name, emptyDir: {} });
  };

describeWithPolicies('beside injecting webhooks', () => {
  let cluster, namespace;
  const removals = [];
  beforeAll(async () => {
    cluster = await startWithPolicies();
    namespace = await cluster.namespace({ labels: ENFORCE });
    // One is called before Patchbay, and the other makes the API server call Patchbay again.
    for (const name of ['istio', 'vault']) removals.push(await installOtherWebhook(cluster, name, injector(name)));
  });
  afterAll(async () => {
    for (const remove of removals) await remove();
    await cluster?.stop();
  });

  async function stored() {
    const results = await Promise.all(PODS.map((one) => cluster.dryRun(one, namespace)));
    expect(results.map(({ body }) => body.message)).toEqual(PODS.map(() => undefined));
    const text = JSON.stringify(results.map(({ body }) => ({ labels: body.metadata.labels, spec: body.spec })));
    return JSON.parse(text.replace(/kube-api-access-\w{5}/g, 'token'));
  }

  async function storedWithImport(...documents) {
    const { failures, text } = await imported(...documents);
    expect(failures).toEqual([]);
    return withWebhook(cluster, cluster.folder.write('imported.yaml', text), stored);
  }

  const imagesIn = ({ spec }) => spec.containers.map(({ image }) => image);

  test("a MutatingAdmissionPolicy's step stores the same pods as the policy", async () => {
    const images = (value) =>
      applying(
        `Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, image: ${value}})}}`,
      );
    const policies = [
      ...bound('a', [
        labelling('containers', 'string(size(object.spec.containers))'),
        patching("[JSONPatch{op: 'add', path: '/spec/containers/0/workingDir', value: '/first'}]"),
        applying(
          "Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'own', image: 'own:1'}]}}",
        ),
        labelling('volumes', 'string(size(object.spec.volumes))'),
      ]),
      // No sample shows that these two change their own results: the one for ever, and the other once more.
      ...bound('b', [images("c.name == 'app' || c.image == 'proxy:1' ? 'mirror/' + c.image : c.image")]),
      ...bound('c', [
        labelling(
          'runs',
          "size(object.spec.containers[0].name) != 3 ? '0' : has(object.metadata.labels) && 'runs' in object.metadata.labels ? '2' : '1'",
        ),
      ]),
    ];
    await setPolicies(cluster, policies);
    const expected = await stored();
    await setPolicies(cluster, []);
    expect(imagesIn(expected[0])).toEqual(['proxy:1', 'proxy:1', `mirror/${IMAGE}`]);
    expect(expected[0].labels).toMatchObject({ containers: '1', runs: '1' });
    expect(await storedWithImport(...policies)).toEqual(expected);
  });

  describe("Gatekeeper's mutators", () => {
    const mustExist = (subPath) => ({ pathTests: [{ subPath, condition: 'MustExist' }] });
    const mutators = [
      ['Assign', 'spec.containers[name: *].securityContext.runAsUser', { assign: { value: 1000 } }],
      ['Assign', 'spec.initContainers[name: *].workingDir', { assign: { value: '/work' } }],
      [
        'Assign',
        'spec.containers[name: istio].tty',
        { assign: { value: true }, ...mustExist('spec.containers[name: istio]') },
      ],
      [
        'Assign',
        'spec.volumes[name: *].emptyDir.sizeLimit',
        { assign: { value: '1Gi' }, ...mustExist('spec.volumes[name: *].emptyDir') },
      ],
      ['AssignImage', 'spec.containers[name: *].image', { assignDomain: 'mirror.example' }],
      ['ModifySet', 'spec.containers[name: *].args', { values: { fromList: ['-v'] } }],
    ].map((fields, index) => gatekeeper(...fields, {}, `mutator-${index}`));

    test.each([
      ['Never', 'proxy:1'],
      ['IfNeeded', 'mirror.example/proxy:1'],
    ])('with reinvocationPolicy %s give the same pods as a stand-in for it', async (reinvocationPolicy, proxy) => {
      const registration = gatekeeperWebhook({ reinvocationPolicy });
      const standIn = (object) => Object.assign(object, modelledAnswer(mutators, object));
      const remove = await installOtherWebhook(cluster, registration.metadata.name, standIn, reinvocationPolicy);
      const expected = await stored().finally(remove);
      expect(imagesIn(expected[0]).slice(0, 2)).toEqual([proxy, proxy]);
      expect(await storedWithImport(registration, ...mutators)).toEqual(expected);
    });
  });
});
