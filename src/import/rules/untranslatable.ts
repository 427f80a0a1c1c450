import type * as z from 'zod';
import { formatPath } from '../../kube/json.ts';
import { examine } from '../../yaml/findings.ts';

/** Why no step would do exactly what a rule does. The message speaks of the rule as "it". */
export class Untranslatable extends Error {}

/** A key that the schema lacks may change what the rule means, so the schemas are strict. */
export function understood<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, findings } = examine(schema, value);
  const [first] = findings;
  if (!first) return data as T;
  throw new Untranslatable(first.path.length > 0 ? `${formatPath(first.path)}: ${first.message}` : first.message);
}
