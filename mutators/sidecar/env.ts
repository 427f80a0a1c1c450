// Adding variables to a container, whose own always win, and appending to their values.
import type { V1EnvFromSource, V1EnvVar } from '@kubernetes/client-node';
import * as z from 'zod';
import { peek } from '../../src/engine/draft.ts';
import { isRecord, jsonEqual } from '../../src/kube/json.ts';
import type { Container } from '../../src/kube/objects.ts';
import { mustHold, textThatIs, uniqueBy } from '../../src/kube/schemas.ts';
import { quote } from '../../src/kube/text.ts';
import { WorkBudget } from '../../src/kube/work-budget.ts';
import { sourceKey } from '../shared/env-from.ts';
import { namesWithReferrers, referencesIn, withVariables } from '../shared/env.ts';
import { variableName } from './schemas.ts';

/** Adds the entries whose names are free. */
export function addEnv(container: Container, entries: readonly V1EnvVar[], budget: WorkBudget): void {
  if (entries.length === 0) return;
  const taken = new Set(peek(container, 'env')?.map(({ name }) => name));
  const missing = entries.filter(({ name }) => !taken.has(name));
  if (missing.length > 0) container.env = withVariables(container.env ?? [], missing, budget);
}

const LOOPBACK = /(?<![\w.-])(?:localhost|127(?:\.\d{1,3}){3}|::1)(?![\w.-])/i;

/** `NO_PROXY` and Java's `nonProxyHosts` list hosts without connecting to them. */
function namesLoopback({ name, value = '' }: V1EnvVar): boolean {
  return !/non?_?proxy/i.test(name) && LOOPBACK.test(value.replace(/nonProxyHosts=\S*/g, ''));
}

/** The names of the variables that lead to the pod's own loopback address, where a sidecar listens. */
export function loopbackVariables(env: readonly V1EnvVar[]): string[] {
  return [...namesWithReferrers(env, namesLoopback, new WorkBudget(Infinity))];
}

/** The last source that has a key wins, so the new ones go first. */
export function addEnvFrom(container: Container, sources: readonly V1EnvFromSource[]): void {
  if (sources.length === 0) return;
  const present = new Set(peek(container, 'envFrom')?.map(sourceKey));
  const missing = sources.filter((source) => !present.has(sourceKey(source)));
  if (missing.length > 0) container.envFrom = [...missing, ...(container.envFrom ?? [])];
}

const appended = z
  .strictObject({
    name: variableName.regex(/^[^)]*$/, 'has a ")", so no $(NAME) could refer to it'),
    value: z.string(),
    separator: textThatIs('a separator: use one or more characters other than "$", "(" and ")"', (text) =>
      /^[^$()]+$/.test(text),
    ).default(' '),
  })
  .check(
    mustHold(
      ({ name, value }) => !referencesIn(value, new WorkBudget(Infinity)).includes(name),
      "refers to the variable itself; give only what is to be added to the container's own value",
      ['value'],
    ),
  );

type AppendedVariable = z.output<typeof appended>;

export const appendEnvSchema = z.array(appended).check(uniqueBy('name'));

function wordsOf(text: string, separator: string): string[] {
  const words = text.split(separator.trim() || /\s+/).map((word) => word.trim());
  return words.filter(Boolean);
}

/**
 * The parts of our value that are added, or found, as a whole. In a list those are its entries. On a command line an
 * option keeps its arguments and a quoted text its words: the `--require` of `--require /a.js` may be there for another file.
 */
function itemsOf({ value, separator }: AppendedVariable): string[] {
  if (separator.trim()) return wordsOf(value, separator);
  const items: string[][] = [];
  for (const word of value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []) {
    const last = items.at(-1);
    if (last?.[0]?.startsWith('-') && !word.startsWith('-')) last.push(word);
    else items.push([word]);
  }
  return items.map((words) => words.join(separator));
}

/** A run of words is in a text if each is, and follows there the one that it follows here. */
function wordsAndPairs(text: string, separator: string): string[] {
  const words = wordsOf(text, separator);
  return separator.trim() ? words : words.concat(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}

/** A value, and what it was before each of these texts was appended to it. */
function versionsOf(value: string, suffixes: readonly string[]): string[] {
  const ends = suffixes.flatMap((suffix) => [value.indexOf(suffix), value.lastIndexOf(suffix)]);
  return [...new Set([value.length, ...ends.filter((end) => end > 0)])].map((end) => value.slice(0, end));
}

/**
 * The items of ours that the pod does not show in the variable. The last entry of a name counts, and `$(NAME)` leads on to
 * an earlier one.
 *
 * @param suffixes what steps with other separators append, which joins our last word
 */
function missingItems(
  env: readonly V1EnvVar[],
  ours: AppendedVariable,
  suffixes: readonly string[],
  budget: WorkBudget,
): string[] {
  const { name, separator } = ours;
  const known = new Set<string>();
  const wanted = new Set([name]);
  for (const entry of env.toReversed()) {
    if (!wanted.delete(entry.name) || !entry.value) continue;
    budget.spend(4 * entry.value.length * (1 + 2 * suffixes.length));
    for (const word of versionsOf(entry.value, suffixes).flatMap((text) => wordsAndPairs(text, separator))) {
      known.add(word);
      if (word.startsWith('$(') && word.endsWith(')')) wanted.add(word.slice(2, -1));
    }
  }
  return [...new Set(itemsOf(ours))].filter((item) => !wordsAndPairs(item, separator).every((word) => known.has(word)));
}

function isOptional({ valueFrom }: V1EnvVar): boolean {
  return Object.values(valueFrom ?? {}).some((source) => isRecord(source) && source.optional === true);
}

/** A `$(` that is never closed would swallow a reference of ours. */
function takesText({ value, valueFrom }: V1EnvVar): boolean {
  return !valueFrom && (!value || value.lastIndexOf('$(') <= value.lastIndexOf(')'));
}

/**
 * Appends our value to the container's. Returns a warning if the variable has to be left alone.
 *
 * @param isInEnvFrom whether the container's `envFrom` has the variable, which the kubelet lets `$(NAME)` see
 * @param ofAllSteps gives what all steps append
 */
export function appendEnv(
  container: Container,
  ours: AppendedVariable,
  isInEnvFrom: boolean,
  ofAllSteps: () => AppendedVariable[],
  budget: WorkBudget,
): string | undefined {
  const { name, separator } = ours;
  const env = container.env ?? [];
  const entries = env.filter((entry) => entry.name === name);
  const own = entries.at(-1);
  budget.spend(8 * ours.value.length);
  let missing = missingItems(env, ours, [], budget);
  // The other steps' options cost work, and matter only if the text has what its words lack.
  if (entries.some(({ value }) => missing.some((item) => value?.includes(item) || value?.includes('$(')))) {
    const others = ofAllSteps().filter((other) => other.name === name && other.separator !== separator);
    const suffixes = others.flatMap((other) => itemsOf(other).map((item) => other.separator + item));
    if (suffixes.length > 0) missing = missingItems(env, ours, suffixes, budget);
  }
  if (missing.length === 0) return undefined;
  const value = missing.join(separator);
  const afterOwn = `$(${name})${separator}${value}`;
  if (!own) return void addEnv(container, [{ name, value: isInEnvFrom ? afterOwn : value }], budget);
  if (entries.every(isOptional)) {
    return `container ${quote(container.name)} keeps ${quote(name)} as it is: its source is optional, and without the key the text $(${name}) would stay in the value`;
  }

  // Ours has to follow what it refers to.
  const needed = new Set([name, ...referencesIn(value, budget)]);
  const last = env.filter((entry) => needed.has(entry.name)).at(-1) ?? own;
  if (last === own && takesText(own)) {
    own.value = own.value ? own.value + separator + value : value;
    return undefined;
  }
  const isEmpty = !own.value && !own.valueFrom;
  const joined = { name, value: isEmpty ? value : afterOwn };
  // A `patch` that overrides the variable has made our entry of the last round a duplicate of the one before it.
  if (last === own && jsonEqual(own, entries.at(-2))) env[env.indexOf(own)] = joined;
  else env.splice(env.indexOf(last) + 1, 0, joined);
  return undefined;
}
