// The manual cannot go stale unnoticed: its configs load, its links lead somewhere, and it names every option.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { builtInMutators } from '../../mutators/index.ts';
import { parseConfig } from '../../src/config/load.ts';
import { configSchema } from '../../src/config/schema.ts';
import * as api from '../../src/index.ts';
import { admitCreation } from '../../src/simulate/creation.ts';
import { stepSchema } from '../../src/steps/schema.ts';
import { clusterOf } from '../support/calls.ts';
import { patchbay, ROOT } from '../support/processes.ts';
import { pod } from '../support/requests.ts';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const docs = readdirSync(join(ROOT, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...docs];
const missingFrom = (page, names) => names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(read(page)));

const configs = pages.flatMap((page) =>
  [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)]
    .filter(([, text]) => /^steps:/m.test(text) && !/^kind: Test/m.test(text))
    .map(({ 1: text, index }) => [`${page}:${read(page).slice(0, index).split('\n').length}`, text]),
);

test.each(configs)('the config at %s loads, and runs on a pod', async (place, text) => {
  const config = await parseConfig(
    /^kind:/m.test(text) ? text : `apiVersion: patchbay.k8s/v1\nkind: Config\n${text}`,
    place,
  );
  const [{ verdict }] = admitCreation(config, pod(), { namespace: 'shop', cluster: clusterOf() });
  const { steps } = verdict;
  expect(steps.filter(({ outcome }) => outcome === 'failed').map(({ result }) => result.message)).toEqual([]);
});

describe.each(builtInMutators)('$name', ({ name, options }) => {
  test('has a page with an example and every option', () => {
    const page = `docs/mutators/${name}.md`;
    expect(read(page)).toContain(`mutator: ${name}`);
    expect(missingFrom(page, Object.keys(z.toJSONSchema(options, { io: 'input' }).properties))).toEqual([]);
    expect(read('docs/config.md')).toContain(`(mutators/${name}.md)`);
  });
});

test('every key of the config and every export is documented', () => {
  const entry = stepSchema.shape.except.unwrap().options[0];
  expect(
    missingFrom(
      'docs/config.md',
      [configSchema, stepSchema, entry].flatMap(({ shape }) => Object.keys(shape)),
    ),
  ).toEqual([]);
  expect(missingFrom('docs/writing-a-mutator.md', Object.keys(api))).toEqual([]);
});

test('every flag of every command is documented', async () => {
  const manual = docs.map(read).join('\n');
  const commands = [...(await patchbay(['--help'])).stdout.matchAll(/^ {2}([a-z]+) \[options\]/gm)].map(
    ([, name]) => name,
  );
  expect(commands).toContain('serve');
  for (const command of commands) {
    const { stdout } = await patchbay([command, '--help']);
    expect(stdout).toContain('Examples:');
    const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[a-z-]+)/gm)].map(([, flag]) => flag);
    expect({ command, undocumented: flags.filter((flag) => !manual.includes(flag)) }).toEqual({
      command,
      undocumented: [],
    });
  }
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README leads to every page', () => {
  expect(docs.filter((page) => !page.includes('mutators/') && !read('README.md').includes(`(${page})`))).toEqual([]);
});

test("the README's diff is what preview prints", async () => {
  const [, command, output] = /^\$ patchbay (.*?)\n(.*?)^```/ms.exec(read('README.md'));
  expect((await patchbay(command.split(' '))).stdout).toBe(output);
});
