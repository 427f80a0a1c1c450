// `-o json` and `-o yaml`.
import { warningLines } from '../engine/notices.ts';
import { diff } from '../kube/json-patch.ts';
import { isRecord, valueAt, type Path } from '../kube/json.ts';
import { nameOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { withExactIntegers, type DocumentContents, type Manifest, type ManifestFile } from '../simulate/manifests.ts';
import { carry } from '../yaml/changes.ts';
import { editYaml } from '../yaml/edit.ts';
import { bytesOf, release, reserve } from '../yaml/memory.ts';
import type { YamlDocument } from '../yaml/read.ts';
import { toJson, toYaml } from '../yaml/write.ts';
import { stepResultsOf } from './effect.ts';
import type { ObjectPreview } from './object-preview.ts';

/** One entry of the array that `-o json` prints, indented as such. */
export function jsonEntry({ manifest, namespace, effect, baseline, isRelevant }: ObjectPreview): string {
  const entry = {
    kind: manifest.object.kind,
    name: nameOf(manifest.object),
    namespace,
    allowed: effect.allowed,
    message: effect.message,
    warnings: warningLines(effect.notices),
    steps: stepResultsOf(effect),
    patch: diff(manifest.object, effect.object),
    object: withExactIntegers(manifest, effect.object),
    differs: baseline && isRelevant,
    baseline: baseline && {
      allowed: baseline.effect.allowed,
      object: withExactIntegers(manifest, baseline.effect.object),
    },
  };
  return toJson(entry, '  ');
}

/** Returns the object to print for a manifest, or undefined to leave it out. */
type OutputOf = (manifest: Manifest) => KubeObject | undefined;

/**
 * What becomes of a document or of a List's item: itself, another value, or nothing.
 *
 * @param replacements by path, joined with commas
 */
function replaced(value: unknown, path: Path, replacements: ReadonlyMap<string, unknown[]>): unknown[] {
  const replacement = replacements.get(path.join());
  if (replacement || !isRecord(value) || !Array.isArray(value.items)) return replacement ?? [value];
  const items = value.items.flatMap((item, index) => replaced(item, [...path, 'items', index], replacements));
  return [{ ...value, items }];
}

/** The document's new text, or undefined if nothing of it is left. */
function documentText(
  written: string,
  document: YamlDocument,
  contents: DocumentContents,
  outputOf: OutputOf,
): string | undefined {
  const replacements = new Map<string, unknown[]>(contents.unreadable.map((path) => [path.join(), []]));
  let hasOutput = false;
  for (const manifest of contents.manifests) {
    const { path, object } = manifest;
    const output = outputOf(manifest);
    if (output) hasOutput = true;
    if (output === object) continue;
    reserve('document', bytesOf(output, 'kept', object));
    replacements.set(path.join(), output ? [carry(valueAt(document.exact, path), object, output)] : []);
  }
  if (replacements.size === 0 && !document.isJson) return written;
  if (replacements.size > 0 && !hasOutput) return undefined;
  release('object');
  const [value] = replaced(document.exact, [], replacements);
  // kubectl reads JSON that follows YAML as YAML, which has other escapes.
  return document.isJson ? toYaml(value) : editYaml(document, value);
}

/** Writes the input with the changes made, a document at a time. */
export function writeYaml(files: readonly ManifestFile[], outputOf: OutputOf, write: (text: string) => void): void {
  let isFirstFile = true;
  for (const { text, documents } of files) {
    let [at, last] = [0, ''];
    for (const { document, contents } of documents) {
      const { start, end } = document;
      const edited = contents && documentText(text.slice(start, end), document, contents, outputOf);
      if (edited) {
        // Separators and documents of mere comments lie between two documents, but nothing does between JSON values.
        const part = (last && at === start ? '---\n' : text.slice(at, start).trimStart()) + edited;
        // The first file needs a separator if it starts with a brace, or kubectl would take all of the output for JSON.
        if (!last && (isFirstFile ? /^\s*\{/.test(part) : !part.startsWith('---'))) write('---\n');
        write((last = part));
      }
      release('document');
      at = end;
    }
    if (!last) continue;
    const rest = text.slice(at).trimStart();
    write((rest || last).endsWith('\n') ? rest : `${rest}\n`);
    isFirstFile = false;
  }
}
