// `spec.resources`. Where its feature gate is off, the API server shows it to mutating webhooks and then drops it.
import { withoutKey, type JsonRecord } from './json.ts';
import { fieldAvailability } from './model/availability.ts';
import { structType } from './model/types.ts';
import type { KubeObject, Pod } from './objects.ts';
import type { KubeVersion } from './version.ts';

export function supportsPodLevelResources(version: KubeVersion): boolean {
  return fieldAvailability(structType('PodSpec'), 'resources', version) === 'available';
}

/** A new pod as the API server passes it on from mutating to validating webhooks. */
export function withoutDroppedResources(pod: KubeObject, version: KubeVersion): KubeObject {
  if (!(pod as Partial<Pod>).spec?.resources || supportsPodLevelResources(version)) return pod;
  return { ...pod, spec: withoutKey(pod.spec as JsonRecord, 'resources') };
}
