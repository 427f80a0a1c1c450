// RE2 patterns. @bufbuild/re2 parses and compiles them, but its matcher reports neither where a match is nor how much
// work it did. So the compiled program runs here, as in RE2's own NFA, and each step is charged to the budget.
import { RE2JS } from '@bufbuild/re2';
import { messageOf, shorten } from '../kube/text.ts';
import type { WorkBudget } from '../kube/work-budget.ts';
import { COST, memoizePerRequest } from './cost.ts';
import { CelError } from './values.ts';

type Re2Program = ReturnType<RE2JS['re2']>['prog'];

// The library does not export RE2's numbers for instructions and for assertions.
const OP = { alt: 1, altMatch: 2, capture: 3, assert: 4, fail: 5, match: 6, nop: 7 };
const AT = { lineStart: 1, lineEnd: 2, textStart: 4, textEnd: 8, wordEdge: 16, noWordEdge: 32 };

function ignoresCase(pattern: string): boolean {
  return /\(\?[msU-]*i/.test(pattern);
}

function isWord(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95;
}

/** The assertions that hold between two characters. */
function assertionsAt(text: string, offset: number): number {
  const before = offset > 0 ? text.charCodeAt(offset - 1) : -1;
  const after = offset < text.length ? text.charCodeAt(offset) : -1;
  return (
    (before < 0 ? AT.textStart | AT.lineStart : before === 10 ? AT.lineStart : 0) |
    (after < 0 ? AT.textEnd | AT.lineEnd : after === 10 ? AT.lineEnd : 0) |
    (isWord(before) === isWord(after) ? AT.noWordEdge : AT.wordEdge)
  );
}

/** The NFA's threads at one offset, in priority order: each one's instruction, and where its match began. */
class Threads {
  readonly instructions: Int32Array;
  readonly starts: Int32Array;
  private readonly places: Int32Array;
  size = 0;

  constructor(capacity: number) {
    this.instructions = new Int32Array(capacity);
    this.starts = new Int32Array(capacity);
    this.places = new Int32Array(capacity);
  }

  /** Returns false if a thread of higher priority is already at that instruction. */
  add(instruction: number, start: number): boolean {
    const place = this.places[instruction] as number;
    if (place < this.size && this.instructions[place] === instruction) return false;
    this.places[instruction] = this.size;
    this.instructions[this.size] = instruction;
    this.starts[this.size++] = start;
    return true;
  }
}

export class Re2 {
  private readonly program: Re2Program;
  private readonly anchored: boolean;
  /** The character that every match starts with, or '' if there is none. */
  private readonly firstCharacter: string;
  private readonly threadCost: number;
  private readonly queues: readonly [Threads, Threads];
  private readonly pending: number[] = [];

  /** Throws for a pattern that is not RE2's. */
  constructor(pattern: string) {
    const { prog, cond, prefix } = RE2JS.compile(pattern).re2();
    this.program = prog;
    this.anchored = (cond & AT.textStart) !== 0;
    this.firstCharacter = prefix.charAt(0);
    // Ignoring case, or finding a character in a large class, takes longer than comparing one.
    this.threadCost = ignoresCase(pattern) || prog.inst.some(({ runes }) => runes.length > 32) ? 3 : 1;
    this.queues = [new Threads(prog.numInst()), new Threads(prog.numInst())];
  }

  /** Adds a thread, and all that it reaches without reading a character. */
  private follow(threads: Threads, from: number, start: number, assertions: number): void {
    for (let next: number | undefined = from; next !== undefined;) {
      const { op, out, arg } = this.program.getInst(next);
      const isNew = threads.add(next, start);
      if (isNew && op <= OP.altMatch) this.pending.push(arg);
      const passes = op <= OP.capture || op === OP.nop || (op === OP.assert && (arg & ~assertions) === 0);
      next = isNew && passes ? out : this.pending.pop();
    }
  }

  /** Returns the leftmost match at or after `from`. With `any`, it stops at the first match that it finds. */
  find(text: string, from: number, budget: WorkBudget, any = false): [start: number, end: number] | undefined {
    budget.spend(COST.item);
    let [now, next] = this.queues;
    let found: [number, number] | undefined;
    now.size = 0;
    for (let offset = from; offset <= text.length;) {
      if (now.size === 0) {
        if (found || (this.anchored && offset > 0)) break;
        const candidate = text.indexOf(this.firstCharacter, offset);
        budget.spend(((candidate < 0 ? text.length : candidate) - offset) >> 3);
        if (candidate < 0) break;
        offset = candidate;
      }
      if (!found && !(this.anchored && offset > 0))
        this.follow(now, this.program.start, offset, assertionsAt(text, offset));
      budget.spend(COST.step + now.size * this.threadCost);
      const character = text.codePointAt(offset) ?? -1;
      const after = offset + (character > 0xffff ? 2 : 1);
      const assertions = assertionsAt(text, after);
      next.size = 0;
      for (let index = 0; index < now.size; index++) {
        const instruction = this.program.getInst(now.instructions[index] as number);
        const start = now.starts[index] as number;
        if (instruction.op === OP.match) {
          found = [start, offset];
          if (any) return found;
          break;
        }
        if (instruction.op > OP.nop && character >= 0 && instruction.matchRune(character))
          this.follow(next, instruction.out, start, assertions);
      }
      [now, next] = [next, now];
      offset = after;
    }
    return found;
  }
}

/** Syntax that other regex dialects have and RE2 lacks, with what to write instead. */
const SYNTAX_REPLACEMENTS: readonly [syntax: RegExp, advice: string][] = [
  [
    /\(\?<?[=!]/,
    "RE2 has no lookahead or lookbehind; write separate tests, as in s.matches('^a') && !s.matches('^ab')",
  ],
  [/\\[1-9k]/, 'RE2 has no backreferences; take the parts with find() or split(), and compare them'],
  [/\\u[\da-fA-F]{4}/, String.raw`in RE2, write \x{00e9} for \u00e9`],
  [/\[\^\]/, 'in RE2, write (?s:.) for [^]'],
  [/\{(\d*,)?\d{4,},?\}/, 'RE2 repeats at most 1000 times; write + or *, and test size()'],
];

/** Returns the error instead of throwing it, so that a request can cache an invalid pattern too. */
export function re2OrError(pattern: string): Re2 | CelError {
  try {
    return new Re2(pattern);
  } catch (error) {
    const [, advice = "write it in RE2's syntax"] = SYNTAX_REPLACEMENTS.find(([syntax]) => syntax.test(pattern)) ?? [];
    return new CelError(`${shorten(messageOf(error), 90)}; ${advice}`);
  }
}

/** RE2 refuses nested repetitions whose counts multiply to more than this. */
const MAX_REPEAT = 1000;
const COMPILE_COST_PER_CHARACTER = 60;
const COST_PER_INSTRUCTION = 30;
/** The library builds a Unicode table, when it is first used, by testing every code point. */
const COST_PER_UNICODE_TABLE = 2_000_000;
/** To fold the case of a range, the library visits each of its code points. */
const COST_PER_FOLDED_RANGE = 1_000_000;

/** The library compiles a pattern in one call that cannot be stopped, so the cost is estimated from its text. */
function compileCost(pattern: string): number {
  const count = (syntax: RegExp): number => pattern.match(syntax)?.length ?? 0;
  let copies = 1;
  for (const [, least, most] of pattern.matchAll(/\{(\d+)(?:,(\d*))?\}/g))
    copies = Math.min(MAX_REPEAT, copies * (1 + Number(most || least)));
  const folding =
    COST_PER_UNICODE_TABLE + count(/-(?:\\x\{|[^\0-\xff])/g) * COST_PER_FOLDED_RANGE + pattern.length * COST.error;
  return (
    pattern.length * (copies * COST_PER_INSTRUCTION + pattern.length) +
    count(/\\p/gi) * COST_PER_UNICODE_TABLE +
    (ignoresCase(pattern) ? folding : 0)
  );
}

export function compilePattern(pattern: string, budget: WorkBudget): Re2 | CelError {
  budget.spend(2 * COST.error + pattern.length * COMPILE_COST_PER_CHARACTER);
  budget.spend(compileCost(pattern));
  return re2OrError(pattern);
}

/** Compiles a pattern that is known only at run time, once for each request. */
export const computedPattern = memoizePerRequest(compilePattern);
