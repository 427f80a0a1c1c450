import { randomUUID } from 'node:crypto';
import { collectionPath } from './cluster-client.ts';
import { eventually } from './processes.ts';

/**
 * Creates webhook configurations, and waits until the API server acts on them. To tell, each gets one more entry,
 * whose call always fails, for one marked ConfigMap. Gives a function that undoes it all.
 */
export async function register(cluster, configurations) {
  const undo = [];
  for (const configuration of configurations) {
    const mark = { 'test.patchbay.k8s/probe': randomUUID() };
    const probe = {
      name: 'probe.patchbay.k8s',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      clientConfig: { url: `${cluster.url}/no-such-webhook` },
      objectSelector: { matchLabels: mark },
      rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
    };
    const isActive = async () => {
      const { text } = await cluster.dryRun(
        { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'probe', labels: mark } },
        'kube-system',
      );
      return text.includes(probe.name);
    };
    await cluster.create({ ...configuration, webhooks: [...configuration.webhooks, probe] });
    await eventually(`${configuration.kind} to take effect`, isActive);
    undo.push(async () => {
      await cluster.must('DELETE', `${collectionPath(configuration)}/${configuration.metadata.name}`);
      await eventually(`${configuration.kind} to go`, async () => !(await isActive()));
    });
  }
  return async () => {
    for (const remove of undo) await remove();
  };
}
