// Puts each condition of an edit where a step can say it: in `when`, or in the filter of the loop that it is about.
import { FILLED_BY_ADMISSION } from '../../../mutators/patch/options.ts';
import { exists, type Loop } from './access.ts';
import { depthOfRebuilt, termAt, typesAlong, type Edit, type Segment } from './edit.ts';
import { and, isPresent, not, present } from './logic.ts';
import { FALSE, type Term } from './term.ts';
import { Untranslatable } from './untranslatable.ts';

/** An edit whose path holds its loops, each with its filter. */
export interface PlacedEdit extends Edit {
  /** What must hold of the object as a whole. */
  readonly condition: Term;
}

function needs(term: Term | undefined, { variable }: Loop): boolean {
  return !!term?.variables.includes(variable.text);
}

export function namesOf(segment: Segment): Term[] {
  if (typeof segment === 'string' || 'each' in segment) return [];
  return 'key' in segment ? [segment.key] : Object.values(segment.entry);
}

/** A default of `patch` yields to, or replaces, more than the field's own value in these places. */
function needsOwnTest(edit: Edit, object: Term): boolean {
  const { path } = edit;
  const isInCompleteEntry = typesAlong(object.type, path.slice(0, -1)).some(({ isComplete }) => isComplete);
  const isAdmissions = path.length === 2 && FILLED_BY_ADMISSION.includes(path[1] as string);
  return isInCompleteEntry || isAdmissions || depthOfRebuilt(object.type, edit) !== undefined;
}

/** Says as conditions what a fragment cannot say by itself. */
function withOwnConditions(edit: Edit, object: Term): Edit {
  let { action, value } = edit;
  const when = [...edit.when];
  if (action === 'default' && needsOwnTest(edit, object)) {
    // The test only stands for the default, so nothing depends on what it reads.
    when.push({ ...not(isPresent(termAt(object, edit.path))), reads: [] });
    action = 'set';
  }
  if (value?.guard && depthOfRebuilt(object.type, edit) !== undefined) {
    when.push({ ...value.guard, reads: [] });
    value = present(value);
  }
  for (const [index, segment] of edit.path.entries()) {
    if (typeof segment === 'string' || !('each' in segment)) continue;
    // The maps that lead to a list are not to be made for a list that is not there.
    const { guard } = termAt(object, edit.path.slice(0, Math.max(index - 1, 0)));
    if (guard) when.push({ ...guard, reads: [] });
  }
  return { ...edit, action, value, when };
}

/** Gives nothing for an edit that could never be made. */
export function placeConditions(given: Edit, object: Term): PlacedEdit[] {
  const edit = withOwnConditions(given, object);
  const path = [...edit.path];
  let conditions = edit.when;
  const placed: Loop[] = [];

  for (const loop of edit.loops.toReversed()) {
    const filter = and(...conditions.filter((condition) => needs(condition, loop)));
    conditions = conditions.filter((condition) => !needs(condition, loop));
    const filtered = { ...loop, filter };
    const index = path.findIndex((segment) => {
      const isItsEntry = typeof segment === 'object' && 'each' in segment && segment.each === loop;
      return isItsEntry || namesOf(segment).some((name) => needs(name, loop));
    });
    const segment = path[index];
    if (typeof segment === 'object') {
      if ('over' in segment) throw new Untranslatable('it makes one list or map from two nested loops');
      path[index] = 'each' in segment ? { each: filtered } : { ...segment, over: filtered };
      placed.push(filtered);
    } else if (
      needs(edit.value, loop) ||
      placed.some(({ list, filter: inner }) => needs(inner, loop) || needs(list, loop))
    ) {
      throw new Untranslatable('each turn of one of its loops writes over the last');
    } else conditions = [...conditions, exists(filtered)];
  }

  const condition = and(...conditions);
  const isNever = condition === FALSE || placed.some(({ filter }) => filter === FALSE) || edit.value?.guard === FALSE;
  return isNever ? [] : [{ ...edit, path, condition }];
}
