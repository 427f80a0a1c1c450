// Policies of other engines, imported and then previewed as a user would.
import { join } from 'node:path';
import { parseConfig } from '../../src/config/load.ts';
import { importFiles } from '../../src/import/read.ts';
import { writeConfig } from '../../src/import/write.ts';
import { DEFAULT_KUBE_VERSION } from '../../src/kube/version.ts';
import { PreviewRun, readInput } from '../../src/preview/run.ts';
import { scratchFolder } from './processes.ts';

/** Other projects' sample policies. They are not part of this repository: PATCHBAY_PEERS names their folder. */
export const peerSamples = (name) => process.env.PATCHBAY_PEERS && join(process.env.PATCHBAY_PEERS, name);

async function inFile(documents, use) {
  const folder = scratchFolder();
  try {
    return await use(folder.write('input.yaml', documents.map((one) => JSON.stringify(one)).join('\n---\n')));
  } finally {
    folder.remove();
  }
}

/** The tests' custom kind, as `--kind` would give it. */
const ROUTE = { kind: 'Route', group: 'example.com', apiResource: 'routes.example.com', namespaced: true };

export async function importedFrom(...files) {
  const imported = await importFiles(files, [ROUTE]);
  const text = writeConfig(imported);
  return { ...imported, text, config: await parseConfig(text, 'imported.yaml') };
}

export const imported = (...documents) => inFile(documents, importedFrom);

/** The preview of each object in the files. */
export async function previewFiles(config, files, options) {
  const previews = [];
  new PreviewRun(config, await readInput(files), options).forEach((preview) => previews.push(preview));
  return previews;
}

/** Each object as `preview -o yaml` would write it, or the message of its denial. */
export function previewed(config, objects, user = {}) {
  return inFile(objects, async (file) => {
    const given = { namespace: 'default', now: new Date(), kubeVersion: DEFAULT_KUBE_VERSION, user };
    const results = await previewFiles(config, [file], given);
    return results.map(({ effect, output }) => (effect.allowed ? output : effect.message));
  });
}
