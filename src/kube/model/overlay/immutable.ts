// The changes that the API server refuses in an update. OpenAPI does not list them.
import { valueAt } from '../../json.ts';
import type { KubeObject, Pod } from '../../objects.ts';
import { parseQuantity } from '../../quantity.ts';

/** Whether the API server refuses a change of the field, in an update from the one object to the other. */
type Rule = boolean | ((stored: KubeObject, updated: KubeObject) => boolean);

interface Immutable {
  /** By path, with `*` for a list's entries. A rule holds for all that is in its field, but for a longer path. */
  readonly fields: Readonly<Record<string, Rule>>;
  /** CEL that is true of every update which changes an immutable field, and of few others. */
  readonly changeCel: string;
}

function differsCel(...paths: string[]): string {
  const optional = paths.map((path) => `.?${path.replaceAll('.', '.?')}`);
  return optional.map((path) => `object${path} != oldObject${path}`).join(' || ');
}

function always(...paths: string[]): Immutable {
  return { fields: Object.fromEntries(paths.map((path) => [path, true])), changeCel: differsCel(...paths) };
}

function inSpec(object: KubeObject, ...path: string[]): unknown {
  return valueAt(object, ['spec', ...path]);
}

function gatesOf(pod: KubeObject): string[] {
  return (pod as Pod).spec?.schedulingGates?.map(({ name }) => name) ?? [];
}

const isBound = (claim: KubeObject): boolean => valueAt(claim, ['status', 'phase']) === 'Bound';

/** A request may fall only to take back an expansion that has not happened. */
function shrinks(stored: KubeObject, updated: KubeObject): boolean {
  const bytes = (value: unknown): bigint => (typeof value === 'string' && parseQuantity(value)) || 0n;
  const [before, after] = [stored, updated].map((claim) => bytes(inSpec(claim, 'resources', 'requests', 'storage')));
  return after! < before! && after! <= bytes(valueAt(stored, ['status', 'capacity', 'storage']));
}

const staysLoadBalancer: Rule = (...versions) => versions.every((one) => inSpec(one, 'type') === 'LoadBalancer');
const keepsClusterIP: Rule = (...versions) => versions.every((one) => inSpec(one, 'type') !== 'ExternalName');
const hasStarted: Rule = (job) => !inSpec(job, 'suspend') || valueAt(job, ['status', 'startTime']) !== undefined;
const isMarkedImmutable: Rule = (stored) => stored.immutable === true;

const JOB = always(
  ...['selector', 'template', 'completions', 'completionMode'].map((field) => `spec.${field}`),
  ...['podFailurePolicy', 'successPolicy', 'backoffLimitPerIndex', 'managedBy'].map((field) => `spec.${field}`),
);
const MARKED_CEL = `oldObject.?immutable.orValue(false) && (${differsCel('immutable', 'data', 'binaryData')})`;

/** By API resource. */
export const IMMUTABLE: Readonly<Record<string, Immutable>> = {
  pods: {
    fields: {
      // Tolerations can be added, and a gated pod's nodes narrowed. Neither can be taken back, so both count as immutable.
      spec: true,
      'spec.containers.*.image': false,
      'spec.initContainers.*.image': false,
      'spec.tolerations.*.tolerationSeconds': false,
      'spec.activeDeadlineSeconds': (stored, updated) =>
        Number(inSpec(updated, 'activeDeadlineSeconds') ?? Infinity) > Number(inSpec(stored, 'activeDeadlineSeconds')),
      'spec.schedulingGates': (stored, updated) => {
        const gates = new Set(gatesOf(stored));
        return gatesOf(updated).some((name) => !gates.has(name));
      },
    },
    changeCel: differsCel('spec'),
  },
  persistentvolumeclaims: {
    fields: {
      spec: true,
      'spec.volumeName': (stored) => !!inSpec(stored, 'volumeName'),
      'spec.storageClassName': (stored) => inSpec(stored, 'storageClassName') !== undefined,
      'spec.volumeAttributesClassName': (stored) => !isBound(stored),
      'spec.resources.requests.storage': (stored, updated) => !isBound(stored) || shrinks(stored, updated),
    },
    // Binding a claim need not wait for a webhook.
    changeCel: `(${differsCel('spec')}) && (has(oldObject.spec.volumeName) || !has(object.spec.volumeName))`,
  },
  services: {
    fields: {
      'spec.loadBalancerClass': staysLoadBalancer,
      'spec.clusterIP': keepsClusterIP,
      'spec.healthCheckNodePort': (...versions) =>
        staysLoadBalancer(...versions) && versions.every((one) => inSpec(one, 'externalTrafficPolicy') === 'Local'),
    },
    changeCel: differsCel('spec.loadBalancerClass', 'spec.clusterIP', 'spec.healthCheckNodePort'),
  },
  'jobs.batch': {
    ...JOB,
    fields: {
      ...JOB.fields,
      'spec.completions': (job) => inSpec(job, 'completionMode') !== 'Indexed',
      'spec.template.metadata': hasStarted,
      'spec.template.spec.nodeSelector': hasStarted,
      'spec.template.spec.affinity.nodeAffinity': hasStarted,
      'spec.template.spec.tolerations': hasStarted,
      'spec.template.spec.schedulingGates': hasStarted,
    },
  },
  'deployments.apps': always('spec.selector'),
  'replicasets.apps': always('spec.selector'),
  'daemonsets.apps': always('spec.selector'),
  'statefulsets.apps': always(
    'spec.selector',
    'spec.serviceName',
    'spec.podManagementPolicy',
    'spec.volumeClaimTemplates',
  ),
  configmaps: {
    fields: { immutable: isMarkedImmutable, data: isMarkedImmutable, binaryData: isMarkedImmutable },
    changeCel: MARKED_CEL,
  },
  secrets: {
    fields: { type: true, immutable: isMarkedImmutable, data: isMarkedImmutable },
    changeCel: `${differsCel('type')} || ${MARKED_CEL}`,
  },
  resourcequotas: always('spec.scopes'),
  'rolebindings.rbac.authorization.k8s.io': always('roleRef'),
  'endpointslices.discovery.k8s.io': always('addressType'),
  'resourceclaims.resource.k8s.io': always('spec'),
  'resourceclaimtemplates.resource.k8s.io': always('spec'),
};
