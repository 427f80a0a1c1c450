// A step as it is written, but for its options, which its mutator's own schema describes.
import * as z from 'zod';
import { isLabelValue } from '../kube/names.ts';
import { annotationKey, labelSelector, namespaceGlob, textThatIs } from '../kube/schemas.ts';
import { parseTime, TIME_FORMAT } from '../kube/time.ts';

export const API_VERSION = 'patchbay.k8s/v1';

export function listOf<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item).min(1, { error: 'is an empty list, which nothing can match; add an entry, or remove it' });
}

export function oneOrList<Entry extends z.ZodType>(entry: Entry): z.ZodUnion<[Entry, z.ZodArray<Entry>]> {
  return z.union([entry, listOf(entry)]);
}

export const literal = z
  .string()
  .refine((text) => !text.includes('${{'), { error: 'expressions work in options; to match by one, use when' });

/** Some kinds, such as Roles, take nearly any name. */
const nameGlob = literal.regex(/^[^/%]+$/, { error: 'is not a name or a glob; write it like nightly-*' });

const PERCENT = 'must be a whole number from 0 to 100';

const clauses = {
  namespaces: listOf(namespaceGlob).optional().describe('Namespace names; `*` is any run of characters.'),
  namespaceSelector: labelSelector.optional().describe("A selector on the namespace's labels."),
  names: listOf(nameGlob).optional().describe("The object's name or `generateName`, or a glob."),
  percent: z
    .int({ error: PERCENT })
    .min(0, { error: PERCENT })
    .max(100, { error: PERCENT })
    .optional()
    .describe('This share of the workloads, each with all its pods. Raising it only adds some.'),
  objectSelector: labelSelector.optional().describe("A selector on the object's labels."),
  annotations: z.record(annotationKey, literal).optional().describe('Annotations of the object; `"*"` is any value.'),
  users: listOf(literal)
    .optional()
    .describe("The requester's name, or a glob. A workload's pods come from its controller."),
  groups: listOf(literal).optional().describe("One of the requester's groups, or a glob."),
  when: z.string().optional().describe('A CEL condition.'),
};

export const matchEntry = z.strictObject(clauses);
export const matchEntries = oneOrList(matchEntry);

export const endTime = textThatIs(TIME_FORMAT, (text) => parseTime(text) !== undefined).describe(
  'When the exception ends: a time with its zone, or a day, which means its start in UTC.',
);

export const exceptEntry = z
  .strictObject({
    ...clauses,
    reason: z.string().optional().describe('Why the exception exists; `--explain` shows it.'),
    until: endTime.optional(),
  })
  .refine(
    ({
      namespaces,
      names,
      percent,
      users,
      groups,
      when,
      annotations = {},
      namespaceSelector = {},
      objectSelector = {},
    }) =>
      (namespaces ?? names ?? percent ?? users ?? groups ?? when) !== undefined ||
      [annotations, ...Object.values<object>(namespaceSelector), ...Object.values<object>(objectSelector)].some(
        (part) => Object.keys(part).length > 0,
      ),
    { error: 'has no condition, so it would exempt everything; add one, such as namespaces' },
  );

export const exceptEntries = z.union([exceptEntry, z.array(exceptEntry)]);

export type WrittenEntry = z.infer<typeof exceptEntry>;

/** A step's name has to fit into a comma-separated annotation, and serve as the key of an audit annotation. */
export const stepName = textThatIs(
  'a valid step name: use at most 63 letters, digits, "-", "_" or "."',
  (name) => name !== '' && isLabelValue(name),
);

export const stepSchema = z.strictObject({
  mutator: z.string().describe('A built-in mutator, or the path of a module, starting with `./`, `../` or `/`.'),
  name: stepName.optional().describe("Unique among the steps; by default the mutator's name."),
  mode: z.enum(['enforce', 'audit']).default('enforce').describe('An audited step only reports what it would do.'),
  enforceIn: matchEntries.optional().describe('Where an audited step is enforced all the same.'),
  onError: z.enum(['deny', 'skip']).default('deny').describe('What a step that fails does to the request.'),
  match: matchEntries.optional().describe('The step applies where any entry holds; by default everywhere.'),
  except: exceptEntries.optional().describe('The step does not apply where any entry holds.'),
  options: z.unknown().optional().describe("The mutator's options. Strings may hold `${{ }}` expressions."),
});
