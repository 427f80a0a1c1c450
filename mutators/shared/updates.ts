// What an UPDATE changes. Each test comes twice: in CEL, so that the API server can skip the call and clean-up goes on
// while the webhook is down, and as a function, for the calls that another step asks for.
import { jsonEqual } from '../../src/kube/json.ts';
import { changedSections, type KubeObject } from '../../src/kube/objects.ts';

export const NOT_TERMINATING = '!has(oldObject.metadata.deletionTimestamp)';
export const CHANGES_SPEC = 'object.spec != oldObject.spec';

function metadataDiffersCel(field: string, empty: string): string {
  return `object.metadata.?${field}.orValue(${empty}) != oldObject.metadata.?${field}.orValue(${empty})`;
}

const CHANGES_SECTION = [
  "object.exists(k, !(k in ['metadata', 'status']) && (!(k in oldObject) || object[k] != oldObject[k]))",
  "oldObject.exists(k, k != 'status' && !(k in object))",
].join(' || ');

export const CHANGES_LABELS = metadataDiffersCel('labels', '{}');
const CHANGES_LABELS_OR_ANNOTATIONS = `${CHANGES_LABELS} || ${metadataDiffersCel('annotations', '{}')}`;

/** The update changes a label, an annotation, or anything outside `metadata` and `status`. */
export const CHANGES_CONTENT = `${CHANGES_LABELS_OR_ANNOTATIONS} || ${CHANGES_SECTION}`;

function metadataDiffers(object: KubeObject, oldObject: KubeObject, field: string, empty: object): boolean {
  return !jsonEqual(object.metadata?.[field] ?? empty, oldObject.metadata?.[field] ?? empty);
}

/** In CEL, the opposite of `isHousekeeping`. */
export const IS_NOT_HOUSEKEEPING =
  `${NOT_TERMINATING} && (!(${metadataDiffersCel('finalizers', '[]')} || ` +
  `${metadataDiffersCel('ownerReferences', '[]')}) || ${CHANGES_CONTENT})`;

/** The object is being deleted, or the update is only about its finalizers or its owners. */
export function isHousekeeping(object: KubeObject, oldObject: KubeObject): boolean {
  if (oldObject.metadata?.deletionTimestamp) return true;
  const differs = (field: string): boolean => metadataDiffers(object, oldObject, field, []);
  return (differs('finalizers') || differs('ownerReferences')) && isCleanUp(object, oldObject);
}

/** In CEL, the opposite of `isCleanUp`. */
export const IS_NOT_CLEAN_UP = `(${NOT_TERMINATING} && (${CHANGES_LABELS_OR_ANNOTATIONS})) || ${CHANGES_SECTION}`;

/**
 * The update changes no content, or only the metadata of an object that is being deleted. Narrower than housekeeping,
 * for restrictions: with a finalizer, a tenant can keep a deleted object in use for good.
 */
export function isCleanUp(object: KubeObject, oldObject: KubeObject): boolean {
  if (changedSections(object, oldObject).length > 0) return false;
  if (oldObject.metadata?.deletionTimestamp) return true;
  return !['labels', 'annotations'].some((field) => metadataDiffers(object, oldObject, field, {}));
}
