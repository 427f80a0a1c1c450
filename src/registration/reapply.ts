// The updates that may undo what a step did on creation. The chart takes the conditions from its generated table.
import { CHANGES_CONTENT } from '../../mutators/shared/updates.ts';
import type { Target } from '../engine/handles.ts';
import { APPLIED_ANNOTATION } from '../engine/record.ts';
import { LAST_APPLIED } from '../kube/annotations.ts';
import { mapValues, own } from '../kube/json.ts';
import { IMMUTABLE } from '../kube/model/overlay/immutable.ts';

const annotation = (variable: string, key: string): string => `${variable}.metadata.?annotations[?'${key}']`;

/** An apply or a replace that changes an object which a step has edited. `engine/reapply.ts` tells them the same way. */
const FROM_MANIFEST = [
  `${annotation('oldObject', APPLIED_ANNOTATION)}.hasValue()`,
  '!has(oldObject.metadata.deletionTimestamp)',
  `(!${annotation('object', APPLIED_ANNOTATION)}.hasValue() || ` +
    `${annotation('object', LAST_APPLIED)} != ${annotation('oldObject', LAST_APPLIED)} || ` +
    'oldObject.metadata.?managedFields.orValue([]).exists(entry, entry.?manager == request.?options.?fieldManager))',
  `(${CHANGES_CONTENT})`,
].join(' && ');

/** By API resource, and for any other. */
export const REAPPLY_CONDITIONS = {
  byResource: mapValues(IMMUTABLE, ({ changeCel }) => `${changeCel} || ${FROM_MANIFEST}`),
  other: FROM_MANIFEST,
};

export function reapplyTargets(all: readonly Target[]): Target[] {
  return all
    .filter(({ phase, operation, subresource }) => phase === 'mutate' && operation === 'CREATE' && !subresource)
    .map((target) => ({
      ...target,
      operation: 'UPDATE',
      condition: own(REAPPLY_CONDITIONS.byResource, target.resource) ?? REAPPLY_CONDITIONS.other,
    }));
}
