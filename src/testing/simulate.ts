// Simulates the request that a test describes.
import { stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { CUSTOM_KINDS, customKindOf, findingsOf } from '../custom-resources/index.ts';
import { compiledOnce, Ignored, listOfKind } from '../custom-resources/kind.ts';
import { namespaceConfig } from '../custom-resources/namespace-config/index.ts';
import type { Config } from '../engine/config.ts';
import { loadCel } from '../engine/expression.ts';
import { warningLines } from '../engine/notices.ts';
import type { ObjectRead } from '../engine/reader.ts';
import { Snapshot } from '../engine/snapshot.ts';
import { originOfName } from '../engine/step.ts';
import { valueAt, type Path } from '../kube/json.ts';
import { apiResourceOfObject, groupKindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { quote, suggest } from '../kube/text.ts';
import type { KubeVersion } from '../kube/version.ts';
import { effectOf, reserveForAdmission, type Effect } from '../preview/effect.ts';
import { admitAlone, admitCreation } from '../simulate/creation.ts';
import { withExactIntegers, manifestsIn, readManifests, type Manifest } from '../simulate/manifests.ts';
import { ObjectReader } from '../simulate/object-reader.ts';
import { PLACEHOLDERS } from '../simulate/placeholders.ts';
import { isReadAmong } from '../simulate/read-objects.ts';
import { asReceived, requestFor } from '../simulate/requests.ts';
import { syncedIn, type Synced } from '../simulate/synced-objects.ts';
import { API_VERSION } from '../steps/schema.ts';
import { findingsError, problemsIn, type Finding } from '../yaml/findings.ts';
import { InputError } from '../yaml/input-error.ts';
import { bytesOf, reserve } from '../yaml/memory.ts';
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
  readonly others: readonly KubeObject[];
}

/** Resolves a path in a test. It starts from the test's folder, so that the test runs from anywhere. */
export function resolvePath({ file }: Test, path: string): string {
  // A file that is called "-" is not standard input.
  return isAbsolute(path) ? path : join(dirname(file), path).replace(/^-$/, './-');
}

function errorAt({ document }: Test, path: Path, message: string): InputError {
  return findingsError(document, [{ path, message }]);
}

async function manifestsAt(test: Test, path: Path): Promise<Manifest[]> {
  const given = valueAt(test.written, path);
  const file = typeof given === 'string' ? resolvePath(test, given) : undefined;
  if (file && !(await stat(file).catch(() => undefined))) throw errorAt(test, path, `there is no file ${quote(file)}`);
  const { manifests, problems } = file ? await readManifests([file]) : manifestsIn(test.document, given, path);
  const all = [...problems, ...manifests.flatMap((manifest) => manifest.problems)];
  if (all.length > 0) throw new InputError(all);
  return manifests;
}

function onlyManifest(test: Test, key: string, manifests: readonly Manifest[]): Manifest {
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

/** As in `preview`, the objects that are read may lie beside the test's own, which may be of such a kind itself. */
function subjectsAmong(input: readonly Manifest[], config: Config): Manifest[] {
  const isRead = isReadAmong(
    input.map(({ object }) => object),
    config,
  );
  const unread = input.filter(({ object }) => !isRead(object));
  if (unread.length > 0) return unread;
  const handled = new Set(config.steps.flatMap(({ targets }) => targets.map(({ resource }) => resource)));
  const subject =
    input.find(({ object }) => handled.has(apiResourceOfObject(object))) ??
    input.find(({ object }) => !customKindOf(object));
  return subject ? [subject] : [...input];
}

/** Throws an `InputError`. */
async function inputsOf(test: Test, config: Config): Promise<Inputs> {
  const input = await manifestsAt(test, ['input']);
  const manifest = onlyManifest(test, 'input', subjectsAmong(input, config));
  const old = test.written.oldObject
    ? onlyManifest(test, 'oldObject', await manifestsAt(test, ['oldObject']))
    : undefined;

  const others = [...(await listedCustomResources(test)), ...input.filter((other) => other !== manifest)];
  if (others.length > 0) await loadCel();
  // A cluster would have refused it, and a test that expects no change would pass for the wrong reason.
  const problems = others.flatMap(({ object, document, path }) => {
    const kind = customKindOf(object);
    return kind ? problemsIn(document, findingsOf(kind, object, config), path) : [];
  });
  if (problems.length > 0) throw new InputError(problems);
  return { manifest, oldObject: old?.object, others: others.map(({ object }) => object) };
}

/** What happened in a test. Its input and its object have exact integers. */
export interface Observed extends Effect {
  readonly warnings: readonly string[];
  readonly input: unknown;
  /** What the config's `objects` give the namespace, by the entry's name. */
  readonly synced: ReadonlyMap<string, Synced>;
}

function unknownObjects({ expect }: WrittenTest, { objects = [] }: Config): Finding[] {
  const names = objects.map(({ name }) => name);
  return Object.keys(expect.objects ?? {})
    .filter((name) => !names.includes(name))
    .map((name) => ({
      path: ['expect', 'objects', name],
      message: `the config has no such object; ${suggest(name, names)}`,
    }));
}

function unknownSteps({ expect }: WrittenTest, config: Config, others: ObjectReader, namespace: string): Finding[] {
  const tenants = others.list(listOfKind(namespaceConfig, namespace)).flatMap((object) => {
    const steps = compiledOnce(namespaceConfig, object);
    return steps instanceof Ignored ? [] : steps;
  });
  const names = [...tenants, ...config.steps].map(({ name }) => name);
  return Object.keys(expect.steps ?? {})
    .filter((name) => !names.includes(name))
    .map((name) => {
      const lack = originOfName(name) === 'tenant' ? "the namespace's NamespaceConfigs have" : 'the config has';
      return { path: ['expect', 'steps', name], message: `${lack} no such step; ${suggest(name, names)}` };
    });
}

function contradictionsIn(written: WrittenTest, object: KubeObject, oldObject?: KubeObject): Finding[] {
  const findings: Finding[] = [];
  const [given, own] = [written.namespace?.name, object.metadata?.namespace];
  if (given && own && given !== own) {
    findings.push({ path: ['namespace'], message: `is ${quote(given)}, but the input is in ${quote(own)}` });
  }
  if (oldObject && groupKindOf(oldObject) !== groupKindOf(object)) {
    findings.push({
      path: ['oldObject'],
      message: `is a ${groupKindOf(oldObject)}, but the input is a ${groupKindOf(object)}`,
    });
  }
  const { subresource = 'status' } = written;
  if (subresource !== 'status' && (subresource === 'scale') === (groupKindOf(object) === 'Pod')) {
    const wanted = subresource === 'scale' ? 'workload' : 'Pod';
    findings.push({ path: ['input'], message: `for ${subresource}, give the ${wanted} itself` });
  }
  return findings;
}

/** Throws an `InputError` if the test cannot be run. */
export async function simulateTest(test: Test, config: Config, placeholders = PLACEHOLDERS): Promise<Observed> {
  const { operation, subresource, user, now } = test.written;
  const { manifest, oldObject, others } = await inputsOf(test, config);
  const { object } = manifest;
  reserve('object', bytesOf([object, oldObject, others], 'processed'));
  const namespace = object.metadata?.namespace || (test.written.namespace?.name ?? 'default');
  const objects = new ObjectReader(others, namespace, config);
  const contradictions = [
    ...unknownSteps(test.written, config, objects, namespace),
    ...unknownObjects(test.written, config),
    ...contradictionsIn(test.written, object, oldObject),
  ];
  if (contradictions.length > 0) throw findingsError(test.document, contradictions);

  if (test.written.namespace ?? !objects.get({ apiResource: 'namespaces', name: namespace }))
    objects.add({ apiVersion: 'v1', kind: 'Namespace', metadata: { ...test.written.namespace, name: namespace } });
  const request = requestFor({ operation, subresource, object, oldObject, namespace, user }, placeholders);
  // An eviction or a scale is about the test's object, which need not have a name.
  const isParent = ({ apiResource }: ObjectRead): boolean =>
    !!subresource && apiResource === apiResourceOfObject(object);
  const cluster = new Snapshot({
    get: (read) => (isParent(read) ? asReceived(oldObject ?? object, namespace, placeholders) : objects.get(read)),
    list: (read) => objects.list(read),
  });
  const given = { cluster, now, kubeVersion: test.kubeVersion };
  const admissions =
    operation === 'CREATE' && !subresource
      ? admitCreation(config, object, {
          ...given,
          namespace,
          user,
          placeholders,
          fromFiles: true,
          onAdmission: reserveForAdmission,
        })
      : [admitAlone(config, request, given)];
  const effect = effectOf(config, object, admissions);
  // A test may be about a Namespace, or about a source.
  objects.add(effect.object);
  const home = groupKindOf(object) === 'Namespace' ? (object.metadata?.name ?? namespace) : namespace;
  const synced = syncedIn(config.objects ?? [], home, (read) => objects.getGiven(read), now);
  return {
    ...effect,
    warnings: warningLines(effect.notices),
    input: withExactIntegers(manifest, object),
    object: withExactIntegers(manifest, effect.object),
    synced: new Map(synced.map((one) => [one.entry.name, one])),
  };
}
