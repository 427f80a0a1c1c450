// Flags and help that several commands share.
import { InvalidArgumentError, Option } from 'commander';
import type { ConfigPaths } from '../config/files.ts';
import { isDnsSubdomain } from '../kube/names.ts';
import { quote } from '../kube/text.ts';
import { isAtLeast, NEWEST_VERSION, OLDEST_VERSION, parseKubeVersion, type KubeVersion } from '../kube/version.ts';

export function configFlag(): Option {
  let earlier: string | undefined;
  // The last one wins, which is how the chart's `extraArgs` name another config.
  const lastGiven = (path: string): string => {
    if (earlier !== undefined && earlier !== path) {
      const remedy = 'to join files, put them in one folder and name that';
      console.error(`warning: --config ${quote(earlier)} is ignored, since ${quote(path)} follows it; ${remedy}`);
    }
    return (earlier = path);
  };
  return new Option('-c, --config <path>', 'the config: a file, or a folder of them')
    .default('patchbay.yaml')
    .argParser(lastGiven);
}

export function valuesFlag(): Option {
  return new Option('--values <file>', "a map to merge over the config's values; repeatable").argParser(repeatable);
}

function kubeVersion(text: string): KubeVersion {
  const version = parseKubeVersion(text);
  if (version && isAtLeast(version, OLDEST_VERSION)) return version;
  throw new InvalidArgumentError(`Give a version of Kubernetes from ${OLDEST_VERSION} on, such as 1.33 or v1.33.2.`);
}

export function kubeVersionFlag(description = "the cluster's version of Kubernetes"): Option {
  return new Option('--kube-version <version>', `${description} (default: ${NEWEST_VERSION})`).argParser(kubeVersion);
}

export function integerBetween(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function textThat(isValid: (text: string) => boolean, remedy: string): (text: string) => string {
  return (text) => {
    if (isValid(text)) return text;
    throw new InvalidArgumentError(remedy);
  };
}

export const objectName = textThat(isDnsSubdomain, 'Use lower-case letters, digits, "-" and ".".');

/** For a flag that may be given several times. */
export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** For `command.addHelpText('after', …)`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

export interface BaselineFlags {
  baseline?: string;
  baselineValues?: string[];
}

export function baselineFlag(): Option {
  return new Option('--baseline <path>', 'an older config; show only what differs from its results');
}

export function baselineValuesFlag(): Option {
  const description = "the baseline's values files, in place of --values; repeatable";
  return new Option('--baseline-values <file>', description).argParser(repeatable);
}

/** What one of the two flags does not name is as for the new config. Undefined if neither is given. */
export function baselinePaths(flags: ConfigPaths & BaselineFlags): ConfigPaths | undefined {
  const { baseline, baselineValues } = flags;
  if (baseline === undefined && !baselineValues) return undefined;
  return { config: baseline ?? flags.config, values: baselineValues ?? flags.values };
}
