// `serve` under an account of its own, with real RBAC.
import { writeFileSync } from 'node:fs';
import { describeWithCluster, startControlPlane } from '../support/control-plane.ts';
import { eventually } from '../support/processes.ts';
import { configDocument } from '../support/requests.ts';
import { logLine } from '../support/service.ts';
import { registrationOf, startWebhook } from '../support/webhook.ts';

const MISSING = { msg: 'RBAC rights are missing, so what depends on those reads is left out or denied' };
const STEPS = [
  { mutator: 'eviction-hold' },
  { mutator: 'patch', name: 'sandbox', options: { overrides: { spec: { runtimeClassName: 'gvisor' } } } },
];

describeWithCluster("serve's rights", () => {
  let cluster, namespace, webhook;
  beforeAll(async () => {
    cluster = await startControlPlane();
    namespace = await cluster.namespace();
  });
  afterAll(async () => {
    await webhook?.stop();
    await cluster?.stop();
  });

  async function register(configFile) {
    const printed = await registrationOf({ ...webhook, configFile }, ['--service-account', `${namespace}/default`]);
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: printed.filter((one) => !one.webhooks) });
    expect(await cluster.kubectl(['apply', '-f', '-'], { input })).toMatchObject({ status: 0, stderr: '' });
  }
  const may = async (...words) =>
    (await cluster.kubectl(['auth', 'can-i', '-A', `--as=system:serviceaccount:${namespace}:default`, ...words]))
      .status === 0;

  test('it names those that it lacks, until the output of registration has granted them', async () => {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/default/token`;
    const kubeconfig = cluster.kubeconfigFor((await cluster.must('POST', path, {})).status.token);
    webhook = await startWebhook(STEPS, { args: ['--kubeconfig', kubeconfig], isReady: false });
    await register(cluster.folder.write('earlier.yaml', configDocument([{ mutator: 'disruption-budget' }])));
    expect((await logLine(webhook, MISSING)).problems).toEqual(
      expect.arrayContaining([
        'get pods in all namespaces, for step eviction-hold',
        'get runtimeclasses.node.k8s.io in all namespaces, for step sandbox, feedback',
        'list storageclasses.storage.k8s.io in all namespaces, for feedback',
      ]),
    );

    await register(webhook.configFile);
    await eventually('the role', () => may('get', 'pods'));
    // A reload has the rights checked at once, and not within a minute.
    writeFileSync(webhook.configFile, JSON.stringify(configDocument(STEPS.toReversed())));
    await logLine(webhook, { msg: 'no RBAC right is missing' });
    for (const words of ['get secrets', 'get configmaps', 'list pods', 'patch pods', 'patch namespaces'])
      expect([words, await may(...words.split(' '))]).toEqual([words, false]);
  });
});
