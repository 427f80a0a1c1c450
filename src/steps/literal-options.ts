// Finds what is wrong in options that hold expressions, which have no value until a request comes.
import type * as z from 'zod';
import type { Mutator } from '../engine/mutator.ts';
import { fillTemplate, type ComputedOption, type Template } from '../engine/template.ts';
import { UNKNOWN } from '../kube/cross-field-checks.ts';
import { isWithin } from '../kube/json.ts';
import { examine, type Finding } from '../yaml/findings.ts';

/** What a value of each of CEL's scalar types could pass for, in zod's words. */
const ZOD_TYPES: Record<string, readonly string[]> = {
  string: ['string'],
  int: ['number', 'int'],
  double: ['number', 'int'],
  bool: ['boolean'],
};

function hasWrongType({ type, path }: ComputedOption, finding: Finding, mutator: Mutator, isModule: boolean): boolean {
  const { expected } = finding;
  if (!expected || finding.path.length > path.length || !ZOD_TYPES[type]) return false;
  // A built-in mutator's mending only ever makes text.
  if (mutator.mendComputed && (isModule || expected.types.includes('string'))) return false;
  return !ZOD_TYPES[type].some((name) => expected.types.includes(name));
}

/** A module's own rule across fields, or its choice among alternatives, may have gone by an `UNKNOWN`. */
function isAboutOneValue({ code, input }: z.core.$ZodIssue): boolean {
  return (code !== 'custom' && code !== 'invalid_union') || typeof input !== 'object';
}

/** Each expression stands as `UNKNOWN`, which no type accepts, so zod skips the rules of all that holds one. */
export function literalFindings(mutator: Mutator, { tree, computed }: Template, isModule: boolean): Finding[] {
  const withUnknowns = fillTemplate(tree, () => UNKNOWN);
  const { findings } = examine(mutator.options, withUnknowns, isModule ? isAboutOneValue : undefined);
  return findings.flatMap((finding) => {
    if (finding.thrown) return [];
    const option = computed.find(({ path }) => isWithin(finding.path, path));
    if (!option || finding.aboutKey) return [finding];
    if (!hasWrongType(option, finding, mutator, isModule)) return [];
    return [
      {
        path: option.path,
        message: `must be ${finding.expected?.words}, but this always gives the type ${option.type}`,
      },
    ];
  });
}
