// What can be injected into a pod, and the rules that hold between its parts.
import type { V1Volume } from '@kubernetes/client-node';
import * as z from 'zod';
import { uniqueBy, type Report } from '../../src/kube/cross-field-checks.ts';
import type { Path } from '../../src/kube/json.ts';
import { structType, typeAt } from '../../src/kube/model/types.ts';
import type { Container } from '../../src/kube/objects.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { LONG_RUNNING_ONLY } from '../shared/containers.ts';
import { pullSecretNames } from '../shared/secrets.ts';
import { appendEnvSchema } from './append-env.ts';
import { containerSchema, envFromSchema, envSchema, mountsSchema } from './container-schema.ts';
import { volumeSchema } from './volume-schema.ts';
import { isClaim } from './volumes.ts';

const containers = z.array(containerSchema).check(uniqueBy('name')).default([]);

export const injectionFields = {
  containers: containers.describe('Containers that run beside the app.'),
  initContainers: containers.describe("Containers that run to their end first, before this step's `containers`."),
  volumes: z
    .array(volumeSchema)
    .check(uniqueBy('name'))
    .default([])
    .describe("Every volume that this step's mounts name."),
  imagePullSecrets: pullSecretNames.default([]).describe("Secrets to add to the pod's `imagePullSecrets`."),
  env: envSchema.default([]).describe("Variables for the app's containers. Their own win."),
  appendEnv: appendEnvSchema.default([]).describe("Values to join to those that the app's containers have."),
  envFrom: envFromSchema.default([]).describe("Sources of variables for the app's containers. Their own win."),
  volumeMounts: mountsSchema.default([]).describe("Mounts for the app's containers. Their own paths win."),
};

/** Each is named after the field of a pod, or of a container, that it goes into. */
export const INJECTION_TYPES = Object.entries({
  PodSpec: ['containers', 'initContainers', 'volumes'],
  Container: ['env', 'envFrom', 'volumeMounts'],
}).flatMap(([owner, fields]) => fields.map((field) => [field, typeAt(structType(owner), field)] as const));

type Injection = z.output<z.ZodObject<typeof injectionFields>>;

function checkVolumeUse(user: Partial<Container>, path: Path, volumes: readonly V1Volume[], report: Report): void {
  for (const [index, { valueFrom }] of (user.env ?? []).entries()) {
    const volume = volumes.find(({ name }) => name === valueFrom?.fileKeyRef?.volumeName);
    if (volume && !volume.emptyDir) {
      report([...path, 'env', index, 'valueFrom', 'fileKeyRef', 'volumeName'], 'must name an emptyDir volume');
    }
  }
  for (const list of ['volumeMounts', 'volumeDevices'] as const) {
    for (const [index, { name }] of (user[list] ?? []).entries()) {
      const volume = volumes.find((candidate) => candidate.name === name);
      const at = [...path, list, index, 'name'];
      if (!volume) {
        const declared = volumes.length > 0 ? ` (${listSome(volumes.map((known) => known.name))})` : '';
        const remedy =
          "declare it there; with onVolumeConflict: reuse, a pod's own volume of that name takes its place";
        report(at, `${quote(name)} is not among this step's volumes${declared}; ${remedy}`);
      } else if (list === 'volumeDevices' && !isClaim(volume)) {
        report(at, 'a device needs a persistentVolumeClaim or ephemeral volume');
      }
    }
  }
}

export function checkInjection(injection: Injection, report: Report): void {
  const { containers, initContainers, volumes, volumeMounts } = injection;
  for (const [index, container] of initContainers.entries()) {
    if (containers.some(({ name }) => name === container.name)) {
      report(['initContainers', index, 'name'], `${quote(container.name)} is the name of one of containers too`);
    }
    for (const field of container.restartPolicy === 'Always'
      ? []
      : LONG_RUNNING_ONLY.filter((name) => container[name])) {
      report(
        ['initContainers', index, field],
        'cannot be set on a container that runs to its end; remove it, or list the container under containers',
      );
    }
    checkVolumeUse(container, ['initContainers', index], volumes, report);
  }
  for (const [index, container] of containers.entries()) {
    checkVolumeUse(container, ['containers', index], volumes, report);
  }
  checkVolumeUse({ volumeMounts, env: injection.env }, [], volumes, report);
  for (const [index, { mountPropagation }] of volumeMounts.entries()) {
    if (mountPropagation !== 'Bidirectional') continue;
    report(['volumeMounts', index, 'mountPropagation'], 'Bidirectional would make every unprivileged pod invalid');
  }
}
