// The kinds that make pods from a template.
import type { Path } from '../../json.ts';
import type { KubeObject, StringMap } from '../../objects.ts';

export interface PodOrigin {
  /** The workload's. */
  readonly name: string;
  /** Which of the workload's templates: its key in a map, or the name of its entry in a list. */
  readonly part: string;
  readonly suffix: string;
  readonly uid: string;
  readonly ordinal: number;
}

/** An object that a workload has created, as far as one of its pods tells. */
interface CreatedObject {
  readonly name: string;
  /** The pod's. */
  readonly labels: StringMap;
  readonly now: Date;
}

type CreatedKind = Pick<KubeObject, 'apiVersion' | 'kind'> & {
  /** The name of the workload that has created the object, if one of this kind has. */
  readonly creatorName: (created: CreatedObject) => string | undefined;
  /** What follows the workload's name in the object's, if that is no hash or random text. */
  readonly nameSuffix?: (made: PodOrigin) => string;
};

export interface Workload {
  /** In kubectl's spelling. */
  readonly apiResource: string;
  /** Where it keeps its pod templates. `*` is every entry of a list or a map. A selector stands beside the template. */
  readonly templates: readonly (readonly string[])[];
  readonly claimTemplates?: Path;
  /** The kind that it creates to own the pods, if it does not own them itself. */
  readonly creates?: CreatedKind;
  /** The service account of the controller that creates the pods which this kind owns, if it is Kubernetes' own. */
  readonly controller?: string;
  /** What its controller adds to a pod, from the workload's name and what a cluster makes up. */
  readonly podLabels?: (made: PodOrigin) => StringMap;
  /** The one of `podLabels` that its controller adds to the selector too. */
  readonly selectingLabel?: string;
  /** Labels outside its selector without which its controller takes a pod for missing or outdated, and replaces it. */
  readonly trackingLabels?: readonly string[];
  /** It has no selector, and finds its pods by `trackingLabels` alone. */
  readonly selectsInCode?: boolean;
  /** What gives it new pods, if that is known. A `rollout` is one that kubectl can restart. */
  readonly renewedBy?: 'rollout' | 'deletion' | 'schedule' | 'recreation';
}

/** By kind and group. Owners come before what they own. */
export type WorkloadKinds = Readonly<Record<string, Workload>>;

const template = ['spec', 'template'];
const templates = [template];

/** The name of a ReplicaSet's creator, if it ends in the hash that its pods' label has. */
export function nameBeforeHash(name: string, hash: string | undefined): string | undefined {
  const suffix = `-${hash}`;
  return name.endsWith(suffix) ? name.slice(0, -suffix.length) : undefined;
}

function replicaSetHashedIn(label: string): CreatedKind {
  return {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    creatorName: ({ name, labels }) => nameBeforeHash(name, labels[label]),
  };
}

function namedIn(label: string): CreatedKind['creatorName'] {
  return ({ labels }) => (typeof labels[label] === 'string' ? labels[label] : undefined);
}

const MINUTE_MS = 60_000;
/** The start of 2020, before any CronJob named a Job by the minute. */
const FIRST_SCHEDULED_MINUTE = Date.UTC(2020, 0) / MINUTE_MS;

/** Only the Job's name shows its pods that a CronJob made it: it ends in the scheduled time, in minutes since 1970. */
const SCHEDULED_JOB: CreatedKind = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  creatorName({ name, now }) {
    const minute = Number(/-(\d{8})$/.exec(name)?.[1]);
    // A date or a commit's hash is hardly ever such a time. A day is allowed for clocks that differ.
    return minute >= FIRST_SCHEDULED_MINUTE && minute <= +now / MINUTE_MS + 24 * 60 ? name.slice(0, -9) : undefined;
  },
  nameSuffix: ({ ordinal }) => String(FIRST_SCHEDULED_MINUTE + ordinal),
};

export const BUILT_IN_WORKLOADS: WorkloadKinds = {
  'Deployment.apps': {
    apiResource: 'deployments.apps',
    templates,
    creates: replicaSetHashedIn('pod-template-hash'),
    podLabels: ({ suffix }) => ({ 'pod-template-hash': suffix }),
    selectingLabel: 'pod-template-hash',
    renewedBy: 'rollout',
  },
  'StatefulSet.apps': {
    apiResource: 'statefulsets.apps',
    templates,
    claimTemplates: ['spec', 'volumeClaimTemplates'],
    controller: 'statefulset-controller',
    podLabels: ({ name, suffix, ordinal }) => ({
      'controller-revision-hash': suffix,
      'statefulset.kubernetes.io/pod-name': `${name}-${ordinal}`,
      'apps.kubernetes.io/pod-index': `${ordinal}`,
    }),
    trackingLabels: ['controller-revision-hash', 'statefulset.kubernetes.io/pod-name'],
    renewedBy: 'rollout',
  },
  'DaemonSet.apps': {
    apiResource: 'daemonsets.apps',
    templates,
    controller: 'daemon-set-controller',
    podLabels: ({ suffix, ordinal }) => ({
      'controller-revision-hash': suffix,
      'pod-template-generation': `${ordinal + 1}`,
    }),
    trackingLabels: ['controller-revision-hash', 'pod-template-generation'],
    renewedBy: 'rollout',
  },
  'CronJob.batch': {
    apiResource: 'cronjobs.batch',
    templates: [['spec', 'jobTemplate', ...template]],
    creates: SCHEDULED_JOB,
    renewedBy: 'schedule',
  },
  'ReplicaSet.apps': {
    apiResource: 'replicasets.apps',
    templates,
    controller: 'replicaset-controller',
    renewedBy: 'deletion',
  },
  'Job.batch': {
    apiResource: 'jobs.batch',
    templates,
    controller: 'job-controller',
    podLabels: ({ name, uid }) => ({
      'controller-uid': uid,
      'job-name': name,
      'batch.kubernetes.io/controller-uid': uid,
      'batch.kubernetes.io/job-name': name,
    }),
    selectingLabel: 'batch.kubernetes.io/controller-uid',
    renewedBy: 'recreation',
  },
  ReplicationController: {
    apiResource: 'replicationcontrollers',
    templates,
    controller: 'replication-controller',
    renewedBy: 'deletion',
  },
};

const KUBEFLOW = 'training.kubeflow.org';

function kubeflowJob(plural: string, replicaSpecs: string): Workload {
  return {
    apiResource: `${plural}.kubeflow.org`,
    templates: [['spec', replicaSpecs, '*', 'template']],
    podLabels: ({ name, part, ordinal }) => ({
      [`${KUBEFLOW}/job-name`]: name,
      // Two operators serve MPIJobs, and agree on no other label.
      ...(plural !== 'mpijobs' && {
        [`${KUBEFLOW}/operator-name`]: `${plural.slice(0, -1)}-controller`,
        [`${KUBEFLOW}/replica-type`]: part.toLowerCase(),
        [`${KUBEFLOW}/replica-index`]: `${ordinal}`,
        ...(part === 'Master' && { [`${KUBEFLOW}/job-role`]: 'master' }),
      }),
    }),
    trackingLabels: ['job-name', 'operator-name', 'replica-type', 'replica-index', 'job-role'].map(
      (key) => `${KUBEFLOW}/${key}`,
    ),
    selectsInCode: true,
    renewedBy: 'recreation',
  };
}

export const KNATIVE_SERVICE = 'Service.serving.knative.dev';
export const DEPLOYMENT_CONFIG = 'DeploymentConfig.apps.openshift.io';

/** Other projects' kinds that need no declaration. A cluster may have none of them. */
const CUSTOM_WORKLOADS: WorkloadKinds = {
  'Rollout.argoproj.io': {
    apiResource: 'rollouts.argoproj.io',
    templates,
    creates: replicaSetHashedIn('rollouts-pod-template-hash'),
    podLabels: ({ suffix }) => ({ 'rollouts-pod-template-hash': suffix }),
    selectingLabel: 'rollouts-pod-template-hash',
  },
  [KNATIVE_SERVICE]: {
    apiResource: 'services.serving.knative.dev',
    templates,
    // By way of a Configuration and a Revision.
    creates: { apiVersion: 'apps/v1', kind: 'Deployment', creatorName: namedIn('serving.knative.dev/service') },
    podLabels: ({ name, suffix }) => ({
      'serving.knative.dev/service': name,
      'serving.knative.dev/configuration': name,
      'serving.knative.dev/revision': `${name}-${suffix}`,
    }),
  },
  [DEPLOYMENT_CONFIG]: {
    apiResource: 'deploymentconfigs.apps.openshift.io',
    templates,
    creates: { apiVersion: 'v1', kind: 'ReplicationController', creatorName: namedIn('deploymentconfig') },
    podLabels: ({ name, suffix }) => ({ deploymentconfig: name, deployment: `${name}-${suffix}` }),
  },
  'ScaledJob.keda.sh': {
    apiResource: 'scaledjobs.keda.sh',
    templates: [['spec', 'jobTargetRef', 'template']],
    creates: { apiVersion: 'batch/v1', kind: 'Job', creatorName: namedIn('scaledjob.keda.sh/name') },
    podLabels: ({ name }) => ({ 'scaledjob.keda.sh/name': name }),
    renewedBy: 'schedule',
  },
  'JobSet.jobset.x-k8s.io': {
    apiResource: 'jobsets.jobset.x-k8s.io',
    templates: [['spec', 'replicatedJobs', '*', 'template', ...template]],
    creates: { apiVersion: 'batch/v1', kind: 'Job', creatorName: namedIn('jobset.sigs.k8s.io/jobset-name') },
    podLabels: ({ name, part, ordinal }) => ({
      'jobset.sigs.k8s.io/jobset-name': name,
      'jobset.sigs.k8s.io/replicatedjob-name': part,
      'jobset.sigs.k8s.io/job-index': `${ordinal}`,
    }),
    renewedBy: 'recreation',
  },
  'JAXJob.kubeflow.org': kubeflowJob('jaxjobs', 'jaxReplicaSpecs'),
  'MPIJob.kubeflow.org': kubeflowJob('mpijobs', 'mpiReplicaSpecs'),
  'MXJob.kubeflow.org': kubeflowJob('mxjobs', 'mxReplicaSpecs'),
  'PaddleJob.kubeflow.org': kubeflowJob('paddlejobs', 'paddleReplicaSpecs'),
  'PyTorchJob.kubeflow.org': kubeflowJob('pytorchjobs', 'pytorchReplicaSpecs'),
  'TFJob.kubeflow.org': kubeflowJob('tfjobs', 'tfReplicaSpecs'),
  'XGBoostJob.kubeflow.org': kubeflowJob('xgboostjobs', 'xgbReplicaSpecs'),
};

/** The workload kinds that need no declaration. A config has these and its own in `workloads.kinds`. */
export const KNOWN_WORKLOADS: WorkloadKinds = { ...CUSTOM_WORKLOADS, ...BUILT_IN_WORKLOADS };
