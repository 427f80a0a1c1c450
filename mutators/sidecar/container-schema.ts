// What the API server demands of a container, beyond the types of its fields.
import type * as k8s from '@kubernetes/client-node';
import * as z from 'zod';
import { crossFieldCheck, mustHold, uniqueBy } from '../../src/kube/cross-field-checks.ts';
import { own, type JsonRecord } from '../../src/kube/json.ts';
import { parseQuantity } from '../../src/kube/quantity.ts';
import { dnsLabel, dnsSubdomain, textThatIs } from '../../src/kube/schemas.ts';
import { containerAmounts, OVERCOMMITTABLE } from '../resources/policy.ts';
import { dataKey, fieldRef, imageReference, relativePath, resourceFieldRef, struct, text } from './field-schemas.ts';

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
      const grain = OVERCOMMITTABLE.includes(name) ? undefined : (/^hugepages-([^/]*)$/.exec(name)?.[1] ?? '1');
      if (grain && (parseQuantity(amount) ?? 0n) % (parseQuantity(grain) || 1n) !== 0n) {
        report(['limits', name], `must be a multiple of ${grain}`);
      }
    }
    const names = Object.keys({ ...requests, ...limits });
    if (names.some((name) => name.startsWith('hugepages-')) && !names.includes('cpu') && !names.includes('memory')) {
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
