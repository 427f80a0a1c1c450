// CEL's grammar, by recursive descent.
import { expandMacro } from './macros.ts';
import { textOf, type Element, type Node } from './syntax.ts';
import { tokenize, type Token } from './tokens.ts';
import { MAX_INT, MAX_UINT, MIN_INT, Uint, type Value } from './values.ts';

const MAX_DEPTH = 250;
const END: Token = { kind: 'end', text: 'the end' };

/** From the loosest to the tightest. */
const BINARY_OPERATORS = [
  ['==', '!=', '<', '<=', '>', '>=', 'in'],
  ['+', '-'],
  ['*', '/', '%'],
];

const RESERVED = new Set(
  'as break const continue else for function if import let loop namespace package return var void while'.split(' '),
);

function integerOf(text: string, negative: boolean): Value {
  const unsigned = /u$/i.test(text);
  const value = BigInt(unsigned ? text.slice(0, -1) : text) * (negative ? -1n : 1n);
  if (value < MIN_INT || value > (unsigned ? MAX_UINT : MAX_INT))
    throw new Error(`${text} is too large for an integer`);
  return unsigned ? new Uint(value) : value;
}

/** `a.b.c` as one name, if the node is nothing else. */
function dottedName(node: Node): string | undefined {
  if (node.kind === 'name') return node.name;
  const parent = node.kind === 'field' && node.mode === 'required' && dottedName(node.operand);
  return parent ? `${parent}.${textOf(node.key)}` : undefined;
}

/** Tells a function or a type with dots in its name, such as `sets.contains`, from a field. */
type IsDeclared = (dottedName: string, isCalled: boolean) => boolean;

class Parser {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly isDeclared: IsDeclared,
  ) {}

  whole(): Node {
    const node = this.expression();
    return this.peek() === END ? node : this.unexpected('an operator');
  }

  private peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? END;
  }

  private sees(symbol: string): boolean {
    return this.peek().kind === 'symbol' && this.peek().text === symbol;
  }

  private accept(symbol: string): boolean {
    const seen = this.sees(symbol);
    if (seen) this.position++;
    return seen;
  }

  private expect(symbol: string): void {
    if (!this.accept(symbol)) this.unexpected(symbol);
  }

  private unexpected(wanted: string): never {
    throw new Error(`Expected ${wanted}, but found ${this.peek().text}`);
  }

  private name(): string {
    const { kind, text } = this.peek();
    if (kind !== 'name') this.unexpected('a name');
    this.position++;
    return text;
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
  }

  private expression(): Node {
    this.descend();
    let node = this.logical('||');
    if (this.accept('?')) {
      const ifTrue = this.logical('||');
      if (this.sees('?')) throw new Error('a conditional between ? and : needs parentheses; write a ? (b ? c : d) : e');
      this.expect(':');
      node = { kind: '?:', args: [node, ifTrue, this.expression()] };
    }
    this.depth--;
    return node;
  }

  private logical(kind: '||' | '&&'): Node {
    const args: Node[] = [];
    do args.push(kind === '||' ? this.logical('&&') : this.binary(0));
    while (this.accept(kind));
    return args.length > 1 ? { kind, args } : (args[0] as Node);
  }

  private binary(level: number): Node {
    const operators = BINARY_OPERATORS[level];
    if (!operators) return this.unary();
    let node = this.binary(level + 1);
    for (let name; (name = operators.find((operator) => this.accept(operator)));)
      node = { kind: 'call', name, isMethod: false, args: [node, this.binary(level + 1)] };
    return node;
  }

  private seesNegativeNumber(): boolean {
    const { kind, text, value } = this.peek(1);
    return this.sees('-') && (typeof value === 'number' || (kind === 'integer' && !/u$/i.test(text)));
  }

  private unary(): Node {
    if (this.seesNegativeNumber()) return this.member();
    const name = this.sees('!') ? '!' : '-';
    let count = 0;
    while (this.accept(name)) count++;
    const operand = this.member();
    return count % 2 === 0 ? operand : { kind: 'call', name, isMethod: false, args: [operand] };
  }

  private member(): Node {
    const outer = this.depth;
    let node = this.primary();
    while (this.sees('.') || this.sees('[')) {
      this.descend();
      node = this.accept('.') ? this.afterDot(node) : this.index(node);
    }
    this.depth = outer;
    return node;
  }

  private index(operand: Node): Node {
    this.expect('[');
    const mode = this.accept('?') ? 'optional' : 'required';
    const key = this.expression();
    this.expect(']');
    return { kind: 'index', mode, operand, key };
  }

  private afterDot(operand: Node): Node {
    const mode = this.accept('?') ? 'optional' : 'required';
    const name = this.name();
    const field: Node = { kind: 'field', mode, operand, key: { kind: 'literal', value: name } };
    const dotted = dottedName(field);
    if (dotted && this.isDeclared(dotted, this.sees('('))) return this.nameOrCall(dotted);
    if (mode === 'optional' || !this.accept('(')) return field;
    return expandMacro({ kind: 'call', name, isMethod: true, args: [operand, ...this.arguments()] });
  }

  private nameOrCall(name: string): Node {
    if (!this.accept('(')) return { kind: 'name', name };
    return expandMacro({ kind: 'call', name, isMethod: false, args: this.arguments() });
  }

  private arguments(): Node[] {
    const args = this.sequence(')', () => this.expression());
    if (this.peek(-2).text === ',') throw new Error("a comma cannot follow a call's last argument; remove it");
    return args;
  }

  private sequence<T>(closing: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closing)) {
      items.push(item());
      if (!this.accept(',') && !this.sees(closing)) this.unexpected(`a comma or ${closing}`);
    }
    return items;
  }

  private element(hasKey: boolean): Element {
    const optional = this.accept('?');
    const first = this.expression();
    if (!hasKey) return { optional, value: first };
    this.expect(':');
    return { optional, key: first, value: this.expression() };
  }

  private primary(): Node {
    if (this.accept('[')) return { kind: 'list', elements: this.sequence(']', () => this.element(false)) };
    if (this.accept('{')) return { kind: 'map', elements: this.sequence('}', () => this.element(true)) };
    if (this.accept('(')) {
      const node = this.expression();
      this.expect(')');
      return node;
    }
    if (this.accept('.') || this.peek().kind === 'name') {
      const name = this.name();
      if (RESERVED.has(name)) throw new Error(`${name} is a reserved word`);
      return this.nameOrCall(name);
    }
    const negative = this.seesNegativeNumber() && this.accept('-');
    const { kind, text, value = null } = this.peek();
    if (kind !== 'integer' && kind !== 'literal') this.unexpected('a value');
    this.position++;
    if (kind === 'integer') return { kind: 'literal', value: integerOf(text, negative) };
    return { kind: 'literal', value: negative ? -Number(value) : value };
  }
}

export function parse(source: string, isDeclared: IsDeclared): Node {
  return new Parser(tokenize(source), isDeclared).whole();
}
