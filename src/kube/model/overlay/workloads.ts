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

export interface Workload {
  /** In kubectl's spelling. */
  readonly apiResource: string;
  /** Where it keeps its pod templates. `*` is every entry of a list or a map. A selector stands beside the template. */
  readonly templates: readonly (readonly string[])[];
  readonly claimTemplates?: Path;
  /** The kind that it creates to own the pods, if it does not own them itself. */
  readonly creates?: Pick<KubeObject, 'apiVersion' | 'kind'>;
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

/** Kubernetes' own. */
export const WORKLOADS: WorkloadKinds = {
  'Deployment.apps': {
    apiResource: 'deployments.apps',
    templates,
    creates: { apiVersion: 'apps/v1', kind: 'ReplicaSet' },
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
    creates: { apiVersion: 'batch/v1', kind: 'Job' },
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
    creates: { apiVersion: 'apps/v1', kind: 'ReplicaSet' },
    podLabels: ({ suffix }) => ({ 'rollouts-pod-template-hash': suffix }),
    selectingLabel: 'rollouts-pod-template-hash',
  },
  [KNATIVE_SERVICE]: {
    apiResource: 'services.serving.knative.dev',
    templates,
    // By way of a Configuration and a Revision.
    creates: { apiVersion: 'apps/v1', kind: 'Deployment' },
    podLabels: ({ name, suffix }) => ({
      'serving.knative.dev/service': name,
      'serving.knative.dev/configuration': name,
      'serving.knative.dev/revision': `${name}-${suffix}`,
    }),
  },
  [DEPLOYMENT_CONFIG]: {
    apiResource: 'deploymentconfigs.apps.openshift.io',
    templates,
    creates: { apiVersion: 'v1', kind: 'ReplicationController' },
    podLabels: ({ name, suffix }) => ({ deploymentconfig: name, deployment: `${name}-${suffix}` }),
  },
  'ScaledJob.keda.sh': {
    apiResource: 'scaledjobs.keda.sh',
    templates: [['spec', 'jobTargetRef', 'template']],
    creates: { apiVersion: 'batch/v1', kind: 'Job' },
    podLabels: ({ name }) => ({ 'scaledjob.keda.sh/name': name }),
    renewedBy: 'schedule',
  },
  'JobSet.jobset.x-k8s.io': {
    apiResource: 'jobsets.jobset.x-k8s.io',
    templates: [['spec', 'replicatedJobs', '*', 'template', ...template]],
    creates: { apiVersion: 'batch/v1', kind: 'Job' },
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

/** All that need no declaration. A config has these and its own in `workloads.kinds`. */
export const KNOWN_WORKLOADS: WorkloadKinds = { ...CUSTOM_WORKLOADS, ...WORKLOADS };
