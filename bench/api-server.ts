// What a client waits for one dry-run pod creation, with each server in a namespace of its own.
import { ENFORCE, startControlPlane } from '../test/support/control-plane.ts';
import { objectsIn } from '../test/support/corpus.ts';
import { eventually } from '../test/support/processes.ts';
import { register, registrationOf, startWebhook } from '../test/support/webhook.ts';
import { startBaseline, startPepr } from './peers.ts';
import { assertSamePod, CONFIG, jobFile, POD } from './job.ts';
import { interleaved, milliseconds } from './measure.ts';

const NAME = 'kubernetes.io/metadata.name';
const POLICIES = [
  '--feature-gates=MutatingAdmissionPolicy=true',
  '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
];

function peerRegistration(namespace, { url, ca }, path) {
  const webhook = {
    name: `${namespace}.example.com`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { url: url + path, caBundle: Buffer.from(ca).toString('base64') },
    namespaceSelector: { matchLabels: { [NAME]: namespace } },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
  };
  return {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: namespace },
    webhooks: [webhook],
  };
}

function onlyIn(configuration, namespaces, changes = {}) {
  const webhooks = configuration.webhooks.map((webhook) => ({
    ...webhook,
    ...changes,
    namespaceSelector: {
      matchExpressions: [
        ...webhook.namespaceSelector.matchExpressions,
        { key: NAME, operator: 'In', values: namespaces },
      ],
    },
  }));
  return { ...configuration, metadata: { name: namespaces.join('.') }, webhooks };
}

export default async function apiServer() {
  const cluster = await startControlPlane(POLICIES);
  const running = [cluster];
  const started = (server) => (running.push(server), server);
  try {
    const patchbays = ['called-once', 'mutating', 'both'];
    const namespaces = ['none', 'baseline', 'reference-job', 'pepr', ...patchbays];
    for (const name of namespaces) await cluster.namespace({ name, labels: patchbays.includes(name) ? ENFORCE : {} });
    for (const object of objectsIn(jobFile('admission-policy.yaml'))) await cluster.create(object);
    const [mutating, validating] = await registrationOf(
      started(await startWebhook(CONFIG, { args: ['--kubeconfig', cluster.kubeconfig] })),
    );
    await register(cluster, [
      peerRegistration('baseline', started(await startBaseline(cluster)), '/patch'),
      peerRegistration('pepr', started(await startPepr(cluster)), '/mutate/p'),
      onlyIn(mutating, ['called-once'], { reinvocationPolicy: 'Never' }),
      onlyIn(mutating, ['mutating', 'both']),
      onlyIn(validating, ['both']),
    ]);

    const create = (namespace) => cluster.must('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, POD);
    await eventually('the policy', async () => (await create('reference-job')).spec.nodeSelector);
    const pods = {};
    for (const name of [...patchbays, 'reference-job', 'pepr']) pods[name] = await create(name);
    assertSamePod(pods);

    const measurements = Object.fromEntries(namespaces.map((name) => [name, () => milliseconds(() => create(name))]));
    await interleaved(1000, measurements);
    const p50 = await interleaved(1000, measurements);
    const row = (name, value) => ({ name, value, unit: 'ms' });
    return [
      row('No admission, sequential p50', p50.none),
      row('A constant one-operation patch', p50.baseline),
      row('MutatingAdmissionPolicy', p50['reference-job']),
      row('Pepr', p50.pepr),
      row('Patchbay, mutating path as registered', p50.mutating),
      row('Patchbay, the same without reinvocation', p50['called-once']),
      row("Patchbay's validating call adds", p50.both - p50.mutating),
      {
        name: 'Mutating path over MutatingAdmissionPolicy',
        value: p50.mutating / p50['reference-job'],
        unit: '×',
        limit: 1,
      },
    ];
  } finally {
    for (const server of running.reverse()) await server.stop();
  }
}
