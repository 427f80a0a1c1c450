// Users' manifests: files, folders and standard input, with Lists unpacked.
import { customKindOf } from '../custom-resources/index.ts';
import { isRecord, valueAt, type Path } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { quote } from '../kube/text.ts';
import { carry } from '../yaml/changes.ts';
import { problemsIn } from '../yaml/findings.ts';
import { collecting, InputError, type Problem } from '../yaml/input-error.ts';
import { inputFiles, type InputFile } from '../yaml/input-files.ts';
import { bytesOf, ensureFits, reserve } from '../yaml/memory.ts';
import { isPatchbayDocument, parseYaml, plainText, type YamlDocument } from '../yaml/read.ts';
import { identityFindings, kindTypoOf, shapeFindings } from './shape.ts';

export interface Manifest {
  /** An item of a typed list has the `apiVersion` and `kind` that the list implies. */
  readonly object: KubeObject;
  readonly document: YamlDocument;
  /** Where the object is in its document: empty, or into a List's `items`. */
  readonly path: Path;
  /** An unknown kind, or fields of the wrong type, for which the API server would refuse the object. */
  readonly problems: readonly Problem[];
}

export interface DocumentContents {
  readonly manifests: Manifest[];
  /** Why the document, or an item of its List, is no Kubernetes object. */
  readonly problems: Problem[];
  /** The paths of those. */
  readonly unreadable: Path[];
}

export interface ManifestFile {
  readonly file: string;
  /** What the documents' offsets point into. */
  readonly text: string;
  /** A config or a test that lies among the manifests has no `contents`. */
  readonly documents: readonly { document: YamlDocument; contents?: DocumentContents }[];
}

export interface Manifests {
  readonly files: ManifestFile[];
  readonly manifests: Manifest[];
  /** What could not be read. The manifests' own problems are not among them. */
  readonly problems: Problem[];
}

/** The memory that commands keep for each object, besides its value. */
const MANIFEST_BYTES = 600;

/** The objects of a value with their paths: itself, or the items of a List, with the kind that a typed list implies. */
export function unpackLists(value: unknown, path: Path = [], list?: KubeObject): { value: unknown; path: Path }[] {
  reserve('command', MANIFEST_BYTES + 16 * path.length);
  if (!isRecord(value)) return [{ value, path }];
  const implied = list && list.kind !== 'List' && !value.kind && !value.apiVersion;
  const object = implied ? { apiVersion: list.apiVersion, kind: list.kind?.replace(/List$/, ''), ...value } : value;
  const { kind, items } = object;
  const isList = typeof kind === 'string' && kind.endsWith('List') && (Array.isArray(items) || items === null);
  if (!isList) {
    ensureFits(bytesOf(object, 'processed'));
    return [{ value: object, path }];
  }
  return ((items ?? []) as unknown[]).flatMap((item, index) => unpackLists(item, [...path, 'items', index], object));
}

/** The objects of one document, or of the part of it at `root`. As in kubectl, a List's bad item does not fail the others. */
export function manifestsIn(document: YamlDocument, value = document.value, root: Path = []): DocumentContents {
  const contents: DocumentContents = { manifests: [], problems: [], unreadable: [] };
  for (const { value: item, path } of unpackLists(value, root)) {
    const findings = identityFindings(item);
    if (findings.length > 0) {
      contents.problems.push(...problemsIn(document, findings, path));
      contents.unreadable.push(path);
    } else {
      const object = item as KubeObject;
      contents.manifests.push({ object, document, path, problems: problemsIn(document, shapeFindings(object), path) });
    }
  }
  return contents;
}

/** A version of a manifest's object, with the integers that doubles have rounded put back. */
export function withExactIntegers<T>({ document, path, object }: Manifest, version: T): T {
  if (document.exact === document.value) return version;
  return carry({ ...object, ...(valueAt(document.exact, path) as object) }, object, version) as T;
}

/** Of Patchbay's own documents, those that are no objects of a cluster. */
export function isConfigOrTest(value: unknown): boolean {
  return (
    isPatchbayDocument(value) && !unpackLists(value).every((item) => customKindOf((item.value ?? {}) as KubeObject))
  );
}

async function readFile(input: InputFile, problems: Problem[]): Promise<ManifestFile> {
  const text = plainText(await input.read());
  const documents = parseYaml(text, input.file).map((document) => {
    if (input.found && isConfigOrTest(document.value) && !kindTypoOf(document.value as KubeObject)) return { document };
    const contents = manifestsIn(document);
    for (const problem of contents.problems) problems.push(problem);
    return { document, contents };
  });
  return { file: input.file, text, documents };
}

/** A broken file does not keep the others from being read. Configs and tests that lie in a folder are passed over. */
export async function readManifests(paths: readonly string[]): Promise<Manifests> {
  const files: ManifestFile[] = [];
  const problems: Problem[] = [];
  for (const input of await inputFiles(paths)) {
    const file = await collecting(problems, () => readFile(input, problems));
    if (file) files.push(file);
  }
  const manifests = files.flatMap(({ documents }) => documents.flatMap(({ contents }) => contents?.manifests ?? []));
  return { files, manifests, problems };
}

function whyNotNamespace({ object }: Manifest): string | undefined {
  if (groupKindOf(object) !== 'Namespace') return `is a ${quote(object.kind)}; a namespace file holds only Namespaces`;
  return object.metadata?.name ? undefined : 'metadata.name: is missing; give the Namespace a name';
}

/** Reads Namespace manifests, or Lists of them, as `kubectl get namespaces -o yaml` prints. Throws an `InputError`. */
export async function readNamespaceFiles(files: readonly string[]): Promise<KubeObject[]> {
  const { manifests, problems } = await readManifests(files);
  for (const manifest of manifests) {
    const reason = whyNotNamespace(manifest);
    problems.push(...manifest.problems);
    if (reason) problems.push(manifest.document.problemAt(manifest.path, reason));
  }
  if (problems.length > 0) throw new InputError(problems);
  return manifests.map(({ object }) => object);
}
