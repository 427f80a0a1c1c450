// Pods with any of the model's fields, and often with those that the API server's rules tie to a field that a mutator
// writes. Many are invalid as they come; `madeValid` lets the API server say which parts have to go.
import fc from 'fast-check';
import { availabilityOf } from '../../src/kube/model/availability.ts';
import { KUBE_VERSION } from './control-plane.ts';
import {
  anyField,
  anyStruct,
  compact,
  CONTAINER_NAMES,
  LABEL_KEYS,
  oneOf,
  sometimes,
  VOLUME_NAMES,
  withoutParts,
} from './model-values.ts';

export const SECCOMP = 'container.seccomp.security.alpha.kubernetes.io/';
export const APPARMOR = 'container.apparmor.security.beta.kubernetes.io/';

/** The RuntimeClass that generated pods name. */
export const SANDBOX = {
  apiVersion: 'node.k8s.io/v1',
  kind: 'RuntimeClass',
  metadata: { name: 'sandbox' },
  handler: 'sandbox',
  overhead: { podFixed: { cpu: '100m' } },
  scheduling: { nodeSelector: { 'example.com/runtime': 'sandbox' }, tolerations: [{ key: 'sandbox' }] },
};

const few = (arbitrary, maxLength) => fc.array(arbitrary, { maxLength });
const merged = (parts) => Object.assign({}, ...parts);

export const anyProfile = oneOf(
  { type: 'RuntimeDefault' },
  { type: 'Unconfined' },
  { type: 'Localhost', localhostProfile: 'strict' },
);

/** Fields that are valid only together, which chance would seldom bring about. */
const containerFields = oneOf(
  {
    securityContext: { privileged: true },
    volumeMounts: [{ name: 'disk', mountPath: '/mnt', mountPropagation: 'Bidirectional' }],
  },
  { securityContext: { privileged: true } },
  { securityContext: { capabilities: { add: ['CAP_SYS_ADMIN'] } } },
  { volumeMounts: [{ name: 'data', mountPath: '/data', readOnly: true, recursiveReadOnly: 'Enabled' }] },
  { volumeMounts: undefined, volumeDevices: [{ name: 'disk', devicePath: '/data' }] },
  { ports: [{ name: 'metrics', containerPort: 9090, hostPort: 9090 }] },
  { env: [{ name: 'A', valueFrom: { fileKeyRef: { volumeName: 'data', path: 'env', key: 'A' } } }] },
);

export const anyContainer = fc
  .tuple(
    anyStruct('Container', {
      resources: sometimes(anyField('Container', 'resources'), 1),
      volumeMounts: sometimes(anyField('Container', 'volumeMounts'), 2),
      securityContext: sometimes(
        anyStruct('SecurityContext', {
          seccompProfile: sometimes(anyProfile, 2),
          appArmorProfile: sometimes(anyProfile, 2),
        }),
        1,
      ),
    }),
    sometimes(containerFields, 2),
  )
  .map((parts) => compact(merged(parts)));

/** One volume of each name, or nearly, so that most mounts find theirs. */
export const anyVolumes = fc
  .tuple(...VOLUME_NAMES.map((name) => fc.option(anyStruct('Volume', { name: oneOf(name) }), { nil: undefined })))
  .map(compact);

/** The API server adds the pod's own labels for `matchLabelKeys` to the selector, and only then validates it. */
const selecting = fc.record({
  topologyKey: oneOf('zone'),
  labelSelector: fc.oneof(
    fc.constant({}),
    fc.record({ matchLabels: anyField('LabelSelector', 'matchLabels') }),
    oneOf(...LABEL_KEYS).map((key) => ({ matchExpressions: [{ key, operator: 'Exists' }] })),
  ),
  matchLabelKeys: anyField('PodAffinityTerm', 'matchLabelKeys'),
});

const placement = fc.tuple(selecting, oneOf('podAffinity', 'podAntiAffinity')).chain(([term, side]) =>
  oneOf(
    { affinity: { [side]: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } },
    {
      affinity: {
        [side]: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm: term }] },
      },
    },
    { topologySpreadConstraints: [{ ...term, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }] },
  ),
);

const podFields = fc.oneof(
  placement,
  fc.record({ resources: anyField('PodSpec', 'resources') }),
  fc.record({ securityContext: fc.record({ seccompProfile: sometimes(anyProfile, 1), appArmorProfile: anyProfile }) }),
  oneOf(
    { hostUsers: false },
    { os: { name: 'linux' } },
    { os: { name: 'windows' } },
    { hostNetwork: true, securityContext: { windowsOptions: { hostProcess: true } } },
    { dnsPolicy: 'None', dnsConfig: { nameservers: ['192.0.2.1'], options: [{ name: 'ndots' }] } },
    { resourceClaims: [{ name: 'data', resourceClaimName: 'data' }] },
  ),
);

/** The annotations that the API server validates in a pod. */
export const anyPodAnnotations = few(
  fc.oneof(
    fc
      .tuple(
        oneOf(SECCOMP, APPARMOR),
        oneOf(...CONTAINER_NAMES),
        oneOf('runtime/default', 'docker/default', 'unconfined', 'localhost/strict', 'localhost/other', ''),
      )
      .map(([prefix, name, profile]) => ({ [prefix + name]: profile })),
    oneOf(
      ...CONTAINER_NAMES.map((name) => ({ [SECCOMP + name]: 'unconfined' })),
      { 'seccomp.security.alpha.kubernetes.io/pod': 'unconfined' },
      { 'seccomp.security.alpha.kubernetes.io/pod': 'runtime/default' },
      { 'controller.kubernetes.io/pod-deletion-cost': '-5' },
      { 'controller.kubernetes.io/pod-deletion-cost': '05' },
      { 'kubernetes.io/config.mirror': 'forged' },
      { 'patchbay.k8s/applied': 'sidecar' },
    ),
  ),
  3,
).map(merged);

const identity = fc.oneof(
  { arbitrary: fc.constant({ name: 'app' }), weight: 6 },
  { arbitrary: oneOf({ generateName: 'app-' }, { name: 'a'.repeat(248) }), weight: 2 },
);

/** Fills the annotations up to this many bytes short of their limit. */
function filled(annotations, room) {
  const used = Object.entries(annotations).flat().join('').length;
  return room === undefined ? annotations : { ...annotations, big: 'x'.repeat(256 * 1024 - used - 3 - room) };
}

export const generatedPod = fc
  .record({
    identity,
    labels: fc.dictionary(oneOf(...LABEL_KEYS), oneOf('shop', ''), { maxKeys: 1 }),
    annotations: anyPodAnnotations,
    room: sometimes(oneOf(0, 70, 140), 30),
    spec: anyStruct('PodSpec', { containers: oneOf([]), initContainers: oneOf([]), volumes: anyVolumes }),
    fields: few(podFields, 2),
    app: anyContainer,
    others: fc.uniqueArray(fc.tuple(oneOf('containers', 'initContainers'), anyContainer), {
      maxLength: 2,
      selector: ([, { name }]) => name,
    }),
  })
  .map(({ identity, labels, annotations, room, spec, fields, app, others }) => {
    const listed = (list) => others.flatMap(([at, one]) => (at === list && one.name !== 'app' ? [one] : []));
    return compact({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...identity, labels, annotations: filled(annotations, room) },
      spec: {
        ...merged([spec, ...fields]),
        ...('kubernetes.io/config.mirror' in annotations && { nodeName: 'node-a', schedulingGates: undefined }),
        containers: [{ ...app, name: 'app' }, ...listed('containers')],
        initContainers: listed('initContainers'),
      },
    });
  });

/** Where a value has fields that this run's API server would drop or refuse. */
export function pathsNotServed(requirements, allGatesOn) {
  const served = allGatesOn ? ['available', 'gated'] : ['available'];
  return [...requirements].filter((one) => !served.includes(availabilityOf(one, KUBE_VERSION))).map(({ path }) => path);
}

/** `spec.containers[0].name` or `metadata.annotations[a.b/c]` as a path. */
function parseField(field) {
  return [...field.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([word, key]) => key ?? word);
}

/**
 * The object, less what the API server objects to, or undefined if that does not make it valid.
 *
 * @param send asks the API server about one version of the object
 */
export async function madeValid(object, send) {
  for (let attempt = 0; attempt < 5; attempt++) {
    const { status, body } = await send(object);
    if (status < 300) return object;
    const paths = (body.details?.causes ?? []).map(({ field = '' }) => parseField(field));
    if (status !== 422 || paths.length === 0) break;
    object = withoutParts(object, paths);
  }
  return undefined;
}
