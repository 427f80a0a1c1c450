// Checks the fields that a config writes against a version of Kubernetes. That is apart from loading, since a
// cluster's version may change under a running replica.
import type { Config, VersionedField } from '../engine/config.ts';
import { formatPath, isWithin, type Path } from '../kube/json.ts';
import { availabilityOf } from '../kube/model/availability.ts';
import { isAtLeast, isPastModel, NEWEST_KNOWN_VERSION, type KubeVersion } from '../kube/version.ts';
import { formatProblem, InputError, type Problem } from '../yaml/input-error.ts';

function problemOf({ path, gate, place }: VersionedField, complaint: string): Problem {
  return { ...place, message: `${formatPath(path)}: ${gate?.values ? `${gate.values.described} ` : ''}${complaint}` };
}

function absence(field: VersionedField, version: KubeVersion): Problem {
  const { since, removedIn, gate } = field;
  if (field.isKind) return problemOf(field, `needs Kubernetes ${since}; ${version} has no such objects`);
  if (removedIn && isAtLeast(version, removedIn))
    return problemOf(field, `was removed in Kubernetes ${removedIn}; ${version} would drop it`);
  const ungated = gate?.on ? `, or ${since} with` : ' with';
  const needs = gate ? `${gate.on ?? since}${ungated} the feature gate ${gate.name}` : since;
  return problemOf(field, `needs Kubernetes ${needs}; ${version} would drop it or refuse the object`);
}

function gating(field: VersionedField, version: KubeVersion): Problem {
  const { name, on } = field.gate ?? {};
  const state = on ? `off by default before Kubernetes ${on}` : 'off by default';
  return problemOf(
    field,
    `needs the feature gate ${name}, which is ${state}; without it, ${version} would drop it or refuse the object`,
  );
}

/** `errors` cannot work on that version. `warnings` may, depending on the cluster's feature gates or on a custom kind. */
export function versionProblems(
  config: Pick<Config, 'versionedFields' | 'unknownFields'>,
  version: KubeVersion,
): Record<'errors' | 'warnings', Problem[]> {
  const problems = { errors: [] as Problem[], warnings: [] as Problem[] };
  for (const unknown of config.unknownFields ?? []) {
    if (!isPastModel(version)) problems.errors.push(unknown);
    else problems.warnings.push({ ...unknown, message: `${unknown.message}; it passes, since ${version} may have it` });
  }
  // A field inside one that is reported needs no line of its own.
  const reported: Path[] = [];
  for (const availability of ['absent', 'gated'] as const) {
    for (const field of config.versionedFields ?? []) {
      const path = [field.place.file, ...field.path];
      if (availabilityOf(field, version) !== availability || reported.some((outer) => isWithin(path, outer))) continue;
      reported.push(path);
      if (availability === 'gated') problems.warnings.push(gating(field, version));
      else problems[field.isInferred || field.isKind ? 'warnings' : 'errors'].push(absence(field, version));
    }
  }
  return problems;
}

/** Throws an `InputError` if the config sets a field that this version lacks. */
export function requireVersion(config: Config, version: KubeVersion): void {
  const { errors } = versionProblems(config, version);
  if (errors.length > 0) throw new InputError(errors);
}

/** For a command that has loaded its config before it asked for the version. Throws an `InputError`. */
export function requireKnownFields({ unknownFields }: Config, version: KubeVersion): void {
  if (unknownFields && !isPastModel(version)) throw new InputError(unknownFields);
}

export function pastModelWarnings(version: KubeVersion | undefined): string[] {
  if (!isPastModel(version)) return [];
  return [
    `Patchbay knows Kubernetes up to ${NEWEST_KNOWN_VERSION}; it treats ${version} as ${NEWEST_KNOWN_VERSION}, and lets unknown fields pass`,
  ];
}

/** For the commands that go on regardless. */
export function versionWarnings(config: Config, version: KubeVersion): string[] {
  const { errors, warnings } = versionProblems(config, version);
  return [...pastModelWarnings(version), ...[...errors, ...warnings].map(formatProblem)];
}
