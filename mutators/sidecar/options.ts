// A step's options, and what follows from them for any pod.
import * as z from 'zod';
import { crossFieldCheck } from '../../src/kube/cross-field-checks.ts';
import type { Path } from '../../src/kube/json.ts';
import { withFreeText } from '../../src/kube/model/embedded.ts';
import type { Container } from '../../src/kube/objects.ts';
import { textThatIs } from '../../src/kube/schemas.ts';
import { containerTypes } from '../shared/containers.ts';
import { liftUnchecked } from './field-schemas.ts';
import { carry, checkFiles, filesSchema } from './files.ts';
import { checkInjection, injectionFields } from './injection-schema.ts';
import { positionSchema } from './position.ts';
import { checkRestarts } from './restart-rules.ts';

export const FOR_TARGETS = ['env', 'appendEnv', 'envFrom', 'volumeMounts'] as const;

const target = textThatIs('a container name or glob, with an optional "!" in front', (glob) =>
  /^!?[a-z0-9*-]+$/.test(glob),
);

export const optionsSchema = z
  .strictObject({
    ...injectionFields,
    targets: z
      .array(target)
      .min(1)
      .default(['*'])
      .describe('The containers that get variables and mounts: names or globs; `!name` leaves one out.'),
    targetTypes: containerTypes.optional().describe('Narrows `targets` to containers of these types.'),
    files: filesSchema.default({}).describe("Files for the step's own containers: the text for each path."),
    native: z.boolean().default(true).describe('Add `containers` as native sidecars, and not to `spec.containers`.'),
    position: positionSchema.default('last').describe("Where to go among the pod's init containers."),
    required: z.boolean().default(false).describe('Refuse a pod that would run without these containers and images.'),
    onVolumeConflict: z
      .enum(['rename', 'reuse'])
      .default('rename')
      .describe("When the pod has another volume of the same name: give ours a new name, or use the pod's."),
    needsToken: z.boolean().default(false).describe('Warn when the pod mounts no service account token.'),
    safeToEvict: z
      .boolean()
      .default(false)
      .describe("Tell the cluster autoscaler that the step's local volumes may be lost."),
  })
  .check(
    crossFieldCheck((written, report) => {
      checkInjection(written, report);
      checkRestarts(written, report);
    }),
    crossFieldCheck(checkFiles),
    crossFieldCheck(({ env, appendEnv }, report) => {
      const names = new Set(appendEnv.length > 0 ? env.map(({ name }) => name) : []);
      for (const [index, { name }] of appendEnv.entries()) {
        if (names.has(name))
          report(['appendEnv', index, 'name'], 'is in env too; appendEnv alone also sets a missing variable');
      }
    }),
  )
  .transform((written) => {
    const options = liftUnchecked(written);
    const owner = options.initContainers[0] ?? options.containers[0];
    const carried = owner && Object.keys(options.files).length > 0 ? carry(options.files, owner.name) : undefined;
    if (carried) {
      const withFiles = (container: Container): Container => ({
        ...container,
        volumeMounts: [...(container.volumeMounts ?? []), ...carried.mounts],
      });
      options.initContainers = options.initContainers.map(withFiles);
      options.containers = options.containers.map(withFiles);
      options.volumes.push(carried.volume);
    }
    const injected = [...options.initContainers, ...options.containers];
    const uses = [options, ...injected].flatMap((user) => user.volumeMounts ?? []);
    const devices = injected.flatMap(({ volumeDevices = [] }) => volumeDevices.map(({ name }) => name));
    const envFiles = [options, ...injected]
      .flatMap(({ env = [] }) => env)
      .flatMap(({ valueFrom }) => valueFrom?.fileKeyRef?.volumeName ?? []);
    const used = [...uses.map(({ name }) => name), ...devices];
    const unmounted = options.volumes.filter(({ name }) => !used.includes(name));
    const equipsApp = FOR_TARGETS.some((option) => options[option].length > 0);
    return { ...options, injected, carried, devices, envFiles, unmounted, equipsApp };
  });

export type Options = z.output<typeof optionsSchema>;

/** The fields of Kubernetes that these options end up in. */
const STORED_AS: Record<PropertyKey, string> = { appendEnv: 'env', files: 'annotations' };

export function mendComputed(value: unknown, [option = '', ...rest]: Path): unknown {
  return withFreeText(value, [STORED_AS[option] ?? option, ...rest]);
}
