import { MODE_LABEL } from '../kube/admission.ts';
import { printable } from '../kube/text.ts';
import { indented, itemLines, toYaml } from '../yaml/write.ts';
import type { Imported, ImportedStep } from './inventory.ts';
import { withoutEmpty } from './source.ts';

export const OPT_IN = [
  'Patchbay acts only on the namespaces that opt in:',
  `kubectl label namespace NAME ${MODE_LABEL}=enforce`,
];

/** `printable` keeps a line break in a file's name from ending the comment. */
function comment(text: string, indent = ''): string {
  const lines = printable(text).match(/\S(.{0,100}\S)?(?= |$)|\S+/g) ?? [];
  return lines.map((line) => `${indent}# ${line}\n`).join('');
}

function writeStep({ origin, notes, ...step }: ImportedStep): string {
  const comments = [`From ${origin}.`, ...notes].map((text) => comment(text, '  '));
  return `${comments.join('')}${indented(itemLines(withoutEmpty(step))).join('\n')}\n`;
}

export function writeConfig({ steps, leftOut, failures, values, differences }: Imported): string {
  return [
    [...differences, ...OPT_IN].map((text) => comment(text)).join(''),
    ...[...failures, ...leftOut].map((text) => `#\n${comment(text)}`),
    'apiVersion: patchbay.k8s/v1\nkind: Config\n',
    Object.keys(values).length > 0 ? toYaml({ values }) : '',
    steps.length > 0 ? `steps:\n${steps.map(writeStep).join('\n')}` : 'steps: []\n',
  ].join('');
}
