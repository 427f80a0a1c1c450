// A `foreach` whose list has a missing key fails its rule in Kyverno, which denies the object. A list that comes out as
// null, as `spec.volumes[]` does, is empty.
import { pathsWrittenBy, type Edit } from '../rules/edit.ts';
import { relation } from '../rules/logic.ts';
import { formatAccessPath, overlaps, type Read } from '../rules/paths.ts';
import { forSameRequests, type Variant } from '../rules/steps.ts';
import { BOOLEAN, cel, readsOf, TRUE, Untranslatable, type Term } from '../rules/term.ts';
import { failWithout, type Scope } from './scope.ts';

/** The scope for a loop over the list. It fails the step where Kyverno finds no list. */
export function requiringList(scope: Scope, list: Term): Scope {
  const { guard } = list;
  if (!guard || list.mayBeNull !== false) return scope;
  const requiring = (condition: Term): Scope => ({
    ...scope,
    when: [...scope.when, { ...condition, reads: [], failsWithout: readsOf(list) }],
  });
  // With `failurePolicy: Ignore`, all steps ask beforehand. `checkListsStay` makes leniency needless.
  if (scope.needs) {
    failWithout({ ...scope, isLenient: false }, guard);
    return requiring(TRUE);
  }
  // No step runs on a new pod for the sake of debug containers, so none could fail.
  if (list.source?.place.at(-1) === 'ephemeralContainers' && scope.operation === 'CREATE' && scope.when.length === 0)
    throw new Untranslatable('Kyverno denies every new pod for its missing ephemeralContainers; end the list with []');
  const condition =
    list.source && !list.isEmptyIfMissing
      ? relation(list, '!=', cel(list.type)`null`)
      : cel(BOOLEAN)`optional.ofNonZeroValue(${guard}).value()`;
  return requiring(condition);
}

function mayRemove(edit: Edit, { place }: Read): boolean {
  const written = pathsWrittenBy(edit)[0]!;
  if (typeof edit.path.at(-1) !== 'string' || !overlaps(place, written)) return false;
  return edit.action === 'delete'
    ? written.length <= place.length
    : edit.action === 'set' && written.length < place.length;
}

/**
 * Throws if the chain's next round would fail on the policy's own result.
 *
 * @param later what the policy's later rules do
 */
export function checkListsStay(variant: Variant, later: readonly Variant[]): void {
  const theirs = forSameRequests(variant, later).flatMap(({ edits }) => edits);
  for (const read of variant.edits.flatMap(({ when }) => when.flatMap(({ failsWithout = [] }) => failsWithout))) {
    const edits = [...variant.edits.filter(({ phase }) => phase >= read.phase), ...theirs];
    if (edits.some((edit) => mayRemove(edit, read)))
      throw new Untranslatable(`it fails without ${formatAccessPath(read.place)}, which its policy goes on to remove`);
  }
}
