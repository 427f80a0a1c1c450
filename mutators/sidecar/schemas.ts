// What the API server demands of a container and a volume. A config is held to the same rules, so that a mistake is
// found at load and not as a 422 on every pod.
import type * as k8s from '@kubernetes/client-node';
import * as z from 'zod';
import { parseImageReference } from '../../src/kube/image-reference.ts';
import { isRecord, own, type JsonRecord } from '../../src/kube/json.ts';
import { fieldsOf, isAlternative, structType, type Type } from '../../src/kube/model/types.ts';
import { hugePageSizeOf, isDnsSubdomain, isHugePages, isLabelKey, OVERCOMMITTABLE } from '../../src/kube/names.ts';
import { parseQuantity } from '../../src/kube/quantity.ts';
import {
  annotationMap,
  containerAmounts,
  crossFieldCheck,
  dnsLabel,
  dnsSubdomain,
  labelMap,
  labelSelector,
  mustHold,
  quantity,
  textThatIs,
  uniqueBy,
} from '../../src/kube/schemas.ts';
import { listSome, quote } from '../../src/kube/text.ts';

const text = z.string().min(1, 'is empty; give it a value');

const SCALARS: Record<string, z.ZodType> = {
  string: z.string(),
  boolean: z.boolean(),
  integer: z.int32().min(0),
  number: z.number(),
  IntOrString: z.union([z.int32(), z.string()]),
  Quantity: quantity,
  Time: z.string(),
  opaque: z.unknown(),
};

const unchecked = z
  .record(z.string(), z.unknown())
  .describe('Fields that Patchbay does not know, passed on as they are.')
  .optional();

export function schemaOf({ name, item, enum: values, required }: Type): z.ZodType {
  if (item) return name === 'list' ? z.array(schemaOf(item)) : z.record(z.string(), schemaOf(item));
  if (values) return z.enum(values);
  return name === 'string' && required ? text : (SCALARS[name] ?? struct(name));
}

function oneOf(alternatives: readonly string[], mayHaveNone = false): z.core.$ZodCheck<JsonRecord> {
  return crossFieldCheck((value, report) => {
    const given = alternatives.filter((key) => value[key] !== undefined && value[key] !== '');
    if (given.length > 1) report([], `has both ${given.join(' and ')}; keep one`);
    if (given.length > 0 || mayHaveNone || value.unchecked) return;
    report([], `needs one of ${listSome(alternatives, 11)}; any other kind goes under unchecked`);
  });
}

/**
 * A struct of the model. Unknown keys are refused; a field newer than the model goes under `unchecked`.
 *
 * @param required fields that the API server demands, though OpenAPI may not say so
 * @param narrowed fields that it holds to more than their type
 */
function struct<T = JsonRecord>(
  name: string,
  required: z.ZodRawShape = {},
  narrowed: z.ZodRawShape = {},
): z.ZodType<T> {
  const type = structType(name);
  const shape = { ...required };
  for (const [key, schema] of Object.entries(narrowed)) shape[key] = z.optional(schema);
  for (const [key, field] of fieldsOf(type) ?? []) {
    shape[key] ??= field.required ? schemaOf(field) : schemaOf(field).optional();
  }
  const alternatives = Object.keys(shape).filter((key) => isAlternative(type, key));
  const schema = z.strictObject({ ...shape, unchecked });
  return (alternatives.length > 0
    ? schema.check(oneOf(alternatives, type.isComplete))
    : schema) as z.ZodType as z.ZodType<T>;
}

/** Moves the fields under each `unchecked` to where Kubernetes expects them. */
export function liftUnchecked<T>(value: T): T {
  if (Array.isArray(value)) return value.map(liftUnchecked) as T;
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).flatMap(([key, field]): [string, unknown][] =>
    key === 'unchecked' && isRecord(field) ? Object.entries(field) : [[key, liftUnchecked(field)]],
  );
  return Object.fromEntries(fields) as T;
}

const imageReference = z.string().superRefine((text, context) => {
  const image = parseImageReference(text);
  if ('problem' in image) context.addIssue(`${quote(text)} is not an image reference: ${image.problem}`);
});

const relativePath = textThatIs(
  'a relative path without ".."',
  (path) => !path.startsWith('/') && !path.split('/').includes('..'),
);

const dataKey = textThatIs('a valid key: use letters, digits, "-", "_" or "."', (key) =>
  /^(?!\.$|\.\.)[\w.-]{1,253}$/.test(key),
);

/** Selects a field of the pod: one of `paths`, or one label or annotation. */
function fieldRef(...paths: string[]): z.ZodType {
  const known = ['metadata.name', 'metadata.namespace', 'metadata.uid', ...paths];
  const fieldPath = textThatIs(
    `one of ${known.join(', ')}, metadata.labels['KEY'] or metadata.annotations['KEY']`,
    (path) => known.includes(path) || isLabelKey(/^metadata\.(?:labels|annotations)\['(.*)'\]$/.exec(path)?.[1] ?? ''),
  );
  return struct('ObjectFieldSelector', { fieldPath }, { apiVersion: z.literal('v1') });
}

const resourceField = textThatIs('a resource field, such as limits.cpu or requests.memory', (name) =>
  /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.+)$/.test(name),
);

const resourceFieldRef = struct<k8s.V1ResourceFieldSelector>('ResourceFieldSelector', {
  resource: resourceField,
}).check(
  crossFieldCheck(({ resource, divisor = '0' }, report) => {
    const units = resource.endsWith('.cpu') ? ['1', '1m'] : '1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei'.split(' ');
    if (parseQuantity(divisor) && !units.includes(divisor)) report(['divisor'], `must be one of ${units.join(', ')}`);
  }),
);

export const variableName = textThatIs('a variable name: use printable ASCII other than "="', (name) =>
  /^[ -<>-~]+$/.test(name),
);
const valueSources = {
  fieldRef: fieldRef(
    'spec.nodeName',
    'spec.serviceAccountName',
    'status.hostIP',
    'status.hostIPs',
    'status.podIP',
    'status.podIPs',
  ),
  resourceFieldRef,
  configMapKeyRef: struct('ConfigMapKeySelector', { name: dnsSubdomain, key: dataKey }),
  secretKeyRef: struct('SecretKeySelector', { name: dnsSubdomain, key: dataKey }),
  fileKeyRef: struct('FileKeySelector', { volumeName: dnsLabel, path: relativePath.min(1), key: variableName }),
};
const variable = struct<k8s.V1EnvVar>(
  'EnvVar',
  { name: variableName },
  { value: z.string(), valueFrom: struct('EnvVarSource', {}, valueSources) },
);

export const envSchema = z.array(variable).check(uniqueBy('name'));

const envSources = {
  configMapRef: struct('ConfigMapEnvSource', { name: dnsSubdomain }),
  secretRef: struct('SecretEnvSource', { name: dnsSubdomain }),
};

export const envFromSchema = z.array(
  struct<k8s.V1EnvFromSource>('EnvFromSource', {}, { prefix: variableName, ...envSources }),
);

const mount = struct<k8s.V1VolumeMount>(
  'VolumeMount',
  { name: dnsLabel, mountPath: text },
  {
    recursiveReadOnly: z.enum(['Disabled', 'IfPossible', 'Enabled']),
    subPath: relativePath,
    subPathExpr: relativePath,
  },
).check(
  crossFieldCheck(({ readOnly, recursiveReadOnly = 'Disabled', mountPropagation = 'None' }, report) => {
    if (recursiveReadOnly !== 'Disabled' && (!readOnly || mountPropagation !== 'None')) {
      report(['recursiveReadOnly'], 'needs readOnly: true, and no mountPropagation');
    }
  }),
);

export const mountsSchema = z.array(mount).check(uniqueBy('mountPath'));

const portNumber = z.int().min(1).max(65535);
const portName = textThatIs(
  'a port name: use at most 15 lower-case letters, digits or "-", or a number without quotes',
  (name) => name.length <= 15 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name) && /[a-z]/.test(name),
);
const port = z.union([portNumber, portName]);

const headerName = textThatIs('a header name', (name) => /^[-A-Za-z0-9]+$/.test(name));
const httpHeaders = z.array(struct('HTTPHeader', { name: headerName, value: z.string() }));
const actions = {
  exec: struct('ExecAction', { command: z.array(z.string()).min(1) }),
  httpGet: struct('HTTPGetAction', { port }, { httpHeaders }),
  tcpSocket: struct('TCPSocketAction', { port }),
};
const grpc = struct('GRPCAction', { port: portNumber });

const probe = struct<k8s.V1Probe>('Probe', {}, { ...actions, grpc, terminationGracePeriodSeconds: z.int().min(1) });

const restartingProbe = probe.check(
  mustHold(({ successThreshold = 1 }) => successThreshold <= 1, 'must be 1 in a liveness or startup probe', [
    'successThreshold',
  ]),
);

const hook = struct('LifecycleHandler', {}, actions);

const overlap = (one: JsonRecord, other: JsonRecord): boolean =>
  one.name === other.name && (!one.request || !other.request || one.request === other.request);

const claims = z
  .array(struct('ResourceClaim', { name: dnsLabel }, { request: dnsLabel }))
  .check(
    mustHold(
      (all) => !all.some((one, index) => all.slice(0, index).some((other) => overlap(one, other))),
      'names a claim, or a request of one, twice',
    ),
  );
const amounts = { requests: containerAmounts, limits: containerAmounts, claims };
const resources = struct<k8s.V1ResourceRequirements>('ResourceRequirements', {}, amounts).check(
  crossFieldCheck(({ requests = {}, limits = {} }, report) => {
    for (const [name, amount] of Object.entries(requests)) {
      const [request, limit] = [parseQuantity(amount), parseQuantity(own(limits, name) ?? '')];
      // Either may be an expression, which has no value yet.
      if (request === undefined || (limit === undefined && Object.hasOwn(limits, name))) continue;
      if (limit !== undefined && request > limit) report(['requests', name], 'is above its limit');
      else if (request !== limit && !OVERCOMMITTABLE.includes(name)) report(['requests', name], 'needs an equal limit');
    }
    for (const [name, amount] of Object.entries(limits)) {
      const grain = OVERCOMMITTABLE.includes(name) ? undefined : (hugePageSizeOf(name) ?? '1');
      if (grain && (parseQuantity(amount) ?? 0n) % (parseQuantity(grain) || 1n) !== 0n) {
        report(['limits', name], `must be a multiple of ${grain}`);
      }
    }
    const names = Object.keys({ ...requests, ...limits });
    if (names.some(isHugePages) && !names.includes('cpu') && !names.includes('memory')) {
      report([], 'huge pages need cpu or memory beside them');
    }
  }),
);

function profile(type: string): z.ZodType {
  return struct(type, {}, { localhostProfile: relativePath.min(1) }).check(
    mustHold(
      ({ type, localhostProfile }) => (type === 'Localhost') === (localhostProfile !== undefined),
      'type: Localhost needs a localhostProfile, and the other types take none',
    ),
  );
}

const profiles = { appArmorProfile: profile('AppArmorProfile'), seccompProfile: profile('SeccompProfile') };
const securityContext = struct<k8s.V1SecurityContext>('SecurityContext', {}, profiles).check(
  mustHold(
    ({ allowPrivilegeEscalation, privileged, capabilities }) =>
      allowPrivilegeEscalation !== false || !(privileged === true || capabilities?.add?.includes('CAP_SYS_ADMIN')),
    'cannot be false beside privileged or CAP_SYS_ADMIN',
    ['allowPrivilegeEscalation'],
  ),
);

const containerPort = struct('ContainerPort', { containerPort: portNumber }, { name: portName, hostPort: portNumber });

const resizeRule = struct('ContainerResizePolicy', {
  resourceName: z.enum(['cpu', 'memory']),
  restartPolicy: z.enum(['NotRequired', 'RestartContainer']),
});

const exitCodes = struct(
  'ContainerRestartRuleOnExitCodes',
  { operator: z.enum(['In', 'NotIn']) },
  { values: z.array(z.int32()).max(255) },
);
const restartRule = struct('ContainerRestartRule', { action: z.enum(['Restart', 'RestartAllContainers']), exitCodes });

export const containerSchema = struct<k8s.V1Container>(
  'Container',
  { name: dnsLabel, image: imageReference },
  {
    ports: z.array(containerPort).check(uniqueBy('name')),
    env: envSchema,
    envFrom: envFromSchema,
    resources,
    resizePolicy: z.array(resizeRule).check(uniqueBy('resourceName')),
    restartPolicy: z.enum(['Always', 'Never', 'OnFailure']),
    restartPolicyRules: z.array(restartRule).max(20),
    volumeMounts: mountsSchema,
    volumeDevices: z.array(struct('VolumeDevice', { name: dnsLabel })).check(uniqueBy('name'), uniqueBy('devicePath')),
    livenessProbe: restartingProbe,
    startupProbe: restartingProbe,
    readinessProbe: probe.check(
      mustHold(
        ({ terminationGracePeriodSeconds }) => !terminationGracePeriodSeconds,
        'cannot be set in a readiness probe',
        ['terminationGracePeriodSeconds'],
      ),
    ),
    lifecycle: struct('Lifecycle', {}, { postStart: hook, preStop: hook }),
    securityContext,
  },
).check(
  crossFieldCheck(({ volumeMounts = [], volumeDevices = [], securityContext }, report) => {
    for (const [index, { name, mountPath, mountPropagation }] of volumeMounts.entries()) {
      if (mountPropagation === 'Bidirectional' && !securityContext?.privileged) {
        report(['volumeMounts', index, 'mountPropagation'], 'Bidirectional needs securityContext.privileged');
      }
      if (volumeDevices.some((device) => device.name === name || device.devicePath === mountPath)) {
        report(['volumeMounts', index], 'has the name or the path of one of volumeDevices');
      }
    }
  }),
);

const NOT_A_MODE = 'is not a file mode; write it in octal with a leading zero, like 0644';
const mode = z.int().min(0).max(0o777, NOT_A_MODE);
const path = relativePath.regex(/^(?!$|\.\.)/, 'must be a file name that does not start with ".."');
const items = z.array(struct('KeyToPath', { key: dataKey, path }, { mode }));

const podField = {
  fieldRef: fieldRef('metadata.labels', 'metadata.annotations'),
  resourceFieldRef: resourceFieldRef.check(
    mustHold((field) => field.containerName, 'needs a containerName in a volume'),
  ),
  mode,
};
const podFields = z.array(struct('DownwardAPIVolumeFile', { path }, podField));
const expirationSeconds = z
  .int()
  .min(600)
  .max(2 ** 32);

const signerName = textThatIs('a signer, such as example.com/name', (name) => {
  const parts = name.split('/');
  return parts.length === 2 && parts.every(isDnsSubdomain) && !!parts[0]?.includes('.');
});
const podCertificate = struct<k8s.V1PodCertificateProjection>(
  'PodCertificateProjection',
  { signerName, keyType: z.enum(['RSA3072', 'RSA4096', 'ECDSAP256', 'ECDSAP384', 'ECDSAP521', 'ED25519']) },
  {
    credentialBundlePath: path,
    keyPath: path,
    certificateChainPath: path,
    maxExpirationSeconds: z
      .int()
      .min(3600)
      .max(91 * 24 * 3600),
  },
).check(
  mustHold((source) => filesOf(source).length > 0, 'needs a credentialBundlePath, a keyPath or a certificateChainPath'),
);

function filesOf(source: k8s.V1PodCertificateProjection | undefined): { path: string }[] {
  return [source?.credentialBundlePath, source?.keyPath, source?.certificateChainPath].flatMap((path) =>
    path ? { path } : [],
  );
}

/** A bundle that belongs to a signer is named after it, with ":" for "/". */
const bundleName = textThatIs('the name of a ClusterTrustBundle', (name) => name.split(':').every(isDnsSubdomain));
const clusterTrustBundle = struct<k8s.V1ClusterTrustBundleProjection>(
  'ClusterTrustBundleProjection',
  { path },
  { name: bundleName, signerName, labelSelector },
).check(
  mustHold((source) => !source.name !== !source.signerName, 'needs either a name or a signerName'),
  mustHold((source) => !source.name || !source.labelSelector, 'takes a labelSelector only with a signerName'),
);

const projections = {
  podCertificate,
  configMap: struct('ConfigMapProjection', { name: dnsSubdomain }, { items }),
  secret: struct('SecretProjection', { name: dnsSubdomain }, { items }),
  downwardAPI: struct('DownwardAPIProjection', {}, { items: podFields }),
  serviceAccountToken: struct('ServiceAccountTokenProjection', { path }, { expirationSeconds }),
  clusterTrustBundle,
};

const projected = z.array(struct<k8s.V1VolumeProjection>('VolumeProjection', {}, projections)).check(
  crossFieldCheck((entries, report) => {
    const paths = entries
      .flatMap((entry) => [
        entry.configMap?.items,
        entry.secret?.items,
        entry.downwardAPI?.items,
        entry.clusterTrustBundle,
        filesOf(entry.podCertificate),
      ])
      .flatMap((files) => [files ?? []].flat().map((file) => file.path));
    const twice = paths.find((name, index) => paths.indexOf(name) < index);
    if (twice !== undefined) report([], `has two files at ${quote(twice)}`);
  }),
);

const nameOrNone = textThatIs(
  'a valid name: use lower-case letters, digits, "-" or "."',
  (name) => name === '' || isDnsSubdomain(name),
);

function dataSource(type: string): z.ZodType {
  return struct(type, {}, { apiGroup: nameOrNone }).check(
    mustHold(
      ({ kind, apiGroup }) => apiGroup || kind === 'PersistentVolumeClaim',
      'needs an apiGroup, unless its kind is PersistentVolumeClaim',
    ),
  );
}

const size = quantity.refine((amount) => parseQuantity(amount) !== 0n, 'must be above 0');
const storage = z.strictObject({ storage: size, unchecked });

const claimSpec = struct(
  'PersistentVolumeClaimSpec',
  {
    accessModes: z
      .array(z.enum(['ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod']))
      .min(1)
      .refine((modes) => modes.length < 2 || !modes.includes('ReadWriteOncePod'), 'ReadWriteOncePod must stand alone'),
    resources: struct('VolumeResourceRequirements', { requests: storage }, { limits: storage }),
  },
  {
    storageClassName: nameOrNone,
    volumeAttributesClassName: nameOrNone,
    selector: labelSelector,
    dataSource: dataSource('TypedLocalObjectReference'),
    dataSourceRef: dataSource('TypedObjectReference'),
  },
);

/** A claim's template may have no other metadata. */
const metadata = z.strictObject({ labels: labelMap, annotations: annotationMap, unchecked }).partial();
const volumeClaimTemplate = struct('PersistentVolumeClaimTemplate', { spec: claimSpec }, { metadata });

const medium = textThatIs('a medium: use Memory or HugePages', (name) => /^(|Memory|HugePages(-.+)?)$/.test(name));
const nodePublishSecretRef = struct('LocalObjectReference', { name: dnsSubdomain });
const hostPath = textThatIs('a path without ".."', (name) => name !== '' && !name.split('/').includes('..'));

const sources = {
  emptyDir: struct('EmptyDirVolumeSource', {}, { medium, mode: z.int().min(0).max(0o1777, NOT_A_MODE) }),
  configMap: struct('ConfigMapVolumeSource', { name: dnsSubdomain }, { items, defaultMode: mode }),
  secret: struct('SecretVolumeSource', { secretName: dnsSubdomain }, { items, defaultMode: mode }),
  downwardAPI: struct('DownwardAPIVolumeSource', {}, { items: podFields, defaultMode: mode }),
  projected: struct('ProjectedVolumeSource', { sources: projected }, { defaultMode: mode }),
  persistentVolumeClaim: struct('PersistentVolumeClaimVolumeSource', { claimName: dnsSubdomain }),
  ephemeral: struct('EphemeralVolumeSource', { volumeClaimTemplate }),
  csi: struct('CSIVolumeSource', { driver: dnsSubdomain.max(63) }, { nodePublishSecretRef }),
  image: struct('ImageVolumeSource', { reference: imageReference }),
  hostPath: struct('HostPathVolumeSource', { path: hostPath }),
  nfs: struct('NFSVolumeSource', { path: textThatIs('an absolute path', (name) => name.startsWith('/')) }),
};

export const volumeSchema = struct<k8s.V1Volume>('Volume', { name: dnsLabel }, sources);
