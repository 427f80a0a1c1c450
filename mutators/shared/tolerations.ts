// Tolerations as a config or an annotation gives them.
import * as z from 'zod';
import { formatPath, isRecord } from '../../src/kube/json.ts';
import { isLabelKey, isLabelValue } from '../../src/kube/names.ts';
import { LABEL_VALUE, mustHold, textThatIs } from '../../src/kube/schemas.ts';
import { isComparison, parseInt64, secondsOf, type Toleration } from '../../src/kube/toleration.ts';

/** A toleration that the API server accepts. */
export const toleration = z
  .strictObject({
    key: textThatIs('a valid taint key', (key) => key === '' || isLabelKey(key)).optional(),
    operator: z.enum(['Equal', 'Exists', 'Gt', 'Lt', '']).optional(),
    value: textThatIs(LABEL_VALUE, (value) => isLabelValue(value) || parseInt64(value) !== undefined).optional(),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute', '']).optional(),
    tolerationSeconds: z.int().optional(),
  })
  .check(
    mustHold(
      ({ key, operator }) => key || operator === 'Exists',
      'must be Exists where there is no key, which means every key',
      ['operator'],
    ),
    mustHold(
      ({ value, operator }) => !value || operator !== 'Exists',
      'must be left out with operator: Exists, which means every value',
      ['value'],
    ),
    mustHold(
      (entry) => !isComparison(entry) || parseInt64(entry.value) !== undefined,
      'must be a whole number with operator: Gt or Lt, in quotes and without leading zeros',
      ['value'],
    ),
    mustHold(
      (entry) => isComparison(entry) || (parseInt64(entry.value) ?? 0n) >= 0n,
      'can be negative only with operator: Gt or Lt',
      ['value'],
    ),
    mustHold(
      ({ effect, tolerationSeconds }) => tolerationSeconds === undefined || effect === 'NoExecute',
      'needs effect: NoExecute',
      ['tolerationSeconds'],
    ),
  );

const FIELDS = new Map(Object.keys(toleration.shape).map((field) => [field.toLowerCase(), field]));

/** Go's decoder takes field names in any case and drops unknown ones, and annotations in use rely on that. */
function asGoReadsIt(entry: unknown): unknown {
  if (!isRecord(entry)) return entry;
  const known: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(entry)) {
    const field = FIELDS.get(name.toLowerCase());
    if (field && value !== null) known[field] = value;
  }
  if (Number.isInteger(known.tolerationSeconds)) known.tolerationSeconds = secondsOf(known);
  return known;
}

const text = z.string().optional();

/** An entry of a whitelist never reaches a pod, so it need not be a valid toleration. */
const pattern = z.object({
  key: text,
  operator: text,
  value: text,
  effect: text,
  tolerationSeconds: z.int().optional(),
});

export const TOLERATION_ANNOTATIONS = {
  add: { name: 'scheduler.alpha.kubernetes.io/defaultTolerations', schema: z.array(toleration) },
  allowed: { name: 'scheduler.alpha.kubernetes.io/tolerationsWhitelist', schema: z.array(pattern) },
};

/** Reads one of PodTolerationRestriction's annotations. A problem names a place, and none of the annotation's text. */
export function parseTolerations(
  annotation: string,
  schema: z.ZodType<Toleration[]>,
): { tolerations: Toleration[]; problem?: undefined } | { problem: string } {
  let entries: unknown;
  try {
    entries = JSON.parse(annotation || '[]') ?? [];
  } catch {
    return { problem: 'it is not JSON' };
  }
  if (!Array.isArray(entries)) return { problem: 'it is not a list' };
  const { data, error } = schema.safeParse(entries.map(asGoReadsIt));
  if (data) return { tolerations: data };
  const [index, ...field] = error.issues[0]?.path ?? [];
  return { problem: `entry ${Number(index) + 1} has no valid ${formatPath(field) || 'form'}` };
}
