// Kubernetes' value types as zod schemas, for the config and for mutators' options.
import * as z from 'zod';
import { BUILT_IN_RESOURCES, builtInResourceNamed, formatApiResource, parseApiResource } from './api-resources.ts';
import { mustHold } from './cross-field-checks.ts';
import { isDnsLabel, isDnsSubdomain, isLabelKey, isLabelValue } from './names.ts';
import { parseQuantity } from './quantity.ts';
import { quote } from './text.ts';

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
  const builtIn = builtInResourceNamed(name);
  if (builtIn) {
    if (builtIn.namespaced || name === 'namespaces') return undefined;
    return `${name} are cluster-scoped, so no namespace label can opt them in; list namespaced kinds or namespaces`;
  }
  const isBuiltInGroup = BUILT_IN_RESOURCES.some((known) => known.group === group);
  const isVersioned = /^v\d+((alpha|beta)\d+)?(\.|$)/.test(group);
  if (!isBuiltInGroup && !isVersioned && group.includes('.') && isDnsSubdomain(name)) return undefined;
  const meant = BUILT_IN_RESOURCES.find((known) => known.resource.startsWith(resource.toLowerCase()));
  const remedy = meant
    ? `did you mean "${formatApiResource(meant)}"?`
    : 'write its plural and group, like deployments.apps';
  return `${quote(name)} is not an API resource; ${remedy}`;
}

export const apiResource = z
  .string()
  .refine((name) => !apiResourceProblem(name), { error: ({ input }) => apiResourceProblem(String(input)) });
