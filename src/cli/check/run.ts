import { existsSync } from 'node:fs';
import { readConfigFiles, type ConfigPaths, type SourceFile } from '../../config/files.ts';
import { parseConfigFiles } from '../../config/load.ts';
import { readValuesFiles } from '../../config/values.ts';
import { pastModelWarnings, versionProblems } from '../../config/versions.ts';
import { warningsOfConfig } from '../../config/warnings.ts';
import { CUSTOM_KINDS, customKindOf } from '../../custom-resources/index.ts';
import type { Config } from '../../engine/config.ts';
import { count, listSome, printable } from '../../kube/text.ts';
import { DEFAULT_KUBE_VERSION, type KubeVersion } from '../../kube/version.ts';
import { manifestsIn, readManifests, type Manifests } from '../../simulate/manifests.ts';
import { collecting, formatProblem, InputError, type Problem } from '../../yaml/input-error.ts';
import { parseYaml } from '../../yaml/read.ts';
import { UsageError } from '../exit.ts';
import { printWarnings } from '../terminal/messages.ts';
import { checkCustomResources } from './custom-resources.ts';

export interface CheckFlags extends ConfigPaths {
  readonly config: readonly string[];
  readonly kubeVersion?: KubeVersion;
  /** `config` is only the flag's default. */
  readonly isDefaultConfig: boolean;
}

interface Objects extends Pick<Manifests, 'manifests' | 'problems'> {
  /** As kubectl prints for a cluster that has none. An input without any document is more likely a command that failed. */
  readonly isEmptyList?: boolean;
}

function warn(problem: Problem): void {
  console.error(formatProblem({ ...problem, message: `warning: ${problem.message}` }));
}

/** Prints the warnings, and gives the errors. */
function checkVersion(
  fields: Pick<Config, 'versionedFields' | 'unknownFields'>,
  kubeVersion: KubeVersion | undefined,
): Problem[] {
  const { errors, warnings } = versionProblems(fields, kubeVersion ?? DEFAULT_KUBE_VERSION);
  // Whoever names no version may run a newer one than the default.
  for (const problem of kubeVersion ? warnings : [...errors, ...warnings]) warn(problem);
  return kubeVersion ? errors : [];
}

async function checkConfig(sources: readonly SourceFile[], flags: CheckFlags): Promise<Config> {
  const config = await parseConfigFiles(sources, {
    values: await readValuesFiles(flags),
    kubeVersion: flags.kubeVersion,
  });
  printWarnings(pastModelWarnings(flags.kubeVersion));
  config.suspectKeys?.forEach(warn);
  for (const { file = listSome(flags.config), message } of warningsOfConfig(config, new Date()))
    warn({ file, message });
  const errors = checkVersion(config, flags.kubeVersion);
  if (errors.length > 0) throw new InputError(errors);
  const objects = config.objects?.length ? `, ${count(config.objects.length, 'object')}` : '';
  console.log(printable(`${listSome(flags.config)}: ${count(config.steps.length, 'step')}${objects}, no errors`));
  return config;
}

async function checkObjects(objects: Objects, title: string, flags: CheckFlags, config?: Config): Promise<void> {
  const checked = await checkCustomResources(objects.manifests, config);
  checked.warnings.forEach(warn);
  const tooNew = checked.versionedFields.flatMap((versionedFields) =>
    checkVersion({ versionedFields }, flags.kubeVersion),
  );
  const errors = [...objects.problems, ...checked.errors, ...tooNew];
  if (errors.length > 0) throw new InputError(errors);
  if (checked.count === 0 && !objects.isEmptyList) {
    const kinds = CUSTOM_KINDS.map(({ kind }) => kind).join(' or ');
    throw new UsageError(`no ${kinds} in ${title}${flags.isDefaultConfig ? '; name a config with -c' : ''}`);
  }
  if (!config) console.error("note: without the platform's config, it is not known what that allows; name it with -c");
  console.log(printable(`${title}: ${count(checked.count, 'object')}, no errors`));
}

/** What `-c` names, if that is no config but only NamespaceConfigs and StepExceptions. */
async function objectsInPlaceOfConfig(sources: readonly SourceFile[]): Promise<Objects | undefined> {
  const documents = await collecting([], () => sources.flatMap(({ text, file }) => parseYaml(text, file)));
  const contents = (documents ?? []).map((document) => manifestsIn(document));
  const manifests = contents.flatMap((one) => one.manifests);
  if (manifests.length === 0 || !manifests.every(({ object }) => customKindOf(object))) return undefined;
  return { manifests, problems: contents.flatMap(({ problems }) => problems) };
}

export async function check(paths: readonly string[], flags: CheckFlags): Promise<void> {
  if (paths.length > 0) {
    // A tenant may not have the platform's config.
    const hasConfig = !flags.isDefaultConfig || flags.config.some(existsSync);
    const config = hasConfig ? await checkConfig(await readConfigFiles(flags), flags) : undefined;
    const { files, manifests, problems } = await readManifests(paths);
    const isEmptyList = manifests.length === 0 && files.some(({ documents }) => documents.some((one) => one.contents));
    return checkObjects({ manifests, problems, isEmptyList }, listSome(paths), flags, config);
  }
  const sources = await readConfigFiles(flags);
  const objects = await objectsInPlaceOfConfig(sources);
  await (objects ? checkObjects(objects, listSome(flags.config), flags) : checkConfig(sources, flags));
}
