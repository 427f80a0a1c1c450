// The chart's CronJob: its own command line, under its own account, with real RBAC.
import { ofKind, render } from '../../support/chart.ts';
import { collectionPath } from '../../support/control-plane.ts';
import { describeWithControllers } from '../../support/controller-manager.ts';
import { patchbay } from '../../support/processes.ts';
import { configDocument } from '../../support/requests.ts';
import { labelling, namespaceConfig } from '../../support/tenancy.ts';
import { agentStep, deployment, hasAgent, outcomesOf, startFleet } from './fleet.ts';

const labelled = (label) => ({ objectSelector: { matchLabels: { [label]: 'yes' } } });
const CONFIG = {
  ...configDocument([
    agentStep(),
    {
      name: 'ca',
      mutator: 'sidecar',
      match: labelled('trusting'),
      options: { volumes: [{ name: 'ca', configMap: { items: [{ key: 'ca', path: 'ca' }], name: 'ca-bundle' } }] },
    },
    { name: 'size', mutator: 'labels', options: { labels: { size: '${{ reads.sizes.data.size }}' } } },
    {
      name: 'tier',
      mutator: 'labels',
      match: labelled('tiered'),
      options: { labels: { tier: "${{ reads.?settings.data.tier.orValue('basic') }}" } },
    },
    { name: 'follower', mutator: 'labels', match: labelled('own'), options: { labels: { followed: 'yes' } } },
    { mutator: 'protect', options: { apiResources: ['secrets'] } },
  ]),
  reads: {
    sizes: { apiResource: 'configmaps', namespace: 'platform', name: 'sizes' },
    settings: { apiResource: 'configmaps', name: 'team-settings' },
  },
  tenants: { mutators: ['labels'] },
  exceptions: { namespace: 'platform' },
};
const SCHEDULED = { config: CONFIG, restart: { schedule: '0 3 * * *' } };
const ACCOUNT = 'system:serviceaccount:patchbay:patchbay-restart';
const ALLOWED = { labels: { 'patchbay.k8s/restart': 'allowed' } };

const isOfRestart = ({ metadata }) => metadata.labels?.['app.kubernetes.io/component'] === 'restart';
const configMap = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const argsOf = (objects) => ofKind(objects, 'CronJob').spec.jobTemplate.spec.template.spec.containers[0].args;

describeWithControllers("the chart's restart.schedule", () => {
  let fleet, rendered, kubeconfig;
  beforeAll(async () => {
    rendered = await render(SCHEDULED);
    fleet = await startFleet(async (cluster) => {
      await cluster.namespace({ name: 'patchbay', labels: { 'pod-security.kubernetes.io/warn': 'restricted' } });
      await cluster.create(configMap('sizes', { size: 'small' }), await cluster.namespace({ name: 'platform' }));
      for (const object of rendered.filter((one) => isOfRestart(one) || one.kind === 'CustomResourceDefinition')) {
        const path = `${collectionPath(object, object.metadata.namespace)}?fieldValidation=Strict`;
        const { status, warnings } = await cluster.request('POST', path, object);
        expect([object.kind, status, warnings]).toEqual([object.kind, 201, []]);
      }
      const token = '/api/v1/namespaces/patchbay/serviceaccounts/patchbay-restart/token';
      kubeconfig = cluster.kubeconfigFor((await cluster.must('POST', token, {})).status.token);
      return cluster.folder.write('patchbay.yaml', CONFIG);
    });
  });
  afterAll(() => fleet?.stop());

  async function runCronJob() {
    const { annotations } = ofKind(rendered, 'CronJob').spec.jobTemplate.spec.template.metadata;
    const file = fleet.cluster.folder.write('mounted.yaml', annotations['patchbay.k8s/config']);
    const args = argsOf(rendered).map((arg) => arg.replace('/app/config/patchbay.yaml', file));
    const { status, stdout } = await patchbay([...args, '--kubeconfig', kubeconfig, '--soak=0s', '-o', 'json']);
    return { status, ...JSON.parse(stdout) };
  }

  test('it restarts only where that is allowed, and never for what a tenant has changed', async () => {
    const [shop, closed, team] = await Promise.all([
      fleet.namespace([deployment('web'), deployment('trusting', { labels: { trusting: 'yes' } })], ALLOWED),
      fleet.namespace([deployment('closed')]),
      fleet.namespace([], ALLOWED),
    ]);
    for (const object of [deployment('own'), deployment('tiered', { labels: { tiered: 'yes' } })]) {
      await fleet.cluster.create(object, team.name);
      await team.until(object, { availableReplicas: 2 });
    }
    await fleet.cluster.create(configMap('team-settings', { tier: 'gold' }), team.name);
    // The tenant's label also makes one of the platform's steps match.
    await fleet.cluster.create(namespaceConfig('mine', labelling({ own: 'yes' })), team.name);

    const report = await runCronJob();
    expect(report).toMatchObject({ status: 0, stopped: null, unread: [], notes: [] });
    expect(outcomesOf(report)).toEqual({
      web: 'restarted',
      trusting: 'missing-configmap',
      own: 'tenant-change',
      tiered: 'tenant-change',
    });
    expect((await shop.pods('web')).filter(hasAgent)).toHaveLength(2);
    expect([closed.kubelet.ended, team.kubelet.ended]).toEqual([[], []]);
    expect(outcomesOf((await team.restart()).report)).toEqual({ own: 'pending', tiered: 'pending' });
  });

  test('an eviction that is forbidden in one namespace is named, and the others go on', async () => {
    const labels = { batch: 'two' };
    const first = await fleet.namespace([deployment('refused')], { labels });
    const second = await fleet.namespace([deployment('granted')], { labels });
    const role = rendered.find((one) => isOfRestart(one) && one.kind === 'ClusterRole');
    const subjects = [{ kind: 'ServiceAccount', namespace: first.name, name: 'default' }];
    const binding = (kind, name) => ({
      apiVersion: role.apiVersion,
      kind,
      metadata: { name },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
      subjects,
    });
    const reading = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }];
    await fleet.cluster.create({ ...role, metadata: { name: 'reader' }, rules: reading });
    await fleet.cluster.create(binding('ClusterRoleBinding', 'reader'));
    await fleet.cluster.create(binding('RoleBinding', role.metadata.name), second.name);
    const { status: issued } = await fleet.cluster.must(
      'POST',
      `/api/v1/namespaces/${first.name}/serviceaccounts/default/token`,
      {},
    );

    const settings = { kubeconfig: fleet.cluster.kubeconfigFor(issued.token) };
    const { status, report } = await fleet.restart('-A --namespace-selector batch=two --apply', settings);
    expect([status, outcomesOf(report)]).toEqual([1, { refused: 'failed', granted: 'restarted' }]);
    expect(report.workloads.find(({ name }) => name === 'refused').message).toMatch(/forbidden/);

    // Nor does a run that cannot write its state evict anything.
    const stateless = await fleet.restart(`-n ${first.name} --state patchbay/patchbay-restart --apply`, settings);
    expect([stateless.status, stateless.report.stopped.message]).toEqual([1, expect.stringMatching(/could not write/)]);
    expect(first.kubelet.ended).toEqual([]);
  });

  test.each([
    [true, 'create', 'pods/eviction', 'shop'],
    [true, 'list', 'resourcequotas', 'shop'],
    [true, 'patch', 'configmaps', 'patchbay', 'patchbay-restart'],
    [true, 'get', 'configmaps', 'platform', 'sizes'],
    [true, 'get', 'configmaps', 'shop', 'team-settings'],
    [false, 'get', 'configmaps', 'shop', 'sizes'],
    [false, 'get', 'configmaps', 'patchbay', 'other'],
    [false, 'list', 'configmaps', 'platform'],
    [false, 'patch', 'configmaps', 'patchbay', 'other'],
    [false, 'create', 'configmaps', 'patchbay'],
    [false, 'patch', 'configmaps', 'shop', 'patchbay-restart'],
    [false, 'list', 'secrets', 'shop'],
    [false, 'get', 'secrets', 'patchbay', 'patchbay-tls'],
    [false, 'create', 'pods', 'shop'],
    [false, 'delete', 'pods', 'shop'],
    [false, 'patch', 'deployments.apps', 'shop'],
    [false, 'list', 'stepexceptions.patchbay.k8s', 'shop'],
  ])('it is %s that its account may %s %s in %s', async (allowed, ...[verb, apiResource, namespace, name]) => {
    const [, resource, subresource, group] = /^([^./]+)(?:\/(.*)|\.(.*))?$/.exec(apiResource);
    const { status } = await fleet.cluster.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', {
      spec: { user: ACCOUNT, resourceAttributes: { verb, group, resource, subresource, namespace, name } },
    });
    expect(status.allowed).toBe(allowed);
  });

  test('it is off by default, and changes nothing else', async () => {
    expect(await render({ config: CONFIG })).toEqual(rendered.filter((one) => !isOfRestart(one)));
  });

  test("it follows the webhook's config flags, and only `rollouts` lets it patch Deployments", async () => {
    const objects = await render({
      fullnameOverride: 'x'.repeat(63),
      extraArgs: ['-c', '/etc/a.yaml', '--log-level', 'debug', '--values=/etc/b.yaml'],
      restart: { schedule: '@daily', timeZone: 'Europe/Berlin', rollouts: true, extraArgs: ['--max=5'] },
    });
    expect(argsOf(objects).slice(-5)).toEqual(['--rollouts', '--max=5', '-c', '/etc/a.yaml', '--values=/etc/b.yaml']);
    expect((await fleet.cluster.dryRun(ofKind(objects, 'CronJob'), 'patchbay')).status).toBe(201);
    const { rules } = objects.find((one) => isOfRestart(one) && one.kind === 'ClusterRole');
    expect(rules).toContainEqual({ apiGroups: ['apps'], resources: ['deployments'], verbs: ['patch'] });
  });
});
