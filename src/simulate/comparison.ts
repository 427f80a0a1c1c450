// Compares two simulations of one object, each under its own config.
import { differingPaths } from '../kube/model/stored-form.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Admission } from './creation.ts';

/** The object itself, or one of its pods or claims, as each config leaves it. */
interface AdmittedPair {
  readonly admission: Admission;
  readonly before: KubeObject;
  readonly after: KubeObject;
  /** Where the two differ. */
  readonly paths: readonly string[];
}

function byOrigin(admissions: readonly Admission[]): Map<string, Admission> {
  return new Map(admissions.map((one) => [JSON.stringify([one.role, one.path, one.label]), one]));
}

/**
 * Those that the API server would store differently. What only one of the configs simulates, such as the pod of a
 * kind that it declares, is untouched by the other.
 */
export function differingAdmissions(old: readonly Admission[], now: readonly Admission[]): AdmittedPair[] {
  const [earlier, later] = [byOrigin(old), byOrigin(now)];
  return [...new Map([...earlier, ...later])].flatMap(([origin, admission]) => {
    const admitted = (side: Map<string, Admission>): KubeObject =>
      side.get(origin)?.verdict.object ?? admission.request.object ?? {};
    const [before, after] = [admitted(earlier), admitted(later)];
    const paths = differingPaths(before, after);
    return paths.length > 0 ? { admission, before, after, paths } : [];
  });
}
