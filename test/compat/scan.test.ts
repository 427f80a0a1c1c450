// The documented fields of `scan -o json`.
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { eventually } from '../support/processes.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { kubernetesWorkloads } from '../support/workloads.ts';
import { userProject } from './project.ts';
import { expectAsReleased } from './recording.ts';
import { outcomesOf } from './results.ts';

/** `reason`, `remedy` and `notes` are for people, and their wording may change. So may the depth of `paths`. */
function withoutWording(key, value) {
  if (key === 'steps') return typeof value[0] === 'string' ? value : outcomesOf(value);
  if (['notes', 'paths'].includes(key)) return Array.isArray(value);
  return ['reason', 'remedy', 'created'].includes(key) ? typeof value : value;
}

describeWithCluster('scan -o json', () => {
  const project = userProject();
  let cluster;

  beforeAll(async () => {
    cluster = await startControlPlane();
    await cluster.namespace({ name: 'shop', labels: ENFORCE });
    await cluster.create(pod(), 'shop');
    const containers = [{ name: 'app', image: IMAGE, resources: { limits: { memory: '8Gi' } } }];
    await cluster.create(kubernetesWorkloads('greedy', { containers }).Deployment, 'shop');
  });
  afterAll(() => cluster?.stop());

  test.each([
    '-c every-mutator.yaml -A',
    '-c every-mutator.yaml -n shop --pod app --explain --context test',
    '-c examples/ca-bundle-and-proxy.yaml -n shop --outdated --baseline examples/quickstart.yaml',
    '-c every-mutator.yaml -n default',
  ])('has the same findings for %s', async (args) => {
    const { status, stdout } = await project.run(`scan -o json ${args}`, { env: { KUBECONFIG: cluster.kubeconfig } });
    const report = JSON.parse(stdout, withoutWording);
    // The API server's own namespaces vary with its version.
    report.namespaces = report.namespaces.filter((namespace) => ['shop', 'default'].includes(namespace.name));
    expectAsReleased('scan', args, { status, ...report });
  });

  test('tells the same of what it may not read', async () => {
    const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata: { name: 'pods' } };
    const subjects = [{ kind: 'ServiceAccount', name: 'default' }];
    await cluster.create(
      { ...role, rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get', 'list'] }] },
      'shop',
    );
    await cluster.create({ ...role, kind: 'RoleBinding', roleRef: { kind: 'Role', name: 'pods' }, subjects }, 'shop');
    const shop = '/api/v1/namespaces/shop';
    const { token } = (await cluster.must('POST', `${shop}/serviceaccounts/default/token`, { spec: {} })).status;
    const asAccount = { authorization: `Bearer ${token}` };
    await eventually('the permissions', () => cluster.must('GET', `${shop}/pods`, undefined, asAccount));

    const kubeconfig = cluster.kubeconfigFor(token);
    const { status, stdout } = await project.run(
      `scan -c examples/quickstart.yaml -o json -n shop --kubeconfig ${kubeconfig}`,
    );
    const { namespaces, unread } = JSON.parse(stdout, withoutWording);
    const deployments = unread.find(({ resource }) => resource.startsWith('deployments'));
    expectAsReleased('scan', 'with rights to pods only', { status, namespaces, deployments });
  });
});
