import * as z from 'zod';
import type { Handle } from '../src/engine/handles.ts';
import { defineMutator, type Context } from '../src/engine/mutator.ts';
import { BUILT_IN_RESOURCES, formatApiResource } from '../src/kube/kinds.ts';
import type { KubeObject } from '../src/kube/objects.ts';
import {
  chosenCreation,
  chosenResourceOptions,
  chosenUpdate,
  defaultUpdate,
  resourcesOption,
} from './shared/chosen-resources.ts';
import { CHANGES_SPEC, IS_NOT_CLEAN_UP, isCleanUp } from './shared/updates.ts';

const options = z.strictObject({
  that: z
    .unknown()
    .refine(
      (value) => typeof value !== 'string',
      'is text; put it in ${{ }}, or make the expression give true or false',
    )
    .pipe(z.boolean())
    .meta({ type: 'boolean', description: 'The condition that the object must meet, as `${{ … }}`.' }),
  message: z
    .string()
    .regex(/\S/, 'is empty; say what is wrong, and how to fix it')
    .describe('What the client is told if it does not.'),
  ...chosenResourceOptions,
  operations: chosenResourceOptions.operations
    .unwrap()
    .optional()
    .describe('The requests to check. By default creations, and updates of objects that meet the condition.'),
});

/** Where `operations` is not written, an update is checked too: on the final object, and as `engine/guard.ts` says. */
const finalUpdate: Handle = { ...defaultUpdate, phase: 'validate' };
const updates: Handle[] = [{ ...chosenUpdate, phase: 'mutate' }, finalUpdate];

const SCALABLE = BUILT_IN_RESOURCES.filter(({ scalable }) => scalable).map(formatApiResource);

const handles: Handle[] = [
  chosenCreation,
  ...updates.flatMap((update) => [
    { ...update, callIf: IS_NOT_CLEAN_UP },
    // These change a pod's spec too, and carry the whole pod.
    ...['ephemeralcontainers', 'resize'].map((subresource) => ({
      ...update,
      resources: { ...resourcesOption, among: ['pods'] },
      subresource,
      callIf: IS_NOT_CLEAN_UP,
    })),
  ]),
  // Autoscalers should not depend on the webhook for a condition that a scale cannot break.
  {
    ...finalUpdate,
    resources: { ...resourcesOption, among: SCALABLE },
    subresource: 'scale',
    onlyIf: [{ anyOf: ['that'], matches: 'replicas' }],
    callIf: CHANGES_SPEC,
    needsParent: true,
  },
];

function check(_object: KubeObject, { that, message }: z.output<typeof options>, context: Context): void {
  if (that) return;
  const { request, oldObject } = context;
  if (request.object && oldObject && isCleanUp(request.object, oldObject)) {
    context.skip('the update only cleans up, and an old object must be able to go');
  }
  context.deny(message);
}

export default defineMutator({
  name: 'require',
  handles,
  options,
  isGuard: true,
  shortcuts: { countsItsReading: true },
  mutate: check,
  validate: check,
});
