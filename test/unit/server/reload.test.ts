import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { Reloading } from '../../../src/server/reloading.ts';
import { loopbackCertificate } from '../../support/certificate.ts';
import { eventually, ROOT, scratchFolder } from '../../support/processes.ts';
import { configDocument, pod } from '../../support/requests.ts';
import { logLine, patchIn, privilegedPod, reviewOf, sample } from '../../support/service.ts';
import { startWebhook } from '../../support/webhook.ts';

let folder;
let webhook;
beforeEach(() => {
  folder = scratchFolder();
});
afterEach(async () => {
  await webhook?.stop();
  folder.remove();
});

const at = (name) => join(folder.path, name);
const configNamed = (name) => configDocument([{ mutator: 'privileged', name }]);
const stepInUse = async () =>
  patchIn(await webhook.post('/mutate', reviewOf(privilegedPod())))[1].value['patchbay.k8s/applied'];
const untilInUse = (name) => eventually(`the step ${name}`, async () => (await stepInUse()) === name);

test("the config follows a write, an editor's rename and the kubelet's swap of a symlink", async () => {
  const mount = (name) => {
    mkdirSync(at(name));
    folder.write(`${name}/patchbay.yaml`, configNamed(name));
    symlinkSync(name, at('..data_tmp'));
    renameSync(at('..data_tmp'), at('..data'));
  };
  mount('first');
  symlinkSync('..data/patchbay.yaml', at('patchbay.yaml'));
  webhook = await startWebhook(at('patchbay.yaml'));
  expect(await stepInUse()).toBe('first');

  mount('other');
  await untilInUse('other');
  renameSync(folder.write('.swp', configNamed('renamed')), at('patchbay.yaml'));
  await untilInUse('renamed');
  folder.write('patchbay.yaml', configNamed('written'));
  await untilInUse('written');
  expect((await webhook.metrics()).match(/^patchbay_config_info/gm)).toHaveLength(1);
  expect(webhook.output()).not.toContain('patchbay registration');
});

test("a mounted ConfigMap's files may come and go, and --values may change", async () => {
  const mount = (version, files) => {
    mkdirSync(at(`config/${version}`), { recursive: true });
    for (const [name, content] of Object.entries(files)) folder.write(`config/${version}/${name}`, content);
    symlinkSync(version, at('config/..data_tmp'));
    renameSync(at('config/..data_tmp'), at('config/..data'));
  };
  const link = (name) => symlinkSync(`..data/${name}`, at(`config/${name}`));
  const early = configDocument([{ mutator: 'privileged', name: 'early', match: { when: 'values.early' } }]);
  mount('..1', { 'b.yaml': configNamed('late') });
  link('b.yaml');
  webhook = await startWebhook(at('config'), { args: ['--values', folder.write('values.yaml', { early: true })] });
  expect(await stepInUse()).toBe('late');

  mount('..2', { 'a.yaml': early, 'b.yaml': configNamed('late') });
  link('a.yaml');
  await untilInUse('early');
  folder.write('values.yaml', { early: false });
  await untilInUse('late');
  // The first version of the folder had no step that reads it.
  const { problems } = await logLine(webhook, { msg: 'some keys of the config or its values look mistaken' });
  expect(problems).toEqual([expect.stringContaining('early')]);
  mount('..3', { 'a.yaml': configNamed('alone') });
  rmSync(at('config/b.yaml'));
  await untilInUse('alone');
});

test('several configs join, and each is followed', async () => {
  const first = folder.write('first.yaml', configNamed('first'));
  webhook = await startWebhook(first, { args: ['-c', folder.write('second.yaml', configDocument([]))] });
  expect(await stepInUse()).toBe('first');
  folder.write('first.yaml', configDocument([]));
  folder.write('second.yaml', configNamed('second'));
  await untilInUse('second');
});

test('a bad or missing config leaves the last good one in use, and is reported until it is mended', async () => {
  const untilFailed = (value) =>
    eventually('the gauge', async () => (await sample(webhook, 'patchbay_config_reload_failed')) === value);
  webhook = await startWebhook(folder.write('patchbay.yaml', configNamed('good')));

  folder.write('patchbay.yaml', 'apiVersion: patchbay.k8s/v1\nkind: Config\nsteps:\n  - mutator: priviledged\n');
  await untilFailed(1);
  expect((await logLine(webhook, { level: 'error' })).problems).toEqual([expect.stringMatching(/patchbay\.yaml:4:/)]);
  expect(await stepInUse()).toBe('good');

  folder.write('patchbay.yaml', configNamed('mended'));
  await untilFailed(0);
  rmSync(at('patchbay.yaml'));
  await untilFailed(1);
  expect(await stepInUse()).toBe('mended');
});

test('a reload that failed is tried again, though the config stays as it is', async () => {
  webhook = await startWebhook(folder.write('patchbay.yaml', configNamed('good')));
  folder.write('patchbay.yaml', configDocument([{ mutator: './late.mjs' }]));
  await logLine(webhook, { level: 'error' });
  folder.write(
    'late.mjs',
    `export { default } from ${JSON.stringify(join(ROOT, 'test/fixtures/server/scripted.js'))};`,
  );
  await logLine(webhook, { msg: 'config reloaded' });
  expect(await sample(webhook, 'patchbay_config_reload_failed')).toBe(0);
});

test('what was read while a file was being written is never used', async () => {
  const file = folder.write('file', 'first');
  const reloading = await Reloading.load([file], async () => {
    const text = readFileSync(file, 'utf8');
    if (text !== 'second') return text;
    folder.write('file', 'third, whole');
    return 'third, ha';
  });
  const used = [];
  void reloading.follow(pino({ level: 'silent' }), (value) => used.push(value));
  folder.write('file', 'second');
  await eventually('a reload', () => used.length > 0);
  expect(used).toEqual(['third, whole']);
});

test('an expired certificate does not replace a valid one', async () => {
  webhook = await startWebhook([{ mutator: 'privileged' }]);
  const expired = await loopbackCertificate({ notAfter: new Date(Date.now() - 1000) });
  writeFileSync(webhook.certFile, expired.cert);
  writeFileSync(webhook.keyFile, expired.key);
  expect((await logLine(webhook, { level: 'error' })).problems).toEqual(['the new certificate has expired']);
  expect((await webhook.post('/mutate', reviewOf(pod()), { agent: false })).status).toBe(200);
});

test('a config that needs another registration says so', async () => {
  webhook = await startWebhook(folder.write('patchbay.yaml', configDocument([])));
  folder.write('patchbay.yaml', configNamed('new'));
  expect((await logLine(webhook, { level: 'warn' })).msg).toContain('patchbay registration');
});

test('a new certificate is served only once its key is there too', async () => {
  webhook = await startWebhook([{ mutator: 'privileged' }]);
  const renewed = await loopbackCertificate();
  const connectTrusting = (ca) => webhook.post('/mutate', reviewOf(pod()), { ca, agent: false });

  writeFileSync(webhook.certFile, renewed.cert);
  expect((await logLine(webhook, { level: 'error' })).problems[0]).toContain('is not the key of');
  expect((await connectTrusting(webhook.ca)).status).toBe(200);
  writeFileSync(webhook.keyFile, renewed.key);
  await eventually('the new certificate', () => connectTrusting(renewed.cert));
  await expect(connectTrusting(webhook.ca)).rejects.toThrow(/certificate/);
});

test('namespaces come from their file, and follow it; unknown ones are bare', async () => {
  const writeTeam = (team) =>
    folder.write('namespaces.yaml', {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: 'shop', labels: { team } },
    });
  const teamIn = async (namespace) =>
    patchIn(await webhook.post('/mutate', reviewOf(pod({}, { namespace }))))?.find(
      ({ path }) => path === '/metadata/labels',
    ).value.team;
  webhook = await startWebhook([{ mutator: join(ROOT, 'test/fixtures/server/scripted.js') }], {
    args: ['--namespace-file', writeTeam('red')],
  });
  expect([await teamIn('shop'), await teamIn('constructor')]).toEqual(['red', undefined]);
  writeTeam('blue');
  await eventually('the new label', async () => (await teamIn('shop')) === 'blue');
});
