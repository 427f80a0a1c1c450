// Steps made from functions, for tests of the engine itself.
import * as z from 'zod';
import { compileStep } from '../../src/steps/compile.ts';
import { loadCel } from '../../src/engine/expression.ts';
import { podCreation } from '../../src/engine/handles.ts';

await loadCel();

/** @param fields a mutator's fields, and under `step` those of the step */
export function stepOf(name, { step = {}, ...fields }) {
  const mutator = { name, handles: [podCreation], options: z.any(), ...fields };
  return compileStep({ mutator: name, ...step }, mutator, (path, message) => {
    throw new Error(`${path.join('.')}: ${message}`);
  });
}

/** A step that sets the label of its own name. */
export function marker(name, step = {}, fields = {}) {
  return stepOf(name, { step, mutate: (object) => void ((object.metadata.labels ??= {})[name] = 'yes'), ...fields });
}

export function chainOf(...steps) {
  return { steps, annotate: true, digest: 'test', extensions: new Map() };
}

export function outcomes(verdict) {
  return verdict.steps.map(({ outcome }) => outcome);
}
