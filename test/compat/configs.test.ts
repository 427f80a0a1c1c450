// Configs that users keep: the releases' examples, what `import` wrote, and the ways in which people save a file.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { EXAMPLES, userProject } from './project.ts';
import { expectAsReleased } from './recording.ts';
import { summariesOf, summaryOf } from './results.ts';
import { SAVED_CONFIGS } from './saved-configs.ts';
import { LAST_RELEASE, releasesWith, store, STORED } from './stored.ts';

const project = userProject();
const IMPORTS = {
  'admission.yaml': 'import/admission.yaml import/podnodeselector.yaml',
  'cluster.yaml': 'import/cluster.yml',
  'limitranges.yaml': 'import/limitranges.yaml',
  'kyverno.yaml': 'import/kyverno.yaml',
  'gatekeeper.yaml': 'import/gatekeeper.yaml',
};

async function expectSameResults(key, config, ...args) {
  expectAsReleased('configs', key, summariesOf(await project.preview(config, ...args, 'manifests.yaml')));
}

test.each(Object.entries(EXAMPLES))('the example %s gives the same results', (name, args) =>
  expectSameResults(`example ${name}`, ...args, 'examples/manifests'),
);

test.each(Object.entries(IMPORTS))(
  'the imported %s gives the same results, and so does a new import',
  async (name, sources) => {
    // The release took a loop's missing list for empty, where Kyverno denies. With `[]`, Kyverno takes it for empty too.
    if (name === 'kyverno.yaml')
      project.write(sources, project.read(sources).replace('spec.initContainers\n', 'spec.initContainers[]\n'));
    const { status, stdout } = await project.run(`import ${sources}`);
    expect(status).toBe(0);
    await store(`imported/${name}`, () => stdout);
    // A new import sets `daemonSets: false`, and so keeps the result that the stored one gave before that default changed.
    const storedKey = name === 'cluster.yaml' ? `${LAST_RELEASE}/imported/${name}` : `imported ${name}`;
    await expectSameResults(storedKey, join(STORED, LAST_RELEASE, 'imported', name));
    // A new import reads its ConfigMap from the cluster, or in a preview from the input.
    const read = name === 'kyverno.yaml' ? [sources] : [];
    await expectSameResults(`imported ${name}`, project.write('imported.yaml', stdout), ...read);
  },
);

const olderConfigs = ['examples', 'imported'].flatMap((folder) =>
  releasesWith(folder)
    .filter((release) => release !== LAST_RELEASE)
    .flatMap((release) => readdirSync(join(STORED, release, folder)).map((file) => `${release}/${folder}/${file}`))
    .filter((file) => /(?<!\.test)\.yaml$/.test(file)),
);

test.each(olderConfigs)('%s gives the same results', (file) => expectSameResults(file, join(STORED, file)));

test('a config with every mutator gives the same results', async () => {
  const preview = await project.preview('every-mutator.yaml', 'manifests.yaml');
  // The first object is recorded whole, so that a change which alters many digests can be read somewhere.
  expectAsReleased('configs', 'every mutator', { ...summariesOf(preview), object: preview.entries[0].object });
});

test.each(Object.entries(SAVED_CONFIGS))('a config with %s gives the same result', async (title, text) => {
  const { entries } = await project.preview(project.write('saved.yaml', text), 'tests/pod.yaml', '-n', 'shop');
  expect(entries[0].patch).not.toEqual([]);
  expectAsReleased('configs', `saved with ${title}`, summaryOf(entries[0]));
});
