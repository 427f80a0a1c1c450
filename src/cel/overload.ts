// How the library declares a function.
import type { Node } from './syntax.ts';
import { parseTypes, type Type } from './types.ts';
import type { Value } from './values.ts';

/** A function's code. It takes the arguments and then the budget, and charges all that it costs beyond one step. */
export type Implementation = (...args: never[]) => Value;

/** What is known of one call when the config loads. */
export interface CallSite {
  readonly args: readonly Node[];
  readonly typeOf: (node: Node) => Type;
}

export interface Overload {
  readonly name: string;
  readonly isMethod: boolean;
  readonly params: readonly Type[];
  readonly result: Type;
  readonly run: Implementation;
  /** Runs once for each call when the config loads. It may throw to refuse the call, or return a specialized `run`. */
  readonly prepare?: (site: CallSite) => Implementation | void;
}

/** @param signature such as `size(list<T>): int`, `string.trim(): string` or, with dots in its name, `@sets.contains(…` */
export function overload(signature: string, run: Implementation, prepare?: Overload['prepare']): Overload {
  const [, target = '', name = '', params = '', result = ''] =
    /^(?:@|([^(]*)\.)?([^(]+)\((.*)\): (.*)$/.exec(signature) ?? [];
  return {
    name,
    isMethod: target !== '',
    params: parseTypes(`${target}, ${params}`),
    result: parseTypes(result)[0] as Type,
    run,
    prepare,
  };
}
