// Writes test/compat/released, and the release's folder in test/compat/stored, by running the tests against a built
// checkout of that release.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('.', import.meta.url));
const root = realpathSync(join(here, '../..'));
const [path, ...patterns] = process.argv.slice(2);

function refuse(message) {
  console.error(`${message}\nUsage: node test/compat/record.js CHECKOUT [TEST FILE PATTERN...]`);
  process.exit(2);
}

if (!path || !existsSync(join(path, 'dist/cli.js'))) refuse('Name a checkout of a release, in which npm ci has run.');
const checkout = realpathSync(path);
const git = (...args) => execFileSync('git', args, { cwd: checkout, encoding: 'utf8' });
if (checkout === root) refuse('Expectations come from a release, never from the code that they test.');
if (git('status', '--porcelain', '--untracked-files=no')) refuse(`${checkout} has changes that are not committed.`);

const released = join(here, 'released');
if (patterns.length === 0) {
  if (!process.env.PATCHBAY_CORPUS) refuse('Set PATCHBAY_CORPUS, or the digests of the corpus would be lost.');
  rmSync(released, { recursive: true, force: true });
}
mkdirSync(released, { recursive: true });
const commit = git('rev-parse', 'HEAD');
writeFileSync(join(released, 'commit'), commit);
const stored = join(here, 'stored', commit.slice(0, 7));
for (const file of git('ls-files', 'examples').trim().split('\n')) cpSync(join(checkout, file), join(stored, file));
cpSync(join(checkout, 'charts/patchbay/values.yaml'), join(stored, 'values.yaml'));
// The chart's archive is for the tests of an upgrade in test/cluster.
git('-C', 'charts', 'archive', `--output=${join(released, 'chart.tgz')}`, 'HEAD', 'patchbay');

const env = { ...process.env, PATCHBAY_CHECKOUT: checkout, PATCHBAY_RECORD: '1' };
const args = ['run', '--silent', 'jest', '--', ...patterns, '--selectProjects', 'compat'];
process.exitCode = spawnSync('npm', args, { cwd: root, env, stdio: 'inherit' }).status ?? 1;
