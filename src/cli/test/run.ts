import { count, listSome, printable } from '../../kube/text.ts';
import { junitReport } from '../../testing/junit.ts';
import { runTests, type TestCase, type TestSettings } from '../../testing/run.ts';
import { formatProblem } from '../../yaml/input-error.ts';
import { writeTextFile } from '../../yaml/text-file.ts';
import { indented, joinLines } from '../../yaml/write.ts';
import { EXIT, UsageError } from '../exit.ts';
import { NO_PAINT, paintFor, type Paint } from '../terminal/colors.ts';
import { diffLines } from '../terminal/diff.ts';
import { explainSteps } from '../terminal/explain.ts';

export interface TestFlags extends TestSettings {
  readonly junit?: string;
}

const LABELS = { passed: ['green', 'ok     '], updated: ['yellow', 'updated'], failed: ['red', 'FAILED '] } as const;

function detailsOf(one: TestCase, paint = NO_PAINT): string[] {
  if (one.status === 'error') return one.problems.map(formatProblem);
  if (one.status !== 'failed') return [];
  const failures = one.failures.flatMap(({ headline, messages = [], values }) =>
    values
      ? [`${headline} (- expected, + actual)`, ...indented(diffLines(values.expected, values.actual, paint))]
      : [headline, ...indented(messages)].map(printable),
  );
  return one.steps.length > 0 ? [...failures, 'what the steps did', ...explainSteps(one.steps, paint)] : failures;
}

function caseLines(file: string, one: TestCase, paint: Paint): string[] {
  if (one.status === 'error') return [];
  const [style, label] = LABELS[one.status];
  const title = `${paint(style, label)} ${printable(one.name)}  ${paint('dim', printable(`${file}:${one.line}`))}`;
  if (one.status === 'updated' && one.isPartial) {
    return [title, `  ${paint('yellow', 'warning:')} left out what depends on a value that only a cluster knows`];
  }
  return one.status === 'failed' ? [title, ...indented(detailsOf(one, paint)), ''] : [title];
}

export async function test(paths: readonly string[], flags: TestFlags): Promise<void> {
  if (flags.update && paths.includes('-')) throw new UsageError('--update cannot rewrite standard input; name a file');
  const suites = await runTests(paths, { ...flags, warn: (message) => console.error(`warning: ${message}`) });
  const all = suites.flatMap(({ cases }) => cases);
  if (all.length === 0) throw new UsageError(`no "kind: Test" documents in ${listSome(paths)}`);

  const withStatus = (wanted: TestCase['status']): TestCase[] => all.filter(({ status }) => status === wanted);
  const [failed, updated, errors] = [withStatus('failed'), withStatus('updated'), withStatus('error')];
  // A broken config is every test's problem, and is printed once.
  for (const line of new Set(errors.flatMap((one) => detailsOf(one)))) console.error(line);

  const paint = paintFor(process.stdout);
  const lines = suites.flatMap(({ file, cases }) => cases.flatMap((one) => caseLines(file, one, paint)));
  const tally = [`${withStatus('passed').length} passed`, `${failed.length} failed`];
  if (updated.length > 0) tally.push(`${updated.length} updated`);
  if (errors.length > 0) tally.push(`${errors.length} could not be run`);
  const report = joinLines([...lines, `${count(all.length, 'test')}: ${tally.join(', ')}`]);
  try {
    if (flags.junit) await writeTextFile(flags.junit, junitReport(suites, detailsOf));
  } finally {
    // The report is printed last, since a reader that closes the pipe ends the process.
    console.log(report);
  }
  process.exitCode = errors.length > 0 ? EXIT.badInput : failed.length > 0 ? EXIT.failed : EXIT.fine;
}
