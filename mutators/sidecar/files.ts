// Files that the pod itself carries: each text is an annotation, which a downward API volume turns into a file.
import { createHash } from 'node:crypto';
import type { V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import * as z from 'zod';
import type { Container, StringMap } from '../../src/kube/objects.ts';
import { textThatIs, type Report } from '../../src/kube/schemas.ts';
import { quote } from '../../src/kube/text.ts';
import { TOKEN_PATH } from '../../src/kube/token-volume.ts';
import { directoryOf, isReadOnly } from '../shared/mounts.ts';

const filePath = textThatIs(
  'the absolute path of a file, such as /etc/agent/config.yaml',
  (path) => path !== '/' && directoryOf(path) === `${path}/`,
);

export const filesSchema = z.record(filePath, z.string());

export interface FileVolume {
  readonly annotations: StringMap;
  readonly volume: V1Volume;
  readonly mounts: V1VolumeMount[];
}

function volumeNameFor(owner: string): string {
  return `${owner.slice(0, 48)}-patchbay-files`;
}

/** @param owner the name of one of the step's containers, which no other step in the pod can have */
export function fileVolumeOf(files: StringMap, owner: string): FileVolume {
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

interface Written {
  readonly files: StringMap;
  readonly containers: readonly Container[];
  readonly initContainers: readonly Container[];
  readonly volumes: readonly V1Volume[];
}

function clashOf(path: string, container: Container, volumes: readonly V1Volume[]): string | undefined {
  const { name, volumeMounts = [], volumeDevices = [] } = container;
  const file = directoryOf(path);
  const taken = [...volumeMounts.map((use) => use.mountPath), ...volumeDevices.map((use) => use.devicePath)];
  const inner = taken.find((other) => directoryOf(other).startsWith(file));
  if (inner) return `cannot be a file, since container ${quote(name)} mounts a volume at ${quote(inner)}`;
  const [outer] = volumeMounts
    .filter(({ mountPath }) => file.startsWith(directoryOf(mountPath)))
    .sort((left, right) => right.mountPath.length - left.mountPath.length);
  const volume = volumes.find((known) => known.name === outer?.name);
  if (!outer || !isReadOnly(outer, volume)) return undefined;
  return `lies inside the read-only mount at ${quote(outer.mountPath)}, so container ${quote(name)} could not start`;
}

export function checkFiles(written: Written, report: Report): void {
  const paths = Object.keys(written.files);
  if (paths.length === 0) return;
  const injected = [...written.initContainers, ...written.containers];
  if (!injected[0]) return report(['files'], "are for the step's own containers, and it has none");
  const directories = [...paths, TOKEN_PATH].map(directoryOf).sort();
  for (const [index, inner] of directories.entries()) {
    const outer = directories[index - 1];
    if (!outer || !inner.startsWith(outer)) continue;
    const [path, other] = inner === directoryOf(TOKEN_PATH) ? [outer, inner] : [inner, outer];
    report(['files'], `${quote(path.slice(0, -1))} cannot be a file beside the mount at ${quote(other.slice(0, -1))}`);
  }
  for (const path of paths) {
    const clash = injected.map((container) => clashOf(path, container, written.volumes)).find(Boolean);
    if (clash) report(['files'], `${quote(path)} ${clash}`);
  }
  const reserved = volumeNameFor(injected[0].name);
  const index = written.volumes.findIndex(({ name }) => name === reserved);
  if (index >= 0) report(['volumes', index, 'name'], 'is the name of the volume for files; choose another');
}
