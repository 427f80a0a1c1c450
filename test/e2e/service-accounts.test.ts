// A step that names another ServiceAccount gives the pod that naming it by hand gives.
import { parseYaml } from '../../src/yaml/read.ts';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { withLaterWebhook } from '../support/other-webhook.ts';
import { patchbay, scratchFolder } from '../support/processes.ts';
import { installWithOwnAccount } from '../support/own-account.ts';
import { IMAGE, pod } from '../support/requests.ts';

const MODULE = `export default {
  name: 'module',
  handles: [{ resources: ['pods'], operations: ['CREATE'] }],
  options: { safeParse: (data) => ({ success: true, data }) },
  mutate({ metadata, spec }) { spec.serviceAccountName = metadata.annotations.module; },
};`;

const named = (...names) => names.map((name) => ({ name }));
const ACCOUNTS = Object.entries({
  default: { imagePullSecrets: named('old', 'shared') },
  quiet: { imagePullSecrets: named('shared', 'new'), automountServiceAccountToken: false },
  plain: {},
}).map(([name, fields]) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name }, ...fields }));

const asking = (key) => ({ name: key, match: { when: `object.metadata.?annotations.${key}.hasValue()` } });
const naming = (key) => ({ spec: { serviceAccountName: `\${{ object.metadata.annotations.${key} }}` } });

describeWithCluster("a pod's ServiceAccount", () => {
  const folder = scratchFolder();
  const steps = [
    { ...asking('mirror'), mutator: 'images', options: { pullSecrets: ['mirror'] } },
    { ...asking('agent'), mutator: 'sidecar', options: { containers: [{ name: 'agent', image: IMAGE }] } },
    { ...asking('defaults'), mutator: 'patch', options: { defaults: naming('defaults') } },
    { ...asking('overrides'), mutator: 'patch', options: { overrides: naming('overrides') } },
    { ...asking('remove'), mutator: 'patch', options: { remove: ['/spec/serviceAccountName'] } },
    { ...asking('module'), mutator: folder.write('module.mjs', MODULE) },
    {
      name: 'moved',
      mutator: 'images',
      match: { when: "object.spec.containers[0].image.startsWith('public.example/')" },
      options: { rewrite: [{ from: 'public.example', to: 'mirror.example' }], pullSecrets: ['mirror'] },
    },
  ];
  let cluster, webhook, namespace;

  beforeAll(async () => {
    cluster = await startControlPlane();
    namespace = 'shop';
    await cluster.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels: ENFORCE } });
    for (const account of ACCOUNTS) await cluster.create(account, namespace);
    webhook = await installWithOwnAccount(cluster, steps);
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
    folder.remove();
  });

  async function stored(object) {
    const { status, body, warnings } = await cluster.dryRun(object, namespace);
    expect({ status, message: body.message, warnings }).toEqual({ status: 201, warnings: [] });
    return JSON.parse(JSON.stringify(body.spec).replaceAll(/kube-api-access-\w+/g, 'kube-api-access-x'));
  }

  async function previewed(...objects) {
    const input = objects.map((object) => JSON.stringify(object)).join('');
    const { stdout, stderr } = await patchbay(['preview', '-c', webhook.configFile, '-o', 'yaml', '-'], { input });
    return { output: parseYaml(stdout, '')[0].value, stderr };
  }

  const SENT = [
    {},
    { imagePullSecrets: named('own', 'old') },
    { automountServiceAccountToken: true },
    { automountServiceAccountToken: false },
    {
      volumes: [{ name: 'kube-api-access-own', emptyDir: {} }],
      containers: [
        {
          name: 'app',
          image: IMAGE,
          volumeMounts: [{ name: 'kube-api-access-own', mountPath: '/var/run/secrets/kubernetes.io/serviceaccount' }],
        },
      ],
    },
  ];
  const SWAPS = [
    ['defaults', undefined, 'quiet'],
    ['defaults', undefined, 'plain'],
    ['overrides', 'quiet', 'default'],
    ['overrides', 'plain', 'quiet'],
    ['remove', 'quiet', 'default'],
    ['module', undefined, 'quiet'],
  ];

  async function expectAsByHand(key, from, to) {
    for (const sent of SENT) {
      for (const others of [{}, { mirror: '', agent: '' }]) {
        const swapped = pod({ ...sent, serviceAccountName: from }, { annotations: { ...others, [key]: to } });
        const byHand = pod({ ...sent, serviceAccountName: to }, { annotations: others });
        expect({ sent, others, spec: await stored(swapped) }).toEqual({ sent, others, spec: await stored(byHand) });
      }
    }
  }

  test.each(SWAPS)('%s from %s to %s is as by hand', expectAsByHand);

  test("a later webhook's pull secret and container change nothing of that", async () => {
    const edit = ({ spec }) => {
      spec.imagePullSecrets = [...(spec.imagePullSecrets ?? []), { name: 'theirs' }];
      spec.containers.push({ name: 'theirs', image: IMAGE });
    };
    await withLaterWebhook(cluster, edit, () => expectAsByHand('defaults', undefined, 'quiet'));
  });

  test('the new account has its way', async () => {
    const { volumes, imagePullSecrets } = await stored(pod({}, { annotations: { defaults: 'quiet', mirror: '' } }));
    expect([volumes, imagePullSecrets]).toEqual([undefined, named('shared', 'new', 'mirror')]);
  });

  test.each(['false', 'true'])('the manifest can be applied again, with --server-side=%s', async (serverSide) => {
    const metadata = { name: `again-${serverSide}`, annotations: { overrides: 'quiet', mirror: '' } };
    const input = JSON.stringify(pod({ serviceAccountName: 'default' }, metadata));
    const apply = async () => {
      const args = ['apply', '-n', namespace, '-f', '-', '-o', 'json', `--server-side=${serverSide}`];
      const { stdout, stderr } = await cluster.kubectl(args, { input });
      expect(stderr).toBe('');
      return JSON.parse(stdout).spec;
    };
    const created = await apply();
    expect(await apply()).toEqual(created);
  });

  describe('preview -o yaml', () => {
    test.each([
      [{ mirror: '' }, named('old', 'shared', 'mirror')],
      [{ mirror: '', defaults: 'quiet' }, named('shared', 'new', 'mirror')],
      [{ defaults: 'plain' }, undefined],
    ])("with %j writes the account's pull secrets too", async (annotations, secrets) => {
      const written = pod({}, { annotations });
      const { output, stderr } = await previewed(written, ...ACCOUNTS);
      expect([output.spec.imagePullSecrets, stderr]).toEqual([secrets, '']);
      expect(await stored(output)).toEqual(await stored(written));
    });

    test.each([
      ['and writes the rest', pod({}, { annotations: { mirror: '', agent: '' } }), 1],
      [
        'with the edits that would keep it from them',
        pod({ containers: [{ name: 'app', image: 'public.example/app' }] }),
        undefined,
      ],
    ])('without the account leaves them to the webhook, %s', async (_, written, sidecars) => {
      const { output, stderr } = await previewed(written);
      expect([output.spec.imagePullSecrets, output.spec.initContainers?.length]).toEqual([undefined, sidecars]);
      expect(stderr).toContain('the webhook has to add the pull secrets');
      const spec = await stored(output);
      expect(spec.imagePullSecrets).toEqual(named('old', 'shared', 'mirror'));
      expect(spec).toEqual(await stored(written));
    });
  });

  test("without the right, a default is left out, and the client's account is not admitted", async () => {
    const untouched = await stored(pod());
    await webhook.remove();
    webhook = await installWithOwnAccount(cluster, steps, ['serviceaccounts']);
    const problem = expect.stringContaining('was not set to "quiet", since Patchbay could not read the ServiceAccount');
    const { body, warnings } = await cluster.dryRun(pod({}, { annotations: { defaults: 'quiet' } }), namespace);
    expect(body.spec).toMatchObject({ serviceAccountName: 'default', imagePullSecrets: untouched.imagePullSecrets });
    expect(warnings).toEqual([problem]);
    const chosen = pod({ serviceAccountName: 'plain' }, { annotations: { overrides: 'quiet' } });
    expect(await cluster.dryRun(chosen, namespace)).toMatchObject({ status: 403, body: { message: problem } });
    expect(await stored(pod())).toEqual(untouched);
  });
});
