// Runs an expression by itself, and writes its value as CEL, which keeps all that JSON would lose.
import { compile, fromJson, fromObject } from '../../src/cel/compile.ts';
import { CelError, kindOf } from '../../src/cel/values.ts';
import { WorkBudget } from '../../src/kube/work-budget.ts';

export function textLiteral(text) {
  const escape = (character) => `\\U${character.codePointAt(0).toString(16).padStart(8, '0')}`;
  return `'${text.replace(/[^ -~]|['\\]/gu, escape)}'`;
}

export const doubleLiteral = (value) => `double('${Object.is(value, -0) ? '-0' : value}')`;
export const bytesLiteral = (buffer) => `b'${buffer.toString('hex').replace(/../g, '\\x$&')}'`;

// With dyn(), since Kubernetes refuses literals of mixed types.
export const listLiteral = (items) => `[${items.map((item) => `dyn(${item})`).join(', ')}]`;
export const mapLiteral = (entries) =>
  `{${entries
    .map(([key, value]) => `dyn(${key}): dyn(${value})`)
    .sort()
    .join(', ')}}`;

const unlimited = new WorkBudget(Infinity);

const LITERALS = {
  string: textLiteral,
  double: doubleLiteral,
  uint: ({ value }) => `${value}u`,
  bytes: ({ buffer }) => bytesLiteral(buffer),
  type: ({ name }) => name,
  list: (list) => listLiteral(Array.from({ length: list.size }, (_, index) => literalOf(list.at(index)))),
  map: (map) => mapLiteral(map.keys(unlimited).map((key) => [key, map.get(key, unlimited)].map(literalOf))),
  optional_type: ({ value }) => (value === undefined ? 'optional.none()' : `optional.of(${literalOf(value)})`),
  'google.protobuf.Duration': ({ nanos }) => `duration('${nanos}ns')`,
  'google.protobuf.Timestamp': (time) => `timestamp('${time.toJson()}')`,
  'kubernetes.Quantity': ({ nanos }) => `quantity('${nanos}n')`,
  'net.IP': (ip) => `ip('${ip}')`,
  'net.CIDR': (cidr) => `cidr('${cidr}')`,
};

function literalOf(value) {
  return (LITERALS[kindOf(value)] ?? String)(value);
}

/** Gives `{outcome, literal, detail}`, where the outcome is `refused`, `error` or `value`. */
export function evaluate(source, { object, request, budget = new WorkBudget(10_000_000) } = {}) {
  let program;
  try {
    program = compile(source, ['object', 'oldObject', 'request']);
  } catch (error) {
    if (error instanceof TypeError) throw error;
    return { outcome: 'refused', detail: error.message };
  }
  try {
    const value = program.run([fromObject(object), null, fromJson(request)], budget);
    return { outcome: 'value', literal: literalOf(value) };
  } catch (error) {
    if (!(error instanceof CelError)) throw error;
    return { outcome: 'error', detail: error.message };
  }
}
