// RE2's patterns. The library parses and compiles them. Its matcher tells neither where a match is nor how much work it
// did, so its programs run here: every thread in step, as in RE2's own NFA, with each step drawn from the budget.
import { RE2JS } from '@bufbuild/re2';
import { messageOf, shorten } from '../../kube/text.ts';
import type { WorkBudget } from '../../kube/work-budget.ts';
import { COST } from '../cost.ts';
import { CelError } from '../values.ts';

type Program = ReturnType<RE2JS['re2']>['prog'];

// The library does not export RE2's numbers for instructions and for assertions.
const OP = { alt: 1, altMatch: 2, capture: 3, assert: 4, fail: 5, match: 6, nop: 7 };
const AT = { lineStart: 1, lineEnd: 2, textStart: 4, textEnd: 8, wordEdge: 16, noWordEdge: 32 };

export function ignoresCase(pattern: string): boolean {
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

/** The threads at one place of the text, best first: each one's instruction, and where its match began. */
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

  /** False if a better thread is at that instruction already. */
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
  private readonly program: Program;
  private readonly anchored: boolean;
  /** What every match starts with. */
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

  /** The leftmost match from an offset on. With `any`, the first that is noticed. */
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
const REPLACEMENTS: readonly [syntax: RegExp, advice: string][] = [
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
    const [, advice = "write it in RE2's syntax"] = REPLACEMENTS.find(([syntax]) => syntax.test(pattern)) ?? [];
    return new CelError(`${shorten(messageOf(error), 90)}; ${advice}`);
  }
}
