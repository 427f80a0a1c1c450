// What can change between `patchbay restart`'s look at a pod and that pod's replacement.
import { ApiClient } from '../../../src/cluster/client.ts';
import { findKubeConfig } from '../../../src/cluster/kubeconfig.ts';
import { disrupt } from '../../../src/restart/disruption.ts';
import { collectionPath } from '../../support/control-plane.ts';
import { describeWithControllers } from '../../support/controller-manager.ts';
import { eventually } from '../../support/processes.ts';
import { configDocument, pod } from '../../support/requests.ts';
import { agentStep, deployment, hasAgent, startFleet, workload } from './fleet.ts';

/** One that is registered for pods, and never called. */
const idleWebhook = (name, clientConfig) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'MutatingWebhookConfiguration',
  metadata: { name },
  webhooks: [
    {
      name,
      clientConfig,
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      objectSelector: { matchLabels: { wanted: 'never' } },
      rules: [{ operations: ['CREATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['pods'] }],
    },
  ],
});

describeWithControllers('patchbay restart', () => {
  let fleet;
  beforeAll(async () => void (fleet = await startFleet(() => [agentStep(1)])));
  afterAll(() => fleet?.stop());

  test('does not evict another pod that has taken the name', async () => {
    const namespace = await fleet.cluster.namespace();
    const { name, uid } = (await fleet.cluster.create(pod(), namespace)).metadata;
    const client = new ApiClient(await findKubeConfig({ kubeconfig: fleet.cluster.kubeconfig }));
    const evict = (evicted) => disrupt({ client }, { workload: { namespace }, place: { name }, evicted }, {});
    const answers = [await evict('an-earlier-pod'), await evict(uid)];
    client.close();
    expect(answers).toMatchObject([{ type: 'later', message: expect.stringMatching(/UID/) }, { type: 'accepted' }]);
  });

  test("evicts nothing while the chart's ReplicaSet has another config", () =>
    fleet.withNamespace([deployment('web')], async (namespace) => {
      const { cluster } = fleet;
      const service = { namespace: await cluster.namespace(), name: 'patchbay' };
      const ownerReferences = [
        { apiVersion: 'apps/v1', kind: 'Deployment', name: 'patchbay', uid: '1', controller: true },
      ];
      const replicaSet = workload('ReplicaSet', 'patchbay-1', { metadata: { ownerReferences } });
      const annotations = { 'patchbay.k8s/config': JSON.stringify(configDocument([agentStep(0)])) };
      Object.assign(replicaSet.spec.template.metadata, { annotations });
      await cluster.create(replicaSet, service.namespace);
      const registration = await cluster.create(idleWebhook('mutate.patchbay.k8s', { service }));
      const { status, report } = await namespace.restart('--apply');
      await cluster.must('DELETE', `${collectionPath(registration)}/${registration.metadata.name}`);
      expect([status, report.stopped?.message]).toEqual([1, expect.stringMatching(/they differ in step agent/)]);
      expect(namespace.kubelet.ended).toEqual([]);
    }));

  test('evicts nothing without the webhook, and stops if a new pod has gone past it, though a scan is only unsure', () =>
    fleet.withNamespace([], async (namespace) => {
      const { cluster } = fleet;
      await cluster.create(deployment('web'), namespace.name);
      await namespace.until(deployment('web'), { availableReplicas: 2 });
      await cluster.create(idleWebhook('other.example.com', { url: fleet.webhook.url }));
      await fleet.webhook.remove();
      await eventually('its removal', async () => {
        const { status, body } = await cluster.dryRun(pod(), namespace.name);
        return status === 201 && !hasAgent(body);
      });

      const config = cluster.folder.write('next.yaml', configDocument([agentStep(2)]));
      const unregistered = await namespace.restart('--apply', { config });
      expect([unregistered.status, unregistered.report.stopped.message, namespace.kubelet.ended]).toEqual([
        1,
        expect.stringMatching(/is not registered/),
        [],
      ]);

      await cluster.create(idleWebhook('mutate.patchbay.k8s', { url: fleet.webhook.url }));
      const { status, report } = await namespace.restart('--apply', { config });
      expect([status, report.stopped.message]).toEqual([1, expect.stringMatching(/is outdated too/)]);
      expect(await namespace.ended(1)).toHaveLength(1);
    }));
});
