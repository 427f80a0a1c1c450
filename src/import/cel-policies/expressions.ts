// A policy's expressions, and how a part of one is replaced while the rest stays as its author wrote it.
import * as z from 'zod';
import { tokenize, type Token } from '../../cel/tokens.ts';
import { messageOf, shorten } from '../../kube/text.ts';
import { Untranslatable } from '../rules/term.ts';

const named = z.strictObject({ name: z.string(), expression: z.string() });
const patch = z.strictObject({ expression: z.string() }).nullish();

export const namedExpressions = z.array(named).nullish();

/** The fields of a `spec` that both kinds of policy spell alike. */
export const policyFields = {
  matchConditions: namedExpressions,
  variables: namedExpressions,
  mutations: z.array(z.strictObject({ patchType: z.string(), applyConfiguration: patch, jsonPatch: patch })).nullish(),
  failurePolicy: z.enum(['Fail', 'Ignore']).nullish(),
  reinvocationPolicy: z.string().nullish(),
};

export type NamedExpression = z.infer<typeof named>;
export type PolicySpec = z.infer<z.ZodObject<typeof policyFields>>;

/** The spec with each of its expressions changed. */
export function mapExpressions(spec: PolicySpec, change: (source: string) => string): PolicySpec {
  const changed = <T extends { expression: string }>(one: T): T => ({ ...one, expression: change(one.expression) });
  return {
    ...spec,
    matchConditions: spec.matchConditions?.map(changed),
    variables: spec.variables?.map(changed),
    // Both engines ignore the field that `patchType` does not name.
    mutations: spec.mutations?.map(({ patchType, applyConfiguration, jsonPatch }) =>
      patchType === 'JSONPatch'
        ? { patchType, jsonPatch: jsonPatch && changed(jsonPatch) }
        : { patchType, applyConfiguration: applyConfiguration && changed(applyConfiguration) },
    ),
  };
}

/** A string, or a list of them, as a CEL literal. */
export function celText(value: string | readonly string[]): string {
  if (typeof value !== 'string') return `[${value.map(celText).join(', ')}]`;
  return /^[ -&(-[\]-~]*$/.test(value) ? `'${value}'` : JSON.stringify(value);
}

/** An expression that can stand inside brackets. A comment at its end would swallow the closing one. */
export function embeddable(source: string): string {
  return source.trim() + (source.includes('//') ? '\n' : '');
}

/** A use of a global name, such as `params` or `resource.Get(a, b)`. */
export interface Use {
  /** The field or the method after it, if there is one. */
  readonly member?: string;
  /** The sources of the method's arguments, with their own uses replaced. */
  readonly args?: readonly string[];
  /** The source that follows the name, or the call. */
  readonly rest: string;
}

/** What takes the place of the name, or of the whole call, and of `consumed` characters after that. */
type Replacement = string | { readonly text: string; readonly consumed: number };

export function tokensOf(source: string): Token[] {
  try {
    return tokenize(source);
  } catch (error) {
    throw new Untranslatable(`${messageOf(error)}, in: ${shorten(source.trim(), 200)}`, { cause: error });
  }
}

/** The sources of a call's arguments, and the index of its closing bracket. */
function argumentsAt(source: string, tokens: readonly Token[], opening: number): [string[], number] {
  const args: string[] = [];
  for (let [index, first, depth] = [opening + 1, opening + 1, 0]; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    if (depth === 0 && (text === ',' || text === ')')) {
      const last = tokens[index - 1]!;
      if (index > first) args.push(source.slice(tokens[first]!.start, last.start + last.text.length));
      if (text === ')') return [args, index];
      first = index + 1;
    } else if (/^[([{]$/.test(text)) depth++;
    else if (/^[)\]}]$/.test(text)) depth--;
  }
  throw new Untranslatable(`a ( has no closing ), in: ${shorten(source.trim(), 200)}`);
}

const MACRO = /^(all|exists|exists_one|existsOne|map|filter|sortBy|transform\w+|optMap|optFlatMap|bind)$/;

/** Whether a macro declares a variable of this name at this token. */
function isDeclaredAt(tokens: readonly Token[], index: number): boolean {
  const text = (offset: number): string => tokens[index + offset]?.text ?? '';
  if (text(1) !== ',') return false;
  if (text(-1) === '(') return MACRO.test(text(-2));
  return text(-1) === ',' && text(-3) === '(' && /^(all|exists|transform)/.test(text(-4));
}

/** Replaces each use of a global name. Where `replace` gives undefined, and where a macro's variable hides it, it stays. */
export function replaceUses(source: string, name: string, replace: (use: Use) => Replacement | undefined): string {
  const tokens = tokensOf(source);
  // For each open bracket, whether the name is hidden inside it.
  const hidden = [false];
  let [result, copied] = ['', 0];
  for (const [index, { text, kind, start }] of tokens.entries()) {
    const at = (offset: number): string | undefined => tokens[index + offset]?.text;
    if (/^[([{]$/.test(text)) hidden.push(hidden.at(-1)!);
    else if (/^[)\]}]$/.test(text) && hidden.length > 1) hidden.pop();
    if (kind !== 'name' || text !== name || start < copied) continue;
    if (isDeclaredAt(tokens, index)) hidden[hidden.length - 1] = true;
    const isField =
      at(-1) === '.' || (at(-1) === '?' && at(-2) === '.') || (at(1) === ':' && /^[{,]$/.test(at(-1) ?? ''));
    if (hidden.at(-1) || isField || at(1) === '(') continue;
    const member = at(1) === '.' ? at(2) : undefined;
    const [args, closing] = member && at(3) === '(' ? argumentsAt(source, tokens, index + 3) : [];
    const end = closing === undefined ? start + text.length : tokens[closing]!.start + 1;
    const replacement = replace({
      member,
      args: args?.map((arg) => replaceUses(arg, name, replace)),
      rest: source.slice(end),
    });
    if (replacement === undefined) continue;
    const { text: written, consumed } =
      typeof replacement === 'string' ? { text: replacement, consumed: 0 } : replacement;
    result += source.slice(copied, start) + written;
    copied = end + consumed;
  }
  return result + source.slice(copied);
}
