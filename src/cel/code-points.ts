// CEL counts a string in code points, and JavaScript in UTF-16 units.
import type { WorkBudget } from '../kube/work-budget.ts';
import { scanCost } from './cost.ts';
import { order } from './values.ts';

export function hasSurrogates(text: string): boolean {
  return /[\ud800-\udbff]/.test(text);
}

/** Compares by code points. JavaScript's own order puts an emoji's surrogates before U+E000. */
export function compareStrings(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  let index = 0;
  while (index < shared && left.charCodeAt(index) === right.charCodeAt(index)) index++;
  return order(left.codePointAt(index) ?? -1, right.codePointAt(index) ?? -1);
}

export function widthAt(text: string, offset: number): number {
  return (text.charCodeAt(offset) & 0xfc00) === 0xd800 ? 2 : 1;
}

export function countCodePoints(text: string, budget: WorkBudget): number {
  budget.spend(scanCost(text.length));
  if (!hasSurrogates(text)) return text.length;
  budget.spend(scanCost(text.length));
  let count = 0;
  for (let offset = 0; offset < text.length; offset += widthAt(text, offset)) count++;
  return count;
}

/** The UTF-16 offset of the code point at `index`, which may be the text's end. Undefined if it is out of range. */
export function offsetOf(text: string, index: bigint, budget: WorkBudget): number | undefined {
  if (index < 0n || index > text.length) return undefined;
  let offset = 0;
  budget.spend(2 * scanCost(Number(index)));
  for (let left = Number(index); left > 0; left--) offset += widthAt(text, offset);
  return offset <= text.length ? offset : undefined;
}
