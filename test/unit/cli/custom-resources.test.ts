// NamespaceConfigs and StepExceptions in `check`, `preview` and `test`. examples/shared-cluster has more tests.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { checkCustomResources } from '../../../src/cli/check/custom-resources.ts';
import { loadConfig } from '../../../src/config/load.ts';
import { warningLines } from '../../../src/engine/notices.ts';
import { readManifests } from '../../../src/simulate/manifests.ts';
import { runTests } from '../../../src/testing/run.ts';
import { formatProblem } from '../../../src/yaml/input-error.ts';
import { previewFiles } from '../../support/imports.ts';
import { patchbay, ROOT, scratchFolder } from '../../support/processes.ts';
import { configDocument, configOf, pod } from '../../support/requests.ts';
import { stepException } from '../../support/tenancy.ts';

const EXAMPLE = join(ROOT, 'examples/shared-cluster');
const example = (name) => parse(readFileSync(join(EXAMPLE, `${name}.yaml`), 'utf8'));
const [TRACING, INCIDENT, WEB, DEBUG] = ['tracing', 'incident', 'web', 'debug-pod'].map(example);
const FORBIDDEN = {
  ...TRACING,
  spec: { steps: [{ mutator: 'patch', options: { defaults: { spec: { hostname: 'a' } } } }] },
};
const inNamespace = (object, namespace) => ({ ...object, metadata: { ...object.metadata, namespace } });
const CONFIG = await loadConfig(join(EXAMPLE, 'config'));
const BEFORE_THE_END = new Date('2027-03-01');

const folder = scratchFolder();
cpSync(EXAMPLE, folder.path, { recursive: true });
afterAll(() => folder.remove());
const run = (line, input) => patchbay(line.split(' '), { cwd: folder.path, input });

/** As `kubectl get -o yaml` prints them. */
function listOf(...objects) {
  const stored = { uid: '1', generation: 1, resourceVersion: '7', creationTimestamp: '2027-01-01T00:00:00Z' };
  const status = { conditions: [{ type: 'Ready', status: 'True' }] };
  const items = objects.map((object) => ({ ...object, metadata: { ...object.metadata, ...stored }, status }));
  return { apiVersion: 'v1', kind: 'List', metadata: { resourceVersion: '' }, items };
}

describe('check', () => {
  async function check(objects, config = CONFIG) {
    const { manifests } = await readManifests([folder.write('checked.json', listOf(...objects))]);
    const { errors, warnings } = await checkCustomResources(manifests, config);
    return [...errors, ...warnings].map(({ message }) => message);
  }

  test.each([
    ['good objects', [TRACING, WEB, inNamespace(TRACING, undefined), inNamespace(INCIDENT, undefined)], undefined],
    ['a mutator that is not listed', [FORBIDDEN], /^items\[0\].spec.steps\[0\].mutator: tenants may not use patch/],
    ['a slip in the kind', [{ ...TRACING, kind: 'NamespaceConfigs' }], /Patchbay has no "NamespaceConfigs"/],
    ['a slip in the version', [{ ...INCIDENT, apiVersion: 'patchbay.k8s/v2' }], /is in patchbay.k8s\/v1/],
    ['an exception elsewhere', [inNamespace(INCIDENT, 'shop')], /no effect: only the StepExceptions of/],
    ['a namespace that is no tenant', [inNamespace(TRACING, 'shop')], /no effect: .*tenants.match/],
    [
      'one too many',
      [...'abcdefghijk'].map((name) => ({ ...TRACING, metadata: { name, namespace: 'team-a' } })),
      /no effect: only the first 10/,
    ],
  ])('%s', async (_, objects, message) => {
    const later = objects.map((one) => (one.spec.until ? { ...one, spec: { ...one.spec, until: '2999-01-01' } } : one));
    expect(await check(later)).toEqual(message ? [expect.stringMatching(message)] : []);
  });

  test('takes files beside the config, and holds the steps against a version', async () => {
    const { status, stdout, stderr } = await run('check -c config tracing.yaml web.yaml');
    expect([status, stdout, stderr]).toEqual([0, expect.stringMatching(/3 steps.*\n.*: 1 object, no errors\n$/), '']);
    const steps = [{ mutator: 'patch', options: { defaults: { spec: { resources: { limits: { cpu: '1' } } } } } }];
    const old = await run('check - --kube-version 1.29', JSON.stringify({ ...TRACING, spec: { steps } }));
    expect([old.status, old.stderr]).toEqual([2, expect.stringMatching(/^<stdin>:1:\d+: spec.steps\[0\].*needs Kub/)]);
  });

  test('takes the empty List of a cluster that has none, but no empty input', async () => {
    const { status, stdout } = await run('check -c config -', JSON.stringify(listOf()));
    expect([status, stdout]).toEqual([0, expect.stringContaining('0 objects, no errors')]);
    expect((await run('check -c config -', '\n')).status).toBe(2);
  });

  test('takes one in place of the config', async () => {
    folder.write('bad.txt', readFileSync(join(EXAMPLE, 'incident.yaml'), 'utf8').replace('until:', 'untill:'));
    const { status, stderr } = await run('check -c bad.txt');
    expect([status, stderr]).toEqual([2, expect.stringContaining('bad.txt:9:3: spec.untill: unknown key')]);
  });
});

describe('preview', () => {
  async function preview(objects, given = {}, config = CONFIG) {
    const text = objects.map((object) => JSON.stringify(object)).join('\n');
    return previewFiles(config, [folder.write('input.json', text)], {
      namespace: 'team-a',
      now: BEFORE_THE_END,
      ...given,
    });
  }
  const outcomeOf = ({ effect }, step) => effect.steps.find(({ name }) => name === step)?.outcome;

  test('takes both kinds from anywhere in its input, and explains them', async () => {
    const [web, debug, ...own] = await preview([WEB, DEBUG, listOf(TRACING, INCIDENT)]);
    expect(web.effect.steps.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual([
      'tracing/otel changed',
      'labels changed',
      'resources changed',
      'privileged unchanged',
    ]);
    expect(debug.effect.steps.at(-1).reason()).toMatch(/^StepException "incident-4711" holds .*: incident 4711$/);
    expect(own.map(({ effect }) => [effect.allowed, warningLines(effect.notices)])).toEqual([
      [true, []],
      [true, []],
    ]);
  });

  test('denies a bad one, warns of one without effect, and lets neither count', async () => {
    const [bad, idle, web, debug] = await preview([FORBIDDEN, inNamespace(INCIDENT, undefined), WEB, DEBUG]);
    expect(bad.effect.message).toMatch(/^spec.steps\[0\].mutator: tenants may not use patch/);
    expect(warningLines(idle.effect.notices)).toEqual([expect.stringContaining('has no effect')]);
    expect(warningLines(web.effect.notices)).toEqual([expect.stringContaining('NamespaceConfig "tracing" is ignored')]);
    expect(debug.effect.allowed).toBe(false);
  });

  test('under a config without the keys, they pass with a warning', async () => {
    const [own, web] = await preview([FORBIDDEN, WEB], {}, await configOf([]));
    expect([warningLines(own.effect.notices), web.effect.steps]).toEqual([
      [expect.stringContaining('has no tenants')],
      [],
    ]);
  });

  const TRAINING = {
    apiVersion: 'kubeflow.org/v1',
    kind: 'PyTorchJob',
    metadata: { name: 'train' },
    spec: { pytorchReplicaSpecs: { Master: { template: WEB.spec.template } } },
  };

  test.each([
    ['a Deployment', WEB, 'alice', {}, 'changed', false],
    ['a pod', pod(), undefined, {}, 'changed', true],
    ['a pod', pod(), 'alice', {}, 'skipped', false],
    ['a pod', pod(), 'alice', { tenants: { mutators: ['sidecar'], users: ['al*'] } }, 'changed', false],
    ["an operator's pod", TRAINING, 'system:serviceaccount:team-a:ci', {}, 'skipped', false],
    ["an operator's pod", TRAINING, 'alice', { tenants: { mutators: ['sidecar'], users: ['op'] } }, 'changed', true],
    ['a Deployment', WEB, 'alice', { except: { namespaces: ['team-a'] } }, 'exempt', false],
  ])("a tenant's step on %s (%#)", async (_, object, name, settings, outcome, isAssumed) => {
    const config = await configOf([], { tenants: { mutators: ['sidecar'] }, ...settings });
    const [, result] = await preview([TRACING, object], { user: { name } }, config);
    expect([outcomeOf(result, 'tracing/otel'), result.assumesTrustedRequester]).toEqual([outcome, isAssumed]);
  });

  test("finds them in a folder, and its YAML does not switch tenants' steps off", async () => {
    const applying = scratchFolder();
    for (const object of [TRACING, WEB]) applying.write(`${object.kind}.yaml`, object);
    const { status, stdout } = await run(`preview -c config ${applying.path} -o yaml`).finally(applying.remove);
    expect([status, stdout.match(/otel:1/g).length, stdout.includes('patchbay.k8s/applied')]).toEqual([0, 2, false]);
  });
});

describe('test', () => {
  async function resultOf(fields) {
    const written = { apiVersion: 'patchbay.k8s/v1', kind: 'Test', name: 'it', config: 'config', ...fields };
    const [{ cases }] = await runTests([folder.write('one.test.json', written)], { config: 'unused' });
    const [{ status, problems = [], failures = [] }] = cases;
    return [status, ...problems.map(formatProblem), ...failures.map(({ headline }) => headline)].join(': ');
  }
  const changed = { steps: { 'tracing/otel': 'changed' } };

  test.each([
    ['beside the input', { input: listOf(TRACING, WEB) }, /^passed$/],
    ["in the test's namespace", { input: WEB, customResources: [inNamespace(TRACING, undefined)] }, /^passed$/],
    [
      'in another namespace',
      { input: DEBUG, customResources: [TRACING] },
      /^error.*NamespaceConfigs have no such step/,
    ],
    ['that a cluster would refuse', { input: WEB, customResources: [FORBIDDEN] }, /^error.*customResources\[0\].spec/],
    ['that is none', { input: WEB, customResources: ['web.yaml'] }, /^error.*has no NamespaceConfig/],
    [
      'on an update',
      { input: pod(), oldObject: pod(), namespace: 'team-a', customResources: [TRACING] },
      /^failed: expected step tracing\/otel to be changed, but it was unmatched$/,
    ],
  ])('a NamespaceConfig %s', async (_, fields, expected) => {
    expect(await resultOf({ ...fields, expect: changed })).toMatch(expected);
  });

  test('is about the object that a step handles, if all are of kinds that are read', async () => {
    const steps = [{ mutator: 'protect', options: { apiResources: ['namespaces'] } }];
    const config = folder.write('protect.yaml', configDocument(steps, { exceptions: { namespace: 'platform' } }));
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } };
    const exception = stepException('e', { steps: ['protect'], match: { namespaces: ['shop'] } }, 'platform');
    const runtimeClass = { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name: 'a' }, handler: 'a' };
    const [input, expected] = [listOf(exception, runtimeClass, namespace), { steps: { protect: 'exempt' } }];
    expect(await resultOf({ config, operation: 'DELETE', input, expect: expected })).toBe('passed');
  });
});
