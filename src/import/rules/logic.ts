// Conditions and choices. What is known before any request is worked out here, which keeps the expressions short.
import { jsonEqual } from '../../kube/json.ts';
import {
  asDyn,
  BOOLEAN,
  cel,
  constant,
  FALSE,
  formOf,
  MISSING,
  operand,
  PRECEDENCE,
  readsOf,
  STRING,
  termOf,
  textOf,
  TRUE,
  Untranslatable,
  type Term,
} from './term.ts';

function joined(operator: 'and' | 'or', conditions: readonly (Term | undefined)[]): Term {
  const [neutral, decisive] = operator === 'and' ? [TRUE, FALSE] : [FALSE, TRUE];
  const given = conditions.filter((condition) => condition !== undefined).filter(({ text }) => text !== neutral.text);
  if (given.some(({ text }) => text === decisive.text)) return decisive;
  const distinct = [...new Map(given.map((condition) => [condition.text, condition])).values()];
  if (distinct.length < 2) return distinct[0] ?? neutral;
  const texts = distinct.map((condition) => operand(condition, PRECEDENCE[operator]).text);
  const term = termOf(texts.join(operator === 'and' ? ' && ' : ' || '), BOOLEAN, PRECEDENCE[operator], given);
  const decides = operator === 'or';
  return following(term, distinct, (values) =>
    values.includes(decides) ? decides : values.includes(undefined) ? undefined : !decides,
  );
}

/** Passes on what a field's start tells of the operands. A value that it does not tell is undefined. */
export function following(term: Term, operands: readonly Term[], combine: (values: unknown[]) => unknown): Term {
  if (!operands.some(({ ifStarting }) => ifStarting)) return term;
  return {
    ...term,
    ifStarting: (field, head) => combine(operands.map((one) => one.constant?.value ?? one.ifStarting?.(field, head))),
  };
}

export const and = (...conditions: (Term | undefined)[]): Term => joined('and', conditions);
export const or = (...conditions: Term[]): Term => joined('or', conditions);

/** `and`, for conditions that a rule tests in this order. CEL's `&&` would drop a failure beside a later `false`. */
export function andInOrder(conditions: readonly Term[]): Term {
  const [whole, index] = [and(...conditions), conditions.findIndex(({ failsWithout }) => failsWithout)];
  if (index < 0 || whole === FALSE) return whole;
  const earlier = conditions.slice(0, index);
  const later = andInOrder(conditions.slice(index + 1).filter(({ text }) => !earlier.some((one) => one.text === text)));
  return and(...earlier, later === TRUE ? conditions[index] : choose(conditions[index]!, later, FALSE));
}

export function not(condition: Term): Term {
  if (condition.constant) return constant(!condition.constant.value);
  const term = cel(BOOLEAN, PRECEDENCE.unary)`!${operand(condition)}`;
  return following(term, [condition], ([value]) => (value === undefined ? undefined : !value));
}

export function relation(left: Term, operator: string, right: Term): Term {
  const [first, second] = [operand(left, PRECEDENCE.sum), operand(right, PRECEDENCE.sum)];
  return cel(BOOLEAN, PRECEDENCE.relation)`${first} ${operator} ${second}`;
}

/** Values of two types are unequal. CEL would refuse to compare them, where it knows the types. */
export function equal(left: Term, right: Term, isWanted = true): Term {
  if (left.constant && right.constant)
    return constant(jsonEqual(left.constant.value, right.constant.value) === isWanted);
  const forms = [formOf(left.type), formOf(right.type)];
  if (forms[0] !== forms[1] && !forms.includes('unknown')) return constant(!isWanted);
  const isMixedNumbers = forms[0] === 'number' && left.type.name !== right.type.name;
  const term = relation(isMixedNumbers ? asDyn(left) : left, isWanted ? '==' : '!=', right);
  return following(term, [left, right], ([one, other]) =>
    one === undefined || other === undefined ? undefined : jsonEqual(one, other) === isWanted,
  );
}

const MARK = '\ue000';

/** The text that these parts start with, up to one that reads the object. Any other computed part is a mark. */
function startOf(parts: readonly Term[]): string {
  const end = parts.findIndex(
    (part) => part.variables.length > 0 || readsOf(part).some(({ place }) => place[0] === 'object'),
  );
  return parts
    .slice(0, end < 0 ? undefined : end)
    .map((part) => textOf(part) ?? MARK + part.text + MARK)
    .join('');
}

/** As much of a start as is known before any request. */
export function knownStart(head: string): string {
  return head.split(MARK)[0]!;
}

export function startsWith(text: Term, start: Term): Term {
  const [term, parts] = [cel(BOOLEAN)`${text}.startsWith(${start})`, start.parts ?? [start]];
  const wanted = startOf(parts);
  if (!parts.every((part) => part.constant ?? startOf([part]))) return term;
  const decide = (head: string): boolean | undefined => {
    const [one, other] = [knownStart(head), knownStart(wanted)];
    return head.startsWith(wanted) || (one.startsWith(other) || other.startsWith(one) ? undefined : false);
  };
  const ifStarting = (field: string, head: string): unknown => (field === text.text ? decide(head) : undefined);
  return { ...term, ifStarting, asksStart: { field: text.text, head: wanted } };
}

export function choose(condition: Term, then: Term, otherwise: Term): Term {
  if (condition.constant) return condition.constant.value ? then : otherwise;
  const [test, first] = [operand(condition, PRECEDENCE.or), operand(then, PRECEDENCE.or)];
  const term = cel(then.type, PRECEDENCE.choice)`${test} ? ${first} : ${otherwise}`;
  return { ...term, isDyn: then.isDyn || otherwise.isDyn };
}

export function isPresent(term: Term): Term {
  return term.guard ?? TRUE;
}

/** The term, where the caller has seen to it that it has a value. */
export function present(term: Term): Term {
  return term.guard ? { ...term, guard: undefined, optional: undefined } : term;
}

export function guarded(term: Term, ...conditions: (Term | undefined)[]): Term {
  const guard = and(...conditions);
  if (guard === FALSE) return MISSING;
  if (guard === TRUE) return term;
  const { variables, reads } = termOf('', term.type, 0, [{ ...term, source: undefined }, guard]);
  const { text, precedence, type, source, isDyn, settles, newStart } = term;
  return { text, precedence, type, source, isDyn, settles, newStart, guard, variables, reads };
}

/** The term's value or, where it has none, the other's. */
export function orElse(term: Term, other: Term): Term {
  if (!term.guard) return term;
  if (term.guard === FALSE) return other;
  if (other === MISSING) return term;
  if (term.isEmptyIfMissing && other.items?.length === 0) return present(term);
  const guard = or(term.guard, isPresent(other));
  if (!term.optional || (other.guard && !other.optional)) return guarded(choose(term.guard, term, other), guard);
  const text = `${term.optional}.orValue(${other.text})`;
  const value = { ...termOf(text, term.type, PRECEDENCE.member, [term, other]), isDyn: true };
  if (!other.guard) return value;
  // `orValue` would evaluate the other even where it is not needed.
  const optional = `${term.optional}.or(${other.optional})`;
  return { ...guarded({ ...value, text: `${optional}.value()` }, cel(BOOLEAN)`${optional}.hasValue()`), optional };
}

/** Whether both have a value, and the same. */
export function isSame(left: Term, right: Term): Term {
  const isShort = left.optional && formOf(left.type) === 'string' && textOf(right);
  return isShort ? equal(orElse(left, constant('')), right) : and(left.guard, right.guard, equal(left, right));
}

export function asText(term: Term): Term {
  if (term === MISSING) throw new Untranslatable('it puts a variable that never has a value into a string');
  const form = formOf(term.type);
  if (form === 'list' || form === 'map') throw new Untranslatable('it writes a list or a map as JSON');
  if (form === 'string') return term;
  if (term.constant) return constant(term.text);
  if (term.type.name !== 'number') return guarded(cel(STRING)`string(${term})`, term.guard);
  // CEL writes a double from a million up with an exponent, and JSON does not.
  const whole = cel(BOOLEAN, PRECEDENCE.relation)`double(int(${term})) == double(${term})`;
  return guarded(cel(STRING, PRECEDENCE.choice)`${whole} ? string(int(${term})) : string(${term})`, term.guard);
}

/** A part without a value fails the step. */
export function concatenation(given: readonly Term[]): Term {
  const parts = given.flatMap((part) => part.parts ?? present(asText(part))).filter((part) => textOf(part) !== '');
  if (parts.every((part) => part.constant)) return constant(parts.map(textOf).join(''));
  if (parts.length === 1) return parts[0]!;
  const text = parts.map((part) => operand(part, PRECEDENCE.sum).text).join(' + ');
  const head = startOf(parts);
  return { ...termOf(text, STRING, PRECEDENCE.sum, parts), parts, newStart: head ? { head } : undefined };
}

export function isWildcard(pattern: string): boolean {
  return /[*?]/.test(pattern);
}

/** In the pattern, `*` is any run of characters and `?` is one. */
export function matchesWildcard(text: Term, pattern: string): Term {
  if (!isWildcard(pattern)) return equal(text, constant(pattern));
  if (/^\*+$/.test(pattern)) return TRUE;
  if (pattern === '?*' || pattern === '*?') return text.type.required ? TRUE : equal(text, constant(''), false);
  const [, head, core, tail] = /^(\*?)([^*?]+)(\*?)$/.exec(pattern) ?? [];
  const known = textOf(text);
  if (core !== undefined) {
    const method = head && tail ? 'includes' : head ? 'endsWith' : 'startsWith';
    if (known !== undefined) return constant(known[method](core));
    if (!head) return startsWith(text, constant(core));
    return cel(BOOLEAN)`${text}.${method.replace('includes', 'contains')}(${constant(core)})`;
  }
  const source = pattern.replace(/[^\w\s/:@=,-]/g, (mark) => {
    return mark === '*' ? '.*' : mark === '?' ? '.' : mark < '\x7f' ? `\\${mark}` : mark;
  });
  return cel(BOOLEAN)`${text}.matches(${constant(`(?s)^${source}$`)})`;
}
