// Reading the documents that are imported.
import * as z from 'zod';
import { isRecord, valueAt, type JsonRecord, type Path } from '../kube/json.ts';
import { groupKindOf } from '../kube/kinds.ts';
import { unpackLists } from '../simulate/manifests.ts';
import { examine, findingsError, formatFinding } from '../yaml/findings.ts';
import type { InputError } from '../yaml/input-error.ts';
import { parseYaml, type YamlDocument } from '../yaml/read.ts';
import { Untranslatable } from './rules/term.ts';

/** Empty where there is no string. */
export function textAt(object: unknown, ...path: Path): string {
  const value = valueAt(object, path);
  return typeof value === 'string' ? value : '';
}

/** A part of a user's file, which knows its line. */
export class SourceNode {
  constructor(
    readonly file: string,
    private readonly document: YamlDocument,
    private readonly path: Path,
    readonly value: unknown,
  ) {}

  /** Empty if it has none. */
  get kind(): string {
    return textAt(this.value, 'kind');
  }

  /** Such as `ClusterPolicy add-labels (policies.yaml:12)`. */
  get title(): string {
    return [this.kind, nameOf(this), `(${this.place})`].filter(Boolean).join(' ');
  }

  /** `file:line` */
  get place(): string {
    return `${this.file}:${this.document.problemAt(this.path, '').line}`;
  }

  at(...path: Path): SourceNode {
    return new SourceNode(this.file, this.document, [...this.path, ...path], valueAt(this.value, path));
  }

  /** Itself, or the items of a List. Those of a typed list, such as a ConfigMapList, get the kind that it implies. */
  objects(): SourceNode[] {
    return unpackLists(this.value, this.path).map(
      ({ value, path }) => new SourceNode(this.file, this.document, path, value),
    );
  }

  /** The first of several spellings that has a value. */
  find(...keys: string[]): SourceNode | undefined {
    return keys.map((key) => this.at(key)).find(({ value }) => value != null && value !== '');
  }

  /** Throws an `InputError` with every finding. */
  read<T>(schema: z.ZodType<T>): T {
    const { data, findings } = examine(schema, this.value);
    if (findings.length === 0) return data as T;
    throw findingsError(this.document, findings, this.path);
  }

  error(message: string): InputError {
    return findingsError(this.document, [{ path: this.path, message }]);
  }
}

/** Empty if the object has none. */
export function nameOf({ value }: SourceNode): string {
  return textAt(value, 'metadata', 'name');
}

/** One source for each document of a file. */
export function sourcesIn(text: string, file: string): SourceNode[] {
  return parseYaml(text, file).map((document) => new SourceNode(file, document, [], document.value));
}

export function ofKinds(documents: readonly SourceNode[], kinds: readonly string[], group?: string): SourceNode[] {
  const wanted = kinds.map((kind) => (group ? `${kind}.${group}` : kind));
  return documents.filter(
    ({ value }) => isRecord(value) && typeof value.apiVersion === 'string' && wanted.includes(groupKindOf(value)),
  );
}

/** Without the fields that Go reads as unset: null, `""`, and empty lists and maps. */
export function withoutEmpty(fields: object): JsonRecord {
  const isEmpty = (value: unknown): boolean =>
    value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

export const texts = z.array(z.string()).nullish();

/** Whether a list of an admission rule has this item, or a `*`. */
export function listsOrWildcard(list: readonly string[] | null | undefined, item: string): boolean {
  return !!list?.some((one) => one === item || one === '*');
}

/** A key that the schema lacks may change what the rule means, so the schemas are strict. */
export function parseStrictly<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, findings } = examine(schema, value);
  const [first] = findings;
  if (!first) return data as T;
  throw new Untranslatable(formatFinding(first));
}
