import type { ConfigPaths } from '../../config/files.ts';
import { loadConfigFrom } from '../../config/load.ts';
import { versionWarnings } from '../../config/versions.ts';
import type { Config } from '../../engine/config.ts';
import { listSome, printable } from '../../kube/text.ts';
import { NEWEST_VERSION, type KubeVersion } from '../../kube/version.ts';
import { withBaselines } from '../../preview/baseline.ts';
import { jsonOutput, yamlOutput } from '../../preview/output.ts';
import { preemptedDefaults } from '../../preview/preempted-defaults.ts';
import { canBeApplied, isAtIssue, titleOf, type Result } from '../../preview/results.ts';
import { previewOf, readInput, type Input, type Preview } from '../../preview/run.ts';
import { assumesTrustedRequester, forApplying } from '../../preview/tenants.ts';
import { formatProblem } from '../../yaml/input-error.ts';
import { baselinePaths, type BaselineFlags } from '../baseline-flags.ts';
import { EXIT, UsageError } from '../exit.ts';
import { paintFor } from '../terminal/colors.ts';
import { commentOn } from './comment.ts';
import { report, summaryOf } from './report.ts';

export interface PreviewFlags extends ConfigPaths, BaselineFlags {
  namespace: string;
  namespaceFile?: string;
  output: 'diff' | 'yaml' | 'json' | 'markdown';
  explain?: boolean;
  now?: Date;
  kubeVersion?: KubeVersion;
  as?: string;
  asGroup?: string[];
}

/** What the results rest on, for a person who judges them. */
function assumptionsOf(results: readonly Result[]): string[] {
  const assuming = results.filter((result) => result.assumesBareNamespace || result.baseline?.assumesBareNamespace);
  const bare = printable(listSome([...new Set(assuming.map(({ namespace }) => namespace))]));
  const trusted = listSome(results.filter(assumesTrustedRequester).map(titleOf));
  return [
    bare && `note: assumed no labels or annotations on namespace ${bare}; give them with --namespace-file`,
    trusted && `note: assumed that tenants.users or tenants.groups covers whoever creates the pods of ${trusted}`,
  ].filter(Boolean);
}

/** For whoever applies the output. */
function cautionsOn(printed: readonly Result[], all: readonly Result[]): string[] {
  const leftOut = printed.filter((result) => !canBeApplied(result));
  return [
    ...preemptedDefaults(printed, all).map((warning) => `warning: ${warning}`),
    ...(leftOut.length > 0 ? [`left out of the output: ${listSome(leftOut.map(titleOf), 20)}`] : []),
  ];
}

/** Prints the results, and gives the notes for standard error that go with the format. */
function print({ results, problems }: Preview, { files }: Input, { output, explain = false }: PreviewFlags): string[] {
  const { stdout, stderr } = process;
  const printRemarks = (): void => void stderr.write(report(results, { changes: false, explain }, paintFor(stderr)));
  switch (output) {
    case 'diff':
      stdout.write(report(results, { changes: true, explain }, paintFor(stdout)));
      if (results.length > 0) stdout.write(`${summaryOf(results)}\n`);
      return assumptionsOf(results);
    case 'markdown':
      stdout.write(commentOn(results, { explain, problems, notes: assumptionsOf(results) }));
      return [];
    case 'json':
      stdout.write(jsonOutput(results));
      if (explain) printRemarks();
      return [];
    case 'yaml': {
      const printed = results.filter(isAtIssue);
      stdout.write(yamlOutput(files, printed));
      printRemarks();
      return cautionsOn(printed, results);
    }
  }
}

export async function preview(paths: readonly string[], flags: PreviewFlags): Promise<void> {
  const { namespace, namespaceFile, now = new Date(), kubeVersion = NEWEST_VERSION } = flags;
  if (namespaceFile === '-' && paths.includes('-')) {
    throw new UsageError('standard input can be the manifests or --namespace-file, but not both');
  }
  const given = { namespace, now, kubeVersion, user: { name: flags.as, groups: flags.asGroup } };
  const load = async (paths: ConfigPaths): Promise<Config> => {
    const config = await loadConfigFrom(paths);
    return flags.output === 'yaml' ? forApplying(config) : config;
  };
  const config = await load(flags);
  for (const warning of versionWarnings(config, kubeVersion)) console.error(`warning: ${warning}`);
  const oldPaths = baselinePaths(flags);
  const oldConfig = oldPaths && (await load(oldPaths));
  const input = await readInput(paths, namespaceFile);
  const { results: current, problems } = previewOf(config, input, given);
  // An empty pipe is most often a command that failed, and must not pass for a clean result.
  if (current.length === 0 && problems.length === 0) throw new UsageError(`no objects in ${listSome(paths)}`);
  const results = oldConfig ? withBaselines(current, previewOf(oldConfig, input, given).results) : current;

  const notes = print({ results, problems }, input, flags);
  const tolerated = results.flatMap(({ manifest }) => manifest.problems);
  const warnings = tolerated.map((problem) => `warning: ${formatProblem(problem)}`);
  for (const line of [...warnings, ...notes, ...problems.map(formatProblem)]) console.error(line);
  if (problems.length > 0) process.exitCode = EXIT.badInput;
  else if (!results.filter(isAtIssue).every(canBeApplied)) process.exitCode = EXIT.failed;
}
