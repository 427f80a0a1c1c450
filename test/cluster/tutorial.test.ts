// Runs the commands of docs/tutorial.md. The cluster is there already, and so is Patchbay's image, under another name.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, scratchFolder } from '../support/processes.ts';
import { get, IMAGE, isReady, kubectl, PATCHBAY_CLUSTER_KUBECONFIG, PATIENCE } from './cluster.ts';

const TIMEOUT = 2 * PATIENCE * 1000;
const SECTIONS = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8').split(/^## /m);
const folder = scratchFolder();
const [, repository, tag] = /^(.*):(.*)$/.exec(IMAGE);

const PRELUDE = `
  set -e
  patchbay() { '${process.execPath}' dist/cli.js "$@"; }
  helm() { command helm "$@" --set image.repository=${repository},image.tag=${tag}; }
`;

const shell = (script) =>
  run('bash', ['-c', script], { cwd: folder.path, env: { KUBECONFIG: PATCHBAY_CLUSTER_KUBECONFIG }, timeout: TIMEOUT });

async function follow(title) {
  const section = SECTIONS.find((text) => text.startsWith(`${title}\n`));
  for (const [, language, text] of section.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language === 'sh') {
      expect(await shell(PRELUDE + text)).toEqual(expect.objectContaining({ status: 0 }));
      continue;
    }
    const config = join(folder.path, 'patchbay.yaml');
    writeFileSync(config, readFileSync(config, 'utf8').replace(/^steps:\n/m, text));
  }
}

/** Of the pods that are ready. */
async function sidecars() {
  await kubectl(`wait pods --all --for=condition=Ready --timeout=${PATIENCE}s -n shop`);
  const { items } = await get('pods -n shop');
  return items
    .filter(isReady)
    .map(({ metadata, spec }) => `${metadata.labels.app} ${spec.initContainers[0].image.split(':')[1]}`);
}

beforeAll(() => {
  // Copies, since other tests may bundle again meanwhile.
  for (const name of ['charts', 'dist', 'package.json'])
    cpSync(join(ROOT, name), join(folder.path, name), { recursive: true });
});

afterAll(async () => {
  await shell('helm uninstall patchbay -n patchbay --wait; kubectl delete namespace shop patchbay --wait=false');
  folder.remove();
}, TIMEOUT);

test(
  'the tutorial leads to a sidecar, its canary, and its upgrade everywhere',
  async () => {
    await follow('Install');
    await follow('Get a sidecar');
    expect(await sidecars()).toEqual(['reviews 3.9', 'reviews 3.9', 'web 3.9', 'web 3.9']);
    await follow('Try a new version on a few');
    expect(await sidecars()).toEqual(['reviews 3.10', 'reviews 3.10', 'web 3.9', 'web 3.9']);
    await follow('Give it to all');
    expect(await sidecars()).toEqual(['reviews 3.10', 'reviews 3.10', 'web 3.10', 'web 3.10']);
  },
  2 * TIMEOUT,
);
