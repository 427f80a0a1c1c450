// Kyverno's arithmetic, on whole numbers and on the quantities of resources.
import { parseQuantity } from '../../kube/quantity.ts';
import type { Type } from '../../kube/model/types.ts';
import { choose } from '../rules/logic.ts';
import {
  BOOLEAN,
  cel,
  constant,
  INTEGER,
  operand,
  PRECEDENCE,
  textOf,
  Untranslatable,
  type Term,
} from '../rules/term.ts';

/** A CEL quantity, and not its text. A step writes it as text, and `check` refuses a function or a condition that takes it for one. */
const COMPUTED_QUANTITY: Type = { name: 'Quantity' };

/** Whether the term is a quantity in every request. Any other text might be a duration. */
function isKnownQuantity(term: Term): boolean {
  return term.type.name === 'Quantity' || parseQuantity(textOf(term) ?? '') !== undefined;
}

function quantity(term: Term): Term {
  return term.type === COMPUTED_QUANTITY ? term : cel(COMPUTED_QUANTITY)`quantity(${term})`;
}

function thousandths(term: Term): Term {
  return cel(INTEGER)`int(${quantity(term)}.asApproximateFloat() * 1000.0 + 0.5)`;
}

/** A sum has the suffixes of its first part, as Kyverno's results have those of their operand. */
function withSuffixesOf(term: Term, amount: Term): Term {
  return cel(COMPUTED_QUANTITY)`${quantity(term)}.sub(${quantity(term)}).add(quantity(string(${amount}) + 'm'))`;
}

function ofIntegers(left: Term, operator: string, right: Term, precedence: number): Term {
  if (left.type.name !== 'integer' || right.type.name !== 'integer')
    throw new Untranslatable("it does arithmetic on other values than whole numbers and resources' quantities");
  return cel(INTEGER, precedence)`${operand(left, precedence)} ${operator} ${operand(right, precedence + 1)}`;
}

export function add(left: Term, right: Term): Term {
  if (![left, right].every(isKnownQuantity)) return ofIntegers(left, '+', right, PRECEDENCE.sum);
  return cel(COMPUTED_QUANTITY)`${quantity(left)}.add(${quantity(right)})`;
}

export function subtract(left: Term, right: Term): Term {
  if (![left, right].every(isKnownQuantity)) return ofIntegers(left, '-', right, PRECEDENCE.sum);
  return cel(COMPUTED_QUANTITY)`${quantity(left)}.sub(${quantity(right)})`;
}

/** The API server rounds a resource's amount up to a thousandth. */
export function multiply(left: Term, right: Term): Term {
  const [amount, factor] = isKnownQuantity(right) ? [right, left] : [left, right];
  if (!isKnownQuantity(amount)) return ofIntegers(left, '*', right, PRECEDENCE.product);
  const known = factor.constant?.value;
  const [, whole, fraction = ''] = (typeof known === 'number' && /^(\d{1,3})(?:\.(\d{1,3}))?$/.exec(`${known}`)) || [];
  if (whole === undefined) throw new Untranslatable('it multiplies a quantity by other than a short, written number');
  const [times, per] = [Number(whole + fraction), 10 ** fraction.length];
  const product = cel(INTEGER)`${thousandths(amount)} * ${constant(times)}`;
  return withSuffixesOf(
    amount,
    per === 1 ? product : cel(INTEGER)`(${product} + ${constant(per - 1)}) / ${constant(per)}`,
  );
}

/** Kyverno rounds down to the dividend's own precision: half of `1` is 0, and half of `500m` is `250m`. */
export function divide(amount: Term, divisor: Term): Term {
  const known = divisor.constant?.value;
  if (
    !isKnownQuantity(amount) ||
    amount.type === COMPUTED_QUANTITY ||
    divisor.type.name !== 'integer' ||
    !(Number(known) > 0)
  )
    throw new Untranslatable("it divides other than a resource's quantity by a written whole number");
  const unit = choose(cel(BOOLEAN)`${amount}.endsWith('m')`, constant(1), constant(1000));
  return withSuffixesOf(
    amount,
    cel(INTEGER)`${thousandths(amount)} / ${divisor} / ${operand(unit)} * ${operand(unit)}`,
  );
}
