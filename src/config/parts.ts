// Each file of a config, as it is read and held against the schema, and the keys that only one of them may set.
import type { Report } from '../kube/cross-field-checks.ts';
import { isRecord, type JsonRecord, type Path } from '../kube/json.ts';
import { examine, findingsError, problemsIn, type Finding } from '../yaml/findings.ts';
import { collecting, InputError, type Problem } from '../yaml/input-error.ts';
import { parseYaml, type YamlDocument } from '../yaml/read.ts';
import type { SourceFile } from './files.ts';
import { configSchema, JOINED_KEYS } from './schema.ts';
import { inexactNumbers } from './values.ts';

export interface Part {
  readonly file: string;
  readonly document: YamlDocument;
  /** As written, whether or not they fit the schema. */
  readonly fields: JsonRecord;
  readonly findings: Finding[];
}

/** Reports at paths that start from `root` in this file. */
export function reporter({ findings }: Part, ...root: Path): Report {
  return (path, message) => findings.push({ path: [...root, ...path], message });
}

/** For a message about another file. */
export function placeIn({ file, document }: Part, path: Path): string {
  return `${file}:${document.problemAt(path, '').line}`;
}

function parsePart({ file, text }: SourceFile, isAlone: boolean): Part {
  const [document, second] = parseYaml(text, file);
  if (!document) {
    const remedy = isAlone ? 'a config needs apiVersion, kind and steps' : 'give it apiVersion and kind, or remove it';
    throw new InputError([{ file, message: `is empty; ${remedy}` }]);
  }
  const fields = isRecord(document.value) ? document.value : {};
  if (!isAlone && fields.kind !== 'Config') {
    const message = 'each YAML file in this folder is read as a part of the config; give it kind: Config, or move it';
    throw findingsError(document, [{ path: [], message }]);
  }
  if (second)
    throw findingsError(second, [{ path: [], message: 'a config is one document; put all steps in one list' }]);
  const findings = [...examine(configSchema, document.value).findings, ...inexactNumbers(fields.values, ['values'])];
  return { file, document, fields, findings };
}

function reportKeysSetTwice(parts: readonly Part[]): void {
  for (const key of Object.keys(configSchema.shape).filter((name) => !JOINED_KEYS.includes(name))) {
    const [first, ...others] = parts.filter(({ fields }) => key in fields);
    if (!first) continue;
    for (const part of others) reporter(part)([key], `is set in ${placeIn(first, [key])} too; set it in one file only`);
  }
}

/** Moves the problems of files that cannot be parsed to `problems`, so that the others are still examined. */
export async function parseParts(sources: readonly SourceFile[], problems: Problem[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const source of sources) {
    const part = await collecting(problems, () => parsePart(source, sources.length === 1));
    if (part) parts.push(part);
  }
  reportKeysSetTwice(parts);
  // One file of several may hold only settings.
  const [first] = parts;
  if (
    problems.length === 0 &&
    first &&
    isRecord(first.document.value) &&
    !parts.some(({ fields }) => 'steps' in fields)
  )
    reporter(first)(['steps'], 'is missing; give it a list');
  return parts;
}

export function problemsOf(parts: readonly Part[]): Problem[] {
  return parts.flatMap(({ document, findings }) => problemsIn(document, findings));
}
