// Zod schemas for the config and for mutators' options: Kubernetes' value types, and checks across fields, some of
// which may be expressions.
import * as z from 'zod';
import { isRecord, setOwn, type JsonRecord, type Path } from './json.ts';
import { BUILT_IN_RESOURCES, builtInResourceNamed, formatApiResource, parseApiResource } from './kinds.ts';
import { isContainerResource, isDnsLabel, isDnsSubdomain, isLabelKey, isLabelValue } from './names.ts';
import { parseQuantity } from './quantity.ts';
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

/** A string that passes `test`. A failure reads `"<value>" is not <what>`. */
export function textThatIs(what: string, test: (text: string) => boolean): z.ZodString {
  return z.string().refine(test, { error: ({ input }) => `${quote(input)} is not ${what}` });
}

const LABEL_RULE = 'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';

export const dnsLabel = textThatIs('a valid name: use at most 63 lower-case letters, digits or "-"', isDnsLabel);
export const dnsSubdomain = textThatIs('a valid name: use lower-case letters, digits, "-" or "."', isDnsSubdomain);
export const labelKey = textThatIs(`a valid key: use an optional DNS prefix and "/", then ${LABEL_RULE}`, isLabelKey);
export const LABEL_VALUE = `a valid label value: use ${LABEL_RULE}`;
export const labelValue = textThatIs(LABEL_VALUE, isLabelValue);
export const labelMap = z.record(labelKey, labelValue);
export const annotationKey = textThatIs(`a valid key: use an optional DNS prefix and "/", then ${LABEL_RULE}`, (key) =>
  isLabelKey(key.toLowerCase()),
);

export const annotationMap = z.record(annotationKey, z.string());
export const namespaceGlob = textThatIs(
  'a namespace name or glob: use lower-case letters, digits, "-" and "*"',
  (glob) => /^[a-z0-9*-]+$/.test(glob),
);

/** The API server reads `Mi` alone as zero; in a config it is a mistake. */
export const quantity = z
  .union([z.string(), z.number()])
  .refine((value) => /^[+.]*\d/.test(String(value)) && parseQuantity(value) !== undefined, {
    error: ({ input }) => `${quote(input)} is not a quantity: write it like 500m, 0.5, 128Mi or 1G`,
  })
  .overwrite(String) as unknown as z.ZodType<string, string | number>;

/** A container's requests or limits. */
export const containerAmounts = z.record(
  textThatIs(
    "a container's resource: use cpu, memory, ephemeral-storage, hugepages-<size> or a name like nvidia.com/gpu",
    isContainerResource,
  ),
  quantity,
);

const requirement = z
  .strictObject({
    key: labelKey,
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
    values: z.array(labelValue).optional(),
  })
  .check(
    mustHold(
      ({ operator, values }) => operator.endsWith('In') === !!values?.length,
      'In and NotIn need values; Exists and DoesNotExist take none',
    ),
  );

export const labelSelector = z.strictObject({
  matchLabels: labelMap.optional(),
  matchExpressions: z.array(requirement).optional(),
});

function apiResourceProblem(name: string): string | undefined {
  const { group, resource } = parseApiResource(name);
  if (builtInResourceNamed(name)) return undefined;
  const isBuiltInGroup = BUILT_IN_RESOURCES.some((known) => known.group === group);
  const isVersioned = /^v\d+((alpha|beta)\d+)?(\.|$)/.test(group);
  if (!isBuiltInGroup && !isVersioned && group.includes('.') && isDnsSubdomain(name)) return undefined;
  const meant = BUILT_IN_RESOURCES.find((known) => known.resource.startsWith(resource.toLowerCase()));
  const remedy = meant
    ? `did you mean "${formatApiResource(meant)}"?`
    : 'write its plural and group, like deployments.apps';
  return `${quote(name)} is not an API resource; ${remedy}`;
}

export const anyApiResource = z
  .string()
  .refine((name) => !apiResourceProblem(name), { error: ({ input }) => apiResourceProblem(String(input)) });

/** An API resource that a webhook rule of ours can name. */
export const apiResource = anyApiResource.refine(
  (name) => name === 'namespaces' || builtInResourceNamed(name)?.namespaced !== false,
  {
    error: ({ input }) =>
      `${String(input)} are cluster-scoped, so no namespace label can opt them in; list namespaced kinds or namespaces`,
  },
);
