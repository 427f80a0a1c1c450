// What Gatekeeper exempts: the namespaces of its Config, and what its webhook is not sent.
import * as z from 'zod';
import { labelSelector, namespaceGlob } from '../../kube/schemas.ts';
import { not, or } from '../rules/logic.ts';
import type { Term } from '../rules/term.ts';
import { nameOf, ofKinds, texts, type SourceNode } from '../source.ts';
import { gatekeeperWebhooksIn, isSentBy, registrationsIn, webhookRule, type RequestType } from '../webhooks.ts';
import { notSentTo, type Exclusion, type Exclusions } from './exclusion.ts';

const config = z.looseObject({
  spec: z
    .looseObject({
      match: z
        .array(z.looseObject({ excludedNamespaces: z.array(namespaceGlob).nullish(), processes: texts }))
        .nullish(),
    })
    .nullish(),
});

const webhook = z.looseObject({
  namespaceSelector: labelSelector.nullish(),
  objectSelector: labelSelector.nullish(),
  matchConditions: z.array(z.looseObject({ expression: z.string().max(5000) })).nullish(),
  rules: z.array(webhookRule).nullish(),
});

/** Every install has this. Gatekeeper's own namespace carries the label, and so do those of `--exempt-namespace`. */
const IGNORE_LABEL = {
  matchExpressions: [{ key: 'admission.gatekeeper.sh/ignore', operator: 'DoesNotExist' as const }],
};

function excludedByWebhook(source: SourceNode): Exclusion[] {
  const { rules, ...conditions } = source.read(webhook);
  const reason = "not sent to Gatekeeper's webhook";
  const when = (request: RequestType): Term => not(or(...(rules ?? []).map((one) => isSentBy(one, request))));
  return [...notSentTo(conditions, reason), { reason, when }];
}

function excludedByConfig(source: SourceNode): Exclusion[] {
  const namespaces = (source.read(config).spec?.match ?? [])
    .filter(({ processes }) => processes?.some((one) => one === '*' || one === 'mutation-webhook'))
    .flatMap(({ excludedNamespaces }) => excludedNamespaces ?? []);
  return namespaces.length > 0 ? [{ reason: "excluded by Gatekeeper's Config", clauses: { namespaces } }] : [];
}

export function gatekeeperExclusions(documents: readonly SourceNode[]): Exclusions {
  // Gatekeeper reads no Config of another name.
  const configs = ofKinds(documents, ['Config'], 'config.gatekeeper.sh').filter(
    (source) => nameOf(source) === 'config',
  );
  const registrations = registrationsIn(documents).filter((source) => gatekeeperWebhooksIn(source).length > 0);
  const byWebhook =
    registrations.length > 0
      ? registrations.flatMap(gatekeeperWebhooksIn).flatMap(excludedByWebhook)
      : notSentTo({ namespaceSelector: IGNORE_LABEL }, 'exempt from Gatekeeper');
  return { all: [...configs.flatMap(excludedByConfig), ...byWebhook], sources: [...configs, ...registrations] };
}
