// Mounts inside each other. The API server accepts any, but the runtime has to make the inner one's mount point in the
// outer one's volume, and where it cannot, the container never starts.
import type { V1EnvVar, V1Volume, V1VolumeMount } from '@kubernetes/client-node';
import { isRecord } from '../../src/kube/json.ts';
import type { Container } from '../../src/kube/objects.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import type { WorkBudget } from '../../src/kube/work-budget.ts';
import { namesWithReferrers } from './env.ts';

/** The path, normalized and with one slash at each end, so that it starts with each path that it lies in. */
export function directoryOf(path: string): string {
  if (typeof path === 'string' && path.startsWith('/') && !/\/[/.]|\/$/.test(path)) return `${path}/`;
  // Not `posix.normalize`, which copies all that it has so far for each `..`.
  const names: string[] = [];
  for (const name of String(path).split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return names.length > 0 ? `/${names.join('/')}/` : '/';
}

/** As `directoryOf`, past the link from `/var/run` to `/run` that nearly every image has. The runtime follows it. */
export function realDirectoryOf(path: string): string {
  const directory = directoryOf(path);
  return directory.startsWith('/var/run/') ? directory.slice('/var'.length) : directory;
}

/** Gives the directory that a path leads to in a container with these mounts. A volume at `/var` hides the link. */
export function resolverFor(mounts: readonly V1VolumeMount[]): (path: string) => string {
  return mounts.some(({ mountPath }) => /^\/var\/?$/.test(mountPath)) ? directoryOf : realDirectoryOf;
}

/** The kubelet writes these volumes' files itself, and mounts them read-only whatever the mount says. */
function isWrittenByKubelet({ configMap, secret, projected, downwardAPI }: Partial<V1Volume> = {}): boolean {
  return !!(configMap ?? secret ?? projected ?? downwardAPI);
}

export function isClaim(volume: V1Volume): boolean {
  return !!(volume.persistentVolumeClaim ?? volume.ephemeral);
}

export function isReadOnly({ readOnly }: V1VolumeMount, volume: Partial<V1Volume> = {}): boolean {
  if (readOnly || volume.image || isWrittenByKubelet(volume)) return true;
  return Object.values(volume).some((source) => isRecord(source) && source.readOnly === true);
}

/** The volumes that an init container writes to before it ends. A read-only mount fills nothing. */
export function volumesFilledBy(container: Container, volumeNamed: Nesting['volumeNamed']): string[] {
  if (container.restartPolicy === 'Always') return [];
  const writable = (container.volumeMounts ?? []).filter((mount) => !isReadOnly(mount, volumeNamed(mount.name)));
  return writable.map(({ name }) => name);
}

/** Whether the pod shows that a file is mounted. It does not for a `subPath` of a claim or an `emptyDir`. */
function isFile({ subPath, subPathExpr }: V1VolumeMount, volume: Partial<V1Volume> = {}): boolean {
  if (volume.hostPath) return /File|Socket|Device/.test(volume.hostPath.type ?? '');
  const part = subPath || subPathExpr;
  if (!part || !isWrittenByKubelet(volume)) return false;
  const sources = volume.projected?.sources ?? [volume];
  const items = sources.flatMap<{ path: string }>(
    (source) => (source.configMap ?? source.secret ?? source.downwardAPI)?.items ?? [],
  );
  const directory = directoryOf(part);
  return directory !== '/' && !items.some(({ path }) => `/${path}`.startsWith(directory));
}

export interface Nesting {
  readonly volumeNamed: (name: string) => Partial<V1Volume> | undefined;
  /** Whether the step made this mount. Two of its own are not checked: its author can create the mount point. */
  isOurs(mount: V1VolumeMount): boolean;
  readonly budget: WorkBudget;
}

function canHold(outer: V1VolumeMount, inner: V1VolumeMount, nesting: Nesting): boolean {
  const volume = nesting.volumeNamed(outer.name);
  if (!isWrittenByKubelet(volume)) return !isReadOnly(outer, volume);
  // The kubelet makes the mount points, but only as directories, and from the volume's root.
  return !outer.subPath && !outer.subPathExpr && !isFile(inner, nesting.volumeNamed(inner.name));
}

/** Why a container that has the `others` could not start with this mount too. */
export function nestingProblem(
  mount: V1VolumeMount,
  others: readonly V1VolumeMount[],
  nesting: Nesting,
): string | undefined {
  if (others.some(({ mountPath }) => mountPath === mount.mountPath)) return undefined;
  const resolve = resolverFor([mount, ...others]);
  const path = resolve(mount.mountPath);
  const related = others
    .map((other) => {
      nesting.budget.spend(10 + String(other.mountPath).length);
      return { other, at: resolve(other.mountPath) };
    })
    .filter(({ at }) => path.startsWith(at) || at.startsWith(path))
    .sort((left, right) => (left.at < right.at ? -1 : 1));
  const same = related.find(({ at }) => at === path)?.other;
  if (same) {
    const isLinked = directoryOf(same.mountPath) !== directoryOf(mount.mountPath) && !nesting.isOurs(same);
    return isLinked ? `the mount at ${quote(same.mountPath)} is at the same place` : undefined;
  }

  const outer = related.filter(({ at }) => at < path).at(-1)?.other;
  if (outer && !nesting.isOurs(outer) && !canHold(outer, mount, nesting)) {
    return `it lies inside the read-only mount at ${quote(outer.mountPath)}, so the container could not start`;
  }
  let enclosing: string | undefined;
  for (const { other, at } of related) {
    if (at < path || (enclosing && at.startsWith(enclosing))) continue;
    enclosing = at;
    if (nesting.isOurs(other) || canHold(mount, other, nesting)) continue;
    return `it is read-only, and the mount at ${quote(other.mountPath)} lies inside it, so the container could not start`;
  }
  return undefined;
}

/** A path starts at its first slash, as in `-javaagent:/a/b` or `-I/a`. The `//host` of a URL is none. */
function namesPathIn(value: string, directories: readonly string[], budget: WorkBudget): boolean {
  budget.spend(value.length * (1 + directories.length));
  const paths = (value.match(/\/[^\s:;,="']*/g) ?? []).filter((path) => !/^\/\/[^/]/.test(path));
  return paths
    .flatMap((path) => [directoryOf(path), realDirectoryOf(path)])
    .some((path) => directories.some((directory) => path.startsWith(directory)));
}

/**
 * The names of the variables that lead into mounts which a container does not get. A JVM, for one, does not start with
 * a `-javaagent` that it cannot find.
 *
 * @param unfilled volumes that a `fileKeyRef` cannot read yet
 */
export function variablesNeeding(
  mounts: readonly V1VolumeMount[],
  env: readonly V1EnvVar[],
  budget: WorkBudget,
  unfilled: readonly string[] = [],
): Set<string> {
  const directories = mounts.map(({ mountPath }) => realDirectoryOf(mountPath));
  const isNeeding = ({ value, valueFrom }: V1EnvVar): boolean =>
    typeof value === 'string' && value !== ''
      ? namesPathIn(value, directories, budget)
      : unfilled.includes(valueFrom?.fileKeyRef?.volumeName ?? '');
  return namesWithReferrers(env, isNeeding, budget);
}

export const NO_SUBPATH = 'an ephemeral container cannot mount a subPath';

export function notFilledYet(filler: string): string {
  return `it starts before init container ${quote(filler)} has filled the volume`;
}

export function leftOutMount(container: string, { mountPath }: V1VolumeMount, reason: string): string {
  return `container ${quote(container)} does not get the mount at ${quote(mountPath)}: ${reason}`;
}

export function leftOutVariables(container: string, names: ReadonlySet<string>): string {
  return `container ${quote(container)} does not get ${listSome([...names].map(quote))}, which would lead to files that it lacks`;
}
