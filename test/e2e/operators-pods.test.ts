// Another project's operator adds to a template, so a denial of the template alone may never come.
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { eventually, patchbay, scratchFolder } from '../support/processes.ts';
import { configDocument, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';
import { customWorkloads, definitionFor, kubernetesWorkloads, specWith } from '../support/workloads.ts';

const BAD = specWith('bad.example/app');
const { PyTorchJob, JobSet, DeploymentConfig, Rollout } = customWorkloads('train', BAD);
const KUBEFLOW_LABELS = {
  'training.kubeflow.org/job-name': 'train',
  'training.kubeflow.org/operator-name': 'pytorchjob-controller',
  'training.kubeflow.org/replica-type': 'worker',
  'training.kubeflow.org/replica-index': '0',
};

const exempting = (matchLabels) => ({
  mutator: 'images',
  except: { objectSelector: { matchLabels } },
  options: { allowed: ['good.example'] },
});
const STEPS = Object.entries({
  kubeflow: exempting(KUBEFLOW_LABELS),
  jobset: exempting({ 'jobset.sigs.k8s.io/replicatedjob-name': 'train', 'jobset.sigs.k8s.io/job-index': '0' }),
  unknown: exempting({ 'example.com/operated': 'true' }),
  present: exempting({ app: 'other' }),
  required: {
    mutator: 'require',
    options: { that: '${{ has(object.metadata.labels.team) }}', message: 'name a team' },
  },
}).map(([name, step]) => ({ name, ...step, match: { namespaces: [name] } }));

function triggered(...containers) {
  const triggers = [{ type: 'ImageChange', imageChangeParams: { containerNames: ['app'] } }];
  const template = {
    ...DeploymentConfig.spec.template,
    spec: { containers: [{ name: 'app', image: ' ' }, ...containers] },
  };
  return { ...DeploymentConfig, spec: { ...DeploymentConfig.spec, triggers, template } };
}

describeWithCluster("the pods of another project's kind", () => {
  const folder = scratchFolder();
  let cluster, webhook;

  beforeAll(async () => {
    cluster = await startControlPlane();
    for (const { name } of STEPS) await cluster.namespace({ name, labels: ENFORCE });
    for (const object of [PyTorchJob, JobSet, DeploymentConfig, Rollout]) {
      await cluster.create(definitionFor(object));
      await eventually('the definition', async () => (await cluster.dryRun(object, 'default')).status === 201);
    }
    const config = configDocument(STEPS, { workloads: { feedback: 'deny' } });
    webhook = await installWebhook(cluster, folder.write('patchbay.yaml', config));
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
    folder.remove();
  });

  const doubting = (label) => [
    expect.stringContaining(`may be denied, depending on whether its operator adds the label ${label}`),
  ];

  test.each([
    ["Kubeflow's labels are known", 'kubeflow', PyTorchJob, true, []],
    ["so are a JobSet's", 'jobset', JobSet, true, []],
    ['a label that would exempt it may yet come', 'unknown', PyTorchJob, true, doubting('example.com/operated')],
    ['so may one that an expression asks for', 'required', Rollout, true, doubting('team')],
    ['a label with another value is a sure denial', 'present', PyTorchJob, false, []],
    ["so is a missing one on Kubernetes' own kind", 'unknown', kubernetesWorkloads('web', BAD).Deployment, false, []],
    ["a trigger's image is not judged", 'present', triggered(), true, []],
    ['the one beside it is', 'present', triggered({ name: 'other', image: 'bad.example/other' }), false, []],
  ])('%s, to feedback and preview', async (_, namespace, object, allowed, warnings) => {
    const answer = await cluster.dryRun(object, namespace);
    expect({ allowed: answer.status === 201, warnings: answer.warnings }).toEqual({ allowed, warnings });
    const args = ['preview', '-c', webhook.configFile, '-n', namespace, '-o', 'json', '-'];
    const { stdout } = await patchbay(args, { input: JSON.stringify(object) });
    expect(JSON.parse(stdout)).toMatchObject([{ allowed, warnings }]);
  });

  test('the pod itself is judged by the labels that it has', async () => {
    expect((await cluster.dryRun(pod(BAD, { labels: KUBEFLOW_LABELS }), 'kubeflow')).status).toBe(201);
    expect((await cluster.dryRun(pod(BAD, { labels: KUBEFLOW_LABELS }), 'unknown')).status).toBe(403);
  });
});
