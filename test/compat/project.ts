// A user's folder: the inputs, the last release's examples, and the package under test in node_modules.
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { patchbay, PRODUCT, ROOT, run, scratchFolder } from '../support/processes.ts';
import { LAST_RELEASE, STORED } from './stored.ts';

export const INPUTS = join(ROOT, 'test/compat/inputs');
export const NOW = '2027-01-01T00:00:00Z';

const RELEASED_EXAMPLES = join(STORED, LAST_RELEASE, 'examples');
const SHARED = 'examples/shared-cluster';

/** The last release's examples by name, each as the config and further arguments for `preview`. */
export const EXAMPLES = Object.fromEntries([
  ...readdirSync(RELEASED_EXAMPLES)
    .filter((file) => /(?<!\.test)\.yaml$/.test(file))
    .map((file) => [file.replace('.yaml', ''), [`examples/${file}`]]),
  ['custom-mutator', ['examples/custom-mutator/patchbay.yaml']],
  ['shared-cluster', [`${SHARED}/config`, '--values', `${SHARED}/clusters/us-1.yaml`, `${SHARED}/tracing.yaml`]],
]);

export const documentsIn = (text) => parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS());

/** Call it at the top of a test file. */
export function userProject() {
  const folder = scratchFolder();
  const path = (...names) => join(folder.path, ...names);
  const installed = path('node_modules/kube-patchbay');
  const link = (target, name) => {
    mkdirSync(dirname(name), { recursive: true });
    symlinkSync(target, name);
  };

  beforeAll(async () => {
    cpSync(INPUTS, folder.path, { recursive: true });
    cpSync(RELEASED_EXAMPLES, path('examples'), { recursive: true });
    folder.write('package.json', { type: 'module' });
    cpSync(join(PRODUCT, 'package.json'), join(installed, 'package.json'));
    link(join(PRODUCT, 'dist/index.js'), join(installed, 'dist/index.js'));
    link(join(PRODUCT, 'node_modules'), join(installed, 'node_modules'));
    link(join(ROOT, 'node_modules/@types'), path('node_modules/@types'));
    const example = path('examples/custom-mutator/go-memory-limit');
    await run(join(ROOT, 'node_modules/.bin/esbuild'), [`${example}.ts`, `--outfile=${example}.js`]);
  });
  afterAll(folder.remove);

  const project = {
    path,
    installed,
    write: folder.write,
    read: (name) => readFileSync(path(name), 'utf8'),

    /** @param line the arguments, as a list or separated by spaces */
    run: (line, { env, input } = {}) =>
      patchbay(Array.isArray(line) ? line : line.split(' '), {
        cwd: folder.path,
        input,
        env: { FORCE_COLOR: undefined, NO_COLOR: undefined, ...env },
      }),

    /** The exit status of `preview -o json`, and the entries that it printed. */
    async preview(config, ...args) {
      const flags = ['-c', config, '-o', 'json', '--now', NOW, '--namespace-file', 'namespaces.yaml'];
      const { status, stdout, stderr } = await project.run(['preview', ...flags, ...args]);
      if (stdout === '') throw new Error(stderr);
      return { status, entries: JSON.parse(stdout) };
    },
  };
  return project;
}
