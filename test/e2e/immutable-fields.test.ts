// The table of immutable fields, held against the API server. A field that is in it by mistake would lose a step's edit.
import { jsonEqual, withValueAt } from '../../src/kube/json.ts';
import { builtInResourceOf, formatApiResource } from '../../src/kube/kinds.ts';
import { withStoredValues } from '../../src/kube/stored-values.ts';
import { WorkBudget } from '../../src/kube/work-budget.ts';
import { describeWithCluster, serverIsAtLeast, startControlPlane } from '../support/control-plane.ts';
import { claim, configMap, deployment, job, pathOf, service } from '../support/objects.ts';

const named = (apiVersion, kind, fields) => ({ apiVersion, kind, metadata: { name: 'a' }, ...fields });
const workload = (kind) => ({ ...deployment('a'), kind });
const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });
const SELECTOR = { 'spec.selector.matchExpressions': [{ key: 'app', operator: 'Exists' }], 'spec.minReadySeconds': 5 };
const TEMPLATE = {
  'spec.template.metadata.annotations': { a: 'b' },
  'spec.template.spec.nodeSelector': { a: 'b' },
  'spec.template.spec.tolerations': [{ operator: 'Exists' }],
  'spec.template.spec.schedulingGates': [{ name: 'a' }],
  'spec.template.spec.hostname': 'a',
};
const JOB = { ...TEMPLATE, 'spec.completions': 2, 'spec.backoffLimit': 1, 'spec.podFailurePolicy': { rules: [] } };
const CLAIM = {
  'spec.storageClassName': 'b',
  'spec.volumeName': 'b',
  'spec.accessModes': ['ReadOnlyMany'],
  'spec.resources.requests.storage': '2Gi',
};
const devices = (deviceClassName) => ({ devices: { requests: [{ name: 'a', exactly: { deviceClassName } }] } });

/** An object, and values for some of its fields. Each is tried alone. */
const CASES = [
  [deployment('a'), SELECTOR],
  [workload('ReplicaSet'), SELECTOR],
  [workload('DaemonSet'), SELECTOR],
  [
    workload('StatefulSet'),
    {
      ...SELECTOR,
      'spec.serviceName': 'b',
      'spec.podManagementPolicy': 'Parallel',
      'spec.volumeClaimTemplates': [claim('a')],
    },
  ],
  [job('a'), JOB],
  [withSpec(job('a'), { suspend: true }), JOB],
  [claim('a'), CLAIM],
  [claim('a', { storageClassName: 'a', volumeName: 'a' }), CLAIM],
  [
    service('a', { type: 'LoadBalancer', externalTrafficPolicy: 'Local' }),
    { 'spec.loadBalancerClass': 'a.example/b', 'spec.clusterIP': 'None', 'spec.healthCheckNodePort': 30001 },
  ],
  [configMap('a'), { 'data.a': 'b', immutable: true }],
  [
    { ...configMap('a'), immutable: true },
    { 'data.a': 'b', immutable: false },
  ],
  [named('v1', 'Secret', {}), { type: 'a.example/b', data: { a: 'YQ==' } }],
  [named('v1', 'Secret', { immutable: true }), { data: { a: 'YQ==' } }],
  [named('v1', 'ResourceQuota', { spec: {} }), { 'spec.scopes': ['BestEffort'], 'spec.hard': { pods: '1' } }],
  [
    named('rbac.authorization.k8s.io/v1', 'RoleBinding', { roleRef: { kind: 'Role', name: 'a' } }),
    { 'roleRef.name': 'b', subjects: [{ kind: 'User', name: 'a' }] },
  ],
  [named('discovery.k8s.io/v1', 'EndpointSlice', { addressType: 'IPv4' }), { addressType: 'IPv6' }],
  ...(serverIsAtLeast('1.34')
    ? [
        [named('resource.k8s.io/v1', 'ResourceClaim', { spec: devices('a') }), { spec: devices('b') }],
        [
          named('resource.k8s.io/v1', 'ResourceClaimTemplate', { spec: { spec: devices('a') } }),
          { 'spec.spec': devices('b') },
        ],
      ]
    : []),
];

describeWithCluster('immutable fields', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startControlPlane();
  });
  afterAll(() => cluster?.stop());

  test.each(CASES.map((row) => [row[0].kind, ...row]))('of a %s are those of the table', async (_, object, values) => {
    const stored = await cluster.create(object, await cluster.namespace());
    const apiResource = formatApiResource(builtInResourceOf(stored));
    for (const [path, value] of Object.entries(values)) {
      const updated = withValueAt(stored, path.split('.'), value);
      const { status } = await cluster.request('PUT', `${pathOf(stored)}?dryRun=All`, updated);
      const versions = { updated, stored, reference: stored };
      const kept = withStoredValues(apiResource, versions, (change) => change.isImmutable, new WorkBudget(Infinity));
      expect({ path, status }).toEqual({ path, status: jsonEqual(kept, updated) ? 200 : 422 });
    }
  });
});
