// A custom mutator, and programs that import the package.
import { join } from 'node:path';
import { PRODUCT, ROOT, run } from '../support/processes.ts';
import { IMAGE, pod, requestFor } from '../support/requests.ts';
import { withoutRevision } from '../support/revision.ts';
import { patchIn, reviewOf } from '../support/service.ts';
import { startWebhook } from '../support/webhook.ts';
import { userProject } from './project.ts';
import { expectAsReleased } from './recording.ts';
import { patched, summaryOf } from './results.ts';

const project = userProject();
const CONFIG = 'module/patchbay.yaml';

const plain = pod({ containers: [{ name: 'app', image: IMAGE, resources: { limits: { memory: '1Gi' } } }] });
const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: {} };
const ordered = ['mutate', 'validate'].flatMap((phase) =>
  ['skip', 'deny', 'conflict', 'throw'].map((order) =>
    pod({}, { name: `${order}-in-${phase}`, labels: { [phase]: order } }),
  ),
);
const others = [claim, pod({}, { name: 'exempt', labels: { exempt: 'true' } }), ...ordered];

const REQUESTS = {
  creation: requestFor(plain),
  update: requestFor(pod({ containers: [{ name: 'app', image: 'app:2' }] }), { oldObject: pod() }),
  debugging: requestFor(pod({ ephemeralContainers: [{ name: 'debug', image: 'busybox' }] }), {
    oldObject: pod(),
    subResource: 'ephemeralcontainers',
  }),
  deletion: requestFor(null, { oldObject: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } } }),
  ...Object.fromEntries(others.map((object) => [object.metadata.name, requestFor(object)])),
};

/** What the module passed to `warn`, and to `deny` or `Error`, without the words that Patchbay puts around it. */
function moduleTexts({ warnings = [], message = '' }) {
  const saw = (phase) =>
    [...new Set(warnings.flatMap((text) => new RegExp(`${phase} (\\w+: .*)`).exec(text)?.[1] ?? []))]
      .sort()
      .join('; ') || undefined;
  return { mutate: saw('mutate'), validate: saw('validate'), denial: /told .*? in \w+/.exec(message)?.[0] };
}

test.each(['/mutate', '/validate'])('the module gives the same answer on %s', async (route) => {
  const webhook = await startWebhook(project.path(CONFIG), {
    args: ['--namespace-file', project.path('namespaces.yaml')],
  });
  try {
    const answer = await webhook.post(route, reviewOf(plain));
    const { response } = answer.body;
    const object = withoutRevision(patched(plain, patchIn(answer)));
    expectAsReleased('module', route, { allowed: response.allowed, ...moduleTexts(response), object });
  } finally {
    await webhook.stop();
  }
});

test('a program that calls admit gets the same verdicts', async () => {
  const eviction = requestFor(pod(), {
    subResource: 'eviction',
    kind: { group: 'policy', version: 'v1', kind: 'Eviction' },
    object: { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: 'app' } },
  });
  const timekeeper = requestFor(plain, { userInfo: { username: 'timekeeper' } });
  const requests = { ...REQUESTS, eviction, timekeeper };
  const options = { cwd: project.path(), input: JSON.stringify(requests) };
  const { stdout, stderr } = await run(process.execPath, ['module/admit.js'], options);
  expect(stderr).toBe('');

  const { verdicts, ...rest } = JSON.parse(stdout);
  const results = Object.entries(verdicts).map(([title, verdict]) => {
    const { object, oldObject } = requests[title.split(',')[0]];
    expect(patched(object ?? oldObject, verdict.patch)).toEqual(verdict.object);
    // The docs leave open what becomes of the warnings of a step that ends early.
    const endsEarly = ordered.some(({ metadata }) => title.startsWith(metadata.name));
    return [
      title,
      {
        verdict: summaryOf({ ...verdict, object: verdict.allowed && verdict.object }),
        ...moduleTexts(endsEarly ? { message: verdict.message } : verdict),
      },
    ];
  });
  expectAsReleased('module', 'admit', { ...rest, ...Object.fromEntries(results) });
});

describe('against the declarations', () => {
  async function node(...args) {
    const { status, stdout, stderr } = await run(process.execPath, args, {
      cwd: project.path('examples/custom-mutator'),
    });
    return { status, output: stdout + stderr };
  }
  const tsc = async (...args) =>
    expect(await node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...args)).toEqual({ status: 0, output: '' });

  // `npm test` only bundles, so the checkout's own declarations may be stale.
  beforeAll(() => tsc('-p', join(PRODUCT, 'tsconfig.build.json'), '--outDir', join(project.installed, 'dist/types')));

  test('a file that uses every type compiles, and the released example compiles and passes its own test', async () => {
    project.write('examples/custom-mutator/types.ts', project.read('module/types.ts'));
    await tsc();
    const result = await node('--test', '--test-reporter=tap', 'go-memory-limit.test.js');
    expect(result).toEqual({ status: 0, output: expect.stringContaining('# pass 2') });
  });
});
