// For the expressions of an author who is not trusted: what would make one dear to compile, found before that is done.
import type { WorkBudget } from '../kube/work-budget.ts';
import { check, type Checked } from './check.ts';
import { compilePattern } from './regex/computed.ts';
import { childrenOf, textOf, type Node } from './syntax.ts';

/** Checking and planning go through a subtree once for each node above it. */
const MAX_DEPTH = 24;

const TAKE_PATTERNS = ['matches', 'find', 'findAll'];

/** Patterns must be literals, so that compiling them is paid for here, within the budget for compiling. */
function checkSyntax(node: Node, budget: WorkBudget, depth = 1): void {
  if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
  if (node.kind === 'call' && TAKE_PATTERNS.includes(node.name)) {
    const pattern = textOf(node.args[1]);
    if (pattern === undefined) throw new Error(`the pattern of ${node.name}() is computed; write it out`);
    // Paid for each time, since every call gets a program of its own.
    const compiled = compilePattern(pattern, budget);
    if (compiled instanceof Error) throw compiled;
  }
  for (const child of childrenOf(node)) checkSyntax(child, budget, depth + 1);
}

/** A part's type may grow after the checker has left that part. */
function resolveTypes(node: Node, checked: Checked): void {
  checked.typeOf(node);
  for (const child of childrenOf(node)) resolveTypes(child, checked);
}

export function checkUntrustedTree(root: Node, variables: readonly string[], budget: WorkBudget): void {
  checkSyntax(root, budget);
  try {
    resolveTypes(root, check(root, variables, budget));
  } catch {
    // Compiling meets a type error after no more work than this, and reports it.
    budget.throwIfExhausted();
  }
}
