// What the cluster would make of a request if Patchbay took the old engine's place: the built-in plugins, the steps,
// both again if the steps changed something, and then the restrictions.
import type { Config } from '../../engine/config.ts';
import type { Environment } from '../../engine/plan.ts';
import type { ListRead } from '../../engine/reader.ts';
import { ReadFailure, type Snapshot } from '../../engine/snapshot.ts';
import { decide, isPatched } from '../../engine/verdict.ts';
import { SIMULATED_CONTROLLER, type AdmissionRequest } from '../../kube/admission.ts';
import { jsonEqual, mapValues, own, valueAt, withValueAt } from '../../kube/json.ts';
import { groupKindOf, parseApiResource } from '../../kube/kinds.ts';
import { resourceDefaultsOf } from '../../kube/limit-range.ts';
import { managedFieldsFor } from '../../kube/managed-fields.ts';
import { withDefaults } from '../../kube/model/stored-form.ts';
import type { Claim, KubeObject, Pod, StringMap } from '../../kube/objects.ts';
import { tokenVolumeOf } from '../../kube/token-volume.ts';
import type { KubeVersion } from '../../kube/version.ts';
import {
  accountOf,
  afterBuiltInAdmission,
  defaultClassAmong,
  namesNoClass,
  PLUGIN_READS,
  withRuntimeClass,
} from '../../simulate/built-in-admission.ts';
import type { Admission } from '../../simulate/creation.ts';
import { withResourceDefaults } from '../../simulate/limit-ranger.ts';
import { PLACEHOLDERS } from '../../simulate/placeholders.ts';
import { requestOf } from '../../simulate/requests.ts';
import { shapeFindings } from '../../simulate/shape.ts';
import { decodedBy } from './custom-schema.ts';
import type { ServedKind } from './dry-runs.ts';

export interface SentRequest {
  readonly served: ServedKind;
  readonly sent: KubeObject;
  /** What the cluster has stored, for an update. */
  readonly oldObject?: KubeObject;
  /** A pod's controller. */
  readonly owner?: KubeObject;
  readonly userInfo: AdmissionRequest['userInfo'];
  /** The cluster's own result. It tells the random name of the token volume, and which defaults are worth a look-up. */
  readonly answer?: KubeObject;
}

export interface PredictedResult {
  /** Of the steps' first round. */
  readonly admission: Admission;
  readonly denial?: string;
  readonly object: KubeObject;
}

const CLAIM_PROTECTION = 'kubernetes.io/pvc-protection';

function listed(cluster: Snapshot, read: ListRead): readonly KubeObject[] {
  const found = cluster.list(read);
  return found instanceof ReadFailure ? [] : found;
}

function decoded(object: KubeObject, { schema }: ServedKind, version?: KubeVersion): KubeObject {
  const { stringData, ...rest } = object;
  if (groupKindOf(object) !== 'Secret' || !stringData) return withDefaults(decodedBy(schema, object), version);
  const encoded = mapValues(stringData as StringMap, (text) => Buffer.from(text ?? '').toString('base64'));
  return withDefaults({ ...rest, data: { ...(object.data as StringMap), ...encoded } });
}

/** The Priority plugin. A class's numbers are in the answer, so only the default class takes a look-up. */
function withPriority(pod: Pod, { spec: theirs }: Partial<Pod>, cluster: Snapshot): Pod {
  if (!theirs?.priorityClassName) return pod;
  const { priorityClassName, priority, preemptionPolicy } = theirs;
  const isTheirs = pod.spec.priorityClassName
    ? pod.spec.priorityClassName === priorityClassName
    : valueAt(cluster.get({ apiResource: 'priorityclasses.scheduling.k8s.io', name: priorityClassName }), [
        'globalDefault',
      ]);
  return isTheirs ? { ...pod, spec: { ...pod.spec, priorityClassName, priority, preemptionPolicy } } : pod;
}

function afterPodPlugins(
  sent: Pod,
  request: AdmissionRequest,
  answer: Partial<Pod>,
  { cluster, kubeVersion }: Environment,
): Pod {
  const { automountServiceAccountToken: automount, imagePullSecrets } = sent.spec;
  const account = accountOf(sent, request, cluster);
  const suffix = (answer.spec && tokenVolumeOf(answer.spec))?.split('-').at(-1) ?? PLACEHOLDERS.suffix;
  const { spec } = afterBuiltInAdmission(
    withValueAt(sent, ['spec', 'automountServiceAccountToken'], automount ?? account?.automountServiceAccountToken),
    { ...PLACEHOLDERS, suffix },
  );
  const fromAccount = {
    automountServiceAccountToken: automount,
    imagePullSecrets: imagePullSecrets ?? account?.imagePullSecrets,
  };
  const pod = withDefaults(
    withRuntimeClass(withPriority({ ...sent, spec: { ...spec, ...fromAccount } }, answer, cluster), cluster),
    kubeVersion,
  );
  const defaults = resourceDefaultsOf(listed(cluster, { apiResource: 'limitranges', namespace: request.namespace }));
  return defaults ? withResourceDefaults(pod, defaults) : pod;
}

function afterClaimPlugins(claim: Claim, answer: KubeObject, cluster: Snapshot): Claim {
  const given = claim.metadata?.finalizers as string[] | undefined;
  const finalizers = [...new Set([...(given ?? []), CLAIM_PROTECTION])];
  const storageClassName =
    namesNoClass(claim) && !namesNoClass(answer) && defaultClassAmong(listed(cluster, PLUGIN_READS.storageClasses));
  const spec = storageClassName ? { ...claim.spec, storageClassName } : claim.spec;
  return { ...claim, metadata: { ...claim.metadata, finalizers }, spec };
}

function afterIngressPlugin(ingress: KubeObject, answer: KubeObject, cluster: Snapshot): KubeObject {
  const path = ['spec', 'ingressClassName'];
  const name = valueAt(answer, path);
  const hasOwn = valueAt(ingress, path) ?? own(ingress.metadata?.annotations, 'kubernetes.io/ingress.class');
  if (hasOwn !== undefined || typeof name !== 'string') return ingress;
  const found = cluster.get({ apiResource: 'ingressclasses.networking.k8s.io', name });
  const mark = valueAt(found, ['metadata', 'annotations', 'ingressclass.kubernetes.io/is-default-class']);
  return mark === 'true' ? withValueAt(ingress, path, name) : ingress;
}

/** The plugins that every cluster has. One that is off by default, such as PodNodeSelector, counts as the old engine. */
function afterPlugins(
  object: KubeObject,
  request: AdmissionRequest,
  answer: KubeObject,
  environment: Environment,
): KubeObject {
  const { cluster } = environment;
  switch (request.operation === 'CREATE' && groupKindOf(object)) {
    case 'Pod':
      return afterPodPlugins(object as Pod, request, answer, environment);
    case 'PersistentVolumeClaim':
      return afterClaimPlugins(object as Claim, answer, cluster);
    case 'Ingress.networking.k8s.io':
      return afterIngressPlugin(object, answer, cluster);
    default:
      return object;
  }
}

function requestIn({ served, sent, oldObject, owner, userInfo }: SentRequest, version?: KubeVersion): AdmissionRequest {
  const written = decoded(sent, served, version);
  const managedFields = managedFieldsFor(written, 'patchbay');
  const request = requestOf({
    operation: oldObject ? 'UPDATE' : 'CREATE',
    object: { ...written, metadata: { ...written.metadata, managedFields } },
    oldObject,
    namespace: '',
    user: { name: userInfo.username },
  });
  const resource = { ...request.resource, resource: parseApiResource(served.apiResource).resource };
  return { ...request, resource, userInfo, dryRun: true, [SIMULATED_CONTROLLER]: owner };
}

/** Call it inside `environment.cluster.resolve()`. */
export function predict(config: Config, sentRequest: SentRequest, environment: Environment): PredictedResult {
  const { served, answer = {} } = sentRequest;
  const { kubeVersion } = environment;
  const bare = requestIn(sentRequest, kubeVersion);
  const received = (object: KubeObject): AdmissionRequest => ({
    ...bare,
    object: afterPlugins(decoded(object, served, kubeVersion), bare, answer, environment),
  });
  const request = received(bare.object!);
  const first = decide(config, request, 'mutate', environment);
  let verdict = first;
  // The API server would fail to decode such a result, and the diff shows why.
  const isWellFormed = (): boolean => verdict.allowed && shapeFindings(verdict.object).length === 0;
  if (isPatched(first) && isWellFormed()) {
    const again = received(first.object);
    if (!jsonEqual(again.object, decoded(first.object, served, kubeVersion)))
      verdict = decide(config, again, 'mutate', environment);
  }
  if (isWellFormed())
    verdict = decide(config, { ...bare, object: decoded(verdict.object, served) }, 'validate', environment);
  return {
    admission: { role: 'object', path: [], request, verdict: first },
    denial: verdict.message,
    object: verdict.object,
  };
}
