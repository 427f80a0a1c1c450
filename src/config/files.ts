// Which files a config is read from.
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { isRecord } from '../kube/json.ts';
import type { KubeVersion } from '../kube/version.ts';
import { InputError } from '../yaml/input-error.ts';
import { isPatchbayDocument } from '../yaml/read.ts';
import { readTextFile } from '../yaml/text-file.ts';

/** As the flags give them. */
export interface ConfigPaths {
  /** Files and folders, which join in this order. */
  readonly config: string | readonly string[];
  /** Files that merge over the config's `values`, in this order. */
  readonly values?: readonly string[];
  /** The cluster's version. With `unknown`, the caller asks the cluster later, and checks the config against its answer. */
  readonly kubeVersion?: KubeVersion | 'unknown';
}

export interface SourceFile {
  /** Names the text in messages. The paths of modules start from its folder. */
  readonly file: string;
  readonly text: string;
}

/** It leaves out hidden files, such as a mounted ConfigMap's `..data` or an editor's lock. Backups have other endings. */
const CONFIG_FILE_NAME = /^[^.].*\.(ya?ml|json)$/is;

/** JSON that lies beside modules, such as package.json or their data. A part with a syntax error must fail the load. */
function isOtherJson({ file, text }: SourceFile): boolean {
  if (!/\.json$/i.test(file)) return false;
  try {
    const value: unknown = JSON.parse(text);
    return !isPatchbayDocument(value) && !(isRecord(value) && (value.kind === 'Config' || 'steps' in value));
  } catch {
    // These two may have comments.
    return /^[jt]sconfig\./.test(basename(file));
  }
}

/** The file itself, or a folder's config files in name order. */
async function fileNamesAt(config: string, values: readonly string[] = []): Promise<string[]> {
  const names = await readdir(config).catch(() => undefined);
  // If it is no file either, reading it names the cause.
  if (!names) return [config];
  const valuesFiles = new Set(values.map((file) => resolve(file)));
  const files: string[] = [];
  for (const name of names.filter((entry) => CONFIG_FILE_NAME.test(entry)).sort()) {
    const file = join(config, name);
    // A broken link stays in, to fail the load: its steps must not vanish unnoticed.
    const stats = await stat(file).catch(() => undefined);
    if (stats?.isFile() !== false && !valuesFiles.has(resolve(file))) files.push(file);
  }
  return files;
}

/** The files that a reading would take now. */
export async function configFileNames({ config, values }: ConfigPaths): Promise<string[]> {
  return (await Promise.all([config].flat().map((path) => fileNamesAt(path, values)))).flat();
}

/** Throws an `InputError`. */
export async function readSourceFiles(files: readonly string[]): Promise<SourceFile[]> {
  const sources: SourceFile[] = [];
  for (const file of files) sources.push({ file, text: await readTextFile(file) });
  return sources;
}

const FIRST_CONFIG = '"patchbay init" writes a first config';

function isMissing(path: string): Promise<boolean> {
  return stat(path).then(
    () => false,
    ({ code }: NodeJS.ErrnoException) => code === 'ENOENT',
  );
}

/** A file that is named twice, also by way of its folder, counts at its first place. Throws an `InputError`. */
export async function readConfigFiles({ config, values }: ConfigPaths): Promise<SourceFile[]> {
  const sources = new Map<string, SourceFile>();
  for (const path of new Set([config].flat())) {
    if (await isMissing(path)) throw new InputError([{ file: path, message: `no such file; ${FIRST_CONFIG}` }]);
    const read = await readSourceFiles(await fileNamesAt(path, values));
    const found = read.filter((source) => source.file === path || !isOtherJson(source));
    if (found.length === 0)
      throw new InputError([{ file: path, message: `has no *.yaml, *.yml or *.json config; ${FIRST_CONFIG}` }]);
    for (const source of found) if (!sources.has(resolve(source.file))) sources.set(resolve(source.file), source);
  }
  return [...sources.values()];
}
