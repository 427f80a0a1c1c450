import type { Path } from '../kube/json.ts';
import { printable } from '../kube/text.ts';

export interface Problem {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  readonly message: string;
  /** The two parts of the message, if it is about a value. */
  readonly finding?: { readonly path: Path; readonly message: string };
}

export function formatProblem({ file, line, column, message }: Problem): string {
  return printable(`${[file, line, column].filter((part) => part !== undefined).join(':')}: ${message}`);
}

/** Something wrong in a user's file. The message has one line for each problem. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(readonly problems: readonly Problem[]) {
    super(problems.map(formatProblem).join('\n'));
  }
}

/** Runs `read`. If it throws an `InputError`, appends its problems to `problems` and returns undefined. */
export async function collecting<T>(problems: Problem[], read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const problem of error.problems) problems.push(problem);
    return undefined;
  }
}
