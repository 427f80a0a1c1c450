// The functions of JMESPath and of Kyverno that CEL can say.
import { own } from '../../kube/json.ts';
import { UNKNOWN_TYPE } from '../../kube/model/types.ts';
import { entryAt, exists, field, queryOver } from '../rules/access.ts';
import { union, without } from '../rules/fragment.ts';
import { asText, choose, equal, guarded, isPresent, orElse, present, relation, startsWith } from '../rules/logic.ts';
import {
  BOOLEAN,
  cel,
  constant,
  formOf,
  INTEGER,
  listType,
  mapOf,
  MISSING,
  STRING,
  textOf,
  Untranslatable,
  type Form,
  type Term,
} from '../rules/term.ts';
import { asNumber, isNumber } from './amounts.ts';
import { add, divide, multiply, subtract } from './arithmetic.ts';
import { partOfImage } from './images.ts';
import { matchesRegex, mayRecur, replaceByRegex } from './regex.ts';
import { matchesText } from './wildcards.ts';

function replace(text: Term, old: Term, fresh: Term, times?: Term): Term {
  const [from, to] = [textOf(old), textOf(fresh)];
  const isAll = !times || times.text === '-1';
  const term = isAll
    ? cel(STRING)`${text}.replace(${old}, ${fresh})`
    : cel(STRING)`${text}.replace(${old}, ${fresh}, ${times})`;
  if (!text.source || !from || to === undefined) return term;
  const characters = from.split('').map((wanted) => (one: string) => one === wanted);
  if (isAll && !mayRecur(characters, to)) return { ...term, settles: 'idempotent' };
  return isAll || times.constant?.value ? { ...term, newStart: { head: to, from } } : term;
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

function knownText(term: Term, what: string): string {
  const text = textOf(term);
  if (text === undefined) throw new Untranslatable(`it computes ${what}`);
  return text;
}

function regexReplacement(isLiteral: boolean): FunctionDefinition {
  return [
    ['string', 'unknown', 'unknown'],
    (pattern, text, fresh) =>
      replaceByRegex(asText(text), knownText(pattern, 'a regular expression'), asText(fresh), isLiteral),
  ];
}

/** Text that is no number gives null. */
function toNumber(value: Term): Term {
  if (formOf(value.type) === 'number') return value;
  const text = asText(value);
  return guarded(asNumber(text), isNumber(text));
}

function trim(text: Term, characters: Term): Term {
  const kept = `[^${knownText(characters, 'the characters to trim').replace(/[\\^[\]-]/g, '\\$&')}]`;
  const term = cel(STRING)`${text}.find(${constant(`(?s)${kept}(.*${kept})?`)})`;
  return characters.text === "''" ? text : { ...term, settles: text.source && 'idempotent' };
}

function parseJson(text: Term): Term {
  const known = textOf(text);
  try {
    return known === undefined
      ? { ...cel(UNKNOWN_TYPE)`json.unmarshal(${text})`, isDyn: true }
      : constant(JSON.parse(known));
  } catch (error) {
    throw error instanceof SyntaxError ? new Untranslatable('it calls parse_json() on a text that is not JSON') : error;
  }
}

function lookup(collection: Term, key: Term): Term {
  const index = key.constant?.value;
  if (formOf(key.type) === 'string') return field(collection, key);
  if (typeof index !== 'number' || index < 0) throw new Untranslatable('it computes a position for lookup()');
  return entryAt(collection, index);
}

function items(map: Term, ...names: Term[]): Term {
  const [key, value] = names.map((name) => knownText(name, 'the keys for items()'));
  const item = { name: 'map', item: map.type.item?.name === 'string' ? STRING : UNKNOWN_TYPE };
  return cel({
    ...listType(item),
    listMapKeys: [key!],
  })`${map}.transformList(k, v, {${constant(key)}: dyn(k), ${constant(value)}: dyn(v)})`;
}

function extreme(name: 'min' | 'max'): FunctionDefinition {
  return [['list'], (list) => guarded(cel(list.type.item ?? UNKNOWN_TYPE)`${list}.${name}()`, exists(queryOver(list)))];
}

type FunctionDefinition = readonly [parameters: readonly Form[], translate: (...values: Term[]) => Term];

const FUNCTIONS: Record<string, FunctionDefinition> = {
  length: [['unknown'], (value) => cel(INTEGER)`size(${value})`],
  keys: [['map'], (map) => ({ ...cel(listType(STRING))`${map}.map(k, k)`, keysOf: map })],
  values: [['map'], (map) => cel(listType(map.type.item ?? UNKNOWN_TYPE))`${map}.transformList(k, v, v)`],
  items: [['map', 'string', 'string'], items],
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
  replace_all: [['string', 'string', 'string'], replace],
  replace: [['string', 'string', 'string', 'number'], replace],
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
  pattern_match: [['string', 'unknown'], (pattern, text) => matchesText(asText(text), pattern)],
  trim: [['string', 'string'], trim],
  image_normalize: [['string'], (image) => partOfImage(image, 'reference')!],
  parse_json: [['string'], parseJson],
  lookup: [['unknown', 'unknown'], lookup],
  label_match: [['map', 'map'], (wanted, given) => cel(BOOLEAN)`${wanted}.all(k, v, ${given}[?k] == optional.of(v))`],
  min: extreme('min'),
  max: extreme('max'),
  add: [['unknown', 'unknown'], add],
  subtract: [['unknown', 'unknown'], subtract],
  multiply: [['unknown', 'unknown'], multiply],
  divide: [['unknown', 'unknown'], divide],
  base64_encode: [['string'], (text) => cel(STRING)`base64.encode(bytes(${text}))`],
  base64_decode: [['string'], (text) => cel(STRING)`string(base64.decode(${text}))`],
};

/** Given null, any other function fails. */
export const TAKES_NULL = ['not_null', 'to_number', 'to_string', 'contains', 'lookup', 'min', 'max'];

/** Whether the call fails for some objects that have all of its arguments. */
export function mayFail(name: string, values: readonly Term[]): boolean {
  const [parameters = []] = own(FUNCTIONS, name) ?? [];
  const parses = ['parse_json', 'base64_decode', 'to_boolean', 'regex_match'].includes(name) && !values[0]!.constant;
  // Only a request shows the type of a custom kind's field.
  return parses || parameters.some((form, index) => form !== 'unknown' && formOf(values[index]!.type) === 'unknown');
}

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
