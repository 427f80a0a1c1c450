// The annotations that the API server validates, most of them against a field that has replaced them.
import type { V1SeccompProfile } from '@kubernetes/client-node';
import { APPARMOR_PREFIX, BETA_CLASS_ANNOTATION, profileAsAnnotation } from '../../src/kube/annotations.ts';
import { own, valueAt } from '../../src/kube/json.ts';
import type { Container, KubeObject, Pod } from '../../src/kube/objects.ts';
import { MIRROR_ANNOTATION, runningContainers } from '../../src/kube/pod.ts';
import { quote } from '../../src/kube/text.ts';
import { parseTolerations, TOLERATION_ANNOTATIONS } from './tolerations.ts';

const POD_SECCOMP = 'seccomp.security.alpha.kubernetes.io/pod';
export const SECCOMP_PREFIX = 'container.seccomp.security.alpha.kubernetes.io/';
export function isSeccompAnnotation(key: string): boolean {
  return key === POD_SECCOMP || key.startsWith(SECCOMP_PREFIX);
}

function contradicts(annotation: string | undefined, profile: V1SeccompProfile | undefined): boolean {
  if (annotation === undefined || !profile) return false;
  return annotation.replace(/^docker\/default$/, 'runtime/default') !== profileAsAnnotation(profile);
}

/** The key of an annotation that gives this container another profile than its own field does, which a new pod may not. */
export function contradictingAnnotation({ name, securityContext }: Container, { metadata }: Pod): string | undefined {
  const profiles = [
    [SECCOMP_PREFIX + name, securityContext?.seccompProfile],
    [APPARMOR_PREFIX + name, securityContext?.appArmorProfile],
  ] as const;
  return profiles.find(([key, profile]) => profile && contradicts(own(metadata?.annotations, key), profile))?.[0];
}

function containerOf(key: string, pod: Pod): Container | undefined {
  const name = key.slice(key.indexOf('/') + 1);
  return runningContainers(pod).find((container) => container.name === name);
}

/** An update could add a contradicting annotation, but a second apply must not add what the first left out. */
function seccompProblem(key: string, value: string, pod: Pod): string | undefined {
  const path = /^localhost\/(.*)$/s.exec(value)?.[1];
  const isProfile =
    path === undefined ? /^((runtime|docker)\/default|unconfined)$/.test(value) : !/^\/|(^|\/)\.\.(\/|$)/.test(path);
  if (!isProfile) return 'its value is no seccomp profile; use runtime/default, unconfined or localhost/PATH';
  const { securityContext } = (key === POD_SECCOMP ? pod.spec : containerOf(key, pod)) ?? {};
  if (!contradicts(value, securityContext?.seccompProfile)) return undefined;
  return 'it contradicts securityContext.seccompProfile; remove one of the two';
}

function appArmorProblem(key: string, value: string, pod: Pod, isNew: boolean): string | undefined {
  if (!isNew) return "a pod's AppArmor annotations cannot change; recreate the pod";
  if (!/^($|runtime\/default$|unconfined$|localhost\/)/.test(value)) {
    return 'its value is no AppArmor profile; use runtime/default, unconfined or localhost/NAME';
  }
  const container = containerOf(key, pod);
  if (!container) return 'the pod has no such container; give the step a match for the pods that do';
  // The API server turns an annotation that names a profile into the container's field, which overrides the pod's.
  const namesProfile = value !== '' && !/^localhost\/($|\s)|\s$/.test(value);
  const inherited = namesProfile ? undefined : pod.spec.securityContext?.appArmorProfile;
  if (!contradicts(value, container.securityContext?.appArmorProfile ?? inherited)) return undefined;
  return 'it contradicts securityContext.appArmorProfile; remove one of the two';
}

function podProblem(key: string, value: string, pod: Pod, isNew: boolean): string | undefined {
  if (isSeccompAnnotation(key)) return seccompProblem(key, value, pod);
  if (key.startsWith(APPARMOR_PREFIX)) return appArmorProblem(key, value, pod, isNew);
  if (key === MIRROR_ANNOTATION) return 'only a kubelet sets it; remove it from the step';
  if (key === 'controller.kubernetes.io/pod-deletion-cost') {
    const isInt32 = /^(0|-\d+|[1-9]\d*)$/.test(value) && Number(value) === (Number(value) | 0);
    return isInt32 ? undefined : 'its value is no 32-bit integer; write one without a plus sign or leading zeros';
  }
  if (key === 'scheduler.alpha.kubernetes.io/tolerations') {
    const { problem } = parseTolerations(value, TOLERATION_ANNOTATIONS.add.schema);
    return problem && `${problem}; use a tolerations step instead`;
  }
  return undefined;
}

/** Why the API server would refuse the object if it gained or changed this annotation, and the remedy. */
export function annotationProblem(key: string, value: string, object: KubeObject, isNew: boolean): string | undefined {
  if (!key.includes('kubernetes.io/')) return undefined;
  const type = `${object.apiVersion} ${object.kind}`;
  if (type === 'v1 Pod') return podProblem(key, value, object as Pod, isNew);
  if (type === 'v1 PersistentVolumeClaim' && key === BETA_CLASS_ANNOTATION && !isNew) {
    return "a claim's class cannot change; recreate the claim";
  }
  if (type === 'networking.k8s.io/v1 Ingress' && key === 'kubernetes.io/ingress.class' && isNew) {
    const field = valueAt(object, ['spec', 'ingressClassName']) ?? value;
    if (field !== value) return `it contradicts spec.ingressClassName ${quote(field)}; remove one of the two`;
  }
  return undefined;
}
