// A policy engine makes a rule's edits once, in order. A step makes its edits at once, and again in each round. This
// divides a rule's edits into steps so that both come to the same, and refuses where they might not.
import type { Position } from '../../../mutators/patch/merge.ts';
import { FILLED_BY_ADMISSION } from '../../../mutators/patch/options.ts';
import { valueAt } from '../../kube/json.ts';
import type { Type } from '../../kube/model/types.ts';
import { exists, isContainerList, rootVariable, type Loop } from './access.ts';
import {
  depthOfRebuiltList,
  idOf,
  isOrderedList,
  reorders,
  pathsWrittenBy,
  termAt,
  typesAlong,
  type Edit,
  type Segment,
} from './edit.ts';
import { andInOrder, isPresent, not, present } from './logic.ts';
import { ANY, formatAccessPath, isSamePath, overlaps, type AccessPath, type Read } from './paths.ts';
import { FALSE, formOf, readsOf, textOf, Untranslatable, type Term } from './term.ts';

/** An edit whose path holds its loops, each with its filter. */
export interface PlacedEdit extends Edit {
  /** What must hold of the object as a whole. */
  readonly condition: Term;
}

function usesLoop(term: Term | undefined, { variable }: Loop): boolean {
  return !!term?.variables.includes(variable.text);
}

function keyTermsOf(segment: Segment): Term[] {
  if (typeof segment === 'string' || 'each' in segment) return [];
  return 'key' in segment ? [segment.key] : Object.values(segment.entry);
}

/** A default of `patch` yields to, or replaces, more than the field's own value in these places. */
function needsOwnTest(edit: Edit, object: Term): boolean {
  const { path } = edit;
  const isInCompleteEntry = typesAlong(object.type, path.slice(0, -1)).some(({ isComplete }) => isComplete);
  const isAdmissions = path.length === 2 && FILLED_BY_ADMISSION.includes(path[1] as string);
  return isInCompleteEntry || isAdmissions || depthOfRebuiltList(object.type, edit) !== undefined;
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
  if (value?.guard && depthOfRebuiltList(object.type, edit) !== undefined) {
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

/**
 * Puts each condition of an edit where a step can say it: in `when`, or in the filter of the loop that it is about. It
 * returns nothing for an edit that could never be made.
 */
export function placeConditions(given: Edit, object: Term): PlacedEdit[] {
  const edit = withOwnConditions(given, object);
  const path = [...edit.path];
  let conditions = edit.when;
  const placed: Loop[] = [];

  for (const loop of edit.loops.toReversed()) {
    const filter = andInOrder(conditions.filter((condition) => usesLoop(condition, loop)));
    conditions = conditions.filter((condition) => !usesLoop(condition, loop));
    const filtered = { ...loop, filter };
    const index = path.findIndex((segment) => {
      const isItsEntry = typeof segment === 'object' && 'each' in segment && segment.each === loop;
      return isItsEntry || keyTermsOf(segment).some((name) => usesLoop(name, loop));
    });
    const segment = path[index];
    if (typeof segment === 'object') {
      if ('over' in segment) throw new Untranslatable('it makes one list or map from two nested loops');
      path[index] = 'each' in segment ? { ...segment, each: filtered } : { ...segment, over: filtered };
      placed.push(filtered);
    } else if (
      usesLoop(edit.value, loop) ||
      placed.some(({ list, filter: inner }) => usesLoop(inner, loop) || usesLoop(list, loop))
    ) {
      throw new Untranslatable('each turn of one of its loops writes over the last');
    } else conditions = [...conditions, exists(filtered)];
  }

  const condition = andInOrder(conditions);
  const isNever = condition === FALSE || placed.some(({ filter }) => filter === FALSE) || edit.value?.guard === FALSE;
  return isNever ? [] : [{ ...edit, path, condition }];
}

/** The terms that say what is written, and where. */
function valuesOf({ path, value }: Edit): Term[] {
  const names = path.flatMap(keyTermsOf);
  return value ? [...names, value] : names;
}

export function readsOfEdit(edit: Edit): Read[] {
  return [...edit.when, ...valuesOf(edit)].flatMap(readsOf);
}

export function isWrittenBy({ place }: Read, edit: Edit): boolean {
  return pathsWrittenBy(edit).some((written) => overlaps(place, written));
}

/** The end at which the edit adds an entry other than a container, if it does. */
function positionAddedAt(root: Type, { path, action }: Edit): Position | undefined {
  if (action === 'append') return 'last';
  const types = typesAlong(root, path);
  return path
    .map((segment, depth) =>
      typeof segment === 'object' && 'position' in segment && !isContainerList(types[depth]!)
        ? segment.position
        : undefined,
    )
    .find(Boolean);
}

/** Whether one step cannot say both. */
function collide(root: Type, earlier: Edit, later: Edit): boolean {
  const ends = [positionAddedAt(root, earlier), positionAddedAt(root, later)];
  if (ends.includes('first') && ends.includes('last')) return true;
  // `reorder` holds for a whole step.
  const keepsOrder = ({ path }: Edit): boolean =>
    path.some((segment, at) => isOrderedList(path[at - 1]) && valueAt(segment, ['movesFirst']) === undefined);
  if ([earlier, later].some(reorders) && [earlier, later].some(keepsOrder)) return true;
  const depth = earlier.path.findIndex((segment, index) => {
    const other = later.path[index];
    return other === undefined || idOf(segment) !== idOf(other);
  });
  const [one, other] = [earlier.path[depth], later.path[depth]];
  if (one === undefined || other === undefined) return true;
  if (typeof one === 'string' || typeof other === 'string') return typeof one !== typeof other;
  if ('key' in one || 'key' in other) return true;
  // The later move has the last word, and a step keeps its own order.
  const areMoved = isOrderedList(earlier.path[depth - 1]) && (one.movesFirst ?? other.movesFirst) !== undefined;
  if (areMoved && (earlier.phase !== later.phase || 'each' in one !== 'each' in other)) return true;
  if ('position' in one && 'position' in other) {
    // A later patch puts its entry in front of an earlier one's, and a step keeps its own order.
    if (one.position !== other.position || (one.position === 'first' && earlier.phase !== later.phase)) return true;
  }
  return [earlier, later].some((edit) => (depthOfRebuiltList(root, edit) ?? Infinity) <= depth);
}

function readsResultOf(later: Edit, earlier: Edit): boolean {
  const required = later.when.flatMap(({ failsWithout = [] }) => failsWithout);
  return [...readsOfEdit(later), ...required].some((read) => earlier.phase < read.phase && isWrittenBy(read, earlier));
}

function isForEphemeralContainers({ path }: Edit): boolean {
  return path.includes('ephemeralContainers');
}

/** @param matched what the rule's `match` and `except` read */
export function divideIntoSteps(root: Type, edits: readonly PlacedEdit[], matched: readonly Read[]): PlacedEdit[][] {
  const steps: PlacedEdit[][] = [];
  const follows = (edit: Edit, others: readonly Edit[]): boolean =>
    others.some((earlier) => collide(root, earlier, edit) || readsResultOf(edit, earlier));
  for (const edit of edits) {
    const step = steps
      .slice(steps.findLastIndex((others) => follows(edit, others)) + 1)
      .find(
        ([first]) =>
          first!.condition.text === edit.condition.text &&
          isForEphemeralContainers(first!) === isForEphemeralContainers(edit),
      );
    if (step) step.push(edit);
    else steps.push([edit]);
  }
  // A step that marks the object as done would keep the later ones from running, so it goes last if it can.
  const tested = [...matched, ...edits.flatMap(({ when }) => when.flatMap(readsOf))].filter(({ phase }) => phase === 0);
  const index = steps.findIndex((step) => step.some((edit) => tested.some((read) => isWrittenBy(read, edit))));
  const isFree =
    index >= 0 && !steps.slice(index + 1).some((later) => later.some((edit) => follows(edit, steps[index]!)));
  return isFree ? [...steps.toSpliced(index, 1), steps[index]!] : steps;
}

function writtenPathOf(edit: Edit): AccessPath {
  return pathsWrittenBy(edit)[0]!;
}

/** Whether the writer gives the edit's own field a start with which the edit has nothing to do. */
export function isDoneAfter(root: Type, edit: Edit, writer: Edit): boolean {
  const head = writer.value?.newStart?.head;
  if (head === undefined || writer.action !== 'set' || !isSamePath(writtenPathOf(edit), writtenPathOf(writer)))
    return false;
  const { text } = termAt(rootVariable('object', root, 0), edit.path);
  const { from } = writer.value!.newStart!;
  const isAsked = ({ asksStart }: Term): boolean => asksStart?.field === text && asksStart.head.startsWith(from!);
  if (from !== undefined && !writer.when.some(isAsked)) return false;
  const { newStart, reads = [] } = edit.value ?? {};
  // A value that is made from another field would go on to copy that.
  const isOwn = reads.every(({ place }) => isSamePath(place, writtenPathOf(edit)));
  return [...edit.when, isOwn ? newStart?.when : undefined].some((one) => one?.ifStarting?.(text, head) === false);
}

/** The edit's conditions, less those that the writer can only turn off. With those the next round does nothing new. */
export function conditionsOpenTo(edit: Edit, writer: Edit): Term[] {
  const [own, ...added] = pathsWrittenBy(writer) as [AccessPath, ...AccessPath[]];
  const onlyAdds = (condition: Term, { place }: Read): boolean => {
    if (writer.action === 'append' || !overlaps(place, own) || (added.length > 0 && own.at(-1) === ANY)) return true;
    if (own.length > place.length) return true;
    const isFilled =
      writer.action === 'default' || !!textOf(writer.value!) || writer.when.some(({ text }) => text === condition.text);
    return own.length === place.length && !place.includes(ANY) && isFilled;
  };
  const isClosed = (condition: Term): boolean =>
    !!condition.asksLack && writer.action !== 'delete' && readsOf(condition).every((read) => onlyAdds(condition, read));
  return edit.when.filter((condition) => !isClosed(condition));
}

/** Whether the other edit adds or removes entries at the end from which this one counts. */
function isShiftedBy(edit: Edit, other: Edit): boolean {
  return edit.path.some((segment, depth) => {
    const index = typeof segment === 'object' && 'index' in segment ? segment.index : undefined;
    const theirs = other.path[depth];
    if (index === undefined || typeof theirs !== 'object' || 'index' in theirs) return false;
    if (!overlaps(writtenPathOf(edit).slice(0, depth + 1), writtenPathOf(other))) return false;
    if (other.action === 'delete') return other.path.length === depth + 1;
    if (reorders({ action: other.action, path: other.path.slice(depth - 1, depth + 1) })) return true;
    return 'position' in theirs && theirs.position === (index < 0 ? 'last' : 'first');
  });
}

function isFromItself(edit: Edit): boolean {
  if (edit.action === 'append') return true;
  return !!edit.value && readsOf(edit.value).some(({ place }) => isSamePath(place, writtenPathOf(edit)));
}

/** Whether the entry that the other edit changes may be one that this edit appends. */
function mayBeAppended({ path, value, action }: Edit, other: Edit): boolean {
  const segment = other.path[path.length];
  if (action !== 'append' || !value?.items || typeof segment !== 'object' || !('entry' in segment)) return true;
  const differs = (one: Term | undefined, wanted: Term): boolean =>
    !!one?.constant && !!wanted.constant && one.text !== wanted.text;
  return !value.items.every(({ fields }) =>
    Object.entries(segment.entry).some(([key, wanted]) => differs(fields?.[key], wanted)),
  );
}

/** Whether `checkAgainstEdit` can find fault with it. Few edits qualify, which keeps a large import quick. */
export function mayActAgain(edit: Edit): boolean {
  return isFromItself(edit) || edit.path.some((segment) => typeof segment === 'object' && 'index' in segment);
}

/**
 * Throws if the other edit, of any rule, would have this one act anew in a later round.
 *
 * @param isLater whether the other may come after it
 */
export function checkAgainstEdit(root: Type, edit: Edit, other: Edit, otherName: string, isLater: boolean): void {
  const place = writtenPathOf(edit);
  if (isLater && isShiftedBy(edit, other))
    throw new Untranslatable(
      `it finds ${formatAccessPath(place)} by a position, and ${otherName} moves that list's entries`,
    );
  if (edit === other || !isFromItself(edit) || !overlaps(place, writtenPathOf(other))) return;
  if (formOf(edit.value!.type) === 'list' && other.path.length > edit.path.length + 1 && mayBeAppended(edit, other))
    throw new Untranslatable(
      `it adds to ${formatAccessPath(place)}, and would not know its entry again once ${otherName} has changed it`,
    );
  const isPrefix = edit.value!.newStart && !edit.value!.settles;
  if (isPrefix && isFromItself(other) && !isDoneAfter(root, edit, other))
    throw new Untranslatable(
      `it and ${otherName} both rewrite ${formatAccessPath(place)}, and might do so in each round`,
    );
}

function settles(edit: Edit, term: Term, read: Read, writer: Edit): boolean {
  if (term.settles === 'choice') return writer.value?.text === term.text;
  return term.settles === 'idempotent' && writer === edit && isSamePath(read.place, writtenPathOf(edit));
}

/** @param matched what the rule's `match` and `except` read */
export function checkRounds(root: Type, steps: readonly (readonly Edit[])[], matched: readonly Read[]): void {
  const edits = steps.flatMap((step, index) => step.map((edit) => ({ edit, index })));
  for (const { edit, index } of edits) {
    for (const { edit: writer, index: writerIndex } of edits) {
      if ((writer === edit || writer.phase > edit.phase) && isDoneAfter(root, edit, writer)) continue;
      const seenTooSoon = (reads: readonly Read[]): Read[] =>
        reads.filter((read) => writer.phase >= read.phase && isWrittenBy(read, writer));
      // What has been removed is not there to be removed again.
      for (const term of edit === writer && edit.action === 'delete' && edit.loops.length > 0 ? [] : valuesOf(edit)) {
        const read = seenTooSoon(readsOf(term)).find((one) => !settles(edit, term, one, writer));
        if (!read) continue;
        throw new Untranslatable(
          `it computes a value from ${formatAccessPath(read.place)}, which it also changes, so each round of the chain might change it again`,
        );
      }
      // A condition may be about what its own step, or a later one that has it too, changes: the next round then does
      // the same, or nothing.
      const isShared = (condition: Term): boolean => writer.when.some(({ text }) => text === condition.text);
      const isSameStep = index === writerIndex;
      const isInTime = index <= writerIndex;
      const conditions = isInTime
        ? conditionsOpenTo(edit, writer).filter((condition) => !isShared(condition))
        : edit.when;
      const read = seenTooSoon([...conditions.flatMap(readsOf), ...(isInTime ? [] : matched)]).find(
        ({ phase }) => !isSameStep || phase > 0,
      );
      if (read)
        throw new Untranslatable(
          `one part of it depends on ${formatAccessPath(read.place)}, which another part changes`,
        );
    }
  }
}
