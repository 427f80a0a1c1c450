// The config's `values`, which expressions read.
import type { Config } from '../engine/config.ts';
import type { Expression } from '../engine/expression.ts';
import {
  formatPath,
  isRecord,
  isWithin,
  own,
  partsOf,
  setOwn,
  valueAt,
  type JsonRecord,
  type Path,
} from '../kube/json.ts';
import { findingsError, type Finding } from '../yaml/findings.ts';
import { formatProblem, InputError } from '../yaml/input-error.ts';
import { bytesOf, ensureFits } from '../yaml/memory.ts';
import { isPatchbayDocument, parseYaml, type YamlDocument } from '../yaml/read.ts';
import { readSourceFiles, type ConfigPaths, type SourceFile } from './files.ts';

/** Where a map of values is written: in a config, in a Test, or as a whole file. */
export interface ValuesSource {
  readonly document: YamlDocument;
  readonly root: Path;
}

export function valuesIn({ document, root }: ValuesSource): JsonRecord {
  const values = valueAt(document.value, root);
  return isRecord(values) ? values : {};
}

/** Whether the expression reads nothing but `values`, and so gives the same on every request. */
export function isConstant({ reads }: Expression): boolean {
  return reads.every(([variable]) => variable === 'values');
}

/** As Helm merges its own: maps key by key, `null` removes a key, and anything else replaces what was there. */
export function mergeValues(earlier: JsonRecord, later: JsonRecord): JsonRecord {
  const merged = { ...earlier };
  for (const [key, value] of Object.entries(later)) {
    const before = own(merged, key);
    if (value === null) Reflect.deleteProperty(merged, key);
    else setOwn<unknown>(merged, key, isRecord(value) ? mergeValues(isRecord(before) ? before : {}, value) : value);
  }
  return merged;
}

/** An expression would see such a number rounded, and could write it into an object. */
export function inexactNumbers(value: unknown, path: Path = []): Finding[] {
  if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
    return [{ path, message: 'is too large to keep exact; put it in quotes' }];
  return [...partsOf(value)].flatMap(([key, part]) => inexactNumbers(part, [...path, key]));
}

function parseValuesFile({ file, text }: SourceFile): ValuesSource[] {
  // Most often a command that failed, or a pipe that has been read before.
  if (text.trim() === '') throw new InputError([{ file, message: 'is empty; for no values, write {}' }]);
  const [document, second] = parseYaml(text, file);
  if (!document) return [];
  if (second) throw findingsError(second, [{ path: [], message: 'a values file is one document' }]);
  const { value } = document;
  if (!isRecord(value) || isPatchbayDocument(value))
    throw findingsError(document, [{ path: [], message: 'a values file is a plain map, such as region: eu-1' }]);
  ensureFits(bytesOf(value, 'processed'));
  const findings = inexactNumbers(value);
  if (findings.length > 0) throw findingsError(document, findings);
  return [{ document, root: [] }];
}

export function keyWarnings({ suspectKeys = [] }: Config): string[] {
  return suspectKeys.map(formatProblem);
}

/** Throws an `InputError`. */
export async function readValuesFiles({ values = [] }: ConfigPaths): Promise<ValuesSource[]> {
  return (await readSourceFiles(values)).flatMap(parseValuesFile);
}

/** A message for each value that the expression reads without asking whether it is there, and that is not. */
export function missingValues({ reads, tests }: Expression, values: JsonRecord): string[] {
  const missing = reads.filter(
    (path) =>
      path[0] === 'values' &&
      valueAt({ values }, path) === undefined &&
      !tests.some((tested) => isWithin(path, tested)) &&
      // As in `'region' in values`.
      !reads.some((parent) => parent.length < path.length && isWithin(path, parent)),
  );
  return [...new Set(missing.map((path) => `${formatPath(path)} is not set, so the expression fails`))];
}
