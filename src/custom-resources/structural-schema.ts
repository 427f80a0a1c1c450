// A zod schema in the form that a CustomResourceDefinition takes. It holds types and descriptions, and no rules: the
// API server prunes and validates before it calls a validating webhook, and would pre-empt `check`'s messages.
import * as z from 'zod';
import { mapValues, type JsonRecord } from '../kube/json.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Without it, a misspelt key would be dropped before Patchbay could object. */
const KEEP_UNKNOWN = { 'x-kubernetes-preserve-unknown-fields': true };

/** What `kubectl explain` would otherwise have learnt from the rules. */
function descriptionOf(schema: JsonSchema, isRequired: boolean): string | undefined {
  const sentences = [
    schema.description,
    schema.enum && `One of ${schema.enum.join(', ')}.`,
    typeof schema.default === 'string' && `By default ${schema.default}.`,
    isRequired && 'Required.',
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function shapeOf({ type, properties, required, additionalProperties, items, anyOf }: JsonSchema): JsonRecord {
  if (anyOf) {
    // One entry or a list of them. That is no single type, but the entry's fields can still be explained.
    const entry = anyOf.find((alternative) => alternative.properties);
    return { ...(entry && shapeOf(entry)), type: undefined, ...KEEP_UNKNOWN };
  }
  if (properties) {
    const fields = mapValues(properties, (field, name) => fieldOf(field as JsonSchema, required?.includes(name)));
    return { type, properties: fields, ...KEEP_UNKNOWN };
  }
  if (typeof additionalProperties === 'object') return { type, additionalProperties: fieldOf(additionalProperties) };
  if (items) return { type, items: fieldOf(items as JsonSchema) };
  return type && type !== 'object' ? { type } : { type, ...KEEP_UNKNOWN };
}

/** Nullable, or a `match:` that was left empty would be dropped, and its step would apply everywhere. */
function fieldOf(schema: JsonSchema, isRequired = false): JsonRecord {
  return { description: descriptionOf(schema, isRequired), ...shapeOf(schema), nullable: true };
}

export function structuralSchema(schema: z.ZodType): JsonRecord {
  const converted = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  // Without the keys that are undefined.
  return JSON.parse(JSON.stringify({ description: converted.description, ...shapeOf(converted) })) as JsonRecord;
}
