// What is wrong with a node selector or affinity, and the remedy.
import type { Context } from '../../src/engine/mutator.ts';
import { own } from '../../src/kube/json.ts';
import type { StringMap } from '../../src/kube/objects.ts';
import { listSome, quote } from '../../src/kube/text.ts';
import { ASK_ADMINISTRATOR, isFieldFromAdmission } from '../shared/authorship.ts';
import { entryForNamespace } from '../shared/by-namespace.ts';
import { showRequirements } from './affinity.ts';
import type { Options } from './options.ts';
import { fieldOf, type Subject } from './subject.ts';

export function showPairs(pairs: [string, string][]): string {
  return listSome(pairs.map(([key, value]) => quote(`${key}=${value}`)));
}

/** `managedFields` has one owner for the whole selector, so a pair that was added to the client's cannot be told. */
function remedyFor(context: Context<Subject>, ifWritten: string): string {
  const isForeign = isFieldFromAdmission(context.request, fieldOf(context).split('.'));
  return isForeign ? `admission set it, so ${ASK_ADMINISTRATOR}` : ifWritten;
}

export function conflictOf(
  pairs: [string, string][],
  required: StringMap,
  context: Context<Subject>,
): string | undefined {
  const conflicts = pairs.filter(([key, value]) => (own(required, key) ?? value) !== value);
  if (conflicts.length === 0) return undefined;
  const keys = new Set(conflicts.map(([key]) => key));
  const wanted = Object.entries(required).filter(([key]) => keys.has(key));
  return (
    `${fieldOf(context)} has ${showPairs(conflicts)}, which conflicts with ${showPairs(wanted)} of namespace ` +
    `${quote(context.namespaceName)}; ${remedyFor(context, "remove it, or use the namespace's value")}`
  );
}

function unlistedOf(
  pairs: [string, string][],
  required: StringMap,
  options: Options,
  context: Context<Subject>,
): string | undefined {
  const { allowedByNamespace, allowedKeys } = options;
  const allowed = entryForNamespace(allowedByNamespace, context.namespaceName) ?? {};
  const listed = Object.entries(allowed);
  // As in PodNodeSelector, an empty list allows everything.
  if (listed.length === 0) return undefined;
  const unlisted = pairs.filter(([key, value]) => own(allowed, key) !== value && !allowedKeys.includes(key));
  if (unlisted.length === 0) return undefined;
  const choices = [...listed, ...allowedKeys.map((key): [string, string] => [key, '*'])];
  const remedy = unlisted.some(([key]) => own(required, key) !== undefined)
    ? "the namespace's own selector is not on that list, so ask its administrator to correct one of the two"
    : remedyFor(context, 'remove it, or ask for an exception');
  return (
    `${fieldOf(context)} has ${showPairs(unlisted)}, but namespace ${quote(context.namespaceName)} allows only ` +
    `${showPairs(choices)}; ${remedy}`
  );
}

/** All that is wrong with these pairs, so that one correction is enough. */
export function problemsWith(
  pairs: [string, string][],
  required: StringMap,
  options: Options,
  context: Context<Subject>,
): string[] {
  const others = pairs.filter(([key, value]) => (own(required, key) ?? value) === value);
  return [conflictOf(pairs, required, context) ?? [], unlistedOf(others, required, options, context) ?? []].flat();
}

export function contradictionOf(contradicted: Options['affinity'], context: Context<Subject>): string {
  return (
    `the node selector or affinity conflicts with ${showRequirements(contradicted)}, which namespace ` +
    `${quote(context.namespaceName)} requires; choose other nodes, or ask for an exception`
  );
}
