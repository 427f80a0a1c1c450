import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { LIMITS } from '../../src/server/limits.ts';
import { loopbackCertificate } from '../support/certificate.ts';
import { AUDIT, describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { eventually, ROOT, scratchFolder } from '../support/processes.ts';
import { pod } from '../support/requests.ts';
import { headOfReview, logLine, privilegedPod, sample, unfinishedUpload } from '../support/service.ts';
import { startWebhook, withWebhook } from '../support/webhook.ts';

const STEPS = [{ mutator: 'privileged' }, { mutator: join(ROOT, 'test/fixtures/server/scripted.js') }];

/** Like a Service: a new connection goes to the current endpoint, and an open one stays where it is. */
async function startService() {
  const links = [];
  const service = {
    endpoint: undefined,
    /** What the endpoint sends on the open connections reaches the client only once it has sent on them again. */
    delayAnswers() {
      for (const { client, backend } of links) {
        const late = new PassThrough();
        backend.unpipe(client).pipe(late);
        client
          .unpipe(backend)
          .resume()
          .once('data', () => late.pipe(client));
      }
    },
  };
  const server = createServer((client) => {
    const backend = connect(Number(new URL(service.endpoint.url).port), '127.0.0.1');
    links.push({ client, backend });
    client.on('error', () => backend.destroy()).pipe(backend);
    backend.on('error', () => client.destroy()).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(service, { url: `https://127.0.0.1:${server.address().port}`, close: () => server.close() });
}

describeWithCluster('serve, behind a real API server', () => {
  const folder = scratchFolder();
  const auditLog = join(folder.path, 'audit.log');
  let cluster;
  let clientCa;
  let enforced;

  beforeAll(async () => {
    const client = await loopbackCertificate();
    clientCa = folder.write('client.crt', client.cert);
    const user = { 'client-certificate': clientCa, 'client-key': folder.write('client.key', client.key) };
    const kubeConfigFile = folder.write('webhooks.conf', {
      apiVersion: 'v1',
      kind: 'Config',
      users: [{ name: '*', user }],
    });
    const apiVersion = 'apiserver.config.k8s.io/v1';
    const plugins = ['MutatingAdmissionWebhook', 'ValidatingAdmissionWebhook'].map((name) => ({
      name,
      configuration: { apiVersion, kind: 'WebhookAdmissionConfiguration', kubeConfigFile },
    }));
    const rules = [{ level: 'Metadata', verbs: ['create'], resources: [{ group: '', resources: ['pods'] }] }];
    cluster = await startControlPlane([
      `--admission-control-config-file=${folder.write('admission.json', { apiVersion, kind: 'AdmissionConfiguration', plugins })}`,
      `--audit-policy-file=${folder.write('policy.json', { apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules })}`,
      `--audit-log-path=${auditLog}`,
    ]);
    enforced = await cluster.namespace({ labels: ENFORCE });
  });
  afterAll(async () => {
    await cluster?.stop();
    folder.remove();
  });

  test("audit mode reaches the client and the API server's audit log, and warnings arrive whole", () =>
    withWebhook(cluster, STEPS, async () => {
      const audited = await cluster.dryRun(privilegedPod(), await cluster.namespace({ labels: AUDIT }));
      const summary = 'would replace /spec/containers/0/securityContext/privileged';
      expect(audited.body.spec.containers[0].securityContext.privileged).toBe(true);
      expect(audited.warnings).toContain(`patchbay audit: privileged: ${summary}`);
      const annotation = `"audit.patchbay.k8s/privileged":"${summary}"`;
      await eventually(
        'the audit event',
        () => existsSync(auditLog) && readFileSync(auditLog, 'utf8').includes(annotation),
      );

      const { warnings } = await cluster.dryRun(pod({}, { annotations: { warnings: '100' } }), enforced);
      expect(warnings.at(-1)).toContain(`and ${100 - (warnings.length - 1)} more`);
    }));

  test('a 429 is retried until there is room', () =>
    withWebhook(cluster, STEPS, async (webhook) => {
      // One holds all the room that a namespace gets, and the others are as many as may wait for it.
      const hog = () => unfinishedUpload(webhook, LIMITS.bodyBytes, headOfReview(enforced));
      const hogs = await Promise.all(Array.from({ length: 1 + LIMITS.waitingUploads }, hog));
      // The API server sends each `<` as six bytes, which makes this a review of 15 MB.
      const creation = cluster.dryRun(privilegedPod({ args: ['<'.repeat(2_500_000)] }), enforced);
      await eventually(
        'two refusals',
        async () => (await sample(webhook, 'patchbay_refused_requests_total{code="429"}')) >= 2,
      );
      for (const { socket } of hogs) socket.destroy();
      const { status, body } = await creation;
      expect([status, body.message]).toEqual([201, undefined]);
      expect(body.spec.containers[0].securityContext.privileged).toBe(false);
    }));

  test('the user hears why a review was refused', () =>
    withWebhook(cluster, STEPS, async () => {
      const containers = Array.from({ length: LIMITS.containers + 1 }, () => ({}));
      const { body } = await cluster.dryRun({ ...privilegedPod(), spec: { containers } }, enforced);
      expect(body.message).toContain('the pod has more than the limit of 10000 containers');
    }));

  test('with --client-ca and --client-name, the API server gets in and others do not', () =>
    withWebhook(
      cluster,
      STEPS,
      async (webhook) => {
        expect(
          (await cluster.dryRun(privilegedPod(), enforced)).body.spec.containers[0].securityContext.privileged,
        ).toBe(false);
        await expect(webhook.post('/mutate', {})).rejects.toThrow();
      },
      { args: ['--client-ca', clientCa, '--client-name', 'loopback'] },
    ));

  test('a replica is replaced under steady pod creation, and no admission fails', async () => {
    const service = await startService();
    const replace = async (old) => {
      const fresh = await startWebhook(STEPS, { args: ['--tls-cert', old.certFile, '--tls-key', old.keyFile] });
      const results = [];
      let creating = true;
      const create = async () => {
        while (creating) {
          const { body } = await cluster.dryRun(privilegedPod(), enforced);
          results.push(body.message ?? body.spec.containers[0].securityContext.privileged);
        }
      };
      const morePods = (count, from = results.length) => eventually('more pods', () => results.length > from + count);
      service.endpoint = old;
      const creators = Promise.all(Array.from({ length: 8 }, create));
      try {
        await morePods(40);
        old.child.kill('SIGTERM');
        // The endpoints lag: for a while, new connections still reach the replica that is going.
        await logLine(old, { msg: 'draining' });
        await morePods(10);
        service.endpoint = fresh;
        expect(await old.exited).toBe(0);
        await morePods(40);
        await logLine(fresh, { result: 'patched' });
      } finally {
        creating = false;
        await creators.finally(() => fresh.stop());
      }
      expect(new Set(results)).toEqual(new Set([false]));
    };
    const settings = { args: ['--shutdown-delay', '5'], registrationArgs: ['--url', service.url] };
    await withWebhook(cluster, STEPS, replace, settings).finally(service.close);
  });

  test('a request that crosses the end of an idle connection goes to another replica', async () => {
    const service = await startService();
    const isMutated = async () => {
      const { body } = await cluster.dryRun(privilegedPod(), enforced);
      return body.message ?? !body.spec.containers[0].securityContext.privileged;
    };
    const replace = async (old) => {
      service.endpoint = old;
      expect(await isMutated()).toBe(true);
      service.endpoint = await startWebhook(STEPS, { args: ['--tls-cert', old.certFile, '--tls-key', old.keyFile] });
      try {
        service.delayAnswers();
        old.child.kill('SIGTERM');
        expect(await old.exited).toBe(0);
        expect(await isMutated()).toBe(true);
        await logLine(service.endpoint, { result: 'patched' });
      } finally {
        await service.endpoint.stop();
      }
    };
    await withWebhook(cluster, STEPS, replace, { registrationArgs: ['--url', service.url] }).finally(service.close);
  });
});
