// The option `affinity`: requirements that every one of a pod's required node affinity terms must have.
import * as z from 'zod';
import { formatRequirement } from '../../src/kube/label-selector.ts';
import { includesTerm, isEmptyTerm, requiredTermsOf, type NodeTerm } from '../../src/kube/node-affinity.ts';
import type { PodSpec } from '../../src/kube/objects.ts';
import { labelKey, labelValue, mustHold } from '../../src/kube/schemas.ts';
import { listSome, quote } from '../../src/kube/text.ts';

/** The scheduler reads it as an int64. */
const WHOLE_NUMBER = /^\d{1,18}$/;

export const requirement = z
  .strictObject({
    key: labelKey,
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt']),
    values: z.array(labelValue).optional(),
  })
  .check(
    mustHold(
      (written) => written.operator.includes('Exist') === !written.values?.length,
      'Exists and DoesNotExist take no values; the other operators need some',
    ),
    mustHold(
      (written) => !['Gt', 'Lt'].includes(written.operator) || WHOLE_NUMBER.test(written.values?.join() ?? '0'),
      "must be one whole number in quotes, such as ['4']",
      ['values'],
    ),
  )
  // The API server drops an empty list.
  .overwrite(({ values, ...rest }) => (values?.length ? { ...rest, values } : rest));

export type NodeRequirement = z.output<typeof requirement>;

export function showRequirements(requirements: readonly NodeRequirement[]): string {
  return listSome(
    requirements.map(({ key, operator, values }) =>
      quote(
        operator === 'Gt' || operator === 'Lt'
          ? `${key}${operator === 'Gt' ? '>' : '<'}${values?.join()}`
          : formatRequirement({ key, operator, values }),
      ),
    ),
  );
}

/** The terms by which a pod can reach a node. Without any, it can reach them all, as if by a term that asks nothing. */
export function effectiveTerms(spec: PodSpec): NodeTerm[] {
  const terms = requiredTermsOf(spec);
  return terms?.length ? terms.filter((term) => !isEmptyTerm(term)) : [{}];
}

export function missingRequirements(spec: PodSpec, affinity: readonly NodeRequirement[]): NodeRequirement[] {
  if (affinity.length === 0) return [];
  const terms = effectiveTerms(spec);
  return affinity.filter((wanted) => !terms.every((term) => includesTerm(term, { matchExpressions: [wanted] })));
}
