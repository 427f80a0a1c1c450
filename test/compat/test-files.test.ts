// The `kind: Test` files of each release still open and pass.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { documentsIn, INPUTS, userProject } from './project.ts';
import { RECORDING } from './recording.ts';
import { releasesWith, store, STORED } from './stored.ts';

const project = userProject();
const CONFIG = '-c every-mutator.yaml';

beforeAll(async () => {
  if (!RECORDING) return;
  await project.run(`test tests ${CONFIG} --update`);
  for (const file of readdirSync(join(INPUTS, 'tests')))
    await store(`tests/${file}`, () => project.read(`tests/${file}`));
});

/** A folder's tests, with only the fact of a denial or of warnings in place of their texts. */
function testsIn(folder) {
  const files = readdirSync(project.path(folder), { recursive: true }).filter((file) => file.endsWith('.yaml'));
  return files
    .sort()
    .flatMap((file) => documentsIn(project.read(`${folder}/${file}`)))
    .filter(({ kind }) => kind === 'Test')
    .map(({ expect: { denial, warnings, ...expected }, ...rest }) => ({
      ...rest,
      expect: { ...expected, denies: denial !== undefined, warns: warnings?.length > 0 },
    }));
}

/** Stored tests that expect a warning where the right result is a denial. */
const DENIED_SINCE = ['a pod that selects the pool without asking for a GPU is warned'];

/** Tests quote messages, whose wording may change. `--update` must then be enough, and must change nothing else. */
async function expectToPass(folder) {
  const stored = testsIn(folder).map((test) =>
    DENIED_SINCE.includes(test.name) ? { ...test, expect: { denies: true, warns: false } } : test,
  );
  expect(await project.run(`test ${folder} ${CONFIG} --update`)).toMatchObject({ status: 0 });
  expect(testsIn(folder)).toEqual(stored);
  expect(await project.run(`test ${folder} ${CONFIG} --junit report.xml`)).toMatchObject({ status: 0, stderr: '' });
  expect(project.read('report.xml').match(/<testcase /g)).toHaveLength(stored.length);
}

test.each(releasesWith('tests'))('the tests that --update wrote in %s pass', async (release) => {
  cpSync(join(STORED, release, 'tests'), project.path(release), { recursive: true });
  await expectToPass(release);
});

test("the examples' tests pass", () => expectToPass('examples'));
