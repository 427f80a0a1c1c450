// A step's options, the rules that hold between them, and what follows from them for any pod.
import { createHash } from 'node:crypto';
import type { V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import * as z from 'zod';
import type { Path } from '../../src/kube/json.ts';
import { withFreeText } from '../../src/kube/model/embedded.ts';
import { structType, typeAt } from '../../src/kube/model/types.ts';
import type { Container, StringMap } from '../../src/kube/objects.ts';
import { crossFieldCheck, textThatIs, uniqueBy, type Report } from '../../src/kube/schemas.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { TOKEN_PATH } from '../../src/kube/token-volume.ts';
import { containerTypes, LONG_RUNNING_ONLY } from '../shared/containers.ts';
import { directoryOf, isClaim, isReadOnly, realDirectoryOf, resolverFor } from '../shared/mounts.ts';
import { pullSecretNames } from '../shared/secrets.ts';
import { appendEnvSchema, loopbackVariables } from './env.ts';
import { positionSchema } from './position.ts';
import { containerSchema, envFromSchema, envSchema, liftUnchecked, mountsSchema, volumeSchema } from './schemas.ts';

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

/** The options that are copied into the pod. Each is named after the field that it goes into. */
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

function checkInjection(injection: Injection, report: Report): void {
  const { containers, initContainers, volumes, volumeMounts } = injection;
  for (const [index, container] of initContainers.entries()) {
    if (containers.some(({ name }) => name === container.name)) {
      report(['initContainers', index, 'name'], `${quote(container.name)} is the name of one of containers too`);
    }
    for (const field of LONG_RUNNING_ONLY.filter((name) => container[name] && container.restartPolicy !== 'Always')) {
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

/** Restart policies and rules must suit the list that a container goes into. */
function checkRestarts({ native, containers, initContainers }: Injection & { native: boolean }, report: Report): void {
  for (const [list, entries] of Object.entries({ containers, initContainers })) {
    for (const [index, { restartPolicy, restartPolicyRules = [] }] of entries.entries()) {
      const refuse = (field: string, message: string): void => report([list, index, field], message);
      const becomesNative = list === 'containers' && native;
      if (list === 'containers' && restartPolicy && (restartPolicy === 'Always') !== native) {
        refuse(
          'restartPolicy',
          native ? 'must be Always in a native sidecar' : 'is for native sidecars, but native is false',
        );
      } else if (becomesNative || restartPolicy === 'Always') {
        if (restartPolicyRules.some(({ action }) => action === 'Restart'))
          refuse('restartPolicyRules', 'cannot have action: Restart in a native sidecar, which always restarts');
      } else if (restartPolicyRules.length > 0 && !restartPolicy) {
        refuse('restartPolicyRules', 'needs a restartPolicy beside it, for the exits that no rule names');
      }
    }
  }
}

const filePath = textThatIs(
  'the absolute path of a file, such as /etc/agent/config.yaml',
  (path) => path !== '/' && directoryOf(path) === `${path}/`,
);

const filesSchema = z.record(filePath, z.string());

/** Files that the pod itself carries: each text is an annotation, which a downward API volume turns into a file. */
export interface FileVolume {
  readonly annotations: StringMap;
  readonly volume: V1Volume;
  readonly mounts: V1VolumeMount[];
}

function volumeNameFor(owner: string): string {
  return `${owner.slice(0, 48)}-patchbay-files`;
}

/** @param owner the name of one of the step's containers, which no other step in the pod can have */
function fileVolumeOf(files: StringMap, owner: string): FileVolume {
  const name = volumeNameFor(owner);
  const entries = Object.keys(files)
    .sort()
    .map((path) => {
      // A path can be longer than a key, and have other characters.
      const id = createHash('sha256').update(path).digest('hex').slice(0, 12);
      return { path, id, key: `${owner}.files.patchbay.k8s/${id}` };
    });
  const items = entries.map(({ id, key }) => ({ path: id, fieldRef: { fieldPath: `metadata.annotations['${key}']` } }));
  return {
    annotations: Object.fromEntries(entries.map(({ path, key }) => [key, files[path] ?? ''])),
    volume: { name, downwardAPI: { items } },
    // One mount for each file leaves the rest of its directory as the image has it.
    mounts: entries.map(({ path, id }) => ({ name, mountPath: path, subPath: id, readOnly: true })),
  };
}

function clashOf(path: string, container: Container, volumes: readonly V1Volume[]): string | undefined {
  const { name, volumeMounts = [], volumeDevices = [] } = container;
  const resolve = resolverFor(volumeMounts);
  const file = resolve(path);
  const taken = [...volumeMounts.map((use) => use.mountPath), ...volumeDevices.map((use) => use.devicePath)];
  const inner = taken.find((other) => resolve(other).startsWith(file));
  if (inner) return `cannot be a file, since container ${quote(name)} mounts a volume at ${quote(inner)}`;
  const [outer] = volumeMounts
    .filter(({ mountPath }) => file.startsWith(resolve(mountPath)))
    .sort((left, right) => resolve(right.mountPath).length - resolve(left.mountPath).length);
  const volume = volumes.find((known) => known.name === outer?.name);
  if (!outer || !isReadOnly(outer, volume)) return undefined;
  return `lies inside the read-only mount at ${quote(outer.mountPath)}, so container ${quote(name)} could not start`;
}

function checkFiles(written: Injection & { files: StringMap }, report: Report): void {
  const paths = Object.keys(written.files);
  if (paths.length === 0) return;
  const injected = [...written.initContainers, ...written.containers];
  if (!injected[0]) return report(['files'], "are for the step's own containers, and it has none");
  const places = [...paths, TOKEN_PATH]
    .map((path) => ({ path, at: realDirectoryOf(path) }))
    // A file at /var would hide the link that leads to the token.
    .concat({ path: TOKEN_PATH, at: directoryOf(TOKEN_PATH) })
    .sort((left, right) => (left.at < right.at ? -1 : 1));
  for (const [index, inner] of places.entries()) {
    const outer = places[index - 1];
    if (!outer || !inner.at.startsWith(outer.at)) continue;
    const [file, other] = inner.path === TOKEN_PATH ? [outer, inner] : [inner, outer];
    // One file under both of its paths serves images without the link too.
    if (file.at === other.at && other.path !== TOKEN_PATH) continue;
    report(['files'], `${quote(file.path)} cannot be a file beside the mount at ${quote(other.path)}`);
  }
  for (const path of paths) {
    const clash = injected.map((container) => clashOf(path, container, written.volumes)).find(Boolean);
    if (clash) report(['files'], `${quote(path)} ${clash}`);
  }
  const reserved = volumeNameFor(injected[0].name);
  const index = written.volumes.findIndex(({ name }) => name === reserved);
  if (index >= 0) report(['volumes', index, 'name'], 'is the name of the volume for files; choose another');
}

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
    position: positionSchema
      .optional()
      .describe("Where to go among the pod's init containers: last, or ahead of those that use the sidecar."),
    required: z.boolean().default(false).describe('Refuse a pod that would run without these containers and images.'),
    onVolumeConflict: z
      .enum(['rename', 'reuse'])
      .default('rename')
      .describe("When the pod has another volume of the same name: give ours a new name, or use the pod's."),
    needsToken: z.boolean().default(false).describe('Warn when the pod mounts no service account token.'),
    safeToEvict: z
      .boolean()
      .default(true)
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
    const fileVolume =
      owner && Object.keys(options.files).length > 0 ? fileVolumeOf(options.files, owner.name) : undefined;
    if (fileVolume) {
      const withFiles = (container: Container): Container => ({
        ...container,
        volumeMounts: [...(container.volumeMounts ?? []), ...fileVolume.mounts],
      });
      options.initContainers = options.initContainers.map(withFiles);
      options.containers = options.containers.map(withFiles);
      options.volumes.push(fileVolume.volume);
    }
    const injected = [...options.initContainers, ...options.containers];
    const uses = [options, ...injected].flatMap((user) => user.volumeMounts ?? []);
    const devices = injected.flatMap(({ volumeDevices = [] }) => volumeDevices.map(({ name }) => name));
    const envFiles = [options, ...injected]
      .flatMap(({ env = [] }) => env)
      .flatMap(({ valueFrom }) => valueFrom?.fileKeyRef?.volumeName ?? []);
    const used = [...uses.map(({ name }) => name), ...devices];
    const unmounted = options.volumes.filter(({ name }) => !used.includes(name));
    const editsTargets = FOR_TARGETS.some((option) => options[option].length > 0);
    const sidecars = [...options.initContainers.filter((one) => one.restartPolicy === 'Always'), ...options.containers];
    const toSidecars = sidecars.length > 0 ? loopbackVariables([...options.env, ...options.appendEnv]) : [];
    return { ...options, injected, sidecars, toSidecars, fileVolume, devices, envFiles, unmounted, editsTargets };
  });

export type Options = z.output<typeof optionsSchema>;

/** The fields of Kubernetes that these options end up in. */
const STORED_AS: Record<PropertyKey, string> = { appendEnv: 'env', files: 'annotations' };

export function mendComputed(value: unknown, [option = '', ...rest]: Path): unknown {
  return withFreeText(value, [STORED_AS[option] ?? option, ...rest]);
}
