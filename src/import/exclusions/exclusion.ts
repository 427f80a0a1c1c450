// The requests that an engine exempts from all of its policies.
import { requirementsOf, type LabelSelector, type Requirement } from '../../kube/label-selector.ts';
import { embeddable } from '../cel-policies/expressions.ts';
import { not } from '../rules/logic.ts';
import { meetsRequirement, type MatchEntry } from '../rules/steps.ts';
import { BOOLEAN, cel, FALSE, PRECEDENCE, STRING, termOf, type Term } from '../rules/term.ts';
import type { SourceNode } from '../source.ts';
import type { RequestType } from '../webhooks.ts';

export const SUBRESOURCE = cel(STRING)`request.?subResource.orValue('')`;

export interface Exclusion {
  /** For `--explain`, and for whoever reads the config. */
  readonly reason: string;
  readonly clauses?: Omit<MatchEntry, 'when'>;
  /** What else must hold. It is `TRUE` or `FALSE` where the sort of request decides that. */
  when?(request: RequestType): Term;
}

export interface Exclusions {
  readonly all: readonly Exclusion[];
  /** The documents that they come from. */
  readonly sources: readonly SourceNode[];
  /** What no `except` can say, so that none of the engine's rules can be imported. */
  readonly problem?: string;
  readonly note?: string;
}

const OPPOSITES = { In: 'NotIn', NotIn: 'In', Exists: 'DoesNotExist', DoesNotExist: 'Exists' } as const;

function failing(requirement: Requirement): LabelSelector {
  return { matchExpressions: [{ ...requirement, operator: OPPOSITES[requirement.operator] }] };
}

function outsideNamespaces(requirement: Requirement, reason: string): Exclusion[] {
  const { key, operator, values } = requirement;
  if (key === 'kubernetes.io/metadata.name' && operator === 'NotIn')
    return [{ reason, clauses: { namespaces: values } }];
  // The API server goes by the labels that a Namespace is about to get, and `except` by the stored ones too.
  const when = ({ apiResource, operation }: RequestType): Term =>
    apiResource === 'namespaces' && operation === 'UPDATE' ? not(meetsRequirement(requirement)) : FALSE;
  return [
    { reason, clauses: { namespaceSelector: failing(requirement) } },
    { reason, when },
  ];
}

interface WebhookConditions {
  readonly namespaceSelector?: LabelSelector | null;
  readonly objectSelector?: LabelSelector | null;
  readonly matchConditions?: readonly { readonly expression: string }[] | null;
}

/** The requests for which the API server does not call a webhook. */
export function notSentTo(webhook: WebhookConditions, reason: string): Exclusion[] {
  const { namespaceSelector, objectSelector, matchConditions } = webhook;
  return [
    ...requirementsOf(namespaceSelector ?? {}).flatMap((one) => outsideNamespaces(one, reason)),
    ...requirementsOf(objectSelector ?? {}).map((one) => ({ reason, clauses: { objectSelector: failing(one) } })),
    ...(matchConditions ?? []).map(({ expression }) => ({
      reason,
      when: () => not(termOf(embeddable(expression), BOOLEAN, PRECEDENCE.choice)),
    })),
  ];
}
