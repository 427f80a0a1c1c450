// JMESPath's syntax tree as a term. Its null is a term without a value.
import jmespath from 'jmespath';
import { UNKNOWN_TYPE } from '../../kube/model/types.ts';
import { messageOf, quote } from '../../kube/text.ts';
import { entryAt, field, isStored, mapped, queryOver } from '../rules/access.ts';
import { and, choose, equal, guarded, isPresent, isSame, not, or, orElse, present, relation } from '../rules/logic.ts';
import {
  asDyn,
  cel,
  constant,
  FALSE,
  formOf,
  INTEGER,
  isScalar,
  listOf,
  listType,
  MAP,
  mapOf,
  MISSING,
  operand,
  PRECEDENCE,
  TRUE,
  Untranslatable,
  type Term,
} from '../rules/term.ts';
import { callFunction, mayFail, TAKES_NULL } from './functions.ts';

/** Bounds an expression, since the parser and the translation both recurse. */
const MAX_LENGTH = 2000;

/** Gives a string of the expression, in which Kyverno has put variables before it reads the whole. */
type StringReader = (text: string) => Term;

const EMPTY = { string: '', boolean: false, list: [], map: {} };

/** The value of this term's type that counts as false. Null if it has none, and undefined if its type is not known. */
function falseValueOf({ type }: Term): Term | null | undefined {
  const form = formOf(type);
  if (form === 'unknown') return undefined;
  return form === 'number' || type.name === 'Quantity' ? null : constant(EMPTY[form]);
}

function isTruthy(term: Term): Term {
  const empty = falseValueOf(term);
  if (term === MISSING || empty === null) return isPresent(term);
  if (empty === FALSE) return and(term.guard, present(term));
  const empties = Object.values(EMPTY).map(constant);
  const isFilled = (value: Term): Term =>
    empty ? equal(value, empty, false) : not(relation(value, 'in', listOf(empties)));
  return isFilled(orElse(term, empty ?? FALSE));
}

function either(left: Term, right: Term): Term {
  if (left.constant) return isTruthy(left) === TRUE ? left : right;
  if (formOf(left.type) === 'boolean' && formOf(right.type) === 'boolean') return or(isTruthy(left), isTruthy(right));
  const empty = falseValueOf(left);
  const isOnlyMissing = empty === null || empty?.text === right.text;
  const isChoice = [left, right].every(
    ({ source, constant: known, settles }) => source ?? known ?? settles === 'choice',
  );
  const isOneForm = formOf(left.type) === formOf(right.type);
  const test = isTruthy(left);
  const selection = left.selection ?? (left.source && { list: left });
  if (right === MISSING) return { ...guarded(left, test), selection };
  const isMixedNumbers = isOneForm && formOf(left.type) === 'number' && left.type.name !== right.type.name;
  const chosen = isOnlyMissing
    ? orElse(left, isMixedNumbers ? asDyn(right) : right)
    : guarded(choose(test, isOneForm ? left : asDyn(left), right), or(test, isPresent(right)));
  if (chosen === left) return left;
  const isEmpty = empty && empty !== FALSE ? equal(orElse(left, empty), empty) : not(test);
  return {
    ...chosen,
    selection: right.items?.length === 0 ? selection : undefined,
    type: isOneForm ? { ...left.type, required: false } : UNKNOWN_TYPE,
    settles: isChoice ? 'choice' : undefined,
    fallback: right.constant && isTruthy(right) === FALSE ? { text: right.text, when: isEmpty } : undefined,
  };
}

function compare(name: string, left: Term, right: Term): Term {
  if (name !== 'EQ' && name !== 'NE') {
    // JMESPath orders only numbers.
    if ([left, right].some(({ type }) => !['number', 'unknown'].includes(formOf(type)))) return MISSING;
    const operator = { LT: '<', LTE: '<=', GT: '>', GTE: '>=' }[name] ?? name;
    return guarded(relation(left, operator, right), left.guard, right.guard);
  }
  if (left === MISSING || right === MISSING) {
    const isThere = isStored(left === MISSING ? right : left);
    return name === 'EQ' ? not(isThere) : isThere;
  }
  const areMissing = and(not(isPresent(left)), not(isPresent(right)));
  if (!left.guard && !right.guard) return equal(left, right, name === 'EQ');
  const isEqual = or(areMissing, isSame(left, right));
  return name === 'EQ' ? isEqual : not(isEqual);
}

/** Of a custom kind, only a request shows whether a list's entries are lists. */
function mayHoldLists({ type: { item = UNKNOWN_TYPE }, items }: Term): boolean {
  const types = items?.filter((one) => one !== MISSING).map(({ type }) => type) ?? [item];
  return types.some((type) => !isScalar(type) && formOf(type) !== 'map');
}

function flattened(list: Term): Term {
  // A bare `[]` is no empty list: it flattens the current value, which at the top is a map.
  if (list === MISSING || !['list', 'unknown'].includes(formOf(list.type))) return MISSING;
  const total = (term: Term): Term => operand(orElse(term, constant([])), PRECEDENCE.sum);
  if (list.items?.length && list.items.every((item) => item === MISSING || formOf(item.type) === 'list')) {
    const lists = list.items.filter((item) => item !== MISSING);
    const [first = constant([]), ...others] = lists.map(total);
    const sum = others.reduce(
      (front, back) => cel(listType(back.type.item!), PRECEDENCE.sum)`${front} + ${back}`,
      first,
    );
    return { ...sum, lists };
  }
  const inner = list.type.item;
  const isNested = inner?.name === 'list';
  if (!isNested && !mayHoldLists(list)) return list;
  const members = isNested ? 'l' : '(type(l) == list ? dyn(l) : [l])';
  // CEL has no flatten, but it walks a map in the order of its keys.
  const numbered = `${members}.transformMapEntry(j, e, {i * 1000000 + j: e})`;
  const entries = cel(MAP)`${total(list)}.transformMapEntry(i, l, ${numbered})`;
  const flat = guarded(cel(listType(inner?.item ?? UNKNOWN_TYPE))`${entries}.transformList(k, e, e)`, list.guard);
  if (isNested) return { ...flat, isEmptyIfMissing: true };
  // A loop that edits the entries takes them for maps, and a query reads only the fields that it names.
  const selection = list.selection ?? (list.source && { list });
  return { ...flat, isEmptyIfMissing: true, selection, ...(list.source && { source: list.source, reads: list.reads }) };
}

function sliced(list: Term, [start, end, step]: readonly (number | null)[]): Term {
  if ((step ?? 1) !== 1) throw new Untranslatable('it has a slice with a step');
  if (formOf(list.type) === 'unknown') throw new Untranslatable('it slices a value that may be no list');
  if (list === MISSING || formOf(list.type) !== 'list') return MISSING;
  const whole = present(list);
  const bound = (operator: string, index: number | null | undefined): Term | undefined => {
    if (index == null) return undefined;
    const position = index < 0 ? cel(INTEGER, PRECEDENCE.sum)`size(${whole}) - ${constant(-index)}` : constant(index);
    return relation(cel(INTEGER)`at`, operator, position);
  };
  const isInside = and(bound('>=', start), bound('<', end));
  return guarded(
    cel(listType(list.type.item ?? UNKNOWN_TYPE))`${whole}.transformList(at, e, ${isInside}, e)`,
    list.guard,
  );
}

class Translation {
  private depth = 0;
  /** Whether it has read a variable that may be null. */
  readsNull = false;
  /** Whether it has called a function that may fail, or read a variable that does. */
  mayFail = false;

  constructor(private readonly readString: StringReader) {}

  private projected(
    list: Term,
    body: jmespath.Node | undefined,
    filter?: jmespath.Node,
    view = (entry: Term): Term => entry,
  ): Term {
    if (list === MISSING || !['list', 'unknown'].includes(formOf(list.type))) return MISSING;
    if (body?.type === 'Identity' && !filter) return view(list);
    const query = queryOver(list, this.depth++);
    const takes = (entry: Term): Term => (filter ? isTruthy(this.termOf(filter, entry)) : TRUE);
    const entry = this.termOf(body, view(query.variable));
    const result = {
      ...mapped({ ...query, filter: takes(query.variable) }, entry),
      entry,
      selection: body?.type === 'Identity' && list.source ? { list: list.selection?.list ?? list, takes } : undefined,
    };
    this.depth--;
    return list.guard ? { ...result, guard: list.guard, isEmptyIfMissing: true } : result;
  }

  termOf(node: jmespath.Node | undefined, current: Term): Term {
    if (!node) throw new Untranslatable('it has an expression that ends too soon');
    const [first, second, third] = node.children ?? [];
    const of = (child: jmespath.Node | undefined): Term => this.termOf(child, current);
    switch (node.type) {
      case 'Identity':
      case 'Current':
        return current;
      case 'Literal':
        return typeof node.value === 'string' ? this.readString(node.value) : constant(node.value);
      case 'Field': {
        // Authors write `null` and `""` for the values. They name fields, which nothing has, and so give null.
        const found = node.name === 'null' || node.name === '' ? MISSING : field(current, this.readString(node.name));
        this.readsNull ||= !!found.mayBeNull;
        this.mayFail ||= !!found.mayFail;
        return found;
      }
      case 'Subexpression':
      case 'IndexExpression':
      case 'Pipe':
        return this.termOf(second, of(first));
      case 'Index':
        return entryAt(current, node.value as number);
      case 'Slice':
        return sliced(current, node.children as unknown as (number | null)[]);
      case 'Flatten':
        return flattened(of(first));
      case 'Projection':
        return this.projected(of(first), second);
      case 'FilterProjection':
        return this.projected(of(first), second, third);
      case 'ValueProjection': {
        const map = of(first);
        if (!map.values) return this.projected(callFunction('values', [map]), second);
        if ('list' in map.values) return this.projected(map.values.list, second, undefined, map.values.of);
        return listOf(map.values.map((value) => this.termOf(second, value)));
      }
      case 'MultiSelectList':
        return listOf(node.children!.map(of));
      case 'MultiSelectHash':
        return mapOf(Object.fromEntries(node.children!.map(({ name, value }) => [name, of(value as jmespath.Node)])));
      case 'Comparator':
        return compare(node.name, of(first), of(second));
      case 'OrExpression':
        return either(of(first), of(second));
      case 'AndExpression': {
        const [left, right] = [of(first), of(second)];
        if (left.type.name === 'boolean' && right.type.name === 'boolean') return and(isTruthy(left), isTruthy(right));
        // Where the left side is false, it is the result; no use of that tells it from null.
        return guarded(
          { ...right, source: undefined, constant: undefined, optional: undefined },
          isTruthy(left),
          right.guard,
        );
      }
      case 'NotExpression':
        return not(isTruthy(of(first)));
      case 'Function': {
        const values = node.children!.map(of);
        const result = callFunction(node.name, values);
        this.mayFail ||= mayFail(node.name, values);
        return node.name === 'to_string' && !failsIfMissing(node) ? orElse(result, constant('null')) : result;
      }
      default:
        throw new Untranslatable("it uses JMESPath's &, which CEL lacks");
    }
  }
}

/** Kyverno's JMESPath fails for a plain path with a missing key, and for a function that is given null. */
function failsIfMissing({ type, name, value, children = [] }: jmespath.Node): boolean {
  if (type === 'Subexpression' || type === 'IndexExpression') return children.every(failsIfMissing);
  const last = children.at(-1);
  if (type === 'Pipe' || (type === 'Function' && name === 'to_string'))
    return last?.type === 'Function' && failsIfMissing(last);
  // A list that is there has a first and a last entry.
  if (type === 'Index') return value === 0 || value === -1;
  return type === 'Field' || (type === 'Function' && !TAKES_NULL.includes(name));
}

/** Where the result's guard does not hold, Kyverno fails the rule, unless the result has `mayBeNull`. */
export function translateJmesPath(source: string, current: Term, readString: StringReader): Term {
  if (source.length > MAX_LENGTH) throw new Untranslatable(`one of its expressions has over ${MAX_LENGTH} characters`);
  let tree: jmespath.Node;
  try {
    tree = jmespath.compile(source);
  } catch (error) {
    throw new Untranslatable(`${quote(source.trim())} is not JMESPath: ${messageOf(error)}`, { cause: error });
  }
  const translation = new Translation(readString);
  const found = translation.termOf(tree, current);
  const isFallible = (translation.mayFail || current.mayFail) && !found.constant && !found.member;
  const term = isFallible ? { ...found, mayFail: true } : found;
  const mayBeNull = translation.readsNull || !!current.mayBeNull || !failsIfMissing(tree);
  return term.guard && term !== MISSING ? { ...term, mayBeNull } : term;
}
