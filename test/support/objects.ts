// Small valid objects of the kinds other than pods.
import { collectionPath } from './control-plane.ts';
import { pod } from './requests.ts';

export function claim(name, spec = {}, metadata = {}) {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name, ...metadata },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...spec },
  };
}

export function configMap(name, metadata = {}) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, ...metadata }, data: { key: 'value' } };
}

export function deployment(name, labels = { app: name }) {
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, labels },
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod().spec } },
  };
}

export function job(name, podSpec = {}) {
  const template = { spec: pod({ restartPolicy: 'Never', ...podSpec }).spec };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name }, spec: { template } };
}

export function service(name, spec = {}) {
  return { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: { ports: [{ port: 80 }], ...spec } };
}

export function storageClass(name, { isDefault = false } = {}) {
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name, annotations: { 'storageclass.kubernetes.io/is-default-class': `${isDefault}` } },
    provisioner: 'example.com/disks',
    allowVolumeExpansion: true,
  };
}

/** The URL path of an object that the API server has returned. */
export function pathOf(stored) {
  return `${collectionPath(stored, stored.metadata.namespace)}/${stored.metadata.name}`;
}
