// Functions on bytes.
import { isUtf8 } from 'node:buffer';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST, textCost } from '../cost.ts';
import { overload } from '../overload.ts';
import { Bytes, fail } from '../values.ts';

/** The fixed cost of a Buffer, which is a large object and may have memory outside the heap. */
const BUFFER_COST = 2 * COST.entry;

export function decode({ buffer }: Bytes, budget: WorkBudget): string {
  budget.spend(COST.parse + 2 * textCost(buffer.length));
  return isUtf8(buffer) ? buffer.toString() : fail('the bytes are not UTF-8');
}

export const bytes = [
  overload('bytes(string): bytes', (text: string, budget: WorkBudget) => {
    budget.spend(BUFFER_COST + 2 * textCost(text.length));
    return new Bytes(Buffer.from(text));
  }),
  overload('string(bytes): string', decode),
  overload('+(bytes, bytes): bytes', (left: Bytes, right: Bytes, budget: WorkBudget) => {
    budget.spend(BUFFER_COST + textCost(left.buffer.length + right.buffer.length));
    return new Bytes(Buffer.concat([left.buffer, right.buffer]));
  }),
  ...['size(bytes): int', 'bytes.size(): int'].map((each) =>
    overload(each, ({ buffer }: Bytes) => BigInt(buffer.length)),
  ),
];
