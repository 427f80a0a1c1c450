import type { ClusterChoice } from '../../cluster/kubeconfig.ts';
import type { ConfigPaths } from '../../config/files.ts';
import { loadConfigFrom } from '../../config/load.ts';
import { keyWarnings } from '../../config/values.ts';
import { versionWarnings } from '../../config/versions.ts';
import { namespaceConfig } from '../../custom-resources/namespace-config/index.ts';
import type { Config } from '../../engine/config.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { listSome } from '../../kube/text.ts';
import { DEFAULT_KUBE_VERSION, type KubeVersion } from '../../kube/version.ts';
import { changesOf } from '../../preview/changes.ts';
import { jsonEntry, writeYaml } from '../../preview/output.ts';
import { PreemptedDefaults } from '../../preview/preempted-defaults.ts';
import { PreviewRun, readInput } from '../../preview/run.ts';
import type { Manifest } from '../../simulate/manifests.ts';
import { formatProblem } from '../../yaml/input-error.ts';
import { reserve } from '../../yaml/memory.ts';
import { EXIT, UsageError } from '../exit.ts';
import { baselinePaths, type BaselineFlags } from '../flags.ts';
import { paintFor, type Paint } from '../terminal/colors.ts';
import { printWarnings } from '../terminal/messages.ts';
import { commentOn } from './comment.ts';
import { assumptionsOf, paragraphOf, totalsLine, type ReportOptions } from './report.ts';

export interface PreviewFlags extends ConfigPaths, BaselineFlags, ReportOptions, ClusterChoice {
  againstCluster?: boolean;
  namespace: string;
  namespaceFile?: string[];
  output: 'diff' | 'yaml' | 'json' | 'markdown';
  partial?: boolean;
  now?: Date;
  kubeVersion?: KubeVersion;
  as?: string;
  asGroup?: string[];
}

const CHUNK_BYTES = 128;

/** Holds output back until the run has succeeded, so that half of it is never piped on. */
class BufferedOutput {
  readonly paint: Paint;
  private readonly chunks: Buffer[] = [];

  constructor(private readonly stream: NodeJS.WriteStream) {
    this.paint = paintFor(stream);
  }

  write(text: string): void {
    reserve('command', CHUNK_BYTES + Buffer.byteLength(text));
    if (text) this.chunks.push(Buffer.from(text));
  }

  discard(): void {
    this.chunks.length = 0;
  }

  flush(): void {
    for (const chunk of this.chunks) this.stream.write(chunk);
  }
}

function rejectedTitles({ summaries }: PreviewRun): string[] {
  return summaries.filter(({ isRelevant, canBeApplied }) => isRelevant && !canBeApplied).map(({ title }) => title);
}

/** Previews every object, and prints the format. Returns the notes for standard error that go with it. */
function print(run: PreviewRun, flags: PreviewFlags, stdout: BufferedOutput, stderr: BufferedOutput): string[] {
  switch (flags.output) {
    case 'diff':
      run.forEach((preview) => stdout.write(paragraphOf(preview, changesOf(preview), flags, stdout.paint)));
      if (run.summaries.length > 0) stdout.write(`${totalsLine(run.summaries)}\n`);
      return assumptionsOf(run.summaries);
    case 'markdown':
      stdout.write(commentOn(run, flags));
      return [];
    case 'json':
      run.forEach((preview) => {
        stdout.write(`${run.summaries.length === 1 ? '[' : ','}\n${jsonEntry(preview)}`);
        if (flags.explain) stderr.write(paragraphOf(preview, [], flags, stderr.paint));
      });
      stdout.write(run.summaries.length === 0 ? '[]\n' : '\n]\n');
      return [];
    case 'yaml': {
      const preempted = new PreemptedDefaults();
      const outputOf = (manifest: Manifest): KubeObject | undefined => {
        const preview = run.preview(manifest);
        if (!preview) return undefined;
        stderr.write(paragraphOf(preview, [], flags, stderr.paint));
        preempted.add(preview);
        // What is denied or broken is left out, so that no cluster gets it from here.
        return preview.isRelevant && preview.canBeApplied ? preview.output : undefined;
      };
      writeYaml(run.input.files, outputOf, (text) => stdout.write(text));
      const leftOut = listSome(
        [...rejectedTitles(run), ...(run.problems.length > 0 ? ['the input with errors'] : [])],
        20,
      );
      if (!leftOut) return preempted.warnings();
      if (flags.partial) return [...preempted.warnings(), `left out of the output: ${leftOut}`];
      // `kubectl apply --prune` deletes what its input lacks, and never sees this command's exit status.
      stdout.discard();
      return [`nothing is printed, since the output would lack ${leftOut}; --partial prints the rest`];
    }
  }
}

export async function preview(paths: readonly string[], flags: PreviewFlags): Promise<void> {
  const { namespace, namespaceFile, now = new Date(), kubeVersion = DEFAULT_KUBE_VERSION } = flags;
  if (namespaceFile?.includes('-') && paths.includes('-')) {
    throw new UsageError('standard input can be the manifests or --namespace-file, but not both');
  }
  const { againstCluster } = flags;
  if (againstCluster && flags.output === 'yaml')
    throw new UsageError('--against-cluster prints differences, and no manifests; use -o diff, json or markdown');
  if (!againstCluster && (flags.kubeconfig ?? flags.context))
    throw new UsageError('--kubeconfig and --context have no effect without --against-cluster');
  const oldPaths = baselinePaths(flags);
  if (flags.partial && flags.output !== 'yaml') throw new UsageError('--partial has no effect without -o yaml');
  if (oldPaths && flags.output === 'yaml' && !flags.partial) {
    throw new UsageError(
      'with a baseline, -o yaml has only the objects that differ, and kubectl apply --prune would delete the others; add --partial',
    );
  }
  const options = { namespace, now, kubeVersion, user: { name: flags.as, groups: flags.asGroup } };
  const load = async (paths: ConfigPaths): Promise<Config> => {
    const config = await loadConfigFrom({ ...paths, kubeVersion: againstCluster ? 'unknown' : kubeVersion });
    // A pod that is sent with `patchbay.k8s/applied` gets no tenant's step, so no manifest may be given that annotation.
    return flags.output === 'yaml' && config.extensions.has(namespaceConfig) ? { ...config, annotate: false } : config;
  };
  const config = await load(flags);
  printWarnings(keyWarnings(config));
  if (!againstCluster) printWarnings(versionWarnings(config, kubeVersion));
  const oldConfig = oldPaths && (await load(oldPaths));
  const input = await readInput(paths, namespaceFile);
  // An empty pipe is most often a command that failed, and must not pass for a clean result.
  if (input.manifests.length + input.problems.length === 0) throw new UsageError(`no objects in ${listSome(paths)}`);
  if (againstCluster) return (await import('./against-cluster.ts')).previewAgainstCluster(config, input, flags);

  const run = new PreviewRun(config, input, options, oldConfig);
  const [stdout, stderr] = [new BufferedOutput(process.stdout), new BufferedOutput(process.stderr)];
  const notes = print(run, flags, stdout, stderr);
  stdout.flush();
  stderr.flush();
  const tolerated = run.summaries.flatMap(({ manifest }) => manifest.problems);
  const warnings = tolerated.map((problem) => `warning: ${formatProblem(problem)}`);
  for (const line of [...warnings, ...notes, ...run.problems.map(formatProblem)]) console.error(line);
  if (run.problems.length > 0) process.exitCode = EXIT.badInput;
  else if (rejectedTitles(run).length > 0) process.exitCode = EXIT.failed;
}
