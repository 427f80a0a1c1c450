// What a step's options need of the cluster's version.
import type { Step } from '../engine/step.ts';
import { fillTemplate } from '../engine/template.ts';
import { valueAt, type Path } from '../kube/json.ts';
import { formatApiResource } from '../kube/kinds.ts';
import { versionRequirementsIn, type VersionRequirement } from '../kube/model/availability.ts';
import { NEWER_RESOURCES } from '../kube/model/overlay/newer.ts';
import { UNKNOWN_TYPE } from '../kube/model/types.ts';
import { UNKNOWN } from '../kube/schemas.ts';
import { isAtLeast, type KubeVersion } from '../kube/version.ts';

type Options = Pick<Step, 'mutator' | 'written' | 'tree'>;

/** @param root where the options, which have passed their schema, stand in the config */
export function requirementsOfOptions({ mutator, written, tree }: Options, root: Path): VersionRequirement[] {
  const options = fillTemplate(tree, () => UNKNOWN);
  const typed = mutator.optionTypes?.(written) ?? [];
  if (typed.length === 0) return [...versionRequirementsIn(options, UNKNOWN_TYPE, root)];
  return typed.flatMap(([key, type]) => [...versionRequirementsIn(valueAt(options, [key]), type, [...root, key])]);
}

/** The kinds in its `apiResources` that some supported version lacks altogether. */
export function requirementsOfKinds(written: unknown, root: Path): VersionRequirement[] {
  return [valueAt(written, ['apiResources'])].flat().flatMap((name, index) => {
    const since = NEWER_RESOURCES.find((known) => formatApiResource(known) === name)?.since as KubeVersion | undefined;
    return since ? { path: [...root, 'apiResources', index], since, isInferred: false, isKind: true } : [];
  });
}

/** What follows from the fields that a step is known to write. */
export function newerFieldsOf(step: Options): Pick<Step, 'newestField' | 'writesNewerFields'> {
  const fields = step.mutator.optionTypes?.(step.written).length ? requirementsOfOptions(step, ['options']) : [];
  let newest: VersionRequirement | undefined;
  for (const field of fields) {
    if (field.since && !field.isInferred && !(newest?.since && isAtLeast(newest.since, field.since))) newest = field;
  }
  return { newestField: newest, writesNewerFields: fields.some(({ gate }) => !gate?.values) };
}
