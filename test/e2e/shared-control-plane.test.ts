// Test files take turns on a control plane, so nothing that one leaves behind may reach the next.
import { collectionPath, describeWithCluster, startControlPlane, testFrom } from '../support/control-plane.ts';
import { definitionOf } from '../support/policies.ts';
import { eventually } from '../support/processes.ts';
import { register } from '../support/register.ts';

const RBAC = 'rbac.authorization.k8s.io/v1';
const ADMISSION = 'admissionregistration.k8s.io/v1';
const VIEW = `/apis/${RBAC}/clusterroles/view`;
const metadata = { name: 'leftover' };
const held = { ...metadata, finalizers: ['example.com/hold'] };
const EVERYTHING = { apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*'], scope: 'Namespaced' };

const WIDGET = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: held };
const DEFINITION = definitionOf('Widget', 'widgets', 'example.com');

/** Each of these writes fails if an earlier call's objects are still there, or its webhook is still called. */
async function leaveObjects(cluster) {
  await cluster.namespace({ name: 'shop' });
  const service = { clusterIP: '127.96.0.200', ports: [{ port: 80 }] };
  await cluster.create({ apiVersion: 'v1', kind: 'Service', metadata: held, spec: service }, 'shop');
  await cluster.create({ apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata, provisioner: 'none' });
  await cluster.create({
    apiVersion: RBAC,
    kind: 'ClusterRoleBinding',
    metadata,
    roleRef: { kind: 'ClusterRole', name: 'view' },
  });
  await cluster.must('DELETE', VIEW);
  await cluster.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', DEFINITION);
  await eventually('the CRD', () => cluster.must('GET', collectionPath(WIDGET)));
  await cluster.create(WIDGET, 'shop');
  const entry = {
    name: 'leftover.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { url: `${cluster.url}/no-such-webhook` },
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } },
    rules: [EVERYTHING],
  };
  await register(cluster, [
    { apiVersion: ADMISSION, kind: 'MutatingWebhookConfiguration', metadata, webhooks: [entry] },
  ]);
}

async function withControlPlane(body) {
  const cluster = await startControlPlane();
  try {
    await body(cluster);
    return cluster.url;
  } finally {
    await cluster.stop();
  }
}

describeWithCluster('a shared control plane', () => {
  test('is used again, without the objects, CRDs and webhooks that were left in it', async () => {
    const first = await withControlPlane(leaveObjects);
    const second = await withControlPlane(async (cluster) => {
      expect((await cluster.request('GET', collectionPath(WIDGET))).status).toBe(404);
      await leaveObjects(cluster);
    });
    expect(second).toBe(first);
  });

  testFrom('1.30')('is not used again if an admission policy was left bound in it', async () => {
    const url = await withControlPlane(async (cluster) => {
      const path = `/apis/${ADMISSION}/validatingadmissionpolicybindings`;
      await cluster.must('POST', path, { metadata, spec: { policyName: 'absent', validationActions: ['Deny'] } });
    });
    expect(await withControlPlane(() => {})).not.toBe(url);
  });
});
