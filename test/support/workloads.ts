// One workload of each kind that Patchbay knows, around a given pod spec.
import { definitionOf } from './policies.ts';

/** A kind for a config's `workloads.kinds`. */
export const TRAINER = {
  apiResource: 'trainers.example.com',
  kind: 'Trainer',
  templates: ['/spec/workers/*/template'],
};

function maker(name, spec) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec };
  return {
    labels,
    template,
    selected: { selector: { matchLabels: labels }, template },
    job: { template: { ...template, spec: { restartPolicy: 'Never', ...spec } } },
    of: (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name }, spec }),
  };
}

export function kubernetesWorkloads(name, spec) {
  const { labels, template, selected, job, of } = maker(name, spec);
  return {
    Deployment: of('apps/v1', 'Deployment', selected),
    StatefulSet: of('apps/v1', 'StatefulSet', { ...selected, serviceName: name }),
    DaemonSet: of('apps/v1', 'DaemonSet', selected),
    ReplicaSet: of('apps/v1', 'ReplicaSet', selected),
    ReplicationController: of('v1', 'ReplicationController', { selector: labels, template }),
    Job: of('batch/v1', 'Job', job),
    CronJob: of('batch/v1', 'CronJob', { schedule: '0 0 1 1 *', jobTemplate: { spec: job } }),
  };
}

export function customWorkloads(name, spec) {
  const { labels, template, selected, job, of } = maker(name, spec);
  const training = (kind, field) => of('kubeflow.org/v1', kind, { [field]: { Worker: { replicas: 1, template } } });
  return {
    Rollout: of('argoproj.io/v1alpha1', 'Rollout', selected),
    Service: of('serving.knative.dev/v1', 'Service', { template }),
    DeploymentConfig: of('apps.openshift.io/v1', 'DeploymentConfig', { selector: labels, template }),
    ScaledJob: of('keda.sh/v1alpha1', 'ScaledJob', { jobTargetRef: job }),
    JobSet: of('jobset.x-k8s.io/v1alpha2', 'JobSet', { replicatedJobs: [{ name, template: { spec: job } }] }),
    JAXJob: training('JAXJob', 'jaxReplicaSpecs'),
    MPIJob: training('MPIJob', 'mpiReplicaSpecs'),
    MXJob: training('MXJob', 'mxReplicaSpecs'),
    PaddleJob: training('PaddleJob', 'paddleReplicaSpecs'),
    PyTorchJob: training('PyTorchJob', 'pytorchReplicaSpecs'),
    TFJob: training('TFJob', 'tfReplicaSpecs'),
    XGBoostJob: training('XGBoostJob', 'xgbReplicaSpecs'),
    Trainer: of('example.com/v1', 'Trainer', { workers: [{ replicas: 1, template }] }),
  };
}

export function specWith(image, fields = {}) {
  return { containers: [{ name: 'app', image }], ...fields };
}

export function ephemeralVolume(name, storageClassName) {
  const spec = { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  return { name, ephemeral: { volumeClaimTemplate: { spec } } };
}

/** The CustomResourceDefinition of an object's kind. */
export function definitionFor({ apiVersion, kind }) {
  const [group, version] = apiVersion.split('/');
  return definitionOf(kind, `${kind.toLowerCase()}s`, group, { versions: [version] });
}
