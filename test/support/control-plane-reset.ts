// Takes a control plane back to how it started, for the next test file. It edits etcd directly: that reaches every kind,
// and no finalizer, webhook or missing namespace controller can hold a deletion up.
import { exchange } from './http.ts';
import { eventually } from './processes.ts';
import { register } from './register.ts';

const WEBHOOK_KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

/** Keys that the API server's own controllers keep up to date. */
const SELF_MANAGED =
  /^\/registry\/(masterleases|leases\/kube-system\/apiserver-|apiregistration|flowschemas|prioritylevel|servicecidrs|configmaps\/kube-system\/(extension-apiserver|kube-apiserver))/;

/** What the API server creates a moment after it is ready. */
const STARTING_OBJECTS = [
  ...['default', 'kube-system', 'kube-public', 'kube-node-lease'].map((name) => `/api/v1/namespaces/${name}`),
  '/api/v1/namespaces/default/services/kubernetes',
];

/** Calls etcd's JSON gateway, whose keys and values are in base64. */
async function callEtcd(etcdUrl, method, body) {
  const answer = await exchange(`${etcdUrl}/v3/kv/${method}`, { body });
  if (answer.status !== 200) throw new Error(`etcd refused ${method}: ${answer.text}`);
  return answer.body;
}

/** The API server's keys, each with its revision and, unless `keysOnly`, its value. */
async function entriesOf(etcdUrl, keysOnly) {
  const range = { key: btoa('/registry/'), range_end: btoa('/registry0'), keys_only: keysOnly };
  const { kvs } = await callEtcd(etcdUrl, 'range', range);
  return kvs.filter(({ key }) => !SELF_MANAGED.test(atob(key)));
}

const apiGroupsOf = async (cluster) => (await cluster.must('GET', '/apis')).groups.map(({ name }) => name);

/** Call it before any test has written to the control plane. */
export async function takeSnapshot(cluster, etcdUrl) {
  for (const path of STARTING_OBJECTS) await eventually(path, () => cluster.must('GET', path));
  return { entries: await entriesOf(etcdUrl, false), apiGroups: await apiGroupsOf(cluster) };
}

/** Gives false, and changes nothing, if the control plane cannot be reused. */
export async function restoreSnapshot(cluster, etcdUrl, snapshot) {
  const revisions = new Map((await entriesOf(etcdUrl, true)).map(({ key, mod_revision }) => [key, mod_revision]));
  const original = new Set(snapshot.entries.map(({ key }) => key));
  const added = [...revisions.keys()].filter((key) => !original.has(key));
  const hasAdded = (pattern) => added.some((key) => pattern.test(atob(key)));
  // The API server reloads admission policies on a timer, so one would still act for a moment after its deletion.
  if (hasAdded(/^\/registry\/\w+admissionpolicybindings\//)) return false;

  const changed = snapshot.entries.filter(({ key, mod_revision }) => revisions.get(key) !== mod_revision);
  const operations = [
    ...added.map((key) => ({ request_delete_range: { key } })),
    ...changed.map(({ key, value }) => ({ request_put: { key, value } })),
  ];
  // etcd takes at most 128 operations in a transaction.
  while (operations.length > 0) await callEtcd(etcdUrl, 'txn', { success: operations.splice(0, 128) });

  if (hasAdded(/^\/registry\/\w+webhookconfigurations\//)) {
    // The API server learns of changes in order. Once it has acted on later configurations, it has dropped these.
    const apiVersion = 'admissionregistration.k8s.io/v1';
    const later = WEBHOOK_KINDS.map((kind) => ({ apiVersion, kind, metadata: { name: 'reset' }, webhooks: [] }));
    const unregister = await register(cluster, later);
    await unregister();
  }
  await eventually('the API groups of CRDs to go', async () =>
    (await apiGroupsOf(cluster)).every((group) => snapshot.apiGroups.includes(group)),
  );
  return true;
}
