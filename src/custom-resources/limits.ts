// The limits on a `spec`, which are checked before anything is parsed or compiled.
import { checkUntrustedExpression } from '../engine/expression.ts';
import { ENTRY_FIELDS } from '../engine/step.ts';
import { splitTemplate } from '../engine/template.ts';
import { partsOf, type Path } from '../kube/json.ts';
import { messageOf } from '../kube/text.ts';
import { OverBudget, WorkBudget } from '../kube/work-budget.ts';
import type { Finding } from '../yaml/findings.ts';

/** The limits of one object's `spec`. docs/sharing-a-cluster.md states them. */
const SPEC_LIMITS = {
  /** As JSON. */
  bytes: 64 * 1024,
  depth: 20,
  /** Of one list or map. */
  entries: 100,
  values: 2000,
  /** Of all expressions together. */
  expressionCharacters: 4000,
  expressions: 50,
  /** Units of work, for the patterns and the types of all expressions. */
  compileWork: 500_000,
};

/** Each value with its path, parents first. */
export function* valuesIn(value: unknown, path: Path): Generator<[unknown, Path]> {
  yield [value, path];
  for (const [key, part] of partsOf(value)) yield* valuesIn(part, [...path, key]);
}

export function sizeFinding(spec: unknown): Finding | undefined {
  const path = ['spec'];
  let values = 0;
  for (const [value, at] of valuesIn(spec, path)) {
    if (++values > SPEC_LIMITS.values) return { path, message: `has more than ${SPEC_LIMITS.values} values; split it` };
    if (at.length > SPEC_LIMITS.depth) return { path: at, message: `is nested more than ${SPEC_LIMITS.depth} deep` };
    if (typeof value === 'object' && value !== null && Object.keys(value).length > SPEC_LIMITS.entries)
      return { path: at, message: `has more than ${SPEC_LIMITS.entries} entries; split it` };
  }
  if (Buffer.byteLength(JSON.stringify(spec) ?? '') <= SPEC_LIMITS.bytes) return undefined;
  return { path, message: `is larger than ${SPEC_LIMITS.bytes / 1024} KiB; put long texts in a ConfigMap` };
}

function expressionSourcesIn(text: string, path: Path): string[] {
  const isOption = path[1] === 'steps' && path[3] === 'options';
  if (isOption) return splitTemplate(text).flatMap((part) => (typeof part === 'string' ? [] : part.source));
  // A label or an annotation may be called `when` too.
  const [field, key] = path.filter((part) => typeof part !== 'number').slice(-2);
  return key === 'when' && ENTRY_FIELDS.some((one) => one === field) ? [text] : [];
}

const TOO_MUCH_CEL = `has more than ${SPEC_LIMITS.expressions} expressions, or more than ${SPEC_LIMITS.expressionCharacters} characters in them; split it`;
const TOO_EXPENSIVE =
  'the expressions are too expensive to compile; simplify them, and in patterns do without (?i), \\p and large repeats';

/** Compiling is not counted on a request's budget, so it has to be cheap. */
export function expressionFindings(spec: unknown): Finding[] {
  const findings: Finding[] = [];
  const budget = new WorkBudget(SPEC_LIMITS.compileWork);
  let [expressions, characters] = [0, 0];
  for (const [value, path] of valuesIn(spec, ['spec'])) {
    try {
      for (const source of typeof value === 'string' ? expressionSourcesIn(value, path) : []) {
        characters += source.length;
        if (++expressions > SPEC_LIMITS.expressions || characters > SPEC_LIMITS.expressionCharacters)
          return [{ path: ['spec'], message: TOO_MUCH_CEL }];
        checkUntrustedExpression(source, budget);
      }
    } catch (error) {
      if (error instanceof OverBudget) return [{ path, message: TOO_EXPENSIVE }];
      findings.push({ path, message: `bad expression: ${messageOf(error)}` });
    }
  }
  return findings;
}
