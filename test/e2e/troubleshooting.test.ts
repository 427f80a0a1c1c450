// The manual lists the errors of the API server and of a replica in the words that they really use.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { loopbackCertificate } from '../support/certificate.ts';
import { describeWithCluster, startControlPlane } from '../support/control-plane.ts';
import { eventually, freePort, ROOT } from '../support/processes.ts';
import { register } from '../support/register.ts';
import { pod } from '../support/requests.ts';
import { startWebhook } from '../support/webhook.ts';

const PAGE = readFileSync(join(ROOT, 'docs/troubleshooting.md'), 'utf8');

describeWithCluster('the troubleshooting page', () => {
  let cluster;
  const servers = [];
  beforeAll(async () => {
    // As on most managed clusters, the API server calls a Service's endpoints, and not its cluster IP.
    cluster = await startControlPlane(['--enable-aggregator-routing']);
  });
  afterAll(async () => {
    for (const server of servers) server.close().closeAllConnections();
    await cluster?.stop();
  });

  /** A server that never answers. */
  async function silentServer({ dates, trusted, host = '127.0.0.1' } = {}) {
    const pair = await loopbackCertificate(dates);
    const server = createServer(pair).listen(0, host);
    servers.push(server);
    await once(server, 'listening');
    return { url: `https://${host}:${server.address().port}`, caBundle: btoa((trusted ?? pair).cert) };
  }

  async function serviceWithoutPods() {
    const service = { namespace: await cluster.namespace(), name: 'patchbay' };
    await cluster.create(
      { apiVersion: 'v1', kind: 'Service', metadata: service, spec: { ports: [{ port: 443 }] } },
      service.namespace,
    );
    const metadata = { name: 'patchbay', labels: { 'kubernetes.io/service-name': 'patchbay' } };
    const slice = { apiVersion: 'discovery.k8s.io/v1', kind: 'EndpointSlice', metadata, addressType: 'IPv4' };
    // Before 1.34, the API server reads Endpoints.
    for (const object of [slice, { apiVersion: 'v1', kind: 'Endpoints', metadata }])
      await cluster.create(object, service.namespace);
    return { service };
  }

  test.each([
    ['connection refused', async () => ({ url: `https://127.0.0.1:${await freePort()}` })],
    ['context deadline exceeded', () => silentServer()],
    ['certificate signed by unknown authority', async () => silentServer({ trusted: await loopbackCertificate() })],
    ['certificate has expired', () => silentServer({ dates: { notAfter: new Date(Date.now() - 1000) } })],
    ['certificate is valid for', () => silentServer({ host: '127.0.0.2' })],
    ['no endpoints available', serviceWithoutPods],
    ['service "patchbay" not found', () => ({ service: { namespace: 'gone', name: 'patchbay' } })],
  ])('%s', async (text, clientConfig) => {
    const namespace = await cluster.namespace();
    const webhook = {
      name: 'mutate.patchbay.k8s',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      timeoutSeconds: 3,
      clientConfig: await clientConfig(),
      rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    };
    const kind = { apiVersion: 'admissionregistration.k8s.io/v1', kind: 'MutatingWebhookConfiguration' };
    const unregister = await register(cluster, [{ ...kind, metadata: { name: 'patchbay' }, webhooks: [webhook] }]);
    const { body } = await cluster.dryRun(pod(), namespace).finally(unregister);
    expect(body.message).toMatch(new RegExp(`failed calling webhook.*${text}`));
    expect(PAGE).toContain(`\`${text}\``);
  });

  // The kubelet's events do not have the body of /readyz, so the page must go by the log.
  test('a replica without its rights logs what the page quotes', async () => {
    const account = `/api/v1/namespaces/${await cluster.namespace()}/serviceaccounts/default`;
    const { token } = (await cluster.must('POST', `${account}/token`, { spec: {} })).status;
    const replica = await startWebhook([], { args: ['--kubeconfig', cluster.kubeconfigFor(token)], isReady: false });
    try {
      await eventually('the log line', () => /is forbidden.*cannot watch/.test(replica.output()));
    } finally {
      await replica.stop();
    }
    expect(PAGE).toContain('`cannot watch`, with `is forbidden`');
  });
});
