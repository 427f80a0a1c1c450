// A part of an object, as a config gives it. A wrong type in a patch makes the API server answer 500 whatever the
// failure policy, so the mistakes that YAML invites are refused here.
import * as z from 'zod';
import { COMPUTED_EMPTY_LIST } from '../../src/engine/template.ts';
import { countKeys, isRecord, mapValues, own, partsOf, type JsonRecord, type Path } from '../../src/kube/json.ts';
import { recognizeAt, withFreeText } from '../../src/kube/model/embedded.ts';
import { typeAt, UNKNOWN_TYPE, type Type } from '../../src/kube/model/types.ts';
import { quote } from '../../src/kube/text.ts';
import { fitsType } from './known-fields.ts';
import { CONTAINER_LISTS, directiveOf, isListDirective, PATCH_DIRECTIVE } from './merge.ts';

function withEmptyListsMarked(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(withEmptyListsMarked) : COMPUTED_EMPTY_LIST;
  return isRecord(value) ? mapValues(value, withEmptyListsMarked) : value;
}

/** A copy, since a computed part may be the object's own. */
export function mendComputed(value: unknown, path: Path): unknown {
  return withEmptyListsMarked(withFreeText(value, path));
}

function problemWith(value: unknown, type: Type): string | undefined {
  if (value === null) return 'is empty; give it a value, or list the field under remove';
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return `is beyond ${Number.MAX_SAFE_INTEGER}, so it would be rounded; use a smaller number`;
  }
  if ((typeof value === 'number' || typeof value === 'boolean') && type.isFreeText && !type.item) {
    return `YAML reads this as the ${typeof value} ${quote(value)}; put it in quotes`;
  }
  return undefined;
}

function problemWithName(value: JsonRecord, path: Path): string | undefined {
  if (path.at(-1) === 'containers' && 'name' in value) return 'containers is a list; start each entry with "- "';
  if (typeof path.at(-1) !== 'number' || isListDirective(value)) return undefined;
  if (!CONTAINER_LISTS.includes(String(path.at(-2)))) {
    return value.name === '*' ? '"*" works only in containers and initContainers' : undefined;
  }
  return typeof value.name === 'string' ? undefined : 'is missing; give the name of a container, or "*" for all';
}

function problemWithDirective(value: JsonRecord, path: Path): string | undefined {
  if (!Object.hasOwn(value, PATCH_DIRECTIVE)) return undefined;
  if (!directiveOf(value)) return 'must be replace or delete';
  if (path.length === 0) return 'cannot be for the whole object';
  return isListDirective(value) && Number(path.at(-1)) > 0
    ? "for a whole list, it is the list's first entry"
    : undefined;
}

function inspect(value: unknown, type: Type, path: Path, context: z.RefinementCtx): void {
  const misuse = isRecord(value) && problemWithDirective(value, path);
  if (misuse) context.addIssue({ code: 'custom', path: [...path, PATCH_DIRECTIVE], message: misuse });
  const message = isRecord(value) ? problemWithName(value, path) : problemWith(value, type);
  if (message) context.addIssue({ code: 'custom', path: isRecord(value) ? [...path, 'name'] : [...path], message });
  for (const [key, part] of partsOf(value)) inspect(part, recognizeAt(type, key, part), [...path, key], context);
}

/** Whether a fragment differs from a valid one at most in texts that its fields take. "*" and directives are no such texts. */
export function isAlike(value: unknown, valid: unknown, type: Type): boolean {
  if (value === valid) return true;
  if (typeof value === 'string') return typeof valid === 'string' && value !== '*' && fitsType(value, type);
  if (Array.isArray(value)) {
    return (
      Array.isArray(valid) &&
      value.length === valid.length &&
      value.every((item, at) => isAlike(item, valid[at], typeAt(type, at)))
    );
  }
  if (!isRecord(value) || !isRecord(valid) || directiveOf(value) !== directiveOf(valid)) return false;
  for (const key in value) if (!isAlike(value[key], own(valid, key), typeAt(type, key))) return false;
  return countKeys(value) === countKeys(valid);
}

/** Not `z.record`, which drops a key named `__proto__`. One fragment may serve several kinds. */
export const fragment = z
  .unknown()
  .superRefine((value, context) => {
    if (isRecord(value)) inspect(value, UNKNOWN_TYPE, [], context);
    else context.addIssue({ code: 'invalid_type', expected: 'object', input: value });
  })
  .meta({ type: 'object' }) as z.ZodType<JsonRecord>;
