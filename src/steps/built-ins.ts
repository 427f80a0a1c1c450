import { builtInMutators } from '../../mutators/index.ts';
import type { Mutator } from '../engine/mutator.ts';

export const BUILT_IN_NAMES = builtInMutators.map(({ name }) => name);

export function builtInNamed(reference: string): Mutator | undefined {
  return builtInMutators.find(({ name }) => name === reference);
}

export function isModulePath(reference: string): boolean {
  return /^\.{0,2}\//.test(reference);
}
