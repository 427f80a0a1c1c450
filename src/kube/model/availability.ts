// Which of a value's fields an API server of some version would drop or refuse.
import { partsOf, type Path } from '../json.ts';
import { isAtLeast, type KubeVersion } from '../version.ts';
import { recognizeAt } from './embedded.ts';
import type { Gate } from './overlay/gates.ts';
import { typeAt, UNKNOWN_TYPE, type Type } from './types.ts';

/** What a field, or the value that it has, needs of a cluster. */
export interface VersionRequirement {
  readonly path: Path;
  /** The first version that has it, if only behind its gate. */
  readonly since?: KubeVersion;
  readonly removedIn?: KubeVersion;
  readonly gate?: Gate;
  /** The field was recognized by its name and shape, in a place that the model does not know. */
  readonly isInferred: boolean;
  /** It names a kind, and no field. */
  readonly isKind?: boolean;
}

function gatesOn(value: unknown, type: Type): readonly Gate[] {
  const scalars = [value].flat().filter((entry) => ['string', 'number', 'boolean'].includes(typeof entry));
  return type.gates?.filter(({ values }) => !values || scalars.some((entry) => values.match(entry as string))) ?? [];
}

/** The versions and feature gates that a value needs, outer fields first. A symbol is an unevaluated expression. */
export function* versionRequirementsIn(
  value: unknown,
  type: Type,
  path: Path,
  isInferred = false,
): Generator<VersionRequirement> {
  for (const [key, part] of partsOf(value)) {
    const [known, at] = [typeAt(type, key), [...path, key]];
    const gates = gatesOn(part, known);
    const { since, removedIn } = known as Pick<VersionRequirement, 'since' | 'removedIn'>;
    for (const gate of gates) yield { path: at, since: gate.values?.since ?? since, removedIn, gate, isInferred };
    if (since && gates.length === 0) yield { path: at, since, removedIn, isInferred };

    // A custom kind's `spec` or `resources` is too easily taken for a pod's; its `containers` or `volumes` are not.
    const partType = Array.isArray(part) ? recognizeAt(type, key, part) : known;
    if (key === 'unchecked') yield* versionRequirementsIn(part, type, at, isInferred);
    else yield* versionRequirementsIn(part, partType, at, isInferred || known === UNKNOWN_TYPE);
  }
}

/** `gated`: the API server has it, but drops or refuses it unless the cluster has turned its gate on. */
export function availabilityOf(
  { since, removedIn, gate }: Pick<VersionRequirement, 'since' | 'removedIn' | 'gate'>,
  version: KubeVersion,
): 'absent' | 'gated' | 'available' {
  if ((since && !isAtLeast(version, since)) || (removedIn && isAtLeast(version, removedIn))) return 'absent';
  return !gate || (gate.on && isAtLeast(version, gate.on)) ? 'available' : 'gated';
}

/** The availability of a field as a whole, whatever its value. */
export function fieldAvailability(
  struct: Type,
  field: string,
  version: KubeVersion,
): ReturnType<typeof availabilityOf> {
  const { since, gates } = typeAt(struct, field);
  return availabilityOf({ since: since as KubeVersion, gate: gates?.find(({ values }) => !values) }, version);
}
