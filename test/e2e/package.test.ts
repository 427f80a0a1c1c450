// The package as a user gets it, outside the checkout.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeWithCluster, ENFORCE, startControlPlane } from '../support/control-plane.ts';
import { ROOT, run, scratchFolder } from '../support/processes.ts';
import { pod } from '../support/requests.ts';
import { withWebhook } from '../support/webhook.ts';

const SLOW = 600_000;

async function succeed(program, args, cwd, env) {
  const result = await run(program, args, { cwd, env, timeout: SLOW });
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')}:\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

describeWithCluster('installed', () => {
  const folder = scratchFolder();
  // A copy, since packing builds again, and other tests are running the checkout's own build.
  const source = join(folder.path, 'source');
  let cluster;

  beforeAll(async () => {
    cpSync(ROOT, source, {
      recursive: true,
      filter: (path) => !['.git', 'node_modules', 'dist', 'config.schema.json'].includes(basename(path)),
    });
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '--all'], [...identity, 'commit', '--message=test']])
      await succeed('git', args, source);
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
    cluster = await startControlPlane();
  });
  afterAll(async () => {
    await cluster?.stop();
    folder.remove();
  });

  async function installAndMutate(name, spec) {
    const project = join(folder.path, name);
    mkdirSync(project);
    cpSync(join(ROOT, 'examples/custom-mutator'), project, { recursive: true });
    await succeed('npm', ['install', '--prefer-offline', '--no-audit', spec], project);
    const cli = join(project, 'node_modules/.bin/patchbay');
    expect(await succeed(cli, ['--version'], project)).toMatch(/^\d+\.\d+\.\d+\n$/);
    expect(
      JSON.parse(readFileSync(join(project, 'node_modules/kube-patchbay/config.schema.json'))).properties.steps,
    ).toBeDefined();

    // The worked example compiles against the installed types, passes its own test, and then runs in the webhook.
    expect(
      await succeed('npm', ['test'], project, { PATH: `${join(ROOT, 'node_modules/.bin')}:${process.env.PATH}` }),
    ).toMatch(/pass 2/);
    const namespace = await cluster.namespace({ labels: ENFORCE });
    const { body } = await withWebhook(
      cluster,
      join(project, 'patchbay.yaml'),
      () => cluster.dryRun(pod(), namespace),
      { cli, cwd: project },
    );
    expect(body.spec.containers[0]).toMatchObject({
      resources: { limits: { memory: '1Gi' } },
      env: [{ name: 'GOMEMLIMIT' }],
    });
  }

  test(
    'from npm pack, it mutates a pod',
    async () => {
      const tarball = (await succeed('npm', ['pack', '--silent'], source)).trim().split('\n').at(-1);
      await installAndMutate('from-tarball', join(source, tarball));
    },
    SLOW,
  );

  test('from a git URL, it mutates a pod', () => installAndMutate('from-git', `git+${pathToFileURL(source)}`), SLOW);
});
