// Annotations that the API server acts on, and the limit on their total size.
import type { V1SeccompProfile } from '@kubernetes/client-node';
import type { KubeObject, Pod, StringMap } from './objects.ts';
import { runningContainers } from './pod.ts';
import { isAtLeast, type KubeVersion } from './version.ts';

/** The older way for a claim to name its class. Where it is present, it wins over `spec.storageClassName`. */
export const BETA_CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';

/** The local volumes that the cluster autoscaler may destroy with a pod, joined by commas. */
export const SAFE_TO_EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes';

/** The manifest of the latest client-side apply. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The Deployment controller numbers its ReplicaSets in this annotation. */
export const DEPLOYMENT_REVISION = 'deployment.kubernetes.io/revision';

const MAX_ANNOTATION_BYTES = 256 * 1024;

/** Whether the API server accepts annotations of this total size. */
export function annotationsFit(annotations: Readonly<StringMap>): boolean {
  let bytes = 0;
  for (const [key, value] of Object.entries(annotations)) bytes += key.length + Buffer.byteLength(String(value));
  return bytes <= MAX_ANNOTATION_BYTES;
}

export const APPARMOR_PREFIX = 'container.apparmor.security.beta.kubernetes.io/';

/** A seccomp or AppArmor profile, which have the same fields, as its annotation spells it. */
export function profileAsAnnotation({ type, localhostProfile }: V1SeccompProfile): string {
  if (type === 'Localhost') return `localhost/${localhostProfile}`;
  return type === 'Unconfined' ? 'unconfined' : 'runtime/default';
}

/** From 1.30 to 1.33, the API server writes each container's AppArmor profile into an annotation, after admission. */
function annotationsToCome(object: KubeObject, version: KubeVersion): StringMap | undefined {
  if (isAtLeast(version, '1.34') || !isAtLeast(version, '1.30') || object.kind !== 'Pod') return undefined;
  const pod = object as Pod;
  const entries = (pod.spec ? runningContainers(pod) : []).flatMap(({ name, securityContext }) => {
    const profile = securityContext?.appArmorProfile ?? pod.spec.securityContext?.appArmorProfile;
    return profile ? [[APPARMOR_PREFIX + name, profileAsAnnotation(profile)] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Whether the object can have these annotations, together with those that the API server will add. */
export function hasRoomFor(annotations: Readonly<StringMap>, object: KubeObject, version: KubeVersion): boolean {
  const toCome = annotationsToCome(object, version);
  return annotationsFit(toCome ? { ...toCome, ...annotations } : annotations);
}

/** Whether the pod's containers bring more annotations with them than it has room for. */
export function overflowsAnnotations(pod: Pod, version: KubeVersion): boolean {
  const toCome = annotationsToCome(pod, version);
  return !!toCome && !annotationsFit({ ...toCome, ...pod.metadata?.annotations });
}
