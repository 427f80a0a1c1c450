// Entries that a patch adds at an end of a list. Kyverno adds them on every request; a step never adds them twice, since
// the chain runs again, and so may the webhook.
import type { Position } from '../../../mutators/patch/merge.ts';
import { exists, queryOver } from '../rules/access.ts';
import { canMerge, editIn, hasKeys, mayRepeatKeys, segmentOf, termAt, type Edit } from '../rules/edit.ts';
import { and, choose, not, orElse, present, relation } from '../rules/logic.ts';
import { BOOLEAN, cel, constant, listOf, operand, PRECEDENCE, readsOf, TRUE, type Term } from '../rules/term.ts';
import type { Scope } from './scope.ts';

/** Lists in which a later entry overrides an earlier one, or belongs to it. */
const ARGUMENTS = /(args|arguments|command|flags)$/i;

/** Whether the list ends with the entries, apart from those that other rules append after them. */
function endsWith(list: Term, added: Term, others: ReadonlySet<unknown>): Term {
  const [only] = added.items!.length === 1 ? added.items! : [];
  if (only && others.size === 0)
    return relation(cel(only.type)`${list}.last()`, '==', cel(only.type)`optional.of(${only})`);
  const isRun = cel(BOOLEAN)`${added}.all(k, e, ${list}[?i + k] == optional.of(e))`;
  const end = `i + ${added.items!.length}`;
  const isLast =
    others.size === 0
      ? cel(BOOLEAN, PRECEDENCE.relation)`${end} == size(${list})`
      : cel(BOOLEAN)`${list}.all(j, b, j < ${end} || b in ${constant([...others])})`;
  return cel(BOOLEAN)`${list}.exists(i, a, ${and(isRun, others.has(undefined) ? TRUE : isLast)})`;
}

/** Records the entries, and returns those that other operations append to a list of this name. Undefined for a computed one. */
function othersThan(added: Term, name: string, { inputs }: Scope): Set<unknown> {
  const runs = inputs.appended.get(name) ?? new Map<string, Term>();
  inputs.appended.set(name, runs.set(added.text, added));
  return new Set(
    [...runs.values()].flatMap(({ text, items }) =>
      text === added.text ? [] : items!.map((item) => item.constant?.value),
    ),
  );
}

function byKeys(scope: Scope, path: Edit['path'], entry: Term, position: Position): Edit {
  const list = termAt(scope.object, path);
  const segment = segmentOf(list.type, entry, position);
  const at = [...path, segment];
  if (list.type.item?.name !== 'EnvVar') return editIn(scope, at, 'default', entry);
  if (position === 'last') return editIn(scope, at, 'merge', entry);
  // Of two variables with one name the later one counts, but a default would also yield to one of `envFrom`.
  const query = queryOver(list);
  const isNew = { ...not(exists(query, hasKeys(query.variable, segment.entry))), reads: [] };
  return editIn({ ...scope, when: [...scope.when, isNew] }, at, 'merge', entry);
}

/** The list with the entries at this end, unless it has them there. */
function withEntries(scope: Scope, path: Edit['path'], added: Term, position: Position): Term {
  const current = operand(orElse(termAt(scope.object, path), constant([])), PRECEDENCE.sum);
  const [front, back] = position === 'first' ? [added, current] : [current, added];
  const isThere =
    position === 'last'
      ? endsWith(current, added, othersThan(added, path.at(-1) as string, scope))
      : cel(BOOLEAN)`sets.contains(${current}, ${added})`;
  const value = choose(isThere, current, cel(added.type, PRECEDENCE.sum)`${front} + ${back}`);
  return { ...value, type: added.type, settles: 'idempotent' };
}

export function adding(scope: Scope, path: Edit['path'], entries: readonly Term[], position: Position): Edit[] {
  const [list, name] = [termAt(scope.object, path), path.at(-1)];
  const added = listOf(entries.map(present));
  const itemName = list.type.item?.name ?? '';
  const laterWins = itemName === 'EnvVar' || itemName === 'PodDNSConfigOption';
  // A variable that follows the object would be appended anew once another step has changed that.
  const follows = itemName === 'EnvVar' && readsOf(added).some(({ place }) => place[0] === 'object');
  if (canMerge(list.type, entries) && (!mayRepeatKeys(list.type) || follows || (laterWins && position === 'first')))
    return entries.map((entry) => byKeys(scope, path, entry, position));
  const areArguments = typeof name === 'string' && ARGUMENTS.test(name) && entries.every(({ fields }) => !fields);
  if (areArguments || (position === 'first' && itemName !== 'Toleration'))
    return [editIn(scope, path, 'set', withEntries(scope, path, added, position))];
  const appending = editIn(scope, path, 'append', added);
  if (itemName !== 'EnvFromSource') return [appending];
  // A later source overrides an earlier one, so one that the client has sent further up comes last too. Rules that
  // append to one list allow for each other's entries, so nothing depends on reading the list.
  return [
    appending,
    editIn(scope, path, 'set', { ...withEntries(scope, path, added, position), reads: readsOf(added) }),
  ];
}
