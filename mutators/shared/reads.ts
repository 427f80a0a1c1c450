// A built-in read that fails, as for want of a right, must not fail its step: that would deny the pod. The mutator
// leaves the edit out with a warning instead, or denies if the step restricts.
import { StepFailure } from '../../src/engine/failure.ts';

/** The result of `context.get` or `context.list`, or the failure, whose message says what could not be read and why. */
export function tryRead<T>(read: () => T): T | StepFailure {
  try {
    return read();
  } catch (error) {
    if (error instanceof StepFailure) return error;
    throw error;
  }
}
