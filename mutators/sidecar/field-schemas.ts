// Schemas for Kubernetes' structs, and the parts that containers and volumes share. They hold a config to the API
// server's own rules, so that a mistake is found at load and not as a 422 on every pod.
import type { V1ResourceFieldSelector } from '@kubernetes/client-node';
import * as z from 'zod';
import { crossFieldCheck } from '../../src/kube/cross-field-checks.ts';
import { parseImageReference } from '../../src/kube/image-reference.ts';
import { isRecord, type JsonRecord } from '../../src/kube/json.ts';
import { fieldsOf, isAlternative, structType, type Type } from '../../src/kube/model/types.ts';
import { isLabelKey } from '../../src/kube/names.ts';
import { parseQuantity } from '../../src/kube/quantity.ts';
import { quantity, textThatIs } from '../../src/kube/schemas.ts';
import { listSome, quote } from '../../src/kube/text.ts';

export const text = z.string().min(1, 'is empty; give it a value');

const SCALARS: Record<string, z.ZodType> = {
  string: z.string(),
  boolean: z.boolean(),
  integer: z.int32().min(0),
  number: z.number(),
  IntOrString: z.union([z.int32(), z.string()]),
  Quantity: quantity,
  Time: z.string(),
  opaque: z.unknown(),
};

export const unchecked = z
  .record(z.string(), z.unknown())
  .describe('Fields that Patchbay does not know, passed on as they are.')
  .optional();

export function schemaOf({ name, item, enum: values, required }: Type): z.ZodType {
  if (item) return name === 'list' ? z.array(schemaOf(item)) : z.record(z.string(), schemaOf(item));
  if (values) return z.enum(values);
  return name === 'string' && required ? text : (SCALARS[name] ?? struct(name));
}

function oneOf(alternatives: readonly string[], mayHaveNone = false): z.core.$ZodCheck<JsonRecord> {
  return crossFieldCheck((value, report) => {
    const given = alternatives.filter((key) => value[key] !== undefined && value[key] !== '');
    if (given.length > 1) report([], `has both ${given.join(' and ')}; keep one`);
    if (given.length > 0 || mayHaveNone || value.unchecked) return;
    report([], `needs one of ${listSome(alternatives, 11)}; any other kind goes under unchecked`);
  });
}

/**
 * A struct of the model. Unknown keys are refused; a field newer than the model goes under `unchecked`.
 *
 * @param required fields that the API server demands, though OpenAPI may not say so
 * @param narrowed fields that it holds to more than their type
 */
export function struct<T = JsonRecord>(
  name: string,
  required: z.ZodRawShape = {},
  narrowed: z.ZodRawShape = {},
): z.ZodType<T> {
  const type = structType(name);
  const shape = { ...required };
  for (const [key, schema] of Object.entries(narrowed)) shape[key] = z.optional(schema);
  for (const [key, field] of fieldsOf(type) ?? []) {
    shape[key] ??= field.required ? schemaOf(field) : schemaOf(field).optional();
  }
  const alternatives = Object.keys(shape).filter((key) => isAlternative(type, key));
  const schema = z.strictObject({ ...shape, unchecked });
  return (alternatives.length > 0
    ? schema.check(oneOf(alternatives, type.isComplete))
    : schema) as z.ZodType as z.ZodType<T>;
}

/** Moves the fields under each `unchecked` to where Kubernetes expects them. */
export function liftUnchecked<T>(value: T): T {
  if (Array.isArray(value)) return value.map(liftUnchecked) as T;
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).flatMap(([key, field]): [string, unknown][] =>
    key === 'unchecked' && isRecord(field) ? Object.entries(field) : [[key, liftUnchecked(field)]],
  );
  return Object.fromEntries(fields) as T;
}

export const imageReference = z.string().superRefine((text, context) => {
  const image = parseImageReference(text);
  if ('problem' in image) context.addIssue(`${quote(text)} is not an image reference: ${image.problem}`);
});

export const relativePath = textThatIs(
  'a relative path without ".."',
  (path) => !path.startsWith('/') && !path.split('/').includes('..'),
);

export const dataKey = textThatIs('a valid key: use letters, digits, "-", "_" or "."', (key) =>
  /^(?!\.$|\.\.)[\w.-]{1,253}$/.test(key),
);

/** Selects a field of the pod: one of `paths`, or one label or annotation. */
export function fieldRef(...paths: string[]): z.ZodType {
  const known = ['metadata.name', 'metadata.namespace', 'metadata.uid', ...paths];
  const fieldPath = textThatIs(
    `one of ${known.join(', ')}, metadata.labels['KEY'] or metadata.annotations['KEY']`,
    (path) => known.includes(path) || isLabelKey(/^metadata\.(?:labels|annotations)\['(.*)'\]$/.exec(path)?.[1] ?? ''),
  );
  return struct('ObjectFieldSelector', { fieldPath }, { apiVersion: z.literal('v1') });
}

const resourceField = textThatIs('a resource field, such as limits.cpu or requests.memory', (name) =>
  /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.+)$/.test(name),
);

export const resourceFieldRef = struct<V1ResourceFieldSelector>('ResourceFieldSelector', {
  resource: resourceField,
}).check(
  crossFieldCheck(({ resource, divisor = '0' }, report) => {
    const units = resource.endsWith('.cpu') ? ['1', '1m'] : '1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei'.split(' ');
    if (parseQuantity(divisor) && !units.includes(divisor)) report(['divisor'], `must be one of ${units.join(', ')}`);
  }),
);
