// The MutatingWebhookConfigurations among the inputs.
import * as z from 'zod';
import { parseApiResource } from '../kube/kinds.ts';
import { relation } from './rules/logic.ts';
import { cel, constant, FALSE, STRING, type Term } from './rules/term.ts';
import { listsOrWildcard, ofKinds, textAt, texts, type SourceNode } from './source.ts';

/** One sort of request that a step or a webhook takes. */
export interface RequestType {
  readonly apiResource: string;
  /** Undefined for a custom resource whose kind nothing tells. */
  readonly kind: string | undefined;
  /** Empty for the object itself. */
  readonly subresource: string;
  readonly operation: string;
}

export const NEW_POD: RequestType = { apiResource: 'pods', kind: 'Pod', subresource: '', operation: 'CREATE' };

export const webhookRule = z.looseObject({
  apiGroups: texts,
  apiVersions: texts,
  operations: texts,
  resources: texts,
  scope: z.string().nullish(),
});

export function isSentBy(
  { apiGroups, apiVersions, operations, resources, scope }: z.infer<typeof webhookRule>,
  request: RequestType,
): Term {
  const { group, resource } = parseApiResource(request.apiResource);
  const hasResource = resources?.some((written) => {
    const [name = '', subresource = ''] = written.split('/');
    return listsOrWildcard([name], resource) && listsOrWildcard([subresource], request.subresource);
  });
  const isInScope = scope !== (request.apiResource === 'namespaces' ? 'Namespaced' : 'Cluster');
  if (
    !hasResource ||
    !isInScope ||
    !listsOrWildcard(apiGroups, group) ||
    !listsOrWildcard(operations, request.operation)
  )
    return FALSE;
  if (listsOrWildcard(apiVersions, '*') || group === '') return constant(listsOrWildcard(apiVersions, 'v1'));
  return relation(cel(STRING)`request.kind.version`, 'in', constant(apiVersions ?? []));
}

export function takesNewPods(webhook: SourceNode): boolean {
  const rules = webhook.at('rules').read(z.array(webhookRule).nullish());
  return !!rules?.some((rule) => isSentBy(rule, NEW_POD) !== FALSE);
}

export function registrationsIn(documents: readonly SourceNode[]): SourceNode[] {
  return ofKinds(documents, ['MutatingWebhookConfiguration'], 'admissionregistration.k8s.io');
}

export function webhooksIn(registration: SourceNode): SourceNode[] {
  const { value } = registration.at('webhooks');
  return Array.isArray(value) ? value.map((_, index) => registration.at('webhooks', index)) : [];
}

export function gatekeeperWebhooksIn(registration: SourceNode): SourceNode[] {
  return webhooksIn(registration).filter(({ value }) => textAt(value, 'name') === 'mutation.gatekeeper.sh');
}

/** Kyverno's, Gatekeeper's and Patchbay's webhooks do what their policies or their config say. Any other is opaque. */
export function isOtherWebhook(webhook: unknown): boolean {
  return !/\.kyverno\.svc\b|\.gatekeeper\.sh$|\bpatchbay\b/.test(textAt(webhook, 'name'));
}

/** Beside Gatekeeper's own configuration, those of other webhooks are given for their order, and not to be imported. */
export function registrationsBesideGatekeeper(documents: readonly SourceNode[]): SourceNode[] {
  const all = registrationsIn(documents);
  return all.flatMap(gatekeeperWebhooksIn).length > 0 ? all : [];
}

export function hasOtherWebhook(registration: SourceNode): boolean {
  return webhooksIn(registration).some(({ value }) => isOtherWebhook(value));
}
