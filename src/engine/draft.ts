// Copy-on-write drafts. A step pays only for the parts of the object that it reads, and its result shares every
// untouched subtree with its input, which is what lets the patch skip them.
import { countKeys, isRecord, jsonEqual, own, setOwn, type JsonRecord } from '../kube/json.ts';
import type { WorkBudget } from '../kube/work-budget.ts';
import { FAST_KEYS } from './budgets.ts';

const DRAFT = Symbol('draft');

/** In units of work. Every built-in mutator draws on the budget through its draft, with no code of its own for it. */
const COST = { read: 2, write: 20, draft: 10, newValue: 8, addedEntry: 2, plainEntry: 8, peekedEntry: 8, slowKey: 40 };

/**
 * What a step does with a value is taken to be linear in its length. A list's entries count when they are read, but
 * those that the step has added are no drafts.
 */
function lengthCost(value: unknown, base: unknown): number {
  if (typeof value === 'string') return value.length >> 5;
  if (!Array.isArray(value)) return 0;
  return COST.addedEntry * Math.max(0, value.length - (Array.isArray(base) ? base.length : 0));
}

/** One object of a draft: a shallow copy whose children become drafts when they are first read. */
class Draft implements ProxyHandler<JsonRecord> {
  readonly copy: JsonRecord;
  /** The keys that have been written, or read as a map or a list. No other can differ from the base. */
  touched: Set<string> | undefined;

  constructor(
    readonly base: JsonRecord,
    readonly budget: WorkBudget,
  ) {
    this.copy = { ...base };
  }

  get(copy: JsonRecord, key: string | symbol): unknown {
    if (key === DRAFT) return this;
    const value = copy[key as string];
    if (typeof value !== 'object' || value === null) {
      this.budget.spend(COST.read + lengthCost(value, undefined));
      return value;
    }
    const previous = this.base[key as string];
    this.budget.spend(COST.read + lengthCost(value, previous));
    if (key === '__proto__' && !Object.hasOwn(copy, key)) return undefined;
    // What the step itself put here is not wrapped: the step may still hold it, and write to it directly.
    if (value !== previous) return value;
    (this.touched ??= new Set()).add(key as string);
    return (copy[key as string] = draftOf(value, this.budget));
  }

  set(copy: JsonRecord, key: string, value: unknown): boolean {
    this.budget.spend(lengthCost(value, this.base[key]));
    this.touch(key);
    setOwn(copy, key, value);
    return true;
  }

  deleteProperty(copy: JsonRecord, key: string): boolean {
    this.touch(key);
    return Reflect.deleteProperty(copy, key);
  }

  defineProperty(copy: JsonRecord, key: string, descriptor: PropertyDescriptor): boolean {
    this.touch(key);
    return Reflect.defineProperty(copy, key, descriptor);
  }

  private touch(key: string): void {
    this.budget.spend(COST.write);
    (this.touched ??= new Set()).add(key);
  }
}

/** A list of a draft is a real array, since array methods on a proxy are many times slower. */
function draftOf(value: unknown, budget: WorkBudget): unknown {
  if (typeof value !== 'object' || value === null) {
    budget.spend(COST.plainEntry);
    return value;
  }
  budget.spend(COST.draft);
  if (Array.isArray(value)) return value.map((item) => draftOf(item, budget));
  budget.spend(COST.slowKey * Math.max(0, countKeys(value) - FAST_KEYS));
  const draft = new Draft(value as JsonRecord, budget);
  return new Proxy(draft.copy, draft);
}

function draftBehind(value: object): Draft | undefined {
  return (value as { [DRAFT]?: Draft })[DRAFT];
}

/** A part of a draft as it was before any edit. What a step has made itself has no other version. */
export function original<T extends object>(part: T): T {
  return (draftBehind(part)?.base as T | undefined) ?? part;
}

/** A field of a draft as it is now, for a glance at it or at each of its entries. It makes no drafts: never edit it. */
export function peek<T extends object, Key extends keyof T & string>(part: T, key: Key): Readonly<T[Key]> {
  const draft = draftBehind(part);
  if (!draft) return part[key];
  const value = draft.copy[key];
  draft.budget.spend(COST.read + (Array.isArray(value) ? COST.peekedEntry * value.length : 0));
  return value as T[Key];
}

function notJson(what: unknown): TypeError {
  return new TypeError(`it put ${String(what)} into the object, which is not JSON`);
}

function finishList(items: unknown[], previous: unknown, budget: WorkBudget): unknown[] {
  const base: unknown[] = Array.isArray(previous) ? previous : [];
  let result = base === previous && items.length === base.length ? base : items.slice();
  for (let index = 0; index < items.length; index++) {
    const item = finish(items[index], base[index], budget);
    if (item === result[index]) continue;
    if (result === base) result = base.slice();
    result[index] = item;
  }
  return result;
}

function finishDraft({ base, copy, touched, budget }: Draft): JsonRecord {
  if (!touched) return base;
  let same = true;
  // The copy is of no further use as a draft, so it becomes the result.
  for (const key of touched) {
    const [value, previous] = [own(copy, key), own(base, key)];
    if (value !== undefined && value === previous) continue;
    const finished = value === undefined ? undefined : finish(value, previous, budget);
    if (finished === undefined) delete copy[key];
    else copy[key] = finished;
    same &&= finished === previous;
  }
  return same ? base : copy;
}

/** New values are copied, so that no result aliases a step's options. */
function finishNew(fields: JsonRecord, budget: WorkBudget): JsonRecord {
  if (Object.prototype.toString.call(fields) !== '[object Object]') throw notJson(`a ${fields.constructor.name}`);
  const result: JsonRecord = {};
  for (const key in fields) if (fields[key] !== undefined) setOwn(result, key, finish(fields[key], undefined, budget));
  return result;
}

/** Plain JSON for a part of a draft. It is `previous` itself, the value that was in its place, if the two are equal. */
function finish(value: unknown, previous: unknown, budget: WorkBudget): unknown {
  if (value !== previous) budget.spend(COST.newValue + (typeof value === 'string' ? value.length >> 3 : 0));
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (Array.isArray(value)) return finishList(value, previous, budget);
  if (!isRecord(value)) throw notJson(typeof value === 'number' ? value : `a value of type ${typeof value}`);
  const draft = draftBehind(value);
  const result = draft ? finishDraft(draft) : finishNew(value, budget);
  return (!draft || draft.base !== previous) && jsonEqual(result, previous) ? previous : result;
}

/** What `edit` makes of the object, which is never changed. It is the object itself if the edits add up to nothing. */
export function produce<T extends JsonRecord>(base: T, edit: (draft: T) => void, budget: WorkBudget): T {
  const draft = draftOf(base, budget) as T;
  edit(draft);
  return finish(draft, base, budget) as T;
}
