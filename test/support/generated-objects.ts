// Jobs, claims and Services, and steps that edit their mutable and their immutable fields.
import fc from 'fast-check';
import { generatedPod } from './generated-pods.ts';
import { anyField, compact, LABEL_KEYS, oneOf, sometimes } from './model-values.ts';

const metadata = fc.record({ labels: fc.dictionary(oneOf(...LABEL_KEYS), oneOf('shop', 'other'), { maxKeys: 2 }) });
const objectOf = (apiVersion, kind, spec) =>
  fc.record({ metadata, spec: fc.record(spec) }).map((parts) => compact({ apiVersion, kind, ...parts }));

export const generatedJob = objectOf('batch/v1', 'Job', {
  template: generatedPod.map(({ spec }) => ({ spec: { ...spec, restartPolicy: 'Never' } })),
  suspend: sometimes(fc.boolean(), 1),
  completions: sometimes(oneOf(2)),
  backoffLimit: sometimes(oneOf(0, 3)),
});

export const generatedClaim = objectOf('v1', 'PersistentVolumeClaim', {
  accessModes: oneOf(['ReadWriteOnce'], ['ReadOnlyMany']),
  resources: oneOf('1Gi', '1.5G').map((storage) => ({ requests: { storage } })),
  storageClassName: sometimes(oneOf('slow', '', null), 1),
  volumeMode: sometimes(anyField('PersistentVolumeClaimSpec', 'volumeMode')),
  selector: sometimes(oneOf({ matchLabels: { tier: 'data' } })),
});

export const generatedService = objectOf('v1', 'Service', {
  type: oneOf('ClusterIP', 'NodePort', 'LoadBalancer', 'LoadBalancer'),
  ports: oneOf([{ name: 'web', port: 80 }], [{ name: 'dns', port: 53, protocol: 'UDP' }]),
  selector: sometimes(oneOf({ app: 'web' }), 1),
  loadBalancerClass: sometimes(oneOf('example.com/own')),
  externalTrafficPolicy: sometimes(oneOf('Local')),
  loadBalancerSourceRanges: sometimes(oneOf(['192.0.2.0/24'])),
});

const patchStep = (resource, fragments, { match, ...options } = {}) =>
  fc
    .tuple(oneOf('defaults', 'overrides'), oneOf(...fragments), oneOf(undefined, ['CREATE', 'UPDATE']))
    .map(([section, spec, operations]) =>
      compact({
        mutator: 'patch',
        match,
        options: { apiResources: [resource], operations, [section]: { spec }, ...options },
      }),
    );
const overriding = (resource, spec, match) =>
  fc.constant(compact({ mutator: 'patch', match, options: { apiResources: [resource], overrides: { spec } } }));

const inTemplate = (spec) => ({ template: { spec } });
const JOB_TEMPLATES = [
  { tolerations: [{ key: 'example.com/batch', operator: 'Exists' }], nodeSelector: { 'example.com/pool': 'batch' } },
  { containers: [{ name: '*', env: [{ name: 'A', value: 'batch' }], workingDir: '/work' }] },
  { imagePullSecrets: [{ name: 'cache' }], priorityClassName: 'system-cluster-critical' },
].map(inTemplate);
const IS_BALANCER = { when: "object.spec.type == 'LoadBalancer'" };

/** Some of them, in any order. */
export const generatedObjectSteps = fc
  .tuple(
    patchStep('jobs.batch', JOB_TEMPLATES, { podTemplate: true, operations: ['CREATE'] }),
    patchStep('jobs.batch', [{ ttlSecondsAfterFinished: 600 }, { activeDeadlineSeconds: 3600 }]),
    overriding('jobs.batch', { backoffLimit: 1, suspend: true }),
    patchStep('persistentvolumeclaims', [{ storageClassName: 'patched' }, { accessModes: ['ReadWriteMany'] }]),
    overriding('persistentvolumeclaims', { resources: { requests: { storage: '5Gi' } } }),
    patchStep(
      'services',
      [{ loadBalancerClass: 'example.com/internal' }, { loadBalancerSourceRanges: ['10.0.0.0/8'] }],
      { match: IS_BALANCER },
    ),
    patchStep('services', [{ clusterIP: 'None' }], { match: { when: "object.spec.type == 'ClusterIP'" } }),
    overriding('services', { externalTrafficPolicy: 'Local' }, IS_BALANCER),
    fc.boolean().map((overwrite) => ({
      mutator: 'labels',
      options: { apiResources: ['jobs.batch', 'services'], labels: { tier: 'shop' }, overwrite },
    })),
  )
  .chain((steps) => fc.shuffledSubarray(steps, { minLength: 4 }));
