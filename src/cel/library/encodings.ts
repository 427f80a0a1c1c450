// `base64` and `json`. Every step has them, since imported `patch` steps need them too.
import { withGoEscapes } from '../../kube/json.ts';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST, textCost } from '../cost.ts';
import { fromUntypedJson, toJson } from '../json.ts';
import { overload } from '../overload.ts';
import { Bytes, fail, type Value } from '../values.ts';
import { BUFFER_COST } from './strings.ts';

function decodeBase64(text: string, budget: WorkBudget): Bytes {
  budget.spend(BUFFER_COST + text.length);
  const [, digits, padding = ''] = /^([A-Za-z\d+/]*)(={0,2})$/.exec(text.replace(/[\r\n]/g, '')) ?? [];
  if (digits === undefined || digits.length % 4 === 1 || (padding && (digits.length + padding.length) % 4 !== 0))
    fail('the text is not base64');
  return new Bytes(Buffer.from(digits, 'base64'));
}

function unmarshal(text: string, budget: WorkBudget): Value {
  budget.spend(COST.parse + 4 * text.length);
  try {
    return fromUntypedJson(JSON.parse(text));
  } catch {
    fail('the text is not JSON');
  }
}

/** Go writes a map's keys in order, where JavaScript would put those first that look like numbers. */
function sortedJson(json: unknown): string {
  if (typeof json !== 'object' || json === null) return JSON.stringify(json ?? null);
  if (Array.isArray(json)) return `[${json.map(sortedJson).join()}]`;
  const entries = Object.entries(json).sort(([left], [right]) => (left < right ? -1 : 1));
  return `{${entries.map(([key, value]) => `${JSON.stringify(key)}:${sortedJson(value)}`).join()}}`;
}

function marshal(value: Value, budget: WorkBudget): string {
  const text = sortedJson(toJson(value, budget));
  budget.spend(COST.parse + 2 * text.length);
  return withGoEscapes(text);
}

export const encodings = [
  overload('@base64.encode(bytes): string', ({ buffer }: Bytes, budget: WorkBudget) => {
    budget.spend(COST.parse + 2 * textCost(buffer.length));
    return buffer.toString('base64');
  }),
  overload('@base64.decode(string): bytes', decodeBase64),
  overload('@json.unmarshal(string): dyn', unmarshal),
  overload('@json.marshal(T): string', marshal),
];
