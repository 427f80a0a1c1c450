// The objects that a test writes out, or names by their files.
import { stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { CUSTOM_KINDS, customKindOf, findingsOf } from '../custom-resources/index.ts';
import type { Config } from '../engine/config.ts';
import { loadCel } from '../engine/expression.ts';
import { valueAt, type Path } from '../kube/json.ts';
import type { KubeObject } from '../kube/objects.ts';
import { quote } from '../kube/text.ts';
import type { KubeVersion } from '../kube/version.ts';
import { resourcesReadBy } from '../simulate/creation.ts';
import { manifestsIn, readManifests, type Manifest } from '../simulate/manifests.ts';
import { apiResourceOfObject } from '../simulate/object-reader.ts';
import { API_VERSION } from '../steps/schema.ts';
import { findingsError, problemsIn } from '../yaml/findings.ts';
import { InputError } from '../yaml/input-error.ts';
import type { YamlDocument } from '../yaml/read.ts';
import type { WrittenTest } from './schema.ts';

export interface Test {
  readonly file: string;
  readonly document: YamlDocument;
  readonly written: WrittenTest;
  readonly kubeVersion?: KubeVersion;
}

interface Inputs {
  readonly manifest: Manifest;
  readonly oldObject: KubeObject | undefined;
  /** The other objects that the cluster holds. */
  readonly held: readonly KubeObject[];
}

/** Paths in a test start from its own folder, so that it runs from anywhere. */
export function besideTest({ file }: Test, path: string): string {
  // A file that is called "-" is not standard input.
  return isAbsolute(path) ? path : join(dirname(file), path).replace(/^-$/, './-');
}

function errorAt({ document }: Test, path: Path, message: string): InputError {
  return findingsError(document, [{ path, message }]);
}

async function manifestsAt(test: Test, path: Path): Promise<Manifest[]> {
  const given = valueAt(test.written, path);
  const file = typeof given === 'string' ? besideTest(test, given) : undefined;
  if (file && !(await stat(file).catch(() => undefined))) throw errorAt(test, path, `there is no file ${quote(file)}`);
  const { manifests, problems } = file ? await readManifests([file]) : manifestsIn(test.document, given, path);
  const all = [...problems, ...manifests.flatMap((manifest) => manifest.problems)];
  if (all.length > 0) throw new InputError(all);
  return manifests;
}

function theOnly(test: Test, key: string, manifests: readonly Manifest[]): Manifest {
  const [manifest] = manifests;
  if (manifest && manifests.length === 1) return manifest;
  throw errorAt(test, [key], `has ${manifests.length} objects; a test is about one`);
}

async function listedCustomResources(test: Test): Promise<Manifest[]> {
  const listed: Manifest[] = [];
  for (const index of test.written.customResources?.keys() ?? []) {
    const path = ['customResources', index];
    const found = (await manifestsAt(test, path)).filter(({ object }) => customKindOf(object));
    if (found.length === 0)
      throw errorAt(test, path, `has no ${CUSTOM_KINDS.map(({ kind }) => kind).join(' or ')} of ${API_VERSION}`);
    listed.push(...found);
  }
  return listed;
}

/** Throws an `InputError`. */
export async function inputsOf(test: Test, config: Config): Promise<Inputs> {
  const input = await manifestsAt(test, ['input']);
  // As in `preview`, the objects that are read may lie beside the test's own. Alone, one is what the test is about.
  const readable = resourcesReadBy(config);
  const isBeside = ({ object }: Manifest): boolean => input.length > 1 && readable.has(apiResourceOfObject(object));
  const manifest = theOnly(
    test,
    'input',
    input.filter((one) => !isBeside(one)),
  );
  const old = test.written.oldObject ? theOnly(test, 'oldObject', await manifestsAt(test, ['oldObject'])) : undefined;

  const held = [...(await listedCustomResources(test)), ...input.filter(isBeside)];
  if (held.length > 0) await loadCel();
  // A cluster would have refused it, and a test that expects no change would pass for the wrong reason.
  const problems = held.flatMap(({ object, document, path }) => {
    const kind = customKindOf(object);
    return kind ? problemsIn(document, findingsOf(kind, object, config), path) : [];
  });
  if (problems.length > 0) throw new InputError(problems);
  return { manifest, oldObject: old?.object, held: held.map(({ object }) => object) };
}
