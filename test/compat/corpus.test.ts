// Each line of the record is one file of the corpus: a digest of its text, then one of each example's results.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { CORPUS, manifestFiles, objectsIn } from '../support/corpus.ts';
import { EXAMPLES, userProject } from './project.ts';
import { digestOf, recorded, RECORDING } from './recording.ts';
import { summaryOf } from './results.ts';

const CONFIGS = { ...EXAMPLES, 'every-mutator': ['every-mutator.yaml'] };

(CORPUS ? describe : describe.skip)('on the corpus', () => {
  const project = userProject();
  let files, columns, lines;

  /** A digest for each file. The preview's entries name no file, but come in order, less those that it refuses. */
  async function digestsOf(name) {
    // The example shared-cluster has a NamespaceConfig for team-a, and namespaces.yaml has labels for shop.
    const namespace = name === 'shared-cluster' ? 'team-a' : 'shop';
    const preview = await project.preview(...CONFIGS[name], '-n', namespace, ...files.map(({ path }) => path));
    const entries = preview.entries.filter(({ kind }) => kind !== 'NamespaceConfig');
    const isNext = ({ kind, metadata }) =>
      entries[0]?.kind === kind && entries[0].object.metadata?.name === metadata?.name;
    const digests = files.map(({ objects }) =>
      digestOf(objects.flatMap((object) => (isNext(object) ? [summaryOf(entries.shift())] : []))),
    );
    expect(entries).toEqual([]);
    return digests;
  }

  async function everyLine() {
    const table = [files.map(({ text }) => text)];
    for (const name of Object.keys(CONFIGS)) table.push(await digestsOf(name));
    return Object.fromEntries(files.map(({ name }, index) => [name, table.map((column) => column[index]).join(' ')]));
  }

  beforeAll(async () => {
    files = manifestFiles(CORPUS).map((path) => ({
      path,
      name: relative(CORPUS, path),
      text: digestOf(readFileSync(path, 'utf8')),
      objects: objectsIn(path),
    }));
    columns = recorded('corpus', 'columns', ['text', ...Object.keys(CONFIGS)]);
    lines = recorded('corpus', 'files', RECORDING && (await everyLine()));
  }, 600_000);

  test.each(Object.keys(CONFIGS))('%s gives the same objects and outcomes', async (config) => {
    const digests = await digestsOf(config);
    const compared = files.flatMap(({ name, text }, index) => {
      const line = lines[name]?.split(' ');
      return line?.[0] === text ? [{ name, was: line[columns.indexOf(config)], is: digests[index] }] : [];
    });
    if (compared.length === 0) throw new Error('PATCHBAY_CORPUS has none of the files in released/corpus.yaml');
    expect(compared.filter(({ was, is }) => was !== is)).toEqual([]);
  });
});
