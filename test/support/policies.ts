// Policies of Kyverno and mutators of Gatekeeper, from their parts.

export const PODS = { any: [{ resources: { kinds: ['Pod'] } }] };

/** A rule without a `match` is for pods. */
export function clusterPolicy(rules, spec = {}) {
  const named = [rules].flat().map((rule, index) => ({ name: `rule-${index + 1}`, match: PODS, ...rule }));
  return {
    apiVersion: 'kyverno.io/v1',
    kind: 'ClusterPolicy',
    metadata: { name: 'policy' },
    spec: { ...spec, rules: named },
  };
}

export const merging = (patchStrategicMerge, rule = {}) => ({ mutate: { patchStrategicMerge }, ...rule });
export const patching = (operations, rule = {}) => ({
  mutate: { patchesJson6902: JSON.stringify(operations) },
  ...rule,
});
export const looping = (foreach, rule = {}) => ({ mutate: { foreach: [foreach].flat() }, ...rule });
export const kinds = (...names) => ({ match: { any: [{ resources: { kinds: names } }] } });

export function gatekeeper(kind, location, parameters, spec = {}, name = 'mutator') {
  const applyTo = kind === 'AssignMetadata' ? undefined : [{ groups: [''], versions: ['v1'], kinds: ['Pod'] }];
  return {
    apiVersion: 'mutations.gatekeeper.sh/v1',
    kind,
    metadata: { name },
    spec: { applyTo, location, parameters, ...spec },
  };
}

/** A CustomResourceDefinition that takes any object of its kind. */
export function definitionOf(kind, plural, group, { scope = 'Namespaced', versions = ['v1'] } = {}) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    // The API server asks for the annotation in groups under k8s.io.
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for a test' } },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: versions.map((name, index) => ({ name, served: true, storage: index === 0, schema })),
    },
  };
}

export function kyvernoSettings(data) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'kyverno', namespace: 'kyverno' }, data };
}

export function gatekeeperConfig(match, name = 'config') {
  const metadata = { name, namespace: 'gatekeeper-system' };
  return { apiVersion: 'config.gatekeeper.sh/v1alpha1', kind: 'Config', metadata, spec: { match } };
}

export function gatekeeperWebhook(fields) {
  const rules = [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources: ['*'] }];
  return {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'gatekeeper-mutating-webhook-configuration' },
    webhooks: [{ name: 'mutation.gatekeeper.sh', rules, ...fields }],
  };
}
