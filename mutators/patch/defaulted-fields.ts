// Where a default could never apply, since the API server has filled the field in before any webhook runs.
import { builtInResourceNamed } from '../../src/kube/api-resources.ts';
import { isRecord, valueAt, type Path } from '../../src/kube/json.ts';
import { structType, typeAt, type Type } from '../../src/kube/model/types.ts';
import { NOT_READY, UNREACHABLE } from '../../src/kube/toleration.ts';
import { CONTAINER_LISTS } from './add-containers.ts';

/** Fields of `spec` that admission fills in when the client leaves them out. */
export const FILLED_BY_ADMISSION = ['priorityClassName', 'serviceAccountName', 'ingressClassName', 'storageClassName'];

/** Follows only the parts that every object has: in any other, such as a probe, a default may bring the whole part. */
function defaultedFieldsAt(value: unknown, type: Type, path: Path): Path[] {
  if (Array.isArray(value))
    return value.flatMap((entry, at) => defaultedFieldsAt(entry, typeAt(type, at), [...path, at]));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, field]) => {
    const filled = type.defaults?.find(([name]) => name === key)?.[1];
    if (filled !== undefined && !isRecord(filled)) return [[...path, key]];
    const isAlwaysThere = filled !== undefined || key === 'spec' || CONTAINER_LISTS.includes(key);
    return isAlwaysThere ? defaultedFieldsAt(field, typeAt(type, key), [...path, key]) : [];
  });
}

export function defaultedFieldsIn(fragment: unknown, resource: string): Path[] {
  const builtIn = builtInResourceNamed(resource);
  return builtIn ? defaultedFieldsAt(fragment, structType(builtIn.type), []) : [];
}

/** Where a part of a pod has one of the two tolerations that DefaultTolerationSeconds gives to every pod. */
export function automaticTolerationsIn(fragment: unknown): Path[] {
  const tolerations = valueAt(fragment, ['spec', 'tolerations']);
  return (Array.isArray(tolerations) ? tolerations : []).flatMap((entry, index) => {
    const { key, effect } = isRecord(entry) ? entry : {};
    const isAutomatic = effect === 'NoExecute' && (key === NOT_READY || key === UNREACHABLE);
    return isAutomatic ? [['spec', 'tolerations', index]] : [];
  });
}
