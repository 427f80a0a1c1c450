// A step's options, and the parts of an object that they may not reach.
import * as z from 'zod';
import { DESPITE_UNKNOWNS } from '../../src/kube/cross-field-checks.ts';
import { parsePointer, type Pointer } from '../../src/kube/json-pointer.ts';
import { isRecord, valueAt, type Path } from '../../src/kube/json.ts';
import { chosenResourceOptions } from '../shared/chosen-resources.ts';
import { containerTypes } from '../shared/containers.ts';
import { isIndex, pointersOverlap, pointerText } from '../shared/pointers.ts';
import { automaticTolerationsIn, defaultedFieldsIn } from './defaulted-fields.ts';
import { fragment, isAlike } from './fragment.ts';
import { guardedPartsOf } from './templates.ts';

export const SECTIONS = ['overrides', 'defaults'] as const;

const IDENTITY = ['/apiVersion', '/kind', '/status']
  .concat(['name', 'namespace', 'uid', 'resourceVersion', 'managedFields'].map((field) => `/metadata/${field}`))
  .map(parsePointer);

const removal = pointerText
  .refine((text) => !isIndex(text.slice(text.lastIndexOf('/') + 1)) && !text.endsWith('/-'), {
    error: 'ends in a position, so each pass would remove another entry; name the entry, as in /spec/volumes/cache',
  })
  .transform(parsePointer);

const fields = z.strictObject({
  ...chosenResourceOptions,
  defaults: fragment.optional().describe('A part of the object, whose values are set where the object has none.'),
  overrides: fragment.optional().describe("A part of the object, whose values replace the object's."),
  remove: z.array(removal).optional().describe('JSON Pointers of fields to remove, before the rest is applied.'),
  lists: z
    .enum(['merge', 'ifAbsent'])
    .default('merge')
    .describe("Whether a list in `defaults` is merged into the object's, or used only where the object has none."),
  containerTypes: containerTypes.optional().describe('The types of container that `name: "*"` stands for.'),
  addContainers: z
    .enum(['first', 'last'])
    .optional()
    .describe('Where a named container with an image is added, if the object lacks it. By default it is not.'),
  podTemplate: z.boolean().default(false).describe("Whether the step may change a workload's pod template."),
});

export type Options = z.infer<typeof fields>;

/** Where the options set or remove this field or something in it. */
function placeTouching(options: Options, { segments }: Pointer): Path | undefined {
  // A pointer that has been refused, or that is an expression, has not been parsed.
  const removals = Array.isArray(options.remove) ? options.remove : [];
  const index = removals.findIndex((entry) => isRecord(entry) && pointersOverlap(entry.segments, segments));
  if (index >= 0) return ['remove', index];
  const section = SECTIONS.find((name) => valueAt(options[name], segments) !== undefined);
  return section && [section, ...segments];
}

function checkReach(options: Options, context: z.RefinementCtx): void {
  const { apiResources, operations } = options;
  // As the fault of a key, it is reported at load even where the value is an expression.
  const refuse = (path: Path | undefined, message: string): void => {
    const issues = [{ code: 'custom' as const, path: [], message }];
    if (path) context.addIssue({ code: 'invalid_key', origin: 'record', path: [...path], message, issues });
  };
  for (const pointer of IDENTITY) {
    refuse(placeTouching(options, pointer), `${pointer.text} is not for a webhook to change; leave it out`);
  }
  for (const resource of apiResources) {
    for (const { pointer, remedy } of guardedPartsOf(resource, operations, options.podTemplate !== false)) {
      refuse(placeTouching(options, pointer), `would change ${pointer.text} of ${resource}; ${remedy}`);
    }
    for (const path of defaultedFieldsIn(options.defaults, resource)) {
      refuse(
        ['defaults', ...path],
        `would never apply, since the API server fills this in on ${resource} before any webhook runs; ` +
          "move it to overrides, with a match.when that tests for the API server's value if others should stay",
      );
    }
  }
  for (const path of apiResources.includes('pods') ? automaticTolerationsIn(options.defaults) : []) {
    refuse(
      ['defaults', ...path],
      'would never apply, since every pod has this toleration; use the tolerations mutator',
    );
  }
  if (options.lists === 'ifAbsent' && options.overrides && !options.defaults) {
    refuse(['lists'], 'concerns only defaults; an override always applies');
  }
  if (apiResources.some((resource) => resource !== 'pods')) return;
  if (!operations.includes('CREATE')) {
    refuse(
      placeTouching(options, parsePointer('/spec')),
      'is patched only when the pod is created; add CREATE to operations',
    );
  }
  for (const section of SECTIONS) {
    for (const key of isRecord(options[section]) ? Object.keys(options[section]) : []) {
      if (key === 'metadata' || key === 'spec' || IDENTITY.some(({ text }) => text === `/${key}`)) continue;
      refuse([section, key], 'unknown key; a pod has metadata and spec, so put it under one of those');
    }
  }
}

export const optionsSchema = fields.superRefine(checkReach, DESPITE_UNKNOWNS);

/** Only the two fragments can read `container`. */
export function parseLike(filled: unknown, parsed: Options): Options | undefined {
  const { defaults, overrides } = filled as Options;
  const isValid = isAlike(defaults, parsed.defaults) && isAlike(overrides, parsed.overrides);
  return isValid ? { ...parsed, defaults, overrides } : undefined;
}
