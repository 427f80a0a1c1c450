import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { patchbay, ROOT, scratchFolder } from '../../support/processes.ts';

let folder;
beforeEach(() => {
  folder = scratchFolder();
});
afterEach(() => folder.remove());
const run = (line) => patchbay(line.split(' '), { cwd: folder.path });

test('its config has no warning, and passes its test', async () => {
  expect(await run('init')).toMatchObject({ status: 0, stdout: expect.stringContaining('wrote patchbay.yaml') });
  expect(await run('check --kube-version 1.29')).toMatchObject({ status: 0, stderr: '' });
  expect(await run('test .')).toMatchObject({ status: 0, stdout: expect.stringContaining('1 passed') });
});

test("the test command that it prints works beside a chart's templates", async () => {
  folder.write('deployment.yaml', '{{- if .Values.enabled }}\nkind: Deployment\n{{- end }}\n');
  const [command] = /(?<=patchbay )test \S+/.exec((await run('init')).stdout);
  expect(await run(command)).toMatchObject({ status: 0, stdout: expect.stringContaining('1 passed') });
});

test("the tutorial's canary can be pasted into its config", async () => {
  await run('init');
  const [, step] = /^```yaml\n(.*?)^```/ms.exec(readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8'));
  const config = readFileSync(join(folder.path, 'patchbay.yaml'), 'utf8');
  folder.write('patchbay.yaml', config.replace('steps:\n', step));
  expect(await run('check')).toMatchObject({ status: 0, stdout: expect.stringContaining('4 steps'), stderr: '' });
});

test.each([
  ['patchbay.yaml', 'patchbay.test.yaml'],
  ['patchbay.test.yaml', 'patchbay.yaml'],
])('beside a %s it writes nothing', async (present, other) => {
  const file = folder.write(present, 'mine');
  expect(await run('init')).toMatchObject({ status: 2, stderr: expect.stringContaining(`${present}: exists`) });
  expect([readFileSync(file, 'utf8'), existsSync(join(folder.path, other))]).toEqual(['mine', false]);
});

test('it does not write through a broken link', async () => {
  symlinkSync('elsewhere.yaml', join(folder.path, 'patchbay.yaml'));
  expect((await run('init')).status).toBe(2);
  expect(existsSync(join(folder.path, 'elsewhere.yaml'))).toBe(false);
});

test.each(['check', 'preview .', 'scan', 'check -c .'])('without a config, %s points to it', async (line) => {
  expect(await run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining('patchbay init') });
});
