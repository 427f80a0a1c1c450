// A CEL expression under construction, with what is known of it before any request.
import { isRecord, mapValues } from '../../kube/json.ts';
import { fieldsOf, UNKNOWN_TYPE, type Type } from '../../kube/model/types.ts';
import type { Read } from './paths.ts';

/** Why no step would do exactly what a rule does. The message speaks of the rule as "it". */
export class Untranslatable extends Error {}

export const PRECEDENCE = { choice: 0, or: 1, and: 2, relation: 3, sum: 4, product: 5, unary: 6, member: 7 } as const;

/** A variable may be used many times in the next one, so a short rule could otherwise fill the memory. */
const MAX_LENGTH = { expression: 10_000, literal: 1_000_000 };

export interface Term {
  /** It may fail where `guard` does not hold. */
  readonly text: string;
  readonly precedence: number;
  readonly type: Type;
  /** The variables of loops that it needs. */
  readonly variables: readonly string[];
  /** The field that it is, if it is no more than that. */
  readonly source?: Read;
  readonly reads: readonly Read[];
  /** Holds where it has a value. Without one, it always has. */
  readonly guard?: Term;
  /** The same as a CEL optional, where that is shorter than asking `guard`. */
  readonly optional?: string;
  /** A list whose `text` gives `[]` where `guard` does not hold. */
  readonly isEmptyIfMissing?: boolean;
  /** CEL's checker does not know its type. */
  readonly isDyn?: boolean;
  readonly constant?: { readonly value: unknown };
  /** What a written map, list or string is made of. */
  readonly fields?: Readonly<Record<string, Term>>;
  readonly items?: readonly Term[];
  readonly parts?: readonly Term[];
  /** Gives the members that a variable has, where they are not those of a CEL value. */
  readonly member?: (key: Term) => Term;
  /** Where `guard` does not hold, the policy's language has null and no error. */
  readonly mayBeNull?: boolean;
  /** What a computed list has for each entry of another. */
  readonly entry?: Term;
  /** The lists that it joins. */
  readonly lists?: readonly Term[];
  /** The map whose keys it lists. */
  readonly keysOf?: Term;
  /** The keys of a map that are null in the policy's language, and missing here. */
  readonly nullKeys?: readonly string[];
  /** The list whose entries it has: all of them, or those that pass a test. */
  readonly selection?: { readonly list: Term; readonly takes?: (entry: Term) => Term };
  /** Its value wherever the field with this CEL text starts with `head`, if that decides it. */
  readonly ifStarting?: (field: string, head: string) => unknown;
  /**
   * It gives a field's text another start where `when` holds, and is that text elsewhere. With `from`, it does so only for
   * a text that starts with that. `head` may have marks for other terms, as `startOf` writes them.
   */
  readonly newStart?: { readonly head: string; readonly when?: Term; readonly from?: string };
  /** A condition that the field with this CEL text starts with `head`. */
  readonly asksStart?: { readonly field: string; readonly head: string };
  /** A condition that the object lacks something, so that adding to the object can only make it false. */
  readonly asksLack?: boolean;
  /** A condition that is never false: it fails the step where the object lacks one of these. */
  readonly failsWithout?: readonly Read[];
  /** It calls a function that refuses some values, such as a text that is not JSON. */
  readonly mayFail?: boolean;
  /** It falls back on an empty constant, where `when` holds. */
  readonly fallback?: { readonly text: string; readonly when: Term };
  /** Of a map that a step has only parts of: its values, or a list and what each entry stands for. */
  readonly values?: readonly Term[] | { readonly list: Term; readonly of: (entry: Term) => Term };
  /** The part of an image reference that it is. */
  readonly imagePart?: string;
  /**
   * Why it gives the same once its value has been written: it only chooses among the fields that it reads, or it has
   * nothing left to do on its own result.
   */
  readonly settles?: 'choice' | 'idempotent';
}

export const STRING: Type = { name: 'string' };
export const INTEGER: Type = { name: 'integer' };
export const BOOLEAN: Type = { name: 'boolean' };
export const MAP: Type = { name: 'map', item: UNKNOWN_TYPE };

export function listType(item: Type): Type {
  return { name: 'list', item };
}

export type Form = 'string' | 'number' | 'boolean' | 'list' | 'map' | 'unknown';

export function formOf(type: Type): Form {
  const { name } = type;
  if (name === 'string' || name === 'Quantity' || name === 'Time') return 'string';
  if (name === 'integer' || name === 'number') return 'number';
  if (name === 'boolean' || name === 'list') return name;
  return name === 'map' || fieldsOf(type) ? 'map' : 'unknown';
}

export function isScalar(type: Type): boolean {
  return type.name === 'IntOrString' || ['string', 'number', 'boolean'].includes(formOf(type));
}

export function readsOf({ reads, source }: Term): readonly Read[] {
  return source ? [...reads, source] : reads;
}

function checkIsValue({ member, source, text }: Term): void {
  if (member && !source) throw new Untranslatable(`it uses ${text} as a whole, and a step has only parts of that`);
}

export function termOf(text: string, type: Type, precedence: number, operands: readonly Term[] = []): Term {
  if (text.length > MAX_LENGTH.expression)
    throw new Untranslatable(`one of its expressions would have over ${MAX_LENGTH.expression} characters`);
  operands.forEach(checkIsValue);
  const variables = [...new Set(operands.flatMap((operand) => operand.variables))];
  return { text, type, precedence, variables, reads: [...new Set(operands.flatMap(readsOf))] };
}

/** A template's tag. A term before a `.` is put in parentheses if it needs them. For any other, see `operand`. */
export function cel(
  type: Type,
  precedence: number = PRECEDENCE.member,
): (texts: TemplateStringsArray, ...values: (Term | string)[]) => Term {
  return (texts, ...values) => {
    const written = values.map((value, index) =>
      typeof value === 'string' ? value : (texts[index + 1]!.startsWith('.') ? operand(value) : value).text,
    );
    const terms = values.filter((value) => typeof value !== 'string');
    return termOf(String.raw({ raw: texts }, ...written), type, precedence, terms);
  };
}

/** In parentheses, if it binds more loosely than this. */
export function operand(term: Term, precedence: number = PRECEDENCE.member): Term {
  return term.precedence < precedence ? { ...term, text: `(${term.text})`, precedence: PRECEDENCE.member } : term;
}

function scalar(value: unknown, type: Type, text = String(value)): Term {
  const precedence = text.startsWith('-') ? PRECEDENCE.unary : PRECEDENCE.member;
  return { text, type, precedence, variables: [], reads: [], constant: { value } };
}

export const TRUE = scalar(true, BOOLEAN);
export const FALSE = scalar(false, BOOLEAN);
export const MISSING: Term = { ...scalar(null, UNKNOWN_TYPE), guard: FALSE };

function celString(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function constant(value: unknown): Term {
  if (value == null) return MISSING;
  if (typeof value === 'boolean') return value ? TRUE : FALSE;
  if (typeof value === 'string') return scalar(value, STRING, celString(value));
  if (Array.isArray(value)) return listOf(value.map(constant));
  if (isRecord(value)) return mapOf(mapValues(value, constant));
  if (typeof value !== 'number' || !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
    throw new Untranslatable(`it has a number beyond ${Number.MAX_SAFE_INTEGER}`);
  return scalar(value, Number.isInteger(value) ? INTEGER : { name: 'number' });
}

/** The text of a term that is a constant string. */
export function textOf(term: Term): string | undefined {
  const value = term.constant?.value;
  return typeof value === 'string' ? value : undefined;
}

export function asDyn(term: Term): Term {
  return term.isDyn ? term : { ...term, text: `dyn(${term.text})`, precedence: PRECEDENCE.member, optional: undefined };
}

function optionalText(term: Term, guard: Term): string {
  if (term === MISSING) return 'optional.none()';
  return term.optional ?? `${operand(guard, PRECEDENCE.or).text} ? optional.of(${term.text}) : optional.none()`;
}

/** Kubernetes' CEL takes values of several types in one literal only if each is `dyn`. */
function memberTexts(members: readonly Term[]): [mark: string, text: string][] {
  const isUniform = members.every(
    ({ constant: known, type }) => known && isScalar(type) && type.name === members[0]?.type.name,
  );
  return members
    .map((member) => (isUniform || members.length === 1 ? member : asDyn(member)))
    .map((member) => (member.guard ? ['?', optionalText(member, member.guard)] : ['', member.text]));
}

function literal(text: string, type: Type, members: readonly Term[], value: unknown): Term {
  if (text.length > MAX_LENGTH.literal)
    throw new Untranslatable(`one of its values has over ${MAX_LENGTH.literal} characters`);
  const operands = members.flatMap((member) => (member.guard ? [member, member.guard] : member));
  const known = members.every((member) => member.constant) ? { value } : undefined;
  return { ...termOf('', type, PRECEDENCE.member, operands), text, constant: known };
}

/** A member without a value is left out. */
export function listOf(items: readonly Term[]): Term {
  const texts = memberTexts(items).map(([mark, text]) => mark + text);
  const [first] = items;
  const type = first && items.every((item) => item.type.name === first.type.name) ? first.type : UNKNOWN_TYPE;
  const value = items.map((item) => item.constant?.value);
  return { ...literal(`[${texts.join(', ')}]`, listType(type), items, value), items };
}

export function mapOf(fields: Readonly<Record<string, Term>>): Term {
  const [keys, members] = [Object.keys(fields), Object.values(fields)];
  const pairs = memberTexts(members).map(([mark, text], index) => `${mark}${celString(keys[index]!)}: ${text}`);
  const value = mapValues(fields, (member) => member.constant?.value);
  return { ...literal(`{${pairs.join(', ')}}`, MAP, members, value), fields };
}

function escaped(text: string): string {
  return text.replaceAll('${{', () => '$${{');
}

/** As it stands in a step's options: as much as possible written out, and the rest in `${{ }}`. */
export function asOption(term: Term): unknown {
  const { fields, items, parts, guard } = term;
  checkIsValue(term);
  if (fields) return mapValues(fields, asOption);
  if (items) return items.map(asOption);
  const text = textOf(term);
  if (term.constant) return text === undefined ? term.constant.value : escaped(text);
  // Beside a `${{`, these would be read as a part of it.
  if (parts && !parts.some((part) => /[${]$/.test(textOf(part) ?? ''))) return parts.map(asOption).join('');
  return `\${{ ${guard ? optionalText(term, guard) : term.text} }}`;
}
