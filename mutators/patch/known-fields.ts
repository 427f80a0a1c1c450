// Holds a fragment against the model. The API server drops a field that it does not know without a word, and answers a
// wrong type with 500 whatever the failure policy.
import type * as z from 'zod';
import { isRecord, partsOf, withoutKey, type Path } from '../../src/kube/json.ts';
import { fieldsOf, hasForm, lacksField, typeAt, UNKNOWN_TYPE, type Type } from '../../src/kube/model/types.ts';
import { UNKNOWN } from '../../src/kube/schemas.ts';
import { quote, suggest } from '../../src/kube/text.ts';
import { isListDirective, PATCH_DIRECTIVE } from './merge.ts';

const UNCHECKED = 'unchecked';

/** In zod's words. Any other type is a struct, or takes text and numbers alike. */
const EXPECTED: Record<string, z.core.$ZodInvalidTypeExpected> = {
  string: 'string',
  Time: 'string',
  boolean: 'boolean',
  integer: 'int',
  number: 'number',
  list: 'array',
  map: 'object',
};

export function fitsType(value: unknown, type: Type): boolean {
  if (!hasForm(value, type)) return false;
  if (!type.enum || type.enum.includes(value as string) || (value === '' && type.dropsZero)) return true;
  return !!type.gates?.some(({ values }) => values?.match(value as string));
}

/** As the fault of a key, it is reported at load even where the value is an expression. */
export function refuseKey(path: Path, message: string, context: z.RefinementCtx): void {
  const issues = [{ code: 'custom' as const, path: [], message }];
  context.addIssue({ code: 'invalid_key', origin: 'record', path: [...path], message, issues });
}

function refuseValue(input: unknown, type: Type, at: Path, context: z.RefinementCtx): void {
  const path = [...at];
  // The fragment's own schema has told of a bare number where free text belongs.
  if (context.issues.some((issue) => issue.path?.join() === path.join())) return;
  const expected = fieldsOf(type) ? 'object' : EXPECTED[type.name];
  if (type.enum && typeof input === 'string') {
    const message = `${quote(input)} is not allowed; ${suggest(input, type.enum)}`;
    context.addIssue({ code: 'custom', path, message });
  } else if (expected) context.addIssue({ code: 'invalid_type', expected, path, input });
  else if (input !== UNKNOWN) {
    const wanted = type.name === 'Quantity' ? 'a quantity: write it like 500m or 128Mi' : 'a whole number or a string';
    context.addIssue({ code: 'custom', path, message: `${quote(input)} is not ${wanted}` });
  }
}

/** @param candidates one for each kind that has this place. What one of them takes passes, since a fragment may serve several. */
export function checkFields(value: unknown, candidates: readonly Type[], path: Path, context: z.RefinementCtx): void {
  const [first] = candidates;
  if (!first || candidates.some((type) => type === UNKNOWN_TYPE || type.name === 'opaque')) return;
  const types = candidates.filter((type) => fitsType(value, type));
  // A field of any type can be deleted, and an expression may yet give a directive.
  const directive = isRecord(value) && value[PATCH_DIRECTIVE];
  if (types.length === 0 && directive !== 'delete' && directive !== UNKNOWN) refuseValue(value, first, path, context);
  if (types.length === 0 || typeof value !== 'object' || value === null) return;
  for (const [key, part] of partsOf(value)) {
    if (key === PATCH_DIRECTIVE || (typeof key === 'number' && isListDirective(part))) continue;
    const parts = types.filter((type) => !lacksField(type, String(key))).map((type) => typeAt(type, key));
    if (parts.length > 0) checkFields(part, parts, [...path, key], context);
    else if (key !== UNCHECKED || !(isRecord(part) || part === UNKNOWN)) {
      const known = types.flatMap((type) => [...(fieldsOf(type)?.keys() ?? [])]);
      const remedy =
        path.length === 1 && known.includes('spec')
          ? 'put it under metadata or spec'
          : `${suggest(String(key), [...new Set(known)])} (a field that is newer than Patchbay goes under unchecked)`;
      refuseKey([...path, key], `unknown key; ${remedy}`, context);
    }
  }
}

/** Moves the fields under each `unchecked` to where Kubernetes expects them. Only a struct of the model can have that key. */
export function liftUnchecked<T>(value: T, type: Type): T {
  if (typeof value !== 'object' || value === null || type === UNKNOWN_TYPE) return value;
  let result = value as Record<string, unknown>;
  for (const key in result) {
    const lifted = liftUnchecked(result[key], typeAt(type, key));
    if (lifted !== result[key])
      result = Array.isArray(result) ? Object.assign(result.slice(), { [key]: lifted }) : { ...result, [key]: lifted };
  }
  const unchecked = fieldsOf(type) && result[UNCHECKED];
  return (isRecord(unchecked) ? { ...withoutKey(result, UNCHECKED), ...unchecked } : result) as T;
}
