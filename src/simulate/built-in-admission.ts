// What the admission plugins of every cluster have added to a pod or a claim by the time that a webhook sees it.
import type { DeclaredRead } from '../engine/handles.ts';
import { ACCOUNT_READ } from '../engine/service-account.ts';
import { ReadFailure, Snapshot } from '../engine/snapshot.ts';
import type { AdmissionRequest } from '../kube/admission.ts';
import { BETA_CLASS_ANNOTATION } from '../kube/annotations.ts';
import { copyJson, own } from '../kube/json.ts';
import { managedFieldsFor } from '../kube/managed-fields.ts';
import type { Claim, Container, KubeObject, Pod, PodSpec, RuntimeClass, ServiceAccount } from '../kube/objects.ts';
import { accountNameOf, MIRROR_ANNOTATION } from '../kube/pod.ts';
import { mountsToken, setTokenVolume, suppliedTokenVolume, tokenMount, tokenVolumeOf } from '../kube/token-volume.ts';
import {
  coversToleration,
  DEFAULT_TOLERATION_SECONDS,
  matchesNoExecute,
  noExecuteToleration,
  NOT_READY,
  UNREACHABLE,
  type Toleration,
} from '../kube/toleration.ts';
import type { Placeholders } from './placeholders.ts';

/** What those plugins read of the cluster. */
export const PLUGIN_READS = {
  runtimeClass: { apiResource: 'runtimeclasses.node.k8s.io', verb: 'get' },
  // A namespace has one as a rule, but a tenant may be able to make any number.
  limitRanges: { apiResource: 'limitranges', verb: 'list', limit: 5 },
  storageClasses: { apiResource: 'storageclasses.storage.k8s.io', verb: 'list' },
} as const satisfies Record<string, DeclaredRead>;

const TOKEN_VOLUME = {
  projected: {
    sources: [
      { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
      { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
      {
        downwardAPI: {
          items: [{ path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } }],
        },
      },
    ],
    defaultMode: 0o644,
  },
};

/** The ServiceAccount itself can turn the token off too, which `withAccount` sees to. */
function withToken(spec: PodSpec, suffix: string): PodSpec {
  if (spec.automountServiceAccountToken === false) return spec;
  const existing = tokenVolumeOf(spec);
  const lacksToken = (container: Container): boolean => !mountsToken(container);
  const mount = tokenMount(existing ?? `kube-api-access-${suffix}`);
  const result = { ...spec };
  for (const list of ['initContainers', 'containers'] as const) {
    if (!spec[list]?.some(lacksToken)) continue;
    result[list] = spec[list].map((container) =>
      lacksToken(container) ? { ...container, volumeMounts: [...(container.volumeMounts ?? []), mount] } : container,
    );
    if (!existing) result.volumes = [...(spec.volumes ?? []), { name: mount.name, ...TOKEN_VOLUME }];
  }
  return result;
}

function defaultTolerations({ tolerations = [] }: PodSpec): Toleration[] {
  const unchosen = [NOT_READY, UNREACHABLE].filter((key) => !tolerations.some((entry) => matchesNoExecute(key, entry)));
  return unchosen.map((key) => noExecuteToleration(key, DEFAULT_TOLERATION_SECONDS));
}

/**
 * The ServiceAccount, Priority and DefaultTolerationSeconds plugins. `managedFields` records the pod before them, which
 * is how steps tell these values from the user's.
 */
export function afterBuiltInAdmission(pod: Pod, { suffix, user }: Placeholders): Pod {
  const isMirror = own(pod.metadata?.annotations, MIRROR_ANNOTATION) !== undefined;
  const { spec } = pod;
  return {
    ...pod,
    metadata: { ...pod.metadata, managedFields: managedFieldsFor(pod, user) },
    spec: {
      ...(!spec.priorityClassName && { priority: 0, preemptionPolicy: 'PreemptLowerPriority' }),
      ...(isMirror ? spec : { serviceAccountName: 'default', serviceAccount: 'default', ...withToken(spec, suffix) }),
      tolerations: [...(spec.tolerations ?? []), ...defaultTolerations(spec)],
    },
  };
}

/** Undefined if it does not exist or cannot be read. */
export function accountOf(
  { spec }: Pod,
  { namespace }: AdmissionRequest,
  cluster: Snapshot,
): ServiceAccount | undefined {
  const found = cluster.get({ ...ACCOUNT_READ, namespace, name: accountNameOf(spec) });
  return found instanceof ReadFailure ? undefined : found;
}

/** What the ServiceAccount plugin takes from the account itself: its pull secrets, and whether to mount its token. */
export function withAccount(pod: Pod, request: AdmissionRequest, cluster: Snapshot): Pod {
  const account = accountOf(pod, request, cluster);
  if (!account) return pod;
  const result = copyJson(pod);
  const { spec } = result;
  if (!spec.imagePullSecrets?.length && account.imagePullSecrets?.length)
    spec.imagePullSecrets = account.imagePullSecrets;
  const token =
    (spec.automountServiceAccountToken ?? account.automountServiceAccountToken) === false && suppliedTokenVolume(pod);
  if (token) setTokenVolume(result, token, undefined);
  return result;
}

/** Undefined if the pod names none, or one that does not exist or cannot be read. */
export function runtimeClassOf({ spec: { runtimeClassName: name } }: Pod, cluster: Snapshot): RuntimeClass | undefined {
  const found = name ? cluster.get({ ...PLUGIN_READS.runtimeClass, name }) : undefined;
  return found instanceof ReadFailure ? undefined : found;
}

/** The RuntimeClass plugin, which follows those. It refuses a pod that contradicts its class, whose values stay here. */
export function withRuntimeClass(pod: Pod, cluster: Snapshot): Pod {
  const runtimeClass = runtimeClassOf(pod, cluster);
  if (!runtimeClass) return pod;
  const { overhead, scheduling: { nodeSelector, tolerations = [] } = {} } = runtimeClass;
  const { spec } = pod;
  const missing = tolerations.filter((entry) => !spec.tolerations?.some((present) => coversToleration(present, entry)));
  return {
    ...pod,
    spec: {
      ...(overhead?.podFixed && { overhead: overhead.podFixed }),
      ...spec,
      ...(nodeSelector && { nodeSelector: { ...nodeSelector, ...spec.nodeSelector } }),
      tolerations: [...(spec.tolerations ?? []), ...missing],
    },
  };
}

const DEFAULT_MARKS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

/** Of several the newest counts, and then the first by name, which is the order of a list. */
export function defaultClassAmong(classes: readonly KubeObject[]): string | undefined {
  const createdAt = ({ metadata }: KubeObject): number => Date.parse(String(metadata?.creationTimestamp));
  return classes
    .filter(({ metadata }) => DEFAULT_MARKS.some((key) => own(metadata?.annotations, key) === 'true'))
    .sort((left, right) => createdAt(right) - createdAt(left))[0]?.metadata?.name;
}

export function namesNoClass({ metadata, spec }: Partial<Claim>): boolean {
  return spec?.storageClassName == null && own(metadata?.annotations, BETA_CLASS_ANNOTATION) === undefined;
}

/** The DefaultStorageClass plugin. */
export function withDefaultClass(claim: Claim, storageClassName: string, manager: string): Claim {
  const metadata = { ...claim.metadata, managedFields: managedFieldsFor(claim, manager) };
  return { ...claim, metadata, spec: { ...claim.spec, storageClassName } };
}
