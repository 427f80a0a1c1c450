// Flags and help that several commands share.
import { InvalidArgumentError, Option } from 'commander';
import type { ConfigPaths } from '../config/files.ts';
import { isDnsLabel, isDnsSubdomain } from '../kube/names.ts';
import { quote, suggest } from '../kube/text.ts';
import {
  DEFAULT_KUBE_VERSION,
  isAtLeast,
  OLDEST_VERSION,
  parseKubeVersion,
  type KubeVersion,
} from '../kube/version.ts';
import { UsageError } from './exit.ts';

export const DEFAULT_CONFIG_FILE = 'patchbay.yaml';

const DEFAULT_CONFIG = [DEFAULT_CONFIG_FILE];

export function configFlag(): Option {
  return new Option('-c, --config <path>', 'the config: a file, or a folder of them; repeatable')
    .default(DEFAULT_CONFIG, `"${DEFAULT_CONFIG_FILE}"`)
    .argParser((path, earlier: string[]) => repeatable(path, earlier === DEFAULT_CONFIG ? [] : earlier));
}

export function valuesFlag(): Option {
  return new Option('--values <file>', "a map to merge over the config's values; repeatable").argParser(repeatable);
}

export interface StepFlags {
  readonly step?: string[];
}

export function stepFlag(description = 'only what concerns this step'): Option {
  return new Option('--step <name>', `${description}; repeatable`).argParser(repeatable);
}

/** A misspelt `--step` would find nothing, and pass for a clean result. Throws a `UsageError`. */
export function checkStepFlag({ step = [] }: StepFlags, known: readonly string[]): void {
  const unknown = step.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`--step: no step ${quote(unknown)}; ${suggest(unknown, known)}`);
}

function kubeVersion(text: string): KubeVersion {
  const version = parseKubeVersion(text);
  if (version && isAtLeast(version, OLDEST_VERSION)) return version;
  throw new InvalidArgumentError(`Give a version of Kubernetes from ${OLDEST_VERSION} on, such as 1.33 or v1.33.2.`);
}

export function kubeVersionFlag(description = "the cluster's version of Kubernetes"): Option {
  return new Option('--kube-version <version>', `${description} (default: ${DEFAULT_KUBE_VERSION})`).argParser(
    kubeVersion,
  );
}

/** The first format is the default. */
export function outputFlag(...formats: string[]): Option {
  return new Option('-o, --output <format>', 'the format').choices(formats).default(formats[0]);
}

export function logLevelFlag(description: string): Option {
  return new Option('--log-level <level>', description)
    .choices(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info');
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

/** For a flag that looks repeatable and is not, where dropping the earlier value would go unnoticed. */
export function onlyOnce(remedy: string, parse = (text: string) => text): (text: string, earlier?: string) => string {
  return (text, earlier) => {
    const value = parse(text);
    if (earlier === undefined || earlier === value) return value;
    throw new InvalidArgumentError(`It is given twice. ${remedy}`);
  };
}

/** For `command.addHelpText('after', …)`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

export interface BaselineFlags {
  baseline?: string[];
  baselineValues?: string[];
}

export function baselineFlag(): Option {
  const description = 'an older config; show only what differs from its results; repeatable';
  return new Option('--baseline <path>', description).argParser(repeatable);
}

export function baselineValuesFlag(): Option {
  const description = "the baseline's values files, in place of --values; repeatable";
  return new Option('--baseline-values <file>', description).argParser(repeatable);
}

/** What one of the two flags does not name is as for the new config. Undefined if neither is given. */
export function baselinePaths(flags: ConfigPaths & BaselineFlags): ConfigPaths | undefined {
  const { baseline, baselineValues } = flags;
  if (!baseline && !baselineValues) return undefined;
  return { config: baseline ?? flags.config, values: baselineValues ?? flags.values };
}

export function namespacedName(
  isName: (text: string) => boolean,
  example: string,
): (text: string) => { namespace: string; name: string } {
  return (text) => {
    const [namespace = '', name = '', ...rest] = text.split('/');
    if (isDnsLabel(namespace) && isName(name) && rest.length === 0) return { namespace, name };
    throw new InvalidArgumentError(`Write it like ${example}.`);
  };
}
