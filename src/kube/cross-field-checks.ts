// Checks across the fields of a step's options, some of which may be expressions.
import * as z from 'zod';
import { isRecord, setOwn, type JsonRecord, type Path } from './json.ts';
import { quote } from './text.ts';

/** Stands for an option that an expression computes, while the config is checked at load. */
export const UNKNOWN = Symbol('computed');

const READ_UNKNOWN = new Error('a check has read a value that only a request can supply');

/** A copy in which reading an `UNKNOWN` throws. */
function guarded<T>(value: T): T {
  if (value === UNKNOWN) throw READ_UNKNOWN;
  if (!Array.isArray(value) && !isRecord(value)) return value;
  const copy = (Array.isArray(value) ? [] : {}) as JsonRecord;
  for (const [key, field] of Object.entries(value)) {
    if (field === UNKNOWN) Object.defineProperty(copy, key, { enumerable: true, get: () => guarded<unknown>(field) });
    else setOwn(copy, key, guarded<unknown>(field));
  }
  return copy as T;
}

/** A copy without the fields that expressions compute, for a check that holds whatever else is set. */
export function withoutUnknowns<T>(value: T): T {
  if (!isRecord(value)) return value;
  const written = Object.entries(value).filter(([, field]) => field !== UNKNOWN);
  return Object.fromEntries(written.map(([key, field]) => [key, withoutUnknowns(field)])) as T;
}

/** Zod skips a value's checks once a part of it has the wrong type, as an `UNKNOWN` has. */
export const DESPITE_UNKNOWNS = {
  when: ({ issues }: z.core.ParsePayload) => issues.every((issue) => issue.continue || issue.input === UNKNOWN),
};

export type Report = (path: Path, message: string) => void;

/**
 * A check that may find several mistakes. At load it gets as far as the first expression that it reads.
 *
 * @param atLoad what the check is shown of a value that holds expressions
 */
export function crossFieldCheck<T>(
  check: (value: T, report: Report) => void,
  atLoad: (value: T) => T = guarded,
): z.core.$ZodCheck<T> {
  const run = (value: T, context: z.RefinementCtx<T>): void => {
    const report: Report = (path, message) => context.addIssue({ code: 'custom', path: [...path], message });
    try {
      check(context.issues.length > 0 ? atLoad(value) : value, report);
    } catch (error) {
      if (error !== READ_UNKNOWN) throw error;
    }
  };
  return z.superRefine(run, DESPITE_UNKNOWNS);
}

/** In place of zod's `refine`, which an expression in any field would turn off at load. */
export function mustHold<T>(test: (value: T) => unknown, message: string, path: Path = []): z.core.$ZodCheck<T> {
  return crossFieldCheck((value, report) => {
    if (!test(value)) report(path, message);
  });
}

export function uniqueBy(key: string): z.core.$ZodCheck<object[]> {
  return crossFieldCheck((items, report) => {
    const seen = new Set<unknown>();
    for (const [index, { [key]: value }] of (items as JsonRecord[]).entries()) {
      if (value !== undefined && seen.has(value)) report([index, key], `${quote(value)} is in this list twice`);
      seen.add(value);
    }
  });
}
