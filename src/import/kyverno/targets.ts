// A rule's `targets`: the existing objects that it changes. A step can stand for it where they are the objects that it
// matches, since each then gets its change when it is admitted.
import * as z from 'zod';
import { jsonEqual } from '../../kube/json.ts';
import type { MatchEntry } from '../rules/steps.ts';
import type { Target } from '../rules/target.ts';
import { textOf, Untranslatable, type Term } from '../rules/term.ts';
import { parseStrictly } from '../source.ts';
import { contextEntries } from './context.ts';
import { bothEntries, matchEntriesOf, matchBlock, takesKind } from './match.ts';
import { preconditions } from './preconditions.ts';
import type { Scope } from './scope.ts';
import { termOfText } from './variables.ts';

export const targetSpec = z.strictObject({
  apiVersion: z.string().optional(),
  kind: z.string(),
  name: z.string().default(''),
  namespace: z.string().default(''),
  selector: z.unknown().optional(),
  context: contextEntries,
  preconditions,
});

type TargetSpec = z.infer<typeof targetSpec>;

const OTHERS = 'it changes other objects than those that it matches';

export function isForKind({ apiVersion, kind }: TargetSpec, target: Target): boolean {
  return takesKind(apiVersion ? `${apiVersion}/${kind}` : kind, target);
}

export function checkKinds(specs: readonly TargetSpec[], targets: readonly Target[]): void {
  const counts = targets.map((target) => specs.filter((spec) => isForKind(spec, target)).length);
  if (specs.length !== targets.length || counts.some((count) => count !== 1)) throw new Untranslatable(OTHERS);
}

/** Whether the entry holds wherever the other does. */
function covers(entry: MatchEntry, other: MatchEntry): boolean {
  const comparable = (value: unknown): unknown => (value as Term | undefined)?.text ?? value;
  return Object.entries(entry).every(([clause, value]) =>
    jsonEqual(comparable(value), comparable(other[clause as keyof MatchEntry])),
  );
}

/**
 * The entries for the objects that are changed. `isSelf` tells whether that is only the one whose admission starts the rule.
 *
 * @param match the rule's own entries
 */
export function matchOfTargets(
  spec: TargetSpec,
  match: readonly MatchEntry[],
  isExcluding: boolean,
  scope: Scope,
): { match: MatchEntry[]; isSelf: boolean } {
  const [name, namespace] = [termOfText(spec.name, scope), termOfText(spec.namespace, scope)];
  const ownNames = ['request.name', 'request.object.metadata.name'].map(
    (path) => termOfText(`{{${path}}}`, scope).text,
  );
  const isNamespace = scope.target.kind === 'Namespace';
  const isOwnName = ownNames.includes(name.text) || (isNamespace && name.text === scope.namespace.text);
  const isOwnNamespace = isNamespace || namespace.text === scope.namespace.text;
  const [names, namespaces] = [isOwnName ? '' : textOf(name), isOwnNamespace ? '' : textOf(namespace)];
  if (names === undefined || namespaces === undefined) throw new Untranslatable(OTHERS);

  const listed = (text: string): string[] => (text && text !== '*' ? [text] : []);
  const resources = {
    kinds: [scope.target.kind],
    names: listed(names),
    namespaces: listed(namespaces),
    selector: spec.selector,
  };
  const [chosen = {}] = matchEntriesOf(parseStrictly(matchBlock, { resources }), scope);
  const both = match.flatMap((entry) => bothEntries(entry, chosen));
  const isOnlyThere = (entry: MatchEntry): boolean => jsonEqual(entry.namespaces, [namespaces]);
  if (isOwnName) {
    if (isOwnNamespace || (namespaces && match.every(isOnlyThere))) return { match: both, isSelf: true };
    throw new Untranslatable(OTHERS);
  }
  const isByNamespace = (entry: MatchEntry): boolean => Object.keys(entry).every((key) => key.startsWith('namespace'));
  if (!isExcluding && !isNamespace && isOwnNamespace && match.every(isByNamespace))
    return { match: both, isSelf: false };
  if (isExcluding || !match.some((entry) => covers(entry, chosen))) throw new Untranslatable(OTHERS);
  return { match: [chosen], isSelf: false };
}
