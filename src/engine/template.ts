// `${{ }}` in the string values of a step's options.
import { isRecord, setOwn, type JsonRecord, type Path } from '../kube/json.ts';
import type { Container } from '../kube/objects.ts';
import { messageOf, quote, shorten } from '../kube/text.ts';
import type { Scope } from './attributes.ts';
import { compileExpression, compilePolicyExpression, mayRead, type Expression } from './expression.ts';
import { StepFailure } from './failure.ts';

const OPEN = '${{';

/** The index of the `}}` that ends an expression. Braces of map literals and inside CEL strings do not end it. */
function findEnd(text: string, start: number): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === '"' || character === "'") {
      const closing = text.startsWith(character.repeat(3), index) ? character.repeat(3) : character;
      const raw = /[rR]/.test(text.charAt(index - 1));
      index += closing.length;
      while (index < text.length && !text.startsWith(closing, index)) index += !raw && text[index] === '\\' ? 2 : 1;
      index += closing.length - 1;
    } else if (character === '{') depth++;
    else if (character === '}' && depth > 0) depth--;
    else if (text.startsWith('}}', index)) return index;
  }
  throw new Error('a ${{ has no closing }}; for the characters themselves, write $${{');
}

/** A string's literal text and its expressions' sources, in order. */
export function splitTemplate(text: string): (string | { source: string })[] {
  const parts: (string | { source: string })[] = [];
  let literal = '';
  let position = 0;
  for (let open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, position)) {
    if (open > position && text[open - 1] === '$') {
      literal += text.slice(position, open - 1) + OPEN;
      position = open + OPEN.length;
      continue;
    }
    const end = findEnd(text, open + OPEN.length);
    parts.push(literal + text.slice(position, open), { source: text.slice(open + OPEN.length, end).trim() });
    literal = '';
    position = end + 2;
  }
  const rest = literal + text.slice(position);
  // YAML ends a block scalar with a line break, which must not turn a whole expression into a string.
  const isWhole = parts.length === 2 && parts[0] === '' && rest.includes('\n') && rest.trim() === '';
  return [...parts, isWhole ? '' : rest].filter((part) => part !== '');
}

/** One string of the options that holds expressions. */
export class ComputedOption {
  readonly expressions: Expression[];
  readonly perContainer: boolean;

  constructor(
    readonly path: Path,
    readonly text: string,
    private readonly parts: (string | Expression)[],
    /** It is CEL without `${{ }}`. The options keep its text, and the mutator evaluates it. */
    readonly isBare = false,
  ) {
    this.expressions = parts.filter((part) => typeof part !== 'string');
    this.perContainer = this.expressions.some((expression) => mayRead(expression, ['container']));
  }

  /** The CEL type of its value, as far as it is known. */
  get type(): string {
    return this.parts.length > 1 ? 'string' : (this.expressions[0]?.type ?? 'dyn');
  }

  evaluate(scope: Scope, container: Container | undefined): unknown {
    if (this.perContainer && !container) return undefined;
    if (this.parts.length === 1) return this.expressions[0]?.evaluate(scope, container);
    return this.parts
      .map((part) => (typeof part === 'string' ? part : interpolated(part, part.evaluate(scope, container))))
      .join('');
  }
}

function interpolated({ source }: Expression, value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return String(value);
  const remedy = value === undefined ? '; give it a default with orValue()' : '';
  throw new StepFailure(`the expression ${source} stands inside a string`, `it gave ${quote(value)}${remedy}`);
}

export interface Template {
  /** The options, with a `ComputedOption` in place of each string that holds expressions. */
  readonly tree: unknown;
  readonly computed: readonly ComputedOption[];
}

/** The options of a mutator that are CEL as they stand. */
export interface BareExpressions {
  isAt(path: Path): boolean;
  /** What is wrong with one that compiles. */
  problemOf(expression: Expression, path: Path, written: unknown): string | undefined;
}

export function compileTemplate(
  options: unknown,
  report: (path: Path, problem: string) => void,
  values?: JsonRecord,
  bare?: BareExpressions,
): Template {
  const computed: ComputedOption[] = [];

  const compileString = (text: string, path: Path, inWildcard: boolean): unknown => {
    let parts: (string | Expression)[] = [];
    try {
      parts = splitTemplate(text).map((part) =>
        typeof part === 'string' ? part : compileExpression(part.source, undefined, values),
      );
      if (parts.every((part) => typeof part === 'string')) return parts.join('');
    } catch (error) {
      report(path, `bad expression: ${messageOf(error)}`);
    }
    const option = new ComputedOption(path, text, parts);
    if (option.perContainer && !inWildcard)
      report(path, 'the variable container exists only under an entry with name: "*"');
    computed.push(option);
    return option;
  };

  const compileBare = (text: string, path: Path): unknown => {
    try {
      if (text.trimStart().startsWith(OPEN)) throw new Error('it is CEL already; remove the ${{ }} around it');
      const expression = compilePolicyExpression(text, values);
      const option = new ComputedOption(path, text, [expression], true);
      const problem = option.perContainer
        ? 'there is no variable container'
        : bare?.problemOf(expression, path, options);
      if (problem) throw new Error(`${problem}, in: ${shorten(expression.source, 200)}`);
      computed.push(option);
      return option;
    } catch (error) {
      report(path, `bad expression: ${messageOf(error)}`);
      return text;
    }
  };

  const compile = (value: unknown, path: Path, inWildcard: boolean): unknown => {
    if (typeof value === 'string' && bare?.isAt(path)) return compileBare(value, path);
    // The mutator finds its expressions by their paths, which must therefore be known at load.
    if (typeof value === 'string' && bare && value.includes(OPEN)) {
      report(path, 'cannot be computed; write the value itself');
      return value;
    }
    if (typeof value === 'string' && value.includes(OPEN)) return compileString(value, path, inWildcard);
    if (Array.isArray(value)) return value.map((item, index) => compile(item, [...path, index], inWildcard));
    if (!isRecord(value)) return value;
    const fields = Object.entries(value);
    for (const [key] of fields) {
      if (key.includes(OPEN)) report([...path, key], 'a key cannot be an expression; compute the whole map instead');
    }
    return Object.fromEntries(
      fields.map(([key, field]) => [key, compile(field, [...path, key], inWildcard || value.name === '*')]),
    );
  };

  return { tree: compile(options, [], false), computed };
}

/** Stands for a list that expressions have left empty, so that a mutator can tell it from a written `[]`. */
export const COMPUTED_EMPTY_LIST: readonly unknown[] = Object.freeze([]);

/** The tree with each computed option's value in place. One without a value is left out. Values are never scanned again. */
export function fillTemplate(tree: unknown, valueOf: (option: ComputedOption) => unknown): unknown {
  if (tree instanceof ComputedOption) return valueOf(tree);
  if (Array.isArray(tree)) {
    const all = tree.map((item) => fillTemplate(item, valueOf));
    const items = all.includes(undefined) ? all.filter((item) => item !== undefined) : all;
    return items.length === 0 && tree.length > 0 ? COMPUTED_EMPTY_LIST : items;
  }
  if (!isRecord(tree)) return tree;
  const filled: JsonRecord = {};
  for (const key in tree) {
    const value = fillTemplate(tree[key], valueOf);
    if (value !== undefined) setOwn<unknown>(filled, key, value);
  }
  return filled;
}
