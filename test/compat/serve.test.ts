// The routes, the metrics and the log of a webhook without a cluster.
import { loopbackCertificate } from '../support/certificate.ts';
import { exchange } from '../support/http.ts';
import { IMAGE, pod } from '../support/requests.ts';
import { logLine, patchIn, privilegedPod, reviewOf } from '../support/service.ts';
import { startWebhook } from '../support/webhook.ts';
import { kubernetesWorkloads } from '../support/workloads.ts';
import { userProject } from './project.ts';
import { expectAsReleased } from './recording.ts';
import { metricsIn, outcomesOf, patched, summaryOf } from './results.ts';

const project = userProject();
const greedy = { containers: [{ name: 'app', image: IMAGE, resources: { limits: { memory: '8Gi' } } }] };
const REVIEWS = {
  privileged: reviewOf(privilegedPod(), { uid: 'privileged', dryRun: true }),
  greedy: reviewOf(pod(greedy), { uid: 'greedy' }),
  workload: reviewOf(kubernetesWorkloads('greedy', greedy).Deployment, { uid: 'workload' }),
  v1beta1: { ...reviewOf(pod(), { uid: 'v1beta1' }), apiVersion: 'admission.k8s.io/v1beta1' },
};
const POD_ROUTES = ['/mutate', '/mutate/audit', '/validate'];
const FEEDBACK_ROUTES = ['/feedback', '/feedback/audit'];

describe('a webhook that has answered some requests', () => {
  const answers = {};
  const statuses = {};
  let webhook;

  async function answerTo(route, review) {
    const answer = await webhook.post(route, review);
    const { apiVersion, kind, response } = answer.body;
    const { uid, allowed, status, warnings, patchType, auditAnnotations } = response;
    expect([answer.status, apiVersion, kind, uid]).toEqual([200, review.apiVersion, review.kind, review.request.uid]);
    const object = patchType && patched(review.request.object, patchIn(answer));
    return {
      verdict: summaryOf({ allowed, code: status?.code, object }),
      warns: warnings?.length > 0 || undefined,
      auditAnnotations: auditAnnotations && Object.keys(auditAnnotations).sort().join(' '),
    };
  }

  beforeAll(async () => {
    const args = ['--namespace-file', project.path('namespaces.yaml')];
    webhook = await startWebhook(project.path('every-mutator.yaml'), { args });
    for (const [name, review] of Object.entries(REVIEWS)) {
      for (const route of name === 'workload' ? FEEDBACK_ROUTES : POD_ROUTES)
        answers[`${name} ${route}`] = await answerTo(`${route}?timeout=10s`, review);
    }
    const note = async (title, answer) => (statuses[title] = (await answer).status);
    for (const route of [...POD_ROUTES, ...FEEDBACK_ROUTES, '/validate/custom-resources']) {
      await note(`POST ${route} without a review`, webhook.post(route, {}));
      await note(`GET ${route}`, webhook.post(route));
    }
    await note('POST /mutate without JSON', webhook.post('/mutate', '{'));
    await note('POST /absent', webhook.post('/absent', {}));
    for (const route of ['/healthz', '/readyz', '/metrics', '/absent'])
      await note(`GET ${route} on the metrics port`, exchange(webhook.metricsUrl + route));
  });
  afterAll(() => webhook?.stop());

  test('gave the same answers', () => expectAsReleased('serve', 'answers', answers));

  test('gave the same status codes', () => expectAsReleased('serve', 'statuses', statuses));

  test('has the same metrics', async () => {
    const text = await webhook.metrics();
    expectAsReleased('serve', 'metrics', metricsIn(text));
    for (const name of [
      'process_cpu_seconds_total',
      'process_resident_memory_bytes',
      'nodejs_eventloop_lag_p99_seconds',
    ])
      expect(text).toContain(`\n${name} `);
  });

  test.each([
    ['a change', { msg: 'admission', route: '/mutate', uid: 'privileged' }],
    ['a denial', { msg: 'admission', route: '/validate', uid: 'greedy' }],
    ['feedback', { msg: 'feedback', route: '/feedback' }],
    ['a refusal', { msg: 'refused', code: 404 }],
  ])('logs the same fields for %s', async (title, fields) => {
    const { time, ms, reason, client, steps, ...line } = await logLine(webhook, fields);
    const varying = Object.entries({ time, ms, reason, client }).filter(([, value]) => value !== undefined);
    const types = Object.fromEntries(varying.map(([key, value]) => [key, typeof value]));
    expectAsReleased('serve', `log of ${title}`, { ...line, ...types, steps: steps && outcomesOf(steps) });
  });

  test('ends with status 0 on SIGTERM', async () => expect(await webhook.stop('SIGTERM')).toBe(0));
});

test('--client-ca, --client-name and --log-level have the same effect', async () => {
  const client = await loopbackCertificate();
  const args = ['--client-ca', project.write('ca.crt', client.cert), '--client-name', 'other', '--log-level', 'warn'];
  const webhook = await startWebhook(project.path('every-mutator.yaml'), { args });
  try {
    await expect(webhook.post('/mutate', REVIEWS.v1beta1)).rejects.toThrow();
    expect((await webhook.post('/mutate', REVIEWS.v1beta1, client)).status).toBe(403);
    await logLine(webhook, { msg: 'refused', code: 403 });
    expect(webhook.output()).not.toContain('listening');
  } finally {
    await webhook.stop();
  }
});
