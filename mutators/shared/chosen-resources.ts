// For the mutators that edit any kind of object: the options that choose it, and the handles that follow from them.
import * as z from 'zod';
import type { DeclaredRead, Handle, OptionTest } from '../../src/engine/handles.ts';
import type { Context } from '../../src/engine/mutator.ts';
import { SELECTED_BY } from '../../src/engine/selected-labels.ts';
import { valueAt } from '../../src/kube/json.ts';
import { typeOfResource, type Type } from '../../src/kube/model/types.ts';
import { apiResource } from '../../src/kube/schemas.ts';
import { IS_NOT_HOUSEKEEPING, isHousekeeping } from './updates.ts';

export const NOT_EMPTY = { error: 'is an empty list, so the step would never run; add an entry' };

export const chosenResourceOptions = {
  apiResources: z
    .array(apiResource)
    .min(1, NOT_EMPTY)
    .default(['pods'])
    .describe('The kinds of object, as kubectl spells them: `pods`, `deployments.apps`.'),
  operations: z
    .array(z.enum(['CREATE', 'UPDATE']))
    .min(1, NOT_EMPTY)
    .default(['CREATE'])
    .describe('The requests that the step acts on.'),
};

export const resourcesOption = { option: 'apiResources', default: ['pods'] };
const operations = { option: 'operations', default: ['CREATE'] } as const;

export const chosenCreation: Handle = { resources: resourcesOption, operations: { ...operations, among: ['CREATE'] } };
export const chosenUpdate: Handle = { resources: resourcesOption, operations: { ...operations, among: ['UPDATE'] } };
/** For a restriction, which also takes updates if `operations` is not written. */
export const defaultUpdate: Handle = {
  resources: resourcesOption,
  operations: { ...operations, default: ['UPDATE'], among: ['UPDATE'] },
};
export const chosenResources: Handle[] = [chosenCreation, { ...chosenUpdate, callIf: IS_NOT_HOUSEKEEPING }];

/** Holds for a step whose `apiResources` has this one. */
export function choosing(resource: string): OptionTest {
  return { anyOf: [resourcesOption.option], includes: [resource], orUnset: resourcesOption.default.includes(resource) };
}

/** What the engine reads for a step that changes a label, which one whose options pass these tests may do. */
export function selectorReads(...tests: OptionTest[]): DeclaredRead[] {
  return Object.entries(SELECTED_BY).flatMap(([resource, controllers]) =>
    controllers.map((apiResource) => ({
      apiResource,
      verb: 'get',
      onlyIf: [choosing(resource), ...tests],
      platformOnly: true,
    })),
  );
}

/** The types of the objects that these options, as written, choose. */
export function chosenTypes(written: unknown): Type[] {
  return ((valueAt(written, [resourcesOption.option]) ?? resourcesOption.default) as string[]).map(typeOfResource);
}

/** Skips an update that only cleans up: an edit that the API server refuses would keep a finalizer for good. */
export function skipHousekeeping(context: Context): void {
  const { request, oldObject } = context;
  if (request.object && oldObject && isHousekeeping(request.object, oldObject)) {
    context.skip('the object is being deleted, or only its finalizers or owners change');
  }
}
