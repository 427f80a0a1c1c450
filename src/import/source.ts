import type * as z from 'zod';
import { valueAt, type Path } from '../kube/json.ts';
import { examine, findingsError } from '../yaml/findings.ts';
import type { InputError } from '../yaml/input-error.ts';
import { parseYaml, type YamlDocument } from '../yaml/read.ts';

/** A part of a user's file, which knows its line. */
export class Source {
  constructor(
    readonly file: string,
    private readonly document: YamlDocument,
    private readonly path: Path = [],
  ) {}

  get value(): unknown {
    return valueAt(this.document.value, this.path);
  }

  /** `file:line` */
  get place(): string {
    return `${this.file}:${this.document.problemAt(this.path, '').line}`;
  }

  at(...path: Path): Source {
    return new Source(this.file, this.document, [...this.path, ...path]);
  }

  /** The first of several spellings that has a value. */
  find(...keys: string[]): Source | undefined {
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

/** One source for each document of a file. */
export function sourcesIn(text: string, file: string): Source[] {
  return parseYaml(text, file).map((document) => new Source(file, document));
}
