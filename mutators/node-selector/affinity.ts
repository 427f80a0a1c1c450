// The option `affinity`: requirements that every one of a pod's required node affinity terms must have.
import * as z from 'zod';
import { own } from '../../src/kube/json.ts';
import { formatRequirement, meetsRequirement } from '../../src/kube/label-selector.ts';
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

type NodeRequirement = z.output<typeof requirement>;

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
function effectiveTerms(spec: PodSpec): NodeTerm[] {
  const terms = requiredTermsOf(spec);
  return terms?.length ? terms.filter((term) => !isEmptyTerm(term)) : [{}];
}

export function missingRequirements(spec: PodSpec, affinity: readonly NodeRequirement[]): NodeRequirement[] {
  if (affinity.length === 0) return [];
  const terms = effectiveTerms(spec);
  return affinity.filter((wanted) => !terms.every((term) => includesTerm(term, { matchExpressions: [wanted] })));
}

function accepts({ key, operator, values }: NodeRequirement, value: string): boolean {
  if (operator !== 'Gt' && operator !== 'Lt') return meetsRequirement({ key, operator, values }, { [key]: value });
  return operator === 'Gt' ? Number(value) > Number(values?.[0]) : Number(value) < Number(values?.[0]);
}

function rulesOut({ matchExpressions }: NodeTerm, wanted: NodeRequirement): boolean {
  return !!matchExpressions?.some(
    ({ key, operator, values }) =>
      key === wanted.key && operator === 'In' && !values?.some((value) => accepts(wanted, value)),
  );
}

/** The requirements that no node can meet along with the values which the pod itself asks for. */
export function contradictedRequirements(spec: PodSpec, affinity: readonly NodeRequirement[]): NodeRequirement[] {
  const terms = effectiveTerms(spec);
  return affinity.filter((wanted) => {
    const selected = own(spec.nodeSelector, wanted.key);
    if (selected !== undefined && !accepts(wanted, selected)) return true;
    return terms.length > 0 && terms.every((term) => rulesOut(term, wanted));
  });
}
