// What `scan` says of a pod once Patchbay has been upgraded, or someone has edited the running pod.
import { ApiClient } from '../../src/cluster/client.ts';
import { findKubeConfig } from '../../src/cluster/kubeconfig.ts';
import { scanCluster } from '../../src/scan/cluster.ts';
import { ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { describeWithControllers, startControllers } from '../support/controller-manager.ts';
import { pathOf } from '../support/objects.ts';
import { installOtherWebhook } from '../support/other-webhook.ts';
import { eventually } from '../support/processes.ts';
import { configOf, IMAGE, pod } from '../support/requests.ts';
import { installWebhook } from '../support/webhook.ts';

const CURRENT = { missed: [], outdated: [], unsure: [] };
const AGENT = { name: 'agent', image: 'example.com/agent:1' };

describeWithControllers('scan', () => {
  let cluster, controllers;
  beforeAll(async () => {
    cluster = await startControlPlane();
    controllers = startControllers(cluster, ['statefulset']);
  });
  afterAll(async () => {
    await controllers?.stop();
    await cluster?.stop();
  });

  async function scan(namespace, steps, outdated) {
    const client = new ApiClient(await findKubeConfig({ kubeconfig: cluster.kubeconfig }));
    const given = { namespace, outdated, kubectl: 'kubectl', onProgress() {} };
    const report = await scanCluster(client, await configOf(steps), given).finally(() => client.close());
    const told = (owners = []) => owners.flatMap(({ name, steps }) => steps.map((step) => `${name} ${step.name}`));
    return { missed: told(report.missed), outdated: told(report.outdated), unsure: told(report.unsure) };
  }

  describe('of pods that a release without the revision admitted', () => {
    const agent = { ...AGENT, volumeMounts: [{ name: 'logs', mountPath: '/logs' }] };
    const volumes = [{ name: 'logs', emptyDir: {} }];
    const STEPS = [
      { name: 'agent', mutator: 'sidecar', options: { containers: [agent], volumes } },
      { mutator: 'privileged' },
      { mutator: 'labels', options: { labels: { team: 'a', tier: 'a' }, overwrite: true } },
    ];
    const APPLIED = { 'patchbay.k8s/applied': 'agent,privileged,labels' };
    const app = { name: 'app', image: IMAGE, resources: { requests: { cpu: '1' } } };
    const MISSED = ['copied agent', 'lacking agent', 'privileged privileged', 'relabelled labels'];

    // That release wrote neither the safe-to-evict annotation nor a request of 0.
    function asOlderRelease({ metadata, spec }) {
      if (metadata.namespace !== 'upgraded') return;
      metadata.annotations = APPLIED;
      metadata.labels = { team: 'a', tier: metadata.name === 'relabelled' ? 'b' : 'a' };
      spec.volumes = [...(spec.volumes ?? []), ...volumes];
      if (metadata.name !== 'lacking') spec.initContainers = [{ ...agent, restartPolicy: 'Always' }];
    }

    test('only those that lack the sidecar, break a restriction or brought their own record missed a step', async () => {
      await cluster.namespace({ name: 'upgraded', labels: ENFORCE });
      const stop = await installOtherWebhook(cluster, 'older', asOlderRelease);
      try {
        for (const sent of [
          pod({ containers: [app] }, { name: 'injected' }),
          pod({ containers: [app] }, { name: 'lacking' }),
          pod({ containers: [app] }, { name: 'relabelled' }),
          pod({ containers: [app] }, { name: 'copied', annotations: APPLIED }),
          pod({ containers: [{ ...app, securityContext: { privileged: true } }] }, { name: 'privileged' }),
        ])
          await cluster.create(sent, 'upgraded');
        expect(await scan('upgraded', STEPS, false)).toEqual({ ...CURRENT, missed: MISSED });
      } finally {
        await stop();
      }
      expect(await scan('upgraded', STEPS, false)).toEqual({ ...CURRENT, missed: MISSED });
      expect(await scan('upgraded', STEPS, true)).toMatchObject({
        missed: MISSED,
        outdated: expect.arrayContaining(['injected agent']),
      });
    });
  });

  describe('of pods that were edited while they ran', () => {
    const stepsWith = (image = AGENT.image) => [
      { name: 'agent', mutator: 'sidecar', options: { containers: [{ ...AGENT, image }] } },
      { mutator: 'resources', options: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '512Mi' } } },
      {
        mutator: 'labels',
        match: { annotations: { note: 'a' } },
        options: { labels: { team: 'shop', image: '${{ object.spec.containers[0].image.split(":")[1] }}' } },
      },
    ];
    const app = { name: 'app', image: 'example.com/app:1', resources: { limits: { cpu: '1', memory: '1Gi' } } };
    const metadata = { labels: { app: 'db', tier: 'a' }, annotations: { note: 'a' } };
    const containers = (change) => ({ spec: { containers: [{ name: 'app', ...change }] } });
    let webhook;
    beforeAll(async () => {
      webhook = await installWebhook(cluster, stepsWith());
    });
    afterAll(() => webhook?.stop());

    async function editedPods(subresource, patch) {
      const namespace = await cluster.namespace({ labels: ENFORCE });
      const spec = { selector: { matchLabels: { app: 'db' } }, template: { metadata, spec: { containers: [app] } } };
      const set = { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'db' }, spec };
      const path = pathOf(await cluster.create(set, namespace));
      await cluster.create(pod({ containers: [app] }, { ...metadata, name: 'bare' }), namespace);
      await eventually('the pod', async () => (await cluster.must('GET', path)).status.replicas === 1);
      for (const name of ['db-0', 'bare'])
        await cluster.must('PATCH', `/api/v1/namespaces/${namespace}/pods/${name}${subresource}?fieldManager=k`, patch);
      return namespace;
    }

    test.each([
      ['a resize', '/resize', containers({ resources: { requests: { cpu: '2' }, limits: { cpu: '2' } } })],
      ['a new image', '', containers({ image: 'example.com/app:2' })],
      ['new labels', '', { metadata: { labels: { tier: 'b', team: 'other', more: 'c' } } }],
      ['a new value of the annotation that a step matches', '', { metadata: { annotations: { note: 'b' } } }],
      ['a debug container', '/ephemeralcontainers', { spec: { ephemeralContainers: [{ name: 'sh', image: IMAGE }] } }],
    ])('%s leaves a pod current, and hides no older sidecar', async (_what, subresource, patch) => {
      const namespace = await editedPods(subresource, patch);
      expect(await scan(namespace, stepsWith(), true)).toEqual(CURRENT);
      const { outdated } = await scan(namespace, stepsWith('example.com/agent:2'), true);
      expect(outdated.sort()).toEqual(['bare agent', 'db agent']);
    });

    test("a pod that has lost a step's label has missed the step", async () => {
      const namespace = await editedPods('', { metadata: { labels: { team: null } } });
      expect((await scan(namespace, stepsWith(), false)).missed.sort()).toEqual(['bare labels', 'db labels']);
    });
  });
});
