// Turns zod's issues into messages that say what to write instead.
import type * as z from 'zod';
import { formatPath, isRecord, valueAt, type Path } from '../kube/json.ts';
import { messageOf, quote, suggest } from '../kube/text.ts';
import { InputError, type Problem } from './input-error.ts';
import type { YamlDocument } from './read.ts';

/** Something wrong at a path of a value. Given its file and line, it is a `Problem`. */
export interface Finding {
  readonly path: Path;
  readonly message: string;
  /** The path's last key is wrong, whatever its value. */
  readonly aboutKey?: boolean;
  /** For a value of the wrong type: the right ones, as zod names them and in words. */
  readonly expected?: { readonly types: readonly string[]; readonly words: string };
  /** The schema gave no verdict. */
  readonly thrown?: boolean;
}

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  object: 'a map',
  record: 'a map',
  array: 'a list',
  int: 'a whole number',
  boolean: 'true or false',
};

// An issue about unknown keys loses its schema on the way out of zod, but keeps its `keys` array.
const knownKeys = new WeakMap<readonly string[], string[]>();

const rememberKnownKeys: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'unrecognized_keys') {
    knownKeys.set(issue.keys, Object.keys((issue.inst as Partial<z.ZodObject> | undefined)?.shape ?? {}));
  }
  return undefined;
};

function wrongType(path: Path, types: readonly string[], seen: unknown): Finding {
  const expected = [...new Set(types.map((type) => TYPE_NAMES[type] ?? `a ${type}`))].join(' or ');
  return { path, expected: { types, words: expected }, message: typeRemedy(types, expected, seen) };
}

function typeRemedy(types: readonly string[], expected: string, seen: unknown): string {
  if (seen === undefined) return `is missing; give it ${expected}`;
  if (seen === null)
    return `is empty; give it ${expected}${expected === 'a map' ? ' ({} for an empty one)' : ''}, or remove it`;
  if (types.includes('string') && typeof seen !== 'object')
    return `YAML reads this as the ${typeof seen} ${quote(seen)}; put it in quotes`;
  const remedy = types.includes('array') ? '; start each entry with "- ", or put them in [ ]' : '';
  return `must be ${expected}, not ${Array.isArray(seen) ? 'a list' : isRecord(seen) ? 'a map' : quote(seen)}${remedy}`;
}

function expectedType(branch: readonly Issue[]): string | undefined {
  const [first] = branch;
  return first?.code === 'invalid_type' && first.path.length === 0 ? first.expected : undefined;
}

function explain(issue: Issue, parent: Path, input: unknown): Finding[] {
  const path = [...parent, ...issue.path];
  const seen = valueAt(input, path);
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({
        path: [...path, key],
        aboutKey: true,
        message: `unknown key; ${suggest(key, knownKeys.get(issue.keys) ?? [])}`,
      }));
    case 'invalid_type':
      return [wrongType(path, [issue.expected], seen)];
    case 'invalid_value': {
      const values = issue.values.map(String);
      if (seen === undefined) return [{ path, message: `is missing; give it ${values.join(' or ')}` }];
      const remedy = suggest(typeof seen === 'string' ? seen : '', values);
      return [{ path, message: `${quote(seen)} is not allowed; ${remedy}` }];
    }
    case 'invalid_key':
      return issue.issues.map(({ message }) => ({ path, message, aboutKey: true }));
    case 'invalid_union': {
      // The user meant the alternative that has the value's type.
      const [meant] = issue.errors.filter((branch) => !expectedType(branch)).sort((a, b) => a.length - b.length);
      if (meant) return meant.flatMap((inner) => explain(inner, path, input));
      const types = issue.errors.flatMap((branch) => expectedType(branch) ?? []);
      return [types.length > 0 ? wrongType(path, types, seen) : { path, message: issue.message }];
    }
    default:
      return [{ path, message: issue.message }];
  }
}

/** The parsed value, if there are no findings. */
export function examine<T>(
  schema: z.ZodType<T>,
  input: unknown,
  counts: (issue: Issue) => boolean = () => true,
): { data?: T; findings: Finding[] } {
  try {
    const result = schema.safeParse(input, { error: rememberKnownKeys, reportInput: true });
    return {
      data: result.data,
      findings: result.error?.issues.filter(counts).flatMap((issue) => explain(issue, [], input)) ?? [],
    };
  } catch (error) {
    // The schema may be a custom module's.
    return { findings: [{ path: [], thrown: true, message: `its schema threw: ${messageOf(error)}` }] };
  }
}

export function formatFinding({ path, message }: Finding): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

/** Gives findings their lines, in the order of the file. Their paths start at `root`. */
export function problemsIn(document: YamlDocument, findings: readonly Finding[], root: Path = []): Problem[] {
  const problems = findings.map(({ path: inner, message }) => {
    const finding = { path: [...root, ...inner], message };
    return { ...document.problemAt(finding.path, formatFinding(finding)), finding };
  });
  return problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

export function findingsError(document: YamlDocument, findings: readonly Finding[], root?: Path): InputError {
  return new InputError(problemsIn(document, findings, root));
}
