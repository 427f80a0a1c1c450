import * as z from 'zod';
import { isLabelKey, isLabelValue } from '../../src/kube/names.ts';
import type { StringMap } from '../../src/kube/objects.ts';
import { labelKey, labelMap, namespaceGlob } from '../../src/kube/schemas.ts';
import { quote } from '../../src/kube/text.ts';
import { requirement } from './affinity.ts';

export const NODE_SELECTOR_ANNOTATION = 'scheduler.alpha.kubernetes.io/node-selector';

/**
 * Reads `key=value,key=value` as PodNodeSelector does: blanks around a key or a value do not count, and the last of a
 * repeated key wins. A problem names the entry's place and not its text, which may come from an annotation.
 */
export function parseNodeSelector(text: string): { selector: StringMap; problem?: undefined } | { problem: string } {
  const pairs: [string, string][] = [];
  for (const entry of text === '' ? [] : text.split(',')) {
    const [key = '', value, ...rest] = entry.split('=').map((part) => part.trim());
    const place = `entry ${pairs.length + 1}`;
    if (value === undefined || rest.length > 0) return { problem: `${place} is not of the form key=value` };
    if (!isLabelKey(key)) return { problem: `${place} has a key that is not a valid label key` };
    if (!isLabelValue(value)) return { problem: `${place} has a value that is not a valid label value` };
    pairs.push([key, value]);
  }
  return { selector: Object.fromEntries(pairs) };
}

export function toNodeSelector(text: string, context: z.RefinementCtx): StringMap {
  const parsed = parseNodeSelector(text);
  if (parsed.problem === undefined) return parsed.selector;
  context.addIssue({ code: 'custom', message: `${quote(text)} is not a node selector: ${parsed.problem}` });
  return z.NEVER;
}

const selector = z
  .union([labelMap, z.string()])
  .transform((written, context) => (typeof written === 'string' ? toNodeSelector(written, context) : written));
const selectorByNamespace = z.record(namespaceGlob, selector).optional();

export const optionsSchema = z.strictObject({
  default: selector.optional().describe('The selector, as a map or `k=v,k=v`, where nothing more specific applies.'),
  byNamespace: selectorByNamespace.describe('Selectors by namespace name or glob.'),
  namespaceAnnotation: z
    .boolean()
    .default(true)
    .describe(`Let the namespace's annotation ${NODE_SELECTOR_ANNOTATION} take precedence.`),
  allowedByNamespace: selectorByNamespace.describe('By namespace name or glob, the only pairs that a pod may select.'),
  allowedKeys: z.array(labelKey).default([]).describe('Keys that pass `allowedByNamespace` with any value.'),
  affinity: z.array(requirement).default([]).describe('Requirements for every required node affinity term.'),
  daemonSets: z
    .boolean()
    .default(true)
    .describe("Also add the selector and the affinity to DaemonSets' pod templates."),
});

export type Options = z.output<typeof optionsSchema>;
