// The functions of JMESPath and of Kyverno that CEL can say.
import { own } from '../../kube/json.ts';
import { UNKNOWN_TYPE } from '../../kube/model/types.ts';
import { field } from '../rules/access.ts';
import { union, without } from '../rules/fragment.ts';
import {
  asText,
  choose,
  equal,
  guarded,
  isPresent,
  matchesWildcard,
  orElse,
  present,
  relation,
  startsWith,
} from '../rules/logic.ts';
import {
  BOOLEAN,
  cel,
  constant,
  formOf,
  INTEGER,
  listType,
  mapOf,
  MISSING,
  operand,
  PRECEDENCE,
  STRING,
  textOf,
  Untranslatable,
  type Form,
  type Term,
} from '../rules/term.ts';

/** One character of a regular expression, in the syntax that Go and JavaScript share. */
const CHARACTER = /\\[-./dw]|\[\^?(?:a-z|A-Z|0-9|[\w./:@]|\\[-./dw])+-?\]|[\w./:@-]/g;

/** JavaScript's matcher backtracks. */
const MAX = { length: 200, repetitions: 2, choices: 8 };

/** What follows the `^`, if that holds for the whole pattern and the pattern is simple. */
function afterAnchor(pattern: string): string | undefined {
  const start = pattern.slice(1).replaceAll('(?:', '(');
  const shape = start.replace(CHARACTER, 'c');
  const count = (marks: RegExp): number => shape.match(marks)?.length ?? 0;
  const isSmall = pattern.length <= MAX.length && count(/[*+]/g) <= MAX.repetitions && count(/[?|]/g) <= MAX.choices;
  return isSmall && pattern.startsWith('^') && /^(c[*+?]?|\((c[*+?]?|\|)+\)\??)+$/.test(shape) ? start : undefined;
}

/** Whether some text that starts with `head` may match: the end of `head` stands in for any further character. */
function mayMatch(start: string, head: string): boolean {
  return head.length > MAX.length || new RegExp(`^${start.replace(CHARACTER, '(?:$&|$$)')}`, 's').test(head);
}

function matchesStart(text: Term, pattern: Term, start: string | undefined): Term {
  const term = cel(BOOLEAN)`${text}.matches(${pattern})`;
  if (start === undefined) return term;
  return { ...term, ifStarting: (field, head) => (field === text.text && !mayMatch(start, head) ? false : undefined) };
}

function matchesRegex(text: Term, pattern: Term): Term {
  return matchesStart(text, pattern, afterAnchor(textOf(pattern)?.replace(/\$$/, '') ?? ''));
}

/**
 * CEL can find a regular expression, but not replace one. This takes `^start` with a plain replacement, and `^start(.*)`
 * with one that ends in that last group.
 */
function replaceStart(text: Term, pattern: string, replacement: string, isLiteral: boolean): Term {
  const front = pattern.replace(/\(\.\*\)\$?$/, '');
  const start = afterAnchor(front);
  const lastGroup = (front.match(/\((?!\?)/g)?.length ?? 0) + 1;
  const head =
    front === pattern ? replacement : replacement.replace(new RegExp(`\\$(${lastGroup}|\\{${lastGroup}\\})$`), '');
  const keepsRest = front === pattern || (!isLiteral && head !== replacement);
  if (start === undefined || !keepsRest || (!isLiteral && head.includes('$'))) {
    throw new Untranslatable(
      'it replaces more than the start of a text by a regular expression; for registries, an `images` step can do its job',
    );
  }
  const when = matchesStart(text, constant(pattern), start);
  const rest = cel(STRING)`${text}.substring(size(${text}.find(${constant(front)})))`;
  const replaced = choose(when, cel(STRING, PRECEDENCE.sum)`${constant(head)} + ${rest}`, text);
  // All that comes before the first slash is replaced, by itself in the next round.
  const [, slash] = /^\[\^\/\][+*](\/?)$/.exec(start) ?? [];
  const isFinal = text.source && slash !== undefined && new RegExp(`^[^/]+${slash}$`).test(head);
  // Only the field's own text keeps its start where nothing matches.
  return { ...replaced, newStart: text.source && { head, when }, settles: isFinal ? 'idempotent' : undefined };
}

/** Whether replacing can leave, or bring about, another `old`: as a part of `fresh`, or across one of its ends. */
function mayRecur(old: string, fresh: string): boolean {
  if (old === '' || fresh.includes(old) || (old.length > 1 && old.includes(fresh))) return true;
  for (let length = 1; length < old.length; length++) {
    if (fresh.endsWith(old.slice(0, length)) || fresh.startsWith(old.slice(-length))) return true;
  }
  return false;
}

function replaceAll(text: Term, old: Term, fresh: Term): Term {
  const [from, to] = [textOf(old), textOf(fresh)];
  const isFinal = text.source && from !== undefined && to !== undefined && !mayRecur(from, to);
  return { ...cel(STRING)`${text}.replace(${old}, ${fresh})`, settles: isFinal ? 'idempotent' : undefined };
}

export function hasType(value: Term, name: 'string' | 'list'): Term {
  return relation(cel(UNKNOWN_TYPE)`type(${value})`, '==', cel(UNKNOWN_TYPE)`${name}`);
}

export function contains(subject: Term, sought: Term): Term {
  if (subject.keysOf) return isPresent(field(subject.keysOf, sought));
  const form = formOf(subject.type);
  if (form === 'string') return cel(BOOLEAN)`${subject}.contains(${sought})`;
  const isIn = relation(sought, 'in', subject);
  if (form === 'list') return isIn;
  return choose(hasType(subject, 'string'), contains({ ...subject, type: STRING }, sought), isIn);
}

function merge(base: Term, written: Term): Term {
  if (!written.fields) throw new Untranslatable('it merges two computed maps');
  const entries = Object.entries(written.fields);
  const given = Object.fromEntries(entries.filter(([, value]) => value !== MISSING));
  const others = without(base, Object.keys(written.fields));
  const merged = Object.keys(given).length > 0 ? union(others, mapOf(given)) : others;
  return { ...merged, nullKeys: entries.filter(([, value]) => value === MISSING).map(([key]) => key) };
}

function arithmetic(operator: string, precedence: number): Definition {
  return [
    ['number', 'number'],
    (left, right) => {
      if (left.type.name !== 'integer' || right.type.name !== 'integer')
        throw new Untranslatable('it does arithmetic on other values than whole numbers');
      return cel(INTEGER, precedence)`${operand(left, precedence)} ${operator} ${operand(right, precedence + 1)}`;
    },
  ];
}

function knownText(term: Term, what: string): string {
  const text = textOf(term);
  if (text === undefined) throw new Untranslatable(`it computes ${what}`);
  return text;
}

function regexReplacement(isLiteral: boolean): Definition {
  return [
    ['string', 'string', 'string'],
    (pattern, text, fresh) =>
      replaceStart(text, knownText(pattern, 'a regular expression'), knownText(fresh, 'a replacement'), isLiteral),
  ];
}

const NUMBER = constant('^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$');

/** Text that is no number gives null. */
function toNumber(value: Term): Term {
  if (formOf(value.type) === 'number') return value;
  const text = asText(value);
  return guarded(cel({ name: 'number' })`double(${text})`, cel(BOOLEAN)`${text}.matches(${NUMBER})`);
}

type Definition = readonly [parameters: readonly Form[], translate: (...values: Term[]) => Term];

const FUNCTIONS: Record<string, Definition> = {
  length: [['unknown'], (value) => cel(INTEGER)`size(${value})`],
  keys: [['map'], (map) => ({ ...cel(listType(STRING))`${map}.map(k, k)`, keysOf: map })],
  values: [['map'], (map) => cel(listType(map.type.item ?? UNKNOWN_TYPE))`${map}.transformList(k, v, v)`],
  merge: [['map', 'map'], merge],
  contains: [['unknown', 'unknown'], contains],
  join: [['string', 'list'], (glue, list) => cel(STRING)`${list}.join(${glue})`],
  to_string: [['unknown'], asText],
  to_number: [['unknown'], toNumber],
  to_boolean: [['string'], (text) => cel(BOOLEAN)`bool(${text}.lowerAscii())`],
  to_upper: [['string'], (text) => cel(STRING)`${text}.upperAscii()`],
  to_lower: [['string'], (text) => ({ ...cel(STRING)`${text}.lowerAscii()`, settles: text.source && 'idempotent' })],
  starts_with: [['string', 'string'], startsWith],
  ends_with: [['string', 'string'], (text, tail) => cel(BOOLEAN)`${text}.endsWith(${tail})`],
  equal_fold: [
    ['string', 'string'],
    (left, right) => equal(cel(STRING)`${left}.lowerAscii()`, cel(STRING)`${right}.lowerAscii()`),
  ],
  split: [['string', 'string'], (text, mark) => cel(listType(STRING))`${text}.split(${mark})`],
  replace_all: [['string', 'string', 'string'], replaceAll],
  replace: [
    ['string', 'string', 'string', 'number'],
    (text, old, fresh, times) =>
      times.text === '-1' ? replaceAll(text, old, fresh) : cel(STRING)`${text}.replace(${old}, ${fresh}, ${times})`,
  ],
  trim_prefix: [
    ['string', 'string'],
    (text, head) => choose(startsWith(text, head), cel(STRING)`${text}.substring(size(${head}))`, text),
  ],
  truncate: [
    ['string', 'number'],
    (text, length) =>
      choose(relation(cel(INTEGER)`size(${text})`, '>', length), cel(STRING)`${text}.substring(0, ${length})`, text),
  ],
  regex_match: [['string', 'unknown'], (pattern, text) => matchesRegex(asText(text), pattern)],
  regex_replace_all: regexReplacement(false),
  regex_replace_all_literal: regexReplacement(true),
  pattern_match: [
    ['string', 'unknown'],
    (pattern, text) => matchesWildcard(asText(text), knownText(pattern, 'a wildcard')),
  ],
  add: arithmetic('+', PRECEDENCE.sum),
  subtract: arithmetic('-', PRECEDENCE.sum),
  multiply: arithmetic('*', PRECEDENCE.product),
};

/** A call that is given no value has none. */
export function callFunction(name: string, values: readonly Term[]): Term {
  if (name === 'not_null') return values.reduceRight((later, value) => orElse(value, later), constant(null));
  const [parameters, translate] = own(FUNCTIONS, name) ?? [];
  if (!parameters || !translate) throw new Untranslatable(`it calls ${name}(), which has no exact match in CEL`);
  const fits = (form: Form, index: number): boolean =>
    [form, formOf(values[index]!.type)].includes('unknown') || form === formOf(values[index]!.type);
  if (values.length !== parameters.length || !parameters.every(fits))
    throw new Untranslatable(`it calls ${name}() with arguments for which CEL has no exact match`);
  if (values.includes(MISSING)) return MISSING;
  const result = translate(...values.map(present));
  return guarded(result, ...values.map(({ guard }) => guard), result.guard);
}
