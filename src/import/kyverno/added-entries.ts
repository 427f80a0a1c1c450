// Kyverno runs a policy's rules once, so a loop never reaches an entry that is added after it. A step's loop would, in
// the chain's next round.
import { field, isContainerList, type Loop } from '../rules/access.ts';
import { pathsWrittenBy, type Edit } from '../rules/edit.ts';
import { and, isSame, not } from '../rules/logic.ts';
import { isSamePath } from '../rules/paths.ts';
import { forSameRequests, type Variant } from '../rules/steps.ts';
import type { Term } from '../rules/term.ts';

/** For each entry that the edit may add to the loop's list, what holds for the loop's other entries. */
function otherThanAddedBy(adder: Edit, { list, variable }: Loop): Term[] {
  const depth = (list.source?.place.length ?? 0) - 1;
  const segment = adder.path[depth];
  if (typeof segment !== 'object' || !('position' in segment) || !segment.entry.name?.constant) return [];
  if (!isSamePath(list.source!.place, pathsWrittenBy(adder)[0]!.slice(0, depth + 1))) return [];
  const isNamed = isSame(field(variable, 'name'), segment.entry.name);
  if (!isContainerList(list.type)) return adder.action === 'delete' ? [] : [not(isNamed)];
  // An entry without an image only addresses a container. A pod's own container of that name has another image.
  const image = adder.path[depth + 1] === 'image' ? adder.value : adder.value?.fields?.image;
  if (!image) return [];
  return [not(and(isNamed, image.constant && isSame(field(variable, 'image'), image)))];
}

/** @param later what the policy's later rules do */
export function skippingAddedEntries(variant: Variant, later: readonly Variant[]): Variant {
  const theirs = forSameRequests(variant, later).flatMap(({ edits }) => edits);
  const edits = variant.edits.map((edit) => {
    if (edit.loops.length === 0) return edit;
    const adders = [...variant.edits.filter(({ phase }) => phase >= edit.phase), ...theirs];
    const tests = edit.loops.flatMap((loop) => adders.flatMap((adder) => otherThanAddedBy(adder, loop)));
    // An added entry keeps what it is known by, so nothing depends on these reads.
    return { ...edit, when: [...tests.map((test) => ({ ...test, reads: [] })), ...edit.when] };
  });
  return { ...variant, edits };
}
