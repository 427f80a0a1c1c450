import { deepFreeze, formatPath, isWithin } from '../kube/json.ts';
import type { Container } from '../kube/objects.ts';
import { listSome, quote } from '../kube/text.ts';
import type { Scope } from './attributes.ts';
import { sizeOf } from './budgets.ts';
import { StepFailure } from './failure.ts';
import type { Mutator } from './mutator.ts';
import { fillTemplate, type ComputedOption, type Template } from './template.ts';

const PARSING_COST = { call: 250, value: 8 };

/** Mutators compare the entries of an option with each other, which is cheap only for as many as a person writes. */
function pairsIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  let pairs = Array.isArray(value) ? value.length ** 2 : 0;
  for (const part of Object.values(value)) pairs += pairsIn(part);
  return pairs;
}

/** Gives a step's parsed options for one run. */
export type OptionSource = (scope: Scope, container?: Container) => unknown;

export function fixedOptions(parsed: unknown): OptionSource {
  deepFreeze(parsed);
  return () => parsed;
}

function isGuardsMessage({ isGuard }: Mutator, { path }: ComputedOption): boolean {
  return !!isGuard && path[0] === 'message';
}

/** A guard's message with its expressions filled in, if it has any and they give a text. The denial stands anyway. */
export function computedMessage(
  mutator: Mutator,
  computed: readonly ComputedOption[],
  scope: Scope,
): string | undefined {
  try {
    const message = computed.find((option) => isGuardsMessage(mutator, option))?.evaluate(scope, undefined);
    return typeof message === 'string' && message.trim() !== '' ? message : undefined;
  } catch {
    return undefined;
  }
}

/** Options with expressions. Their results pass the same schema as literals do. */
export function computedOptions(mutator: Mutator, { tree, computed }: Template): OptionSource {
  const lastContainers = new WeakMap<Scope, unknown>();
  return (scope, container) => {
    const results = new Map<ComputedOption, unknown>();
    const filled = fillTemplate(tree, (option) => {
      if (isGuardsMessage(mutator, option)) return option.text;
      const value = option.evaluate(scope, container);
      scope.budget.spend(pairsIn(value));
      results.set(option, value);
      return value !== undefined && mutator.mendComputed ? mutator.mendComputed(value, option.path) : value;
    });
    scope.budget.spend(PARSING_COST.call + PARSING_COST.value * sizeOf(filled));
    const last = container && lastContainers.get(scope);
    const alike = last && mutator.shortcuts?.parseLike?.(filled, last);
    if (alike) return alike;
    const parsed = mutator.options.safeParse(filled);
    if (container) lastContainers.set(scope, parsed.data);
    if (parsed.success) return deepFreeze(parsed.data);

    const { path = [], message = '' } = parsed.error.issues[0] ?? {};
    // A rule across fields may blame a literal one.
    const near = computed.filter((option) => isWithin(path, option.path) || isWithin(option.path, path));
    const suspects = near.length > 0 ? near : computed;
    const texts = suspects.map(({ text }) => text);
    const values = suspects.map((option) => quote(results.get(option)));
    // The keys of a computed map are the object's contents, which the summary must not hold.
    const written = computed.find((option) => isWithin(path, option.path))?.path ?? path;
    throw new StepFailure(
      `${formatPath(['options', ...written])} is not valid with ${listSome(texts, 3)}`,
      `it gave ${listSome(values, 3)} (${message})`,
    );
  };
}
