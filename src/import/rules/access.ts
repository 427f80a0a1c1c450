// Terms for the parts of an object: fields, keys and the entries of lists.
import { own } from '../../kube/json.ts';
import { structType, typeAt, UNKNOWN_TYPE, type Type } from '../../kube/model/types.ts';
import { and, isPresent, not, orElse, present, relation } from './logic.ts';
import { ANY, EACH, type Read } from './paths.ts';
import {
  BOOLEAN,
  cel,
  constant,
  FALSE,
  formOf,
  listType,
  MISSING,
  operand,
  PRECEDENCE,
  termOf,
  textOf,
  TRUE,
  type Term,
} from './term.ts';

const RESERVED =
  /^(as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|package|return|true|var|void|while)$/;

function isIdentifier(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name) && (name === 'namespace' || !RESERVED.test(name));
}

/** One of the variables that every expression has. */
export function rootVariable(name: string, type: Type, phase: number): Term {
  return { ...termOf(name, type, PRECEDENCE.member), isDyn: true, source: { place: [name], phase } };
}

function readAt(source: Read | undefined, part: string | symbol): Read | undefined {
  return source && { place: [...source.place, part], phase: source.phase };
}

function isAlwaysThere({ type: parent, source }: Term, key: string, type: Type): boolean {
  const [, top, deeper] = source?.place ?? [];
  if (source && top === undefined && key === 'metadata') return true;
  // Expressions see these as `{}` where the object has none.
  if (top === 'metadata' && deeper === undefined && (key === 'labels' || key === 'annotations')) return true;
  if (parent.item) return false;
  if (key === 'spec') return type !== UNKNOWN_TYPE;
  return !!type.required || type.default !== undefined || (parent.name === 'Container' && key === 'image');
}

export function field(parent: Term, key: string | Term): Term {
  const keyTerm = typeof key === 'string' ? constant(key) : key;
  const name = textOf(keyTerm);
  if (parent.member) return parent.member(keyTerm);
  if (parent.fields && name !== undefined) return own(parent.fields, name) ?? MISSING;
  if (parent === MISSING || !['map', 'unknown'].includes(formOf(parent.type))) return MISSING;

  // A custom kind has the same metadata as any other.
  const isMetadata = name === 'metadata' && parent.type === UNKNOWN_TYPE && parent.source?.place.length === 1;
  const type = isMetadata ? structType('ObjectMeta') : typeAt(parent.type, name ?? '');
  const isDotted = name !== undefined && isIdentifier(name);
  const step = (mark: string): string => (isDotted ? `.${mark}${name}` : `[${mark}${keyTerm.text}]`);
  const { text } = operand(parent);
  const source = readAt(parent.source, name ?? ANY);
  const term = {
    ...termOf(text + step(''), type, PRECEDENCE.member, [{ ...parent, source: undefined }, keyTerm]),
    isDyn: true,
    source,
  };
  if (!parent.guard && name !== undefined && isAlwaysThere(parent, name, type)) return term;
  const optional = parent.guard && !parent.optional ? undefined : (parent.optional ?? text) + step('?');
  const has = (condition: string, precedence: number = PRECEDENCE.member): Term =>
    termOf(condition, BOOLEAN, precedence, [term]);
  const isIn = isDotted
    ? has(`has(${term.text})`)
    : has(`${operand(keyTerm, PRECEDENCE.sum).text} in ${text}`, PRECEDENCE.relation);
  return { ...term, optional, guard: parent.optional ? has(`${optional}.hasValue()`) : and(parent.guard, isIn) };
}

/** Whether the object has it. Expressions see labels and annotations as `{}` where it has none, and see our own record. */
export function isStored(term: Term): Term {
  const [, top, key, deeper] = term.source?.place ?? [];
  if (top !== 'metadata' || deeper !== undefined) return isPresent(term);
  if (key === 'annotations') return and(term.guard, cel(BOOLEAN)`${term}.exists(k, !k.startsWith('patchbay.k8s/'))`);
  return key === 'labels' ? and(term.guard, relation(term, '!=', constant({}))) : isPresent(term);
}

export function fieldAt(root: Term, keys: readonly string[]): Term {
  return keys.reduce(field, root);
}

export interface Loop {
  readonly list: Term;
  readonly variable: Term;
  /** Which entries it takes. */
  readonly filter: Term;
}

function loopWith(list: Term, name: string, mark: symbol): Loop {
  const source = readAt(list.source, mark);
  const variable = termOf(name, list.type.item ?? UNKNOWN_TYPE, PRECEDENCE.member);
  return { list, filter: TRUE, variable: { ...variable, variables: [name], reads: list.reads, source, isDyn: true } };
}

export function isContainerList({ item }: Type): boolean {
  return !!item?.name.endsWith('Container');
}

function nameOfEntries({ source, type }: Term): string {
  if (isContainerList(type)) return 'container';
  const key = source?.place.at(-1);
  const word = typeof key === 'string' ? /[A-Z]?[a-z]+$/.exec(key)?.[0].toLowerCase() : undefined;
  const name = word?.replace(/ies$/, 'y').replace(/(?<=[a-z]{2}[^s])s$/, '') ?? 'item';
  return name.length < 3 || RESERVED.test(name) || /^(object|request|value|type|int|list|map|string)$/.test(name)
    ? 'item'
    : name;
}

/** A loop whose entries are edited. Its variable is a word that the `outer` loops do not use. */
export function loopOver(list: Term, outer: readonly Loop[]): Loop {
  const word = nameOfEntries(list);
  const isTaken = outer.some(({ variable }) => variable.text === word);
  return loopWith(list, isTaken ? `${word}${outer.length + 1}` : word, EACH);
}

/** A loop that only computes a value. Its variable is a letter, which can hide no variable of `loopOver`. */
export function queryOver(list: Term, depth = 0): Loop {
  return loopWith(list, nameOfEntries(list).charAt(0) + (depth > 0 ? depth + 1 : ''), ANY);
}

/** The list of a loop, empty where the object has none. Going through it reads which entries it has, and no more. */
function listOfLoop({ list, variable }: Loop): Term {
  const total = operand(orElse(list, constant([])));
  if (!list.source) return total;
  return { ...total, source: undefined, reads: [...list.reads, readAt(variable.source, '')!] };
}

/** `list.macro(variable, ...)` */
export function comprehension(type: Type, loop: Loop, macro: string, ...parts: Term[]): Term {
  const [entries, name] = [listOfLoop(loop), loop.variable.text];
  const index = macro.startsWith('transform') ? 'index, ' : '';
  const text = `${entries.text}.${macro}(${index}${name}, ${parts.map((part) => part.text).join(', ')})`;
  const term = termOf(text, type, PRECEDENCE.member, [entries, ...parts]);
  return { ...term, variables: term.variables.filter((other) => other !== name || entries.variables.includes(name)) };
}

/** What `body` gives for each entry that the loop takes, and for which it has a value. */
export function mapped(loop: Loop, body: Term): Term {
  const [filter, type] = [and(loop.filter, body.guard), listType(body.type)];
  if (body.text !== loop.variable.text)
    return comprehension(type, loop, 'map', ...(filter === TRUE ? [] : [filter]), present(body));
  if (filter === TRUE) return orElse(loop.list, constant([]));
  const filtered = comprehension(type, loop, 'filter', filter);
  return { ...filtered, reads: termOf('', type, 0, [filtered, body]).reads };
}

export function exists(loop: Loop, condition: Term = TRUE): Term {
  const test = and(loop.filter, condition);
  if (test === FALSE || loop.list === MISSING) return FALSE;
  if (test !== TRUE) return comprehension(BOOLEAN, loop, 'exists', test);
  return loop.list.type.required && !loop.list.guard ? TRUE : relation(listOfLoop(loop), '!=', constant([]));
}

export function all(loop: Loop, condition: Term): Term {
  return condition.constant ? not(exists(loop, not(condition))) : comprehension(BOOLEAN, loop, 'all', condition);
}

/** @param index from the end, if it is negative */
export function entryAt(list: Term, index: number): Term {
  if (list.items && list.items.every(({ guard }) => !guard)) return list.items.at(index) ?? MISSING;
  if (list === MISSING || !['list', 'unknown'].includes(formOf(list.type))) return MISSING;
  const total = operand(orElse(list, constant([])));
  const position = index < 0 ? `size(${total.text}) - ${-index}` : `${index}`;
  const type = list.type.item ?? UNKNOWN_TYPE;
  const operands = [list.source ? { ...list, source: undefined } : list];
  const term = {
    ...termOf(`${total.text}[${position}]`, type, PRECEDENCE.member, operands),
    source: readAt(list.source, ANY),
    isDyn: true,
  };
  if (list.type.required && !list.guard && (index === 0 || index === -1)) return term;
  const optional = index === -1 ? `${total.text}.last()` : `${total.text}[?${position}]`;
  const guard = termOf(`${optional}.hasValue()`, BOOLEAN, PRECEDENCE.member, [
    { ...term, source: readAt(term.source, '') },
  ]);
  return { ...term, guard, optional };
}
