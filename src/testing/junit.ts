import { printable } from '../kube/text.ts';
import type { TestCase, TestSuite } from './run.ts';

/** XML 1.0 cannot hold control characters even as references, so those are spelled out. */
function escaped(text: string): string {
  return printable(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function attributes(values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${escaped(String(value))}"`).join('');
}

function totals(name: string, cases: readonly TestCase[]): string {
  const count = (wanted: TestCase['status']): number => cases.filter(({ status }) => status === wanted).length;
  const time = cases.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  return attributes({ name, tests: cases.length, failures: count('failed'), errors: count('error'), time });
}

function caseLines(file: string, { name, line, seconds, status }: TestCase, lines: readonly string[]): string[] {
  const start = `    <testcase${attributes({ name, classname: file, file, line, time: seconds.toFixed(3) })}`;
  if (status === 'passed' || status === 'updated') return [`${start}/>`];
  const kind = status === 'failed' ? 'failure' : 'error';
  const body = `      <${kind}${attributes({ message: lines[0] })}>${lines.map(escaped).join('\n')}</${kind}>`;
  return [`${start}>`, body, '    </testcase>'];
}

/** @param describe returns what went wrong in a case. Its first line becomes the message. */
export function junitReport(suites: readonly TestSuite[], describe: (one: TestCase) => string[]): string {
  const all = suites.flatMap(({ cases }) => cases);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${totals('patchbay', all)}>`,
    ...suites.flatMap(({ file, cases }) => [
      `  <testsuite${totals(file, cases)}>`,
      ...cases.flatMap((one) => caseLines(file, one, describe(one))),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
