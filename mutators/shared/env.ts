// A container's variables as the kubelet expands them: in order, so that `$(NAME)` sees only the entries above it.
import type { V1EnvVar } from '@kubernetes/client-node';
import type { WorkBudget } from '../../src/kube/work-budget.ts';

/** The names in a value's `$(NAME)` references. `$$` is an escaped `$`, so `$$(NAME)` refers to nothing. */
export function referencesIn(value: string | undefined, budget: WorkBudget): string[] {
  if (typeof value !== 'string' || !value.includes('$(')) return [];
  budget.spend(value.length >> 1);
  const names: string[] = [];
  for (let at = 0; at < value.length; at++) {
    if (value[at] !== '$' || value[++at] !== '(') continue;
    const end = value.indexOf(')', at);
    if (end < 0) break;
    names.push(value.slice(at + 1, end));
    at = end;
  }
  return names;
}

/** The names of the variables that pass the test, and of those that refer to one of them, directly or not. */
export function namesWithReferrers(
  env: readonly V1EnvVar[],
  test: (variable: V1EnvVar) => boolean,
  budget: WorkBudget,
): Set<string> {
  const names = new Set(env.filter(test).map(({ name }) => name));
  const referrers = new Map<string, Set<string>>();
  for (const { name, value } of env) {
    for (const other of referencesIn(value, budget))
      referrers.set(other, (referrers.get(other) ?? new Set()).add(name));
  }
  // The loop also visits the names that it adds.
  for (const name of names) for (const referrer of referrers.get(name) ?? []) names.add(referrer);
  return names;
}

function refersToAny(entry: V1EnvVar, others: readonly V1EnvVar[], budget: WorkBudget): boolean {
  const names = new Set(referencesIn(entry.value, budget));
  budget.spend(others.length);
  return others.some(({ name }) => names.has(name));
}

/**
 * The list with the new entries at its end, except that one which another refers to goes in front of that one, unless
 * its own references would find nothing there.
 */
export function withVariables(own: readonly V1EnvVar[], added: readonly V1EnvVar[], budget: WorkBudget): V1EnvVar[] {
  const head = [...own];
  const tail: V1EnvVar[] = [];
  for (const entry of added.toReversed()) {
    const reference = `$(${entry.name})`;
    const user = head.findIndex(({ value }) => {
      if (typeof value !== 'string') return false;
      budget.spend(1 + (value.length >> 5));
      return value.includes(reference) && referencesIn(value, budget).includes(entry.name);
    });
    if (user >= 0 && !refersToAny(entry, head.slice(user), budget)) head.splice(user, 0, entry);
    else tail.push(entry);
  }
  return head.concat(tail.reverse());
}

/** Moves an entry below those that it refers to, unless one on the way needs it where it is. */
export function moveBelowReferences(env: V1EnvVar[], entry: V1EnvVar, budget: WorkBudget): void {
  const at = env.indexOf(entry);
  const missing = new Set(referencesIn(entry.value, budget));
  for (const { name } of env.slice(0, at + 1)) missing.delete(name);
  const last = env.findLastIndex(({ name }) => missing.has(name));
  if (last < 0) return;
  const passed = env.slice(at + 1, last + 1);
  if (passed.some((other) => other.name === entry.name || refersToAny(other, [entry], budget))) return;
  passed.forEach((other, index) => (env[at + index] = other));
  env[last] = entry;
}
