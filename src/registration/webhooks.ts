// The webhook configurations for a config. The chart's templates render the same, and a test holds them to it.
import { handlesOf } from '../custom-resources/definition.ts';
import { customKindsOf } from '../custom-resources/index.ts';
import type { Config } from '../engine/config.ts';
import { resolveHandles, targetKey, type Target } from '../engine/handles.ts';
import { MODE_LABEL } from '../kube/admission.ts';
import type { JsonRecord } from '../kube/json.ts';
import { parseApiResource } from '../kube/kinds.ts';
import type { Requirement } from '../kube/label-selector.ts';
import type { KubeObject } from '../kube/objects.ts';
import { FEEDBACK_TIMEOUT_SECONDS, feedbackRequests } from './feedback.ts';
import { reapplyTargets } from './reapply.ts';

const MAX_MATCH_CONDITIONS = 64;

export interface RegistrationSettings {
  readonly name: string;
  readonly address: { url: string } | { service: { namespace: string; name: string; port: number } };
  /** PEM. */
  readonly caBundle?: string;
  readonly failurePolicy: 'Fail' | 'Ignore';
  readonly timeoutSeconds: number;
  /** Besides `kube-system` and the Service's own. */
  readonly excludeNamespaces: readonly string[];
  /** Enforce in every namespace that is not labelled `audit` or `disabled`. */
  readonly optOut: boolean;
}

function sortedSet(items: readonly string[]): string[] {
  return [...new Set(items)].sort();
}

function groupSorted(targets: readonly Target[], keyOf: (target: Target) => string): [Target, ...Target[]][] {
  return sortedSet(targets.map(keyOf)).map((key) => targets.filter((target) => keyOf(target) === key) as [Target]);
}

function rulesFor(targets: readonly Target[]): JsonRecord[] {
  return groupSorted(targets, ({ resource, subresource = '' }) => `${resource}/${subresource}`).map((alike) => {
    const [{ resource: name, subresource }] = alike;
    const { group, resource } = parseApiResource(name);
    return {
      apiGroups: [group],
      apiVersions: ['*'],
      operations: sortedSet(alike.map(({ operation }) => operation)),
      resources: [subresource ? `${resource}/${subresource}` : resource],
      // A cluster-scoped object matches every namespaceSelector, so a custom kind of that sort must never be sent.
      scope: name === 'namespaces' ? 'Cluster' : 'Namespaced',
    };
  });
}

/** One expression for each kind of request that every step can sometimes do without. */
function expressionsFor(targets: readonly Target[]): string[] {
  return groupSorted(targets, targetKey)
    .filter((alike) => alike.every(({ condition }) => condition))
    .map((alike) => {
      const [{ operation, resource: name, subresource = '' }] = alike;
      const { group, resource } = parseApiResource(name);
      const otherRequest = [
        `request.operation != '${operation}'`,
        `request.resource.resource != '${resource}'`,
        `request.resource.group != '${group}'`,
        `request.?subResource.orValue('') != '${subresource}'`,
      ];
      return [...otherRequest, ...sortedSet(alike.map(({ condition }) => `(${condition})`))].join(' || ');
    });
}

/** Expressions share a condition once there are more than the API server allows. */
function matchConditionsFor(targets: readonly Target[]): { name: string; expression: string }[] {
  const expressions = expressionsFor(targets);
  const size = Math.ceil(expressions.length / MAX_MATCH_CONDITIONS) || 1;
  return Array.from({ length: Math.ceil(expressions.length / size) }, (_, index) => {
    const joined = expressions.slice(index * size, (index + 1) * size).join(') && (');
    return { name: `needed-${index}`, expression: size > 1 ? `(${joined})` : joined };
  });
}

function enforcedIn(variable: string, optOut: boolean): string {
  const mode = `${variable}.metadata.?labels[?'${MODE_LABEL}'].orValue('')`;
  return optOut ? `!(${mode} in ['audit', 'disabled'])` : `${mode} == 'enforce'`;
}

interface WebhookEntry {
  readonly name: string;
  readonly path: string;
  readonly targets: readonly Target[];
  readonly mode?: Requirement;
  readonly failurePolicy?: 'Ignore';
  /** Also in the namespaces that are otherwise never sent. */
  readonly everywhere?: boolean;
  readonly timeoutSeconds?: number;
  /** In place of those that the targets imply. */
  readonly matchConditions?: readonly JsonRecord[];
}

function webhookFor(entry: WebhookEntry, settings: RegistrationSettings): JsonRecord {
  const { name, path, targets, mode, failurePolicy, everywhere, timeoutSeconds = settings.timeoutSeconds } = entry;
  const { address, caBundle } = settings;
  const excluded = [
    'kube-system',
    ...('service' in address ? [address.service.namespace] : []),
    ...settings.excludeNamespaces,
  ];
  const notExcluded = { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: sortedSet(excluded) };
  const matchConditions = entry.matchConditions ?? matchConditionsFor(targets);
  return {
    name: `${name}.patchbay.k8s`,
    admissionReviewVersions: ['v1', 'v1beta1'],
    clientConfig: {
      ...('url' in address ? { url: address.url + path } : { service: { ...address.service, path } }),
      ...(caBundle && { caBundle: Buffer.from(caBundle).toString('base64') }),
    },
    failurePolicy: failurePolicy ?? settings.failurePolicy,
    matchPolicy: 'Equivalent',
    sideEffects: 'None',
    timeoutSeconds,
    ...(!everywhere && { namespaceSelector: { matchExpressions: mode ? [mode, notExcluded] : [notExcluded] } }),
    rules: rulesFor(targets),
    ...(matchConditions.length > 0 && { matchConditions }),
  };
}

/** Every request that the config needs. */
export function targetsOf(config: Config): Target[] {
  const ofCustomKinds = resolveHandles(customKindsOf(config).flatMap(handlesOf), ['mutate', 'validate'], {});
  return [...config.steps.flatMap((step) => step.targets), ...ofCustomKinds];
}

export function webhookConfigurations(config: Config, settings: RegistrationSettings): KubeObject[] {
  const { name, optOut } = settings;
  const all = targetsOf(config);
  const mutating = all.filter(({ phase }) => phase === 'mutate');
  const validating = (wanted: Target['entry']): Target[] =>
    all.filter(({ phase, entry }) => phase === 'validate' && entry === wanted);
  const audit: Requirement = { key: MODE_LABEL, operator: 'In', values: ['audit'] };
  const enforce: Requirement = optOut
    ? { key: MODE_LABEL, operator: 'NotIn', values: ['audit', 'disabled'] }
    : { key: MODE_LABEL, operator: 'In', values: ['enforce'] };
  // A selector sees only a namespace's new labels, so it would never send the update that removes ours.
  const optingOut = `${enforcedIn('oldObject', optOut)} && !(${enforcedIn('object', optOut)})`;
  const feedback = {
    ...feedbackRequests(config.workloads, all),
    failurePolicy: 'Ignore',
    timeoutSeconds: Math.min(settings.timeoutSeconds, FEEDBACK_TIMEOUT_SECONDS),
  } as const;

  const configuration = (kind: string, extra: JsonRecord, entries: WebhookEntry[]): KubeObject[] => {
    const webhooks = entries
      .filter(({ targets }) => targets.length > 0)
      .map((entry) => ({ ...webhookFor(entry, settings), ...extra }));
    return webhooks.length > 0
      ? [{ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name }, webhooks }]
      : [];
  };
  return [
    ...configuration('MutatingWebhookConfiguration', { reinvocationPolicy: 'IfNeeded' }, [
      { name: 'mutate', path: '/mutate', targets: mutating, mode: enforce },
      {
        name: 'audit',
        path: '/mutate/audit',
        targets: all.filter(({ entry }) => entry !== 'opt-out' && entry !== 'custom-resources'),
        mode: audit,
        failurePolicy: 'Ignore',
      },
      // It restricts nothing, so no update has to depend on it.
      { name: 'reapply', path: '/mutate', targets: reapplyTargets(all), mode: enforce, failurePolicy: 'Ignore' },
    ]),
    ...configuration('ValidatingWebhookConfiguration', {}, [
      { name: 'validate', path: '/validate', targets: validating(undefined), mode: enforce },
      {
        name: 'evictions',
        path: '/validate',
        targets: validating('evictions'),
        mode: enforce,
        failurePolicy: 'Ignore',
      },
      {
        name: 'opt-out',
        path: '/validate',
        targets: validating('opt-out').map((target) => ({ ...target, condition: optingOut })),
      },
      { name: 'feedback', path: '/feedback', mode: enforce, ...feedback },
      { name: 'feedback-audit', path: '/feedback/audit', mode: audit, ...feedback },
      {
        name: 'custom-resources',
        path: '/validate/custom-resources',
        targets: validating('custom-resources'),
        failurePolicy: 'Ignore',
        everywhere: true,
      },
    ]),
  ];
}
