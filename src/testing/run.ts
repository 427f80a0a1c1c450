// Finds the tests in files, and runs them.
import type { ConfigPaths } from '../config/files.ts';
import { loadConfigFrom } from '../config/load.ts';
import { inexactNumbers, keyWarnings, type ValuesSource } from '../config/values.ts';
import { versionWarnings } from '../config/versions.ts';
import type { Config } from '../engine/config.ts';
import type { StepResult } from '../engine/report.ts';
import { isRecord, valueAt } from '../kube/json.ts';
import { DEFAULT_KUBE_VERSION, type KubeVersion } from '../kube/version.ts';
import { stepResultsOf } from '../preview/effect.ts';
import { isConfigOrTest } from '../simulate/manifests.ts';
import { OTHER_PLACEHOLDERS } from '../simulate/placeholders.ts';
import { examine, findingsError } from '../yaml/findings.ts';
import { collecting, type Problem } from '../yaml/input-error.ts';
import { inputFiles, type InputFile } from '../yaml/input-files.ts';
import { bytesOf, checkpoint, ensureFits, release, reserve } from '../yaml/memory.ts';
import { isPatchbayDocument, parseYaml, type YamlDocument } from '../yaml/read.ts';
import { writeTextFile } from '../yaml/text-file.ts';
import { failuresOf, type Failure } from './compare.ts';
import { testSchema, type Expectation } from './schema.ts';
import { resolvePath, simulateTest, type Test } from './simulate.ts';
import { updatedExpectation, withExpectations } from './update.ts';

/** `config` is for tests that name none, and `values` for all. */
export interface TestSettings extends ConfigPaths {
  /** Rewrites the expectations of failing tests. */
  readonly update?: boolean;
  readonly kubeVersion?: KubeVersion;
  /** Is called once for each config, with each suspect key and each field that this version may lack. */
  readonly warn?: (message: string) => void;
}

type TestOutcome =
  | { readonly status: 'passed' }
  | { readonly status: 'failed'; readonly failures: readonly Failure[]; readonly steps: readonly StepResult[] }
  /** A partial expectation leaves out what depends on a made-up value. */
  | { readonly status: 'updated'; readonly expect: Expectation; readonly isPartial: boolean }
  /** The test, or its whole file, could not be run. */
  | { readonly status: 'error'; readonly problems: readonly Problem[] };

export type TestCase = TestOutcome & { readonly name: string; readonly line?: number; readonly seconds: number };

export interface TestSuite {
  readonly file: string;
  readonly cases: readonly TestCase[];
}

interface TestRun extends TestSettings {
  /** The configs by their files and values, so that each is loaded once. */
  readonly configs: Map<string, Promise<Config>>;
}

/** Tells tests from the inputs and configs beside them. A near miss counts as a test, so that its error is reported. */
function isMeantAsTest({ value }: YamlDocument): boolean {
  const [kind, apiVersion] = [valueAt(value, ['kind']), valueAt(value, ['apiVersion'])];
  if (isPatchbayDocument(value)) return kind !== 'Config' && isConfigOrTest(value);
  return valueAt(value, ['expect']) !== undefined || (kind === 'Test' && apiVersion === undefined);
}

const MAY_HOLD_TEST = /\bkind\W{1,9}Test|\bexpect\W{0,3}:/;

/** A folder may also hold files that are no YAML, such as a chart's templates. One that may be a broken test is an error. */
async function testsIn({ file, found }: InputFile, text: string): Promise<YamlDocument[]> {
  const parse = (): YamlDocument[] => parseYaml(text, file);
  const documents = found && !MAY_HOLD_TEST.test(text) ? await collecting([], parse) : parse();
  return (documents ?? []).filter(isMeantAsTest);
}

async function loadFor(run: TestRun, paths: ConfigPaths, lastValues?: ValuesSource): Promise<Config> {
  const config = await loadConfigFrom({ ...paths, kubeVersion: run.kubeVersion }, lastValues);
  for (const warning of keyWarnings(config)) run.warn?.(warning);
  for (const warning of versionWarnings(config, run.kubeVersion ?? DEFAULT_KUBE_VERSION)) run.warn?.(warning);
  return config;
}

function configFor(test: Test, run: TestRun): Promise<Config> {
  const { config: named, values } = test.written;
  const ownFiles = typeof values === 'string' ? [resolvePath(test, values)] : [];
  const paths = { config: named ? resolvePath(test, named) : run.config, values: [...(run.values ?? []), ...ownFiles] };
  const inline = isRecord(values) ? values : undefined;
  const inexact = inexactNumbers(inline, ['values']);
  if (inexact.length > 0) throw findingsError(test.document, inexact);
  const key = JSON.stringify([paths, inline, inline && test.document.respellings()]);
  const config = run.configs.get(key) ?? loadFor(run, paths, inline && { document: test.document, root: ['values'] });
  run.configs.set(key, config);
  return config;
}

async function runTest(file: string, document: YamlDocument, run: TestRun): Promise<TestOutcome> {
  ensureFits(bytesOf(document.value, 'processed'));
  const { data: written, findings } = examine(testSchema, document.value);
  if (!written) throw findingsError(document, findings);
  const expect = (valueAt(document.exact, ['expect']) ?? {}) as Expectation;
  const isNew = Object.keys(expect).length === 0;
  if (isNew && !run.update) {
    throw findingsError(document, [{ path: ['expect'], message: 'is missing; write it, or let --update fill it in' }]);
  }
  const test = { file, document, written, kubeVersion: run.kubeVersion };
  const config = await configFor(test, run);

  // The config stays in memory for later tests, and the input files do not.
  const releaseInputs = checkpoint('command');
  try {
    const observed = await simulateTest(test, config);
    const failures = failuresOf(expect, observed);
    if (!isNew && failures.length === 0) return { status: 'passed' };
    if (!run.update) return { status: 'failed', failures, steps: stepResultsOf(observed) };
    const other = await simulateTest(test, config, OTHER_PLACEHOLDERS);
    return { status: 'updated', ...updatedExpectation(expect, observed, other) };
  } finally {
    releaseInputs();
    release('object');
  }
}

async function runFile(input: InputFile, run: TestRun): Promise<TestCase[]> {
  const { file } = input;
  const text = await input.read();
  const cases: TestCase[] = [];
  const updates = new Map<YamlDocument, Expectation>();
  for (const document of await testsIn(input, text)) {
    const started = performance.now();
    const problems: Problem[] = [];
    const result = await collecting(problems, () => runTest(file, document, run));
    reserve('command', 2 * bytesOf(result ?? problems, 'printed'));
    if (result?.status === 'updated') updates.set(document, result.expect);
    const name = valueAt(document.value, ['name']);
    cases.push({
      ...(result ?? { status: 'error', problems }),
      name: typeof name === 'string' ? name : file,
      line: document.problemAt([], '').line,
      seconds: (performance.now() - started) / 1000,
    });
  }
  if (updates.size > 0) await writeTextFile(file, withExpectations(text, updates));
  return cases;
}

/** A suite for each file that has tests, or that cannot be read or updated. */
export async function runTests(paths: readonly string[], settings: TestSettings): Promise<TestSuite[]> {
  const run: TestRun = { ...settings, configs: new Map() };
  const suites: TestSuite[] = [];
  for (const input of await inputFiles(paths)) {
    const { file } = input;
    const problems: Problem[] = [];
    const cases = await collecting(problems, () => runFile(input, run));
    suites.push({ file, cases: cases ?? [{ status: 'error', problems, name: file, seconds: 0 }] });
  }
  return suites.filter(({ cases }) => cases.length > 0);
}
