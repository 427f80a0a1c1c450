// Objects and admission requests for tests that call the engine directly.
import { parseConfig } from '../../src/config/load.ts';
import { pluralOf } from '../../src/kube/kinds.ts';

export const IMAGE = 'registry.example/shop/app:1.0';

export function pod(spec = {}, metadata = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'app', ...metadata },
    spec: { containers: [{ name: 'app', image: IMAGE }], ...spec },
  };
}

/** The part of a pod's spec that requires one of these terms. */
export function nodeAffinity(...nodeSelectorTerms) {
  return { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } } };
}

export function configDocument(steps, settings = {}) {
  return { apiVersion: 'patchbay.k8s/v1', kind: 'Config', ...settings, steps };
}

export function configOf(steps, settings = {}, file = 'patchbay.yaml') {
  return parseConfig(JSON.stringify(configDocument(steps, settings)), file);
}

export function groupVersionOf({ apiVersion }) {
  const [version, group = ''] = apiVersion.split('/').reverse();
  return { group, version };
}

/** A CREATE, an UPDATE if `oldObject` is given, or a DELETE if `object` is null. */
export function requestFor(object, overrides = {}) {
  const subject = object ?? overrides.oldObject;
  return {
    uid: '00000000-0000-4000-8000-000000000000',
    kind: { ...groupVersionOf(subject), kind: subject.kind },
    resource: { ...groupVersionOf(subject), resource: pluralOf(subject.kind) },
    name: subject.metadata?.name,
    namespace: subject.kind === 'Namespace' ? subject.metadata.name : (subject.metadata?.namespace ?? 'shop'),
    operation: !object ? 'DELETE' : overrides.oldObject ? 'UPDATE' : 'CREATE',
    userInfo: { username: 'dev', groups: ['system:authenticated'] },
    object,
    oldObject: null,
    ...overrides,
  };
}
