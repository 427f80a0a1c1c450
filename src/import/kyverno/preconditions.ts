// Kyverno's conditions and their operators. One whose key or value is missing does not hold.
import * as z from 'zod';
import { own } from '../../kube/json.ts';
import { UNKNOWN_TYPE } from '../../kube/model/types.ts';
import { parseQuantity } from '../../kube/quantity.ts';
import { quote } from '../../kube/text.ts';
import { all, exists, queryOver } from '../rules/access.ts';
import {
  and,
  asText,
  choose,
  equal,
  following,
  isWildcard,
  matchesWildcard,
  not,
  or,
  present,
  relation,
} from '../rules/logic.ts';
import {
  asDyn,
  BOOLEAN,
  cel,
  constant,
  FALSE,
  formOf,
  INTEGER,
  isScalar,
  listOf,
  listType,
  textOf,
  TRUE,
  Untranslatable,
  type Term,
} from '../rules/term.ts';
import { contains, hasType } from './functions.ts';
import type { Scope } from './scope.ts';
import { termOfValue } from './variables.ts';

const condition = z.strictObject({
  key: z.unknown().optional(),
  operator: z.string(),
  value: z.unknown().optional(),
  message: z.string().optional(),
});
const conditions = z.array(condition);

export const preconditions = z
  .union([z.strictObject({ any: conditions.nullish(), all: conditions.nullish() }), conditions])
  .nullish();

function numberIn(term: Term): Term | undefined {
  const text = textOf(term);
  if (text === undefined) return formOf(term.type) === 'number' ? term : undefined;
  return /^-?\d+(\.\d+)?$/.test(text) ? constant(Number(text)) : undefined;
}

/** Text that is no quantity is neither more nor less than one. */
export function compare(key: Term, operator: string, value: Term): Term {
  const [left, right] = [numberIn(key), numberIn(value)];
  if (left && right) return relation(left, operator, right);
  const sides = [key, value].map(asText);
  const isKnown = (side: Term): boolean => !!side.constant || side.type.name === 'Quantity';
  const odd = sides.map(textOf).find((text) => text !== undefined && parseQuantity(text) === undefined);
  if (odd !== undefined || !(left ?? right ?? sides.some(isKnown)))
    throw new Untranslatable('it compares values that may be durations or versions');
  const areQuantities = sides.map((side) => (isKnown(side) ? TRUE : cel(BOOLEAN)`isQuantity(${side})`));
  const order = cel(INTEGER)`quantity(${sides[0]!}).compareTo(quantity(${sides[1]!}))`;
  return and(...areQuantities, relation(order, operator, constant(0)));
}

function equals(key: Term, value: Term, isWanted: boolean): Term {
  const pattern = textOf(value);
  const wanted = (holds: Term): Term => (isWanted ? holds : not(holds));
  if (formOf(key.type) === 'number') return equal(key, numberIn(value) ?? value, isWanted);
  // A custom kind's field or a `targetPort` may be a number, which equals its text.
  const number = pattern === undefined ? undefined : numberIn(value);
  if (formOf(key.type) === 'unknown' && number) return wanted(relation(key, 'in', listOf([number, value])));
  if (key.type.name === 'Quantity' && parseQuantity(pattern ?? '') !== undefined && pattern !== '')
    return wanted(compare(key, '==', value));
  if (pattern === undefined || !isWildcard(pattern)) return equal(key, value, isWanted);
  return wanted(['string', 'unknown'].includes(formOf(key.type)) ? matchesWildcard(asText(key), pattern) : FALSE);
}

/** A list, or one that holds only this value. Which it is may show only in a request. */
function membersOf(term: Term): Term {
  const form = formOf(term.type);
  if (form === 'list') return term;
  if (isScalar(term.type) || form === 'map') return listOf([term]);
  return { ...choose(hasType(term, 'list'), asDyn(term), listOf([term])), type: listType(UNKNOWN_TYPE) };
}

/** Kyverno reads `1-5` and `1Gi!-2Gi` as ranges. */
export function refuseRange(text: string): void {
  if (/^\d[\w.]*!?-\d[\w.]*$/.test(text)) throw new Untranslatable(`it tests the range ${quote(text)}`);
}

/** A string may stand for a list: as JSON, or as its only member. */
function asList(value: Term): Term {
  const text = textOf(value);
  if (text !== undefined) refuseRange(text);
  if (text?.trimStart().startsWith('[')) {
    try {
      return constant(JSON.parse(text));
    } catch {
      return listOf([value]);
    }
  }
  return membersOf(value);
}

function isOneOf(text: Term, choices: readonly Term[]): Term {
  return following(relation(text, 'in', listOf(choices)), [text, ...choices], ([value, ...others]) =>
    value === undefined || others.includes(undefined) ? undefined : others.includes(value),
  );
}

/** Members are compared as text, and a wildcard on either side counts. */
function isAmong(member: Term, list: Term): Term {
  const text = asText(member);
  if (list.items) {
    const choices = list.items.map(asText);
    const isPlain = (choice: Term): boolean => !isWildcard(textOf(choice) ?? '');
    const plain = choices.filter(isPlain);
    const isPlainly =
      plain.length > 1 && !text.constant && !plain.some(({ guard }) => guard)
        ? [isOneOf(text, plain)]
        : plain.map((choice) =>
            and(choice.guard, isPlain(text) ? equal(text, choice) : matchesWildcard(choice, textOf(text)!)),
          );
    return or(
      ...isPlainly,
      ...choices.filter((one) => !isPlain(one)).map((one) => matchesWildcard(text, textOf(one)!)),
    );
  }
  const pattern = textOf(text);
  if (list.type.item?.name === 'string' && !isWildcard(pattern ?? '')) return contains(list, text);
  const query = queryOver(list, 1);
  const choice = asText(query.variable);
  return exists(query, pattern === undefined ? equal(choice, text) : matchesWildcard(choice, pattern));
}

function membership(quantifier: 'any' | 'all', isWanted: boolean): (key: Term, value: Term) => Term {
  return (key, value) => {
    const [keys, list] = [membersOf(key), asList(value)];
    const holds = (member: Term): Term =>
      and(member.guard, isWanted ? isAmong(member, list) : not(isAmong(member, list)));
    if (keys.items) return (quantifier === 'any' ? or : and)(...keys.items.map(holds));
    if (quantifier === 'any' && isWanted && list.items)
      return or(...list.items.map((item) => and(item.guard, isAmong(item, keys))));
    const query = queryOver(keys);
    return (quantifier === 'any' ? exists : all)(query, holds(query.variable));
  };
}

const OPERATORS: Record<string, (key: Term, value: Term) => Term> = {
  equal: (key, value) => equals(key, value, true),
  equals: (key, value) => equals(key, value, true),
  notequal: (key, value) => equals(key, value, false),
  notequals: (key, value) => equals(key, value, false),
  anyin: membership('any', true),
  allin: membership('all', true),
  anynotin: membership('any', false),
  allnotin: membership('all', false),
  in: membership('all', true),
  notin: membership('any', false),
  greaterthan: (key, value) => compare(key, '>', value),
  greaterthanorequals: (key, value) => compare(key, '>=', value),
  lessthan: (key, value) => compare(key, '<', value),
  lessthanorequals: (key, value) => compare(key, '<=', value),
};

function termOfCondition(written: z.infer<typeof condition>, scope: Scope): Term {
  const operator = own(OPERATORS, written.operator.toLowerCase());
  if (!operator) throw new Untranslatable(`it uses the operator ${quote(written.operator)}, which is not imported`);
  const [key, value] = [termOfValue(written.key, scope), termOfValue(written.value, scope)];
  const isThere = and(key.guard, value.guard);
  if (isThere === FALSE) return FALSE;
  if ([key, value].some((side) => scope.configMaps.mayBePattern(side)))
    throw new Untranslatable('it compares with a wildcard or a list that a ConfigMap holds as text');
  return and(isThere, operator(present(key), present(value)));
}

/** Conditions that must all hold. */
export function conditionsOf(written: z.infer<typeof preconditions>, scope: Scope): Term[] {
  const { any, all: every } = Array.isArray(written) ? { any: undefined, all: written } : (written ?? {});
  const terms = (list: z.infer<typeof conditions>): Term[] => list.map((one) => termOfCondition(one, scope));
  return [...terms(every ?? []), ...(any ? [or(...terms(any))] : [])];
}
